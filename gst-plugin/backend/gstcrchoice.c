/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "gstcrchoice.h"

/* For system memory under backend=auto, from `cudarotate-bench system`. Below
 * these sizes the GPU saves under 0.1 ms a frame, which is not worth a context.
 * Pageable memory must be copied once for the GPU. In about that time the CPU
 * can mirror the frame, or transpose it if it has enough threads. */
#define MIN_GPU_TURN_BYTES ((gsize) 256 * 1024)
#define MIN_GPU_RESAMPLED_BYTES ((gsize) 16 * 1024)
#define THREADS_THAT_BEAT_STAGING 8

#define GPU(reason) ((GstCrChoice){ TRUE, "cuda, as " reason })
#define CPU(reason) ((GstCrChoice){ FALSE, "cpu, as " reason })

static gboolean
is_large (const CrJob *job)
{
  return cr_job_bytes (job) >=
      (job->kind == CR_JOB_TURN ? MIN_GPU_TURN_BYTES : MIN_GPU_RESAMPLED_BYTES);
}

GstCrChoice
gst_cr_choose_for_caps (const GstCrSituation *situation, const CrJob *job)
{
  if (situation->wanted == GST_CR_BACKEND_CUDA)
    return GPU ("the property says");
  if (situation->wanted == GST_CR_BACKEND_CPU)
    return CPU ("the property says");
  if (situation->gpu_failed)
    return CPU ("the GPU has failed");
  if (situation->cuda_caps)
    return GPU ("the caps have CUDA memory");
  if (situation->cuda_input)
    return GPU ("the input is in CUDA memory");
  if (situation->gl_caps && !gst_cr_gpu_find_obstacle ())
    return GPU ("the caps have GL memory");
  /* A GPU that is in use stays in use, so that a moving angle does not change
   * the pools. */
  if (!situation->uses_gpu && !is_large (job))
    return CPU ("frames this small gain nothing on a GPU");
  if (gst_cr_gpu_find_obstacle ())
    return CPU ("there is no usable GPU");
  return GPU ("frames have been large enough to gain by it");
}

GstCrChoice
gst_cr_choose_for_frame (const GstCrSituation *situation, const CrJob *job,
    const CrWorkers *workers, GstCrGpu *gpu, GstBuffer *in, GstBuffer *out)
{
  GstCrChoice choice = gst_cr_choose_for_caps (situation, job);

  if (choice.on_gpu && !situation->uses_gpu)
    return CPU ("no pool has been made for the GPU yet");
  if (choice.on_gpu && situation->wanted == GST_CR_BACKEND_AUTO &&
      !situation->cuda_caps && !situation->gl_caps && in &&
      job->kind == CR_JOB_TURN &&
      (!(job->turn.orientation & CR_TRANSPOSE) ||
          cr_workers_count (workers, job) >= THREADS_THAT_BEAT_STAGING) &&
      !(gst_cr_gpu_can_reach (gpu, in) && gst_cr_gpu_can_reach (gpu, out)))
    return CPU ("copying pageable memory for the GPU would take as long");
  return choice;
}
