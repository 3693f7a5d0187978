/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* What follows a view of a sphere or a fisheye: caps, points, boxes and clicks.
 */
#include <math.h>

#include "support/elements.h"
#include "support/model/rays.h"

#define WIDTH 400
#define HEIGHT 200
#define FRAME "format=GRAY8,width=400,height=200"

static Rig *
rig_new_look (const Look *look)
{
  g_autofree gchar *properties = look_properties (look);
  Rig *rig = rig_new ("cudarotate antialias=false %s", properties);

  g_test_message ("%s", properties);
  gst_harness_set_sink_caps (rig->harness,
      gst_caps_new_simple ("video/x-raw", "width", G_TYPE_INT, look->width,
          "height", G_TYPE_INT, look->height, NULL));
  return rig;
}

/* FALSE if the point shows nothing of the input. */
static gboolean
find_source (const Look *look, gdouble *x, gdouble *y)
{
  const GstVideoInfo in = video_info (GST_VIDEO_FORMAT_GRAY8, WIDTH, HEIGHT);
  Direction direction;

  if (!look_direction (look, *x, *y, &direction))
    return FALSE;
  look_locate (look, &in, direction, x, y);
  return *x >= 0 && *x <= WIDTH && *y >= 0 && *y <= HEIGHT;
}

TEST (viewing, has_the_size_that_downstream_demands_or_else_the_inputs, ON_ALL)
{
  static const gchar *const views[] = { "input-projection=fisheye",
    "output-projection=cylinder", "output-fov=60" };

  for (guint i = 0; i < G_N_ELEMENTS (views); i++) {
    g_autoptr (Rig) free = rig_new ("cudarotate %s", views[i]),
                    bound = rig_new ("cudarotate %s", views[i]);

    gst_buffer_unref (rig_check_caps (free, FRAME, FRAME));
    gst_harness_set_sink_caps_str (
        bound->harness, "video/x-raw,width=90,height=120");
    gst_buffer_unref (rig_check_caps (bound, FRAME, "width=90,height=120"));
  }
}

TEST (viewing, leaves_a_camera_its_own_size, ON_CPU)
{
  GstElement *pipeline = pipeline_new (
      "videotestsrc num-buffers=1 ! cudarotate name=view @ "
      "input-projection=fisheye ! video/x-raw,width=64,height=36 ! fakesink");
  g_autoptr (GstElement) view =
      gst_bin_get_by_name (GST_BIN (pipeline), "view");
  g_autoptr (GstCaps) caps = gst_pad_query_caps (view->sinkpads->data, NULL);

  g_assert_false (gst_structure_has_field_typed (
      gst_caps_get_structure (caps, 0), "width", G_TYPE_INT));
  assert_pipeline_ends (pipeline);
}

TEST (viewing, moves_without_new_caps, ON_ALL)
{
  static const gchar *const names[] = { "yaw", "pitch", "roll", "mount-pitch",
    "input-fov", "output-fov" },
                            *const canvases[] = { "keep", "expand", "crop",
                              "fit", "fill" };

  for (guint i = 0; i < G_N_ELEMENTS (canvases); i++) {
    g_autoptr (Rig) rig =
        rig_new ("cudarotate input-projection=fisheye canvas=%s", canvases[i]);
    g_autoptr (GstBuffer) frame =
        rig_start (rig, "format=GRAY8,width=64,height=48");

    for (guint n = 0; n < 2 * G_N_ELEMENTS (names); n++) {
      const GParamSpec *spec = g_object_class_find_property (
          G_OBJECT_GET_CLASS (rig->element), names[n / 2]);

      g_assert_true (spec->flags & GST_PARAM_CONTROLLABLE);
      g_object_set (
          rig->element, spec->name, g_test_rand_double_range (1, 170), NULL);
      gst_buffer_unref (rig_process (rig, gst_buffer_ref (frame)));
    }
    g_assert_cmpuint (rig_count_events (rig, GST_EVENT_CAPS), ==, 1);
  }
}

TEST (viewing, the_signals_follow_the_rays, ON_CPU)
{
  gint checked = 0;

  for (gint round = 0; round < rounds (30); round++) {
    const Look look = random_look (round % 2 ? "equirect" : "fisheye");
    g_autoptr (Rig) rig = rig_new_look (&look);

    gst_buffer_unref (rig_process (rig, rig_start (rig, FRAME)));
    for (gint i = 0; i < 20; i++) {
      const gdouble x = g_test_rand_double () * look.width,
                    y = g_test_rand_double () * look.height;
      gdouble u = x, v = y, found_x = x, found_y = y;

      if (!find_source (&look, &u, &v))
        continue;
      g_assert_true (emit_point (rig, "map-to-input", &found_x, &found_y));
      g_assert_cmpfloat (hypot (found_x - u, found_y - v), <, 1e-5);
      g_assert_true (emit_point (rig, "map-to-output", &found_x, &found_y));
      g_assert_cmpfloat (hypot (found_x - x, found_y - y), <, 1e-5);
      checked++;
    }
  }
  g_assert_cmpint (checked, >, 0);
}

