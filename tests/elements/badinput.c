/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Buffers that do not hold what their caps and metas say. */
#include "support/elements.h"

static GstBuffer *
nv12_buffer (gsize size, gsize chroma_offset, gint stride)
{
  GstBuffer *buffer = gst_buffer_new_wrapped (g_malloc0 (size), size);

  gst_buffer_add_video_meta_full (buffer, 0, GST_VIDEO_FORMAT_NV12, 64, 48, 2,
      (gsize[4]){ 0, chroma_offset }, (gint[4]){ stride, stride });
  return buffer;
}

/* The stream must also carry on with a good buffer. */
static void
assert_refused (GstBuffer *buffer, const gchar *cause)
{
  static const gchar *const elements[] = { "cudarotate video-direction=90r",
    "cudarotate angle=5", "cudatensor" };
  GstVideoInfo info = video_info (GST_VIDEO_FORMAT_NV12, 64, 48);

  for (guint i = 0; i < G_N_ELEMENTS (elements); i++) {
    g_autoptr (Rig) rig = rig_new ("%s", elements[i]);
    long launches = driver_counts ().calls[STANDIN_LAUNCH];

    rig_set_input (rig, &info);
    g_assert_cmpint (gst_harness_push (rig->harness, gst_buffer_ref (buffer)),
        ==, GST_FLOW_ERROR);
    g_assert_cmpuint (
        count_messages (rig->bus, GST_MESSAGE_ERROR, cause), ==, 1);
    g_assert_cmpint (driver_counts ().calls[STANDIN_LAUNCH], ==, launches);
    gst_buffer_unref (rig_process (rig, nv12_buffer (4608, 3072, 64)));
  }
  gst_buffer_unref (buffer);
}

TEST (badinput, short_buffers, ON_ALL)
{
  assert_refused (gst_buffer_new (), "too short");
  assert_refused (gst_buffer_new_and_alloc (4607), "too short");
  assert_refused (nv12_buffer (4607, 3072, 64), "Plane 1 lies outside");
}

TEST (badinput, wrong_strides, ON_ALL)
{
  assert_refused (nv12_buffer (4608, 3072, 63), "stride of plane 0");
  assert_refused (nv12_buffer (4608, 3072, 0), "stride of plane 0");
  assert_refused (nv12_buffer (4608, 3072, G_MAXINT), "Plane 0 lies outside");
  assert_refused (nv12_buffer (4608, 3072, G_MININT), "Plane 0 lies outside");
}

TEST (badinput, wrong_offsets, ON_ALL)
{
  assert_refused (nv12_buffer (4608, 3073, 64), "Plane 1 lies outside");
  assert_refused (nv12_buffer (4608, G_MAXSIZE, 64), "offset of plane 1");
}

TEST (badinput, crops_outside_the_frame, ON_ALL)
{
  for (gint i = 0; i < 2; i++) {
    GstBuffer *buffer = nv12_buffer (4608, 3072, 64);

    gst_buffer_add_video_crop_meta (buffer)->x = i ? G_MAXUINT : 2;
    assert_refused (buffer, "crop rectangle");
  }
}

TEST (badinput, metas_that_contradict_the_caps, ON_ALL)
{
  GstBuffer *other_format = nv12_buffer (4608, 3072, 64),
            *too_small = nv12_buffer (4608, 3072, 64);

  gst_buffer_get_video_meta (other_format)->format = GST_VIDEO_FORMAT_NV21;
  assert_refused (other_format, "another format");
  gst_buffer_get_video_meta (too_small)->height = 47;
  assert_refused (too_small, "outside the buffer's 64x47");
}

TEST (badinput, an_empty_gap_buffer_becomes_a_gap, ON_ALL)
{
  static const gchar *const elements[] = { "cudarotate", "cudarotate angle=5",
    "cudatensor" };

  for (guint i = 0; i < G_N_ELEMENTS (elements); i++) {
    g_autoptr (Rig) rig = rig_new ("%s", elements[i]);
    GstBuffer *frame = rig_start (rig, "format=NV12,width=64,height=48");

    for (gint timed = 0; timed < 2; timed++) {
      GstBuffer *gap = gst_buffer_new ();

      GST_BUFFER_FLAG_SET (gap, GST_BUFFER_FLAG_GAP);
      GST_BUFFER_PTS (gap) = timed ? 5 : GST_CLOCK_TIME_NONE;
      g_assert_cmpint (gst_harness_push (rig->harness, gap), ==, GST_FLOW_OK);
    }
    g_assert_cmpuint (rig_count_events (rig, GST_EVENT_GAP), ==, 2);
    GST_BUFFER_FLAG_SET (frame, GST_BUFFER_FLAG_GAP);
    gst_buffer_unref (rig_process (rig, frame));
  }
}
