/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The argument of a lossless turn, and the tile sizes that host and device must
 * agree on. The planes' tiles lie one below the other in the launch's grid. */
#pragma once

#include "core/turn.h"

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
