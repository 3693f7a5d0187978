/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The signals return a GValueArray. */
#define GLIB_DISABLE_DEPRECATION_WARNINGS
#include "elements.h"

static GstCaps *
raw_caps (const gchar *fields)
{
  g_autofree gchar *text = g_strconcat ("video/x-raw,", fields, NULL);

  return gst_caps_from_string (text);
}

GstBuffer *
rig_start (Rig *rig, const gchar *fields)
{
  GstCaps *caps = raw_caps (fields);
  GstBuffer *buffer;
  GstVideoInfo info;

  g_assert_true (gst_video_info_from_caps (&info, caps));
  gst_harness_set_src_caps (rig->harness, caps);
  buffer = gst_buffer_new_wrapped (g_malloc0 (info.size), info.size);
  if (GST_VIDEO_INFO_IS_INTERLACED (&info))
    GST_BUFFER_FLAG_SET (
        buffer, GST_VIDEO_BUFFER_FLAG_TFF | GST_VIDEO_BUFFER_FLAG_INTERLACED);
  return buffer;
}

GstBuffer *
rig_check_caps (Rig *rig, const gchar *fields, const gchar *expected)
{
  GstBuffer *buffer = rig_process (rig, rig_start (rig, fields));
  g_autoptr (GstCaps) wanted = raw_caps (expected),
                      output = gst_pad_get_current_caps (rig->harness->sinkpad);

  if (!gst_caps_is_subset (output, wanted))
    g_error ("from %s got %s, not %s", fields, gst_caps_to_string (output),
        expected);
  return buffer;
}

void
rig_check_refusal (Rig *rig, const gchar *fields, const gchar *pattern)
{
  g_autoptr (GstMessage) message = NULL;
  g_autoptr (GError) error = NULL;

  g_assert_cmpint (gst_harness_push (rig->harness, rig_start (rig, fields)), ==,
      GST_FLOW_NOT_NEGOTIATED);
  message = gst_bus_pop_filtered (rig->bus, GST_MESSAGE_ERROR);
  g_assert_nonnull (message);
  gst_message_parse_error (message, &error, NULL);
  if (!g_pattern_match_simple (pattern, error->message))
    g_error ("expected an error like '%s', got '%s'", pattern, error->message);
  g_assert_cmpuint (count_messages (rig->bus, GST_MESSAGE_ERROR, ""), ==, 0);
}

void
add_crop (GstBuffer *buffer, GstVideoRectangle rectangle)
{
  GstVideoCropMeta *crop = gst_buffer_add_video_crop_meta (buffer);

  crop->x = rectangle.x;
  crop->y = rectangle.y;
  crop->width = rectangle.w;
  crop->height = rectangle.h;
}

void
add_region (GstBuffer *buffer, gint id, GstVideoRectangle box)
{
  gst_buffer_add_video_region_of_interest_meta (
      buffer, "face", box.x, box.y, box.w, box.h)
      ->id = id;
}

const GstStructure *
transform_fields (GstBuffer *buffer)
{
  GstCustomMeta *meta =
      gst_buffer_get_custom_meta (buffer, "CudaRotateTransform");

  if (!meta)
    return NULL;
  g_assert_cmpuint (
      gst_buffer_get_n_meta (buffer, meta->meta.info->api), ==, 1);
  return gst_custom_meta_get_structure (meta);
}

void
assert_matrix (const GValue *matrix, const gdouble *expected)
{
  g_assert_cmpuint (gst_value_array_get_size (matrix), ==, 6);
  for (guint i = 0; i < 6; i++)
    g_assert_cmpfloat_with_epsilon (
        g_value_get_double (gst_value_array_get_value (matrix, i)), expected[i],
        1e-9);
}

gboolean
emit_point (Rig *rig, const gchar *signal, gdouble *x, gdouble *y)
{
  GValueArray *answer = NULL;
  gboolean has_image;

  g_signal_emit_by_name (rig->element, signal, *x, *y, &answer);
  has_image = answer->n_values > 0;
  if (has_image) {
    g_assert_cmpuint (answer->n_values, ==, 2);
    *x = g_value_get_double (&answer->values[0]);
    *y = g_value_get_double (&answer->values[1]);
  }
  g_value_array_free (answer);
  return has_image;
}
