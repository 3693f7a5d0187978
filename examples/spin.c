/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* spin [SINK]
 *
 * One full turn in three seconds, animated by GstController. SINK is the end of
 * the pipeline, a window by default. */
#include <gst/controller/controller.h>

#include "common.h"

int
main (int argc, char **argv)
{
  g_autofree gchar *description = NULL;
  g_autoptr (GstElement) pipeline = NULL, rotate = NULL;
  g_autoptr (GstControlSource) ramp = NULL;

  gst_init (&argc, &argv);
  description = g_strdup_printf (
      "cudatrianglesrc marker=true num-buffers=91 ! "
      "video/x-raw,width=640,height=360,framerate=30/1 "
      "! cudarotate name=rotate canvas=fit ! videoconvert ! %s",
      argc > 1 ? argv[1] : "autovideosink");
  pipeline = launch (description);
  rotate = gst_bin_get_by_name (GST_BIN (pipeline), "rotate");

  ramp = gst_interpolation_control_source_new ();
  g_object_set (ramp, "mode", GST_INTERPOLATION_MODE_LINEAR, NULL);
  gst_timed_value_control_source_set (
      GST_TIMED_VALUE_CONTROL_SOURCE (ramp), 0, 0);
  gst_timed_value_control_source_set (
      GST_TIMED_VALUE_CONTROL_SOURCE (ramp), 3 * GST_SECOND, 360);
  /* Absolute, so that the values are degrees and not fractions of the range. */
  gst_object_add_control_binding (GST_OBJECT (rotate),
      gst_direct_control_binding_new_absolute (
          GST_OBJECT (rotate), "angle", ramp));

  return play (pipeline) ? EXIT_SUCCESS : EXIT_FAILURE;
}
