/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "rig.h"

#include <gst/app/gstappsink.h>

#define PATIENCE (120 * GST_SECOND)

#define FORMAT_ARGUMENTS(text, format) \
  G_STMT_START \
  { \
    va_list arguments; \
    va_start (arguments, format); \
    (text) = g_strdup_vprintf (format, arguments); \
    va_end (arguments); \
  } \
  G_STMT_END

static Rig *
wrap (GstElement *outer, GstElement *element)
{
  Rig *rig = g_new0 (Rig, 1);

  rig->bus = gst_bus_new ();
  rig->element = element;
  gst_element_set_bus (outer, rig->bus);
  share_context (outer);
  rig->harness = gst_harness_new_with_element (outer, "sink", "src");
  gst_object_unref (outer);
  return rig;
}

Rig *
rig_new (const gchar *element, ...)
{
  g_autofree gchar *description = NULL;
  g_autoptr (GError) error = NULL;
  GstElement *made;

  FORMAT_ARGUMENTS (description, element);
  made = gst_parse_launch (description, &error);
  g_assert_no_error (error);
  if (g_str_has_prefix (description, "cuda") &&
      !strstr (description, "backend="))
    gst_util_set_object_arg (G_OBJECT (made), "backend", target_backend ());
  return wrap (gst_object_ref_sink (made), made);
}

Rig *
rig_new_chain (const gchar *chain, ...)
{
  g_autofree gchar *description = NULL;
  g_autoptr (GstElement) element = NULL;
  g_autoptr (GError) error = NULL;
  GstElement *bin;

  FORMAT_ARGUMENTS (description, chain);
  bin = gst_parse_bin_from_description (description, TRUE, &error);
  g_assert_no_error (error);
  element = gst_bin_get_by_name (GST_BIN (bin), "it");
  return wrap (gst_object_ref_sink (bin), element);
}

void
rig_free (Rig *rig)
{
  gst_harness_teardown (rig->harness);
  gst_bus_set_flushing (rig->bus, TRUE);
  gst_object_unref (rig->bus);
  g_free (rig);
}

void
rig_set (Rig *rig, const gchar *property, const gchar *value)
{
  gst_util_set_object_arg (G_OBJECT (rig->element), property, value);
}

void
rig_set_input (Rig *rig, const GstVideoInfo *info)
{
  gst_harness_set_src_caps (rig->harness, gst_video_info_to_caps (info));
}

GstVideoInfo
rig_output_info (Rig *rig)
{
  g_autoptr (GstCaps) caps = gst_pad_get_current_caps (rig->harness->sinkpad);
  GstVideoInfo info;

  g_assert_true (caps && gst_video_info_from_caps (&info, caps));
  return info;
}

GstBuffer *
rig_process (Rig *rig, GstBuffer *input)
{
  GstFlowReturn flow = gst_harness_push (rig->harness, input);
  GstMessage *message = flow == GST_FLOW_OK
      ? NULL
      : gst_bus_pop_filtered (rig->bus, GST_MESSAGE_ERROR);
  GError *error = NULL;

  if (message)
    gst_message_parse_error (message, &error, NULL);
  g_assert_no_error (error);
  g_assert_cmpint (flow, ==, GST_FLOW_OK);
  g_assert_cmpuint (gst_harness_buffers_in_queue (rig->harness), ==, 1);
  return gst_harness_pull (rig->harness);
}

Picture *
rig_run_buffer (Rig *rig, GstBuffer *input)
{
  g_autoptr (GstBuffer) output = rig_process (rig, input);
  GstVideoInfo info = rig_output_info (rig);

  return picture_read (output, &info);
}

Picture *
rig_run (Rig *rig, const Picture *input)
{
  if (!gst_pad_has_current_caps (rig->harness->srcpad))
    rig_set_input (rig, &input->info);
  return rig_run_buffer (rig, picture_to_buffer (input));
}

