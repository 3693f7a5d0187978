/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "window/window.h"

#include "correction/levelling.h"
#include "correction/settings.h"
#include "input/discovery.h"
#include "system/hotplug.h"
#include "window/controls.h"
#include "window/publisher.h"
#include "window/rows.h"
#include "window/viewer.h"

/* PipeWire's changes come in bursts. */
#define REFRESH_MS 100
#define RECONNECT_MS 2000

typedef struct
{
  Source *source;
  Correction *correction;
  Correction *saved; /* NULL until the source has been found */

  GtkWindow *window;
  AdwWindowTitle *title;
  GtkWidget *controls, *chooser;
  GMenu *cameras;
  GSimpleActionGroup *actions;
  Viewer *viewer;
  Publisher *publisher;

  Graph *graph;
  Hotplug *hotplug;
  guint refresh;
  gchar *next_id; /* the camera to go on to; NULL to close */
  gboolean is_asking, is_closed;
} Window;

static void
report (Window *self, const gchar *heading, const GError *error)
{
  GtkWidget *dialog =
      adw_message_dialog_new (self->window, heading, error->message);

  adw_message_dialog_add_response (ADW_MESSAGE_DIALOG (dialog), "close", "_OK");
  gtk_window_present (GTK_WINDOW (dialog));
}

static GSimpleAction *
find_action (Window *self, const gchar *name)
{
  return G_SIMPLE_ACTION (
      g_action_map_lookup_action (G_ACTION_MAP (self->actions), name));
}

static gboolean
has_changes (const Window *self)
{
  return self->source->camera && self->saved &&
      !correction_equals (self->correction, self->saved);
}

static void
show_state (Window *self)
{
  const Camera *camera = self->source->camera;
  const gchar *title = camera ? camera->name : g_get_application_name ();

  gtk_window_set_title (self->window, title);
  adw_window_title_set_title (self->title, title);
  adw_window_title_set_subtitle (
      self->title, has_changes (self) ? "Unsaved changes" : "");
  gtk_widget_set_sensitive (self->controls, self->saved != NULL);
  g_simple_action_set_enabled (find_action (self, "reset"), !!self->saved);
  g_simple_action_set_enabled (
      find_action (self, "save"), camera && self->saved);
  g_simple_action_set_state (find_action (self, "camera"),
      g_variant_new_string (camera ? camera->id : ""));
}

static void
list_cameras (Window *self)
{
  g_autoptr (GPtrArray) cameras = discover_cameras (NULL);
  const Camera *shown = self->source->camera;
  gboolean has_others = FALSE;

  g_menu_remove_all (self->cameras);
  for (guint i = 0; cameras && i < cameras->len; i++) {
    const Camera *camera = cameras->pdata[i];
    g_autoptr (GString) label = g_string_new (camera->name);
    g_autofree gchar *action = g_strconcat ("setup.camera::", camera->id, NULL);

    if (camera->kind != CAMERA_PIPEWIRE)
      g_string_append_printf (label, " (%s)", camera->path);
    g_string_replace (label, "_", "__", 0);
    g_menu_append (self->cameras, label->str, action);
    has_others |= !shown || !camera_has_id (camera, shown->id);
  }
  gtk_widget_set_visible (self->chooser, has_others);
}

static void refresh_soon (gpointer data);

/* Catches up with the cameras, run and the service. */
static gboolean
refresh (gpointer data)
{
  Window *self = data;

  if (self->graph && graph_has_lost_daemon (self->graph))
    g_clear_pointer (&self->graph, graph_free);
  if (!self->graph)
    self->graph = graph_new (refresh_soon, self);
  self->refresh = self->graph ? 0 : g_timeout_add (RECONNECT_MS, refresh, self);

  list_cameras (self);
  viewer_follow_run (self->viewer, self->graph);
  publisher_update (
      self->publisher, self->saved ? self->source->camera : NULL, self->graph);
  return G_SOURCE_REMOVE;
}

static void
refresh_soon (gpointer data)
{
  Window *self = data;

  g_clear_handle_id (&self->refresh, g_source_remove);
  if (!self->source->description)
    self->refresh = g_timeout_add (REFRESH_MS, refresh, self);
}

