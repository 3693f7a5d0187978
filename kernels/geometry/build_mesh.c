/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "geometry/build_mesh.h"

#include "geometry/margins.h"
#include "geometry/patches.h"

#define PASTE(isa) cr_build_mesh_##isa
#define BUILDER(isa) PASTE (isa)

/* In input pixels. The aim is 0.06, and the estimate is a little rough. */
#define TOLERANCE 0.055f

/* From the input's centre; so no two nodes are 2 ^ 31 apart. */
#define NODE_REACH 16000

/* With fewer of the coarse nodes in it, a picture's opposite edges may share a
 * cell, and its curvature may go unseen. */
#define FEW_NODES 64

CR_INLINE int
shows (CrGridRow row, int i, float width, float height)
{
  return (row.sight[i] > 0) & (row.x[i] >= 0) & (row.x[i] <= width) &
      (row.y[i] >= 0) & (row.y[i] <= height);
}

/* How far interpolation strays within the cells round a node. */
CR_INLINE float
sag (const float *above, const float *here, const float *below, int i)
{
  return (fabsf (here[i - 1] + here[i + 1] - 2 * here[i]) +
             fabsf (above[i] + below[i] - 2 * here[i])) /
      8;
}

/* For one output pixel. */
CR_INLINE float
squared_step (const float *above, const float *here, const float *below, int i)
{
  float across = here[i + 1] - here[i - 1], down = below[i] - above[i];

  return (across * across + down * down) / (4 << 2 * CR_PATCH_SHIFT);
}

/* Returns the shift of the largest cell that is exact enough, or 0 for lack of
 * memory. Halving a cell quarters its error. */
static int
choose_shift (const CrMap *map, const CrMesh *mesh, bool has_edges)
{
  const float width = (float) map->window.width,
              height = (float) map->window.height;
  const float limit = TOLERANCE * TOLERANCE;
  const float pixels = fminf (width * height,
      (float) (mesh->patch_columns * mesh->patch_rows << 2 * CR_PATCH_SHIFT));
  /* Beyond 1080p the smallest cells take too long to make. To do without them,
   * the tolerance grows with the area, and wherever the map shrinks. */
  const float excess = pixels > 1920 * 1088 ? pixels / (1920 * 1088) : 0;
  CrPoint middle = { width / 2, height / 2 };
  int shown = 0, too_rough = 0, far_too_rough = 0;
  CrNodeGrid grid;

  if (!cr_grid_open (&grid, map, CR_PATCH_SHIFT, mesh->patch_columns + 1))
    return 0;
  for (int row = 0; row <= mesh->patch_rows && !far_too_rough; row++) {
    cr_grid_advance (&grid);
    for (int i = 0; i < grid.columns; i++) {
      float x = sag (grid.above.x, grid.here.x, grid.below.x, i);
      float y = sag (grid.above.y, grid.here.y, grid.below.y, i);
      float shrink =
          (squared_step (grid.above.x, grid.here.x, grid.below.x, i) +
              squared_step (grid.above.y, grid.here.y, grid.below.y, i)) /
          2;
      float laxity = excess * excess * CR_MAX (shrink, 1);
      int near = shows (grid.here, i - 1, width, height) |
          shows (grid.here, i + 1, width, height) |
          shows (grid.above, i, width, height) |
          shows (grid.below, i, width, height);

      shown += shows (grid.here, i, width, height);
      too_rough |= near & (x * x + y * y > limit);
      far_too_rough |= near & (x * x + y * y > 16 * limit * CR_MAX (laxity, 1));
    }
  }
  cr_grid_close (&grid);

  if (has_edges && shown < FEW_NODES && cr_map_to_output (map, &middle) &&
      middle.x >= 0 && middle.y >= 0 &&
      middle.x <= mesh->patch_columns * (1 << CR_PATCH_SHIFT) &&
      middle.y <= mesh->patch_rows * (1 << CR_PATCH_SHIFT))
    return CR_MIN_CELL_SHIFT;
  return CR_PATCH_SHIFT - too_rough - far_too_rough;
}

CR_INLINE int32_t
to_fixed (float position, float center)
{
  float low = CR_MAX (position, center - NODE_REACH);

  return (int32_t) (CR_MIN (low, center + NODE_REACH) * 65536);
}

static void
store_nodes (CrGridRow row, int columns, CrRect window, CrNode *restrict nodes)
{
  for (int i = 0; i < columns; i++) {
    nodes[i].x = to_fixed (row.x[i], (float) window.width / 2);
    nodes[i].y = to_fixed (row.y[i], (float) window.height / 2);
  }
}

bool
BUILDER (CR_ISA) (const CrMap *map, CrSize out, bool on_background,
    CrTables *tables, CrMesh *mesh)
{
  CrEdges edges = cr_edges_find (map, out, on_background);
  int cells, rows;
  size_t count;
  CrNodeGrid grid;

  *mesh =
      (CrMesh){ .patch_columns = CR_CEIL_DIV (out.width, 1 << CR_PATCH_SHIFT),
        .patch_rows = CR_CEIL_DIV (out.height, 1 << CR_PATCH_SHIFT) };
  mesh->shift = choose_shift (map, mesh, edges.any);
  if (!mesh->shift)
    return false;

  cells = 1 << (CR_PATCH_SHIFT - mesh->shift);
  rows = mesh->patch_rows * cells + 1;
  mesh->node_columns = mesh->patch_columns * cells + 1;
  count = (size_t) rows * mesh->node_columns;
  mesh->nodes = cr_tables_add (tables, count * sizeof (CrNode));
  mesh->margins = cr_tables_add (tables, count * sizeof (CrMargins));
  mesh->patches = cr_tables_add (
      tables, sizeof (CrPatch) * mesh->patch_rows * mesh->patch_columns);
  if (mesh->nodes < 0 || mesh->margins < 0 || mesh->patches < 0 ||
      !cr_grid_open (&grid, map, mesh->shift, mesh->node_columns))
    return false;

  for (int row = 0; row < rows; row++) {
    int first = row * mesh->node_columns;

    cr_grid_advance (&grid);
    store_nodes (grid.here, grid.columns, map->window,
        CR_TABLE (CrNode, tables->bytes, mesh->nodes) + first);
    cr_edges_measure (&edges, &grid,
        CR_TABLE (CrMargins, tables->bytes, mesh->margins) + first);
    if (row > 0 && row % cells == 0)
      cr_patches_summarize (mesh, tables->bytes, row / cells - 1);
  }
  cr_grid_close (&grid);
  return true;
}
