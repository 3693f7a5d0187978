/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* canvas=auto, upright tensors, and the work that neighbours keep. */
#include "support/elements.h"

#define SOURCE \
  "videotestsrc num-buffers=1 ! video/x-raw,format=I420,width=64,height=48"

static void
assert_same_pipelines (const gchar *actual, const gchar *expected)
{
  g_autoptr (GPtrArray)
      ours = pipeline_collect (pipeline_new ("%s ! appsink name=sink", actual)),
      theirs =
          pipeline_collect (pipeline_new ("%s ! appsink name=sink", expected));

  assert_same_frames (ours, theirs);
}

TEST (defaults, auto_is_keep_where_that_negotiates_and_else_fit, ON_ALL)
{
  static const gchar *const cases[][2] = { { "", "keep" },
    { ",width=48,height=64", "keep" }, { ",width=[8,64]", "keep" },
    { ",format=GRAY8;video/x-raw,width=20", "keep" }, { ",width=24", "fit" },
    { ",width=64,height=48", "fit" }, { ",width=[8,16],format=RGB", "fit" },
    { ",width=48,height=64,pixel-aspect-ratio=2/1", "fit" } };

  for (guint i = 0; i < G_N_ELEMENTS (cases); i++) {
#define LINE \
  SOURCE ",pixel-aspect-ratio=1/1 ! cudarotate @ video-direction=90r " \
         "angle=9 center-x=0.2 %s%s ! video/x-raw%s"
    g_autofree gchar *actual = g_strdup_printf (LINE, "", "", cases[i][0]),
                     *expected = g_strdup_printf (
                         LINE, "canvas=", cases[i][1], cases[i][0]);

    assert_same_pipelines (actual, expected);
  }
}

TEST (defaults, a_scaler_before_or_after_still_scales, ON_ALL)
{
#define SMALL " ! video/x-raw,width=24,height=32"
#define TURN " ! cudarotate @ video-direction=90r"
  assert_same_pipelines (SOURCE " ! videoscale ! queue" TURN SMALL,
      SOURCE " ! videoscale ! video/x-raw,width=32,height=24" TURN);
  assert_same_pipelines (SOURCE TURN " ! videoscale" SMALL,
      SOURCE TURN " ! video/x-raw,width=48,height=64 ! videoscale" SMALL);
}

TEST (defaults, another_size_links_in_any_order, ON_ALL)
{
  g_autoptr (Rig) rig = rig_new ("cudarotate");
  g_autoptr (GstCaps) offered = NULL,
                      other = gst_caps_from_string (
                          "video/x-raw,width=64,interlace-mode=mixed");

  gst_harness_set_sink_caps_str (
      rig->harness, "video/x-raw,width=8,height=8,interlace-mode=progressive");
  offered = gst_pad_peer_query_caps (rig->harness->srcpad, NULL);
  g_assert_true (gst_caps_can_intersect (offered, other));
}

TEST (defaults, a_turn_before_a_sink_of_one_size_is_fitted, ON_ALL)
{
  g_autoptr (Rig) rig = rig_new ("cudarotate interpolation=nearest");

  gst_harness_set_sink_caps_str (rig->harness, "video/x-raw,width=3,height=2");
  g_assert_cmpstr (rig_run_r (rig), ==, "123/456");
  set_properties (rig->element, "method=clockwise background=0xff2e2e2e");
  g_assert_true (g_pattern_match_simple (".?./.?.", rig_run_r (rig)));
  rig_set (rig, "method", "rotate-180");
  g_assert_cmpstr (rig_run_r (rig), ==, "654/321");
}

TEST (defaults, tensors_follow_the_orientation_tag, ON_ALL)
{
#define TAGGED SOURCE " ! taginject tags=image-orientation=rotate-90 ! "
  assert_same_pipelines (TAGGED "cudatensor @ width=24 height=32",
      SOURCE " ! cudatensor @ width=24 height=32 video-direction=90r");
  assert_same_pipelines (
      TAGGED "cudatensor @ video-direction=identity", SOURCE " ! cudatensor @");
}
