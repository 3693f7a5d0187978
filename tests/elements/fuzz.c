/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Random caps, properties, events and state changes on one long-lived element.
 * Each frame must equal that of a fresh element on the CPU. */
#include <gst/app/gstappsink.h>

#include "support/compare.h"
#include "support/elements.h"

/* Crops are chosen for this size, and so leave something of any larger. */
#define SMALLEST 14

typedef struct
{
  Rig *rig;
  gboolean makes_tensors;
  Recipe recipe;
  gboolean follows_tag;
  GstVideoOrientationMethod tagged;
  GstVideoInfo info;
  gchar *downstream;
  gchar *tensor; /* cudatensor's own properties, as in a launch line */
  gint batch;
} Session;

static void
change_properties (Session *session)
{
  static const gchar *const scaling[] = { "fit", "fill", "stretch", "crop-fit",
    "auto" };
  GstVideoInfo smallest = video_info (GST_VIDEO_FORMAT_RGB, SMALLEST, SMALLEST);
  Recipe *recipe = &session->recipe;

  *recipe = random_recipe ();
  if (g_test_rand_bit ())
    recipe->angle = 90 * random_int (-1, 1);
  if (random_int (0, 3) == 0)
    *recipe = RECIPE ();
  if (random_int (0, 2) == 0)
    randomize_framing (recipe, &smallest);
  for (gint side = 0; side < 4; side++) {
    if (MIN (session->info.width, session->info.height) < SMALLEST)
      recipe->crop[side] = 0;
    else if (recipe->crop[side])
      recipe->crop[side] += random_int (-1, 1);
  }
  if (random_int (0, 3) == 0)
    randomize_bend (recipe);
  /* Only these can meet a fixed size. */
  if (strstr (session->downstream, "width"))
    recipe->canvas = random_item (scaling);

  recipe_apply (recipe, session->rig->element);
  session->follows_tag = random_int (0, 3) == 0;
  if (session->follows_tag)
    rig_set (session->rig, "video-direction", "auto");
}

/* Some of these are read only at the start. */
static void
change_tensor (Session *session)
{
  static const gchar *const types[] = { "float32", "float16", "uint8" };
  gint side = g_test_rand_bit () ? random_int (1, 30) : 0;
  const gchar *type = random_item (types),
              *layout = g_test_rand_bit () ? "nchw" : "nhwc";

  session->batch = side ? random_int (0, 3) : 0;
  g_free (session->tensor);
  session->tensor =
      g_strdup_printf ("type=%s layout=%s max-regions=%d width=%d height=%d "
                       "channel-order=%s mean=<0.%d,0.5,0.1>",
          type, layout, session->batch, side, side ? 17 : 0,
          side % 2 ? "bgr" : "rgb", side);
  set_properties (session->rig->element, session->tensor);
}

static void
change_input (Session *session)
{
  const gint *crop = session->recipe.crop;
  gint least = crop[0] || crop[1] || crop[2] || crop[3] ? SMALLEST : 1;
  gint width = random_int (least, 70), height = random_int (least, 70);

  session->info = random_video_info (random_format (FALSE), width, height);
  session->info.par_n = random_int (1, 2);
  if (random_int (0, 3) == 0) {
    GstVideoInfo woven = session->info;

    /* Interlaced 4:2:0 has another layout. */
    gst_video_info_set_interlaced_format (&session->info, woven.finfo->format,
        random_int (GST_VIDEO_INTERLACE_MODE_INTERLEAVED,
            GST_VIDEO_INTERLACE_MODE_MIXED),
        width, height);
    session->info.colorimetry = woven.colorimetry;
    session->info.chroma_site = woven.chroma_site;
  }
  rig_set_input (session->rig, &session->info);
}

static void
change_downstream (Session *session)
{
  gboolean cuda = target != ON_CPU && random_int (0, 2) == 0;
  GString *caps =
      g_string_new (session->makes_tensors ? "other/tensors" : "video/x-raw");

  if (cuda)
    g_string_append (caps, "(memory:CUDAMemory)");
  if (!session->makes_tensors && g_test_rand_bit ())
    g_string_append_printf (
        caps, ",format=%s", gst_video_format_to_string (random_format (cuda)));
  if (!session->makes_tensors && random_int (0, 2) == 0)
    g_string_append (caps, ",width=50,height=36");
  g_free (session->downstream);
  session->downstream = g_string_free (caps, FALSE);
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
  GstState state = random_int (GST_STATE_NULL, GST_STATE_PAUSED);

  gst_element_set_state (session->rig->element, state);
  if (session->makes_tensors && state < GST_STATE_PAUSED)
    change_tensor (session);
  g_object_set (session->rig->element, "n-threads", random_int (0, 3), NULL);
  share_context (session->rig->element);
  gst_harness_play (session->rig->harness);
  gst_harness_push_event (
      session->rig->harness, gst_event_new_stream_start (stream_id));
  session->tagged = GST_VIDEO_ORIENTATION_IDENTITY;
  change_input (session);
}

