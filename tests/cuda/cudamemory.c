/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Frames in CUDA memory: formats, contexts and pools. */
#include "support/device.h"

TEST (cudamemory, every_format_turns_between_upload_and_download, ON_CUDA)
{
  g_autoptr (Rig) rig =
      rig_new_chain ("cudaupload ! " CUDA_CAPS
                     " ! cudarotate name=it ! " CUDA_CAPS " ! cudadownload");

  gst_harness_set_sink_caps_str (rig->harness, "video/x-raw");
  for (const GstVideoFormat *format = template_formats (TRUE); *format;
       format++) {
    /* An odd width makes an odd height, at which the allocator has faults.
     * But cudaupload itself cuts an odd row of packed 4:2:2 short. */
    GstVideoInfo info = video_info (*format,
        *format == GST_VIDEO_FORMAT_YUY2 || *format == GST_VIDEO_FORMAT_UYVY
            ? 302
            : 301,
        34);
    g_autoptr (Picture) input = picture_new_noise (&info, TRUE);
    g_autoptr (GstCaps) caps = cuda_caps (&info);
    g_autoptr (GstElementFactory) upload =
        gst_element_factory_find ("cudaupload");

    if (!gst_element_factory_can_src_all_caps (upload, caps))
      continue;
    rig_set_input (rig, &info);
    for (gint direction = 1; direction < 4; direction++) {
      g_autoptr (Picture) expected = oracle_turn (input, direction),
                          result = NULL;

      g_object_set (rig->element, "video-direction", direction, NULL);
      result = rig_run (rig, input);
      assert_pictures_equal (result, expected);
    }
  }
}

/* Here the CPU maps the output, which is where a split row would lose V. */
TEST (cudamemory, every_format_can_be_read_at_an_odd_height, ON_CUDA)
{
  g_autoptr (Rig) rig = rig_new ("cudarotate video-direction=90l");

  gst_harness_set_sink_caps_str (rig->harness, CUDA_CAPS);
  for (const GstVideoFormat *format = template_formats (TRUE); *format;
       format++) {
    GstVideoInfo info = video_info (*format, 5, 300);
    g_autoptr (Picture) input = picture_new_noise (&info, TRUE),
                        expected =
                            oracle_turn (input, GST_VIDEO_ORIENTATION_90L),
                        result = NULL;

    rig_set_input (rig, &info);
    result = rig_run (rig, input);
    assert_pictures_equal (result, expected);
  }
}

TEST (cudamemory, faulty_layouts_from_upstream_never_give_wrong_pixels, ON_CUDA)
{
  for (gint i = 0; i < 4; i++) {
    GstVideoInfo info = video_info (
        i % 2 ? GST_VIDEO_FORMAT_NV21 : GST_VIDEO_FORMAT_I420, 300, 5);
    g_autoptr (Picture) input = picture_new_noise (&info, FALSE),
                        expected =
                            oracle_turn (input, GST_VIDEO_ORIENTATION_180),
                        result = NULL;
    g_autoptr (Producer) producer = producer_new (&info, 0, NULL);
    g_autoptr (Rig) rig = rig_new (
        "cudarotate video-direction=180 backend=%s", i / 2 ? "cpu" : "cuda");
    GstBuffer *buffer = producer_acquire (producer);

    gst_harness_set_caps (
        rig->harness, cuda_caps (&info), gst_caps_from_string ("video/x-raw"));
    if (i % 2 && HAS_STREAMS) {
      g_assert_cmpint (
          gst_harness_push (rig->harness, buffer), ==, GST_FLOW_ERROR);
      g_assert_cmpuint (
          count_messages (rig->bus, GST_MESSAGE_ERROR, "Plane 1 lies outside"),
          ==, 1);
      continue;
    }
    picture_write (input, buffer);
    result = rig_run_buffer (rig, buffer);
    assert_pictures_equal (result, expected);
  }
}

TEST (cudamemory, all_pairings_of_memory_give_the_cpus_bytes, ON_CUDA)
{
  static const gchar *const jobs[] = { "", "video-direction=90r",
    "video-direction=horiz", "angle=12" };

  for (gint i = 0; i < 32; i++) {
    const gchar *line = "videotestsrc num-buffers=2 pattern=ball ! "
                        "video/x-raw,format=NV12,width=150,height=70 ! %s "
                        "cudarotate %s %s ! %s appsink name=sink";
    g_autoptr (GPtrArray) expected = pipeline_collect (
        pipeline_new (line, "", "backend=cpu", jobs[i % 4], ""));
    g_autoptr (GPtrArray) result = pipeline_collect (
        pipeline_new (line, i & 4 ? "cudaupload ! " CUDA_CAPS " !" : "",
            i & 16 ? "backend=cpu" : "@", jobs[i % 4],
            i & 8 ? CUDA_CAPS " !" : "video/x-raw !"));

    assert_same_frames (result, expected);
  }
}

