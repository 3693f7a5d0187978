/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* One frame on the GPU: bringing the input within reach, the launch, the wait.
 *
 * Kernels write pinned output over the bus, and lossless turns read pinned
 * input that way too. So upload, kernel and download overlap tile by tile. A
 * warp reads its source more than once, so that is uploaded first. */
#include "gstcrdebug.h"
#include "gstcrgpu-private.h"

#define STAGING_ALIGNMENT 256

/* Pageable input crosses in slices, so that the GPU works on one while the CPU
 * copies the next. Each slice has enough bytes to keep every copier busy. */
#define SLICE_BYTES (4 * 1024 * 1024)
#define MAX_SLICES 8

typedef enum
{
  PLACE_DEVICE,
  PLACE_PINNED,
  PLACE_PAGEABLE,
} Place;

typedef struct
{
  GstCrGpu *gpu;
  GstCrWorkers *workers;
  CUstream stream;
  GError **error;
} Run;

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

static void
free_staging (GstCrStaging *staging, gboolean pinned)
{
  if (staging->data)
    gst_cuda_result (pinned ? CuMemFreeHost (staging->data)
                            : CuMemFree ((CUdeviceptr) staging->data));
  *staging = (GstCrStaging){ NULL, 0 };
}

void
gst_cr_gpu_free_staging (GstCrGpu *gpu)
{
  free_staging (&gpu->pinned_staging, TRUE);
  free_staging (&gpu->device_staging, FALSE);
}

/* Gives `image` addresses in staging memory. */
static gboolean
stage (const Run *run, gboolean pinned, CrImage *image)
{
  GstCrStaging *staging =
      pinned ? &run->gpu->pinned_staging : &run->gpu->device_staging;
  gsize offsets[CR_MAX_PLANES], size = 0;

  for (gint i = 0; i < image->n_planes; i++) {
    image->plane[i].stride =
        GST_ROUND_UP_N (image->plane[i].row_bytes, STAGING_ALIGNMENT);
    offsets[i] = size;
    size += (gsize) image->plane[i].stride * image->plane[i].rows;
  }

  if (size > staging->size) {
    CUdeviceptr device = 0;
    void *host = NULL;

    free_staging (staging, pinned);
    if (!gst_cr_cuda_check (
            pinned ? CuMemAllocHost (&host, size) : CuMemAlloc (&device, size),
            pinned ? "allocate pinned staging memory"
                   : "allocate staging memory on the GPU",
            run->error))
      return FALSE;
    *staging = (GstCrStaging){ pinned ? host : (guint8 *) device, size };
  }

  for (gint i = 0; i < image->n_planes; i++)
    image->plane[i].data = staging->data + offsets[i];
  return TRUE;
}

static gboolean
launch (const Run *run, const CrJob *job, CrTiling tiling)
{
  CrLaunch launch;

  cr_launch_prepare (job, tiling, &launch);
  if (memcmp (&tiling, &run->gpu->logged_tiling, sizeof tiling) != 0) {
    GST_DEBUG_OBJECT (run->gpu->element,
        "tiling: %s on %ux%u tiles, %u threads and %u shared bytes each",
        launch.kernel, launch.grid_x, launch.grid_y, launch.threads,
        launch.shared_bytes);
    run->gpu->logged_tiling = tiling;
  }
  return gst_cr_kernels_launch (
      &run->gpu->kernels, &launch, run->stream, run->error);
}

static gboolean
upload (const Run *run, const CrImage *from, const CrImage *to)
{
  for (gint i = 0; i < from->n_planes; i++) {
    CUDA_MEMCPY2D copy = {
      .srcMemoryType = CU_MEMORYTYPE_HOST,
      .srcHost = from->plane[i].data,
      .srcPitch = from->plane[i].stride,
      .dstMemoryType = CU_MEMORYTYPE_DEVICE,
      .dstDevice = (CUdeviceptr) to->plane[i].data,
      .dstPitch = to->plane[i].stride,
      .WidthInBytes = from->plane[i].row_bytes,
      .Height = from->plane[i].rows,
    };

    if (copy.Height &&
        !gst_cr_cuda_check (CuMemcpy2DAsync (&copy, run->stream),
            "copy a frame to the GPU", run->error))
      return FALSE;
  }
  return TRUE;
}

