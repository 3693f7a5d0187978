/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The timestamps of a source that can seek and play backwards. */
#pragma once

#include <gst/video/video.h>

typedef struct
{
  GstClockTime position; /* in the next frame, or at its end when reversing */
  gboolean reverse;
} GstCrTimeline;

/* Stamps the next frame, and moves past it. FALSE at the end of the stream. */
gboolean gst_cr_timeline_stamp (
    GstCrTimeline *timeline, const GstVideoInfo *info, GstBuffer *buffer);
