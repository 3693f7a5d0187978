/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "system/service.h"

#include <gio/gio.h>

#include "system/problem.h"

#define UNIT "cudarotate-camera.service"

static GVariant *
ask_systemd (const gchar *method, GVariant *arguments, GError **error)
{
  g_autoptr (GVariant) owned = g_variant_ref_sink (arguments);
  g_autoptr (GDBusConnection) bus =
      g_bus_get_sync (G_BUS_TYPE_SESSION, NULL, error);

  if (!bus)
    return NULL;
  return g_dbus_connection_call_sync (bus, "org.freedesktop.systemd1",
      "/org/freedesktop/systemd1", "org.freedesktop.systemd1.Manager", method,
      owned, NULL, G_DBUS_CALL_FLAGS_NO_AUTO_START, -1, NULL, error);
}

static gboolean
tell_systemd (const gchar *method, GVariant *arguments, GError **error)
{
  g_autoptr (GError) cause = NULL;
  g_autoptr (GVariant) reply = ask_systemd (method, arguments, &cause);

  if (reply)
    return TRUE;
  if (!g_dbus_error_is_remote_error (cause) ||
      g_error_matches (cause, G_DBUS_ERROR, G_DBUS_ERROR_NAME_HAS_NO_OWNER))
    return fail (error, PROBLEM_LASTING,
        "This session has no systemd. Add 'cudarotate-camera run' to the "
        "programs that start with your desktop.");
  g_dbus_error_strip_remote_error (cause);
  return fail (error, PROBLEM_LASTING, "systemd says: %s", cause->message);
}

gboolean
service_is_enabled (void)
{
  g_autoptr (GVariant) reply =
      ask_systemd ("GetUnitFileState", g_variant_new ("(s)", UNIT), NULL);
  g_autoptr (GVariant) enabled =
      g_variant_ref_sink (g_variant_new ("(s)", "enabled"));

  return reply && g_variant_equal (reply, enabled);
}

gboolean
service_set_enabled (gboolean is_enabled, GError **error)
{
  const gchar *const units[] = { UNIT, NULL };

  return tell_systemd (is_enabled ? "EnableUnitFiles" : "DisableUnitFiles",
             is_enabled ? g_variant_new ("(^asbb)", units, FALSE, FALSE)
                        : g_variant_new ("(^asb)", units, FALSE),
             error) &&
      tell_systemd ("Reload", g_variant_new ("()"), error) &&
      tell_systemd (is_enabled ? "StartUnit" : "StopUnit",
          g_variant_new ("(ss)", UNIT, "replace"), error);
}
