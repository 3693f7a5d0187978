/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "window/controls.h"

#include "correction/corners.h"
#include "correction/reorient.h"
#include "window/rows.h"

#define BOTH_WAYS (G_BINDING_BIDIRECTIONAL | G_BINDING_SYNC_CREATE)

static const Slider angle = { "_Angle", "angle", -25, 25, 0.1, 2 },
                    zoom = { "_Zoom", "zoom", 1, 4, 0.05, 2 },
                    pan_x = { "Pan _X", "pan-x", -1, 1, 0.05, 2 },
                    pan_y = { "Pan _Y", "pan-y", -1, 1, 0.05, 2 },
                    curve = { "C_urve", "lens-k1", -0.5, 0.5, 0.005, 3 },
                    rim = { "_Edge", "lens-k2", -0.5, 0.5, 0.005, 3 };

static const gchar *const canvas_nicks[] = { "crop-fit", "fill", "fit",
  "stretch", "keep", "expand", "crop" };
static const gchar *const canvas_labels[] = { "Straight Edges",
  "Fill the Frame", "Show Everything", "Stretch", "Keep", "Expand", "Crop",
  NULL };

/* Calls show (widget, NULL, correction), now and when the property changes. */
static void
follow (Correction *correction, const gchar *signal,
    void (*show) (GtkWidget *, GParamSpec *, Correction *), GtkWidget *widget)
{
  show (widget, NULL, correction);
  g_signal_connect_object (
      correction, signal, G_CALLBACK (show), widget, G_CONNECT_SWAPPED);
}

static GtkWidget *
button_new (const gchar *icon, const gchar *tooltip,
    void (*press) (Correction *), Correction *correction)
{
  GtkWidget *button = icon_button_new (icon, tooltip);

  g_signal_connect_swapped (button, "clicked", G_CALLBACK (press), correction);
  return button;
}

static GtkWidget *
pair_new (GtkWidget *first, GtkWidget *second)
{
  GtkWidget *box = gtk_box_new (GTK_ORIENTATION_HORIZONTAL, 6);

  gtk_box_append (GTK_BOX (box), first);
  gtk_box_append (GTK_BOX (box), second);
  return box;
}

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

static GtkWidget *
make_turn_row (Correction *correction)
{
  GtkWidget *left = button_new ("object-rotate-left-symbolic",
      "Turn Left (Alt+L)", turn_left, correction);
  GtkWidget *right = button_new ("object-rotate-right-symbolic",
      "Turn Right (Alt+R)", turn_right, correction);

  add_shortcut (left, "<Alt>l", gtk_signal_action_new ("clicked"));
  add_shortcut (right, "<Alt>r", gtk_signal_action_new ("clicked"));
  return row_new ("Turn", pair_new (left, right));
}

static void
show_mirror (GtkWidget *toggle, GParamSpec *pspec, Correction *correction)
{
  gtk_switch_set_active (
      GTK_SWITCH (toggle), !correction_is (correction, "flip", "none"));
}

static void
take_mirror (GtkSwitch *toggle, GParamSpec *pspec, Correction *correction)
{
  if (gtk_switch_get_active (toggle) ==
      correction_is (correction, "flip", "none"))
    reorient_mirror (correction);
}

static GtkWidget *
make_basics (Correction *correction)
{
  GtkListBox *list = GTK_LIST_BOX (list_new ());
  GtkWidget *mirror = gtk_switch_new (),
            *level = action_button_new ("Le_vel", "setup.level");

  follow (correction, "notify::flip", show_mirror, mirror);
  g_signal_connect (
      mirror, "notify::active", G_CALLBACK (take_mirror), correction);
  gtk_widget_set_tooltip_text (level, "Find the Angle From Upright Edges");
  gtk_list_box_append (list, make_turn_row (correction));
  gtk_list_box_append (list, row_new ("_Mirror", mirror));
  gtk_list_box_append (list, slider_row_new (correction, &angle, level));
  gtk_list_box_append (list, slider_row_new (correction, &zoom, NULL));
  return GTK_WIDGET (list);
}

