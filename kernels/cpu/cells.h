/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Walks down the cells of a mesh, half a Wide at a time. The four samples of a
 * block always share a cell. */
#pragma once

#include "cpu/tile.h"

typedef struct
{
  int node[BLOCKS]; /* the top left of each block's cell */
  Ints across; /* in half pixels */
  int down, rows; /* the same, and how many rows of samples the cell has left */
} Cells;

/* For the vector at (x, y), whose samples lie `site` half pixels into their
 * pixels. Blocks beyond the mesh repeat its last cell. */
CR_INLINE Cells
find_cells (const Tile *tile, int half, int x, int y, const int *site)
{
  const CrMesh *mesh = &tile->item->mesh;
  const CrGrid *grid = tile->grid;
  const int side = 2 << mesh->shift;
  int u = (2 * (x + 4 * half) << grid->sub_x) + site[0];
  CrCellPlace at = cr_cell_place (mesh, 0, (2 * y << grid->sub_y) + site[1]);
  Cells cells = { { 0 },
    ((widen (0, lane_numbers ()) << (1 + grid->sub_x)) + u) & (side - 1),
    at.down, ((side - 1 - at.down) >> (1 + grid->sub_y)) + 1 };

  CR_UNROLL
  for (int i = 0; i < BLOCKS; i++)
    cells.node[i] = at.node +
        CR_MIN ((u + (16 * i << grid->sub_x)) >> 1 >> mesh->shift,
            mesh->node_columns - 2);
  return cells;
}

/* One 32-bit number of each block's node, in all lanes of the block. */
CR_INLINE Words
node_words (const Cells *cells, const void *first_node, intptr_t node_bytes)
{
  const uint8_t *nodes[BLOCKS];

  CR_UNROLL
  for (int i = 0; i < BLOCKS; i++)
    nodes[i] = (const uint8_t *) first_node + cells->node[i] * node_bytes;
  return (Words) repeat_each (4, nodes);
}
