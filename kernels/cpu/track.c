/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Tracking in vectors, of which a landmark's row fills one or two. */
#include "cpu/simd/arithmetic.h"

#include "reference/track.h"

static void
repeat_ends (uint16_t *row, int width)
{
  for (int i = 0; i < CR_PYRAMID_PADDING; i += LANES) {
    store (row - LANES - i, splat (row[0]));
    store (row + width + i, splat (row[width - 1]));
  }
}

CR_INLINE void
make_row (const CrTracking *tracking, int level, int y, uint16_t *row)
{
  const int radius = cr_pyramid_radius (level), width = tracking->width;
  const int kept = LANES >> level; /* of a vector's sums across */
  uint16_t room[CR_THUMBNAIL_MAX_SIDE + 2 * CR_PYRAMID_PADDING];
  uint16_t *columns = room + CR_PYRAMID_PADDING;

  if (width < CR_THUMBNAIL_MIN_SIDE)
    __builtin_unreachable ();
  for (int x = 0; x < width; x += LANES) {
    Halves sum = { 0 };

    CR_UNROLL
    for (int j = 1 - radius; j < radius; j++)
      sum += splat (radius - abs (j)) *
          load_bytes (tracking->thumbnail + x +
              cr_clamp_to ((y << level) + j, tracking->height - 1) * width);
    store (columns + x, CR_PYRAMID_SCALE (sum, level));
  }
  repeat_ends (columns, width);

  for (int x = 0; x < width; x += LANES) {
    Halves sum = { 0 };

    CR_UNROLL
    for (int i = 1 - radius; i < radius; i++)
      sum += splat (radius - abs (i)) * load (columns + x + i);
    if (level == 0) {
      store (row + x, sum);
      continue;
    }
    CR_UNROLL
    for (int i = 0; i < kept; i++)
      row[(x >> level) + i] = sum[i << level];
  }
  repeat_ends (row, width >> level);
}

CR_INLINE void
make_level (const CrTracking *tracking, int level)
{
  const CrLevel shape = cr_pyramid_level (tracking, level);
  uint16_t *top = tracking->pyramid + shape.origin - CR_PYRAMID_PADDING;
  uint16_t *bottom = top + (shape.height - 1) * shape.stride;

  for (int y = 0; y < shape.height; y++)
    make_row (tracking, level, y, top + y * shape.stride + CR_PYRAMID_PADDING);
  for (int i = 1; i <= CR_PYRAMID_PADDING; i++) {
    memcpy (top - i * shape.stride, top, shape.stride * sizeof *top);
    memcpy (bottom + i * shape.stride, bottom, shape.stride * sizeof *bottom);
  }
}

CR_INLINE int32_t
total (Ints sums)
{
  U32x4 sum = { 0 };

  CR_UNROLL
  for (int i = 0; i < BLOCKS; i++)
    sum += block_of ((Halves) sums, i);
  sum += __builtin_shufflevector (sum, sum, 2, 3, 0, 1);
  return (int32_t) (sum[0] + sum[1]);
}

CR_INLINE CrTrackSums
add_up (const CrComparison *pair, bool gradients)
{
  const int drop = CR_TRACK_DROPPED_BITS, down = pair->stride;
  const Halves one = splat (1);
  Ints sum_e = { 0 }, ex = { 0 }, ey = { 0 }, ee = { 0 };
  Ints sum_x = { 0 }, sum_y = { 0 }, xx = { 0 }, xy = { 0 }, yy = { 0 };

  for (int i = 0; i < CR_LANDMARK_SIDE * CR_LANDMARK_SIDE; i += LANES) {
    const int offset = i / CR_LANDMARK_SIDE * down + i % CR_LANDMARK_SIDE;
    const uint16_t *old = pair->landmark + offset, *now = pair->place + offset;
    const Halves x = (load (old + 1) >> drop) - (load (old - 1) >> drop),
                 y = (load (old + down) >> drop) - (load (old - down) >> drop);
    Halves mixed = { 0 }, e;

    CR_UNROLL
    for (int k = 0; k < 4; k++)
      mixed += multiply_high (
          load (now + k / 2 * down + k % 2), splat ((int) pair->weight[k]));
    e = (load (old) >> drop) - (mixed >> (drop - 1));

    sum_e += dot_pairs (e, one);
    ex += dot_pairs (e, x);
    ey += dot_pairs (e, y);
    ee += dot_pairs (e, e);
    if (gradients) {
      sum_x += dot_pairs (x, one);
      sum_y += dot_pairs (y, one);
      xx += dot_pairs (x, x);
      xy += dot_pairs (x, y);
      yy += dot_pairs (y, y);
    }
  }
  return (CrTrackSums){ total (sum_e), total (ex), total (ey), total (ee),
    total (sum_x), total (sum_y), total (xx), total (xy), total (yy) };
}

static CrTrackSums
compare (const CrComparison *pair)
{
  return pair->step == 0 ? add_up (pair, true) : add_up (pair, false);
}

static void
make_pyramid (const CrTracking *tracking)
{
  CR_UNROLL
  for (int level = 0; level < CR_PYRAMID_LEVELS; level++)
    make_level (tracking, level);
}

static void
track (const CrTracking *tracking)
{
  for (int i = 0; i < cr_landmark_count (tracking); i++)
    tracking->tracks[i] = cr_track_landmark (tracking, i, compare);
}

const CrCpuTracker CR_FOR_ISA (cr_tracker) = { make_pyramid, track };
