/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The argument of the scale mixer. */
#pragma once

#include "core/box.h"
#include "cuda/read/args.h"

/* The rows that a thread filters across at once, if a tile has that many. */
#define CR_SCALE_RUN 8

/* So many boxes of a batch travel in the argument, and need no upload. */
#define CR_MAX_HELD_BOXES 32

/* What the way down a source's columns takes their bytes for. */
typedef enum
{
  CR_COLUMNS_OF_BYTES, /* each gives an int16_t */
  CR_COLUMNS_OF_WORDS, /* each two give an int32_t */
  CR_COLUMNS_OF_10_10_10_2, /* each four give four int32_t */
} CrColumns;

/* The bytes of shared memory for the columns of one block of a row. */
CR_CONSTANT int
cr_column_block_bytes (CrColumns columns)
{
  return columns == CR_COLUMNS_OF_10_10_10_2 ? 64 : 32;
}

/* The rows of a run take turns in shared memory, with this many bytes each, so
 * that a thread reaches them by constant offsets. A spare turn keeps one row's
 * bytes in different banks. */
#define CR_TURN_BYTES 32
#define CR_ROUND_BYTES ((CR_SCALE_RUN + 1) * CR_TURN_BYTES)

/* Taps are read in pairs, so up to one sample past the last row's end. */
#define CR_COLUMNS_SLACK CR_ROUND_BYTES

typedef struct
{
  CrPassOutput output;
  CrLayer layer;
  /* The room for its filtered columns, and for any windows that it derives. */
  uint16_t columns_offset, columns_bytes, windows_offset, weight_bytes;
  int32_t blocks, pitch; /* the most in a row, and from one run to the next */
  uint8_t columns; /* CrColumns */
  uint8_t first_channel, n_channels; /* those that are filtered across */
  /* Among the columns: the bytes of a sample, and where its channels lie. */
  uint8_t sample_bytes, channel_offset, channel_bytes;
  uint8_t alpha_channel;
  uint8_t below_fine; /* the bits of a sum that lie below its fine value */
  bool has_short_windows; /* none down the source is over CR_WEIGHT_RUN */
  bool folds; /* as CrScaleBound has it */
} CrScalePass;

CR_INLINE bool
cr_scale_has_runs (const CrScalePass *pass)
{
  return 1 << pass->output.strip_shift >= CR_SCALE_RUN;
}

typedef struct
{
  CrWriter writer;
  CrImage src;
  const uint8_t *tables;
  int32_t n_passes;
  /* Offsets in the tables. A job that derives has boxes, and no items. */
  int32_t items, all_boxes, n_boxes;
  bool derives;
  uint8_t filter;
  /* An argument has no room for both, but a tensor takes three passes at most.
   */
  union
  {
    CrScalePass pass[CR_MAX_PASSES];
    struct
    {
      CrScalePass pass[3];
      CrBoxItem boxes[CR_MAX_HELD_BOXES];
    } held;
  };
} CrScaleArgs;
