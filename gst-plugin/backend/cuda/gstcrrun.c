/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* One frame on the GPU: its maps, its stream, the launch, and what keeps it in
 * step with the neighbours. docs/memory.md gives the rules. */
#include "gstcrdebug.h"
#include "gstcrdriver.h"
#include "gstcrgpu-private.h"

typedef enum
{
  PLACE_DEVICE,
  PLACE_PINNED,
  PLACE_PAGEABLE,
} Place;

/* The input or the output. A job without a source has zeros for it. */
typedef struct
{
  GstBuffer *buffer;
  Place place;

  /* On the device only. */
  GstCudaMemory *memory;
  GstCrStream *stream;
  gboolean awaits_upload;
  GstCrInterop *interop; /* in place of `memory`, for GL textures */
} Side;

static Side
inspect (GstCrGpu *gpu, GstBuffer *buffer)
{
  GstCudaMemory *memory = gst_cr_buffer_peek_cuda (buffer);
  gboolean awaits_upload = memory &&
      GST_MEMORY_FLAG_IS_SET (memory, GST_CUDA_MEMORY_TRANSFER_NEED_UPLOAD);

  if (!memory && gst_cr_buffer_is_pinned (buffer, gpu->context))
    return (Side){ .buffer = buffer, .place = PLACE_PINNED };
  if (!memory || memory->context != gpu->context ||
      !gst_cr_memory_can_be_mapped_on_device (memory))
    return (Side){ .buffer = buffer, .place = PLACE_PAGEABLE };
  return (Side){ buffer, PLACE_DEVICE, memory, gst_cr_memory_stream (memory),
    awaits_upload, NULL };
}

gboolean
gst_cr_gpu_can_reach (GstCrGpu *gpu, GstBuffer *buffer)
{
  return inspect (gpu, buffer).place != PLACE_PAGEABLE;
}

/* NULL if the frame can leave unfinished. */
static const gchar *
find_reason_to_wait (GstCrGpu *gpu, const Side *in, const Side *out)
{
  if (out->place != PLACE_DEVICE)
    return "for each frame, as the CPU will read the output";
  if (in->interop || out->interop)
    return "for each frame, as OpenGL has one end";
  if (!out->stream)
    return "for each frame, as the output has no stream (GStreamer 1.22)";
  if (gpu->consumer == GST_CR_CONSUMER_IN_OTHER_CONTEXT)
    return "for each frame, as a consumer is in another CUDA context";
  if (in->place == PLACE_PAGEABLE)
    return "for each frame, as the next one needs the same staging memory";
  return NULL;
}

/* NULL if the producer's next write takes its turn behind our read. Only memory
 * from a CUDA pool is sure to be refilled on its own stream: the rest may be a
 * decoder's, an application's or another process's. */
static const gchar *
find_reason_to_keep (const Side *in, GstCrStream *ours)
{
  if (!in->buffer)
    return NULL;
  if (!in->memory || in->awaits_upload)
    return "never; the input is kept until read, as the CPU writes it";
  if (!in->stream)
    return "never; the input is kept until read, as it has no stream";
  if (ours && in->stream != ours)
    return "never; the input is kept until read, as it is on another stream";
  if (!gst_cr_memory_is_pooled (in->memory))
    return "never; the input is kept until read, as it is from no CUDA pool";
  return NULL;
}

/* Lets the frame go without a wait. */
static gboolean
hand_over (GstCrGpu *gpu, const Side *in, const Side *out, GError **error)
{
  const gchar *reason = find_reason_to_keep (in, gpu->queue.stream);
  CrFailure failure;

  GST_CR_LOG_CHOICE (gpu->element, &gpu->logged_waiting, "waiting",
      reason ? reason : "never; streams keep the frames in order");
  if (gpu->queue.stream != out->stream &&
      !gst_cr_queue_lead (&gpu->queue, out->stream, &failure))
    return gst_cr_set_error (error, &failure);
  if (!reason)
    return TRUE;

  if (!gpu->keeper && !(gpu->keeper = gst_cr_keeper_new (gpu->context, error)))
    return FALSE;
  gst_cr_keeper_keep (gpu->keeper, in->buffer, out->stream);
  return TRUE;
}

static GstCrStream *
choose_stream (GstCrGpu *gpu, const Side *in, const Side *out)
{
  if (!out->stream)
    return in->stream ? in->stream : gpu->stream;
  /* The default stream takes turns with all of GStreamer's. */
  return gpu->consumer == GST_CR_CONSUMER_ON_UNKNOWN_STREAM ? NULL
                                                            : out->stream;
}

static gboolean
launch (const GstCrRun *run, CrJob *job, const Side *in, GstCrStream *stream)
{
  if (!gst_cr_queue_begin (run->queue, stream, run->failure))
    return FALSE;
  if (in->place != PLACE_DEVICE)
    return gst_cr_run_from_host (run, job, in->place == PLACE_PINNED);

  /* NEED_SYNC is no guide: another branch of a tee clears it before it waits.
   */
  if (stream && in->stream && in->stream != stream &&
      !gst_cr_queue_follow (run->queue, in->stream, run->failure))
    return FALSE;
  return gst_cr_queue_launch (run->queue, job, CR_ONLY_BAND, run->failure);
}

