/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The definition of a pyramid, and of Lucas and Kanade's search for a landmark.
 * The back ends differ only in how they add up a landmark's pixels. */
#pragma once

#include <stdlib.h>

#include "core/tracking.h"

/* A pyramid has 16 bits. Comparing 11 keeps a landmark's sums within 32. */
#define CR_TRACK_DROPPED_BITS 5

/* Landmarks are compared at these parts of a pixel. */
#define CR_TRACK_PHASES 128

#define CR_TRACK_MAX_STEPS 5 /* on each level */

/* Over a landmark: x and y are its gradients, and e is what differs. */
typedef struct
{
  int32_t e, ex, ey, ee;
  int32_t x, y, xx, xy, yy;
} CrTrackSums;

/* A landmark, and a place in the next frame. */
typedef struct
{
  const uint16_t *landmark, *place;
  int32_t stride;
  uint32_t weight[4]; /* of the pixels round the place, adding up to 2 ^ 15 */
  int32_t step; /* on this level. Only the first needs the gradients' sums */
  int32_t level;
} CrComparison;

/* A level is the thumbnail under a triangular filter of this radius. */
CR_CONSTANT int
cr_pyramid_radius (int level)
{
  return 2 << level;
}

/* Scales a sum down a column, so that the sum across has 16 bits. */
#define CR_PYRAMID_SCALE(sum, level) \
  ((level) == 0 ? (sum) << 4 : (level) == 1 ? (sum) : (sum) >> 4)

/* (x, y) lies within the level. */
CR_INLINE uint16_t
cr_pyramid_sample (const CrTracking *tracking, int level, int x, int y)
{
  const int radius = cr_pyramid_radius (level);
  int sum = 0;

  CR_UNROLL
  for (int i = 1 - radius; i < radius; i++) {
    const uint8_t *column = tracking->thumbnail +
        cr_clamp_to (x * (1 << level) + i, tracking->width - 1);
    int down = 0;

    CR_UNROLL
    for (int j = 1 - radius; j < radius; j++)
      down += (radius - abs (j)) *
          column[cr_clamp_to (y * (1 << level) + j, tracking->height - 1) *
              tracking->width];
    sum += (radius - abs (i)) * CR_PYRAMID_SCALE (down, level);
  }
  return (uint16_t) sum;
}

/* Makes sample `index` of a level with its padding, if there is one. */
CR_INLINE void
cr_pyramid_fill (const CrTracking *tracking, int level, int index)
{
  const CrLevel shape = cr_pyramid_level (tracking, level);
  const int x = index % shape.stride - CR_PYRAMID_PADDING,
            y = index / shape.stride - CR_PYRAMID_PADDING;

  if (y < shape.height + CR_PYRAMID_PADDING)
    tracking->pyramid[shape.origin + y * shape.stride + x] =
        cr_pyramid_sample (tracking, level, cr_clamp_to (x, shape.width - 1),
            cr_clamp_to (y, shape.height - 1));
}

/* Adds pixel `index` of a landmark to the sums. */
CR_INLINE void
cr_compare_pixel (const CrComparison *pair, int index, CrTrackSums *sums)
{
  const int drop = CR_TRACK_DROPPED_BITS, down = pair->stride;
  const int offset = index / CR_LANDMARK_SIDE * down + index % CR_LANDMARK_SIDE;
  const uint16_t *old = pair->landmark + offset, *now = pair->place + offset;
  const int x = (old[1] >> drop) - (old[-1] >> drop),
            y = (old[down] >> drop) - (old[-down] >> drop);
  uint32_t mixed = 0;
  int e;

  CR_UNROLL
  for (int i = 0; i < 4; i++)
    mixed += now[i / 2 * down + i % 2] * pair->weight[i] >> 16;
  e = (old[0] >> drop) - (int) (mixed >> (drop - 1));

  sums->e += e;
  sums->ex += e * x;
  sums->ey += e * y;
  sums->ee += e * e;
  sums->x += x;
  sums->y += y;
  sums->xx += x * x;
  sums->xy += x * y;
  sums->yy += y * y;
}

/* Taking off the means makes a change of exposure harmless. */
CR_INLINE int32_t
cr_covariance (int32_t products, int32_t first, int32_t second)
{
  return (int32_t) (products -
      (int64_t) first * second / (CR_LANDMARK_SIDE * CR_LANDMARK_SIDE));
}

/* Gradients span two pixels, and tell nothing of what lies further off. Floats
 * give the same everywhere here, as no two operations can be fused. */
