/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Runs a job on the CPU, in bands, on threads that sleep between frames. */
#pragma once

#include "cpu/cpu.h"

#define CR_MAX_WORKERS 64

/* Starts as zeros. One thread at a time may use it. */
typedef struct
{
  struct CrPool *pool; /* made when a job first needs a second thread */
  unsigned n_threads; /* 0 for automatic */
} CrWorkers;

/* How many threads would share the job. It needs only its images' sizes. */
unsigned cr_workers_count (const CrWorkers *workers, const CrJob *job);

void cr_workers_run (
    CrWorkers *workers, const CrCpuChoice *choice, const CrJob *job);
void cr_workers_copy (
    CrWorkers *workers, const CrImage *to, const CrImage *from);
void cr_workers_stop (CrWorkers *workers);
