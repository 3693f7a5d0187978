/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Mixing straight from the source, by the definition. It is for tiles whose
 * columns are too many for shared memory. */
#pragma once

#include "cuda/common/strips.cuh"
#include "reference/weigh.h"

/* Where several warps share a sample, they add up their parts here. */
struct SharedSums
{
  unsigned long long of[CR_MAX_THREADS / 64][CR_MAX_CHANNELS];
};

/* Gives each of a sample's 1 << shift threads the total of their sums. */
static CR_DEVICE_CALL void
pool_sums (SharedSums &shared, int shift, int channels, int64_t *sums)
{
  CR_NO_UNROLL
  for (int c = 0; c < channels; c++)
    sums[c] = sum_in_warp (sums[c], CR_MIN (shift, 5));
  if (shift <= 5)
    return;

  unsigned long long *totals = shared.of[threadIdx.x >> shift];
  const bool is_first = threadIdx.x % (1 << shift) == 0;

  __syncthreads ();
  for (int c = 0; is_first && c < CR_MAX_CHANNELS; c++)
    totals[c] = 0;
  __syncthreads ();
  for (int c = 0; c < CR_MAX_CHANNELS; c++) {
    if (threadIdx.x % 32 == 0)
      atomicAdd (&totals[c], (unsigned long long) sums[c]);
  }
  __syncthreads ();
  for (int c = 0; c < CR_MAX_CHANNELS; c++)
    sums[c] = (int64_t) totals[c];
}

/* One pass, on all of a block's threads.
 * add (x, y, start, step, premultiply, sums) sums every `step`th column of a
 * sample's taps, and returns how many bits are to be dropped from the total.
 * Threads share a sample if there are too few for all. */
template <class Add>
CR_DEVICE void
mix_unstaged (const Tile &tile, const CrPassOutput &output,
    const CrLayer &layer, SharedSums &shared, Add add)
{
  const Rect all = tile.with_margin (output.grid);
  const int samples = all.width * all.height;
  const int shift =
      CR_MAX (ceil_log2 ((int) blockDim.x) - ceil_log2 (samples), 0);
  const int part = (int) threadIdx.x & ((1 << shift) - 1),
            rounds = cr_layer_has_alpha (layer.layout, &layer) ? 2 : 1;

  CR_NO_UNROLL
  for (int first = 0; first < samples; first += blockDim.x >> shift) {
    const int number = first + (int) (threadIdx.x >> shift);
    const UnstagedSample sample (tile, output.grid, number);
    int values[2][CR_MAX_CHANNELS] = {}; /* fine, and weighted by alpha */
    bool is_wanted = sample.exists;

    CR_NO_UNROLL
    for (int round = 0; round < rounds; round++) {
      int64_t sums[CR_MAX_CHANNELS] = {};
      int drop = 0;

      if (round)
        is_wanted = cr_needs_weighing (layer.layout, &layer, values[0]);
      if (is_wanted)
        drop = add (sample.x, sample.y, part, 1 << shift, round, sums);
      if (shift)
        pool_sums (shared, shift, cr_layout_channels (layer.layout), sums);
      CR_UNROLL
      for (int c = 0; c < CR_MAX_CHANNELS; c++)
        values[round][c] = (int) (sums[c] >> drop);
    }
    if (rounds > 1 && is_wanted)
      cr_unpremultiply (layer.layout, &layer, values[1], values[0]);
    if (sample.exists && part == 0)
      store_fine (layer.layout, output.sink, sample.to, values[0]);
  }
}
