/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* A live view of a camera, raw or MJPEG, that keys turn, mirror and level. The
 * output size stays fixed, so a v4l2loopback device can take it too.
 * cudarotate-camera is the full program for this job. */
#include "common.h"
#include "keys.h"

#define KEYS \
  "Keys: r and l turn, m mirrors, Left and Right level, f fills, 0 resets, q " \
  "quits"

static gchar *device, *loopback;
static gint width = 1280, height = 720;
static gboolean use_test_source;

static const GOptionEntry options[] = {
  { "device", 0, 0, G_OPTION_ARG_FILENAME, &device,
      "The camera (default /dev/video0)", "PATH" },
  { "test", 0, 0, G_OPTION_ARG_NONE, &use_test_source,
      "Show the test source instead", NULL },
  { "loopback", 0, 0, G_OPTION_ARG_FILENAME, &loopback,
      "Also write to this v4l2loopback device", "PATH" },
  { "width", 0, 0, G_OPTION_ARG_INT, &width,
      "The output's width (default 1280)", "PIXELS" },
  { "height", 0, 0, G_OPTION_ARG_INT, &height,
      "The output's height (default 720)", "PIXELS" },
  G_OPTION_ENTRY_NULL,
};

static void
press (GstElement *rotate, const gchar *key)
{
  static gint quarters, tilt;
  static gboolean mirror, fill;

  if (g_str_equal (key, "q"))
    quit (rotate);
  if (g_str_equal (key, "0"))
    quarters = tilt = mirror = fill = 0;
  /* In a mirror, a turn goes the other way. */
  quarters +=
      (g_str_equal (key, "r") - g_str_equal (key, "l")) * (mirror ? -1 : 1);
  tilt += g_str_equal (key, "Right") - g_str_equal (key, "Left");
  mirror ^= g_str_equal (key, "m");
  fill ^= g_str_equal (key, "f");

  /* The first four directions are the quarter turns, in order. */
  g_object_set (
      rotate, "video-direction", quarters & 3, "angle", (gdouble) tilt, NULL);
  gst_util_set_object_arg (
      G_OBJECT (rotate), "flip", mirror ? "horizontal" : "none");
  gst_util_set_object_arg (G_OBJECT (rotate), "canvas", fill ? "fill" : "fit");
  g_print ("turn %d, tilt %d%s%s\n", 90 * (quarters & 3), tilt,
      mirror ? ", mirrored" : "", fill ? ", filled" : "");
}

/* A path is set as a property: in a description, it would be read as syntax. */
static void
set_device (GstElement *pipeline, const gchar *name, const gchar *path)
{
  g_autoptr (GstElement) element =
      gst_bin_get_by_name (GST_BIN (pipeline), name);

  if (element)
    g_object_set (element, "device", path, NULL);
}

static gboolean
show (void)
{
  g_autofree gchar *description = g_strdup_printf (
      "%s ! cudarotate name=rotate canvas=fit ! "
      "video/x-raw,width=%d,height=%d,pixel-aspect-ratio=1/1 "
      "! tee name=split ! queue ! videoconvert ! autovideosink %s",
      use_test_source ? "cudatrianglesrc is-live=true marker=true"
                      : "v4l2src name=camera ! decodebin ! videoconvert",
      width, height,
      loopback ? "split. ! queue ! videoconvert ! video/x-raw,format=YUY2 ! "
                 "v4l2sink name=loopback"
               : "");
  g_autoptr (GstElement) pipeline = launch (description),
                         rotate =
                             gst_bin_get_by_name (GST_BIN (pipeline), "rotate");

  set_device (pipeline, "camera", device);
  set_device (pipeline, "loopback", loopback);
  watch_keys (rotate, press);
  g_print ("%s\n", KEYS);
  return play (pipeline);
}

int
main (int argc, char **argv)
{
  g_autoptr (GOptionContext) context = g_option_context_new (NULL);
  g_autoptr (GError) error = NULL;

  g_option_context_set_summary (context, KEYS);
  g_option_context_add_main_entries (context, options, NULL);
  g_option_context_add_group (context, gst_init_get_option_group ());
  if (!g_option_context_parse (context, &argc, &argv, &error)) {
    g_printerr ("%s\n", error->message);
    return EXIT_FAILURE;
  }

  device = device ? device : g_strdup ("/dev/video0");
  if (!use_test_source && !g_file_test (device, G_FILE_TEST_EXISTS)) {
    g_printerr ("There is no camera at %s. Name one with --device, or try the "
                "test source with --test.\n",
        device);
    return EXIT_FAILURE;
  }
  return show () ? EXIT_SUCCESS : EXIT_FAILURE;
}
