/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Caps: what is carried over, what is offered, and what a refusal says. */
#include "support/elements.h"
#include "support/files.h"

#define SOURCE "videotestsrc num-buffers=3 "

static void
check_output (const gchar *properties, const gchar *downstream,
    const gchar *input, const gchar *expected)
{
  g_autoptr (Rig) rig = rig_new ("cudarotate %s", properties);

  gst_harness_set_sink_caps_str (rig->harness, downstream);
  gst_buffer_unref (rig_check_caps (rig, input, expected));
}

TEST (negotiation, a_turn_keeps_implied_colorimetry_and_inverts_the_aspect,
    ON_ALL)
{
  check_output ("video-direction=90r", "video/x-raw",
      "format=I420,width=720,height=576,pixel-aspect-ratio=16/15",
      "width=576,height=720,pixel-aspect-ratio=15/"
      "16,colorimetry=bt601,chroma-site=jpeg");
  check_output ("video-direction=90r", "video/x-raw,colorimetry={bt709,bt601}",
      "format=I420,width=64,height=48", "colorimetry=bt601");
}

TEST (negotiation, hdr_fields_and_siting_are_kept, ON_ALL)
{
#define HDR \
  "colorimetry=bt2100-pq,chroma-site=mpeg2,content-light-level=(string)1000:" \
  "400," \
  "mastering-display-info=(string)35400:14600:8500:39850:6550:2300:15635:" \
  "16450:10000000:1"
  check_output ("video-direction=90l", "video/x-raw",
      "format=P010_10LE,width=64,height=48," HDR, "width=48," HDR);
}

TEST (negotiation, vertical_flips_swap_the_field_order, ON_ALL)
{
  static const struct
  {
    const gchar *direction;
    gint height;
    gboolean top_first;
  } cases[] = { { "vert", 48, FALSE }, { "180", 48, FALSE },
    { "vert", 47, TRUE }, { "horiz", 48, TRUE } };

  for (guint i = 0; i < G_N_ELEMENTS (cases); i++) {
    g_autoptr (Rig) rig =
        rig_new ("cudarotate video-direction=%s", cases[i].direction);
    g_autofree gchar *input =
        g_strdup_printf ("format=UYVY,width=64,height=%d,interlace-mode="
                         "interleaved,field-order=top-field-first",
            cases[i].height);
    g_autoptr (GstBuffer) output = rig_check_caps (rig, input,
        cases[i].top_first ? "field-order=top-field-first"
                           : "field-order=bottom-field-first");

    g_assert_cmpint (GST_BUFFER_FLAG_IS_SET (output, GST_VIDEO_BUFFER_FLAG_TFF),
        ==, cases[i].top_first);
    g_assert_cmpuint (
        count_messages (rig->bus, GST_MESSAGE_WARNING, ""), ==, 0);
  }
}

TEST (negotiation, turns_that_would_mix_fields_give_progressive, ON_ALL)
{
  for (gint i = 0; i < 2; i++) {
    g_autoptr (Rig) rig =
        rig_new ("cudarotate %s", i ? "angle=3" : "video-direction=90r");

    for (gint frame = 0; frame < 3; frame++) {
      g_autoptr (GstBuffer) output = rig_check_caps (rig,
          "format=I420,width=64,height=48,interlace-mode=interleaved,field-"
          "order=top-field-first",
          "interlace-mode=progressive");

      g_assert_false (GST_BUFFER_FLAG_IS_SET (output,
          GST_VIDEO_BUFFER_FLAG_TFF | GST_VIDEO_BUFFER_FLAG_INTERLACED));
    }
    g_assert_cmpuint (
        count_messages (rig->bus, GST_MESSAGE_WARNING, ""), ==, 0);
  }
}

TEST (negotiation, ranges_and_lists_are_swapped_for_upstream, ON_ALL)
{
  g_autoptr (Rig) rig = rig_new ("cudarotate video-direction=90r");
  g_autoptr (GstCaps) system = gst_caps_from_string ("video/x-raw"),
                      offered = NULL;
  g_autoptr (GstCaps) expected =
      gst_caps_from_string ("video/"
                            "x-raw,format=RGB,width={10,20},height=[100,200],"
                            "pixel-aspect-ratio=[1/3,1/2]");

  gst_harness_set_sink_caps_str (rig->harness,
      "video/"
      "x-raw,format=RGB,width=[100,200],height={10,20},pixel-aspect-ratio=[2/"
      "1,3/1]");
  offered = gst_caps_make_writable (
      gst_pad_peer_query_caps (rig->harness->srcpad, system));
  gst_structure_remove_field (gst_caps_get_structure (offered, 0), "framerate");
  g_assert_true (gst_structure_is_equal (gst_caps_get_structure (offered, 0),
      gst_caps_get_structure (expected, 0)));
}

