/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The GPU of a build without CUDA: it never opens. */
#include "gstcrgpu.h"

const gchar *
gst_cr_gpu_find_obstacle (void)
{
  return "this plugin was built without the CUDA Toolkit, so it is CPU-only";
}

GstCrGpu *
gst_cr_gpu_new (GstElement *element)
{
  return NULL;
}

void
gst_cr_gpu_free (GstCrGpu *gpu)
{
}

void
gst_cr_gpu_set_context (GstCrGpu *gpu, GstContext *context, gint device_id)
{
}

gboolean
gst_cr_gpu_answer_context_query (GstCrGpu *gpu, GstQuery *query)
{
  return FALSE;
}

gboolean
gst_cr_gpu_open (GstCrGpu *gpu, gint device_id, GError **error)
{
  g_set_error (error, GST_RESOURCE_ERROR, GST_RESOURCE_ERROR_NOT_FOUND,
      "No usable GPU: %s", gst_cr_gpu_find_obstacle ());
  return FALSE;
}

void
gst_cr_gpu_close (GstCrGpu *gpu)
{
}

gboolean
gst_cr_gpu_follow (GstCrGpu *gpu, GstBuffer *buffer, gint device_id)
{
  return FALSE;
}

gboolean
gst_cr_buffer_is_cuda (GstBuffer *buffer)
{
  return FALSE;
}

gboolean
gst_cr_gpu_check_host_read (GstBuffer *buffer, GError **error)
{
  return TRUE;
}

gboolean
gst_cr_gpu_finish_host_write (GstBuffer *buffer, GError **error)
{
  return TRUE;
}

void
gst_cr_gpu_release_inputs (GstCrGpu *gpu)
{
}

gboolean
gst_cr_gpu_can_reach (GstCrGpu *gpu, GstBuffer *buffer)
{
  return FALSE;
}

GstAllocator *
gst_cr_gpu_new_pinned_allocator (GstCrGpu *gpu)
{
  g_return_val_if_reached (NULL);
}

GstBufferPool *
gst_cr_gpu_new_pool (GstCrGpu *gpu, GstBufferPool *offered, GstCaps *caps,
    guint *size, guint min, guint max, GError **error)
{
  g_return_val_if_reached (NULL);
}

GstBuffer *
gst_cr_gpu_new_scratch (GstCrGpu *gpu, gsize size, GError **error)
{
  g_return_val_if_reached (NULL);
}

gboolean
gst_cr_gpu_owns_scratch (GstCrGpu *gpu, GstBuffer *scratch)
{
  return FALSE;
}

void
gst_cr_gpu_meet_consumer (GstCrGpu *gpu, GstBufferPool *offered)
{
}

void
gst_cr_gpu_fit_output (GstCrFrame *out)
{
}

gboolean
gst_cr_gpu_run (GstCrGpu *gpu, CrJob *job, GstCrFrame *in, GstCrFrame *out,
    CrWorkers *workers, GError **error)
{
  g_return_val_if_reached (FALSE);
}

gboolean
gst_cr_gpu_wait (GstCrGpu *gpu, GError **error)
{
  g_return_val_if_reached (FALSE);
}

gboolean
gst_cr_gpu_can_track (GstCrGpu *gpu, GstBuffer *buffer, gint device_id)
{
  return FALSE;
}

GstCrGpuTracker *
gst_cr_gpu_tracker_new (GstCrGpu *gpu, GstBuffer *buffer, GError **error)
{
  g_return_val_if_reached (NULL);
}

void
gst_cr_gpu_tracker_free (GstCrGpuTracker *tracker)
{
  g_return_if_reached ();
}

gboolean
gst_cr_gpu_tracker_suits (
    GstCrGpuTracker *tracker, GstCrGpu *gpu, GstBuffer *buffer)
{
  g_return_val_if_reached (FALSE);
}

gboolean
gst_cr_gpu_tracker_start (GstCrGpuTracker *tracker, GstCrGpu *gpu, CrJob *job,
    GstCrFrame *in, const CrPyramidRoles *roles, gint turn, GError **error)
{
  g_return_val_if_reached (FALSE);
}

gboolean
gst_cr_gpu_tracker_finish (
    GstCrGpuTracker *tracker, gint turn, CrTracks tracks, GError **error)
{
  g_return_val_if_reached (FALSE);
}
