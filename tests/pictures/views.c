/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Pictures of fisheyes and spheres, against rays in float64. */
#include <math.h>

#include "support/compare.h"
#include "support/model/rays.h"

static const gchar *const filters[] = { "bilinear", "bicubic", "lanczos",
  "nearest" };

/* From 0 to 1: waves of `detail` radians for each radian of the sphere. */
static gdouble
scenery (Direction d, gdouble detail, gint c)
{
  return 0.5 +
      (sin (detail * (0.6 * d.x + 0.8 * d.z) + c) +
          sin (detail * (0.8 * d.y - 0.6 * d.z) + 2 * c) +
          sin (detail * 0.7 * (d.x - d.y))) /
      7;
}

/* Where a sample lies along one axis, in pixels. */
static gdouble
site_of (const Picture *picture, gint c, gint axis, gint index)
{
  const GstVideoFormatInfo *format = picture->info.finfo;
  const gint sub = (gint) (axis ? format->h_sub[c] : format->w_sub[c]);
  const gboolean cosited = picture->info.chroma_site &
      (axis ? GST_VIDEO_CHROMA_SITE_V_COSITED
            : GST_VIDEO_CHROMA_SITE_H_COSITED);

  return (index << sub) + (sub && !cosited ? 1 : 0.5);
}

static Picture *
photograph (const Look *look, GstVideoInfo info, gdouble detail)
{
  Picture *picture = picture_new (&info);

  FOR_EACH_SAMPLE (picture)
    AT (picture, c, x, y) = round (picture_max (picture, c) *
        scenery (look_source (look, &info, site_of (picture, c, 0, x),
                     site_of (picture, c, 1, y)),
            detail, c));
  return picture;
}

static Picture *
run_look (const Picture *input, const Look *look, const gchar *more)
{
  g_autofree gchar *properties = look_properties (look);
  g_autoptr (Rig) rig = rig_new ("cudarotate %s %s", properties, more);
  GstVideoInfo out = input->info;

  g_test_message ("%s %s", properties, more);
  out.width = look->width;
  out.height = look->height;
  gst_harness_set_sink_caps (rig->harness, gst_video_info_to_caps (&out));
  return rig_run (rig, input);
}

/* Rows past a pole come back on the far side. */
static gdouble
sphere_sample (const Picture *picture, gint x, gint y)
{
  const gint width = picture->width[0], height = picture->height[0];

  if (y < 0 || y >= height) {
    y = y < 0 ? -1 - y : 2 * height - 1 - y;
    x += width / 2;
  }
  return AT (picture, 0, (x + width) % width, y);
}

static gdouble
bilinear (const Picture *picture, gdouble x, gdouble y)
{
  const gint left = (gint) floor (x - 0.5), top = (gint) floor (y - 0.5);
  gdouble sum = 0;

  for (gint j = top; j < top + 2; j++) {
    for (gint i = left; i < left + 2; i++)
      sum += (1 - fabs (x - 0.5 - i)) * (1 - fabs (y - 0.5 - j)) *
          sphere_sample (picture, i, j);
  }
  return sum;
}

/* Holds the picture to 45 dB, with no pixel far off, and what lies beyond it to
 * the background. Returns how many pixels showed the picture. */
static gint
check_rays (const Picture *input, const Look *look)
{
  g_autoptr (Picture) result =
      run_look (input, look, "antialias=false background=0xffffffff");
  const GstVideoInfo *in = &input->info;
  const gboolean has_bars = look->width != 2 * look->height;
  gdouble squares = 0;
  gint count = 0;

  FOR_EACH_SAMPLE (result) {
    gdouble depth = INFINITY, farthest = -INFINITY, u, v;
    Direction direction;

    /* An edge is soft and placed less exactly, above all right behind a lens.
     */
    for (gint i = 0; i < 5; i++) {
      const gint reach = i < 4 ? 3 : 0;
      gdouble own = look_direction (look, x + 0.5 + (i % 2 ? reach : -reach),
                        y + 0.5 + (i / 2 ? reach : -reach), &direction) ||
              !has_bars
          ? 1
          : -INFINITY;

      look_locate (look, in, direction, &u, &v);
      if (own > 0 && !g_str_equal (look->input, "equirect"))
        own = isnan (u)
            ? -INFINITY
            : MIN (MIN (u, in->width - u), MIN (v, in->height - v)) - 3;
      depth = MIN (depth, own);
      farthest = MAX (farthest, own);
    }
    if (depth > 0) {
      g_assert_cmpfloat_with_epsilon (
          AT (result, 0, x, y), bilinear (input, u, v), 8);
      squares += pow (AT (result, 0, x, y) - bilinear (input, u, v), 2);
      count++;
    } else if (farthest < -20 && direction.z > -0.9) {
      g_assert_cmpfloat (AT (result, 0, x, y), ==, 255);
    }
  }
  if (count)
    g_assert_cmpfloat (10 * log10 (255.0 * 255 * count / squares), >, 45);
  return count;
}

