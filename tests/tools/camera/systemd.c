/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Stands in for the user's systemd, with one unit: its arguments are that
 * unit's command. The unit is enabled while the file "enabled" exists. */
#include <gio/gio.h>
#include <glib-unix.h>
#include <glib/gstdio.h>

static const gchar interface[] =
    "<node><interface name='org.freedesktop.systemd1.Manager'>"
    "<method name='GetUnitFileState'>"
    "<arg type='s'/><arg type='s' direction='out'/></method>"
    "<method name='EnableUnitFiles'>"
    "<arg type='as'/><arg type='b'/><arg type='b'/></method>"
    "<method name='DisableUnitFiles'><arg type='as'/><arg type='b'/></method>"
    "<method name='Reload'/>"
    "<method name='StartUnit'><arg type='s'/><arg type='s'/></method>"
    "<method name='StopUnit'><arg type='s'/><arg type='s'/></method>"
    "</interface></node>";

static GSubprocess *unit;

static void
stop_unit (void)
{
  if (unit)
    g_subprocess_send_signal (unit, SIGTERM);
  g_clear_object (&unit);
}

static void
answer (GDBusConnection *bus, const gchar *sender, const gchar *path,
    const gchar *interface_name, const gchar *method, GVariant *arguments,
    GDBusMethodInvocation *call, gpointer command)
{
  GVariant *reply = NULL;

  if (g_str_equal (method, "GetUnitFileState"))
    reply = g_variant_new ("(s)",
        g_file_test ("enabled", G_FILE_TEST_EXISTS) ? "enabled" : "disabled");
  if (g_str_equal (method, "EnableUnitFiles"))
    g_file_set_contents ("enabled", "", 0, NULL);
  if (g_str_equal (method, "DisableUnitFiles"))
    g_remove ("enabled");
  if (g_str_equal (method, "StartUnit") && !unit)
    unit = g_subprocess_newv (command, G_SUBPROCESS_FLAGS_NONE, NULL);
  if (g_str_equal (method, "StopUnit"))
    stop_unit ();
  g_dbus_method_invocation_return_value (call, reply);
}

static void
announce (GDBusConnection *bus, const gchar *name, gpointer data)
{
  g_print ("ready\n");
}

static gboolean
quit (gpointer loop)
{
  g_main_loop_quit (loop);
  return G_SOURCE_REMOVE;
}

int
main (int argc, char **argv)
{
  static const GDBusInterfaceVTable calls = { .method_call = answer };
  g_autoptr (GDBusConnection) bus =
      g_bus_get_sync (G_BUS_TYPE_SESSION, NULL, NULL);
  g_autoptr (GDBusNodeInfo) node =
      g_dbus_node_info_new_for_xml (interface, NULL);
  g_autoptr (GMainLoop) loop = g_main_loop_new (NULL, FALSE);

  g_dbus_connection_register_object (bus, "/org/freedesktop/systemd1",
      node->interfaces[0], &calls, argv + 1, NULL, NULL);
  g_bus_own_name_on_connection (bus, "org.freedesktop.systemd1",
      G_BUS_NAME_OWNER_FLAGS_NONE, announce, NULL, NULL, NULL);
  g_unix_signal_add (SIGTERM, quit, loop);
  g_main_loop_run (loop);
  stop_unit ();
  return 0;
}
