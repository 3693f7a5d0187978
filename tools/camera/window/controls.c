/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "window/controls.h"

#include "correction/reorient.h"

#define BOTH_WAYS (G_BINDING_BIDIRECTIONAL | G_BINDING_SYNC_CREATE)

typedef struct
{
  const gchar *label, *property;
  gdouble low, high, step;
  gint digits;
} Slider;

static const Slider angle = { "_Angle", "angle", -25, 25, 0.1, 2 },
                    zoom = { "_Zoom", "zoom", 1, 4, 0.05, 2 },
                    pan_x = { "Pan _x", "pan-x", -1, 1, 0.05, 2 },
                    pan_y = { "Pan _y", "pan-y", -1, 1, 0.05, 2 },
                    lens = { "Le_ns", "lens-k1", -0.5, 0.5, 0.005, 3 },
                    rim = { "Lens _edge", "lens-k2", -0.5, 0.5, 0.005, 3 };

static const gchar *const canvas_nicks[] = { "fit", "fill", "crop-fit",
  "stretch", "keep", "expand", "crop" };
static const gchar *const canvas_labels[] = { "Show everything",
  "Fill the frame", "Straight bars", "Stretch", "Keep", "Expand", "Crop",
  NULL };

static void
turn_left (Correction *correction)
{
  reorient_turn (correction, 3);
}

static void
turn_right (Correction *correction)
{
  reorient_turn (correction, 1);
}

static void
mirror (GtkCheckButton *button, Correction *correction)
{
  reorient_mirror (correction);
}

static void
choose_canvas (GtkDropDown *list, GParamSpec *pspec, Correction *correction)
{
  gst_util_set_object_arg (G_OBJECT (correction), "canvas",
      canvas_nicks[gtk_drop_down_get_selected (list)]);
}

static void
reset_corners (Correction *correction)
{
  correction_reset (correction, "corners");
}

static void
forget_lens_file (Correction *correction)
{
  correction_reset (correction, "lens-file");
}

static void
take_lens_file (GtkFileChooser *chooser, gint response, Correction *correction)
{
  g_autoptr (GFile) file = gtk_file_chooser_get_file (chooser);

  if (response == GTK_RESPONSE_ACCEPT && file)
    g_object_set (correction, "lens-file", g_file_peek_path (file), NULL);
  g_object_unref (chooser);
}

static void
ask_for_lens_file (Correction *correction, GtkWidget *button)
{
  GtkFileChooserNative *chooser =
      gtk_file_chooser_native_new ("An OpenCV, ROS or Gyroflow calibration",
          GTK_WINDOW (gtk_widget_get_root (button)),
          GTK_FILE_CHOOSER_ACTION_OPEN, NULL, NULL);

  gtk_native_dialog_set_modal (GTK_NATIVE_DIALOG (chooser), TRUE);
  g_signal_connect_object (
      chooser, "response", G_CALLBACK (take_lens_file), correction, 0);
  gtk_native_dialog_show (GTK_NATIVE_DIALOG (chooser));
}

static gboolean
is_set (GBinding *binding, const GValue *text, GValue *flag, gpointer data)
{
  g_value_set_boolean (flag, g_value_get_string (text) != NULL);
  return TRUE;
}

static GtkWidget *
button_new (const gchar *label, GCallback press, Correction *correction)
{
  GtkWidget *button = gtk_button_new_with_mnemonic (label);

  g_signal_connect_swapped (button, "clicked", press, correction);
  return button;
}

/* A new row, of a label and one or two widgets. */
static void
add_row (GtkGrid *grid, const gchar *text, GtkWidget *first, GtkWidget *second)
{
  GtkWidget *label = gtk_label_new_with_mnemonic (text);

  gtk_label_set_xalign (GTK_LABEL (label), 0);
  gtk_widget_set_hexpand (first, TRUE);
  gtk_label_set_mnemonic_widget (GTK_LABEL (label), first);
  gtk_grid_attach_next_to (grid, label, NULL, GTK_POS_BOTTOM, 1, 1);
  gtk_grid_attach_next_to (
      grid, first, label, GTK_POS_RIGHT, second ? 1 : 2, 1);
  if (second) {
    gtk_widget_set_hexpand (second, TRUE);
    gtk_grid_attach_next_to (grid, second, first, GTK_POS_RIGHT, 1, 1);
  }
}

