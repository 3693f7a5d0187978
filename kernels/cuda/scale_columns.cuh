/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The first half of the scale mixer for any layout. Threads filter down the
 * source's columns, eight bytes each and straight from memory, into rows of
 * integers in shared memory.
 *
 * In a DEEP shrink a tile has few samples with many taps each. Threads then
 * share the taps and add up their sums, and long rows are taken in pieces. */
#pragma once

#include "reference/scale.h"
#include "cuda/filter.cuh"
#include "cuda/scale_windows.cuh"
#include "cuda/slots.cuh"

struct ColumnFilter
{
  static constexpr int BLOCK_BYTES = 8;

  const CrTabledArgs &args;
  const CrLayer &layer;
  const bool words; /* a constant: whether the layout is 4_IN_4 */
  const CrLayout layout;
  const CrSource source;
  const int channels, bytes, fraction_bits;
  const TileWindows windows;
  /* The source's columns that are now filtered. */
  int piece_first = 0, piece_end = 0;
  int origin = 0, pitch = 0; /* of the filtered rows; origin is column 0's */

  CR_DEVICE
  ColumnFilter (const CrTabledArgs &args, const CrPass &pass,
      const TileWindows &windows, bool words)
      : args (args), layer (pass.layer), words (words),
        layout (words ? CR_LAYOUT_4_IN_4 : layer.layout),
        source (cr_pass_source (&pass, &args.src)),
        channels (cr_layout_channels (layout)),
        bytes (cr_layout_bytes (layout)),
        fraction_bits (cr_scale_fraction_bits (&layer)), windows (windows)
  {
  }

  /* Calls sum (task, window, first tap, end tap, sums) for each of `tasks` in
   * each row, and keeps the N sums. Taps are shared out in whole runs. */
  template <bool DEEP, int N, class Sum>
  CR_DEVICE void filter_down (int tasks, int n, int bits, Sum sum) const
  {
    int all = tasks * windows.count[1];
    int slices = DEEP ? CR_MAX ((int) blockDim.x / all, 1) : 1;
    float per_task = __fdividef (1, (float) tasks);

    CR_NO_UNROLL
    for (int i = threadIdx.x; i < all * slices; i += blockDim.x) {
      int line = divide (i, per_task), task = i - line * tasks;
      int slice = DEEP ? line / windows.count[1] : 0,
          row = line - slice * windows.count[1];
      CrWindow window = windows.at (1, row);
      int share = DEEP
          ? CR_CEIL_DIV (window.count, slices * CR_WEIGHT_RUN) * CR_WEIGHT_RUN
          : window.count;
      int *to = &shared_at<int> (args.room.columns + row * pitch) + task * n;
      int sums[N];

      CR_UNROLL
      for (int k = 0; k < N; k++)
        sums[k] = slice ? 0 : 1 << (CR_WEIGHT_BITS - bits - 1);
      sum (task, window, slice * share,
          CR_MIN ((slice + 1) * share, window.count), sums);

      CR_UNROLL
      for (int k = 0; k < N; k++) {
        if (DEEP && k < n)
          atomicAdd (to + k, sums[k]);
        sums[k] >>= CR_WEIGHT_BITS - bits;
        if (!DEEP && n % 4 && k < n)
          to[k] = sums[k];
      }
      CR_UNROLL
      for (int k = 0; !DEEP && n % 4 == 0 && k < N; k += 4)
        *(int4 *) (to + k) =
            int4{ sums[k], sums[k + 1], sums[k + 2], sums[k + 3] };
    }
  }

  /* Calls add (weights, upper, lower) for each two rows of a block. */
  template <bool DEEP, class Add>
  CR_DEVICE void read_blocks (
      int start, const CrWindow &window, int tap, int end_tap, Add add) const
  {
    const uint8_t *from = cr_row (&source.plane, window.first + tap) + start;
    int64_t stride = source.plane.stride;

    CR_UNROLL_BY (DEEP ? 2 : 1)
    for (; tap < end_tap;
         tap += CR_WEIGHT_RUN, from += CR_WEIGHT_RUN * stride) {
      uint2 four = *(const uint2 *) (windows.weights (window) + tap),
            rows[4] = {};

      CR_UNROLL
      for (int j = 0; j < 4; j++) {
        if (j == 0 || tap + j < end_tap)
          rows[j] = __ldca ((const uint2 *) (from + j * stride));
      }
      add (four.x, rows[0], rows[1]);
      add (four.y, rows[2], rows[3]);
    }
  }

