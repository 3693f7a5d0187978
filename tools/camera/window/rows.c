/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "window/rows.h"

#include <math.h>

/* No angle needs more, and a field is as wide as its longest number. */
#define MOST_TYPED 360

typedef struct
{
  Correction *correction;
  const Slider *slider;
  gdouble usual;
  GtkWidget *spin, *scale, *reset;
} SliderRow;

GtkWidget *
list_new (void)
{
  GtkWidget *list = g_object_new (GTK_TYPE_LIST_BOX, "selection-mode",
      GTK_SELECTION_NONE, "margin-start", SPACING, "margin-end", SPACING,
      "margin-top", SPACING, NULL);

  gtk_widget_add_css_class (list, "boxed-list");
  return list;
}

GtkWidget *
row_new (const gchar *title, GtkWidget *control)
{
  AdwActionRow *row = g_object_new (
      ADW_TYPE_ACTION_ROW, "title", title, "use-underline", TRUE, NULL);

  gtk_widget_set_valign (control, GTK_ALIGN_CENTER);
  adw_action_row_add_suffix (row, control);
  if (!GTK_IS_BOX (control))
    adw_action_row_set_activatable_widget (row, control);
  return GTK_WIDGET (row);
}

GtkWidget *
action_button_new (const gchar *label, const gchar *action)
{
  return g_object_new (GTK_TYPE_BUTTON, "label", label, "use-underline", TRUE,
      "action-name", action, NULL);
}

GtkWidget *
icon_button_new (const gchar *icon, const gchar *tooltip)
{
  GtkWidget *button = gtk_button_new_from_icon_name (icon);

  gtk_widget_set_tooltip_text (button, tooltip);
  gtk_accessible_update_property (
      GTK_ACCESSIBLE (button), GTK_ACCESSIBLE_PROPERTY_LABEL, tooltip, -1);
  return button;
}

void
add_shortcut (GtkWidget *widget, const gchar *keys, GtkShortcutAction *action)
{
  GtkEventController *controller = gtk_shortcut_controller_new ();

  gtk_shortcut_controller_set_scope (
      GTK_SHORTCUT_CONTROLLER (controller), GTK_SHORTCUT_SCOPE_GLOBAL);
  gtk_shortcut_controller_add_shortcut (GTK_SHORTCUT_CONTROLLER (controller),
      gtk_shortcut_new (gtk_shortcut_trigger_parse_string (keys), action));
  gtk_widget_add_controller (widget, controller);
}

void
ignore_wheel (GtkWidget *widget)
{
  g_autoptr (GListModel) controllers = gtk_widget_observe_controllers (widget);

  for (guint i = 0; i < g_list_model_get_n_items (controllers); i++) {
    g_autoptr (GObject) item = g_list_model_get_item (controllers, i);

    if (GTK_IS_EVENT_CONTROLLER_SCROLL (item))
      gtk_event_controller_set_propagation_phase (
          GTK_EVENT_CONTROLLER (item), GTK_PHASE_NONE);
  }
}

void
rows_commit_typing (GtkWindow *window)
{
  GtkWidget *focus = gtk_window_get_focus (window),
            *spin = focus
      ? gtk_widget_get_ancestor (focus, GTK_TYPE_SPIN_BUTTON)
      : NULL;

  if (spin)
    gtk_spin_button_update (GTK_SPIN_BUTTON (spin));
}

gboolean
spin_differs (GtkSpinButton *spin, gdouble number)
{
  gdouble last_digit = pow (10, -(gdouble) gtk_spin_button_get_digits (spin));
  gdouble low, high;

  gtk_spin_button_get_range (spin, &low, &high);
  return fabs (gtk_spin_button_get_value (spin) - CLAMP (number, low, high)) >
      0.501 * last_digit;
}

static gdouble
get_number (const SliderRow *self)
{
  return correction_get_number (self->correction, self->slider->property);
}

static void
set_number (const SliderRow *self, gdouble number)
{
  gdouble scale = pow (10, self->slider->digits);

  correction_set_number (
      self->correction, self->slider->property, round (number * scale) / scale);
}

static void
take_typed (GtkSpinButton *spin, SliderRow *self)
{
  if (spin_differs (spin, get_number (self)))
    set_number (self, gtk_spin_button_get_value (spin));
}

