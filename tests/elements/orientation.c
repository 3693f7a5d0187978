/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The eight orientations through the element, in every format. */
#include "support/rig.h"

static const gchar *const directions[] = { "identity", "90r", "180", "90l",
  "horiz", "vert", "ul-lr", "ur-ll" };
static const gchar *const methods[] = { "none", "clockwise", "rotate-180",
  "counterclockwise", "horizontal-flip", "vertical-flip", "upper-left-diagonal",
  "upper-right-diagonal" };
static const gchar *const turned_r[] = { "123/456", "41/52/63", "654/321",
  "36/25/14", "321/654", "456/123", "14/25/36", "63/52/41" };

TEST (orientation, both_property_names_work_in_a_launch_line, ON_ALL)
{
  for (gint i = 0; i < 8; i++) {
    g_autoptr (Rig) by_direction =
        rig_new ("cudarotate video-direction=%s", directions[i]);
    g_autoptr (Rig) by_method = rig_new ("cudarotate method=%s", methods[i]);

    g_assert_cmpstr (rig_run_r (by_direction), ==, turned_r[i]);
    g_assert_cmpstr (rig_run_r (by_method), ==, turned_r[i]);
    g_assert_true (GST_IS_VIDEO_DIRECTION (by_method->element));
  }
}

TEST (orientation, direction_holds_from_the_first_frame_whenever_it_is_set,
    ON_ALL)
{
  static const gchar *const properties[] = { "video-direction", "method" };

  for (gint i = 0; i < 2; i++) {
    g_autoptr (GstElement) constructed = gst_element_factory_make_full (
        "cudarotate", properties[i], GST_VIDEO_ORIENTATION_90R, NULL);
    gint value;

    g_object_get (
        gst_object_ref_sink (constructed), properties[!i], &value, NULL);
    g_assert_cmpint (value, ==, GST_VIDEO_ORIENTATION_90R);

    for (GstState state = GST_STATE_NULL; state <= GST_STATE_PAUSED; state++) {
      g_autoptr (Rig) rig = rig_new ("cudarotate");

      gst_element_set_state (rig->element, state);
      rig_set (rig, properties[i], "1");
      gst_harness_play (rig->harness);
      g_assert_cmpstr (rig_run_r (rig), ==, "41/52/63");
    }
  }
}

TEST (orientation, flip_mirrors_the_upright_picture, ON_ALL)
{
  GstVideoInfo info = video_info (GST_VIDEO_FORMAT_RGB, 7, 4);
  g_autoptr (Picture) input = picture_new_noise (&info, FALSE);

  for (gint i = 0; i < 16; i++) {
    g_autoptr (Picture) upright = oracle_turn (input, i / 2);
    g_autoptr (Picture) expected = oracle_turn (upright,
        i % 2 ? GST_VIDEO_ORIENTATION_VERT : GST_VIDEO_ORIENTATION_HORIZ);
    g_autoptr (Picture) result = rotate (input, "video-direction=%d flip=%s",
        i / 2, i % 2 ? "vertical" : "horizontal");

    assert_pictures_equal (result, expected);
  }
}

TEST (orientation, identity_and_custom_pass_the_buffer_through, ON_ALL)
{
  for (gint i = 0; i < 3; i++) {
    g_autoptr (Rig) rig = rig_new ("cudarotate %s",
        (const gchar *[]){ "", "video-direction=custom",
            "video-direction=horiz flip=horizontal" }[i]);
    g_autoptr (GstBuffer) input = gst_buffer_new_and_alloc (8), output = NULL;

    rig_set_input_r (rig);
    output = rig_process (rig, gst_buffer_ref (input));
    g_assert_true (output == input);
  }
}

static gboolean
videoflip_takes (const GstVideoInfo *info)
{
  g_autoptr (GstElementFactory) factory =
      gst_element_factory_find ("videoflip");
  g_autoptr (GstCaps) caps = gst_video_info_to_caps (info);

  return gst_element_factory_can_sink_all_caps (factory, caps);
}

