/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Finds the cameras that are there, and gives them their ids. */
#pragma once

#include "input/camera.h"

/* An array of Camera, the likeliest first. If there is none, it returns NULL
 * and says why. */
GPtrArray *discover_cameras (GError **error);

/* The camera at a device's path, which may be a link. */
Camera *discover_at_path (const gchar *path, GError **error);

/* NULL if it is not there. */
Camera *discover_by_id (const gchar *id);
