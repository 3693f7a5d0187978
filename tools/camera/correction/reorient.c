/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "correction/reorient.h"

#include <gst/video/video.h>
#include <math.h>

#include "correction/corners.h"

#define get correction_get_number
#define set correction_set_number
#define DEGREE (G_PI / 180)

static void
swap (Correction *correction, const gchar *a, const gchar *b)
{
  gdouble first = get (correction, a);

  set (correction, a, get (correction, b));
  set (correction, b, first);
}

/* Reflects a value about the middle of its range. */
static void
reflect (Correction *correction, const gchar *name, gdouble middle)
{
  set (correction, name, 2 * middle - get (correction, name));
}

/* Rounding lets four turns give back the numbers that were typed. */
static gdouble
to_degrees (gdouble radians)
{
  return round (radians / DEGREE * 1e6) / 1e6;
}

/* The ray at the view's centre has x to the right, y down and z ahead. */
static void
turn_view (Correction *correction)
{
  gdouble yaw = get (correction, "yaw") * DEGREE,
          pitch = get (correction, "pitch") * DEGREE;
  gdouble x = sin (yaw) * cos (pitch), y = -sin (pitch),
          z = cos (yaw) * cos (pitch);

  set (correction, "yaw", to_degrees (atan2 (-y, z)));
  set (correction, "pitch", to_degrees (-asin (x)));
}

/* Takes all that frames the picture through a quarter turn clockwise. */
static void
turn_framing (Correction *correction)
{
  turn_view (correction);
  corners_turn (correction);
  swap (correction, "crop-left", "crop-top");
  swap (correction, "crop-right", "crop-bottom");
  swap (correction, "crop-left", "crop-right");
  swap (correction, "center-x", "center-y");
  reflect (correction, "center-x", 0.5);
  swap (correction, "pan-x", "pan-y");
  reflect (correction, "pan-x", 0);
}

void
reorient_turn (Correction *correction, gint quarters)
{
  /* Each direction, after one more quarter turn clockwise. */
  static const GstVideoOrientationMethod next[] = {
    [GST_VIDEO_ORIENTATION_IDENTITY] = GST_VIDEO_ORIENTATION_90R,
    [GST_VIDEO_ORIENTATION_90R] = GST_VIDEO_ORIENTATION_180,
    [GST_VIDEO_ORIENTATION_180] = GST_VIDEO_ORIENTATION_90L,
    [GST_VIDEO_ORIENTATION_90L] = GST_VIDEO_ORIENTATION_IDENTITY,
    [GST_VIDEO_ORIENTATION_HORIZ] = GST_VIDEO_ORIENTATION_UR_LL,
    [GST_VIDEO_ORIENTATION_UR_LL] = GST_VIDEO_ORIENTATION_VERT,
    [GST_VIDEO_ORIENTATION_VERT] = GST_VIDEO_ORIENTATION_UL_LR,
    [GST_VIDEO_ORIENTATION_UL_LR] = GST_VIDEO_ORIENTATION_HORIZ,
  };
  /* In a mirror, a turn goes the other way. */
  gint steps =
      correction_is (correction, "flip", "none") ? quarters : 4 - quarters;
  GstVideoOrientationMethod direction;

  g_object_get (correction, "video-direction", &direction, NULL);
  if (direction >= G_N_ELEMENTS (next))
    direction = GST_VIDEO_ORIENTATION_IDENTITY;
  for (gint i = 0; i < steps; i++)
    direction = next[direction];
  g_object_set (correction, "video-direction", direction, NULL);
  for (gint i = 0; i < quarters; i++)
    turn_framing (correction);
}

/* What comes after the mirror is mirrored too, so a level picture stays so. */
void
reorient_mirror (Correction *correction)
{
  gboolean is_vertical = correction_is (correction, "flip", "vertical");

  gst_util_set_object_arg (G_OBJECT (correction), "flip",
      correction_is (correction, "flip", "none") ? "horizontal" : "none");
  reflect (correction, is_vertical ? "pitch" : "yaw", 0);
  corners_mirror (correction, is_vertical);
  swap (correction, is_vertical ? "crop-top" : "crop-left",
      is_vertical ? "crop-bottom" : "crop-right");
  reflect (correction, "angle", 0);
  reflect (correction, is_vertical ? "center-y" : "center-x", 0.5);
  reflect (correction, is_vertical ? "pan-y" : "pan-x", 0);
}
