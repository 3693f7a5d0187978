/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The settings file, the choice of a mode, turns and mirrors, and the search
 * for verticals. */
#include <glib/gstdio.h>
#include <gst/check/gstharness.h>
#include <math.h>
#include <unistd.h>

#include "input/mode.h"
#include "properties.h"
#include "correction/corners.h"
#include "correction/reorient.h"
#include "correction/settings.h"
#include "verticals.h"

#define WEBCAM "usb-046d_HD_Pro_Webcam_C920_8F2B6A1F-video-index0"
#define DESK "Desk_Camera-usb-0000:00:14.0-2"

static const Camera cam = { .name = "A cam", .id = "cam" };

static void
write_settings (const gchar *text, gssize length)
{
  g_autofree gchar *path = settings_get_path (),
                   *folder = g_path_get_dirname (path);

  g_mkdir_with_parents (folder, 0700);
  g_assert_true (g_file_set_contents (path, text, length, NULL));
}

static gchar *
read_text (const gchar *path)
{
  g_autofree gchar *usual = settings_get_path ();
  gchar *text;

  g_assert_true (g_file_get_contents (path ? path : usual, &text, NULL, NULL));
  return text;
}

static Correction *
load (const gchar *id, GError **error)
{
  g_autoptr (Settings) settings = settings_read (error);
  g_autoptr (Camera) camera = camera_new (CAMERA_V4L2, "", "", id, NULL);

  return settings ? settings_get (settings, camera, error) : NULL;
}

static void
assert_saved (const gchar *id, const gchar *name, const gchar *expected)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (Correction) correction = load (id, &error);
  g_autofree gchar *text = NULL;

  g_assert_no_error (error);
  text = correction_get_text (correction, name);
  g_assert_cmpstr (text, ==, expected);
}

static void
test_version_1 (void)
{
  static const gchar *const values[][3] = {
    { WEBCAM, "video-direction", "90r" }, { WEBCAM, "flip", "horizontal" },
    { WEBCAM, "angle", "-2.35" }, { WEBCAM, "canvas", "fill" },
    { WEBCAM, "zoom", "1.25" }, { WEBCAM, "pan-x", "0.5" },
    { WEBCAM, "pan-y", "-0.25" }, { WEBCAM, "lens-k1", "-0.08" },
    { WEBCAM, "lens-k2", "0.01" }, { DESK, "video-direction", "180" },
    { DESK, "corners", "<0.1,0.12,0.9,0.1,0.98,0.95,0.02,0.9>" },
    { DESK, "canvas", "fit" }, { "unknown", "angle", "0" },
    { "unknown", "canvas", "crop-fit" }
  };
  g_autofree gchar *sample =
      read_text (g_test_get_filename (G_TEST_DIST, "camera-1.conf", NULL));
  g_autofree gchar *lens = g_build_filename (
      g_get_user_config_dir (), "cudarotate", "desk.yml", NULL);

  write_settings (sample, -1);
  for (gsize i = 0; i < G_N_ELEMENTS (values); i++)
    assert_saved (values[i][0], values[i][1], values[i][2]);
  assert_saved (DESK, "lens-file", lens);
}

static void
test_typed_by_hand (void)
{
  static const gchar *const files[] = {
    "[cam]\nangle=-2.5\nvideo-direction=90r",
    "\xef\xbb\xbf[cam]\r\nangle=-2.5\r\nvideo-direction=90r\r\n",
    "[cam]\rangle=-2.5\rvideo-direction=90r\r",
    " [ CAM ] \n\tAngle = -2.50 \n\nVIDEO_DIRECTION = 90R\n",
    "[cam]\nangle=\"-2.5\"\nvideo-direction='90r'\n",
    "; Mine\n[cam] # desk\nangle=-2.5 # by eye\nmethod=clockwise ; up\n",
    "[cam]\nangle=1\nvideo-direction=90r\n[x]\nangle=?\n[cam]\nangle=-2.5\n",
  };

  for (gsize i = 0; i < 2 * G_N_ELEMENTS (files); i++) {
    g_autoptr (Correction) correction = NULL;
    gsize length;
    g_autofree gchar *text = g_convert (files[i / 2], -1,
        i % 2 ? "UTF-16" : "UTF-8", "UTF-8", NULL, &length, NULL);

    write_settings (text, length);
    assert_saved ("cam", "angle", "-2.5");
    assert_saved ("cam", "video-direction", "90r");

    correction = load ("cam", NULL);
    g_object_set (correction, "angle", 4.0, "video-direction", 2, NULL);
    g_assert_true (settings_save (&cam, correction, FALSE, NULL));
    assert_saved ("cam", "angle", "4");
    assert_saved ("cam", "video-direction", "180");
  }
}

