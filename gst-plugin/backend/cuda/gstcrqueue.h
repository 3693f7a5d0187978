/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* An element's work on the GPU. It runs in the order in which it was queued,
 * even across streams, so the end of the latest is the end of all. Make every
 * call with the context pushed. */
#pragma once

#include "gstcrdriver.h"
#include "cuda/driver/launcher.h"

/* Starts as zeros, but for `element`, which only the log uses. */
typedef struct
{
  GstElement *element;
  GstCrStream *stream; /* NULL for CUDA's default stream */
  CUstream handle;
  gboolean is_busy; /* with work that the host has not waited for */
  CUevent event;
  CrLauncher launcher;
  const gchar *logged_kernel;
  const CrGpuPath *logged_path;
} GstCrQueue;

/* Call it before each frame's work, which then goes to `stream`. */
gboolean gst_cr_queue_begin (
    GstCrQueue *queue, GstCrStream *stream, CrFailure *failure);

/* Our next work runs after all that `other` has now. */
gboolean gst_cr_queue_follow (
    GstCrQueue *queue, GstCrStream *other, CrFailure *failure);

/* The next work of `other` runs after all of ours so far. */
gboolean gst_cr_queue_lead (
    GstCrQueue *queue, GstCrStream *other, CrFailure *failure);

/* As cr_launcher_run, on the queue's stream. */
gboolean gst_cr_queue_launch (
    GstCrQueue *queue, const CrJob *job, CrBand band, CrFailure *failure);

/* Blocks until all is done. */
gboolean gst_cr_queue_wait (GstCrQueue *queue, CrFailure *failure);

/* Waits too. */
void gst_cr_queue_clear (GstCrQueue *queue);
