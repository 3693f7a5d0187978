/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The sums of the footprint mixer, made from runs of four taps in registers.
 *
 * A filter's add () puts one run, times its weights, into the PARTS partial
 * sums of a row. Rows are added up part by part, as a Total each, and from
 * those its channel () gives a channel's sum. */
#pragma once

#include <type_traits>

#include "reference/footprint.h"
#include "cuda/words.cuh"

template <CrLayout LAYOUT>
using Run = Words<cr_staged_bytes (LAYOUT)>;

/* Weight `i` of a pair, or of two. */
CR_DEVICE int
weight_at (uint2 weights, int i)
{
  uint32_t pair = i < 2 ? weights.x : weights.y;

  return i % 2 ? (int) pair >> 16 : (int16_t) pair;
}

/* Narrow samples have arbitrary bytes above their own. */
template <int BYTES>
CR_DEVICE CrSample
tap_at (const Words<BYTES> &run, int i)
{
  if constexpr (BYTES == 8)
    return run.w[2 * i] | (CrSample) run.w[2 * i + 1] << 32;
  else
    return run.w[i * BYTES / 4] >> i * BYTES % 4 * 8;
}

CR_DEVICE void
add_one (int *sum, uint2 weights, uint32_t bytes)
{
  *sum = dot_2<true, true> (
      weights.y, bytes, dot_2<true, false> (weights.x, bytes, *sum));
}

/* Each channel on its own. A field in 16 bits is filtered as two bytes. */
template <CrLayout LAYOUT>
struct PlainFilter
{
  static constexpr int BYTES = cr_staged_bytes (LAYOUT),
                       CHANNELS = cr_layout_channels (LAYOUT), PARTS = BYTES;
  static constexpr bool HALVES = BYTES == 2 * CHANNELS;
  using Total = std::conditional_t<LAYOUT == CR_LAYOUT_4_IN_4, int64_t, int>;
  const CrLayer &layer;

  CR_DEVICE uint32_t mask (int c) const
  {
    return (uint32_t) cr_native_order (
        LAYOUT, &layer, layer.max[c] << layer.shift[c] % 16);
  }

  /* Clears the spare bits of words that start with a sample. */
  template <int N>
  CR_DEVICE void clean (Words<N> &words) const
  {
    CR_UNROLL
    for (int i = 0; HALVES && i < N; i++)
      words.w[i] &=
          mask (2 * i % CHANNELS) | mask ((2 * i + 1) % CHANNELS) << 16;
  }

  CR_DEVICE void add (int *parts, uint2 weights, Run<LAYOUT> run) const
  {
    clean (run);
    if constexpr (LAYOUT == CR_LAYOUT_4_IN_4) {
      CR_UNROLL
      for (int i = 0; i < CR_WEIGHT_RUN * CHANNELS; i++)
        parts[i / 4] += weight_at (weights, i % 4) *
            (int) cr_channel (LAYOUT, &layer, run.w[i % 4], i / 4);
    } else if constexpr (BYTES == 1) {
      add_one (parts, weights, run.w[0]);
    } else {
      CR_UNROLL
      for (int c = 0; c < BYTES; c += 2) {
        int next = CR_MIN (c + 1, BYTES - 1);

        CR_UNROLL
        for (int i = 0; i < 2; i++) {
          int at = 2 * i * BYTES;
          uint32_t pair = i ? weights.y : weights.x,
                   bytes = pick_bytes (run, at + c, at + BYTES + c, at + next,
                       at + BYTES + next);

          parts[c] = dot_2<true, false> (pair, bytes, parts[c]);
          if (next > c)
            parts[next] = dot_2<true, true> (pair, bytes, parts[next]);
        }
      }
    }
  }

  template <class Sum>
  CR_DEVICE auto channel (const Sum *parts, int c) const
  {
    if constexpr (!HALVES)
      return parts[c];
    else if (LAYOUT == CR_LAYOUT_1_IN_2 && layer.big_endian)
      return (parts[0] * int64_t{ 256 } + parts[1]) >> layer.shift[0];
    else
      return (parts[2 * c] + parts[2 * c + 1] * int64_t{ 256 }) >>
          layer.shift[c] % 16;
  }
};

