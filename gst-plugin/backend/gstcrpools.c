/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The engine's answers to allocation queries. */
#include "gstcrcapskind.h"
#include "gstcrdebug.h"
#include "gstcrengine.h"

/* Rows that start on this boundary cross the bus in whole packets. */
#define PINNED_ROW_ALIGNMENT 128

#define CACHE_LINE 64

typedef struct
{
  GstCaps *caps;
  guint size, min, max;
  GstAllocator *allocator;
  GstAllocationParams params;
  gboolean video_meta, align_rows;
  const gchar *option; /* one more, or NULL */
} PoolRequest;

/* Returns FALSE if the pool will not do as asked. */
static gboolean
configure (GstBufferPool *pool, PoolRequest *request)
{
  GstStructure *config = gst_buffer_pool_get_config (pool);

  gst_buffer_pool_config_set_params (
      config, request->caps, request->size, request->min, request->max);
  if (request->video_meta)
    gst_buffer_pool_config_add_option (
        config, GST_BUFFER_POOL_OPTION_VIDEO_META);
  if (request->option)
    gst_buffer_pool_config_add_option (config, request->option);
  if (request->align_rows) {
    GstVideoAlignment alignment = { 0 };

    for (gint i = 0; i < GST_VIDEO_MAX_PLANES; i++)
      alignment.stride_align[i] = PINNED_ROW_ALIGNMENT - 1;
    request->params.align |= PINNED_ROW_ALIGNMENT - 1;
    gst_buffer_pool_config_add_option (
        config, GST_BUFFER_POOL_OPTION_VIDEO_ALIGNMENT);
    gst_buffer_pool_config_set_video_alignment (config, &alignment);
  }
  gst_buffer_pool_config_set_allocator (
      config, request->allocator, &request->params);
  if (gst_buffer_pool_set_config (pool, config))
    return TRUE;

  /* The pool may have answered with a change that suits us as well. */
  config = gst_buffer_pool_get_config (pool);
  if (gst_buffer_pool_config_validate_params (
          config, request->caps, request->size, request->min, request->max))
    return gst_buffer_pool_set_config (pool, config);
  gst_structure_free (config);
  return FALSE;
}

static GstBufferPool *
new_system_pool (PoolRequest *request, GError **error)
{
  g_autoptr (GstBufferPool) pool = gst_cr_caps_are_video (request->caps)
      ? gst_video_buffer_pool_new ()
      : gst_buffer_pool_new ();

  request->params.align |= CACHE_LINE - 1;
  if (configure (pool, request))
    return g_steal_pointer (&pool);
  g_set_error (error, GST_RESOURCE_ERROR, GST_RESOURCE_ERROR_SETTINGS,
      "Could not configure a buffer pool");
  return NULL;
}

gboolean
gst_cr_engine_propose_pool (GstCrEngine *engine, GstQuery *query)
{
  g_autoptr (GstAllocator) pinned = NULL;
  g_autoptr (GstBufferPool) pool = NULL;
  PoolRequest request = { .video_meta = TRUE };
  gboolean need_pool;
  GstVideoInfo info;

  gst_query_parse_allocation (query, &request.caps, &need_pool);
  if (!request.caps || !gst_video_info_from_caps (&info, request.caps))
    return FALSE;
  request.size = (guint) info.size;

  gst_query_add_allocation_meta (query, GST_VIDEO_META_API_TYPE, NULL);
  gst_query_add_allocation_meta (query, GST_VIDEO_CROP_META_API_TYPE, NULL);
  if (gst_cr_caps_memory (request.caps) == GST_CR_MEMORY_GL) {
    GST_DEBUG_OBJECT (engine->element, "input pool: upstream's GL memory");
    gst_cr_gl_propose_fences (query);
    return TRUE;
  }

  if (gst_cr_caps_are_cuda (request.caps)) {
    if (need_pool && gst_cr_gpu_open (engine->gpu, engine->wanted_device, NULL))
      pool = gst_cr_gpu_new_pool (
          engine->gpu, NULL, request.caps, &request.size, 0, 0, NULL);
  } else {
    if (engine->situation.uses_gpu)
      request.allocator = pinned =
          gst_cr_gpu_new_pinned_allocator (engine->gpu);
    if (need_pool)
      pool = new_system_pool (&request, NULL);
    gst_query_add_allocation_param (query, pinned, &request.params);
  }

  GST_DEBUG_OBJECT (engine->element, "input pool: offering %s",
      gst_cr_caps_are_cuda (request.caps)
          ? "CUDA memory on our stream, as the caps say"
          : pinned ? "pinned memory, which the GPU reads over the bus"
                   : "system memory, for the CPU");

  /* Without a pool upstream brings its own memory, which works too. */
  if (pool)
    gst_query_add_allocation_pool (query, pool, request.size, 0, 0);
  return TRUE;
}

