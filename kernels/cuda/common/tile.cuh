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
    const bool is_side = (int) blockIdx.x < writer.side_tiles;
    const int number = (int) blockIdx.x - (is_side ? 0 : writer.side_tiles),
              turn = (int) __umulhi (number + 1,
                  is_side ? writer.side_inverse : writer.middle_inverse),
              side = writer.side_columns, middle = writer.columns - 2 * side;

    column = number - turn * (is_side ? 2 * side : middle);
    column += !is_side ? side : column < side ? 0 : middle;
    row = turn & 1 ? writer.rows - 1 - (turn >> 1) : turn >> 1;
  }

  CR_DEVICE Tile (const CrWriter &writer, int column, int row, int item)
      : writer (writer), item (item), column (column), row (row)
  {
  }

  /* Under a map that is parallel to the axes, a launch has only the tiles that
   * are due, in rows and columns. */
  static CR_DEVICE Tile due (const CrWriter &writer, const int32_t (&first)[2])
  {
    return { writer, first[0] + (int) blockIdx.x, first[1] + (int) blockIdx.y,
      0 };
  }

  /* Its number along the source's x or y, if the map is parallel to them. */
  CR_DEVICE int along_source (int axis) const
  {
    return axis == writer.transposed ? column : row;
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

/* The task that this thread's team has. */
CR_DEVICE unsigned
task_of_warp (uint32_t tasks)
{
  return tasks >> 4 * warp_number () & 15;
}

/* Of a tile of a grid that has no mesh. In doubt, it is an edge. */
CR_DEVICE CrRegion
affine_region (const CrGrid &grid, Rect rect)
{
  CrRegion region = CR_REGION_INSIDE;

  CR_NO_UNROLL
  for (int i = 0; i < 2; i++) {
    const CrEdgePair &edges = grid.edges[i];

    if (edges.reach == CR_NO_EDGES)
      continue;

    /* In 16.16, which is exact for an edge along a row or a column. */
    const int per_x = (int) (edges.offset.per_x >> 16),
              per_y = (int) (edges.offset.per_y >> 16),
              across = per_x * (rect.width - 1),
              down = per_y * (rect.height - 1),
              doubt =
                  (uint32_t) (edges.offset.per_x | edges.offset.per_y) ? 2 : 0;
    const int first = cr_edge_distance (
                  cr_linear_at (&edges.offset, rect.left, rect.top)),
              low = first + ((min (across, 0) + min (down, 0)) >> 8) - doubt,
              high = first + ((max (across, 0) + max (down, 0)) >> 8) + doubt;

    if (low >= edges.reach || high <= -edges.reach)
      return CR_REGION_OUTSIDE;
    if (CR_MAX (-low, high) > edges.reach - CR_WHOLE)
      region = CR_REGION_EDGE;
  }
  return region;
}

/* What the writer must know of a tile besides its slots. */
struct TileContent
{
  /* A byte for the CrRegion of each grid, and then whether all is zeros. */
  uint32_t bytes;

  static CR_DEVICE TileContent covered ()
  {
    return { 0x0101 * CR_REGION_INSIDE };
  }

  CR_DEVICE CrRegion region (int grid) const
  {
    return (CrRegion) (bytes >> 8 * grid & 0xff);
  }

  CR_DEVICE bool is_zeros () const
  {
    return bytes >> 16;
  }

  CR_DEVICE bool is_covered () const
  {
    return bytes == covered ().bytes;
  }

  CR_DEVICE bool shows_picture () const
  {
    return (bytes & 0xffff) != 0x0101 * CR_REGION_OUTSIDE;
  }

  CR_DEVICE bool has_edge () const
  {
    return region (0) == CR_REGION_EDGE || region (1) == CR_REGION_EDGE;
  }
};

/* Its parts are found by different threads, and wait in shared memory. */
struct alignas (8) TileSummary
{
  uint8_t bytes[4];
  uint16_t column, row;

  CR_DEVICE TileContent content () const
  {
    TileContent content;

    memcpy (&content, bytes, sizeof content);
    return content;
  }

  CR_DEVICE void set (const Tile &tile, int index, CrRegion own, bool zeros)
  {
    bytes[index] = own;
    bytes[CR_MAX_GRIDS + index] = zeros;
    if (index == 0) {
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
CR_DEVICE TileSummary &
tile_summary ()
{
  return shared_at<TileSummary> (0);
}

/* The last threads of a block find the TileSummary, while the first plan the
 * passes. Returns the grid for this thread, or a negative number. */
CR_DEVICE int
grid_to_classify ()
{
  return (int) threadIdx.x - ((int) blockDim.x - CR_MAX_GRIDS);
}
