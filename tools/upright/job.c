/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "job.h"

#include "properties.h"

#include <gst/video/video.h>

static const FileType file_types[] = {
  { ".mp4", "mp4", AV_CODEC_ID_H264 },
  { ".m4v", "mp4", AV_CODEC_ID_H264 },
  { ".mov", "mov", AV_CODEC_ID_H264 },
  { ".mkv", "matroska", AV_CODEC_ID_H264 },
  { ".webm", "webm", AV_CODEC_ID_VP9 },
  { ".jpg", NULL, AV_CODEC_ID_MJPEG },
  { ".jpeg", NULL, AV_CODEC_ID_MJPEG },
  { ".png", NULL, AV_CODEC_ID_PNG },
  { ".webp", NULL, AV_CODEC_ID_WEBP },
};

const FileType *
file_type_of (const gchar *path)
{
  const gchar *extension = strrchr (path, '.');

  for (guint i = 0; extension && i < G_N_ELEMENTS (file_types); i++) {
    if (g_ascii_strcasecmp (extension, file_types[i].extension) == 0)
      return &file_types[i];
  }
  return NULL;
}

void
job_note (const Job *job, const gchar *format, ...)
{
  g_autofree gchar *text = NULL;
  va_list arguments;

  va_start (arguments, format);
  text = g_strdup_vprintf (format, arguments);
  va_end (arguments);
  if (!g_ptr_array_find_with_equal_func (job->notes, text, g_str_equal, NULL))
    g_ptr_array_add (job->notes, g_steal_pointer (&text));
}

GstElement *
options_make_element (const Options *options, GError **error)
{
  g_autoptr (GstElement) element =
      gst_element_factory_make ("cudarotate", NULL);

  if (!element) {
    (void) FAIL (error,
        "GStreamer does not find the cudarotate plugin: install it, or name "
        "its folder in GST_PLUGIN_PATH");
    return NULL;
  }
  gst_object_ref_sink (element);
  g_object_set (element, "video-direction", GST_VIDEO_ORIENTATION_AUTO, NULL);
  for (guint i = 0; i < options->properties->len; i++) {
    if (!tool_assign_property (element, options->properties->pdata[i], error))
      return NULL;
  }
  return g_steal_pointer (&element);
}
