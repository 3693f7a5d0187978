/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "clip/tracks.h"

#include "clip/container.h"
#include "clip/tags.h"

/* Sound that a container without edit lists may have before its start, so that
 * the decoder has warmed up by then. */
#define LEAD_IN_SECONDS 0.05

/* The muxer makes these anew, from the chapters and from a tag. */
static gboolean
is_derived (const Source *source, const AVStream *stream)
{
  const AVCodecParameters *parameters = stream->codecpar;

  return parameters->codec_type == AVMEDIA_TYPE_DATA &&
      (parameters->codec_tag == MKTAG ('t', 'm', 'c', 'd') ||
          (stream->discard == AVDISCARD_ALL && source->format->nb_chapters));
}

static gchar *
name_track (const AVStream *stream)
{
  const AVCodecParameters *parameters = stream->codecpar;
  const gchar *kind = av_get_media_type_string (parameters->codec_type);

  return g_strdup_printf ("track %d (%s, %s)", stream->index + 1,
      stream_is_cover (stream) ? "cover"
          : kind               ? kind
                               : "data",
      parameters->codec_id && parameters->codec_id != AV_CODEC_ID_BIN_DATA
          ? avcodec_get_name (parameters->codec_id)
          : av_fourcc2str (parameters->codec_tag));
}

void
tracks_leave_out (const Source *source)
{
  for (guint i = 0; i < source->format->nb_streams; i++) {
    const AVStream *stream = source->format->streams[i];

    if (stream != source->video && !is_derived (source, stream))
      g_hash_table_add (source->job->losses, name_track (stream));
  }
}

static AVStream *
add_stream (AVFormatContext *muxer, const AVStream *input)
{
  AVStream *output = allocated (avformat_new_stream (muxer, NULL));

  output->time_base = input->time_base;
  output->disposition = input->disposition;
  output->metadata = tags_select (input->metadata);
  return output;
}

static AVStream *
add_copy (AVFormatContext *muxer, const AVStream *input,
    const AVCodecParameters *parameters)
{
  AVStream *output = add_stream (muxer, input);
  gint count;
  const AVPacketSideData *data = stream_side_data (input, &count);

  if (avcodec_parameters_copy (output->codecpar, parameters) < 0)
    allocated (NULL);
  for (gint i = 0; i < count; i++)
    stream_add_side_data (output, data[i].type, data[i].data, data[i].size);
  return output;
}

/* Matroska has a cover as an attached file. */
static void
attach_cover (AVFormatContext *muxer, const AVStream *input)
{
  const AVCodecDescriptor *codec =
      avcodec_descriptor_get (input->codecpar->codec_id);
  AVStream *output = add_stream (muxer, input);
  AVCodecParameters *file = output->codecpar;

  output->disposition = 0;
  file->codec_type = AVMEDIA_TYPE_ATTACHMENT;
  file->codec_id = codec->id;
  file->extradata_size = input->attached_pic.size;
  file->extradata = allocated (av_memdup (input->attached_pic.data,
      file->extradata_size + AV_INPUT_BUFFER_PADDING_SIZE));
  av_dict_set (&output->metadata, "filename",
      codec->id == AV_CODEC_ID_PNG ? "cover.png" : "cover.jpg",
      AV_DICT_DONT_OVERWRITE);
}

static gboolean
place (Track *track, const Job *job, AVFormatContext *muxer)
{
  const AVStream *input = track->input;
  enum AVMediaType type = input->codecpar->codec_type;
  enum AVCodecID codec = input->codecpar->codec_id;
  gboolean is_matroska = g_str_equal (job->type->muxer, "matroska");
  gboolean is_cover = stream_is_cover (input) &&
      (codec == AV_CODEC_ID_MJPEG || codec == AV_CODEC_ID_PNG);
  g_autoptr (AVCodecParameters) parameters =
      allocated (avcodec_parameters_alloc ());
  g_autofree gchar *name = name_track (input);

  if (avcodec_parameters_copy (parameters, input->codecpar) < 0)
    return FALSE;
  /* A container's name for a codec does not carry over. Data has no other. */
  if (type != AVMEDIA_TYPE_DATA)
    parameters->codec_tag = 0;

  if (is_cover && is_matroska) {
    attach_cover (muxer, input);
  } else if (type == AVMEDIA_TYPE_ATTACHMENT && is_matroska) {
    add_copy (muxer, input, parameters);
  } else if (is_cover && g_str_equal (job->type->muxer, "mp4")) {
    track->output = add_copy (muxer, input, parameters);
  } else if (type == AVMEDIA_TYPE_VIDEO || type == AVMEDIA_TYPE_ATTACHMENT ||
      codec == AV_CODEC_ID_NONE || job->type->kind == KIND_PNG) {
    return FALSE;
  } else if (container_holds (job->type, parameters)) {
    track->output = add_copy (muxer, input, parameters);
  } else if ((track->recoder = recoder_new (job->type, input))) {
    track->output = add_stream (muxer, input);
    track->output->time_base = track->recoder->encoder->time_base;
    if (avcodec_parameters_from_context (
            track->output->codecpar, track->recoder->encoder) < 0)
      allocated (NULL);
    job_note (job, "%s is converted to %s, as %s cannot hold it", name,
        avcodec_get_name (track->recoder->encoder->codec_id),
        job->type->extension);
  } else {
    return FALSE;
  }
  return TRUE;
}

