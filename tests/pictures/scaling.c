/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Filters at every ratio. */
#include <math.h>

#include "support/compare.h"

static const gchar *const filters[] = { "bilinear", "bicubic", "lanczos" };

static GstVideoInfo
resized (const GstVideoInfo *in, gint width, gint height)
{
  GstVideoInfo out = video_info (in->finfo->format, width, height);

  out.colorimetry = in->colorimetry;
  out.chroma_site = in->chroma_site;
  return out;
}

TEST (scaling, antialiased_filters_are_within_two_levels_on_noise, ON_ALL)
{
  static const gdouble ratios[] = { 0.4, 0.9, 1.02, 1.25, 1.5, 1.98, 2, 2.02, 3,
    4.7, 8, 20, 60 };
  static const GstVideoFormat formats[] = { GST_VIDEO_FORMAT_GRAY8,
    GST_VIDEO_FORMAT_RGBA, GST_VIDEO_FORMAT_NV12 };

  for (guint i = 0; i < 9 * G_N_ELEMENTS (ratios); i++) {
    gdouble ratio = ratios[i / 9];
    gint width = ratio < 1 ? 60 : 240, height = ratio < 1 ? 40 : 120;
    GstVideoInfo in = random_video_info (formats[i % 3], width, height);
    GstVideoInfo out = resized (
        &in, (gint) lround (width / ratio), (gint) lround (height / ratio));
    g_autoptr (Picture) input = picture_new_noise (&in, FALSE);

    assert_renders_right (input,
        &RECIPE (.canvas = "stretch", .interpolation = filters[i / 3 % 3]),
        &out, 2);
  }
}

TEST (scaling, every_format_scales_at_any_ratio_and_direction, ON_ALL)
{
  for (const GstVideoFormat *format = template_formats (FALSE); *format;
       format++) {
    for (gint i = 0; i < rounds (4); i++) {
      gint width = random_int (1, 200), height = random_int (1, 140),
           out_width = random_int (1, 70), out_height = random_int (1, 70);
      GstVideoInfo in = random_video_info (*format, width, height),
                   out = resized (&in, out_width, out_height);
      g_autoptr (Picture) input = picture_new_noise (&in, FALSE);
      Recipe recipe = RECIPE (.canvas = "stretch", .aliased = i % 4 == 3,
          .interpolation = i % 4 == 3 ? "bilinear" : filters[i % 4]);

      recipe.direction = random_int (0, 7);
      if (g_test_rand_bit ())
        picture_make_translucent (input);
      assert_renders_right (input, &recipe, &out, 2);
    }
  }
}

TEST (scaling, nearest_ignores_antialias, ON_ALL)
{
  GstVideoInfo in = video_info (GST_VIDEO_FORMAT_I420, 150, 90),
               out = resized (&in, 47, 31);
  g_autoptr (Picture) input = picture_new_noise (&in, FALSE);
  Recipe recipe =
      RECIPE (.canvas = "fill", .angle = 10, .interpolation = "nearest");
  g_autoptr (Picture) with = render (input, &recipe, &out, "antialias=true"),
                      without =
                          render (input, &recipe, &out, "antialias=false");

  assert_pictures_equal (with, without);
  assert_renders_right (input, &recipe, &out, 1);
}

/* Of `frequency` cycles a pixel, and an amplitude of 100. */
static Picture *
stripes (gint side, gdouble frequency, gdouble degrees)
{
  GstVideoInfo info = video_info (GST_VIDEO_FORMAT_GRAY8, side, side);
  Picture *picture = picture_new (&info);
  gdouble radians = degrees * G_PI / 180;

  FOR_EACH_SAMPLE (picture)
    AT (picture, c, x, y) = round (128 +
        100 *
            cos (
                2 * G_PI * frequency * (x * cos (radians) + y * sin (radians)) +
                1));
  return picture;
}

static gdouble
contrast_kept (const Picture *input, const Recipe *recipe)
{
  g_autoptr (Picture) result = NULL;
  gint side = (gint) (input->info.width * recipe->zoom);
  GstVideoInfo out = resized (&input->info, side, side);
  Recipe scaling = *recipe;

  /* The zoom and the canvas then cancel, but for the angle. */
  scaling.canvas = "fill";
  scaling.zoom = 1 /
      (fabs (cos (recipe->angle * G_PI / 180)) +
          fabs (sin (recipe->angle * G_PI / 180)));
  result = render (input, &scaling, &out, "");
  return picture_contrast (result) / picture_contrast (input);
}

/* A zone plate's rings, one at a time: those past the output's limit of a
 * third. */
TEST (scaling, a_shrink_by_one_and_a_half_keeps_a_fifth_of_what_is_too_fine,
    ON_ALL)
{
  gdouble kept[2] = { 0 };

  for (gint i = 0; i < 16; i++) {
    g_autoptr (Picture) input = stripes (120, 0.35 + 0.02 * (i >> 1), 0);

    kept[i % 2] += contrast_kept (input,
                       &RECIPE (.zoom = 1 / 1.5 + 1e-9, .aliased = i % 2)) /
        8;
  }
  g_assert_cmpfloat (kept[0], <, 0.25);
  g_assert_cmpfloat (kept[1], >, 0.45);
}

