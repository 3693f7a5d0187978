/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The argument of the point mixer where its map is parallel to the axes. A
 * thread draws a comb down the source: a few values side by side, its teeth,
 * whose columns and weights across are the same in every row. */
#pragma once

#include "cuda/write/args.h"

/* A comb reads each row through a window of two aligned words, which holds all
 * the taps of its teeth. Teeth that lie apart have a window each. */
typedef enum
{
  /* Two channels of a sample, or two samples of a plane. */
  CR_COMB_2_BYTES,
  CR_COMB_2_WORDS,
  CR_COMB_BYTES_APART,
  CR_COMB_WORDS_APART,
  /* The channels of a pixel, with any alpha last. */
  CR_COMB_3_BYTES,
  CR_COMB_3_OF_4_BYTES,
  CR_COMB_4_BYTES,
  CR_COMB_10_10_10,
  CR_COMB_10_10_10_2,
} CrComb;

/* The steps that a comb takes at once. */
CR_CONSTANT int
cr_comb_run (CrComb comb, bool has_probes)
{
  return comb >= CR_COMB_3_BYTES || has_probes ? 4 : 8;
}

/* A word's working value is min (sum + bias, most) >> drop, where the sum has
 * all the bits that lie below its code. Bytes never pass `most`. */
typedef struct __attribute__ ((aligned (8)))
{
  int32_t slot; /* offset in shared memory */
  /* What picks both taps, if they are the window's first sample: a selector of
   * __byte_perm, and for words a mask. */
  uint32_t selector, mask;
  int32_t bias, most, drop;
} CrTooth;

/* Where tiles lie along one axis of the source. */
typedef struct
{
  int64_t low, per_tile; /* the least position of a tile's taps, in 32.32 */
  /* In 8.24: from there to the tile's corner, then to the next sample, and to a
   * sample's second probe. */
  uint32_t corner, step, spread;
  int32_t last; /* of the source's samples */
  int32_t taps; /* the most that a tile spans */
  int32_t size, tile_shift; /* of the output's grid, along the matching axis */
} CrCombAxis;

typedef struct
{
  CrAlignedRows rows;
  CrCombAxis axis[2];
  CrTeam team;
  CrRoom room;
  int32_t comb; /* CrComb */
  int32_t sample_bytes;
  int32_t is_nearest;
  int32_t opaque; /* an alpha whose sum is less weighs its colours */
  /* A comb's first lane is its number shifted left, and its second tooth lies
   * so many lanes further on. */
  int32_t lane_shift, second_lane;
  /* log2 of the combs across a tile, and of the steps in a strip. */
  int32_t combs_shift, strip_shift;
  int32_t n_strips;
  /* The single steps that a margin has before the first, and in all. */
  int32_t n_above, n_margin;
  CrTooth tooth[CR_MAX_CHANNELS];
} CrCombPass;

typedef struct
{
  CrWriter writer;
  const uint8_t *tables;
  int32_t first_tile[2]; /* its column and row */
  uint32_t pass_of_warp;
  int32_t n_passes;
  CrCombPass pass[CR_MAX_PASSES];
  CrGrid grid[CR_MAX_GRIDS];
  CrMesh no_mesh;
} CrParallelArgs;
