/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Where cudastabilize looks, as the chroma of its output tells. */
#include "support/shaky.h"

#include <math.h>

#define FRAMES 40
#define ELSEWHERE_THAN_STANDIN (ON_CPU | ON_GPU)

static GstVideoInfo
small_info (void)
{
  return shaky_info (SHAKY_FORMAT, 192, 108);
}

/* One of four points, each half way to a corner. */
static gdouble
place_of (GPtrArray *clip, guint frame, gint axis, gint point)
{
  const Picture *picture = clip->pdata[frame];

  return scene_place (picture, axis,
      picture->width[0] * (1 + point % 2 * 2) / 4,
      picture->height[0] * (1 + point / 2 * 2) / 4);
}

/* The root mean square of those points' acceleration. */
static gdouble
jitter (GPtrArray *clip)
{
  gdouble sum = 0;

  for (guint frame = 2; frame < clip->len; frame++) {
    for (gint i = 0; i < 8; i++)
      sum += pow (place_of (clip, frame, i % 2, i / 2) -
              2 * place_of (clip, frame - 1, i % 2, i / 2) +
              place_of (clip, frame - 2, i % 2, i / 2),
          2);
  }
  return sqrt (sum / 4 / (clip->len - 2));
}

static gdouble
farthest_from (GPtrArray *clip, guint first)
{
  gdouble most = 0;

  for (guint frame = first; frame < clip->len; frame++) {
    for (gint i = 0; i < 8; i++)
      most = fmax (most,
          fabs (place_of (clip, frame, i % 2, i / 2) -
              place_of (clip, first, i % 2, i / 2)));
  }
  return most;
}

/* The background is black, and no scene is near that. */
static gboolean
shows_scene (const Picture *picture, gint x, gint y)
{
  return AT (picture, 0, x, y) > 0.3 * G_MAXUINT16;
}

static void
assert_no_border (GPtrArray *clip)
{
  for (guint i = 0; i < clip->len; i++) {
    const Picture *picture = clip->pdata[i];

    FOR_EACH_SAMPLE (picture) {
      if (!shows_scene (picture, x, y))
        g_error ("frame %u has a border at %d, %d", i, x, y);
    }
  }
}

TEST (steadiness, shake_goes_and_a_pan_stays, ELSEWHERE_THAN_STANDIN)
{
  for (gint round = 0; round < rounds (8); round++) {
    const Shot shot = { g_test_rand_int (), .shake = 0.6,
      g_test_rand_double_range (-0.3, 0.3), random_int (0, 4), round % 2 };
    const GstVideoInfo info = small_info ();
    const gboolean is_live = round / 2 % 2;
    g_autoptr (GPtrArray) before = run_shot ("identity", &shot, &info, FRAMES);
    g_autoptr (GPtrArray) after = run_shot (
        is_live ? "cudastabilize lookahead=0" : "cudastabilize lookahead=15",
        &shot, &info, FRAMES);

    g_assert_cmpfloat (jitter (after), <, jitter (before) / 8);
    g_assert_cmpfloat_with_epsilon (
        place_of (after, FRAMES - 1, 0, 0) - place_of (after, 0, 0, 0),
        shot.pan * (FRAMES - 1), is_live ? 8 : 3);
    assert_no_border (after);
  }
}

TEST (steadiness, a_zoom_is_no_cut, ELSEWHERE_THAN_STANDIN)
{
  const Shot shot = { g_test_rand_int (), .shake = 0.6, .zoom = 0.03 };
  const GstVideoInfo info = small_info ();
  g_autoptr (GPtrArray) before = run_shot ("identity", &shot, &info, 16),
                        after = run_shot ("cudastabilize", &shot, &info, 16);

  g_assert_cmpfloat (jitter (after), <, jitter (before) / 5);
}

/* The correction is found in the stored frame, whatever is done with that. */
TEST (steadiness, every_view_is_steadied, ELSEWHERE_THAN_STANDIN)
{
  static const gchar *const views[] = { "video-direction=90r",
    "flip=horizontal zoom=1.5 pan-x=1", "angle=7 canvas=fill", "angle=20",
    "crop-left=70 crop-bottom=20", "lens-k1=-0.02",
    "input-projection=fisheye input-fov=20 output-fov=25",
    "yaw=4 canvas=crop interpolation=bicubic" };

  for (guint i = 0; i < G_N_ELEMENTS (views); i++) {
    const Shot shot = { g_test_rand_int (), .shake = 0.5 };
    GstVideoInfo info = small_info ();
    g_autofree gchar *plain = g_strconcat ("cudarotate ", views[i], NULL),
                     *steady = g_strconcat (
                         "cudastabilize lookahead=5 ", views[i], NULL);
    g_autoptr (GPtrArray) before = NULL, after = NULL;

    info.par_n = random_int (3, 5);
    info.par_d = 4;
    before = run_shot (plain, &shot, &info, 16);
    after = run_shot (steady, &shot, &info, 16);
    g_test_message ("%s", views[i]);
    g_assert_cmpfloat (jitter (after), <, jitter (before) / 6);
  }
}

