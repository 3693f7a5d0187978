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

  CR_NO_UNROLL
  for (int grid = 0; grid < writer.n_grids; grid++) {
    if (content.region_of (grid) == CR_REGION_OUTSIDE)
      fill_background (tile, grid, content.is_zeros);
    else
      find_codes (tile, grid,
          !content.is_covered () || !writer.layer[0].applies_matrix);
  }
  if (threadIdx.x == 0)
    CrossedSpans (writer).count () = 0;
  __syncthreads ();
  if (content.region[0] == CR_REGION_EDGE ||
      content.region[1] == CR_REGION_EDGE)
    cover_tile (tile, content, outline);
}

/* If the tile shows any picture, a barrier must follow the mixer. */
CR_DEVICE void
write_tile (const CrWriter &writer, const Outline &outline)
{
  const TileContent content = tile_content ();
  const Tile tile (writer, content.column, content.row);

  if (writer.color.kind != CR_COLOR_KEPT && content.shows_picture ())
    convert_color (tile, outline.tables);
  if (writer.subsampled && content.region[1] != CR_REGION_OUTSIDE) {
    subsample_tile (tile);
    __syncthreads ();
  }
  if (writer.codes_slots || !content.is_covered ())
    turn_into_codes (tile, content, outline);
  store_tile (tile, content);
}
