/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The scale mixer. scale_bytes.cuh has the usual layouts, and this is for any.
 * For each pass, threads first filter down the source's columns, eight bytes
 * each and straight from memory, into rows of integers in shared memory. Then
 * they filter along those rows into the slots.
 *
 * In a DEEP shrink a tile has few samples with many taps each. Threads then
 * share the taps and add up their sums, and long rows are taken in pieces. */
#include "scale_sinks.cuh"
#include "write.cuh"

namespace {

constexpr int BLOCK_BYTES = 8;

template <bool DEEP>
struct Scaler
{
  const CrTabledArgs &args;
  const SlotTile &slots;
  const CrPass &pass;
  const CrLayer &layer;
  const CrLayout layout;
  const CrSource source;
  const bool transposed;
  const int grid, channels, bytes, fraction_bits;
  /* The tile's samples along the source's x and y. */
  const CrWindow *windows[2];
  int count[2], shift_across;
  /* The source's columns that the tile needs, and those now filtered. */
  int first, end, piece_first, piece_end;
  int origin, pitch; /* of the filtered rows; origin is that of column 0 */

  CR_DEVICE
  Scaler (const CrTabledArgs &args, const CrItem &item, const SlotTile &slots,
      int index)
      : args (args), slots (slots), pass (item.pass[index]), layer (pass.layer),
        layout (layer.layout), source (cr_pass_source (&pass, &args.src)),
        transposed (item.transposed), grid (pass.grid),
        channels (cr_layout_channels (layout)),
        bytes (cr_layout_bytes (layout)),
        fraction_bits (cr_scale_fraction_bits (&layer))
  {
    Box box = slots.within (grid);

    CR_UNROLL
    for (int i = 0; i < 2; i++) {
      windows[i] =
          cr_scale_window (&item, args.tables, index, i, box.left, box.top);
      count[i] = i == transposed ? box.width : box.height;
    }
    shift_across =
        transposed ? slots.height_shift (grid) : slots.width_shift (grid);

    int step = item.axis[index][0].scale.ordered ? CR_MAX (count[0] - 1, 1) : 1;

    first = INT32_MAX;
    end = 0;
    for (int i = 0; i < count[0]; i += step) {
      CrWindow window = load_window (windows[0] + i);

      first = CR_MIN (first, window.first);
      end = CR_MAX (end, window.first + window.count);
    }
  }

  CR_DEVICE const int16_t *weights (const CrWindow &window) const
  {
    return CR_TABLE (const int16_t, args.tables, window.weights);
  }

