/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* What travels with a frame: metas, and events on their way upstream. */
#include "support/elements.h"

static GstBuffer *
start (Rig *rig, gint width, gint height)
{
  GstVideoInfo info = video_info (GST_VIDEO_FORMAT_GRAY8, width, height);
  g_autoptr (Picture) black = picture_new (&info);

  rig_set_input (rig, &info);
  return picture_to_buffer (black);
}

static void
assert_event_reaches (
    Rig *rig, GstEvent *event, gdouble expected_x, gdouble expected_y)
{
  gdouble x = -1, y = -1;

  gst_harness_push_upstream_event (rig->harness, event);
  while ((event = gst_harness_try_pull_upstream_event (rig->harness))) {
    if (GST_EVENT_TYPE (event) == GST_EVENT_NAVIGATION)
      gst_navigation_event_get_coordinates (event, &x, &y);
    gst_event_unref (event);
  }
  g_assert_cmpfloat_with_epsilon (x, expected_x, 1e-6);
  g_assert_cmpfloat_with_epsilon (y, expected_y, 1e-6);
}

TEST (metas, clicks_and_touches_map_back, ON_ALL)
{
  g_autoptr (Rig) rig = rig_new ("cudarotate video-direction=90r");

  gst_buffer_unref (rig_process (rig, start (rig, 100, 200)));
  assert_event_reaches (rig,
      gst_navigation_event_new_mouse_button_press (1, 0.5, 0.5, 0), 0.5, 199.5);
  assert_event_reaches (
      rig, gst_navigation_event_new_touch_down (7, 30, 10, 1, 0), 10, 170);
}

TEST (metas, pointers_follow_any_angle, ON_ALL)
{
  for (gint i = 0; i < rounds (10); i++) {
    Recipe recipe = random_recipe ();
    g_autofree gchar *properties = recipe_properties (&recipe);
    g_autoptr (Rig) rig = rig_new ("cudarotate %s", properties);
    GstVideoInfo in = video_info (GST_VIDEO_FORMAT_GRAY8, 60, 40), out;
    gdouble x = 7, y = 11;

    gst_buffer_unref (rig_process (rig, start (rig, 60, 40)));
    out = rig_output_info (rig);
    oracle_map (&recipe, &in, &out, &x, &y);
    assert_event_reaches (
        rig, gst_navigation_event_new_mouse_move (7, 11, 0), x, y);
  }
}

static void
check_region (
    const gchar *properties, GstVideoRectangle box, const gchar *expected)
{
  g_autoptr (Rig) rig = rig_new ("cudarotate %s", properties);
  GstBuffer *input = start (rig, 640, 480);
  GstVideoRegionOfInterestMeta *region =
      gst_buffer_add_video_region_of_interest_meta (
          input, "face", box.x, box.y, box.w, box.h);
  g_autoptr (GstBuffer) output = NULL;
  g_autofree gchar *moved = NULL;

  region->id = 5;
  region->parent_id = 4;
  gst_video_region_of_interest_meta_add_param (
      region, gst_structure_new_empty ("detection"));
  output = rig_process (rig, input);

  region = gst_buffer_get_video_region_of_interest_meta_id (output, 5);
  moved = region ? g_strdup_printf ("%u,%u %ux%u", region->x, region->y,
                       region->w, region->h)
                 : NULL;
  g_assert_cmpstr (moved, ==, expected);
  g_assert_true (!region ||
      (region->parent_id == 4 &&
          gst_video_region_of_interest_meta_get_param (region, "detection")));
}

TEST (metas, regions_move_with_the_picture, ON_ALL)
{
  check_region ("video-direction=90r", (GstVideoRectangle){ 10, 20, 100, 50 },
      "410,10 50x100");
  check_region ("video-direction=180", (GstVideoRectangle){ 0, 0, 640, 480 },
      "0,0 640x480");
  check_region (
      "video-direction=90r", (GstVideoRectangle){ 10, 20, 0, 0 }, "460,10 0x0");
  check_region ("zoom=2", (GstVideoRectangle){ 10, 20, 0, 9 }, NULL);
  /* A centred square's diagonal, 141.4, becomes its width. */
  check_region (
      "angle=45", (GstVideoRectangle){ 270, 190, 100, 100 }, "249,169 142x142");
  check_region (
      "angle=45", (GstVideoRectangle){ 0, 0, 640, 480 }, "0,0 640x480");
  check_region ("angle=45", (GstVideoRectangle){ 0, 0, 10, 10 }, NULL);
}

