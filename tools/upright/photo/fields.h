/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The fields of a TIFF block, as EXIF and the Multi-Picture Format have them.
 * They change in place: Exiv2 would write the block anew, which drops some tags
 * and spoils some maker notes. */
#pragma once

#include "photo/exif.h"

/* Its offsets count from its first byte. Numbers outside it read as 0, and are
 * not written. `size` is that of a number: 2 or 4. */
guint32 fields_read (Span tiff, gsize at, gsize size);
void fields_write (Span tiff, gsize at, gsize size, guint32 value);

typedef struct
{
  gsize at, count, size; /* of its numbers; a fraction is two */
} Field;

/* In the block's first directory. Zeros if there is no such field. */
Field fields_find (Span tiff, guint tag);

/* Gives the block the values that exif_place() has changed. */
void fields_update (Span tiff, const Exif *exif);

/* Empty if there is no JPEG thumbnail. */
Span fields_get_thumbnail (Span tiff);
/* FALSE if the block would grow too long for a segment. */
gboolean fields_set_thumbnail (GByteArray *tiff, Span jpeg);