/* The mark is spent, so the copy gets a matrix that does nothing. */
static AVStream *
add_picture_copy (AVFormatContext *muxer, const AVStream *input)
{
  static const gint32 no_turn[9] = {
    [0] = 1 << 16, [4] = 1 << 16, [8] = 1 << 30
  };
  AVStream *output = add_copy (muxer, input, input->codecpar);
  const gchar *alpha = tag_value (input->metadata, "alpha_mode");

  /* These names say that parameters change within the packets. */
  if (!av_match_name (av_fourcc2str (input->codecpar->codec_tag), "avc3,hev1"))
    output->codecpar->codec_tag = 0;
  if (input->sample_aspect_ratio.num > 0)
    output->codecpar->sample_aspect_ratio = input->sample_aspect_ratio;
  output->sample_aspect_ratio = output->codecpar->sample_aspect_ratio;
  output->avg_frame_rate = input->avg_frame_rate;
  av_dict_set (&output->metadata, "alpha_mode", alpha, 0);
  if (stream_find_side_data (input, AV_PKT_DATA_DISPLAYMATRIX))
    stream_add_side_data (output, AV_PKT_DATA_DISPLAYMATRIX,
        (const guint8 *) no_turn, sizeof no_turn);
  return output;
}

static void
clear_track (gpointer track)
{
  g_clear_pointer (&((Track *) track)->recoder, recoder_free);
}

GArray *
tracks_plan (
    const Source *source, AVFormatContext *muxer, gboolean copies_picture)
{
  GArray *tracks = g_array_new (FALSE, FALSE, sizeof (Track));

  g_array_set_clear_func (tracks, clear_track);
  for (guint i = 0; i < source->format->nb_streams; i++) {
    Track track = { .input = source->format->streams[i],
      .last_dts = AV_NOPTS_VALUE,
      .last_end = G_MININT64 };

    if (track.input == source->video)
      track.output =
          (copies_picture ? add_picture_copy : add_stream) (muxer, track.input);
    else if (!is_derived (source, track.input) &&
        !place (&track, source->job, muxer))
      g_hash_table_add (source->job->losses, name_track (track.input));
    g_array_append_val (tracks, track);
  }
  return tracks;
}

static gboolean
is_hidden (const Job *job, const AVPacket *packet, AVRational unit)
{
  if (packet->pts == AV_NOPTS_VALUE || packet->pts >= 0)
    return (packet->flags & AV_PKT_FLAG_DISCARD) != 0;
  return !container_is_iso (job->type) &&
      (packet->pts + packet->duration) * av_q2d (unit) < -LEAD_IN_SECONDS;
}

static gboolean
mux (Track *track, const Source *source, AVFormatContext *muxer,
    AVPacket *packet, AVRational unit, GError **error)
{
  const Job *job = source->job;
  const AVStream *output = track->output;
  gint64 origin = av_rescale_q (source->origin, AV_TIME_BASE_Q, unit);
  gint status;

  packet->pts -= packet->pts == AV_NOPTS_VALUE ? 0 : origin;
  packet->dts -= packet->dts == AV_NOPTS_VALUE ? 0 : origin;
  if (track->input != source->video && is_hidden (job, packet, unit))
    return TRUE;
  if (output->codecpar->codec_id == AV_CODEC_ID_MOV_TEXT &&
      packet->pts < track->last_end)
    job_note (job, "subtitles that overlap now follow one another");
  track->last_end = packet->pts + packet->duration;
  av_packet_rescale_ts (packet, unit, output->time_base);
#if LIBAVFORMAT_VERSION_MAJOR < 60
  /* This Matroska muxer declares Opus's delay, but does not allow for it. */
  if (output->codecpar->codec_id == AV_CODEC_ID_OPUS &&
      !container_is_iso (job->type) && packet->dts != AV_NOPTS_VALUE)
    packet->pts = packet->dts +=
        av_rescale_q (output->codecpar->initial_padding,
            (AVRational){ 1, 48000 }, output->time_base);
#endif
  /* Rounded or jittery times may collide. */
  if (packet->dts != AV_NOPTS_VALUE && packet->dts <= track->last_dts &&
      output->codecpar->codec_type == AVMEDIA_TYPE_AUDIO &&
      (track->last_dts - packet->dts) * av_q2d (output->time_base) < 0.5)
    packet->pts = packet->dts = track->last_dts + 1;
  /* An edit list would cut off a last packet that has no length. */
  if (!packet->duration && output->codecpar->codec_type == AVMEDIA_TYPE_AUDIO &&
      track->last_dts != AV_NOPTS_VALUE && packet->dts > track->last_dts)
    packet->duration = packet->dts - track->last_dts;
  track->last_dts = packet->dts;
  if (packet->pts >= 0) {
    track->shown.packets++;
    track->shown.bytes += packet->size;
  }
  packet->stream_index = output->index;
  packet->pos = -1;
  status = av_interleaved_write_frame (muxer, packet);
  return status >= 0 ||
      FAIL (error, "track %d cannot be written: %s", track->input->index + 1,
          av_err2str (status));
}

gboolean
track_write (Track *track, const Source *source, AVFormatContext *muxer,
    AVPacket *packet, GError **error)
{
  GQueue packets = G_QUEUE_INIT;
  gboolean done;

  if (!track->recoder)
    return !packet || !track->output ||
        mux (track, source, muxer, packet, track->input->time_base, error);
  done = recoder_convert (track->recoder, packet, &packets, error);
  for (GList *link = packets.head; done && link; link = link->next)
    done = mux (track, source, muxer, link->data,
        track->recoder->encoder->time_base, error);
  g_queue_clear_full (&packets, packet_free);
  return done;
}