static void
add_slider (GtkGrid *grid, Correction *correction, const Slider *slider)
{
  GtkAdjustment *adjustment;
  GtkWidget *scale;
  gdouble value;

  /* A saved value outside the usual range widens it, and so is kept. */
  g_object_get (correction, slider->property, &value, NULL);
  adjustment = gtk_adjustment_new (value, MIN (value, slider->low),
      MAX (value, slider->high), slider->step, 10 * slider->step, 0);
  scale = gtk_scale_new (GTK_ORIENTATION_HORIZONTAL, adjustment);
  g_object_set (scale, "digits", slider->digits, "draw-value", TRUE,
      "value-pos", GTK_POS_RIGHT, "has-origin", slider->low > 0, NULL);
  g_object_bind_property (
      correction, slider->property, adjustment, "value", BOTH_WAYS);
  add_row (grid, slider->label, scale, NULL);
}

static GtkWidget *
check_new (const gchar *label, PreviewArea *preview, const gchar *property)
{
  GtkWidget *check = gtk_check_button_new_with_mnemonic (label);

  g_object_bind_property (preview, property, check, "active", BOTH_WAYS);
  return check;
}

static void
add_turning (GtkGrid *grid, Correction *correction, PreviewArea *preview)
{
  GtkWidget *mirrored = gtk_check_button_new_with_mnemonic ("_Mirror"),
            *level = gtk_button_new_with_mnemonic ("Le_vel");

  add_row (grid, "Turn",
      button_new ("_Left", G_CALLBACK (turn_left), correction),
      button_new ("_Right", G_CALLBACK (turn_right), correction));
  gtk_check_button_set_active (
      GTK_CHECK_BUTTON (mirrored), !correction_is (correction, "flip", "none"));
  g_signal_connect (mirrored, "toggled", G_CALLBACK (mirror), correction);
  add_row (grid, "", mirrored, NULL);

  add_slider (grid, correction, &angle);
  gtk_actionable_set_action_name (GTK_ACTIONABLE (level), "setup.level");
  gtk_widget_set_tooltip_text (level, "Find the angle from upright edges");
  g_object_set (preview, "shows-grid", TRUE, NULL);
  add_row (grid, "", level, check_new ("_Grid", preview, "shows-grid"));
}

static void
add_framing (GtkGrid *grid, Correction *correction)
{
  GtkWidget *canvas = gtk_drop_down_new_from_strings (canvas_labels);

  for (gsize i = 0; i < G_N_ELEMENTS (canvas_nicks); i++)
    if (correction_is (correction, "canvas", canvas_nicks[i]))
      gtk_drop_down_set_selected (GTK_DROP_DOWN (canvas), i);
  g_signal_connect (
      canvas, "notify::selected", G_CALLBACK (choose_canvas), correction);
  add_row (grid, "_Frame", canvas, NULL);
  add_slider (grid, correction, &zoom);
  add_slider (grid, correction, &pan_x);
  add_slider (grid, correction, &pan_y);
}

static void
add_straightening (GtkGrid *grid, Correction *correction, PreviewArea *preview)
{
  GtkWidget *forget =
      button_new ("F_orget", G_CALLBACK (forget_lens_file), correction);
  GtkWidget *hint = g_object_new (GTK_TYPE_LABEL, "label",
      "Drag them onto a board or a page. Or choose one with 1 to 4, and move "
      "it with the arrow keys.",
      "wrap", TRUE, "max-width-chars", 24, "xalign", 0.0, NULL);

  add_slider (grid, correction, &lens);
  add_slider (grid, correction, &rim);
  add_row (grid, "Lens file",
      button_new ("C_hoose…", G_CALLBACK (ask_for_lens_file), correction),
      forget);
  g_object_bind_property_full (correction, "lens-file", forget, "sensitive",
      G_BINDING_SYNC_CREATE, is_set, NULL, NULL, NULL);
  g_object_bind_property (
      correction, "lens-file", forget, "tooltip-text", G_BINDING_SYNC_CREATE);

  add_row (grid, "Corners", check_new ("E_dit", preview, "edits-corners"),
      button_new ("Rese_t", G_CALLBACK (reset_corners), correction));
  gtk_widget_add_css_class (hint, "dim-label");
  gtk_grid_attach_next_to (grid, hint, NULL, GTK_POS_BOTTOM, 3, 1);
}

GtkWidget *
controls_new (Correction *correction, PreviewArea *preview)
{
  GtkGrid *grid =
      g_object_new (GTK_TYPE_GRID, "row-spacing", 6, "column-spacing", 8,
          "hexpand", FALSE, "width-request", 340, "margin-start", 12,
          "margin-end", 12, "margin-top", 12, "margin-bottom", 12, NULL);

  add_turning (grid, correction, preview);
  add_framing (grid, correction);
  add_straightening (grid, correction, preview);
  return g_object_new (GTK_TYPE_SCROLLED_WINDOW, "hscrollbar-policy",
      GTK_POLICY_NEVER, "child", grid, NULL);
}
