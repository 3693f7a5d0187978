/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "oracle.h"

#include <math.h>

#include "target.h"

#define IS(field, nick) g_str_equal (recipe->field, nick)

typedef struct
{
  gdouble x, y;
} Point;

/* One component's warp. */
typedef struct
{
  const Picture *in;
  const Recipe *recipe;
  gint c;
  Point origin, across, down; /* output samples to source samples */
  gint probes_across, probes_down;
} Warp;

static gint
border_index (const Recipe *recipe, gint i, gint size)
{
  if (i >= 0 && i < size)
    return i;
  if (IS (border, "wrap"))
    return (i % size + size) % size;
  if (!IS (border, "mirror"))
    return CLAMP (i, 0, size - 1);
  i = (i < 0 ? -1 - i : i) % (2 * size);
  return i < size ? i : 2 * size - 1 - i;
}

static gdouble
weight (gboolean cubic, gdouble distance)
{
  gdouble d = fabs (distance);

  if (!cubic)
    return MAX (1 - d, 0);
  return d < 1 ? (1.5 * d - 2.5) * d * d + 1
      : d < 2  ? ((2.5 - 0.5 * d) * d - 4) * d + 2
               : 0;
}

/* From 0 to 1: the mean over the pixels that a colour sample serves. */
static gdouble
opacity (const Picture *in, gint c, gint x, gint y)
{
  gint sub_x = (gint) in->info.finfo->w_sub[c],
       sub_y = (gint) in->info.finfo->h_sub[c];
  gdouble sum = 0;

  if (in->n_components < 4 || c == GST_VIDEO_COMP_A)
    return 1;
  for (gint k = 0; k < 4; k++)
    sum += AT (in, 3, MIN ((x << sub_x) + k % 2 * sub_x, in->info.width - 1),
        MIN ((y << sub_y) + k / 2 * sub_y, in->info.height - 1));
  return sum / 4 / picture_max (in, 3);
}

static gdouble
sample_nearest (const Warp *warp, Point at)
{
  if (fabs (at.x - floor (at.x) - 0.5) < 1e-3 ||
      fabs (at.y - floor (at.y) - 0.5) < 1e-3)
    return NAN;
  return AT (warp->in, warp->c,
      border_index (
          warp->recipe, (gint) lround (at.x), warp->in->width[warp->c]),
      border_index (
          warp->recipe, (gint) lround (at.y), warp->in->height[warp->c]));
}

static gdouble
sample_filtered (const Warp *warp, Point centre, gboolean cubic)
{
  const Picture *in = warp->in;
  gint probes = warp->probes_across * warp->probes_down, reach = cubic ? 2 : 1;
  gdouble sum = 0, total = 0;

  for (gint probe = 0; probe < probes; probe++) {
    gint row = probe / warp->probes_across;
    gdouble a = (probe % warp->probes_across + 0.5) / warp->probes_across - 0.5,
            d = (row + 0.5) / warp->probes_down - 0.5;
    Point at = { centre.x + a * warp->across.x + d * warp->down.x,
      centre.y + a * warp->across.y + d * warp->down.y };

    for (gint j = (gint) floor (at.y) + 1 - reach; j <= floor (at.y) + reach;
         j++) {
      for (gint i = (gint) floor (at.x) + 1 - reach; i <= floor (at.x) + reach;
           i++) {
        gint x = border_index (warp->recipe, i, in->width[warp->c]),
             y = border_index (warp->recipe, j, in->height[warp->c]);
        gdouble w = weight (cubic, at.x - i) * weight (cubic, at.y - j) *
            opacity (in, warp->c, x, y);

        sum += w * AT (in, warp->c, x, y);
        total += w;
      }
    }
  }
  return total < 0.5 * probes
      ? NAN
      : CLAMP (sum / total, 0, picture_max (in, warp->c));
}

static Point
site (const GstVideoInfo *info, gint c)
{
  return (Point){ info->finfo->w_sub[c] &&
            !(info->chroma_site & GST_VIDEO_CHROMA_SITE_H_COSITED)
        ? 1
        : 0.5,
    info->finfo->h_sub[c] &&
            !(info->chroma_site & GST_VIDEO_CHROMA_SITE_V_COSITED)
        ? 1
        : 0.5 };
}

static Point
source_sample (const Warp *warp, const GstVideoInfo *out, gint x, gint y)
{
  const GstVideoInfo *in = &warp->in->info;
  gint c = warp->c;
  Point at = { (x << out->finfo->w_sub[c]) + site (out, c).x,
    (y << out->finfo->h_sub[c]) + site (out, c).y };

  oracle_map (warp->recipe, in, out, &at.x, &at.y);
  return (Point){ (at.x - site (in, c).x) / (1 << in->finfo->w_sub[c]),
    (at.y - site (in, c).y) / (1 << in->finfo->h_sub[c]) };
}