static GstVideoInfo
full_gray (gint width, gint height)
{
  GstVideoInfo info = video_info (GST_VIDEO_FORMAT_GRAY8, width, height);

  info.colorimetry.range = GST_VIDEO_COLOR_RANGE_0_255;
  return info;
}

TEST (views, a_sphere_follows_its_rays, ON_ALL)
{
  const Look looks[] = { LOOK (), LOOK (.yaw = 180), LOOK (.pitch = 90),
    LOOK (.pitch = -90, .output_fov = 4), LOOK (.pitch = 71, .yaw = 170),
    LOOK (.output = "equirect", .height = 120, .yaw = 33),
    LOOK (.output = "equirect", .height = 120, .pitch = 0.4, .roll = -0.7),
    LOOK (.output = "equirect", .width = 32, .height = 16, .roll = 20),
    LOOK (.output = "cylinder", .pitch = 35, .yaw = -100) };

  for (gint odd = 0; odd < 2; odd++) {
    g_autoptr (Picture) input =
        photograph (looks, full_gray (640 + odd, 320), 70);

    for (guint i = 0; i < G_N_ELEMENTS (looks); i++)
      g_assert_cmpint (check_rays (input, &looks[i]), >,
          looks[i].width * looks[i].height / 2);
    for (gint round = 0; round < rounds (5); round++) {
      const Look look = random_look ("equirect");

      g_assert_cmpint (check_rays (input, &look), >, 0);
    }
  }
}

TEST (views, a_fisheye_and_a_flat_picture_follow_their_rays, ON_ALL)
{
  const Look rim = LOOK (.input = "fisheye", .input_fov = 220, .yaw = 100,
                 .output_fov = 15),
             ceiling = LOOK (.input = "fisheye", .output = "cylinder",
                 .mount_pitch = -90, .pitch = -45, .height = 60);
  g_autoptr (Picture) input = photograph (&rim, full_gray (400, 360), 70);
  gint shown = 0;

  g_assert_cmpint (check_rays (input, &rim), ==, rim.width * rim.height);
  g_assert_cmpint (
      check_rays (input, &ceiling), ==, ceiling.width * ceiling.height);
  for (gint round = 0; round < rounds (12); round++) {
    Look look = random_look (round % 3 ? "fisheye" : "flat");

    look.output_fov = look.output_fov ? look.output_fov : 100;
    shown += check_rays (input, &look);
  }
  g_assert_cmpint (shown, >, 0);
}

/* The scenery is so smooth that every filter but nearest must give it back. */
static void
check_scenery (const Picture *input, const Look *look, const gchar *more,
    gdouble tolerance)
{
  g_autoptr (Picture) result = run_look (input, look, more),
                      expected = picture_new (&result->info);

  FOR_EACH_SAMPLE (expected) {
    Direction direction;

    look_direction (
        look, site_of (result, c, 0, x), site_of (result, c, 1, y), &direction);
    AT (expected, c, x, y) =
        picture_max (expected, c) * scenery (direction, 6, c);
  }
  assert_pictures_near (result, expected, tolerance);
}

TEST (views, no_line_shows_at_the_seam_or_a_pole, ON_ALL)
{
  static const GstVideoFormat formats[] = { GST_VIDEO_FORMAT_NV12,
    GST_VIDEO_FORMAT_RGB, GST_VIDEO_FORMAT_I420_10LE, GST_VIDEO_FORMAT_YUY2 };
  static const gchar *const borders[] = { "color", "clamp", "mirror", "wrap" };
  const Look looks[] = {
    LOOK (.yaw = 180, .output_fov = 10, .width = 96, .height = 64),
    LOOK (.pitch = 89.6, .output_fov = 8, .width = 96, .height = 64),
    LOOK (.pitch = -80, .yaw = 150, .output_fov = 40, .width = 96, .height = 64)
  };

  for (guint i = 0; i < G_N_ELEMENTS (formats); i++) {
    g_autoptr (Picture) input =
        photograph (looks, random_video_info (formats[i], 360, 180), 6);

    for (guint n = 0; n < 3 * G_N_ELEMENTS (looks); n++) {
      g_autofree gchar *more =
          g_strdup_printf ("interpolation=%s antialias=%d border=%s",
              filters[n % 3], g_test_rand_bit (), random_item (borders));

      check_scenery (input, &looks[n / 3], more, 2);
    }
  }
}

