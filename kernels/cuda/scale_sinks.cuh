/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Where a LayerScaler's samples go: to the slots, or, where each plane of the
 * source gives the same plane of the output, to a tile of finished bytes. */
#pragma once

#include "scale_alpha.cuh"
#include "slots.cuh"

struct SlotSink
{
  static constexpr int START = 0;

  const SlotTile &slots;
  const CrPass &pass;
  const int per_across, per_down; /* bytes in a slot */

  template <int RUN, int CHANNELS>
  CR_DEVICE void store (
      int across, int down, const int (&sums)[RUN][CHANNELS]) const
  {
    CR_UNROLL
    for (int c = 0; c < CHANNELS; c++) {
      const CrRounding rounding = pass.channel[c];

      if (rounding.slot == CR_NO_SLOT)
        continue;
      CR_UNROLL
      for (int k = 0; k < RUN; k++)
        slots.store (rounding.slot, across * per_across + (down + k) * per_down,
            working_byte (rounding, sums[k][c]));
    }
  }

  CR_DEVICE void replace (int across, int down, int channel, int fine) const
  {
    const CrRounding &rounding = pass.channel[channel];

    if (rounding.slot != CR_NO_SLOT)
      slots.store (rounding.slot, across * per_across + down * per_down,
          cr_working_value (&rounding, fine));
  }
};

CR_DEVICE void
scale_bytes_to_slots (const CrTabledArgs &args, const CrItem &item,
    const SlotTile &slots, int index)
{
  const CrPass &pass = item.pass[index];
  const CrLayer layer = pass.layer;
  const bool transposed = item.transposed;
  const int grid = pass.grid;
  const Box box = slots.within (grid);
  LayerScaler scaler (args.tables, layer,
      cr_plane_part (&args.src.plane[layer.plane], &pass.part),
      { args.marks, args.scratch, args.scratch_bytes });

  CR_UNROLL
  for (int i = 0; i < 2; i++) {
    scaler.windows.find (i, item.axis[index][i].scale.windows,
        i == transposed ? box.left : box.top);
    scaler.windows.count[i] = i == transposed ? box.width : box.height;
    scaler.shift[i] =
        i == transposed ? slots.width_shift (grid) : slots.height_shift (grid);
  }
  scaler.mix ({ args.longest[index], false },
      SlotSink{ slots, pass, slots.offset (grid, !transposed, transposed),
          slots.offset (grid, transposed, !transposed) });
}

/* Puts two values, clamped to bytes, below the low half of `above`. */
CR_DEVICE uint32_t
push_bytes (uint32_t above, int high, int low)
{
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 720
  asm("cvt.pack.sat.u8.s32.b32 %0, %1, %2, %0;"
      : "+r"(above)
      : "r"(high), "r"(low));
  return above;
#else
  return above << 16 | CR_CLAMP (high, 0, 255) << 8 | CR_CLAMP (low, 0, 255);
#endif
}

/* The tile lies at the start of shared memory, as it will in the output. */
struct PlaneSink
{
  static constexpr int BITS = BELOW_FINE + CR_FINE_BITS,
                       START = 1 << (BITS - 1);

  const bool transposed;
  const int pitch;

  template <int RUN, int CHANNELS>
  CR_DEVICE void store (
      int across, int down, const int (&sums)[RUN][CHANNELS]) const
  {
    constexpr int BYTES = RUN * CHANNELS;
    using Sample = Unsigned<CHANNELS>;
    auto code = [&] (int i) {
      return sums[i % BYTES / CHANNELS][i % CHANNELS] >> BITS;
    };
    int at = transposed ? across * pitch + down * CHANNELS
                        : down * pitch + across * CHANNELS;
    Words<CR_CEIL_DIV (BYTES, 4)> words;

    CR_UNROLL
    for (int i = 0; i < BYTES; i += 4)
      words.w[i / 4] = push_bytes (
          push_bytes (0, code (i + 3), code (i + 2)), code (i + 1), code (i));
    if (RUN > 1 && transposed)
      return store_aligned (shared_memory () + at, words);
    CR_UNROLL
    for (int i = 0; i < BYTES; i += CHANNELS)
      shared_at<Sample> (at + i / CHANNELS * pitch) =
          (Sample) (words.w[i / 4] >> i % 4 * 8);
  }

  CR_DEVICE void replace (int across, int down, int channel, int fine) const
  {
    shared_at<uint8_t> (channel +
        (transposed ? across * pitch + down * 4 : down * pitch + across * 4)) =
        (uint8_t) CR_ROUND_FINE (fine);
  }
};

CR_DEVICE void
scale_plane_tile (const CrScalePlanesArgs &args)
{
  int row;
  const CrScalePlane &plane =
      args.plane[find_plane (args.first_block_row, row)];
  const bool transposed = args.transposed;
  const CrLayer layer = plane.layer;
  LayerScaler scaler (args.tables, layer, plane.src, args.room);
  int (&count)[2] = scaler.windows.count, start[2];

  CR_UNROLL
  for (int i = 0; i < 2; i++) {
    scaler.shift[i] = plane.shift[i];
    start[i] = (i ? row : (int) blockIdx.x) << scaler.shift[i];
    count[i] = CR_MIN (plane.size[i] - start[i], 1 << scaler.shift[i]);
    scaler.windows.find (i, plane.windows[i], start[i]);
  }
  if (count[0] <= 0)
    return wait_for_earlier_kernel ();

  const int pitch = plane.pitch;

  scaler.mix (plane.method, PlaneSink{ transposed, pitch });

  const int lanes_shift = plane.lanes_shift, bytes = plane.bytes;
  const int x = 16 * (threadIdx.x & ((1 << lanes_shift) - 1));
  const int left = (transposed ? start[1] : start[0]) * bytes,
            top = transposed ? start[0] : start[1],
            rows = transposed ? count[0] : count[1];
  const uint32_t kept = plane.kept, padding = plane.padding;
  CrPlane to = plane.dst;

  to.row_bytes = left + (transposed ? count[1] : count[0]) * bytes;
  CR_NO_UNROLL
  for (int y = threadIdx.x >> lanes_shift; y < rows;
       y += blockDim.x >> lanes_shift) {
    Words<4> words = words_of (shared_at<uint4> (y * pitch + x));

    CR_UNROLL
    for (int i = 0; i < 4; i++)
      words.w[i] = (words.w[i] & kept) | padding;
    store_words (to, top + y, left + x, words);
  }
}