/* The luma of the second field, or of the second eye, is another frame's. */
static GstBuffer *
join_frames (const Shot *shot, const GstVideoInfo *info, gint frame)
{
  const gboolean is_stereo = !GST_VIDEO_INFO_IS_INTERLACED (info);
  const GstVideoInfo one = small_info ();
  g_autoptr (Picture) first = shot_picture (shot, &one, frame),
                      second = shot_picture (shot, &one, frame + 7),
                      both = picture_new (info);

  FOR_EACH_SAMPLE (both)
    AT (both, c, x, y) =
        AT (c > 0 || (is_stereo ? x < one.width : y % 2) ? first : second, c,
            x % one.width, y);
  return stamp (picture_to_buffer (both), frame);
}

TEST (steadiness, the_first_eye_or_field_is_steadied, ELSEWHERE_THAN_STANDIN)
{
  const Shot shot = { g_test_rand_int (), .shake = 0.6 };
  const GstVideoInfo one = small_info ();
  g_autoptr (GPtrArray) before = run_shot ("identity", &shot, &one, 16);

  for (gint is_stereo = 0; is_stereo < 2; is_stereo++) {
    GstVideoInfo info = shaky_info (SHAKY_FORMAT, 192 << is_stereo, 108);
    g_autoptr (Rig) rig = rig_new ("cudastabilize lookahead=5");
    g_autoptr (GPtrArray) after = NULL;

    if (is_stereo)
      GST_VIDEO_INFO_MULTIVIEW_MODE (&info) =
          GST_VIDEO_MULTIVIEW_MODE_SIDE_BY_SIDE;
    else
      info = shaky_interlaced (info);
    rig_set_input (rig, &info);
    for (gint frame = 0; frame < 16; frame++)
      gst_harness_push (rig->harness, join_frames (&shot, &info, frame));
    after = rig_finish (rig);
    for (guint i = 0; is_stereo && i < after->len; i++) {
      g_autoptr (Picture) both = after->pdata[i];

      after->pdata[i] = picture_cut (both, (gint[]){ 0, 192, 0, 0 });
    }
    g_assert_cmpuint (after->len, ==, 16);
    g_assert_cmpfloat (jitter (after), <, jitter (before) / 4);
  }
}

TEST (steadiness, a_lock_holds_the_first_view, ELSEWHERE_THAN_STANDIN)
{
  for (gint round = 0; round < rounds (2); round++) {
    const Shot shot = { g_test_rand_int (), .shake = 0.5, 0.05, 2, round % 2 };
    const GstVideoInfo info = small_info ();
    g_autoptr (GPtrArray) clip =
        run_shot ("cudastabilize mode=lock margin=0.2", &shot, &info, FRAMES);

    g_assert_cmpfloat (farthest_from (clip, 0), <, 0.8);
  }
}

/* A loop repeats its errors, so they add up as fast as they can. */
TEST (steadiness, a_lock_does_not_drift, ON_CPU)
{
  const Shot shot = { g_test_rand_int (), .shake = 0.6, .noise = 3,
    .has_passer_by = TRUE };
  const GstVideoInfo info = shaky_info (SHAKY_FORMAT, 128, 72);
  g_autoptr (Rig) rig = rig_new ("cudastabilize mode=lock margin=0.2");
  g_autoptr (GPtrArray) clip = NULL;

  for (gint loop = 0; loop < 30; loop++)
    rig_push_shot (rig, &shot, &info, 10, 20);
  clip = rig_finish (rig);
  g_assert_cmpfloat (farthest_from (clip, 0), <, 0.8);
}

TEST (steadiness, a_lock_takes_a_new_view_once_the_camera_has_left, ON_CPU)
{
  const Shot moving = { 5, .shake = 0.3, 1 };
  const GstVideoInfo info = shaky_info (SHAKY_FORMAT, 96, 54);
  g_autoptr (Rig) rig = rig_new ("cudastabilize mode=lock margin=0.2");
  g_autoptr (GPtrArray) clip = NULL;

  /* It goes far beyond the margin, and then sways there. */
  rig_push_shot (rig, &moving, &info, 0, 30);
  for (gint i = 0; i < 120; i++)
    rig_push_shot (rig, &moving, &info, 30 + i % 2, 31 + i % 2);
  clip = rig_finish (rig);
  assert_no_border (clip);
  g_assert_cmpfloat (farthest_from (clip, clip->len - 15), <, 0.2);
}

