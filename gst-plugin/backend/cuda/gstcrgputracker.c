/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Tracking in the context and on the stream of each frame. The engine may still
 * be in another context, with the frames from before. */
#include "gstcrdriver.h"
#include "gstcrgl.h"
#include "gstcrgpu-private.h"

#include "cuda/driver/tracker.h"

struct _GstCrGpuTracker
{
  GstCudaContext *context;
  CrGpuTracker tracker;
};

static GstCudaContext *
context_for (GstCrGpu *gpu, GstBuffer *buffer)
{
  GstCudaMemory *memory = gst_cr_buffer_peek_cuda (buffer);

  return memory ? memory->context : gpu->context;
}

gboolean
gst_cr_gpu_can_track (GstCrGpu *gpu, GstBuffer *buffer, gint device_id)
{
  GstCudaMemory *memory = gst_cr_buffer_peek_cuda (buffer);

  if (!memory)
    return gpu->open && gst_cr_gl_has_textures (buffer);
  return gst_cr_memory_can_be_mapped_on_device (memory) &&
      (device_id < 0 || device_id == gst_cr_context_device (memory->context));
}

GstCrGpuTracker *
gst_cr_gpu_tracker_new (GstCrGpu *gpu, GstBuffer *buffer, GError **error)
{
  GstCudaContext *context = context_for (gpu, buffer);
  const gchar *obstacle = gst_cr_gpu_find_obstacle ();
  GstCrGpuTracker *self;
  gint multiprocessors;

  if (obstacle) {
    g_set_error (error, GST_RESOURCE_ERROR, GST_RESOURCE_ERROR_NOT_FOUND,
        "No usable GPU: %s", obstacle);
    return NULL;
  }
  if (!gst_cr_context_count_multiprocessors (context, &multiprocessors, error))
    return NULL;
  self = g_new0 (GstCrGpuTracker, 1);
  self->context = gst_object_ref (context);
  self->tracker.multiprocessors = multiprocessors;
  return self;
}

void
gst_cr_gpu_tracker_free (GstCrGpuTracker *self)
{
  CrFailure failure;

  if (gst_cuda_context_push (self->context)) {
    if (!cr_gpu_tracker_clear (&self->tracker, &failure))
      gst_cr_log_failure (&failure);
    gst_cuda_context_pop (NULL);
  }
  gst_object_unref (self->context);
  g_free (self);
}

gboolean
gst_cr_gpu_tracker_suits (
    GstCrGpuTracker *self, GstCrGpu *gpu, GstBuffer *buffer)
{
  return context_for (gpu, buffer) == self->context;
}

gboolean
gst_cr_gpu_tracker_start (GstCrGpuTracker *self, GstCrGpu *gpu, CrJob *job,
    GstCrFrame *in, const CrPyramidRoles *roles, gint turn, GError **error)
{
  GstCudaMemory *memory = gst_cr_buffer_peek_cuda (in->buffer);
  GstCrStream *stream = memory ? gst_cr_memory_stream (memory) : NULL;
  CrFailure failure;
  gboolean done;

  /* A frame without a stream is complete, and any can read it. */
  if (!stream && gpu->open && gpu->context == self->context)
    stream = gpu->stream;
  if (memory ? !gst_cr_frame_map (in, GST_MAP_READ | GST_MAP_CUDA, error)
             : !gst_cr_interop_map (gpu->gl_input, self->context,
                   gst_cr_stream_handle (stream), in))
    return FALSE;
  cr_job_set_source (job, &in->image);
  done = gst_cr_context_push (self->context, error);
  if (done) {
    done = cr_gpu_tracker_start (&self->tracker, job, roles, turn,
               gst_cr_stream_handle (stream), &failure) ||
        gst_cr_set_error (error, &failure);
    gst_cuda_context_pop (NULL);
  }
  if (!memory)
    return gst_cr_interop_unmap (gpu->gl_input, done ? error : NULL) && done;
  gst_cr_frame_unmap (in);
  return done;
}

gboolean
gst_cr_gpu_tracker_finish (
    GstCrGpuTracker *self, gint turn, CrTracks tracks, GError **error)
{
  CrFailure failure;
  gboolean done;

  if (!gst_cr_context_push (self->context, error))
    return FALSE;
  done = cr_gpu_tracker_finish (&self->tracker, turn, tracks, &failure);
  gst_cuda_context_pop (NULL);
  return done || gst_cr_set_error (error, &failure);
}
