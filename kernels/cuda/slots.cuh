/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* A block's tile of the output, whose working values wait in shared memory
 * between a mixer and the writer. */
#pragma once

#include "cuda/stage.cuh"

/* Which item of a batch this block works on. The first saves a division. */
CR_DEVICE int
item_number (const CrWriter &writer)
{
  return (int) blockIdx.x < writer.columns ? 0
                                           : (int) blockIdx.x / writer.columns;
}

struct SlotTile
{
  const CrWriter &writer;
  const CrGrid *grids;
  const int column, row, item;

  CR_DEVICE
  SlotTile (const CrWriter &writer, const CrGrid *grids, int item,
      int row = blockIdx.y)
      : writer (writer), grids (grids),
        column (blockIdx.x - item * writer.columns), row (row), item (item)
  {
  }

  CR_DEVICE int width_shift (int grid) const
  {
    return writer.width_shift - grid;
  }

  CR_DEVICE int height_shift (int grid) const
  {
    return writer.height_shift -
        (grid ? writer.output.layer[1].layer.sub_y : 0);
  }

  /* The tile on a grid. It may reach beyond the output. */
  CR_DEVICE Box on (int grid) const
  {
    return { column << width_shift (grid), row << height_shift (grid),
      1 << width_shift (grid), 1 << height_shift (grid) };
  }

  /* The same, less what lies beyond. */
  CR_DEVICE Box within (int grid) const
  {
    Box box = on (grid);

    box.width = CR_MIN (box.width, grids[grid].width - box.left);
    box.height = CR_MIN (box.height, grids[grid].height - box.top);
    return box;
  }

  /* Of sample (x, y) of the tile, from the start of any slot of that grid. */
  CR_DEVICE int offset (int grid, int x, int y) const
  {
    return y * writer.slot_pitch[grid] + 2 * x;
  }

  CR_DEVICE void store (int slot, int offset, int value) const
  {
    store_slot (
        shared_address () + writer.slot_offset[slot] + offset, { value });
  }

  CR_DEVICE void store (
      int slot, int offset, const int (&values)[CR_GROUP]) const
  {
    store_slot (shared_address () + writer.slot_offset[slot] + offset, values);
  }

  /* For both grids. */
  CR_DEVICE CrRegion region (const CrMesh &mesh, const uint8_t *tables) const
  {
    /* Chroma's edges are up to twice as soft. */
    const int doubt = writer.output.n_grids > 1 ? 2 * CR_WHOLE : 0;
    CrRegion region;

    if (!mesh.shift)
      return affine_region (grids[0], within (0), doubt);
    bent_box (mesh, tables, grids[0], CrPass{}, within (0), { 0, 0 }, { 0, 0 },
        region);
    return region;
  }
};

#define CR_CALL_WITH_CONSTANT(value, function) function (Constant<value>{})

/* Calls `function` with the layout as a Constant. */
template <class Function>
CR_DEVICE void
with_layout (CrLayout layout, Function function)
{
  CR_WITH_LAYOUT (layout, CR_CALL_WITH_CONSTANT, function)
}
