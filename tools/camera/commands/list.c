/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include <stdio.h>

#include "commands/commands.h"
#include "input/discovery.h"
#include "input/mode.h"
#include "system/problem.h"
#include "correction/settings.h"

static void
print_settings (const Settings *settings, const Camera *camera)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (Correction) saved = settings_get (settings, camera, &error);
  g_autoptr (Correction) defaults = correction_new ();
  g_autoptr (GPtrArray) properties = correction_list_properties (defaults);

  if (!settings_have_camera (settings, camera)) {
    printf ("  settings: none\n");
    return;
  }
  printf ("  settings: saved");
  if (!saved)
    printf (", but %s", error->message);
  for (guint i = 0; saved && i < properties->len; i++) {
    const gchar *name = g_param_spec_get_name (properties->pdata[i]);
    g_autofree gchar *text = correction_get_text (saved, name);

    if (!correction_agrees (saved, defaults, name))
      printf (", %s=%s", name, text);
  }
  printf ("\n");
}

static void
print_camera (const Camera *camera)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (GstCaps) mode = camera_choose_mode (camera, &error);
  g_autofree gchar *description = mode ? mode_describe (mode) : NULL;

  printf ("%s: %s\n  id:       %s\n  mode:     %s\n",
      camera->kind == CAMERA_PIPEWIRE ? "PipeWire" : camera->path, camera->name,
      camera->id, mode ? description : error->message);
}

gboolean
command_list (Source *source, const Options *options, GError **error)
{
  g_autoptr (GError) absence = NULL;
  g_autoptr (GPtrArray) cameras = discover_cameras (&absence);
  g_autoptr (Settings) settings = NULL;

  if (g_error_matches (absence, PROBLEM, PROBLEM_LASTING))
    return fail (error, PROBLEM_LASTING, "%s", absence->message);
  if (absence)
    printf ("%s\n", absence->message);

  /* The cameras are worth seeing even if the file cannot be read. */
  settings = settings_read (error);
  for (guint i = 0; cameras && i < cameras->len; i++) {
    print_camera (cameras->pdata[i]);
    if (settings)
      print_settings (settings, cameras->pdata[i]);
  }
  return settings != NULL;
}
