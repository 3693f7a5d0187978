/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The textbook equations of colour. */
#include "model.h"

#include <math.h>

/* The weights of red and blue in luma. */
static Pair
luma_weights (const GstVideoInfo *info)
{
  switch (info->colorimetry.matrix) {
    case GST_VIDEO_COLOR_MATRIX_BT709:
      return (Pair){ { 0.2126, 0.0722 } };
    case GST_VIDEO_COLOR_MATRIX_BT2020:
      return (Pair){ { 0.2627, 0.0593 } };
    default:
      return (Pair){ { 0.299, 0.114 } };
  }
}

static gdouble
largest_code (const GstVideoInfo *info, gint c)
{
  return (1 << GST_VIDEO_INFO_COMP_DEPTH (info, c)) - 1;
}

/* The code for 0, and the codes for each 1. */
static Pair
coding (const GstVideoInfo *info, gint c)
{
  gdouble max = largest_code (info, c), unit = (max + 1) / 256;
  gboolean chroma = GST_VIDEO_INFO_IS_YUV (info) && (c == 1 || c == 2);

  if (c == GST_VIDEO_COMP_A ||
      info->colorimetry.range == GST_VIDEO_COLOR_RANGE_0_255)
    return (Pair){ { chroma ? 128 * unit : 0, max } };
  return (Pair){ { (chroma ? 128 : 16) * unit, (chroma ? 224 : 219) * unit } };
}

static void
yuv_to_rgb (Pair k, gdouble *values)
{
  gdouble luma = values[0], red = luma + 2 * (1 - k.v[0]) * values[2],
          blue = luma + 2 * (1 - k.v[1]) * values[1];

  values[0] = red;
  values[1] = (luma - k.v[0] * red - k.v[1] * blue) / (1 - k.v[0] - k.v[1]);
  values[2] = blue;
}

static void
rgb_to_yuv (Pair k, gdouble *values)
{
  gdouble red = values[0], blue = values[2],
          luma =
              k.v[0] * red + (1 - k.v[0] - k.v[1]) * values[1] + k.v[1] * blue;

  values[0] = luma;
  values[1] = (blue - luma) / (2 - 2 * k.v[1]);
  values[2] = (red - luma) / (2 - 2 * k.v[0]);
}

void
convert_codes (const GstVideoInfo *from, const GstVideoInfo *to, gdouble peak,
    gdouble codes[4])
{
  gdouble values[4] = { 0, 0, 0, 1 };
  gboolean from_rgb = GST_VIDEO_INFO_IS_RGB (from),
           to_rgb = GST_VIDEO_INFO_IS_RGB (to),
           relights = light_differs (from, to);
  /* Grey keeps the luma, whatever matrix made it. */
  gboolean rematrixes = GST_VIDEO_INFO_IS_YUV (from) &&
      GST_VIDEO_INFO_IS_YUV (to) &&
      luma_weights (from).v[0] != luma_weights (to).v[0];

  for (gint c = 0; c < (gint) GST_VIDEO_INFO_N_COMPONENTS (from); c++)
    values[c] = (codes[c] - coding (from, c).v[0]) / coding (from, c).v[1];
  if (!from_rgb && (to_rgb || rematrixes || relights))
    yuv_to_rgb (luma_weights (from), values);
  if (relights)
    convert_light (from, to, peak, values);
  if (!to_rgb && (from_rgb || rematrixes || relights))
    rgb_to_yuv (luma_weights (to), values);
  for (gint c = 0; c < (gint) GST_VIDEO_INFO_N_COMPONENTS (to); c++) {
    codes[c] = coding (to, c).v[0] + values[c] * coding (to, c).v[1];
    codes[c] = CLAMP (codes[c], 0, largest_code (to, c));
  }
}

gdouble
background_code (const GstVideoInfo *info, guint32 argb, gint c)
{
  GstVideoInfo rgba = video_info (GST_VIDEO_FORMAT_RGBA, 1, 1);
  gdouble codes[4] = { argb >> 16 & 255, argb >> 8 & 255, argb & 255,
    argb >> 24 };

  convert_codes (&rgba, info, 0, codes);
  return round (codes[c]);
}
