/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Loads a YAML, JSON or XML file, whichever its content is, as one kind of
 * tree. */
#pragma once

#include <gst/gst.h>

/* What a value's text starts with if OpenCV has stored it in base64. */
#define GST_CR_BASE64_PREFIX "$base64$"

typedef struct GstCrDocument GstCrDocument;
typedef struct GstCrNode GstCrNode;

/* A value has text. A list or a mapping has none, and may have children. */
struct GstCrNode
{
  const gchar *key; /* NULL in a list */
  const gchar *text; /* without blanks around it */
  GstCrNode *children, *next;
};

/* The error does not name the file. */
GstCrDocument *gst_cr_document_load (const gchar *path, GError **error);
void gst_cr_document_free (GstCrDocument *document);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (GstCrDocument, gst_cr_document_free)

const GstCrNode *gst_cr_document_get_root (const GstCrDocument *document);

/* The child with the first of these keys that is there; spaces part the keys.
 * Letter case and underscores make no difference, and a null is absent. The
 * parent may be NULL. */
const GstCrNode *gst_cr_node_find (const GstCrNode *parent, const gchar *keys);

/* Sets a GST_RESOURCE_ERROR, and returns FALSE. */
gboolean gst_cr_document_refuse (GError **error, const gchar *format, ...)
    G_GNUC_PRINTF (2, 3);
