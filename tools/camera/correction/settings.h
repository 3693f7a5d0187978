/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The saved corrections: one key file, with a group for each camera. */
#pragma once

#include "input/camera.h"
#include "correction/correction.h"

typedef struct Settings Settings;

gchar *settings_get_path (void);

/* A file that does not exist reads as an empty one. */
Settings *settings_read (GError **error);
void settings_free (Settings *settings);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (Settings, settings_free)

gboolean settings_have_camera (const Settings *settings, const gchar *id);
gboolean settings_have_any_camera (const Settings *settings);

/* The camera's correction, which is the default one if none is saved. */
Correction *settings_get (
    const Settings *settings, const gchar *id, GError **error);

/* Replaces one camera's values in the file as it is now, and keeps the rest.
 * It refuses a file that it cannot read in full. */
gboolean settings_save (
    const Camera *camera, Correction *correction, GError **error);
