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
  if (tile.writer.subsampled && content.region (1) != CR_REGION_OUTSIDE) {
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
    if (content.region (grid) == CR_REGION_OUTSIDE)
      fill_background (tile, grid, content.is_zeros ());
    else
      find_codes (tile, grid,
          content.is_covered () ? writer.grid[grid].coded_early
                                : writer.grid[grid].coded);
  }
}

/* If the tile shows any picture, a barrier must follow the mixer. */
CR_DEVICE void
write_tile (const Tile &tile, TileContent content, const Outline &outline)
{
  /* Any sooner, its blocks would crowd onto the multiprocessors that end first,
   * and leave others half empty. */
  let_next_kernel_start ();
  complete_values (tile, content, outline.tables);
  if (tile.writer.codes_slots || !content.is_covered ()) {
    turn_into_codes (tile, content);
    if (threadIdx.x == 0 && !content.is_covered ())
      CrossedSpans (tile.writer).count () = 0;
    __syncthreads ();
    if (content.has_edge ())
      cover_tile (tile, content, outline);
  }
  store_tile (tile, content);
}

/* The same where only the threads that planned the tile know which it is. */
CR_DEVICE void
write_planned_tile (const CrWriter &writer, const Outline &outline)
{
  const TileSummary summary = tile_summary ();

  write_tile (Tile (writer, summary.column, summary.row, (int) blockIdx.y),
      summary.content (), outline);
}
