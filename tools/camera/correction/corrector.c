/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "correction/corrector.h"

#include <gst/app/gstappsink.h>
#include <gst/video/video.h>

#include "system/problem.h"

struct Corrector
{
  Correction *correction;
  GstCaps *output;

  /* Made for one input's caps. */
  GstCaps *input;
  GstElement *pipeline, *sink;
  GstPad *entrance;
};

Corrector *
corrector_new (Correction *correction, GstCaps *output)
{
  Corrector *self = g_new0 (Corrector, 1);

  self->correction = correction_copy (correction);
  self->output = gst_caps_ref (output);
  return self;
}

static void
stop (Corrector *self)
{
  if (self->pipeline)
    gst_element_set_state (self->pipeline, GST_STATE_NULL);
  gst_clear_object (&self->pipeline);
  gst_clear_caps (&self->input);
}

void
corrector_free (Corrector *self)
{
  stop (self);
  correction_free (self->correction);
  gst_caps_unref (self->output);
  g_free (self);
}

/* Apps are not told the colorimetry. They take YUV to have limited range, and
 * guess its matrix as they would for the camera itself. */
static GstCaps *
output_for (const Corrector *self, GstCaps *input)
{
  GstCaps *output = gst_caps_copy (self->output);
  GstVideoInfo from, to;

  if (gst_caps_is_fixed (output) && gst_video_info_from_caps (&to, output) &&
      GST_VIDEO_INFO_IS_YUV (&to) && gst_video_info_from_caps (&from, input) &&
      GST_VIDEO_INFO_IS_YUV (&from)) {
    g_autofree gchar *colorimetry = NULL;

    from.colorimetry.range = GST_VIDEO_COLOR_RANGE_16_235;
    colorimetry = gst_video_colorimetry_to_string (&from.colorimetry);
    gst_caps_set_simple (
        output, "colorimetry", G_TYPE_STRING, colorimetry, NULL);
  }
  return output;
}

static gboolean
scales_to_any_size (Correction *correction)
{
  return !correction_is (correction, "canvas", "keep") &&
      !correction_is (correction, "canvas", "expand") &&
      !correction_is (correction, "canvas", "crop");
}

static GstElement *
append (Corrector *self, Correction *correction)
{
  GstElement *element = correction_copy (correction);

  gst_bin_add (GST_BIN (self->pipeline), element);
  gst_object_unref (element);
  return element;
}

static gboolean
start (Corrector *self, GstSample *frame, GError **error)
{
  const GstStructure *info = gst_sample_get_info (frame);
  g_autoptr (GstCaps) output = output_for (self, gst_sample_get_caps (frame));
  GstElement *last;
  GstSegment segment;

  self->pipeline = gst_object_ref_sink (gst_pipeline_new (NULL));
  self->sink = add_element (self->pipeline, "appsink", error);
  if (!self->sink)
    return FALSE;
  g_object_set (self->sink, "caps", output, "sync", FALSE, "async", FALSE,
      "enable-last-sample", FALSE, NULL);

  last = append (self, self->correction);
  self->entrance = last->sinkpads->data;
  if (!scales_to_any_size (self->correction)) {
    g_autoptr (Correction) fit = correction_new ();
    GstElement *fitter = append (self, fit);

    gst_element_link (last, fitter);
    last = fitter;
  }
  gst_element_link (last, self->sink);
  gst_element_set_state (self->pipeline, GST_STATE_PLAYING);

  self->input = gst_caps_ref (gst_sample_get_caps (frame));
  gst_segment_init (&segment, GST_FORMAT_TIME);
  gst_pad_send_event (self->entrance, gst_event_new_stream_start ("camera"));
  gst_pad_send_event (self->entrance, gst_event_new_caps (self->input));
  gst_pad_send_event (self->entrance, gst_event_new_segment (&segment));
  if (info)
    gst_pad_send_event (self->entrance,
        gst_event_new_tag (gst_tag_list_new (GST_TAG_IMAGE_ORIENTATION,
            gst_structure_get_string (info, GST_TAG_IMAGE_ORIENTATION), NULL)));
  return TRUE;
}

/* This also drops every other message. */
static gboolean
check_bus (Corrector *self, GError **error)
{
  g_autoptr (GstMessage) message = gst_bus_pop_filtered (
      GST_ELEMENT_BUS (self->pipeline), GST_MESSAGE_ERROR);

  return !message || fail_from_message (error, message);
}

GstSample *
corrector_apply (Corrector *self, GstSample *frame, GError **error)
{
  g_autoptr (GstSample) result = NULL;
  GstFlowReturn flow;

  if (!self->input ||
      !gst_caps_is_equal (self->input, gst_sample_get_caps (frame))) {
    stop (self);
    if (!start (self, frame, error))
      return NULL;
  }
  flow = gst_pad_chain (
      self->entrance, gst_buffer_ref (gst_sample_get_buffer (frame)));
  result = gst_app_sink_try_pull_sample (GST_APP_SINK (self->sink), 0);
  if (check_bus (self, error) &&
      (result ||
          fail (error, PROBLEM_LASTING, "The picture cannot be corrected: %s.",
              gst_flow_get_name (flow))))
    return g_steal_pointer (&result);
  stop (self);
  return NULL;
}

GstSample *
correct_once (
    Correction *correction, GstCaps *output, GstSample *frame, GError **error)
{
  Corrector *corrector = corrector_new (correction, output);
  GstSample *result = corrector_apply (corrector, frame, error);

  corrector_free (corrector);
  return result;
}

GstSample *
plain_frame_new (GstCaps *caps)
{
  g_autoptr (GstBuffer) buffer = NULL;
  GstVideoInfo info;

  gst_video_info_from_caps (&info, caps);
  buffer = gst_buffer_new_allocate (NULL, info.size, NULL);
  /* This is mid-grey in every 8-bit format, YUV or RGB. */
  gst_buffer_memset (buffer, 0, 0x80, info.size);
  return gst_sample_new (buffer, caps, NULL, NULL);
}