static gboolean
run_mapped (GstCrGpu *gpu, CrJob *job, const Side *in, const Side *out,
    CrWorkers *workers, GError **error)
{
  const gchar *reason = find_reason_to_wait (gpu, in, out);
  GstCrStream *stream = choose_stream (gpu, in, out);
  CrFailure failure;
  GstCrRun run = { &gpu->queue, &gpu->host_input, workers,
    out->place != PLACE_DEVICE, &failure };

  if (out->place == PLACE_PAGEABLE &&
      !cr_block_lay_out (
          &gpu->host_output, CR_BLOCK_PINNED, &job->dst, &failure))
    return gst_cr_set_error (error, &failure);
  cr_launcher_plan (
      &gpu->queue.launcher, job, gpu->multiprocessors, run.over_bus);
  if (!reason)
    return launch (&run, job, in, stream) ? hand_over (gpu, in, out, error)
                                          : gst_cr_set_error (error, &failure);

  GST_CR_LOG_CHOICE (gpu->element, &gpu->logged_waiting, "waiting", reason);
  /* Earlier frames may have left unfinished, and still be reading staging. */
  if (!gst_cr_queue_wait (&gpu->queue, &failure) ||
      !launch (&run, job, in, stream) ||
      !gst_cr_queue_wait (&gpu->queue, &failure))
    return gst_cr_set_error (error, &failure);
  if (out->memory)
    GST_MEMORY_FLAG_UNSET (out->memory, GST_CR_NEED_SYNC);
  return TRUE;
}

/* Kernels write pinned output themselves, over the bus. Other host memory gets
 * a copy of that. */
static gboolean
run_in_context (GstCrGpu *gpu, CrJob *job, const Side *in, const Side *out,
    CrWorkers *workers, GError **error)
{
  const CrImage output = job->dst;
  gboolean done;

  if (!gst_cr_context_push (gpu->context, error))
    return FALSE;
  done = run_mapped (gpu, job, in, out, workers, error);
  /* What was queued before a failure must not outlive its buffers. */
  if (!done)
    gst_cr_queue_wait (&gpu->queue, NULL);
  gst_cuda_context_pop (NULL);

  if (done && out->place == PLACE_PAGEABLE)
    cr_workers_copy (workers, &output, &job->dst);
  return done;
}

static gboolean
map (GstCrGpu *gpu, GstCrFrame *frame, Side *side, GstMapFlags flags,
    GError **error)
{
  GstCrInterop *interop =
      flags & GST_MAP_WRITE ? gpu->gl_output : gpu->gl_input;
  const CrImage *image = &frame->image;

  if (side->place == PLACE_PAGEABLE &&
      gst_cr_interop_map (
          interop, gpu->context, gst_cr_stream_handle (gpu->stream), frame)) {
    *side = (Side){ .buffer = frame->buffer,
      .place = PLACE_DEVICE,
      .stream = gpu->stream,
      .interop = interop };
    return TRUE;
  }
  if (!gst_cr_frame_map (
          frame, flags | (side->memory ? GST_MAP_CUDA : 0), error))
    return FALSE;

  /* The copy engine takes no negative stride. */
  for (gint i = 0; side->place == PLACE_PINNED && i < image->n_planes; i++) {
    if (image->plane[i].stride < 0)
      side->place = PLACE_PAGEABLE;
  }
  return TRUE;
}

/* Returns whether all has gone well, `so_far` included. */
static gboolean
unmap (GstCrFrame *frame, const Side *side, gboolean so_far, GError **error)
{
  if (side->interop)
    return gst_cr_interop_unmap (side->interop, so_far ? error : NULL) &&
        so_far;
  gst_cr_frame_unmap (frame);
  return so_far;
}

gboolean
gst_cr_gpu_run (GstCrGpu *gpu, CrJob *job, GstCrFrame *in, GstCrFrame *out,
    CrWorkers *workers, GError **error)
{
  Side source = in ? inspect (gpu, in->buffer) : (Side){ 0 },
       target = inspect (gpu, out->buffer);
  gboolean done = FALSE;

  if (in &&
      ((source.place == PLACE_PAGEABLE &&
           !gst_cr_gpu_check_host_read (in->buffer, error)) ||
          !map (gpu, in, &source, GST_MAP_READ, error)))
    return FALSE;
  if (in)
    cr_job_set_source (job, &in->image);

  if (map (gpu, out, &target, GST_MAP_WRITE, error)) {
    job->dst = out->image;
    done = run_in_context (gpu, job, &source, &target, workers, error);
    done = unmap (out, &target, done, error);
  }
  if (in)
    done = unmap (in, &source, done, error);
  return done &&
      (target.memory || gst_cr_gpu_finish_host_write (out->buffer, error));
}

gboolean
gst_cr_gpu_wait (GstCrGpu *gpu, GError **error)
{
  CrFailure failure;
  gboolean done;

  if (!gst_cr_context_push (gpu->context, error))
    return FALSE;
  done = gst_cr_queue_wait (&gpu->queue, &failure);
  gst_cuda_context_pop (NULL);
  return done || gst_cr_set_error (error, &failure);
}

void
gst_cr_gpu_release_inputs (GstCrGpu *gpu)
{
  if (gpu->keeper)
    gst_cr_keeper_drain (gpu->keeper);
}
