/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* A ByteScaler on a whole block, which also weighs colour by alpha. Its Sink
 * has replace (across, down, channel, fine) too. */
#pragma once

#include "scale_bytes.cuh"

struct LayerScaler : ByteScaler
{
  const CrLayer &layer;
  const CrScaleRoom room;

  CR_DEVICE
  LayerScaler (const uint8_t *tables, const CrLayer &layer,
      const CrPlane &plane, CrScaleRoom room)
      : ByteScaler ({ tables, {}, {} }, plane.data, plane.stride, room.columns,
            threadIdx.x, blockDim.x),
        layer (layer), room (room)
  {
  }

  CR_DEVICE uint8_t &mark (int across, int down) const
  {
    return shared_at<uint8_t> (room.marks + 4 + (across << shift[1]) + down);
  }

  /* Marks the samples that weigh () must put right. */
  template <int START, int RUN>
  CR_DEVICE void mark_translucent (
      int across, int down, const int (&sums)[RUN][4]) const
  {
    constexpr int OPAQUE = START + (255 << (CR_FINE_BITS + BELOW_FINE));
    uint32_t marks = 0;
    int differences = 0;

    CR_UNROLL
    for (int k = 0; k < RUN; k++)
      differences |= OPAQUE ^ (layer.alpha_shift ? sums[k][3] : sums[k][0]);
    CR_UNROLL
    for (int k = 0; differences && k < RUN; k++) {
      const int fine[4] = { cr_scale_fine (sums[k][0] - START, 6), 0, 0,
        cr_scale_fine (sums[k][3] - START, 6) };

      if (down + k < windows.count[1] &&
          cr_needs_weighing (CR_LAYOUT_BYTES_4, &layer, fine))
        marks |= 1 << 8 * k;
    }
    *(Unsigned<RUN> *) &mark (across, down) = (Unsigned<RUN>) marks;
    if (marks)
      shared_at<int> (room.marks) = 1;
  }

  /* Filters rows from `top` on with colour times alpha, which needs 32 bits. */
  CR_DEVICE void premultiply_down (int top, int rows) const
  {
    const int span = end - first, alpha = layer.alpha_shift ? 3 : 0;
    const float per_column = __fdividef (1, (float) span);

    CR_NO_UNROLL
    for (int i = threadIdx.x; i < span * rows; i += blockDim.x) {
      int row = divide (i, per_column), x = first + i - row * span;
      CrWindow window = windows.at (1, top + row);
      int sums[4] = {};

      CR_UNROLL_BY (4)
      for (int j = 0; j < window.count; j++) {
        uint32_t sample = __ldca (
            (const uint32_t *) (source + (window.first + j) * stride) + x);
        int weight =
            windows.weights (window)[j] * (int) (sample >> 8 * alpha & 0xff);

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
  CR_DEVICE void weigh (const Sink &sink) const
  {
    const CrWindow &window = own;
    const int across = lane, span = end - first;
    const int most_rows = room.columns_bytes / (16 * span);

    CR_NO_UNROLL
    for (int top = 0; top < windows.count[1]; top += most_rows) {
      int rows = CR_MIN (most_rows, windows.count[1] - top);

      premultiply_down (top, rows);
      __syncthreads ();
      CR_NO_UNROLL
      for (int row = threadIdx.x >> shift[0];
           across < windows.count[0] && row < rows;
           row += blockDim.x >> shift[0]) {
        int from = room.columns + 16 * (row * span + window.first - first);
        int sums[4] = {}, fine[4] = { -1, -1, -1, -1 };

        if (!mark (across, top + row))
          continue;
        CR_NO_UNROLL
        for (int j = 0; j < window.count; j++) {
          Words<4> column = words_of (shared_at<uint4> (from + 16 * j));
          int weight = windows.weights (window)[j];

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

  template <class Sink>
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
      if constexpr (CHANNELS == 4) {
        if (scaler.layer.alpha_max)
          scaler.mark_translucent<START> (across, down, sums);
      }
    }
  };

  /* Ends with a barrier. */
  template <class Sink>
  CR_DEVICE void mix (const CrScaleMethod &method, const Sink &sink)
  {
    /* A layout of whole bytes counts them from 0. */
    with_bytes (layer.layout + 1, [&] (auto n) {
      constexpr int CHANNELS = decltype (n)::value;

      start (CHANNELS, CHANNELS == 4 && method.spaces);
      if (CHANNELS == 4 && threadIdx.x == 0)
        shared_at<int> (room.marks) = 0;
      wait_for_earlier_kernel ();
      down<CHANNELS> (method.longest);
      __syncthreads ();
      across<CHANNELS> (MarkingSink<Sink>{ *this, sink });
    });
    __syncthreads ();
    if (!layer.alpha_max)
      return;

    bool any_marked = shared_at<int> (room.marks);

    /* The next pass clears that word. */
    __syncthreads ();
    if (any_marked)
      weigh (sink);
  }
};
