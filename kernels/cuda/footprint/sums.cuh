/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The sums of reference/footprint.h, over staged taps. */
#pragma once

#include "cuda/read/readers.cuh"
#include "reference/footprint.h"

/* The kernel of a strip's samples along one axis. */
struct alignas (16) Kernel
{
  int weights, run_bytes; /* as CrKernel has them */
  uint16_t taps, phase_shift;
  uint32_t offset; /* cr_kernel_offset, in 8.24 */

  CR_DEVICE int end () const
  {
    return weights + (run_bytes << (8 - phase_shift));
  }

  static CR_DEVICE Kernel of (
      const CrFootprintAxis &axis, const uint8_t *tables, int stretch)
  {
    const CrKernel kernel =
        cr_kernel (&axis, tables, cr_kernel_number (&axis, stretch));

    return { kernel.weights, kernel.run_bytes, (uint16_t) kernel.taps,
      (uint16_t) (8 - kernel.phase_bits),
      Position::of (cr_kernel_offset (&kernel), 0).x };
  }
};

/* The part of the tables that is staged, and where. */
struct StagedKernels
{
  int start, bytes, room;

  CR_DEVICE const uint8_t *find (
      const Kernel &kernel, const uint8_t *tables) const
  {
    return kernel.weights >= start && kernel.end () <= start + bytes
        ? shared_memory () + (room + kernel.weights - start)
        : tables + kernel.weights;
  }
};

/* Finds a kernel's run of weights for a fraction. */
struct KernelRuns
{
  const uint8_t *const first;
  const int run_bytes, phase_shift;

  CR_DEVICE KernelRuns (const Kernel &kernel, const uint8_t *weights)
      : first (opaque (weights)), run_bytes (kernel.run_bytes),
        phase_shift (kernel.phase_shift)
  {
  }

  CR_DEVICE const uint2 *at (int fraction) const
  {
    return (const uint2 *) rows_below (
        first, fraction >> phase_shift, run_bytes);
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

/* The fine values of at most four taps each way, not yet clamped. */
template <class Reader>
CR_DEVICE void
sum_few_taps (const Reader &reader, const Taps &taps, int *fine)
{
  using Total = std::conditional_t<Reader::HAS_BYTES, int, int64_t>;
  std::conditional_t<Reader::HAS_WORDS, int, Total> totals[Reader::PARTS] = {};
  const uint2 across = *taps.across, down = *taps.down;

  /* A row past the last has no weight, and the stage has room for it. */
  CR_UNROLL
  for (int j = 0; j < CR_WEIGHT_RUN; j++) {
    int parts[Reader::PARTS] = {};

    if (j == 3 && taps.rows <= j)
      break;
    reader.add_four (parts, across, taps.address, j);
    CR_UNROLL
    for (int i = 0; i < Reader::PARTS; i++)
      totals[i] += (decltype (+totals[0])) parts[i] * weight_at (down, j);
  }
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
  /* Wide samples have the registers for fewer rows at once. */
  constexpr int ROWS = Reader::PARTS > 4 ? 2 : 4;
  int64_t totals[Reader::PARTS] = {};

  CR_NO_UNROLL
  for (int row = 0; row < taps.rows; row += ROWS) {
    const uint2 down = ROWS == 4
        ? taps.down[row / 4]
        : uint2{ ((const uint32_t *) taps.down)[row / 2], 0 };
    const uint2 *across = taps.across;
    uint32_t address = taps.address + row * taps.pitch;
    int parts[ROWS][Reader::PARTS] = {}, columns = taps.columns;

    CR_NO_UNROLL
    do {
      const uint2 weights = *across++;

      CR_UNROLL
      for (int j = 0; j < ROWS; j++)
        reader.add_four (parts[j], weights, address, j);
      address += CR_WEIGHT_RUN * Reader::BYTES;
      columns -= CR_WEIGHT_RUN;
    } while (columns > 0);
    CR_UNROLL
    for (int i = 0; i < ROWS * Reader::PARTS; i++)
      totals[i / ROWS] = cr_wide_product (parts[i % ROWS][i / ROWS],
          weight_at (down, i % ROWS), totals[i / ROWS]);
  }
  CR_UNROLL
  for (int c = 0; c < Reader::CHANNELS; c++)
    fine[c] = (int) (reader.template channel<int64_t> (totals, c) >>
        (taps.bits () - CR_FINE_BITS));
}

/* Corrects fine values that cr_needs_weighing. */
template <class Reader>
static CR_DEVICE_CALL int4
weigh_by_alpha (const Reader reader, const Taps taps, int4 plain)
{
  const CrLayer layer = reader.layer;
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
          reader.sample (taps.address + j * taps.pitch + i * Reader::BYTES);
      const int weight = ((const int16_t *) taps.across)[i];

      CR_UNROLL
      for (int c = 0; c < N; c++)
        row[c] += weight * cr_premultiplied (Reader::LAYOUT, &layer, tap, c);
    }
    CR_UNROLL
    for (int c = 0; c < N; c++)
      totals[c] =
          cr_wide_product (row[c], ((const int16_t *) taps.down)[j], totals[c]);
  }
  CR_UNROLL
  for (int c = 0; c < N; c++)
    weighted[c] = (int) (totals[c] >> (taps.bits () - CR_WEIGHTED_BITS));
  cr_unpremultiply (Reader::LAYOUT, &layer, weighted, fine);
  return { fine[0], fine[1], fine[2], fine[3] };
}
