/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "input/capture.h"

#include <gst/app/gstappsink.h>

#include "system/graph.h"
#include "system/problem.h"

#define END_OF_SOURCE "cudarotate-camera-source"
#define PATIENCE_SECONDS 10

struct Capture
{
  CaptureEvents events;
  gpointer data;
  gchar *camera_name;
  GstElement *pipeline, *sink;
  gchar *orientation;
  gboolean is_borrowed;
  /* pipewiresrc does not tell when its node goes away. */
  Graph *graph;
  gchar *node_serial;
  gint64 last_sign_of_life;
  guint bus_watch, watchdog;
};

/* Each of these fills a pipeline, and returns its last element. */

static GstElement *
parse_description (const gchar *text, GstElement **pipeline, GError **error)
{
  /* A description cannot end in caps, but users' sources often do. */
  g_autofree gchar *description =
      g_strconcat (text, " ! identity name=" END_OF_SOURCE, NULL);
  g_autoptr (GError) cause = NULL;
  g_autoptr (GstElement) end = NULL;

  *pipeline = gst_parse_launch_full (
      description, NULL, GST_PARSE_FLAG_FATAL_ERRORS, &cause);
  if (*pipeline)
    gst_object_ref_sink (*pipeline);
  if (!cause && GST_IS_PIPELINE (*pipeline))
    end = gst_bin_get_by_name (GST_BIN (*pipeline), END_OF_SOURCE);
  if (!end)
    fail (error, PROBLEM_LASTING,
        "--source takes a pipeline that gives video, such as 'videotestsrc "
        "is-live=true': %s.",
        cause ? cause->message : "this one has no end");
  return end;
}

static void
link_decoded (GstElement *decoder, GstPad *pad, GstElement *next)
{
  gst_pad_link (pad, next->sinkpads->data);
}

/* Adds a decodebin and returns it. What it decodes goes to a new last element.
 */
static GstElement *
add_decodebin (Capture *self, GstElement **last, GError **error)
{
  GstElement *decoder = add_element (self->pipeline, "decodebin", error);

  *last = decoder ? add_element (self->pipeline, "capsfilter", error) : NULL;
  if (*last)
    g_signal_connect (decoder, "pad-added", G_CALLBACK (link_decoded), *last);
  return decoder;
}

/* GStreamer 1.26.2's bayer2rgb makes its buffers too small, unless it is given
 * a pool. A videoconvert that has work to do offers one. */
static GstElement *
add_demosaic (Capture *self, GError **error)
{
  GstElement *bin = gst_parse_bin_from_description_full (
      "bayer2rgb ! video/x-raw,format=BGRx ! videoconvert ! "
      "capsfilter caps=video/x-raw,format=RGBx",
      TRUE, NULL, GST_PARSE_FLAG_FATAL_ERRORS, error);

  if (bin)
    gst_bin_add (GST_BIN (self->pipeline), bin);
  return bin;
}

static GstElement *
add_description (Capture *self, const gchar *text, GError **error)
{
  GstElement *end = parse_description (text, &self->pipeline, error);
  GstElement *last = NULL,
             *decoder = end ? add_decodebin (self, &last, error) : NULL;

  if (last)
    gst_element_link (end, decoder);
  return last;
}

static GstElement *
add_camera (Capture *self, const Camera *camera, GError **error)
{
  g_autoptr (GstCaps) mode = NULL;
  GstElement *source = camera_add_source (camera, self->pipeline, &mode, error);
  GstElement *decoder, *last;
  const gchar *encoding;

  if (!source)
    return NULL;
  encoding = mode_get_encoding (mode);
  if (g_str_equal (encoding, "H.264")) {
    decoder = add_decodebin (self, &last, error);
  } else if (g_str_equal (encoding, "MJPEG")) {
    decoder = last = add_element (self->pipeline, "jpegdec", error);
    /* USB damages a frame now and then. */
    if (decoder)
      g_object_set (decoder, "max-errors", -1, NULL);
  } else if (g_str_equal (encoding, "Bayer")) {
    decoder = last = add_demosaic (self, error);
  } else {
    decoder = last = add_element (self->pipeline, "identity", error);
  }
  if (last)
    gst_element_link_filtered (source, decoder, mode);
  return last;
}

/* FALSE if there is no such node. */
static gboolean
watch_node (Capture *self, const gchar *name)
{
  const GraphNode *node;

  if (!self->graph)
    self->graph = graph_new (NULL, NULL);
  node = graph_find (self->graph, "node.name", name);
  if (node)
    self->node_serial = g_strdup (graph_node_get (node, "object.serial"));
  return node != NULL;
}

