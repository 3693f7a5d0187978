/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* slowzoom PHOTO.jpg [SINK]
 *
 * Five seconds of zooming and panning over a photo, animated by GstController.
 * SINK is the end of the pipeline, a window by default. */
#include <gst/controller/controller.h>

#include "common.h"

static void
animate (GstElement *element, const gchar *property, gdouble from, gdouble to)
{
  g_autoptr (GstControlSource) ramp = gst_interpolation_control_source_new ();
  GstTimedValueControlSource *points = GST_TIMED_VALUE_CONTROL_SOURCE (ramp);

  g_object_set (ramp, "mode", GST_INTERPOLATION_MODE_LINEAR, NULL);
  gst_timed_value_control_source_set (points, 0, from);
  gst_timed_value_control_source_set (points, 5 * GST_SECOND, to);
  gst_object_add_control_binding (GST_OBJECT (element),
      gst_direct_control_binding_new_absolute (
          GST_OBJECT (element), property, ramp));
}

int
main (int argc, char **argv)
{
  g_autofree gchar *description = NULL;
  g_autoptr (GstElement) pipeline = NULL, photo = NULL, rotate = NULL;

  gst_init (&argc, &argv);
  if (argc < 2) {
    g_printerr ("Usage: %s PHOTO.jpg [SINK]\n", argv[0]);
    return EXIT_FAILURE;
  }
  description =
      g_strdup_printf ("filesrc name=photo ! jpegparse ! jpegdec ! imagefreeze "
                       "num-buffers=151 ! "
                       "cudarotate name=rotate video-direction=auto "
                       "canvas=fill interpolation=bicubic ! "
                       "video/x-raw,width=1280,height=720,pixel-aspect-ratio=1/"
                       "1,framerate=30/1 ! %s",
          argc > 2 ? argv[2] : "autovideosink");
  pipeline = launch (description);
  photo = gst_bin_get_by_name (GST_BIN (pipeline), "photo");
  g_object_set (photo, "location", argv[1], NULL);

  rotate = gst_bin_get_by_name (GST_BIN (pipeline), "rotate");
  animate (rotate, "zoom", 1, 1.5);
  animate (rotate, "pan-x", 0, 1);
  animate (rotate, "pan-y", 0, -1);
  return play (pipeline) ? EXIT_SUCCESS : EXIT_FAILURE;
}
