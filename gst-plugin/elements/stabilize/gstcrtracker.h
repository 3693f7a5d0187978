/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Tracks each frame where it lies: on the GPU in CUDA or GL memory, and
 * otherwise on the CPU. The tracks are the same. All of this is the streaming
 * thread's. */
#pragma once

#include "gstcrengine.h"
#include "motion/stabilizer.h"

typedef enum
{
  GST_CR_ANCHOR_NONE,
  GST_CR_ANCHOR_KEEP,
  GST_CR_ANCHOR_RENEW, /* this frame becomes the anchor */
} GstCrAnchor;

/* Starts as zeros, but for `engine`. Two frames can be under way. */
typedef struct
{
  GstCrEngine *engine;
  GstCrGpuTracker *gpu; /* or NULL, while the CPU tracks */
  gboolean is_out_of_reach; /* the stream's textures, for CUDA */
  guint8 *thumbnail;
  guint16 *pyramids[CR_N_PYRAMIDS];
  const gchar *logged;

  /* The plan of the thumbnail. */
  gboolean is_planned;
  CrRect picture;
  gint parity; /* of the field's rows in that picture, or -1 for all rows */
  CrField field;
  CrTracking sizes;
  CrTables tables;
  CrJob job;

  gboolean can_follow; /* or else the pyramids hold nothing of use */
  CrPyramidRoles roles; /* as the latest frame left them */
  guint started, finished;
  CrTracked frames[2];
  gboolean is_on_gpu[2]; /* and not waited for yet */
} GstCrTracker;

/* Calls that fail have posted an error. The caller holds the frame's buffer
 * until it has finished or forgotten the frame. */
gboolean gst_cr_tracker_start (
    GstCrTracker *tracker, GstCrFrame *frame, CrSize size, GstCrAnchor anchor);

/* For the older frame under way. `*tracked` is set even if this fails. */
gboolean gst_cr_tracker_finish (
    GstCrTracker *tracker, const CrTracked **tracked);

/* The next frame will follow none, and may have other caps. */
void gst_cr_tracker_break (GstCrTracker *tracker);

/* The same, and gives up the frames under way. */
void gst_cr_tracker_forget (GstCrTracker *tracker);

/* Frees all. The tracker can then start again. */
void gst_cr_tracker_clear (GstCrTracker *tracker);
