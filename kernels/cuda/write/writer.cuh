/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The one writer: from a tile's slots to the output, whatever mixer has filled
 * them. Each stage works in place, and a tile skips those that it has no need
 * of. */
#pragma once

#include "cuda/write/codes.cuh"
#include "cuda/write/color.cuh"
#include "cuda/write/cover.cuh"
#include "cuda/write/store.cuh"
#include "cuda/write/subsample.cuh"

/* Ends with a barrier. */
CR_DEVICE void
turn_into_codes (const Tile &tile, TileContent content, const Outline &outline)
{
  const CrWriter &writer = tile.writer;
  auto region = [&] (int grid) {
    return grid ? content.region[1] : content.region[0];
  };

  if (writer.color.kind != CR_COLOR_KEPT && content.shows_picture ())
    convert_color (tile, outline.tables);
  if (writer.subsampled && region (1) != CR_REGION_OUTSIDE) {
    subsample_tile (tile);
    __syncthreads ();
  }

  CR_NO_UNROLL
  for (int grid = 0; grid < writer.n_grids; grid++) {
    if (region (grid) == CR_REGION_OUTSIDE)
      fill_background (tile, grid, content.is_zeros);
    else
      find_codes (tile, grid);
  }
  __syncthreads ();

  if (region (0) == CR_REGION_EDGE || region (1) == CR_REGION_EDGE) {
    CR_NO_UNROLL
    for (int grid = 0; grid < writer.n_grids; grid++) {
      if (region (grid) == CR_REGION_EDGE)
        cover_tile (tile, grid, outline);
    }
    __syncthreads ();
  }
}

/* If the tile shows any picture, a barrier must follow the mixer. */
CR_DEVICE void
write_tile (const Tile &tile, TileContent content, const Outline &outline)
{
  const CrWriter &writer = tile.writer;
  int index = 0;

  if (!writer.keeps_values || !content.is_covered ())
    turn_into_codes (tile, content, outline);
  CR_NO_UNROLL
  do
    LayerStore{ tile, writer.layer[index], content.is_zeros }.store ();
  while (++index < writer.n_layers);
}
