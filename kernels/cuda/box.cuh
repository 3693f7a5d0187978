/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* What a rectangle of the output needs of the source, and shows of the picture.
 */
#pragma once

#include <stddef.h>

#include "cuda/device.cuh"

struct Box
{
  int left, top, width, height;
};

/* Rows of tiles are taken in this order, so that few slow edge tiles come last.
 */
CR_DEVICE int
from_the_outside_in (uint32_t turn, uint32_t rows)
{
  return (int) (turn % 2 ? rows - 1 - turn / 2 : turn / 2);
}

/* The box of a rectangle of a grid under a mesh, whose filter takes `taps` from
 * `lead` before each position on. `region` is set from the same patches. */
CR_DEVICE Box
bent_box (const CrMesh &mesh, const uint8_t *tables, const CrGrid &grid,
    const CrPass &pass, Box tile, const int (&lead)[2], const int (&taps)[2],
    CrRegion &region)
{
  /* Interpolation strays a little from the nodes' own range. */
  constexpr int64_t STRAY = CR_ONE / 64;
  int right = CR_MIN (tile.left + tile.width, grid.width) - 1,
      bottom = CR_MIN (tile.top + tile.height, grid.height) - 1;
  int columns = (right << grid.sub_x >> CR_PATCH_SHIFT) -
      (tile.left << grid.sub_x >> CR_PATCH_SHIFT),
      rows = (bottom << grid.sub_y >> CR_PATCH_SHIFT) -
      (tile.top << grid.sub_y >> CR_PATCH_SHIFT);
  const CrPatch *first =
      cr_patch_of (&mesh, tables, &grid, tile.left, tile.top);
  uint32_t least = 0x7fff7fff, most = 0x80008000; /* x and y in halves */
  int regions = 0, low[2], size[2];

  static_assert (
      offsetof (CrPatch, right) == 4 && offsetof (CrPatch, region) == 8);
  /* Four at a time, so that their loads overlap. */
  CR_NO_UNROLL
  for (int j = 0; j <= rows; j += 2) {
    CR_NO_UNROLL
    for (int i = 0; i <= columns; i += 2) {
      CR_UNROLL
      for (int k = 0; k < 4; k++) {
        const CrPatch *patch = first +
            (CR_MIN (j + k / 2, rows) * mesh.patch_columns +
                CR_MIN (i + k % 2, columns));
        uint4 words = *(const uint4 *) patch;

        least = __vmins2 (least, words.x);
        most = __vmaxs2 (most, words.y);
        regions |= 1 << (words.z & 3);
      }
    }
  }
  region = regions == 1 << CR_REGION_INSIDE ? CR_REGION_INSIDE
      : regions == 1 << CR_REGION_OUTSIDE   ? CR_REGION_OUTSIDE
                                            : CR_REGION_EDGE;

  CR_UNROLL
  for (int i = 0; i < 2; i++) {
    int32_t unit = 65536 >> (i ? pass.layer.sub_y : pass.layer.sub_x);
    int64_t origin = i ? pass.y.origin : pass.x.origin;
    int from = (int16_t) (least >> 16 * i), to = (int16_t) (most >> 16 * i) + 1;

    low[i] = cr_whole (cr_wide_product (from * 65536, unit, origin - STRAY)) -
        lead[i];
    size[i] = cr_whole (cr_wide_product (
                  to * 65536, unit, origin + STRAY + pass.spread[i])) -
        lead[i] + taps[i] - low[i];
  }
  return { low[0], low[1], size[0], size[1] };
}

/* Of a rectangle of a grid without a mesh, whose edges may be softer by
 * `doubt`. */
CR_DEVICE CrRegion
affine_region (const CrGrid &grid, Box box, int doubt)
{
  CrRegion region = CR_REGION_INSIDE;

  CR_UNROLL
  for (const CrEdgePair &edges : grid.edges) {
    if (edges.reach == CR_NO_EDGES)
      continue;

    int64_t first = cr_linear_at (&edges.offset, box.left, box.top);
    CrRange range = cr_linear_range (&edges.offset, box.width, box.height);
    int low = cr_edge_distance (first + range.low) - doubt,
        high = cr_edge_distance (first + range.high) + doubt;

    if (low >= edges.reach || high <= -edges.reach)
      return CR_REGION_OUTSIDE;
    if (CR_MAX (-low, high) > edges.reach - CR_WHOLE)
      region = CR_REGION_EDGE;
  }
  return region;
}

/* cr_coverage for N samples side by side, within one cell of any mesh. */
template <int N>
CR_DEVICE void
find_coverage (const CrMesh &mesh, const uint8_t *tables, const CrGrid &grid,
    uint16_t x, uint16_t y, int (&coverage)[N])
{
  if (mesh.shift) {
    CrMarginRun run = cr_margin_run (&mesh, tables, &grid, x, y);

    CR_UNROLL
    for (int k = 0; k < N; k++)
      coverage[k] = cr_margin_coverage (&mesh, &grid, &run, k);
    return;
  }

  const CrLinear &first = grid.edges[0].offset, &second = grid.edges[1].offset;
  int64_t a = cr_linear_at (&first, x, y), b = cr_linear_at (&second, x, y);

  CR_UNROLL
  for (int k = 0; k < N; k++, a += first.per_x, b += second.per_x)
    coverage[k] = cr_affine_coverage (&grid, a, b);
}
