/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Free angles, canvases and filters through the element. */
#include <math.h>

#include "support/rig.h"

static Picture *
noise (GstVideoFormat format, gint width, gint height)
{
  GstVideoInfo info = video_info (format, width, height);

  return picture_new_noise (&info, FALSE);
}

static Picture *
solid (
    GstVideoFormat format, gint width, gint height, const gdouble *components)
{
  GstVideoInfo info = video_info (format, width, height);

  return picture_new_solid (&info, components);
}

TEST (angles, quarter_turns_of_a_square_are_lossless, ON_ALL)
{
  static const gint cases[][2] = { { 0, 0 }, { 90, 1 }, { -270, 1 }, { 450, 1 },
    { 180, 2 }, { -90, 3 } };
  static const gchar *const canvases[] = { "keep", "expand", "crop", "fit",
    "fill" };
  g_autoptr (Picture) input = noise (GST_VIDEO_FORMAT_NV12, 33, 33);

  for (guint i = 0; i < 5 * G_N_ELEMENTS (cases); i++) {
    g_autoptr (Picture) result =
        rotate (input, "angle=%d canvas=%s", cases[i / 5][0], canvases[i % 5]);
    g_autoptr (Picture) expected = oracle_turn (input, cases[i / 5][1]);

    assert_pictures_equal (result, expected);
  }
}

TEST (angles, a_quarter_turn_of_a_wide_frame_is_exact, ON_ALL)
{
  g_autoptr (Picture) input = noise (GST_VIDEO_FORMAT_NV12, 1920, 1080),
                      turned = oracle_turn (input, GST_VIDEO_ORIENTATION_90R);
  g_autoptr (Picture) expanded = rotate (input, "angle=90 canvas=expand"),
                      kept = rotate (input, "angle=90 interpolation=bicubic");

  assert_pictures_equal (expanded, turned);
  g_assert_cmpint (kept->info.width, ==, 1920);
  g_assert_cmpint (kept->info.height, ==, 1080);
  FOR_EACH_SAMPLE (kept) {
    gint margin = c ? 210 : 420;
    gboolean inside = x >= margin && x < kept->width[c] - margin;

    g_assert_cmpfloat (AT (kept, c, x, y), ==,
        inside  ? AT (turned, c, x - margin, y + margin)
            : c ? 128
                : 16);
  }
}

/* The centre of component `of`, and its variance along each axis. */
static void
moments (const Picture *picture, gint of, gdouble *centre, gdouble *variance)
{
  gdouble mass = 0, sums[4] = { 0 };

  FOR_EACH_SAMPLE (picture) {
    gdouble value = c == of ? AT (picture, c, x, y) : 0;

    mass += value;
    sums[0] += value * x;
    sums[1] += value * y;
    sums[2] += value * x * x;
    sums[3] += value * y * y;
  }
  for (gint i = 0; i < 2; i++) {
    centre[i] = sums[i] / mass;
    variance[i] = sums[2 + i] / mass - centre[i] * centre[i];
  }
}

TEST (angles, a_dot_lands_clockwise_where_it_should, ON_ALL)
{
  g_autoptr (Picture) input =
      solid (GST_VIDEO_FORMAT_RGB, 101, 81, (gdouble[3]){ 0 }),
                      result = NULL;
  gdouble centre[2], variance[2];

  AT (input, 0, 80, 40) = 255;
  result = rotate (input, "angle=30");
  moments (result, 0, centre, variance);
  g_assert_cmpfloat_with_epsilon (centre[0], 50 + 30 * sqrt (3) / 2, 0.1);
  g_assert_cmpfloat_with_epsilon (centre[1], 40 + 15, 0.1);
}

