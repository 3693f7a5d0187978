/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Settings that cannot be used: at the start, and while playing. */
#include "support/elements.h"
#include "support/files.h"

#define FRAME "format=RGB,width=64,height=48"
#define SOURCE "videotestsrc num-buffers=2 ! video/x-raw," FRAME
#define FOLDED "<0,0,1,1,1,0,0,1>"

static const gchar *const elements[] = { "cudarotate", "cudatensor" };

static gchar *
write_calibration (gint width, gint height)
{
  g_autofree gchar *text = g_strdup_printf (
      "image_width: %d\nimage_height: %d\n"
      "camera_matrix: {rows: 3, cols: 3, data: [40, 0, 31.5, 0, 40, 23.5, 0, "
      "0, 1]}\n"
      "distortion_model: plumb_bob\n"
      "distortion_coefficients: {rows: 1, cols: 5, data: [-0.2, 0, 0, 0, 0]}\n",
      width, height);

  return write_temporary_file ("cudarotate-XXXXXX.yaml", text);
}

TEST (badsettings, are_errors_at_the_start, ON_ALL)
{
  static const gchar *const cases[][2] = {
    { "lens-file=/no/such/lens.yaml", "*/no/such/lens.yaml*" },
    { "corners=" FOLDED, "*folded*" },
    { "corners=<0,0,1,0,1,1>", "*eight numbers*has 6" },
    { "output-fov=180", "*output-fov=180*under 180*" },
    { "output-fov=-1", "*output-fov=-1*" },
    { "output-projection=equirect output-fov=361", "*output-fov=361*360*" },
    { "input-projection=fisheye input-fov=0", "*input-fov=0*" },
    { "input-projection=fisheye input-fov=400", "*input-fov=400*360*" },
    { "crop-left=40 crop-right=24", "*crop-left=40*crop-right=24*64x48*" },
    { "video-direction=90r crop-left=2147483647 crop-right=2147483647",
        "*48x64*" },
  };

  for (guint i = 0; i < 2 * G_N_ELEMENTS (cases); i++)
    assert_pipeline_fails (pipeline_new (SOURCE " ! %s @ %s ! fakesink",
                               elements[i % 2], cases[i / 2][0]),
        cases[i / 2][1]);
}

TEST (badsettings, a_crop_of_everything_is_an_error_while_playing, ON_ALL)
{
  for (guint i = 0; i < G_N_ELEMENTS (elements); i++) {
    g_autoptr (Rig) rig = rig_new ("%s", elements[i]);

    gst_buffer_unref (rig_process (rig, rig_start (rig, FRAME)));
    rig_set (rig, "crop-top", "48");
    rig_check_refusal (rig, FRAME, "*crop-top=48*64x48*");
    rig_set (rig, "crop-top", "47");
    gst_buffer_unref (rig_process (rig, rig_start (rig, FRAME)));
  }
}

/* Where a point off the centre lies in the next frame's input. */
static gdouble
next_source_x (Rig *rig)
{
  gdouble x = 52, y = 24;

  gst_buffer_unref (rig_process (rig, rig_start (rig, FRAME)));
  g_assert_true (emit_point (rig, "map-to-input", &x, &y));
  return x;
}

static void
check_map_stays (
    Rig *rig, const gchar *property, const gchar *value, const gchar *words)
{
  gdouble before = next_source_x (rig);

  rig_set (rig, property, value);
  for (gint i = 0; i < 3; i++) {
    rig_set (rig, "background", i % 2 ? "0" : "1");
    g_assert_cmpfloat (next_source_x (rig), ==, before);
  }
  g_assert_cmpuint (
      count_messages (rig->bus, GST_MESSAGE_WARNING, words), ==, 1);
}

TEST (badsettings, bad_corners_leave_the_last_good_map, ON_ALL)
{
  for (guint i = 0; i < G_N_ELEMENTS (elements); i++) {
    g_autoptr (Rig) rig =
        rig_new ("%s corners=<0,0,0.5,0,0.5,1,0,1> canvas=keep", elements[i]);

    g_assert_cmpfloat_with_epsilon (next_source_x (rig), 26, 1e-6);
    check_map_stays (rig, "corners", FOLDED, "folded");
    check_map_stays (rig, "corners", "<1,2>", "eight numbers");
    rig_set (rig, "corners", "<0,0,1,0,1,1,0,1>");
    g_assert_cmpfloat (next_source_x (rig), ==, 52);
  }
}

TEST (badsettings, a_bad_field_of_view_leaves_the_last_good_map, ON_ALL)
{
  for (guint i = 0; i < G_N_ELEMENTS (elements); i++) {
    g_autoptr (Rig) rig = rig_new (
        "%s input-projection=fisheye output-projection=cylinder output-fov=200",
        elements[i]);

    check_map_stays (rig, "output-fov", "400", "output-fov=400");
    rig_set (rig, "output-fov", "200");
    check_map_stays (rig, "input-fov", "-5", "input-fov=-5");
    rig_set (rig, "input-fov", "180");
    check_map_stays (rig, "output-projection", "flat", "output-fov=200");
  }
}

TEST (badsettings, a_crop_must_leave_some_of_a_view, ON_ALL)
{
  assert_pipeline_fails (
      pipeline_new (SOURCE " ! cudarotate @ output-fov=50 crop-left=40 ! "
                           "video/x-raw,width=32,height=32 ! fakesink"),
      "*crop-left=40*32x32*");
}

TEST (badsettings, a_bad_lens_leaves_the_last_good_map, ON_ALL)
{
  g_autofree gchar *good = NULL, *square = NULL;

  if (!reads_lens_files ())
    return;
  good = write_calibration (64, 48);
  square = write_calibration (64, 64);
  for (guint i = 0; i < G_N_ELEMENTS (elements); i++) {
    g_autoptr (Rig) rig =
        rig_new ("%s lens-file=%s canvas=keep", elements[i], good);

    g_assert_cmpfloat_with_epsilon (next_source_x (rig), 51, 1e-6);
    check_map_stays (
        rig, "lens-file", "/no/such/lens.yaml", "/no/such/lens.yaml");
    check_map_stays (rig, "lens-file", square, "64x64");
    rig_set (rig, "lens-file", good);
    check_map_stays (rig, "input-projection", "fisheye", "lens-file");
    rig_set (rig, "input-projection", "flat");
    g_object_set (rig->element, "lens-file", NULL, NULL);
    g_assert_cmpfloat (next_source_x (rig), ==, 52);
    assert_pipeline_fails (
        pipeline_new (
            SOURCE " ! %s @ lens-file=%s ! fakesink", elements[i], square),
        "*.yaml*64x64*64x48*");
    assert_pipeline_fails (
        pipeline_new (SOURCE
            " ! %s @ lens-file=%s input-projection=equirect ! fakesink",
            elements[i], good),
        "*lens-file*input-projection*");
  }
  g_unlink (good);
  g_unlink (square);
}
