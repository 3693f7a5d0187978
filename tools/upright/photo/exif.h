/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* A photo's EXIF, XMP and IPTC data and its comment, through gexiv2. */
#pragma once

#include "job.h"

#include <gst/video/video.h>

typedef struct Exif Exif;

void exif_set_up (void);

/* NULL if the file has none. Any that cannot be read gets a note. */
Exif *exif_read (const Job *job, const gchar *path);
/* A clip's date, place and camera, for a photo of it. Those tags are removed
 * from `tags`. NULL if it has none. */
Exif *exif_from_tags (const gchar *photo, AVDictionary **tags);
void exif_free (Exif *exif);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (Exif, exif_free)

GstVideoOrientationMethod exif_direction (const Exif *exif);
gboolean exif_describes_plain_strips (const Exif *exif);
void exif_reset_orientation (Exif *exif);

/* Brings it up to date for a turned picture of this size, adds it to that
 * photo, and notes what did not arrive there. */
gboolean exif_write (Exif *exif, const Job *job, const gchar *photo, gint width,
    gint height, GError **error);
