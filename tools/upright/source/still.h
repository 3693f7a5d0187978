/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Photos, through libvips. */
#pragma once

#include "source/source.h"

/* FFmpeg reads the rest: BMP, rare kinds of JPEG, and an animated PNG that is
 * to go on moving. */
gboolean still_can_read (const Job *job);

/* Sets the source's `frames`, `exif` and `photo`. */
gboolean still_read (Source *source, GError **error);
