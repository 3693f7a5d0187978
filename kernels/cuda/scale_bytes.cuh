/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The scale mixer for samples of one, two or four bytes in aligned rows.
 *
 * Filtered columns of bytes fit 16 bits. They wait in shared memory in pairs: a
 * word holds one channel of two neighbours. Two dot products, with the low and
 * the high bytes of their weights, then take two taps along the row. */
#pragma once

#include <type_traits>

#include "../mix/scale.h"
#include "filter.cuh"
#include "slots.cuh"

CR_DEVICE CrWindow
load_window (const CrWindow *window)
{
  uint4 words = *(const uint4 *) window;

  return { (int) words.x, (int) words.y, (int) words.z, 0 };
}

/* Quick for a dividend below 2 ^ 20. */
CR_DEVICE int
divide (int dividend, float reciprocal)
{
  return (int) (((float) dividend + 0.5f) * reciprocal);
}

/* Adds a signed pair times the weights' unsigned low bytes, which come first,
 * and times their signed high bytes. */
CR_DEVICE void
add_column_pair (uint32_t pair, uint32_t weights, int &low, int &high)
{
  low = dot_2<true, false> (pair, weights, low);
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 610
  high = __dp2a_hi ((int) pair, (int) weights, high);
#else
  high += (int16_t) pair * (int8_t) (weights >> 16) +
      (int16_t) (pair >> 16) * (int8_t) (weights >> 24);
#endif
}

/* One pass of one tile. Axis 0 is the source's x, and axis 1 its y. A Sink has
 * store (across, down, sums) for a run down a column, whose sums count from
 * START, and replace (across, down, channel, fine). */
struct ByteScaler
{
  const uint8_t *tables;
  const CrLayer &layer;
  const CrPlane source;
  const CrScaleRoom room;
  const CrWindow *windows[2];
  int count[2], shift[2];
  /* The source's columns that the tile needs, from an aligned address on. */
  int first, end, pitch;

  /* Each thread takes WORDS of a row, with TAPS loads under way at once. */
  template <int CHANNELS, int WORDS, int TAPS>
  CR_DEVICE void filter_down () const
  {
    using Block = std::conditional_t<WORDS == 4, uint4, uint2>;
    const int blocks = CR_CEIL_DIV ((end - first) * CHANNELS, 4 * WORDS);
    const float per_block = __fdividef (1, (float) blocks);
    const uint8_t *corner = source.data + first * CHANNELS;
    const uint32_t stride = (uint32_t) source.stride;

    CR_NO_UNROLL
    for (int i = threadIdx.x; i < blocks * count[1]; i += blockDim.x) {
      int row = divide (i, per_block), block = i - row * blocks;
      CrWindow window = load_window (windows[1] + (unsigned) row);
      uint32_t at = window.first * stride + block * 4 * WORDS;
      const uint32_t last = at + (window.count - 1) * stride;
      const uint2 *weights =
          CR_TABLE (const uint2, tables, (uint32_t) window.weights);
      int sums[4 * WORDS], tap = 0;

      /* Taps past the window have no weight, and read its last row again. */
      auto add_taps = [&] () {
        Words<WORDS> rows[TAPS];
        uint2 fours[TAPS / 4] = {};

        CR_UNROLL
        for (int j = 0; j < TAPS; j++) {
          rows[j] = words_of (__ldca ((const Block *) (corner + at)));
          at = CR_MIN (at + stride, last);
          if (j % 4 == 0 && (j == 0 || tap + j < window.count))
            fours[j / 4] = weights[j / 4];
        }
        CR_UNROLL
        for (int j = 0; j < TAPS; j += 2) {
          CR_UNROLL
          for (int k = 0; k < WORDS; k++)
            add_tap_pair<4, true> (sums + 4 * k,
                j % 4 ? fours[j / 4].y : fours[j / 4].x, rows[j].w[k],
                rows[j + 1].w[k]);
        }
        tap += TAPS;
        weights += TAPS / 4;
      };

      CR_UNROLL
      for (int k = 0; k < 4 * WORDS; k++)
        sums[k] = 128;
      if (TAPS == CR_WEIGHT_RUN)
        add_taps ();
      CR_NO_UNROLL
      while (tap < window.count)
        add_taps ();

      CR_UNROLL
      for (int half = 0; half < WORDS / 2; half++) {
        uint32_t pairs[4];

        CR_UNROLL
        for (int k = 0; k < 4; k++) {
          int left = 8 * half + k / CHANNELS * 2 * CHANNELS + k % CHANNELS;

          pairs[k] = __byte_perm (sums[left], sums[left + CHANNELS], 0x6521);
        }
        shared_at<uint4> (room.columns + row * pitch + block * 8 * WORDS +
            16 * half) = uint4{ pairs[0], pairs[1], pairs[2], pairs[3] };
      }
    }
  }

