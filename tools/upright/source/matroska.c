/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "source/matroska.h"

#include <libavutil/common.h>
#include <libavutil/display.h>
#include <libavutil/intfloat.h>
#include <math.h>

enum
{
  SEGMENT = 0x18538067,
  TRACKS = 0x1654ae6b,
  TRACK_ENTRY = 0xae,
  VIDEO = 0xe0,
  PIXEL_WIDTH = 0xb0,
  PIXEL_HEIGHT = 0xba,
  CROP_BOTTOM = 0x54aa,
  CROP_TOP = 0x54bb,
  CROP_LEFT = 0x54cc,
  CROP_RIGHT = 0x54dd,
  PROJECTION = 0x7670,
  PROJECTION_TYPE = 0x7671,
  POSE_YAW = 0x7673,
  POSE_ROLL = 0x7675,
};

/* Takes a number off the front. Its highest bit that is set gives its length,
 * and is part of an ID. */
static guint64
take_number (Span *rest, gboolean is_id)
{
  guint first = rest->size > 0 ? rest->data[0] : 0;
  gsize length = 8 - av_log2 (first);
  guint64 value = is_id ? first : first ^ 0x100U >> length;

  for (gsize i = 1; i < MIN (length, rest->size); i++)
    value = value << 8 | rest->data[i];
  *rest = span_after (*rest, length);
  return value;
}

/* The body of the first such element, which is empty if there is none. */
static Span
find (Span rest, guint64 wanted, Span *after)
{
  while (rest.size > 0) {
    guint64 id = take_number (&rest, TRUE), size = take_number (&rest, FALSE);
    Span body = { rest.data, MIN (size, rest.size) };

    rest = span_after (rest, size);
    if (after)
      *after = rest;
    if (id == wanted)
      return body;
  }
  return rest;
}

static guint64
find_whole (Span parent, guint64 id)
{
  Span body = find (parent, id, NULL);
  guint64 value = 0;

  for (gsize i = 0; i < MIN (body.size, 8); i++)
    value = value << 8 | body.data[i];
  return value;
}

static gdouble
find_float (Span parent, guint64 id)
{
  guint64 bits = find_whole (parent, id);

  return find (parent, id, NULL).size == 4 ? av_int2float (bits)
                                           : av_int2double (bits);
}

static Span
find_video (const Layout *layout)
{
  Span video = { layout->all.data, 0 }, tracks = video;

  if (layout->kind == KIND_MATROSKA || layout->kind == KIND_WEBM)
    tracks = find (find (layout->all, SEGMENT, NULL), TRACKS, NULL);
  while (tracks.size > 0 && video.size == 0)
    video = find (find (tracks, TRACK_ENTRY, &tracks), VIDEO, NULL);
  return video;
}

gboolean
matroska_read_pose (const Layout *layout, gint32 matrix[9])
{
  Span projection = find (find_video (layout), PROJECTION, NULL);
  gdouble roll = find_float (projection, POSE_ROLL);
  gboolean is_mirrored = fabs (find_float (projection, POSE_YAW)) == 180;

  if (find_whole (projection, PROJECTION_TYPE) != 0 || !isfinite (roll) ||
      (roll == 0 && !is_mirrored))
    return FALSE;
  /* The roll is counter-clockwise, and follows the mirror. */
  av_display_rotation_set (matrix, is_mirrored ? roll : -roll);
  av_display_matrix_flip (matrix, is_mirrored, FALSE);
  return TRUE;
}

GstVideoRectangle
matroska_read_crop (const Layout *layout)
{
  Span video = find_video (layout);
  guint64 left = find_whole (video, CROP_LEFT);
  guint64 top = find_whole (video, CROP_TOP);
  guint64 right = find_whole (video, CROP_RIGHT);
  guint64 bottom = find_whole (video, CROP_BOTTOM);

  if ((left | top | right | bottom) == 0)
    return (GstVideoRectangle){ 0 };
  return (GstVideoRectangle){ left, top,
    find_whole (video, PIXEL_WIDTH) - left - right,
    find_whole (video, PIXEL_HEIGHT) - top - bottom };
}
