/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include <unistd.h>

#include "commands/commands.h"
#include "system/module.h"
#include "system/problem.h"
#include "system/spawn.h"

/* It runs 'cudarotate-camera loopback --once'. */
#define BOOT_UNIT "cudarotate-camera-loopback.service"

static gboolean
set_at_boot (gboolean is_wanted, GError **error)
{
  if (spawn ((const gchar *[]){ "systemctl", is_wanted ? "enable" : "disable",
                 BOOT_UNIT, NULL },
          NULL, error))
    return TRUE;
  g_prefix_error (error, "Cannot change what starts at boot: ");
  return FALSE;
}

static gboolean
add_device (GError **error)
{
  g_autoptr (Device) device = device_find_our_loopback ();

  if (!device && !module_add_device (error))
    return FALSE;
  if (!device)
    device = device_find_our_loopback ();
  if (!device)
    return fail (error, PROBLEM_LASTING,
        "v4l2loopback has made no device; 'dmesg' may tell why.");
  g_print ("%s is '%s'. Apps see it while the camera is published.\n",
      device->path, OUTPUT_NAME);
  return TRUE;
}

static gboolean
remove_device (GError **error)
{
  g_autoptr (Device) device = device_find_our_loopback ();

  if (device && !module_remove_device (device, error))
    return FALSE;
  g_print ("There is no '%s' device now.\n", OUTPUT_NAME);
  return TRUE;
}

gboolean
command_loopback (Source *source, const Options *options, GError **error)
{
  g_autoptr (GError) cause = NULL;

  if (geteuid () != 0)
    return fail (error, PROBLEM_LASTING,
        "Only root can do this: sudo cudarotate-camera loopback%s",
        options->remove ? " --remove" : "");
  if (!options->remove && !module_check (error))
    return FALSE;
  if (!options->once && !set_at_boot (!options->remove, error))
    return FALSE;
  if (options->remove ? remove_device (&cause) : add_device (&cause))
    return TRUE;
  if (!g_error_matches (cause, PROBLEM, PROBLEM_PASSING))
    return fail (error, PROBLEM_LASTING, "%s", cause->message);
  return fail (error, PROBLEM_PASSING, "%s Close it and run this again%s.",
      cause->message, options->once ? "" : ", or restart the computer");
}