static void
test_bad_files (void)
{
  static const gchar *const files[][2] = {
    { "[cam]\nangle=1,5\n", "angle" },
    { "[cam]\nangle=nan\n", "angle" },
    { "[cam]\nzoom=1000\n", "zoom" },
    { "[cam]\nflip=\n", "flip" },
    { "[cam]\ncorners=<0,0,1>\n", "corners" },
    { "[cam]\nangel=3\n", "angel" },
    { "[cam]\nangle 3\n", "angle 3" },
    { "[cudarotate-camera]\nversion=2\n", "newer" },
    { "[cudarotate-camera]\nversion=one\n", "version" },
    { "[cudarotate-camera]\nangle=3\n", "angle" },
  };
  g_autoptr (Correction) correction = correction_new ();

  for (gsize i = 0; i < G_N_ELEMENTS (files); i++) {
    g_autoptr (GError) error = NULL;
    g_autofree gchar *after = NULL;

    write_settings (files[i][0], -1);
    g_assert_null (load ("cam", &error));
    g_assert_nonnull (strstr (error->message, "camera.conf"));
    g_assert_nonnull (strstr (error->message, files[i][1]));
    g_assert_false (settings_save (&cam, correction, FALSE, NULL));
    after = read_text (NULL);
    g_assert_cmpstr (after, ==, files[i][0]);
  }
}

static void
test_saving_keeps_the_rest (void)
{
  g_autoptr (Correction) correction = correction_new ();
  g_autofree gchar *path = settings_get_path (), *after = NULL,
                   *target = g_strconcat (path, ".real", NULL);

  write_settings ("[other]\n# Why\nzoom=?\n[cam]\n# Note\nzoom=2\n", -1);
  g_assert_cmpint (g_rename (path, target), ==, 0);
  g_assert_cmpint (symlink (target, path), ==, 0);
  g_object_set (correction, "lens-file", "/a #1 ;\\n 'b'.yml ", NULL);
  g_assert_true (settings_save (&cam, correction, FALSE, NULL));

  assert_saved ("cam", "lens-file", "/a #1 ;\\n 'b'.yml ");
  after = read_text (target);
  g_assert_nonnull (strstr (after, "[other]\n# Why\nzoom=?\n"));
  g_assert_nonnull (strstr (after, "# Note\nzoom=1\n"));
  g_assert_nonnull (strstr (after, "[cudarotate-camera]\nversion=1\n"));
}

static void
test_canvas_is_always_saved (void)
{
  static const gchar *const cases[][2] = { { "", "canvas=crop-fit\n" },
    { "[cam]\nangle=3\n", "canvas=fit\n" } };

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++) {
    g_autoptr (Correction) correction = NULL;
    g_autofree gchar *after = NULL;

    write_settings (cases[i][0], -1);
    correction = load ("cam", NULL);
    g_assert_true (settings_save (&cam, correction, FALSE, NULL));
    after = read_text (NULL);
    g_assert_nonnull (strstr (after, cases[i][1]));
  }
}

static void
test_other_id (void)
{
  const Camera renamed = { .name = "A cam", .id = "new", .other_id = "cam" };
  g_autoptr (Correction) correction = correction_new ();
  g_autoptr (Settings) settings = NULL;

  write_settings ("[cam]\nzoom=2\n", -1);
  g_object_set (correction, "zoom", 3.0, NULL);
  g_assert_true (settings_save (&renamed, correction, TRUE, NULL));
  assert_saved ("cam", "zoom", "3");
  settings = settings_read (NULL);
  g_assert_true (settings_prefer_camera (settings, &renamed));
  g_assert_false (settings_prefer_camera (settings, &cam));
}

static void
test_modes (void)
{
#define RAW "video/x-raw,format=YUY2,"
#define FULL_HD "width=1920,height=1080,framerate="
#define VGA "width=640,height=480,framerate="
  static const gchar *const cases[][2] = {
    { RAW FULL_HD "5/1;" RAW VGA "30/1;image/jpeg," FULL_HD "{30/1,15/1}",
        "MJPEG 1920x1080 at 30 fps" },
    { "image/jpeg," FULL_HD "30/1;" RAW FULL_HD "{60/1,30/1}",
        "YUY2 1920x1080 at 30 fps" },
    { RAW VGA "120/1;" RAW FULL_HD "30000/1001",
        "YUY2 1920x1080 at 29.97 fps" },
    { RAW FULL_HD "5/1;" RAW VGA "{10/1,15/1}", "YUY2 640x480 at 15 fps" },
    { RAW FULL_HD "{25/1,50/1}", "YUY2 1920x1080 at 50 fps" },
    { "video/x-h264," FULL_HD "30/1;video/x-raw,format=GRAY8," FULL_HD
      "30/1;" RAW VGA "30/1",
        "YUY2 640x480 at 30 fps" },
    { RAW "width=[2,9000],height=[2,9000],framerate=[1/1,90/1]",
        "YUY2 1920x1080 at 30 fps" },
    { "video/x-h264," VGA "30/1", "H.264 640x480 at 30 fps" },
    { "video/mpegts", NULL },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++) {
    g_autoptr (GstCaps) offered = gst_caps_from_string (cases[i][0]);
    g_autoptr (GstCaps) mode = mode_choose (offered);
    g_autofree gchar *description = mode ? mode_describe (mode) : NULL;

    g_assert_cmpstr (description, ==, cases[i][1]);
  }
}

