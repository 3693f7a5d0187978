/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* From a job to a kernel, its grid and its argument. Calls no driver. */
#pragma once

#include "tiling.h"

/* One for each .cu file. */
typedef enum
{
  CR_MODULE_TRANSPOSE,
  CR_MODULE_MIRROR,
  CR_MODULE_WARP,
  CR_MODULE_TENSOR,
  CR_MODULE_PATTERN,
  CR_N_MODULES
} CrModule;

typedef struct
{
  CrModule module;
  const char *kernel; /* static, so its address identifies it */
  unsigned grid_x, grid_y; /* grid_y is 0 if there is nothing to do */
  unsigned threads, shared_bytes;
  bool may_start_early; /* the benchmark also times kernels without */
  union
  {
    CrTurnArgs turn;
    CrWarpArgs warp;
    CrPatternArgs pattern;
  } args;
} CrLaunch;

/* The job's images hold device addresses. */
void cr_launch_prepare (const CrJob *job, CrTiling tiling, CrLaunch *launch);

/* One of the ranges of rows, cut by cr_band_start, in which a source arrives.
 */
typedef struct
{
  int index, count;
} CrBand;

#define CR_ONLY_BAND ((CrBand){ 0, 1 })

/* Limits a prepared warp or tensor to the tiles whose source is complete with
 * `band` and was not before. Each tile belongs to exactly one band. */
void cr_launch_limit_warp (const CrJob *job, CrBand band, CrLaunch *launch);

/* Parts of cr_launch_prepare. The first puts a plane's tiles below those of the
 * planes before it, and returns their first row. */
int32_t cr_launch_stack_tiles (CrLaunch *launch, int across, int down);
void cr_launch_prepare_warp (
    const CrJob *job, CrTiling tiling, CrLaunch *launch);

/* The fatbin to load for a module. */
const void *cr_module_image (CrModule module);
