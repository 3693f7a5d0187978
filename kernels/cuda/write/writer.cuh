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

/* The stages before a tile's values become codes. Each ends with a barrier. */
CR_DEVICE void
complete_values (const Tile &tile, TileContent content, const uint8_t *tables)
{
  if (tile.writer.color.kind != CR_COLOR_KEPT && content.shows_picture ())
    convert_color (tile, tables);
  if (tile.writer.subsampled && content.region[1] != CR_REGION_OUTSIDE) {
    subsample_tile (tile);
    __syncthreads ();
  }
}

/* A barrier must follow. */
CR_DEVICE void
turn_into_codes (const Tile &tile, TileContent content)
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
}

/* If the tile shows any picture, a barrier must follow the mixer. */
CR_DEVICE void
write_tile (const CrWriter &writer, const Outline &outline)
{
  const TileContent content = tile_content ();
  const Tile tile (writer, content.column, content.row);

  complete_values (tile, content, outline.tables);
  if (writer.codes_slots || !content.is_covered ()) {
    turn_into_codes (tile, content);
    if (threadIdx.x == 0)
      CrossedSpans (writer).count () = 0;
    __syncthreads ();
    if (content.region[0] == CR_REGION_EDGE ||
        content.region[1] == CR_REGION_EDGE)
      cover_tile (tile, content, outline);
  }
  store_tile (tile, content);
}

/* The same for a mixer whose picture has no edges. */
CR_DEVICE void
write_covered_tile (const Tile &tile, const uint8_t *tables)
{
  const TileContent content = { { CR_REGION_INSIDE, CR_REGION_INSIDE }, false,
    0, 0 };

  complete_values (tile, content, tables);
  if (tile.writer.codes_slots) {
    turn_into_codes (tile, content);
    __syncthreads ();
  }
  store_tile (tile, content);
}