static gboolean
locate (gpointer data, GError **error)
{
  Window *self = data;

  if (!source_locate (self->source, error))
    return FALSE;
  if (self->saved)
    return TRUE;
  self->saved = source_read_correction (self->source, error);
  if (self->saved) {
    correction_assign (self->correction, self->saved);
    refresh_soon (self);
  }
  show_state (self);
  return self->saved != NULL;
}

static gboolean
save (Window *self, gboolean is_preferred)
{
  g_autoptr (GError) error = NULL;

  rows_commit_typing (self->window);
  if (!viewer_check_correction (self->viewer, &error) ||
      !settings_save (
          self->source->camera, self->correction, is_preferred, &error)) {
    report (self, "Cannot Save", error);
    return FALSE;
  }
  correction_assign (self->saved, self->correction);
  adw_window_title_set_subtitle (self->title, "Saved");
  refresh_soon (self);
  return TRUE;
}

/* What is published is what the window shows, so that is saved first. */
static void
switch_publishing (gboolean is_on, gpointer data)
{
  Window *self = data;
  g_autoptr (GError) error = NULL;

  if ((!is_on || save (self, TRUE)) &&
      !publisher_switch (self->publisher, is_on, &error))
    report (self, is_on ? "Cannot Publish" : "Cannot Stop Publishing", error);
  refresh_soon (self);
}

static void
leave_camera (Window *self)
{
  Camera *next = self->next_id ? discover_by_id (self->next_id) : NULL;

  self->is_closed = !self->next_id;
  if (!next)
    return;
  source_clear (self->source);
  self->source->camera = next;
  gst_clear_object (&self->saved);
  viewer_restart (self->viewer);
}

static void
take_answer (Window *self, const gchar *answer)
{
  self->is_asking = FALSE;
  if (g_str_equal (answer, "discard") ||
      (g_str_equal (answer, "save") && save (self, FALSE)))
    leave_camera (self);
}

static void
ask_to_leave (Window *self, const gchar *next_id)
{
  AdwMessageDialog *dialog;

  if (self->is_asking)
    return;
  g_free (self->next_id);
  self->next_id = g_strdup (next_id);
  rows_commit_typing (self->window);
  if (!has_changes (self)) {
    leave_camera (self);
    return;
  }
  dialog = ADW_MESSAGE_DIALOG (
      adw_message_dialog_new (self->window, "Save Changes?", NULL));
  adw_message_dialog_format_body (dialog,
      "The changes to “%s” are lost unless they are saved.",
      self->source->camera->name);
  adw_message_dialog_add_responses (
      dialog, "close", "_Cancel", "discard", "_Discard", "save", "_Save", NULL);
  adw_message_dialog_set_response_appearance (
      dialog, "discard", ADW_RESPONSE_DESTRUCTIVE);
  adw_message_dialog_set_response_appearance (
      dialog, "save", ADW_RESPONSE_SUGGESTED);
  adw_message_dialog_set_default_response (dialog, "save");
  g_signal_connect_swapped (dialog, "response", G_CALLBACK (take_answer), self);
  self->is_asking = TRUE;
  gtk_window_present (GTK_WINDOW (dialog));
}

static gboolean
request_close (Window *self)
{
  ask_to_leave (self, NULL);
  return GDK_EVENT_STOP;
}

static void
act_on_camera (GSimpleAction *action, GVariant *parameter, gpointer data)
{
  Window *self = data;
  const gchar *id = g_variant_get_string (parameter, NULL);

  if (!self->source->camera || !camera_has_id (self->source->camera, id))
    ask_to_leave (self, id);
}

static void
act_on_level (GSimpleAction *action, GVariant *parameter, gpointer data)
{
  Window *self = data;
  GstSample *frame = viewer_get_frame (self->viewer);
  g_autoptr (GError) error = NULL;

  if (frame && !level_correction (self->correction, frame, &error))
    report (self, "Cannot Level", error);
}

static void
act_on_reset (GSimpleAction *action, GVariant *parameter, gpointer data)
{
  g_autoptr (Correction) initial = correction_new_initial ();

  correction_assign (((Window *) data)->correction, initial);
}

static void
act_on_save (GSimpleAction *action, GVariant *parameter, gpointer data)
{
  save (data, FALSE);
}