  CR_DEVICE uint8_t &mark (int across, int down) const
  {
    return shared_at<uint8_t> (room.marks + 4 + (down << shift[0]) + across);
  }

  /* Marks the samples that weigh () must put right. */
  template <int START, int RUN>
  CR_DEVICE void mark_translucent (
      int across, int down, const int (&sums)[RUN][4]) const
  {
    bool any = false;

    CR_UNROLL
    for (int k = 0; k < RUN; k++) {
      const int fine[4] = { cr_scale_fine (sums[k][0] - START, 6), 0, 0,
        cr_scale_fine (sums[k][3] - START, 6) };
      bool marked = cr_needs_weighing (CR_LAYOUT_BYTES_4, &layer, fine);

      mark (across, down + k) = marked;
      any |= marked && down + k < count[1];
    }
    if (any)
      shared_at<int> (room.marks) = 1;
  }

  /* Rows beyond the output read what lies there. */
  template <int CHANNELS, int RUN, class Sink>
  CR_DEVICE void filter_across (const CrWindow &window, const Sink &sink) const
  {
    const int across = threadIdx.x & ((1 << shift[0]) - 1);
    const int odd = (window.first - first) & 1;
    const int start =
        room.columns + (window.first - first - odd) * 2 * CHANNELS;
    const uint32_t *weights = CR_TABLE (const uint32_t, tables, window.weights);
    /* A window that starts within a pair has its weights one tap later. */
    const uint32_t order = odd ? 0x5342 : 0x7564;

    CR_NO_UNROLL
    for (int down = (threadIdx.x >> shift[0]) * RUN;
         across < count[0] && down < count[1];
         down += (blockDim.x >> shift[0]) * RUN) {
      const uint8_t *from = shared_memory () + start + down * pitch;
      int sums[RUN][CHANNELS], highs[RUN][CHANNELS] = {}, tap = 0;
      uint32_t before = 0, now = weights[0];

      auto add_pair = [&] () {
        uint32_t both = __byte_perm (before, now, order);

        tap += 2;
        before = now;
        now = tap < window.count ? weights[(unsigned) tap / 2] : 0;
        CR_UNROLL
        for (int k = 0; k < RUN; k++) {
          Words<CHANNELS> pairs = load_shared<CHANNELS> (from + k * pitch);

          CR_UNROLL
          for (int c = 0; c < CHANNELS; c++)
            add_column_pair (pairs.w[c], both, sums[k][c], highs[k][c]);
        }
        from += 4 * CHANNELS;
      };

      CR_UNROLL
      for (int i = 0; i < RUN * CHANNELS; i++)
        sums[i / CHANNELS][i % CHANNELS] = Sink::START;
      add_pair ();
      CR_UNROLL_BY (RUN == 1 ? 4 : 1)
      while (tap < window.count + odd)
        add_pair ();

      CR_UNROLL
      for (int i = 0; i < RUN * CHANNELS; i++)
        sums[i / CHANNELS][i % CHANNELS] +=
            256 * highs[i / CHANNELS][i % CHANNELS];
      sink.store (across, down, sums);
      if constexpr (CHANNELS == 4) {
        if (layer.alpha_max)
          mark_translucent<Sink::START> (across, down, sums);
      }
    }
  }

  /* Filters rows from `top` on with colour times alpha, which needs 32 bits. */
  CR_DEVICE void premultiply_down (int top, int rows) const
  {
    const int span = end - first, alpha = layer.alpha_shift ? 3 : 0;
    const float per_column = __fdividef (1, (float) span);

    CR_NO_UNROLL
    for (int i = threadIdx.x; i < span * rows; i += blockDim.x) {
      int row = divide (i, per_column), x = first + i - row * span;
      CrWindow window = load_window (windows[1] + top + row);
      int sums[4] = {};

      CR_UNROLL_BY (4)
      for (int j = 0; j < window.count; j++) {
        uint32_t sample =
            __ldca ((const uint32_t *) cr_row (&source, window.first + j) + x);
        int weight = CR_TABLE (const int16_t, tables, window.weights)[j] *
            (int) (sample >> 8 * alpha & 0xff);

        CR_UNROLL
        for (int c = 0; c < 4; c++)
          sums[c] +=
              weight * (c == alpha ? 256 : (int) (sample >> 8 * c & 0xff));
      }
      shared_at<int4> (room.columns + 16 * i) = int4{
        cr_scale_round_column (sums[0], 0), cr_scale_round_column (sums[1], 0),
        cr_scale_round_column (sums[2], 0), cr_scale_round_column (sums[3], 0)
      };
    }
  }

