/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "gstcrqueue.h"

#include "gstcrdebug.h"

gboolean
gst_cr_queue_begin (GstCrQueue *queue, GstCrStream *stream, CrFailure *failure)
{
  if (stream != queue->stream) {
    if (queue->is_busy && !gst_cr_queue_lead (queue, stream, failure))
      return FALSE;
    gst_cr_stream_replace (&queue->stream, stream);
    queue->handle = gst_cr_stream_handle (stream);
  }
  queue->is_busy = TRUE;
  return TRUE;
}

gboolean
gst_cr_queue_follow (GstCrQueue *queue, GstCrStream *other, CrFailure *failure)
{
  return cr_streams_order (
      gst_cr_stream_handle (other), queue->handle, &queue->event, failure);
}

gboolean
gst_cr_queue_lead (GstCrQueue *queue, GstCrStream *other, CrFailure *failure)
{
  return cr_streams_order (
      queue->handle, gst_cr_stream_handle (other), &queue->event, failure);
}

gboolean
gst_cr_queue_wait (GstCrQueue *queue, CrFailure *failure)
{
  if (queue->is_busy &&
      !cr_cuda_check (CuStreamSynchronize (queue->handle),
          "finish a frame on the GPU", failure))
    return FALSE;
  queue->is_busy = FALSE;
  return TRUE;
}

static void
log_kernel (GstCrQueue *queue, const CrJob *job)
{
  const CrLaunch *launch = &queue->launcher.launch;

  /* Deinterlacing takes turns with another job, and would fill the log. */
  if (job->kind == CR_JOB_DEINTERLACE ||
      (launch->kernel == queue->logged_kernel &&
          launch->path == queue->logged_path))
    return;
  queue->logged_kernel = launch->kernel;
  queue->logged_path = launch->path;
  GST_DEBUG_OBJECT (queue->element,
      "kernel: %s on the path %s, to make %" G_GUINT64_FORMAT
      " bytes from %" G_GUINT64_FORMAT
      ", on %ux%u tiles with %u threads and %u shared bytes each",
      launch->kernel, cr_launch_path_name (launch), cr_image_bytes (&job->dst),
      cr_image_bytes (&job->src), launch->grid_x, launch->grid_y,
      launch->threads, launch->shared_bytes);
}

gboolean
gst_cr_queue_launch (
    GstCrQueue *queue, const CrJob *job, CrBand band, CrFailure *failure)
{
  if (!cr_launcher_run (&queue->launcher, job, band, queue->handle, failure))
    return FALSE;
  log_kernel (queue, job);
  return TRUE;
}

void
gst_cr_queue_clear (GstCrQueue *queue)
{
  CrFailure failure = { CR_OK };

  gst_cr_queue_wait (queue, &failure);
  cr_launcher_clear (&queue->launcher, &failure);
  cr_event_clear (&queue->event, &failure);
  gst_cr_log_failure (&failure);
  gst_cr_stream_replace (&queue->stream, NULL);
  *queue = (GstCrQueue){ .element = queue->element };
}
