/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* For layout.c. Each walk adds a file's parts, and returns FALSE if the file
 * ends early or in zeros. */
#pragma once

#include "layout/layout.h"

gboolean walk_jpeg (Layout *layout);
gboolean walk_png (Layout *layout);
gboolean walk_riff (Layout *layout);
gboolean walk_iso (Layout *layout);

/* These formats have no parts to name. */
gboolean walk_asf (Layout *layout);
gboolean walk_flv (Layout *layout);
gboolean walk_gif (Layout *layout);
gboolean walk_ogg (Layout *layout);
