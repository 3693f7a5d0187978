/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Where an output sample lies in the source, under an affine map or a mesh. */
#pragma once

#include "reference/sample.h"

/* A sample's position, in 32.32, and the step to the next one on its right.
 * Under a mesh the step holds to the end of the cell. */
typedef struct
{
  int64_t x, y, step_x, step_y;
} CrPlace;

typedef struct
{
  int node; /* the cell's top left */
  int across, down; /* from there, in half pixels */
} CrCellPlace;

/* `u` and `v` are output coordinates in half pixels. */
CR_INLINE CrCellPlace
cr_cell_place (const CrMesh *mesh, int u, int v)
{
  int bits = mesh->shift + 1, mask = (1 << bits) - 1;
  CrCellPlace place = { (v >> bits) * mesh->node_columns + (u >> bits),
    u & mask, v & mask };

  return place;
}

/* What one half pixel adds between two nodes. This and the next wrap round
 * rather than overflow. */
CR_INLINE int32_t
cr_node_slope (const CrMesh *mesh, int32_t from, int32_t to)
{
  return (int32_t) ((uint32_t) to - (uint32_t) from) >> (mesh->shift + 1);
}

CR_INLINE int32_t
cr_node_advance (int32_t from, int32_t slope, int half_pixels)
{
  return (int32_t) ((uint32_t) from + (uint32_t) slope * half_pixels);
}

/* A cell's left and right sides at one row, and what half a pixel further down
 * adds to them. */
typedef struct
{
  CrNode at[2], slope[2];
} CrSides;

CR_INLINE CrCellPlace
cr_sample_cell (const CrMesh *mesh, const CrGrid *grid, int x, int y)
{
  return cr_cell_place (mesh, (2 * x << grid->sub_x) + grid->site_x,
      (2 * y << grid->sub_y) + grid->site_y);
}

CR_INLINE void
cr_sides_advance (CrSides *sides, int half_pixels)
{
  CR_UNROLL
  for (int i = 0; i < 2; i++) {
    CrNode *at = &sides->at[i];

    at->x = cr_node_advance (at->x, sides->slope[i].x, half_pixels);
    at->y = cr_node_advance (at->y, sides->slope[i].y, half_pixels);
  }
}

CR_INLINE CrSides
cr_cell_sides (const CrMesh *mesh, const uint8_t *tables, CrCellPlace at)
{
  const CrNode *nodes = CR_TABLE (const CrNode, tables, mesh->nodes) + at.node;
  CrSides sides;

  CR_UNROLL
  for (int i = 0; i < 2; i++) {
    CrNode upper = nodes[i], lower = nodes[mesh->node_columns + i];

    sides.at[i] = upper;
    sides.slope[i].x = cr_node_slope (mesh, upper.x, lower.x);
    sides.slope[i].y = cr_node_slope (mesh, upper.y, lower.y);
  }
  cr_sides_advance (&sides, at.down);
  return sides;
}

/* `across` half pixels from the left side. */
CR_INLINE CrPlace
cr_place_between (const CrMesh *mesh, const CrGrid *grid, const CrPass *pass,
    const CrSides *sides, int across)
{
  CrNode left = sides->at[0], right = sides->at[1];
  int32_t unit_x = 65536 >> pass->layer.sub_x,
          unit_y = 65536 >> pass->layer.sub_y;
  int32_t slope_x = cr_node_slope (mesh, left.x, right.x),
          slope_y = cr_node_slope (mesh, left.y, right.y);
  CrPlace place;

  place.x = cr_wide_product (
      cr_node_advance (left.x, slope_x, across), unit_x, pass->x.origin);
  place.y = cr_wide_product (
      cr_node_advance (left.y, slope_y, across), unit_y, pass->y.origin);
  place.step_x = cr_wide_product (slope_x, 2 * unit_x << grid->sub_x, 0);
  place.step_y = cr_wide_product (slope_y, 2 * unit_y << grid->sub_x, 0);
  return place;
}

CR_INLINE CrPlace
cr_mesh_place (const CrMesh *mesh, const uint8_t *tables, const CrGrid *grid,
    const CrPass *pass, int x, int y)
{
  CrCellPlace at = cr_sample_cell (mesh, grid, x, y);
  CrSides sides = cr_cell_sides (mesh, tables, at);

  return cr_place_between (mesh, grid, pass, &sides, at.across);
}

CR_INLINE CrPlace
cr_affine_place (const CrPass *pass, int x, int y)
{
  CrPlace place = { cr_linear_at (&pass->x, x, y),
    cr_linear_at (&pass->y, x, y), pass->x.per_x, pass->y.per_x };

  return place;
}

CR_INLINE CrPlace
cr_place (const CrMesh *mesh, const uint8_t *tables, const CrGrid *grid,
    const CrPass *pass, int x, int y)
{
  return mesh->shift ? cr_mesh_place (mesh, tables, grid, pass, x, y)
                     : cr_affine_place (pass, x, y);
}

/* The patch that holds a sample of a grid. */
CR_INLINE const CrPatch *
cr_patch_of (
    const CrMesh *mesh, const uint8_t *tables, const CrGrid *grid, int x, int y)
{
  return CR_TABLE (const CrPatch, tables, mesh->patches) +
      (y << grid->sub_y >> CR_PATCH_SHIFT) * mesh->patch_columns +
      (x << grid->sub_x >> CR_PATCH_SHIFT);
}
