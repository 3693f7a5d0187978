/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "clip/clip.h"

#include "clip/boxes.h"
#include "clip/container.h"
#include "clip/tags.h"
#include "sphere.h"

static Track *
track_at (const Clip *clip, gint index)
{
  return &g_array_index (clip->tracks, Track, index);
}

static void
set_iso_options (const Clip *clip, AVStream *stream)
{
  const AVCodecParameters *picture = stream->codecpar;
  void *options = clip->muxer->priv_data;
  gint clock = stream->time_base.den;

  /* Apple's players take HEVC under this name only. */
  if (picture->codec_id == AV_CODEC_ID_HEVC && !picture->codec_tag)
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
  AVStream *stream = track_at (clip, source->video->index)->output;
  const Part *animation = layout_find (source->job->input, "acTL");
  gint status;

  if (container_is_iso (source->job->type))
    set_iso_options (clip, stream);
  else
    stream->codecpar->codec_tag = 0;
  if (animation && animation->body.size >= 8)
    av_opt_set_int (clip->muxer->priv_data, "plays",
        GST_READ_UINT32_BE (animation->body.data + 4), 0);
  status = avformat_write_header (clip->muxer, NULL);
  clip->has_header = TRUE;
  /* It is in the header now, and would come again among the named tags. */
  if (container_is_iso (source->job->type))
    av_dict_set (&clip->muxer->metadata, "creation_time", NULL, 0);
  return status >= 0 || FAIL_AV (error, status, "the output cannot be written");
}

Clip *
clip_new (const Source *source, gboolean copies_picture, GError **error)
{
  const Job *job = source->job;
  AVFormatContext *muxer =
      container_create (job->type, partial_path (job->output), error);
  Clip *clip;

  if (!muxer)
    return NULL;
  clip = g_new0 (Clip, 1);
  clip->source = source;
  clip->muxer = muxer;
  clip->tracks = tracks_plan (source, muxer, copies_picture);
  clip->times = g_array_new (FALSE, FALSE, sizeof (gint64));
  tags_copy (job, source->format, source->origin, muxer);
  if (copies_picture && !write_header (clip, error))
    g_clear_pointer (&clip, clip_free);
  return clip;
}

static void
keep_side_data (
    const Source *source, AVStream *stream, enum AVPacketSideDataType type)
{
  const AVPacketSideData *data = stream_find_side_data (source->video, type);

  if (data)
    stream_add_side_data (stream, type, data->data, data->size);
}

static void
describe_encoded (Clip *clip)
{
  const Source *source = clip->source;
  const AVCodecContext *encoder = clip->encoder->context;
  AVStream *stream = track_at (clip, source->video->index)->output;

  if (avcodec_parameters_from_context (stream->codecpar, encoder) < 0)
    allocated (NULL);
  stream->sample_aspect_ratio = encoder->sample_aspect_ratio;
  stream->avg_frame_rate = encoder->framerate;
  for (guint i = 0; i < G_N_ELEMENTS (colour_data); i++) {
    const AVFrameSideData *data =
        av_frame_get_side_data (clip->encoder->model, colour_data[i].of_frame);

    if (data)
      stream_add_side_data (
          stream, colour_data[i].of_stream, data->data, data->size);
  }
  clip->loses_sphere = !sphere_mark_track (source->job, source->video, stream);
  if (source->job->turn == TURN_NONE)
    keep_side_data (source, stream, AV_PKT_DATA_STEREO3D);
  else
    av_dict_set (&stream->metadata, "stereo_mode", NULL, 0);
}

static gboolean
write_waiting (Clip *clip, GError **error)
{
  while (clip->has_header && !g_queue_is_empty (&clip->waiting)) {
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
    clip->encoder = encoder_new (clip->source, turned, clip->times, error);
    if (!clip->encoder)
      return FALSE;
    describe_encoded (clip);
    if (!write_header (clip, error))
      return FALSE;
  }
  return encode (clip, turned, error);
}

gboolean
clip_add_packet (Clip *clip, AVPacket *packet, GError **error)
{
  if ((guint) packet->stream_index >= clip->tracks->len) {
    job_lose (clip->source->job, "track %d (which starts late)",
        packet->stream_index + 1);
    return TRUE;
  }
  if (packet->stream_index == clip->source->video->index) {
    if (packet->pts == AV_NOPTS_VALUE)
      return FAIL (error, "its frames have no times");
    if (av_packet_get_side_data (packet, AV_PKT_DATA_NEW_EXTRADATA, NULL))
      return FAIL (error, "its parameters change");
    if (packet->pts >= clip->source->first->pts &&
        !(packet->flags & AV_PKT_FLAG_DISCARD))
      g_array_append_val (clip->times, packet->pts);
  }
  g_queue_push_tail (&clip->waiting, allocated (av_packet_clone (packet)));
  return write_waiting (clip, error);
}

gboolean
clip_finish (Clip *clip, GError **error)
{
  gint status;

  if (!clip->has_header)
    return FAIL (error, "no picture came out");
  if (clip->encoder && !encode (clip, NULL, error))
    return FALSE;
  for (guint i = 0; i < clip->tracks->len; i++) {
    if (!track_write (
            track_at (clip, i), clip->source, clip->muxer, NULL, error))
      return FALSE;
  }
  status = av_write_trailer (clip->muxer);
  if (status >= 0)
    status = avio_closep (&clip->muxer->pb);
  if (status < 0)
    return FAIL_AV (error, status, "the output cannot be written");
  return !container_is_iso (clip->source->job->type) ||
      boxes_amend (clip->source->job,
          tag_value (clip->muxer->metadata, "location"), clip->loses_sphere,
          error);
}

void
clip_free (Clip *clip)
{
  g_queue_clear_full (&clip->waiting, packet_free);
  g_clear_pointer (&clip->encoder, encoder_free);
  g_array_unref (clip->tracks);
  g_array_unref (clip->times);
  container_free (clip->muxer);
  g_free (clip);
}