  template <bool DEEP>
  CR_DEVICE void filter_byte_blocks (int start, int blocks) const
  {
    filter_down<DEEP, 8> (blocks, 8, 6,
        [&] (int block, const CrWindow &window, int tap, int end_tap,
            int *sums) {
          read_blocks<DEEP> (start + block * BLOCK_BYTES, window, tap, end_tap,
              [&] (uint32_t two, uint2 upper, uint2 lower) {
                add_tap_pair<4, true> (sums, two, upper.x, lower.x);
                add_tap_pair<4, true> (sums + 4, two, upper.y, lower.y);
              });
        });
  }

  /* `field (block, k)` gives each of a block's N values. */
  template <bool DEEP, int N, class Field>
  CR_DEVICE void filter_field_blocks (int start, int blocks, Field field) const
  {
    auto add_row = [&] (int weight, uint2 row, int *sums) {
      CR_UNROLL
      for (int k = 0; k < N; k++)
        sums[k] += weight * (int) field (row, k);
    };

    filter_down<DEEP, N> (blocks, N, fraction_bits,
        [&] (int block, const CrWindow &window, int tap, int end_tap,
            int *sums) {
          read_blocks<DEEP> (start + block * BLOCK_BYTES, window, tap, end_tap,
              [&] (uint32_t two, uint2 upper, uint2 lower) {
                add_row ((int16_t) two, upper, sums);
                add_row ((int) two >> 16, lower, sums);
              });
        });
  }

  template <bool DEEP>
  CR_DEVICE void filter_half_blocks (int start, int blocks) const
  {
    uint32_t order = layer.big_endian ? 0x2301 : 0x3210, shift = layer.shift[0],
             max = layer.max[0];

    filter_field_blocks<DEEP, 4> (start, blocks, [&] (uint2 block, int k) {
      return __byte_perm (k < 2 ? block.x : block.y, 0, order) >>
          (shift + k % 2 * 16) &
          max;
    });
  }

  /* Three channels of 10 bits, then one of 2. */
  template <bool DEEP>
  CR_DEVICE void filter_word_blocks (int start, int blocks) const
  {
    filter_field_blocks<DEEP, 8> (start, blocks, [&] (uint2 block, int k) {
      return (k < 4 ? block.x : block.y) >> k % 4 * 10 & 1023;
    });
  }

  /* For any layout, at any address. */
  template <bool DEEP>
  CR_DEVICE void filter_samples (bool premultiply) const
  {
    filter_down<DEEP, 4> (piece_end - piece_first, channels,
        premultiply ? 0 : fraction_bits,
        [&] (int x, const CrWindow &window, int tap, int end_tap, int *sums) {
          with_layout (layout, [&] (auto constant) {
            constexpr CrLayout LAYOUT = decltype (constant)::value;

            CR_UNROLL_BY (2)
            for (int j = tap; j < end_tap; j++) {
              CrSample sample = cr_read (
                  LAYOUT, &layer, &source, piece_first + x, window.first + j);

              CR_UNROLL
              for (int c = 0; c < cr_layout_channels (LAYOUT); c++)
                sums[c] += windows.weights (window)[j] *
                    (cr_layout_may_have_alpha (LAYOUT) && premultiply
                            ? cr_premultiplied (LAYOUT, &layer, sample, c)
                            : (int) cr_channel (LAYOUT, &layer, sample, c));
            }
          });
        });
  }

  /* Fills the rows for the columns from piece_first to piece_end. */
  template <bool DEEP>
  CR_DEVICE void filter_columns (bool premultiply)
  {
    uint32_t address = (uint32_t) (uintptr_t) source.plane.data;
    bool in_blocks = !premultiply && source.plane.stride % BLOCK_BYTES == 0 &&
        layout != CR_LAYOUT_BYTE_AND_ALPHA &&
        (words || layout != CR_LAYOUT_4_IN_4) &&
        (bytes == 3 || (address & (bytes - 1)) == 0);
    int start = piece_first * bytes,
        skew = in_blocks ? (address + start) % BLOCK_BYTES : 0;
    int blocks = CR_CEIL_DIV (piece_end * bytes - start + skew, BLOCK_BYTES);

    pitch = cr_scale_pitch (layout, piece_end - piece_first);
    origin = args.room.columns +
        4 * ((bytes == channels ? skew : skew / 2) - piece_first * channels);
    if (DEEP) {
      for (int i = 16 * threadIdx.x; i < pitch * windows.count[1];
           i += 16 * blockDim.x)
        shared_at<int4> (args.room.columns + i) = int4{};
      __syncthreads ();
    }

    if (!in_blocks)
      filter_samples<DEEP> (premultiply);
    else if (words)
      filter_word_blocks<DEEP> (start - skew, blocks);
    else if (bytes == channels)
      filter_byte_blocks<DEEP> (start - skew, blocks);
    else
      filter_half_blocks<DEEP> (start - skew, blocks);
    __syncthreads ();
  }
};
