/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "clip/codecs.h"

#include "clip/container.h"
#include "frames/bridge.h"
#include "frames/pixels.h"

#include <math.h>

#define CLIP_QUALITY 80
#define MJPEG_QUALITY 95

/* `level` is the option that sets the quality, with its values at 0 and 100;
 * "q" is FFmpeg's quantiser scale. */
static const struct Settings
{
  const gchar *name, *options, *level;
  gdouble worst, best;
} encoders[] = {
  { "libx264", "preset=veryfast", "crf", 51, 11 },
  { "libx264rgb", "preset=veryfast", "crf", 51, 11 },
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
  { "apng", "pred=mixed", NULL, 0, 0 },
  /* Only on request. */
  { "h264_nvenc", "b=0:rc=vbr", "cq", 51, 11 },
  { "hevc_nvenc", "b=0:rc=vbr", "cq", 51, 11 },
  { "av1_nvenc", "b=0:rc=vbr", "cq", 51, 11 },
};

static void
add_family (GPtrArray *list, enum AVCodecID family, gboolean is_rgb)
{
  for (guint i = 0; i < G_N_ELEMENTS (encoders); i++) {
    const AVCodec *codec = avcodec_find_encoder_by_name (encoders[i].name);

    if (codec && codec->id == family &&
        !g_str_has_suffix (codec->name, "_nvenc") &&
        !g_str_equal (codec->name, is_rgb ? "libx264" : "libx264rgb"))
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
  enum AVCodecID own = family_of (source);
  gboolean is_deep = pixels_depth (turned->format) > 8;

  if (job->type->kind == KIND_PNG) {
    add_family (list, AV_CODEC_ID_APNG, FALSE);
    return list;
  }
  if (job->options->encoder) {
    g_ptr_array_add (
        list, (gpointer) avcodec_find_encoder_by_name (job->options->encoder));
    return list;
  }
  /* Only x264 writes captions. */
  if (av_frame_get_side_data (turned, AV_FRAME_DATA_A53_CC) && !is_deep)
    add_family (list, AV_CODEC_ID_H264, FALSE);
  if (own != AV_CODEC_ID_APNG)
    add_family (list, own, pixels_are_rgb (turned->format));
  /* Few players take H.264 at 10 bits. */
  if (is_deep)
    add_family (list, AV_CODEC_ID_HEVC, FALSE);
  add_family (list, job->type->codec, FALSE);
  add_family (list, AV_CODEC_ID_MPEG4, FALSE);
  return list;
}

gboolean
codecs_keep_fields (const Source *source)
{
  g_autoptr (GPtrArray) own = g_ptr_array_new ();

  add_family (own, family_of (source), FALSE);
  return own->len > 0 && !source->job->options->encoder &&
      container_takes_picture (source) &&
      av_match_name (avcodec_get_name (family_of (source)),
          "h264,mpeg2video,mpeg4,prores,ffv1");
}

enum AVPixelFormat
codecs_choose_format (
    const Source *source, const AVCodec *codec, const AVFrame *turned)
{
  const enum AVPixelFormat *offered = codec_pixel_formats (codec);
  enum AVPixelFormat wanted = source->first->format;

  if (source_is_tone_mapped (source) || codec->id == AV_CODEC_ID_APNG)
    wanted = turned->format;
  else if (codec->id != family_of (source))
    wanted =
        pixels_depth (wanted) > 8 ? AV_PIX_FMT_YUV420P10LE : AV_PIX_FMT_YUV420P;
  /* VP8 and VP9 have their transparency beside their packets. */
  if (wanted == AV_PIX_FMT_YUVA420P && container_is_iso (source->job->type))
    wanted = AV_PIX_FMT_YUV420P;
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

/* x264 and x265 write HDR10 data into the stream if their parameters say so. */
static void
pass_hdr10 (AVCodecContext *context, const AVFrame *model)
{
  gboolean is_x265 = g_str_equal (context->codec->name, "libx265");
  g_autoptr (GString) text = g_string_new (is_x265 ? "log-level=none:" : "");
  GstVideoMasteringDisplayInfo display;
  GstVideoContentLightLevel light;

  if (bridge_mastering_display (model, &display)) {
    g_string_append (text, is_x265 ? "master-display=" : "mastering-display=");
    for (guint i = 1; i <= 3; i++)
      g_string_append_printf (text, "%c(%u,%u)", "RGB"[i % 3],
          display.display_primaries[i % 3].x,
          display.display_primaries[i % 3].y);
    g_string_append_printf (text, "WP(%u,%u)L(%u,%u):", display.white_point.x,
        display.white_point.y, display.max_display_mastering_luminance,
        display.min_display_mastering_luminance);
  }
  if (bridge_light_level (model, &light))
    g_string_append_printf (text, "%s=%u,%u", is_x265 ? "max-cll" : "cll",
        light.max_content_light_level, light.max_frame_average_light_level);
  av_opt_set (context, is_x265 ? "x265-params" : "x264-params", text->str,
      AV_OPT_SEARCH_CHILDREN);
}

static void
set_quality (
    const Job *job, AVCodecContext *context, const struct Settings *row)
{
  gint usual =
      context->codec_id == AV_CODEC_ID_MJPEG ? MJPEG_QUALITY : CLIP_QUALITY;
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
codecs_configure (
    const Source *source, AVCodecContext *context, const AVFrame *model)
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
  else if (job->type->kind != KIND_PNG && (job->options->quality || !row))
    job_note (job, "%s ran at its own quality", context->codec->name);

  if (context->codec_id == AV_CODEC_ID_PRORES &&
      family_of (source) == AV_CODEC_ID_PRORES && profile >= 0)
    av_opt_set_int (context->priv_data, "profile", profile, 0);
  pass_hdr10 (context, model);
}