/* Unlike "value-changed", this comes only from the user. So a value that is
 * beyond the slider's ends is kept. */
static gboolean
take_slid (GtkRange *scale, GtkScrollType way, gdouble number, SliderRow *self)
{
  set_number (self, CLAMP (number, self->slider->low, self->slider->high));
  return GDK_EVENT_STOP;
}

static void
reset (SliderRow *self)
{
  set_number (self, self->usual);
}

static void
show_number (GObject *row)
{
  SliderRow *self = g_object_get_data (row, "slider-row");

  gtk_spin_button_set_value (GTK_SPIN_BUTTON (self->spin), get_number (self));
  gtk_range_set_value (GTK_RANGE (self->scale), get_number (self));
  gtk_widget_set_sensitive (self->reset, get_number (self) != self->usual);
}

static GtkWidget *
lay_out (const SliderRow *self, GtkWidget *extra)
{
  GtkGrid *grid = g_object_new (GTK_TYPE_GRID, "column-spacing", 6,
      "row-spacing", 2, "margin-start", SPACING, "margin-end", SPACING,
      "margin-top", 8, "margin-bottom", 4, NULL);
  GtkWidget *title = g_object_new (GTK_TYPE_LABEL, "label", self->slider->title,
      "use-underline", TRUE, "mnemonic-widget", self->spin, "xalign", 0.0,
      "hexpand", TRUE, NULL);
  GtkWidget *below = gtk_box_new (GTK_ORIENTATION_HORIZONTAL, 0);

  gtk_accessible_update_relation (GTK_ACCESSIBLE (self->scale),
      GTK_ACCESSIBLE_RELATION_LABELLED_BY, title, NULL, -1);
  gtk_widget_add_css_class (self->reset, "flat");
  gtk_widget_set_hexpand (self->scale, TRUE);
  gtk_box_append (GTK_BOX (below), self->scale);
  gtk_box_append (GTK_BOX (below), self->reset);
  gtk_grid_attach (grid, title, 0, 0, 1, 1);
  if (extra)
    gtk_grid_attach (grid, extra, 1, 0, 1, 1);
  gtk_grid_attach (grid, self->spin, 2, 0, 1, 1);
  gtk_grid_attach (grid, below, 0, 1, 3, 1);
  return g_object_new (GTK_TYPE_LIST_BOX_ROW, "child", grid, "activatable",
      FALSE, "focusable", FALSE, NULL);
}

GtkWidget *
slider_row_new (Correction *correction, const Slider *slider, GtkWidget *extra)
{
  const GParamSpecDouble *range =
      G_PARAM_SPEC_DOUBLE (g_object_class_find_property (
          G_OBJECT_GET_CLASS (correction), slider->property));
  g_autofree gchar *signal = g_strconcat ("notify::", slider->property, NULL);
  SliderRow *self = g_new (SliderRow, 1);
  GtkWidget *row;

  *self = (SliderRow){ correction, slider, range->default_value,
    gtk_spin_button_new_with_range (MAX (range->minimum, -MOST_TYPED),
        MIN (range->maximum, MOST_TYPED), slider->step),
    gtk_scale_new_with_range (
        GTK_ORIENTATION_HORIZONTAL, slider->low, slider->high, slider->step),
    icon_button_new ("edit-undo-symbolic", "Reset") };
  g_object_set (self->spin, "digits", slider->digits, "width-chars", 6,
      "max-width-chars", 6, NULL);
  gtk_scale_set_has_origin (GTK_SCALE (self->scale), slider->low > 0);
  ignore_wheel (self->spin);
  ignore_wheel (self->scale);
  row = lay_out (self, extra);
  g_object_set_data_full (G_OBJECT (row), "slider-row", self, g_free);
  show_number (G_OBJECT (row));

  g_signal_connect (self->spin, "value-changed", G_CALLBACK (take_typed), self);
  g_signal_connect (self->scale, "change-value", G_CALLBACK (take_slid), self);
  g_signal_connect_swapped (self->reset, "clicked", G_CALLBACK (reset), self);
  g_signal_connect_object (
      correction, signal, G_CALLBACK (show_number), row, G_CONNECT_SWAPPED);
  return row;
}
