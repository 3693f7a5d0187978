/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Turns a grid's working values into codes, in place, by each component's
 * formula. */
#pragma once

#include "cuda/write/groups.cuh"

using SlotGroup = Words<CR_SLOT_GROUP / 2>;

/* weigh (k, offset) adds sample k's weighted working values to the offset. */
template <class Weigh>
CR_DEVICE SlotGroup
make_codes (const CrComponent &component, Weigh weigh)
{
  const uint32_t offset = opaque (component.offset);
  auto code = [&] (int k) {
    return (int32_t) weigh (k, offset) >> component.shift;
  };
  SlotGroup codes;

  CR_UNROLL
  for (int k = 0; k < CR_SLOT_GROUP; k += 2)
    codes.w[k / 2] = __vminu2 (
        saturate_halves (code (k), code (k + 1)), 0x10001u * component.max);
  return codes;
}

CR_DEVICE void
apply_matrix (const Tile &tile, int grid_index)
{
  const CrSlotGrid &grid = tile.writer.grid[grid_index];

  for_each_group (grid, [&] (uint32_t at) {
    uint32_t values[3][CR_SLOT_GROUP];

    CR_UNROLL
    for (int j = 0; j < 3; j++) {
      const SlotGroup group = load_slot<CR_SLOT_GROUP> (at + grid.slot[j]);

      CR_UNROLL
      for (int k = 0; k < CR_SLOT_GROUP; k++)
        values[j][k] = half_at (group, k);
    }
    CR_UNROLL
    for (int c = 0; c < 3; c++) {
      const CrComponent &component = tile.writer.component[c];
      const int32_t *w = component.weights;

      if (has_component (grid.mixed, c))
        store_slot (at + grid.slot[c],
            make_codes (component, [&] (int k, uint32_t sum) {
              CR_UNROLL
              for (int j = 0; j < 3; j++)
                sum = opaque (sum + w[j] * values[j][k]);
              return sum;
            }));
    }
  });
}

CR_DEVICE void
scale_component (const Tile &tile, int grid, int index)
{
  const CrComponent &component = tile.writer.component[index];
  const int slot = tile.writer.grid[grid].slot[index];

  for_each_group (tile.writer.grid[grid], [&] (uint32_t at) {
    const SlotGroup group = load_slot<CR_SLOT_GROUP> (at + slot);

    store_slot (at + slot, make_codes (component, [&] (int k, uint32_t offset) {
      return offset + (uint32_t) component.weights[0] * half_at (group, k);
    }));
  });
}

CR_DEVICE void
fill_component (const Tile &tile, int grid, int index, int code)
{
  const int slot = tile.writer.grid[grid].slot[index];
  const uint32_t both = 0x10001u * code;

  for_each_group (tile.writer.grid[grid], [&] (uint32_t at) {
    store_slot (at + slot, SlotGroup{ { both, both, both, both } });
  });
}

/* A thread has the same samples in all of these steps, so they need no barrier
 * between them. */
CR_DEVICE void
find_codes (const Tile &tile, int grid_index)
{
  const CrSlotGrid &grid = tile.writer.grid[grid_index];

  if (grid.mixed)
    apply_matrix (tile, grid_index);
  CR_NO_UNROLL
  for (int c = 0; (grid.scaled | grid.constant) >> c; c++) {
    const CrComponent &component = tile.writer.component[c];

    if (has_component (grid.scaled, c))
      scale_component (tile, grid_index, c);
    else if (has_component (grid.constant, c))
      fill_component (tile, grid_index, c, component.offset >> component.shift);
  }
}

/* The codes of a grid that shows nothing of the picture. */
CR_DEVICE void
fill_background (const Tile &tile, int grid, bool is_zeros)
{
  CR_NO_UNROLL
  for (int c = 0; c < CR_N_COMPONENTS; c++) {
    if (has_component (tile.writer.grid[grid].coded, c))
      fill_component (
          tile, grid, c, is_zeros ? 0 : tile.writer.component[c].background);
  }
}
