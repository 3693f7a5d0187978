/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Calibration files, as programs write them and people save them. */
#include <glib/gstdio.h>
#include <string.h>

#include "config.h"
#include "gstcrlensfile.h"
#include "views.h"

static const gchar opencv[] =
    "%YAML:1.0\n---\n"
    "image_width: 640\nimage_height: 480\n"
    "# flags: +fix_k4\nfisheye_model: 0\n"
    "camera_matrix: !!opencv-matrix\n   rows: 3\n   cols: 3\n   dt: d\n"
    "   data: [ 5.0e+02, 0., 321., 0.,\n       501.5, 239., 0., 0., 1. ]\n"
    "distortion_coefficients: !!opencv-nd-matrix\n   sizes: [ 5 ]\n   dt: d\n"
    "   data: [ -0.25, 0.125, 1e-03, -2e-3, 0. ]\n";

static const gchar opencv_json[] =
    "{\n\"image_width\": 640, \"image_height\": 480\n// flags: +fix_k4\n,\n"
    "\"camera_matrix\": { \"type_id\": \"opencv-matrix\",\n"
    "\"data\": [ 5.0e+02, 0.0, 321, 0.0, 501.5, 239.0, 0.0, 0.0, 1.0 ] },\n"
    "\"distortion_coefficients\": { \"data\": [ -0.25, 0.125, 1e-03, -2e-3, "
    "0.0 ] }\n}\n";

static const gchar interactive[] =
    "cameraResolution: [ 640, 480 ]\n"
    "spare: &k [[500, 0, 321], [0, 501.5, 239], [0, 0, 1]]\ncameraMatrix: *k\n"
    "dist_coeffs: [ -0.25, 0.125, 0.001, -0.002 ]\n";

static const gchar ros[] =
    "image_width: 640\nimage_height: 480\ncamera_name: caf\xe9\n"
    "camera_matrix:\n  data: [500, 0, 321, 0, 501.5, 239, 0, 0, 1]\n"
    "distortion_model: plumb_bob\n"
    "distortion_coefficients:\n  data: [-0.25, 0.125, 0.001, -0.002, 0]\n"
    "rectification_matrix:\n  data: [0.8, 0, 0.6, 0, 1, 0, -0.6, 0, 0.8]\n"
    "projection_matrix:\n  data: [450, 0, 300, -40, 0, 451, 250, 0, 0, 0, 1, "
    "0]\n";

static const gchar gyroflow[] =
    "{ \"calib_dimension\": { \"w\": 640, \"h\": 480 },\n"
    "\"asymmetrical\": true, \"input_vertical_stretch\": 0.0,\n"
    "\"distortion_model\": null, \"digital_lens\": null, \"fisheye_params\": "
    "{\n"
    "\"camera_matrix\": [[500.0, 0.0, 321.0], [0.0, 501.5, 239.0], [0.0, 0.0, "
    "1.0]],\n"
    "\"distortion_coeffs\": [-0.25, 0.125, 0.001, -0.002] } }";

static const gchar opencv_xml[] =
    "<?xml version=\"1.0\"?>\n<opencv_storage>\n"
    "<time>\"it&apos;s noon\"</time>\n<views><_>1</_><_>.Nan</_></views>\n"
    "<image_width>640</image_width><image_height>480</image_height>\n"
    "<!-- flags: +fix_k4 -->\n"
    "<camera_matrix type_id=\"opencv-matrix\">\n<rows>3</rows><dt>d</dt>\n"
    "<data>\n  5.0e+02 0. 321. 0.\n  501.5 239. 0. 0. 1.</data>"
    "</camera_matrix>\n<distortion_coefficients type_id=\"opencv-matrix\">\n"
    "<data>-0.25 0.125 1e-03 -2e-3 0.</data></distortion_coefficients>\n"
    "</opencv_storage>\n";

static const gchar python[] =
    "{\n\t\"name\":\"\\ud83d\\udcf7 \\\"//\\\\\", \"error\": NaN,\n"
    "\t\"mtx\":[[500.0,0.0,321.0],[0.0,501.5,239.0],[0.0,0.0,1.0]],\n"
    "\t\"dist\": [[-0.25, 0.125, 0.001, -0.002]], \"image_size\": [640, 480]}";

static const gchar kalibr[] =
    "cam0:\n  cam_overlaps: [1]\n  camera_model: pinhole\n"
    "  distortion_coeffs: [-0.25, 0.125, 0.001, -0.002]\n"
    "  distortion_model: radtan\n  intrinsics: [500, 501.5, 321, 239]\n"
    "  resolution: [640, 480]\ncam1:\n  intrinsics: [1, 1, 1, 1]\n";

