/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The argument of the footprint kernel. */
#pragma once

#include "cuda/args.h"

/* One channel's way from a fine value to its slot. */
typedef struct __attribute__ ((aligned (16)))
{
  int32_t slot; /* its offset, or negative for none */
  int32_t bias, drop, top;
} CrSink;

/* How threads share a staged tile. Its lines, which are rows or columns, are
 * cut into spans over which positions are linear. The lanes of a span take
 * turns along it, and what one of them makes is a stride. */
typedef struct
{
  int32_t step, length, pitch; /* in a slot: of a stride, and of a row */
  int32_t lanes_shift, lines_shift, span_shift;
  int32_t strides;
  bool goes_down;
} CrWalk;

/* What a pass has in common for all tiles and items. */
typedef struct
{
  CrSink sinks[CR_MAX_CHANNELS];
  CrWalk walk;
  CrLayer layer;
  int32_t grid;
  /* In shared memory, for its box at `pitch` or more, or else for its sums. */
  int32_t room, room_bytes, pitch;
  bool may_stage;
  int32_t slices; /* into which the rows of unstaged taps are cut */
} CrFootprintPass;

/* The most that one block makes. */
#define CR_MAX_FOOTPRINT_TILES 4

/* In shared memory: the plans of a tile and a pass, and one sample's sums. */
#define CR_FOOTPRINT_TILE_BYTES 16
#define CR_FOOTPRINT_PLAN_BYTES 448
#define CR_FOOTPRINT_SUMS_BYTES 96

/* Unstaged taps are read in strips of this many bytes. */
#define CR_STRIP_BYTES 16

/* A plane of the output that is written in whole aligned groups. */
typedef struct
{
  int32_t grid, bytes; /* of a sample: 1, 2 or 4 */
  uint32_t background; /* repeated to fill the word */
  /* Where codes are the working values, each half of a sample is its padding
   * plus two slots times their gains. The padding is there twice. Packed 4:2:2
   * has chroma in those, and its lumas come on top. */
  int32_t slot[4];
  uint32_t gain[4], padding[2], luma_gain;
} CrPlainPlane;

typedef struct
{
  bool keeps_values; /* every code is its working value */
  int32_t n_planes; /* 0 unless all are plain */
  CrPlainPlane plane[CR_MAX_PLANES];
} CrPlainWriter;

typedef struct
{
  CrWriter writer;
  CrPlainWriter plain;
  CrImage src;
  CrGrid grid[CR_MAX_GRIDS]; /* but for the edges */
  const uint8_t *tables;
  int32_t items; /* offset in the tables */
  int32_t tiles, plans; /* offsets in shared memory, by tile */
  /* Of tiles. A block makes every `row_step`th of its column. */
  int32_t rows, row_step;
  int32_t n_passes;
  CrFootprintPass pass[CR_MAX_PASSES];
} CrFootprintArgs;

/* An odd number of blocks spreads a column over the banks. */
CR_INLINE int
cr_footprint_pitch (CrLayout layout, int64_t width)
{
  return 16 * (cr_stage_blocks (layout, (int) CR_MIN (width, CR_MAX_SIDE)) | 1);
}

/* Rows of taps are read in twos or threes, so up to two past the box. */
CR_INLINE int64_t
cr_footprint_box_bytes (int pitch, int64_t height)
{
  return pitch * (height + 2) + CR_STAGE_SLACK;
}

/* The most strips that a row of taps touches, if no border cuts it. */
CR_INLINE int
cr_count_strips (CrLayout layout, int taps)
{
  return CR_CEIL_DIV ((taps - 1) * cr_layout_bytes (layout) + CR_STRIP_BYTES +
          (layout == CR_LAYOUT_BYTES_3 ? 2 : 0),
      CR_STRIP_BYTES);
}
