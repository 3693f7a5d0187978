/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The transform meta, the two signals, and the shape of pixels. */
#include <math.h>

#include "support/elements.h"

#define FRAME "format=RGB,width=64,height=48"
#define MATRIX(...) ((const gdouble[6]){ __VA_ARGS__ })

static void
check_matrix (const gchar *element, const gdouble *expected)
{
  g_autoptr (Rig) rig = rig_new ("%s", element);
  GstBuffer *input = rig_start (rig, FRAME);
  g_autoptr (GstBuffer) output = NULL;
  const GstStructure *fields;
  gdouble x = 3, y = 5;

  gst_structure_set (gst_custom_meta_get_structure (gst_buffer_add_custom_meta (
                         input, "CudaRotateTransform")),
      "matrix", G_TYPE_STRING, "of an element further up", NULL);
  output = rig_process (rig, input);
  fields = transform_fields (output);
  if (!expected) {
    g_assert_true (!fields || !gst_structure_has_field (fields, "matrix"));
    return;
  }
  assert_matrix (gst_structure_get_value (fields, "matrix"), expected);
  g_assert_true (emit_point (rig, "map-to-input", &x, &y));
  g_assert_cmpfloat_with_epsilon (
      x, expected[0] * 3 + expected[1] * 5 + expected[2], 1e-9);
  g_assert_cmpfloat_with_epsilon (
      y, expected[3] * 3 + expected[4] * 5 + expected[5], 1e-9);
  g_assert_true (emit_point (rig, "map-to-output", &x, &y));
  g_assert_cmpfloat_with_epsilon (hypot (x - 3, y - 5), 0, 1e-9);
}

TEST (mapping, the_matrix_leads_to_the_elements_own_input, ON_ALL)
{
  check_matrix ("cudarotate video-direction=90r", MATRIX (0, 1, 0, -1, 0, 48));
  check_matrix (
      "cudarotate crop-left=10 crop-top=4", MATRIX (1, 0, 10, 0, 1, 4));
  check_matrix (
      "cudarotate flip=horizontal crop-left=10", MATRIX (-1, 0, 54, 0, 1, 0));
  check_matrix ("cudarotate zoom=2", MATRIX (0.5, 0, 16, 0, 0.5, 12));
  check_matrix (
      "cudarotate zoom=2 pan-x=1 pan-y=-1", MATRIX (0.5, 0, 32, 0, 0.5, 0));
  check_matrix ("cudatensor width=16 height=16 canvas=stretch",
      MATRIX (4, 0, 0, 0, 3, 0));
  check_matrix ("cudatensor", MATRIX (1, 0, 0, 0, 1, 0));
}

TEST (mapping, identity_and_bent_maps_have_no_matrix, ON_ALL)
{
  check_matrix ("cudarotate", NULL);
  check_matrix ("cudarotate crop-right=2", NULL);
  check_matrix ("cudarotate lens-k1=-0.1", NULL);
  check_matrix ("cudatensor yaw=5", NULL);
}

TEST (mapping, a_pools_buffer_never_keeps_an_old_matrix, ON_ALL)
{
  static const gdouble zooms[] = { 2, 2, 4, 1, 2, 2 };
  g_autoptr (Rig) rig = rig_new ("cudarotate");

  gst_harness_set_sink_caps_str (rig->harness, "video/x-raw,format=BGR");
  for (guint i = 0; i < G_N_ELEMENTS (zooms); i++) {
    g_autoptr (GstBuffer) output = NULL;
    gdouble step = 1 / zooms[i];
    GstStructure *fields;

    g_object_set (rig->element, "zoom", zooms[i], NULL);
    output = rig_process (rig, rig_start (rig, FRAME));
    fields = (GstStructure *) transform_fields (output);
    g_assert_cmpint (fields == NULL, ==, step == 1);
    if (fields)
      assert_matrix (gst_structure_get_value (fields, "matrix"),
          MATRIX (step, 0, 32 - 32 * step, 0, step, 24 - 24 * step));
    if (i == 4)
      gst_structure_set (
          fields, "matrix", G_TYPE_STRING, "spoilt downstream", NULL);
  }
}

TEST (mapping, signals_go_through_a_lens, ON_ALL)
{
  g_autoptr (Rig) rig = rig_new ("cudarotate lens-k1=-0.2");
  gdouble x = 52, y = 24;

  g_assert_false (emit_point (rig, "map-to-input", &x, &y));
  gst_buffer_unref (rig_process (rig, rig_start (rig, FRAME)));

  /* Half the diagonal is 40, so this point lies at a radius of a half. */
  g_assert_true (emit_point (rig, "map-to-input", &x, &y));
  g_assert_cmpfloat_with_epsilon (x, 32 + 20 * (1 - 0.2 / 4), 1e-6);
  g_assert_true (emit_point (rig, "map-to-output", &x, &y));
  g_assert_cmpfloat_with_epsilon (hypot (x - 52, y - 24), 0, 1e-4);

  x = NAN;
  g_assert_false (emit_point (rig, "map-to-output", &x, &y));
  rig_set (rig, "yaw", "170");
  gst_buffer_unref (rig_process (rig, rig_start (rig, FRAME)));
  x = 32;
  g_assert_false (emit_point (rig, "map-to-input", &x, &y));
}

