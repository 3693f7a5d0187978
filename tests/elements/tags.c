/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* image-orientation tags. */
#include "support/rig.h"

static void
push_tag (Rig *rig, GstTagScope scope, const gchar *orientation)
{
  GstTagList *list = orientation ? gst_tag_list_new (GST_TAG_IMAGE_ORIENTATION,
                                       orientation, GST_TAG_TITLE, "kept", NULL)
                                 : gst_tag_list_new_empty ();

  if (!gst_pad_has_current_caps (rig->harness->srcpad))
    rig_set_input_r (rig);
  gst_tag_list_set_scope (list, scope);
  g_assert_true (
      gst_harness_push_event (rig->harness, gst_event_new_tag (list)));
}

static void
assert_downstream_tag (Rig *rig, const gchar *expected)
{
  g_autoptr (GstEvent) event =
      gst_pad_get_sticky_event (rig->harness->sinkpad, GST_EVENT_TAG, 0);
  const gchar *value = NULL;
  GstTagList *list;

  gst_event_parse_tag (event, &list);
  gst_tag_list_peek_string_index (list, GST_TAG_IMAGE_ORIENTATION, 0, &value);
  g_assert_cmpstr (value, ==, expected);
  g_assert_true (
      gst_tag_list_peek_string_index (list, GST_TAG_TITLE, 0, &value));
}

TEST (tags, auto_turns_once, ON_ALL)
{
  static const gchar *const cases[][2] = { { "rotate-0", "123/456" },
    { "rotate-90", "41/52/63" }, { "rotate-180", "654/321" },
    { "rotate-270", "36/25/14" }, { "flip-rotate-0", "321/654" },
    { "flip-rotate-180", "456/123" }, { "flip-rotate-270", "14/25/36" },
    { "flip-rotate-90", "63/52/41" } };

  for (gint i = 0; i < 16; i++) {
    g_autoptr (Rig) rig = rig_new ("cudarotate video-direction=auto");

    push_tag (rig, i % 2 ? GST_TAG_SCOPE_GLOBAL : GST_TAG_SCOPE_STREAM,
        cases[i / 2][0]);
    g_assert_cmpstr (rig_run_r (rig), ==, cases[i / 2][1]);
    assert_downstream_tag (rig, "rotate-0");
  }
}

TEST (tags, flip_follows_the_tag, ON_ALL)
{
  g_autoptr (Rig) rig =
      rig_new ("cudarotate video-direction=auto flip=horizontal");

  push_tag (rig, GST_TAG_SCOPE_STREAM, "rotate-90");
  g_assert_cmpstr (rig_run_r (rig), ==, "14/25/36");
}

TEST (tags, identity_leaves_pixels_and_tag, ON_ALL)
{
  g_autoptr (Rig) rig = rig_new ("cudarotate");

  push_tag (rig, GST_TAG_SCOPE_STREAM, "rotate-270");
  g_assert_cmpstr (rig_run_r (rig), ==, "123/456");
  assert_downstream_tag (rig, "rotate-270");
  g_assert_cmpuint (count_messages (rig->bus, GST_MESSAGE_WARNING, ""), ==, 0);
}

TEST (tags, turning_a_tagged_stream_by_hand_warns_once, ON_ALL)
{
  g_autoptr (Rig) rig = rig_new ("cudarotate video-direction=90r");

  for (gint i = 0; i < 3; i++) {
    push_tag (rig, GST_TAG_SCOPE_STREAM, "rotate-90");
    g_assert_cmpstr (rig_run_r (rig), ==, "41/52/63");
  }
  assert_downstream_tag (rig, "rotate-90");
  g_assert_cmpuint (
      count_messages (rig->bus, GST_MESSAGE_WARNING, "auto"), ==, 1);
}

TEST (tags, only_a_new_stream_forgets_the_tag, ON_ALL)
{
  g_autoptr (Rig) rig = rig_new ("cudarotate video-direction=auto");

  gst_harness_push_event (rig->harness, gst_event_new_stream_start ("first"));
  push_tag (rig, GST_TAG_SCOPE_GLOBAL, "rotate-90");
  g_assert_cmpstr (rig_run_r (rig), ==, "41/52/63");
  gst_harness_push_event (rig->harness, gst_event_new_stream_start ("first"));
  g_assert_cmpstr (rig_run_r (rig), ==, "41/52/63");
  gst_harness_push_event (rig->harness, gst_event_new_stream_start ("second"));
  g_assert_cmpstr (rig_run_r (rig), ==, "123/456");
}

