/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Changes while the stream plays. */
#include <gst/app/gstappsink.h>
#include <gst/base/gstbasetransform.h>
#include <gst/controller/controller.h>

#include "support/elements.h"

static gboolean
is_passthrough (Rig *rig)
{
  return gst_base_transform_is_passthrough (GST_BASE_TRANSFORM (rig->element));
}

TEST (live, a_change_acts_on_the_next_frame, ON_ALL)
{
  static const gchar *const steps[][2] = { { "identity", "123/456" },
    { "horiz", "321/654" }, { "90r", "41/52/63" }, { "90l", "36/25/14" },
    { "identity", "123/456" }, { "180", "654/321" },
    { "identity", "123/456" } };
  g_autoptr (Rig) rig = rig_new ("cudarotate");

  for (guint i = 0; i < G_N_ELEMENTS (steps); i++) {
    rig_set (rig, "video-direction", steps[i][0]);
    g_assert_cmpstr (rig_run_r (rig), ==, steps[i][1]);
    g_assert_cmpint (
        is_passthrough (rig), ==, g_str_equal (steps[i][0], "identity"));
  }
}

static guint
count_reconfigures (Rig *rig)
{
  GstEvent *event;
  guint count = 0;

  while ((event = gst_harness_try_pull_upstream_event (rig->harness))) {
    count += GST_EVENT_TYPE (event) == GST_EVENT_RECONFIGURE;
    gst_event_unref (event);
  }
  return count;
}

/* The harness does so if it has new caps, or has been asked to. */
static void
query_allocation (Rig *rig)
{
  gst_buffer_unref (gst_harness_create_buffer (rig->harness, 8));
}

TEST (live, passthrough_never_hands_on_strides_that_downstream_cannot_read,
    ON_ALL)
{
  g_autoptr (Rig) rig = rig_new ("cudarotate video-direction=180");

  rig_set_input_r (rig);
  query_allocation (rig);
  count_reconfigures (rig);
  rig_set (rig, "video-direction", "identity");

  /* Like v4l2src, this source asks again but keeps its padded pool. */
  for (gint i = 0; i < 4; i++) {
    GstBuffer *padded = gst_buffer_new_memdup ("123.....456.....", 16);
    g_autoptr (GstBuffer) output = NULL;

    gst_buffer_add_video_meta_full (padded, 0, GST_VIDEO_FORMAT_GRAY8, 3, 2, 1,
        (gsize[4]){ 0 }, (gint[4]){ 8 });
    output = rig_process (rig, padded);
    g_assert_cmpint (gst_buffer_memcmp (output, 4, "456", 3), ==, 0);
    query_allocation (rig);
  }
  g_assert_cmpuint (count_reconfigures (rig), ==, 1);
  g_assert_cmpstr (rig_run_r (rig), ==, "123/456");
  g_assert_true (is_passthrough (rig));
}

TEST (live, upstream_is_asked_again_only_to_leave_downstreams_pool, ON_ALL)
{
  g_autoptr (Rig) rig = rig_new ("cudarotate");

  rig_set_input_r (rig);
  query_allocation (rig);
  count_reconfigures (rig);
  for (gint i = 0; i < 8; i++) {
    rig_set (rig, "video-direction", i % 2 ? "90r" : "identity");
    rig_run_r (rig);
    query_allocation (rig);
    g_assert_cmpuint (count_reconfigures (rig), ==, i == 1);
    g_assert_cmpint (is_passthrough (rig), ==, i % 2 == 0);
  }
}

static gint stop_setting;

static gpointer
set_random_directions (gpointer element)
{
  for (guint32 state = 1; !g_atomic_int_get (&stop_setting);
       state = state * 1664525 + 1013904223)
    g_object_set (element, "video-direction", state >> 29, NULL);
  return NULL;
}

static void
stop_setter (GThread *setter)
{
  g_atomic_int_set (&stop_setting, TRUE);
  g_thread_join (setter);
  g_atomic_int_set (&stop_setting, FALSE);
}

