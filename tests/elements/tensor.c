/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* cudatensor. */
#include <math.h>

#include "support/elements.h"

#define TENSOR_IN_CUDA "other/tensors(memory:CUDAMemory)"

typedef struct
{
  gint width, height;
  gfloat *values;
  gdouble matrix[6];
} Tensor;

static void
tensor_clear (Tensor *tensor)
{
  g_free (tensor->values);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Tensor, tensor_clear)

#define VALUE(tensor, c, x, y) \
  ((tensor).values[((c) * (tensor).height + (y)) * (tensor).width + (x)])

static Tensor
run (Rig *rig, const Picture *input)
{
  g_autoptr (GstBuffer) output = NULL;
  g_autoptr (GstCaps) caps = NULL;
  g_auto (GStrv) dimensions = NULL;
  const GValue *matrix;
  Tensor tensor;
  gsize size;

  rig_set_input (rig, &input->info);
  output = rig_process (rig, picture_to_buffer (input));
  caps = gst_pad_get_current_caps (rig->harness->sinkpad);
  dimensions = g_strsplit (
      gst_structure_get_string (gst_caps_get_structure (caps, 0), "dimensions"),
      ":", -1);
  tensor.width = (gint) g_ascii_strtoll (dimensions[0], NULL, 10);
  tensor.height = (gint) g_ascii_strtoll (dimensions[1], NULL, 10);
  gst_buffer_extract_dup (output, 0, -1, (gpointer *) &tensor.values, &size);
  g_assert_cmpuint (
      size, ==, sizeof (gfloat) * 3 * tensor.width * tensor.height);
  g_assert_null (gst_buffer_get_video_meta (output));

  matrix = gst_structure_get_value (transform_fields (output), "matrix");
  g_assert_cmpuint (gst_value_array_get_size (matrix), ==, 6);
  for (guint i = 0; i < 6; i++)
    tensor.matrix[i] =
        g_value_get_double (gst_value_array_get_value (matrix, i));
  return tensor;
}

static GstVideoFormat
random_input_format (void)
{
  static const gchar *const names[] = { "RGB", "BGR", "RGBA", "BGRA", "ARGB",
    "ABGR", "RGBx", "BGRx", "xRGB", "xBGR", "NV12", "NV12", "NV12" };

  return gst_video_format_from_string (random_item (names));
}

TEST (tensor, caps_are_nnstreamers_and_defaults_divide_by_255, ON_ALL)
{
  GstVideoInfo info = video_info (GST_VIDEO_FORMAT_BGRx, 40, 30);
  g_autoptr (Picture) input = picture_new_noise (&info, FALSE);
  g_autoptr (Rig) rig = rig_new ("cudatensor");
  g_auto (Tensor) tensor = run (rig, input);
  g_autoptr (GstCaps) caps = gst_pad_get_current_caps (rig->harness->sinkpad);
  g_autoptr (GstCaps) expected =
      gst_caps_from_string ("other/"
                            "tensors,format=static,num_tensors=1,types=float32,"
                            "dimensions=(string)40:30:3:1,framerate=30/1");

  g_assert_true (gst_caps_is_equal (caps, expected));
  FOR_EACH_SAMPLE (input)
    g_assert_cmpfloat (
        VALUE (tensor, c, x, y), ==, (gfloat) (AT (input, c, x, y) / 255));
}

TEST (tensor, channels_are_normalised_in_output_order, ON_ALL)
{
  static const gdouble mean[] = { 0.485, 0.456, 0.406 },
                       std[] = { 0.229, 0.224, -0.225 };

  for (gint direction = 0; direction < 8; direction++) {
    GstVideoInfo info = video_info (
        direction % 2 ? GST_VIDEO_FORMAT_RGB : GST_VIDEO_FORMAT_ABGR, 67, 35);
    g_autoptr (Picture) input = picture_new_noise (&info, TRUE),
                        turned = oracle_turn (input, direction);
    g_autoptr (Rig) rig =
        rig_new ("cudatensor video-direction=%d channel-order=bgr scale=0.01 "
                 "mean=<0.485,0.456,0.406> std=<0.229,0.224,-0.225>",
            direction);
    g_auto (Tensor) tensor = run (rig, input);

    FOR_EACH_SAMPLE (turned) {
      if (c < 3)
        g_assert_cmpfloat_with_epsilon (VALUE (tensor, c, x, y),
            (AT (turned, 2 - c, x, y) * 0.01 - mean[c]) / std[c], 1e-6);
    }
  }
}

static void
check_against_oracle (const Tensor *tensor, const Picture *input, Recipe recipe)
{
  gboolean yuv = GST_VIDEO_INFO_IS_YUV (&input->info);
  GstVideoInfo info =
      video_info (GST_VIDEO_FORMAT_RGB, tensor->width, tensor->height);
  g_autoptr (Picture) expected = NULL;
  gdouble u = 3, v = 5;

  expected = oracle_warp (input, &recipe, &info);
  FOR_EACH_SAMPLE (expected) {
    gdouble byte = AT (expected, c, x, y);

    /* Converting to RGB triples an error in Y and U. */
    if (!isnan (byte) && SLACK (expected, c, x, y) == 0)
      g_assert_cmpfloat_with_epsilon (
          VALUE (*tensor, c, x, y), byte, yuv ? 6 : 3);
  }

  oracle_map (&recipe, &input->info, &info, &u, &v);
  g_assert_cmpfloat_with_epsilon (
      tensor->matrix[0] * 3 + tensor->matrix[1] * 5 + tensor->matrix[2], u,
      1e-6);
  g_assert_cmpfloat_with_epsilon (
      tensor->matrix[3] * 3 + tensor->matrix[4] * 5 + tensor->matrix[5], v,
      1e-6);
}

