/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Writes a photo: one turned frame, with the input's metadata. */
#pragma once

#include "source/source.h"

/* Also reads it back, and fails unless it decodes. */
gboolean photo_write (const Source *source, const AVFrame *turned,
    const gchar *path, GError **error);
