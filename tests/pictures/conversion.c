/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* From any format to any format. */
#include <math.h>

#include "support/compare.h"

/* One level of 255, or of 1023 where both sides are as deep. */
static gdouble
promised (const GstVideoInfo *in, const GstVideoInfo *out)
{
  return is_deep (in) && is_deep (out) ? 255.0 / 1023 : 1;
}

static void
check_turned (GstVideoFormat from, GstVideoFormat to, gint largest)
{
  gint width = random_int (1, largest), height = random_int (1, largest);
  GstVideoInfo in = random_video_info (from, width, height),
               out = random_video_info (to, width, height);
  g_autoptr (Picture) input = picture_new_noise (&in, FALSE);
  Recipe recipe = RECIPE (.interpolation = random_recipe ().interpolation);

  recipe.direction = random_int (0, 7);
  if (g_test_rand_bit ())
    picture_make_translucent (input);
  assert_renders_right (input, &recipe, &out, promised (&in, &out));
}

TEST (conversion, every_reader_and_writer_matches_the_model_on_noise, ON_ALL)
{
  for (const GstVideoFormat *format = template_formats (FALSE); *format;
       format++) {
    for (gint i = 0; i < rounds (3); i++) {
      check_turned (*format, random_format (FALSE), i ? 40 : 150);
      check_turned (random_format (FALSE), *format, i ? 40 : 150);
    }
  }
}

TEST (conversion, every_pair_of_formats_matches_the_model, ON_CPU)
{
  for (const GstVideoFormat *from = template_formats (FALSE); *from; from++) {
    for (const GstVideoFormat *to = template_formats (FALSE); *to; to++)
      check_turned (*from, *to, 12);
  }
}

/* These have paths of their own, which wide frames in whole tiles reach. */
TEST (conversion, common_pairs_match_the_model_in_every_direction, ON_ALL)
{
  static const gchar *const pairs[][2] = { { "NV12", "RGBA" },
    { "RGBA", "NV12" }, { "P010_10LE", "NV12" }, { "I420", "NV12" },
    { "YUY2", "NV12" }, { "YUY2", "I420" }, { "I420", "BGRx" },
    { "RGB", "I420" } };

  for (guint i = 0; i < 8 * G_N_ELEMENTS (pairs); i++) {
    gint width = 16 * random_int (8, 18), height = 8 * random_int (16, 20);
    GstVideoInfo in = random_video_info (
                     gst_video_format_from_string (pairs[i / 8][0]), width,
                     height),
                 out =
                     video_info (gst_video_format_from_string (pairs[i / 8][1]),
                         width, height);
    g_autoptr (Picture) input = picture_new_noise (&in, FALSE);

    if (GST_VIDEO_INFO_IS_YUV (&in) && GST_VIDEO_INFO_IS_YUV (&out))
      out.colorimetry = in.colorimetry;
    if (in.finfo->w_sub[1] && out.finfo->w_sub[1] && g_test_rand_bit ())
      out.chroma_site = in.chroma_site;
    assert_renders_right (input, &RECIPE (.direction = i % 8), &out, 1);
  }
}

static void
check_any_geometry (GstVideoFormat from, GstVideoFormat to)
{
  gint width = random_int (24, 90), height = random_int (24, 90),
       out_width = random_int (8, 100), out_height = random_int (8, 100);
  GstVideoInfo in = random_video_info (from, width, height),
               out = random_video_info (to, out_width, out_height);
  g_autoptr (Picture) input =
      picture_new_gentle_noise (&in, is_deep (&in) && is_deep (&out));
  Recipe recipe = random_recipe ();

  if (random_int (0, 2) == 0)
    recipe.angle = 0;
  if (random_int (0, 2) == 0)
    picture_make_translucent (input);
  assert_renders_right (input, &recipe, &out, promised (&in, &out));
}

TEST (conversion, every_reader_and_writer_takes_any_angle_and_canvas, ON_ALL)
{
  for (const GstVideoFormat *format = template_formats (FALSE); *format;
       format++) {
    for (gint i = 0; i < rounds (3); i++) {
      check_any_geometry (*format, random_format (FALSE));
      check_any_geometry (random_format (FALSE), *format);
    }
  }
}

/* The standards' own codes for full red, green and blue hold the model too. */
TEST (conversion, primaries_get_the_codes_of_the_standards, ON_ALL)
{
  static const struct
  {
    const gchar *colorimetry;
    GstVideoFormat format;
    gdouble codes[3][3];
  } cases[] = {
    { "bt601", GST_VIDEO_FORMAT_NV12,
        { { 81, 90, 240 }, { 145, 54, 34 }, { 41, 240, 110 } } },
    { "bt709", GST_VIDEO_FORMAT_YUY2,
        { { 63, 102, 240 }, { 173, 42, 26 }, { 32, 240, 118 } } },
    /* BT.2020's matrix alone. */
    { "2:6:5:1", GST_VIDEO_FORMAT_P010_10LE,
        { { 294, 387, 960 }, { 658, 189, 100 }, { 116, 960, 476 } } },
  };
  GstVideoInfo rgb = video_info (GST_VIDEO_FORMAT_RGB, 6, 4);

  for (guint i = 0; i < 3 * G_N_ELEMENTS (cases); i++) {
    GstVideoInfo yuv = video_info (cases[i / 3].format, 6, 4);
    g_autoptr (Picture) primary = NULL, coded = NULL, there = NULL, back = NULL;
    gdouble color[3] = { 0 };

    color[i % 3] = 255;
    gst_video_colorimetry_from_string (
        &yuv.colorimetry, cases[i / 3].colorimetry);
    primary = picture_new_solid (&rgb, color);
    coded = picture_new_solid (&yuv, cases[i / 3].codes[i % 3]);
    there = render (primary, &RECIPE (), &yuv, "");
    back = render (coded, &RECIPE (), &rgb, "");
    assert_pictures_equal (there, coded);
    assert_pictures_near (back, primary, 1);
  }
}

