/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* What the arguments of the resampling kernels share. */
#pragma once

#include "core/turn.h"

/* Kernels compiled for this compute capability or a later one wait for their
 * predecessor themselves, and so may be started early. */
#define CR_EARLY_START_ARCHITECTURE 90

/* The writer needs a warp for each plane. */
#define CR_MIN_THREADS (32 * CR_MAX_PLANES)
#define CR_MAX_THREADS 256

/* A product with such an inverse, shifted down, is an exact quotient for the
 * numbers of a block's threads and strips. */
#define CR_INVERSE_BITS 21
#define CR_INVERSE(divisor) CR_CEIL_DIV (1 << CR_INVERSE_BITS, divisor)

/* Shared memory starts with this much for what a block works out about its own
 * tile. Slots and the mixer's room follow. */
#define CR_TILE_PLAN_BYTES 1920

/* One of the ranges of rows, cut by cr_band_start, in which a source arrives.
 */
typedef struct
{
  int32_t index, count;
} CrBand;

/* Where one channel of a pass goes. Its working value is
 * clamp ((fine + bias) >> drop, 0, limit). */
typedef struct __attribute__ ((aligned (16)))
{
  int32_t slot; /* offset in shared memory; 0 if the channel is not needed */
  int32_t bias, drop, limit;
} CrSink;

/* Where a pass's samples go, whatever the mixer. */
typedef struct
{
  CrSink sink[CR_MAX_CHANNELS];
  int32_t strip_shift; /* log2 of the samples in a thread's strip */
  int32_t lanes; /* of a whole tile */
  int32_t lanes_inverse; /* with CR_INVERSE_BITS */
  int32_t grid;
} CrPassOutput;
