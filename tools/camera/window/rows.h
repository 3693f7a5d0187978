/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The pieces of which the window's lists are made. In a title or a label, _
 * marks the letter that goes with Alt. */
#pragma once

#include <adwaita.h>

#include "correction/correction.h"

#define SPACING 12

typedef struct
{
  const gchar *title, *property;
  gdouble low, high; /* of the slider; more can be typed */
  gdouble step;
  gint digits;
} Slider;

GtkWidget *list_new (void);

/* A title and a control, which a click on the row works. */
GtkWidget *row_new (const gchar *title, GtkWidget *control);

/* A number to type, slide or reset, bound to the correction's property. extra
 * is a further control, or NULL. */
GtkWidget *slider_row_new (
    Correction *correction, const Slider *slider, GtkWidget *extra);

/* Takes up a number that is still being typed. */
void rows_commit_typing (GtkWindow *window);

/* Whether a spin button holds another number than this one, and not only the
 * same in fewer digits. */
gboolean spin_differs (GtkSpinButton *spin, gdouble number);

/* The wheel then scrolls the list, and does not change what passes under it. */
void ignore_wheel (GtkWidget *widget);

GtkWidget *action_button_new (const gchar *label, const gchar *action);
GtkWidget *icon_button_new (const gchar *icon, const gchar *tooltip);

/* Keys, such as "<Alt>r", that work anywhere in the widget's window. */
void add_shortcut (
    GtkWidget *widget, const gchar *keys, GtkShortcutAction *action);
