/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The sums of reference/footprint.h, over staged taps. */
#pragma once

#include "cuda/read/readers.cuh"
#include "reference/footprint.h"

/* The kernel of a strip's samples along one axis. */
struct Kernel
{
  const uint8_t *runs;
  int taps, run_bytes, phase_shift;
  int64_t offset; /* see cr_kernel_offset */

  CR_DEVICE Kernel (
      const CrFootprintAxis &axis, const uint8_t *tables, int stretch)
  {
    const CrKernel kernel =
        cr_kernel (&axis, tables, cr_kernel_number (&axis, stretch));

    runs = tables + kernel.weights;
    taps = kernel.taps;
    run_bytes = kernel.run_bytes;
    phase_shift = 8 - kernel.phase_bits;
    offset = cr_kernel_offset (&kernel);
  }

  CR_DEVICE const uint2 *weights (int fraction) const
  {
    return (const uint2 *) (runs +
        (uint32_t) ((fraction >> phase_shift) * run_bytes));
  }
};

/* Number `index` of four weights. */
CR_DEVICE int
weight_at (uint2 weights, int index)
{
  const uint32_t pair = index < 2 ? weights.x : weights.y;

  return index % 2 ? (int) pair >> 16 : (int16_t) pair;
}

/* One sample's taps. */
struct Taps
{
  uint32_t address, pitch; /* of the first, and from row to row */
  const uint2 *across, *down;
  int columns, rows;

  CR_DEVICE int bits () const
  {
    return cr_footprint_bits (columns, rows);
  }
};

/* Adds four columns of up to four rows, from `address` on. */
template <class Reader, class Total>
CR_DEVICE void
add_square (const Reader &reader, uint32_t address, uint2 across, uint2 down,
    int rows, Total (&totals)[Reader::PARTS])
{
  CR_UNROLL
  for (int j = 0; j < CR_WEIGHT_RUN; j++) {
    int parts[Reader::PARTS] = {};

    if (j > 0 && j >= rows)
      break;
    reader.add_four (parts, across, address + j * reader.pitch);
    CR_UNROLL
    for (int i = 0; i < Reader::PARTS; i++)
      totals[i] += (Total) parts[i] * weight_at (down, j);
  }
}

/* The fine values of at most four taps each way, not yet clamped. */
template <class Reader>
CR_DEVICE void
sum_few_taps (const Reader &reader, const Taps &taps, int *fine)
{
  using Total = std::conditional_t<Reader::HAS_BYTES, int, int64_t>;
  std::conditional_t<Reader::HAS_WORDS, int, Total> totals[Reader::PARTS] = {};

  add_square (reader, taps.address, __ldca (taps.across), __ldca (taps.down),
      CR_MAX (taps.rows, 2), totals);
  CR_UNROLL
  for (int c = 0; c < Reader::CHANNELS; c++)
    fine[c] = (int) (reader.template channel<Total> (totals, c) >>
        (2 * CR_SHORT_WEIGHT_BITS - CR_FINE_BITS));
}

/* The same for any number. */
template <class Reader>
CR_DEVICE void
sum_many_taps (const Reader &reader, const Taps &taps, int *fine)
{
  int64_t totals[Reader::PARTS] = {};

  CR_NO_UNROLL
  for (int row = 0; row < taps.rows; row += CR_WEIGHT_RUN) {
    const uint2 down = __ldca (taps.down + row / CR_WEIGHT_RUN);
    const uint2 *across = taps.across;
    uint32_t address = taps.address + row * taps.pitch;
    int parts[CR_WEIGHT_RUN][Reader::PARTS] = {};

    /* Rows past the last have no weight, and the stage has room for them. */
    CR_NO_UNROLL
    for (int column = 0; column < taps.columns;
         column += CR_WEIGHT_RUN, address += CR_WEIGHT_RUN * Reader::BYTES) {
      const uint2 weights = __ldca (across++);

      CR_UNROLL
      for (int j = 0; j < CR_WEIGHT_RUN; j++)
        reader.add_four (parts[j], weights, address + j * reader.pitch);
    }
    CR_UNROLL
    for (int i = 0; i < CR_WEIGHT_RUN * Reader::PARTS; i++)
      totals[i / 4] = cr_wide_product (
          parts[i % 4][i / 4], weight_at (down, i % 4), totals[i / 4]);
  }
  CR_UNROLL
  for (int c = 0; c < Reader::CHANNELS; c++)
    fine[c] = (int) (reader.template channel<int64_t> (totals, c) >>
        (taps.bits () - CR_FINE_BITS));
}

/* Corrects fine values that cr_needs_weighing. */
template <class Reader>
static CR_DEVICE_CALL int4
weigh_by_alpha (const CrLayer layer, const Taps taps, int4 plain)
{
  constexpr int N = Reader::CHANNELS;
  int fine[CR_MAX_CHANNELS] = { plain.x, plain.y, plain.z, plain.w },
      weighted[N];
  int64_t totals[N] = {};

  CR_NO_UNROLL
  for (int j = 0; j < taps.rows; j++) {
    int row[N] = {};

    CR_NO_UNROLL
    for (int i = 0; i < taps.columns; i++) {
      const CrSample tap =
          Reader::sample (taps.address + j * taps.pitch + i * Reader::BYTES);
      const int weight = __ldca ((const int16_t *) taps.across + i);

      CR_UNROLL
      for (int c = 0; c < N; c++)
        row[c] += weight * cr_premultiplied (Reader::LAYOUT, &layer, tap, c);
    }
    CR_UNROLL
    for (int c = 0; c < N; c++)
      totals[c] = cr_wide_product (
          row[c], __ldca ((const int16_t *) taps.down + j), totals[c]);
  }
  CR_UNROLL
  for (int c = 0; c < N; c++)
    weighted[c] = (int) (totals[c] >> (taps.bits () - CR_WEIGHTED_BITS));
  cr_unpremultiply (Reader::LAYOUT, &layer, weighted, fine);
  return { fine[0], fine[1], fine[2], fine[3] };
}