TEST (mapping, matrices_count_from_the_buffers_corner, ON_ALL)
{
  for (gint i = 0; i < 2; i++) {
    g_autoptr (Rig) rig = rig_new (i ? "cudatensor" : "cudarotate zoom=2");
    GstBuffer *input = gst_buffer_new_wrapped (g_malloc0 (30000), 30000);
    g_autoptr (GstBuffer) output = NULL;

    gst_buffer_unref (rig_start (rig, FRAME));
    gst_buffer_add_video_meta (input, 0, GST_VIDEO_FORMAT_RGB, 100, 100);
    add_crop (input, (GstVideoRectangle){ 7, 20, 64, 48 });
    output = rig_process (rig, input);
    assert_matrix (
        gst_structure_get_value (transform_fields (output), "matrix"),
        i ? MATRIX (1, 0, 7, 0, 1, 20) : MATRIX (0.5, 0, 23, 0, 0.5, 32));
  }
}

/* How wide a step of the output is in the input, over how high, on screen. */
static gdouble
measure_distortion (Rig *rig, gdouble in_aspect, gdouble out_aspect)
{
  gdouble x[3] = { 8, 9, 8 }, y[3] = { 8, 8, 9 };

  for (gint i = 0; i < 3; i++)
    g_assert_true (emit_point (rig, "map-to-input", &x[i], &y[i]));
  return hypot ((x[1] - x[0]) * in_aspect, y[1] - y[0]) /
      hypot ((x[2] - x[0]) * in_aspect, y[2] - y[0]) / out_aspect;
}

static void
check_shape (const gchar *element, const gchar *settings,
    const gchar *downstream, gboolean square)
{
  g_autoptr (Rig) rig = rig_new ("%s %s", element, settings);
  gdouble aspect = 1;

  gst_harness_set_sink_caps_str (rig->harness, downstream);
  gst_buffer_unref (
      rig_process (rig, rig_start (rig, FRAME ",pixel-aspect-ratio=4/3")));
  if (!square) {
    GstVideoInfo out = rig_output_info (rig);

    aspect = (gdouble) out.par_n / out.par_d;
  }
  if (fabs (measure_distortion (rig, 4.0 / 3, aspect) - 1) > 1e-9)
    g_error ("%s %s before %s distorts", element, settings, downstream);
}

TEST (mapping, non_square_pixels_keep_their_shape, ON_ALL)
{
  static const gchar *const
      canvases[] = { "keep", "expand", "crop", "fit", "fill", "crop-fit" },
      *const turns[] = { "", "video-direction=90r", "angle=90", "angle=20",
        "video-direction=90l angle=-90 zoom=2 crop-left=5" },
      *const scaled[] = { "video/x-raw,width=64,height=48",
        "video/x-raw,width=40", "video/x-raw,pixel-aspect-ratio=1/1",
        "video/x-raw,width=48,height=64,pixel-aspect-ratio=[2/1,3/1]" };

  for (guint c = 0; c < G_N_ELEMENTS (canvases); c++) {
    for (guint t = 0; t < G_N_ELEMENTS (turns); t++) {
      g_autofree gchar *settings =
          g_strdup_printf ("canvas=%s %s", canvases[c], turns[t]);

      check_shape ("cudarotate", settings, "video/x-raw", FALSE);
      check_shape (
          "cudatensor width=64 height=48", settings, "other/tensors", TRUE);
      check_shape ("cudatensor height=48", settings, "other/tensors", TRUE);
      if (c < 3)
        continue;
      check_shape ("cudatensor", settings,
          "other/tensors,dimensions=(string)64:48:3:1", TRUE);
      check_shape ("cudarotate", settings,
          scaled[(c + t) % G_N_ELEMENTS (scaled)], FALSE);
    }
  }
}

TEST (mapping, a_tensor_without_a_size_keeps_the_frames_pixels, ON_ALL)
{
  g_autoptr (Rig) rig = rig_new ("cudatensor video-direction=90r");
  g_autoptr (GstBuffer) output =
      rig_process (rig, rig_start (rig, FRAME ",pixel-aspect-ratio=4/3"));

  assert_matrix (gst_structure_get_value (transform_fields (output), "matrix"),
      MATRIX (0, 1, 0, -1, 0, 48));
}
