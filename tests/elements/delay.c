/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* cudastabilize as a stream: what it holds, and when it lets go. */
#include "support/elements.h"
#include "support/shaky.h"

#include <gst/controller/controller.h>

static const Shot shot = { 1, .shake = 1 }, other_shot = { 100, .shake = 1 };

static GstVideoInfo
tiny_info (void)
{
  return shaky_info (SHAKY_FORMAT, 96, 54);
}

static void
push_frames (Rig *rig, gint first, gint end)
{
  const GstVideoInfo info = tiny_info ();

  rig_push_shot (rig, &shot, &info, first, end);
}

static void
push_segment (Rig *rig, GstClockTime base)
{
  GstSegment segment;

  gst_segment_init (&segment, GST_FORMAT_TIME);
  segment.base = base;
  gst_harness_push_event (rig->harness, gst_event_new_segment (&segment));
}

static void
flush (Rig *rig)
{
  gst_harness_push_event (rig->harness, gst_event_new_flush_start ());
  gst_harness_push_event (rig->harness, gst_event_new_flush_stop (TRUE));
  push_segment (rig, 0);
}

#define assert_received(rig, count) \
  g_assert_cmpuint (gst_harness_buffers_received ((rig)->harness), ==, count)

TEST (delay, every_frame_comes_out_once_with_its_own_box, ON_ALL)
{
  const GstVideoInfo info = tiny_info ();

  for (gint round = 0; round < rounds (3); round++) {
    const gint lookahead = round ? random_int (0, 20) : 60,
               frames = target == ON_STANDIN ? 5 : random_int (1, 70);
    g_autoptr (Rig) rig = rig_new ("cudastabilize lookahead=%d", lookahead);
    g_autoptr (GPtrArray) inputs =
        g_ptr_array_new_with_free_func ((GDestroyNotify) picture_free);

    rig_set_input (rig, &info);
    for (gint i = 0; i < frames; i++) {
      GstBuffer *buffer;

      g_ptr_array_add (inputs, shot_picture (&shot, &info, i));
      buffer = stamp (picture_to_buffer (inputs->pdata[i]), i);
      add_region (buffer, i, (GstVideoRectangle){ 30, 20, 9, 9 });
      g_assert_cmpint (
          gst_harness_push (rig->harness, buffer), ==, GST_FLOW_OK);
      assert_received (rig, MAX (i + 1 - lookahead, 0));
    }
    gst_harness_push_event (rig->harness, gst_event_new_eos ());
    assert_received (rig, frames);

    for (gint i = 0; i < frames; i++) {
      g_autoptr (GstBuffer) buffer = gst_harness_pull (rig->harness);
      g_autoptr (Picture) output = picture_read (buffer, &info);
      const GstVideoRegionOfInterestMeta *box =
          gst_buffer_get_video_region_of_interest_meta_id (buffer, i);

      g_assert_cmpuint (GST_BUFFER_PTS (buffer), ==, i * GST_SECOND / 30);
      /* Within a pixel, which is two hundredths of the height. */
      for (gint axis = 0; axis < 2; axis++)
        g_assert_cmpfloat_with_epsilon (
            scene_place (
                output, axis, box->x + box->w / 2, box->y + box->h / 2),
            scene_place (inputs->pdata[i], axis, 34, 24), 2);
    }
  }
}

