/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Where a resampled picture meets the background. Coverage is measured in
 * output samples, so an edge is one sample soft at every scale and with every
 * filter.
 */
#pragma once

#include "reference/place.h"

/* How far a CrLinear strays, over a rectangle, from its top left value. */
typedef struct
{
  int64_t low, high;
} CrRange;

CR_INLINE CrRange
cr_linear_range (const CrLinear *linear, int width, int height)
{
  int64_t across = linear->per_x * (width - 1),
          down = linear->per_y * (height - 1);
  CrRange range = { CR_MIN (across, 0) + CR_MIN (down, 0),
    CR_MAX (across, 0) + CR_MAX (down, 0) };

  return range;
}

/* A value of CrEdgePair.offset, in the units of its reach. */
CR_INLINE int
cr_edge_distance (int64_t offset)
{
  return (int) (offset >> CR_FRACTION_SHIFT);
}

/* From 0 to CR_WHOLE, given how much of a sample lies within each pair of
 * edges. */
CR_INLINE int
cr_combine_edges (const CrGrid *grid, int a, int b)
{
  int coverage =
      (cr_clamp_to (a, CR_WHOLE) * cr_clamp_to (b, CR_WHOLE) + CR_WHOLE / 2) >>
      8;

  if (grid->hard_edges)
    return coverage >= CR_WHOLE / 2 ? CR_WHOLE : 0;
  return coverage;
}

/* Under an affine map, given the sample's two offsets. */
CR_INLINE int
cr_affine_coverage (const CrGrid *grid, int64_t first, int64_t second)
{
  int a = cr_edge_distance (first), b = cr_edge_distance (second);

  return cr_combine_edges (grid, grid->edges[0].reach - (a < 0 ? -a : a),
      grid->edges[1].reach - (b < 0 ? -b : b));
}

/* A sample's two margins under a mesh, and their steps to the end of its cell.
 */
typedef struct
{
  int first[2], step[2];
} CrMarginRun;

/* Chroma is judged at the middle of the pixels that it serves, wherever it is
 * sited, so that it fades where luma does. */
CR_INLINE CrMarginRun
cr_margin_run (
    const CrMesh *mesh, const uint8_t *tables, const CrGrid *grid, int x, int y)
{
  CrCellPlace at = cr_cell_place (
      mesh, (2 * x + 1) << grid->sub_x, (2 * y + 1) << grid->sub_y);
  const CrMargins *upper = CR_TABLE (const CrMargins, tables, mesh->margins) +
      at.node,
                  *lower = upper + mesh->node_columns;
  int side = 2 << mesh->shift;
  CrMarginRun run;

  CR_UNROLL
  for (int i = 0; i < 2; i++) {
    int left =
        upper[0].inside[i] * (side - at.down) + lower[0].inside[i] * at.down;
    int right =
        upper[1].inside[i] * (side - at.down) + lower[1].inside[i] * at.down;

    run.first[i] = left * (side - at.across) + right * at.across;
    run.step[i] = (right - left) * (2 << grid->sub_x);
  }
  return run;
}

/* How much of the sample `across` to the right of the run's first lies within
 * one of the margins. It is not clamped. */
CR_INLINE int
cr_within_margin (const CrMesh *mesh, const CrGrid *grid,
    const CrMarginRun *run, int margin, int across)
{
  return CR_WHOLE / 2 +
      ((run->first[margin] + across * run->step[margin]) *
              (CR_WHOLE / CR_MARGIN_ONE) >>
          (2 * mesh->shift + 2 + grid->sub_x));
}

CR_INLINE int
cr_mesh_coverage (
    const CrMesh *mesh, const uint8_t *tables, const CrGrid *grid, int x, int y)
{
  CrMarginRun run = cr_margin_run (mesh, tables, grid, x, y);

  return cr_combine_edges (grid, cr_within_margin (mesh, grid, &run, 0, 0),
      cr_within_margin (mesh, grid, &run, 1, 0));
}

/* The coverage of any sample of a grid. */
CR_INLINE int
cr_coverage (
    const CrMesh *mesh, const uint8_t *tables, const CrGrid *grid, int x, int y)
{
  if (mesh->shift)
    return cr_mesh_coverage (mesh, tables, grid, x, y);
  return cr_affine_coverage (grid, cr_linear_at (&grid->edges[0].offset, x, y),
      cr_linear_at (&grid->edges[1].offset, x, y));
}