TEST (negotiation, one_fixed_side_is_enough, ON_ALL)
{
  g_autoptr (GPtrArray) samples = pipeline_collect (
      pipeline_new (SOURCE "! cudarotate @ video-direction=90r ! "
                           "video/x-raw,width=100 ! appsink name=sink"));
  g_autoptr (Picture) first = sample_picture (samples->pdata[0]);

  g_assert_cmpint (first->info.width, ==, 100);
  g_assert_cmpint (first->info.height, ==, 320);
}

TEST (
    negotiation, fit_takes_the_upright_size_or_what_downstream_demands, ON_ALL)
{
  const gchar *properties = "video-direction=90r canvas=fit",
              *input = "format=NV12,width=160,height=120";

  check_output (properties, "video/x-raw,width=[16,4096],height=[16,4096]",
      input, "width=120,height=160");
  check_output (properties, "video/x-raw,width=64,height=64;video/x-raw", input,
      "width=120,height=160");
  check_output (properties, "video/x-raw,width=64,height=64", input,
      "width=64,height=64");
  check_output (
      properties, "video/x-raw,width=60", input, "width=60,height=80");
  check_output (
      properties, "video/x-raw,height=320", input, "width=240,height=320");
  check_output (properties, "video/x-raw,width=[16,100],height=[16,100]", input,
      "width=76,height=100");
}

TEST (negotiation, refusals_say_what_would_work, ON_ALL)
{
  assert_pipeline_fails (
      pipeline_new (SOURCE
          "! video/x-raw,width=64,height=48 ! cudarotate @ video-direction=90r "
          "canvas=keep ! video/x-raw,width=64,height=48 ! fakesink"),
      "*becomes 48x64*takes 64x48*canvas=fit*");
  assert_pipeline_fails (
      pipeline_new (
          SOURCE "! video/x-raw,format=RGB,width=64,height=48 ! cudarotate @ "
                 "angle=30 canvas=expand ! video/x-raw,width=64 ! fakesink"),
      "*becomes 80x74*takes 64x*canvas=fit*");
}

TEST (negotiation, a_refused_format_names_videoconvert, ON_ALL)
{
  g_autoptr (Rig) rig = rig_new ("cudarotate video-direction=180");

  gst_harness_set_sink_caps_str (rig->harness, "video/x-raw,format=v210");
  rig_set_input_r (rig);
  for (gint i = 0; i < 2; i++)
    g_assert_cmpint (
        gst_harness_push (rig->harness, gst_buffer_new_and_alloc (8)), ==,
        GST_FLOW_NOT_NEGOTIATED);
  g_assert_cmpuint (
      count_messages (rig->bus, GST_MESSAGE_ERROR, "videoconvert"), ==, 1);
}

TEST (negotiation, refusals_name_the_field, ON_ALL)
{
#define INTERLACED ",interlace-mode=interleaved,field-order=top-field-first"
  static const gchar *const cases[][4] = {
    { "", "", "interlace-mode=interleaved", "*=progressive*interlace after*" },
    { "angle=3", INTERLACED, "interlace-mode=interleaved",
        "*interlace-mode=progressive, but*" },
    { "flip=vertical", INTERLACED, "field-order=top-field-first",
        "*field-order=bottom-field-first, but*" },
    { "video-direction=90r canvas=keep", ",pixel-aspect-ratio=4/3",
        "format=RGB,pixel-aspect-ratio=1/1",
        "*pixel-aspect-ratio=3/4, but*1/1*canvas=fit*" },
    { "", ",framerate=30/1", "framerate=25/1", "*framerate=30/1, but*25/1*" },
  };

  for (guint i = 0; i < G_N_ELEMENTS (cases); i++) {
    g_autoptr (Rig) rig = rig_new ("cudarotate %s", cases[i][0]);
    g_autofree gchar *input = g_strconcat (
                         "format=UYVY,width=64,height=48", cases[i][1], NULL),
                     *downstream =
                         g_strconcat ("video/x-raw,", cases[i][2], NULL);

    gst_harness_set_sink_caps_str (rig->harness, downstream);
    rig_check_refusal (rig, input, cases[i][3]);
  }
}