TEST (delay, a_break_starts_afresh, ON_CPU)
{
  enum
  {
    CUT,
    DISCONT,
    FLUSH,
    CAPS,
    SEGMENT,
    STREAM,
    N_BREAKS
  };

  for (gint kind = 0; kind < N_BREAKS; kind++) {
    const Shot *next = kind == CUT ? &other_shot : &shot;
    GstVideoInfo info = shaky_info (SHAKY_FORMAT, 192, 108);
    g_autoptr (Rig) rig = rig_new ("cudastabilize lookahead=4");
    g_autoptr (Picture) picture = shot_picture (next, &info, 0);
    g_autoptr (GPtrArray)
        actual = NULL,
        expected = run_shot ("cudastabilize lookahead=4", next, &info, 6);
    GstBuffer *first = stamp (picture_to_buffer (picture), 0);

    rig_push_shot (rig, &shot, &info, 1, 7);
    info.colorimetry.primaries = GST_VIDEO_COLOR_PRIMARIES_BT470BG;
    if (kind == DISCONT)
      GST_BUFFER_FLAG_SET (first, GST_BUFFER_FLAG_DISCONT);
    else if (kind == FLUSH)
      flush (rig);
    else if (kind == CAPS)
      rig_set_input (rig, &info);
    else if (kind == SEGMENT)
      push_segment (rig, GST_SECOND);
    else if (kind == STREAM)
      gst_harness_push_event (rig->harness, gst_event_new_stream_start ("2"));
    gst_harness_push (rig->harness, first);
    rig_push_shot (rig, next, &info, 1, 6);
    actual = rig_finish (rig);
    assert_same_pictures (actual, kind == FLUSH ? 2 : 6, expected);
  }
}

static GstPadProbeReturn
note_order (GstPad *pad, GstPadProbeInfo *info, gpointer text)
{
  g_string_append_printf (text, "%s ",
      GST_IS_BUFFER (info->data) ? "frame" : GST_EVENT_TYPE_NAME (info->data));
  return GST_PAD_PROBE_OK;
}

static GstEvent *
new_tag (void)
{
  return gst_event_new_tag (gst_tag_list_new (GST_TAG_BITRATE, 1, NULL));
}

TEST (delay, events_keep_their_place, ON_CPU)
{
  g_autoptr (GString) order = g_string_new (NULL);
  g_autoptr (Rig) rig = rig_new ("cudastabilize lookahead=3");
  g_autoptr (GstQuery) drain = gst_query_new_drain ();

  push_frames (rig, 0, 1);
  gst_pad_add_probe (rig->harness->sinkpad, GST_PAD_PROBE_TYPE_DATA_DOWNSTREAM,
      note_order, order, NULL);
  gst_harness_push_event (rig->harness, new_tag ());
  push_frames (rig, 1, 2);
  g_assert_cmpstr (order->str, ==, "");
  gst_harness_push_event (rig->harness, gst_event_new_gap (GST_SECOND, 1));
  g_assert_cmpstr (order->str, ==, "frame tag frame gap ");

  push_frames (rig, 2, 4);
  gst_pad_peer_query (rig->harness->srcpad, drain);
  assert_received (rig, 4);

  /* A flush takes frames, but upstream would not repeat a tag. */
  g_string_truncate (order, 0);
  push_frames (rig, 4, 5);
  gst_harness_push_event (rig->harness, new_tag ());
  flush (rig);
  push_frames (rig, 0, 4);
  g_assert_nonnull (strstr (order->str, "tag"));
  assert_received (rig, 5);
}

static GstPadProbeReturn
note_width (GstPad *pad, GstPadProbeInfo *info, gpointer text)
{
  g_autoptr (GstCaps) caps = gst_pad_get_current_caps (pad);
  GstVideoInfo video;

  gst_video_info_from_caps (&video, caps);
  g_string_append_printf (text, "%d ", video.width);
  return GST_PAD_PROBE_OK;
}

TEST (delay, a_frame_has_the_settings_of_its_arrival, ON_CPU)
{
  g_autoptr (GString) widths = g_string_new (NULL);
  g_autoptr (Rig) rig =
      rig_new ("cudastabilize lookahead=10 video-direction=auto");
  g_autoptr (GstControlSource) source = gst_interpolation_control_source_new ();

  gst_pad_add_probe (rig->harness->sinkpad, GST_PAD_PROBE_TYPE_BUFFER,
      note_width, widths, NULL);
  for (gint i = 0; i < 3; i++)
    gst_timed_value_control_source_set (GST_TIMED_VALUE_CONTROL_SOURCE (source),
        i ? (3 + i) * GST_SECOND / 30 : 0, i == 1 ? 10 : 0);
  gst_object_add_control_binding (GST_OBJECT (rig->element),
      gst_direct_control_binding_new_absolute (
          GST_OBJECT (rig->element), "crop-left", source));
  push_frames (rig, 0, 2);
  gst_harness_push_event (rig->harness,
      gst_event_new_tag (
          gst_tag_list_new (GST_TAG_IMAGE_ORIENTATION, "rotate-90", NULL)));
  push_frames (rig, 2, 5);
  rig_set (rig, "video-direction", "identity");
  push_frames (rig, 5, 6);
  rig_set (rig, "lookahead", "0");
  push_frames (rig, 6, 7);
  g_assert_cmpstr (widths->str, ==, "96 96 54 54 44 96 96 ");
}