/* Less work for packed 4:2:2, where only every other byte counts. */
template <CrLayout LAYOUT>
struct SparseFilter
{
  static constexpr int CHANNELS = cr_layout_channels (LAYOUT), PARTS = CHANNELS;
  using Total = int;
  const CrLayer &layer;

  CR_DEVICE void add (int *parts, uint2 weights, const Run<LAYOUT> &run) const
  {
    uint32_t skip = layer.shift[0] / 8 * 0x1111;

    if constexpr (CHANNELS == 1) {
      add_one (parts, weights, __byte_perm (run.w[0], run.w[1], 0x6420 + skip));
    } else {
      CR_UNROLL
      for (int i = 0; i < 2; i++) {
        uint32_t pair = i ? weights.y : weights.x,
                 bytes = __byte_perm (
                     run.w[2 * i], run.w[2 * i + 1], 0x6240 + skip);

        parts[0] = dot_2<true, false> (pair, bytes, parts[0]);
        parts[1] = dot_2<true, true> (pair, bytes, parts[1]);
      }
    }
  }

  CR_DEVICE int channel (const int *parts, int c) const
  {
    return parts[c];
  }
};

/* The same as PlainFilter for cr_premultiplied values. */
template <CrLayout LAYOUT>
struct WeighingFilter
{
  static constexpr int CHANNELS = cr_layout_channels (LAYOUT), PARTS = CHANNELS;
  static constexpr bool BYTEWISE = LAYOUT <= CR_LAYOUT_BYTE_AND_ALPHA;
  using Total = int64_t;
  const CrLayer &layer;

  CR_DEVICE bool has_alpha_first () const
  {
    return CHANNELS == 4 && layer.alpha_shift == 0;
  }

  CR_DEVICE void add (int *parts, uint2 weights, const Run<LAYOUT> &run) const
  {
    CR_UNROLL
    for (int i = 0; i < CR_WEIGHT_RUN; i++) {
      CrSample tap = tap_at (run, i);
      int weight = weight_at (weights, i);

      if constexpr (BYTEWISE) {
        /* Bytes lose no bits, so alpha can join the weight. It goes last. */
        auto byte = [&] (int c) {
          return (int) __byte_perm (
              (uint32_t) tap, 0, 0x4440 + (c + has_alpha_first ()) % 4);
        };

        weight *= byte (CHANNELS - 1);
        CR_UNROLL
        for (int c = 0; c < CHANNELS; c++)
          parts[c] += weight * (c < CHANNELS - 1 ? byte (c) : 256);
      } else {
        CR_UNROLL
        for (int c = 0; c < CHANNELS; c++)
          parts[c] += weight * cr_premultiplied (LAYOUT, &layer, tap, c);
      }
    }
  }

  CR_DEVICE int64_t channel (const int64_t *parts, int c) const
  {
    return BYTEWISE && has_alpha_first () ? parts[(c + 3) % CHANNELS]
                                          : parts[c];
  }
};

/* Four weights, from a multiple of four on. */
CR_DEVICE uint2
load_weights (const int16_t *weights)
{
  return __ldca ((const uint2 *) weights);
}

/* One sample's taps in shared memory, under short kernels. */
template <CrLayout LAYOUT>
struct StagedTaps
{
  static constexpr int BYTES = cr_staged_bytes (LAYOUT);
  uint32_t address, pitch; /* of the first, and from row to row */
  const int16_t *across, *down;
  int columns, rows;

  /* TAPS of a row, as runs. Any more in the last run are arbitrary. */
  template <int TAPS>
  CR_DEVICE void read (int column, int row, Run<LAYOUT> *runs) const
  {
    constexpr int RUNS = CR_CEIL_DIV (TAPS, CR_WEIGHT_RUN),
                  MOST_SKEW = BYTES % 4 == 0 ? 0
        : BYTES % 2                          ? 3
                                             : 2,
                  WORDS = CR_CEIL_DIV (TAPS * BYTES + MOST_SKEW, 4);
    const uint8_t *from = shared_pointer (
        (MOST_SKEW ? address & ~3 : address) + row * pitch + column * BYTES);
    Words<WORDS> words;

    if constexpr (BYTES == 8) {
      CR_UNROLL
      for (int i = 0; i < WORDS; i += 2) {
        Words<2> tap = load_shared<2> (from + 4 * i);

        words.w[i] = tap.w[0];
        words.w[i + 1] = tap.w[1];
      }
    } else {
      words = load_shared_words<WORDS> (from);
    }
    CR_UNROLL
    for (int i = 0; i < RUNS * BYTES; i++)
      runs[i / BYTES].w[i % BYTES] =
          __funnelshift_r (words.w[CR_MIN (i, WORDS - 1)],
              words.w[CR_MIN (i + 1, WORDS - 1)], MOST_SKEW ? 8 * address : 0);
  }

