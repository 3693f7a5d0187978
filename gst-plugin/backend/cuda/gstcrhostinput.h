/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Brings input in host memory within a kernel's reach. Make every call with the
 * context pushed. */
#pragma once

#include "gstcrqueue.h"
#include "cpu/workers.h"

/* Each part is made at its first use. */
typedef struct
{
  CrBlock pinned, device;
  CUstream stream;
  CUevent uploaded;
} GstCrHostInput;

/* The frame in hand. */
typedef struct
{
  GstCrQueue *queue;
  GstCrHostInput *input;
  CrWorkers *workers;
  gboolean over_bus; /* the output lies in host memory */
  CrFailure *failure;
} GstCrRun;

/* Queues the job, and may move its source. Pinned memory has no negative
 * stride. Unless it is pinned and the output is on the device, the queue must
 * be idle before, and be waited for after. */
gboolean gst_cr_run_from_host (
    const GstCrRun *run, CrJob *job, gboolean is_pinned);

void gst_cr_host_input_clear (GstCrHostInput *input);
