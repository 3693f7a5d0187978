/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "gstcrtimeline.h"

static GstClockTime
frame_time (const GstVideoInfo *info, guint64 frame)
{
  return gst_util_uint64_scale (frame, info->fps_d * GST_SECOND, info->fps_n);
}

gboolean
gst_cr_timeline_stamp (
    GstCrTimeline *timeline, const GstVideoInfo *info, GstBuffer *buffer)
{
  guint64 frame;

  if (!GST_CLOCK_TIME_IS_VALID (timeline->position) ||
      (timeline->reverse && timeline->position == 0))
    return FALSE;

  /* A rate of 0/1 means one still picture. */
  if (info->fps_n == 0) {
    GST_BUFFER_PTS (buffer) = timeline->position;
    timeline->position = GST_CLOCK_TIME_NONE;
    return TRUE;
  }

  /* The last frame that starts no later than this, though times round down. */
  frame = gst_util_uint64_scale_ceil (timeline->position + !timeline->reverse,
              info->fps_n, info->fps_d * GST_SECOND) -
      1;
  GST_BUFFER_OFFSET (buffer) = frame;
  GST_BUFFER_OFFSET_END (buffer) = frame + 1;
  GST_BUFFER_PTS (buffer) = frame_time (info, frame);
  GST_BUFFER_DURATION (buffer) =
      frame_time (info, frame + 1) - GST_BUFFER_PTS (buffer);
  timeline->position = frame_time (info, frame + !timeline->reverse);
  return TRUE;
}
