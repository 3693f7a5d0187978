/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "frames/pixels.h"

#include <libavutil/imgutils.h>
#include <libswscale/swscale.h>

void
pixels_normalise (AVFrame *frame)
{
  const gchar *name = av_get_pix_fmt_name (frame->format);
  g_autofree gchar *plain = NULL;

  if (g_str_has_prefix (name, "yuvj")) {
    plain = g_strconcat ("yuv", name + strlen ("yuvj"), NULL);
    frame->format = av_get_pix_fmt (plain);
    frame->color_range = AVCOL_RANGE_JPEG;
  } else if (pixels_are_rgb (frame->format) ||
      (av_pix_fmt_desc_get (frame->format)->nb_components < 3 &&
          frame->color_range == AVCOL_RANGE_UNSPECIFIED)) {
    frame->color_range = AVCOL_RANGE_JPEG;
  }
}

gint
pixels_depth (enum AVPixelFormat format)
{
  return MAX (8, av_pix_fmt_desc_get (format)->comp[0].depth);
}

gboolean
pixels_are_rgb (enum AVPixelFormat format)
{
  return (av_pix_fmt_desc_get (format)->flags &
             (AV_PIX_FMT_FLAG_RGB | AV_PIX_FMT_FLAG_PAL)) != 0;
}

gboolean
pixels_have_alpha (enum AVPixelFormat format)
{
  return (av_pix_fmt_desc_get (format)->flags & AV_PIX_FMT_FLAG_ALPHA) != 0;
}

gboolean
pixels_are_high_definition (const AVFrame *frame)
{
  return frame->width >= 1280 || frame->height > 576;
}

gboolean
pixels_are_hdr (const AVFrame *frame)
{
  return frame->color_trc == AVCOL_TRC_SMPTE2084 ||
      frame->color_trc == AVCOL_TRC_ARIB_STD_B67;
}

void
pixels_make_square (gint *width, gint *height, AVRational shape)
{
  if (shape.num > shape.den)
    *width = av_rescale (*width, shape.num, shape.den);
  else if (shape.num > 0)
    *height = av_rescale (*height, shape.den, shape.num);
}

gboolean
pixels_are_translucent (const AVFrame *frame)
{
  const AVPixFmtDescriptor *format = av_pix_fmt_desc_get (frame->format);
  gint alpha = format->nb_components - 1;
  gboolean is_translucent = FALSE;
  guint16 *row;

  if (!pixels_have_alpha (frame->format))
    return FALSE;
  row = g_new (guint16, frame->width);
  for (gint y = 0; y < frame->height && !is_translucent; y++) {
    av_read_image_line (row, (const guint8 **) frame->data, frame->linesize,
        format, 0, y, alpha, frame->width, FALSE);
    for (gint x = 0; x < frame->width; x++)
      is_translucent |= row[x] != (1 << format->comp[alpha].depth) - 1;
  }
  g_free (row);
  return is_translucent;
}

AVFrame *
pixels_describe (const AVFrame *frame, enum AVPixelFormat format)
{
  AVFrame *model = allocated (av_frame_alloc ());

  av_frame_copy_props (model, frame);
  model->format = format;
  model->width = frame->width;
  model->height = frame->height;
  if (pixels_are_rgb (format)) {
    model->colorspace = AVCOL_SPC_RGB;
    model->color_range = AVCOL_RANGE_JPEG;
  } else if (pixels_are_rgb (frame->format)) {
    model->colorspace = AVCOL_SPC_SMPTE170M;
    model->color_range = AVCOL_RANGE_MPEG;
  }
  return model;
}

static gboolean
is_full_range (const AVFrame *frame)
{
  return frame->color_range == AVCOL_RANGE_JPEG;
}

