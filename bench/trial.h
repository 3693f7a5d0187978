/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Tasks as users run them: through the elements, and through peers. */
#pragma once

#include "bench.h"

#define ONE_THREAD "backend=cpu n-threads=1"

/* The lens and the quadrilateral of every row that has one. */
#define LENS_K1 -0.2
#define LENS_K2 0.05
#define CORNERS 0.1, 0.05, 0.92, 0.1, 0.97, 0.95, 0.04, 0.9
#define SPELLED(...) #__VA_ARGS__
#define SPELL(...) SPELLED (__VA_ARGS__)
#define WITH_LENS "lens-k1=" SPELL (LENS_K1) " lens-k2=" SPELL (LENS_K2)
#define WITH_CORNERS "corners=\"<" SPELL (CORNERS) ">\""

/* A task with its frames. */
typedef struct
{
  Task task;
  GstVideoInfo in, out; /* a tensor's `out` has only its sides and size */
  GstBuffer *input, *expected;
} Trial;

/* trial.c */
Trial *trial_get (Task task);
void trial_unref (Trial *trial);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (Trial, trial_unref)

/* From 4K, to a size whose longer side is `side`. */
Task task_shrinking (
    const gchar *format, gboolean turns, gint side, const gchar *settings);

gchar *task_name (Task task);
const gchar *task_filter (Task task);
gsize task_bytes (Task task);
gboolean task_swaps_axes (Task task);
gboolean task_has (Task task, const gchar *setting);

/* Our element, named "ours", with the task's properties and `more`. */
gchar *task_element (Task task, const gchar *more);

/* FALSE if the row is not wanted. */
gboolean row_begin (Row *row, Task task, const gchar *suffix);

GstCaps *trial_input_caps (const Trial *trial, gboolean cuda);
GstCaps *trial_output_caps (const Trial *trial, gboolean cuda);

/* Between two elements that share the task: one converts, one resamples. */
GstCaps *trial_halfway_caps (
    const Trial *trial, gboolean converts_first, gboolean cuda);

/* Enough frames to overflow every cache. */
gint trial_ring_length (const Trial *trial);

GstVideoRectangle trial_region (const Trial *trial, gint index);

/* Each frame has other boxes. Those of frame 0 are the ones that are checked.
 */
void trial_add_regions (const Trial *trial, GstBuffer *buffer, gint frame);

/* rows/shake.c: paints one frame of the ring of a task that shakes, in 8 bits.
 */
void trial_shake (const Trial *trial, gint frame, guint8 *luma, gint stride);

/* verify.c: an `exact` contender fails without the bytes of the CPU back end.
 * Another gets a note if its picture is not alike. */
void trial_check (
    Trial *trial, const gchar *name, GstBuffer *output, gboolean exact);

/* chain.c: elements between two bare pads. A contender that cannot do the task
 * has no name. */
typedef enum
{
  /* A ring of frames, too large for any cache. */
  FEED_PAGEABLE,
  FEED_OFFERED_POOL,
  FEED_CUDA,
  /* One frame, which is quick to set up. Our output is not checked. */
  FEED_ONE,
  FEED_ONE_IN_CUDA,
} Feed;

Contender element_contender (
    const gchar *name, Task task, Feed feed, const gchar *more);
Contender chain_contender (
    const gchar *name, Task task, Feed feed, const gchar *line);
GstBuffer *chain_last_output (Contender contender);

/* pipeline.c: imagefreeze repeats one frame through elements into fakesink. */
typedef enum
{
  SOURCE_WITH_STREAM,
  SOURCE_WITHOUT_STREAM,
  SOURCE_BEHIND_TEE,
  SOURCE_IN_SYSTEM_MEMORY,
} Source;

/* A `line` of NULL is our element. */
Contender pipeline_contender (
    const gchar *name, Task task, Source source, const gchar *line);

/* A context takes half a second to make, so all elements get this one. */
void open_shared_context (void);
void share_context (GstElement *element);

/* peers/, each on one thread. */
Contender memcpy_contender (Task task);
Contender scalar_contender (Task task);
Contender libyuv_contender (Task task);
Contender ffmpeg_contender (Task task);
/* The first frames that a graph of filters makes, of one plane, without
 * padding. NULL without FFmpeg. */
GPtrArray *ffmpeg_render (const gchar *graph, gint n_frames);
Contender opencv_contender (Task task);
void opencv_set_command (const gchar *command);