TEST (live, frames_stay_whole_under_another_threads_changes, ON_ALL)
{
  static const gchar *const whole[] = { "123/456", "41/52/63", "654/321",
    "36/25/14", "321/654", "456/123", "14/25/36", "63/52/41", NULL };
  g_autoptr (Rig) rig = rig_new ("cudarotate");
  g_autoptr (GHashTable) seen = g_hash_table_new (NULL, NULL);
  GThread *setter =
      g_thread_new ("setter", set_random_directions, rig->element);

  for (gint i = 0; i < 10000 || g_hash_table_size (seen) < 8; i++) {
    const gchar *frame = rig_run_r (rig);

    g_assert_true (g_strv_contains (whole, frame));
    g_hash_table_add (seen, (gpointer) frame);
  }
  stop_setter (setter);
}

TEST (live, a_real_source_survives_another_threads_changes, ON_ALL)
{
  GstElement *pipeline =
      pipeline_new ("videotestsrc num-buffers=500 ! "
                    "video/x-raw,format=NV12,width=32,height=16 ! queue ! "
                    "cudarotate @ name=it "
                    "! queue ! appsink name=sink");
  g_autoptr (GstElement) element =
      gst_bin_get_by_name (GST_BIN (pipeline), "it");
  GThread *setter = g_thread_new ("setter", set_random_directions, element);
  g_autoptr (GPtrArray) samples = pipeline_collect (pipeline);

  stop_setter (setter);
  g_assert_cmpuint (samples->len, ==, 500);
}

TEST (live, fit_turns_in_front_of_a_fixed_size_without_new_caps, ON_ALL)
{
  GstVideoInfo info = video_info (GST_VIDEO_FORMAT_GRAY8, 1280, 720);
  g_autoptr (Rig) rig = rig_new ("cudarotate canvas=fit");
  g_autoptr (Picture) grey = NULL;

  info.colorimetry.range = GST_VIDEO_COLOR_RANGE_0_255;
  grey = picture_new_solid (&info, (gdouble[]){ 200 });
  gst_harness_set_sink_caps_str (
      rig->harness, "video/x-raw,width=1280,height=720");
  for (gint i = 0; i < 4; i++) {
    g_autoptr (Picture) result = NULL;

    rig_set (rig, "video-direction", i % 2 ? "90r" : "identity");
    result = rig_run (rig, grey);
    FOR_EACH_SAMPLE (result)
      g_assert_cmpfloat (AT (result, c, x, y), ==,
          i % 2 == 0 || (x > 437 && x < 842) ? 200
              : x == 437 || x == 842         ? 100
                                             : 0);
  }
  g_assert_cmpuint (rig_count_events (rig, GST_EVENT_CAPS), ==, 1);
}

static GstPadProbeReturn
count_allocation_queries (GstPad *pad, GstPadProbeInfo *info, gpointer count)
{
  *(gint *) count +=
      GST_QUERY_TYPE (GST_PAD_PROBE_INFO_QUERY (info)) == GST_QUERY_ALLOCATION;
  return GST_PAD_PROBE_OK;
}

TEST (live, a_controlled_angle_never_renegotiates, ON_ALL)
{
  GstVideoInfo info = video_info (GST_VIDEO_FORMAT_RGB, 24, 16);
  g_autoptr (Picture) input = picture_new_noise (&info, FALSE);
  g_autoptr (GstControlSource) ramp = gst_interpolation_control_source_new ();
  g_autoptr (Rig) rig = rig_new ("cudarotate");
  gint queries = 0;

  g_object_set (ramp, "mode", GST_INTERPOLATION_MODE_LINEAR, NULL);
  gst_timed_value_control_source_set (
      GST_TIMED_VALUE_CONTROL_SOURCE (ramp), 0, -32);
  gst_timed_value_control_source_set (
      GST_TIMED_VALUE_CONTROL_SOURCE (ramp), 8, 32);
  gst_object_add_control_binding (GST_OBJECT (rig->element),
      gst_direct_control_binding_new_absolute (
          GST_OBJECT (rig->element), "angle", ramp));
  rig_set_input (rig, &info);

  for (gint time = 0; time <= 8; time++) {
    g_autoptr (Picture) expected =
        rotate (input, "backend=cpu angle=%d", 8 * time - 32),
                        result = NULL;
    GstBuffer *buffer = picture_to_buffer (input);

    GST_BUFFER_PTS (buffer) = time;
    result = rig_run_buffer (rig, buffer);
    assert_pictures_equal (result, expected);
    if (time == 0)
      gst_pad_add_probe (rig->harness->sinkpad,
          GST_PAD_PROBE_TYPE_QUERY_DOWNSTREAM, count_allocation_queries,
          &queries, NULL);
  }
  g_assert_cmpint (queries, ==, 0);
  g_assert_cmpuint (rig_count_events (rig, GST_EVENT_CAPS), ==, 1);
}