static GstElement *
add_source (
    Capture *self, const Source *source, CaptureRoute route, GError **error)
{
  g_autofree gchar *shared_name = NULL;

  if (source->description)
    return add_description (self, source->description, error);
  self->camera_name = g_strdup (source->camera->name);
  self->pipeline = gst_object_ref_sink (gst_pipeline_new (NULL));
  shared_name = source_get_shared_name (source);
  self->is_borrowed =
      route == CAPTURE_BESIDE_RUN && watch_node (self, shared_name);
  if (self->is_borrowed)
    return add_node_reader (self->pipeline, shared_name, error);
  if (source->camera->kind == CAMERA_PIPEWIRE)
    watch_node (self, source->camera->path);
  return add_camera (self, source->camera, error);
}

/* Frames take the bus, so they stay in order with errors and the end. */
static GstFlowReturn
announce_frame (GstAppSink *sink, gpointer data)
{
  gst_element_post_message (GST_ELEMENT (sink),
      gst_message_new_application (
          GST_OBJECT (sink), gst_structure_new_empty ("frame")));
  return GST_FLOW_OK;
}

/* videoconvert is passthrough but for the few formats that cudarotate lacks. */
static gboolean
add_sink (Capture *self, GstElement *last, GError **error)
{
  g_autoptr (Correction) rotate = correction_new ();
  g_autoptr (GstCaps) any_memory =
      gst_pad_get_pad_template_caps (rotate->sinkpads->data);
  g_autoptr (GstCaps) raw = gst_caps_new_empty_simple ("video/x-raw");
  g_autoptr (GstCaps) caps = gst_caps_intersect (any_memory, raw);
  GstAppSinkCallbacks callbacks = { .new_sample = announce_frame };
  GstElement *convert = add_element (self->pipeline, "videoconvert", error);

  self->sink = convert ? add_element (self->pipeline, "appsink", error) : NULL;
  if (!self->sink)
    return FALSE;
  /* On a machine that falls behind, a call loses frames and gains no delay. */
  g_object_set (self->sink, "caps", caps, "max-buffers", 1, "drop", TRUE,
      "enable-last-sample", FALSE, NULL);
  gst_app_sink_set_callbacks (
      GST_APP_SINK (self->sink), &callbacks, NULL, NULL);
  gst_element_link_many (last, convert, self->sink, NULL);
  return TRUE;
}

static void
stop_listening (Capture *self)
{
  g_clear_handle_id (&self->bus_watch, g_source_remove);
  g_clear_handle_id (&self->watchdog, g_source_remove);
}

static void
end (Capture *self, GError *reason)
{
  stop_listening (self);
  self->events.end (reason, self->data);
  g_error_free (reason);
}

static void
explain (const Capture *self, GstMessage *message, GError **error)
{
  g_autoptr (GError) cause = NULL;

  gst_message_parse_error (message, &cause, NULL);
  if (self->camera_name &&
      g_error_matches (cause, GST_RESOURCE_ERROR, GST_RESOURCE_ERROR_BUSY))
    fail (error, PROBLEM_PASSING,
        "%s is busy. Close the app that uses it, or choose the corrected "
        "camera there.",
        self->camera_name);
  else
    fail_from_message (error, message);
  if (!self->camera_name)
    g_prefix_error (error, "--source gives no video: ");
}

static void
deliver (Capture *self)
{
  g_autoptr (GstSample) pulled =
      gst_app_sink_try_pull_sample (GST_APP_SINK (self->sink), 0);
  g_autoptr (GstSample) frame = NULL;

  if (!pulled)
    return;
  frame = gst_sample_new (gst_sample_get_buffer (pulled),
      gst_sample_get_caps (pulled), NULL,
      self->orientation ? gst_structure_new ("tags", GST_TAG_IMAGE_ORIENTATION,
                              G_TYPE_STRING, self->orientation, NULL)
                        : NULL);
  self->last_sign_of_life = g_get_monotonic_time ();
  self->events.frame (frame, self->data);
}

static gboolean
handle_message (GstBus *bus, GstMessage *message, gpointer data)
{
  Capture *self = data;
  g_autoptr (GstTagList) tags = NULL;
  GError *reason = NULL;
  gchar *orientation;

  switch (GST_MESSAGE_TYPE (message)) {
    case GST_MESSAGE_APPLICATION:
      deliver (self);
      break;
    case GST_MESSAGE_TAG:
      gst_message_parse_tag (message, &tags);
      if (gst_tag_list_get_string (
              tags, GST_TAG_IMAGE_ORIENTATION, &orientation)) {
        g_free (self->orientation);
        self->orientation = orientation;
      }
      break;
    case GST_MESSAGE_ERROR:
      explain (self, message, &reason);
      end (self, reason);
      break;
    case GST_MESSAGE_EOS:
      fail (&reason, PROBLEM_PASSING, "The source has ended.");
      end (self, reason);
      break;
    default:
      break;
  }
  return G_SOURCE_CONTINUE;
}

