/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Frames in CUDA memory, made as an application would make them. */
#pragma once

#include "cuda/gstcrcompat.h"
#include "rig.h"

#define HAS_STREAMS GST_CHECK_VERSION (1, 24, 0)

/* A context, a stream of its own where GStreamer has them, and a pool. */
typedef struct _Producer Producer;

/* Shares `sibling`'s context, if there is one. */
Producer *producer_new (
    const GstVideoInfo *info, guint device_id, Producer *sibling);

/* In `sibling`'s context, with at most `max_buffers`, or any number for 0. Its
 * memory may hide the stream that it works on, as cudaupload's does. */
Producer *producer_new_limited (const GstVideoInfo *info, Producer *sibling,
    gboolean hides_stream, guint max_buffers);

void producer_free (Producer *producer);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (Producer, producer_free)

GstCudaContext *producer_context (Producer *producer);
GstCrStream *producer_stream (Producer *producer);

GstBuffer *producer_acquire (Producer *producer);

/* The upload is queued on the producer's stream and may still be pending. */
GstBuffer *producer_make (Producer *producer, const Picture *picture);

/* Spoils the buffer that came back last, and waits for its own stream alone. */
void producer_overwrite (Producer *producer);

GstCaps *cuda_caps (const GstVideoInfo *info);
gboolean in_context_of (GstBuffer *buffer, Producer *producer);

/* Bytes in use on the first GPU, as seen from the producer's context. */
gsize producer_device_memory_used (Producer *producer);

/* Stalls a stream, on a real GPU too. A host that waits for that stream
 * meanwhile fails the test. */
typedef struct _Gate Gate;

Gate *gate_close (GstCudaContext *context, GstCrStream *stream);
Gate *gate_close_for (GstBuffer *buffer);
void gate_open (Gate *gate);
