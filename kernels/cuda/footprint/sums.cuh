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

struct Kernels
{
  Kernel across, down;

  CR_DEVICE int most_taps () const
  {
    return CR_MAX (across.taps, down.taps);
  }
};

/* The part of the tables that is staged, and where. */
struct StagedKernels
{
  int start, bytes, room;

  CR_DEVICE bool holds (const Kernel &kernel) const
  {
    return (kernel.weights >= start) & (kernel.end () <= start + bytes);
  }

  /* In shared memory, if it holds the kernel. */
  CR_DEVICE int offset_of (const Kernel &kernel) const
  {
    return room + kernel.weights - start;
  }
};

/* Each of these two finds the runs of weights for a sample's fractions. */
struct AnyWeights
{
  const Kernels kernels;
  const uint8_t *const first_across, *const first_down;

  static CR_DEVICE const uint8_t *find (
      const Kernel &kernel, const StagedKernels &staged, const uint8_t *tables)
  {
    return opaque (staged.holds (kernel)
            ? shared_memory () + staged.offset_of (kernel)
            : tables + kernel.weights);
  }

  CR_DEVICE AnyWeights (const Kernels &kernels, const StagedKernels &staged,
      const uint8_t *tables)
      : kernels (kernels), first_across (find (kernels.across, staged, tables)),
        first_down (find (kernels.down, staged, tables))
  {
  }

  CR_DEVICE const uint2 *across (TapPlace place) const
  {
    return (const uint2 *) rows_below (first_across,
        place.fraction_x () >> kernels.across.phase_shift,
        kernels.across.run_bytes);
  }

  CR_DEVICE const uint2 *down (TapPlace place) const
  {
    return (const uint2 *) rows_below (first_down,
        place.fraction_y () >> kernels.down.phase_shift,
        kernels.down.run_bytes);
  }
};

/* For staged kernels of one run. A dot product scales a fraction to its run's
 * address, once the bits below its phase are cleared. */
struct FewWeights
{
  const uint32_t first_across, first_down, scale_across, scale_down, phases;

  CR_DEVICE FewWeights (const Kernels &kernels, const StagedKernels &staged)
      : first_across (shared_address () + staged.offset_of (kernels.across)),
        first_down (shared_address () + staged.offset_of (kernels.down)),
        scale_across (sizeof (uint2) >> kernels.across.phase_shift),
        scale_down (sizeof (uint2) << 16 >> kernels.down.phase_shift),
        phases ((0xff0000 << kernels.across.phase_shift & 0xff0000) |
            0xff000000 << kernels.down.phase_shift)
  {
  }

  CR_DEVICE const uint2 *across (TapPlace place) const
  {
    return &shared_ref<uint2> (dot_2<false, true> (
        scale_across, place.bytes & phases, (int) first_across));
  }

  CR_DEVICE const uint2 *down (TapPlace place) const
  {
    return &shared_ref<uint2> (dot_2<false, true> (
        scale_down, place.bytes & phases, (int) first_down));
  }
};

/* Number `index` of four weights. */
CR_DEVICE int
weight_at (uint2 weights, int index)
{
  const uint32_t pair = index < 2 ? weights.x : weights.y;

  return index % 2 ? (int) pair >> 16 : (int16_t) pair;
}

/* One sample's taps, under short kernels. */
struct Taps
{
  uint32_t address, pitch; /* of the first, and from row to row */
  const uint2 *across, *down;
  int columns, rows;
};

constexpr int SHORT_SUM_BITS = 2 * CR_SHORT_WEIGHT_BITS;

/* The sum of one of a reader's parts. That of bytes fits 32 bits. */
template <class Reader>
using PartTotal =
    std::conditional_t<Reader::HAS_BYTES || Reader::HAS_WORDS, int, int64_t>;

/* Adds a pair of taps for each word of weights, from the row that lies `row`
 * below `address`. Loads set the pace, so small samples come in whole words. */
