/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "job.h"

#include "properties.h"

#include <math.h>

static const FileType file_types[] = {
  { ".mp4", KIND_MP4, "mp4", AV_CODEC_ID_H264 },
  { ".m4v", KIND_MP4, "mp4", AV_CODEC_ID_H264 },
  { ".mov", KIND_MOV, "mov", AV_CODEC_ID_H264 },
  { ".mkv", KIND_MATROSKA, "matroska", AV_CODEC_ID_H264 },
  { ".webm", KIND_WEBM, "webm", AV_CODEC_ID_VP9 },
  { ".jpg", KIND_JPEG, NULL, AV_CODEC_ID_NONE },
  { ".jpeg", KIND_JPEG, NULL, AV_CODEC_ID_NONE },
  { ".png", KIND_PNG, NULL, AV_CODEC_ID_NONE },
  { ".webp", KIND_WEBP, NULL, AV_CODEC_ID_NONE },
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

gboolean
job_swaps_axes (const Job *job)
{
  return turn_swaps_axes (job->turn == TURN_OTHER ? job->direction : job->turn);
}

gboolean
job_shrink (const Job *job, gint *width, gint *height)
{
  const Options *most = job->options;
  gdouble scale =
      MIN ((gdouble) most->width / *width, (gdouble) most->height / *height);

  if (most->width == 0 || scale >= 1)
    return FALSE;
  *width = MAX (1, lrint (*width * scale));
  *height = MAX (1, lrint (*height * scale));
  return TRUE;
}

void
job_note (const Job *job, const gchar *format, ...)
{
  va_list arguments;

  va_start (arguments, format);
  g_hash_table_add (job->changes, g_strdup_vprintf (format, arguments));
  va_end (arguments);
}

void
job_lose (const Job *job, const gchar *format, ...)
{
  va_list arguments;

  va_start (arguments, format);
  g_hash_table_add (job->losses, g_strdup_vprintf (format, arguments));
  va_end (arguments);
}

void
tell (const gchar *path, const gchar *text)
{
  g_autofree gchar *name = g_filename_display_name (path),
                   *valid = g_utf8_make_valid (text, -1);

  g_printerr ("%s: %s\n", name, valid);
}

/* The length of the kind that two names share, with its space; or 0. */
static gsize
shared_kind (const gchar *first, const gchar *second)
{
  static const gchar *const kinds[] = { "box ", "chunk ", "segment ", "tag ",
    "track " };

  for (guint i = 0; i < G_N_ELEMENTS (kinds); i++) {
    if (g_str_has_prefix (first, kinds[i]) &&
        g_str_has_prefix (second, kinds[i]))
      return strlen (kinds[i]);
  }
  return 0;
}

static void
tell_set (const Job *job, const gchar *opening, GHashTable *set)
{
  g_autoptr (GList) texts =
      g_list_sort (g_hash_table_get_keys (set), (GCompareFunc) strcmp);
  g_autoptr (GString) line = g_string_new (opening);

  for (GList *link = texts; link; link = link->next) {
    gsize kind = link->prev ? shared_kind (link->prev->data, link->data) : 0;

    if (link->prev)
      g_string_append (line, kind ? ", " : "; ");
    g_string_append (line, (gchar *) link->data + kind);
  }
  if (texts)
    tell (job->path, line->str);
}

void
job_tell (const Job *job)
{
  tell_set (job, "", job->changes);
  tell_set (job, "left out ", job->losses);
}

GstElement *
options_make_element (const Options *options, GError **error)
{
  g_autoptr (GstElement) element = gst_element_factory_make (
      options->stabilize ? "cudastabilize" : "cudarotate", NULL);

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

gboolean
options_give (const Options *options, const gchar *property)
{
  for (guint i = 0; i < options->properties->len; i++) {
    const gchar *word = options->properties->pdata[i];

    if (g_ascii_strncasecmp (word, property, strlen (property)) == 0 &&
        word[strlen (property)] == '=')
      return TRUE;
  }
  return FALSE;
}
