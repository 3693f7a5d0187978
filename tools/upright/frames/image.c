/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "frames/image.h"

#include "frames/pixels.h"

gboolean
image_replace (VipsImage **image, VipsImage *next)
{
  g_object_unref (*image);
  *image = next;
  return TRUE;
}

static void
ignore (
    const gchar *domain, GLogLevelFlags level, const gchar *text, gpointer data)
{
}

static gpointer
start (gpointer data)
{
  if (VIPS_INIT ("cudarotate-upright") != 0)
    g_error ("libvips does not start: %s", vips_error_buffer ());
  vips_cache_set_max (0);
  /* It warns of every tag that it does not know. */
  g_log_set_handler ("VIPS", G_LOG_LEVEL_WARNING, ignore, NULL);
  return NULL;
}

void
image_set_up (void)
{
  static GOnce once = G_ONCE_INIT;

  g_once (&once, start, NULL);
}

gboolean
image_fail (const gchar *what, GError **error)
{
  g_autofree gchar *text = vips_error_buffer_copy ();

  if (!*text)
    return FAIL (error, "%s", what);
  return FAIL (error, "%s (%.*s)", what, (gint) strcspn (text, "\n"), text);
}

static void
release (void *image, guint8 *data)
{
  g_object_unref (image);
}

AVFrame *
image_to_frame (VipsImage *image, GError **error)
{
  static const enum AVPixelFormat formats[2][5] = {
    { [1] = AV_PIX_FMT_GRAY8, [3] = AV_PIX_FMT_RGB24, [4] = AV_PIX_FMT_RGBA },
    { [1] = AV_PIX_FMT_GRAY16LE, [4] = AV_PIX_FMT_RGBA64LE },
  };
  gboolean is_deep = image->BandFmt == VIPS_FORMAT_USHORT;
  g_autoptr (Image) usable = g_object_ref (image);
  VipsImage *next;
  AVFrame *frame;

  if ((image->Bands == 2 &&
          !IMAGE_STEP (usable, vips_colourspace,
              is_deep ? VIPS_INTERPRETATION_RGB16 : VIPS_INTERPRETATION_sRGB,
              NULL)) ||
      (image->Bands == 3 && is_deep &&
          !IMAGE_STEP (usable, vips_bandjoin_const1, G_MAXUINT16, NULL)) ||
      !(next = vips_image_copy_memory (usable))) {
    image_fail (DAMAGED, error);
    return NULL;
  }
  frame = allocated (av_frame_alloc ());
  frame->format = formats[is_deep][next->Bands];
  frame->width = next->Xsize;
  frame->height = next->Ysize;
  frame->color_range = AVCOL_RANGE_JPEG;
  frame->data[0] = VIPS_IMAGE_ADDR (next, 0, 0);
  frame->linesize[0] = VIPS_IMAGE_SIZEOF_LINE (next);
  frame->buf[0] = allocated (av_buffer_create (frame->data[0],
      VIPS_IMAGE_SIZEOF_IMAGE (next), release, next, AV_BUFFER_FLAG_READONLY));
  return frame;
}

/* libvips knows no strides, so the rows start as plain samples. */
VipsImage *
image_from_frame (const AVFrame *frame)
{
  gint bands = av_pix_fmt_desc_get (frame->format)->nb_components;
  gboolean is_deep = pixels_depth (frame->format) > 8;
  VipsInterpretation grey =
      is_deep ? VIPS_INTERPRETATION_GREY16 : VIPS_INTERPRETATION_B_W;
  VipsInterpretation colour =
      is_deep ? VIPS_INTERPRETATION_RGB16 : VIPS_INTERPRETATION_sRGB;
  g_autoptr (Image) image = NULL;
  VipsImage *next;

  image_set_up ();
  image = allocated (vips_image_new_from_memory (frame->data[0],
      (gsize) frame->linesize[0] * frame->height, frame->linesize[0] >> is_deep,
      frame->height, 1, is_deep ? VIPS_FORMAT_USHORT : VIPS_FORMAT_UCHAR));
  if (!IMAGE_STEP (
          image, vips_crop, 0, 0, frame->width * bands, frame->height, NULL) ||
      !IMAGE_STEP (image, vips_bandfold, "factor", bands, NULL) ||
      !IMAGE_STEP (
          image, vips_copy, "interpretation", bands == 1 ? grey : colour, NULL))
    g_error ("%s", vips_error_buffer ());
  return g_steal_pointer (&image);
}

gboolean
image_flatten (const Job *job, VipsImage **image)
{
  gdouble scale = (*image)->BandFmt == VIPS_FORMAT_USHORT ? 257 : 1;
  VipsArrayDouble *colour;
  VipsImage *next;
  guint argb;
  gboolean done;

  g_object_get (job->cudarotate, "background", &argb, NULL);
  colour = vips_array_double_newv (3, (argb >> 16 & 0xff) * scale,
      (argb >> 8 & 0xff) * scale, (argb & 0xff) * scale);
  done = IMAGE_STEP (*image, vips_flatten, "background", colour, "max_alpha",
      255 * scale, NULL);
  vips_area_unref (VIPS_AREA (colour));
  return done;
}
