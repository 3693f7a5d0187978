/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The arguments of the kernels that take samples of whole bytes along the axes
 * to three colours, as tensors have them, and of the gather kernels. They are
 * ready to use, and small: the host's time for a launch grows with them. */
#pragma once

#include "core/box.h"
#include "cuda/args.h"

/* The inputs are the working values of the source's colours, in the order of
 * its planes and channels. The rest is by channel of the output. */
typedef struct
{
  CrPlane dst;
  int32_t width, height, item_rows, first_row[3];
  CrStore store;
  bool interleaved, hard_edges;
  CrRounding rounding; /* of all inputs */
  int32_t matrix[3][3], offset[3], shift[3], background[3];
  CrNormalization normalization[3];
} CrColorWriter;

/* A plane of the source, and the threads that scale it. */
typedef struct
{
  const uint8_t *data;
  int32_t stride;
  int8_t bytes, sub;
  int8_t input[CR_MAX_CHANNELS]; /* negative for none */
  int16_t first_thread, threads;
  int32_t longest; /* window down the source */
  int32_t columns; /* offset in shared memory */
  /* If the job derives them, the windows' offset in shared memory and the room
   * for each one's weights. If not, their offsets in the tables, by axis. */
  int32_t derived, weight_bytes, windows[2];
} CrTeam;

/* As many as the argument has room for. */
#define CR_MAX_BOXES 32

typedef struct
{
  CrColorWriter writer;
  const uint8_t *tables;
  int32_t all_boxes; /* offset in the tables, if `boxes` are too few */
  int32_t n_boxes; /* later items are zero */
  bool derives, transposed;
  CrFilter filter;
  int32_t shift[2]; /* log2 of a tile, along the output's x and y */
  int32_t columns; /* of tiles, for one item */
  int32_t slot_pitch, slot_bytes;
  CrTeam team[3];
  CrBoxItem boxes[CR_MAX_BOXES];
} CrTensorArgs;

#define CR_GATHER_THREADS 128

/* The samples that a thread makes down a column of the source. */
CR_CONSTANT int
cr_gather_run (int bytes)
{
  return bytes == 1 ? 8 : 4;
}

/* A pass of the point mixer. A thread's run of samples follows axis 1. */
typedef struct
{
  const uint8_t *data;
  int32_t bytes; /* of a sample; 0 for no pass */
  int32_t pitch[2], last[2];
  int64_t origin[2], step[2];
} CrGatherPass;

typedef struct
{
  CrGatherPass pass;
  CrPlane dst;
  int32_t size[2]; /* of the output, along the source's x and y */
  uint32_t alpha_shift, alpha_max;
} CrGatherPlane;

/* The grid follows the source's axes. */
typedef struct
{
  int32_t first_block_row[CR_MAX_PLANES];
  int32_t lanes_shift; /* log2 of the threads along a row */
  bool transposed;
  CrGatherPlane plane[3];
} CrGatherPlanesArgs;

typedef struct
{
  CrColorWriter writer;
  CrBoxEdges edges;
  int32_t lanes_shift;
  bool skips_first; /* of four channels */
  CrGatherPass pass[3];
} CrGatherColorsArgs;
