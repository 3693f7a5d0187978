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

  /* cr_coverage for N samples side by side, within one cell of any mesh. */
  template <int N>
  CR_DEVICE void find_coverage (
      int grid_index, int x, int y, int (&coverage)[N]) const
  {
    const CrGrid &grid = grids[grid_index];

    if (mesh.shift) {
      const CrMarginRun run = cr_margin_run (&mesh, tables, &grid, x, y);

      CR_UNROLL
      for (int k = 0; k < N; k++)
        coverage[k] = cr_margin_coverage (&mesh, &grid, &run, k);
      return;
    }

    const CrLinear &first = grid.edges[0].offset,
                   &second = grid.edges[1].offset;
    int64_t a = cr_linear_at (&first, x, y), b = cr_linear_at (&second, x, y);

    CR_UNROLL
    for (int k = 0; k < N; k++, a += first.per_x, b += second.per_x)
      coverage[k] = cr_affine_coverage (&grid, a, b);
  }
};

CR_DEVICE void
cover_tile (const Tile &tile, int grid_index, const Outline &outline)
{
  constexpr int N = 4;
  const CrWriter &writer = tile.writer;
  const CrSlotGrid &grid = writer.grid[grid_index];
  const Groups<N> groups (tile, grid_index);

  groups.for_each ([&] (int row, uint32_t at) {
    int coverage[N];

    outline.find_coverage (grid_index, groups.rect.left + groups.x,
        groups.rect.top + row, coverage);
    if (coverage[0] & coverage[1] & coverage[2] & coverage[3] & CR_WHOLE)
      return;

    const bool is_bare =
        !(coverage[0] | coverage[1] | coverage[2] | coverage[3]);
    const Words<N / 2> alphas = load_slot<N> (at + grid.slot[CR_ALPHA]);

    CR_NO_UNROLL
    for (int c = 0; grid.coded >> c; c++) {
      if (!has_component (grid.coded, c))
        continue;

      const int background = writer.component[c].background;
      const Words<N / 2> codes = load_slot<N> (at + grid.slot[c]);
      auto covered = [&] (int k) {
        return cr_cover_code (half_at (codes, k), background, coverage[k],
            writer.weighs && c != CR_ALPHA, half_at (alphas, k),
            writer.component[CR_ALPHA].background);
      };

      store_slot (at + grid.slot[c],
          is_bare
              ? Words<N / 2>{ { 0x10001u * background, 0x10001u * background } }
              : Words<N / 2>{ { join_halves (covered (0), covered (1)),
                  join_halves (covered (2), covered (3)) } });
    }
  });
}
