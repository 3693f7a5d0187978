/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Writes a photo from decoded pixels, with the input's metadata. */
#pragma once

#include "source/source.h"

gboolean photo_write (Source *source, GError **error);
