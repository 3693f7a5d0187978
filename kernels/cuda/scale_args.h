/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The arguments of the scale mixer's kernels for pictures. */
#pragma once

#include "cuda/args.h"

/* A thread of the scale kernel makes this many samples down a source column. */
#define CR_SCALE_RUN 4

/* Offsets in shared memory. The marks are a word that says whether any sample
 * is to be weighted by alpha, and then a byte for each. */
typedef struct
{
  int32_t marks, columns, columns_bytes;
} CrScaleRoom;

/* How a pass of whole bytes is filtered. */
typedef struct
{
  int32_t longest; /* window down the source */
  bool spaces; /* see ByteScaler::start */
} CrScaleMethod;

/* For a scale through slots. */
typedef struct
{
  CrWriter writer;
  CrImage src;
  const uint8_t *tables;
  int32_t items; /* offset in the tables */
  CrScaleRoom room;
  int32_t sums; /* offset in shared memory of those of each sample */
  /* If the job derives, `items` is its model. These are then its boxes in the
   * tables, the tile's item and windows in shared memory, and the room for each
   * window's weights. */
  int32_t n_boxes, boxes, own_item, derived, weight_bytes;
  CrScaleMethod method[CR_MAX_PASSES];
  bool deep;
} CrTabledArgs;

/* The bytes of one row of a scale tile's filtered columns, given its span. */
CR_INLINE int
cr_scale_pitch (CrLayout layout, int span)
{
  return CR_CEIL_DIV (span * cr_layout_channels (layout) + 7, 8) * 32;
}

/* The same where `bytes` of a row are filtered to 16 bits each. An odd number
 * of blocks spreads a column over the banks. */
CR_INLINE int
cr_pair_pitch (int bytes)
{
  return CR_CEIL_DIV (bytes, 16) * 32 + 16;
}

typedef struct
{
  CrLayer layer;
  CrPlane src, dst;
  /* Along the source's x and y: the offset of the windows in the tables, their
   * number, and log2 of that in a tile. */
  int32_t windows[2], size[2], shift[2];
  CrScaleMethod method;
  /* The finished tile: the bytes of a sample and of a row, and log2 of the
   * threads that copy a row out, as (word & kept) | padding. */
  int32_t bytes, pitch, lanes_shift;
  uint32_t kept, padding;
  uint32_t background; /* repeated to fill the word */
  int32_t alpha; /* the byte by which an edge is weighed, or -1 */
  CrGrid grid;
} CrScalePlane;

/* For a scale that keeps its planes. The grid follows the source's axes. */
typedef struct
{
  int32_t first_block_row[CR_MAX_PLANES];
  const uint8_t *tables;
  bool transposed;
  CrScaleRoom room;
  CrScalePlane plane[CR_MAX_PLANES];
} CrScalePlanesArgs;