  template <class Sink>
  CR_DEVICE void weigh (const CrWindow &window, const Sink &sink) const
  {
    const int across = threadIdx.x & ((1 << shift[0]) - 1), span = end - first;
    const int most_rows = room.columns_bytes / (16 * span);

    CR_NO_UNROLL
    for (int top = 0; top < count[1]; top += most_rows) {
      int rows = CR_MIN (most_rows, count[1] - top);

      premultiply_down (top, rows);
      __syncthreads ();
      CR_NO_UNROLL
      for (int row = threadIdx.x >> shift[0]; across < count[0] && row < rows;
           row += blockDim.x >> shift[0]) {
        int from = room.columns + 16 * (row * span + window.first - first);
        int sums[4] = {}, fine[4] = { -1, -1, -1, -1 };

        if (!mark (across, top + row))
          continue;
        CR_NO_UNROLL
        for (int j = 0; j < window.count; j++) {
          Words<4> column = words_of (shared_at<uint4> (from + 16 * j));
          int weight = CR_TABLE (const int16_t, tables, window.weights)[j];

          CR_UNROLL
          for (int c = 0; c < 4; c++)
            sums[c] = (int) (sums[c] + weight * column.w[c]);
        }
        cr_unpremultiply (CR_LAYOUT_BYTES_4, &layer, sums, fine);
        CR_UNROLL
        for (int c = 0; c < 4; c++) {
          if (fine[c] >= 0)
            sink.replace (across, top + row, c,
                cr_clamp_fine (CR_LAYOUT_BYTES_4, &layer, c, fine[c]));
        }
      }
      __syncthreads ();
    }
  }

  template <int CHANNELS, class Sink>
  CR_DEVICE void mix_channels (const CrWindow &window, const Sink &sink)
  {
    constexpr int RUN = CHANNELS == 1 ? 8 : 4;
    /* A tile is this low where it has few samples, with many taps each. */
    const bool deep = 1 << shift[1] < RUN;

    first -= (int) (((uint32_t) (uintptr_t) source.data / CHANNELS + first) %
        (16 / CHANNELS));
    pitch = cr_pair_pitch ((end - first) * CHANNELS);
    if (CHANNELS == 4 && threadIdx.x == 0)
      shared_at<int> (room.marks) = 0;
    wait_for_earlier_kernel ();

    if (deep) {
      filter_down<CHANNELS, 2, 16> ();
      __syncthreads ();
      filter_across<CHANNELS, 1> (window, sink);
    } else {
      filter_down<CHANNELS, 4, CR_WEIGHT_RUN> ();
      __syncthreads ();
      filter_across<CHANNELS, RUN> (window, sink);
    }
    __syncthreads ();
    if (CHANNELS < 4 || !layer.alpha_max)
      return;

    bool any_marked = shared_at<int> (room.marks);

    /* The next pass clears that word. */
    __syncthreads ();
    if (any_marked)
      weigh (window, sink);
  }

  /* Ends with a barrier. */
  template <class Sink>
  CR_DEVICE void mix (const Sink &sink)
  {
    const int across = threadIdx.x & ((1 << shift[0]) - 1);
    const CrWindow one = load_window (windows[0]),
                   other = load_window (windows[0] + count[0] - 1),
                   own =
                       load_window (windows[0] + CR_MIN (across, count[0] - 1));

    first = CR_MIN (one.first, other.first);
    end = CR_MAX (one.first + one.count, other.first + other.count);
    if (layer.layout == CR_LAYOUT_BYTES_1)
      mix_channels<1> (own, sink);
    else if (layer.layout == CR_LAYOUT_BYTES_2)
      mix_channels<2> (own, sink);
    else
      mix_channels<4> (own, sink);
  }
};
