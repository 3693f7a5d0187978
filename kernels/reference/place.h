/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Where an output sample lies in the source, under an affine map or a mesh. */
#pragma once

#include "reference/sample.h"

/* A sample's position, in 32.32. */
typedef struct
{
  int64_t x, y;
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

CR_INLINE CrCellPlace
cr_sample_cell (const CrMesh *mesh, const CrGrid *grid, int x, int y)
{
  return cr_cell_place (mesh, (2 * x << grid->sub_x) + grid->site_x,
      (2 * y << grid->sub_y) + grid->site_y);
}

/* The mesh's position at a place in a cell, in 32.32 pixels of the source. It
 * is exactly bilinear, so a back end may step along a row or down a column. */
CR_INLINE int64_t
cr_mesh_position (
    const CrMesh *mesh, const uint8_t *tables, CrCellPlace at, int axis)
{
  const CrNode *nodes = CR_TABLE (const CrNode, tables, mesh->nodes) + at.node;
  const int bits = mesh->shift + 1, side = 1 << bits;
  int64_t sum = 0;

  CR_UNROLL
  for (int i = 0; i < 4; i++) {
    const CrNode *node = &nodes[i / 2 * mesh->node_columns + i % 2];
    const int weight = (i % 2 ? at.across : side - at.across) *
        (i / 2 ? at.down : side - at.down);

    sum = cr_wide_product ((axis ? node->y : node->x) >> CR_NODE_SPARE_BITS,
        weight << (16 + CR_NODE_SPARE_BITS - 2 * bits), sum);
  }
  return sum;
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

/* One coordinate of a sample, given the offset of its exact patch. The rest of
 * the patch's row follows it. */
CR_INLINE const int32_t *
cr_exact_position (int32_t exact, const uint8_t *tables, const CrGrid *grid,
    int x, int y, int axis)
{
  const int across = CR_PATCH_SHIFT - grid->sub_x,
            down = CR_PATCH_SHIFT - grid->sub_y;

  return CR_TABLE (const int32_t, tables, exact) +
      (cr_exact_start (grid, axis) + ((y & ((1 << down) - 1)) << across) +
          (x & ((1 << across) - 1)));
}

CR_INLINE CrPlace
cr_mesh_place (const CrMesh *mesh, const uint8_t *tables, const CrGrid *grid,
    const CrPass *pass, int x, int y)
{
  const int32_t exact =
      mesh->exact_patches ? cr_patch_of (mesh, tables, grid, x, y)->exact : 0;
  const CrCellPlace at = cr_sample_cell (mesh, grid, x, y);
  CrPlace place;

  if (exact) {
    place.x =
        *cr_exact_position (exact, tables, grid, x, y, 0) * (CR_ONE >> 16);
    place.y =
        *cr_exact_position (exact, tables, grid, x, y, 1) * (CR_ONE >> 16);
  } else {
    place.x = cr_mesh_position (mesh, tables, at, 0);
    place.y = cr_mesh_position (mesh, tables, at, 1);
  }
  place.x = pass->x.origin + (place.x >> pass->layer.sub_x);
  place.y = pass->y.origin + (place.y >> pass->layer.sub_y);
  return place;
}

CR_INLINE CrPlace
cr_affine_place (const CrPass *pass, int x, int y)
{
  CrPlace place = { cr_linear_at (&pass->x, x, y),
    cr_linear_at (&pass->y, x, y) };

  return place;
}

CR_INLINE CrPlace
cr_place (const CrMesh *mesh, const uint8_t *tables, const CrGrid *grid,
    const CrPass *pass, int x, int y)
{
  return mesh->shift ? cr_mesh_place (mesh, tables, grid, pass, x, y)
                     : cr_affine_place (pass, x, y);
}
