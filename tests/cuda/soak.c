/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Long, wide and large runs, which only a real GPU gets through. */
#include <unistd.h>

#include "support/device.h"

#define MEGABYTE (1024L * 1024)

typedef struct
{
  GstElement *element;
  Producer *observer;
  gint frames, total;
  gssize host[2], device[2];
} Soak;

static gssize
resident_bytes (void)
{
  g_autofree gchar *text = NULL;

  g_assert_true (g_file_get_contents ("/proc/self/statm", &text, NULL, NULL));
  return g_ascii_strtoll (strchr (text, ' '), NULL, 10) *
      sysconf (_SC_PAGESIZE);
}

static GstPadProbeReturn
keep_turning (GstPad *pad, GstPadProbeInfo *info, gpointer data)
{
  Soak *soak = data;
  gint frame = soak->frames++;

  g_object_set (soak->element, "video-direction", frame / 500 % 8, "angle",
      frame / 4000 % 2 ? frame * 0.37 : 0.0, NULL);
  /* The same point of the cycle, after warming up and at the end. */
  if (frame == 15999 || frame == soak->total - 1) {
    soak->host[frame != 15999] = resident_bytes ();
    soak->device[frame != 15999] =
        (gssize) producer_device_memory_used (soak->observer);
  }
  return GST_PAD_PROBE_OK;
}

TEST (soak, memory_is_flat_over_a_million_frames, ON_GPU)
{
  GstVideoInfo info = video_info (GST_VIDEO_FORMAT_NV12, 16, 16);
  g_autoptr (Producer) observer = producer_new (&info, 0, NULL);
  Soak soak = { .observer = observer, .total = 1000000 };
  GstElement *pipeline =
      pipeline_new ("cudatrianglesrc count=4 num-buffers=%d ! " CUDA_CAPS
                    ",format=NV12,width=640,height=360 "
                    "! cudarotate name=it ! fakesink",
          soak.total);
  g_autoptr (GstElement) element =
      gst_bin_get_by_name (GST_BIN (pipeline), "it");

  soak.element = element;
  gst_pad_add_probe (element->srcpads->data, GST_PAD_PROBE_TYPE_BUFFER,
      keep_turning, &soak, NULL);
  assert_pipeline_ends (pipeline);
  g_test_message ("grew by %zd bytes on the host and %zd on the device",
      soak.host[1] - soak.host[0], soak.device[1] - soak.device[0]);
  g_assert_cmpint (soak.frames, ==, soak.total);
  g_assert_cmpint (soak.host[1] - soak.host[0], <, 4 * MEGABYTE);
  g_assert_cmpint (soak.device[1] - soak.device[0], <, 4 * MEGABYTE);
}

static gpointer
play_numbered (gpointer number)
{
  gint n = GPOINTER_TO_INT (number);

  return pipeline_collect (pipeline_new (
      "cudatrianglesrc @ seed=%d num-buffers=20 ! "
      "%s,format=%s,width=%d,height=180 ! cudarotate @ video-direction=%d "
      "! queue ! cudarotate @ angle=%d ! video/x-raw ! appsink name=sink",
      n, n % 2 ? CUDA_CAPS : "video/x-raw", n % 3 ? "NV12" : "RGB", 300 + n,
      n % 8, n));
}

TEST (soak, thirty_two_pipelines_at_once_equal_their_solo_runs, ON_GPU)
{
  GThread *threads[32];
  GPtrArray *together[32];

  for (gint i = 0; i < 32; i++)
    threads[i] = g_thread_new ("pipeline", play_numbered, GINT_TO_POINTER (i));
  for (gint i = 0; i < 32; i++)
    together[i] = g_thread_join (threads[i]);
  for (gint i = 0; i < 32; i++) {
    g_autoptr (GPtrArray) solo = play_numbered (GINT_TO_POINTER (i));

    assert_same_frames (together[i], solo);
    g_ptr_array_unref (together[i]);
  }
}

TEST (soak, the_largest_frame, ON_GPU)
{
  const guint32 side = 16384;
  GstVideoInfo info =
      video_info (GST_VIDEO_FORMAT_RGBx, (gint) side, (gint) side);
  guint32 *numbers = g_malloc (info.size);
  g_autoptr (GstBuffer) input = gst_buffer_new_wrapped (numbers, info.size),
                        turned = NULL, tilted = NULL, on_cpu = NULL;
  g_autoptr (Rig)
      rig = rig_new ("cudarotate video-direction=90r"),
      cpu = rig_new ("cudarotate backend=cpu video-direction=90r angle=37");
  GstMapInfo map;

  for (guint32 i = 0; i < side * side; i++)
    numbers[i] = i;
  gst_harness_set_caps (rig->harness, gst_video_info_to_caps (&info),
      gst_caps_from_string (CUDA_CAPS));
  rig_set_input (cpu, &info);

  turned = rig_process (rig, gst_buffer_ref (input));
  g_assert_true (gst_buffer_map (turned, &map, GST_MAP_READ));
  for (guint32 i = 0; i < side * side; i++)
    g_assert_cmpuint (
        ((guint32 *) map.data)[i], ==, (side - 1 - i % side) * side + i / side);
  gst_buffer_unmap (turned, &map);

  rig_set (rig, "angle", "37");
  tilted = rig_process (rig, gst_buffer_ref (input));
  on_cpu = rig_process (cpu, gst_buffer_ref (input));
  g_assert_true (gst_buffer_map (on_cpu, &map, GST_MAP_READ));
  g_assert_cmpint (gst_buffer_memcmp (tilted, 0, map.data, map.size), ==, 0);
  gst_buffer_unmap (on_cpu, &map);
}
