/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The argument of the test pattern, and its tile. */
#pragma once

#include "core/job.h"

#define CR_PATTERN_THREADS 256
#define CR_PATTERN_TILE_WIDTH 128
#define CR_PATTERN_TILE_HEIGHT 32

typedef struct
{
  CrPattern pattern;
  CrImage dst;
} CrPatternArgs;
