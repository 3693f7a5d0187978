/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "clip/encoder.h"

#include "clip/codecs.h"
#include "clip/container.h"
#include "frames/bridge.h"
#include "frames/image.h"

#define MAX_REORDERING 64

static AVFrame *
make_model (const Source *source, const AVCodec *codec, const AVFrame *turned)
{
  AVFrame *model =
      pixels_describe (turned, codecs_choose_format (source, codec, turned));
  const AVPixFmtDescriptor *format = av_pix_fmt_desc_get (model->format);

  pixels_normalise (model);
  if (format->log2_chroma_w)
    model->width = MAX (2, model->width & ~1);
  if (format->log2_chroma_h)
    model->height = MAX (2, model->height & ~1);
  if (codec->id == AV_CODEC_ID_MJPEG) {
    model->colorspace = AVCOL_SPC_BT470BG;
    model->color_range = AVCOL_RANGE_JPEG;
  } else if (model->colorspace == AVCOL_SPC_UNSPECIFIED &&
      pixels_are_high_definition (model)) {
    model->colorspace = AVCOL_SPC_SMPTE170M;
  }
  return model;
}

static AVCodecContext *
open_codec (const Source *source, const AVCodec *codec, const AVFrame *model,
    GError **error)
{
  const FileType *type = source->job->type;
  g_autoptr (AVCodecContext) context =
      allocated (avcodec_alloc_context3 (codec));
  AVRational rate = source_frame_rate (source);
  gint status;

  context->width = model->width;
  context->height = model->height;
  context->pix_fmt = model->format;
  context->sample_aspect_ratio = model->sample_aspect_ratio;
  context->color_range = model->color_range;
  context->colorspace = model->colorspace;
  context->color_primaries = model->color_primaries;
  context->color_trc = model->color_trc;
  context->chroma_sample_location = model->chroma_location;
  context->field_order = MAX (AV_FIELD_PROGRESSIVE, frame_fields (model));
  if (frame_fields (model))
    context->flags |=
        AV_CODEC_FLAG_INTERLACED_DCT | AV_CODEC_FLAG_INTERLACED_ME;
  /* A clip without a steady rate may name its clock's. */
  context->framerate =
      av_d2q (av_q2d (rate) > 240 ? 240 : av_q2d (rate), G_MAXUINT16);
  context->time_base = av_inv_q (context->framerate);
  context->thread_count = 0;
  context->flags |= AV_CODEC_FLAG_GLOBAL_HEADER;
  codecs_configure (source, context, model);

  status = avcodec_open2 (context, codec, NULL);
  if (status < 0)
    (void) FAIL (error, "%s cannot encode %dx%d in %s: %s", codec->name,
        model->width, model->height, av_get_pix_fmt_name (model->format),
        av_err2str (status));
  else if (type->kind != KIND_PNG && !container_holds_encoded (type, context))
    (void) FAIL (error, "%s cannot hold %s", type->extension,
        avcodec_get_name (codec->id));
  else
    return g_steal_pointer (&context);
  return NULL;
}

static gboolean
have_same_planes (enum AVPixelFormat first, enum AVPixelFormat second)
{
  const AVPixFmtDescriptor *a = av_pix_fmt_desc_get (first);
  const AVPixFmtDescriptor *b = av_pix_fmt_desc_get (second);

  return a->log2_chroma_w == b->log2_chroma_w &&
      a->log2_chroma_h == b->log2_chroma_h &&
      pixels_are_rgb (first) == pixels_are_rgb (second);
}

/* On the way through cudarotate, and into the codec. A quarter turn averages
 * the chroma of 4:2:2, which matters where the codec loses nothing. */
static gboolean
keeps_samples (const Encoder *encoder)
{
  enum AVPixelFormat stored = encoder->source->first->format;
  const AVPixFmtDescriptor *format = av_pix_fmt_desc_get (stored);

  return have_same_planes (stored, bridge_format (stored)) &&
      have_same_planes (stored, encoder->model->format) &&
      !(encoder->context->codec_id == AV_CODEC_ID_FFV1 &&
          job_swaps_axes (encoder->source->job) &&
          format->log2_chroma_w != format->log2_chroma_h);
}

