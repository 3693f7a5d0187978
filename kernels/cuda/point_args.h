/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The arguments of the point mixer's kernels, direct and through slots. */
#pragma once

#include "cuda/args.h"

/* The samples that one thread of a direct kernel makes side by side. Many and
 * wide ones would keep a warp's reads to few banks of shared memory. */
CR_CONSTANT int
cr_group_samples (CrLayout layout, CrFilter filter)
{
  if (layout == CR_LAYOUT_BYTES_4)
    return filter == CR_FILTER_BICUBIC ? 2 : 4;
  return layout == CR_LAYOUT_4_IN_4 || layout == CR_LAYOUT_4_IN_8 ? 1
      : layout == CR_LAYOUT_2_IN_4                                ? 2
                                                                  : 4;
}

/* A CrLinear over the columns and rows of tiles, coarse enough for 32 bits. It
 * only ever decides which path a tile takes, and errs on the safe side. */
typedef struct
{
  int32_t origin, per_x, per_y;
} CrTileLinear;

#define CR_BOX_FRACTION_BITS 12

/* The taps that a box has room for. Through slots, nearest reads two. */
CR_INLINE int
cr_box_taps (CrFilter filter)
{
  return filter == CR_FILTER_BICUBIC ? 4 : 2;
}

/* A pass of the point mixer, cut into tiles. Each warp takes one band of one
 * strip of a tile, and goes down it a few rows at a time. */
typedef struct
{
  CrPass pass;
  CrSource source;
  int32_t width, height; /* of a tile */
  int32_t grid_width, grid_height, probes;
  int32_t lanes_shift, strips_shift; /* log2 of a strip's threads, and strips */
  int32_t strip_width, band_rows, row_step;
  int32_t cell_rows_mask, half_pixels_step; /* under a mesh */
  int64_t step_x, step_y; /* in the source, for that step */
  /* The tile's box in the source. With a mesh, only the room for it. */
  CrTileLinear left, top;
  int32_t box_width, box_height;
  int32_t lead[2], taps[2]; /* what it holds before a position, and in all */
  /* A box from 0 to these takes nothing but blocks, if any does. */
  int32_t inner_right, inner_bottom;
  int32_t seen_border; /* the most columns beside the picture that can show */
  CrStage stage;
} CrPointPass;

typedef struct
{
  CrWriter writer;
  CrPlacement placement;
  int32_t n_passes, rows; /* the latter of tiles */
  CrPointPass pass[CR_MAX_PASSES];
} CrPointArgs;

/* The middle of a rectangle, against each pair of edges: within `inside` it is
 * covered, and from `outside` on it is bare. */
typedef struct
{
  CrTileLinear middle[2];
  int32_t inside[2], outside[2];
} CrEdgeTest;

/* Holds for a tile whose value is from 0 to before `end`. */
typedef struct __attribute__ ((aligned (16)))
{
  CrTileLinear value;
  uint32_t end;
} CrTileTest;

typedef struct
{
  CrPointPass point;
  CrSample background;
  uint32_t columns, rows; /* of tiles */
  uint32_t columns_inverse; /* UINT32_MAX / columns */
  int32_t whole_columns; /* those that are stored in aligned groups */
  /* Under an affine map, an inner tile passes all of these: they are its box's
   * left and top, and its distances from the edges. */
  CrTileTest inner[4];
  /* For a tile, and for a warp's part, by its corner in the tile and from that
   * tile's middle. */
  CrEdgeTest tiles, warps;
  /* With CrDirectArgs.in_bands: the layer's source rows that had arrived for
   * the launch before, and for this one. */
  int32_t rows_before, rows_now;
} CrDirectLayer;

typedef struct
{
  /* The grid is one row, with each layer's tiles in turn. */
  uint32_t first_block[CR_MAX_PLANES];
  /* If not 0, where in shared memory an RGB tile is gathered before it goes
   * out. Its threads' stores leave gaps, which cost a packet each on the host
   * bus. */
  int32_t gather_offset;
  uint32_t early_blocks; /* see CrTiling */
  bool in_bands;
  bool swaps_chroma; /* from 4:2:2 to 4:2:0: the output has the other order */
  CrImage dst;
  CrPlacement placement;
  CrDirectLayer layer[CR_MAX_PLANES];
} CrDirectArgs;