static const gchar camera_info[] =
    "header:\n  frame_id: eye\nheight: 480\nwidth: 640\n"
    "distortion_model: plumb_bob\nd:\n- -0.25\n- 0.125\n- 0.001\n- -0.002\n"
    "k: [500, 0, 321, 0, 501.5, 239, 0, 0, 1]\n"
    "r: [0.8, 0, 0.6, 0, 1, 0, -0.6, 0, 0.8]\n"
    "p: [450, 0, 300, -40, 0, 451, 250, 0, 0, 0, 1, 0]\n"
    "roi:\n  height: 0\n  width: 0\n---\n";

static const CrLens pinhole = { CR_LENS_PINHOLE, 640, 480,
  { 500, 0, 321, 0, 501.5, 239, 0, 0, 1 }, { -0.25, 0.125, 0.001, -0.002 },
  { 1, 0, 0, 0, 1, 0, 0, 0, 1 }, { 500, 0, 321, 0, 501.5, 239, 0, 0, 1 }, 0 };

/* Returns the error's message, or NULL. */
static gchar *
read_bytes (const gchar *bytes, gssize size, CrLens *lens)
{
  g_autoptr (GError) error = NULL;
  g_autofree gchar *path = NULL;

  g_close (g_file_open_tmp ("XXXXXX.YML", &path, NULL), NULL);
  g_assert_true (g_file_set_contents_full (
      path, bytes, size, G_FILE_SET_CONTENTS_NONE, 0600, NULL));
  if (!gst_cr_lens_file_read (path, lens, &error)) {
    g_assert_true (error->domain == GST_RESOURCE_ERROR);
    g_assert_nonnull (strstr (error->message, path));
  }
  g_remove (path);
  return error ? g_strdup (error->message) : NULL;
}

static gchar *
edit (const gchar *text, const gchar *from, const gchar *to)
{
  GString *edited = g_string_new (text);

  g_assert_true (!from || g_string_replace (edited, from, to, 0) > 0);
  return g_string_free (edited, FALSE);
}

static void
assert_lens (const gchar *bytes, gssize size, const CrLens *expected)
{
  CrLens lens;
  g_autofree gchar *message = read_bytes (bytes, size, &lens);

  g_assert_cmpstr (message, ==, NULL);
  g_assert_true (
      lens.model == expected->model && lens.width == 640 && lens.height == 480);
  for (int i = 0; i < 9; i++) {
    g_assert_cmpfloat (lens.camera[i], ==, expected->camera[i]);
    g_assert_cmpfloat (lens.distortion[i % 8], ==, expected->distortion[i % 8]);
    g_assert_cmpfloat (lens.rectification[i], ==, expected->rectification[i]);
    g_assert_cmpfloat (lens.projection[i], ==, expected->projection[i]);
  }
}

/* Also as Windows saves it. */
static void
assert_reads (const gchar *original, const gchar *from, const gchar *to,
    const CrLens *expected)
{
  g_autofree gchar *text = edit (original, from, to);
  g_autofree gchar *lines = edit (text, "\n", "\r\n");
  g_autofree gchar *marked = g_strconcat ("\xef\xbb\xbf", lines, NULL);
  gsize size;
  g_autofree gchar *wide =
      g_convert (lines, -1, "UTF-16", "ISO-8859-1", NULL, &size, NULL);

  assert_lens (text, -1, expected);
  assert_lens (marked, -1, expected);
  assert_lens (wide, size, expected);
}

static void
assert_refused (const gchar *original, const gchar *from, const gchar *to,
    const gchar *cause)
{
  g_autofree gchar *text = edit (original, from, to);
  CrLens lens = { .width = 7 };
  g_autofree gchar *message = read_bytes (text, -1, &lens);

  if (!message || !strstr (message, cause))
    g_assert_cmpstr (message, ==, cause);
  g_assert_cmpint (lens.width, ==, 7);
}

static gboolean
is_skipped (void)
{
#ifndef HAVE_LENS_FILES
  assert_refused (opencv, NULL, NULL, "-Dlens-files=enabled");
  g_test_skip ("built without libyaml");
#endif
  return g_test_failed ();
}

