/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* A photo's EXIF, XMP and IPTC data and its comment, through gexiv2. */
#pragma once

#include "frames/turn.h"
#include "job.h"

typedef struct Exif Exif;

/* Where the stored picture ends up. */
typedef struct
{
  gint stored_width, stored_height, width, height;
  Turn turn;
  struct Turner *turner; /* what acts after the turn, or NULL */
} Placement;

/* What fits in a JPEG's segment after its prefix. */
#define MAX_APP1_BLOCK 65500

void exif_set_up (void);

/* NULL if it cannot be read. */
Exif *exif_open (GBytes *photo);
/* Either block may be empty; neither is longer than MAX_APP1_BLOCK. */
Exif *exif_from_blocks (Span tiff, Span xmp);
void exif_free (Exif *exif);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (Exif, exif_free)

/* Every tag's key, in Exiv2's spelling. */
GStrv exif_list (const Exif *exif);
/* NULL if it has no such tag. */
gchar *exif_get (const Exif *exif, const gchar *key);
/* NULL removes the tag. */
gboolean exif_set (Exif *exif, const gchar *key, const gchar *text);

Turn exif_turn (const Exif *exif);
void exif_get_size (const Exif *exif, gint *width, gint *height);
gboolean exif_is_of_raw_photo (const Exif *exif);
/* The XMP packet if any of its tags has been changed, and otherwise NULL. */
gchar *exif_get_new_xmp (const Exif *exif);

/* Takes a clip's date, place and camera out of `tags`. */
void exif_take_tags (Exif *exif, AVDictionary **tags);
/* Resets the orientation, and corrects the size, the regions and the 360° mark.
 */
void exif_place (Exif *exif, const Job *job, const Placement *placement);
/* Removes what describes the input's coding or the pictures beside it. */
void exif_drop_outdated (Exif *exif, const Job *job);

/* The photo with this metadata. Tags that do not arrive there are named. */
GBytes *exif_write (Exif *exif, const Job *job, GBytes *photo, GError **error);
