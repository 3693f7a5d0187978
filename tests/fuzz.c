/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Random caps, properties, events and state changes on one long-lived element.
 * Each frame must equal that of a fresh element on the CPU. */
#include "support/rig.h"

typedef struct
{
  Rig *rig;
  Recipe recipe;
  gboolean follows_tag;
  GstVideoOrientationMethod tagged;
  GstVideoInfo info;
  const gchar *downstream;
} Session;

static void
change_properties (Session *session)
{
  Recipe *recipe = &session->recipe;
  g_autofree gchar *properties = NULL;
  g_auto (GStrv) words = NULL;

  *recipe = random_recipe ();
  if (g_test_rand_bit ())
    recipe->angle = 90 * random_int (-1, 1);
  if (random_int (0, 3) == 0)
    *recipe = RECIPE ();
  /* Only these two can meet a fixed size. */
  if (strstr (session->downstream, "width"))
    recipe->canvas = g_test_rand_bit () ? "fit" : "fill";

  properties = recipe_properties (recipe);
  words = g_strsplit_set (properties, " =", -1);
  for (gint i = 0; words[i]; i += 2)
    rig_set (session->rig, words[i], words[i + 1]);
  session->follows_tag = random_int (0, 3) == 0;
  if (session->follows_tag)
    rig_set (session->rig, "video-direction", "auto");
}

static void
change_input (Session *session)
{
  GstVideoFormat format =
      random_format (strstr (session->downstream, "CUDA") != NULL);
  gint width = random_int (1, 70), height = random_int (1, 70);

  session->info = video_info (format, width, height);
  session->info.par_n = random_int (1, 2);
  if (random_int (0, 5) == 0 && height % 4 == 0)
    session->info.interlace_mode = GST_VIDEO_INTERLACE_MODE_MIXED;
  rig_set_input (session->rig, &session->info);
}

static void
change_downstream (Session *session)
{
  static const gchar *const choices[] = { "video/x-raw",
    "video/x-raw,width=50,height=36", CUDA_CAPS "; video/x-raw" };

  session->downstream = choices[random_int (0, target == ON_CPU ? 1 : 2)];
  gst_harness_set_sink_caps_str (session->rig->harness, session->downstream);
  change_properties (session);
}

static void
send_tag (Session *session)
{
  static const gchar *const tags[] = { "rotate-0", "rotate-90", "rotate-180",
    "rotate-270", "flip-rotate-0" };

  session->tagged = random_int (0, 4);
  gst_harness_push_event (session->rig->harness,
      gst_event_new_tag (gst_tag_list_new (
          GST_TAG_IMAGE_ORIENTATION, tags[session->tagged], NULL)));
}

static void
flush (Session *session)
{
  GstSegment segment;

  gst_segment_init (&segment, GST_FORMAT_TIME);
  gst_harness_push_event (session->rig->harness, gst_event_new_flush_start ());
  gst_harness_push_event (
      session->rig->harness, gst_event_new_flush_stop (TRUE));
  gst_harness_push_event (
      session->rig->harness, gst_event_new_segment (&segment));
}

static void
restart (Session *session)
{
  g_autofree gchar *stream_id = g_strdup_printf ("%d", g_test_rand_int ());

  gst_element_set_state (
      session->rig->element, random_int (GST_STATE_NULL, GST_STATE_PAUSED));
  g_object_set (session->rig->element, "n-threads", random_int (0, 3), NULL);
  share_context (session->rig->element);
  gst_harness_play (session->rig->harness);
  gst_harness_push_event (
      session->rig->harness, gst_event_new_stream_start (stream_id));
  session->tagged = GST_VIDEO_ORIENTATION_IDENTITY;
  change_input (session);
}

static void
ask_for_a_pool (Session *session)
{
  g_autoptr (GstCaps) caps = gst_video_info_to_caps (&session->info);
  g_autoptr (GstQuery) query = gst_query_new_allocation (caps, TRUE);

  /* A frame settles the caps that the query is about. */
  g_autoptr (Picture) black = picture_new (&session->info);

  picture_free (rig_run (session->rig, black));
  gst_pad_peer_query (session->rig->harness->srcpad, query);
  gst_harness_push_upstream_event (
      session->rig->harness, gst_navigation_event_new_mouse_move (1, 2, 0));
}

static void
check_frame (Session *session)
{
  g_autoptr (Picture) input = picture_new_noise (&session->info, TRUE),
                      result = rig_run (session->rig, input), expected = NULL;
  Recipe recipe = session->recipe;
  g_autofree gchar *properties = NULL;
  g_autoptr (Rig) fresh = NULL;

  recipe.direction = session->follows_tag ? session->tagged : recipe.direction;
  properties = recipe_properties (&recipe);
  fresh = rig_new ("cudarotate backend=cpu n-threads=1 %s", properties);
  gst_harness_set_sink_caps_str (fresh->harness, session->downstream);
  expected = rig_run (fresh, input);
  assert_pictures_equal (result, expected);
}

TEST (fuzz, any_sequence_gives_right_frames, ON_ALL)
{
  static void (*const steps[]) (Session *) = { change_properties,
    change_properties, change_input, change_downstream, send_tag, flush,
    restart, ask_for_a_pool, check_frame, check_frame, check_frame,
    check_frame };

  for (gint i = 0; i < rounds (10); i++) {
    g_autoptr (Rig) rig = rig_new ("cudarotate backend=%s",
        g_test_rand_bit () ? "auto" : target_backend ());
    Session session = { .rig = rig, .recipe = RECIPE () };

    change_downstream (&session);
    change_input (&session);
    for (gint step = 0; step < 150; step++)
      random_item (steps) (&session);
    g_assert_cmpuint (count_messages (rig->bus, GST_MESSAGE_ERROR, ""), ==, 0);
  }
}
