/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Tracks each frame where it lies: on the GPU in CUDA or GL memory, and
 * otherwise on the CPU. The tracks are the same. All of this is the streaming
 * thread's. */
#pragma once

#include "gstcrengine.h"

typedef struct
{
  gboolean is_on_gpu; /* and not waited for yet */
  gboolean has_tracks;
  CrTrack tracks[CR_MAX_LANDMARKS];
} GstCrTracked;

/* Starts as zeros, but for `engine`. Two frames can be under way. */
typedef struct
{
  GstCrEngine *engine;
  GstCrGpuTracker *gpu; /* or NULL, while the CPU tracks */
  gboolean is_out_of_reach; /* the stream's textures, for CUDA */
  guint8 *thumbnail;
  guint16 *pyramids[2];
  const gchar *logged;

  /* The plan of the thumbnail. */
  gboolean is_planned;
  CrRect picture;
  gint parity; /* of the field's rows in that picture, or -1 for all rows */
  CrField field;
  CrTracking sizes;
  CrTables tables;
  CrJob job;

  gboolean can_follow; /* the frame before has left its pyramid */
  guint started, finished;
  GstCrTracked frames[2];
} GstCrTracker;

/* Calls that fail have posted an error. The caller holds the frame's buffer
 * until it has finished or forgotten the frame. */
gboolean gst_cr_tracker_start (
    GstCrTracker *tracker, GstCrFrame *frame, CrSize size);

/* For the older frame under way. `*tracks` is NULL if none came before it. */
gboolean gst_cr_tracker_finish (GstCrTracker *tracker, const CrTrack **tracks);

/* The next frame will follow none, and may have other caps. */
void gst_cr_tracker_break (GstCrTracker *tracker);

/* The same, and gives up the frames under way. */
void gst_cr_tracker_forget (GstCrTracker *tracker);

/* Frees all. The tracker can then start again. */
void gst_cr_tracker_clear (GstCrTracker *tracker);
