/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "input/source.h"

#include "system/problem.h"
#include "correction/settings.h"

void
source_clear (Source *self)
{
  g_clear_pointer (&self->camera, camera_free);
}

static Camera *
find_first (GError **error)
{
  g_autoptr (Settings) settings = settings_read (error);
  g_autoptr (GPtrArray) cameras = settings ? camera_find_all (error) : NULL;

  if (!cameras)
    return NULL;
  for (guint i = 0; i < cameras->len; i++)
    if (settings_have_camera (settings, ((Camera *) cameras->pdata[i])->id))
      return g_ptr_array_steal_index (cameras, i);
  return g_ptr_array_steal_index (cameras, 0);
}

static Camera *
find_again (const Camera *known, GError **error)
{
  g_autoptr (GError) cause = NULL;
  g_autoptr (Camera) camera = camera_new (known->path, &cause);
  g_autoptr (GPtrArray) cameras = NULL;

  if (camera && g_str_equal (camera->id, known->id))
    return g_steal_pointer (&camera);
  cameras = camera_find_all (NULL);
  for (guint i = 0; cameras && i < cameras->len; i++)
    if (g_str_equal (((Camera *) cameras->pdata[i])->id, known->id))
      return g_ptr_array_steal_index (cameras, i);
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
    camera =
        self->device ? camera_new (self->device, error) : find_first (error);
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
    return correction_new ();
  settings = settings_read (error);
  return settings ? settings_get (settings, self->camera->id, error) : NULL;
}

gchar *
source_get_shared_name (const Source *self)
{
  return g_strconcat ("cudarotate-camera.uncorrected.", self->camera->id, NULL);
}
