/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* What a file is made of: its segments, chunks or boxes. Nothing is decoded. */
#pragma once

#include <glib.h>

typedef enum
{
  KIND_OTHER,
  KIND_JPEG,
  KIND_PNG,
  KIND_WEBP,
  KIND_TIFF,
  KIND_HEIF,
  KIND_MP4,
  KIND_MOV,
  KIND_MATROSKA,
  KIND_WEBM,
} Kind;

typedef struct
{
  const guint8 *data;
  gsize size;
} Span;

typedef struct
{
  gchar code[5], parent[5]; /* of a chunk or box */
  guint8 marker; /* of a JPEG's segment */
  guint track; /* counted from 1; 0 outside any */
  Span whole, body;
} Part;

typedef struct
{
  GBytes *bytes;
  Span all;
  Kind kind;
  GArray *parts;
  Span trailer; /* what follows the last part */
  gboolean lacks_end; /* a JPEG that only decoding can show to be whole */
} Layout;

#define FOR_EACH_PART(part, layout) \
  for (const Part *part = (const Part *) (layout)->parts->data, \
                  *part##_end = part + (layout)->parts->len; \
       part < part##_end; part++)

/* These fail if the file itself says that there was more of it. */
Layout *layout_new (GBytes *bytes, GError **error);
Layout *layout_read (const gchar *path, GError **error);
void layout_free (Layout *layout);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (Layout, layout_free)

/* The first part with this code, or NULL. */
const Part *layout_find (const Layout *layout, const gchar *code);
gboolean layout_is_photo (const Layout *layout);
gboolean layout_is_animated_png (const Layout *layout);
gboolean layout_is_iso (const Layout *layout);

/* Whether the code is in a list such as "moov trak". */
gboolean code_is_among (const gchar *code, const gchar *list);

Span span_of (GBytes *bytes);
/* Empty if it is shorter than that. */
Span span_after (Span span, gsize count);
gboolean span_starts_with (Span span, const gchar *text);
gboolean span_is_zeros (Span span);
