/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "layout/walks.h"

#include "layout/markers.h"

#include <gst/gst.h>

/* No real file nests its boxes deeper. */
#define MAX_DEPTH 10

/* Skips coded data, with its stuffed bytes and restart markers. */
static Span
find_marker (Span rest)
{
  for (;;) {
    const guint8 *at = memchr (rest.data, 0xff, rest.size);

    rest = span_after (rest, at ? (gsize) (at - rest.data) : rest.size);
    if (rest.size < 2)
      return span_after (rest, rest.size);
    if (rest.data[1] != 0 && rest.data[1] != 0xff &&
        (rest.data[1] < MARKER_RST0 || rest.data[1] > MARKER_RST7))
      return rest;
    rest = span_after (rest, 1);
  }
}

gboolean
walk_jpeg (Layout *layout)
{
  Span rest = find_marker (span_after (layout->all, 2));
  gint unscanned = G_MAXINT; /* components; known if it is sequential */

  while (rest.size >= 4 && rest.data[1] != MARKER_EOI && unscanned > 0) {
    gsize size = 2 + GST_READ_UINT16_BE (rest.data + 2);
    Part part = { .marker = rest.data[1],
      .whole = { rest.data, size },
      .body = { rest.data + 4, size - 4 } };

    if (size < 4 || size > rest.size)
      return FALSE;
    rest = find_marker (span_after (rest, size));
    if (part.marker <= MARKER_SOF1 && part.body.size > 5)
      unscanned = part.body.data[5];
    if (part.marker == MARKER_SOS && part.body.size > 0) {
      unscanned -= part.body.data[0];
      part.whole.size = rest.data - part.whole.data;
    }
    g_array_append_val (layout->parts, part);
  }
  layout->lacks_end = rest.size < 2 || rest.data[1] != MARKER_EOI;
  layout->trailer = span_after (rest, layout->lacks_end ? 0 : 2);
  return !layout->lacks_end || unscanned <= 0;
}

static Part
make_part (Span rest, gsize code_at, gsize head, gsize size, gsize tail)
{
  Part part = { .whole = { rest.data, MIN (rest.size, head + size + tail) },
    .body = { rest.data + head, MIN (rest.size - head, size) } };

  memcpy (part.code, rest.data + code_at, 4);
  return part;
}

gboolean
walk_png (Layout *layout)
{
  Span rest = span_after (layout->all, 8);

  while (rest.size >= 12 && g_ascii_isalpha (rest.data[4])) {
    Part part = make_part (rest, 4, 8, GST_READ_UINT32_BE (rest.data), 4);

    g_array_append_val (layout->parts, part);
    layout->trailer = rest = span_after (rest, part.whole.size);
    if (g_str_equal (part.code, "IEND"))
      return TRUE;
  }
  return FALSE;
}

/* A list goes by the name that its body starts with. */
static gboolean
walk_chunks (Layout *layout, Span rest, const gchar *parent, gint depth)
{
  while (rest.size >= 8 && g_ascii_isalnum (rest.data[0])) {
    gsize size = GST_READ_UINT32_LE (rest.data + 4);
    Part part = make_part (rest, 0, 8, size, size % 2);

    /* Some writers count the head in; a pipe's cannot give a size. */
    if (depth == 0 && size > rest.size && size != G_MAXUINT32)
      return !span_starts_with (rest, "RIFF");
    if (code_is_among (part.code, "RIFF LIST") && part.body.size >= 4) {
      memcpy (part.code, part.body.data, 4);
      if (depth < MAX_DEPTH &&
          !walk_chunks (
              layout, span_after (part.body, 4), part.code, depth + 1))
        return FALSE;
    } else if (!code_is_among (parent, "movi rec ")) {
      g_strlcpy (part.parent, parent, sizeof part.parent);
      g_array_append_val (layout->parts, part);
    }
    rest = span_after (rest, part.whole.size);
  }
  if (depth == 0)
    layout->trailer = rest;
  return depth == 0 || rest.size < 8 ||
      !span_is_zeros (span_after (layout->all, rest.data - layout->all.data));
}

gboolean
walk_riff (Layout *layout)
{
  return walk_chunks (layout, layout->all, "", 0);
}

/* How much of a box comes before the boxes in it, or -1 if it has none. */
static gssize
find_children (const Part *box, const gchar *handler)
{
  static const gssize sound_entry_by_version[] = { 28, 44, 64 };

  if (g_str_equal (box->parent, "stsd") && g_str_equal (handler, "vide"))
    return 78;
  if (g_str_equal (box->parent, "stsd"))
    return g_str_equal (handler, "soun") && box->body.size >= 28
        ? sound_entry_by_version[MIN (box->body.data[9], 2)]
        : -1;
  if (g_str_equal (box->code, "stsd"))
    return 8;
  /* QuickTime's has no version. */
  if (code_is_among (box->code, "meta iref"))
    return span_starts_with (span_after (box->body, 4), "hdlr") ? 0 : 4;
  return code_is_among (
             box->code, "moov trak mdia minf stbl udta ilst iprp ipco")
      ? 0
      : -1;
}