/* Noise would show any other weight. */
TEST (views, the_seam_is_filtered_like_any_other_column, ON_ALL)
{
  const GstVideoInfo info = video_info (GST_VIDEO_FORMAT_NV12, 256, 128);
  g_autoptr (Picture) input = picture_new_noise (&info, FALSE),
                      moved = picture_new (&info);

  FOR_EACH_SAMPLE (moved)
    AT (moved, c, x, y) =
        AT (input, c, (x + input->width[c] / 2) % input->width[c], y);
  for (guint i = 0; i < 3; i++) {
    g_autofree gchar *more =
        g_strdup_printf ("interpolation=%s border=mirror", filters[i]);
    Look look = LOOK (.yaw = 5, .pitch = 20, .width = 24 << 2 * i,
        .height = 16 << 2 * i);
    g_autoptr (Picture) ahead = run_look (moved, &look, more), behind = NULL;

    look.yaw += 180;
    behind = run_look (input, &look, more);
    assert_pictures_near (behind, ahead, 2);
  }
}

TEST (views, a_whole_column_of_yaw_moves_a_sphere_without_loss, ON_ALL)
{
  const GstVideoInfo info = video_info (GST_VIDEO_FORMAT_NV12, 360, 180);
  const Look look =
      LOOK (.output = "equirect", .yaw = 50, .width = 360, .height = 180);
  g_autoptr (Picture) input = picture_new_noise (&info, FALSE),
                      moved = picture_new (&info);

  FOR_EACH_SAMPLE (moved)
    AT (moved, c, x, y) =
        AT (input, c, (x + (c ? 25 : 50)) % input->width[c], y);
  for (guint i = 0; i < G_N_ELEMENTS (filters); i++) {
    g_autofree gchar *more = g_strdup_printf ("interpolation=%s", filters[i]);
    g_autoptr (Picture) result = run_look (input, &look, more);

    assert_pictures_equal (result, moved);
  }
}

TEST (views, antialias_holds_where_the_map_shrinks, ON_ALL)
{
  const GstVideoInfo info = full_gray (1536, 768);
  const Look looks[] = { LOOK (.yaw = 180, .width = 96, .height = 64),
    LOOK (.pitch = 90, .width = 96, .height = 64),
    LOOK (.pitch = -90, .output_fov = 8, .width = 48, .height = 32),
    LOOK (.output = "equirect", .pitch = 60, .height = 120),
    LOOK (.input = "fisheye", .yaw = 30, .width = 96, .height = 64) };
  g_autoptr (Picture) input = picture_new (&info);

  FOR_EACH_SAMPLE (input)
    AT (input, c, x, y) = (x + y) % 2 * 255;
  for (guint i = 0; i < G_N_ELEMENTS (looks); i++) {
    g_autoptr (Picture) smooth = run_look (input, &looks[i], ""),
                        aliased =
                            run_look (input, &looks[i], "antialias=false");

    g_assert_cmpfloat (picture_contrast (aliased), >, 25);
    g_assert_cmpfloat (picture_contrast (smooth), <, 2);
  }
}

TEST (views, later_steps_act_on_a_view_as_on_any_frame, ON_ALL)
{
  static const gchar *const steps[] = { "crop-left=20 crop-bottom=10",
    "angle=90 canvas=expand", "angle=20 canvas=fill",
    "zoom=2 pan-x=1 pan-y=-0.5", "zoom=0.5", "angle=10 canvas=crop",
    "corners=<0.1,0.1,0.8,0.2,0.9,0.9,0.2,0.8>" };
  const Look look = LOOK ();
  g_autoptr (Picture) input = photograph (&look, full_gray (320, 160), 4);

  for (guint i = 0; i < 2 * G_N_ELEMENTS (steps); i++) {
    const gchar *view = i % 2
        ? "input-projection=equirect yaw=170 pitch=30"
        : "input-projection=equirect output-projection=cylinder output-fov=200 "
          "yaw=90";
    g_autoptr (Picture) frame = rotate (input, "%s", view),
                        apart = rotate (frame, "%s", steps[i / 2]),
                        together = rotate (input, "%s %s", view, steps[i / 2]);

    assert_pictures_near (together, apart, 3);
  }
}

TEST (views, the_direction_and_the_flip_come_before_the_turn, ON_ALL)
{
  const Look look = LOOK (.input = "fisheye");
  const gchar *view =
      "input-projection=fisheye yaw=20 pitch=-10 roll=5 output-fov=60";
  g_autoptr (Picture) input = photograph (&look, full_gray (160, 120), 10);

  for (gint direction = 1; direction < 8; direction++) {
    g_autoptr (Picture)
        upright = oracle_turn (input, direction),
        apart = rotate (upright, "%s", view),
        together = rotate (input, "%s video-direction=%d", view, direction);

    assert_pictures_near (together, apart, 1);
  }
}
