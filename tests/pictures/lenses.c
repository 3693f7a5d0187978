/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Pictures through lenses and perspectives. */
#include <math.h>

#include "support/compare.h"
#include "support/files.h"

#define WIDTH 192
#define HEIGHT 144
#define CAMERA(focal) \
  .width = WIDTH, .height = HEIGHT, \
  .camera = { focal, 0, 99.3, 0, (focal) *1.01, 69.8, 0, 0, 1 }

static const Lens models[] = {
  { CAMERA (160), .distortion = { -0.25, 0.07, 0.004, -0.003 } },
  { CAMERA (160), .distortion = { -0.27, -0.04, 0.002, -0.001, 0.24 } },
  { CAMERA (140),
      .distortion = { 0.6, 0.1, 0.001, 0.002, 0.003, 0.9, 0.25, 0.02 } },
  { CAMERA (90), .fisheye = TRUE,
      .distortion = { 0.04, 0.036, -0.034, 0.012 } },
  /* One of a stereo pair, whose rectification turns it by 0.05 and 0.08. */
  { CAMERA (160), .distortion = { -0.2, 0.05, 0.001, 0, 0.01 },
      .rectification = { 0.995555964, -0.049979169, 0.079814831, 0.049819321,
          0.998750260, 0.003994070, -0.079914694, 0, 0.996801706 },
      .projection = { 150, 0, 92, 0, 150, 75, 0, 0, 1 } },
};

static void
write_matrix (GString *text, const gchar *name, gint rows, gint columns,
    const gdouble *values)
{
  g_string_append_printf (
      text, "%s:\n  rows: %d\n  cols: %d\n  data: [", name, rows, columns);
  for (gint i = 0; i < rows * columns; i++)
    g_string_append_printf (text, "%s%.17g", i ? ", " : "", values[i]);
  g_string_append (text, "]\n");
}

/* The lens, with a file as ROS would write it. */
static Lens
lens_save (Lens lens)
{
  static const gdouble identity[9] = { 1, 0, 0, 0, 1, 0, 0, 0, 1 };
  gboolean rational = lens.distortion[5] != 0;
  g_autoptr (GString) text = g_string_new (NULL);
  gdouble projection[12] = { 0 };

  for (gint i = 0; i < 9; i++)
    projection[i / 3 * 4 + i % 3] =
        (lens.projection[8] ? lens.projection : lens.camera)[i];
  g_string_printf (text,
      "image_width: %d\nimage_height: %d\ndistortion_model: %s\n", lens.width,
      lens.height,
      lens.fisheye   ? "equidistant"
          : rational ? "rational_polynomial"
                     : "plumb_bob");
  write_matrix (text, "camera_matrix", 3, 3, lens.camera);
  write_matrix (text, "distortion_coefficients", 1,
      lens.fisheye   ? 4
          : rational ? 8
                     : 5,
      lens.distortion);
  write_matrix (text, "rectification_matrix", 3, 3,
      lens.rectification[8] ? lens.rectification : identity);
  write_matrix (text, "projection_matrix", 3, 4, projection);
  lens.path = write_temporary_file ("lens-XXXXXX.yaml", text->str);
  return lens;
}

static void
lens_delete (Lens *lens)
{
  g_remove (lens->path);
  g_free ((gchar *) lens->path);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Lens, lens_delete)

/* Holds the map, as a picture of coordinates shows it, to the model's. It is
 * interpolated over cells of a fixed size, so smaller frames get more leeway.
 */
static void
check_map (const Recipe *recipe, gint width, gint height)
{
  g_autoptr (Picture)
      input = picture_new_coordinates (width, height),
      result = render (input, recipe, &input->info, "antialias=false");
  gdouble allowed = 0.06 * 1080 / height + 0.5 / CODES_A_PIXEL;
  gint checked = 0;

  for (gint i = 0; i < 4000; i++) {
    gint x = random_int (0, result->info.width - 1),
         y = random_int (0, result->info.height - 1);
    gdouble u = x + 0.5, v = y + 0.5;

    oracle_map (recipe, &input->info, &result->info, &u, &v);
    if (MIN (u, width - u) > 4 && MIN (v, height - v) > 4) {
      g_assert_cmpfloat_with_epsilon (
          AT (result, 0, x, y) / CODES_A_PIXEL, u, allowed);
      g_assert_cmpfloat_with_epsilon (
          AT (result, 1, x, y) / CODES_A_PIXEL, v, allowed);
      checked++;
    }
  }
  g_assert_cmpint (checked, >, 1000);
}

