/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* What the launches of the point mixer share. */
#pragma once

#include "cuda/parts.h"

typedef struct
{
  int columns, rows;
} CrTileCount;

/* `linear` plus `offset` at each tile's corner, with `dropped` fewer bits. It
 * rounds down, by less than cr_tile_lag () in all. */
static inline CrTileLinear
cr_coarsen (
    const CrLinear *linear, int64_t offset, CrTileSize tile, int dropped)
{
  return (CrTileLinear){ (int32_t) ((linear->origin + offset) >> dropped),
    (int32_t) (linear->per_x * tile.columns >> dropped),
    (int32_t) (linear->per_y * tile.rows >> dropped) };
}

static inline int
cr_tile_lag (CrTileCount grid)
{
  return grid.columns + grid.rows;
}

static inline CrTileCount
cr_count_tiles (const CrPointPass *tile)
{
  return (CrTileCount){ CR_CEIL_DIV (tile->grid_width, tile->width),
    CR_CEIL_DIV (tile->grid_height, tile->height) };
}

/* Cuts a pass into tiles whose threads make `group` samples side by side, and
 * finds room at `offset` for their boxes, if they can be staged at all. */
void cr_place_point_pass (const CrJob *job, const CrPass *pass, CrTileSize size,
    int group, bool over_bus, int32_t offset, CrLaunch *launch,
    CrPointPass *tile);
