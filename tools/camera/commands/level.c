/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include <gst/video/video.h>
#include <math.h>

#include "input/capture.h"
#include "commands/commands.h"
#include "correction/corrector.h"
#include "system/problem.h"
#include "correction/settings.h"
#include "verticals.h"

/* A camera's first frames are dark, until it has found its exposure. */
#define SETTLING_MS 400

gboolean
level_frame (
    Correction *correction, GstSample *frame, gdouble *angle, GError **error)
{
  g_autoptr (Correction) before_angle = correction_copy (correction);
  g_autoptr (GstCaps) caps =
      gst_caps_from_string ("video/x-raw,format=GRAY8,pixel-aspect-ratio=1/1");
  g_autoptr (GstSample) upright = NULL;
  GstVideoFrame grey;
  GstVideoInfo info;
  gboolean is_found;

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
      angle);
  gst_video_frame_unmap (&grey);
  if (!is_found)
    return fail (error, PROBLEM_PASSING,
        "The scene does not tell which way is up. Let the camera see straight "
        "upright edges, such as a door, a shelf or a corner of the room.");
  /* Adding 0 turns -0 into 0. */
  *angle = round (*angle * 100) / 100 + 0.0;
  return TRUE;
}

gboolean
command_level (Source *source, const Options *options, GError **error)
{
  g_autoptr (Correction) correction = NULL;
  g_autoptr (GstSample) frame = NULL;
  gchar text[G_ASCII_DTOSTR_BUF_SIZE];
  gdouble angle = 0;

  if (options->save && source->description)
    return fail (error, PROBLEM_LASTING,
        "--save needs a camera: a --source has no saved settings.");
  if (source_locate (source, error))
    correction = source_read_correction (source, error);
  if (correction)
    frame = capture_one (source, CAPTURE_BESIDE_RUN, SETTLING_MS, error);
  if (!frame || !level_frame (correction, frame, &angle, error))
    return FALSE;

  g_object_set (correction, "angle", angle, NULL);
  if (options->save && !settings_save (source->camera, correction, error))
    return FALSE;
  g_print ("%s\n", g_ascii_formatd (text, sizeof text, "%.2f", angle));
  return TRUE;
}
