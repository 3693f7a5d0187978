/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* What a frame costs in calls to the driver, as the stand-in counts them. */
#include "support/device.h"

/* What 20 more frames cost. */
static StandinCounts
steady_cost (const gchar *source, const gchar *rest)
{
  StandinCounts cost = { 0 };

  for (gint frames = 10, sign = -1; frames <= 30; frames += 20, sign = 1) {
    StandinCounts before = driver_counts ();

    assert_pipeline_ends (pipeline_new (
        "%s num-buffers=%d ! %s ! fakesink enable-last-sample=false", source,
        frames, rest));
    for (gint call = 0; call < STANDIN_N_CALLS; call++)
      cost.calls[call] +=
          sign * (driver_counts ().calls[call] - before.calls[call]);
  }
  g_assert_cmpint (cost.calls[STANDIN_ALLOCATE], ==, 0);
  g_assert_cmpint (
      cost.calls[STANDIN_CONTEXT_CREATE] + cost.calls[STANDIN_MODULE_LOAD], ==,
      0);
  g_assert_cmpint (
      cost.calls[STANDIN_DOWNLOAD] + cost.calls[STANDIN_DEVICE_COPY], ==, 0);
  return cost;
}

TEST (costs, frames_stay_on_the_device, ON_STANDIN)
{
  StandinCounts before = driver_counts ();
  StandinCounts cost = steady_cost ("cudatrianglesrc count=3",
      CUDA_CAPS
      ",format=NV12,width=64,height=48 ! cudarotate video-direction=90r "
      "! cudarotate angle=5 ! cudarotate ! cudatensor");

  g_assert_cmpint (cost.calls[STANDIN_UPLOAD], ==, 0);
  g_assert_cmpint (cost.calls[STANDIN_LAUNCH], ==, 4L * 20);
  g_assert_cmpint (cost.calls[STANDIN_WAIT], ==, HAS_STREAMS ? 0 : 4 * 20);
  g_assert_cmpint (driver_counts ().calls[STANDIN_CONTEXT_CREATE] -
          before.calls[STANDIN_CONTEXT_CREATE],
      ==, 2);
}

TEST (costs, only_kernels_built_to_wait_start_early, ON_STANDIN)
{
  const gchar *rest = CUDA_CAPS ",width=16,height=16 ! cudarotate angle=5";
  StandinCounts recent = steady_cost ("cudatrianglesrc cuda-device-id=0", rest),
                old = steady_cost ("cudatrianglesrc cuda-device-id=1", rest);

  g_assert_cmpint (recent.calls[STANDIN_EARLY_START], ==, 2L * 20);
  g_assert_cmpint (old.calls[STANDIN_LAUNCH], ==, 2L * 20);
  g_assert_cmpint (old.calls[STANDIN_EARLY_START], ==, 0);
}

TEST (costs, context_and_stream_are_shared_with_nvcodec, ON_STANDIN)
{
  StandinCounts before = driver_counts ();
  StandinCounts with = steady_cost ("videotestsrc",
      "video/x-raw,format=RGB,width=64,height=48 ! cudaupload ! " CUDA_CAPS
      " ! cudarotate video-direction=90r");
  StandinCounts after = driver_counts ();
  StandinCounts without = steady_cost ("videotestsrc",
      "video/x-raw,format=RGB,width=64,height=48 ! cudaupload ! " CUDA_CAPS);

  g_assert_cmpint (
      with.calls[STANDIN_UPLOAD], ==, without.calls[STANDIN_UPLOAD]);
  g_assert_cmpint (with.calls[STANDIN_LAUNCH], ==, 20);
  g_assert_cmpint (with.calls[STANDIN_WAIT] - without.calls[STANDIN_WAIT], ==,
      HAS_STREAMS ? 0 : 20);
  g_assert_cmpint (after.calls[STANDIN_CONTEXT_CREATE] -
          before.calls[STANDIN_CONTEXT_CREATE],
      ==, 2);
}

TEST (costs, a_pinned_turn_is_one_launch_and_no_copy, ON_STANDIN)
{
  StandinCounts cost = steady_cost ("videotestsrc",
      "video/x-raw,format=YUY2,width=64,height=48 ! cudarotate @ "
      "video-direction=90r");

  g_assert_cmpint (cost.calls[STANDIN_UPLOAD], ==, 0);
  g_assert_cmpint (cost.calls[STANDIN_LAUNCH], ==, 20);
  cost = steady_cost ("videotestsrc",
      "video/x-raw,format=YUY2,width=64,height=48 ! identity "
      "drop-allocation=true ! cudarotate @ angle=4");
  g_assert_cmpint (cost.calls[STANDIN_UPLOAD], ==, 20);
  g_assert_cmpint (cost.calls[STANDIN_LAUNCH], ==, 20);
}

TEST (costs, staging_is_at_most_two_frames, ON_STANDIN)
{
  GstVideoInfo info = video_info (GST_VIDEO_FORMAT_GRAY8, 256, 256);
  g_autoptr (Picture) input = picture_new_noise (&info, FALSE);
  g_autoptr (Rig) rig = rig_new ("cudarotate");

  for (gint angle = 45; angle < 360; angle += 45) {
    g_object_set (rig->element, "angle", (gdouble) angle, NULL);
    picture_free (rig_run (rig, input));
  }
  /* The third frame is the output pool's. */
  g_assert_cmpint (driver_counts ().live_bytes, <=, 3 * info.size + 4096);
}

TEST (costs, no_neighbour_costs_a_wait, ON_STANDIN)
{
  static const gchar still[] =
      "videotestsrc num-buffers=1 ! video/x-raw,format=RGBA,width=16,height=16 "
      "! cudaupload ! " CUDA_CAPS " ! imagefreeze";
  static const struct
  {
    const gchar *rest;
    long launches;
  } cases[] = {
    { "cudarotate video-direction=90r", 1 },
    { "tee name=t ! queue ! cudatensor ! fakesink "
      "enable-last-sample=false t. ! queue ! cudarotate angle=5",
        2 },
    { "cudarotate video-direction=90r ! tee ! cudaupload ! " CUDA_CAPS, 1 },
    { "cudarotate angle=5 ! tee ! cudarotate angle=5", 2 },
  };

  for (guint i = 0; i < G_N_ELEMENTS (cases); i++) {
    StandinCounts cost = steady_cost (still, cases[i].rest);

    g_assert_cmpint (cost.calls[STANDIN_LAUNCH], ==, 20 * cases[i].launches);
    g_assert_cmpint (
        cost.calls[STANDIN_WAIT], ==, HAS_STREAMS ? 0 : 20 * cases[i].launches);
  }
}

TEST (costs, our_own_elements_need_no_event_across_a_tee, ON_STANDIN)
{
  StandinCounts cost = steady_cost ("cudatrianglesrc count=1",
      CUDA_CAPS
      ",width=16,height=16 ! tee ! cudarotate angle=5 ! tee ! cudatensor");

  g_assert_cmpint (cost.calls[STANDIN_LAUNCH], ==, 3L * 20);
  g_assert_cmpint (cost.calls[STANDIN_EVENT], ==, 0);
}
