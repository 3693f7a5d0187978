/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "photo/lossless.h"

#include "layout/markers.h"
#include "photo/fields.h"
#include "photo/jpeg.h"

/* The Multi-Picture Format lists a file's pictures, its own first. An entry has
 * a picture's size at 4, and at 8 its distance from the list's TIFF block. */
enum
{
  MP_ENTRIES_TAG = 0xb002,
  MP_ENTRY_SIZE = 16,
  MP_SIZE_AT = 4,
  MP_START_AT = 8,
};

/* Of a picture in the new trailer. */
typedef struct
{
  gsize start, size;
} Place;

static GByteArray *turn_file (
    const Job *job, Layout *jpeg, Exif *exif, GError **error);

static const Part *
find_segment (const Layout *jpeg, const gchar *prefix)
{
  FOR_EACH_PART (part, jpeg)
  {
    if (MARKER_IS_METADATA (part->marker) &&
        span_starts_with (part->body, prefix))
      return part;
  }
  return NULL;
}

static Span
find_index (const Layout *jpeg)
{
  const Part *segment = find_segment (jpeg, "MPF");

  return segment ? span_after (segment->body, 4) : (Span){ 0 };
}

/* A listed picture, and all that follows it. */
static Span
find_listed (const Layout *jpeg, gsize number)
{
  Span index = find_index (jpeg);
  gsize entry = fields_find (index, MP_ENTRIES_TAG).at + number * MP_ENTRY_SIZE;

  return span_after (jpeg->all,
      index.data - jpeg->all.data +
          fields_read (index, entry + MP_START_AT, 4));
}

static gsize
count_listed (const Layout *jpeg)
{
  return fields_find (find_index (jpeg), MP_ENTRIES_TAG).count / MP_ENTRY_SIZE;
}

/* Editors remove a whole trailer and leave what points to it, so only one that
 * is there in part counts as cut. */
gboolean
lossless_check (Layout *jpeg, const Exif *exif, GError **error)
{
  g_auto (GStrv) keys = jpeg->trailer.size > 0 ? exif_list (exif) : NULL;
  gboolean has_clip =
      keys && memmem (jpeg->trailer.data, jpeg->trailer.size, "ftyp", 4);
  guint64 promised = 0;

  if (jpeg->lacks_end)
    return jpeg_check (jpeg, error);
  for (gsize i = 1; i < count_listed (jpeg); i++) {
    Span rest = find_listed (jpeg, i);
    g_autoptr (GBytes) bytes = g_bytes_new_static (rest.data, rest.size);
    g_autoptr (Layout) picture = NULL;

    if (span_starts_with (rest, "\xff\xd8\xff") &&
        (!(picture = layout_new (bytes, error)) ||
            (picture->lacks_end && !jpeg_check (picture, error))))
      return FALSE;
  }
  for (gchar **key = keys; has_clip && *key; key++) {
    g_autofree gchar *text = g_str_has_suffix (*key, "Item:Length") ||
            g_str_has_suffix (*key, "MicroVideoOffset")
        ? exif_get (exif, *key)
        : NULL;

    promised = MAX (promised, text ? g_ascii_strtoull (text, NULL, 10) : 0);
  }
  return promised <= jpeg->trailer.size ||
      FAIL (error, "it is cut short: its motion photo's clip is incomplete");
}

/* Google's XMP repeats each appended picture's size. */
static void
correct_length (Exif *exif, gsize before, gsize after)
{
  g_auto (GStrv) keys = exif_list (exif);
  g_autofree gchar *old = g_strdup_printf ("%zu", before),
                   *new = g_strdup_printf ("%zu", after);

  for (gchar **key = keys; *key; key++) {
    g_autofree gchar *text =
        g_str_has_suffix (*key, "Item:Length") ? exif_get (exif, *key) : NULL;

    if (g_strcmp0 (text, old) == 0)
      exif_set (exif, *key, new);
  }
}