static gint
count_probes (Point step)
{
  gdouble shrink = hypot (step.x, step.y);

  return shrink > 2.000001 ? (gint) MIN (ceil (shrink - 1e-6), 32) : 1;
}

static Warp
plan_component (
    const Picture *in, const Recipe *recipe, const GstVideoInfo *out, gint c)
{
  Warp warp = { .in = in, .recipe = recipe, .c = c };
  Point right = source_sample (&warp, out, 1, 0),
        below = source_sample (&warp, out, 0, 1);

  warp.origin = source_sample (&warp, out, 0, 0);
  warp.across = (Point){ right.x - warp.origin.x, right.y - warp.origin.y };
  warp.down = (Point){ below.x - warp.origin.x, below.y - warp.origin.y };
  warp.probes_across = count_probes (warp.across);
  warp.probes_down = count_probes (warp.down);
  return warp;
}

/* The textbook equations. */
static gdouble
background (const GstVideoInfo *info, guint32 argb, gint c)
{
  const gdouble rgba[4] = { (argb >> 16 & 255) / 255.0,
    (argb >> 8 & 255) / 255.0, (argb & 255) / 255.0, (argb >> 24) / 255.0 };
  gdouble kr =
      info->colorimetry.matrix == GST_VIDEO_COLOR_MATRIX_BT709 ? 0.2126 : 0.299;
  gdouble kb =
      info->colorimetry.matrix == GST_VIDEO_COLOR_MATRIX_BT709 ? 0.0722 : 0.114;
  gdouble luma = kr * rgba[0] + (1 - kr - kb) * rgba[1] + kb * rgba[2];
  gdouble value = c == 0 ? luma
      : c == 1           ? (rgba[2] - luma) / (2 - 2 * kb)
                         : (rgba[0] - luma) / (2 - 2 * kr);
  gint depth = (gint) GST_VIDEO_INFO_COMP_DEPTH (info, c),
       max = (1 << depth) - 1;

  if (c == GST_VIDEO_COMP_A || GST_VIDEO_INFO_IS_RGB (info))
    return rgba[c] * max;
  if (info->colorimetry.range == GST_VIDEO_COLOR_RANGE_0_255)
    return value * max + (c ? 1 << (depth - 1) : 0);
  return (c ? 128 + 224 * value : 16 + 219 * value) * (1 << (depth - 8));
}

/* How far inside the picture a point of the output lies, in output pixels. */
static gdouble
depth_inside (const Warp *luma, gdouble x, gdouble y)
{
  gdouble u = luma->origin.x + x * luma->across.x + y * luma->down.x + 0.5;
  gdouble v = luma->origin.y + x * luma->across.y + y * luma->down.y + 0.5;

  return MIN (
      MIN (u, luma->in->info.width - u) / hypot (luma->across.x, luma->down.x),
      MIN (v, luma->in->info.height - v) /
          hypot (luma->across.y, luma->down.y));
}

Picture *
oracle_released_warp (
    const Picture *in, const Recipe *recipe, const GstVideoInfo *info)
{
  gboolean cubic = IS (interpolation, "bicubic"),
           nearest = IS (interpolation, "nearest");
  Picture *out = picture_new (info);
  Recipe sampling = *recipe;
  Warp warps[4] = { 0 };

  /* These show nothing of what lies outside. */
  if (IS (canvas, "fill") || IS (canvas, "crop"))
    sampling.border = "clamp";
  for (gint c = 0; c < out->n_components; c++) {
    warps[c] = plan_component (in, &sampling, info, c);
    cubic &= warps[c].probes_across * warps[c].probes_down == 1;
  }

  FOR_EACH_SAMPLE (out) {
    const Warp *warp = &warps[c];
    Point at = { warp->origin.x + x * warp->across.x + y * warp->down.x,
      warp->origin.y + x * warp->across.y + y * warp->down.y };
    gdouble depth = depth_inside (
        &warps[0], x << info->finfo->w_sub[c], y << info->finfo->h_sub[c]);

    if (g_str_equal (sampling.border, "color") &&
        depth < (info->finfo->w_sub[c] ? 2 : 0.51))
      AT (out, c, x, y) =
          depth < -2 ? round (background (info, recipe->background, c)) : NAN;
    else
      AT (out, c, x, y) = nearest ? sample_nearest (warp, at)
                                  : sample_filtered (warp, at, cubic);
  }
  return out;
}
