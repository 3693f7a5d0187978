/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "clip/container.h"

AVFormatContext *
container_create (const FileType *type, const gchar *path, GError **error)
{
  g_autofree gchar *url = g_strconcat ("file:", path, NULL);
  AVFormatContext *muxer = NULL;
  gint status = avformat_alloc_output_context2 (&muxer, NULL, type->muxer, url);

  if (status >= 0)
    status = file_open (&muxer->pb, path, AVIO_FLAG_WRITE);
  if (status < 0) {
    (void) FAIL_AV (error, status, "the output cannot be written");
    avformat_free_context (muxer);
    return NULL;
  }
  /* FLAC in .mp4 counts as an experiment before FFmpeg 6. */
  muxer->strict_std_compliance = FF_COMPLIANCE_EXPERIMENTAL;
  /* Otherwise the sound's lead-in would delay every frame. */
  muxer->avoid_negative_ts = AVFMT_AVOID_NEG_TS_DISABLED;
  return muxer;
}

void
container_free (AVFormatContext *muxer)
{
  avio_closep (&muxer->pb);
  avformat_free_context (muxer);
}

gboolean
container_is_iso (const FileType *type)
{
  return type->kind == KIND_MP4 || type->kind == KIND_MOV;
}

/* avformat_query_codec() is wrong both ways, so this writes a header. */
gboolean
container_holds (const FileType *type, const AVCodecParameters *parameters)
{
  gboolean is_sound = parameters->codec_type == AVMEDIA_TYPE_AUDIO;
  const struct AVCodecTag *quicktime[] = {
    is_sound ? avformat_get_mov_audio_tags () : avformat_get_mov_video_tags (),
    NULL
  };
  AVFormatContext *trial;
  AVStream *stream;
  gboolean holds;

  /* This muxer takes AVI's codecs too, but they do not play then. */
  if (type->kind == KIND_MOV &&
      (is_sound || parameters->codec_type == AVMEDIA_TYPE_VIDEO) &&
      !av_codec_get_tag (quicktime, parameters->codec_id))
    return FALSE;
  trial = container_create (type, "/dev/null", NULL);
  if (!trial)
    return FALSE;
  stream = allocated (avformat_new_stream (trial, NULL));
  holds = avcodec_parameters_copy (stream->codecpar, parameters) >= 0 &&
      avformat_write_header (trial, NULL) >= 0;
  container_free (trial);
  return holds;
}

gboolean
container_holds_encoded (const FileType *type, const AVCodecContext *encoder)
{
  g_autoptr (AVCodecParameters) parameters =
      allocated (avcodec_parameters_alloc ());

  return avcodec_parameters_from_context (parameters, encoder) >= 0 &&
      container_holds (type, parameters);
}

/* Containers take the codecs of images too, but players do not. */
gboolean
container_takes_picture (const Source *source)
{
  g_autoptr (AVCodecParameters) parameters =
      allocated (avcodec_parameters_alloc ());
  const FileType *type = source->job->type;

  if (avcodec_parameters_copy (parameters, source->video->codecpar) < 0 ||
      av_match_name (avcodec_get_name (parameters->codec_id), "gif,apng") ||
      (source->format->iformat->flags & AVFMT_NOTIMESTAMPS))
    return FALSE;
  /* Their layout, or their transparency, is in the container. */
  if (parameters->codec_id == AV_CODEC_ID_RAWVIDEO ||
      (tag_value (source->video->metadata, "alpha_mode") &&
          container_is_iso (type)))
    return FALSE;
  parameters->codec_tag = 0;
  return container_holds (type, parameters);
}
