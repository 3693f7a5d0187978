/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The sums of the footprint mixer, made from runs of four taps in registers.
 *
 * A filter's add () puts one run, times its weights, into the PARTS partial
 * sums of a row, and its channel () gives that row's value from them. */
#pragma once

#include "../mix/footprint.h"
#include "words.cuh"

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

/* Adds a run of two channels, which `order` picks from each two words. */
CR_DEVICE void
add_two (int *sums, uint2 weights, const Words<4> &taps, uint32_t order)
{
  CR_UNROLL
  for (int i = 0; i < 2; i++) {
    uint32_t bytes = __byte_perm (taps.w[2 * i], taps.w[2 * i + 1], order),
             pair = i ? weights.y : weights.x;

    sums[0] = dot_2<true, false> (pair, bytes, sums[0]);
    sums[1] = dot_2<true, true> (pair, bytes, sums[1]);
  }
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
  const CrLayer &layer;

  CR_DEVICE uint32_t mask (int c) const
  {
    return (uint32_t) cr_native_order (
        LAYOUT, &layer, layer.max[c] << layer.shift[c] % 16);
  }

  CR_DEVICE void add (int *parts, uint2 weights, Run<LAYOUT> run) const
  {
    CR_UNROLL
    for (int i = 0; HALVES && i < BYTES; i++)
      run.w[i] &= mask (2 * i % CHANNELS) | mask ((2 * i + 1) % CHANNELS) << 16;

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

  CR_DEVICE int channel (const int *parts, int c) const
  {
    if constexpr (!HALVES)
      return parts[c];
    else if (LAYOUT == CR_LAYOUT_1_IN_2 && layer.big_endian)
      return (parts[0] * 256 + parts[1]) >> layer.shift[0];
    else
      return (parts[2 * c] + parts[2 * c + 1] * 256) >> layer.shift[c] % 16;
  }
};

/* Less work where only some bytes count, from number `first` on: every other
 * one of packed 4:2:2, or three of four. */
template <CrLayout LAYOUT>
struct SparseFilter
{
  static constexpr int CHANNELS = CR_MIN (cr_layout_channels (LAYOUT), 3),
                       PARTS = 4;
  const uint32_t first;

  CR_DEVICE void add (int *parts, uint2 weights, const Run<LAYOUT> &run) const
  {
    uint32_t skip = 0x1111 * first;

    if constexpr (CHANNELS == 1) {
      add_one (parts, weights, __byte_perm (run.w[0], run.w[1], 0x6420 + skip));
    } else if constexpr (CHANNELS == 2) {
      add_two (parts, weights, run, 0x6240 + skip);
    } else {
      add_two (parts, weights, run, 0x5140 + skip);
      add_two (parts + 2, weights, run, 0x6262 + skip);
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

  CR_DEVICE int channel (const int *parts, int c) const
  {
    return BYTEWISE && has_alpha_first () ? parts[(c + 3) % CHANNELS]
                                          : parts[c];
  }
};

/* The taps from `first` to `end` along one axis that one thread takes: so many
 * at a time, at every `step`th such place. */
struct TapShare
{
  const int16_t *weights;
  int first, step, end;
};

/* Adds a share of one sample's taps to `sums`. rows_from (j) gives a reader of
 * Reader::ROWS rows, whose read (i, runs) fetches their runs at column i.
 * RUNS, unless 0, says that the share is so many whole runs across. */
template <int RUNS = 0, class Filter, class Rows>
CR_DEVICE void
add_taps (const Filter &filter, Rows rows_from, TapShare across, TapShare down,
    int64_t *sums)
{
  using Reader = decltype (rows_from (0));
  constexpr int ROWS = Reader::ROWS;

  CR_NO_UNROLL
  for (int j = down.first * ROWS; j < down.end; j += down.step * ROWS) {
    const Reader reader = rows_from (j);
    int parts[ROWS][Filter::PARTS] = {};
    uint2 weights = {};
    auto add_runs = [&] (int i) {
      Words<Reader::BYTES> runs[ROWS];

      reader.read (i, runs);
      weights = *(const uint2 *) (across.weights + i);
      CR_UNROLL
      for (int k = 0; k < ROWS; k++)
        filter.add (parts[k], weights, runs[k]);
    };

    CR_UNROLL
    for (int i = 0; i < RUNS; i++)
      add_runs (i * CR_WEIGHT_RUN);
    CR_NO_UNROLL
    for (int i = across.first * CR_WEIGHT_RUN; !RUNS && i < across.end;
         i += across.step * CR_WEIGHT_RUN)
      add_runs (i);

    if constexpr (ROWS == 4)
      weights = *(const uint2 *) (down.weights + j);
    else
      weights.x = *(const uint32_t *) (down.weights + j);
    CR_UNROLL
    for (int k = 0; k < ROWS; k++) {
      CR_UNROLL
      for (int c = 0; c < Filter::CHANNELS; c++)
        sums[c] +=
            (int64_t) filter.channel (parts[k], c) * weight_at (weights, k);
    }
  }
}

/* Rows of taps in shared memory, from `offset` on. */
template <CrLayout LAYOUT, int N>
struct StagedRows
{
  static constexpr int ROWS = N, BYTES = cr_staged_bytes (LAYOUT);
  int offset, pitch;

  CR_DEVICE void read (int column, Run<LAYOUT> (&runs)[N]) const
  {
    const uint8_t *from =
        shared_memory () + (BYTES < 4 ? offset & ~3 : offset) + column * BYTES;

    CR_UNROLL
    for (int k = 0; k < N; k++, from += pitch) {
      if constexpr (BYTES < 4) {
        runs[k] = skip_bytes (load_shared_words<BYTES + 1> (from), offset);
      } else if constexpr (BYTES == 4) {
        runs[k] = load_shared_words<4> (from);
      } else {
        CR_UNROLL
        for (int i = 0; i < BYTES; i += 2) {
          Words<2> tap = load_shared<2> (from + 4 * i);

          runs[k].w[i] = tap.w[0];
          runs[k].w[i + 1] = tap.w[1];
        }
      }
    }
  }
};

/* Rows of taps in the source, from (left, top) on, with any border. */
template <CrLayout LAYOUT, int N>
struct SourceRows
{
  static constexpr int ROWS = N, BYTES = cr_staged_bytes (LAYOUT);
  const CrLayer &layer;
  const CrSource &source;
  CrBorder border;
  int left, y[N];

  CR_DEVICE
  SourceRows (const CrLayer &layer, const CrSource &source, CrBorder border,
      int left, int top)
      : layer (layer), source (source), border (border), left (left)
  {
    auto fold = [&] (int k) {
      return cr_border_index (border, top + k, source.plane.rows);
    };

    if (border <= CR_BORDER_CLAMP || (top >= 0 && top + N <= source.plane.rows))
      make_group<true> (y,
          [&] (int k) { return CR_CLAMP (top + k, 0, source.plane.rows - 1); });
    else
      make_group<false> (y, fold);
  }

  CR_DEVICE void read (int column, Run<LAYOUT> (&runs)[N]) const
  {
    const CrPlane &plane = source.plane;
    int x = left + column, width = plane.row_bytes / cr_layout_bytes (LAYOUT);
    CrSample taps[N][CR_WEIGHT_RUN] = {};

    if constexpr (LAYOUT <= CR_LAYOUT_BYTES_2) {
      if (border <= CR_BORDER_CLAMP && width >= CR_WEIGHT_RUN)
        return read_clamped (x, width, runs);
    }
    if (LAYOUT != CR_LAYOUT_BYTE_AND_ALPHA && x >= 0 &&
        x + CR_WEIGHT_RUN <= width) {
      CR_UNROLL
      for (int k = 0; k < N; k++)
        runs[k] = load_run (cr_row (&plane, y[k]) + x * BYTES);
      return;
    }
    CR_NO_UNROLL
    for (int i = 0; i < CR_WEIGHT_RUN; i++) {
      int folded = cr_border_index (border, x + i, width);

      CR_UNROLL
      for (int k = 0; k < N; k++) {
        CR_UNROLL
        for (int n = 1; n < CR_WEIGHT_RUN; n++)
          taps[k][n - 1] = taps[k][n];
        taps[k][CR_WEIGHT_RUN - 1] =
            cr_read (LAYOUT, &layer, &source, folded, y[k]);
      }
    }
    CR_UNROLL
    for (int k = 0; k < N; k++)
      runs[k] = pack<BYTES> (taps[k]);
  }

  /* Repeats the outermost taps of the nearest run inside, without a branch. */
  CR_DEVICE void read_clamped (int x, int width, Run<LAYOUT> (&runs)[N]) const
  {
    int inside = CR_CLAMP (x, 0, width - CR_WEIGHT_RUN),
        moved = CR_CLAMP (x - inside, -3, 3);
    /* Four digits from this are the taps to take. */
    uint32_t order = (uint32_t) (0x3333210000ull >> (12 + 4 * moved));

    CR_UNROLL
    for (int k = 0; k < N; k++) {
      Run<LAYOUT> run =
          load_run (cr_row (&source.plane, y[k]) + inside * BYTES);

      if constexpr (BYTES == 1) {
        runs[k].w[0] = __byte_perm (run.w[0], 0, order);
      } else {
        CR_UNROLL
        for (int i = 0; i < 2; i++)
          runs[k].w[i] = __byte_perm (run.w[0], run.w[1],
              0x1010 + (order >> 8 * i & 3) * 0x22 +
                  (order >> (8 * i + 4) & 3) * 0x2200);
      }
    }
  }

  /* Reads only words that hold some of the run. */
  static CR_DEVICE Run<LAYOUT> load_run (const uint8_t *from)
  {
    int skew = (int) ((uintptr_t) from % 4);
    Words<BYTES + 1> around = {};

    CR_UNROLL
    for (int i = 0; i <= BYTES; i++) {
      if (i < BYTES || skew)
        around.w[i] = __ldca ((const uint32_t *) (from - skew) + i);
    }
    return skip_bytes (around, skew);
  }
};
