/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* How the writer's stages share out a tile: a thread keeps to one group of
 * samples across, and takes that in every few rows. */
#pragma once

#include "cuda/common/tile.cuh"

template <int SAMPLES>
struct Groups
{
  const Rect rect;
  const int pitch;
  int x, y, row_step; /* from the tile's corner */

  CR_DEVICE Groups (const Tile &tile, int grid)
      : rect (tile.on (grid)), pitch (tile.writer.grid[grid].pitch)
  {
    static_assert (SAMPLES == 2 || SAMPLES == 4 || SAMPLES == 8);
    const int shift =
        CR_MAX (tile.writer.grid[grid].tile_shift[0] - (SAMPLES / 4 + 1), 0);

    x = (int) (threadIdx.x & ((1 << shift) - 1)) * SAMPLES;
    y = x < rect.width ? (int) (threadIdx.x >> shift) : rect.height;
    row_step = (int) (blockDim.x >> shift);
  }

  /* Calls make (row, address). Add a slot's offset to the address. */
  template <class Make>
  CR_DEVICE void for_each (Make make) const
  {
    uint32_t address = shared_address () + y * pitch + 2 * x;

    CR_NO_UNROLL
    for (int row = y; row < rect.height;
         row += row_step, address += row_step * pitch)
      make (row, address);
  }
};

template <int SAMPLES>
CR_DEVICE Words<SAMPLES / 2>
load_slot (uint32_t address)
{
  return load_shared<SAMPLES / 2> (shared_pointer (address));
}

template <int N>
CR_DEVICE void
store_slot (uint32_t address, const Words<N> &words)
{
  store_aligned (shared_pointer (address), words);
}

CR_DEVICE bool
has_component (unsigned set, int component)
{
  return set >> component & 1;
}
