/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The rule that picks a tile for a job and a GPU. Its constants come from
 * `cudarotate-bench sweep`; docs/performance.md has the figures. */
#pragma once

#include "args.h"

typedef struct
{
  CrShape shape; /* lossless turns */
  int width, height,
      threads; /* warps; width is a power of two, 32 to threads */
  int pad;
} CrTiling;

CrTiling cr_tiling_choose (
    const CrJob *job, int multiprocessors, bool over_bus);