static void
control (Rig *rig, const gchar *property, const gdouble *values, guint n_values)
{
  g_autoptr (GstControlSource) steps = gst_interpolation_control_source_new ();

  for (guint i = 0; i < n_values; i++)
    gst_timed_value_control_source_set (
        GST_TIMED_VALUE_CONTROL_SOURCE (steps), i, values[i]);
  gst_object_add_control_binding (GST_OBJECT (rig->element),
      gst_direct_control_binding_new_absolute (
          GST_OBJECT (rig->element), property, steps));
}

/* Plays one frame for each value, and counts what is negotiated after the
 * first. */
static guint
count_negotiations (const gchar *element, const gchar *downstream,
    const gchar *property, const gdouble *values, guint n_values)
{
  g_autoptr (Rig) rig = rig_new ("%s", element);
  g_autoptr (GstBuffer) frame = NULL;
  gint queries = 0;

  control (rig, property, values, n_values);
  gst_harness_set_sink_caps_str (rig->harness, downstream);
  frame = rig_start (rig, "format=NV12,width=32,height=16,chroma-site=mpeg2");
  query_allocation (rig);
  count_reconfigures (rig);
  gst_pad_add_probe (rig->harness->sinkpad, GST_PAD_PROBE_TYPE_QUERY_DOWNSTREAM,
      count_allocation_queries, &queries, NULL);
  for (guint time = 0; time < n_values; time++) {
    GstBuffer *buffer = gst_buffer_copy (frame);

    GST_BUFFER_PTS (buffer) = time;
    gst_buffer_unref (rig_process (rig, buffer));
    if (time == 0)
      queries = 0;
  }
  return queries + count_reconfigures (rig) +
      rig_count_events (rig, GST_EVENT_CAPS) - 1;
}

TEST (live, controlled_framing_never_renegotiates, ON_ALL)
{
  static const gdouble zooms[] = { 1, 1, 1, 1.01, 3, 1, 1, 1, 0.5 },
                       pans[] = { 0, -1, 0, 0, 0.3 };

  g_assert_cmpuint (
      count_negotiations ("cudarotate", "video/x-raw", "zoom", zooms, 9), ==,
      0);
  g_assert_cmpuint (count_negotiations ("cudarotate video-direction=90r",
                        "video/x-raw", "zoom", zooms, 9),
      ==, 0);
  g_assert_cmpuint (
      count_negotiations ("cudatensor", "other/tensors", "zoom", zooms, 9), ==,
      0);
  g_assert_cmpuint (
      count_negotiations ("cudarotate zoom=2", "video/x-raw", "pan-x", pans, 5),
      ==, 0);
  g_assert_cmpuint (
      count_negotiations ("cudarotate", "video/x-raw", "yaw", pans, 5), ==, 0);
  g_assert_cmpuint (count_negotiations ("cudarotate canvas=fill",
                        "video/x-raw,width=32,height=16", "crop-left",
                        (gdouble[]){ 0, 1, 7, 0 }, 4),
      ==, 0);
}

