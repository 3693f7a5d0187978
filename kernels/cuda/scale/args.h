/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The argument of the scale mixer. */
#pragma once

#include "core/box.h"
#include "cuda/read/args.h"
#include "reference/read.h"

/* The rows that a thread filters across at once, if a tile has that many. */
#define CR_SCALE_RUN 8

/* What a ScaleTilePlan takes of shared memory. */
#define CR_SCALE_PLAN_BYTES 512

/* So many boxes of a batch travel in the argument, and need no upload. */
#define CR_MAX_HELD_BOXES 32

/* What the way down a source's columns takes their bytes for. */
typedef enum
{
  CR_COLUMNS_OF_BYTES, /* each gives a uint16_t */
  CR_COLUMNS_OF_WORDS, /* each two give an int32_t */
  CR_COLUMNS_OF_10_10_10_2, /* each four give four int32_t */
} CrColumns;

/* The bytes of shared memory for the columns of one block of a row. They lie in
 * pairs, each of which is one channel of two neighbouring samples. */
CR_CONSTANT int
cr_column_block_bytes (CrColumns columns)
{
  return columns == CR_COLUMNS_OF_10_10_10_2 ? 64 : 32;
}

/* A tile's rows take turns in shared memory, with this many bytes each, so that
 * a thread reaches them by constant offsets. A round has an odd number of
 * turns, which keeps one row's bytes in different banks. */
#define CR_TURN_BYTES 32

/* A pass's grid, along the side that matches one axis of the source. */
typedef struct __attribute__ ((aligned (8)))
{
  int32_t size, tile; /* in samples */
} CrScaleSide;

/* Pairs of values are by axis of the source. */
typedef struct
{
  CrPassOutput output;
  CrTeam team;
  CrLayer layer;
  CrScaleSide side[2];
  int32_t channels_inverse; /* with CR_INVERSE_BITS */
  /* The room for one part's columns, and for any windows that it derives. */
  uint16_t columns_offset, windows_offset, weight_bytes;
  uint16_t blocks; /* the most in a row */
  uint16_t round_bytes, other_turns; /* all of a round, and all but one turn */
  uint16_t n_own, n_strips; /* of a part, without its margin and with it */
  uint8_t margin[2];
  uint8_t part_steps;
  uint8_t run; /* CR_SCALE_RUN, or 1 */
  uint8_t columns; /* CrColumns */
  uint8_t first_channel, n_channels; /* those that are filtered across */
  uint8_t alpha_channel;
  uint8_t sample_bytes; /* in a block */
  uint8_t growth; /* the bytes of columns for each of those */
  /* Among the columns: the bytes of a pair, and where its channels lie. */
  uint8_t pair_bytes, channel_offset, channel_bytes;
  uint8_t below_fine; /* the bits of a sum that lie below its fine value */
  bool has_short_windows; /* none down the source is over CR_WEIGHT_RUN */
  bool folds; /* as CrScaleBound has it */
} CrScalePass;

/* Samples of three bytes straddle blocks, so their columns keep their order. */
CR_INLINE bool
cr_joins_pairs (const CrScalePass *pass)
{
  return pass->sample_bytes != 3;
}

/* Where one item's pass finds its samples and windows. */
typedef struct
{
  const uint8_t *data;
  int32_t stride;
  int32_t is_plain; /* whether each block is one aligned load */
  int32_t windows[2]; /* the offset of the first along each axis */
} CrScaleInput;

CR_INLINE CrScaleInput
cr_scale_input (const CrScalePass *pass, CrPlane plane, int across, int down)
{
  const int bytes = pass->sample_bytes;
  const CrScaleInput input = { plane.data, plane.stride,
    pass->layer.layout != CR_LAYOUT_BYTE_AND_ALPHA && plane.stride % 16 == 0 &&
        (bytes == 3 || ((uintptr_t) plane.data & (bytes - 1)) == 0),
    { across, down } };

  return input;
}

CR_INLINE CrScaleInput
cr_tabled_scale_input (const CrScalePass *passes, const CrItem *item, int index,
    const CrImage *src)
{
  return cr_scale_input (&passes[index],
      cr_pass_source (&item->pass[index], src).plane,
      item->axis[index][0].scale.windows, item->axis[index][1].scale.windows);
}

typedef struct
{
  CrWriter writer;
  CrImage src;
  const uint8_t *tables;
  uint32_t pass_of_warp; /* see CrTeam */
  /* Offsets in the tables. A job that derives has boxes, and no items. */
  int32_t items, all_boxes, n_boxes;
  bool derives, is_batch;
  uint8_t filter;
  uint8_t n_parts; /* of a tile, which take the same room one after another */
  /* An argument has no room for both, but a tensor takes three passes at most.
   */
  union
  {
    struct
    {
      CrScalePass pass[CR_MAX_PASSES];
      CrScaleInput input[CR_MAX_PASSES]; /* unless it is a batch */
    };
    struct
    {
      CrScalePass pass[3];
      CrBoxItem boxes[CR_MAX_HELD_BOXES];
    } held;
  };
} CrScaleArgs;
