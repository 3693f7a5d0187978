/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Where pictures come from: a camera, or a user's pipeline. */
#pragma once

#include "input/camera.h"
#include "correction/correction.h"

typedef struct
{
  const gchar *description; /* --source */
  const gchar *device; /* --device: a path, or an id */
  /* Once found, it is followed by its id to whatever path it gets next. */
  Camera *camera;
} Source;

/* Locates a source before each try to open it. */
typedef gboolean (*LocateFunc) (gpointer data, GError **error);

void source_clear (Source *source);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Source, source_clear)

/* The camera that is meant without --device: the one that the settings prefer,
 * or else the first with saved settings, or else the first. */
Camera *source_find_default (GError **error);

/* Finds the camera, or finds it again. */
gboolean source_locate (Source *source, GError **error);

/* Its saved correction; the initial one for a pipeline, or an unknown camera.
 */
Correction *source_read_correction (const Source *source, GError **error);

/* The name of the PipeWire stream by which run lends the camera's frames. */
gchar *source_get_shared_name (const Source *source);