TEST (orientation, every_format_matches_videoflip_and_the_oracle, ON_ALL)
{
  gint compared = 0;

  for (const GstVideoFormat *format = template_formats (FALSE); *format;
       format++) {
    g_autoptr (Rig) rig = rig_new ("cudarotate");

    for (gint direction = 0; direction < 8; direction++) {
      gint width = random_int (1, 90), height = random_int (1, 70);
      GstVideoInfo info = video_info (*format, width, height);
      g_autoptr (Picture) input = picture_new_noise (&info, TRUE),
                          expected = oracle_turn (input, direction),
                          result = NULL;
      /* videoflip averages only part of a planar 4:2:2 row, and its plain copy
       * cuts the last pair of an odd packed one short. */
      gboolean videoflip_errs = info.finfo->w_sub[1] != info.finfo->h_sub[1] &&
          (info.finfo->n_planes == 3 ? direction_swaps (direction)
                                     : direction == 0 && width % 2);

      rig_set (rig, "video-direction", directions[direction]);
      rig_set_input (rig, &info);
      result = rig_run (rig, input);
      assert_pictures_equal (result, expected);

      if (videoflip_takes (&info) && !videoflip_errs) {
        g_autoptr (Rig) peer =
            rig_new ("videoflip video-direction=%d", direction);
        g_autoptr (Picture) theirs = rig_run (peer, input);

        assert_pictures_equal (result, theirs);
        compared++;
      }
    }
  }
  g_assert_cmpint (compared, >, 250);
}

TEST (orientation, all_of_videoflips_formats_are_taken, ON_CPU)
{
  g_autoptr (GstElementFactory) ours = gst_element_factory_find ("cudarotate");

  for (GstVideoFormat format = GST_VIDEO_FORMAT_I420;
       format <= GST_VIDEO_FORMAT_ABGR64_BE; format++) {
    GstVideoInfo info = video_info (format, 64, 64);
    g_autoptr (GstCaps) caps = gst_video_info_to_caps (&info);

    g_assert_true (!videoflip_takes (&info) ||
        gst_element_factory_can_sink_all_caps (ours, caps));
  }
}

TEST (orientation, odd_sizes_leave_nothing_of_the_last_frame, ON_ALL)
{
  for (gint i = 0; i < 16; i++) {
    GstVideoInfo info = video_info (
        i % 2 ? GST_VIDEO_FORMAT_I420 : GST_VIDEO_FORMAT_NV12, 321, 241);
    g_autoptr (Rig) rig = rig_new ("cudarotate video-direction=%d", i / 2);
    g_autoptr (Picture) marker =
        picture_new_solid (&info, (gdouble[]){ 200, 200, 200 });
    g_autoptr (Picture) input =
        picture_new_solid (&info, (gdouble[]){ 1, 2, 3 }),
                        expected = oracle_turn (input, i / 2), result = NULL;

    picture_free (rig_run (rig, marker));
    result = rig_run (rig, input);
    assert_pictures_equal (result, expected);
  }
}

static void
check_layout (GstVideoFormat format, const gsize *offsets, const gint *strides)
{
  GstVideoInfo info = video_info (format, 640, 480);
  g_autoptr (Picture) input = picture_new_noise (&info, FALSE),
                      expected = oracle_turn (input, GST_VIDEO_ORIENTATION_90L),
                      result = NULL;
  g_autoptr (Rig) rig = rig_new ("cudarotate video-direction=90l");
  GstBuffer *buffer = gst_buffer_new_and_alloc (768 * 720);

  gst_buffer_memset (buffer, 0, 0xde, -1);
  gst_buffer_add_video_meta_full (buffer, 0, format, 640, 480,
      info.finfo->n_planes, (gsize *) offsets, (gint *) strides);
  picture_write (input, buffer);
  rig_set_input (rig, &info);
  result = rig_run_buffer (rig, buffer);
  assert_pictures_equal (result, expected);
}

