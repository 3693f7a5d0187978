/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* A ByteScaler on a whole block, which also weighs colour by alpha. Its Sink
 * has replace (across, down, channel, fine) too. */
#pragma once

#include "cuda/scale_bytes.cuh"
#include "cuda/stage.cuh"

struct LayerScaler : ByteScaler
{
  const CrLayer &layer;
  const CrSource planes;
  const CrScaleRoom room;

  CR_DEVICE
  LayerScaler (const uint8_t *tables, const CrLayer &layer,
      const CrSource &planes, CrScaleRoom room)
      : ByteScaler ({ tables, {}, {} }, planes.plane.data, planes.plane.stride,
            room.columns, threadIdx.x, blockDim.x),
        layer (layer), planes (planes), room (room)
  {
  }

  CR_DEVICE uint8_t &mark (int across, int down) const
  {
    return shared_at<uint8_t> (room.marks + 4 + (across << shift[1]) + down);
  }

  /* Marks the samples that weigh () must put right. */
  template <CrLayout LAYOUT, int START, int RUN, int CHANNELS>
  CR_DEVICE void mark_translucent (
      int across, int down, const int (&sums)[RUN][CHANNELS]) const
  {
    constexpr int OPAQUE = START + (255 << (CR_FINE_BITS + BELOW_FINE)),
                  LAST = CHANNELS - 1;
    uint32_t marks = 0;
    int differences = 0;

    CR_UNROLL
    for (int k = 0; k < RUN; k++)
      differences |= OPAQUE ^ (layer.alpha_shift ? sums[k][LAST] : sums[k][0]);
    CR_UNROLL
    for (int k = 0; differences && k < RUN; k++) {
      int fine[CHANNELS];

      make_group<true> (
          fine, [&] (int c) { return cr_scale_fine (sums[k][c] - START, 6); });
      if (down + k < windows.count[1] &&
          cr_needs_weighing (LAYOUT, &layer, fine))
        marks |= 1 << 8 * k;
    }
    *(Unsigned<RUN> *) &mark (across, down) = (Unsigned<RUN>) marks;
    if (marks)
      shared_at<int> (room.marks) = 1;
  }

  template <CrLayout LAYOUT>
  CR_DEVICE uint32_t read (int x, int y) const
  {
    if (LAYOUT == CR_LAYOUT_BYTES_4)
      return __ldca ((const uint32_t *) (source + y * stride) + x);
    /* The tile's columns may start before the row. */
    return (uint32_t) cr_read (LAYOUT, &layer, &planes, CR_MAX (x, 0), y);
  }

  /* Filters rows from `top` on with colour times alpha, which needs 32 bits. */
  template <CrLayout LAYOUT>
  CR_DEVICE void premultiply_down (int top, int rows) const
  {
    constexpr int CHANNELS = cr_layout_channels (LAYOUT);
    const int span = end - first, alpha = layer.alpha_shift ? CHANNELS - 1 : 0;
    const float per_column = __fdividef (1, (float) span);

    CR_NO_UNROLL
    for (int i = threadIdx.x; i < span * rows; i += blockDim.x) {
      int row = divide (i, per_column), x = first + i - row * span;
      CrWindow window = windows.at (1, top + row);
      int sums[CHANNELS] = {};
      Words<CHANNELS> column;

      CR_UNROLL_BY (CHANNELS)
      for (int j = 0; j < window.count; j++) {
        uint32_t sample = read<LAYOUT> (x, window.first + j);
        int weight =
            windows.weights (window)[j] * (int) (sample >> 8 * alpha & 0xff);

        CR_UNROLL
        for (int c = 0; c < CHANNELS; c++)
          sums[c] +=
              weight * (c == alpha ? 256 : (int) (sample >> 8 * c & 0xff));
      }
      make_group<true> (
          column.w, [&] (int c) { return cr_scale_round_column (sums[c], 0); });
      store_aligned (
          shared_memory () + room.columns + 4 * CHANNELS * i, column);
    }
  }

