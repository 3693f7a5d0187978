/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* What the files behind gstcrgpu.h share. */
#pragma once

#include "gstcrgpu.h"
#include "gstcrhostinput.h"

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
  GstCrQueue queue;
  GstCrHostInput host_input;
};

/* NULL unless the buffer is one block of CUDA memory. */
GstCudaMemory *gst_cr_buffer_peek_cuda (GstBuffer *buffer);

gboolean gst_cr_buffer_is_pinned (GstBuffer *buffer, GstCudaContext *context);

/* Whether a plane starts in mid-row, where host transfers cut it short. */
gboolean gst_cr_memory_has_split_row (GstCudaMemory *memory);