TEST (metas, regions_follow_framing_and_perspective, ON_ALL)
{
  const GstVideoRectangle box = { 10, 20, 100, 50 };

  check_region ("crop-left=40 crop-top=10", box, "0,10 70x50");
  check_region ("crop-right=600", box, "10,20 30x50");
  check_region ("crop-left=110", box, NULL);
  check_region ("crop-left=110 zoom=0.5", box, NULL);
  check_region ("zoom=2 pan-x=-1 pan-y=-1", box, "20,40 200x100");
  check_region ("zoom=2", box, NULL);
  check_region ("corners=<0.25,0,0.75,0,1,1,0,1>",
      (GstVideoRectangle){ 0, 0, 320, 480 }, "0,0 320x480");
  check_region ("yaw=170", box, NULL);
}

TEST (metas, clicks_follow_framing_and_lenses, ON_ALL)
{
  g_autoptr (Rig) rig = rig_new ("cudarotate crop-left=20 zoom=2 pan-y=1");
  GstBuffer *input;

  gst_buffer_unref (rig_process (rig, start (rig, 64, 48)));
  assert_event_reaches (
      rig, gst_navigation_event_new_mouse_move (22, 0, 0), 42, 24);

  g_object_set (
      rig->element, "crop-left", 0, "zoom", 1.0, "lens-k1", -0.2, NULL);
  gst_buffer_unref (rig_process (rig, start (rig, 64, 48)));
  assert_event_reaches (
      rig, gst_navigation_event_new_mouse_move (52, 24, 0), 51, 24);

  g_object_set (rig->element, "lens-k1", 0.0, NULL);
  input = start (rig, 64, 48);
  add_crop (input, (GstVideoRectangle){ 2, 4, 20, 10 });
  gst_buffer_unref (rig_process (rig, input));
  assert_event_reaches (
      rig, gst_navigation_event_new_mouse_move (32, 24, 0), 12, 9);
}

static void
check_crop (GstVideoFormat format, gint left, gint top, const gchar *properties)
{
  GstVideoInfo whole = video_info (format, 320, 240),
               part = video_info (format, 260, 110);
  g_autoptr (Picture) input = picture_new_noise (&whole, FALSE),
                      cropped = picture_new (&part), expected = NULL,
                      result = NULL;
  g_autoptr (Rig) rig = rig_new ("cudarotate %s", properties);
  GstBuffer *buffer = picture_to_buffer (input);
  g_autoptr (GstBuffer) output = NULL;

  FOR_EACH_SAMPLE (cropped)
    AT (cropped, c, x, y) = AT (input, c, x + (left >> whole.finfo->w_sub[c]),
        y + (top >> whole.finfo->h_sub[c]));
  expected = rotate (cropped, "%s", properties);

  gst_buffer_add_video_meta (buffer, 0, format, 320, 240);
  add_crop (buffer, (GstVideoRectangle){ left, top, 260, 110 });
  rig_set_input (rig, &part);
  output = rig_process (rig, buffer);
  g_assert_null (gst_buffer_get_video_crop_meta (output));

  result = picture_read (output, &expected->info);
  /* A crop that splits pairs has its chroma resampled. */
  if (left % 2 && format == GST_VIDEO_FORMAT_YUY2)
    expected->n_components = 1;
  assert_pictures_equal (result, expected);
  expected->n_components = result->n_components;
}

