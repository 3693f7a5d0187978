/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Pools of CUDA memory, and the ways round libgstcuda's faults in them. */
#include "gstcrcapskind.h"
#include "gstcrdebug.h"
#include "gstcrdriver.h"
#include "gstcrformat.h"
#include "gstcrgpu-private.h"

gboolean
gst_cr_buffer_is_cuda (GstBuffer *buffer)
{
  return gst_cr_buffer_peek_cuda (buffer) != NULL;
}

gboolean
gst_cr_memory_has_split_row (GstCudaMemory *memory)
{
  const GstVideoInfo *info = &memory->info;
  GstVideoInfo packed;

  if (GST_VIDEO_INFO_N_PLANES (info) != 3 ||
      info->offset[2] % info->stride[0] == 0)
    return FALSE;
  /* Transfers take as much of each row as luma needs. */
  gst_video_info_set_format (
      &packed, GST_VIDEO_INFO_FORMAT (info), info->width, info->height);
  return info->offset[2] % info->stride[0] +
      gst_cr_format_image (info).plane[2].row_bytes >
      (gsize) packed.stride[0];
}

gboolean
gst_cr_gpu_check_host_read (GstBuffer *buffer, GError **error)
{
  GstCudaMemory *memory = gst_cr_buffer_peek_cuda (buffer);

  if (!memory || !gst_cr_memory_has_split_row (memory) ||
      GST_MEMORY_FLAG_IS_SET (memory, GST_CUDA_MEMORY_TRANSFER_NEED_UPLOAD))
    return TRUE;
  g_set_error (error, GST_STREAM_ERROR, GST_STREAM_ERROR_FORMAT,
      "This GStreamer cannot read %s of odd height from CUDA memory on the "
      "CPU; use backend=cuda, NV12 or an even height",
      GST_VIDEO_INFO_NAME (&memory->info));
  return FALSE;
}

/* If the consumer's map started the upload, the consumer's own copy would not
 * wait for it. The upload might also still be reading when we write the next
 * frame. A build for 1.22 sees no stream, but may run where memory has one; the
 * NULL stream waits for that too. */
gboolean
gst_cr_gpu_finish_host_write (GstBuffer *buffer, GError **error)
{
  GstCudaMemory *memory = gst_cr_buffer_peek_cuda (buffer);
  GstCrStream *stream = memory ? gst_cr_memory_stream (memory) : NULL;
  GstMapInfo map;
  gboolean done;

  if (!memory)
    return TRUE;
  if (!gst_memory_map (&memory->mem, &map, GST_MAP_READ | GST_MAP_CUDA)) {
    g_set_error (error, GST_RESOURCE_ERROR, GST_RESOURCE_ERROR_FAILED,
        "Could not copy a frame to the GPU");
    return FALSE;
  }
  gst_memory_unmap (&memory->mem, &map);

  if (!gst_cr_context_push (memory->context, error))
    return FALSE;
  done = gst_cr_cuda_check (CuStreamSynchronize (gst_cr_stream_handle (stream)),
      "copy a frame to the GPU", error);
  gst_cuda_context_pop (NULL);
  GST_MEMORY_FLAG_UNSET (memory, GST_CR_NEED_SYNC);
  return done;
}

/* At odd heights 1.22 starts the V plane of I420 in mid-row, and later versions
 * allocate NV21 a row short. */
static gboolean
needs_even_height (const GstVideoInfo *info)
{
  if (info->height % 2 == 0 || info->finfo->h_sub[1] == 0)
    return FALSE;
  return GST_VIDEO_INFO_FORMAT (info) == GST_VIDEO_FORMAT_NV21 ||
      (!GST_CR_HAVE_STREAMS && GST_VIDEO_INFO_N_PLANES (info) == 3);
}

/* The caps that make the pool allocate what `caps` need. */
static GstCaps *
allocation_caps (GstCaps *caps, guint size)
{
  GstVideoInfo info;

  /* A tensor is one long row, since the pool pads every row. */
  if (!gst_cr_caps_are_video (caps))
    return gst_caps_new_simple ("video/x-raw", "format", G_TYPE_STRING, "RGBA",
        "width", G_TYPE_INT, (size + 3) / 4, "height", G_TYPE_INT, 1, NULL);

  if (!gst_video_info_from_caps (&info, caps) || !needs_even_height (&info))
    return gst_caps_ref (caps);
  caps = gst_caps_copy (caps);
  gst_caps_set_simple (caps, "height", G_TYPE_INT, info.height + 1, NULL);
  return caps;
}

/* libgstcuda sizes its host copy by the memory, when it first needs one, but
 * copies whole words into it. So that copy must exist before the memory is cut
 * to a size that ends within a word. */
static void
make_host_copy (GstMemory *memory)
{
  GQuark made = g_quark_from_static_string ("cudarotate-host-copy");
  GstMapInfo map;

  if (!gst_mini_object_get_qdata (GST_MINI_OBJECT (memory), made) &&
      gst_memory_map (memory, &map, GST_MAP_READ)) {
    gst_memory_unmap (memory, &map);
    gst_mini_object_set_qdata (GST_MINI_OBJECT (memory), made, memory, NULL);
  }
}

void
gst_cr_gpu_fit_output (GstCrFrame *out)
{
  GstCudaMemory *memory = gst_cr_buffer_peek_cuda (out->buffer);
  GstVideoMeta *meta = memory ? gst_buffer_get_video_meta (out->buffer) : NULL;

  if (memory && !out->info) {
    gsize size = cr_image_bytes (&out->image);

    if (size % 4)
      make_host_copy (GST_MEMORY_CAST (memory));
    gst_buffer_set_size (out->buffer, (gssize) size);
    if (meta) {
      GST_META_FLAG_UNSET (meta, GST_META_FLAG_LOCKED);
      gst_buffer_remove_meta (out->buffer, &meta->meta);
    }
  } else if (meta && needs_even_height (out->info)) {
    meta->height = memory->info.height = out->info->height;
  }
}