typedef struct
{
  Layout *layout;
  guint tracks;
  gchar handler[5]; /* the latest track's */
} BoxWalk;

/* Returns what is left where no whole box follows. */
static Span
walk_boxes (BoxWalk *walk, Span rest, const Part *parent, gint depth)
{
  while (rest.size >= 8 && !span_is_zeros ((Span){ rest.data, 8 })) {
    guint64 size = GST_READ_UINT32_BE (rest.data);
    gsize head = size == 1 && rest.size >= 16 ? 16 : 8;
    Part box;
    gssize skip;

    if (head == 16)
      size = GST_READ_UINT64_BE (rest.data + 8);
    if (size == 0)
      size = rest.size;
    if (size < head || size > rest.size)
      break;
    box = make_part (rest, 4, head, size - head, 0);
    memcpy (box.parent, parent->code, 4);
    box.track = g_str_equal (box.code, "trak") ? ++walk->tracks : parent->track;
    if (g_str_equal (box.code, "hdlr") && g_str_equal (box.parent, "mdia") &&
        box.body.size >= 12)
      memcpy (walk->handler, box.body.data + 8, 4);
    g_array_append_val (walk->layout->parts, box);
    skip = find_children (&box, walk->handler);
    if (skip >= 0 && depth < MAX_DEPTH)
      walk_boxes (walk, span_after (box.body, skip), &box, depth + 1);
    rest = span_after (rest, size);
  }
  return rest;
}

/* Without fragments there is an index, which tells better than a box's size. */
gboolean
walk_iso (Layout *layout)
{
  Span rest =
      walk_boxes (&(BoxWalk){ .layout = layout }, layout->all, &(Part){ 0 }, 0);
  gboolean is_in_data = span_starts_with (span_after (rest, 4), "mdat");

  if (!is_in_data)
    layout->trailer = rest;
  return !layout_find (layout, "mvex") ||
      !(is_in_data || span_starts_with (span_after (rest, 4), "moof") ||
          span_is_zeros (rest));
}

/* A header, then the data. A broadcast's data has no size. */
gboolean
walk_asf (Layout *layout)
{
  Span rest = layout->all;

  for (gint i = 0; i < 2; i++) {
    if (rest.size < 24 || GST_READ_UINT64_LE (rest.data + 16) > rest.size)
      return FALSE;
    rest = span_after (rest, GST_READ_UINT64_LE (rest.data + 16));
  }
  return TRUE;
}

/* Each tag has 11 bytes before its data, and its size after it. */
gboolean
walk_flv (Layout *layout)
{
  Span rest = span_after (layout->all, 13);

  while (rest.size >= 11 && rest.data[0] != 0) {
    gsize size = 11 + GST_READ_UINT24_BE (rest.data + 1);

    if (size > rest.size)
      return FALSE;
    rest = span_after (rest, size + 4);
  }
  return rest.size == 0 || (rest.size >= 11 && !span_is_zeros (rest));
}

static Span
skip_gif_palette (Span rest, gsize flags_at, gsize head)
{
  guint flags = rest.size > flags_at ? rest.data[flags_at] : 0;

  return span_after (rest, head + (flags & 0x80 ? 6 << (flags & 7) : 0));
}

gboolean
walk_gif (Layout *layout)
{
  Span rest = skip_gif_palette (layout->all, 10, 13);

  while (rest.size > 0 && rest.data[0] != ';') {
    if (rest.data[0] == ',' || rest.data[0] == '!') {
      rest = rest.data[0] == ',' ? skip_gif_palette (rest, 9, 11)
                                 : span_after (rest, 2);
      while (rest.size > 0 && rest.data[0] > 0)
        rest = span_after (rest, 1 + rest.data[0]);
    }
    rest = span_after (rest, 1);
  }
  return rest.size > 0;
}

gboolean
walk_ogg (Layout *layout)
{
  Span rest = layout->all;
  gboolean is_last = FALSE;

  while (rest.size >= 27 && span_starts_with (rest, "OggS")) {
    gsize table_end = 27 + rest.data[26], size = table_end;

    for (gsize i = 27; i < MIN (table_end, rest.size); i++)
      size += rest.data[i];
    is_last = size <= rest.size && (rest.data[5] & 4);
    rest = span_after (rest, size);
  }
  return is_last;
}
