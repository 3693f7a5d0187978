/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* What the files of the stand-in driver share. */
#pragma once

#include <cuda.h>
#include <glib.h>

#include "standin.h"

/* Every stream, module and context starts with its context. */
typedef struct
{
  CUcontext context;
} Object;

/* One lock guards the whole driver. */
extern GRecMutex driver_lock;
#define LOCKED \
  g_autoptr (GRecMutexLocker) locker = g_rec_mutex_locker_new (&driver_lock)

CUcontext current_context (void);
CUdevice current_device (void);

/* Whether there is a context, and `object` is NULL or belongs to it. */
gboolean is_current (const void *object);

/* Counts a call, and tells whether it may succeed. */
gboolean admit (StandinCall call);
void count_objects (long objects, long bytes);

void *new_object (size_t size);
void free_object (void *object);

void expose_device_memory (gboolean exposed);

/* Whether the bytes lie within one device or pinned block, or are pageable
 * memory where the host's is expected. */
gboolean may_copy (const char *start, size_t bytes, gboolean on_device);

CUresult enqueue_launch (const StandinKernel *kernel,
    const CUlaunchConfig *config, const void *args);

/* Runs all queued work. */
void drain (void);
