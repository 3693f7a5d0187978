/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* How the point and footprint mixers read a pass: its part of the source is
 * staged in shared memory as it is, and a reader takes the taps from there. */
#pragma once

#include "cuda/write/args.h"

/* A staged position is 8.24, so this is the most samples along each axis. */
#define CR_MAX_STAGED_SIDE 256

/* Taps are read in fours each way, and so past the end of what is staged. */
#define CR_STAGE_SLACK(pitch) (3 * (pitch) + 32)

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
  /* Its room in shared memory. Without one, it has no rows. */
  int32_t offset, pitch;
  /* The pitch again, above a sample's bytes. Kept apart, the pitch can stay out
   * of the threads' registers, and be added by the load itself. */
  uint32_t steps;
  /* The most blocks in a row. A thread copies one of every few rows. */
  int32_t blocks_inverse;
  uint16_t blocks, row_step;
  uint16_t rows;
  uint16_t
      seen_border; /* samples beside the source that a colour border shows */
} CrStagedPass;

typedef struct
{
  CrWriter writer;
  CrImage src;
  const uint8_t *tables;
  CrBand band; /* only the tiles whose last source row is in it are made */
  int32_t n_passes;
  int32_t team_shift; /* log2 of the threads that copy one pass */
  CrStagedPass pass[CR_MAX_PASSES];
} CrStagedArgs;