/* Builds the trailer. `places` gets one for each entry; it stays zeros for the
 * first, and for a picture that some editor has removed. */
static gboolean
turn_appended (const Job *job, Exif *exif, GByteArray *trailer, GArray *places,
    GError **error)
{
  const Layout *jpeg = job->input;
  Span rest = jpeg->trailer;

  g_array_set_size (places, count_listed (jpeg));
  for (gsize i = 1; i < places->len; i++) {
    Span old = find_listed (jpeg, i);
    g_autoptr (GBytes) bytes = NULL;
    g_autoptr (Layout) picture = NULL;
    g_autoptr (Exif) own = NULL;
    g_autoptr (GByteArray) turned = NULL;

    if (old.data < rest.data || !span_starts_with (old, "\xff\xd8\xff")) {
      if (rest.size > 0)
        job_note (
            job, "a picture that it lists is not found, and so not turned");
      continue;
    }
    bytes = g_bytes_new_static (old.data, old.size);
    if (!(picture = layout_new (bytes, error)))
      return FALSE;
    own = exif_open (bytes);
    if (!(turned = turn_file (job, picture, own, error)))
      return FALSE;
    old.size -= picture->trailer.size;
    g_byte_array_append (trailer, rest.data, old.data - rest.data);
    g_array_index (places, Place, i) = (Place){ trailer->len, turned->len };
    g_byte_array_append (trailer, turned->data, turned->len);
    correct_length (exif, old.size, turned->len);
    rest = picture->trailer;
  }
  g_byte_array_append (trailer, rest.data, rest.size);
  return TRUE;
}

static void
correct_index (GByteArray *file, const GArray *places)
{
  g_autoptr (GBytes) bytes = g_bytes_new_static (file->data, file->len);
  g_autoptr (Layout) jpeg = places->len ? layout_new (bytes, NULL) : NULL;
  Span index = jpeg ? find_index (jpeg) : (Span){ 0 };
  Field entries = fields_find (index, MP_ENTRIES_TAG);

  for (gsize i = 0; i < places->len; i++) {
    gsize entry = entries.at + i * MP_ENTRY_SIZE;
    Place place = g_array_index (places, Place, i);

    if (i == 0)
      fields_write (index, entry + MP_SIZE_AT, 4, file->len);
    if (place.size == 0)
      continue;
    fields_write (index, entry + MP_SIZE_AT, 4, place.size);
    fields_write (index, entry + MP_START_AT, 4,
        file->len + place.start - (index.data - file->data));
  }
}

static gboolean
turn_thumbnail (const Job *job, GByteArray *tiff)
{
  Span old = fields_get_thumbnail ((Span){ tiff->data, tiff->len });
  g_autoptr (GBytes) bytes = g_bytes_new (old.data, old.size), turned = NULL;
  g_autoptr (Layout) jpeg = layout_new (bytes, NULL);
  gboolean is_exact;

  if (jpeg)
    turned = jpeg_turn (jpeg, job->turn, &is_exact, NULL);
  return turned && fields_set_thumbnail (tiff, span_of (turned));
}

static void
add_exif (const Job *job, GByteArray *file, Span body, const Exif *exif)
{
  Span old = span_after (body, EXIF_PREFIX_SIZE);
  g_autoptr (GByteArray) tiff =
      g_byte_array_append (g_byte_array_new (), old.data, old.size);
  g_autofree gchar *thumbnail = exif_get (exif, "Exif.Thumbnail.Compression");

  fields_update ((Span){ tiff->data, tiff->len }, exif);
  if (job->turn != TURN_NONE && !turn_thumbnail (job, tiff) && thumbnail)
    job_note (job, "its thumbnail is not turned");
  jpeg_add_app1 (file, (Span){ body.data, EXIF_PREFIX_SIZE },
      (Span){ tiff->data, tiff->len });
}

