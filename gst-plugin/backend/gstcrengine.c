/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "gstcrengine.h"

#include "gstcrdebug.h"
#include "gstcrenums.h"
#include "plan/plan.h"

enum
{
  PROP_BACKEND = 1,
  PROP_ACTIVE_BACKEND,
  PROP_DEVICE_ID,
  PROP_N_THREADS,
  N_PROPERTIES
};

G_STATIC_ASSERT (N_PROPERTIES == GST_CR_ENGINE_N_PROPERTIES);

void
gst_cr_engine_install_properties (GObjectClass *klass)
{
  const GParamFlags setting =
      G_PARAM_READWRITE | G_PARAM_STATIC_STRINGS | GST_PARAM_MUTABLE_READY;

  g_object_class_install_property (klass, PROP_BACKEND,
      g_param_spec_enum ("backend", "Back end",
          "Where the pixels are computed; the bytes are the same on both",
          gst_cr_backend_get_type (), GST_CR_BACKEND_AUTO, setting));
  g_object_class_install_property (klass, PROP_ACTIVE_BACKEND,
      g_param_spec_enum ("active-backend", "Active back end",
          "The back end in use, cuda or cpu; auto until a frame needs one",
          gst_cr_backend_get_type (), GST_CR_BACKEND_AUTO,
          G_PARAM_READABLE | G_PARAM_STATIC_STRINGS));
  g_object_class_install_property (klass, PROP_DEVICE_ID,
      g_param_spec_int ("cuda-device-id", "CUDA device ID",
          "Index of the GPU to use (-1 = the pipeline's, or else the first)",
          -1, G_MAXINT, -1, setting));
  g_object_class_install_property (klass, PROP_N_THREADS,
      g_param_spec_uint ("n-threads", "Threads",
          "Number of CPU threads (0 = by frame size and processor count)", 0,
          CR_MAX_WORKERS, 0, setting));
}

gboolean
gst_cr_engine_set_property (GstCrEngine *engine, guint id, const GValue *value)
{
  GST_OBJECT_LOCK (engine->element);
  if (id == PROP_BACKEND)
    engine->backend = g_value_get_enum (value);
  else if (id == PROP_DEVICE_ID)
    engine->device_id = g_value_get_int (value);
  else if (id == PROP_N_THREADS)
    engine->n_threads = g_value_get_uint (value);
  GST_OBJECT_UNLOCK (engine->element);
  return id < N_PROPERTIES;
}

gboolean
gst_cr_engine_get_property (GstCrEngine *engine, guint id, GValue *value)
{
  GST_OBJECT_LOCK (engine->element);
  if (id == PROP_BACKEND)
    g_value_set_enum (value, engine->backend);
  else if (id == PROP_ACTIVE_BACKEND)
    g_value_set_enum (value, engine->active);
  else if (id == PROP_DEVICE_ID)
    g_value_set_int (value, engine->device_id);
  else if (id == PROP_N_THREADS)
    g_value_set_uint (value, engine->n_threads);
  GST_OBJECT_UNLOCK (engine->element);
  return id < N_PROPERTIES;
}

void
gst_cr_engine_init (GstCrEngine *engine, GstElement *element)
{
  *engine = (GstCrEngine){ .element = element,
    .gpu = gst_cr_gpu_new (element),
    .gl = gst_cr_gl_new (element),
    .device_id = -1 };
}

void
gst_cr_engine_clear (GstCrEngine *engine)
{
  gst_cr_gpu_free (engine->gpu);
  gst_cr_gl_free (engine->gl);
  g_free (engine->last_error);
}

gboolean
gst_cr_engine_post_error (GstCrEngine *engine, GError *error)
{
  if (g_strcmp0 (engine->last_error, error->message) != 0) {
    g_free (engine->last_error);
    engine->last_error = g_strdup (error->message);
    gst_element_message_full (engine->element, GST_MESSAGE_ERROR, error->domain,
        error->code, g_strdup (error->message), NULL, __FILE__, GST_FUNCTION,
        __LINE__);
  }
  g_error_free (error);
  return FALSE;
}

