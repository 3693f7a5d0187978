/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Shows the source's picture in a preview, or else why there is none. */
#pragma once

#include "input/source.h"
#include "system/graph.h"
#include "window/preview.h"

typedef struct Viewer Viewer;

Viewer *viewer_new (const Source *source, Correction *correction,
    LocateFunc locate, gpointer data);
void viewer_free (Viewer *viewer);

GtkWidget *viewer_get_widget (const Viewer *viewer);
PreviewArea *viewer_get_preview (const Viewer *viewer);

/* Opens the source anew, and keeps trying until it gives a picture. */
void viewer_restart (Viewer *viewer);

/* Hands the camera over to a run that has started, or takes it back. */
void viewer_follow_run (Viewer *viewer, const Graph *graph);

/* The latest frame, uncorrected; or NULL. */
GstSample *viewer_get_frame (const Viewer *viewer);

/* Fails if the correction cannot be applied to that frame. */
gboolean viewer_check_correction (Viewer *viewer, GError **error);
