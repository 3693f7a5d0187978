/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Walks one output tile of a warp with a Painter, which has:
 *
 *   GROUP                              the samples that a thread makes in a row
 *   WEIGHS                             whether it has the TRANSLUCENT path
 *   region, arrival, stage             as Sampler
 *   move_to, move_down                 as Sampler
 *   can_store_whole (x)                false if its group needs a careful store
 *   paint<PATH> (x, y)                 false to leave the rest to a later path
 *   paint_background (x, y) */
#pragma once

#include "sampler.cuh"

template <Path PATH, class Painter>
CR_DEVICE void
paint_rows (Painter &painter, int x, int &y, int end, int step)
{
  CR_NO_UNROLL
  for (; y < end; y += step, painter.move_down ()) {
    if (!painter.template paint<PATH> (x, y))
      break;
  }
}

/* Returns whether the tile is one of this launch. A cubic has enough taps in
 * flight to do without the NEAR_EDGE path. */
template <CrFilter FILTER, class Painter>
CR_DEVICE bool
paint_tile (const CrWarpArgs &args, int index, int row, Painter painter)
{
  const CrWarpLayer &layer = args.warp.layer[index];
  const CrWarpTile &tile = args.tile[index];
  int column = blockIdx.x, left = column * tile.width, top = row * tile.height;
  int x = left + (threadIdx.x & ((1 << tile.lanes_shift) - 1)) * Painter::GROUP;
  int y = top + (threadIdx.x >> tile.lanes_shift);
  int end =
      x < layer.dst_width ? CR_MIN (top + tile.height, layer.dst_height) : 0;

  if (left >= layer.dst_width)
    return false;

  CrRegion region = painter.region (column, row);

  wait_for_earlier_kernel ();
  if (args.in_bands && painter.arrival (column, row, region) != NOW)
    return false;
  if (region == CR_REGION_OUTSIDE) {
    CR_NO_UNROLL
    for (; y < end; y += tile.row_step)
      painter.paint_background (x, y);
    return true;
  }

  Path path = painter.stage (column, row);

  painter.move_to (x, y);
  finish_copies ();

  if (path == PLAIN && region == CR_REGION_INSIDE &&
      painter.can_store_whole (x)) {
    paint_rows<PLAIN> (painter, x, y, end, tile.row_step);
    if constexpr (Painter::WEIGHS)
      paint_rows<TRANSLUCENT> (painter, x, y, end, tile.row_step);
  } else if (path != GENERAL && FILTER != CR_FILTER_BICUBIC) {
    paint_rows<NEAR_EDGE> (painter, x, y, end, tile.row_step);
  }
  paint_rows<GENERAL> (painter, x, y, end, tile.row_step);
  return true;
}

/* Fills `results` with make (0) to make (N - 1). */
template <Path PATH, class Result, int N, class Make>
CR_DEVICE void
make_group (Result (&results)[N], Make make)
{
  if constexpr (PATH != GENERAL) {
    CR_UNROLL
    for (int k = 0; k < N; k++)
      results[k] = make (k);
  } else {
    /* One copy of this long body is enough. Shifting keeps the results in
     * registers, which an index would not. */
    CR_NO_UNROLL
    for (int k = 0; k < N; k++) {
      CR_UNROLL
      for (int i = 1; i < N; i++)
        results[i - 1] = results[i];
      results[N - 1] = make (k);
    }
  }
}

/* One kernel for each filter, from a template of the same name. */
#define CR_FILTER_KERNELS(name) \
  CR_KERNEL (name##_nearest, CrWarpArgs, CR_WARP_MAX_THREADS, 4) \
  { \
    name<CR_FILTER_NEAREST> (args); \
  } \
  CR_KERNEL (name##_bilinear, CrWarpArgs, CR_WARP_MAX_THREADS, 3) \
  { \
    name<CR_FILTER_BILINEAR> (args); \
  } \
  CR_KERNEL (name##_bicubic, CrWarpArgs, CR_WARP_MAX_THREADS, 3) \
  { \
    name<CR_FILTER_BICUBIC> (args); \
  }