TEST (steadiness, no_shake_uncovers_a_border, ELSEWHERE_THAN_STANDIN)
{
  static const gchar *const more[] = { "", "mode=lock", "angle=10 canvas=fill",
    "interpolation=bicubic", "crop-top=30", "lens-k1=0.2 canvas=crop",
    "video-direction=90l lookahead=3" };

  for (gint round = 0; round < rounds (14); round++) {
    const Shot shot = { g_test_rand_int (), .shake = 3, random_int (-3, 3) };
    const GstVideoInfo info =
        shaky_info (SHAKY_FORMAT, random_int (60, 130), random_int (60, 130));
    g_autofree gchar *element = g_strdup_printf ("cudastabilize margin=%s %s",
        random_item (((const gchar *[]){ "0.01", "0.05", "0.1", "0.5" })),
        more[round % G_N_ELEMENTS (more)]);
    g_autoptr (GPtrArray) clip = run_shot (element, &shot, &info, 12);

    g_test_message ("%s", element);
    assert_no_border (clip);
  }
}

TEST (steadiness, edges_that_the_view_shows_stand_still, ELSEWHERE_THAN_STANDIN)
{
  static const gchar *const views[] = { "angle=90 canvas=fit", "zoom=0.5",
    "angle=25 canvas=keep", "angle=5 canvas=expand crop-left=20" };
  const Shot shot = { g_test_rand_int (), .shake = 1.5 };
  const GstVideoInfo info = small_info ();

  for (guint i = 0; i < G_N_ELEMENTS (views); i++) {
    g_autofree gchar *plain = g_strconcat ("cudarotate ", views[i], NULL),
                     *steady = g_strconcat ("cudastabilize ", views[i], NULL);
    g_autoptr (GPtrArray) expected = run_shot (plain, &shot, &info, 1),
                          clip = run_shot (steady, &shot, &info, 6);
    const Picture *edges = expected->pdata[0];

    for (guint frame = 0; frame < clip->len; frame++) {
      const Picture *picture = clip->pdata[frame];

      FOR_EACH_SAMPLE (picture) {
        /* Pixels on an edge may go either way. */
        if (AT (edges, 0, x, y) < 0.07 * G_MAXUINT16)
          g_assert_false (shows_scene (picture, x, y));
        else if (AT (edges, 0, x, y) > 0.8 * G_MAXUINT16)
          g_assert_true (shows_scene (picture, x, y));
      }
    }
  }
}

TEST (steadiness, what_cannot_be_tracked_is_only_enlarged, ON_ALL)
{
  const GstVideoInfo info = shaky_info (GST_VIDEO_FORMAT_I420, 400, 226);
  g_autoptr (Rig) rig = rig_new ("cudastabilize margin=0.2");

  for (gint i = 0; i < 4; i++) {
    g_autoptr (Picture) input = i % 2
        ? picture_new_solid (&info, (gdouble[]){ 50 * i, 90, 200 })
        : picture_new_noise (&info, FALSE);
    g_autoptr (Picture) output = rig_run (rig, input),
                        expected = rotate (input, "zoom=1.25");

    assert_pictures_near (output, expected, 1);
  }
}

TEST (steadiness, without_a_margin_it_is_cudarotate, ON_ALL)
{
  const Shot shot = { g_test_rand_int (), .shake = 1 };
  const GstVideoInfo info = shaky_info (GST_VIDEO_FORMAT_NV12, 64, 48);
  g_autoptr (GPtrArray) actual =
      run_shot ("cudastabilize margin=0 lookahead=2 angle=4", &shot, &info, 4);
  g_autoptr (GPtrArray) expected =
      run_shot ("cudarotate angle=4", &shot, &info, 4);

  assert_same_pictures (actual, 0, expected);
}

TEST (steadiness, every_format_and_size_is_tracked, ON_CPU)
{
  const Shot shot = { 7, .shake = 1 };

  for (const GstVideoFormat *format = template_formats (FALSE); *format;
       format++) {
    const GstVideoInfo info =
        shaky_info (*format, random_int (90, 120), random_int (90, 120));
    g_autoptr (GPtrArray) clip =
        run_shot ("cudastabilize mode=lock margin=0.2", &shot, &info, 2);
    const Picture *first = clip->pdata[0], *second = clip->pdata[1];
    gdouble sum = 0;

    FOR_EACH_SAMPLE (first)
      sum += c ? 0 : fabs (AT (first, 0, x, y) - AT (second, 0, x, y));
    g_test_message ("%s", gst_video_format_to_string (*format));
    g_assert_cmpfloat (
        sum / info.width / info.height / picture_max (first, 0), <, 0.006);
  }
  for (gint i = 0; i < 4; i++) {
    const GstVideoInfo info = shaky_info (
        GST_VIDEO_FORMAT_NV12, i % 2 ? 1 : 3000, i / 2 ? 1 : 3 + i % 2 * 3000);

    g_ptr_array_unref (run_shot ("cudastabilize", &shot, &info, 3));
  }
  for (gint round = 0; round < rounds (40); round++) {
    const GstVideoInfo info = shaky_interlaced (shaky_info (
        random_format (FALSE), random_int (1, 9), random_int (1, 9)));

    g_ptr_array_unref (run_shot ("cudastabilize", &shot, &info, 2));
  }
}
