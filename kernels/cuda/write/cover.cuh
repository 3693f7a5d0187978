/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Lays a grid's codes over the background, in place, where a tile holds an edge
 * of the picture. */
#pragma once

#include "cuda/write/groups.cuh"
#include "reference/write.h"

/* What fixes each sample's coverage. */
struct Outline
{
  const CrGrid *grids;
  const CrMesh &mesh;
  const uint8_t *tables;

  /* cr_coverage for N samples side by side, within one cell of any mesh. Most
   * are far from an edge, and then the result tells which side they are on. */
  template <int N>
  CR_DEVICE CrRegion find_coverage (
      int grid_index, int x, int y, int (&coverage)[N]) const
  {
    const CrGrid &grid = grids[grid_index];

    if (mesh.shift) {
      const int region = cr_patch_of (&mesh, tables, &grid, x, y)->region;

      if (region != CR_REGION_EDGE)
        return (CrRegion) region;

      const CrMarginRun run = cr_margin_run (&mesh, tables, &grid, x, y);
      int all = CR_WHOLE, any = 0;

      CR_UNROLL
      for (int k = 0; k < N; k++) {
        coverage[k] = cr_margin_coverage (&mesh, &grid, &run, k);
        all &= coverage[k];
        any |= coverage[k];
      }
      return all ? CR_REGION_INSIDE : any ? CR_REGION_EDGE : CR_REGION_OUTSIDE;
    }

    const CrEdgePair &first = grid.edges[0], &second = grid.edges[1];
    int64_t a = cr_linear_at (&first.offset, x, y),
            b = cr_linear_at (&second.offset, x, y);
    const int depth = CR_MIN (first.reach - abs (cr_edge_distance (a)),
        second.reach - abs (cr_edge_distance (b)));

    /* No offset changes by more than a sample from one to the next. */
    if (abs (depth) > (N + 1) * CR_WHOLE)
      return depth > 0 ? CR_REGION_INSIDE : CR_REGION_OUTSIDE;
    CR_UNROLL
    for (int k = 0; k < N;
         k++, a += first.offset.per_x, b += second.offset.per_x)
      coverage[k] = cr_affine_coverage (&grid, a, b);
    return CR_REGION_EDGE;
  }
};

/* Four samples side by side. */
CR_DEVICE void
cover_group (const CrWriter &writer, const CrSlotGrid &grid, uint32_t at,
    bool is_bare, const int (&coverage)[4])
{
  const Words<2> alphas = load_slot<4> (at + grid.slot[CR_ALPHA]);

  CR_NO_UNROLL
  for (int c = 0; grid.coded >> c; c++) {
    if (!has_component (grid.coded, c))
      continue;

    const int background = writer.component[c].background;
    Words<2> codes = { { 0x10001u * background, 0x10001u * background } };

    if (!is_bare) {
      const Words<2> own = load_slot<4> (at + grid.slot[c]);
      auto cover = [&] (bool weighs) {
        int covered[4];

        CR_UNROLL
        for (int k = 0; k < 4; k++)
          covered[k] =
              cr_cover_code (half_at (own, k), background, coverage[k], weighs,
                  half_at (alphas, k), writer.component[CR_ALPHA].background);
        return Words<2>{ { join_halves (covered[0], covered[1]),
            join_halves (covered[2], covered[3]) } };
      };

      codes = writer.weighs && c != CR_ALPHA ? cover (true) : cover (false);
    }
    store_slot (at + grid.slot[c], codes);
  }
}

/* A warp takes 8 x 16 samples at a time, so that an edge meets few of them. */
CR_DEVICE void
cover_tile (const Tile &tile, int grid_index, const Outline &outline)
{
  const CrSlotGrid &grid = tile.writer.grid[grid_index];
  const Rect rect = tile.on (grid_index);
  const int lane = (int) threadIdx.x % 32;

  CR_NO_UNROLL
  for (int i = (int) threadIdx.x / 32;; i += blockDim.x / 32) {
    const int x = (i & ((1 << grid.groups_shift) - 1)) * 8 + lane % 2 * 4,
              y = (i >> grid.groups_shift) * 16 + lane / 2;
    int coverage[4];

    if (y >= rect.height)
      return;
    if (x >= rect.width)
      continue;

    const CrRegion region = outline.find_coverage (
        grid_index, rect.left + x, rect.top + y, coverage);

    if (region != CR_REGION_INSIDE)
      cover_group (tile.writer, grid,
          shared_address () + y * CR_SLOT_PITCH + 2 * x,
          region == CR_REGION_OUTSIDE, coverage);
  }
}
