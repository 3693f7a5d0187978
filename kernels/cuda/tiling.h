/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The rule that picks a tile for a job and a GPU. Its constants come from
 * `cudarotate-bench turn-sweep tile-sweep` on an H100, and scale with the
 * number of multiprocessors. */
#pragma once

#include "cuda/args.h"

typedef struct
{
  CrShape shape; /* lossless turns */
  /* The rest, in powers of two. A launch makes a tile smaller if it must. */
  int width, height, threads;
  int per_block; /* tiles of the footprint mixer; its launch bounds this */
  int early_blocks; /* of a direct kernel, which prefetch their boxes */
  int over_bus; /* the output lies in host memory */
} CrTiling;

/* Of the job's images, it needs only the sizes. */
CrTiling cr_tiling_choose (
    const CrJob *job, int multiprocessors, bool over_bus);
