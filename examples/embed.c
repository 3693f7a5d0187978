/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* An app shares its own CUDA context, pushes device frames through appsrc, and
 * takes them turned from appsink. No frame leaves the GPU. */
#include "cudacommon.h"

#define WIDTH 320
#define HEIGHT 240

static GstBufferPool *
new_pool (GstCudaContext *context, GstCaps *caps)
{
  GstBufferPool *pool = gst_cuda_buffer_pool_new (context);
  GstStructure *config = gst_buffer_pool_get_config (pool);

  gst_buffer_pool_config_set_params (config, caps, 4 * WIDTH * HEIGHT, 0, 0);
  REQUIRE (gst_buffer_pool_set_config (pool, config) &&
          gst_buffer_pool_set_active (pool, TRUE),
      "Could not make a pool of CUDA memory");
  return pool;
}

/* Stamps the frame's top left pixel. */
static GstBuffer *
make_frame (GstCudaContext *context, GstBufferPool *pool, guint32 stamp)
{
  GstBuffer *buffer;
  GstMapInfo map;

  REQUIRE (
      gst_buffer_pool_acquire_buffer (pool, &buffer, NULL) == GST_FLOW_OK &&
          gst_buffer_map (buffer, &map, GST_MAP_WRITE | GST_MAP_CUDA),
      "Could not get a frame");
  copy_bytes (context, map.data, &stamp, sizeof stamp, TRUE);
  gst_buffer_unmap (buffer, &map);
  return buffer;
}

/* A quarter turn takes that pixel to the top right. */
static guint32
read_stamp (GstCudaContext *context, GstBuffer *buffer)
{
  GstMemory *memory = gst_buffer_peek_memory (buffer, 0);
  guint32 stamp;
  GstMapInfo map;

  REQUIRE (gst_is_cuda_memory (memory) &&
          GST_CUDA_MEMORY_CAST (memory)->context == context,
      "The frame has left our context");
  REQUIRE (gst_buffer_map (buffer, &map, GST_MAP_READ | GST_MAP_CUDA),
      "Could not map a frame");
  copy_bytes (context, map.data + sizeof stamp * (HEIGHT - 1), &stamp,
      sizeof stamp, FALSE);
  gst_buffer_unmap (buffer, &map);
  return stamp;
}

static void
run (GstCudaContext *context)
{
  g_autoptr (GstCaps) caps = gst_caps_from_string (
      "video/x-raw(memory:CUDAMemory),format=RGBA,framerate=30/1,"
      "width=" G_STRINGIFY (WIDTH) ",height=" G_STRINGIFY (HEIGHT));
  g_autoptr (GstElement) pipeline =
      launch ("appsrc name=source format=time ! cudarotate video-direction=90r "
              "! appsink name=sink sync=false");
  g_autoptr (GstElement)
      source = gst_bin_get_by_name (GST_BIN (pipeline), "source"),
      sink = gst_bin_get_by_name (GST_BIN (pipeline), "sink");
  g_autoptr (GstContext) shared = gst_context_new_cuda_context (context);
  g_autoptr (GstBufferPool) pool = new_pool (context, caps);

  gst_element_set_context (pipeline, shared);
  gst_app_src_set_caps (GST_APP_SRC (source), caps);
  gst_element_set_state (pipeline, GST_STATE_PLAYING);

  for (guint32 stamp = 1; stamp <= 5; stamp++) {
    g_autoptr (GstSample) sample = NULL;

    gst_app_src_push_buffer (
        GST_APP_SRC (source), make_frame (context, pool, stamp));
    sample =
        gst_app_sink_try_pull_sample (GST_APP_SINK (sink), 30 * GST_SECOND);
    REQUIRE (sample, "No frame came back");
    g_print ("frame %u has %u at its top right\n", stamp,
        read_stamp (context, gst_sample_get_buffer (sample)));
  }
  gst_element_set_state (pipeline, GST_STATE_NULL);
  gst_buffer_pool_set_active (pool, FALSE);
}

int
main (int argc, char **argv)
{
  GstCudaContext *context;
  CUcontext own;
  CUdevice device;

  gst_init (&argc, &argv);
  start_cuda ();
  CUDA (CuDeviceGet (&device, 0));
  CUDA (CuCtxCreate (&own, 0, device));
  CUDA (CuCtxPopCurrent (NULL));

  context = gst_cuda_context_new_wrapped (own, device);
  run (context);
  gst_object_unref (context);
  CUDA (CuCtxDestroy (own));
  return EXIT_SUCCESS;
}
