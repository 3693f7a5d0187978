/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "geometry/mesh/build_mesh.h"

#include "geometry/mesh/margins.h"
#include "geometry/mesh/patches.h"

#define PASTE(isa) cr_build_mesh_##isa
#define BUILDER(isa) PASTE (isa)

/* In input pixels. The aim is 0.06, and the estimate is a little rough. */
#define TOLERANCE 0.055f

/* Nodes stay within this many pixels of the input's centre, so that the
 * difference of two fits 32 bits. */
#define NODE_REACH 16000

/* A picture that holds fewer nodes of the largest cells gets the smallest.
 * Otherwise its opposite edges could share a cell, and its curvature go unseen.
 */
#define FEW_NODES 64

CR_INLINE int
shows (CrNodeRow row, int i, float width, float height)
{
  return (row.visibility[i] > 0) & (row.x[i] >= 0) & (row.x[i] <= width) &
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

/* The square of how far a coordinate moves for one output pixel. */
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
  CrNodeRows rows;

  if (!cr_node_rows_open (&rows, map, CR_PATCH_SHIFT, mesh->patch_columns + 1))
    return 0;
  for (int row = 0; row <= mesh->patch_rows && !far_too_rough; row++) {
    cr_node_rows_advance (&rows);
    for (int i = 0; i < rows.columns; i++) {
      float x = sag (rows.above.x, rows.here.x, rows.below.x, i);
      float y = sag (rows.above.y, rows.here.y, rows.below.y, i);
      float shrink =
          (squared_step (rows.above.x, rows.here.x, rows.below.x, i) +
              squared_step (rows.above.y, rows.here.y, rows.below.y, i)) /
          2;
      float laxity = excess * excess * CR_MAX (shrink, 1);
      int near = shows (rows.here, i - 1, width, height) |
          shows (rows.here, i + 1, width, height) |
          shows (rows.above, i, width, height) |
          shows (rows.below, i, width, height);

      shown += shows (rows.here, i, width, height);
      too_rough |= near & (x * x + y * y > limit);
      far_too_rough |= near & (x * x + y * y > 16 * limit * CR_MAX (laxity, 1));
    }
  }
  cr_node_rows_close (&rows);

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
store_nodes (CrNodeRow row, int columns, CrRect window, CrNode *restrict nodes)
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
  int cells, node_rows;
  size_t count;
  CrNodeRows rows;

  *mesh =
      (CrMesh){ .patch_columns = CR_CEIL_DIV (out.width, 1 << CR_PATCH_SHIFT),
        .patch_rows = CR_CEIL_DIV (out.height, 1 << CR_PATCH_SHIFT) };
  mesh->shift = choose_shift (map, mesh, edges.any);
  if (!mesh->shift)
    return false;

  cells = 1 << (CR_PATCH_SHIFT - mesh->shift);
  node_rows = mesh->patch_rows * cells + 1;
  mesh->node_columns = mesh->patch_columns * cells + 1;
  count = (size_t) node_rows * mesh->node_columns;
  mesh->nodes = cr_tables_add (tables, count * sizeof (CrNode));
  mesh->margins = cr_tables_add (tables, count * sizeof (CrMargins));
  mesh->patches = cr_tables_add (
      tables, sizeof (CrPatch) * mesh->patch_rows * mesh->patch_columns);
  if (mesh->nodes < 0 || mesh->margins < 0 || mesh->patches < 0 ||
      !cr_node_rows_open (&rows, map, mesh->shift, mesh->node_columns))
    return false;

  for (int row = 0; row < node_rows; row++) {
    int first = row * mesh->node_columns;

    cr_node_rows_advance (&rows);
    store_nodes (rows.here, rows.columns, map->window,
        CR_TABLE (CrNode, tables->bytes, mesh->nodes) + first);
    cr_edges_measure (&edges, &rows,
        CR_TABLE (CrMargins, tables->bytes, mesh->margins) + first);
    if (row > 0 && row % cells == 0)
      cr_patches_summarize (mesh, tables->bytes, row / cells - 1);
  }
  cr_node_rows_close (&rows);
  return true;
}
