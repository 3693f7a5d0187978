/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Opening a GPU, and sharing its context and stream with the pipeline. */
#include "gstcrdebug.h"
#include "gstcrgpu-private.h"

/* Marks a context query that this plugin's elements pass on unanswered. */
#define OTHERS_ONLY "cudarotate-others-only"

GstCrGpu *
gst_cr_gpu_new (GstElement *element)
{
  GstCrGpu *gpu = g_new0 (GstCrGpu, 1);

  gpu->element = gpu->queue.element = element;
  g_rec_mutex_init (&gpu->lock);
  return gpu;
}

void
gst_cr_gpu_free (GstCrGpu *gpu)
{
  gst_cr_gpu_close (gpu);
  g_rec_mutex_clear (&gpu->lock);
  g_free (gpu);
}

void
gst_cr_gpu_set_context (GstCrGpu *gpu, GstContext *context, gint device_id)
{
  g_rec_mutex_lock (&gpu->lock);
  gst_cuda_handle_set_context (gpu->element, context, device_id, &gpu->context);
  g_rec_mutex_unlock (&gpu->lock);
}

gboolean
gst_cr_gpu_answer_context_query (GstCrGpu *gpu, GstQuery *query)
{
  gboolean answered;

  if (gst_structure_has_field (gst_query_get_structure (query), OTHERS_ONLY))
    return FALSE;
  g_rec_mutex_lock (&gpu->lock);
  answered = gst_cuda_handle_context_query (gpu->element, query, gpu->context);
  g_rec_mutex_unlock (&gpu->lock);
  return answered;
}

GstCudaContext *
gst_cr_gpu_find_consumer_context (GstCrGpu *gpu)
{
  g_autoptr (GstQuery) query = gst_query_new_context (GST_CUDA_CONTEXT_TYPE);
  g_autoptr (GstPad) pad = gst_element_get_static_pad (gpu->element, "src");
  GstCudaContext *context = NULL;
  GstContext *answer = NULL;

  gst_structure_set (gst_query_writable_structure (query), OTHERS_ONLY,
      G_TYPE_BOOLEAN, TRUE, NULL);
  if (gst_pad_peer_query (pad, query))
    gst_query_parse_context (query, &answer);
  if (answer)
    gst_structure_get (gst_context_get_structure (answer),
        GST_CUDA_CONTEXT_TYPE, GST_TYPE_CUDA_CONTEXT, &context, NULL);
  return context;
}

gint
gst_cr_context_device (GstCudaContext *context)
{
  guint device_id;

  g_object_get (context, "cuda-device-id", &device_id, NULL);
  return (gint) device_id;
}

gboolean
gst_cr_context_count_multiprocessors (
    GstCudaContext *context, gint *count, GError **error)
{
  CUdevice device;

  return gst_cr_cuda_check (
             CuDeviceGet (&device, gst_cr_context_device (context)),
             "find the CUDA device", error) &&
      gst_cr_cuda_check (CuDeviceGetAttribute (count,
                             CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT, device),
          "query the CUDA device", error);
}

gboolean
gst_cr_gpu_open (GstCrGpu *gpu, gint device_id, GError **error)
{
  const gchar *obstacle = gst_cr_gpu_find_obstacle ();

  if (gpu->open)
    return TRUE;
  if (obstacle) {
    g_set_error (error, GST_RESOURCE_ERROR, GST_RESOURCE_ERROR_NOT_FOUND,
        "No usable GPU: %s", obstacle);
    return FALSE;
  }

  /* This asks our neighbours under a global lock, so holding our own could
   * deadlock with one that asks us. Answers arrive through set_context. */
  if (!gst_cuda_ensure_element_context (
          gpu->element, device_id, &gpu->context)) {
    g_set_error (error, GST_RESOURCE_ERROR, GST_RESOURCE_ERROR_NOT_FOUND,
        "No usable GPU: could not create a context on CUDA device %d",
        MAX (device_id, 0));
    return FALSE;
  }
  if (!gst_cr_context_count_multiprocessors (
          gpu->context, &gpu->multiprocessors, error))
    return FALSE;

  gpu->stream = gst_cr_stream_new (gpu->context);
  if (GST_CR_HAVE_STREAMS && !gpu->stream) {
    g_set_error (error, GST_RESOURCE_ERROR, GST_RESOURCE_ERROR_FAILED,
        "Could not create a CUDA stream");
    return FALSE;
  }
  GST_INFO_OBJECT (gpu->element,
      "using CUDA device %d, with %d multiprocessors",
      gst_cr_context_device (gpu->context), gpu->multiprocessors);
  gpu->gl_input = gst_cr_interop_new (gpu->element, GST_PAD_SINK);
  gpu->gl_output = gst_cr_interop_new (gpu->element, GST_PAD_SRC);
  gpu->open = TRUE;
  return TRUE;
}

static void
replace_context (GstCrGpu *gpu, GstCudaContext *context)
{
  g_clear_pointer (&gpu->keeper, gst_cr_keeper_free);
  g_clear_pointer (&gpu->gl_input, gst_cr_interop_free);
  g_clear_pointer (&gpu->gl_output, gst_cr_interop_free);
  if (gpu->open && gst_cuda_context_push (gpu->context)) {
    CrFailure failure;

    gst_cr_queue_clear (&gpu->queue);
    gst_cr_host_input_clear (&gpu->host_input);
    if (!cr_block_clear (&gpu->host_output, &failure))
      gst_cr_log_failure (&failure);
    gst_cuda_context_pop (NULL);
  }
  gst_cr_stream_replace (&gpu->stream, NULL);
  gpu->open = gpu->stream_settled = FALSE;
  gpu->logged_waiting = NULL;

  g_rec_mutex_lock (&gpu->lock);
  gst_object_replace ((GstObject **) &gpu->context, GST_OBJECT_CAST (context));
  g_rec_mutex_unlock (&gpu->lock);
}

void
gst_cr_gpu_close (GstCrGpu *gpu)
{
  replace_context (gpu, NULL);
}

gboolean
gst_cr_gpu_follow (GstCrGpu *gpu, GstBuffer *buffer, gint device_id)
{
  GstCudaMemory *memory = gst_cr_buffer_peek_cuda (buffer);
  GstCrStream *stream;
  gboolean moved = FALSE;

  if (!memory)
    return FALSE;

  if (!gpu->open || memory->context != gpu->context) {
    if (device_id >= 0 && device_id != gst_cr_context_device (memory->context))
      return FALSE;
    GST_INFO_OBJECT (gpu->element, "moving to the input's CUDA context");
    replace_context (gpu, memory->context);
    /* A failure shows again, and is reported, when the pool is made. */
    gst_cr_gpu_open (gpu, device_id, NULL);
    moved = TRUE;
  }

  /* On the input's stream no frame needs an event. We move only once, so that a
   * producer with several streams does not cost a pool for every frame. */
  stream = gst_cr_memory_stream (memory);
  if (gpu->open && !gpu->stream_settled && stream && stream != gpu->stream) {
    GST_DEBUG_OBJECT (gpu->element, "stream: moving to the input's");
    gst_cr_stream_replace (&gpu->stream, stream);
    moved = TRUE;
  }
  gpu->stream_settled = TRUE;
  return moved;
}
