/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The argument of deinterlacing, and its tile. The planes' tiles lie one below
 * the other in the launch's grid. */
#pragma once

#include "reference/deinterlace.h"

/* A thread has one word of each of a tile's rows. */
#define CR_DEINTERLACE_THREADS 128
#define CR_DEINTERLACE_ROWS 16

typedef struct
{
  int32_t first_block_row[CR_MAX_PLANES];
  CrFieldPlane plane[CR_MAX_PLANES];
  CrDeinterlace how;
} CrDeinterlaceArgs;
