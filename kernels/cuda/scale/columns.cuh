/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* How the way down keeps a block's sums in shared memory. Each kind of column
 * adds to those of read/columns.cuh what they START with, and keep (). */
#pragma once

#include "cuda/read/columns.cuh"
#include "reference/scale.h"

/* Where one block's columns go: CR_TURN_BYTES at `first`, and any more a
 * `round` further on. */
struct ColumnPlace
{
  uint32_t first;
  int round;

  CR_DEVICE void put (int index, const Words<4> &words) const
  {
    store_aligned (
        shared_pointer (first + index / 2 * round + index % 2 * 16), words);
  }
};

/* Which of a block's columns is kept at a place, where a sample has so many. */
CR_CONSTANT int
paired_column (int place, int columns)
{
  return place / (2 * columns) * 2 * columns + place / 2 % columns +
      place % 2 * columns;
}

/* A joined pair is a word, with both low bytes first. */
struct ByteColumns : ByteSums
{
  /* The offset leaves no column negative. */
  static constexpr int OFFSET = 1 << 15, START = 128 + 256 * OFFSET;
  static constexpr bool MAY_JOIN_ALPHA = true;

  const int sample_bytes;

  /* cr_scale_round_column drops one byte. */
  CR_DEVICE void keep (const int (&sums)[N], ColumnPlace to) const
  {
    auto keep_in_order = [&] (int columns, uint32_t bytes) CR_INLINED {
      CR_UNROLL
      for (int half = 0; half < 2; half++) {
        Words<4> words;

        CR_UNROLL
        for (int i = 0; i < 4; i++)
          words.w[i] =
              __byte_perm (sums[paired_column (8 * half + 2 * i, columns)],
                  sums[paired_column (8 * half + 2 * i + 1, columns)], bytes);
        to.put (half, words);
      }
    };

    if (sample_bytes == 4)
      keep_in_order (4, 0x6251);
    else if (sample_bytes == 2)
      keep_in_order (2, 0x6251);
    else
      keep_in_order (1, sample_bytes == 1 ? 0x6251 : 0x6521);
  }
};

template <int COLUMNS, int N, class Round>
CR_DEVICE void
keep_ints (const int (&sums)[N], ColumnPlace to, Round round)
{
  CR_UNROLL
  for (int i = 0; i < N; i += 4) {
    Words<4> words;

    CR_UNROLL
    for (int k = 0; k < 4; k++)
      words.w[k] = round (sums[paired_column (i + k, COLUMNS)]);
    to.put (i / 4, words);
  }
}

struct WordColumns : WordSums
{
  static constexpr int START = 0;
  static constexpr bool MAY_JOIN_ALPHA = false;

  const int sample_bytes, drop;

  CR_DEVICE WordColumns (const CrLayer &layer, int sample_bytes)
      : WordSums (layer), sample_bytes (sample_bytes),
        drop (CR_WEIGHT_BITS - cr_scale_fraction_bits (&layer) + shift)
  {
  }

  CR_DEVICE void keep (const int (&sums)[SUMS], ColumnPlace to) const
  {
    auto round = [this] (int sum) { return (sum + (1 << (drop - 1))) >> drop; };
    int words[N];

    CR_UNROLL
    for (int i = 0; i < N; i++)
      words[i] = in_place (sums, i);
    if (sample_bytes == 2)
      keep_ints<1> (words, to, round);
    else if (sample_bytes == 4)
      keep_ints<2> (words, to, round);
    else
      keep_ints<4> (words, to, round);
  }
};

/* If WEIGHED, the sums are kept unrounded and unpaired. */
template <CrLayout LAYOUT, bool WEIGHED>
struct ChannelColumns : ChannelSums<LAYOUT, WEIGHED>
{
  using ChannelSums<LAYOUT, WEIGHED>::CHANNELS;
  using ChannelSums<LAYOUT, WEIGHED>::N;
  static constexpr int START = 0;
  static constexpr bool MAY_JOIN_ALPHA = LAYOUT == CR_LAYOUT_BYTE_AND_ALPHA;

  CR_DEVICE void keep (const int (&sums)[N], ColumnPlace to) const
  {
    keep_ints<WEIGHED ? 1 : CHANNELS> (sums, to, [this] (int sum) {
      return WEIGHED
          ? sum
          : cr_scale_round_column (sum, cr_scale_fraction_bits (&this->layer));
    });
  }
};