static GstBuffer *
new_frame (const Session *session)
{
  g_autoptr (Picture) noise = picture_new_noise (&session->info, TRUE);
  GstBuffer *frame = picture_to_buffer (noise);

  /* A fresh element has no previous frame to deinterlace by. */
  if (GST_VIDEO_INFO_IS_INTERLACED (&session->info))
    GST_BUFFER_FLAG_SET (frame,
        GST_BUFFER_FLAG_DISCONT |
            (g_test_rand_bit () ? GST_VIDEO_BUFFER_FLAG_INTERLACED : 0));
  for (gint n = random_int (0, 4); n > 0; n--) {
    GstVideoRectangle box = { .x = random_int (0, 40) };

    box.y = random_int (0, 40);
    box.w = random_int (0, 40);
    box.h = random_int (0, 40);
    add_region (frame, n, box);
  }
  return frame;
}

static GPtrArray *
samples_for (Rig *rig, GstBuffer *frame)
{
  GPtrArray *samples =
      g_ptr_array_new_with_free_func ((GDestroyNotify) gst_sample_unref);
  GstFlowReturn flow = gst_harness_push (rig->harness, gst_buffer_ref (frame));
  g_autoptr (GstCaps) caps = gst_pad_get_current_caps (rig->harness->sinkpad);
  GstBuffer *output;

  g_assert_cmpint (flow, ==, GST_FLOW_OK);
  while ((output = gst_harness_try_pull (rig->harness))) {
    g_ptr_array_add (samples, gst_sample_new (output, caps, NULL, NULL));
    gst_buffer_unref (output);
  }
  return samples;
}

static void
check_frame (Session *session)
{
  g_autoptr (GstBuffer) frame = new_frame (session);
  g_autoptr (GstCaps) caps = gst_video_info_to_caps (&session->info);
  g_autofree gchar *properties = NULL, *input = gst_caps_to_string (caps);
  g_autoptr (GPtrArray) result = NULL, expected = NULL;
  Recipe recipe = session->recipe;
  g_autoptr (Rig) fresh = NULL;

  recipe.direction = session->follows_tag ? session->tagged : recipe.direction;
  properties = recipe_properties (&recipe);
  g_info ("%s to %s: %s %s", input, session->downstream, session->tensor,
      properties);
  fresh = rig_new ("%s backend=cpu n-threads=1 %s %s",
      session->makes_tensors ? "cudatensor" : "cudarotate", session->tensor,
      properties);
  gst_harness_set_sink_caps_str (fresh->harness, session->downstream);
  rig_set_input (fresh, &session->info);
  result = samples_for (session->rig, frame);
  expected = samples_for (fresh, frame);
  /* A frame without boxes makes no batch. */
  if (session->batch == 0 || result->len > 0 || expected->len > 0)
    assert_same_frames (result, expected);
}

static void
ask_questions (Session *session)
{
  g_autoptr (GstCaps) caps = gst_video_info_to_caps (&session->info);
  g_autoptr (GstQuery) query = gst_query_new_allocation (caps, TRUE);

  /* A frame settles the caps that the query is about. */
  check_frame (session);
  gst_pad_peer_query (session->rig->harness->srcpad, query);
  gst_harness_push_upstream_event (
      session->rig->harness, gst_navigation_event_new_mouse_move (1, 2, 0));
}

static void
fuzz_transform (gboolean makes_tensors)
{
  static void (*const steps[]) (Session *) = { change_properties,
    change_properties, change_input, change_downstream, send_tag, flush,
    restart, ask_questions, check_frame, check_frame, check_frame,
    check_frame };
  g_autoptr (Rig) rig =
      rig_new ("%s backend=%s", makes_tensors ? "cudatensor" : "cudarotate",
          g_test_rand_bit () ? "auto" : target_backend ());
  Session session = { rig, makes_tensors, RECIPE (), .tensor = g_strdup ("") };

  change_downstream (&session);
  change_input (&session);
  for (gint step = 0; step < 150; step++)
    random_item (steps) (&session);
  g_assert_cmpuint (count_messages (rig->bus, GST_MESSAGE_ERROR, ""), ==, 0);
  g_free (session.downstream);
  g_free (session.tensor);
}

