/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "correction/levelling.h"

#include <gst/video/video.h>
#include <math.h>

#include "correction/corrector.h"
#include "system/problem.h"
#include "verticals.h"

gboolean
level_correction (Correction *correction, GstSample *frame, GError **error)
{
  g_autoptr (Correction) before_angle = correction_copy (correction);
  g_autoptr (GstCaps) caps =
      gst_caps_from_string ("video/x-raw,format=GRAY8,pixel-aspect-ratio=1/1");
  g_autoptr (GstSample) upright = NULL;
  GstVideoFrame grey;
  GstVideoInfo info;
  gboolean is_found;
  gdouble angle;

  correction_reset (
      before_angle, "angle zoom pan-x pan-y interpolation antialias border");
  /* The edge of a background would count as a line. A GPU takes longer to start
   * than one frame takes here. */
  gst_util_set_object_arg (G_OBJECT (before_angle), "canvas", "fill");
  gst_util_set_object_arg (G_OBJECT (before_angle), "backend", "cpu");
  upright = correct_once (before_angle, caps, frame, error);
  if (!upright)
    return FALSE;

  gst_video_info_from_caps (&info, gst_sample_get_caps (upright));
  if (!gst_video_frame_map (
          &grey, &info, gst_sample_get_buffer (upright), GST_MAP_READ))
    return fail (error, PROBLEM_LASTING, "The picture cannot be read.");
  is_found = verticals_find_angle (
      &(GreyPicture){ grey.data[0], info.width, info.height,
          GST_VIDEO_FRAME_PLANE_STRIDE (&grey, 0) },
      &angle);
  gst_video_frame_unmap (&grey);
  if (!is_found)
    return fail (error, PROBLEM_PASSING,
        "The scene does not tell which way is up. Let the camera see straight "
        "upright edges, such as a door, a shelf or a corner of the room.");
  correction_set_number (correction, "angle", round (angle * 100) / 100);
  if (correction_is (correction, "canvas", "fit"))
    gst_util_set_object_arg (G_OBJECT (correction), "canvas", "crop-fit");
  return TRUE;
}