/* An allocator that comes without a pool, as unixfdsink's, is the only memory
 * that downstream may be able to take. Up to 1.26 that allocator also claims,
 * wrongly, that gst_allocator_alloc cannot use it. */
static gboolean
is_demanded (GstAllocator *allocator, GstBufferPool *offered)
{
  return allocator && !offered && GST_ALLOCATOR_GET_CLASS (allocator)->alloc &&
      g_strcmp0 (allocator->mem_type, GST_ALLOCATOR_SYSMEM) != 0;
}

static GstBufferPool *
choose_gl_pool (GstCrEngine *engine, GstQuery *query, GstBufferPool *offered,
    PoolRequest *request, GError **error)
{
  g_autoptr (GstBufferPool) pool =
      gst_cr_gl_find_pool (engine->gl, offered, error);

  if (!pool)
    return NULL;
  GST_DEBUG_OBJECT (engine->element, "output pool: GL memory, as the caps say");
  gst_clear_object (&request->allocator);
  request->video_meta = TRUE;
  request->option = gst_cr_gl_find_pool_option (query);
  if (configure (pool, request))
    return g_steal_pointer (&pool);
  g_set_error (error, GST_RESOURCE_ERROR, GST_RESOURCE_ERROR_SETTINGS,
      "Could not configure a pool of GL memory");
  return NULL;
}

static GstBufferPool *
choose_pool (GstCrEngine *engine, GstBufferPool *offered, PoolRequest *request,
    GError **error)
{
  const gchar *words;

  if (gst_cr_caps_are_cuda (request->caps)) {
    if (request->size > GST_CR_MAX_CUDA_ROW_BYTES &&
        !gst_cr_caps_are_video (request->caps)) {
      g_set_error (error, GST_STREAM_ERROR, GST_STREAM_ERROR_FORMAT,
          "A tensor in CUDA memory is limited to 2 GiB");
      return NULL;
    }
    GST_DEBUG_OBJECT (
        engine->element, "output pool: CUDA memory, as the caps say");
    gst_cr_gpu_meet_consumer (engine->gpu, offered);
    return gst_cr_gpu_new_pool (engine->gpu, offered, request->caps,
        &request->size, request->min, request->max, error);
  }

  if (is_demanded (request->allocator, offered)) {
    words = "downstream's allocator, as it comes without a pool";
  } else if (engine->situation.uses_gpu) {
    words = "pinned memory, which the GPU writes over the bus";
    gst_clear_object (&request->allocator);
    request->allocator = gst_cr_gpu_new_pinned_allocator (engine->gpu);
    request->align_rows = request->video_meta;
  } else if (offered && gst_cr_caps_are_video (request->caps) &&
      configure (offered, request)) {
    GST_DEBUG_OBJECT (
        engine->element, "output pool: downstream's, as it suits");
    return gst_object_ref (offered);
  } else {
    words = "system memory, as downstream offers no pool that suits";
    if (request->allocator &&
        GST_OBJECT_FLAG_IS_SET (
            request->allocator, GST_ALLOCATOR_FLAG_CUSTOM_ALLOC))
      gst_clear_object (&request->allocator);
  }
  GST_DEBUG_OBJECT (engine->element, "output pool: %s", words);
  return new_system_pool (request, error);
}

gboolean
gst_cr_engine_decide_pool (GstCrEngine *engine, GstQuery *query, gsize size)
{
  g_autoptr (GstBufferPool) offered = NULL, pool = NULL;
  gboolean has_entry = gst_query_get_n_allocation_pools (query) > 0;
  PoolRequest request = { 0 };
  GError *error = NULL;

  gst_query_parse_allocation (query, &request.caps, NULL);
  if (has_entry)
    gst_query_parse_nth_allocation_pool (
        query, 0, &offered, &request.size, &request.min, &request.max);
  if (gst_query_get_n_allocation_params (query) > 0)
    gst_query_parse_nth_allocation_param (
        query, 0, &request.allocator, &request.params);
  request.size = gst_cr_caps_are_video (request.caps)
      ? MAX (request.size, (guint) size)
      : (guint) size;
  request.video_meta = gst_cr_caps_are_video (request.caps) &&
      gst_query_find_allocation_meta (query, GST_VIDEO_META_API_TYPE, NULL);

  pool = gst_cr_caps_memory (request.caps) == GST_CR_MEMORY_GL
      ? choose_gl_pool (engine, query, offered, &request, &error)
      : choose_pool (engine, offered, &request, &error);
  gst_clear_object (&request.allocator);
  if (!pool)
    return gst_cr_engine_post_error (engine, error);

  engine->pool_suits_gpu = engine->situation.uses_gpu;
  if (has_entry)
    gst_query_set_nth_allocation_pool (
        query, 0, pool, request.size, request.min, request.max);
  else
    gst_query_add_allocation_pool (
        query, pool, request.size, request.min, request.max);
  return TRUE;
}
