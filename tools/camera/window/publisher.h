/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The switch that publishes the camera, a line on how that stands, and the
 * command that makes the loopback device while it is missing. */
#pragma once

#include <gtk/gtk.h>

#include "input/camera.h"
#include "system/graph.h"

typedef struct Publisher Publisher;

/* flipped is told what the user asks for; stale asks for an update. */
Publisher *publisher_new (void (*flipped) (gboolean is_on, gpointer data),
    void (*stale) (gpointer data), gpointer data);
void publisher_free (Publisher *publisher);

GtkWidget *publisher_get_widget (const Publisher *publisher);

gboolean publisher_switch (
    Publisher *publisher, gboolean is_on, GError **error);

/* The camera is the one on show. It and the graph may be NULL. */
void publisher_update (
    Publisher *publisher, const Camera *camera, const Graph *graph);
