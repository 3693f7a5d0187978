/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The windows of one pass of one tile of the scale mixer. They lie in the
 * tables, or the tile derives them into shared memory, in the same form. */
#pragma once

#include "reference/window.h"
#include "cuda/device.cuh"
#include "cuda/scale_args.h"

/* Quick for a dividend below 2 ^ 20. */
CR_DEVICE int
divide (int dividend, float reciprocal)
{
  return (int) (((float) dividend + 0.5f) * reciprocal);
}

/* Axis 0 is the source's x, and axis 1 its y. */
struct TileWindows
{
  const uint8_t *tables;
  int offset[2], count[2];

  CR_DEVICE CrWindow at (int axis, int index) const
  {
    uint4 words = *CR_TABLE (const uint4, tables,
        (uint32_t) (offset[axis] + index * (int) sizeof (CrWindow)));

    return { (int) words.x, (int) words.y, (int) words.z, 0 };
  }

  template <class Type = int16_t>
  CR_DEVICE const Type *weights (const CrWindow &window) const
  {
    return CR_TABLE (const Type, tables, (uint32_t) window.weights);
  }

  /* For `count[axis]` samples from number `first` on. */
  CR_DEVICE void find (int axis, int windows, int first)
  {
    offset[axis] = windows + first * (int) sizeof (CrWindow);
  }

  /* Makes them at `room`, with get_axis (axis) as the CrScaleAxis. A barrier
   * must follow. */
  template <class GetAxis>
  CR_DEVICE void derive (CrFilter filter, GetAxis get_axis,
      const int (&first)[2], int room, int weight_bytes, int thread,
      int threads)
  {
    const int all = count[0] + count[1];

    tables = shared_memory ();
    find (0, room, 0);
    find (1, room, count[0]);
    CR_NO_UNROLL
    for (int i = thread; i < all; i += threads) {
      const bool down = i >= count[0];
      const CrScaleAxis axis = get_axis (down);
      const CrTapRun run = cr_scale_run (
          filter, &axis, down ? first[1] + i - count[0] : first[0] + i);
      const CrWindow window = cr_run_window (&axis, run);
      const int weights =
          room + all * (int) sizeof (CrWindow) + i * weight_bytes;

      shared_at<int4> (room + i * (int) sizeof (CrWindow)) =
          int4{ window.first, window.count, weights, 0 };
      cr_window_weights (
          filter, &axis, run, window, &shared_at<int16_t> (weights));
    }
  }
};