  /* Calls sum (task, window, first tap, end tap, sums) for each of `tasks` in
   * each row, and keeps the N sums. Taps are shared out in whole runs. */
  template <int N, class Sum>
  CR_DEVICE void filter_down (int tasks, int n, int bits, Sum sum) const
  {
    int all = tasks * count[1];
    int slices = DEEP ? CR_MAX ((int) blockDim.x / all, 1) : 1;
    float per_task = __fdividef (1, (float) tasks);

    CR_NO_UNROLL
    for (int i = threadIdx.x; i < all * slices; i += blockDim.x) {
      int line = divide (i, per_task), task = i - line * tasks;
      int slice = DEEP ? line / count[1] : 0, row = line - slice * count[1];
      CrWindow window = load_window (windows[1] + row);
      int share = DEEP
          ? CR_CEIL_DIV (window.count, slices * CR_WEIGHT_RUN) * CR_WEIGHT_RUN
          : window.count;
      int *to = &shared_at<int> (args.scratch + row * pitch) + task * n;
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
  template <class Add>
  CR_DEVICE void read_blocks (
      int start, const CrWindow &window, int tap, int end_tap, Add add) const
  {
    const uint8_t *from = cr_row (&source.plane, window.first + tap) + start;
    int64_t stride = source.plane.stride;

    CR_UNROLL_BY (DEEP ? 2 : 1)
    for (; tap < end_tap;
         tap += CR_WEIGHT_RUN, from += CR_WEIGHT_RUN * stride) {
      uint2 four = *(const uint2 *) (weights (window) + tap), rows[4] = {};

      CR_UNROLL
      for (int j = 0; j < 4; j++) {
        if (j == 0 || tap + j < end_tap)
          rows[j] = __ldca ((const uint2 *) (from + j * stride));
      }
      add (four.x, rows[0], rows[1]);
      add (four.y, rows[2], rows[3]);
    }
  }

  CR_DEVICE void filter_byte_blocks (int start, int blocks) const
  {
    filter_down<8> (blocks, 8, 6,
        [&] (int block, const CrWindow &window, int tap, int end_tap,
            int *sums) {
          read_blocks (start + block * BLOCK_BYTES, window, tap, end_tap,
              [&] (uint32_t two, uint2 upper, uint2 lower) {
                add_tap_pair<4, true> (sums, two, upper.x, lower.x);
                add_tap_pair<4, true> (sums + 4, two, upper.y, lower.y);
              });
        });
  }

  CR_DEVICE void filter_field_blocks (int start, int blocks) const
  {
    uint32_t order = layer.big_endian ? 0x2301 : 0x3210, shift = layer.shift[0],
             max = layer.max[0];
    auto add_row = [&] (int weight, uint2 row, int *sums) {
      CR_UNROLL
      for (int k = 0; k < 4; k++)
        sums[k] += weight *
            (int) (__byte_perm (k < 2 ? row.x : row.y, 0, order) >>
                    (shift + k % 2 * 16) &
                max);
    };

    filter_down<4> (blocks, 4, fraction_bits,
        [&] (int block, const CrWindow &window, int tap, int end_tap,
            int *sums) {
          read_blocks (start + block * BLOCK_BYTES, window, tap, end_tap,
              [&] (uint32_t two, uint2 upper, uint2 lower) {
                add_row ((int16_t) two, upper, sums);
                add_row ((int) two >> 16, lower, sums);
              });
        });
  }

  /* For any layout, at any address. */
  CR_DEVICE void filter_samples (bool premultiply) const
  {
    filter_down<4> (piece_end - piece_first, channels,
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
                sums[c] += weights (window)[j] *
                    (cr_layout_may_have_alpha (LAYOUT) && premultiply
                            ? cr_premultiplied (LAYOUT, &layer, sample, c)
                            : (int) cr_channel (LAYOUT, &layer, sample, c));
            }
          });
        });
  }

  /* Fills the rows for the columns from piece_first to piece_end. */
  CR_DEVICE void filter_columns (bool premultiply)
  {
    uint32_t address = (uint32_t) (uintptr_t) source.plane.data;
    bool in_blocks = !premultiply && source.plane.stride % BLOCK_BYTES == 0 &&
        layout != CR_LAYOUT_BYTE_AND_ALPHA && layout != CR_LAYOUT_4_IN_4 &&
        (bytes == 3 || (address & (bytes - 1)) == 0);
    int start = piece_first * bytes,
        skew = in_blocks ? (address + start) % BLOCK_BYTES : 0;
    int blocks = CR_CEIL_DIV (piece_end * bytes - start + skew, BLOCK_BYTES);

    pitch = cr_scale_pitch (layout, piece_end - piece_first);
    origin = args.scratch +
        4 * ((bytes == channels ? skew : skew / 2) - piece_first * channels);
    if (DEEP) {
      for (int i = 16 * threadIdx.x; i < pitch * count[1]; i += 16 * blockDim.x)
        shared_at<int4> (args.scratch + i) = int4{};
      __syncthreads ();
    }

    if (!in_blocks)
      filter_samples (premultiply);
    else if (bytes == channels)
      filter_byte_blocks (start - skew, blocks);
    else
      filter_field_blocks (start - skew, blocks);
    __syncthreads ();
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
    int mark = args.marks + 4 + (down << shift_across) + across;
    int fine[CR_MAX_CHANNELS];

    CR_UNROLL
    for (int c = 0; c < CHANNELS; c++)
      fine[c] = premultiplied ? -1 : cr_scale_fine (sums[c], fraction_bits);
    if (premultiplied) {
      if (shared_at<uint8_t> (mark))
        cr_unpremultiply (LIKE, &layer, sums, fine);
    } else if (cr_layer_has_alpha (LIKE, &layer) &&
        (shared_at<uint8_t> (mark) = cr_needs_weighing (LIKE, &layer, fine))) {
      atomicAdd (&shared_at<int> (args.marks), 1);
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

    if (across >= count[0])
      return;

    CrWindow window = load_window (windows[0] + across);

    CR_NO_UNROLL
    for (int down = (threadIdx.x >> shift_across) * CR_SCALE_RUN;
         down < count[1]; down += (blockDim.x >> shift_across) * CR_SCALE_RUN) {
      int from = origin + down * pitch + window.first * CHANNELS * 4;
      int sums[CR_SCALE_RUN][CHANNELS] = {};

      CR_NO_UNROLL
      for (int tap = 0; tap < window.count;
           tap += 2, from += 2 * CHANNELS * 4) {
        int two = *(const int *) (weights (window) + tap);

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
              args.marks + 4 + ((down + k) << shift_across) + across) = 0;
        continue;
      }
      CR_NO_UNROLL
      for (int k = down; k < CR_MIN (down + CR_SCALE_RUN, count[1]); k++) {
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
    int samples = count[0] * count[1], slices = (int) blockDim.x / samples;
    int sample = (int) threadIdx.x / slices, down = sample / count[0];
    int drop = CR_WEIGHT_BITS - (premultiplied ? 0 : fraction_bits);

    if (sample >= samples)
      return;

    CrWindow window = load_window (windows[0] + (sample - down * count[0]));
    int sums[CR_MAX_CHANNELS] = {};

    for (int x =
             CR_MAX (window.first, piece_first) + (int) threadIdx.x % slices;
         x < CR_MIN (window.first + window.count, piece_end); x += slices) {
      CR_UNROLL
      for (int c = 0; c < CR_MAX_CHANNELS; c++) {
        if (c < channels)
          sums[c] += weights (window)[x - window.first] *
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
    int room = ((args.scratch_bytes / count[1] & ~31) / 4 - 7) / channels;
    bool has_sample = sample < count[0] * count[1];

    if (has_sample)
      shared_at<int4> (mine) = int4{};
    CR_NO_UNROLL
    for (piece_first = first; piece_first < end; piece_first = piece_end) {
      piece_end = CR_MIN (piece_first + room, end);
      filter_columns (premultiply);
      filter_piece (premultiply);
      __syncthreads ();
    }
    if (!has_sample)
      return;

    int4 four = shared_at<int4> (mine);
    const int sums[4] = { four.x, four.y, four.z, four.w };

    with_channels ([&] (auto n) {
      finish_sample<decltype (n)::value> (
          sample % count[0], sample / count[0], sums, premultiply);
    });
  }

  CR_DEVICE void mix ()
  {
    CR_NO_UNROLL
    for (bool premultiply = false;; premultiply = true) {
      if (!premultiply && layer.alpha_max && threadIdx.x == 0)
        shared_at<int> (args.marks) = 0;
      if constexpr (DEEP) {
        filter_in_pieces (premultiply);
      } else {
        piece_first = first;
        piece_end = end;
        filter_columns (premultiply);
        with_channels (
            [&] (auto n) { filter_runs<decltype (n)::value> (premultiply); });
      }
      __syncthreads ();
      if (premultiply || !layer.alpha_max)
        return;

      bool any_marked = shared_at<int> (args.marks);

      __syncthreads ();
      if (!any_marked)
        return;
    }
  }
};

template <bool DEEP>
CR_DEVICE void
scale_tile (const CrTabledArgs &args)
{
  make_tabled_tile (
      args, [&] (const CrItem &item, const SlotTile &slots, int i) {
        Scaler<DEEP> (args, item, slots, i).mix ();
      });
}

} // namespace

CR_KERNEL (scale, CrTabledArgs, CR_MAX_THREADS, 4)
{
  scale_tile<false> (args);
}

CR_KERNEL (scale_deep, CrTabledArgs, CR_DEEP_THREADS, 2)
{
  scale_tile<true> (args);
}

CR_KERNEL (scale_bytes, CrTabledArgs, CR_MAX_THREADS, 4)
{
  make_tabled_tile (
      args, [&] (const CrItem &item, const SlotTile &slots, int i) {
        scale_bytes_to_slots (args, item, slots, i);
      });
}

CR_KERNEL (scale_planes, CrScalePlanesArgs, CR_MAX_THREADS, 4)
{
  scale_plane_tile (args);
}
