/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* A missing GPU, and faults injected through the stand-in driver. */
#include "support/rig.h"

#define ALWAYS G_MAXINT
#define SOURCE \
  "videotestsrc num-buffers=4 pattern=ball ! " \
  "video/x-raw,format=NV12,width=160,height=120 ! "

static void
assert_active (GstElement *element, const gchar *nick)
{
  g_auto (GValue) value = G_VALUE_INIT;
  g_autofree gchar *active = NULL;

  g_object_get_property (G_OBJECT (element), "active-backend", &value);
  active = gst_value_serialize (&value);
  g_assert_cmpstr (active, ==, nick);
}

static void
check_no_gpu (const gchar *pattern)
{
  GstVideoInfo info = video_info (GST_VIDEO_FORMAT_RGB, 320, 240);
  g_autoptr (Picture) input = picture_new_noise (&info, FALSE);
  g_autoptr (Rig) rig = rig_new ("cudarotate backend=auto angle=3");
  g_autoptr (GstCaps) offered =
      gst_pad_peer_query_caps (rig->harness->srcpad, NULL),
                      cuda = gst_caps_from_string (CUDA_CAPS);

  picture_free (rig_run (rig, input));
  assert_active (rig->element, "cpu");
  g_assert_cmpuint (
      count_messages (rig->bus, GST_MESSAGE_WARNING | GST_MESSAGE_ERROR, ""),
      ==, 0);
  g_assert_false (gst_caps_can_intersect (offered, cuda));

  assert_pipeline_fails (
      pipeline_new (SOURCE "cudarotate backend=cuda ! fakesink"), pattern);
  assert_pipeline_fails (
      pipeline_new (SOURCE "cudatensor backend=cuda ! fakesink"), pattern);
  assert_pipeline_fails (
      pipeline_new ("cudatrianglesrc backend=cuda ! fakesink"), pattern);
}

TEST (faults, without_a_gpu_auto_is_quiet_and_cuda_says_why, ON_CPU)
{
  check_no_gpu ("No usable GPU: *");
}

/* The probe runs once in a process, so these need one of their own. */
static void
check_failed_probe (StandinCall call, const gchar *pattern)
{
  if (g_test_subprocess ()) {
    driver_fail (call, 0, ALWAYS);
    check_no_gpu (pattern);
    return;
  }
  g_test_trap_subprocess (NULL, 0, G_TEST_SUBPROCESS_INHERIT_STDERR);
  g_test_trap_assert_passed ();
}

TEST (faults, the_driver_does_not_start, ON_STANDIN)
{
  check_failed_probe (STANDIN_INIT, "*start the NVIDIA driver*");
}

TEST (faults, the_driver_finds_no_device, ON_STANDIN)
{
  check_failed_probe (STANDIN_DEVICE_COUNT, "*no CUDA device*");
}

TEST (faults, a_missing_device_is_named, ON_STANDIN)
{
  assert_pipeline_fails (
      pipeline_new (
          SOURCE "cudarotate backend=cuda cuda-device-id=7 ! fakesink"),
      "*device 7*");
}

typedef struct
{
  guint errors, warnings; /* of the first element that has any */
  gpointer troubled;
  GPtrArray *frames;
} Outcome;

static GstPadProbeReturn
keep_bytes (GstPad *pad, GstPadProbeInfo *info, gpointer frames)
{
  g_autoptr (GstCaps) caps = gst_pad_get_current_caps (pad);
  g_autoptr (GstSample) sample =
      gst_sample_new (GST_PAD_PROBE_INFO_BUFFER (info), caps, NULL, NULL);

  /* Reading CUDA memory here would use up the fault. */
  g_ptr_array_add (frames,
      gst_caps_features_contains (
          gst_caps_get_features (caps, 0), "memory:CUDAMemory")
          ? NULL
          : sample_picture (sample));
  return GST_PAD_PROBE_OK;
}

static GstBusSyncReply
count_troubles (GstBus *bus, GstMessage *message, gpointer data)
{
  Outcome *outcome = data;
  g_autoptr (GError) error = NULL;

  if (GST_MESSAGE_TYPE (message) == GST_MESSAGE_ERROR ||
      GST_MESSAGE_TYPE (message) == GST_MESSAGE_WARNING)
    gst_structure_get (gst_message_get_structure (message), "gerror",
        G_TYPE_ERROR, &error, NULL);
  if (!error || !strstr (error->message, "ould not"))
    return GST_BUS_PASS;
  if (!outcome->troubled)
    outcome->troubled = GST_MESSAGE_SRC (message);
  if (outcome->troubled == GST_MESSAGE_SRC (message))
    *(GST_MESSAGE_TYPE (message) == GST_MESSAGE_ERROR ? &outcome->errors
                                                      : &outcome->warnings) +=
        1;
  return GST_BUS_PASS;
}

static void
free_frame (gpointer frame)
{
  if (frame)
    picture_free (frame);
}

