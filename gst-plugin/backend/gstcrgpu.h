/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* All that the elements ask of a GPU. cuda/ implements it; a build without the
 * CUDA Toolkit has gstcrgpu-none.c instead. Only the context calls may come
 * from another thread than the streaming one. */
#pragma once

#include "gstcrframe.h"
#include "cpu/workers.h"

/* The most that libgstcuda can allocate as one row. */
#define GST_CR_MAX_CUDA_ROW_BYTES (G_MAXINT - 4096)

typedef struct _GstCrGpu GstCrGpu;

/* What keeps this process from using a GPU, or NULL. Probes once. */
const gchar *gst_cr_gpu_find_obstacle (void);

GstCrGpu *gst_cr_gpu_new (GstElement *element);
void gst_cr_gpu_free (GstCrGpu *gpu);

void gst_cr_gpu_set_context (
    GstCrGpu *gpu, GstContext *context, gint device_id);
gboolean gst_cr_gpu_answer_context_query (GstCrGpu *gpu, GstQuery *query);

/* Finds the pipeline's context or makes one. Does nothing if it is open. */
gboolean gst_cr_gpu_open (GstCrGpu *gpu, gint device_id, GError **error);
void gst_cr_gpu_close (GstCrGpu *gpu);

/* Moves to the context and stream of a buffer in CUDA memory, where that is
 * allowed. Returns TRUE if the output pool must then be made anew. */
gboolean gst_cr_gpu_follow (GstCrGpu *gpu, GstBuffer *buffer, gint device_id);

gboolean gst_cr_buffer_is_cuda (GstBuffer *buffer);

/* Refuses CUDA memory that libgstcuda would download wrongly. */
gboolean gst_cr_gpu_check_host_read (GstBuffer *buffer, GError **error);

/* Brings CUDA memory that the CPU has written up to date on the device. Leaves
 * other buffers alone. */
gboolean gst_cr_gpu_finish_host_write (GstBuffer *buffer, GError **error);

/* Blocks until no input buffer is kept for the GPU any more. */
void gst_cr_gpu_release_inputs (GstCrGpu *gpu);

/* The rest need an open GPU. */

/* False if the CPU would have to copy the buffer first. */
gboolean gst_cr_gpu_can_reach (GstCrGpu *gpu, GstBuffer *buffer);

/* Allocates system memory that kernels can reach. */
GstAllocator *gst_cr_gpu_new_pinned_allocator (GstCrGpu *gpu);

/* Learns downstream's stream from the pool that it offers, which may be NULL.
 */
void gst_cr_gpu_meet_consumer (GstCrGpu *gpu, GstBufferPool *offered);

/* A configured pool of CUDA memory for `caps`, video or a tensor of `*size`
 * bytes; `*size` becomes its buffers' size. `offered` is downstream's pool or
 * NULL, and is used if it suits. */
GstBufferPool *gst_cr_gpu_new_pool (GstCrGpu *gpu, GstBufferPool *offered,
    GstCaps *caps, guint *size, guint min, guint max, GError **error);

/* `size` bytes of CUDA memory on our stream, with no meta. */
GstBuffer *gst_cr_gpu_new_scratch (GstCrGpu *gpu, gsize size, GError **error);

/* False once our context or stream is another than when it was made. */
gboolean gst_cr_gpu_owns_scratch (GstCrGpu *gpu, GstBuffer *scratch);

/* The pool allocates a tensor as a row of video, and some odd heights a row
 * taller. This gives a buffer its true size and meta. */
void gst_cr_gpu_fit_output (GstCrFrame *out);

/* `in` may be NULL. Both may be any memory; `workers` help to copy what is
 * pageable. Output in CUDA memory may leave unfinished, with `in`'s buffer kept
 * until it has been read. */
gboolean gst_cr_gpu_run (GstCrGpu *gpu, CrJob *job, GstCrFrame *in,
    GstCrFrame *out, CrWorkers *workers, GError **error);

/* Blocks until every frame is finished. */
gboolean gst_cr_gpu_wait (GstCrGpu *gpu, GError **error);

/* Tracks the frames of one CUDA context, as cuda/driver/tracker.h describes. */
typedef struct _GstCrGpuTracker GstCrGpuTracker;

/* Whether the buffer is CUDA memory of that GPU, or of any for -1, or textures
 * that `gpu` may be able to share. The calls below take only such buffers. */
gboolean gst_cr_gpu_can_track (
    GstCrGpu *gpu, GstBuffer *buffer, gint device_id);

GstCrGpuTracker *gst_cr_gpu_tracker_new (
    GstCrGpu *gpu, GstBuffer *buffer, GError **error);
void gst_cr_gpu_tracker_free (GstCrGpuTracker *tracker);
gboolean gst_cr_gpu_tracker_suits (
    GstCrGpuTracker *tracker, GstCrGpu *gpu, GstBuffer *buffer);

/* Fails without an error for textures that cannot be shared. */
gboolean gst_cr_gpu_tracker_start (GstCrGpuTracker *tracker, GstCrGpu *gpu,
    CrJob *job, GstCrFrame *in, const CrPyramidRoles *roles, gint turn,
    GError **error);
gboolean gst_cr_gpu_tracker_finish (
    GstCrGpuTracker *tracker, gint turn, CrTracks tracks, GError **error);
