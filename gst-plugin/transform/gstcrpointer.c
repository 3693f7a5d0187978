/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* GValueArray is deprecated, but no other array can be returned both to
 * g_signal_emit_by_name and to bindings. */
#define GLIB_DISABLE_DEPRECATION_WARNINGS
#include "gstcrpointer.h"

static GstCrPointer
snapshot (GstCrPointer *pointer)
{
  GstCrPointer copy;

  GST_OBJECT_LOCK (pointer->element);
  copy = *pointer;
  GST_OBJECT_UNLOCK (pointer->element);
  return copy;
}

static GValueArray *
new_answer (gboolean has_image, const CrPoint *point)
{
  GValueArray *array = g_value_array_new (2);
  g_auto (GValue) number = G_VALUE_INIT;

  g_value_init (&number, G_TYPE_DOUBLE);
  for (gint i = 0; has_image && i < 2; i++) {
    g_value_set_double (&number, i ? point->y : point->x);
    g_value_array_append (array, &number);
  }
  return array;
}

static GValueArray *
map_to_input (GObject *element, gdouble x, gdouble y, gpointer offset)
{
  GstCrPointer pointer =
      snapshot (G_STRUCT_MEMBER_P (element, GPOINTER_TO_SIZE (offset)));
  CrPoint point = { x, y };

  return new_answer (
      gst_cr_mapping_to_input (&pointer.mapping, &point), &point);
}

static GValueArray *
map_to_output (GObject *element, gdouble x, gdouble y, gpointer offset)
{
  GstCrPointer pointer =
      snapshot (G_STRUCT_MEMBER_P (element, GPOINTER_TO_SIZE (offset)));
  CrPoint point = { x, y };

  return new_answer (
      gst_cr_mapping_to_output (&pointer.mapping, &point), &point);
}

static void
install_signal (
    GObjectClass *klass, const gchar *name, GCallback handler, gsize offset)
{
  g_signal_newv (name, G_TYPE_FROM_CLASS (klass),
      G_SIGNAL_RUN_LAST | G_SIGNAL_ACTION,
      g_cclosure_new (handler, GSIZE_TO_POINTER (offset), NULL), NULL, NULL,
      NULL, G_TYPE_VALUE_ARRAY, 2, (GType[]){ G_TYPE_DOUBLE, G_TYPE_DOUBLE });
}

void
gst_cr_pointer_install_signals (GObjectClass *klass, gsize offset)
{
  install_signal (klass, "map-to-input", G_CALLBACK (map_to_input), offset);
  install_signal (klass, "map-to-output", G_CALLBACK (map_to_output), offset);
}

void
gst_cr_pointer_set_mapping (GstCrPointer *pointer, const GstCrMapping *mapping,
    gboolean caps_hold_whole_frame)
{
  GST_OBJECT_LOCK (pointer->element);
  pointer->mapping = mapping ? *mapping : (GstCrMapping){ 0 };
  pointer->caps_hold_whole_frame = caps_hold_whole_frame;
  GST_OBJECT_UNLOCK (pointer->element);
}

GstEvent *
gst_cr_pointer_map_event (GstCrPointer *shared, GstEvent *event)
{
  GstCrPointer pointer = snapshot (shared);
  CrPoint point;

  if (pointer.mapping.out.width == 0 ||
      !gst_navigation_event_get_coordinates (event, &point.x, &point.y))
    return event;

  /* Events count within the caps: videocrop adds its own origin to them. */
  if (!pointer.caps_hold_whole_frame)
    pointer.mapping.origin = (CrPoint){ 0, 0 };
  if (!gst_cr_mapping_to_input (&pointer.mapping, &point)) {
    gst_event_unref (event);
    return NULL;
  }
  event = gst_event_make_writable (event);
  gst_navigation_event_set_coordinates (event, point.x, point.y);
  return event;
}
