/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* A LayerScaler whose samples go to the slots. */
#pragma once

#include "cuda/scale_alpha.cuh"
#include "cuda/slots.cuh"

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
  const SlotSink sink = { slots, pass,
    slots.offset (grid, !transposed, transposed),
    slots.offset (grid, transposed, !transposed) };
  LayerScaler scaler (
      args.tables, layer, cr_pass_source (&pass, &args.src), args.room);

  CR_UNROLL
  for (int i = 0; i < 2; i++) {
    scaler.windows.find (i, item.axis[index][i].scale.windows,
        i == transposed ? box.left : box.top);
    scaler.windows.count[i] = i == transposed ? box.width : box.height;
    scaler.shift[i] =
        i == transposed ? slots.width_shift (grid) : slots.height_shift (grid);
  }
  if (layer.layout == CR_LAYOUT_BYTE_AND_ALPHA)
    scaler.mix_layout<CR_LAYOUT_BYTE_AND_ALPHA> (args.method[index], sink);
  else
    scaler.mix (args.method[index], sink);
}
