/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Where a tile meets the picture's edges, as reference/edges.h defines it. */
#include "cpu/cells.h"
#include "cpu/write/write.h"

#include "reference/subsample.h"

static CrRegion
classify_patches (const Tile *tile, Area area)
{
  const CrMesh *mesh = &tile->item->mesh;
  const CrGrid *grid = tile->grid;
  const int right = CR_MIN (area.x + area.width, grid->width) - 1,
            bottom = CR_MIN (area.y + area.height, grid->height) - 1;
  const CrPatch *first = cr_patch_of (mesh, tile->tables, grid, area.x, area.y),
                *last = cr_patch_of (mesh, tile->tables, grid, right, bottom);
  const intptr_t across =
      cr_patch_of (mesh, tile->tables, grid, right, area.y) - first;

  for (const CrPatch *row = first; row <= last; row += mesh->patch_columns) {
    for (intptr_t i = 0; i <= across; i++) {
      if (row[i].region != first->region)
        return CR_REGION_EDGE;
    }
  }
  return first->region;
}

CrRegion
cr_classify (const Tile *tile, Area area)
{
  CrRegion region = CR_REGION_INSIDE;

  if (tile->item->content != CR_CONTENT_PICTURE)
    return CR_REGION_OUTSIDE;
  if (tile->item->mesh.shift)
    return classify_patches (tile, area);

  for (int i = 0; i < 2; i++) {
    const CrEdgePair *edges = &tile->grid->edges[i];
    CrRange range = cr_linear_range (&edges->offset, area.width, area.height);
    int64_t corner = cr_linear_at (&edges->offset, area.x, area.y);
    int low = cr_edge_distance (corner + range.low),
        high = cr_edge_distance (corner + range.high);

    if (low >= edges->reach || high <= -edges->reach)
      return CR_REGION_OUTSIDE;
    if (CR_MAX (-low, high) > edges->reach - CR_WHOLE)
      region = CR_REGION_EDGE;
  }
  return region;
}

bool
cr_is_needed (const Tile *tile, Area area)
{
  Tile chroma = *tile;
  int x, y, right, bottom;

  if (cr_classify (tile, area) != CR_REGION_OUTSIDE)
    return true;
  if (!tile->is_subsampled)
    return false;
  chroma.grid++;
  x = area.x >> chroma.grid->sub_x;
  y = area.y >> chroma.grid->sub_y;
  right = (area.x + area.width - !cr_subsample_reaches_back (chroma.grid, 0)) >>
      chroma.grid->sub_x;
  bottom =
      (area.y + area.height - !cr_subsample_reaches_back (chroma.grid, 1)) >>
      chroma.grid->sub_y;
  return cr_classify (&chroma, (Area){ x, y, right + 1 - x, bottom + 1 - y }) !=
      CR_REGION_OUTSIDE;
}

/* cr_combine_edges, given how much lies within each pair of edges. */
CR_INLINE Halves
combine (const CrGrid *grid, const Wide *within)
{
  const Ints whole = (Ints){ 0 } + CR_WHOLE;
  Wide coverage;

  EACH_HALF (h) {
    coverage.half[h] =
        (dot_pairs ((Halves) clamp_ints (within[0].half[h], whole),
             (Halves) clamp_ints (within[1].half[h], whole)) +
            CR_WHOLE / 2) >>
        8;
    if (grid->hard_edges)
      coverage.half[h] = (coverage.half[h] >= CR_WHOLE / 2) & CR_WHOLE;
  }
  return narrow_signed (coverage.half[0], coverage.half[1]);
}

static void
cover_affine (const Tile *tile, Area area, Halves *coverage)
{
  const int32_t below = (1 << CR_FRACTION_SHIFT) - 1;
  const CrEdgePair *edges = tile->grid->edges;
  Wide high[2], low[2];

  for (int i = 0; i < 2; i++) {
    EACH_HALF (h) {
      Ints lanes = widen (h, lane_numbers ());

      high[i].half[h] = lanes * cr_edge_distance (edges[i].offset.per_x);
      low[i].half[h] = lanes * (int32_t) (edges[i].offset.per_x & below);
    }
  }

  for (int y = 0; y < area.height; y++) {
    Wide within[2];

    CR_UNROLL
    for (int i = 0; i < 2; i++) {
      int64_t first = cr_linear_at (&edges[i].offset, area.x, area.y + y);

      EACH_HALF (h) {
        Ints distance = high[i].half[h] + cr_edge_distance (first) +
            ((low[i].half[h] + (int32_t) (first & below)) >> CR_FRACTION_SHIFT);
        Ints sign = distance >> 31;

        within[i].half[h] = edges[i].reach - ((distance ^ sign) - sign);
      }
    }
    coverage[y] = combine (tile->grid, within);
  }
}

/* Covers the vectors from row `y` of the area down to the end of their cells,
 * and returns how many rows that was. */
static int
cover_cells (const Tile *tile, Area area, int y, Halves *coverage)
{
  const CrMesh *mesh = &tile->item->mesh;
  const CrGrid *grid = tile->grid;
  const CrMargins *margins =
      CR_TABLE (const CrMargins, tile->tables, mesh->margins);
  const int side = 2 << mesh->shift,
            site[2] = { 1 << grid->sub_x, 1 << grid->sub_y };
  Wide sums[2], steps[2];
  int rows = 0;

  EACH_HALF (h) {
    Cells cells = find_cells (tile, h, area.x, area.y + y, site);
    Halves weights = (Halves) ((side - cells.across) | cells.across << 16);
    Ints ends[2][2]; /* above and below, for each margin */

    for (int j = 0; j < 2; j++) {
      const CrMargins *row = margins + j * mesh->node_columns;
      Halves both =
          zip (2, false, (Halves) node_words (&cells, row, sizeof *row),
              (Halves) node_words (&cells, row + 1, sizeof *row));

      both = zip (4, false, both, both);
      for (int i = 0; i < 2; i++)
        ends[j][i] = dot_pairs (zip (8, i, both, both), weights);
    }
    for (int i = 0; i < 2; i++) {
      sums[i].half[h] =
          ends[0][i] * (side - cells.down) + ends[1][i] * cells.down;
      steps[i].half[h] = (ends[1][i] - ends[0][i]) * (2 << grid->sub_y);
    }
    rows = CR_MIN (cells.rows, area.height - y);
  }

  for (int j = 0; j < rows; j++) {
    Wide within[2];

    CR_UNROLL
    for (int i = 0; i < 2; i++) {
      EACH_HALF (h) {
        within[i].half[h] = CR_WHOLE / 2 +
            (sums[i].half[h] * (CR_WHOLE / CR_MARGIN_ONE) >>
                (2 * mesh->shift + 2 + grid->sub_x));
        sums[i].half[h] += steps[i].half[h];
      }
    }
    coverage[y + j] = combine (grid, within);
  }
  return rows;
}

void
cr_find_coverage (const Tile *tile, Area area, Halves *coverage)
{
  if (!tile->item->mesh.shift) {
    cover_affine (tile, area, coverage);
    return;
  }
  for (int y = 0; y < area.height;)
    y += cover_cells (tile, area, y, coverage);
}
