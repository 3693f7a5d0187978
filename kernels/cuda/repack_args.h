/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The argument of the repack kernel, in which everything is ready to use. */
#pragma once

#include "core/output.h"

#define CR_REPACK_SIDE 64
#define CR_REPACK_THREADS 128

/* Of a line in shared memory: an odd number of a thread's pieces. */
#define CR_REPACK_PIXEL_PITCH (4 * CR_REPACK_SIDE + 16)
#define CR_REPACK_BYTE_PITCH (CR_REPACK_SIDE + 8)

typedef enum
{
  CR_READ_SEMI_PLANAR_420,
  CR_READ_PLANAR_420,
  CR_READ_DEEP_420, /* semi-planar, with up to 12 bits at the top of 16 */
  CR_READ_PACKED_422,
  CR_READ_BYTES_4,
  CR_READ_BYTES_3,
} CrReader;

typedef enum
{
  CR_WRITE_BYTES_4,
  CR_WRITE_BYTES_3,
  CR_WRITE_PLANES, /* three of one size, of bytes or floats */
  CR_WRITE_SEMI_PLANAR_420,
  CR_WRITE_PLANAR_420,
} CrRepackWriter;

/* Channels of the source keep their order in memory throughout. */
typedef struct
{
  CrReader reader;
  CrRepackWriter writer;
  CrPlane src[3], dst[3];
  int32_t rows; /* of the output */

  /* Along the source's x and y. Sizes are multiples of 4. */
  int32_t size[2], first[2], per_tile[2];
  bool transposed;
  bool backwards[2]; /* along the output's x and y */

  /* Two fields of chroma in a word, a deep luma, and packed luma's bytes. */
  uint32_t field_shift, field_mask, luma_mask, luma_order;

  /* By axis, by a sample's parity, and by tap from one before its own on. The
   * sum with `bias`, less `drop` bits, is the working value. */
  uint32_t weights[2][2][4], bias, drop;

  /* By component and by channel. Luma that is read, and RGB for the luma that
   * is made, count as they are stored. */
  int32_t matrix[3][4], offset[3], shift;
  uint32_t luma_weights[2]; /* the first row, in halves */

  /* A pixel is `fill` plus each code times its `place`. Without a matrix it is
   * a permutation by `order`, as is semi-planar chroma. */
  uint32_t fill, place[3], order;

  CrStore store;
  CrNormalization normalization[3];
} CrRepackArgs;
