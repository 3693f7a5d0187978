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

/* Shared memory starts with what a block works out about its own tile: what it
 * shows, or a whole plan. Slots and the mixer's room follow. */
#define CR_TILE_CONTENT_BYTES 16
#define CR_TILE_PLAN_BYTES 1920

/* A staged position is 8.24, so this is the most samples along each axis. */
#define CR_MAX_STAGED_SIDE 256

/* The warps of a block that have one task, a pass or a layer. A warp then sets
 * itself up only once. A word names each warp's task in four bits. */
typedef struct __attribute__ ((aligned (8)))
{
  int32_t first_thread, threads;
} CrTeam;

/* A pass's source, if its rows can be read in aligned blocks of 16 bytes. */
typedef struct
{
  const uint8_t *first_block;
  int32_t skew; /* how far into its first block a row starts */
  int32_t stride;
} CrAlignedRows;

/* Where a pass's source is staged in shared memory, in blocks of 16 bytes. */
typedef struct
{
  int32_t offset, pitch;
  int32_t blocks_inverse;
  uint16_t blocks; /* the most in a row */
  uint16_t row_step; /* from one row that a thread copies to its next */
} CrRoom;

/* One of the ranges of rows, cut by cr_band_start, in which a source arrives.
 */
typedef struct
{
  int32_t index, count;
} CrBand;

/* The band that brings one of a plane's `rows`. */
CR_INLINE int
cr_band_of_row (int rows, int row, int n_bands)
{
  int band = 0;

  while (band + 1 < n_bands && cr_band_start (rows, band + 1, n_bands) <= row)
    band++;
  return band;
}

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
  int16_t grid, threads; /* those that share the pass */
} CrPassOutput;