TEST (orientation, padding_is_not_read, ON_ALL)
{
  check_layout (GST_VIDEO_FORMAT_NV21, (gsize[4]){ 0, (gsize) 768 * 480 },
      (gint[4]){ 768, 768 });
}

TEST (orientation, rows_may_run_bottom_up, ON_ALL)
{
  check_layout (GST_VIDEO_FORMAT_GRAY8, (gsize[4]){ (gsize) 768 * 479 },
      (gint[4]){ -768 });
}

TEST (orientation, planar_422_chroma_turns_with_luma, ON_ALL)
{
  static const gdouble red[] = { 81, 90, 240 }, blue[] = { 41, 240, 110 };
  GstVideoInfo info = video_info (GST_VIDEO_FORMAT_Y42B, 64, 32);
  g_autoptr (Picture) input = picture_new (&info), result = NULL;

  FOR_EACH_SAMPLE (input)
    AT (input, c, x, y) = (x < input->width[c] / 2 ? red : blue)[c];
  result = rotate (input, "video-direction=90r");
  g_assert_cmpint (result->info.width, ==, 32);
  g_assert_cmpint (result->info.height, ==, 64);
  FOR_EACH_SAMPLE (result)
    g_assert_cmpfloat (AT (result, c, x, y), ==, (y < 32 ? red : blue)[c]);
}

TEST (orientation, packed_422_keeps_a_solid_colour, ON_ALL)
{
  static const GstVideoFormat formats[] = { GST_VIDEO_FORMAT_YUY2,
    GST_VIDEO_FORMAT_UYVY, GST_VIDEO_FORMAT_YVYU };
  static const gint sizes[][2] = { { 64, 48 }, { 5, 3 }, { 1, 1 } };
  static const gdouble red[] = { 81, 90, 240 };

  for (gint direction = 0; direction < 8; direction++) {
    g_autoptr (Rig) rig = rig_new ("cudarotate video-direction=%d", direction);

    for (gint i = 0; i < 9; i++) {
      GstVideoInfo info =
          video_info (formats[i % 3], sizes[i / 3][0], sizes[i / 3][1]);
      g_autoptr (Picture) input = picture_new_solid (&info, red), result = NULL;

      rig_set_input (rig, &info);
      result = rig_run (rig, input);
      FOR_EACH_SAMPLE (result)
        g_assert_cmpfloat (AT (result, c, x, y), ==, red[c]);
    }
  }
}

TEST (orientation, any_number_of_threads_gives_the_same_frame, ON_ALL)
{
  GstVideoInfo info = video_info (GST_VIDEO_FORMAT_I420, 333, 411);
  g_autoptr (Picture) input = picture_new_noise (&info, FALSE),
                      turned = oracle_turn (input, GST_VIDEO_ORIENTATION_90R);
  g_autoptr (Picture) tilted =
      rotate (input, "backend=cpu n-threads=1 angle=11");

  for (gint threads = 2; threads <= 32; threads *= 4) {
    g_autoptr (Picture) turn =
        rotate (input, "n-threads=%d video-direction=90r", threads + 1);
    g_autoptr (Picture) tilt =
        rotate (input, "n-threads=%d angle=11", threads + 1);

    assert_pictures_equal (turn, turned);
    assert_pictures_equal (tilt, tilted);
  }
}

/* Large enough to cross the bus in bands, and to be written round the cache.
 */
TEST (orientation, large_frames_are_right, ON_ALL)
{
  GstVideoInfo info = video_info (GST_VIDEO_FORMAT_Y42B, 2302, 1901);
  g_autoptr (Picture) input = picture_new_noise (&info, FALSE);

  for (gint direction = 1; direction < 4; direction++) {
    g_autoptr (Picture) expected = oracle_turn (input, direction),
                        result =
                            rotate (input, "video-direction=%d", direction);

    assert_pictures_equal (result, expected);
  }
}
