/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "geometry/mesh/build_mesh.h"

#include "geometry/mesh/exact.h"
#include "geometry/mesh/margins.h"
#include "geometry/mesh/roughness.h"

#define PASTE(isa) cr_build_mesh_##isa
#define BUILDER(isa) PASTE (isa)

static void
store_nodes (CrNodeRow row, int columns, CrRect window, CrNode *restrict nodes)
{
  for (int i = 0; i < columns; i++) {
    nodes[i].x = cr_fixed_position (row.x[i], window.width);
    nodes[i].y = cr_fixed_position (row.y[i], window.height);
  }
}

/* Adds the nodes, their margins and the patches, for the mesh's shift. */
static bool
add_cells (
    const CrMap *map, const CrEdges *edges, CrTables *tables, CrMesh *mesh)
{
  const int cells = 1 << (CR_PATCH_SHIFT - mesh->shift),
            node_rows = mesh->patch_rows * cells + 1;
  size_t count;
  CrNodeRows rows;
  CrNode *nodes;

  mesh->node_columns = mesh->patch_columns * cells + 1;
  count = (size_t) node_rows * mesh->node_columns;
  mesh->nodes = cr_tables_add (tables, count * sizeof (CrNode));
  mesh->margins = cr_tables_add (tables, count * sizeof (CrMargins));
  mesh->patches = cr_tables_add (
      tables, sizeof (CrPatch) * mesh->patch_rows * mesh->patch_columns);
  if (mesh->nodes < 0 || mesh->margins < 0 || mesh->patches < 0 ||
      !cr_node_rows_open (&rows, map, mesh->shift, mesh->node_columns))
    return false;

  nodes = CR_TABLE (CrNode, tables->bytes, mesh->nodes);
  for (size_t first = 0; first < count; first += mesh->node_columns) {
    cr_node_rows_advance (&rows);
    store_nodes (rows.here, rows.columns, map->window, nodes + first);
    cr_edges_measure (edges, &rows,
        CR_TABLE (CrMargins, tables->bytes, mesh->margins) + first);
  }
  cr_node_rows_close (&rows);
  if (cr_map_reads_sphere (map))
    cr_seam_join_nodes (cr_seam_of (map), nodes, mesh->node_columns, node_rows);
  for (int row = 0; row < mesh->patch_rows; row++)
    cr_patches_summarize (mesh, tables->bytes, row);
  return true;
}

static bool
add_exact_patches (const CrMap *map, const CrGrid *grids, const uint8_t *needs,
    CrTables *tables, CrMesh *mesh)
{
  for (int row = 0, i = 0; row < mesh->patch_rows; row++) {
    for (int column = 0; column < mesh->patch_columns; column++, i++) {
      const CrPatch *patch =
          CR_TABLE (CrPatch, tables->bytes, mesh->patches) + i;

      if (patch->region == CR_REGION_OUTSIDE ||
          !(cr_roughness_exceeds_cells (mesh, needs, column, row) ||
              (cr_map_reads_sphere (map) &&
                  cr_seam_jumps_within (cr_seam_of (map), patch))))
        continue;
      if (!cr_exact_patch_add (map, grids, mesh, column, row, tables))
        return false;
      mesh->exact_patches++;
    }
  }
  return true;
}

bool
BUILDER (CR_ISA) (const CrMap *map, const CrGrid grids[CR_MAX_GRIDS],
    bool on_background, CrTables *tables, CrMesh *mesh)
{
  const CrSize out = { grids->width, grids->height, 1 };
  const CrEdges edges = cr_edges_find (map, out, on_background);
  const bool may_be_exact = map->bend.projects;
  uint8_t *needs;
  bool built;

  *mesh =
      (CrMesh){ .patch_columns = CR_CEIL_DIV (out.width, 1 << CR_PATCH_SHIFT),
        .patch_rows = CR_CEIL_DIV (out.height, 1 << CR_PATCH_SHIFT) };
  needs = cr_roughness_measure (map, mesh, edges.any);
  if (!needs)
    return false;
  /* Margins need small cells even in an exact patch. */
  mesh->shift =
      cr_roughness_choose_shift (mesh, needs, may_be_exact && !edges.any);
  built = add_cells (map, &edges, tables, mesh) &&
      (!may_be_exact || add_exact_patches (map, grids, needs, tables, mesh));
  free (needs);
  if (built)
    cr_patches_bound (mesh, tables->bytes, cr_map_reads_sphere (map));
  return built;
}