template <class Reader, int PAIRS>
CR_DEVICE void
add_row (const Reader &reader, int (&parts)[Reader::PARTS],
    const Words<PAIRS> &weights, uint32_t address, int row)
{
  if constexpr (Reader::BYTES > 2) {
    CR_UNROLL
    for (int i = 0; i < PAIRS; i++)
      reader.add_two (
          parts, weights.w[i], address + 2 * i * Reader::BYTES, row);
  } else {
    CR_UNROLL
    for (int plane = 0; plane < Reader::PLANES; plane++) {
      const uint32_t at = address + reader.to_plane[plane];
      const auto words = load_shared_words<PAIRS * Reader::BYTES / 2 + 1> (
          shared_pointer ((at & ~3u) + row * reader.pitch));
      int *own = parts + plane * Reader::PLANE_PARTS;

      CR_UNROLL
      for (int i = 0; i < PAIRS; i++) {
        if constexpr (Reader::BYTES == 1) {
          const uint32_t taps = skip_bytes (words, (int) at).w[i / 2];

          *own = i % 2 ? dot_2<true, true> (weights.w[i], taps, *own)
                       : dot_2<true, false> (weights.w[i], taps, *own);
        } else {
          const uint32_t pairs = reader.mask &
              __byte_perm (words.w[i], words.w[i + 1],
                  0x2020 + 0x11 * reader.byte_of (0) +
                      0x1100 * reader.byte_of (Reader::PLANE_PARTS - 1) +
                      0x1111 * (at & 2));

          if constexpr (Reader::PLANE_PARTS == 2)
            add_byte_pairs (own, weights.w[i], pairs);
          else
            *own = dot_2<true, false> (weights.w[i], pairs, *own);
        }
      }
    }
  }
}

/* The same times the row's own weight. */
template <class Reader, int PAIRS>
CR_DEVICE void
add_weighted_row (const Reader &reader,
    PartTotal<Reader> (&totals)[Reader::PARTS], const Words<PAIRS> &across,
    int weight, uint32_t address, int row)
{
  int parts[Reader::PARTS] = {};

  add_row (reader, parts, across, address, row);
  CR_UNROLL
  for (int i = 0; i < Reader::PARTS; i++)
    totals[i] += (PartTotal<Reader>) parts[i] * weight;
}

/* A run of samples with at most four taps each way. */
template <class Reader, int RUN>
CR_DEVICE void
add_few_taps (const Reader &reader, const Taps (&taps)[RUN],
    PartTotal<Reader> (&totals)[RUN][Reader::PARTS])
{
  uint2 across[RUN], down[RUN];
  auto add_rows = [&] (int j) CR_INLINED {
    CR_UNROLL
    for (int k = 0; k < RUN; k++)
      add_weighted_row (reader, totals[k], words_of (across[k]),
          weight_at (down[k], j), taps[k].address, j);
  };

  CR_UNROLL
  for (int k = 0; k < RUN; k++) {
    across[k] = *taps[k].across;
    down[k] = *taps[k].down;
  }
  /* A row past the last has no weight, and the stage has room for it. */
  CR_UNROLL
  for (int j = 0; j < 3; j++)
    add_rows (j);
  if (taps[0].rows > 3)
    add_rows (3);
}

/* Any number. Weights are as slow to load as taps, so those of a few columns
 * stay in registers for all rows. */
template <class Reader>
CR_DEVICE void
add_many_taps (const Reader &reader, const Taps &taps,
    PartTotal<Reader> (&totals)[Reader::PARTS])
{
  const uint2 *across = taps.across;
  uint32_t top = taps.address;
  int columns = taps.columns;
  auto add_columns = [&] (auto weights) CR_INLINED {
    const uint2 *down = taps.down;
    int row = 0;

    CR_NO_UNROLL
    do {
      const uint2 run = *down++;

      CR_UNROLL
      for (int j = 0; j < CR_WEIGHT_RUN; j++) {
        if (j < 2 || row + 2 < taps.rows)
          add_weighted_row (
              reader, totals, weights, weight_at (run, j), top, row + j);
      }
      row += CR_WEIGHT_RUN;
    } while (row < taps.rows);
  };

  CR_NO_UNROLL
  for (; columns > CR_WEIGHT_RUN; columns -= 2 * CR_WEIGHT_RUN) {
    const uint2 left = *across++, right = *across++;

    add_columns (Words<4>{ { left.x, left.y, right.x, right.y } });
    top += 2 * CR_WEIGHT_RUN * Reader::BYTES;
  }
  if (columns > 0)
    add_columns (words_of (*across));
}

/* One sample's fine values, not yet clamped. */
template <class Reader>
CR_DEVICE void
find_fine (const Reader &reader,
    const PartTotal<Reader> (&totals)[Reader::PARTS], int *fine)
{
  using Total = std::conditional_t<Reader::HAS_BYTES, int, int64_t>;

  CR_UNROLL
  for (int c = 0; c < Reader::CHANNELS; c++)
    fine[c] = (int) (reader.template channel<Total> (totals, c) >>
        (SHORT_SUM_BITS - CR_FINE_BITS));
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
    weighted[c] = (int) (totals[c] >> (SHORT_SUM_BITS - CR_WEIGHTED_BITS));
  cr_unpremultiply (Reader::LAYOUT, &layer, weighted, fine);
  return { fine[0], fine[1], fine[2], fine[3] };
}
