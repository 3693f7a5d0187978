/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* A connection to PipeWire, served by GLib's main loop. */
#pragma once

#include <glib.h>

typedef struct PipeWire PipeWire;

/* lost, which may be NULL, is called if the daemon goes away. */
PipeWire *pipewire_connect (
    void (*lost) (gpointer data), gpointer data, GError **error);
void pipewire_free (PipeWire *pipewire);

struct pw_core *pipewire_get_core (const PipeWire *pipewire);

/* Returns once the daemon has answered all that was asked, or has had its time.
 */
void pipewire_wait (PipeWire *pipewire);
