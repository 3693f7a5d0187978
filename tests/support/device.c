/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "device.h"

#include <gmodule.h>

#include "cuda/gstcrgpu-private.h"
#include "gstcrformat.h"

GstCaps *
cuda_caps (const GstVideoInfo *info)
{
  GstCaps *caps = gst_video_info_to_caps (info);

  gst_caps_set_features (
      caps, 0, gst_caps_features_from_string (GST_CR_CUDA_FEATURE));
  return caps;
}

struct _Producer
{
  GstCudaContext *context;
  GstCrStream *stream;
  GstBufferPool *pool;
};

static Producer *
make_producer (const GstVideoInfo *info, GstCudaContext *context,
    gboolean hides_stream, guint max_buffers)
{
  Producer *producer = g_new0 (Producer, 1);
  g_autoptr (GstCaps) caps = cuda_caps (info);
  GstStructure *config;

  producer->context = context;
  producer->stream = gst_cr_stream_new (producer->context);
  producer->pool = gst_cuda_buffer_pool_new (producer->context);
  config = gst_buffer_pool_get_config (producer->pool);
  gst_buffer_pool_config_set_params (
      config, caps, (guint) info->size, 0, max_buffers);
  if (!hides_stream)
    gst_cr_config_set_stream (config, producer->stream);
  g_assert_true (gst_buffer_pool_set_config (producer->pool, config));
  g_assert_true (gst_buffer_pool_set_active (producer->pool, TRUE));
  return producer;
}

Producer *
producer_new (const GstVideoInfo *info, guint device_id, Producer *sibling)
{
  g_assert_null (gst_cr_gpu_find_obstacle ());
  return make_producer (info,
      sibling ? gst_object_ref (sibling->context)
              : gst_cuda_context_new (device_id),
      FALSE, 0);
}

Producer *
producer_new_limited (const GstVideoInfo *info, Producer *sibling,
    gboolean hides_stream, guint max_buffers)
{
  return make_producer (
      info, gst_object_ref (sibling->context), hides_stream, max_buffers);
}

void
producer_free (Producer *producer)
{
  gst_buffer_pool_set_active (producer->pool, FALSE);
  gst_object_unref (producer->pool);
  gst_cr_stream_replace (&producer->stream, NULL);
  gst_object_unref (producer->context);
  g_free (producer);
}

GstCudaContext *
producer_context (Producer *producer)
{
  return producer->context;
}

GstCrStream *
producer_stream (Producer *producer)
{
  return producer->stream;
}

GstBuffer *
producer_acquire (Producer *producer)
{
  GstBuffer *buffer;

  g_assert_cmpint (
      gst_buffer_pool_acquire_buffer (producer->pool, &buffer, NULL), ==,
      GST_FLOW_OK);
  return buffer;
}

GstBuffer *
producer_make (Producer *producer, const Picture *picture)
{
  GstBuffer *buffer = producer_acquire (producer);
  GstMapInfo map;

  picture_write (picture, buffer);
  g_assert_true (gst_buffer_map (buffer, &map, GST_MAP_READ | GST_MAP_CUDA));
  gst_buffer_unmap (buffer, &map);
  return buffer;
}

void
producer_overwrite (Producer *producer)
{
  g_autoptr (GstBuffer) buffer = producer_acquire (producer);
  CUstream stream = gst_cr_stream_handle (producer->stream);
  CUDA_MEMCPY2D copy = { .srcMemoryType = CU_MEMORYTYPE_DEVICE,
    .dstMemoryType = CU_MEMORYTYPE_DEVICE,
    .Height = 1 };
  GstMapInfo map;

  /* One half over the other, on the device, so that nothing slows it down. */
  g_assert_true (gst_buffer_map (buffer, &map, GST_MAP_WRITE | GST_MAP_CUDA));
  copy.WidthInBytes = copy.srcPitch = copy.dstPitch = map.size / 2;
  copy.srcDevice = (CUdeviceptr) map.data;
  copy.dstDevice = copy.srcDevice + map.size / 2;
  g_assert_true (gst_cuda_context_push (producer->context));
  g_assert_cmpint (CuMemcpy2DAsync (&copy, stream), ==, CUDA_SUCCESS);
  g_assert_cmpint (CuStreamSynchronize (stream), ==, CUDA_SUCCESS);
  gst_cuda_context_pop (NULL);
  gst_buffer_unmap (buffer, &map);
}

gboolean
in_context_of (GstBuffer *buffer, Producer *producer)
{
  GstCudaMemory *memory = gst_cr_buffer_peek_cuda (buffer);

  return memory && memory->context == producer->context;
}

static gpointer
find_in_driver (const gchar *name)
{
  GModule *driver = g_module_open ("libcuda.so.1", 0);
  gpointer symbol;

  g_assert_true (g_module_symbol (driver, name, &symbol));
  g_module_close (driver);
  return symbol;
}

gsize
producer_device_memory_used (Producer *producer)
{
  __typeof__ (&cuMemGetInfo) get_info = find_in_driver ("cuMemGetInfo_v2");
  gsize unused, total;

  g_assert_true (gst_cuda_context_push (producer->context));
  g_assert_cmpint (get_info (&unused, &total), ==, CUDA_SUCCESS);
  gst_cuda_context_pop (NULL);
  return total - unused;
}

static void
stall (void *data)
{
  g_autoptr (GAsyncQueue) keys = data;

  if (!g_async_queue_timeout_pop (keys, 30 * G_TIME_SPAN_SECOND))
    g_error ("the host waits for a stream that is stalled");
}

Gate *
gate_close (GstCudaContext *context, GstCrStream *stream)
{
  __typeof__ (&cuLaunchHostFunc) launch = find_in_driver ("cuLaunchHostFunc");
  GAsyncQueue *keys = g_async_queue_new ();

  g_assert_true (gst_cuda_context_push (context));
  g_assert_cmpint (
      launch (gst_cr_stream_handle (stream), stall, g_async_queue_ref (keys)),
      ==, CUDA_SUCCESS);
  gst_cuda_context_pop (NULL);
  return (Gate *) keys;
}

Gate *
gate_close_for (GstBuffer *buffer)
{
  GstCudaMemory *memory = gst_cr_buffer_peek_cuda (buffer);

  return gate_close (memory->context, gst_cr_memory_stream (memory));
}

void
gate_open (Gate *gate)
{
  g_autoptr (GAsyncQueue) keys = (GAsyncQueue *) gate;

  g_async_queue_push (keys, "key");
}
