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
  GstCrStaging pinned_staging, device_staging;
};

/* NULL unless the buffer is one block of CUDA memory. */
GstCudaMemory *gst_cr_buffer_peek_cuda (GstBuffer *buffer);

gboolean gst_cr_buffer_is_pinned (GstBuffer *buffer, GstCudaContext *context);

/* Whether a plane starts in mid-row, where host transfers cut it short. */
gboolean gst_cr_memory_has_split_row (GstCudaMemory *memory);

gboolean gst_cr_gpu_push (GstCrGpu *gpu, GError **error);

/* With the context pushed. */
void gst_cr_gpu_free_staging (GstCrGpu *gpu);
