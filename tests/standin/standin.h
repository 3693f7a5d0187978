/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* A libcuda.so.1 for tests on machines without a GPU. It runs the real .cu
 * source on the CPU. Work waits in queues until someone synchronises, and then
 * only what CUDA's rules put before that point runs. Device memory is
 * unreadable outside that moment. So a missing wait or event shows, as does a
 * host read of a device pointer. It says nothing about speed, or about races
 * within a kernel.
 *
 * Tests find the two functions below with dlsym. */
#pragma once

#include <stddef.h>

typedef enum
{
  STANDIN_INIT,
  STANDIN_DEVICE_COUNT, /* "fails" by finding no device */
  STANDIN_DRIVER_VERSION, /* "fails" by being 11.4 */
  STANDIN_CONTEXT_CREATE,
  STANDIN_STREAM_CREATE,
  STANDIN_MODULE_LOAD,
  STANDIN_ALLOCATE, /* device and pinned memory */
  STANDIN_UPLOAD,
  STANDIN_DOWNLOAD,
  STANDIN_DEVICE_COPY,
  STANDIN_EVENT, /* making, recording or awaiting one */
  STANDIN_LAUNCH,
  STANDIN_EARLY_START, /* those launches that allow it; cannot fail */
  STANDIN_WAIT, /* by the host, for a stream */
  STANDIN_EVENT_WAIT, /* by the host, for an event */
  STANDIN_HOST_FUNCTION,
  STANDIN_GL, /* finding its device, and registering or mapping a buffer */
  STANDIN_N_CALLS
} StandinCall;

typedef struct
{
  long calls[STANDIN_N_CALLS];
  long live_objects; /* blocks, streams, events, modules and contexts */
  long live_bytes;
} StandinCounts;

StandinCounts standin_counts (void);

/* Lets `passes` more such calls through, then fails `failures` of them. */
void standin_fail (StandinCall call, long passes, long failures);

/* What the host build of a kernel exports, as standin_<name>. */
typedef struct
{
  size_t args_size;
  void (*run) (const void *args, unsigned grid_x, unsigned grid_y,
      unsigned threads, unsigned shared_bytes);
} StandinKernel;