static void
note_changes (const Encoder *encoder, const GError *first_choice)
{
  const Source *source = encoder->source;
  const Job *job = source->job;
  const AVFrame *model = encoder->model;
  enum AVCodecID before = source->video->codecpar->codec_id;
  enum AVCodecID after = encoder->context->codec_id;
  gint depth = pixels_depth (source->first->format);

  if (!source->is_photo && before != after)
    job_note (job, "the picture was %s and is now %s%s%s",
        avcodec_get_name (before), avcodec_get_name (after),
        first_choice ? ": " : "", first_choice ? first_choice->message : "");
  if (pixels_depth (model->format) < depth)
    job_note (job, "the depth went from %d to %d bits", depth,
        pixels_depth (model->format));
  else if (!source->is_photo && before == after && !keeps_samples (encoder))
    job_note (job, "its %s samples are not exact, as they were converted",
        av_get_pix_fmt_name (source->first->format));
  if (model->width != encoder->turned_width ||
      model->height != encoder->turned_height)
    job_note (job, "%dx%d was %s to %dx%d, as the codec needs an even size",
        encoder->turned_width, encoder->turned_height,
        MIN (encoder->turned_width, encoder->turned_height) > 1
            ? "cropped at the right or bottom"
            : "stretched",
        model->width, model->height);
}

Encoder *
encoder_new (
    const Source *source, const AVFrame *turned, GArray *times, GError **error)
{
  g_autoptr (GPtrArray) codecs = codecs_list (source, turned);
  Encoder *encoder = g_new0 (Encoder, 1);
  g_autoptr (GError) first_choice = NULL;

  encoder->source = source;
  encoder->turned_width = turned->width;
  encoder->turned_height = turned->height;
  encoder->times = times;
  for (guint i = 0; i < codecs->len && !encoder->context; i++) {
    frame_free (encoder->model);
    encoder->model = make_model (source, codecs->pdata[i], turned);
    encoder->context = open_codec (source, codecs->pdata[i], encoder->model,
        first_choice ? NULL : &first_choice);
  }
  if (!encoder->context) {
    (void) FAIL (error, "%s",
        first_choice ? first_choice->message
                     : "no encoder for the output is installed");
    encoder_free (encoder);
    return NULL;
  }
  if (source->job->options->verbose)
    g_printerr ("encoder: %s, from %s\n", encoder->context->codec->name,
        av_get_pix_fmt_name (encoder->model->format));
  note_changes (encoder, first_choice);
  return encoder;
}

static void
sift_side_data (const Encoder *encoder, AVFrame *frame)
{
  for (gint i = frame->nb_side_data - 1; i >= 0; i--) {
    enum AVFrameSideDataType type = frame->side_data[i]->type;
    const gchar *name = av_frame_side_data_name (type);

    switch (type) {
      case AV_FRAME_DATA_ICC_PROFILE:
      case AV_FRAME_DATA_MASTERING_DISPLAY_METADATA:
      case AV_FRAME_DATA_CONTENT_LIGHT_LEVEL:
        continue;
      /* These are spent, or describe the input's coding. */
      case AV_FRAME_DATA_DISPLAYMATRIX:
      case AV_FRAME_DATA_SEI_UNREGISTERED:
      case AV_FRAME_DATA_SPHERICAL:
      case AV_FRAME_DATA_PANSCAN:
      case AV_FRAME_DATA_GOP_TIMECODE:
        break;
      case AV_FRAME_DATA_A53_CC:
        if (g_str_equal (encoder->context->codec->name, "libx264"))
          continue;
        G_GNUC_FALLTHROUGH;
      default:
        if (name && !encoder->source->is_photo)
          job_lose (encoder->source->job, "the %s", name);
    }
    /* This removes every one of that type. */
    av_frame_remove_side_data (frame, type);
    i = MIN (i, frame->nb_side_data);
  }
}