static void
check_corner (
    GstVideoFormat format, GstVideoColorRange range, const guint16 *stored)
{
  g_autoptr (Picture) input = noise (format, 64, 64);
  g_autoptr (Rig) rig = rig_new ("cudarotate angle=45");
  g_autoptr (GstBuffer) output = NULL;
  GstVideoFrame frame;

  input->info.colorimetry.range = range;
  rig_set_input (rig, &input->info);
  output = rig_process (rig, picture_to_buffer (input));
  g_assert_true (
      gst_video_frame_map (&frame, &input->info, output, GST_MAP_READ));
  for (gint c = 0; c < 3; c++) {
    const guint8 *first = (guint8 *) frame.data[c > 0] +
        (c == 2 ? frame.info.finfo->pixel_stride[0] : 0);

    g_assert_cmpuint (
        format == GST_VIDEO_FORMAT_NV12 ? *first : GST_READ_UINT16_LE (first),
        ==, stored[c]);
  }
  gst_video_frame_unmap (&frame);
}

TEST (angles, the_background_is_black_in_the_streams_terms, ON_ALL)
{
  check_corner (GST_VIDEO_FORMAT_NV12, GST_VIDEO_COLOR_RANGE_16_235,
      (guint16[]){ 16, 128, 128 });
  check_corner (GST_VIDEO_FORMAT_P010_10LE, GST_VIDEO_COLOR_RANGE_16_235,
      (guint16[]){ 4096, 32768, 32768 });
  check_corner (GST_VIDEO_FORMAT_NV12, GST_VIDEO_COLOR_RANGE_0_255,
      (guint16[]){ 0, 128, 128 });
}

TEST (angles, a_clear_background_leaves_no_fringe, ON_ALL)
{
  static const GstVideoFormat formats[] = { GST_VIDEO_FORMAT_RGBA,
    GST_VIDEO_FORMAT_GBRA, GST_VIDEO_FORMAT_A420 };
  static const gdouble color[] = { 230, 200, 60, 255 };

  for (gint i = 0; i < 6; i++) {
    g_autoptr (Picture) input = solid (formats[i / 2], 120, 80, color);
    g_autoptr (Picture) result =
        rotate (input, "angle=3 background=0 interpolation=%s",
            i % 2 ? "bicubic" : "bilinear");
    gint soft = 0;

    FOR_EACH_SAMPLE (result) {
      gdouble alpha = AT (result, 3, x << result->info.finfo->w_sub[c],
          y << result->info.finfo->h_sub[c]);

      soft += c == 3 && alpha > 0 && alpha < 255;
      if (c < 3 && alpha > 1)
        g_assert_cmpfloat (AT (result, c, x, y), ==, color[c]);
    }
    g_assert_cmpint (soft, >, 100);
  }
}

TEST (angles, edges_are_those_of_a_bilinear_blend_with_the_background, ON_ALL)
{
  g_autoptr (Picture) input =
      solid (GST_VIDEO_FORMAT_RGB, 50, 30, (gdouble[]){ 255, 255, 255 }),
                      result = rotate (input, "angle=17");

  FOR_EACH_SAMPLE (result) {
    gdouble u = x + 0.5, v = y + 0.5;

    oracle_map (&RECIPE (.angle = 17), &input->info, &result->info, &u, &v);
    g_assert_cmpfloat_with_epsilon (AT (result, c, x, y),
        255 * CLAMP (MIN (u, 50 - u) + 0.5, 0, 1) *
            CLAMP (MIN (v, 30 - v) + 0.5, 0, 1),
        2);
  }
}

TEST (angles, left_sited_chroma_stays_on_its_luma, ON_ALL)
{
  g_autoptr (Picture) input = noise (GST_VIDEO_FORMAT_I420, 128, 128),
                      result = NULL;
  gdouble bright[2] = { 0 };

  /* One soft edge in luma and chroma, each sampled where it is sited. */
  input->info.chroma_site = GST_VIDEO_CHROMA_SITE_MPEG2;
  FOR_EACH_SAMPLE (input)
    AT (input, c, x, y) =
        round (CLAMP (((c ? 2 * x : x) - 64) * 25.0, -100, 100)) + 120;

  for (gint angle = 30; angle < 360; angle += 180) {
    g_clear_pointer (&result, picture_free);
    result = rotate (input, "angle=%d border=clamp", angle);
    bright[0] = bright[1] = 0;
    FOR_EACH_SAMPLE (result) {
      gint row = c ? 2 * y : y;

      if (c < 2 && row >= 40 && row < 88)
        bright[c] += (AT (result, c, x, y) - 20) / 200 * (c ? 4 : 1) / 48;
    }
    /* Left-sited chroma samples stand for a row that lies half a pixel left. */
    g_assert_cmpfloat_with_epsilon (
        bright[1] + (angle < 180 ? 0.5 : -0.5), bright[0], 0.25);
  }
}

