/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The scale mixer for samples of one, two or four bytes in aligned rows.
 *
 * Filtered columns of bytes fit 16 bits. They wait in shared memory in pairs: a
 * word holds one channel of two neighbours. Two dot products, with the low and
 * the high bytes of their weights, then take two taps along the row. */
#pragma once

#include "reference/scale.h"
#include "cuda/filter.cuh"
#include "cuda/scale_windows.cuh"
#include "cuda/words.cuh"

/* The bits of a sum that lie below its fine value. */
constexpr int BELOW_FINE = CR_WEIGHT_BITS + 6 - CR_FINE_BITS;

CR_DEVICE int
working_byte (const CrRounding &rounding, int sum)
{
  int most = cr_working_value (&rounding, 255 << CR_FINE_BITS),
      value =
          (sum + (rounding.bias << BELOW_FINE)) >> (BELOW_FINE + rounding.drop);

  return CR_CLAMP (value, 0, most);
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

/* Keeps the compiler from adding an address's parts anew for each row. */
CR_DEVICE const uint8_t *
as_whole (const uint8_t *address)
{
#ifdef __CUDA_ARCH__
  asm("" : "+l"(address));
#endif
  return address;
}

/* Calls `function` with a sample's bytes as a Constant. */
template <class Function>
CR_DEVICE void
with_bytes (int bytes, Function function)
{
  if (bytes == 1)
    function (Constant<1>{});
  else if (bytes == 2)
    function (Constant<2>{});
  else
    function (Constant<4>{});
}

/* One pass of one tile, on some of a block's threads. Set `windows` and
 * `shift`, and call start, down and, after a barrier, across. A Sink has
 * store (across, down, sums) for a run down a column, whose sums count from
 * START. */
struct ByteScaler
{
  TileWindows windows;
  const uint8_t *const source;
  const uint32_t stride;
  const int columns; /* offset in shared memory */
  const int thread, threads;
  int shift[2] = {}; /* log2 of the tile's sides */
  int lane = 0; /* which window along the row is this thread's */
  CrWindow own = {};
  /* The source's columns that the tile needs, from an aligned address on. */
  int first = 0, end = 0, pitch = 0;

  CR_DEVICE
  ByteScaler (const TileWindows &windows, const uint8_t *source, int stride,
      int columns, int thread, int threads)
      : windows (windows), source (source), stride (stride), columns (columns),
        thread (thread), threads (threads)
  {
  }

  /* If it `spaces`, each eight threads take every other window. That keeps them
   * on different banks where windows lie an odd number of samples apart. */
  CR_DEVICE void start (
      int bytes, bool spaces = false, bool joins_alpha = false)
  {
    const int last = windows.count[0] - 1;
    const CrWindow one = windows.at (0, 0), other = windows.at (0, last);

    lane = thread & ((1 << shift[0]) - 1);
    if (spaces)
      lane = (lane & ~15) | (lane & 7) << 1 | (lane >> 3 & 1);
    first = CR_MIN (one.first, other.first);
    end = CR_MAX (one.first + one.count, other.first + other.count);
    first -=
        (((uint32_t) (uintptr_t) source << joins_alpha) + first * bytes) % 16 >>
        bytes / 2;
    pitch = cr_pair_pitch ((end - first) * bytes);
  }

  /* What reads WORDS of any row, from a byte of the tile's columns on. */
  template <int CHANNELS, int WORDS>
  CR_DEVICE auto column_at (uint32_t byte) const
  {
    using Block = std::conditional_t<WORDS == 4, uint4, uint2>;

    return [column = as_whole (source + first * CHANNELS + byte),
               stride = stride] (uint32_t y) {
      return words_of (
          __ldca ((const Block *) (column + (uint64_t) y * stride)));
    };
  }

  /* The sums count from 128. */
  template <int CHANNELS, int BYTES>
  CR_DEVICE void keep (int row, int block, const int (&sums)[BYTES]) const
  {
    CR_UNROLL
    for (int half = 0; half < BYTES / 8; half++) {
      uint32_t pairs[4];

      CR_UNROLL
      for (int k = 0; k < 4; k++) {
        int left = 8 * half + k / CHANNELS * 2 * CHANNELS + k % CHANNELS;

        pairs[k] = __byte_perm (sums[left], sums[left + CHANNELS], 0x6521);
      }
      shared_at<uint4> (columns + row * pitch + block * 2 * BYTES + 16 * half) =
          uint4{ pairs[0], pairs[1], pairs[2], pairs[3] };
    }
  }

  /* Each thread takes WORDS of a row, with TAPS loads under way at once.
   * IS_SHORT promises that no window is longer. */
  template <int CHANNELS, int WORDS, int TAPS, bool IS_SHORT = false,
      class FindColumn>
  CR_DEVICE void filter_down (FindColumn find_column)
  {
    const int blocks = CR_CEIL_DIV ((end - first) * CHANNELS, 4 * WORDS);
    const float per_block = __fdividef (1, (float) blocks);

    CR_NO_UNROLL
    for (int i = thread; i < blocks * windows.count[1]; i += threads) {
      const int row = divide (i, per_block), block = i - row * blocks;
      const CrWindow window = windows.at (1, row);
      const auto column = find_column (block * 4 * WORDS);
      const uint32_t *weights = windows.weights<uint32_t> (window);
      const int last = window.first + window.count - 1;
      int sums[4 * WORDS], y = window.first;

      auto add_taps = [&] () {
        Words<WORDS> rows[TAPS];
        uint32_t twos[TAPS / 2] = {};

        /* A tap past `last` has no weight, and reads that row again. */
        CR_UNROLL
        for (int j = 0; j < TAPS; j++) {
          rows[j] = column (j ? CR_MIN (y + j, last) : y);
          if (j % 2 == 0 && (j == 0 || IS_SHORT || y + j <= last))
            twos[j / 2] = weights[j / 2];
        }
        CR_UNROLL
        for (int j = 0; j < TAPS; j += 2) {
          CR_UNROLL
          for (int k = 0; k < WORDS; k++)
            add_tap_pair<4, true> (
                sums + 4 * k, twos[j / 2], rows[j].w[k], rows[j + 1].w[k]);
        }
        y += TAPS;
        weights += TAPS / 2;
      };

      CR_UNROLL
      for (int k = 0; k < 4 * WORDS; k++)
        sums[k] = 128;
      if (WORDS == 4)
        add_taps ();
      CR_NO_UNROLL
      /* NOLINTNEXTLINE(bugprone-infinite-loop): add_taps moves y. */
      while (!IS_SHORT && y <= last)
        add_taps ();

      keep<CHANNELS> (row, block, sums);
    }
    /* Any sooner, this would take registers from the loads. */
    own = windows.at (0, CR_MIN (lane, windows.count[0] - 1));
  }

  template <int CHANNELS, int WORDS, int TAPS, bool IS_SHORT = false>
  CR_DEVICE void filter_down ()
  {
    filter_down<CHANNELS, WORDS, TAPS, IS_SHORT> (
        [this] (int byte) { return column_at<CHANNELS, WORDS> (byte); });
  }

  /* Rows beyond the output read what lies there. */
  template <int CHANNELS, int RUN, class Sink>
  CR_DEVICE void filter_across (const Sink &sink) const
  {
    const CrWindow &window = own;
    const int across = lane;
    const int odd = (window.first - first) & 1;
    const int start = columns + (window.first - first - odd) * 2 * CHANNELS;
    const uint32_t *weights = windows.weights<uint32_t> (window);
    /* A window that starts within a pair has its weights one tap later. */
    const uint32_t order = odd ? 0x5342 : 0x7564;

    CR_NO_UNROLL
    for (int down = (thread >> shift[0]) * RUN;
         across < windows.count[0] && down < windows.count[1];
         down += (threads >> shift[0]) * RUN) {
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
    }
  }

  template <int CHANNELS>
  static constexpr int FULL_RUN = CHANNELS == 1 ? 8 : 4;

  /* A tile is this low where it has few samples, with many taps each. */
  template <int CHANNELS>
  CR_DEVICE bool is_deep () const
  {
    return 1 << shift[1] < FULL_RUN<CHANNELS>;
  }

  /* No window down the source is longer than `longest`. */
  template <int CHANNELS>
  CR_DEVICE void down (int longest)
  {
    if (is_deep<CHANNELS> ())
      filter_down<CHANNELS, 2, 12> ();
    else if (longest <= CR_WEIGHT_RUN)
      filter_down<CHANNELS, 4, CR_WEIGHT_RUN, true> ();
    else
      filter_down<CHANNELS, 4, 6> ();
  }

  template <int CHANNELS, class Sink>
  CR_DEVICE void across (const Sink &sink) const
  {
    if (is_deep<CHANNELS> ())
      filter_across<CHANNELS, 1> (sink);
    else
      filter_across<CHANNELS, FULL_RUN<CHANNELS>> (sink);
  }
};
