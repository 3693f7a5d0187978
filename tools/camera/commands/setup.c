/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include <adwaita.h>

#include "commands/commands.h"
#include "input/capture.h"
#include "system/problem.h"
#include "window/window.h"

gboolean
command_setup (Source *source, const Options *options, GError **error)
{
  Mode mode;

  /* A mistake in a pipeline is best seen where it was typed. */
  if (source->description && !capture_find_mode (source, &mode, error))
    return FALSE;
  /* The desktop finds a window's launcher by the program's name. */
  g_set_prgname (APP_ID);
  g_set_application_name ("Camera Correction");
  if (!gtk_init_check ())
    return fail (error, PROBLEM_LASTING,
        "There is no display for the window. Without one, use "
        "'cudarotate-camera level --save', or edit the settings file.");
  adw_init ();
  window_run (source);
  return TRUE;
}