static guint
least_buffers (Rig *rig)
{
  g_autoptr (GstCaps) caps = gst_pad_get_current_caps (rig->harness->srcpad);
  g_autoptr (GstQuery) query = gst_query_new_allocation (caps, FALSE);
  guint min = 0;

  g_assert_true (gst_pad_peer_query (rig->harness->srcpad, query));
  if (gst_query_get_n_allocation_pools (query) > 0)
    gst_query_parse_nth_allocation_pool (query, 0, NULL, NULL, &min, NULL);
  return min;
}

TEST (delay, neighbours_hear_of_the_held_frames, ON_CPU)
{
  g_autoptr (Rig) rig = rig_new ("cudastabilize");
  g_autoptr (GstMessage) message = NULL;

  /* A harness is a live source. */
  push_frames (rig, 0, 1);
  assert_received (rig, 1);
  g_assert_cmpuint (gst_harness_query_latency (rig->harness), ==, 0);
  g_assert_cmpuint (least_buffers (rig), ==, 0);

  rig_set (rig, "lookahead", "6");
  message = gst_bus_pop_filtered (rig->bus, GST_MESSAGE_LATENCY);
  g_assert_nonnull (message);
  g_assert_cmpuint (
      GST_TIME_AS_MSECONDS (gst_harness_query_latency (rig->harness)), ==, 200);
  g_assert_cmpuint (least_buffers (rig), ==, 7);
}

static GstPadProbeReturn
count_in (GstPad *pad, GstPadProbeInfo *info, gpointer counts)
{
  ((gint *) counts)[0]++;
  return GST_PAD_PROBE_OK;
}

static GstPadProbeReturn
note_first_out (GstPad *pad, GstPadProbeInfo *info, gpointer counts)
{
  ((gint *) counts)[1] = ((gint *) counts)[0];
  return GST_PAD_PROBE_REMOVE;
}

TEST (delay, only_a_recording_is_held_by_default, ON_CPU)
{
  for (gint is_live = 0; is_live < 2; is_live++) {
    GstElement *pipeline =
        pipeline_new ("videotestsrc is-live=%d num-buffers=20 ! "
                      "video/x-raw,width=32,height=32,framerate=200/1 ! "
                      "cudastabilize name=it "
                      "! fakesink",
            is_live);
    g_autoptr (GstElement) it = gst_bin_get_by_name (GST_BIN (pipeline), "it");
    gint counts[2] = { 0 };

    gst_pad_add_probe (
        it->sinkpads->data, GST_PAD_PROBE_TYPE_BUFFER, count_in, counts, NULL);
    gst_pad_add_probe (it->srcpads->data, GST_PAD_PROBE_TYPE_BUFFER,
        note_first_out, counts, NULL);
    assert_pipeline_ends (pipeline);
    g_assert_cmpint (counts[1], ==, is_live ? 1 : 16);
  }
}

TEST (delay, bad_input_is_an_error_even_at_the_end, ON_CPU)
{
  g_autoptr (Rig) rig = rig_new ("cudastabilize lookahead=5");

  push_frames (rig, 0, 2);
  g_assert_cmpint (
      gst_harness_push (rig->harness, gst_buffer_new_and_alloc (10)), ==,
      GST_FLOW_ERROR);
  g_assert_cmpuint (count_messages (rig->bus, GST_MESSAGE_ERROR, ""), ==, 1);
  rig_set (rig, "crop-left", "500");
  push_frames (rig, 2, 3);
  gst_harness_push_event (rig->harness, gst_event_new_eos ());
  assert_received (rig, 2);
  g_assert_cmpuint (
      count_messages (rig->bus, GST_MESSAGE_ERROR, "crop"), ==, 1);
}