TEST (tensor, random_geometry_matches_the_oracle_and_the_cpu, ON_ALL)
{
  for (gint i = 0; i < rounds (60); i++) {
    Recipe recipe = random_recipe ();
    GstVideoFormat format = random_input_format ();
    gint in_width = random_int (4, 220), in_height = random_int (4, 220),
         width = random_int (1, 90), height = random_int (1, 90);
    GstVideoInfo info = video_info (format, in_width, in_height);
    g_autofree gchar *properties = recipe_properties (&recipe);
    g_autoptr (Rig) rig = rig_new (
        "cudatensor scale=1 width=%d height=%d %s", width, height, properties);
    g_autoptr (Rig) cpu =
        rig_new ("cudatensor backend=cpu scale=1 width=%d height=%d %s", width,
            height, properties);
    g_autoptr (Picture) input = NULL;
    g_auto (Tensor) tensor = { 0 }, on_cpu = { 0 };

    if (format == GST_VIDEO_FORMAT_NV12) {
      info.colorimetry.matrix = g_test_rand_bit ()
          ? GST_VIDEO_COLOR_MATRIX_BT709
          : GST_VIDEO_COLOR_MATRIX_BT601;
      info.colorimetry.range = g_test_rand_bit ()
          ? GST_VIDEO_COLOR_RANGE_0_255
          : GST_VIDEO_COLOR_RANGE_16_235;
      info.chroma_site = g_test_rand_bit () ? GST_VIDEO_CHROMA_SITE_MPEG2
                                            : GST_VIDEO_CHROMA_SITE_JPEG;
    }
    g_test_message ("%s %dx%d to %dx%d, %s", GST_VIDEO_INFO_NAME (&info),
        in_width, in_height, width, height, properties);
    input = picture_new_noise (&info, FALSE);
    if (target != ON_CPU && i % 2)
      gst_harness_set_sink_caps_str (rig->harness, TENSOR_IN_CUDA);
    tensor = run (rig, input);
    on_cpu = run (cpu, input);
    g_assert_cmpmem (tensor.values, sizeof (gfloat) * 3 * width * height,
        on_cpu.values, sizeof (gfloat) * 3 * width * height);

    /* Only fit and fill keep a picture's edge clear of a tensor of any size. */
    if (!g_str_equal (recipe.canvas, "crop"))
      check_against_oracle (&tensor, input, recipe);
  }
}

TEST (tensor, a_sideways_frame_is_letterboxed_in_one_launch, ON_ALL)
{
  GstVideoInfo info = video_info (GST_VIDEO_FORMAT_NV12, 128, 64);
  g_autoptr (Picture) white =
      picture_new_solid (&info, (gdouble[]){ 235, 128, 128 });
  g_autoptr (Rig) rig = rig_new ("cudatensor video-direction=90r width=32 "
                                 "height=32 background=0xff727272 scale=1");
  long launches = driver_counts ().calls[STANDIN_LAUNCH];
  g_auto (Tensor) tensor = run (rig, white);

  for (gint i = 0; i < 3 * 32 * 32; i++)
    g_assert_cmpfloat (
        tensor.values[i], ==, i % 32 >= 8 && i % 32 < 24 ? 255 : 114);
  g_assert_cmpint (driver_counts ().calls[STANDIN_LAUNCH] - launches, ==,
      target == ON_STANDIN);
}

TEST (tensor, a_model_downstream_can_set_the_size, ON_ALL)
{
  GstVideoInfo info = video_info (GST_VIDEO_FORMAT_RGB, 64, 48);
  g_autoptr (Picture) input = picture_new_noise (&info, FALSE);
  g_autoptr (Rig) rig = rig_new ("cudatensor");
  g_auto (Tensor) tensor = { 0 };

  gst_harness_set_sink_caps_str (
      rig->harness, "other/tensors,dimensions=(string)20:10:3");
  tensor = run (rig, input);
  g_assert_cmpint (tensor.width, ==, 20);
  g_assert_cmpint (tensor.height, ==, 10);
  assert_pipeline_fails (
      pipeline_new ("videotestsrc ! cudatensor @ width=8 height=8 ! "
                    "other/tensors,dimensions=(string)20:10:3:1 ! fakesink"),
      "*20:10:3:1*");
}

TEST (tensor, bad_normalisation_is_refused, ON_ALL)
{
  assert_pipeline_fails (
      pipeline_new ("videotestsrc ! cudatensor @ std=<1.0,0.0,1.0> ! fakesink"),
      "std must not be 0*channel 1");
  assert_pipeline_fails (
      pipeline_new ("videotestsrc ! cudatensor @ mean=<1.0,2.0> ! fakesink"),
      "*three numbers*");
  assert_pipeline_fails (
      pipeline_new ("videotestsrc ! cudatensor @ scale=1e300 ! fakesink"),
      "*beyond float32*");
}

TEST (tensor, every_format_is_taken_and_the_usual_ones_first, ON_ALL)
{
  g_autoptr (Rig) rig = rig_new ("cudatensor");
  g_autoptr (GstCaps)
      filter = gst_caps_from_string ("video/x-raw,format={I420,YUY2,BGR}"),
      offered = gst_caps_fixate (
          gst_pad_peer_query_caps (rig->harness->srcpad, filter));

  g_assert_cmpstr (
      gst_structure_get_string (gst_caps_get_structure (offered, 0), "format"),
      ==, "BGR");
  for (const GstVideoFormat *format = template_formats (FALSE); *format;
       format++) {
    GstVideoInfo info = video_info (*format, 6, 4);
    g_autoptr (Picture) input = picture_new_noise (&info, FALSE);
    g_auto (Tensor) tensor = run (rig, input);

    g_assert_cmpint (tensor.width, ==, 6);
  }
}
