/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "photo/fields.h"

#define ENTRY_SIZE 12

enum
{
  TYPE_SHORT = 3,
  TYPE_RATIONAL = 5,
  TYPE_UNDEFINED = 7,
  TAG_THUMBNAIL = 0x201,
  TAG_THUMBNAIL_SIZE = 0x202,
  TAG_PHOTO_DIRECTORY = 0x8769,
};

typedef enum
{
  OF_IMAGE,
  OF_PHOTO,
  OF_THUMBNAIL,
} Directory;

static const struct
{
  const gchar *key;
  Directory directory;
  guint tag;
} placed[] = {
  { "Exif.Image.ImageWidth", OF_IMAGE, 0x100 },
  { "Exif.Image.ImageLength", OF_IMAGE, 0x101 },
  { "Exif.Image.Orientation", OF_IMAGE, 0x112 },
  { "Exif.Image.XResolution", OF_IMAGE, 0x11a },
  { "Exif.Image.YResolution", OF_IMAGE, 0x11b },
  { "Exif.Photo.SubjectArea", OF_PHOTO, 0x9214 },
  { "Exif.Photo.PixelXDimension", OF_PHOTO, 0xa002 },
  { "Exif.Photo.PixelYDimension", OF_PHOTO, 0xa003 },
  { "Exif.Photo.SubjectLocation", OF_PHOTO, 0xa214 },
  { "Exif.Thumbnail.Orientation", OF_THUMBNAIL, 0x112 },
};

/* Where a number's byte is, counted from the least significant. */
static gsize
place_of_byte (Span tiff, gsize size, gsize byte)
{
  return tiff.data[0] == 'M' ? size - 1 - byte : byte;
}

guint32
fields_read (Span tiff, gsize at, gsize size)
{
  guint32 value = 0;

  for (gsize i = 0; i < size && at + size <= tiff.size; i++)
    value |= (guint32) tiff.data[at + place_of_byte (tiff, size, i)] << 8 * i;
  return value;
}

void
fields_write (Span tiff, gsize at, gsize size, guint32 value)
{
  for (gsize i = 0; i < size && at + size <= tiff.size; i++)
    ((guint8 *) tiff.data)[at + place_of_byte (tiff, size, i)] = value >> 8 * i;
}

static Field
find_in (Span tiff, gsize directory, guint tag)
{
  for (gsize i = 0; directory && i < fields_read (tiff, directory, 2); i++) {
    gsize entry = directory + 2 + i * ENTRY_SIZE;
    guint type = fields_read (tiff, entry + 2, 2);
    Field field = { entry + 8, fields_read (tiff, entry + 4, 4), 4 };

    if (fields_read (tiff, entry, 2) != tag)
      continue;
    if (type == TYPE_RATIONAL)
      field.count *= 2;
    else if (type == TYPE_SHORT)
      field.size = 2;
    else if (type < TYPE_SHORT || type == TYPE_UNDEFINED)
      field.size = 1;
    if (field.count * field.size > 4)
      field.at = fields_read (tiff, field.at, 4);
    return field.at + field.count * field.size <= tiff.size ? field
                                                            : (Field){ 0 };
  }
  return (Field){ 0 };
}

static Field
find (Span tiff, Directory which, guint tag)
{
  gsize directory = fields_read (tiff, 4, 4);
  Field pointer = find_in (tiff, directory, TAG_PHOTO_DIRECTORY);

  if (which == OF_PHOTO)
    directory = fields_read (tiff, pointer.at, pointer.size);
  /* A directory ends with the offset of the next. */
  if (which == OF_THUMBNAIL)
    directory = fields_read (
        tiff, directory + 2 + fields_read (tiff, directory, 2) * ENTRY_SIZE, 4);
  return find_in (tiff, directory, tag);
}

Field
fields_find (Span tiff, guint tag)
{
  return find (tiff, OF_IMAGE, tag);
}

/* A field that `exif` no longer has becomes zeros. */
void
fields_update (Span tiff, const Exif *exif)
{
  for (guint i = 0; i < G_N_ELEMENTS (placed); i++) {
    Field field = find (tiff, placed[i].directory, placed[i].tag);
    g_autofree gchar *text = exif_get (exif, placed[i].key);
    gchar *rest = text ? text : "";

    for (gsize j = 0; j < field.count && field.size > 1; j++) {
      fields_write (tiff, field.at + j * field.size, field.size,
          g_ascii_strtoull (rest, &rest, 10));
      rest += *rest == '/';
    }
  }
}

Span
fields_get_thumbnail (Span tiff)
{
  Field start = find (tiff, OF_THUMBNAIL, TAG_THUMBNAIL);
  Field size = find (tiff, OF_THUMBNAIL, TAG_THUMBNAIL_SIZE);
  Span jpeg = span_after (tiff, fields_read (tiff, start.at, start.size));

  jpeg.size = span_starts_with (jpeg, "\xff\xd8")
      ? MIN (jpeg.size, fields_read (tiff, size.at, size.size))
      : 0;
  return jpeg;
}

/* It takes the old one's room if it can, and otherwise goes to the end. */
gboolean
fields_set_thumbnail (GByteArray *block, Span jpeg)
{
  Span tiff = { block->data, block->len }, old = fields_get_thumbnail (tiff);
  Field start = find (tiff, OF_THUMBNAIL, TAG_THUMBNAIL);
  Field size = find (tiff, OF_THUMBNAIL, TAG_THUMBNAIL_SIZE);
  gsize old_at = old.data - tiff.data;
  gsize at = jpeg.size <= old.size || old_at + old.size == tiff.size
      ? old_at
      : tiff.size;

  if (at + jpeg.size > MAX (tiff.size, MAX_APP1_BLOCK))
    return FALSE;
  memset (block->data + old_at, 0, old.size);
  fields_write (tiff, start.at, start.size, at);
  fields_write (tiff, size.at, size.size, jpeg.size);
  g_byte_array_set_size (block, MAX (tiff.size, at + jpeg.size));
  memcpy (block->data + at, jpeg.data, jpeg.size);
  return TRUE;
}
