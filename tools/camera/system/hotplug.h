/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Tells when video devices come, go or change their permissions. */
#pragma once

#include <glib.h>

typedef struct Hotplug Hotplug;

/* One call follows each burst of changes. Past the user's limits on inotify,
 * none does. */
Hotplug *hotplug_new (void (*changed) (gpointer data), gpointer data);
void hotplug_free (Hotplug *hotplug);