TEST (angles, a_circle_stays_round_on_wide_pixels, ON_ALL)
{
  g_autoptr (Picture) input = noise (GST_VIDEO_FORMAT_RGB, 100, 200),
                      result = NULL;
  gdouble centre[2], variance[2];

  input->info.par_n = 2;
  FOR_EACH_SAMPLE (input)
    AT (input, c, x, y) = hypot (2 * (x - 49.5), y - 99.5) < 60 ? 255 : 0;
  result = rotate (input, "angle=45");
  g_assert_cmpint (result->info.par_n, ==, 2);
  moments (result, 0, centre, variance);
  g_assert_cmpfloat_with_epsilon (4 * sqrt (variance[0]), 60, 0.5);
  g_assert_cmpfloat_with_epsilon (2 * sqrt (variance[1]), 60, 0.5);
  FOR_EACH_SAMPLE (result) {
    if (fabs (hypot (2 * (x - 49.5), y - 99.5) - 60) > 4)
      g_assert_cmpfloat (AT (result, c, x, y), ==, AT (input, c, x, y));
  }
}

TEST (angles, crop_and_fill_show_no_background, ON_ALL)
{
  static const gdouble white[] = { 235, 100, 150 };
  g_autoptr (Picture) input = solid (GST_VIDEO_FORMAT_NV12, 320, 180, white);
  g_autoptr (Picture) cropped =
      rotate (input, "angle=7 canvas=crop interpolation=bicubic"),
                      filled = rotate (input, "angle=-33 canvas=fill");

  /* 180 / (320 sin 7° + 180 cos 7°) is 0.827. */
  g_assert_cmpint (cropped->info.width, ==, 264);
  g_assert_cmpint (cropped->info.height, ==, 148);
  FOR_EACH_SAMPLE (cropped)
    g_assert_cmpfloat (AT (cropped, c, x, y), ==, white[c]);
  assert_pictures_equal (filled, input);
}

TEST (angles, expand_keeps_all_four_corners, ON_ALL)
{
  for (gint i = 0; i < 2; i++) {
    g_autoptr (Picture) input =
        solid (i ? GST_VIDEO_FORMAT_NV12 : GST_VIDEO_FORMAT_RGBA, 1920, 1080,
            (gdouble[]){ 216, 128, 128, 255 });
    g_autoptr (Picture) result = rotate (input, "angle=30 canvas=expand");
    gdouble black = i ? 16 : 0, area = 0;

    g_assert_cmpint (result->info.width, ==, i ? 2204 : 2203);
    g_assert_cmpint (result->info.height, ==, 1896);
    FOR_EACH_SAMPLE (result)
      area += c ? 0 : (AT (result, c, x, y) - black) / (216 - black);
    g_assert_cmpfloat_with_epsilon (area, 1920 * 1080, 20);
  }
}

TEST (angles, every_output_pixel_is_written, ON_ALL)
{
  g_autoptr (Picture) input = noise (GST_VIDEO_FORMAT_I420, 71, 45),
                      first = NULL;
  g_autoptr (Rig) rig = rig_new ("cudarotate angle=30");

  first = rig_run (rig, input);
  for (gint i = 0; i < 100; i++) {
    g_autoptr (GstBuffer) output = rig_process (rig, picture_to_buffer (input));
    g_autoptr (Picture) result = picture_read (output, &first->info),
                        dirt = picture_new_noise (&first->info, FALSE);

    assert_pictures_equal (result, first);
    /* The pool hands this buffer out again. */
    picture_write (dirt, output);
  }
}

static void
check_recipe (Rig *rig, const Picture *input, const Recipe *recipe)
{
  g_autoptr (Picture) result = NULL, expected = NULL;

  g_object_set (rig->element, "angle", recipe->angle, "center-x",
      recipe->center_x, "center-y", recipe->center_y, NULL);
  rig_set (rig, "border", recipe->border);
  rig_set (rig, "interpolation", recipe->interpolation);
  result = rig_run (rig, input);
  expected = oracle_warp (input, recipe, &result->info);
  assert_pictures_near (
      result, expected, g_str_equal (recipe->interpolation, "bicubic") ? 3 : 2);
}