Picture *
rotate (const Picture *input, const gchar *properties, ...)
{
  g_autofree gchar *text = NULL;
  g_autoptr (Rig) rig = NULL;

  FORMAT_ARGUMENTS (text, properties);
  rig = rig_new ("cudarotate %s", text);
  return rig_run (rig, input);
}

void
rig_set_input_r (Rig *rig)
{
  GstVideoInfo info = video_info (GST_VIDEO_FORMAT_GRAY8, 3, 2);

  rig_set_input (rig, &info);
}

const gchar *
rig_run_r (Rig *rig)
{
  g_autoptr (GString) rows = g_string_new (NULL);
  g_autoptr (Picture) out = NULL;

  if (!gst_pad_has_current_caps (rig->harness->srcpad))
    rig_set_input_r (rig);
  out = rig_run_buffer (rig, gst_buffer_new_memdup ("123.456.", 8));
  FOR_EACH_SAMPLE (out)
    g_string_append_printf (
        rows, "%s%c", x == 0 && y > 0 ? "/" : "", (gchar) AT (out, c, x, y));
  return g_intern_string (rows->str);
}

static gboolean
is_ours (GstObject *source)
{
  static const gchar *const types[] = { "GstCudaRotate", "GstCudaStabilize",
    "GstCudaTensor", "GstCudaTriangleSrc", NULL };

  return g_strv_contains (types, G_OBJECT_TYPE_NAME (source));
}

guint
count_messages (GstBus *bus, GstMessageType type, const gchar *words)
{
  GstMessage *message;
  guint count = 0;

  while ((message = gst_bus_pop_filtered (bus, type))) {
    g_autofree gchar *text =
        gst_structure_to_string (gst_message_get_structure (message));
    g_autoptr (GError) error = NULL;

    gst_structure_get (gst_message_get_structure (message), "gerror",
        G_TYPE_ERROR, &error, NULL);
    count += is_ours (GST_MESSAGE_SRC (message)) &&
        strstr (error ? error->message : text, words);
    gst_message_unref (message);
  }
  return count;
}

guint
rig_count_events (Rig *rig, GstEventType type)
{
  GstEvent *event;
  guint count = 0;

  while ((event = gst_harness_try_pull_event (rig->harness))) {
    count += GST_EVENT_TYPE (event) == type;
    gst_event_unref (event);
  }
  return count;
}

GstElement *
pipeline_new (const gchar *description, ...)
{
  g_autofree gchar *text = NULL,
                   *backend = g_strconcat ("backend=", target_backend (), NULL);
  g_autoptr (GString) line = NULL;
  g_autoptr (GError) error = NULL;
  GstElement *pipeline;

  FORMAT_ARGUMENTS (text, description);
  line = g_string_new (text);
  g_string_replace (line, "@", backend, 0);
  pipeline = gst_parse_launch (line->str, &error);
  g_assert_no_error (error);
  share_context (pipeline);
  return gst_object_ref_sink (pipeline);
}

gchar *
pipeline_run (GstElement *pipeline)
{
  g_autoptr (GstMessage) message = NULL;
  g_autoptr (GError) error = NULL;

  gst_element_set_state (pipeline, GST_STATE_PLAYING);
  message = gst_bus_timed_pop_filtered (GST_ELEMENT_BUS (pipeline), PATIENCE,
      GST_MESSAGE_EOS | GST_MESSAGE_ERROR);
  g_assert_nonnull (message);
  gst_element_set_state (pipeline, GST_STATE_NULL);
  if (GST_MESSAGE_TYPE (message) == GST_MESSAGE_EOS)
    return NULL;
  gst_message_parse_error (message, &error, NULL);
  return g_strdup (error->message);
}

void
assert_pipeline_ends (GstElement *pipeline)
{
  g_assert_cmpstr (pipeline_run (pipeline), ==, NULL);
  gst_object_unref (pipeline);
}

void
assert_pipeline_fails (GstElement *pipeline, const gchar *pattern)
{
  g_autofree gchar *error = pipeline_run (pipeline);

  if (!error || !g_pattern_match_simple (pattern, error))
    g_error ("expected an error like '%s', got '%s'", pattern,
        error ? error : "none");
  gst_object_unref (pipeline);
}

