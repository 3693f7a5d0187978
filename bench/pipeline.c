/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Times a whole pipeline. It runs freely, up to a gate before its sink that
 * lets each pass's frames through. */
#include "trial.h"

#include <gst/app/gstappsrc.h>

typedef struct
{
  Trial *trial;
  const gchar *name;
  gboolean exact;
  GstElement *pipeline;
  gint asked; /* frames of the pass that is about to start */

  GMutex lock;
  GCond changed;
  gint left; /* frames of this pass; the streaming thread's while it runs */
  GstBuffer *waiting; /* at the gate */
  gboolean ended;
} Pipeline;

static GstContext *shared_context;

void
open_shared_context (void)
{
  g_autoptr (GstElement) maker = NULL;

  if (shared_context)
    return;
  maker =
      gst_object_ref_sink (gst_parse_launch ("cudarotate backend=cuda", NULL));
  gst_element_set_state (maker, GST_STATE_PAUSED);
  shared_context = gst_element_get_context (maker, "gst.cuda.context");
  gst_element_set_state (maker, GST_STATE_NULL);
}

void
share_context (GstElement *element)
{
  if (shared_context)
    gst_element_set_context (element, shared_context);
}

static GstPadProbeReturn
gate (GstPad *pad, GstPadProbeInfo *info, gpointer data)
{
  Pipeline *self = data;

  if (--self->left > 0)
    return GST_PAD_PROBE_OK;
#ifdef HAVE_CUDA
  gpu_wait_for (info->data);
#endif
  g_mutex_lock (&self->lock);
  self->waiting = info->data;
  g_cond_broadcast (&self->changed);
  while (self->waiting && !self->ended)
    g_cond_wait (&self->changed, &self->lock);
  g_mutex_unlock (&self->lock);
  return GST_PAD_PROBE_OK;
}

static void
end (Pipeline *self)
{
  g_mutex_lock (&self->lock);
  self->ended = TRUE;
  g_cond_broadcast (&self->changed);
  g_mutex_unlock (&self->lock);
}

static GstBusSyncReply
end_on_error (GstBus *bus, GstMessage *message, gpointer data)
{
  g_autoptr (GError) error = NULL;
  Pipeline *self = data;

  if (GST_MESSAGE_TYPE (message) == GST_MESSAGE_ERROR) {
    gst_message_parse_error (message, &error, NULL);
    report_note ("%s is left out of a row: %s", self->name, error->message);
    end (self);
  }
  return GST_BUS_DROP;
}

/* FALSE after an error. */
static gboolean
wait_at_gate (Pipeline *self)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);

  while (!self->waiting && !self->ended)
    g_cond_wait (&self->changed, &self->lock);
  return !self->ended;
}

static void
ask_for_frame (gpointer data, gint frame)
{
  ((Pipeline *) data)->asked++;
}

static void
run_pass (gpointer data)
{
  Pipeline *self = data;

  g_mutex_lock (&self->lock);
  self->left = self->asked;
  self->asked = 0;
  self->waiting = NULL;
  g_cond_broadcast (&self->changed);
  g_mutex_unlock (&self->lock);
  if (!wait_at_gate (self))
    g_error ("the pipeline of %s failed", self->name);
}

static void
free_pipeline (gpointer data)
{
  Pipeline *self = data;

  if (self->waiting)
    trial_check (self->trial, self->name, self->waiting, self->exact);
  end (self);
  gst_element_set_state (self->pipeline, GST_STATE_NULL);
  gst_object_unref (self->pipeline);
  trial_unref (self->trial);
  g_mutex_clear (&self->lock);
  g_cond_clear (&self->changed);
  g_free (self);
}

static gboolean
start (Pipeline *self, gboolean cuda)
{
  GstBin *bin = GST_BIN (self->pipeline);
  g_autoptr (GstElement) source = gst_bin_get_by_name (bin, "source"),
                         filter = gst_bin_get_by_name (bin, "filter");
  g_autoptr (GstCaps) in = trial_input_caps (self->trial, FALSE),
                      out = trial_output_caps (self->trial, cuda);
  g_autoptr (GstPad) pad = gst_element_get_static_pad (filter, "src");
  GstBuffer *input = gst_buffer_copy (self->trial->input);

  trial_add_regions (self->trial, input, 0);
  g_object_set (source, "caps", in, NULL);
  g_object_set (filter, "caps", out, NULL);
  gst_pad_add_probe (pad, GST_PAD_PROBE_TYPE_BUFFER, gate, self, NULL);
  gst_bus_set_sync_handler (GST_ELEMENT_BUS (bin), end_on_error, self, NULL);
  share_context (self->pipeline);
  /* The first few fill the pools. */
  self->left = 3;
  gst_element_set_state (self->pipeline, GST_STATE_PLAYING);
  gst_app_src_push_buffer (GST_APP_SRC (source), input);
  return wait_at_gate (self);
}

#define UPLOAD "cudaupload ! video/x-raw(" GST_CR_CUDA_FEATURE ") ! "
#define FLIP "cudarotate flip=vertical ! "

Contender
pipeline_contender (
    const gchar *name, Task task, Source source, const gchar *line)
{
  static const gchar *const sources[] = {
    /* Two flips leave the same picture, in memory that has a stream. */
    [SOURCE_WITH_STREAM] = UPLOAD FLIP FLIP "imagefreeze",
    [SOURCE_WITHOUT_STREAM] = UPLOAD "imagefreeze",
    [SOURCE_BEHIND_TEE] =
        UPLOAD "imagefreeze ! tee name=tee ! fakesink async=false tee.",
    [SOURCE_IN_SYSTEM_MEMORY] = "imagefreeze",
  };
  g_autofree gchar *ours = task_element (task, "");
  g_autofree gchar *text = g_strdup_printf (
      "appsrc name=source format=time ! %s ! %s ! capsfilter name=filter ! "
      "fakesink async=false enable-last-sample=false",
      sources[source], line ? line : ours);
  g_autoptr (GError) error = NULL;
  GstElement *pipeline =
      gst_parse_launch_full (text, NULL, GST_PARSE_FLAG_FATAL_ERRORS, &error);
  Pipeline *self;

  if (!pipeline) {
    report_note ("%s is left out: %s", name, error->message);
    return (Contender){ 0 };
  }
  self = g_new0 (Pipeline, 1);
  self->trial = trial_get (task);
  self->name = name;
  self->exact = !line;
  self->pipeline = gst_object_ref_sink (pipeline);
  if (start (self, source != SOURCE_IN_SYSTEM_MEMORY))
    return (Contender){ name, ask_for_frame, run_pass, self, free_pipeline };
  free_pipeline (self);
  return (Contender){ 0 };
}