static gboolean
is_ours (GstCrGpu *gpu, GstBufferPool *pool)
{
  return pool && GST_IS_CUDA_BUFFER_POOL (pool) &&
      GST_CUDA_BUFFER_POOL (pool)->context == gpu->context;
}

/* Downstream's stream wins, so that the whole chain shares one. */
static gboolean
adopt_stream (GstCrGpu *gpu, GstBufferPool *pool)
{
  GstStructure *config = gst_buffer_pool_get_config (pool);
  GstCrStream *stream = gst_cr_config_get_stream (config);
  gboolean found = stream != NULL;

  if (stream) {
    gst_cr_stream_replace (&gpu->stream, stream);
    gst_cr_stream_replace (&stream, NULL);
    gpu->stream_settled = TRUE;
  }
  gst_structure_free (config);
  return found;
}

/* Some consumers read on a stream of their own without waiting for ours, or let
 * go of a buffer before they have read it. cudadownload may pass our memory on
 * to one, and a tee hides the pools of all. */
void
gst_cr_gpu_meet_consumer (GstCrGpu *gpu, GstBufferPool *offered)
{
  GstCudaContext *context;
  const gchar *words;

  if (is_ours (gpu, offered) && adopt_stream (gpu, offered)) {
    GST_DEBUG_OBJECT (gpu->element, "stream: downstream's, from its pool");
    gpu->consumer = GST_CR_CONSUMER_IN_STEP;
    return;
  }

  context = offered && GST_IS_CUDA_BUFFER_POOL (offered)
      ? gst_object_ref (GST_CUDA_BUFFER_POOL (offered)->context)
      : gst_cr_gpu_find_consumer_context (gpu);
  if (context && context != gpu->context) {
    gpu->consumer = GST_CR_CONSUMER_IN_OTHER_CONTEXT;
    words = "ours, as a consumer's is in another context";
  } else if (context || offered) {
    gpu->consumer = GST_CR_CONSUMER_ON_UNKNOWN_STREAM;
    words = "CUDA's default, as a consumer does not tell its own";
  } else {
    gpu->consumer = GST_CR_CONSUMER_IN_STEP;
    words = "ours or the input's, as downstream asks for none";
  }
  GST_DEBUG_OBJECT (gpu->element, "stream: %s", words);
  gst_clear_object (&context);
}

GstBufferPool *
gst_cr_gpu_new_pool (GstCrGpu *gpu, GstBufferPool *offered, GstCaps *caps,
    guint *size, guint min, guint max, GError **error)
{
  g_autoptr (GstCaps) pool_caps = allocation_caps (caps, *size);
  g_autoptr (GstBufferPool) pool =
      is_ours (gpu, offered) && !gst_buffer_pool_is_active (offered)
      ? gst_object_ref (offered)
      : gst_cuda_buffer_pool_new (gpu->context);
  GstStructure *config = gst_buffer_pool_get_config (pool);

  gst_buffer_pool_config_set_params (config, pool_caps, *size, min, max);
  gst_buffer_pool_config_add_option (config, GST_BUFFER_POOL_OPTION_VIDEO_META);
  gst_cr_config_set_stream (config, gpu->stream);
  if (!gst_buffer_pool_set_config (pool, config)) {
    g_set_error (error, GST_RESOURCE_ERROR, GST_RESOURCE_ERROR_NO_SPACE_LEFT,
        "Could not allocate a frame of %u bytes in CUDA memory", *size);
    return NULL;
  }

  /* The pool has measured its pitch by now. */
  config = gst_buffer_pool_get_config (pool);
  gst_buffer_pool_config_get_params (config, NULL, size, NULL, NULL);
  gst_structure_free (config);
  return g_steal_pointer (&pool);
}

GstBuffer *
gst_cr_gpu_new_scratch (GstCrGpu *gpu, gsize size, GError **error)
{
  g_autoptr (GstCaps) caps = gst_caps_new_empty_simple ("other/scratch");
  g_autoptr (GstBufferPool) pool = NULL;
  g_autoptr (GstBuffer) pooled = NULL;
  guint room = (guint) size;
  GstBuffer *scratch;

  if (size <= GST_CR_MAX_CUDA_ROW_BYTES)
    pool = gst_cr_gpu_new_pool (gpu, NULL, caps, &room, 0, 0, NULL);
  if (pool && gst_buffer_pool_set_active (pool, TRUE)) {
    gst_buffer_pool_acquire_buffer (pool, &pooled, NULL);
    gst_buffer_pool_set_active (pool, FALSE);
  }
  if (!pooled) {
    g_set_error (error, GST_RESOURCE_ERROR, GST_RESOURCE_ERROR_NO_SPACE_LEFT,
        "Could not allocate %zu bytes of CUDA memory for frames in between",
        size);
    return NULL;
  }
  scratch = gst_buffer_new ();
  gst_buffer_append_memory (scratch, gst_buffer_get_memory (pooled, 0));
  gst_clear_buffer (&pooled);
  gst_buffer_set_size (scratch, (gssize) size);
  return scratch;
}

gboolean
gst_cr_gpu_owns_scratch (GstCrGpu *gpu, GstBuffer *scratch)
{
  GstCudaMemory *memory = gst_cr_buffer_peek_cuda (scratch);

  return memory && memory->context == gpu->context &&
      gst_cr_memory_stream (memory) == gpu->stream;
}
