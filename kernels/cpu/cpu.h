/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The CPU back end. Its variants and paths all give the same bytes. */
#pragma once

#include "core/tracking.h"
#include "core/turn.h"

typedef struct CrCpuPath CrCpuPath;

typedef struct
{
  void (*make_pyramid) (const CrTracking *tracking);
  void (*track) (const CrTracking *tracking);
} CrCpuTracker;

/* The code for one instruction set. */
typedef struct CrCpu
{
  const char *name;
  const CrCpuPath *paths;
  /* It takes the jobs that no path here does. Scalar C is the last. */
  const struct CrCpu *narrower;
  const CrCpuTracker *tracker;
} CrCpu;

/* How a job is run. It holds for as long as the job's plan does. */
typedef struct
{
  const char *name; /* of the path */
  const CrCpu *cpu;
  const CrCpuPath *path;
} CrCpuChoice;

/* The widest variant that this processor can run. */
const CrCpu *cr_cpu_best (void);
const CrCpu *cr_cpu_scalar (void);

/* The first path from `cpu` on that accepts the job, whose tables must be
 * complete. `skipped` is NULL, or names a path to pass over. */
CrCpuChoice cr_cpu_choose (
    const CrCpu *cpu, const CrJob *job, const char *skipped);

/* Bands write disjoint bytes, so they can run at once. */
void cr_cpu_run (
    const CrCpuChoice *choice, const CrJob *job, int band, int n_bands);