/* Large enough to arrive in bands. Each frame differs from the one that it
 * replaces in staging. */
TEST (cudamemory, host_frames_resampled_in_bands_give_the_cpus_bytes, ON_CUDA)
{
  static const gchar small[] = "video/x-raw,width=200,height=120";
  static const struct
  {
    const gchar *format, *element, *output;
  } cases[] = {
    { "RGB", "cudarotate angle=37", small },
    { "YUY2", "cudarotate angle=-100 border=wrap", small },
    { "A420", "cudarotate angle=172 border=mirror", small },
    { "NV12", "cudatensor video-direction=90r width=200 height=120",
        "other/tensors" },
  };

  for (guint i = 0; i < 2 * G_N_ELEMENTS (cases); i++) {
    const gchar *line =
        "videotestsrc num-buffers=2 pattern=zone-plate kx2=90 ky2=70 kt=60 ! "
        "video/x-raw,format=%s,width=2560,height=2304 ! "
        "identity drop-allocation=%d ! %s canvas=fit interpolation=nearest "
        "%s ! %s ! appsink name=sink";
    g_autoptr (GPtrArray) expected =
        pipeline_collect (pipeline_new (line, cases[i / 2].format, i % 2,
            cases[i / 2].element, "backend=cpu", cases[i / 2].output));
    StandinCounts before = driver_counts ();
    g_autoptr (GPtrArray) result =
        pipeline_collect (pipeline_new (line, cases[i / 2].format, i % 2,
            cases[i / 2].element, "@", cases[i / 2].output));

    assert_same_frames (result, expected);
    if (target == ON_STANDIN) {
      const StandinCounts after = driver_counts ();
      GstVideoFormat format =
          gst_video_format_from_string (cases[i / 2].format);
      guint planes = gst_video_format_get_info (format)->n_planes;
      long launches =
          after.calls[STANDIN_LAUNCH] - before.calls[STANDIN_LAUNCH];

      g_assert_cmpint (
          after.calls[STANDIN_UPLOAD] - before.calls[STANDIN_UPLOAD], >,
          planes * result->len);
      g_assert_cmpint (launches, >, result->len);
    }
  }
}

/* The source's slow kernel lets the others queue up, and each of them begins
 * where the one before it ends. */
TEST (cudamemory, kernels_that_start_early_see_whole_frames, ON_GPU)
{
  const gchar *line =
      "cudatrianglesrc num-buffers=8 count=600 %1$s ! "
      "%2$s,format=RGBA,width=1920,height=1080 ! "
      "cudarotate %1$s video-direction=180 ! "
      "cudarotate %1$s video-direction=ur-ll ! "
      "cudarotate %1$s angle=179 ! "
      "cudarotate %1$s video-direction=vert ! "
      "cudarotate %1$s video-direction=90r ! %2$s ! appsink name=sink";
  g_autoptr (GPtrArray) expected =
      pipeline_collect (pipeline_new (line, "backend=cpu", "video/x-raw"));
  g_autoptr (GPtrArray) result =
      pipeline_collect (pipeline_new (line, "backend=cuda", CUDA_CAPS));

  assert_same_frames (result, expected);
}

static void
assert_turns (
    Rig *rig, GstBuffer *buffer, const Picture *input, Producer *output_context)
{
  g_autoptr (GstBuffer) output = rig_process (rig, buffer);
  g_autoptr (Picture) expected = oracle_turn (input, GST_VIDEO_ORIENTATION_90R),
                      result = picture_read (output, &expected->info);

  assert_pictures_equal (result, expected);
  g_assert_true (!output_context || in_context_of (output, output_context));
}

TEST (cudamemory, any_memory_may_arrive_under_any_caps, ON_CUDA)
{
  GstVideoInfo info = video_info (GST_VIDEO_FORMAT_RGBA, 40, 30);
  g_autoptr (Picture) input = picture_new_noise (&info, TRUE);
  g_autoptr (Producer) first = producer_new (&info, 0, NULL),
                       second = producer_new (&info, 0, NULL);

  for (gint cuda = 0; cuda < 2; cuda++) {
    g_autoptr (Rig) rig =
        rig_new ("cudarotate backend=auto video-direction=90r");
    gint active;

    gst_harness_set_src_caps (rig->harness,
        cuda ? cuda_caps (&info) : gst_video_info_to_caps (&info));
    assert_turns (rig, picture_to_buffer (input), input, NULL);
    assert_turns (
        rig, producer_make (first, input), input, cuda ? first : NULL);
    assert_turns (
        rig, producer_make (second, input), input, cuda ? second : NULL);
    g_object_get (rig->element, "active-backend", &active, NULL);
    g_assert_cmpint (active, ==, 1);
    assert_turns (rig, picture_to_buffer (input), input, NULL);
    assert_turns (
        rig, producer_make (first, input), input, cuda ? first : NULL);
  }
}