#define BOARD "<0.1,0.2,0.7,0.1,0.8,0.6,0.2,0.5>"

/* Each row is a property, its value before, and its value after. */
static void
check_mirror (const gchar *const rows[][3])
{
  g_autoptr (Correction) correction = correction_new ();

  for (gint i = 0; rows[i][0]; i++)
    g_assert_true (
        tool_set_property (correction, rows[i][0], rows[i][1], NULL));
  reorient_mirror (correction);
  for (gint i = 0; rows[i][0]; i++) {
    g_autofree gchar *text = correction_get_text (correction, rows[i][0]);

    g_assert_cmpstr (text, ==, rows[i][2]);
  }
}

static void
test_mirrors (void)
{
  static const gchar *const added[][3] = { { "flip", "none", "horizontal" },
    { "angle", "3", "-3" }, { "pan-x", "0.5", "-0.5" }, { "pan-y", "1", "1" },
    { "yaw", "4", "-4" }, { "pitch", "5", "5" },
    { "corners", BOARD, "<0.3,0.1,0.9,0.2,0.8,0.5,0.2,0.6>" }, { NULL } };
  static const gchar *const vertical_removed[][3] = { { "flip", "vertical",
                                                          "none" },
    { "angle", "3", "-3" }, { "pan-x", "0.5", "0.5" }, { "pan-y", "1", "-1" },
    { "yaw", "4", "4" }, { "pitch", "5", "-5" },
    { "corners", BOARD, "<0.2,0.5,0.8,0.4,0.7,0.9,0.1,0.8>" }, { NULL } };

  check_mirror (added);
  check_mirror (vertical_removed);
}

static Spot
map_to_input (Correction *correction, Spot at)
{
  g_autoptr (Correction) element = correction_copy (correction);
  GstHarness *harness;
  GValueArray *point;
  Spot found;

  harness = gst_harness_new_with_element (element, "sink", "src");
  gst_harness_set_caps_str (harness,
      "video/x-raw,format=GRAY8,width=200,height=200,framerate=1/1",
      "video/x-raw,width=200,height=200,pixel-aspect-ratio=1/1");
  g_signal_emit_by_name (element, "map-to-input", at.x, at.y, &point);
  g_assert_cmpuint (point->n_values, ==, 2);
  found = (Spot){ g_value_get_double (&point->values[0]),
    g_value_get_double (&point->values[1]) };
  g_boxed_free (g_type_from_name ("GValueArray"), point);
  gst_harness_teardown (harness);
  return found;
}

static void
assert_shows (Correction *correction, Spot at, Spot scene)
{
  Spot found = map_to_input (correction, at);

  g_assert_cmpfloat_with_epsilon (found.x, scene.x, 0.01);
  g_assert_cmpfloat_with_epsilon (found.y, scene.y, 0.01);
}

static Correction *
frame_at_random (void)
{
  const gchar *view = g_test_rand_bit () ? "yaw" : "pitch";
  const struct
  {
    const gchar *name;
    gdouble low, high;
  } ranges[] = { { "crop-left", 0, 40 }, { "crop-right", 0, 40 },
    { "crop-top", 0, 40 }, { "crop-bottom", 0, 40 }, { "angle", -9, 9 },
    { "zoom", 2, 3 }, { "pan-x", -1, 1 }, { "pan-y", -1, 1 }, { view, -9, 9 } };
  Correction *correction = correction_new_initial ();

  for (gsize i = 0; i < G_N_ELEMENTS (ranges); i++)
    correction_set_number (correction, ranges[i].name,
        g_test_rand_double_range (ranges[i].low, ranges[i].high));
  g_object_set (correction, "video-direction", g_test_rand_int_range (0, 8),
      "flip", g_test_rand_int_range (0, 2), NULL);
  return correction;
}

/* The element's own map tells what part of the scene a point shows. */
static void
test_same_scene (void)
{
  for (gint i = 0; i < 20; i++) {
    g_autoptr (Correction) correction = frame_at_random ();
    Spot scene = map_to_input (correction, (Spot){ 80, 70 });

    reorient_turn (correction, 1);
    assert_shows (correction, (Spot){ 130, 80 }, scene);
    reorient_mirror (correction);
    assert_shows (correction, (Spot){ 70, 80 }, scene);
    reorient_turn (correction, 3);
    assert_shows (correction, (Spot){ 80, 130 }, scene);
  }
}