TEST (scaling, at_a_free_angle_fine_stripes_fade_and_broad_ones_stay, ON_ALL)
{
  for (gint i = 0; i < rounds (18); i++) {
    gdouble ratio = g_test_rand_double_range (2.2, 7),
            slant = g_test_rand_double_range (0, 180);
    Recipe recipe = RECIPE (.zoom = 1 / ratio, .interpolation = filters[i % 3],
        .angle = g_test_rand_double_range (1, 359));
    /* Twice the output's limit, and a quarter of it. */
    g_autoptr (Picture) fine = stripes (300, 1 / ratio, slant),
                        broad = stripes (300, 0.125 / ratio, slant);

    g_assert_cmpfloat (contrast_kept (fine, &recipe), <, 0.06);
    g_assert_cmpfloat (contrast_kept (broad, &recipe), >, 0.85);
  }
}

TEST (scaling, flat_stays_flat, ON_ALL)
{
  for (const GstVideoFormat *format = template_formats (FALSE); *format;
       format++) {
    for (gint i = 0; i < 3; i++) {
      gint out_width = random_int (1, 60), out_height = random_int (1, 60);
      GstVideoInfo in = video_info (*format, 131, 90),
                   out = resized (&in, out_width, out_height);
      g_autoptr (Picture) input = picture_new (&in),
                          expected = picture_new (&out), result = NULL;
      Recipe recipe = RECIPE (.canvas = "fill", .interpolation = filters[i],
          .angle = g_test_rand_bit () ? g_test_rand_double_range (0, 360) : 0);
      gdouble color[4] = { 0 };

      for (gint c = 0; c < input->n_components; c++)
        color[c] = g_test_rand_bit () ? picture_max (input, c)
                                      : random_int (1, picture_max (input, c));
      FOR_EACH_SAMPLE (input)
        AT (input, c, x, y) = color[c];
      FOR_EACH_SAMPLE (expected)
        AT (expected, c, x, y) = color[c];
      /* Colour times alpha has 16 bits. */
      FOR_EACH_SAMPLE (expected) {
        if (color[3] > 0 && color[3] < picture_max (input, 3) && c < 3)
          SLACK (expected, c, x, y) = floor (2 * picture_max (input, c) *
              picture_max (input, 3) / color[3] / 65535);
      }
      g_info ("%s at %g degrees, alpha %g", filters[i], recipe.angle, color[3]);
      result = render (input, &recipe, &out, "");
      assert_pictures_equal (result, expected);
    }
  }
}

TEST (scaling, the_picture_does_not_jump_at_whole_ratios, ON_ALL)
{
  static const gint ratios[] = { 1, 2, 3, 4, 8 };
  GstVideoInfo info = video_info (GST_VIDEO_FORMAT_I420, 64, 48);
  g_autoptr (Picture) input = picture_new_noise (&info, FALSE);

  for (guint i = 0; i < 6 * G_N_ELEMENTS (ratios); i++) {
    gint ratio = ratios[i / 6];
    Recipe recipe =
        RECIPE (.interpolation = filters[i % 3], .angle = i % 6 < 3 ? 0 : 20,
            .border = "mirror", .zoom = 1.00001 / ratio);
    g_autoptr (Picture) before = render (input, &recipe, &info, ""),
                        after = NULL;

    recipe.zoom = 0.99999 / ratio;
    g_info ("%s at %g degrees, about a ratio of %d", recipe.interpolation,
        recipe.angle, ratio);
    after = render (input, &recipe, &info, "");
    assert_pictures_near (after, before, 4);
  }
}

TEST (scaling, sharpness_falls_smoothly_in_a_slow_zoom_out, ON_ALL)
{
  GstVideoInfo in = video_info (GST_VIDEO_FORMAT_GRAY8, 160, 160),
               out = resized (&in, 64, 64);
  g_autoptr (Picture) input = picture_new_noise (&in, FALSE);

  for (gint i = 0; i < 3; i++) {
    g_autoptr (Rig) rig = rig_new (
        "cudarotate canvas=fit angle=20 border=mirror interpolation=%s",
        filters[i]);
    gdouble last = 0;

    gst_harness_set_sink_caps (rig->harness, gst_video_info_to_caps (&out));
    /* Ratios from 0.9 to 4.5, in steps of 2%. */
    for (gint step = 0; step < 82; step++) {
      g_autoptr (Picture) result = NULL;
      gdouble contrast;

      g_object_set (rig->element, "zoom", 3.56 * pow (1.02, -step), NULL);
      result = rig_run (rig, input);
      contrast = picture_contrast (result);
      if (step > 0)
        g_assert_cmpfloat_with_epsilon (contrast / last, 0.98, 0.08);
      last = contrast;
    }
  }
}

TEST (scaling, a_turned_sliver_is_fitted_within_any_border, ON_ALL)
{
  static const gchar *const borders[] = { "color", "clamp", "mirror", "wrap" };
  GstVideoInfo in = video_info (GST_VIDEO_FORMAT_GRAY8, 640, 24);
  g_autoptr (Picture) input = picture_new_noise (&in, FALSE);

  for (guint i = 0; i < G_N_ELEMENTS (borders); i++)
    assert_renders_right (input,
        &RECIPE (.direction = GST_VIDEO_ORIENTATION_90R, .canvas = "fit",
            .border = borders[i]),
        &in, 2);
}

TEST (scaling, a_thumbnail_weighs_every_pixel, ON_ALL)
{
  GstVideoInfo in = video_info (GST_VIDEO_FORMAT_NV12, 1920, 1080),
               out = resized (&in, 16, 9);
  g_autoptr (Picture) input = picture_new (&in);

  /* Probes that leave gaps would miss these lines, or hit only them. */
  FOR_EACH_SAMPLE (input)
    AT (input, c, x, y) = x % 15 == 7 || y % 10 == 3 ? 255 : x >> 4;
  assert_renders_right (input, &RECIPE (.canvas = "fit"), &out, 1);
  assert_renders_right (input, &RECIPE (.canvas = "fill", .angle = 3), &out, 1);
}
