/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The first half of the scale mixer: down the source's columns, straight from
 * memory. A thread filters one block for one row of the tile, whatever samples
 * its bytes belong to, and leaves the columns in shared memory in that order.
 *
 * A kind of column has N sums for a block. add () takes two rows, and keep ()
 * stores the result. */
#pragma once

#include "cuda/read/readers.cuh"
#include "cuda/scale/locate.cuh"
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

struct ByteColumns
{
  static constexpr int N = 16, START = 128;

  CR_DEVICE void add (int (&sums)[N], uint32_t weights, const Words<4> &upper,
      const Words<4> &lower) const
  {
    CR_UNROLL
    for (int i = 0; i < N; i += 2)
      add_byte_pairs (sums + i, weights,
          __byte_perm (
              upper.w[i / 4], lower.w[i / 4], pairing (i % 4, i % 4 + 1)));
  }

  /* cr_scale_round_column drops one byte. */
  CR_DEVICE void keep (const int (&sums)[N], ColumnPlace to) const
  {
    CR_UNROLL
    for (int half = 0; half < 2; half++) {
      Words<4> words;

      CR_UNROLL
      for (int i = 0; i < 4; i++)
        words.w[i] = __byte_perm (
            sums[8 * half + 2 * i], sums[8 * half + 2 * i + 1], 0x6521);
      to.put (half, words);
    }
  }
};

template <int N, class Round>
CR_DEVICE void
keep_ints (const int (&sums)[N], ColumnPlace to, Round round)
{
  CR_UNROLL
  for (int i = 0; i < N; i += 4)
    to.put (i / 4,
        { { (uint32_t) round (sums[i]), (uint32_t) round (sums[i + 1]),
            (uint32_t) round (sums[i + 2]), (uint32_t) round (sums[i + 3]) } });
}

/* Words are summed where they lie in their 16 bits, and as two bytes each. */
struct WordColumns
{
  static constexpr int N = 16, START = 0;

  const uint32_t mask;
  const int first_byte, drop;

  CR_DEVICE explicit WordColumns (const CrLayer &layer)
      : mask (__byte_perm (layer.max[0] << layer.shift[0], 0, 0x1100)),
        first_byte (layer.big_endian),
        drop (CR_WEIGHT_BITS - cr_scale_fraction_bits (&layer) +
            (int) layer.shift[0])
  {
  }

  CR_DEVICE void add (int (&sums)[N], uint32_t weights, const Words<4> &upper,
      const Words<4> &lower) const
  {
    CR_UNROLL
    for (int i = 0; i < N; i += 2)
      add_byte_pairs (sums + i, weights,
          mask &
              __byte_perm (upper.w[i / 4], lower.w[i / 4],
                  pairing (i % 4 ^ first_byte, (i % 4 + 1) ^ first_byte)));
  }

  CR_DEVICE void keep (const int (&sums)[N], ColumnPlace to) const
  {
    int words[N / 2];

    CR_UNROLL
    for (int i = 0; i < N / 2; i++)
      words[i] = sums[2 * i] + 256 * sums[2 * i + 1];
    keep_ints (words, to,
        [this] (int sum) { return (sum + (1 << (drop - 1))) >> drop; });
  }
};

/* Any layout with alpha, channel by channel. If WEIGHED, they are those of
 * cr_premultiplied, and their sums are kept unrounded. */
template <CrLayout LAYOUT, bool WEIGHED>
struct ChannelColumns
{
  static constexpr int BYTES = cr_block_sample_bytes (LAYOUT),
                       CHANNELS = cr_layout_channels (LAYOUT),
                       N = 16 / BYTES * CHANNELS, START = 0;

  const CrLayer &layer;

  CR_DEVICE int value (const Words<4> &block, int i) const
  {
    const int byte = i / CHANNELS * BYTES;
    const CrSample sample = BYTES == 8
        ? block.w[byte / 4] | (CrSample) block.w[(byte / 4 + 1) % 4] << 32
        : block.w[byte / 4] >> byte % 4 * 8;

    return WEIGHED ? cr_premultiplied (LAYOUT, &layer, sample, i % CHANNELS)
                   : (int) cr_channel (LAYOUT, &layer, sample, i % CHANNELS);
  }

  CR_DEVICE void add (int (&sums)[N], uint32_t weights, const Words<4> &upper,
      const Words<4> &lower) const
  {
    CR_UNROLL
    for (int i = 0; i < N; i++)
      sums[i] += (int16_t) weights * value (upper, i) +
          ((int) weights >> 16) * value (lower, i);
  }

  CR_DEVICE void keep (const int (&sums)[N], ColumnPlace to) const
  {
    keep_ints (sums, to, [this] (int sum) {
      return WEIGHED
          ? sum
          : cr_scale_round_column (sum, cr_scale_fraction_bits (&layer));
    });
  }
};

/* Some rows of a tile, and where their columns go. */
struct ColumnRows
{
  int first, count;
  uint32_t address;
  int pitch, block_bytes;
  bool has_runs;

