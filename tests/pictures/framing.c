/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Crop, zoom, pan, and the canvases that stretch and that crop and fit. */
#include <math.h>

#include "support/compare.h"

TEST (framing, a_crop_alone_is_lossless, ON_ALL)
{
  for (const GstVideoFormat *format = template_formats (FALSE); *format;
       format++) {
    for (gint i = 0; i < 4; i++) {
      GstVideoInfo info = random_video_info (*format, 90, 62);
      Recipe recipe = RECIPE (.direction = i ? random_int (0, 7) : 0,
          .interpolation = i % 2 ? "lanczos" : "bilinear");
      g_autoptr (Picture) input = picture_new_noise (&info, TRUE),
                          upright = oracle_turn (input, recipe.direction),
                          expected = NULL, result = NULL;

      /* An odd origin moves planar chroma; which way is defined only without a
       * turn. */
      for (gint side = 0; side < 4; side++)
        recipe.crop[side] = random_int (0, 12) *
            ((i || info.finfo->n_planes == 1) && info.finfo->w_sub[1] ? 2 : 1);
      g_info ("%s, direction %d, less %d %d %d %d", info.finfo->name,
          recipe.direction, recipe.crop[0], recipe.crop[1], recipe.crop[2],
          recipe.crop[3]);
      expected = picture_cut (upright, recipe.crop);
      result = render (input, &recipe, &info, "");
      assert_pictures_equal (result, expected);
    }
  }
}

TEST (framing, later_steps_see_only_what_a_crop_leaves, ON_ALL)
{
  for (gint i = 0; i < rounds (40); i++) {
    GstVideoInfo info = random_video_info (random_format (FALSE), 80, 60);
    g_autoptr (Picture) input = picture_new_noise (&info, FALSE), rest = NULL,
                        cropped = NULL, expected = NULL;
    Recipe recipe = random_recipe ();

    recipe.direction = GST_VIDEO_ORIENTATION_IDENTITY;
    recipe.flip = "none";
    randomize_framing (&recipe, &info);
    rest = picture_cut (input, recipe.crop);
    cropped = render (input, &recipe, &info, "");
    memset (recipe.crop, 0, sizeof recipe.crop);
    expected = render (rest, &recipe, &info, "");
    assert_pictures_equal (cropped, expected);
  }
}

TEST (framing, random_framing_matches_the_model_in_any_pair_of_formats, ON_ALL)
{
  for (gint i = 0; i < rounds (200); i++) {
    gint width = 2 * random_int (12, 50), height = 2 * random_int (12, 50),
         out_width = random_int (8, 80), out_height = random_int (8, 80);
    GstVideoInfo in = random_video_info (random_format (FALSE), width, height),
                 out = random_video_info (
                     i % 2 ? in.finfo->format : random_format (FALSE),
                     out_width, out_height);
    g_autoptr (Picture) input = picture_new_gentle_noise (&in, FALSE);
    Recipe recipe = random_recipe ();

    randomize_framing (&recipe, &in);
    if (g_test_rand_bit ()) {
      recipe.angle = 0;
      recipe.center_x = recipe.center_y = 0.5;
    }
    if (recipe.angle != 0 || g_str_equal (recipe.canvas, "crop-fit"))
      recipe.pan_x = recipe.pan_y = 0;
    if (g_str_equal (recipe.canvas, "crop-fit"))
      recipe.border = "color";
    assert_renders_right (input, &recipe, &out, 1);
  }
}

TEST (framing, a_slow_zoom_and_pan_move_by_fractions_of_a_pixel, ON_ALL)
{
  g_autoptr (Picture) input = picture_new_coordinates (80, 40);
  g_autoptr (Rig) rig = rig_new ("cudarotate");

  for (gint frame = 0; frame < 60; frame++) {
    gdouble zoom = 1 + frame * 0.002, pan = frame * 0.01, room = 40 - 40 / zoom;
    g_autoptr (Picture) result = NULL;

    g_object_set (rig->element, "zoom", zoom, "pan-x", pan, NULL);
    result = rig_run (rig, input);
    g_assert_cmpfloat_with_epsilon (AT (result, 0, 10, 20) / CODES_A_PIXEL,
        40 + (10.5 - 40) / zoom + pan * room, 0.025);
  }
  g_assert_cmpuint (rig_count_events (rig, GST_EVENT_CAPS), ==, 1);
}

TEST (framing, at_any_angle_pan_is_linear_and_brings_in_no_background, ON_ALL)
{
  g_autoptr (Picture) input = picture_new_coordinates (90, 60);

  for (gint i = 0; i < rounds (30); i++) {
    Recipe recipe = RECIPE (.canvas = i % 2 ? "fill" : "keep",
        .angle = random_int (-180, 180),
        .zoom = g_test_rand_double_range (i % 2 ? 1.2 : 2, 4));
    gdouble radians = recipe.angle * G_PI / 180, along[3];

    for (gint step = 0; step < 9; step++) {
      g_autoptr (Picture) result = NULL;
      gint row = step / 3;

      recipe.pan_x = step % 3 - 1;
      recipe.pan_y = row - 1;
      result = render (input, &recipe, &input->info, "");
      FOR_EACH_SAMPLE (result) {
        if (c == 2)
          g_assert_cmpfloat (AT (result, c, x, y), ==, 65535);
      }
      /* The middle, along the output's x axis. */
      if (row == 1)
        along[step % 3] = (AT (result, 0, 45, 30) * cos (radians) -
                              AT (result, 1, 45, 30) * sin (radians)) /
            CODES_A_PIXEL;
    }
    g_assert_cmpfloat (along[2], >, along[1] + 0.2);
    g_assert_cmpfloat_with_epsilon (
        along[2] - along[1], along[1] - along[0], 0.1);
  }
}

TEST (framing, pan_does_nothing_without_room, ON_ALL)
{
  GstVideoInfo info = video_info (GST_VIDEO_FORMAT_NV12, 64, 48);
  g_autoptr (Picture) input = picture_new_noise (&info, FALSE);
  const Recipe recipes[] = { RECIPE (), RECIPE (.zoom = 0.7),
    RECIPE (.angle = 20), RECIPE (.angle = 20, .canvas = "fit") };

  for (guint i = 0; i < G_N_ELEMENTS (recipes); i++) {
    g_autoptr (Picture)
        still = render (input, &recipes[i], &info, ""),
        panned = render (input, &recipes[i], &info, "pan-x=1 pan-y=-0.5");

    assert_pictures_equal (panned, still);
  }
}

TEST (framing, crop_fit_puts_a_clean_rectangle_between_straight_bars, ON_ALL)
{
  static const gchar *const filters[] = { "nearest", "bilinear", "bicubic",
    "lanczos" };
  static const gdouble color[] = { 200, 90, 170 }, black[] = { 16, 128, 128 };
  GstVideoInfo in = video_info (GST_VIDEO_FORMAT_NV12, 240, 120),
               out = video_info (GST_VIDEO_FORMAT_NV12, 160, 80);
  g_autoptr (Picture) input = picture_new_solid (&in, color);

  for (gint i = 0; i < 16; i++) {
    g_autoptr (Picture) result = render (input,
        &RECIPE (.direction = GST_VIDEO_ORIENTATION_90R, .canvas = "crop-fit",
            .angle = g_test_rand_double_range (-20, 20),
            .interpolation = filters[i % 4]),
        &out, "");

    FOR_EACH_SAMPLE (result) {
      gint column = c ? 2 * x : x;

      g_assert_cmpfloat (AT (result, c, x, y), ==,
          (column >= 60 && column < 100 ? color : black)[c]);
    }
  }
}
