/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Loads a small YAML or JSON file, whichever its content is, as one kind of
 * tree. */
#pragma once

#include <gst/gst.h>
#include <json-glib/json-glib.h>

/* Every scalar of a YAML file is a string. The error does not name the file. */
JsonNode *gst_cr_document_load (const gchar *path, GError **error);

/* Sets a GST_RESOURCE_ERROR, and returns FALSE. */
gboolean gst_cr_document_refuse (GError **error, const gchar *format, ...)
    G_GNUC_PRINTF (2, 3);