  template <CrLayout LAYOUT, class Sink>
  CR_DEVICE void weigh (const Sink &sink) const
  {
    constexpr int CHANNELS = cr_layout_channels (LAYOUT), BYTES = 4 * CHANNELS;
    const CrWindow &window = own;
    const int across = lane, span = end - first;
    const int most_rows = room.columns_bytes / (BYTES * span);

    CR_NO_UNROLL
    for (int top = 0; top < windows.count[1]; top += most_rows) {
      int rows = CR_MIN (most_rows, windows.count[1] - top);

      premultiply_down<LAYOUT> (top, rows);
      __syncthreads ();
      CR_NO_UNROLL
      for (int row = threadIdx.x >> shift[0];
           across < windows.count[0] && row < rows;
           row += blockDim.x >> shift[0]) {
        int from = room.columns + BYTES * (row * span + window.first - first);
        int sums[CHANNELS] = {}, fine[4] = { -1, -1, -1, -1 };

        if (!mark (across, top + row))
          continue;
        CR_NO_UNROLL
        for (int j = 0; j < window.count; j++) {
          Words<CHANNELS> column =
              load_shared<CHANNELS> (shared_memory () + from + BYTES * j);
          int weight = windows.weights (window)[j];

          CR_UNROLL
          for (int c = 0; c < CHANNELS; c++)
            sums[c] = (int) (sums[c] + weight * column.w[c]);
        }
        cr_unpremultiply (LAYOUT, &layer, sums, fine);
        CR_UNROLL
        for (int c = 0; c < CHANNELS; c++) {
          if (fine[c] >= 0)
            sink.replace (across, top + row, c,
                cr_clamp_fine (LAYOUT, &layer, c, fine[c]));
        }
      }
      __syncthreads ();
    }
  }

  template <CrLayout LAYOUT, class Sink>
  struct MarkingSink
  {
    static constexpr int START = Sink::START;

    const LayerScaler &scaler;
    const Sink &sink;

    template <int RUN, int CHANNELS>
    CR_DEVICE void store (
        int across, int down, const int (&sums)[RUN][CHANNELS]) const
    {
      sink.store (across, down, sums);
      if constexpr (cr_layout_may_have_alpha (LAYOUT)) {
        if (scaler.layer.alpha_max)
          scaler.mark_translucent<LAYOUT, START> (across, down, sums);
      }
    }
  };

  template <bool SUBSAMPLED>
  CR_DEVICE void down_with_alpha ()
  {
    filter_down<2, 4, 2> ([this] (int byte) {
      return [this, x = first + byte / 2] (
                 int y) { return read_with_alpha<SUBSAMPLED> (planes, x, y); };
    });
  }

  /* Ends with a barrier. */
  template <CrLayout LAYOUT, class Sink>
  CR_DEVICE void mix_layout (const CrScaleMethod &method, const Sink &sink)
  {
    constexpr int CHANNELS = cr_layout_channels (LAYOUT);
    constexpr bool JOINS_ALPHA = LAYOUT == CR_LAYOUT_BYTE_AND_ALPHA,
                   MAY_WEIGH = cr_layout_may_have_alpha (LAYOUT);

    start (CHANNELS, CHANNELS == 4 && method.spaces, JOINS_ALPHA);
    if (MAY_WEIGH && threadIdx.x == 0)
      shared_at<int> (room.marks) = 0;
    wait_for_earlier_kernel ();
    if constexpr (!JOINS_ALPHA)
      down<CHANNELS> (method.longest);
    else if (layer.sub_x)
      down_with_alpha<true> ();
    else
      down_with_alpha<false> ();
    __syncthreads ();
    across<CHANNELS> (MarkingSink<LAYOUT, Sink>{ *this, sink });
    __syncthreads ();

    if constexpr (MAY_WEIGH) {
      if (!layer.alpha_max)
        return;

      bool any_marked = shared_at<int> (room.marks);

      /* The next pass clears that word. */
      __syncthreads ();
      if (any_marked)
        weigh<LAYOUT> (sink);
    }
  }

  /* For a layout of whole bytes. */
  template <class Sink>
  CR_DEVICE void mix (const CrScaleMethod &method, const Sink &sink)
  {
    /* Those count their bytes from 0. */
    with_bytes (layer.layout + 1, [&] (auto n) {
      mix_layout<CrLayout (decltype (n)::value - 1)> (method, sink);
    });
  }
};
