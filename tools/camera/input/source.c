/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "input/source.h"

#include "input/discovery.h"
#include "system/problem.h"
#include "correction/settings.h"

void
source_clear (Source *self)
{
  g_clear_pointer (&self->camera, camera_free);
}

Camera *
source_find_default (GError **error)
{
  g_autoptr (Settings) settings = settings_read (error);
  g_autoptr (GPtrArray) cameras = settings ? discover_cameras (error) : NULL;

  if (!cameras)
    return NULL;
  for (guint i = 0; i < cameras->len; i++)
    if (settings_prefer_camera (settings, cameras->pdata[i]))
      return g_ptr_array_steal_index (cameras, i);
  for (guint i = 0; i < cameras->len; i++)
    if (settings_have_camera (settings, cameras->pdata[i]))
      return g_ptr_array_steal_index (cameras, i);
  return g_ptr_array_steal_index (cameras, 0);
}

static Camera *
find_named (const gchar *device, GError **error)
{
  Camera *camera = strchr (device, '/') ? NULL : discover_by_id (device);

  return camera ? camera : discover_at_path (device, error);
}

/* While a device comes or goes, its infrared sensor is alone for a moment, and
 * has its id. The kind tells them apart. */
static gboolean
is_same_camera (const Camera *camera, const Camera *known)
{
  return camera && camera->kind == known->kind &&
      camera_has_id (camera, known->id);
}

static Camera *
find_again (const Camera *known, GError **error)
{
  g_autoptr (GError) cause = NULL;
  g_autoptr (Camera) in_place = known->kind == CAMERA_PIPEWIRE
      ? NULL
      : discover_at_path (known->path, &cause);
  g_autoptr (Camera) moved = NULL;

  if (is_same_camera (in_place, known))
    return g_steal_pointer (&in_place);
  moved = discover_by_id (known->id);
  if (is_same_camera (moved, known))
    return g_steal_pointer (&moved);
  if (g_error_matches (cause, PROBLEM, PROBLEM_LASTING))
    g_propagate_error (error, g_steal_pointer (&cause));
  else
    fail (error, PROBLEM_PASSING, "%s is unplugged.", known->name);
  return NULL;
}

gboolean
source_locate (Source *self, GError **error)
{
  Camera *camera;

  if (self->description)
    return TRUE;
  if (self->camera)
    camera = find_again (self->camera, error);
  else
    camera = self->device ? find_named (self->device, error)
                          : source_find_default (error);
  if (!camera)
    return FALSE;
  source_clear (self);
  self->camera = camera;
  return TRUE;
}

Correction *
source_read_correction (const Source *self, GError **error)
{
  g_autoptr (Settings) settings = NULL;

  if (!self->camera)
    return correction_new_initial ();
  settings = settings_read (error);
  return settings ? settings_get (settings, self->camera, error) : NULL;
}

gchar *
source_get_shared_name (const Source *self)
{
  return g_strconcat ("cudarotate-camera.uncorrected.", self->camera->id, NULL);
}
