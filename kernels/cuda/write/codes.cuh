/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Turns a grid's working values into codes, in place, by each component's
 * formula. */
#pragma once

#include "cuda/write/groups.cuh"

using SlotGroup = Words<CR_SLOT_GROUP / 2>;

/* One component's formula, in registers. With HIGH_BYTES it gives codes of 8
 * bits in the upper byte of their 16, which saves an instruction in four. */
template <bool HIGH_BYTES = false>
struct Formula
{
  uint32_t weights[3], offset, limits;
  int shift;

  static CR_DEVICE Formula of (const CrComponent &component)
  {
    const int32_t *w = component.weights;

    return { { opaque (w[0]), opaque (w[1]), opaque (w[2]) },
      opaque (component.offset), opaque (0x10001u * component.max),
      (int) opaque (component.shift - 8 * HIGH_BYTES) };
  }

  CR_DEVICE uint32_t two_codes (uint32_t low_sum, uint32_t high_sum) const
  {
    const uint32_t pair = saturate_halves (
        (int32_t) low_sum >> shift, (int32_t) high_sum >> shift);

    return HIGH_BYTES ? pair : __vminu2 (pair, limits);
  }

  /* From the working values of INPUTS slots. A formula that is ALONE in taking
   * them need not cut out their low halves: it takes the high ones' sum away
   * from that of whole words. */
  template <bool ALONE = false, int INPUTS, int N>
  CR_DEVICE Words<N> apply (const Words<N> (&values)[INPUTS]) const
  {
    Words<N> codes;

    CR_UNROLL
    for (int i = 0; i < N; i++) {
      uint32_t low = ALONE ? 0x10001u * offset : offset, high = offset;

      CR_UNROLL
      for (int j = 0; j < INPUTS; j++) {
        low = opaque (low +
            weights[j] * (ALONE ? values[j].w[i] : half_at (values[j], 2 * i)));
        high = opaque (high + weights[j] * half_at (values[j], 2 * i + 1));
      }
      codes.w[i] = two_codes (ALONE ? low - (high << 16) : low, high);
    }
    return codes;
  }
};

CR_DEVICE void
apply_matrix (const Tile &tile, int grid_index)
{
  const CrSlotGrid &grid = tile.writer.grid[grid_index];

  for_each_group (grid, [&] (uint32_t at) {
    SlotGroup values[3];

    CR_UNROLL
    for (int j = 0; j < 3; j++)
      values[j] = load_slot<CR_SLOT_GROUP> (at + grid.slot[j]);
    CR_UNROLL
    for (int c = 0; c < 3; c++) {
      if (has_component (grid.mixed, c))
        store_slot (at + grid.slot[c],
            Formula<>::of (tile.writer.component[c]).apply<true> (values));
    }
  });
}

CR_DEVICE void
scale_component (const Tile &tile, int grid, int index)
{
  const Formula<> formula = Formula<>::of (tile.writer.component[index]);
  const int slot = tile.writer.grid[grid].slot[index];

  for_each_group (tile.writer.grid[grid], [&] (uint32_t at) {
    const SlotGroup own[] = { load_slot<CR_SLOT_GROUP> (at + slot) };

    store_slot (at + slot, formula.apply (own));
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
find_codes (const Tile &tile, int grid_index, unsigned components)
{
  const CrSlotGrid &grid = tile.writer.grid[grid_index];
  const unsigned scaled = grid.scaled & components,
                 constant = grid.constant & components;

  if (grid.mixed & components)
    apply_matrix (tile, grid_index);
  CR_NO_UNROLL
  for (int c = 0; (scaled | constant) >> c; c++) {
    const CrComponent &component = tile.writer.component[c];

    if (has_component (scaled, c))
      scale_component (tile, grid_index, c);
    else if (has_component (constant, c))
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
