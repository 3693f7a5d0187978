/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "system/problem.h"

#include <stdio.h>

gboolean
fail (GError **error, Problem problem, const gchar *format, ...)
{
  va_list arguments;

  va_start (arguments, format);
  g_propagate_error (
      error, g_error_new_valist (PROBLEM, problem, format, arguments));
  va_end (arguments);
  return FALSE;
}

gboolean
fail_from_message (GError **error, GstMessage *message)
{
  g_autoptr (GError) cause = NULL;
  g_autofree gchar *debug = NULL;
  const gchar *detail;

  gst_message_parse_error (message, &cause, &debug);
  /* The first line is only a place in the source code. */
  detail = debug ? strchr (debug, '\n') : NULL;
  fail (error,
      cause->domain == GST_RESOURCE_ERROR ? PROBLEM_PASSING : PROBLEM_LASTING,
      "%s%s", cause->message, detail ? detail : "");
  return FALSE;
}

GstElement *
add_element (GstElement *bin, const gchar *factory, GError **error)
{
  GstElement *element = gst_element_factory_make (factory, NULL);

  if (element)
    gst_bin_add (GST_BIN (bin), element);
  else
    fail (error, PROBLEM_LASTING,
        "GStreamer has no %s. Install gstreamer1.0-plugins-base, -good and "
        "-bad, and gstreamer1.0-pipewire.",
        factory);
  return element;
}

void
tell (const gchar *format, ...)
{
  g_autofree gchar *text = NULL;
  va_list arguments;

  va_start (arguments, format);
  text = g_strdup_vprintf (format, arguments);
  va_end (arguments);
  fprintf (stderr, "%s\n", text);
}