TEST (cudamemory, a_chosen_device_keeps_its_context, ON_STANDIN)
{
  GstVideoInfo info = video_info (GST_VIDEO_FORMAT_NV12, 40, 30);
  g_autoptr (Picture) input = picture_new_noise (&info, FALSE);
  g_autoptr (Producer) other = producer_new (&info, 0, NULL),
                       same = producer_new (&info, 1, NULL);
  g_autoptr (Rig) rig =
      rig_new ("cudarotate cuda-device-id=1 video-direction=90r");
  g_autoptr (GstBuffer) output = NULL;

  gst_harness_set_src_caps (rig->harness, cuda_caps (&info));
  assert_turns (rig, producer_make (other, input), input, NULL);
  output = rig_process (rig, producer_make (other, input));
  g_assert_false (in_context_of (output, other));
  assert_turns (rig, producer_make (same, input), input, same);
}

static GstPadProbeReturn
limit_pool (GstPad *pad, GstPadProbeInfo *info, gpointer unused)
{
  GstQuery *query = GST_PAD_PROBE_INFO_QUERY (info);
  GstBufferPool *pool = NULL;
  guint size = 0;

  if (GST_QUERY_TYPE (query) != GST_QUERY_ALLOCATION)
    return GST_PAD_PROBE_OK;
  if (gst_query_get_n_allocation_pools (query) == 0)
    gst_query_add_allocation_pool (query, NULL, 0, 0, 0);
  gst_query_parse_nth_allocation_pool (query, 0, &pool, &size, NULL, NULL);
  gst_query_set_nth_allocation_pool (query, 0, pool, size, 4, 4);
  gst_clear_object (&pool);
  return GST_PAD_PROBE_OK;
}

static GstPadProbeReturn
turn_the_middle_third (GstPad *pad, GstPadProbeInfo *info, gpointer element)
{
  g_object_set (element, "video-direction",
      GST_BUFFER_OFFSET (GST_PAD_PROBE_INFO_BUFFER (info)) / 100 == 1
          ? GST_VIDEO_ORIENTATION_180
          : 0,
      NULL);
  return GST_PAD_PROBE_OK;
}

TEST (cudamemory, a_live_source_with_four_buffers_never_stalls, ON_CUDA)
{
  GstElement *pipeline = pipeline_new (
      "cudatrianglesrc name=source count=2 is-live=true num-buffers=300 "
      "! " CUDA_CAPS ",width=32,height=16,framerate=1000/1 ! cudarotate "
      "name=it ! queue ! cudadownload ! appsink name=sink");
  g_autoptr (GstElement)
      source = gst_bin_get_by_name (GST_BIN (pipeline), "source"),
      element = gst_bin_get_by_name (GST_BIN (pipeline), "it");
  g_autoptr (GPtrArray) samples = NULL;

  gst_pad_add_probe (source->srcpads->data,
      GST_PAD_PROBE_TYPE_QUERY_DOWNSTREAM | GST_PAD_PROBE_TYPE_PULL, limit_pool,
      NULL, NULL);
  gst_pad_add_probe (source->srcpads->data, GST_PAD_PROBE_TYPE_BUFFER,
      turn_the_middle_third, element, NULL);
  samples = pipeline_collect (pipeline);
  g_assert_cmpuint (samples->len, ==, 300);
}

TEST (cudamemory, works_between_two_cudaconvertscales, ON_GPU)
{
  const gchar *line =
      "videotestsrc num-buffers=3 ! video/x-raw,format=NV12 ! cudaupload ! "
      "cudaconvertscale ! " CUDA_CAPS ",format=RGBA,width=200,height=100 "
      "! %s video-direction=90r ! cudaupload ! cudaconvertscale ! " CUDA_CAPS
      ",format=BGRA ! cudadownload ! video/x-raw ! appsink name=sink";
  g_autoptr (GstElementFactory) factory =
      gst_element_factory_find ("cudaconvertscale");
  g_autoptr (GPtrArray) expected = NULL, result = NULL;

  if (!factory) {
    g_test_skip ("cudaconvertscale is not installed");
    return;
  }
  expected = pipeline_collect (pipeline_new (line, "cudadownload ! videoflip"));
  result = pipeline_collect (pipeline_new (line, "cudarotate"));
  assert_same_frames (result, expected);
}
