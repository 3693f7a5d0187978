/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Fills the chroma grid's slots from the pixels', as reference/subsample.h
 * defines it. */
#pragma once

#include "cuda/write/groups.cuh"
#include "reference/subsample.h"

/* Four chroma samples of one component, and the nine columns of pixels that
 * they take. */
struct ChromaGroup
{
  static constexpr int SAMPLES = 4;

  const uint8_t (&weights)[2][3];
  const int before; /* bytes from the first pixel to the one left of it */
  const int lone; /* which sample, if any, has no second pixel */
  uint32_t sums[SAMPLES] = {};

  CR_DEVICE void add_row (uint32_t address, int tap)
  {
    const uint32_t down = weights[1][tap + 1],
                   own = (weights[0][1] | weights[0][2] << 8) * down,
                   left = (weights[0][0] << 8) * down;
    Words<SAMPLES> pairs = load_slot<2 * SAMPLES> (address);
    uint32_t previous = shared_ref<uint32_t> (address + before);

    if (before == 0)
      previous <<= 16;
    CR_UNROLL
    for (int k = 0; k < SAMPLES; k++) {
      if (k == lone)
        pairs.w[k] = join_halves (pairs.w[k], pairs.w[k]);
      sums[k] = dot_2<false, false> (pairs.w[k], own,
          dot_2<false, false> (previous, left, (int) sums[k]));
      previous = pairs.w[k];
    }
  }

  CR_DEVICE Words<SAMPLES / 2> result () const
  {
    auto at = [this] (int k) { return cr_subsample_round ((int) sums[k]); };

    return { { join_halves (at (0), at (1)), join_halves (at (2), at (3)) } };
  }
};

CR_DEVICE void
subsample_tile (const Tile &tile)
{
  const CrWriter &writer = tile.writer;
  const CrSlotGrid &pixels = writer.grid[0], &chroma = writer.grid[1];
  const Rect from = tile.on (0);
  const Groups<ChromaGroup::SAMPLES> groups (tile, 1);
  const int x = 2 * groups.x,
            sub_y = pixels.tile_shift[1] - chroma.tile_shift[1];
  const int lone = from.width % 2 ? (from.width - x) / 2 : -1;

  groups.for_each ([&] (int row, uint32_t to) {
    const int y = row << sub_y;
    const uint32_t address = shared_address () + y * pixels.pitch + 2 * x;

    CR_NO_UNROLL
    for (int c = 0; c < CR_N_COMPONENTS; c++) {
      if (!has_component (writer.subsampled, c))
        continue;

      const uint32_t first = address + pixels.slot[c];
      ChromaGroup group = { writer.subsample_weights, from.left + x ? -4 : 0,
        lone };

      group.add_row (first, 0);
      if (sub_y)
        group.add_row (first + (y + 1 < from.height ? pixels.pitch : 0), 1);
      if (writer.margin[1])
        group.add_row (first - (from.top + y ? pixels.pitch : 0), -1);
      store_slot (to + chroma.slot[c], group.result ());
    }
  });
}