static gboolean
add_metadata (const Job *job, GByteArray *file, const Layout *jpeg,
    const Exif *exif, GError **error)
{
  const Part *old_exif = exif ? find_segment (jpeg, EXIF_PREFIX) : NULL;
  const Part *old_xmp = find_segment (jpeg, XMP_PREFIX);
  g_autofree gchar *xmp = exif ? exif_get_new_xmp (exif) : NULL;

  if (xmp && strlen (xmp) > MAX_APP1_BLOCK)
    return FAIL (error, "its corrected XMP data is too long for a JPEG");
  FOR_EACH_PART (part, jpeg)
  {
    guint start = file->len;

    if (part == old_exif)
      add_exif (job, file, part->body, exif);
    else if (part == old_xmp && xmp)
      jpeg_add_app1 (file,
          (Span){ (const guint8 *) XMP_PREFIX, sizeof XMP_PREFIX },
          (Span){ (const guint8 *) xmp, strlen (xmp) });
    else if (MARKER_IS_METADATA (part->marker))
      g_byte_array_append (file, part->whole.data, part->whole.size);
    /* JFIF has its two densities here. */
    if (part->marker == MARKER_APP0 && span_starts_with (part->body, "JFIF") &&
        part->body.size >= 12 && turn_swaps_axes (job->turn)) {
      memcpy (file->data + start + 12, part->body.data + 10, 2);
      memcpy (file->data + start + 14, part->body.data + 8, 2);
    }
  }
  return TRUE;
}

static void
place (const Job *job, Exif *exif)
{
  Placement placement = { .turn = job->turn };
  gboolean swaps = turn_swaps_axes (job->turn);

  exif_get_size (exif, &placement.stored_width, &placement.stored_height);
  placement.width = swaps ? placement.stored_height : placement.stored_width;
  placement.height = swaps ? placement.stored_width : placement.stored_height;
  exif_place (exif, job, &placement);
}

/* Without its trailer. */
static GByteArray *
turn_file (const Job *job, Layout *jpeg, Exif *exif, GError **error)
{
  gboolean is_exact;
  g_autoptr (GBytes) turned = jpeg_turn (jpeg, job->turn, &is_exact, error);
  g_autoptr (Layout) picture = turned ? layout_new (turned, error) : NULL;
  g_autoptr (GByteArray) file = g_byte_array_new ();

  if (!picture)
    return NULL;
  if (exif)
    place (job, exif);
  if (!is_exact)
    job_note (job,
        "%s is encoded again with its own settings, as its sides are not "
        "whole blocks",
        jpeg == job->input ? "it" : "a picture after the first");

  jpeg_add_marker (file, MARKER_SOI);
  if (!add_metadata (job, file, jpeg, exif, error))
    return NULL;
  FOR_EACH_PART (part, picture)
  {
    if (!MARKER_IS_METADATA (part->marker))
      g_byte_array_append (file, part->whole.data, part->whole.size);
  }
  jpeg_add_marker (file, MARKER_EOI);
  return g_steal_pointer (&file);
}

static void
note_unturned (const Job *job, const Exif *exif)
{
  g_auto (GStrv) keys = exif_list (exif);

  for (gchar **key = keys; *key && job->turn != TURN_NONE; key++) {
    if (g_str_has_prefix (*key, "Xmp.GDepth.") ||
        g_str_has_prefix (*key, "Xmp.Device."))
      job_note (job, "its depth map is not turned");
  }
}

gboolean
lossless_write (const Job *job, Exif *exif, GError **error)
{
  g_autoptr (GByteArray) trailer = g_byte_array_new ();
  g_autoptr (GArray) places = g_array_new (FALSE, TRUE, sizeof (Place));
  g_autoptr (GBytes) bytes = NULL;
  GByteArray *file;

  if (!turn_appended (job, exif, trailer, places, error) ||
      !(file = turn_file (job, job->input, exif, error)))
    return FALSE;
  note_unturned (job, exif);
  correct_index (file, places);
  g_byte_array_append (file, trailer->data, trailer->len);
  bytes = g_byte_array_free_to_bytes (file);
  return partial_write (job->output, bytes, error);
}
