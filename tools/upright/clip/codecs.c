/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "clip/codecs.h"

#include "frames/pixels.h"

#include <libavutil/mastering_display_metadata.h>
#include <math.h>

#define CLIP_QUALITY 80
#define PHOTO_QUALITY 95

/* `level` is the option that sets the quality, with its values at 0 and 100;
 * "q" is FFmpeg's quantiser scale. */
static const struct Settings
{
  const gchar *name, *options, *level;
  gdouble worst, best;
} encoders[] = {
  { "libx264", "preset=veryfast", "crf", 51, 11 },
  { "libx265", "preset=veryfast", "crf", 51, 11 },
  { "libvpx-vp9", "b=0:cpu-used=4:row-mt=1", "crf", 63, 13 },
  { "libvpx", "b=1G:cpu-used=4:auto-alt-ref=0", "crf", 44, 4 },
  { "libsvtav1", "preset=9", "crf", 63, 13 },
  { "libaom-av1", "b=0:cpu-used=8:row-mt=1", "crf", 63, 13 },
  { "prores_ks", "", NULL, 0, 0 },
  { "ffv1", "level=3", NULL, 0, 0 },
  { "mpeg4", "", "q", 11, 0 },
  { "mpeg2video", "", "q", 11, 0 },
  { "mjpeg", "", "q", 24, 0 },
  { "png", "pred=mixed", NULL, 0, 0 },
  { "libwebp", "", "quality", 0, 100 },
  /* Only on request. */
  { "h264_nvenc", "b=0:rc=vbr", "cq", 51, 11 },
  { "hevc_nvenc", "b=0:rc=vbr", "cq", 51, 11 },
  { "av1_nvenc", "b=0:rc=vbr", "cq", 51, 11 },
};

static void
add_family (GPtrArray *list, enum AVCodecID family)
{
  for (guint i = 0; i < G_N_ELEMENTS (encoders); i++) {
    const AVCodec *codec = avcodec_find_encoder_by_name (encoders[i].name);

    if (codec && codec->id == family &&
        !g_str_has_suffix (codec->name, "_nvenc"))
      g_ptr_array_add (list, (gpointer) codec);
  }
}

static enum AVCodecID
family_of (const Source *source)
{
  return source->is_photo ? AV_CODEC_ID_NONE
                          : source->video->codecpar->codec_id;
}

GPtrArray *
codecs_list (const Source *source, const AVFrame *turned)
{
  const Job *job = source->job;
  GPtrArray *list = g_ptr_array_new ();

  if (job->type->muxer && job->options->encoder) {
    g_ptr_array_add (
        list, (gpointer) avcodec_find_encoder_by_name (job->options->encoder));
    return list;
  }
  if (job->type->muxer) {
    add_family (list, family_of (source));
    /* Few players take H.264 at 10 bits. */
    if (pixels_depth (turned->format) > 8)
      add_family (list, AV_CODEC_ID_HEVC);
  }
  add_family (list, job->type->codec);
  if (job->type->muxer)
    add_family (list, AV_CODEC_ID_MPEG4);
  return list;
}

static gboolean
wants_lossless_webp (const Source *source)
{
  enum AVCodecID input = source->video->codecpar->codec_id;
  gint quality = source->job->options->quality;

  return quality == 100 ||
      (quality == 0 &&
          (input == AV_CODEC_ID_PNG ||
              (input == AV_CODEC_ID_WEBP &&
                  pixels_are_rgb (source->first->format))));
}

static enum AVPixelFormat
choose_for_photo (
    const Source *source, const AVCodec *codec, const AVFrame *turned)
{
  const AVPixFmtDescriptor *format = av_pix_fmt_desc_get (turned->format);
  enum AVPixelFormat stored = source->first->format;
  gboolean is_deep = pixels_depth (turned->format) > 8;
  gboolean has_alpha =
      (pixels_have_alpha (stored) && stored != AV_PIX_FMT_PAL8) ||
      pixels_are_translucent (turned);

  if (codec->id == AV_CODEC_ID_WEBP && wants_lossless_webp (source))
    return AV_PIX_FMT_RGB32;
  if (codec->id == AV_CODEC_ID_WEBP)
    return has_alpha ? AV_PIX_FMT_YUVA420P : AV_PIX_FMT_YUV420P;
  if (codec->id == AV_CODEC_ID_MJPEG && format->log2_chroma_w == 0)
    return AV_PIX_FMT_YUV444P;
  if (codec->id == AV_CODEC_ID_MJPEG)
    return format->log2_chroma_h ? AV_PIX_FMT_YUV420P : AV_PIX_FMT_YUV422P;
  if (has_alpha)
    return is_deep ? AV_PIX_FMT_RGBA64BE : AV_PIX_FMT_RGBA;
  if (format->nb_components == 1)
    return is_deep ? AV_PIX_FMT_GRAY16BE : AV_PIX_FMT_GRAY8;
  return is_deep ? AV_PIX_FMT_RGB48BE : AV_PIX_FMT_RGB24;
}

