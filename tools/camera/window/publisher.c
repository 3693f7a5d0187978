/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "window/publisher.h"

#include <adwaita.h>

#include "input/source.h"
#include "system/device.h"
#include "system/service.h"
#include "window/rows.h"

#define LOOPBACK_COMMAND "sudo cudarotate-camera loopback"
#define STARTING_SECONDS 10

struct Publisher
{
  void (*flipped) (gboolean is_on, gpointer data);
  void (*stale) (gpointer data);
  gpointer data;
  GtkWidget *list, *row, *toggle, *loopback_row;
  guint starting;
};

static gboolean
end_starting (gpointer data)
{
  Publisher *self = data;

  self->starting = 0;
  self->stale (self->data);
  return G_SOURCE_REMOVE;
}

gboolean
publisher_switch (Publisher *self, gboolean is_on, GError **error)
{
  g_clear_handle_id (&self->starting, g_source_remove);
  self->starting = g_timeout_add_seconds (STARTING_SECONDS, end_starting, self);
  return service_set_enabled (is_on, error);
}

static void
flip (Publisher *self)
{
  self->flipped (gtk_switch_get_active (GTK_SWITCH (self->toggle)), self->data);
}

static void
show_switch (Publisher *self, gboolean is_on)
{
  /* Setting it at all would cancel a flip that is still sliding. */
  if (gtk_switch_get_active (GTK_SWITCH (self->toggle)) == is_on)
    return;
  g_signal_handlers_block_by_func (self->toggle, flip, self);
  gtk_switch_set_active (GTK_SWITCH (self->toggle), is_on);
  g_signal_handlers_unblock_by_func (self->toggle, flip, self);
}

/* Whether run would take this camera. */
static gboolean
is_default (const Camera *camera)
{
  g_autoptr (Camera) chosen = source_find_default (NULL);

  return !camera || !chosen || camera_has_id (chosen, camera->id);
}

static gchar *
describe (const Publisher *self, const Graph *graph, gboolean is_enabled,
    gboolean is_this_camera)
{
  const GraphNode *output = graph_find (graph, OUTPUT_STATE_KEY, NULL);

  if (output)
    return g_markup_printf_escaped ("%s as “%s”. %s app is watching",
        is_this_camera ? "Published" : "Another camera is published",
        graph_node_get (output, "node.description"),
        g_str_equal (graph_node_get (output, OUTPUT_STATE_KEY), "watched")
            ? "An"
            : "No");
  if (!graph)
    return g_strdup ("PipeWire is not running");
  if (!is_enabled)
    return g_strdup ("Not published. Switch on to offer this picture to apps, "
                     "now and at every login");
  return g_strdup (self->starting ? "Starting…"
                                  : "Not running. <tt>journalctl --user -u "
                                    "cudarotate-camera</tt> tells "
                                    "why");
}

static gboolean
has_loopback (void)
{
  g_autoptr (GPtrArray) devices = device_probe_all (NULL);

  for (guint i = 0; i < devices->len; i++) {
    const Device *device = devices->pdata[i];

    if (device_is_our_loopback (device) || device->is_claimed)
      return TRUE;
  }
  return FALSE;
}

void
publisher_update (Publisher *self, const Camera *camera, const Graph *graph)
{
  gboolean is_enabled = service_is_enabled (),
           is_this_camera = is_default (camera);
  g_autofree gchar *line = describe (self, graph, is_enabled, is_this_camera);

  adw_action_row_set_subtitle (ADW_ACTION_ROW (self->row), line);
  show_switch (self, is_enabled && is_this_camera);
  /* Without a camera, it can still be switched off. */
  gtk_widget_set_sensitive (self->toggle, camera || is_enabled);
  gtk_widget_set_visible (self->loopback_row, !has_loopback ());
}

static void
copy_command (GtkWidget *button)
{
  gdk_clipboard_set_text (gtk_widget_get_clipboard (button), LOOPBACK_COMMAND);
}

static GtkWidget *
make_loopback_row (void)
{
  GtkWidget *copy = icon_button_new ("edit-copy-symbolic", "Copy the Command");
  GtkWidget *row = row_new ("Zoom and browsers need a video device", copy);

  adw_action_row_set_subtitle (ADW_ACTION_ROW (row),
      "Make it once, in a terminal: <tt><b>" LOOPBACK_COMMAND "</b></tt>");
  g_signal_connect (copy, "clicked", G_CALLBACK (copy_command), NULL);
  gtk_widget_set_visible (row, FALSE);
  return row;
}

Publisher *
publisher_new (void (*flipped) (gboolean is_on, gpointer data),
    void (*stale) (gpointer data), gpointer data)
{
  Publisher *self = g_new (Publisher, 1);

  *self = (Publisher){ .flipped = flipped,
    .stale = stale,
    .data = data,
    .list = list_new (),
    .toggle = g_object_new (GTK_TYPE_SWITCH, "sensitive", FALSE, NULL),
    .loopback_row = make_loopback_row () };
  self->row = row_new ("_Publish", self->toggle);
  g_signal_connect_swapped (
      self->toggle, "notify::active", G_CALLBACK (flip), self);
  gtk_list_box_append (GTK_LIST_BOX (self->list), self->row);
  gtk_list_box_append (GTK_LIST_BOX (self->list), self->loopback_row);
  gtk_widget_set_margin_bottom (self->list, SPACING);
  return self;
}

GtkWidget *
publisher_get_widget (const Publisher *self)
{
  return self->list;
}

void
publisher_free (Publisher *self)
{
  g_clear_handle_id (&self->starting, g_source_remove);
  g_free (self);
}