TEST (fuzz, any_sequence_gives_right_frames, ON_ALL)
{
  for (gint i = 0; i < rounds (10); i++)
    fuzz_transform (FALSE);
}

TEST (fuzz, any_sequence_gives_right_tensors, ON_ALL)
{
  for (gint i = 0; i < rounds (6); i++)
    fuzz_transform (TRUE);
}

#define SOURCE_LINE \
  "cudatrianglesrc name=source %s ! capsfilter name=filter caps=\"%s\" ! " \
  "appsink name=sink sync=false max-buffers=1 enable-last-sample=false"

static GstSample *
pull (GstElement *pipeline)
{
  g_autoptr (GstElement) sink =
      gst_bin_get_by_name (GST_BIN (pipeline), "sink");
  GstSample *sample =
      gst_app_sink_try_pull_sample (GST_APP_SINK (sink), 120 * GST_SECOND);

  g_assert_nonnull (sample);
  return sample;
}

static void
play_from (GstElement *pipeline, GstClockTime time)
{
  gst_element_set_state (pipeline, GST_STATE_PLAYING);
  gst_element_get_state (pipeline, NULL, NULL, GST_CLOCK_TIME_NONE);
  g_assert_true (gst_element_seek_simple (pipeline, GST_FORMAT_TIME,
      GST_SEEK_FLAG_FLUSH | GST_SEEK_FLAG_ACCURATE, (gint64) time));
}

static void
check_drawing (GstSample *sample, const gchar *properties, const gchar *caps)
{
  g_autofree gchar *on_cpu = g_strconcat ("backend=cpu ", properties, NULL);
  g_autoptr (GstElement) fresh = pipeline_new (SOURCE_LINE, on_cpu, caps);
  g_autoptr (Picture) drawn = sample_picture (sample), expected = NULL;
  g_autoptr (GstSample) reference = NULL;

  play_from (fresh, GST_BUFFER_PTS (gst_sample_get_buffer (sample)));
  reference = pull (fresh);
  expected = sample_picture (reference);
  assert_pictures_equal (drawn, expected);
  gst_element_set_state (fresh, GST_STATE_NULL);
}

TEST (fuzz, any_sequence_gives_right_triangles, ON_ALL)
{
  static const gchar *const formats[] = { "RGBA", "RGB", "NV12" };
  g_autoptr (GstElement) pipeline = pipeline_new (
      SOURCE_LINE, "@", "video/x-raw,width=8,height=8,framerate=25/1");
  g_autoptr (GstElement)
      source = gst_bin_get_by_name (GST_BIN (pipeline), "source"),
      filter = gst_bin_get_by_name (GST_BIN (pipeline), "filter");

  play_from (pipeline, 0);
  for (gint step = 0; step < rounds (40); step++) {
    gint count = random_int (0, 40), width = random_int (1, 90),
         height = random_int (1, 90);
    gboolean cuda = target != ON_CPU && g_test_rand_bit ();
    g_autofree gchar *properties =
        g_strdup_printf ("count=%d seed=%d marker=%s", count,
            random_int (0, 1000), count % 2 ? "true" : "false");
    g_autofree gchar *caps = g_strdup_printf (
        "%s,format=%s,width=%d,height=%d,framerate=25/1",
        cuda ? CUDA_CAPS : "video/x-raw", random_item (formats), width, height);
    g_autoptr (GstSample) sample = NULL;

    if (random_int (0, 3) == 0)
      gst_element_set_state (
          pipeline, random_int (GST_STATE_READY, GST_STATE_PAUSED));
    set_properties (source, properties);
    gst_util_set_object_arg (G_OBJECT (filter), "caps", caps);
    gst_element_set_state (pipeline, GST_STATE_PLAYING);
    if (random_int (0, 3) == 0)
      play_from (pipeline, random_int (0, 1000) * GST_SECOND / 25);
    /* Frames from before the change are still on their way. */
    for (gint i = 0; i < 4; i++)
      gst_sample_unref (pull (pipeline));
    sample = pull (pipeline);
    check_drawing (sample, properties, caps);
  }
  gst_element_set_state (pipeline, GST_STATE_NULL);
}
