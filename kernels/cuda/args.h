/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* What the kernels' arguments share, and the tile sizes that host and device
 * must agree on. The grid is two-dimensional: planes that are made apart lie
 * one below the other in it, and the items of a batch side by side. */
#pragma once

#include "reference/edges.h"
#include "reference/read.h"
#include "core/turn.h"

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

/* The samples that a thread makes side by side, if they go through slots. */
#define CR_GROUP 4

#define CR_WARP_SHIFT 5
#define CR_MAX_THREADS 256
#define CR_DEEP_THREADS 512

/* Where in shared memory the source samples that a tile needs are staged. */
typedef struct
{
  int32_t offset, pitch; /* pitch 0 to read them unstaged */
  int32_t copiers_shift; /* log2 of the threads along a row */
} CrStage;

/* Staged rows are read in whole words and runs of taps, a little past the end.
 */
#define CR_STAGE_SLACK 48

/* The bytes of a staged sample, which has its planar alpha beside it. */
CR_CONSTANT int
cr_staged_bytes (CrLayout layout)
{
  return layout == CR_LAYOUT_BYTE_AND_ALPHA ? 2 : cr_layout_bytes (layout);
}

/* How many bytes of a source's rows can be staged in aligned blocks: all or
 * none, but for a last chroma sample with the alpha of one column alone. */
CR_INLINE int
cr_bytes_in_blocks (
    CrLayout layout, const CrLayer *layer, const CrSource *source)
{
  const CrPlane *plane = &source->plane, *alpha = &source->alpha;
  int bytes = cr_layout_bytes (layout);
  uint32_t address = (uint32_t) (uintptr_t) plane->data;

  if (layout == CR_LAYOUT_BYTE_AND_ALPHA) {
    uint32_t apart =
        (uint32_t) (uintptr_t) alpha->data - (address << layer->sub_x);

    return plane->stride % 8 ||
            ((apart | alpha->stride) & ((8 << layer->sub_x) - 1))
        ? 0
        : CR_MIN (plane->row_bytes, alpha->row_bytes >> layer->sub_x);
  }
  return plane->stride % 16 || (bytes != 3 && (address & (bytes - 1)))
      ? 0
      : plane->row_bytes;
}

/* Of 16 bytes, in a staged row. It starts up to 15 early, to be aligned. */
CR_INLINE int
cr_stage_blocks (CrLayout layout, int width)
{
  return CR_CEIL_DIV (width * cr_staged_bytes (layout) + 15, 16);
}

/* What all passes of one picture share. */
typedef struct
{
  const uint8_t *tables;
  CrBorder border;
  CrMesh mesh;
  CrGrid grid[CR_MAX_GRIDS];
} CrPlacement;

/* The output's layers have been put in the form that the writer's loops take:
 * the colours of a layer share one formula, floats
 * have fields of 16 bits, and nothing is big-endian before it is stored. */
typedef struct
{
  CrOutput output;
  CrImage dst;
  int8_t shift[CR_MAX_PLANES][CR_N_COMPONENTS]; /* in a sample; -1 if absent */
  int32_t colors[CR_MAX_PLANES]; /* channels, less any fourth */
  CrFormula formula[CR_MAX_PLANES];
  int32_t width_shift, height_shift; /* of a tile, in pixels */
  int32_t columns; /* of tiles, for one item */
  /* Each slot is rows of uint16_t in shared memory. */
  int32_t slot_offset[CR_N_SLOTS], slot_pitch[CR_MAX_GRIDS];
  uint32_t filled_slots; /* one bit for each */
} CrWriter;

#define CR_PATTERN_THREADS 256
#define CR_PATTERN_TILE_WIDTH 128
#define CR_PATTERN_TILE_HEIGHT 32

typedef struct
{
  CrPattern pattern;
  CrImage dst;
} CrPatternArgs;