TEST (metas, crop_is_applied_before_the_turn, ON_ALL)
{
  check_crop (GST_VIDEO_FORMAT_NV12, 40, 100, "video-direction=90r");
  check_crop (GST_VIDEO_FORMAT_I420, 41, 99, "video-direction=180");
  check_crop (GST_VIDEO_FORMAT_RGB, 41, 3, "angle=20 border=mirror");
  check_crop (GST_VIDEO_FORMAT_YUY2, 40, 1, "video-direction=90l");
  check_crop (GST_VIDEO_FORMAT_YUY2, 59, 1, "video-direction=90l");
}

TEST (metas, a_crop_smaller_than_the_caps_is_placed_by_the_canvas, ON_ALL)
{
  GstVideoInfo whole = video_info (GST_VIDEO_FORMAT_NV12, 64, 48);
  g_autoptr (Picture) input = picture_new_noise (&whole, FALSE);
  g_autoptr (Rig) rig = rig_new ("cudarotate");

  rig_set_input (rig, &whole);
  for (gint width = 20; width <= 28; width += 4) {
    GstBuffer *buffer = picture_to_buffer (input);
    g_autoptr (Picture) result = NULL;
    gint left = 32 - width / 2;

    add_crop (buffer, (GstVideoRectangle){ 36, 6, width, 12 });
    result = rig_run_buffer (rig, buffer);
    FOR_EACH_SAMPLE (result) {
      gint sub = c > 0, u = x - (left >> sub), v = y - (18 >> sub);
      gboolean inside = u >= 0 && u < width >> sub && v >= 0 && v < 12 >> sub;

      g_assert_cmpfloat (AT (result, c, x, y), ==,
          inside  ? AT (input, c, u + (36 >> sub), v + (6 >> sub))
              : c ? 128
                  : 16);
    }
  }
  g_assert_cmpuint (rig_count_events (rig, GST_EVENT_CAPS), ==, 1);
}

TEST (metas, timecodes_and_captions_stay_and_geometry_goes, ON_ALL)
{
  g_autoptr (Rig) rig = rig_new ("cudarotate video-direction=90r");
  g_autoptr (GstBuffer) pixels = gst_buffer_new_and_alloc (4), output = NULL;
  GstBuffer *input = start (rig, 16, 8);
  GstVideoOverlayRectangle *rectangle;
  GstVideoOverlayComposition *overlay;

  gst_buffer_add_video_meta (
      pixels, 0, GST_VIDEO_OVERLAY_COMPOSITION_FORMAT_RGB, 1, 1);
  rectangle = gst_video_overlay_rectangle_new_raw (pixels, 0, 0, 1, 1, 0);
  overlay = gst_video_overlay_composition_new (rectangle);
  gst_buffer_add_video_overlay_composition_meta (input, overlay);
  gst_video_overlay_composition_unref (overlay);
  gst_video_overlay_rectangle_unref (rectangle);

  gst_buffer_add_video_time_code_meta_full (
      input, 30, 1, NULL, 0, 1, 2, 3, 4, 0);
  gst_buffer_add_video_caption_meta (
      input, GST_VIDEO_CAPTION_TYPE_CEA708_RAW, (const guint8 *) "abc", 3);
  gst_buffer_add_video_affine_transformation_meta (input);
  gst_buffer_add_video_bar_meta (input, 0, TRUE, 1, 2);
  gst_buffer_add_video_codec_alpha_meta (input, gst_buffer_new ());
  GST_BUFFER_PTS (input) = 42;
  output = rig_process (rig, input);

  g_assert_cmpuint (GST_BUFFER_PTS (output), ==, 42);
  g_assert_cmpuint (
      gst_buffer_get_video_time_code_meta (output)->tc.seconds, ==, 3);
  g_assert_cmpmem (
      gst_buffer_get_video_caption_meta (output)->data, 3, "abc", 3);
  g_assert_null (gst_buffer_get_video_overlay_composition_meta (output));
  g_assert_null (gst_buffer_get_video_affine_transformation_meta (output));
  g_assert_null (gst_buffer_get_video_bar_meta (output));
  g_assert_null (gst_buffer_get_video_codec_alpha_meta (output));
}
