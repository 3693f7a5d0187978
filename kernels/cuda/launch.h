/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* From a job to a kernel, its grid and its argument. Calls no driver. */
#pragma once

#include "cuda/footprint_args.h"
#include "cuda/lattice_args.h"
#include "cuda/point_args.h"
#include "cuda/repack_args.h"
#include "cuda/scale_args.h"
#include "cuda/tensor_args.h"
#include "cuda/tiling.h"

/* One for each .cu file. */
typedef enum
{
  CR_MODULE_DIRECT,
  CR_MODULE_FOOTPRINT,
  CR_MODULE_GATHER,
  CR_MODULE_LATTICE,
  CR_MODULE_MIRROR,
  CR_MODULE_PATTERN,
  CR_MODULE_POINT,
  CR_MODULE_REPACK,
  CR_MODULE_SCALE,
  CR_MODULE_TENSOR,
  CR_MODULE_TRANSPOSE,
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
    CrDirectArgs direct;
    CrPointArgs point;
    CrLatticeArgs lattice;
    CrRepackArgs repack;
    CrTabledArgs tabled;
    CrScalePlanesArgs scale_planes;
    CrTensorArgs tensor;
    CrGatherPlanesArgs gather_planes;
    CrGatherColorsArgs gather_colors;
    CrFootprintArgs footprint;
    CrPatternArgs pattern;
  } args;
} CrLaunch;

/* Whether the kernel reads the job's tables, given the job's images. */
bool cr_launch_needs_tables (const CrJob *job);

/* The job's images hold device addresses, and `tables` is that of a copy of its
 * tables, if they are needed. */
void cr_launch_prepare (
    const CrJob *job, CrTiling tiling, const uint8_t *tables, CrLaunch *launch);

/* One of the ranges of rows, cut by cr_band_start, in which a source arrives.
 */
typedef struct
{
  int index, count;
} CrBand;

#define CR_ONLY_BAND ((CrBand){ 0, 1 })

/* Limits a prepared CR_JOB_RESAMPLE to the tiles that are due with `band`.
 * Their source is then complete, and each tile belongs to exactly one band. */
void cr_launch_limit (const CrJob *job, CrBand band, CrLaunch *launch);

/* The fatbin to load for a module. */
const void *cr_module_image (CrModule module);