static Outcome
play (const gchar *chain, const gchar *backend)
{
  g_autofree gchar *line = g_strdup_printf (chain, backend);
  g_autoptr (GstElement)
      pipeline = pipeline_new ("%s ! fakesink name=sink", line),
      sink = gst_bin_get_by_name (GST_BIN (pipeline), "sink");
  Outcome outcome = { .frames = g_ptr_array_new_with_free_func (free_frame) };
  g_autofree gchar *error = NULL;

  gst_pad_add_probe (sink->sinkpads->data, GST_PAD_PROBE_TYPE_BUFFER,
      keep_bytes, outcome.frames, NULL);
  gst_bus_set_sync_handler (
      GST_ELEMENT_BUS (pipeline), count_troubles, &outcome, NULL);
  error = pipeline_run (pipeline);
  g_assert_cmpint (error != NULL, ==, outcome.errors > 0);
  return outcome;
}

/* Fails each such call in turn, once and from then on. `survives`: the CPU must
 * carry on. Returns how many calls there were. */
static long
fail_each (StandinCall call, const gchar *chain, const gchar *backend,
    gboolean survives)
{
  long before = driver_counts ().calls[call],
       objects = driver_counts ().live_objects;
  Outcome healthy = play (chain, backend);
  long n_calls = driver_counts ().calls[call] - before;

  for (long i = 0; i < 2 * n_calls; i++) {
    Outcome outcome;

    driver_fail (call, i / 2, i % 2 ? ALWAYS : 1);
    outcome = play (chain, backend);
    driver_fail (call, 0, 0);

    g_assert_cmpuint (outcome.errors, <=, !survives);
    g_assert_cmpuint (outcome.warnings, <=, survives);
    if (call == STANDIN_LAUNCH || call == STANDIN_EVENT ||
        call == STANDIN_UPLOAD)
      g_assert_cmpuint (outcome.errors + outcome.warnings, ==, 1);
    if (outcome.errors == 0)
      g_assert_cmpuint (outcome.frames->len, ==, healthy.frames->len);
    for (guint k = 0; k < outcome.frames->len && healthy.frames->pdata[k]; k++)
      assert_pictures_equal (
          outcome.frames->pdata[k], healthy.frames->pdata[k]);
    assert_driver_objects (objects);
    g_ptr_array_unref (outcome.frames);
  }
  g_ptr_array_unref (healthy.frames);
  assert_driver_objects (objects);
  return n_calls;
}

static void
check_fault (StandinCall call)
{
  static const gchar *const system_chains[] = {
    SOURCE "cudarotate backend=%s angle=10",
    SOURCE "identity drop-allocation=true ! cudarotate backend=%s angle=10",
    "cudatrianglesrc backend=%s count=3 num-buffers=4 ! "
    "video/x-raw,width=160,height=120",
  };
  long n_calls = 0;

  for (guint i = 0; i < G_N_ELEMENTS (system_chains); i++) {
    n_calls += fail_each (call, system_chains[i], "auto", TRUE);
    fail_each (call, system_chains[i], "cuda", FALSE);
  }
  fail_each (call,
      SOURCE "cudarotate backend=%s video-direction=90r ! " CUDA_CAPS, "auto",
      FALSE);
  fail_each (call,
      "cudatrianglesrc count=3 num-buffers=4 ! " CUDA_CAPS
      ",width=64,height=48 ! cudarotate backend=%s video-direction=180",
      "auto", FALSE);
  g_assert_cmpint (n_calls, >, 0);
}

TEST (faults, no_context_can_be_made, ON_STANDIN)
{
  check_fault (STANDIN_CONTEXT_CREATE);
}

#if GST_CHECK_VERSION(1, 24, 0)
TEST (faults, no_stream_can_be_made, ON_STANDIN)
{
  check_fault (STANDIN_STREAM_CREATE);
}
#endif

#define MISFIT "*driver is for CUDA 11.4*GPU is sm_90*built with CUDA 1?.*sm_*"

static GstBusSyncReply
count_misfits (GstBus *bus, GstMessage *message, gpointer count)
{
  g_autoptr (GError) error = NULL;

  if (GST_MESSAGE_TYPE (message) == GST_MESSAGE_WARNING) {
    gst_message_parse_warning (message, &error, NULL);
    *(gint *) count += g_pattern_match_simple (MISFIT, error->message);
  }
  return GST_BUS_PASS;
}

