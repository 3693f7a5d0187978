/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* What the files behind gstcrgpu.h share. */
#pragma once

#include "gstcrgpu.h"
#include "gstcrhostinput.h"
#include "gstcrinterop.h"
#include "gstcrkeeper.h"

/* What it takes for downstream to see finished frames. */
typedef enum
{
  GST_CR_CONSUMER_IN_STEP, /* on our stream, or no CUDA element shows */
  GST_CR_CONSUMER_ON_UNKNOWN_STREAM,
  GST_CR_CONSUMER_IN_OTHER_CONTEXT,
} GstCrConsumer;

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
  GstCrConsumer consumer;
  GstCrQueue queue;
  GstCrHostInput host_input;
  CrBlock host_output;
  GstCrInterop *gl_input, *gl_output; /* made when the GPU opens */
  GstCrKeeper *keeper; /* made when an input first needs it */
  const gchar *logged_waiting;
};

/* The context of the first CUDA element downstream, other than this plugin's,
 * or NULL. Unlike an allocation query, this looks past a tee. */
GstCudaContext *gst_cr_gpu_find_consumer_context (GstCrGpu *gpu);

gint gst_cr_context_device (GstCudaContext *context);
gboolean gst_cr_context_count_multiprocessors (
    GstCudaContext *context, gint *count, GError **error);

static inline GstMemory *
gst_cr_buffer_peek_sole_memory (GstBuffer *buffer)
{
  return gst_buffer_n_memory (buffer) == 1 ? gst_buffer_peek_memory (buffer, 0)
                                           : NULL;
}

/* NULL unless the buffer is one block of CUDA memory. */
static inline GstCudaMemory *
gst_cr_buffer_peek_cuda (GstBuffer *buffer)
{
  GstMemory *memory = gst_cr_buffer_peek_sole_memory (buffer);

  return gst_is_cuda_memory (memory) ? GST_CUDA_MEMORY_CAST (memory) : NULL;
}

gboolean gst_cr_buffer_is_pinned (GstBuffer *buffer, GstCudaContext *context);

/* Whether a plane starts in mid-row, where host transfers cut it short. */
gboolean gst_cr_memory_has_split_row (GstCudaMemory *memory);

/* libgstcuda would upload a split row only in part; its host copy is whole. */
static inline gboolean
gst_cr_memory_can_be_mapped_on_device (GstCudaMemory *memory)
{
  return !GST_MEMORY_FLAG_IS_SET (
             memory, GST_CUDA_MEMORY_TRANSFER_NEED_UPLOAD) ||
      !gst_cr_memory_has_split_row (memory);
}