static void
set_active (GstCrEngine *engine, GstCrBackend active)
{
  if (engine->active == active)
    return;
  GST_OBJECT_LOCK (engine->element);
  engine->active = active;
  GST_OBJECT_UNLOCK (engine->element);
  g_object_notify (G_OBJECT (engine->element), "active-backend");
}

static void
set_started (GstCrEngine *engine, gboolean is_started)
{
  GST_OBJECT_LOCK (engine->element);
  engine->is_started = is_started;
  GST_OBJECT_UNLOCK (engine->element);
}

gboolean
gst_cr_engine_start (GstCrEngine *engine)
{
  GError *error = NULL;

  GST_OBJECT_LOCK (engine->element);
  engine->situation = (GstCrSituation){ .wanted = engine->backend };
  engine->wanted_device = engine->device_id;
  engine->workers.n_threads = engine->n_threads;
  GST_OBJECT_UNLOCK (engine->element);

  g_clear_pointer (&engine->last_error, g_free);
  engine->pool_suits_gpu = FALSE;
  engine->logged_choice = NULL;
  engine->logged_threads = 0;
  if (engine->situation.wanted == GST_CR_BACKEND_CUDA &&
      !gst_cr_gpu_open (engine->gpu, engine->wanted_device, &error))
    return gst_cr_engine_post_error (engine, error);
  set_active (engine, engine->situation.wanted);
  set_started (engine, TRUE);
  return TRUE;
}

void
gst_cr_engine_stop (GstCrEngine *engine)
{
  set_started (engine, FALSE);
  cr_workers_stop (&engine->workers);
  gst_cr_gpu_close (engine->gpu);
}

void
gst_cr_engine_set_context (GstCrEngine *engine, GstContext *context)
{
  gint device_id;

  GST_OBJECT_LOCK (engine->element);
  device_id = engine->device_id;
  GST_OBJECT_UNLOCK (engine->element);
  gst_cr_gpu_set_context (engine->gpu, context, device_id);
  gst_cr_gl_set_context (engine->gl, context);
}

gboolean
gst_cr_engine_answer_query (GstCrEngine *engine, GstQuery *query)
{
  return GST_QUERY_TYPE (query) == GST_QUERY_CONTEXT &&
      gst_cr_gpu_answer_context_query (engine->gpu, query);
}

/* GStreamer delivers a serialized query even to an inactive pad. The query
 * holds the stream lock, so if the pad is active now, the element cannot stop
 * before the query ends. */
gboolean
gst_cr_engine_admit_query (GstCrEngine *engine, GstPad *pad, GstQuery *query)
{
  gboolean admitted;

  if (!GST_QUERY_IS_SERIALIZED (query))
    return TRUE;
  GST_OBJECT_LOCK (pad);
  admitted = !GST_PAD_IS_FLUSHING (pad);
  GST_OBJECT_UNLOCK (pad);
  GST_OBJECT_LOCK (engine->element);
  admitted &= engine->is_started;
  GST_OBJECT_UNLOCK (engine->element);

  if (admitted &&
      (GST_QUERY_TYPE (query) == GST_QUERY_DRAIN ||
          GST_QUERY_TYPE (query) == GST_QUERY_ALLOCATION))
    gst_cr_gpu_release_inputs (engine->gpu);
  return admitted;
}

void
gst_cr_engine_notice_event (GstCrEngine *engine, GstEvent *event)
{
  if (GST_EVENT_TYPE (event) == GST_EVENT_EOS ||
      GST_EVENT_TYPE (event) == GST_EVENT_FLUSH_STOP)
    gst_cr_gpu_release_inputs (engine->gpu);
}

gboolean
gst_cr_engine_check_size (
    GstCrEngine *engine, const gchar *which, gint width, gint height)
{
  return (width <= CR_MAX_SIDE && height <= CR_MAX_SIDE) ||
      gst_cr_engine_refuse (engine,
          "The %s frame would be %dx%d, but each side is limited to %d pixels",
          which, width, height, CR_MAX_SIDE);
}

