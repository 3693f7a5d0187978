/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The exact sums down the columns of a block, for each kind of sample. The
 * scale mixer takes them, and footprints that are not staged.
 *
 * A block holds N values, in the order of memory. add () takes two rows into
 * the SUMS, and value () gives one result from those. Only a kind that IS_USUAL
 * is worth a loop of its own for aligned blocks. */
#pragma once

#include "cuda/read/readers.cuh"
#include "reference/weigh.h"

struct ByteSums
{
  static constexpr int N = 16, SUMS = 16;
  static constexpr bool IS_USUAL = true;

  CR_DEVICE void add (int (&sums)[SUMS], uint32_t weights,
      const Words<4> &upper, const Words<4> &lower) const
  {
    CR_UNROLL
    for (int i = 0; i < SUMS; i += 2)
      add_byte_pairs (sums + i, weights,
          __byte_perm (
              upper.w[i / 4], lower.w[i / 4], pairing (i % 4, i % 4 + 1)));
  }

  CR_DEVICE int value (const int (&sums)[SUMS], int i) const
  {
    return sums[i];
  }
};

/* The luma or the chroma of packed 4:2:2. */
struct AlternateByteSums
{
  static constexpr int N = 8, SUMS = 8;
  static constexpr bool IS_USUAL = true;

  const int first_byte;

  CR_DEVICE void add (int (&sums)[SUMS], uint32_t weights,
      const Words<4> &upper, const Words<4> &lower) const
  {
    CR_UNROLL
    for (int i = 0; i < SUMS; i += 2)
      add_byte_pairs (sums + i, weights,
          __byte_perm (upper.w[i / 2], lower.w[i / 2],
              pairing (first_byte, first_byte + 2)));
  }

  CR_DEVICE int value (const int (&sums)[SUMS], int i) const
  {
    return sums[i];
  }
};

/* Words are summed where they lie in their 16 bits, and as two bytes each. */
struct WordSums
{
  static constexpr int N = 8, SUMS = 16;
  static constexpr bool IS_USUAL = true;

  const uint32_t mask;
  const int first_byte, shift;

  CR_DEVICE explicit WordSums (const CrLayer &layer)
      : mask (__byte_perm (layer.max[0] << layer.shift[0], 0, 0x1100)),
        first_byte (layer.big_endian), shift ((int) layer.shift[0])
  {
  }

  CR_DEVICE void add (int (&sums)[SUMS], uint32_t weights,
      const Words<4> &upper, const Words<4> &lower) const
  {
    CR_UNROLL
    for (int i = 0; i < SUMS; i += 2)
      add_byte_pairs (sums + i, weights,
          mask &
              __byte_perm (upper.w[i / 4], lower.w[i / 4],
                  pairing (i % 4 ^ first_byte, (i % 4 + 1) ^ first_byte)));
  }

  /* The value, not yet shifted down. */
  static CR_DEVICE int in_place (const int (&sums)[SUMS], int i)
  {
    return sums[2 * i] + 256 * sums[2 * i + 1];
  }

  CR_DEVICE int value (const int (&sums)[SUMS], int i) const
  {
    return in_place (sums, i) >> shift;
  }
};

/* Any layout with alpha, channel by channel. If WEIGHED, they are those of
 * cr_premultiplied. */
template <CrLayout LAYOUT, bool WEIGHED>
struct ChannelSums
{
  static constexpr int BYTES = cr_block_sample_bytes (LAYOUT),
                       CHANNELS = cr_layout_channels (LAYOUT),
                       N = 16 / BYTES * CHANNELS, SUMS = N;
  static constexpr bool IS_USUAL = false;

  const CrLayer layer;

  CR_DEVICE int tap (const Words<4> &block, int i) const
  {
    const int byte = i / CHANNELS * BYTES;
    const CrSample sample = BYTES == 8
        ? block.w[byte / 4] | (CrSample) block.w[(byte / 4 + 1) % 4] << 32
        : block.w[byte / 4] >> byte % 4 * 8;

    return WEIGHED ? cr_premultiplied (LAYOUT, &layer, sample, i % CHANNELS)
                   : (int) cr_channel (LAYOUT, &layer, sample, i % CHANNELS);
  }

  CR_DEVICE void add (int (&sums)[SUMS], uint32_t weights,
      const Words<4> &upper, const Words<4> &lower) const
  {
    CR_UNROLL
    for (int i = 0; i < SUMS; i++)
      sums[i] += (int16_t) weights * tap (upper, i) +
          ((int) weights >> 16) * tap (lower, i);
  }

  CR_DEVICE int value (const int (&sums)[SUMS], int i) const
  {
    return sums[i];
  }
};
