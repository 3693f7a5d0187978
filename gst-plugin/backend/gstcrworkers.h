/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Runs a job on the CPU, in bands, on threads that sleep between frames. */
#pragma once

#include <gst/gst.h>

#include "cpu/cpu.h"

#define GST_CR_MAX_THREADS 64

typedef struct
{
  GstTaskPool *pool; /* made when a job first needs a second thread */
  guint n_threads; /* 0 for automatic */
} GstCrWorkers;

/* How many threads would share the job. It needs only its images' sizes. */
guint gst_cr_workers_count (const GstCrWorkers *workers, const CrJob *job);

void gst_cr_workers_run (
    GstCrWorkers *workers, const CrCpuChoice *choice, const CrJob *job);
void gst_cr_workers_copy (
    GstCrWorkers *workers, const CrImage *to, const CrImage *from);
void gst_cr_workers_stop (GstCrWorkers *workers);