static void
add_actions (Window *self)
{
  static const GActionEntry entries[] = {
    { .name = "camera",
        .activate = act_on_camera,
        .parameter_type = "s",
        .state = "''" },
    { .name = "level", .activate = act_on_level },
    { .name = "reset", .activate = act_on_reset },
    { .name = "save", .activate = act_on_save },
  };
  static const gchar *const shortcuts[][2] = { { "<Control>s", "setup.save" },
    { "<Control>q", "window.close" }, { "<Control>w", "window.close" } };

  self->actions = g_simple_action_group_new ();
  g_action_map_add_action_entries (
      G_ACTION_MAP (self->actions), entries, G_N_ELEMENTS (entries), self);
  gtk_widget_insert_action_group (
      GTK_WIDGET (self->window), "setup", G_ACTION_GROUP (self->actions));
  for (gsize i = 0; i < G_N_ELEMENTS (shortcuts); i++)
    add_shortcut (GTK_WIDGET (self->window), shortcuts[i][0],
        gtk_named_action_new (shortcuts[i][1]));
}

static GtkWidget *
make_title_bar (Window *self)
{
  AdwHeaderBar *bar = ADW_HEADER_BAR (adw_header_bar_new ());
  GtkWidget *save_button = action_button_new ("_Save", "setup.save");

  self->title = ADW_WINDOW_TITLE (adw_window_title_new ("", ""));
  self->cameras = g_menu_new ();
  self->chooser =
      g_object_new (GTK_TYPE_MENU_BUTTON, "label", "_Camera", "use-underline",
          TRUE, "menu-model", self->cameras, "visible", FALSE, NULL);
  gtk_widget_add_css_class (save_button, "suggested-action");
  adw_header_bar_set_title_widget (bar, GTK_WIDGET (self->title));
  adw_header_bar_pack_start (bar, self->chooser);
  adw_header_bar_pack_end (bar, save_button);
  adw_header_bar_pack_end (
      bar, action_button_new ("Rese_t All", "setup.reset"));
  return GTK_WIDGET (bar);
}

static GtkWidget *
make_page (Window *self)
{
  GtkWidget *page = gtk_box_new (GTK_ORIENTATION_HORIZONTAL, 0),
            *left = gtk_box_new (GTK_ORIENTATION_VERTICAL, 0);

  self->viewer = viewer_new (self->source, self->correction, locate, self);
  self->publisher = publisher_new (switch_publishing, refresh_soon, self);
  self->controls =
      controls_new (self->correction, viewer_get_preview (self->viewer));
  gtk_box_append (GTK_BOX (left), viewer_get_widget (self->viewer));
  gtk_box_append (GTK_BOX (left), publisher_get_widget (self->publisher));
  gtk_widget_set_visible (
      publisher_get_widget (self->publisher), !self->source->description);
  gtk_box_append (GTK_BOX (page), left);
  gtk_box_append (GTK_BOX (page), self->controls);
  return page;
}

void
window_run (Source *source)
{
  Window self = { .source = source, .correction = correction_new_initial () };

  self.window = g_object_new (GTK_TYPE_WINDOW, "default-width", 1100,
      "default-height", 680, "icon-name", APP_ID, NULL);
  add_actions (&self);
  gtk_window_set_titlebar (self.window, make_title_bar (&self));
  gtk_window_set_child (self.window, make_page (&self));
  g_signal_connect_swapped (
      self.window, "close-request", G_CALLBACK (request_close), &self);
  g_signal_connect_swapped (
      self.correction, "notify", G_CALLBACK (show_state), &self);
  self.hotplug = hotplug_new (refresh_soon, &self);
  show_state (&self);
  refresh_soon (&self);
  viewer_restart (self.viewer);
  gtk_window_present (self.window);
  while (!self.is_closed)
    g_main_context_iteration (NULL, TRUE);

  g_signal_handlers_disconnect_by_data (self.correction, &self);
  viewer_free (self.viewer);
  publisher_free (self.publisher);
  hotplug_free (self.hotplug);
  g_clear_pointer (&self.graph, graph_free);
  g_clear_handle_id (&self.refresh, g_source_remove);
  gtk_window_destroy (self.window);
  g_object_unref (self.actions);
  g_object_unref (self.cameras);
  gst_clear_object (&self.saved);
  correction_free (self.correction);
  g_free (self.next_id);
}
