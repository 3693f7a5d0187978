/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* From a job to a kernel, its grid and its argument. Calls no driver. */
#pragma once

#include "cuda/array/args.h"
#include "cuda/deinterlace/args.h"
#include "cuda/footprint/args.h"
#include "cuda/lattice/args.h"
#include "cuda/parallel/args.h"
#include "cuda/pattern/args.h"
#include "cuda/point/args.h"
#include "cuda/scale/args.h"
#include "cuda/track/args.h"
#include "cuda/turn/args.h"

/* One for each .cu file. */
typedef enum
{
  CR_MODULE_ARRAY,
  CR_MODULE_BICUBIC,
  CR_MODULE_DEINTERLACE,
  CR_MODULE_FOOTPRINT,
  CR_MODULE_LATTICE,
  CR_MODULE_MIRROR,
  CR_MODULE_PARALLEL,
  CR_MODULE_PATTERN,
  CR_MODULE_POINT,
  CR_MODULE_SCALE,
  CR_MODULE_TRACK,
  CR_MODULE_TRANSPOSE,
  CR_N_MODULES
} CrModule;

typedef struct
{
  CrShape shape; /* of a lossless turn */
  /* The rest, in powers of two: a tile's pixels, and a block's threads. */
  int width, height, threads;
} CrTiling;

/* What a launch is planned for. */
typedef struct
{
  int multiprocessors;
  bool over_bus; /* the output lies in host memory */
  /* For the benchmark and the tests, or NULL: a path to pass over if a later
   * one takes the job, and a tile in place of the rule's. */
  const char *skipped_path;
  const CrTiling *tiling;
} CrGpuTarget;

typedef struct CrGpuPath CrGpuPath;

typedef struct
{
  const CrGpuPath *path;
  CrTiling tiling;
  bool needs_tables;

  CrModule module;
  const char *kernel; /* static, so its address identifies it */
  unsigned grid_x, grid_y; /* grid_y is 0 if there is nothing to do */
  unsigned threads, shared_bytes;
  bool may_start_early; /* the benchmark also times kernels without */
  union
  {
    CrTurnArgs turn;
    CrLatticeArgs lattice;
    CrParallelArgs parallel;
    CrPointArgs point;
    CrScaleArgs scale;
    CrFootprintArgs footprint;
    CrPatternArgs pattern;
    CrDeinterlaceArgs deinterlace;
    CrTracking tracking;
    CrArrayArgs array;
  } args;
} CrLaunch;

#define CR_ONLY_BAND ((CrBand){ 0, 1 })

/* Chooses the job's path and tile. Of the job's images it needs only the sizes,
 * so the launch serves for as long as the job's plan does. */
void cr_launch_plan (
    const CrJob *job, const CrGpuTarget *target, CrLaunch *launch);

/* Gives a planned launch one frame. The job's images hold device addresses, and
 * `tables` is that of a copy of its tables, if they are needed.
 *
 * A resampling is limited to the tiles that are due with `band`: their source
 * is then complete, and each tile belongs to exactly one band. */
void cr_launch_bind (
    const CrJob *job, const uint8_t *tables, CrBand band, CrLaunch *launch);

const char *cr_launch_path_name (const CrLaunch *launch);

/* Tracking is no job: it has these two launches, in this order. */
void cr_launch_pyramid (const CrTracking *tracking, CrLaunch *launch);
void cr_launch_track (const CrTracking *tracking, CrLaunch *launch);

/* The fatbin to load for a module. */
const void *cr_module_image (CrModule module);
