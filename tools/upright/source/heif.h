/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* HEIC and AVIF photos, through libheif. */
#pragma once

#include "photo/exif.h"

/* By a file's first 12 bytes. */
gboolean heif_is_photo (const guint8 *head);

/* The primary picture. Where the file's own boxes have turned it, the
 * orientation in `exif`, which only repeats them, is reset. */
AVFrame *heif_read (const Job *job, const gchar *path, Exif *exif,
    gboolean as_stored, GError **error);
