/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The eight orientations. */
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

Picture *
oracle_turn (const Picture *in, GstVideoOrientationMethod direction)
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
    AT (out, c, x, y) = floor (sum / 2);
  }
  return out;
}
