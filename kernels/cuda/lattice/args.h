/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The argument of the lattice mixer. A thread makes a brick: a few rows and
 * columns of one pass, from the frame straight into the slots. */
#pragma once

#include "cuda/write/args.h"

/* The longest side of a brick. */
#define CR_MAX_BRICK_SIDE CR_SLOT_GROUP

/* Two samples of the output step over so many of the source. */
#define CR_STRIDE_DOUBLING 1
#define CR_STRIDE_KEEPING 2
#define CR_STRIDE_HALVING 4

CR_CONSTANT int
cr_brick_taps (int stride)
{
  return stride == CR_STRIDE_HALVING ? 3 : 2;
}

/* From a brick's first tap to that of one of its samples. */
CR_CONSTANT int
cr_brick_first_tap (int stride, int sample)
{
  return (sample * stride + 1) / 2;
}

/* The sides of a brick along the source's x or y, so that a row of it is one
 * load, and one store. First for samples of `bytes` that are only picked. */
CR_CONSTANT int
cr_picked_brick_side (int bytes, int axis)
{
  if (bytes <= 2)
    return 8;
  return bytes == 8 && axis == 0 ? 2 : 4;
}

CR_CONSTANT int
cr_filtered_brick_side (int stride, int axis, bool transposed)
{
  if (stride == CR_STRIDE_DOUBLING)
    return axis == transposed ? 8 : 4;
  return stride == CR_STRIDE_KEEPING ? 4 : 2;
}

/* A CrLatticeAxis, in the direction that the output takes. */
typedef struct
{
  int32_t first_tap, direction, last_sample; /* in the source */
  int32_t stride;
  uint32_t weights[2][3]; /* of even and odd samples, in quarters */
} CrBrickAxis;

/* A sample's field is two of its bytes, masked. Words here hold two fields, so
 * all but `gain` and `drop` have their value twice. */
typedef struct
{
  int32_t slot; /* offset in shared memory; 0 if the channel is not needed */
  uint32_t bytes; /* a selector of __byte_perm */
  uint32_t mask;
  /* A working value is field * gain. Without a gain, it is
   * (min (field, most) + bias) >> drop & kept. */
  uint32_t gain, most, bias, drop, kept;
} CrBrickChannel;

/* A filtered pass is both channels of chroma, in one plane or two. */
typedef struct
{
  CrPlane plane[2];
  CrBrickAxis axis[2];
  CrBrickChannel channel[CR_MAX_CHANNELS];
  int32_t sample_bytes;
  bool is_filtered, has_two_planes;
  /* If it is filtered: a selector of both channels' bytes, and whether those
   * must then be shifted down and masked. */
  bool has_spare_bits;
  uint8_t grid;
  uint32_t both_fields, field_shift;
  CrTeam team;
  /* The output's grid, and log2 of a tile's sides there. */
  uint32_t size[2];
  int32_t tile_shift[2];
  /* log2 of a tile's rows of bricks, and of the bricks abreast in a warp. */
  int32_t rows_shift, warp_shift;
  /* A tile's own bricks, those of its margin on the left, and of all its
   * margin. */
  int32_t n_own, n_beside, n_margin;
} CrLatticePass;

typedef struct
{
  CrWriter writer;
  const uint8_t *tables;
  int32_t first_tile[2]; /* its column and row */
  uint32_t pass_of_warp;
  int32_t n_passes;
  CrLatticePass pass[CR_MAX_PASSES];
} CrLatticeArgs;
