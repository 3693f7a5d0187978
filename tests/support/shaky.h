/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Clips from a shaking camera. Luma shows a scene. Chroma tells where in that
 * scene each pixel lies, so an output shows exactly where it looks. */
#pragma once

#include "rig.h"

#define SHAKY_FORMAT GST_VIDEO_FORMAT_Y444_16LE
#define SHAKY_RATE 30

/* Lengths are in hundredths of the frame's height. */
typedef struct
{
  guint32 seed; /* of the scene and the shake */
  gdouble shake; /* the root mean square on each axis */
  gdouble pan; /* to the right, for each frame */
  gdouble noise; /* in 255ths */
  gboolean has_passer_by; /* who covers a quarter of the frame */
  gdouble zoom; /* the share by which the scene grows with each frame */
} Shot;

/* With a frame rate. */
GstVideoInfo shaky_info (GstVideoFormat format, gint width, gint height);

/* The same, with the bottom field first. */
GstVideoInfo shaky_interlaced (GstVideoInfo progressive);

/* No luma is below a quarter of its range. */
Picture *shot_picture (const Shot *shot, const GstVideoInfo *info, gint frame);

/* With the time of frame number `frame`. */
GstBuffer *stamp (GstBuffer *buffer, gint frame);

/* Pushes frames `first` to `end` - 1, and sets the caps if there are none. */
void rig_push_shot (
    Rig *rig, const Shot *shot, const GstVideoInfo *info, gint first, gint end);

/* Takes all that has come out, as pictures. */
GPtrArray *rig_take_pictures (Rig *rig);

/* The same, after EOS. */
GPtrArray *rig_finish (Rig *rig);

/* A whole shot through a new element. */
GPtrArray *run_shot (const gchar *element, const Shot *shot,
    const GstVideoInfo *info, gint frames);

/* Where in the scene a pixel of a picture in SHAKY_FORMAT lies, on one axis. */
gdouble scene_place (const Picture *picture, gint axis, gint x, gint y);

/* From number `first` of `actual` on. */
void assert_same_pictures (GPtrArray *actual, guint first, GPtrArray *expected);
