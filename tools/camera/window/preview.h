/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The live picture in the window. The pointer and the arrow keys pan it,
 * or move its corners, by setting the correction's properties. */
#pragma once

#include <gtk/gtk.h>

#include "correction/correction.h"

#define PREVIEW_TYPE_AREA (preview_area_get_type ())
G_DECLARE_FINAL_TYPE (PreviewArea, preview_area, PREVIEW, AREA, GtkDrawingArea)

/* Its properties "shows-grid" and "edits-corners" are booleans. */
GtkWidget *preview_area_new (Correction *correction);

/* Shows a camera's frame, or nothing for NULL. */
gboolean preview_area_show (
    PreviewArea *preview, GstSample *frame, GError **error);
