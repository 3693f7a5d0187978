/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "input/capture.h"
#include "commands/commands.h"
#include "window/controls.h"
#include "system/problem.h"
#include "correction/settings.h"

#define RETRY_MS 1000

typedef struct
{
  Source *source;
  GPtrArray *cameras; /* to choose from; NULL if there is no choice */
  GtkWindow *window;
  GtkLabel *status;

  /* These are replaced when another camera is chosen. */
  Correction *correction;
  PreviewArea *preview;
  Capture *capture;
  GstSample *frame;
  guint retry;

  gboolean is_in_trouble, has_changes, was_warned, is_closed;
} Setup;

static void
say (Setup *self, const gchar *text)
{
  gtk_label_set_text (self->status, text);
}

/* Trouble with the picture stays on show until the picture is back. */
static void
set_trouble (Setup *self, const GError *trouble)
{
  if (trouble || self->is_in_trouble)
    say (self, trouble ? trouble->message : "");
  self->is_in_trouble = trouble != NULL;
}

static void
show_frame (GstSample *frame, gpointer data)
{
  Setup *self = data;
  g_autoptr (GError) error = NULL;

  gst_mini_object_replace (
      (GstMiniObject **) &self->frame, GST_MINI_OBJECT (frame));
  preview_area_show (self->preview, frame, &error);
  set_trouble (self, error);
}

static void
close_source (Setup *self)
{
  g_clear_handle_id (&self->retry, g_source_remove);
  g_clear_pointer (&self->frame, gst_sample_unref);
  if (self->preview)
    preview_area_show (self->preview, NULL, NULL);
  g_clear_pointer (&self->capture, capture_free);
}

static gboolean open_source (gpointer data);

static void
try_again_later (const GError *reason, gpointer data)
{
  Setup *self = data;

  set_trouble (self, reason);
  close_source (self);
  self->retry = g_timeout_add (RETRY_MS, open_source, self);
}

static gboolean
open_source (gpointer data)
{
  static const CaptureEvents events = { show_frame, try_again_later };
  Setup *self = data;
  g_autoptr (GError) error = NULL;

  self->retry = 0;
  if (source_locate (self->source, &error))
    self->capture =
        capture_new (self->source, CAPTURE_BESIDE_RUN, &events, self, &error);
  if (!self->capture)
    try_again_later (error, self);
  return G_SOURCE_REMOVE;
}

static void
level (GSimpleAction *action, GVariant *parameter, gpointer data)
{
  Setup *self = data;
  g_autoptr (GError) error = NULL;
  gdouble angle;

  if (!self->frame)
    return;
  if (level_frame (self->correction, self->frame, &angle, &error))
    g_object_set (self->correction, "angle", angle, NULL);
  say (self, error ? error->message : "Levelled.");
}

static void
save (GSimpleAction *action, GVariant *parameter, gpointer data)
{
  Setup *self = data;
  g_autoptr (GError) error = NULL;

  if (!self->source->camera) {
    say (self, "A --source has no saved settings.");
    return;
  }
  /* The status line already says what is wrong with these settings. */
  if (self->frame && self->is_in_trouble)
    return;
  if (settings_save (self->source->camera, self->correction, &error))
    self->has_changes = FALSE;
  say (self, error ? error->message : "Saved.");
}

static void
note_change (Setup *self)
{
  self->has_changes = self->source->camera != NULL;
  self->was_warned = FALSE;
  if (!self->is_in_trouble)
    say (self, self->has_changes ? "Not saved yet." : "");
}

static gboolean
request_close (Setup *self)
{
  self->is_closed = !self->has_changes || self->was_warned;
  self->was_warned = TRUE;
  say (self, "Not saved yet. Save, or close again to drop the changes.");
  return GDK_EVENT_STOP;
}

/* Fills the window for the source, and takes the correction. */
static void
edit (Setup *self, Correction *correction)
{
  GtkWidget *page = gtk_box_new (GTK_ORIENTATION_HORIZONTAL, 0),
            *frame = gtk_window_get_child (self->window),
            *old_page = gtk_widget_get_prev_sibling (GTK_WIDGET (self->status));

  close_source (self);
  if (old_page)
    gtk_box_remove (GTK_BOX (frame), old_page);
  gst_clear_object (&self->correction);

  self->correction = correction;
  self->preview = PREVIEW_AREA (preview_area_new (correction));
  gtk_box_append (GTK_BOX (page), GTK_WIDGET (self->preview));
  gtk_box_append (GTK_BOX (page), controls_new (correction, self->preview));
  gtk_box_prepend (GTK_BOX (frame), page);
  g_signal_connect_swapped (
      correction, "notify", G_CALLBACK (note_change), self);
  gtk_window_set_title (self->window,
      self->source->camera ? self->source->camera->name : "Camera setup");
  self->has_changes = FALSE;
  say (self, "");
  open_source (self);
}

