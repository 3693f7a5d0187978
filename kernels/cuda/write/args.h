/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The writer's part of a kernel's argument: how the output is cut into tiles,
 * where a tile's slots lie, and how they become the output's bytes. */
#pragma once

#include "cuda/common/args.h"

/* The samples of a slot that fill 16 bytes. Rows hold a multiple of it. */
#define CR_SLOT_GROUP 8

/* Slots have one pitch, so that loops reach their rows by constant offsets. The
 * spare group holds any margin, and spreads a column over the banks. */
#define CR_MAX_TILE_WIDTH 64
#define CR_SLOT_PITCH (2 * (CR_SLOT_GROUP + CR_MAX_TILE_WIDTH))

/* One grid of the output. Sets of components have a bit for each. */
typedef struct __attribute__ ((aligned (8)))
{
  int32_t size[2]; /* along the output's x and y, like all pairs here */
  int32_t tile_shift[2]; /* log2 of a tile's sides */
  /* Each slot is rows of uint16_t in shared memory. Those of components that
   * the grid lacks stand for another's. */
  int32_t slot[CR_N_COMPONENTS], bytes;
  /* The bytes from a thread's group to its next, and log2 of those in a row. */
  int32_t group_step;
  uint8_t groups_shift;
  uint8_t coded; /* the components that get a code */
  uint8_t mixed, scaled, constant; /* and of those, the ones by each formula */
  /* In a tile that the picture covers, the others get theirs as they are
   * stored. */
  uint8_t coded_early;
} CrSlotGrid;

/* How a layer's codes are put into bytes. */
typedef enum
{
  CR_PACK_BYTE,
  CR_PACK_2_BYTES,
  CR_PACK_3_BYTES,
  CR_PACK_4_BYTES,
  CR_PACK_422,
  CR_PACK_WORD,
  CR_PACK_2_WORDS,
  CR_PACK_4_WORDS,
  CR_PACK_10_10_10_2,
  CR_PACK_FLOAT16,
  CR_PACK_3_FLOAT16,
  CR_PACK_FLOAT32,
  CR_PACK_3_FLOAT32,
} CrPacking;

/* The samples of a row that one thread stores at once: its piece. Three
 * channels fill no vector, so there a piece is as many values. */
CR_CONSTANT int
cr_piece_samples (CrPacking packing)
{
  if (packing == CR_PACK_4_WORDS)
    return 2;
  return packing <= CR_PACK_3_BYTES || packing == CR_PACK_422 ||
          packing == CR_PACK_WORD
      ? 8
      : 4;
}

typedef struct __attribute__ ((aligned (8)))
{
  CrPlane plane; /* with the rows of one item */
  int32_t tile_bytes, tile_rows;
  int32_t row_step; /* from one of a thread's rows to its next */
  int32_t whole_columns; /* of tiles whose pieces are one aligned store each */
  /* By channel, but that of four the colours come first. */
  int32_t slot[CR_MAX_CHANNELS];
  int8_t component[CR_MAX_CHANNELS];
  uint16_t padding; /* the code of a fourth channel that has no slot, or 0 */
  uint8_t pieces_shift; /* log2 of a row's */
  uint8_t first_thread; /* of those that store it */
  bool fourth_leads; /* in memory */
  uint8_t grid;
  uint8_t packing;
  bool applies_matrix, scales; /* in a tile that the picture covers */
  uint8_t shift; /* of a word's code, or of packed 4:2:2's luma */
  bool big_endian;
} CrStoredLayer;

/* The samples of a row that are held against an edge together. */
#define CR_COVER_SPAN (CR_SLOT_GROUP / 2)

typedef struct
{
  int32_t columns, rows; /* of one item's tiles */
  /* The tiles that are made first, see Tile, and their columns at each side. */
  int32_t side_tiles, side_columns;
  /* UINT32_MAX over the columns of both sides, and over the others. */
  uint32_t side_inverse, middle_inverse;
  uint32_t layer_of_warp; /* see CrTeam */
  int32_t item_rows;
  bool transposed; /* as CrItem has it */
  bool has_edges; /* whether any tile may show background */
  bool weighs; /* as CrOutput has it, if alpha is coded */
  uint8_t subsampled; /* likewise */
  uint8_t n_grids;
  /* Whether a tile that the picture covers needs any formula applied to its
   * slots before they are stored. */
  bool codes_slots;
  uint8_t subsample_weights[2][3]; /* see cr_subsample_weight */
  int16_t margin[2]; /* pixels to mix before a tile, for subsampling */
  CrSlotGrid grid[CR_MAX_GRIDS];
  CrComponent component[CR_N_COMPONENTS] __attribute__ ((aligned (8)));
  CrNormalization normalization[3];
  CrColorConversion color;
  /* The offset in shared memory of what was the mixer's room. It takes the
   * colour curves, and then a list for the picture's edges. */
  int32_t spare_room;
  CrStoredLayer layer[CR_MAX_PLANES];
} CrWriter;