CR_INLINE int
cr_track_step (int64_t numerator, int64_t determinant)
{
  const float step = (float) numerator / (float) determinant;

  return (int) (CR_CLAMP (step, -1.0f, 1.0f) * (2 * CR_SHIFT_ONE));
}

/* Rounds a landmark's corner to a phase, and keeps it within the padding. */
CR_INLINE int
cr_track_place (int corner, int size)
{
  const int phase = CR_SHIFT_ONE / CR_TRACK_PHASES;

  return CR_CLAMP ((corner + phase / 2) & -phase,
      -CR_PYRAMID_PADDING * CR_SHIFT_ONE,
      (size + CR_PYRAMID_PADDING - CR_LANDMARK_SIDE - 1) * CR_SHIFT_ONE);
}

CR_INLINE void
cr_comparison_aim (CrComparison *pair, const uint16_t *origin, int x, int y)
{
  const uint32_t phase = CR_SHIFT_ONE / CR_TRACK_PHASES;
  const uint32_t right = (uint32_t) x % CR_SHIFT_ONE / phase,
                 lower = (uint32_t) y % CR_SHIFT_ONE / phase;

  pair->place = origin + (y & -CR_SHIFT_ONE) / CR_SHIFT_ONE * pair->stride +
      (x & -CR_SHIFT_ONE) / CR_SHIFT_ONE;
  CR_UNROLL
  for (int i = 0; i < 4; i++)
    pair->weight[i] = 2 * (i % 2 ? right : CR_TRACK_PHASES - right) *
        (i / 2 ? lower : CR_TRACK_PHASES - lower);
}

/* `compare` is a constant, and adds up cr_compare_pixel over a landmark. */
CR_INLINE CrTrack
cr_track_landmark (const CrTracking *tracking, int index,
    CrTrackSums (*compare) (const CrComparison *))
{
  /* Keeps a landmark from sliding along an edge, or over a blank wall. */
  const int damping = 1024;
  CrTrack track = { 0, 0, 0, 0, 0, 0 };
  int center_x, center_y;

  cr_landmark_center (tracking, index, &center_x, &center_y);
  for (int level = CR_PYRAMID_LEVELS - 1; level >= 0; level--) {
    const CrLevel shape = cr_pyramid_level (tracking, level);
    const int left = (center_x >> level) - CR_LANDMARK_SIDE / 2,
              top = (center_y >> level) - CR_LANDMARK_SIDE / 2;
    const int close_enough = CR_SHIFT_ONE / (level > 0 ? 4 : 16);
    int x = left * CR_SHIFT_ONE + 2 * track.shift_x,
        y = top * CR_SHIFT_ONE + 2 * track.shift_y;
    int sum_x = 0, sum_y = 0, moved = close_enough;
    CrComparison pair = { tracking->previous + shape.origin +
          top * shape.stride + left,
      0, shape.stride, { 0 }, 0, level };

    for (; pair.step < CR_TRACK_MAX_STEPS && moved >= close_enough;
         pair.step++) {
      int64_t xx, xy, yy, ex, ey;
      int step_x, step_y;
      CrTrackSums sums;

      x = cr_track_place (x, shape.width);
      y = cr_track_place (y, shape.height);
      cr_comparison_aim (&pair, tracking->pyramid + shape.origin, x, y);
      sums = compare (&pair);
      if (pair.step == 0) {
        sum_x = sums.x;
        sum_y = sums.y;
        track.xx = cr_covariance (sums.xx, sum_x, sum_x);
        track.xy = cr_covariance (sums.xy, sum_x, sum_y);
        track.yy = cr_covariance (sums.yy, sum_y, sum_y);
      }
      track.misfit = cr_covariance (sums.ee, sums.e, sums.e);

      xx = track.xx + damping;
      xy = track.xy;
      yy = track.yy + damping;
      ex = cr_covariance (sums.ex, sums.e, sum_x);
      ey = cr_covariance (sums.ey, sums.e, sum_y);
      step_x = cr_track_step (yy * ex - xy * ey, xx * yy - xy * xy);
      step_y = cr_track_step (xx * ey - xy * ex, xx * yy - xy * xy);
      x += step_x;
      y += step_y;
      /* Not the larger of the two: ptxas 13.0 loses a sign in a maximum of
       * three values. */
      moved = abs (step_x) + abs (step_y);
    }
    track.shift_x = x - left * CR_SHIFT_ONE;
    track.shift_y = y - top * CR_SHIFT_ONE;
  }
  return track;
}
