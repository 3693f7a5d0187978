/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* cudastabilize on frames in CUDA memory. */
#include "support/device.h"
#include "support/shaky.h"

static void
push_from (Rig *rig, Producer *producer, const Shot *shot,
    const GstVideoInfo *info, gint first, gint end)
{
  if (!gst_pad_has_current_caps (rig->harness->srcpad))
    gst_harness_set_src_caps (rig->harness, cuda_caps (info));
  for (gint frame = first; frame < end; frame++) {
    g_autoptr (Picture) picture = shot_picture (shot, info, frame);

    g_assert_cmpint (gst_harness_push (rig->harness,
                         stamp (producer_make (producer, picture), frame)),
        ==, GST_FLOW_OK);
  }
}

TEST (tracking, gives_the_bytes_of_the_cpu, ON_CUDA)
{
  const gboolean is_real = target == ON_GPU;
  const gint frames = is_real ? 8 : 5, most = is_real ? 500 : 60;

  for (gint round = 0; round < rounds (is_real ? 20 : 4); round++) {
    const Shot shot = { g_test_rand_int (), .shake = random_int (1, 4), 1,
      random_int (0, 8), round % 2 };
    GstVideoInfo info = shaky_info (random_format (TRUE),
        2 * random_int (20, most), 2 * random_int (20, most));
    g_autofree gchar *element = g_strdup_printf (
        "cudastabilize lookahead=%d mode=%d", round % 4, round / 2 % 2);
    g_autofree gchar *on_cpu = g_strconcat (element, " backend=cpu", NULL);
    g_autoptr (Producer) producer = NULL;
    g_autoptr (Rig) rig = rig_new ("%s", element);
    g_autoptr (GPtrArray) actual = NULL, expected = NULL;

    if (round % 3 == 2)
      info = shaky_interlaced (info);
    producer = producer_new (&info, 0, NULL);
    expected = run_shot (on_cpu, &shot, &info, frames);
    push_from (rig, producer, &shot, &info, 0, frames);
    actual = rig_finish (rig);
    assert_same_pictures (actual, 0, expected);
  }
}

/* As from a decoder, which has no more surfaces than it was asked for. */
TEST (tracking, frames_may_come_from_small_pools_on_two_streams, ON_CUDA)
{
  const Shot shot = { g_test_rand_int (), .shake = 1 };
  const GstVideoInfo info = shaky_info (GST_VIDEO_FORMAT_NV12, 96, 54);
  g_autoptr (Producer) owner = producer_new (&info, 0, NULL);
  g_autoptr (Producer) first = producer_new_limited (&info, owner, FALSE, 3),
                       second = producer_new_limited (&info, owner, TRUE, 3);
  g_autoptr (Rig) rig = rig_new ("cudastabilize lookahead=2");
  g_autoptr (GPtrArray)
      actual = NULL,
      expected =
          run_shot ("cudastabilize lookahead=2 backend=cpu", &shot, &info, 8);

  push_from (rig, first, &shot, &info, 0, 5);
  push_from (rig, second, &shot, &info, 5, 7);
  push_from (rig, first, &shot, &info, 7, 8);
  actual = rig_finish (rig);
  assert_same_pictures (actual, 0, expected);
}

TEST (tracking, another_context_starts_afresh, ON_CUDA)
{
  const Shot shot = { g_test_rand_int (), .shake = 1 };
  const GstVideoInfo info = shaky_info (GST_VIDEO_FORMAT_NV12, 96, 54);
  g_autoptr (Producer) first = producer_new (&info, 0, NULL),
                       second = producer_new (&info, 0, NULL);
  g_autoptr (Rig) rig = rig_new ("cudastabilize lookahead=2");
  g_autoptr (GPtrArray)
      actual = NULL,
      expected =
          run_shot ("cudastabilize lookahead=2 backend=cpu", &shot, &info, 2);

  push_from (rig, first, &shot, &info, 2, 4);
  push_from (rig, second, &shot, &info, 0, 2);
  actual = rig_finish (rig);
  assert_same_pictures (actual, 2, expected);
}

#if HAS_STREAMS
/* The gate fails the test if the host waits for the stream. */
TEST (tracking, a_frame_leaves_while_the_gpu_is_stalled, ON_CUDA)
{
  const Shot shot = { g_test_rand_int (), .shake = 1 };
  const GstVideoInfo info = shaky_info (GST_VIDEO_FORMAT_NV12, 96, 54);
  g_autoptr (Producer) producer = producer_new (&info, 0, NULL);
  g_autoptr (Picture) picture = shot_picture (&shot, &info, 4);
  g_autoptr (Rig) rig = rig_new ("cudastabilize lookahead=2");
  StandinCounts before;
  GstBuffer *input;
  Gate *gate;

  push_from (rig, producer, &shot, &info, 0, 4);
  g_ptr_array_unref (rig_take_pictures (rig));
  input = stamp (producer_make (producer, picture), 4);
  gate = gate_close_for (input);
  before = driver_counts ();
  gst_buffer_unref (rig_process (rig, input));
  if (target == ON_STANDIN) {
    const StandinCounts after = driver_counts ();

    g_assert_cmpint (
        after.calls[STANDIN_LAUNCH] - before.calls[STANDIN_LAUNCH], ==, 4);
    g_assert_cmpint (after.calls[STANDIN_WAIT], ==, before.calls[STANDIN_WAIT]);
    g_assert_cmpint (
        after.calls[STANDIN_DOWNLOAD], ==, before.calls[STANDIN_DOWNLOAD]);
    g_assert_cmpint (
        after.calls[STANDIN_UPLOAD], ==, before.calls[STANDIN_UPLOAD]);
  }
  gate_open (gate);
}
#endif

TEST (tracking, a_failing_gpu_is_an_error_or_leaves_it_to_the_cpu, ON_STANDIN)
{
  static const StandinCall calls[] = { STANDIN_MODULE_LOAD, STANDIN_ALLOCATE,
    STANDIN_LAUNCH, STANDIN_EVENT };
  const Shot shot = { 1, .shake = 1 };
  const GstVideoInfo info = shaky_info (GST_VIDEO_FORMAT_NV12, 64, 48);
  g_autoptr (Picture) picture = shot_picture (&shot, &info, 0);

  for (guint i = 0; i < 2 * G_N_ELEMENTS (calls); i++) {
    const gboolean carries_on = calls[i / 2] == STANDIN_MODULE_LOAD;
    g_autoptr (Producer) producer = producer_new (&info, 0, NULL);
    g_autoptr (Rig) rig = rig_new ("cudastabilize backend=auto lookahead=1");
    GstBuffer *input = producer_make (producer, picture);

    gst_harness_set_src_caps (rig->harness, cuda_caps (&info));
    driver_fail (calls[i / 2], i % 2, 1);
    g_assert_cmpint (gst_harness_push (rig->harness, input), ==,
        carries_on ? GST_FLOW_OK : GST_FLOW_ERROR);
    driver_fail (calls[i / 2], 0, 0);
    g_assert_cmpuint (
        count_messages (rig->bus,
            carries_on ? GST_MESSAGE_WARNING : GST_MESSAGE_ERROR, "Could not"),
        ==, 1);
    if (carries_on) {
      g_autoptr (GPtrArray) output = rig_finish (rig);

      g_assert_cmpuint (output->len, ==, 1);
    }
  }
}
