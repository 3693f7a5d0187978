/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "correction/reorient.h"

#include <gst/video/video.h>

#include "correction/corners.h"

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
    corners_turn (correction);
}

/* What comes after the mirror is mirrored too, so a level picture stays so. */
void
reorient_mirror (Correction *correction)
{
  gboolean is_vertical = correction_is (correction, "flip", "vertical");
  const gchar *handed[] = { "angle", is_vertical ? "pan-y" : "pan-x",
    is_vertical ? "pitch" : "yaw" };

  gst_util_set_object_arg (G_OBJECT (correction), "flip",
      correction_is (correction, "flip", "none") ? "horizontal" : "none");
  for (gsize i = 0; i < G_N_ELEMENTS (handed); i++) {
    gdouble value;

    g_object_get (correction, handed[i], &value, NULL);
    g_object_set (correction, handed[i], 0 - value, NULL);
  }
  corners_mirror (correction, is_vertical);
}