enum AVPixelFormat
codecs_choose_format (
    const Source *source, const AVCodec *codec, const AVFrame *turned)
{
  const enum AVPixelFormat *offered = codec_pixel_formats (codec);
  enum AVPixelFormat wanted = source->first->format;

  if (!source->job->type->muxer || codec->id == AV_CODEC_ID_MJPEG)
    return choose_for_photo (source, codec, turned);
  if (codec->id != family_of (source))
    wanted =
        pixels_depth (wanted) > 8 ? AV_PIX_FMT_YUV420P10LE : AV_PIX_FMT_YUV420P;
  if (!offered)
    return wanted;
  /* NVDEC's layout is x264's own. */
  for (guint i = 0; offered[i] != AV_PIX_FMT_NONE; i++) {
    if (offered[i] == AV_PIX_FMT_NV12 && turned->format == AV_PIX_FMT_NV12)
      return AV_PIX_FMT_NV12;
  }
  return avcodec_find_best_pix_fmt_of_list (
      offered, wanted, pixels_have_alpha (wanted), NULL);
}

static glong
in_units (AVRational value, gint per_one)
{
  return lrint (av_q2d (value) * per_one);
}

/* x264 and x265 write HDR10 data into the stream if their parameters say so. */
static void
pass_hdr10 (AVCodecContext *context, const AVFrame *first)
{
  const AVFrameSideData *display =
      av_frame_get_side_data (first, AV_FRAME_DATA_MASTERING_DISPLAY_METADATA);
  const AVFrameSideData *light =
      av_frame_get_side_data (first, AV_FRAME_DATA_CONTENT_LIGHT_LEVEL);
  const AVMasteringDisplayMetadata *m = display ? (void *) display->data : NULL;
  const AVContentLightMetadata *level = light ? (void *) light->data : NULL;
  gboolean is_x265 = g_str_equal (context->codec->name, "libx265");
  g_autoptr (GString) text = g_string_new (is_x265 ? "log-level=none:" : "");

  if (m && m->has_primaries && m->has_luminance) {
    g_string_append (text, is_x265 ? "master-display=" : "mastering-display=");
    for (guint i = 1; i <= 3; i++)
      g_string_append_printf (text, "%c(%ld,%ld)", "RGB"[i % 3],
          in_units (m->display_primaries[i % 3][0], 50000),
          in_units (m->display_primaries[i % 3][1], 50000));
    g_string_append_printf (text,
        "WP(%ld,%ld)L(%ld,%ld):", in_units (m->white_point[0], 50000),
        in_units (m->white_point[1], 50000), in_units (m->max_luminance, 10000),
        in_units (m->min_luminance, 10000));
  }
  if (level)
    g_string_append_printf (text, "%s=%u,%u", is_x265 ? "max-cll" : "cll",
        level->MaxCLL, level->MaxFALL);
  av_opt_set (context, is_x265 ? "x265-params" : "x264-params", text->str,
      AV_OPT_SEARCH_CHILDREN);
}

static void
set_quality (
    const Job *job, AVCodecContext *context, const struct Settings *row)
{
  gint usual = !job->type->muxer || context->codec_id == AV_CODEC_ID_MJPEG
      ? PHOTO_QUALITY
      : CLIP_QUALITY;
  gint quality = job->options->quality ? job->options->quality : usual;
  gdouble level = row->worst + (row->best - row->worst) * quality / 100;

  if (g_str_equal (row->level, "q")) {
    context->flags |= AV_CODEC_FLAG_QSCALE;
    context->qmin = 1;
    context->global_quality = lrint (MAX (1, level) * FF_QP2LAMBDA);
  } else {
    av_opt_set_double (context, row->level, level, AV_OPT_SEARCH_CHILDREN);
  }
}

void
codecs_configure (const Source *source, AVCodecContext *context)
{
  const Job *job = source->job;
  const struct Settings *row = NULL;
  gint profile = source->video->codecpar->profile;

  for (guint i = 0; i < G_N_ELEMENTS (encoders); i++) {
    if (g_str_equal (encoders[i].name, context->codec->name))
      row = &encoders[i];
  }
  if (row)
    av_set_options_string (context, row->options, "=", ":");
  if (row && row->level)
    set_quality (job, context, row);
  else if (job->type->muxer && (job->options->quality || !row))
    job_note (job, "%s ran at its own quality", context->codec->name);

  if (context->codec_id == AV_CODEC_ID_WEBP && wants_lossless_webp (source))
    av_set_options_string (context, "lossless=1:quality=75", "=", ":");
  if (context->codec_id == AV_CODEC_ID_PRORES &&
      family_of (source) == AV_CODEC_ID_PRORES && profile >= 0)
    av_opt_set_int (context->priv_data, "profile", profile, 0);
  pass_hdr10 (context, source->first);
}
