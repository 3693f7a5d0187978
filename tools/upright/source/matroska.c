/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "source/matroska.h"

#include <libavutil/display.h>
#include <libavutil/intfloat.h>
#include <math.h>

enum
{
  SEGMENT = 0x18538067,
  TRACKS = 0x1654ae6b,
  TRACK_ENTRY = 0xae,
  VIDEO = 0xe0,
  PROJECTION = 0x7670,
  PROJECTION_TYPE = 0x7671,
  POSE_YAW = 0x7673,
  POSE_ROLL = 0x7675,
};

typedef struct
{
  gboolean is_spherical, is_complete;
  gdouble yaw, roll;
} Pose;

static guint64
read_bytes (AVIOContext *file, guint64 value, gint64 count)
{
  for (gint i = 0; i < MIN (count, 8); i++)
    value = value << 8 | avio_r8 (file);
  return value;
}

/* The highest bit that is set gives the length. An ID includes it. */
static gint64
read_number (AVIOContext *file, gboolean is_id)
{
  guint first = avio_r8 (file);
  gint marker = av_log2 (first);

  if (!first)
    return -1;
  return read_bytes (file, is_id ? first : first ^ 1U << marker, 7 - marker);
}

static gdouble
read_float (AVIOContext *file, gint64 size)
{
  guint64 bits = read_bytes (file, 0, size);

  return size == 4 ? av_int2float (bits) : av_int2double (bits);
}

/* `path` lists the elements still to be entered. */
static void
walk (AVIOContext *file, gint64 end, const gint64 *path, Pose *pose)
{
  while (!pose->is_complete && avio_tell (file) < end) {
    gint64 id = read_number (file, TRUE), size = read_number (file, FALSE);
    gint64 next = MIN (end, avio_tell (file) + size);

    if (id < 0 || size < 0)
      return;
    if (id == *path)
      walk (file, next, path + 1, pose);
    else if (!*path && id == PROJECTION_TYPE)
      pose->is_spherical = read_bytes (file, 0, size) != 0;
    else if (!*path && id == POSE_YAW)
      pose->yaw = read_float (file, size);
    else if (!*path && id == POSE_ROLL)
      pose->roll = read_float (file, size);
    pose->is_complete |= id == VIDEO || id == TRACKS;
    if (!pose->is_complete && avio_seek (file, next, SEEK_SET) < 0)
      return;
  }
}

gboolean
matroska_read_pose (AVFormatContext *format, gint32 matrix[9])
{
  static const gint64 path[] = { SEGMENT, TRACKS, TRACK_ENTRY, VIDEO,
    PROJECTION, 0 };
  Pose pose = { 0 };
  gboolean is_mirrored;
  gint64 place;

  if (format->iformat != av_find_input_format ("matroska"))
    return FALSE;
  place = avio_tell (format->pb);
  avio_seek (format->pb, 0, SEEK_SET);
  walk (format->pb, avio_size (format->pb), path, &pose);
  avio_seek (format->pb, place, SEEK_SET);

  is_mirrored = fabs (pose.yaw) == 180;
  if (pose.is_spherical || !isfinite (pose.roll) ||
      (pose.roll == 0 && !is_mirrored))
    return FALSE;
  /* The roll is counter-clockwise, and follows the mirror. */
  av_display_rotation_set (matrix, is_mirrored ? pose.roll : -pose.roll);
  av_display_matrix_flip (matrix, is_mirrored, FALSE);
  return TRUE;
}