/* The shade that a ray meets in a round room of panels, with a slanting rail.
 */
static gdouble
room_shade (gdouble x, gdouble y, gdouble z)
{
  gdouble bearing = atan2 (x, z), height = y / hypot (x, z);

  if (fabs (height - 2 * bearing + 0.4) < 0.05)
    return 20;
  if (fabs (height) > 0.45)
    return 128;
  return 128 + 60 * tanh (30 * sin (19 * bearing + sin (5 * bearing)));
}

/* A pinhole camera, 80 degrees wide, whose picture needs this clockwise turn.
 */
static guint8 *
photograph_room (gint width, gint height, gdouble turn, gdouble pitch)
{
  guint8 *pixels = g_malloc ((gsize) width * height);
  gdouble focal = width / 2.0 / tan (40 * G_PI / 180);

  for (gint i = 0; i < width * height; i++) {
    gint row = i / width;
    gdouble u = i % width - (width - 1) / 2.0, v = row - (height - 1) / 2.0,
            x = u * cos (turn) - v * sin (turn),
            y = u * sin (turn) + v * cos (turn);

    pixels[i] = room_shade (x, y * cos (pitch) - focal * sin (pitch),
                    y * sin (pitch) + focal * cos (pitch)) +
        g_test_rand_int_range (-8, 9);
  }
  return pixels;
}

static void
test_verticals (void)
{
  static const gint sizes[][2] = { { 640, 360 }, { 361, 641 }, { 1280, 720 } };

  for (gint i = 0; i < 12; i++) {
    gint width = sizes[i % 3][0], height = sizes[i % 3][1];
    gdouble turn = g_test_rand_double_range (-15, 15), found,
            pitch = g_test_rand_double_range (-15, 15);
    g_autofree guint8 *pixels =
        photograph_room (width, height, turn * G_PI / 180, pitch * G_PI / 180);

    g_assert_true (verticals_find_angle (
        &(GreyPicture){ pixels, width, height, width }, &found));
    g_assert_cmpfloat_with_epsilon (found, turn, 0.15);
  }
}

/* Struts above outweigh the posts below, and must not pass for upright. */
static void
test_struts (void)
{
  const gint width = 640, height = 360;
  g_autofree guint8 *pixels = g_malloc ((gsize) width * height);

  for (gint lean = -20; lean <= 20; lean += 8) {
    gdouble found, slope = tan (lean * G_PI / 180);

    for (gint i = 0; i < width * height; i++) {
      gint x = i % width, y = i / width;

      pixels[i] = y < 200 ? 128 + 60 * tanh (9 * sin ((x - slope * y) / 20))
                          : 128 + 60 * tanh (9 * sin (x / 19.0));
    }
    g_assert_false (verticals_find_angle (
        &(GreyPicture){ pixels, width, height, width }, &found));
  }
}

static void
test_no_verticals (void)
{
  static const gint sizes[][2] = { { 640, 360 }, { 1, 1 }, { 9, 9 },
    { 2, 9000 }, { 9000, 2 } };

  for (gsize i = 0; i < G_N_ELEMENTS (sizes); i++) {
    gint width = sizes[i][0], height = sizes[i][1];
    g_autofree guint8 *noise = g_malloc ((gsize) width * height);
    gdouble found;

    for (gint at = 0; at < width * height; at++)
      noise[at] = g_test_rand_int ();
    g_assert_false (verticals_find_angle (
        &(GreyPicture){ noise, width, height, width }, &found));
  }
}

int
main (int argc, char **argv)
{
  gst_init (NULL, NULL);
  g_test_init (&argc, &argv, G_TEST_OPTION_ISOLATE_DIRS, NULL);
  g_test_add_func ("/settings/version-1", test_version_1);
  g_test_add_func ("/settings/typed-by-hand", test_typed_by_hand);
  g_test_add_func ("/settings/bad-files", test_bad_files);
  g_test_add_func ("/settings/saving", test_saving_keeps_the_rest);
  g_test_add_func ("/settings/canvas", test_canvas_is_always_saved);
  g_test_add_func ("/settings/other-id", test_other_id);
  g_test_add_func ("/same-scene", test_same_scene);
  g_test_add_func ("/modes", test_modes);
  g_test_add_func ("/mirrors", test_mirrors);
  g_test_add_func ("/verticals/room", test_verticals);
  g_test_add_func ("/verticals/struts", test_struts);
  g_test_add_func ("/verticals/none", test_no_verticals);
  return g_test_run ();
}
