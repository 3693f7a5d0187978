/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "layout/layout.h"

#include "job.h"
#include "layout/walks.h"

/* The first row whose mark is at its offset counts. */
static const struct Signature
{
  guint offset;
  const gchar *mark;
  Kind kind;
  gboolean (*walk) (Layout *layout);
  const gchar *refusal;
} signatures[] = {
  { 0, "\xff\xd8\xff", KIND_JPEG, walk_jpeg, NULL },
  { 0, "\x89PNG", KIND_PNG, walk_png, NULL },
  { 8, "WEBPVP8", KIND_WEBP, walk_riff, NULL },
  { 8, "AVI LIST", KIND_OTHER, walk_riff, NULL },
  { 0, "II*", KIND_TIFF, NULL, NULL },
  { 0, "II+", KIND_TIFF, NULL, NULL },
  { 4, "ftypheic", KIND_HEIF, walk_iso, NULL },
  { 4, "ftypheix", KIND_HEIF, walk_iso, NULL },
  { 4, "ftypmif1", KIND_HEIF, walk_iso, NULL },
  { 4, "ftypavif", KIND_HEIF, walk_iso, NULL },
  { 4, "ftypcrx ", KIND_OTHER, NULL, RAW_PHOTO },
  { 4, "ftypqt  ", KIND_MOV, walk_iso, NULL },
  { 4, "ftyp", KIND_MP4, walk_iso, NULL },
  { 4, "moov", KIND_MOV, walk_iso, NULL },
  { 4, "mdat", KIND_MOV, walk_iso, NULL },
  { 4, "wide", KIND_MOV, walk_iso, NULL },
  { 4, "pnot", KIND_MOV, walk_iso, NULL },
  { 0, "\x1a\x45\xdf\xa3", KIND_MATROSKA, NULL, NULL },
  { 0, "\x30\x26\xb2\x75", KIND_OTHER, walk_asf, NULL },
  { 0, "FLV\1", KIND_OTHER, walk_flv, NULL },
  { 0, "GIF8", KIND_OTHER, walk_gif, NULL },
  { 0, "OggS", KIND_OTHER, walk_ogg, NULL },
  { 0, "IIRO", KIND_OTHER, NULL, RAW_PHOTO },
  { 0, "IIU", KIND_OTHER, NULL, RAW_PHOTO },
  { 0, "FUJIFILMCCD-RAW", KIND_OTHER, NULL, RAW_PHOTO },
  { 0, "#EXTM3U", KIND_OTHER, NULL, PLAYLIST },
  { 0, "\xef\xbb\xbf#EXTM3U", KIND_OTHER, NULL, PLAYLIST },
  { 0, "ffconcat", KIND_OTHER, NULL, PLAYLIST },
  { 0, "[playlist]", KIND_OTHER, NULL, PLAYLIST },
  { 0, "MM", KIND_TIFF, NULL, NULL },
  { 0, "", KIND_OTHER, NULL, NULL },
};

Span
span_of (GBytes *bytes)
{
  return (Span){ g_bytes_get_data (bytes, NULL), g_bytes_get_size (bytes) };
}

Span
span_after (Span span, gsize count)
{
  count = MIN (count, span.size);
  return (Span){ span.data + count, span.size - count };
}

gboolean
span_starts_with (Span span, const gchar *text)
{
  return span.size >= strlen (text) &&
      memcmp (span.data, text, strlen (text)) == 0;
}

gboolean
span_is_zeros (Span span)
{
  return span.size > 0 && span.data[0] == 0 &&
      memcmp (span.data, span.data + 1, span.size - 1) == 0;
}

gboolean
code_is_among (const gchar *code, const gchar *list)
{
  const gchar *found = *code ? strstr (list, code) : NULL;

  return found && strlen (code) == 4 && (found - list) % 5 == 0;
}

static gboolean
identify (Layout *layout, GError **error)
{
  const struct Signature *row = signatures;
  Span all = layout->all;

  if (all.size == 0)
    return FAIL (error, "it is empty");
  while (!span_starts_with (span_after (all, row->offset), row->mark))
    row++;
  if (row->refusal)
    return FAIL (error, "%s", row->refusal);
  layout->kind = row->kind;
  if (row->kind == KIND_MATROSKA &&
      memmem (all.data, MIN (all.size, 64), "webm", 4))
    layout->kind = KIND_WEBM;
  return !row->walk || row->walk (layout) ||
      FAIL (error, DAMAGED " (its structure breaks off before its end)");
}

Layout *
layout_new (GBytes *bytes, GError **error)
{
  Layout *layout = g_new0 (Layout, 1);

  layout->bytes = g_bytes_ref (bytes);
  layout->all = span_of (bytes);
  layout->parts = g_array_new (FALSE, FALSE, sizeof (Part));
  if (!identify (layout, error))
    g_clear_pointer (&layout, layout_free);
  return layout;
}

Layout *
layout_read (const gchar *path, GError **error)
{
  g_autoptr (GMappedFile) file = g_mapped_file_new (path, FALSE, error);
  g_autoptr (GBytes) bytes = file ? g_mapped_file_get_bytes (file) : NULL;

  return bytes ? layout_new (bytes, error) : NULL;
}

void
layout_free (Layout *layout)
{
  g_array_unref (layout->parts);
  g_bytes_unref (layout->bytes);
  g_free (layout);
}

const Part *
layout_find (const Layout *layout, const gchar *code)
{
  FOR_EACH_PART (part, layout)
  {
    if (g_str_equal (part->code, code))
      return part;
  }
  return NULL;
}

gboolean
layout_is_photo (const Layout *layout)
{
  return layout->kind >= KIND_JPEG && layout->kind <= KIND_HEIF;
}

gboolean
layout_is_animated_png (const Layout *layout)
{
  guint frames = 0;

  FOR_EACH_PART (chunk, layout)
  {
    frames += g_str_equal (chunk->code, "fcTL");
  }
  return frames > 1 && layout_find (layout, "acTL") &&
      layout_find (layout, "acTL") < layout_find (layout, "IDAT");
}

gboolean
layout_is_iso (const Layout *layout)
{
  return layout->kind == KIND_MP4 || layout->kind == KIND_MOV;
}
