/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* How the point and footprint mixers read a pass: its part of the source is
 * staged in shared memory as it is, and a reader takes the taps from there. */
#pragma once

#include "cuda/write/args.h"

/* Taps are read in fours across and up to a row too far, and so past the end of
 * what is staged. */
#define CR_STAGE_SLACK(pitch) ((pitch) + 32)

/* A StagedTilePlan, as far as a tile of so many passes uses it. */
#define CR_STAGED_PLAN_BYTES(passes) (48 + 144 * (passes))

/* Code is specialised by these classes of sample, never by format. */
typedef enum
{
  CR_READ_BYTE,
  CR_READ_2_BYTES,
  CR_READ_3_BYTES,
  CR_READ_3_OF_4_BYTES,
  CR_READ_4_BYTES,
  CR_READ_422_LUMA,
  CR_READ_422_CHROMA,
  CR_READ_BYTE_AND_ALPHA,
  CR_READ_2_BYTE_PLANES,
  CR_READ_3_BYTE_PLANES,
  CR_READ_WORD,
  CR_READ_2_WORDS,
  CR_READ_4_WORDS,
  CR_READ_10_10_10_2,
  CR_READ_2_WORD_PLANES,
  CR_READ_3_WORD_PLANES,
} CrReader;

/* The bytes of a sample in a block, where planar alpha lies beside it. */
CR_CONSTANT int
cr_block_sample_bytes (CrLayout layout)
{
  return layout == CR_LAYOUT_BYTE_AND_ALPHA ? 2 : cr_layout_bytes (layout);
}

/* A filter's taps along one axis. The first is at the whole part of a position
 * plus something from `least` to `most`, all in 32.32. */
typedef struct
{
  int64_t least, most;
  int taps;
} CrTapReach;

/* Passes over planes with the same positions are mixed as one, by the first.
 * Its reader and its sinks then take those planes for channels. */
typedef struct
{
  CrPassOutput output;
  CrLayer layer;
  uint8_t reader; /* CrReader */
  uint8_t planes;
  uint8_t method; /* the mixer's own */
  uint8_t first_byte; /* of a sample: the one that the reader starts with */
  CrRoom room; /* without one, it has no rows */
  /* The room's pitch, above a sample's bytes. Kept apart, the pitch can stay
   * out of the threads' registers, and be added by the load itself. */
  uint32_t steps;
  /* Each warp has one pass, and any that it could join. */
  uint8_t first_thread, team_passes;
  uint16_t columns, rows; /* of the most samples that are staged */
  uint16_t
      seen_border; /* samples beside the source that a colour border shows */
} CrStagedPass;

typedef struct
{
  CrWriter writer;
  CrImage src;
  const uint8_t *tables;
  CrBand band; /* only the tiles whose last source row is in it are made */
  uint16_t n_passes;
  bool has_inner_tiles;
  uint32_t pass_of_warp;
  CrStagedPass pass[CR_MAX_PASSES];
} CrStagedArgs;

/* What an InnerTile needs to know along one axis of a pass's source. */
typedef struct
{
  /* Its whole part is the first tap of the tile in a column and a row. Under a
   * mesh it is constant, and added to the least whole position. */
  CrLinear first;
  uint32_t to_origin; /* from there to the origin of a PassPlan, in 8.24 */
  /* Of the staged samples. Under a mesh, the span of positions is added. */
  int32_t count;
} CrInnerAxis;

typedef struct
{
  CrAlignedRows rows;
  CrInnerAxis axis[2];
} CrInnerPass;
