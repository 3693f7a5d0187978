/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The rules that give a job to the GPU or to the CPU. */
#pragma once

#include "gstcrgpu.h"

typedef enum
{
  GST_CR_BACKEND_AUTO,
  GST_CR_BACKEND_CUDA,
  GST_CR_BACKEND_CPU,
} GstCrBackend;

/* What the rules go by, besides the job. */
typedef struct
{
  GstCrBackend wanted;
  gboolean cuda_caps, gl_caps, cuda_input, gpu_failed;
  gboolean uses_gpu; /* the pools were made for the GPU */
} GstCrSituation;

typedef struct
{
  gboolean on_gpu;
  const gchar *words; /* a literal for the log: which, and why */
} GstCrChoice;

/* The back end to make pools for. Only the job's kind and sizes count. */
GstCrChoice gst_cr_choose_for_caps (
    const GstCrSituation *situation, const CrJob *job);

/* The back end for one frame, since only a frame shows which memory the
 * neighbours took. `in` may be NULL. */
GstCrChoice gst_cr_choose_for_frame (const GstCrSituation *situation,
    const CrJob *job, const CrWorkers *workers, GstCrGpu *gpu, GstBuffer *in,
    GstBuffer *out);