static gboolean
toggle_fold (GtkWidget *fold, GVariant *arguments, gpointer data)
{
  AdwExpanderRow *row = ADW_EXPANDER_ROW (fold);

  adw_expander_row_set_expanded (row, !adw_expander_row_get_expanded (row));
  return GDK_EVENT_STOP;
}

static AdwExpanderRow *
fold_new (const gchar *title, const gchar *keys)
{
  GtkWidget *fold = g_object_new (ADW_TYPE_EXPANDER_ROW, "title", title, NULL);

  add_shortcut (fold, keys, gtk_callback_action_new (toggle_fold, NULL, NULL));
  return ADW_EXPANDER_ROW (fold);
}

static void
show_canvas (GtkWidget *row, GParamSpec *pspec, Correction *correction)
{
  for (gsize i = 0; i < G_N_ELEMENTS (canvas_nicks); i++)
    if (correction_is (correction, "canvas", canvas_nicks[i]))
      adw_combo_row_set_selected (ADW_COMBO_ROW (row), i);
}

static void
take_canvas (AdwComboRow *row, GParamSpec *pspec, Correction *correction)
{
  guint chosen = adw_combo_row_get_selected (row);

  if (chosen < G_N_ELEMENTS (canvas_nicks))
    gst_util_set_object_arg (
        G_OBJECT (correction), "canvas", canvas_nicks[chosen]);
}

static GtkWidget *
make_framing (Correction *correction, PreviewArea *preview)
{
  AdwExpanderRow *fold = fold_new ("Framing", "<Alt>f");
  g_autoptr (GtkStringList) labels = gtk_string_list_new (canvas_labels);
  GtkWidget *canvas = g_object_new (
      ADW_TYPE_COMBO_ROW, "title", "Frame", "model", labels, NULL);
  GtkWidget *grid = gtk_switch_new ();

  follow (correction, "notify::canvas", show_canvas, canvas);
  g_signal_connect (
      canvas, "notify::selected", G_CALLBACK (take_canvas), correction);
  g_object_bind_property (preview, "shows-grid", grid, "active", BOTH_WAYS);
  adw_expander_row_add_row (fold, canvas);
  adw_expander_row_add_row (fold, slider_row_new (correction, &pan_x, NULL));
  adw_expander_row_add_row (fold, slider_row_new (correction, &pan_y, NULL));
  adw_expander_row_add_row (fold, row_new ("_Grid", grid));
  return GTK_WIDGET (fold);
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
  GtkFileChooserNative *chooser = gtk_file_chooser_native_new (
      "An OpenCV, ROS, Kalibr or Gyroflow Calibration",
      GTK_WINDOW (gtk_widget_get_root (button)), GTK_FILE_CHOOSER_ACTION_OPEN,
      NULL, NULL);

  gtk_native_dialog_set_modal (GTK_NATIVE_DIALOG (chooser), TRUE);
  g_signal_connect_object (
      chooser, "response", G_CALLBACK (take_lens_file), correction, 0);
  gtk_native_dialog_show (GTK_NATIVE_DIALOG (chooser));
}

static void
show_lens_file (GtkWidget *row, GParamSpec *pspec, Correction *correction)
{
  g_autofree gchar *path = correction_get_text (correction, "lens-file"),
                   *name = path ? g_filename_display_basename (path) : NULL,
                   *markup = g_markup_escape_text (name ? name : "None", -1);

  adw_action_row_set_subtitle (ADW_ACTION_ROW (row), markup);
}

static GtkWidget *
make_lens (Correction *correction)
{
  AdwExpanderRow *fold = fold_new ("Lens", "<Alt>n");
  GtkWidget *choose = gtk_button_new_with_mnemonic ("C_hoose…");
  GtkWidget *file = row_new ("Calibration",
      pair_new (choose,
          button_new ("edit-undo-symbolic", "Use No Calibration",
              forget_lens_file, correction)));

  g_signal_connect_swapped (
      choose, "clicked", G_CALLBACK (ask_for_lens_file), correction);
  adw_action_row_set_subtitle_lines (ADW_ACTION_ROW (file), 1);
  follow (correction, "notify::lens-file", show_lens_file, file);
  adw_expander_row_add_row (fold, slider_row_new (correction, &curve, NULL));
  adw_expander_row_add_row (fold, slider_row_new (correction, &rim, NULL));
  adw_expander_row_add_row (fold, file);
  return GTK_WIDGET (fold);
}

