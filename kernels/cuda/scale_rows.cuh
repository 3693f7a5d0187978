/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The second half of the scale mixer for any layout: along the filtered rows,
 * into the slots. */
#pragma once

#include "cuda/scale_columns.cuh"

struct Scaler : ColumnFilter
{
  const SlotTile &slots;
  const CrPass &pass;
  const bool transposed;
  const int grid, shift_across;
  /* The source's columns that the tile needs. */
  int first = INT32_MAX, end = 0;

  CR_DEVICE
  Scaler (const CrTabledArgs &args, const CrItem &item, const SlotTile &slots,
      int index, const TileWindows &windows, bool words)
      : ColumnFilter (args, item.pass[index], windows, words), slots (slots),
        pass (item.pass[index]), transposed (item.transposed), grid (pass.grid),
        shift_across (
            transposed ? slots.height_shift (grid) : slots.width_shift (grid))
  {
    const bool folds = item.axis[index][0].scale.border > CR_BORDER_CLAMP;
    const int step = folds ? 1 : CR_MAX (windows.count[0] - 1, 1);

    CR_NO_UNROLL
    for (int i = 0; i < windows.count[0]; i += step) {
      CrWindow window = windows.at (0, i);

      first = CR_MIN (first, window.first);
      end = CR_MAX (end, window.first + window.count);
    }
  }

  CR_DEVICE int slot_offset (int across, int down) const
  {
    return transposed ? slots.offset (grid, down, across)
                      : slots.offset (grid, across, down);
  }

  /* Finishes one sample of a layer with alpha, or of a deep shrink. The plain
   * round marks those that the premultiplied round must put right. */
  template <int CHANNELS>
  CR_DEVICE void finish_sample (
      int across, int down, const int *sums, bool premultiplied) const
  {
    constexpr CrLayout LIKE = CHANNELS == 4 ? CR_LAYOUT_4_IN_4
        : CHANNELS == 2                     ? CR_LAYOUT_BYTE_AND_ALPHA
        : CHANNELS == 3                     ? CR_LAYOUT_BYTES_3
                                            : CR_LAYOUT_1_IN_2;
    int mark = args.room.marks + 4 + (down << shift_across) + across;
    int fine[CR_MAX_CHANNELS];

    CR_UNROLL
    for (int c = 0; c < CHANNELS; c++)
      fine[c] = premultiplied ? -1 : cr_scale_fine (sums[c], fraction_bits);
    if (premultiplied) {
      if (shared_at<uint8_t> (mark))
        cr_unpremultiply (LIKE, &layer, sums, fine);
    } else if (cr_layer_has_alpha (LIKE, &layer) &&
        (shared_at<uint8_t> (mark) = cr_needs_weighing (LIKE, &layer, fine))) {
      atomicAdd (&shared_at<int> (args.room.marks), 1);
    }

    CR_UNROLL
    for (int c = 0; c < CHANNELS; c++) {
      if (pass.channel[c].slot != CR_NO_SLOT &&
          (!premultiplied || fine[c] >= 0))
        slots.store (pass.channel[c].slot, slot_offset (across, down),
            cr_working_value (&pass.channel[c],
                cr_clamp_fine (CR_LAYOUT_4_IN_4, &layer, c, fine[c])));
    }
  }

  /* The same for a whole run, in one shift and one clamp a value. */
  template <int CHANNELS>
  CR_DEVICE void finish_run (
      int across, int down, int (&sums)[CR_SCALE_RUN][CHANNELS]) const
  {
    int offset = slot_offset (across, down),
        to_fine = CR_WEIGHT_BITS + fraction_bits - CR_FINE_BITS;

    CR_UNROLL
    for (int c = 0; c < CHANNELS; c++) {
      const CrRounding rounding = pass.channel[c];
      int most =
          cr_working_value (&rounding, (int) layer.max[c] << CR_FINE_BITS);
      int values[CR_SCALE_RUN];

      if (rounding.slot == CR_NO_SLOT)
        continue;
      CR_UNROLL
      for (int k = 0; k < CR_SCALE_RUN; k++) {
        int value = (sums[k][c] + (rounding.bias << to_fine)) >>
            (to_fine + rounding.drop);

        values[k] = CR_CLAMP (value, 0, most);
      }
      if (transposed) {
        slots.store (rounding.slot, offset, values);
        continue;
      }
      CR_UNROLL
      for (int k = 0; k < CR_SCALE_RUN; k++)
        slots.store (
            rounding.slot, offset + slots.offset (grid, 0, k), values[k]);
    }
  }

  /* Whether a run's alpha is all opaque, so that none of it needs weighing. */
  template <int CHANNELS>
  CR_DEVICE bool is_opaque (const int (&sums)[CR_SCALE_RUN][CHANNELS]) const
  {
    int opaque = (int) layer.alpha_max << (CR_WEIGHT_BITS + fraction_bits),
        differences = 0;

    CR_UNROLL
    for (int k = 0; k < CR_SCALE_RUN; k++)
      differences |=
          opaque ^ (layer.alpha_shift ? sums[k][CHANNELS - 1] : sums[k][0]);
    return differences == 0;
  }