gboolean
gst_cr_engine_check_caps_size (
    GstCrEngine *engine, const gchar *which, const GstCaps *caps)
{
  gint width = 0, height = 0;

  gst_structure_get (gst_caps_get_structure (caps, 0), "width", G_TYPE_INT,
      &width, "height", G_TYPE_INT, &height, NULL);
  return gst_cr_engine_check_size (engine, which, width, height);
}

gboolean
gst_cr_engine_fall_back (GstCrEngine *engine, GError *error)
{
  /* CUDA caps need a context that works, though not our kernels. */
  if (engine->situation.wanted != GST_CR_BACKEND_AUTO ||
      (engine->situation.cuda_caps && error->domain != GST_LIBRARY_ERROR) ||
      error->domain == GST_STREAM_ERROR)
    return gst_cr_engine_post_error (engine, error);

  GST_ELEMENT_WARNING (engine->element, RESOURCE, FAILED,
      ("%s. Carrying on with the CPU", error->message), (NULL));
  g_error_free (error);
  engine->situation.gpu_failed = TRUE;
  engine->situation.uses_gpu = FALSE;
  set_active (engine, GST_CR_BACKEND_CPU);
  return TRUE;
}

gboolean
gst_cr_engine_choose (
    GstCrEngine *engine, const CrJob *job, GstCrMemory memories)
{
  const gboolean cuda_caps = !!(memories & GST_CR_MEMORY_CUDA);
  GError *error = NULL;
  gboolean on_gpu;

  engine->situation.cuda_caps = cuda_caps;
  engine->situation.gl_caps = !!(memories & GST_CR_MEMORY_GL);
  on_gpu = gst_cr_choose_for_caps (&engine->situation, job).on_gpu;
  /* Even the CPU needs the context to allocate CUDA memory. */
  if ((on_gpu || cuda_caps) &&
      !gst_cr_gpu_open (engine->gpu, engine->wanted_device, &error))
    return gst_cr_engine_fall_back (engine, error);
  engine->situation.uses_gpu = on_gpu;
  set_active (engine, on_gpu ? GST_CR_BACKEND_CUDA : GST_CR_BACKEND_CPU);
  return TRUE;
}

gboolean
gst_cr_engine_needs_new_pool (
    GstCrEngine *engine, const CrJob *job, GstBuffer *input)
{
  engine->situation.cuda_input = gst_cr_buffer_is_cuda (input);
  if (!gst_cr_choose_for_caps (&engine->situation, job).on_gpu)
    return FALSE;
  return gst_cr_gpu_follow (engine->gpu, input, engine->wanted_device) ||
      !engine->pool_suits_gpu;
}

GstFlowReturn
gst_cr_engine_check_allocation (GstCrEngine *engine, GstFlowReturn flow)
{
  if (flow == GST_FLOW_ERROR)
    GST_ELEMENT_ERROR (engine->element, RESOURCE, NO_SPACE_LEFT,
        ("Could not allocate an output buffer: out of memory"), (NULL));
  return flow;
}

static gboolean
scratch_suits (GstCrEngine *engine, GstBuffer *scratch, gsize size)
{
  if (!scratch || gst_buffer_get_size (scratch) != size)
    return FALSE;
  return engine->situation.uses_gpu
      ? gst_cr_gpu_owns_scratch (engine->gpu, scratch)
      : !gst_cr_buffer_is_cuda (scratch);
}

gboolean
gst_cr_engine_fit_scratch (
    GstCrEngine *engine, GstBuffer **scratch, gsize size, gboolean *is_new)
{
  GError *error = NULL;
  gpointer bytes;

  if (*scratch && !gst_buffer_is_writable (*scratch))
    gst_cr_gpu_release_inputs (engine->gpu);
  *is_new = !scratch_suits (engine, *scratch, size);
  if (!*is_new)
    return TRUE;
  if (*scratch && gst_cr_engine_wait (engine) != GST_FLOW_OK)
    return FALSE;
  gst_clear_buffer (scratch);
  if (engine->situation.uses_gpu) {
    *scratch = gst_cr_gpu_new_scratch (engine->gpu, size, &error);
    if (*scratch || !gst_cr_engine_fall_back (engine, error))
      return *scratch != NULL;
  }
  bytes = g_try_malloc (size);
  if (bytes)
    *scratch = gst_buffer_new_wrapped (bytes, size);
  return bytes ||
      gst_cr_engine_post_error (engine,
          g_error_new (GST_RESOURCE_ERROR, GST_RESOURCE_ERROR_NO_SPACE_LEFT,
              "Could not allocate %zu bytes for frames in between", size));
}

