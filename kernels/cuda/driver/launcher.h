/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Runs jobs in one CUDA context: it keeps their launch, their tables on the
 * device, and the kernels. Make every call with that context current.
 *
 * The device has one copy of the tables, so the caller keeps the launches in
 * order if it changes streams. */
#pragma once

#include "cuda/driver/block.h"
#include "cuda/driver/kernels.h"

/* How many changes of the table the host can be ahead of the GPU. */
#define CR_TABLES_IN_FLIGHT 8

typedef struct
{
  CrBlock device;
  bool is_loaded;
  uint64_t serial;

  /* Uploads take these in turn. */
  struct
  {
    CrBlock pinned;
    CUevent uploaded;
  } slots[CR_TABLES_IN_FLIGHT];
  unsigned next_slot;
} CrDeviceTable;

/* Starts as zeros. */
typedef struct
{
  CrKernels kernels;
  CrDeviceTable table;
  CrLaunch launch;
  uint64_t planned_serial; /* that of the job's tables */
  bool is_planned_over_bus;
} CrLauncher;

/* Returns a device address, aligned to 256, at which the launches that follow
 * find the tables; NULL on failure. They are read only if their serial differs
 * from the last call's, and only during the call. They are not empty. */
const uint8_t *cr_device_table_upload (CrDeviceTable *table,
    const CrTables *tables, CUstream stream, CrFailure *failure);

/* Chooses the path for the launches that follow, if the job's plan has changed.
 * `over_bus` says that the output lies in host memory. */
void cr_launcher_plan (
    CrLauncher *launcher, const CrJob *job, int multiprocessors, bool over_bus);

/* The job's images are within a kernel's reach. Only a resampling has bands. */
bool cr_launcher_run (CrLauncher *launcher, const CrJob *job, CrBand band,
    CUstream stream, CrFailure *failure);

/* Call it once its launches have finished. It frees all that it can. */
bool cr_launcher_clear (CrLauncher *launcher, CrFailure *failure);