/* Equal for equal matrices; an unknown one is taken as BT.601. */
static const int *
coefficients_of (const AVFrame *frame)
{
  return sws_getCoefficients (frame->colorspace == AVCOL_SPC_BT709 ||
              frame->colorspace > AVCOL_SPC_SMPTE170M
          ? (int) frame->colorspace
          : SWS_CS_ITU601);
}

static gint
prepare (Scaler *scaler, const AVFrame *from, const AVFrame *to)
{
  static const gchar *const names[] = { "srcw", "srch", "src_format",
    "src_range", "dstw", "dsth", "dst_format", "dst_range" };
  const gint kind[] = { from->width, from->height, from->format,
    is_full_range (from), to->width, to->height, to->format, is_full_range (to),
    from->colorspace, to->colorspace };
  gint status;

  if (scaler->context && memcmp (kind, scaler->kind, sizeof kind) == 0)
    return 0;
  scaler_clear (scaler);
  memcpy (scaler->kind, kind, sizeof kind);
  scaler->context = allocated (sws_alloc_context ());
  for (guint i = 0; i < G_N_ELEMENTS (names); i++)
    av_opt_set_int (scaler->context, names[i], kind[i], 0);
  av_opt_set_int (scaler->context, "sws_flags",
      SWS_BICUBIC | SWS_ACCURATE_RND | SWS_FULL_CHR_H_INT, 0);
  status = sws_init_context (scaler->context, NULL, NULL);
  if (status >= 0)
    sws_setColorspaceDetails (scaler->context, coefficients_of (from),
        is_full_range (from), coefficients_of (to), is_full_range (to), 0,
        1 << 16, 1 << 16);
  return status;
}

/* Blackens `window`, and narrows it to the shape of `frame`. */
static gint
add_bars (AVFrame *window, const AVFrame *frame)
{
  gint width = av_rescale (window->height, frame->width, frame->height);
  gint height = av_rescale (window->width, frame->height, frame->width);
  ptrdiff_t strides[4];

  for (guint i = 0; i < G_N_ELEMENTS (strides); i++)
    strides[i] = window->linesize[i];
  av_image_fill_black (window->data, strides, window->format,
      window->color_range, window->width, window->height);
  window->crop_left = window->crop_right =
      MAX (0, window->width - MAX (2, width)) / 4 * 2;
  window->crop_top = window->crop_bottom =
      MAX (0, window->height - MAX (2, height)) / 4 * 2;
  return av_frame_apply_cropping (window, AV_FRAME_CROP_UNALIGNED);
}

AVFrame *
scaler_convert (Scaler *scaler, const AVFrame *frame, const AVFrame *model,
    gboolean bars, GError **error)
{
  g_autoptr (AVFrame) result = NULL, window = NULL;
  gint status;

  if (frame->format == model->format && frame->width == model->width &&
      frame->height == model->height &&
      is_full_range (frame) == is_full_range (model) &&
      coefficients_of (frame) == coefficients_of (model))
    return allocated (av_frame_clone (frame));

  result = pixels_describe (frame, model->format);
  result->width = model->width;
  result->height = model->height;
  result->colorspace = model->colorspace;
  result->color_range = model->color_range;
  status = av_frame_get_buffer (result, 0);
  if (status >= 0)
    window = allocated (av_frame_clone (result));
  if (status >= 0 && bars)
    status = add_bars (window, frame);
  if (status >= 0)
    status = prepare (scaler, frame, window);
  if (status >= 0)
    status = sws_scale (scaler->context, (const guint8 *const *) frame->data,
        frame->linesize, 0, frame->height, window->data, window->linesize);
  if (status >= 0)
    return g_steal_pointer (&result);
  (void) FAIL (error, "its pixels cannot be converted from %s to %s: %s",
      av_get_pix_fmt_name (frame->format), av_get_pix_fmt_name (model->format),
      av_err2str (status));
  return NULL;
}

void
scaler_clear (Scaler *scaler)
{
  g_clear_pointer (&scaler->context, sws_freeContext);
}