static void
choose_camera (GtkDropDown *list, GParamSpec *pspec, Setup *self)
{
  const Camera *chosen =
      self->cameras->pdata[gtk_drop_down_get_selected (list)];
  g_auto (Source) source = { .device = chosen->path };
  g_autoptr (GError) error = NULL;
  Correction *correction = source_locate (&source, &error)
      ? source_read_correction (&source, &error)
      : NULL;

  if (!correction) {
    say (self, error->message);
    return;
  }
  source_clear (self->source);
  self->source->camera = g_steal_pointer (&source.camera);
  edit (self, correction);
}

static GtkWidget *
make_camera_list (Setup *self)
{
  GtkStringList *names = gtk_string_list_new (NULL);
  GtkWidget *list = gtk_drop_down_new (G_LIST_MODEL (names), NULL);

  for (guint i = 0; i < self->cameras->len; i++) {
    const Camera *camera = self->cameras->pdata[i];

    gtk_string_list_take (
        names, g_strdup_printf ("%s (%s)", camera->name, camera->path));
    if (g_str_equal (camera->id, self->source->camera->id))
      gtk_drop_down_set_selected (GTK_DROP_DOWN (list), i);
  }
  gtk_widget_set_tooltip_text (list, "The camera to set up");
  g_signal_connect (list, "notify::selected", G_CALLBACK (choose_camera), self);
  return list;
}

static GtkWidget *
make_title_bar (Setup *self)
{
  GtkWidget *bar = gtk_header_bar_new (),
            *button = gtk_button_new_with_mnemonic ("_Save");

  gtk_actionable_set_action_name (GTK_ACTIONABLE (button), "setup.save");
  gtk_widget_add_css_class (button, "suggested-action");
  gtk_header_bar_pack_end (GTK_HEADER_BAR (bar), button);
  if (self->cameras && self->cameras->len > 1)
    gtk_header_bar_pack_start (GTK_HEADER_BAR (bar), make_camera_list (self));
  return bar;
}

static void
add_actions (Setup *self)
{
  static const GActionEntry entries[] = {
    { .name = "level", .activate = level }, { .name = "save", .activate = save }
  };
  static const gchar *const shortcuts[][2] = { { "<Control>s", "setup.save" },
    { "<Control>q", "window.close" }, { "<Control>w", "window.close" } };
  g_autoptr (GSimpleActionGroup) actions = g_simple_action_group_new ();
  GtkEventController *keys = gtk_shortcut_controller_new ();

  g_action_map_add_action_entries (
      G_ACTION_MAP (actions), entries, G_N_ELEMENTS (entries), self);
  gtk_widget_insert_action_group (
      GTK_WIDGET (self->window), "setup", G_ACTION_GROUP (actions));
  for (gsize i = 0; i < G_N_ELEMENTS (shortcuts); i++)
    gtk_shortcut_controller_add_shortcut (GTK_SHORTCUT_CONTROLLER (keys),
        gtk_shortcut_new (gtk_shortcut_trigger_parse_string (shortcuts[i][0]),
            gtk_named_action_new (shortcuts[i][1])));
  gtk_widget_add_controller (GTK_WIDGET (self->window), keys);
}

static void
make_window (Setup *self)
{
  GtkWidget *frame = gtk_box_new (GTK_ORIENTATION_VERTICAL, 0);

  self->window = g_object_new (GTK_TYPE_WINDOW, "default-width", 1100,
      "default-height", 680, "child", frame, NULL);
  self->status = g_object_new (GTK_TYPE_LABEL, "accessible-role",
      GTK_ACCESSIBLE_ROLE_STATUS, "wrap", TRUE, "xalign", 0.0, "margin-start",
      12, "margin-end", 12, "margin-top", 6, "margin-bottom", 6, NULL);
  gtk_box_append (GTK_BOX (frame), GTK_WIDGET (self->status));
  add_actions (self);
  gtk_window_set_titlebar (self->window, make_title_bar (self));
  g_signal_connect_swapped (
      self->window, "close-request", G_CALLBACK (request_close), self);
}

gboolean
command_setup (Source *source, const Options *options, GError **error)
{
  Setup self = { .source = source };
  g_autoptr (Correction) correction = NULL;
  Mode mode;

  /* A mistake in a pipeline is best seen where it was typed. */
  if (source->description ? capture_find_mode (source, &mode, error)
                          : source_locate (source, error))
    correction = source_read_correction (source, error);
  if (!correction)
    return FALSE;
  if (!gtk_init_check ())
    return fail (error, PROBLEM_LASTING,
        "There is no display for the window. Without one, use "
        "'cudarotate-camera level --save', or edit the settings file.");

  if (!source->description && !source->device)
    self.cameras = camera_find_all (NULL);
  make_window (&self);
  edit (&self, g_steal_pointer (&correction));
  gtk_window_present (self.window);
  while (!self.is_closed)
    g_main_context_iteration (NULL, TRUE);

  close_source (&self);
  gtk_window_destroy (self.window);
  correction_free (self.correction);
  g_clear_pointer (&self.cameras, g_ptr_array_unref);
  return TRUE;
}