TEST (angles, extreme_settings_give_defined_output, ON_ALL)
{
  static const gchar *const borders[] = { "color", "clamp", "mirror", "wrap" },
                            *const filters[] = { "nearest", "bilinear",
                              "bicubic" };
  g_autoptr (Picture) dot = noise (GST_VIDEO_FORMAT_NV12, 1, 1),
                      large = noise (GST_VIDEO_FORMAT_GRAY8, 1928, 1208);
  g_autoptr (Rig) dot_rig = rig_new ("cudarotate"),
                  large_rig = rig_new ("cudarotate");

  for (gint i = 0; i < 12; i++) {
    Recipe recipe =
        RECIPE (.border = borders[i % 4], .interpolation = filters[i / 4],
            .center_x = i % 2, .center_y = i % 3 == 0);

    for (gint angle = 0; angle < 360; angle++) {
      recipe.angle = angle;
      check_recipe (dot_rig, dot, &recipe);
    }
    recipe.angle = i % 5 ? 30 * i + 1 : 1e9;
    check_recipe (large_rig, large, &recipe);
  }
}

TEST (angles, bilinear_is_true_and_unbiased_across_an_8k_row, ON_ALL)
{
  g_autoptr (Picture) input = noise (GST_VIDEO_FORMAT_GRAY8, 7680, 96),
                      result = rotate (input, "angle=0.4 border=mirror");
  g_autoptr (Picture) expected = oracle_warp (
      input, &RECIPE (.angle = 0.4, .border = "mirror"), &result->info);
  gdouble bias = 0;

  assert_pictures_near (result, expected, 2);
  FOR_EACH_SAMPLE (result)
    bias += (AT (result, c, x, y) - AT (expected, c, x, y)) / (7680 * 96);
  g_assert_cmpfloat_with_epsilon (bias, 0, 0.02);
}

/* Positions in 256ths cost a level of 255 on full noise, which would hide the
 * low bits. This noise is in those alone, and the tolerance is in codes. */
TEST (angles, deep_formats_are_true_in_their_lowest_bits, ON_ALL)
{
  for (const GstVideoFormat *format = template_formats (FALSE); *format;
       format++) {
    g_autoptr (Picture) input = noise (*format, 61, 40);

    if (picture_max (input, 0) == 255)
      continue;
    FOR_EACH_SAMPLE (input) {
      if (c != GST_VIDEO_COMP_A)
        AT (input, c, x, y) = fmod (AT (input, c, x, y), 128) +
            (picture_max (input, c) + 1) * (c + 1) / 4 - 64;
    }
    for (gint cubic = 0; cubic < 2; cubic++) {
      Recipe recipe = RECIPE (.angle = g_test_rand_double_range (0, 360),
          .border = "mirror", .interpolation = cubic ? "bicubic" : "bilinear");
      g_autofree gchar *properties = recipe_properties (&recipe);
      g_autoptr (Picture) result = rotate (input, "%s", properties),
                          expected =
                              oracle_warp (input, &recipe, &result->info);

      assert_pictures_near (
          result, expected, (cubic ? 2 : 1) * 255 / picture_max (input, 0));
    }
  }
}

TEST (angles, random_settings_match_the_oracle_and_the_cpu, ON_ALL)
{
  for (gint i = 0; i < rounds (40); i++) {
    Recipe recipe = random_recipe ();
    GstVideoFormat format = random_format (FALSE);
    g_autofree gchar *properties = recipe_properties (&recipe);
    g_autoptr (Picture) input = noise (format, 97, 64),
                        result = rotate (input, "%s", properties);
    g_autoptr (Picture) on_cpu = rotate (input, "backend=cpu %s", properties),
                        expected = oracle_warp (input, &recipe, &result->info);

    assert_pictures_near (result, expected, 3);
    assert_pictures_equal (result, on_cpu);
  }
}