/* The same for every pixel, background and all. */
static void
check_picture (Recipe recipe)
{
  g_autoptr (Picture) input = picture_new_coordinates (WIDTH, HEIGHT);

  recipe.aliased = TRUE;
  assert_renders_right (input, &recipe, &input->info,
      0.06 * 1080 / HEIGHT * CODES_A_PIXEL / 257 /
          pow (MIN (recipe.zoom, 1), 2));
}

TEST (lenses, every_model_maps_as_its_equations_say, ON_ALL)
{
  for (guint i = 0; reads_lens_files () && i < G_N_ELEMENTS (models); i++) {
    g_auto (Lens) lens = lens_save (models[i]);

    check_picture (RECIPE (.lens = &lens));
    /* The calibration is rescaled. */
    check_map (
        &RECIPE (.lens = &lens, .yaw = 12, .pitch = -8, .direction = i + 1),
        2 * WIDTH, 2 * HEIGHT);
    check_map (
        &RECIPE (.lens = &lens, .lens_k1 = -0.05), 2 * WIDTH, 2 * HEIGHT);
  }
}

TEST (lenses, at_1080_lines_the_map_is_within_a_sixteenth_of_a_pixel,
    ON_CPU | ON_GPU)
{
  check_map (&RECIPE (.lens_k1 = -0.22, .lens_k2 = 0.04, .yaw = 10, .angle = 3),
      1920, 1080);
  check_map (
      &RECIPE (.corners = { 0.3, 0.1, 0.7, 0.15, 1, 1, 0, 0.9 }), 1920, 1080);
  for (guint i = 0; reads_lens_files () && i < G_N_ELEMENTS (models); i++) {
    g_auto (Lens) lens = lens_save (models[i]);

    check_map (&RECIPE (.lens = &lens, .yaw = 20, .pitch = -8), 1440, 1080);
  }
}

static Recipe
random_bent_recipe (const GstVideoInfo *in)
{
  Recipe recipe = random_recipe ();

  if (g_test_rand_bit ())
    randomize_framing (&recipe, in);
  randomize_bend (&recipe);
  recipe.canvas = "keep";
  recipe.border = "color";
  recipe.pan_x = recipe.pan_y = 0;
  return recipe;
}

TEST (lenses, the_steps_come_in_their_order, ON_ALL)
{
  GstVideoInfo in = video_info (GST_VIDEO_FORMAT_GRAY8, WIDTH, HEIGHT);

  for (gint i = 0; i < rounds (10); i++) {
    Recipe recipe = random_bent_recipe (&in);

    recipe.interpolation = "bilinear";
    check_picture (recipe);
  }
}

TEST (lenses, every_format_is_read_and_written_at_its_sites, ON_ALL)
{
  for (const GstVideoFormat *format = template_formats (FALSE); *format;
       format++) {
    for (gint i = 0; i < 2; i++) {
      GstVideoFormat other =
          g_test_rand_bit () ? random_format (FALSE) : *format;
      GstVideoInfo in = random_video_info (i ? *format : other, 84, 62),
                   out = random_video_info (i ? other : *format, 1, 1);
      g_autoptr (Picture) input = picture_new_gentle_noise (&in, FALSE);
      Recipe recipe = random_bent_recipe (&in);

      /* So small a frame must bend little for its map to be true. */
      recipe.lens_k1 /= 4;
      recipe.lens_k2 /= 4;
      recipe.yaw /= 4;
      recipe.pitch /= 4;
      for (gint k = 0; k < 8; k++)
        recipe.corners[k] = (recipe.corners[k] + 3 * RECIPE ().corners[k]) / 4;
      recipe.aliased = TRUE;
      /* Nearest would take another pixel for the least error in the map, and
       * Lanczos subsamples a bent picture with a width of its own. */
      if (g_str_equal (recipe.interpolation, "nearest") ||
          (g_str_equal (recipe.interpolation, "lanczos") && other != *format))
        recipe.interpolation = "bilinear";
      /* A tenth of a pixel on 32 levels, which a matrix doubles. */
      assert_renders_right (input, &recipe, &out, 6);
    }
  }
}

TEST (lenses, borders_continue_the_picture, ON_ALL)
{
  static const gchar *const borders[] = { "clamp", "mirror", "wrap" };
  GstVideoInfo info = video_info (GST_VIDEO_FORMAT_NV12, 240, 180);
  g_autoptr (Picture) input = picture_new_gentle_noise (&info, FALSE);

  for (guint i = 0; i < G_N_ELEMENTS (borders); i++)
    assert_renders_right (input,
        &RECIPE (.lens_k1 = 0.05, .yaw = 8, .border = borders[i],
            .aliased = TRUE),
        &info, 5);
}