/* Copies, so that pools and contexts do not outlive the pipeline. */
static GstFlowReturn
keep_sample (GstAppSink *sink, gpointer samples)
{
  g_autoptr (GstSample) sample = gst_app_sink_pull_sample (sink);
  g_autoptr (GstBuffer) copy = gst_buffer_new ();
  GstBuffer *buffer = gst_sample_get_buffer (sample);
  GstMapInfo map;

  g_assert_true (gst_buffer_map (buffer, &map, GST_MAP_READ));
  gst_buffer_append_memory (copy, gst_allocator_alloc (NULL, map.size, NULL));
  gst_buffer_fill (copy, 0, map.data, map.size);
  gst_buffer_unmap (buffer, &map);
  gst_buffer_copy_into (
      copy, buffer, GST_BUFFER_COPY_FLAGS | GST_BUFFER_COPY_TIMESTAMPS, 0, -1);
  if (gst_buffer_get_video_meta (buffer)) {
    GstVideoMeta *meta = gst_buffer_get_video_meta (buffer);

    gst_buffer_add_video_meta_full (copy, meta->flags, meta->format,
        meta->width, meta->height, meta->n_planes, meta->offset, meta->stride);
  }
  g_ptr_array_add (
      samples, gst_sample_new (copy, gst_sample_get_caps (sample), NULL, NULL));
  return GST_FLOW_OK;
}

GPtrArray *
pipeline_collect (GstElement *pipeline)
{
  g_autoptr (GstElement) sink =
      gst_bin_get_by_name (GST_BIN (pipeline), "sink");

  return pipeline_collect_from (pipeline, sink);
}

GPtrArray *
pipeline_collect_from (GstElement *pipeline, GstElement *sink)
{
  GPtrArray *samples =
      g_ptr_array_new_with_free_func ((GDestroyNotify) gst_sample_unref);

  g_object_set (sink, "sync", FALSE, "enable-last-sample", FALSE, NULL);
  gst_app_sink_set_callbacks (GST_APP_SINK (sink),
      &(GstAppSinkCallbacks){ .new_sample = keep_sample }, samples, NULL);
  assert_pipeline_ends (pipeline);
  return samples;
}

Picture *
sample_picture (GstSample *sample)
{
  GstVideoInfo info;

  g_assert_true (
      gst_video_info_from_caps (&info, gst_sample_get_caps (sample)));
  return picture_read (gst_sample_get_buffer (sample), &info);
}

static void
assert_same_frame (GstSample *actual, GstSample *expected)
{
  g_autoptr (Picture) got = sample_picture (actual),
                      wanted = sample_picture (expected);

  assert_pictures_equal (got, wanted);
}

static void
assert_same_tensor (GstSample *actual, GstSample *expected)
{
  GstMapInfo got, wanted;

  g_assert_true (
      gst_buffer_map (gst_sample_get_buffer (actual), &got, GST_MAP_READ));
  g_assert_true (
      gst_buffer_map (gst_sample_get_buffer (expected), &wanted, GST_MAP_READ));
  g_assert_cmpmem (got.data, got.size, wanted.data, wanted.size);
  gst_buffer_unmap (gst_sample_get_buffer (actual), &got);
  gst_buffer_unmap (gst_sample_get_buffer (expected), &wanted);
}

void
assert_same_frames (GPtrArray *actual, GPtrArray *expected)
{
  g_assert_cmpuint (actual->len, ==, expected->len);
  g_assert_cmpuint (actual->len, >, 0);
  for (guint i = 0; i < actual->len; i++) {
    GstCaps *caps = gst_sample_get_caps (expected->pdata[i]);

    if (gst_structure_has_name (
            gst_caps_get_structure (caps, 0), "video/x-raw"))
      assert_same_frame (actual->pdata[i], expected->pdata[i]);
    else
      assert_same_tensor (actual->pdata[i], expected->pdata[i]);
  }
}
