/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Reads a finished clip back, before it replaces anything. */
#include "clip/clip.h"

#include "clip/tags.h"

#include <math.h>

#define WRONG "the output failed its check: "

/* Matroska counts in milliseconds. */
#define TOLERANCE_SECONDS 0.0011

static gint
compare_times (gconstpointer a, gconstpointer b)
{
  gint64 first = *(const gint64 *) a, second = *(const gint64 *) b;

  return (first > second) - (first < second);
}

static gboolean
check_times (const Clip *clip, GArray *times, AVRational unit, GError **error)
{
  GArray *wanted = clip->times;

  if (times->len != wanted->len)
    return FAIL (
        error, WRONG "it shows %u frames of %u", times->len, wanted->len);
  g_array_sort (times, compare_times);
  g_array_sort (wanted, compare_times);
  for (guint i = 0; i < times->len; i++) {
    gdouble is = g_array_index (times, gint64, i) * av_q2d (unit);
    gdouble was = g_array_index (wanted, gint64, i) *
            av_q2d (clip->source->video->time_base) -
        clip->source->origin * av_q2d (AV_TIME_BASE_Q);

    if (fabs (is - was) > TOLERANCE_SECONDS)
      return FAIL (error, WRONG "the frame at %.4f s is at %.4f s", was, is);
  }
  return TRUE;
}

/* By kind, since muxers add tracks and drop empty ones. They also fill the
 * pauses between subtitles, regroup PCM and strip ADTS headers, so either
 * measure will do. */
static gboolean
check_counts (const Clip *clip, Amount *surplus, GError **error)
{
  for (guint i = 0; i < clip->tracks->len; i++) {
    const Track *track = &g_array_index (clip->tracks, Track, i);
    enum AVMediaType type = track->input->codecpar->codec_type;

    if (!track->output || type <= AVMEDIA_TYPE_VIDEO)
      continue;
    surplus[type].packets -= track->shown.packets;
    surplus[type].bytes -= track->shown.bytes;
    if (surplus[type].packets < 0 && surplus[type].bytes < 0)
      return FAIL (error, WRONG "packets of track %u are missing", i + 1);
  }
  return TRUE;
}

static gboolean
check_packets (const Clip *clip, AVFormatContext *written,
    const AVStream *video, GError **error)
{
  g_autoptr (GArray) times = g_array_new (FALSE, FALSE, sizeof (gint64));
  g_autoptr (AVPacket) packet = allocated (av_packet_alloc ());
  Amount counts[AVMEDIA_TYPE_NB] = { 0 };
  gint status;

  while ((status = av_read_frame (written, packet)) >= 0) {
    const AVStream *stream = written->streams[packet->stream_index];
    Amount *count = &counts[MAX (0, stream->codecpar->codec_type)];

    if (stream == video &&
        !(packet->flags & (AV_PKT_FLAG_DISCARD | AV_PKT_FLAG_CORRUPT)))
      g_array_append_val (times, packet->pts);
    count->packets++;
    count->bytes += packet->size;
    av_packet_unref (packet);
  }
  if (status != AVERROR_EOF)
    return FAIL_AV (error, status, WRONG "it cannot be read");
  return check_times (clip, times, video->time_base, error) &&
      check_counts (clip, counts, error);
}

/* Whether the packets have it, where the container has not. */
static gboolean
is_in_packets (const Clip *clip, enum AVPacketSideDataType type)
{
  return type != AV_PKT_DATA_ICC_PROFILE &&
      (!clip->encoder ||
          g_str_has_prefix (clip->encoder->context->codec->name, "libx26"));
}

static void
note_lost_side_data (const Clip *clip, const AVStream *video)
{
  const Source *source = clip->source;
  gint count;
  const AVPacketSideData *data = stream_side_data (source->video, &count);

  for (guint i = 0; i < G_N_ELEMENTS (colour_data); i++) {
    const ColourData *row = &colour_data[i];

    if (av_frame_get_side_data (source->first, row->of_frame) &&
        !source_is_tone_mapped (source) &&
        !is_in_packets (clip, row->of_stream) &&
        !stream_find_side_data (video, row->of_stream) &&
        source->job->type->kind != KIND_PNG)
      job_lose (source->job, "the %s", av_frame_side_data_name (row->of_frame));
  }
  for (gint i = 0; i < count; i++) {
    const gchar *name = av_packet_side_data_name (data[i].type);

    /* The first three are spent, and the rest are looked for above. */
    if (name &&
        !av_match_name (name,
            "Display Matrix,Frame Cropping,CPB properties,ICC "
            "Profile,Mastering display metadata,Content light level "
            "metadata") &&
        !stream_find_side_data (video, data[i].type))
      job_lose (source->job, "the %s", name);
  }
}

static gboolean
check_opened (const Clip *clip, AVFormatContext *written, GError **error)
{
  const AVCodecParameters *wanted =
      g_array_index (clip->tracks, Track, clip->source->video->index)
          .output->codecpar;
  gint index =
      av_find_best_stream (written, AVMEDIA_TYPE_VIDEO, -1, -1, NULL, 0);
  const AVStream *video = index >= 0 ? written->streams[index] : NULL;

  /* Some codecs tell their size only in the frames. */
  if (video && !video->codecpar->width)
    avformat_find_stream_info (written, NULL);
  if (!video || video->codecpar->width != wanted->width ||
      video->codecpar->height != wanted->height)
    return FAIL (error, WRONG "it has no picture of the right size");
  note_lost_side_data (clip, video);
  tags_note_lost (
      clip->source->job, clip->source->format, clip->muxer, written);
  return check_packets (clip, written, video, error);
}

gboolean
clip_check (const Clip *clip, GError **error)
{
  AVFormatContext *written = NULL;
  gboolean is_right;
  gint status;

  status = avformat_open_input (&written, clip->muxer->url,
      av_find_input_format (clip->source->job->type->muxer), NULL);
  if (status < 0)
    return FAIL_AV (error, status, WRONG "it cannot be opened");
  is_right = check_opened (clip, written, error);
  avformat_close_input (&written);
  return is_right;
}