/* A corner's field holds its place among the eight numbers, as a percentage. */
static gint
get_place (gpointer spin)
{
  return GPOINTER_TO_INT (g_object_get_data (spin, "place"));
}

static gdouble
get_percentage (Correction *correction, gint place)
{
  Spot corners[N_CORNERS];

  corners_get (correction, corners);
  return 100 * (place % 2 ? corners[place / 2].y : corners[place / 2].x);
}

static void
show_corner (GtkWidget *spin, GParamSpec *pspec, Correction *correction)
{
  gtk_spin_button_set_value (
      GTK_SPIN_BUTTON (spin), get_percentage (correction, get_place (spin)));
}

static void
take_corner (GtkSpinButton *spin, Correction *correction)
{
  gint place = get_place (spin);
  gdouble before = get_percentage (correction, place),
          by = (gtk_spin_button_get_value (spin) - before) / 100;

  if (!spin_differs (spin, before))
    return;
  corners_move (
      correction, place / 2, place % 2 ? (Spot){ 0, by } : (Spot){ by, 0 });
  /* The move may have been refused. */
  show_corner (GTK_WIDGET (spin), NULL, correction);
}

static GtkWidget *
corner_field_new (Correction *correction, gint place)
{
  GtkWidget *spin = gtk_spin_button_new_with_range (0, 100, 0.5);

  gtk_widget_set_tooltip_text (
      spin, place % 2 ? "Per Cent From the Top" : "Per Cent From the Left");
  ignore_wheel (spin);
  g_object_set_data (G_OBJECT (spin), "place", GINT_TO_POINTER (place));
  follow (correction, "notify::corners", show_corner, spin);
  g_signal_connect (
      spin, "value-changed", G_CALLBACK (take_corner), correction);
  return spin;
}

static void
reset_corners (Correction *correction)
{
  correction_reset (correction, "corners");
}

static GtkWidget *
make_corners (Correction *correction, PreviewArea *preview)
{
  AdwExpanderRow *fold = fold_new ("Corners", "<Alt>d");
  GtkWidget *hint = row_new ("Drag each onto a board or a page",
      button_new ("edit-undo-symbolic", "Reset", reset_corners, correction));

  adw_action_row_set_subtitle (ADW_ACTION_ROW (hint),
      "Or type per cent across and down. Fold this away to see the result");
  adw_action_row_set_activatable_widget (ADW_ACTION_ROW (hint), NULL);
  adw_expander_row_add_row (fold, hint);
  for (gint i = 0; i < N_CORNERS; i++)
    adw_expander_row_add_row (fold,
        row_new ((gchar[]){ '1' + i, '\0' },
            pair_new (corner_field_new (correction, 2 * i),
                corner_field_new (correction, 2 * i + 1))));
  g_object_bind_property (
      preview, "edits-corners", fold, "expanded", BOTH_WAYS);
  return GTK_WIDGET (fold);
}

GtkWidget *
controls_new (Correction *correction, PreviewArea *preview)
{
  GtkWidget *column = gtk_box_new (GTK_ORIENTATION_VERTICAL, 0),
            *folds = list_new ();

  gtk_list_box_append (
      GTK_LIST_BOX (folds), make_framing (correction, preview));
  gtk_list_box_append (GTK_LIST_BOX (folds), make_lens (correction));
  gtk_list_box_append (
      GTK_LIST_BOX (folds), make_corners (correction, preview));
  gtk_widget_set_margin_bottom (folds, SPACING);
  gtk_box_append (GTK_BOX (column), make_basics (correction));
  gtk_box_append (GTK_BOX (column), folds);
  return g_object_new (GTK_TYPE_SCROLLED_WINDOW, "hscrollbar-policy",
      GTK_POLICY_NEVER, "hexpand", FALSE, "width-request", 364, "child", column,
      NULL);
}
