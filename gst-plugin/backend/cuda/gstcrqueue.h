/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* An element's work on the GPU. It runs in the order in which it was queued,
 * even across streams, so the end of the latest is the end of all. Make every
 * call with the context pushed. */
#pragma once

#include "gstcrblock.h"
#include "gstcrkernels.h"

/* How many changes of the table the host can be ahead of the GPU. */
#define GST_CR_TABLES_IN_FLIGHT 8

typedef struct
{
  GstCrBlock device;
  gboolean is_loaded;
  guint64 serial;

  /* Uploads take these in turn. */
  struct
  {
    GstCrBlock pinned;
    CUevent uploaded;
  } slots[GST_CR_TABLES_IN_FLIGHT];
  guint next_slot;
} GstCrDeviceTable;

/* Starts as zeros, but for `element`, which only the log uses. */
typedef struct
{
  GstElement *element;
  GstCrStream *stream; /* NULL for CUDA's default stream */
  CUstream handle;
  gboolean is_busy; /* with work that the host has not waited for */
  CUevent event;
  GstCrKernels kernels;
  GstCrDeviceTable table;
  CrLaunch launch;
  guint64 planned_serial; /* that of the job's tables */
  gboolean is_planned_over_bus;
  const gchar *logged_kernel;
  const CrGpuPath *logged_path;
} GstCrQueue;

/* Call it before each frame's work, which then goes to `stream`. */
gboolean gst_cr_queue_begin (
    GstCrQueue *queue, GstCrStream *stream, GError **error);

/* Our next work runs after all that `other` has now. */
gboolean gst_cr_queue_follow (
    GstCrQueue *queue, GstCrStream *other, GError **error);

/* The next work of `other` runs after all of ours so far. */
gboolean gst_cr_queue_lead (
    GstCrQueue *queue, GstCrStream *other, GError **error);

/* Returns a device address, aligned to 256, at which the launches that follow
 * find `bytes`; NULL on failure. They are read only if `serial` differs from
 * the last call's, and only during the call. `size` is not 0. */
const void *gst_cr_queue_upload_table (GstCrQueue *queue, const void *bytes,
    gsize size, guint64 serial, GError **error);

/* Chooses the path for the launches that follow, if the job's plan has changed.
 * `over_bus` says that the output lies in host memory. */
void gst_cr_queue_plan (GstCrQueue *queue, const CrJob *job,
    gint multiprocessors, gboolean over_bus);

/* The job's images are within a kernel's reach. Only a resampling has bands. */
gboolean gst_cr_queue_launch (
    GstCrQueue *queue, const CrJob *job, CrBand band, GError **error);

/* Blocks until all is done. */
gboolean gst_cr_queue_wait (GstCrQueue *queue, GError **error);

/* Waits too. */
void gst_cr_queue_clear (GstCrQueue *queue);
