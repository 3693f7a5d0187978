/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* HEIC and AVIF photos. libvips would neither give them as they are stored, nor
 * tell their range and colours, so this calls libheif. */
#pragma once

#include "frames/image.h"
#include "source/source.h"

/* The primary picture. Sets the source's `exif` and its turns, and the
 * primaries and transfer of `labels`. */
VipsImage *heif_read (Source *source, AVFrame *labels, GError **error);
