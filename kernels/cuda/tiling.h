/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The rule that picks a tile for a job and a GPU. Its constants come from
 * `cudarotate-bench turn-sweep warp-sweep` on an H100, and scale with the
 * number of multiprocessors. */
#pragma once

#include "args.h"

typedef struct
{
  CrShape shape; /* lossless turns */
  int width, height,
      threads; /* warps; width is a power of two, 16 to threads */
  int over_bus; /* the output lies in host memory */
} CrTiling;

/* It needs only the sizes of the job's images. */
CrTiling cr_tiling_choose (
    const CrJob *job, int multiprocessors, bool over_bus);