TEST (viewing, a_click_lands_on_the_far_side_of_the_seam, ON_CPU)
{
  const Look look = LOOK (.yaw = 180);
  g_autoptr (Rig) rig = rig_new_look (&look);
  gdouble x = 0, y = 0;
  GstEvent *event;

  gst_buffer_unref (rig_process (rig, rig_start (rig, FRAME)));
  gst_harness_push_upstream_event (rig->harness,
      gst_navigation_event_new_mouse_button_press (
          1, look.width, look.height / 2.0, 0));
  while ((event = gst_harness_try_pull_upstream_event (rig->harness))) {
    if (GST_EVENT_TYPE (event) == GST_EVENT_NAVIGATION)
      gst_navigation_event_get_coordinates (event, &x, &y);
    gst_event_unref (event);
  }
  g_assert_cmpfloat (hypot (x - WIDTH / 8.0, y - HEIGHT / 2.0), <, 1e-6);
}

/* The left, top, right and bottom of the output's pixel corners that show a
 * point within `more` pixels of the box. */
static void
find_shown (const Look *look, GstVideoRectangle box, gdouble more, gint *bounds)
{
  bounds[0] = bounds[1] = G_MAXINT;
  bounds[2] = bounds[3] = -1;
  for (gint i = 0; i < (look->width + 1) * (look->height + 1); i++) {
    const gint at[2] = { i % (look->width + 1), i / (look->width + 1) };
    gdouble x = at[0], y = at[1];

    if (!find_source (look, &x, &y) ||
        fabs (remainder (x - box.x - box.w / 2.0, WIDTH)) >
            box.w / 2.0 + more ||
        fabs (y - box.y - box.h / 2.0) > box.h / 2.0 + more)
      continue;
    for (gint axis = 0; axis < 2; axis++) {
      bounds[axis] = MIN (bounds[axis], at[axis]);
      bounds[2 + axis] = MAX (bounds[2 + axis], at[axis]);
    }
  }
}

static gboolean
check_box (const Look *look, GstVideoRectangle box)
{
  g_autoptr (Rig) rig = rig_new_look (look);
  GstBuffer *input = rig_start (rig, FRAME);
  g_autoptr (GstBuffer) output = NULL;
  const GstVideoRegionOfInterestMeta *moved;
  gint least[4], most[4];

  g_test_message ("box %d, %d, %dx%d", box.x, box.y, box.w, box.h);
  add_region (input, 1, box);
  output = rig_process (rig, input);
  moved = gst_buffer_get_video_region_of_interest_meta_id (output, 1);
  find_shown (look, box, 0, least);
  find_shown (look, box, 6, most);
  if (least[2] >= 0)
    g_assert_nonnull (moved);
  for (gint axis = 0; moved && axis < 2; axis++) {
    const gint start = (gint) (axis ? moved->y : moved->x),
               end = start + (gint) (axis ? moved->h : moved->w);

    g_assert_true (start <= least[axis] && end >= least[2 + axis]);
    g_assert_true (start >= most[axis] - 2 && end <= most[2 + axis] + 2);
  }
  return moved != NULL;
}

TEST (viewing, a_box_becomes_the_bounds_of_what_shows_of_it, ON_CPU)
{
  const GstVideoRectangle all = { 0, 0, WIDTH, HEIGHT },
                          middle = { 190, 90, 20, 20 };

  g_assert_true (check_box (&LOOK (.output_fov = 5, .yaw = 40), all));
  g_assert_false (check_box (&LOOK (.yaw = 180), middle));
  /* Across the output's seam, round its pole, and all round a hole. */
  g_assert_true (check_box (&LOOK (.output = "cylinder", .yaw = 177), middle));
  g_assert_true (
      check_box (&LOOK (.output = "equirect", .pitch = -90), middle));
  g_assert_true (check_box (&LOOK (.input = "fisheye", .input_fov = 300,
                                .yaw = 180, .output_fov = 150),
      all));
  for (gint round = 0; round < rounds (40); round++) {
    Look look = random_look (round % 2 ? "equirect" : "fisheye");
    GstVideoRectangle box = { random_int (0, WIDTH - 8),
      random_int (0, HEIGHT - 8), 0, 0 };

    /* Else a box near the frame's side may shrink to less than a pixel. */
    look.input_fov /= 2;
    box.w = random_int (8, WIDTH - box.x);
    box.h = random_int (8, HEIGHT - box.y);
    check_box (&look, box);
  }
}