static void
test_good (void)
{
  static const gdouble turn[9] = { 0.8, 0, 0.6, 0, 1, 0, -0.6, 0, 0.8 };
  static const gdouble projection[9] = { 450, 0, 300, 0, 451, 250, 0, 0, 1 };
  CrLens fisheye = pinhole, rational = pinhole, rectified = pinhole;
  g_autofree gchar *pasted = edit (kalibr, ": ", ":\xc2\xa0");

  if (is_skipped ())
    return;
  assert_reads (opencv, NULL, NULL, &pinhole);
  assert_reads (opencv, "%YAML:1.0\n---", "%YAML:1.0", &pinhole);
  assert_reads (opencv, "%YAML:1.0", "%YAML 1.2", &pinhole);
  assert_reads (opencv, "camera_matrix", "Camera_Matrix", &pinhole);
  assert_reads (opencv_json, NULL, NULL, &pinhole);
  assert_reads (opencv, "# flags", "by: \"O\\'Neil\"\nin: 'C:\\'\n#", &pinhole);
  assert_reads (
      opencv_json, "{\n", "{\"by\": \"O\\'Neil\", \"e\": .Nan,\n", &pinhole);
  assert_reads (opencv_xml, NULL, NULL, &pinhole);
  assert_reads (interactive, NULL, NULL, &pinhole);
  assert_reads (kalibr, NULL, NULL, &pinhole);
  assert_lens (pasted, -1, &pinhole);
  assert_reads (python, NULL, NULL, &pinhole);
  assert_reads (python, "mtx", "K", &pinhole);
  assert_reads (python, "dist", "D", &pinhole);
  assert_reads (python, "dist", "distCoeffs", &pinhole);
  assert_reads (
      python, "[640, 480]", "{\"height\": 480, \"width\": 640}", &pinhole);
  assert_reads (python, "\"error\": NaN", "\"model\": \"C920\"", &pinhole);
  assert_reads (python, "\"error\": NaN", "\"fisheye\": false", &pinhole);
  assert_reads (
      gyroflow, "model\": null", "model\": \"opencv_standard\"", &pinhole);

  fisheye.model = CR_LENS_FISHEYE;
  assert_reads (opencv, "fisheye_model: 0", "fisheye_model: 1", &fisheye);
  assert_reads (gyroflow, NULL, NULL, &fisheye);
  assert_reads (gyroflow, "50", "-50", &fisheye);
  assert_reads (kalibr, "radtan", "equidistant", &fisheye);
  assert_reads (python, "\"error\": NaN", "\"model\": \"Fisheye\"", &fisheye);
  assert_reads (python, "\"error\": NaN", "\"fisheye\": true", &fisheye);

  rational.distortion[7] = 8;
  assert_reads (
      opencv, "-3, 0. ]", "-3, 0, 0, 0, 8, 0, 0, 0, 0, 0, 0 ]", &rational);

  memcpy (rectified.rectification, turn, sizeof turn);
  memcpy (rectified.projection, projection, sizeof projection);
  assert_reads (ros, NULL, NULL, &rectified);
  assert_reads (camera_info, NULL, NULL, &rectified);
  rectified.model = CR_LENS_FISHEYE;
  assert_reads (ros, "plumb_bob", "Equidistant", &rectified);
}

static void
assert_gyroflow_gives (
    const gchar *keys, gint width, gint height, const gdouble camera[4])
{
  g_autofree gchar *text = edit (gyroflow,
      "\"asymmetrical\": true, \"input_vertical_stretch\": 0.0", keys);
  CrLens lens;
  g_autofree gchar *message = read_bytes (text, -1, &lens);
  const gint places[] = { 0, 4, 2, 5 };

  g_assert_cmpstr (message, ==, NULL);
  g_assert_true (lens.width == width && lens.height == height);
  for (gint i = 0; i < 4; i++) {
    g_assert_cmpfloat_with_epsilon (lens.camera[places[i]], camera[i], 1e-9);
    g_assert_cmpfloat (lens.projection[places[i]], ==, lens.camera[places[i]]);
  }
}

/* The numbers are fx, fy, cx and cy. */
static void
test_gyroflow (void)
{
  if (is_skipped ())
    return;
  assert_gyroflow_gives (
      "\"fps\": 30", 640, 480, (gdouble[]){ 500, 501.5, 320, 240 });
  assert_gyroflow_gives ("\"asymmetrical\": false, \"crop\": 2", 640, 480,
      (gdouble[]){ 250, 250.75, 320, 240 });
  assert_gyroflow_gives ("\"input_horizontal_stretch\": 1.333", 480, 480,
      (gdouble[]){ 375, 501.5, 240, 240 });
  assert_gyroflow_gives (
      "\"asymmetrical\": true, \"input_vertical_stretch\": 0.5", 640, 960,
      (gdouble[]){ 500, 1003, 321, 478 });
}

static void
test_squeeze (void)
{
  g_autofree gchar *text = edit (gyroflow, "\"input_vertical_stretch\": 0.0",
      "\"input_horizontal_stretch\": 1.333");
  CrView view = CR_VIEW_INIT, unsqueezed = CR_VIEW_INIT;
  const CrSize stretched = { 1280, 960, 1 };
  CrMap map, expected;

  if (is_skipped ())
    return;
  g_assert_null (read_bytes (text, -1, &view.lens));
  g_assert_null (read_bytes (gyroflow, -1, &unsqueezed.lens));
  g_assert_cmpint (
      cr_view_check (&view, (CrSize){ 960, 960, 1 }, NULL), ==, CR_VIEW_GOOD);
  g_assert_cmpint (cr_view_check (&view, HD, NULL), ==, CR_VIEW_BAD_LENS);
  map = cr_map_new (&view, stretched, stretched);
  expected = cr_map_new (&unsqueezed, stretched, stretched);
  assert_point (to_input (&map, 100, 100), to_input (&expected, 100, 100).x,
      to_input (&expected, 100, 100).y, 0.2);
}

