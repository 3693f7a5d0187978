/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "source/damage.h"

/* How much longer than its packets a whole clip may say that it is. */
#define SLACK_SECONDS 0.25

gboolean
damage_check_index (Source *source, GError **error)
{
  gint64 size = avio_size (source->file);

  for (guint i = 0; i < source->format->nb_streams; i++) {
    AVStream *stream = source->format->streams[i];
    const AVIndexEntry *last = avformat_index_get_entry (
        stream, avformat_index_get_entries_count (stream) - 1);

    if (last && last->pos + last->size > size)
      return FAIL (error,
          "it is cut short: it ends at byte %" G_GINT64_FORMAT
          ", and its index goes on to %" G_GINT64_FORMAT,
          size, last->pos + last->size);
  }
  return TRUE;
}

gboolean
damage_check_end (const Source *source, GError **error)
{
  const AVFormatContext *format = source->format;
  const Layout *layout = source->job->input;
  gdouble declared = format->duration * av_q2d (AV_TIME_BASE_Q);
  gdouble slack = SLACK_SECONDS + 1 / av_q2d (source_frame_rate (source));

  if (g_str_equal (format->iformat->name, "yuv4mpegpipe") &&
      source->last_byte < (gint64) layout->all.size)
    return FAIL (error, "it is cut short: its last frame is incomplete");
  /* A fragmented file gives the largest number if it does not know. */
  if ((av_match_name (format->iformat->name, "flv,asf") ||
          layout_find (layout, "mvex")) &&
      format->duration_estimation_method == AVFMT_DURATION_FROM_STREAM &&
      source->video->duration < G_MAXUINT32 &&
      source->last_end + slack < declared)
    return FAIL (error,
        "it is cut short: it ends at %.2f s, and says that it lasts %.2f s",
        source->last_end, declared);
  return TRUE;
}

gboolean
damage_check_packet (Source *source, const AVPacket *packet, GError **error)
{
  const AVStream *stream = source->format->streams[packet->stream_index];
  const AVCodecDescriptor *codec =
      avcodec_descriptor_get (stream->codecpar->codec_id);
  gint64 time = packet->pts == AV_NOPTS_VALUE ? packet->dts : packet->pts;
  gboolean is_doubtful = (packet->flags & AV_PKT_FLAG_CORRUPT) != 0;

  source->last_byte = MAX (source->last_byte, packet->pos + packet->size);
  source->last_end = MAX (source->last_end,
      ((gdouble) time + packet->duration) * av_q2d (stream->time_base));
  /* A transport stream's counters also jump where whole segments meet. */
  if (g_str_equal (source->format->iformat->name, "mpegts"))
    source->has_gaps |= is_doubtful ||
        (source->job->input->all.size % 188 &&
            source->job->input->all.size % 192);
  else if (is_doubtful ||
      (stream == source->video && codec &&
          (codec->props & AV_CODEC_PROP_LOSSY) && packet->size >= 8 &&
          span_is_zeros ((Span){ packet->data, packet->size })))
    return FAIL (error, DAMAGED " (track %d has an incomplete packet)",
        packet->stream_index + 1);
  return TRUE;
}
