/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "source/marks.h"

#include "source/matroska.h"

#include <libavutil/display.h>
#include <math.h>

#define ADVICE "give video-direction=identity, 90r, 180 or 90l"

/* A display matrix takes (x, y) to (ax + cy, bx + dy). */
static const gint turns[][4] = {
  [GST_VIDEO_ORIENTATION_IDENTITY] = { 1, 0, 0, 1 },
  [GST_VIDEO_ORIENTATION_90R] = { 0, 1, -1, 0 },
  [GST_VIDEO_ORIENTATION_180] = { -1, 0, 0, -1 },
  [GST_VIDEO_ORIENTATION_90L] = { 0, -1, 1, 0 },
  [GST_VIDEO_ORIENTATION_HORIZ] = { -1, 0, 0, 1 },
  [GST_VIDEO_ORIENTATION_VERT] = { 1, 0, 0, -1 },
  [GST_VIDEO_ORIENTATION_UL_LR] = { 0, 1, 1, 0 },
  [GST_VIDEO_ORIENTATION_UR_LL] = { 0, -1, -1, 0 },
};

/* Any scale is already in the pixels' shape. Within half a degree; CUSTOM if
 * no turn is that near. */
static GstVideoOrientationMethod
direction_of (const gint32 *matrix)
{
  gdouble across = hypot (matrix[0], matrix[1]);
  gdouble down = hypot (matrix[3], matrix[4]);

  /* Players ignore a matrix that shows nothing. */
  if (across == 0 || down == 0)
    return GST_VIDEO_ORIENTATION_IDENTITY;
  for (guint i = 0; i < G_N_ELEMENTS (turns); i++) {
    const gint *turn = turns[i];
    gdouble x = (gdouble) matrix[0] * turn[0] + (gdouble) matrix[1] * turn[1];
    gdouble y = (gdouble) matrix[3] * turn[2] + (gdouble) matrix[4] * turn[3];

    if (MIN (x / across, y / down) > cos (G_PI / 360))
      return i;
  }
  return GST_VIDEO_ORIENTATION_CUSTOM;
}

static const gint32 *
matrix_of (const AVFrame *frame)
{
  const AVFrameSideData *data =
      av_frame_get_side_data (frame, AV_FRAME_DATA_DISPLAYMATRIX);

  return data ? (const gint32 *) data->data : NULL;
}

gboolean
marks_find_direction (
    const Source *source, GstVideoOrientationMethod *direction, GError **error)
{
  const gchar *tag = tag_value (source->video->metadata, "rotate");
  const gint32 *matrix = matrix_of (source->first);
  const gchar *mark = "display matrix or orientation SEI";
  gint32 pose[9];

  *direction = GST_VIDEO_ORIENTATION_IDENTITY;
  if (source->exif) {
    *direction = exif_direction (source->exif);
    return TRUE;
  }
  if (!matrix && matroska_read_pose (source->format, pose)) {
    matrix = pose;
    mark = "Matroska projection roll";
  }
  if (!matrix && tag && fmod (g_ascii_strtod (tag, NULL), 360) != 0)
    return FAIL (error,
        "it has the tag rotate=%s, on which players disagree: " ADVICE, tag);
  if (matrix)
    *direction = direction_of (matrix);
  if (*direction == GST_VIDEO_ORIENTATION_CUSTOM)
    return FAIL (error,
        "its %s is no quarter turn or mirror: give video-direction=identity "
        "angle=%.1f",
        mark, -av_display_rotation_get (matrix));
  return TRUE;
}

gboolean
marks_check_frame (const Source *source, const AVFrame *frame, GError **error)
{
  const gint32 *first = matrix_of (source->first), *now = matrix_of (frame);

  if (now && direction_of (now) != (first ? direction_of (first) : 0))
    return FAIL (error, "its orientation SEI changes at %.3f s: " ADVICE,
        frame->pts * av_q2d (source->video->time_base));
  return TRUE;
}