  CR_DEVICE ColumnPlace place (int row, int block) const
  {
    if (!has_runs)
      return { address + row * pitch + block * block_bytes, CR_TURN_BYTES };
    return { address + (unsigned) row / CR_SCALE_RUN * pitch +
          (unsigned) row % CR_SCALE_RUN * CR_TURN_BYTES +
          block * block_bytes * (CR_ROUND_BYTES / CR_TURN_BYTES),
      CR_ROUND_BYTES };
  }
};

/* TAPS loads are under way at once. column_at (place) gives what reads a block
 * of any row there. */
template <int TAPS, bool IS_SHORT, class Columns, class ColumnAt>
CR_DEVICE void
filter_down (const Windows &windows, const ScalePlan &plan, ColumnRows rows,
    int thread, const Columns &columns, ColumnAt column_at)
{
  const int blocks = plan.blocks;

  CR_NO_UNROLL
  for (int i = thread; i < blocks * rows.count; i += blockDim.x) {
    const int row = plan.by_blocks.divide (i), block = i - row * blocks;
    const CrWindow window = windows.at (plan.windows[1], rows.first + row);
    const auto read = column_at (plan.first_place + 16 * block);
    const uint32_t *weights = windows.weights<uint32_t> (window);
    const int last = window.first + window.count - 1;
    int sums[Columns::N], y = window.first;

    CR_UNROLL
    for (int &sum : sums)
      sum = Columns::START;
    CR_NO_UNROLL
    do {
      Words<4> taps[TAPS];
      uint32_t pairs[TAPS / 2];

      /* A tap past the last has no weight, and reads that row again. */
      CR_UNROLL
      for (int j = 0; j < TAPS; j++) {
        taps[j] = read (j ? CR_MIN (y + j, last) : y);
        if (j % 2 == 0)
          pairs[j / 2] =
              j == 0 || IS_SHORT || y + j <= last ? weights[j / 2] : 0;
      }
      CR_UNROLL
      for (int j = 0; j < TAPS; j += 2)
        columns.add (sums, pairs[j / 2], taps[j], taps[j + 1]);
      y += TAPS;
      weights += TAPS / 2;
    } while (!IS_SHORT && y <= last);
    columns.keep (sums, rows.place (row, block));
  }
}

/* A block that is not one aligned load. */
static CR_DEVICE_CALL Words<4>
read_awkward_block (
    const CrLayer &layer, const CrSource &source, int place, int y)
{
  const BlockSource rows = { layer, source };

  if (rows.joins_alpha ())
    return rows.read_with_alpha (place, y);
  return load_words<4, false> (
      cr_row (&source.plane, y), place, source.plane.row_bytes);
}

/* The usual formats have loops for aligned blocks. The rest share one for any.
 */
template <bool IS_USUAL, class Columns>
CR_DEVICE void
filter_down (const Windows &windows, const CrScalePass &pass,
    const ScalePlan &plan, ColumnRows rows, int thread, const Columns &columns)
{
  const CrLayer &layer = pass.layer;
  const bool is_plain =
      plan.is_aligned && layer.layout != CR_LAYOUT_BYTE_AND_ALPHA;
  auto aligned_column = [&] (int place) {
    return [first = opaque (plan.source.plane.data + place),
               stride = plan.source.plane.stride] (int y) {
      return words_of (__ldca ((const uint4 *) rows_below (first, y, stride)));
    };
  };

  if constexpr (IS_USUAL) {
    if (is_plain && pass.has_short_windows)
      return filter_down<CR_WEIGHT_RUN, true> (
          windows, plan, rows, thread, columns, aligned_column);
    if (is_plain)
      return filter_down<6, false> (
          windows, plan, rows, thread, columns, aligned_column);
  }
  filter_down<2, false> (windows, plan, rows, thread, columns, [&] (int place) {
    return [&, place] (int y) {
      return !IS_USUAL && is_plain
          ? aligned_column (place) (y)
          : read_awkward_block (layer, plan.source, place, y);
    };
  });
}

CR_DEVICE void
filter_pass_down (const CrScaleArgs &args, int index)
{
  const CrScalePass &pass = args.pass[index];
  const ScalePlan &plan = scale_plan ().pass[index];
  const Windows windows (args);
  const int thread = thread_for_pass (index);
  const ColumnRows rows = { 0, plan.count[1],
    shared_address () + pass.columns_offset, pass.pitch,
    cr_column_block_bytes ((CrColumns) pass.columns),
    cr_scale_has_runs (&pass) };

  if (pass.columns == CR_COLUMNS_OF_BYTES)
    filter_down<true> (windows, pass, plan, rows, thread, ByteColumns{});
  else if (pass.columns == CR_COLUMNS_OF_WORDS)
    filter_down<true> (
        windows, pass, plan, rows, thread, WordColumns (pass.layer));
  else
    filter_down<false> (windows, pass, plan, rows, thread,
        ChannelColumns<CR_LAYOUT_4_IN_4, false>{ pass.layer });
}