/* One slice of a plain copy, cut as the turn `orientation` cuts its source. */
static void
slice_copy (const CrImage *from, const CrImage *to, guint32 orientation,
    gint index, gint n_slices, CrJob *slice)
{
  CrJob copy = {
    .turn.orientation = orientation & CR_FLIP_Y, .src = *to, .dst = *to
  };
  CrImage destination;

  cr_turn_band (&copy, index, n_slices, slice);
  destination = slice->src;
  copy.src = *from;
  cr_turn_band (&copy, index, n_slices, slice);
  slice->dst = destination;
  slice->turn.orientation = 0;
}

static gboolean
run_from_pageable (const Run *run, CrJob *job, CrTiling tiling)
{
  gboolean is_turn = job->kind == CR_JOB_TURN;
  CrImage pageable = job->src, pinned = job->src;
  gint n_slices =
      (gint) CLAMP (cr_image_bytes (&pageable) / SLICE_BYTES, 1, MAX_SLICES);
  CrJob slice;

  if (!stage (run, TRUE, &pinned) || !stage (run, is_turn, &job->src))
    return FALSE;

  for (gint i = 0; i < n_slices; i++) {
    slice_copy (&pageable, &pinned, is_turn ? job->turn.orientation : 0, i,
        n_slices, &slice);
    gst_cr_workers_run (run->workers, &slice);
    if (is_turn)
      cr_turn_band (job, i, n_slices, &slice);
    else
      slice_copy (&pinned, &job->src, 0, i, n_slices, &slice);
    if (is_turn ? !launch (run, &slice, tiling)
                : !upload (run, &slice.src, &slice.dst))
      return FALSE;
  }
  return is_turn || launch (run, job, tiling);
}

static gboolean
enqueue (const Run *run, CrJob *job, Place in, Place out)
{
  CrTiling tiling =
      cr_tiling_choose (job, run->gpu->multiprocessors, out != PLACE_DEVICE);
  CrImage source = job->src;

  if (in == PLACE_DEVICE || (in == PLACE_PINNED && job->kind == CR_JOB_TURN))
    return launch (run, job, tiling);

  /* The copy engine takes no negative stride. */
  for (gint i = 0; i < source.n_planes; i++) {
    if (in == PLACE_PAGEABLE || source.plane[i].stride < 0)
      return run_from_pageable (run, job, tiling);
  }
  return stage (run, FALSE, &job->src) && upload (run, &source, &job->src) &&
      launch (run, job, tiling);
}

static gboolean
wait_for (GstCrStream *stream, GError **error)
{
  return gst_cr_cuda_check (CuStreamSynchronize (gst_cr_stream_handle (stream)),
      "finish a frame on the GPU", error);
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
  Run run = { gpu, workers, gst_cr_stream_handle (stream), error };

  if (in_stream && in_stream != stream &&
      GST_MEMORY_FLAG_IS_SET (in_memory, GST_CR_NEED_SYNC) &&
      !wait_for (in_stream, error))
    return FALSE;

  if (!enqueue (
          &run, job, in_place, out_memory ? PLACE_DEVICE : PLACE_PINNED)) {
    /* Earlier slices must not outlive their buffers. */
    wait_for (stream, NULL);
    return FALSE;
  }

  /* The producer may refill the input the moment we return. Only a stream that
   * it shares with us holds that back without a wait. */
  if (out_stream && (!in || in_stream == out_stream) &&
      !gpu->consumer_has_own_stream)
    return TRUE;
  if (out_memory)
    GST_MEMORY_FLAG_UNSET (out_memory, GST_CR_NEED_SYNC);
  return wait_for (stream, error);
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
    if (gst_cr_gpu_push (gpu, error)) {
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