  template <int TAPS, class Filter>
  CR_DEVICE void add_row (const Filter &filter, int column, int row,
      const uint2 *weights, int weight, typename Filter::Total *totals) const
  {
    Run<LAYOUT> runs[CR_CEIL_DIV (TAPS, CR_WEIGHT_RUN)];
    int parts[Filter::PARTS] = {};

    read<TAPS> (column, row, runs);
    CR_UNROLL
    for (int i = 0; i * CR_WEIGHT_RUN < TAPS; i++)
      filter.add (parts, weights[i], runs[i]);
    CR_UNROLL
    for (int i = 0; i < Filter::PARTS; i++)
      totals[i] += (typename Filter::Total) parts[i] * weight;
  }

  /* All rows of RUNS runs. */
  template <int RUNS, class Filter>
  CR_DEVICE void add_strip (
      const Filter &filter, int column, typename Filter::Total *totals) const
  {
    uint2 weights[RUNS];

    make_group<true> (weights,
        [&] (int i) { return load_weights (across + column + 4 * i); });
    CR_NO_UNROLL
    for (int row = 0; row < rows; row += CR_WEIGHT_RUN) {
      uint2 four = load_weights (down + row);

      CR_UNROLL_BY (BYTES <= 2 ? 2 : 1)
      for (int k = 0; k < CR_WEIGHT_RUN; k += 2, four.x = four.y) {
        if (k > 0 && row + k >= rows)
          break;
        CR_UNROLL
        for (int j = 0; j < 2; j++)
          add_row<RUNS * CR_WEIGHT_RUN> (filter, column, row + k + j, weights,
              weight_at (four, j), totals);
      }
    }
  }

  /* Gives each channel's sum, with `bits` after the point. SIDE, unless 0, is
   * at least the columns and the rows, which then have as many runs as it. */
  template <int SIDE, class Filter>
  CR_DEVICE void sum (const Filter &filter, int bits, int *values) const
  {
    typename Filter::Total totals[Filter::PARTS] = {};

    if constexpr (SIDE == 2 * CR_WEIGHT_RUN) {
      const uint4 x = __ldca ((const uint4 *) across),
                  y = __ldca ((const uint4 *) down);
      const uint2 weights[2][2] = { { { x.x, x.y }, { x.z, x.w } },
        { { y.x, y.y }, { y.z, y.w } } };

      CR_UNROLL
      for (int row = 0; row < SIDE; row++) {
        if (row == SIDE - 2 && rows <= row)
          break;
        add_row<SIDE> (filter, 0, row, weights[0],
            weight_at (weights[1][row / 4], row % 4), totals);
      }
    } else if constexpr (SIDE > 0) {
      const uint2 weights[2] = { load_weights (across), load_weights (down) };

      CR_UNROLL
      for (int row = 0; row < SIDE; row++)
        add_row<SIDE> (
            filter, 0, row, weights, weight_at (weights[1], row), totals);
    } else {
      /* Wider strips repay their code only where they are common and quick. */
      constexpr bool PAIRS = BYTES <= 4 && sizeof totals[0] == sizeof (int);
      int column = 0;

      if constexpr (PAIRS) {
        CR_NO_UNROLL
        for (; column + CR_WEIGHT_RUN < columns; column += 2 * CR_WEIGHT_RUN)
          add_strip<2> (filter, column, totals);
      }
      CR_NO_UNROLL
      for (; column < columns; column += CR_WEIGHT_RUN)
        add_strip<1> (filter, column, totals);
    }
    CR_UNROLL
    for (int c = 0; c < Filter::CHANNELS; c++)
      values[c] = (int) (filter.channel (totals, c) >>
          (2 * CR_SHORT_WEIGHT_BITS - bits));
  }
};
