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

gboolean settings_have_camera (const Settings *settings, const Camera *camera);
gboolean settings_have_any_camera (const Settings *settings);

/* The camera that the user has chosen to publish. The id may be NULL. */
gchar *settings_get_preferred_id (const Settings *settings);
gboolean settings_prefer_camera (
    const Settings *settings, const Camera *camera);

/* The camera's correction, which is the initial one if none is saved. */
Correction *settings_get (
    const Settings *settings, const Camera *camera, GError **error);

/* Replaces one camera's values in the file as it is now, and keeps the rest.
 * It refuses a file that it cannot read in full. Without is_preferred, the
 * preference stays as it is. */
gboolean settings_save (const Camera *camera, Correction *correction,
    gboolean is_preferred, GError **error);