static AVFrame *
flatten (Encoder *encoder, const AVFrame *frame, GError **error)
{
  g_autoptr (AVFrame) model = pixels_describe (frame,
      pixels_depth (frame->format) > 8 ? AV_PIX_FMT_RGBA64LE : AV_PIX_FMT_RGBA);
  g_autoptr (AVFrame) rgba =
      scaler_convert (&encoder->to_rgba, frame, model, FALSE, error);
  g_autoptr (Image) image = rgba ? image_from_frame (rgba) : NULL;
  AVFrame *flat = NULL;

  job_lose (encoder->source->job, "the transparency");
  if (image && !image_flatten (encoder->source->job, &image))
    image_fail ("it cannot be flattened", error);
  else if (image && (flat = image_to_frame (image, error)))
    av_frame_copy_props (flat, rgba);
  return flat;
}

static AVFrame *
fit (Encoder *encoder, const AVFrame *turned, GError **error)
{
  const Job *job = encoder->source->job;
  const AVFrame *model = encoder->model;
  g_autoptr (AVFrame) frame =
      !pixels_have_alpha (model->format) && pixels_are_translucent (turned)
      ? flatten (encoder, turned, error)
      : allocated (av_frame_clone (turned));
  gboolean has_changed = turned->width != encoder->turned_width ||
      turned->height != encoder->turned_height;

  if (!frame)
    return NULL;
  if (has_changed) {
    job_note (job, "its size changes on the way; all is fitted into %dx%d",
        model->width, model->height);
  } else {
    frame->width = MIN (frame->width, model->width);
    frame->height = MIN (frame->height, model->height);
  }
  sift_side_data (encoder, frame);
  return scaler_convert (&encoder->scaler, frame, model, has_changed, error);
}

/* Reordering makes a codec count from before the first frame. */
static gint64
time_of (const Encoder *encoder, gint64 index)
{
  const gint64 *times = (const gint64 *) encoder->times->data;
  gint64 last = encoder->times->len - 1;

  if (index < 0)
    return times[0] + index * (time_of (encoder, 1) - times[0]);
  if (index > last)
    return times[last] + (index - last) * encoder->last_duration;
  return times[index];
}

gboolean
encoder_encode (
    Encoder *encoder, const AVFrame *turned, GQueue *packets, GError **error)
{
  g_autoptr (AVFrame) frame = turned ? fit (encoder, turned, error) : NULL;
  gint status;

  if (turned && !frame)
    return FALSE;
  if (frame) {
    g_array_append_val (encoder->times, frame->pts);
    encoder->last_duration = FRAME_DURATION (frame);
    frame->pts = encoder->times->len - 1;
    FRAME_DURATION (frame) = 1;
    frame->pict_type = AV_PICTURE_TYPE_NONE;
    frame->quality = encoder->context->global_quality;
    frame->sample_aspect_ratio = encoder->model->sample_aspect_ratio;
  }
  status = avcodec_send_frame (encoder->context, frame);
  while (status >= 0) {
    g_autoptr (AVPacket) packet = allocated (av_packet_alloc ());

    status = avcodec_receive_packet (encoder->context, packet);
    if (status < 0)
      break;
    packet->duration =
        time_of (encoder, packet->pts + 1) - time_of (encoder, packet->pts);
    /* x265 leaves this unset in a clip of one or two frames. */
    if (packet->dts > packet->pts || packet->dts < packet->pts - MAX_REORDERING)
      packet->dts = packet->pts;
    packet->dts = time_of (encoder, packet->dts);
    packet->pts = time_of (encoder, packet->pts);
    g_queue_push_tail (packets, g_steal_pointer (&packet));
  }
  return status == AVERROR (EAGAIN) || status == AVERROR_EOF ||
      FAIL_AV (error, status, "the encoder failed");
}

void
encoder_free (Encoder *encoder)
{
  avcodec_free_context (&encoder->context);
  av_frame_free (&encoder->model);
  scaler_clear (&encoder->scaler);
  scaler_clear (&encoder->to_rgba);
  g_free (encoder);
}
