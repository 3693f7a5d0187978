/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The argument of the lattice kernel. */
#pragma once

#include "cuda/args.h"

/* A thread makes this many samples down a source column. */
#define CR_LATTICE_RUN 8

/* What a tile stages of one layer, for all grids. Along each of the source's
 * axes, the box of tile n starts at first + n * per_tile. */
typedef struct
{
  CrLayer layer;
  CrPlane plane;
  int32_t first[2], per_tile[2], size[2];
  CrStage stage;
} CrLatticeBox;

/* One channel of a box, on its way to one slot. Across and down are the
 * source's axes, taken in the output's order. */
typedef struct
{
  int32_t columns_shift, length; /* of a tile */
  /* In shared memory, by a column's parity: the first tap, less the box's skew.
   */
  int32_t first[2], skew, skew_per_tile;
  int32_t sample_bytes, pair_bytes, row_bytes;
  int32_t slot, slot_across, slot_down;
  /* A tap's two bytes in order, and the field's bits in them. */
  uint32_t order, mask;

  bool copies;
  int32_t taps_across, stride_down;
  /* Each of a pair's samples is min ((bias + the weighted taps) >> drop,
   * limit). Bytes have both samples' numbers in the halves of a word, with
   * weights in the first row alone and a mask for the limit. */
  uint32_t weights_across[2][3], weights_down[2][5];
  uint32_t bias, drop, limit;
} CrStrand;

typedef struct
{
  CrWriter writer;
  CrPlacement placement;
  bool transposed;
  int32_t n_boxes, n_strands;
  CrLatticeBox box[CR_MAX_PLANES];
  CrStrand strand[CR_N_SLOTS];
} CrLatticeArgs;
