/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* What the files behind gstcrgpu.h share. */
#pragma once

#include "gstcrgpu.h"
#include "gstcrkernels.h"

/* Kept across frames, and replaced only by a larger one. */
typedef struct
{
  guint8 *data;
  gsize size;
} GstCrStaging;

/* What input from host memory needs; each part is made at its first use. */
typedef struct
{
  GstCrStaging pinned, device;
  CUstream stream;
  CUevent uploaded;
} GstCrHostInput;

struct _GstCrGpu
{
  GstElement *element;

  /* Guards `context` against other threads. Once open, only the streaming
   * thread changes it, and so reads it freely. */
  GRecMutex lock;
  GstCudaContext *context;

  gboolean open;
  gint multiprocessors;
  GstCrStream *stream; /* the one that our pools get */
  gboolean stream_settled;
  gboolean consumer_has_own_stream;
  GstCrKernels kernels;
  CrTiling logged_tiling;
  GstCrHostInput host_input;
};

/* The frame in hand. The GPU's context is pushed. */
typedef struct
{
  GstCrGpu *gpu;
  GstCrWorkers *workers;
  CUstream stream;
  CrTiling tiling;
  GError **error;
} GstCrRun;

/* The job's images are within a kernel's reach. Only a warp has bands. */
gboolean gst_cr_run_launch (const GstCrRun *run, const CrJob *job, CrBand band);

/* Queues a job whose source is in host memory, and may move that source. */
gboolean gst_cr_run_from_host (
    const GstCrRun *run, CrJob *job, gboolean is_pinned);

/* NULL unless the buffer is one block of CUDA memory. */
GstCudaMemory *gst_cr_buffer_peek_cuda (GstBuffer *buffer);

gboolean gst_cr_buffer_is_pinned (GstBuffer *buffer, GstCudaContext *context);

/* Whether a plane starts in mid-row, where host transfers cut it short. */
gboolean gst_cr_memory_has_split_row (GstCudaMemory *memory);

gboolean gst_cr_gpu_push (GstCrGpu *gpu, GError **error);

/* With the context pushed. */
void gst_cr_host_input_clear (GstCrHostInput *input);