static void
test_bad (void)
{
  if (is_skipped ())
    return;
  assert_refused ("", NULL, NULL, "empty");
  assert_refused ("words", NULL, NULL, "camera_matrix is missing");
  assert_refused ("\x89PNG\r\n\x1a\n", NULL, NULL, "not YAML, JSON or XML");
  assert_refused ("<?xml version=\"1.0\"?>", NULL, NULL, "empty");
  assert_refused (opencv_xml, "</opencv_storage>", "", "bad XML");
  assert_refused ("\x1f\x8b\x08", NULL, NULL, "gzip");
  assert_refused (opencv, "[ -0.25, 0.125, 1e-03, -2e-3, 0. ]",
      "!!binary |\n      MWQgICAg", "base64");
  assert_refused (opencv_xml, "<data>", "<data type_id=\"binary\">", "base64");
  assert_refused (python, "[[-0.25, 0.125, 0.001, -0.002]]",
      "\"$base64$MWQgICAg\"", "base64");
  assert_refused (python, "image_size", "views", "image_width is missing");
  assert_refused (python, "[0.0,0.0,1.0]", "[[]]", "no row");
  assert_refused (kalibr, "pinhole", "omni", "\"omni\" is unknown");
  assert_refused (kalibr, "radtan", "fov", "\"fov\" is unknown");
  assert_refused (opencv, "image_height", "lines", "image_height is missing");
  assert_refused (opencv, "480", "0", "not a size");
  assert_refused (opencv, "data: [ -0.25", "dat: [ -0.25",
      "missing from distortion_coefficients");
  assert_refused (opencv, "0.125", ".Nan", "\".Nan\", which is not a finite");
  assert_refused (opencv, "0.125", "1e999", "not a finite");
  assert_refused (opencv, "501.5", "501,5", "holds 10 numbers, not 9");
  assert_refused (opencv, "501.5", "-501.5", "focal lengths");
  assert_refused (opencv, "0., 0., 1. ]", "321, 239, 1. ]", "rows");
  assert_refused (
      opencv, "-3, 0. ]", "-3, 0, 0, 0, 0, 1, 0, 0, 0 ]", "unknown model");
  assert_refused (opencv, "model: 0", "model: 2", "fisheye_model");
  assert_refused (opencv, "1. ]", "1.", "line");
  assert_refused (opencv_json, "0.125", "NaN", "not a finite");
  assert_refused (opencv_json, "0.125", "1e999", "not a finite");
  assert_refused (opencv_json, "}\n}", "}", "bad JSON");
  assert_refused (
      ros, "plumb_bob", "double_sphere", "\"double_sphere\" is unknown");
  assert_refused (ros, "0.8", "0", "not a rotation");
  assert_refused (gyroflow, "model\": null", "model\": \"poly5\"", "poly5");
  assert_refused (
      gyroflow, "lens\": null", "lens\": \"gopro_superview\"", "superview");
  assert_refused (
      gyroflow, "calib_dimension", "size", "calib_dimension is missing");
}

static void
test_limits (void)
{
  g_autofree gchar *blanks =
      g_strnfill ((16 << 20) - strlen (opencv) + 1, '\n');
  g_autofree gchar *padded = g_strconcat (opencv, blanks, NULL);
  g_autofree gchar *brackets = g_strnfill (1000000, '[');
  g_autoptr (GError) folder = NULL;
  g_autoptr (GError) absent = NULL;
  CrLens lens;

  if (is_skipped ())
    return;
  assert_lens (padded, 16 << 20, &pinhole);
  assert_refused (padded, NULL, NULL, "16 MiB");
  assert_refused (opencv, "640", brackets, "nested");
  assert_refused (opencv_json, "640", brackets, "nested");

  g_assert_false (gst_cr_lens_file_read (g_get_tmp_dir (), &lens, &folder));
  g_assert_nonnull (strstr (folder->message, "not a regular file"));
  g_assert_false (gst_cr_lens_file_read ("no such lens.yml", &lens, &absent));
  g_assert_error (absent, GST_RESOURCE_ERROR, GST_RESOURCE_ERROR_NOT_FOUND);
}

void
add_files_tests (void)
{
  g_test_add_func ("/files/good", test_good);
  g_test_add_func ("/files/gyroflow", test_gyroflow);
  g_test_add_func ("/files/squeeze", test_squeeze);
  g_test_add_func ("/files/bad", test_bad);
  g_test_add_func ("/files/limits", test_limits);
}
