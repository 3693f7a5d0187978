/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Errors are sentences for the user, with the remedy where there is one. */
#pragma once

#include <gst/gst.h>

#define PROBLEM (g_quark_from_static_string ("cudarotate-camera-problem"))

typedef enum
{
  PROBLEM_LASTING,
  PROBLEM_PASSING, /* a camera that is unplugged or busy: worth waiting for */
} Problem;

/* Sets the error, and returns FALSE. */
gboolean fail (GError **error, Problem problem, const gchar *format, ...)
    G_GNUC_PRINTF (3, 4);

/* The same for an error message from a bus. */
gboolean fail_from_message (GError **error, GstMessage *message);

/* Adds an element to a bin, or says which package has it. */
GstElement *add_element (GstElement *bin, const gchar *factory, GError **error);

/* One line on standard error. */
void tell (const gchar *format, ...) G_GNUC_PRINTF (1, 2);
