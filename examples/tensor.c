/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Takes a letterboxed tensor's device pointer from appsink, as an inference
 * engine would, and maps a point of it back to the camera's frame. */
#include "cudacommon.h"

#define SIDE 320
#define SIZE_PROPERTIES \
  "width=" G_STRINGIFY (SIDE) " height=" G_STRINGIFY (SIDE)

static void
use_tensor (GstBuffer *buffer)
{
  GstCudaMemory *memory =
      GST_CUDA_MEMORY_CAST (gst_buffer_peek_memory (buffer, 0));
  gfloat middle;
  GstMapInfo map;

  /* The pointer holds for as long as the buffer is mapped. */
  REQUIRE (gst_buffer_map (buffer, &map, GST_MAP_READ | GST_MAP_CUDA),
      "Could not map the tensor");
  copy_bytes (memory->context,
      map.data + sizeof middle * (SIDE * SIDE + SIDE) / 2, &middle,
      sizeof middle, FALSE);
  g_print ("%zu floats at device address %p; red in the middle is %g\n",
      map.size / sizeof middle, (void *) map.data, middle);
  gst_buffer_unmap (buffer, &map);
}

static void
map_back (GstBuffer *buffer, gdouble x, gdouble y)
{
  GstCustomMeta *meta =
      gst_buffer_get_custom_meta (buffer, "CudaRotateTransform");
  const GValue *matrix =
      gst_structure_get_value (gst_custom_meta_get_structure (meta), "matrix");
  gdouble m[6];

  for (guint i = 0; i < G_N_ELEMENTS (m); i++)
    m[i] = g_value_get_double (gst_value_array_get_value (matrix, i));
  g_print ("%g,%g in the tensor is %g,%g in the frame\n", x, y,
      m[0] * x + m[1] * y + m[2], m[3] * x + m[4] * y + m[5]);
}

int
main (int argc, char **argv)
{
  g_autoptr (GstElement) pipeline = NULL, sink = NULL;
  GstSample *sample;

  gst_init (&argc, &argv);
  start_cuda ();
  pipeline = launch (
      "cudatrianglesrc marker=true num-buffers=1 ! "
      "video/x-raw(memory:CUDAMemory),format=NV12,width=640,height=360 ! "
      "cudatensor video-direction=90r " SIZE_PROPERTIES " ! "
      "other/tensors(memory:CUDAMemory) ! appsink name=sink");
  sink = gst_bin_get_by_name (GST_BIN (pipeline), "sink");
  gst_element_set_state (pipeline, GST_STATE_PLAYING);

  sample = gst_app_sink_try_pull_sample (GST_APP_SINK (sink), 30 * GST_SECOND);
  REQUIRE (sample, "No tensor came");
  use_tensor (gst_sample_get_buffer (sample));
  map_back (gst_sample_get_buffer (sample), 160, 80);
  gst_sample_unref (sample);
  gst_element_set_state (pipeline, GST_STATE_NULL);
  return EXIT_SUCCESS;
}
