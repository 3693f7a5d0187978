/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "clip/clip.h"

#include "clip/container.h"
#include "clip/tags.h"

Clip *
clip_new (const Source *source, const gchar *path, GError **error)
{
  AVFormatContext *muxer = container_create (source->job->type, path, error);
  Clip *clip;

  if (!muxer)
    return NULL;
  clip = g_new0 (Clip, 1);
  clip->source = source;
  clip->muxer = muxer;
  clip->tracks = tracks_plan (source, muxer);
  tags_copy (source->job, source->format, source->origin, muxer);
  return clip;
}

static Track *
track_at (const Clip *clip, gint index)
{
  return &g_array_index (clip->tracks, Track, index);
}

static void
note_unwritten (const Source *source)
{
  gint count;
  const AVPacketSideData *data = stream_side_data (source->video, &count);

  for (gint i = 0; i < count; i++) {
    gboolean is_handled = data[i].type == AV_PKT_DATA_DISPLAYMATRIX ||
        data[i].type == AV_PKT_DATA_CPB_PROPERTIES;

    for (guint j = 0; j < G_N_ELEMENTS (colour_data); j++)
      is_handled |= data[i].type == colour_data[j].of_stream;
    if (!is_handled)
      job_note (source->job, "left out the %s",
          av_packet_side_data_name (data[i].type));
  }
  if (g_strcmp0 (tag_value (source->video->metadata, "alpha_mode"), "1") == 0)
    job_note (source->job, "left out the transparency");
  if (source->exif)
    job_note (source->job, "left out the EXIF and XMP data");
}

static void
set_iso_options (const Clip *clip, AVStream *stream)
{
  const AVCodecParameters *picture = stream->codecpar;
  void *options = clip->muxer->priv_data;
  gint clock = stream->time_base.den;

  /* Apple's players take HEVC under this name only. */
  if (picture->codec_id == AV_CODEC_ID_HEVC)
    stream->codecpar->codec_tag = MKTAG ('h', 'v', 'c', '1');
  av_opt_set (options, "movflags", "+faststart+prefer_icc", 0);
  if (picture->color_range == AVCOL_RANGE_JPEG ||
      picture->color_space != AVCOL_SPC_UNSPECIFIED)
    av_opt_set (options, "movflags", "+write_colr", 0);
  /* A late start is counted in this unit, so it should be the picture's. */
  av_opt_set_int (options, "movie_timescale",
      clock < 1000 ? clock * 1000 : MIN (clock, 1000000), 0);
}

static gboolean
write_header (Clip *clip, GError **error)
{
  const Source *source = clip->source;
  const AVCodecContext *encoder = clip->encoder->context;
  AVStream *stream = track_at (clip, source->video->index)->output;
  gint status = avcodec_parameters_from_context (stream->codecpar, encoder);

  stream->sample_aspect_ratio = encoder->sample_aspect_ratio;
  stream->avg_frame_rate = encoder->framerate;
  for (guint i = 0; i < G_N_ELEMENTS (colour_data); i++) {
    const AVFrameSideData *data =
        av_frame_get_side_data (source->first, colour_data[i].of_frame);

    if (data)
      stream_add_side_data (
          stream, colour_data[i].of_stream, data->data, data->size);
  }
  note_unwritten (source);
  if (container_is_iso (source->job->type))
    set_iso_options (clip, stream);
  if (status >= 0)
    status = avformat_write_header (clip->muxer, NULL);
  /* It is in the header now, and would come again among the named tags. */
  if (container_is_iso (source->job->type))
    av_dict_set (&clip->muxer->metadata, "creation_time", NULL, 0);
  return status >= 0 || FAIL_AV (error, status, "the output cannot be written");
}

static gboolean
write_waiting (Clip *clip, GError **error)
{
  while (clip->encoder && !g_queue_is_empty (&clip->waiting)) {
    g_autoptr (AVPacket) packet = g_queue_pop_head (&clip->waiting);

    if (!track_write (track_at (clip, packet->stream_index), clip->source,
            clip->muxer, packet, error))
      return FALSE;
  }
  return TRUE;
}

static gboolean
encode (Clip *clip, const AVFrame *turned, GError **error)
{
  GQueue packets = G_QUEUE_INIT;
  gboolean done = encoder_encode (clip->encoder, turned, &packets, error);

  for (AVPacket *packet; (packet = g_queue_pop_head (&packets));) {
    packet->stream_index = clip->source->video->index;
    g_queue_push_tail (&clip->waiting, packet);
  }
  return done && write_waiting (clip, error);
}

gboolean
clip_add_frame (gpointer data, AVFrame *turned, GError **error)
{
  Clip *clip = data;

  if (!clip->encoder) {
    clip->encoder = encoder_new (clip->source, turned, error);
    if (!clip->encoder || !write_header (clip, error))
      return FALSE;
  }
  return encode (clip, turned, error);
}

gboolean
clip_add_packet (Clip *clip, AVPacket *packet, GError **error)
{
  if ((guint) packet->stream_index >= clip->tracks->len) {
    job_note (clip->source->job, "track %d, which starts late, is left out",
        packet->stream_index + 1);
    return TRUE;
  }
  g_queue_push_tail (&clip->waiting, allocated (av_packet_clone (packet)));
  return write_waiting (clip, error);
}

gboolean
clip_finish (Clip *clip, GError **error)
{
  gint status;

  if (!clip->encoder)
    return FAIL (error, "no picture came out");
  if (!encode (clip, NULL, error))
    return FALSE;
  for (guint i = 0; i < clip->tracks->len; i++) {
    if (!track_write (
            track_at (clip, i), clip->source, clip->muxer, NULL, error))
      return FALSE;
  }
  status = av_write_trailer (clip->muxer);
  if (status >= 0)
    status = avio_closep (&clip->muxer->pb);
  return status >= 0 || FAIL_AV (error, status, "the output cannot be written");
}

void
clip_free (Clip *clip)
{
  g_queue_clear_full (&clip->waiting, packet_free);
  g_clear_pointer (&clip->encoder, encoder_free);
  g_array_unref (clip->tracks);
  container_free (clip->muxer);
  g_free (clip);
}
