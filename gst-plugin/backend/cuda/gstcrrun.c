/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* One frame on the GPU: its maps, its stream, the launch and the wait. Kernels
 * write output in host memory themselves, over the bus. */
#include "gstcrdebug.h"
#include "gstcrdriver.h"
#include "gstcrgpu-private.h"

typedef enum
{
  PLACE_DEVICE,
  PLACE_PINNED,
  PLACE_PAGEABLE,
} Place;

static Place
find_place (GstCrGpu *gpu, GstBuffer *buffer)
{
  GstCudaMemory *memory = gst_cr_buffer_peek_cuda (buffer);

  if (!memory)
    return gst_cr_buffer_is_pinned (buffer, gpu->context) ? PLACE_PINNED
                                                          : PLACE_PAGEABLE;
  /* libgstcuda would upload a split row only in part; its host copy is whole.
   */
  if (GST_MEMORY_FLAG_IS_SET (memory, GST_CUDA_MEMORY_TRANSFER_NEED_UPLOAD) &&
      gst_cr_memory_has_split_row (memory))
    return PLACE_PAGEABLE;
  return memory->context == gpu->context ? PLACE_DEVICE : PLACE_PAGEABLE;
}

gboolean
gst_cr_gpu_can_reach (GstCrGpu *gpu, GstBuffer *buffer)
{
  return find_place (gpu, buffer) != PLACE_PAGEABLE;
}

static gboolean
run_mapped (GstCrGpu *gpu, CrJob *job, GstBuffer *in, Place in_place,
    GstBuffer *out, GstCrWorkers *workers, GError **error)
{
  GstCudaMemory *in_memory =
      in && in_place == PLACE_DEVICE ? gst_cr_buffer_peek_cuda (in) : NULL;
  GstCudaMemory *out_memory = gst_cr_buffer_peek_cuda (out);
  GstCrStream *in_stream = in_memory ? gst_cr_memory_stream (in_memory) : NULL;
  GstCrStream *out_stream =
      out_memory ? gst_cr_memory_stream (out_memory) : NULL;
  GstCrStream *stream = out_stream ? out_stream
      : in_stream                  ? in_stream
                                   : gpu->stream;
  GstCrRun run = { &gpu->queue, &gpu->host_input, workers,
    cr_tiling_choose (job, gpu->multiprocessors, !out_memory), error };

  if (!gst_cr_queue_begin (&gpu->queue, stream, error))
    return FALSE;
  if (in_stream && in_stream != stream &&
      GST_MEMORY_FLAG_IS_SET (in_memory, GST_CR_NEED_SYNC) &&
      !gst_cr_queue_follow (&gpu->queue, in_stream, error))
    return FALSE;

  if (in_place == PLACE_DEVICE
          ? !gst_cr_queue_launch (
                &gpu->queue, job, run.tiling, CR_ONLY_BAND, error)
          : !gst_cr_run_from_host (&run, job, in_place == PLACE_PINNED)) {
    /* Earlier bands must not outlive their buffers. */
    gst_cr_queue_wait (&gpu->queue, NULL);
    return FALSE;
  }

  /* The producer may refill the input the moment we return. Only a stream that
   * it shares with us holds that back without a wait. */
  if (out_stream && (!in || in_stream == out_stream) &&
      !gpu->consumer_has_own_stream)
    return TRUE;
  if (out_memory)
    GST_MEMORY_FLAG_UNSET (out_memory, GST_CR_NEED_SYNC);
  return gst_cr_queue_wait (&gpu->queue, error);
}

static gboolean
map (GstCrFrame *frame, Place place, GstMapFlags flags, CrImage *image,
    GError **error)
{
  if (!gst_cr_frame_map (
          frame, flags | (place == PLACE_DEVICE ? GST_MAP_CUDA : 0), error))
    return FALSE;
  *image = frame->image;
  return TRUE;
}

gboolean
gst_cr_gpu_run (GstCrGpu *gpu, CrJob *job, GstCrFrame *in, GstCrFrame *out,
    GstCrWorkers *workers, GError **error)
{
  Place in_place = in ? find_place (gpu, in->buffer) : PLACE_DEVICE,
        out_place = find_place (gpu, out->buffer);
  gboolean done = FALSE;

  if (out_place == PLACE_PAGEABLE) {
    g_set_error (error, GST_RESOURCE_ERROR, GST_RESOURCE_ERROR_NO_SPACE_LEFT,
        "Could not allocate pinned memory for the output");
    return FALSE;
  }
  if (in &&
      ((in_place == PLACE_PAGEABLE &&
           !gst_cr_gpu_check_host_read (in->buffer, error)) ||
          !map (in, in_place, GST_MAP_READ, &job->src, error)))
    return FALSE;

  if (map (out, out_place, GST_MAP_WRITE, &job->dst, error)) {
    if (gst_cr_context_push (gpu->context, error)) {
      done = run_mapped (gpu, job, in ? in->buffer : NULL, in_place,
          out->buffer, workers, error);
      gst_cuda_context_pop (NULL);
    }
    gst_cr_frame_unmap (out);
  }
  if (in)
    gst_cr_frame_unmap (in);
  return done;
}