/* As with a driver that is too old, or a GPU that the build left out. */
TEST (faults, kernels_that_do_not_load_leave_the_work_to_the_cpu, ON_STANDIN)
{
  const gchar *line = "cudatrianglesrc backend=%s count=9 num-buffers=3 ! "
                      "%s,format=NV12,width=160,height=120 ! cudarotate "
                      "backend=%s angle=10 ! %s ! appsink name=sink";
  g_autoptr (GPtrArray) expected = pipeline_collect (
      pipeline_new (line, "cpu", "video/x-raw", "cpu", "video/x-raw"));

  driver_fail (STANDIN_MODULE_LOAD, 0, ALWAYS);
  driver_fail (STANDIN_DRIVER_VERSION, 0, ALWAYS);
  for (gint i = 0; i < 4; i++) {
    GstElement *pipeline =
        pipeline_new (line, "auto", i % 2 ? CUDA_CAPS : "video/x-raw", "auto",
            i / 2 ? CUDA_CAPS : "video/x-raw");
    g_autoptr (GPtrArray) result = NULL;
    gint warnings = 0;

    gst_bus_set_sync_handler (
        GST_ELEMENT_BUS (pipeline), count_misfits, &warnings, NULL);
    result = pipeline_collect (pipeline);
    assert_same_frames (result, expected);
    g_assert_cmpint (warnings, ==, 2);
  }
  assert_pipeline_fails (
      pipeline_new (line, "cpu", "video/x-raw", "cuda", "video/x-raw"), MISFIT);
  driver_fail (STANDIN_MODULE_LOAD, 0, 0);
  driver_fail (STANDIN_DRIVER_VERSION, 0, 0);
}

TEST (faults, memory_runs_out_at_each_allocation, ON_STANDIN)
{
  check_fault (STANDIN_ALLOCATE);
}

TEST (faults, a_copy_fails, ON_STANDIN)
{
  check_fault (STANDIN_UPLOAD);
}

TEST (faults, a_launch_fails, ON_STANDIN)
{
  check_fault (STANDIN_LAUNCH);
}

TEST (faults, a_wait_fails, ON_STANDIN)
{
  check_fault (STANDIN_WAIT);
}

#if GST_CHECK_VERSION(1, 24, 0)
TEST (faults, an_event_fails_on_the_way_to_a_hidden_consumer, ON_STANDIN)
{
  g_assert_cmpint (
      fail_each (STANDIN_EVENT,
          "cudatrianglesrc count=3 num-buffers=3 ! " CUDA_CAPS
          ",width=64,height=48 "
          "! cudarotate backend=%s angle=3 ! tee ! cudaupload ! " CUDA_CAPS,
          "auto", FALSE),
      >, 0);
}
#endif

TEST (faults, a_call_fails_between_the_bands_of_a_warp, ON_STANDIN)
{
  static const StandinCall calls[] = { STANDIN_STREAM_CREATE, STANDIN_EVENT,
    STANDIN_UPLOAD, STANDIN_LAUNCH };
  const gchar *chain = "videotestsrc num-buffers=1 ! "
                       "video/x-raw,format=RGBA,width=1024,height=1024 ! "
                       "cudarotate backend=%s angle=10 canvas=fit "
                       "interpolation=nearest ! video/x-raw,width=32,height=32";

  for (guint i = 0; i < G_N_ELEMENTS (calls); i++) {
    g_assert_cmpint (fail_each (calls[i], chain, "auto", TRUE), >,
        calls[i] != STANDIN_STREAM_CREATE);
    fail_each (calls[i], chain, "cuda", FALSE);
  }
}

TEST (faults, auto_picks_the_faster_side_for_system_memory, ON_STANDIN)
{
  static const struct
  {
    gint side, threads;
    gboolean takes_pool;
    const gchar *direction, *active;
  } cases[] = { { 64, 1, TRUE, "90r", "cpu" }, { 512, 4, FALSE, "90r", "cuda" },
    { 512, 8, FALSE, "90r", "cpu" }, { 512, 8, TRUE, "90r", "cuda" },
    { 512, 1, FALSE, "180", "cpu" }, { 512, 1, TRUE, "180", "cuda" } };

  for (guint i = 0; i < G_N_ELEMENTS (cases); i++) {
    GstVideoInfo info =
        video_info (GST_VIDEO_FORMAT_GRAY8, cases[i].side, cases[i].side);
    g_autoptr (Rig) rig =
        rig_new ("cudarotate backend=auto video-direction=%s n-threads=%d",
            cases[i].direction, cases[i].threads);

    rig_set_input (rig, &info);
    gst_buffer_unref (rig_process (rig,
        cases[i].takes_pool
            ? gst_harness_create_buffer (rig->harness, info.size)
            : gst_buffer_new_and_alloc (info.size)));
    assert_active (rig->element, cases[i].active);
  }
}

TEST (faults, a_fall_back_shows_in_active_backend, ON_STANDIN)
{
  GstVideoInfo info = video_info (GST_VIDEO_FORMAT_RGB, 160, 120);
  g_autoptr (Picture) input = picture_new_noise (&info, FALSE);
  g_autoptr (Rig) rig = rig_new ("cudarotate backend=auto angle=3");

  picture_free (rig_run (rig, input));
  assert_active (rig->element, "cuda");
  driver_fail (STANDIN_LAUNCH, 0, 1);
  picture_free (rig_run (rig, input));
  assert_active (rig->element, "cpu");
}