TEST (negotiation, a_crop_keeps_fields_and_zoom_keeps_the_caps, ON_ALL)
{
  const gchar *input = "format=UYVY,width=64,height=48" INTERLACED;

  check_output ("crop-top=2 crop-left=3", "video/x-raw", input,
      "width=61,height=46" INTERLACED);
  check_output (
      "crop-top=1", "video/x-raw", input, "field-order=bottom-field-first");
  check_output (
      "zoom=3", "video/x-raw", input, "width=64,height=48" INTERLACED);
  check_output (
      "yaw=3", "video/x-raw", input, "width=64,interlace-mode=progressive");
}

TEST (negotiation, oversized_frames_name_the_limit, ON_ALL)
{
  long allocations = driver_counts ().calls[STANDIN_ALLOCATE];

  assert_pipeline_fails (
      pipeline_new (SOURCE "! video/x-raw,format=GRAY8,width=100000,height=2 ! "
                           "cudarotate @ video-direction=90r ! fakesink"),
      "*100000x2*16384*");
  assert_pipeline_fails (
      pipeline_new (SOURCE "! video/x-raw,format=GRAY8,width=16384,height=300 "
                           "! cudarotate @ angle=1 canvas=expand ! fakesink"),
      "*output*16384*");
  g_assert_cmpint (driver_counts ().calls[STANDIN_ALLOCATE], ==, allocations);
}

static GPtrArray *
collect_between_neighbours (const gchar *element)
{
  return pipeline_collect (pipeline_new (SOURCE
      "! video/x-raw,format=I420,width=66,height=50 ! tee name=t ! queue ! "
      "videoconvert ! %s video-direction=90l "
      "! queue ! videoconvert ! video/x-raw,format=RGB ! appsink name=sink t. "
      "! queue ! fakesink",
      element));
}

TEST (negotiation, works_between_tee_queue_and_videoconvert, ON_ALL)
{
  g_autoptr (GPtrArray) ours =
      collect_between_neighbours ("video/x-raw,format=Y444 ! cudarotate @");
  g_autoptr (GPtrArray) theirs =
      collect_between_neighbours ("video/x-raw,format=Y444 ! videoflip");

  assert_same_frames (ours, theirs);
}

static GPtrArray *
collect_from_playbin (const gchar *path, const gchar *filter)
{
  GstElement *player =
      pipeline_new ("playbin uri=file://%s flags=video+native-video", path);
  GstElement *sink =
      gst_parse_launch ("appsink name=sink caps=video/x-raw", NULL);
  g_autoptr (GstElement) element =
      pipeline_new ("%s video-direction=90r", filter);

  g_object_set (player, "video-filter", element, "video-sink", sink, NULL);
  return pipeline_collect_from (player, sink);
}

TEST (negotiation, works_after_decodebin_and_in_playbin, ON_ALL)
{
  g_autofree gchar *path = write_temporary_file ("cudarotate-XXXXXX.mov", "");
  g_autoptr (Picture) first = NULL;
  g_autoptr (GPtrArray) expected = NULL, decoded = NULL, played = NULL;

  assert_pipeline_ends (pipeline_new (SOURCE
      "! video/x-raw,format=RGB,width=96,height=64 ! pngenc "
      "! qtmux ! filesink location=%s",
      path));
  expected = pipeline_collect (
      pipeline_new ("filesrc location=%s ! decodebin ! videoflip "
                    "video-direction=90r ! appsink name=sink",
          path));
  decoded = pipeline_collect (
      pipeline_new ("filesrc location=%s ! decodebin ! cudarotate @ "
                    "video-direction=90r ! appsink name=sink",
          path));
  played = collect_from_playbin (path, "cudarotate @");
  first = sample_picture (played->pdata[0]);
  g_assert_cmpint (first->info.width, ==, 64);
  assert_same_frames (decoded, expected);
  assert_same_frames (played, expected);
  g_unlink (path);
}

TEST (negotiation, an_unlinked_output_is_no_error, ON_ALL)
{
  g_autoptr (Rig) rig = rig_new ("cudarotate video-direction=90r");
  g_autoptr (GstPad) output = gst_pad_get_peer (rig->harness->sinkpad);

  gst_pad_unlink (output, rig->harness->sinkpad);
  rig_set_input_r (rig);
  g_assert_cmpint (
      gst_harness_push (rig->harness, gst_buffer_new_and_alloc (8)), ==,
      GST_FLOW_NOT_LINKED);
  gst_pad_link (output, rig->harness->sinkpad);
  g_assert_cmpstr (rig_run_r (rig), ==, "41/52/63");
}