static gboolean
check_for_life (gpointer data)
{
  Capture *self = data;
  GError *reason = NULL;

  if (g_get_monotonic_time () - self->last_sign_of_life >
      PATIENCE_SECONDS * G_TIME_SPAN_SECOND)
    fail (&reason, PROBLEM_PASSING, "No picture has come for %d seconds.",
        PATIENCE_SECONDS);
  else if (self->node_serial &&
      !graph_find (self->graph, "object.serial", self->node_serial))
    fail (&reason, PROBLEM_PASSING, "%s has left PipeWire.", self->camera_name);
  if (reason)
    end (self, reason);
  return G_SOURCE_CONTINUE;
}

Capture *
capture_new (const Source *source, CaptureRoute route,
    const CaptureEvents *events, gpointer data, GError **error)
{
  Capture *self = g_new0 (Capture, 1);
  GstElement *last = add_source (self, source, route, error);
  GstStateChangeReturn change;

  if (!last || !add_sink (self, last, error)) {
    capture_free (self);
    return NULL;
  }
  self->events = *events;
  self->data = data;
  self->bus_watch = gst_bus_add_watch_full (GST_ELEMENT_BUS (self->pipeline),
      CAPTURE_PRIORITY, handle_message, self, NULL);
  self->watchdog = g_timeout_add_seconds (1, check_for_life, self);

  /* A live source sets its own pace: a wait for the clock would only delay. */
  change = gst_element_set_state (self->pipeline, GST_STATE_PAUSED);
  g_object_set (self->sink, "sync",
      source->description && change != GST_STATE_CHANGE_NO_PREROLL, NULL);
  if (change != GST_STATE_CHANGE_FAILURE)
    gst_element_set_state (self->pipeline, GST_STATE_PLAYING);
  self->last_sign_of_life = g_get_monotonic_time ();
  return self;
}

void
capture_free (Capture *self)
{
  stop_listening (self);
  if (self->pipeline)
    gst_element_set_state (self->pipeline, GST_STATE_NULL);
  gst_clear_object (&self->pipeline);
  g_clear_pointer (&self->graph, graph_free);
  g_free (self->node_serial);
  g_free (self->camera_name);
  g_free (self->orientation);
  g_free (self);
}

gboolean
capture_is_borrowed (const Capture *self)
{
  return self->is_borrowed;
}

typedef struct
{
  guint milliseconds;
  guint timer;
  GstSample *frame;
  GError *reason;
  gboolean is_done;
} Wait;

static gboolean
finish (gpointer data)
{
  Wait *wait = data;

  wait->timer = 0;
  wait->is_done = TRUE;
  return G_SOURCE_REMOVE;
}

static void
keep_frame (GstSample *frame, gpointer data)
{
  Wait *wait = data;
  g_autoptr (GstBuffer) copy =
      gst_buffer_copy_deep (gst_sample_get_buffer (frame));

  if (wait->frame)
    gst_sample_unref (wait->frame);
  else
    wait->timer = g_timeout_add (wait->milliseconds, finish, wait);
  /* The camera's own memory would keep it busy. */
  wait->frame = gst_sample_copy (frame);
  gst_sample_set_buffer (wait->frame, copy);
}

static void
keep_reason (const GError *reason, gpointer data)
{
  Wait *wait = data;

  wait->reason = g_error_copy (reason);
  wait->is_done = TRUE;
}

GstSample *
capture_one (const Source *source, CaptureRoute route, guint milliseconds,
    GError **error)
{
  static const CaptureEvents events = { keep_frame, keep_reason };
  Wait wait = { .milliseconds = milliseconds };
  Capture *capture = capture_new (source, route, &events, &wait, error);

  if (!capture)
    return NULL;
  while (!wait.is_done)
    g_main_context_iteration (NULL, TRUE);
  g_clear_handle_id (&wait.timer, g_source_remove);
  capture_free (capture);
  if (wait.frame)
    g_clear_error (&wait.reason);
  else
    g_propagate_error (error, wait.reason);
  return wait.frame;
}

/* What a description promises without running. */
static GstCaps *
query_description (const gchar *text, GError **error)
{
  g_autoptr (GstElement) pipeline = NULL;
  GstElement *end = parse_description (text, &pipeline, error);

  return end ? gst_pad_query_caps (end->srcpads->data, NULL) : NULL;
}

gboolean
capture_find_mode (const Source *source, Mode *mode, GError **error)
{
  g_autoptr (GstCaps) caps = source->description
      ? query_description (source->description, error)
      : camera_choose_mode (source->camera, error);
  g_autoptr (GstSample) frame = NULL;

  if (!caps)
    return FALSE;
  if (gst_caps_get_size (caps) && mode_from_caps (mode, caps))
    return TRUE;
  frame = capture_one (source, CAPTURE_DIRECTLY, 0, error);
  return frame && mode_from_caps (mode, gst_sample_get_caps (frame));
}
