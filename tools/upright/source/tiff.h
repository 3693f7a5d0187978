/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The TIFF files that libvips does not read and libtiff itself does: those with
 * subsampled YCbCr, the JPEG of old scanners, or tiles in separate planes. */
#pragma once

#include "frames/image.h"

/* FALSE for any other file. `image` stays NULL if it is damaged. */
gboolean tiff_read_if_rare (const Job *job, VipsImage **image);