  /* Rows beyond the output, and taps beyond a window, read what lies there. */
  template <int CHANNELS>
  CR_DEVICE void filter_runs (bool premultiplied) const
  {
    int across = threadIdx.x & ((1 << shift_across) - 1);
    bool has_alpha = CHANNELS % 2 == 0 && layer.alpha_max;

    if (across >= windows.count[0])
      return;

    CrWindow window = windows.at (0, across);

    CR_NO_UNROLL
    for (int down = (threadIdx.x >> shift_across) * CR_SCALE_RUN;
         down < windows.count[1];
         down += (blockDim.x >> shift_across) * CR_SCALE_RUN) {
      int from = origin + down * pitch + window.first * CHANNELS * 4;
      int sums[CR_SCALE_RUN][CHANNELS] = {};

      CR_NO_UNROLL
      for (int tap = 0; tap < window.count;
           tap += 2, from += 2 * CHANNELS * 4) {
        int two = *(const int *) (windows.weights (window) + tap);

        CR_UNROLL
        for (int i = 0; i < 2 * CR_SCALE_RUN; i++) {
          Words<CHANNELS> values = load_shared<CHANNELS> (
              shared_memory () + from + i / 2 * pitch + i % 2 * CHANNELS * 4);

          CR_UNROLL
          for (int c = 0; c < CHANNELS; c++)
            sums[i / 2][c] = (int) (sums[i / 2][c] +
                (i % 2 ? two >> 16 : (int16_t) two) * values.w[c]);
        }
      }

      if (!has_alpha || (!premultiplied && is_opaque (sums))) {
        finish_run (across, down, sums);
        CR_UNROLL
        for (int k = 0; has_alpha && k < CR_SCALE_RUN; k++)
          shared_at<uint8_t> (
              args.room.marks + 4 + ((down + k) << shift_across) + across) = 0;
        continue;
      }
      CR_NO_UNROLL
      for (int k = down; k < CR_MIN (down + CR_SCALE_RUN, windows.count[1]);
           k++) {
        finish_sample<CHANNELS> (across, k, sums[0], premultiplied);
        CR_UNROLL
        for (int i = CHANNELS; i < CR_SCALE_RUN * CHANNELS; i++)
          sums[i / CHANNELS - 1][i % CHANNELS] =
              sums[i / CHANNELS][i % CHANNELS];
      }
    }
  }

  /* Adds the piece's share to each sample's sums. */
  CR_DEVICE void filter_piece (bool premultiplied) const
  {
    int samples = windows.count[0] * windows.count[1],
        slices = (int) blockDim.x / samples;
    int sample = (int) threadIdx.x / slices, down = sample / windows.count[0];
    int drop = CR_WEIGHT_BITS - (premultiplied ? 0 : fraction_bits);

    if (sample >= samples)
      return;

    CrWindow window = windows.at (0, sample - down * windows.count[0]);
    int sums[CR_MAX_CHANNELS] = {};

    for (int x =
             CR_MAX (window.first, piece_first) + (int) threadIdx.x % slices;
         x < CR_MIN (window.first + window.count, piece_end); x += slices) {
      CR_UNROLL
      for (int c = 0; c < CR_MAX_CHANNELS; c++) {
        if (c < channels)
          sums[c] += windows.weights (window)[x - window.first] *
              (shared_at<int> (
                   origin + down * pitch + 4 * (x * channels + c)) >>
                  drop);
      }
    }
    CR_UNROLL
    for (int c = 0; c < CR_MAX_CHANNELS; c++) {
      if (c < channels)
        atomicAdd (&shared_at<int> (args.sums + 16 * sample + 4 * c), sums[c]);
    }
  }

  template <class Function>
  CR_DEVICE void with_channels (Function function) const
  {
    if (channels == 1)
      function (Constant<1>{});
    else if (channels == 2)
      function (Constant<2>{});
    else if (channels == 3)
      function (Constant<3>{});
    else
      function (Constant<4>{});
  }

  CR_DEVICE void filter_in_pieces (bool premultiply)
  {
    int sample = threadIdx.x, mine = args.sums + 16 * sample;
    int room =
        ((args.room.columns_bytes / windows.count[1] & ~31) / 4 - 7) / channels;
    bool has_sample = sample < windows.count[0] * windows.count[1];

    if (has_sample)
      shared_at<int4> (mine) = int4{};
    CR_NO_UNROLL
    for (piece_first = first; piece_first < end; piece_first = piece_end) {
      piece_end = CR_MIN (piece_first + room, end);
      filter_columns<true> (premultiply);
      filter_piece (premultiply);
      __syncthreads ();
    }
    if (!has_sample)
      return;

    int4 four = shared_at<int4> (mine);
    const int sums[4] = { four.x, four.y, four.z, four.w };

    with_channels ([&] (auto n) {
      finish_sample<decltype (n)::value> (sample % windows.count[0],
          sample / windows.count[0], sums, premultiply);
    });
  }

  CR_DEVICE void mix ()
  {
    CR_NO_UNROLL
    for (bool premultiply = false;; premultiply = true) {
      if (!premultiply && layer.alpha_max && threadIdx.x == 0)
        shared_at<int> (args.room.marks) = 0;
      if (args.deep) {
        filter_in_pieces (premultiply);
      } else {
        piece_first = first;
        piece_end = end;
        filter_columns<false> (premultiply);
        with_channels (
            [&] (auto n) { filter_runs<decltype (n)::value> (premultiply); });
      }
      __syncthreads ();
      if (premultiply || !layer.alpha_max)
        return;

      bool any_marked = shared_at<int> (args.room.marks);

      __syncthreads ();
      if (!any_marked)
        return;
    }
  }
};
