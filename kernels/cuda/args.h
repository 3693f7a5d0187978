/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The one argument of each kernel, and the tile sizes that host and device
 * must agree on. The grid is two-dimensional; the planes' tiles lie one below
 * the other in it. */
#pragma once

#include "../edges.h"
#include "../turn.h"

/* Kernels compiled for this compute capability or a later one wait for their
 * predecessor themselves, and so may be started early. */
#define CR_EARLY_START_ARCHITECTURE 90

/* Tiles of a lossless turn hold about 4, 8, 16 and 32 KiB. */
typedef enum
{
  CR_SHAPE_SMALL,
  CR_SHAPE_MEDIUM,
  CR_SHAPE_LARGE,
  CR_SHAPE_HUGE,
  CR_N_SHAPES
} CrShape;

typedef struct
{
  int columns, rows;
} CrTileSize;

CR_CONSTANT int
cr_shape_threads (CrShape shape)
{
  return shape == CR_SHAPE_SMALL ? 128 : shape == CR_SHAPE_HUGE ? 512 : 256;
}

/* In source samples. Rows, which become the output's contiguous runs, get the
 * longer side. */
CR_CONSTANT CrTileSize
cr_transpose_tile (CrShape shape, int bytes)
{
  const CrTileSize sizes[5][CR_N_SHAPES] = {
    { { 64, 64 }, { 64, 128 }, { 128, 128 }, { 128, 256 } },
    { { 32, 64 }, { 64, 64 }, { 64, 128 }, { 128, 128 } },
    { { 32, 64 }, { 64, 64 }, { 64, 128 }, { 64, 128 } },
    { { 32, 32 }, { 32, 64 }, { 64, 64 }, { 64, 128 } },
    { { 16, 32 }, { 32, 32 }, { 32, 64 }, { 64, 64 } },
  };

  return sizes[CR_MIN (bytes, 5) - 1][shape];
}

/* A transposed row in shared memory is an odd number of 16-byte blocks long,
 * which spreads eight consecutive rows over all banks. */
CR_CONSTANT int
cr_transpose_pitch (CrShape shape, int bytes)
{
  return cr_transpose_tile (shape, bytes).rows * bytes + 16;
}

/* One warp of threads covers a row of a mirror tile, 16 bytes each. */
#define CR_MIRROR_TILE_BYTES 512

CR_CONSTANT int
cr_mirror_tile_rows (CrShape shape)
{
  return 8 << shape;
}

typedef struct
{
  int32_t first_block_row[CR_MAX_PLANES];
  CrTurnPlane plane[CR_MAX_PLANES];
} CrTurnArgs;

/* The samples that one thread of a warp kernel makes side by side. */
CR_CONSTANT int
cr_group_samples (CrLayout layout)
{
  return layout == CR_LAYOUT_4_IN_4 || layout == CR_LAYOUT_4_IN_8 ? 1
      : layout == CR_LAYOUT_2_IN_4                                ? 2
                                                                  : 4;
}

#define CR_WARP_MAX_THREADS 256

/* A CrLinear over the columns and rows of tiles, coarse enough for 32 bits. It
 * only ever decides which path a tile takes, and errs on the safe side. */
typedef struct
{
  int32_t origin, per_x, per_y;
} CrTileLinear;

#define CR_BOX_FRACTION_BITS 12

/* The source samples that a tile needs, staged in shared memory. */
typedef struct
{
  CrTileLinear left, top;
  int32_t width, height;
  int32_t offset, pitch; /* in shared memory; pitch 0 to read it unstaged */
  int32_t copiers_shift; /* log2 of the threads along a row */
} CrBox;

typedef struct
{
  int32_t width, height;
  int32_t lanes_shift; /* log2 of the threads along a row */
  int32_t row_step; /* between one thread's rows */
  int64_t step_x, step_y; /* in the source, for that step */
  /* The tile's middle, against each pair of edges: within `inside` the tile is
   * covered, and from `outside` on it is bare. */
  CrTileLinear middle[2];
  int32_t inside[2], outside[2];
  CrBox box;
  /* With CrWarpArgs.in_bands: the layer's source rows that had arrived for the
   * launch before, and for this one. */
  int32_t rows_before, rows_now;
} CrWarpTile;

typedef struct
{
  int32_t first_block_row[CR_MAX_PLANES];
  /* If not 0, where in shared memory an RGB tile is gathered before it goes
   * out. Its threads' stores leave gaps, which cost a packet each on the host
   * bus. */
  int32_t gather_offset;
  bool in_bands;
  CrImage src, dst;
  CrWarpTile tile[CR_MAX_PLANES];
  CrWarp warp;
  CrTensor tensor;
} CrWarpArgs;

#define CR_PATTERN_THREADS 256
#define CR_PATTERN_TILE_WIDTH 128
#define CR_PATTERN_TILE_HEIGHT 32

typedef struct
{
  CrPattern pattern;
  CrImage dst;
} CrPatternArgs;
