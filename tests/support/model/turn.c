/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The eight orientations, and the jobs that are one of them. */
#include "model.h"

#include <math.h>

gboolean
direction_swaps (GstVideoOrientationMethod direction)
{
  return direction == GST_VIDEO_ORIENTATION_90R ||
      direction == GST_VIDEO_ORIENTATION_90L ||
      direction == GST_VIDEO_ORIENTATION_UL_LR ||
      direction == GST_VIDEO_ORIENTATION_UR_LL;
}

void
undo_direction (GstVideoOrientationMethod direction, gdouble right,
    gdouble bottom, gdouble *x, gdouble *y)
{
  const gdouble sources[8][2] = { { *x, *y }, { *y, bottom - *x },
    { right - *x, bottom - *y }, { right - *y, *x }, { right - *x, *y },
    { *x, bottom - *y }, { *y, *x }, { right - *y, bottom - *x } };

  *x = sources[direction][0];
  *y = sources[direction][1];
}

/* Where it averages 4:2:2 chroma, it does not round. */
static Picture *
turn_exactly (const Picture *in, GstVideoOrientationMethod direction)
{
  const GstVideoFormatInfo *finfo = in->info.finfo;
  gboolean swaps = direction_swaps (direction);
  GstVideoInfo info =
      video_info (finfo->format, swaps ? in->info.height : in->info.width,
          swaps ? in->info.width : in->info.height);
  Picture *out = picture_new (&info);

  FOR_EACH_SAMPLE (out) {
    gdouble u = x, v = y, sum = 0;

    if (!swaps || finfo->w_sub[c] == finfo->h_sub[c]) {
      undo_direction (direction, in->width[c] - 1, in->height[c] - 1, &u, &v);
      AT (out, c, x, y) = AT (in, c, (gint) u, (gint) v);
      continue;
    }
    /* 4:2:2 chroma: the mean over the two pixels that the sample serves. */
    for (gint k = 0; k < 2; k++) {
      u = MIN (2 * x + k, info.width - 1);
      v = y;
      undo_direction (
          direction, in->info.width - 1, in->info.height - 1, &u, &v);
      sum += AT (in, c, (gint) u / 2, (gint) v);
    }
    AT (out, c, x, y) = sum / 2;
  }
  return out;
}

Picture *
oracle_turn (const Picture *in, GstVideoOrientationMethod direction)
{
  Picture *out = turn_exactly (in, direction);

  FOR_EACH_SAMPLE (out)
    AT (out, c, x, y) = floor (AT (out, c, x, y));
  return out;
}

/* What the crop leaves, if the output is just that in this direction. */
static Picture *
turned_window (
    const Picture *in, const Map *map, GstVideoOrientationMethod direction)
{
  const gint crop[] = { map->start.v[0], in->info.width - map->end.v[0],
    map->start.v[1], in->info.height - map->end.v[1] };
  gint width = map->end.v[0] - crop[0], height = map->end.v[1] - crop[2];
  gboolean swaps = direction_swaps (direction);
  g_autoptr (Picture) window = NULL;

  if (map->bent || map->out->width != (swaps ? height : width) ||
      map->out->height != (swaps ? width : height))
    return NULL;
  for (gint corner = 0; corner < 3; corner++) {
    Pair point = { { corner & 1, corner >> 1 } },
         source = map_source (map, point);

    undo_direction (direction, width, height, &point.v[0], &point.v[1]);
    if (hypot (source.v[0] - crop[0] - point.v[0],
            source.v[1] - crop[2] - point.v[1]) > NOISE)
      return NULL;
  }
  window = picture_cut (in, crop);
  return turn_exactly (window, direction);
}

Picture *
oracle_warp (const Picture *in, const Recipe *recipe, const GstVideoInfo *info)
{
  Picture *out = resample (in, recipe, info);
  Map map = map_new (recipe, &in->info, info);

  /* A lossless turn permutes chroma, wherever that leaves its sites. */
  for (gint direction = 1; direction < 8 && info->finfo->w_sub[1] &&
       !light_differs (&in->info, info) && has_same_chroma (&in->info, info);
       direction++) {
    g_autoptr (Picture) turned = turned_window (in, &map, direction),
                        permuted = NULL;

    if (!turned)
      continue;
    turned->info.colorimetry = in->info.colorimetry;
    turned->info.chroma_site = in->info.chroma_site;
    turned->info.par_n = info->par_n;
    turned->info.par_d = info->par_d;
    permuted = resample (turned, &RECIPE (), info);
    FOR_EACH_SAMPLE (out) {
      if (c == GST_VIDEO_COMP_U || c == GST_VIDEO_COMP_V)
        AT (out, c, x, y) = AT (permuted, c, x, y);
    }
  }
  return out;
}
