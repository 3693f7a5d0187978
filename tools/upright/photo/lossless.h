/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Turns a JPEG file and keeps the rest of it: every segment, the pictures that
 * it lists after its own, such as a gain map, and any other trailer. */
#pragma once

#include "photo/exif.h"

/* Fails if the picture, or what it says that follows it, is cut short. */
gboolean lossless_check (Layout *jpeg, const Exif *exif, GError **error);
gboolean lossless_write (const Job *job, Exif *exif, GError **error);