static void
choose_cpu_path (GstCrEngine *engine, const CrJob *job)
{
  const CrCpuChoice *now = &engine->cpu_choice;
  const guint threads = cr_workers_count (&engine->workers, job);

  if (!job->tables || job->tables->serial != engine->cpu_choice_serial) {
    engine->cpu_choice =
        cr_cpu_choose (cr_cpu_best (), job, g_getenv ("CUDAROTATE_SKIP_PATH"));
    engine->cpu_choice_serial = job->tables ? job->tables->serial : 0;
  }
  /* It takes turns with the job that follows, and would fill the log. */
  if (job->kind == CR_JOB_DEINTERLACE)
    return;
  if (threads != engine->logged_threads || now->path != engine->logged_path)
    GST_DEBUG_OBJECT (engine->element,
        "kernel: %s, in %s code on %u threads, %s", now->name, now->cpu->name,
        threads,
        engine->workers.n_threads ? "as n-threads says"
                                  : "for this frame size and processor count");
  engine->logged_threads = threads;
  engine->logged_path = now->path;
}

static gboolean
run_on_cpu (GstCrEngine *engine, CrJob *job, GstCrFrame *in, GstCrFrame *out,
    GError **error)
{
  gboolean mapped;

  if (!cr_plan_tables (job)) {
    g_set_error (error, GST_RESOURCE_ERROR, GST_RESOURCE_ERROR_NO_SPACE_LEFT,
        "Could not allocate the tables of a filter");
    return FALSE;
  }
  choose_cpu_path (engine, job);
  if (in &&
      (!gst_cr_gpu_check_host_read (in->buffer, error) ||
          !gst_cr_frame_map (in, GST_MAP_READ, error)))
    return FALSE;
  mapped = gst_cr_frame_map (out, GST_MAP_WRITE, error);
  if (mapped) {
    if (in)
      cr_job_set_source (job, &in->image);
    job->dst = out->image;
    cr_workers_run (&engine->workers, &engine->cpu_choice, job);
    gst_cr_frame_unmap (out);
  }
  if (in)
    gst_cr_frame_unmap (in);
  return mapped && gst_cr_gpu_finish_host_write (out->buffer, error);
}

GstFlowReturn
gst_cr_engine_run (
    GstCrEngine *engine, CrJob *job, GstCrFrame *in, GstCrFrame *out)
{
  GstCrChoice choice = gst_cr_choose_for_frame (&engine->situation, job,
      &engine->workers, engine->gpu, in ? in->buffer : NULL, out->buffer);
  GError *error = NULL;

  GST_CR_LOG_CHOICE (
      engine->element, &engine->logged_choice, "back end", choice.words);
  gst_cr_gpu_fit_output (out);
  set_active (engine, choice.on_gpu ? GST_CR_BACKEND_CUDA : GST_CR_BACKEND_CPU);
  if (engine->active == GST_CR_BACKEND_CUDA &&
      !gst_cr_gpu_run (engine->gpu, job, in, out, &engine->workers, &error) &&
      !gst_cr_engine_fall_back (engine, g_steal_pointer (&error)))
    return GST_FLOW_ERROR;
  if (engine->active == GST_CR_BACKEND_CPU &&
      !run_on_cpu (engine, job, in, out, &error)) {
    gst_cr_engine_post_error (engine, error);
    return GST_FLOW_ERROR;
  }
  g_clear_pointer (&engine->last_error, g_free);
  return GST_FLOW_OK;
}

GstFlowReturn
gst_cr_engine_wait (GstCrEngine *engine)
{
  GError *error = NULL;

  if (engine->active != GST_CR_BACKEND_CUDA ||
      gst_cr_gpu_wait (engine->gpu, &error))
    return GST_FLOW_OK;
  gst_cr_engine_post_error (engine, error);
  return GST_FLOW_ERROR;
}
