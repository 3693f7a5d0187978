/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* How a convolution, which takes its weights from a Kernel, finds its taps.
 * Each value of the source is stored beside the one below it, so that one
 * multiplication takes two rows. */
#pragma once

#include "cpu/mix/subtile.h"

/* Columns without weight run over the last row by up to this many pairs. */
#define SPILLED_PAIRS 16

/* The source's extent as such pairs. */
typedef struct
{
  _Alignas(CR_CACHE_LINE) uint32_t at[MAX_CONVOLVED_VALUES + SPILLED_PAIRS];
} Pairs;

/* For a row of samples: their first pair, and their runs of weights. */
typedef struct
{
  uint16_t first[TILE_WIDTH], run[2][TILE_WIDTH];
} Row;

typedef struct
{
  Kernel kernels[2];
  intptr_t channels, pitch, size; /* of a column, a row and a plane, in pairs */
  Row row;
} Filter;

/* One sample for each block. */
typedef struct
{
  const uint32_t *taps[2];
  const uint8_t *runs[2][2]; /* by axis, then by block */
} Samples;

CR_INLINE void
start_row (const Subtile *subtile, int y, Filter *filter)
{
  for (int x = 0; x < subtile->area.width; x += LANES) {
    Halves at[2];

    CR_UNROLL
    for (int i = 0; i < 2; i++) {
      const Kernel *kernel = &filter->kernels[i];

      at[i] = load (&subtile->places->along[i].at[y][x]);
      store (filter->row.run[i] + x,
          ((at[i] & 255) >> (8 - kernel->phase_bits)) *
              (uint16_t) kernel->run_bytes);
    }
    store (filter->row.first + x,
        (at[1] >> 8) * (uint16_t) filter->pitch +
            (at[0] >> 8) * (uint16_t) filter->channels);
  }
  prefetch_share (subtile, y);
}

/* Sample `x` of the row, and the one at its place in a vector's next block. */
CR_INLINE Samples
samples_at (const Filter *filter, const uint32_t *pairs, intptr_t x)
{
  Samples samples;

  EACH_HALF (block) {
    intptr_t at = x + block * (LANES - 8);

    samples.taps[block] = pairs + filter->row.first[at];
    EACH_HALF (axis)
      samples.runs[axis][block] =
          filter->kernels[axis].weights + filter->row.run[axis][at];
  }
  return samples;
}

/* Fills each block with copies of `count` of its weights, 2 or 4. */
CR_INLINE Halves
weights_at (const Samples *samples, int axis, intptr_t tap, int count)
{
  return repeat_in_blocks (2 * count, samples->runs[axis][0] + 2 * tap,
      samples->runs[axis][1] + 2 * tap);
}
