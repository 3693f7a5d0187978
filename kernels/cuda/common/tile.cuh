/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* A block's tile of the output, and where it meets the picture. */
#pragma once

#include "cuda/common/words.cuh"
#include "cuda/write/args.h"
#include "reference/edges.h"

struct Rect
{
  int left, top, width, height;
};

/* Tiles at an edge of the picture are slow, and the last of them would hold up
 * the whole launch. So the sides come first, and then rows from the outside in.
 */
struct Tile
{
  const CrWriter &writer;
  int item = (int) blockIdx.y, column, row;

  CR_DEVICE explicit Tile (const CrWriter &writer) : writer (writer)
  {
    constexpr int SIDES = 2 * CR_SIDE_COLUMNS;
    const int number = (int) blockIdx.x - writer.side_tiles;
    int turn;

    if (number < 0) {
      turn = (int) (blockIdx.x / SIDES);
      column = (int) (blockIdx.x % SIDES);
      column += column < CR_SIDE_COLUMNS ? 0 : writer.columns - SIDES;
    } else {
      turn = (int) __umulhi (number + 1, writer.middle_inverse);
      column = writer.first_middle + number - turn * writer.middle_columns;
    }
    row = turn & 1 ? writer.rows - 1 - (turn >> 1) : turn >> 1;
  }

  CR_DEVICE Tile (const CrWriter &writer, int column, int row)
      : writer (writer), column (column), row (row)
  {
  }

  /* The samples of a grid that it writes. */
  CR_DEVICE Rect on (int grid_index) const
  {
    const CrSlotGrid &grid = writer.grid[grid_index];
    const int left = column << grid.tile_shift[0],
              top = row << grid.tile_shift[1];

    return { left, top, min (grid.size[0] - left, 1 << grid.tile_shift[0]),
      min (grid.size[1] - top, 1 << grid.tile_shift[1]) };
  }

  /* Those that it mixes. */
  CR_DEVICE Rect with_margin (int grid_index) const
  {
    const Rect own = on (grid_index);
    const int x = column ? writer.margin[0] : 0, y = row ? writer.margin[1] : 0;

    return { own.left - x, own.top - y, own.width + x, own.height + y };
  }
};

/* The band that brings one of a plane's `rows`. */
CR_DEVICE int
band_of_row (int rows, int row, int n_bands)
{
  int band = 0;

  CR_NO_UNROLL
  while (band + 1 < n_bands && cr_band_start (rows, band + 1, n_bands) <= row)
    band++;
  return band;
}

/* Of a rectangle of a grid that has no mesh. */
CR_DEVICE CrRegion
affine_region (const CrGrid &grid, Rect rect)
{
  CrRegion region = CR_REGION_INSIDE;

  CR_NO_UNROLL
  for (int i = 0; i < 2; i++) {
    const CrEdgePair &edges = grid.edges[i];

    if (edges.reach == CR_NO_EDGES)
      continue;

    const int64_t first = cr_linear_at (&edges.offset, rect.left, rect.top);
    const CrRange range =
        cr_linear_range (&edges.offset, rect.width, rect.height);
    const int low = cr_edge_distance (first + range.low),
              high = cr_edge_distance (first + range.high);

    if (low >= edges.reach || high <= -edges.reach)
      return CR_REGION_OUTSIDE;
    if (CR_MAX (-low, high) > edges.reach - CR_WHOLE)
      region = CR_REGION_EDGE;
  }
  return region;
}

/* What the writer must know of a tile besides its slots. Its parts are found by
 * different threads, and wait in shared memory. */
struct alignas (8) TileContent
{
  uint8_t region[CR_MAX_GRIDS]; /* CrRegion */
  bool is_zeros;
  uint16_t column, row;

  /* An index that is no constant would take a copy out of its registers. */
  CR_DEVICE CrRegion region_of (int grid) const
  {
    return (CrRegion) (grid ? region[1] : region[0]);
  }

  CR_DEVICE bool is_all (CrRegion kind) const
  {
    uint16_t both;

    memcpy (&both, region, sizeof both);
    return both == 0x0101 * kind;
  }

  CR_DEVICE bool is_covered () const
  {
    return is_all (CR_REGION_INSIDE);
  }

  CR_DEVICE bool shows_picture () const
  {
    return !is_all (CR_REGION_OUTSIDE);
  }

  CR_DEVICE void set (const Tile &tile, int index, CrRegion own, bool zeros)
  {
    region[index] = own;
    if (index == 0) {
      is_zeros = zeros;
      column = (uint16_t) tile.column;
      row = (uint16_t) tile.row;
    }
  }

  /* One grid's part, for an item without a mesh. A lone grid counts twice. */
  CR_DEVICE void find (
      const Tile &tile, CrItemContent content, const CrGrid *grids, int index)
  {
    const int grid = CR_MIN (index, tile.writer.n_grids - 1);

    set (tile, index,
        content == CR_CONTENT_PICTURE
            ? affine_region (grids[grid], tile.on (grid))
            : CR_REGION_OUTSIDE,
        content == CR_CONTENT_ZEROS);
  }
};

/* Every mixer's plan starts with it. */
CR_DEVICE TileContent &
tile_content ()
{
  return shared_at<TileContent> (0);
}

/* The last threads of a block find the TileContent, while the first plan the
 * passes. Returns the grid for this thread, or a negative number. */
CR_DEVICE int
grid_to_classify ()
{
  return (int) threadIdx.x - ((int) blockDim.x - CR_MAX_GRIDS);
}
