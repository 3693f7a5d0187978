/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The argument of the array kernels, and their tile. */
#pragma once

#include "core/job.h"

#define CR_ARRAY_THREADS 256

/* A tile is one patch of a mesh. A thread makes this many of its pixels. */
#define CR_ARRAY_TILE (1 << CR_PATCH_SHIFT)
#define CR_ARRAY_RUN (CR_ARRAY_TILE * CR_ARRAY_TILE / CR_ARRAY_THREADS)

#define CR_STAGED_ARRAY_THREADS 128

/* Where a tile spans more of the source, few of its bytes are taps. */
#define CR_MAX_STAGED_ARRAY_SIDE 64

/* Shared memory starts with what a block works out about its tile. */
#define CR_ARRAY_PLAN_BYTES 160

/* How a tile's source lies in shared memory: in one plane if its channels are
 * packed, and else in one for each. A byte there is as far from a multiple of
 * 16 as it is in the source. */
typedef struct
{
  int32_t n_planes, plane_bytes, pitch;
} CrArrayStage;

typedef struct
{
  CrArray array;
  CrImage src, dst;
  const uint8_t *tables;
  int32_t tile_columns;
  int32_t warp_shift; /* log2 of the columns that a warp spans */
  CrArrayStage stage;
} CrArrayArgs;