TEST (tags, empty_and_nonsense_tags_mean_identity, ON_ALL)
{
  g_autoptr (Rig) rig = rig_new ("cudarotate video-direction=auto");

  push_tag (rig, GST_TAG_SCOPE_STREAM, NULL);
  g_assert_cmpstr (rig_run_r (rig), ==, "123/456");
  push_tag (rig, GST_TAG_SCOPE_STREAM, "sideways");
  g_assert_cmpstr (rig_run_r (rig), ==, "123/456");
}

TEST (tags, stream_scope_beats_global_scope, ON_ALL)
{
  g_autoptr (Rig) rig = rig_new ("cudarotate video-direction=auto");

  push_tag (rig, GST_TAG_SCOPE_STREAM, "rotate-90");
  push_tag (rig, GST_TAG_SCOPE_GLOBAL, "rotate-180");
  g_assert_cmpstr (rig_run_r (rig), ==, "41/52/63");
  push_tag (rig, GST_TAG_SCOPE_STREAM, NULL);
  g_assert_cmpstr (rig_run_r (rig), ==, "654/321");
  push_tag (rig, GST_TAG_SCOPE_GLOBAL, NULL);
  g_assert_cmpstr (rig_run_r (rig), ==, "123/456");
}

TEST (tags, switching_auto_on_and_off_updates_downstream, ON_ALL)
{
  g_autoptr (Rig) rig = rig_new ("cudarotate");

  push_tag (rig, GST_TAG_SCOPE_STREAM, "rotate-90");
  g_assert_cmpstr (rig_run_r (rig), ==, "123/456");
  rig_set (rig, "video-direction", "auto");
  g_assert_cmpstr (rig_run_r (rig), ==, "41/52/63");
  assert_downstream_tag (rig, "rotate-0");
  rig_set (rig, "video-direction", "identity");
  g_assert_cmpstr (rig_run_r (rig), ==, "123/456");
  assert_downstream_tag (rig, "rotate-90");
}

TEST (tags, downstream_may_demand_the_upright_size_before_the_tag, ON_ALL)
{
  assert_pipeline_ends (pipeline_new (
      "videotestsrc num-buffers=2 ! video/x-raw,width=64,height=48 ! taginject "
      "tags=image-orientation=rotate-270 "
      "! cudarotate @ video-direction=auto ! video/x-raw,width=48,height=64 ! "
      "fakesink"));
  assert_pipeline_fails (
      pipeline_new (
          "videotestsrc num-buffers=2 ! video/x-raw,width=64,height=48 "
          "! cudarotate @ video-direction=auto canvas=keep ! "
          "video/x-raw,width=48,height=64 ! fakesink"),
      "*becomes 64x48*takes 48x64*");
}

static void
note_direction (GObject *element, GParamSpec *pspec, GString *seen)
{
  gint direction;

  g_object_get (element, "active-direction", &direction, NULL);
  g_string_append_printf (seen, "%d", direction);
}

TEST (tags, active_direction_notifies_of_each_change, ON_ALL)
{
  g_autoptr (GString) seen = g_string_new (NULL);
  g_autoptr (Rig) rig = rig_new ("cudarotate video-direction=auto");

  g_signal_connect (rig->element, "notify::active-direction",
      G_CALLBACK (note_direction), seen);
  push_tag (rig, GST_TAG_SCOPE_STREAM, "rotate-90");
  push_tag (rig, GST_TAG_SCOPE_STREAM, "rotate-90");
  push_tag (rig, GST_TAG_SCOPE_STREAM, "rotate-270");
  rig_set (rig, "video-direction", "180");
  rig_set (rig, "video-direction", "auto");
  push_tag (rig, GST_TAG_SCOPE_STREAM, NULL);
  g_assert_cmpstr (seen->str, ==, "13230");
}