TEST (lenses, rays_behind_the_camera_or_past_a_fold_are_background, ON_ALL)
{
  /* This polynomial turns back at 0.58 of the half diagonal. */
  check_picture (RECIPE (.lens_k1 = -1));
  check_picture (RECIPE (.lens_k1 = -0.3, .zoom = 0.3));
  check_picture (RECIPE (.yaw = 70));
  check_picture (RECIPE (.yaw = 180));
  check_picture (RECIPE (.pitch = -120, .zoom = 0.2));
}

TEST (lenses, fill_and_crop_show_no_background, ON_ALL)
{
  static const gchar *const canvases[] = { "fill", "crop" };
  static const gdouble color[] = { 200, 90, 170 };
  GstVideoInfo info = video_info (GST_VIDEO_FORMAT_NV12, 120, 90);
  g_autoptr (Picture) input = picture_new_solid (&info, color);

  for (gint i = 0; i < rounds (40); i++) {
    Recipe recipe = random_recipe ();
    g_autofree gchar *properties = NULL;
    g_autoptr (Picture) result = NULL;

    randomize_bend (&recipe);
    recipe.canvas = canvases[i % 2];
    recipe.border = "color";
    properties = recipe_properties (&recipe);
    g_info ("%s", properties);
    result = render (input, &recipe, &info, "");
    FOR_EACH_SAMPLE (result)
      g_assert_cmpfloat (AT (result, c, x, y), ==, color[c]);
  }
}

TEST (lenses, fit_and_expand_lose_nothing, ON_ALL)
{
  static const gchar *const canvases[] = { "fit", "expand" };
  g_autoptr (Picture) input = picture_new_coordinates (120, 90);
  GstVideoInfo out = video_info (input->info.finfo->format, 240, 240);

  for (gint i = 0; i < rounds (16); i++) {
    Recipe recipe =
        RECIPE (.canvas = canvases[i % 2], .interpolation = "nearest",
            .angle = i % 4 < 2 ? 0 : random_int (0, 360));
    g_autoptr (Picture) result = NULL;
    gboolean seen[15][20] = { 0 };

    /* `corners` cuts on purpose, and a stronger lens folds inside the frame. */
    recipe.lens_k1 = g_test_rand_double_range (-0.08, 0.2);
    recipe.yaw = g_test_rand_double_range (-10, 10);
    recipe.pitch = g_test_rand_double_range (-10, 10);
    result = render (input, &recipe, &out, "");
    FOR_EACH_SAMPLE (result) {
      if (c == 2 && AT (result, c, x, y) > 0)
        seen[(gint) (AT (result, 1, x, y) / CODES_A_PIXEL / 6)]
            [(gint) (AT (result, 0, x, y) / CODES_A_PIXEL / 6)] = TRUE;
    }
    for (gint block = 0; block < 15 * 20; block++)
      g_assert_true (seen[block / 20][block % 20]);
  }
}

TEST (lenses, antialias_holds_where_the_map_shrinks, ON_ALL)
{
  GstVideoInfo info = video_info (GST_VIDEO_FORMAT_GRAY8, 240, 240);
  g_autoptr (Picture) stripes = picture_new (&info);
  /* A quadrilateral larger than the frame shrinks it by 2 to 3. */
  Recipe recipe =
      RECIPE (.corners = { -0.7, -0.7, 1.7, -0.8, 1.8, 1.8, -0.6, 1.6 },
          .border = "mirror");
  g_autoptr (Picture) smooth = NULL, rough = NULL;

  FOR_EACH_SAMPLE (stripes)
    AT (stripes, c, x, y) = round (128 + 100 * cos (2 * G_PI * 0.42 * x));
  smooth = render (stripes, &recipe, &info, "");
  rough = render (stripes, &recipe, &info, "antialias=false");
  g_assert_cmpfloat (
      picture_contrast (smooth), <, 0.08 * picture_contrast (stripes));
  g_assert_cmpfloat (
      picture_contrast (rough), >, 0.4 * picture_contrast (stripes));
}

TEST (lenses, any_bent_settings_give_the_cpus_bytes, ON_CUDA)
{
  for (gint i = 0; i < rounds (60); i++) {
    gint width = random_int (8, 150), height = random_int (8, 150);
    GstVideoInfo in = random_video_info (random_format (FALSE), width, height),
                 out = random_video_info (
                     i % 2 ? in.finfo->format : random_format (FALSE), 50, 37);
    g_autoptr (Picture) input = picture_new_noise (&in, TRUE), result = NULL,
                        on_cpu = NULL;
    Recipe recipe = random_recipe ();

    randomize_framing (&recipe, &in);
    randomize_bend (&recipe);
    result = render (input, &recipe, &out, "");
    on_cpu = render (input, &recipe, &out, "backend=cpu");
    assert_pictures_equal (result, on_cpu);
  }
}