/* The manual's way to show a change in a paused pipeline. */
TEST (live, a_seek_to_the_position_redraws, ON_ALL)
{
  g_autoptr (GstElement) pipeline = pipeline_new (
      "videotestsrc pattern=ball ! video/x-raw,format=RGB,width=64,height=48 ! "
      "cudarotate @ name=it ! appsink name=sink");
  g_autoptr (GstElement)
      element = gst_bin_get_by_name (GST_BIN (pipeline), "it"),
      sink = gst_bin_get_by_name (GST_BIN (pipeline), "sink");
  g_autoptr (GstSample) before = NULL, after = NULL;
  g_autoptr (Picture) plain = NULL, turned = NULL, expected = NULL;
  gint64 position;

  gst_element_set_state (pipeline, GST_STATE_PAUSED);
  gst_element_get_state (pipeline, NULL, NULL, GST_CLOCK_TIME_NONE);
  gst_element_seek_simple (
      pipeline, GST_FORMAT_TIME, GST_SEEK_FLAG_FLUSH, GST_SECOND);
  gst_element_get_state (pipeline, NULL, NULL, GST_CLOCK_TIME_NONE);
  before = gst_app_sink_pull_preroll (GST_APP_SINK (sink));
  plain = sample_picture (before);

  g_object_set (element, "video-direction", GST_VIDEO_ORIENTATION_90R, NULL);
  g_assert_true (
      gst_element_query_position (pipeline, GST_FORMAT_TIME, &position));
  g_assert_true (gst_element_seek_simple (pipeline, GST_FORMAT_TIME,
      GST_SEEK_FLAG_FLUSH | GST_SEEK_FLAG_ACCURATE, position));
  after = gst_app_sink_pull_preroll (GST_APP_SINK (sink));
  turned = sample_picture (after);
  expected = oracle_turn (plain, GST_VIDEO_ORIENTATION_90R);
  assert_pictures_equal (turned, expected);
  gst_element_set_state (pipeline, GST_STATE_NULL);
}

TEST (live, late_frames_are_dropped_and_reported, ON_ALL)
{
  g_autoptr (Rig) rig = rig_new ("cudarotate video-direction=180");

  rig_set_input_r (rig);
  gst_harness_push_upstream_event (rig->harness,
      gst_event_new_qos (
          GST_QOS_TYPE_UNDERFLOW, 2, GST_SECOND / 2, GST_SECOND));
  for (gint second = 1; second <= 3; second++) {
    GstBuffer *buffer = gst_buffer_new_memdup ("123.456.", 8);

    GST_BUFFER_PTS (buffer) = second * GST_SECOND;
    g_assert_cmpint (gst_harness_push (rig->harness, buffer), ==, GST_FLOW_OK);
  }
  g_assert_cmpuint (gst_harness_buffers_received (rig->harness), ==, 2);
  g_assert_cmpuint (
      count_messages (rig->bus, GST_MESSAGE_QOS, "dropped=(guint64)1"), ==, 1);
}

TEST (live, seeks_keep_the_tagged_direction, ON_ALL)
{
  g_autoptr (GstElement) pipeline =
      pipeline_new ("videotestsrc ! video/x-raw,width=64,height=48 ! taginject "
                    "tags=image-orientation=rotate-90 "
                    "! cudarotate @ video-direction=auto ! appsink name=sink");
  g_autoptr (GstElement) sink =
      gst_bin_get_by_name (GST_BIN (pipeline), "sink");

  gst_element_set_state (pipeline, GST_STATE_PAUSED);
  for (gint second = 0; second < 4; second++) {
    g_autoptr (GstSample) sample =
        gst_app_sink_pull_preroll (GST_APP_SINK (sink));
    g_autoptr (Picture) frame = sample_picture (sample);

    g_assert_cmpint (frame->info.width, ==, 48);
    g_assert_cmpuint (GST_BUFFER_PTS (gst_sample_get_buffer (sample)), ==,
        second * GST_SECOND);
    g_assert_true (gst_element_seek_simple (pipeline, GST_FORMAT_TIME,
        GST_SEEK_FLAG_FLUSH, (second + 1) * GST_SECOND));
  }
  gst_element_set_state (pipeline, GST_STATE_NULL);
}

TEST (live, restarts_with_new_sizes_leave_nothing_behind, ON_ALL)
{
  g_autoptr (Rig) rig = rig_new ("cudarotate video-direction=90r");

  for (gint i = 0; i < 100; i++) {
    GstVideoInfo info = video_info (GST_VIDEO_FORMAT_NV12, 20 + i, 130 - i);
    g_autoptr (Picture) input = picture_new_noise (&info, FALSE),
                        expected =
                            oracle_turn (input, GST_VIDEO_ORIENTATION_90R),
                        result = NULL;

    gst_element_set_state (
        rig->element, i % 2 ? GST_STATE_NULL : GST_STATE_READY);
    g_assert_cmpint (driver_counts ().live_bytes, ==, 0);
    share_context (rig->element);
    gst_harness_play (rig->harness);
    gst_harness_push_event (rig->harness, gst_event_new_stream_start ("again"));
    rig_set_input (rig, &info);
    result = rig_run (rig, input);
    assert_pictures_equal (result, expected);
  }
}
