/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Sets an element's properties from a user's text, which stays text. A failure
 * changes nothing, and its message names the property and what it takes. */
#pragma once

#include <gst/gst.h>

gboolean tool_set_property (
    GstElement *element, const gchar *name, const gchar *text, GError **error);

/* The same for one PROPERTY=VALUE argument. */
gboolean tool_assign_property (
    GstElement *element, const gchar *assignment, GError **error);

/* A property's value as a user would write it. */
gchar *tool_get_property (GstElement *element, const gchar *name);