static gboolean
is_repacking (const GstVideoFormatInfo *a, const GstVideoFormatInfo *b)
{
  guint kinds = GST_VIDEO_FORMAT_FLAG_YUV | GST_VIDEO_FORMAT_FLAG_RGB |
      GST_VIDEO_FORMAT_FLAG_GRAY;

  return (a->flags & kinds) == (b->flags & kinds) &&
      a->w_sub[1] == b->w_sub[1] && a->h_sub[1] == b->h_sub[1] &&
      (a->depth[0] == b->depth[0] ||
          (GST_VIDEO_FORMAT_INFO_IS_YUV (a) && a->depth[0] < b->depth[0]));
}

static void
check_repacking (GstVideoFormat from, GstVideoFormat to)
{
  gint width = random_int (1, 70), height = random_int (1, 40),
       direction = random_int (0, 7);
  GstVideoInfo in = random_video_info (from, width, height),
               out = video_info (to, 1, 1);
  g_autoptr (Picture) input = picture_new_noise (&in, TRUE), turned = NULL,
                      result = NULL;
  gint extra_bits = (gint) (out.finfo->depth[0] - in.finfo->depth[0]);

  if (extra_bits)
    input->info.colorimetry.range = GST_VIDEO_COLOR_RANGE_16_235;
  /* Swapped axes average 4:2:2 chroma, which then has bits to lose. */
  if (in.finfo->w_sub[1] != in.finfo->h_sub[1] && extra_bits &&
      direction_swaps (direction))
    direction = GST_VIDEO_ORIENTATION_180;
  out.colorimetry = input->info.colorimetry;
  out.chroma_site = in.chroma_site;
  g_info ("%s to %s, %dx%d, site %d, direction %d", in.finfo->name,
      out.finfo->name, width, height, in.chroma_site, direction);
  turned = oracle_turn (input, direction);
  result = render (input, &RECIPE (.direction = direction), &out, "");

  FOR_EACH_SAMPLE (result) {
    gdouble expected = c >= turned->n_components
        ? picture_max (result, c)
        : ldexp (AT (turned, c, x, y), extra_bits);

    g_assert_cmpfloat (AT (result, c, x, y), ==, expected);
  }
}

TEST (conversion, repackings_are_exact, ON_ALL)
{
  gint n = 0;

  for (const GstVideoFormat *from = template_formats (FALSE); *from; from++) {
    for (const GstVideoFormat *to = template_formats (FALSE); *to; to++) {
      if (is_repacking (gst_video_format_get_info (*from),
              gst_video_format_get_info (*to)) &&
          (target == ON_CPU || n++ % 3 == 0))
        check_repacking (*from, *to);
    }
  }
}

TEST (conversion, planar_rgb_of_16_bits_is_a_format, ON_CPU)
{
  GstVideoFormat gbr = gst_video_format_from_string ("GBR_16LE");

  if (gbr == GST_VIDEO_FORMAT_UNKNOWN) {
    g_test_skip ("GStreamer has it from 1.24 on");
    return;
  }
  check_repacking (gbr, GST_VIDEO_FORMAT_ARGB64);
  check_repacking (GST_VIDEO_FORMAT_ARGB64, gbr);
}

TEST (conversion, all_four_pairings_of_memory_give_the_cpus_bytes, ON_CUDA)
{
  for (gint i = 0; i < 4 * rounds (12); i++) {
    gboolean cuda_in = i % 2, cuda_out = i / 2 % 2;
    gint width = random_int (24, 150), height = random_int (24, 150);
    GstVideoInfo in =
                     random_video_info (random_format (cuda_in), width, height),
                 out = random_video_info (
                     random_format (cuda_out), height, width);
    Recipe recipe =
        i / 4 % 2 ? random_recipe () : RECIPE (.direction = random_int (0, 7));
    g_autofree gchar *properties = recipe_properties (&recipe);
    g_autoptr (Picture) input = picture_new_noise (&in, TRUE), result = NULL,
                        on_cpu = render (input, &recipe, &out, "backend=cpu");
    g_autofree gchar *upload = g_strdup_printf (
        "cudarotate backend=cuda ! " CUDA_CAPS ",format=%s !", in.finfo->name);
    g_autoptr (Rig) rig =
        rig_new_chain ("%s cudarotate name=it backend=cuda %s",
            cuda_in ? upload : "", properties);
    GstCaps *caps = caps_for (&recipe, &out);

    if (cuda_out)
      gst_caps_set_features (
          caps, 0, gst_caps_features_from_string ("memory:CUDAMemory"));
    gst_harness_set_sink_caps (rig->harness, caps);
    g_info ("%s to %s, pairing %d: %s", in.finfo->name, out.finfo->name, i % 4,
        properties);
    result = rig_run (rig, input);
    assert_pictures_equal (result, on_cpu);
  }
}
