/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "correction/correction.h"

#include "system/problem.h"

Correction *
correction_new (void)
{
  Correction *correction = gst_element_factory_make ("cudarotate", NULL);

  gst_util_set_object_arg (G_OBJECT (correction), "canvas", "fit");
  return gst_object_ref_sink (correction);
}

Correction *
correction_new_initial (void)
{
  Correction *correction = correction_new ();

  gst_util_set_object_arg (G_OBJECT (correction), "canvas", "crop-fit");
  return correction;
}

GPtrArray *
correction_list_properties (Correction *correction)
{
  guint n;
  g_autofree GParamSpec **all =
      g_object_class_list_properties (G_OBJECT_GET_CLASS (correction), &n);
  GPtrArray *properties = g_ptr_array_new ();

  /* method is another name for video-direction. */
  for (guint i = 0; i < n; i++)
    if (all[i]->flags & G_PARAM_WRITABLE &&
        all[i]->owner_type != GST_TYPE_OBJECT &&
        !g_str_equal (all[i]->name, "method"))
      g_ptr_array_add (properties, all[i]);
  return properties;
}

static void
copy_property (Correction *to, Correction *from, const gchar *name)
{
  g_auto (GValue) value = G_VALUE_INIT;

  g_object_get_property (G_OBJECT (from), name, &value);
  g_object_set_property (G_OBJECT (to), name, &value);
}

void
correction_assign (Correction *to, Correction *from)
{
  g_autoptr (GPtrArray) properties = correction_list_properties (from);

  for (guint i = 0; i < properties->len; i++)
    copy_property (to, from, g_param_spec_get_name (properties->pdata[i]));
}

Correction *
correction_copy (Correction *correction)
{
  Correction *copy = correction_new ();

  correction_assign (copy, correction);
  return copy;
}

gboolean
correction_agrees (Correction *a, Correction *b, const gchar *name)
{
  g_autofree gchar *ours = correction_get_text (a, name),
                   *theirs = correction_get_text (b, name);

  return g_strcmp0 (ours, theirs) == 0;
}

gboolean
correction_equals (Correction *a, Correction *b)
{
  g_autoptr (GPtrArray) properties = correction_list_properties (a);

  for (guint i = 0; i < properties->len; i++)
    if (!correction_agrees (a, b, g_param_spec_get_name (properties->pdata[i])))
      return FALSE;
  return TRUE;
}

gdouble
correction_get_number (Correction *correction, const gchar *name)
{
  g_auto (GValue) value = G_VALUE_INIT;

  g_object_get_property (
      G_OBJECT (correction), name, g_value_init (&value, G_TYPE_DOUBLE));
  return g_value_get_double (&value);
}

void
correction_set_number (
    Correction *correction, const gchar *name, gdouble number)
{
  g_auto (GValue) value = G_VALUE_INIT;

  /* Adding 0 turns -0 into 0. */
  g_value_set_double (g_value_init (&value, G_TYPE_DOUBLE), number + 0.0);
  g_object_set_property (G_OBJECT (correction), name, &value);
}

void
correction_reset (Correction *correction, const gchar *names)
{
  g_autoptr (Correction) defaults = correction_new ();
  g_auto (GStrv) list = g_strsplit (names, " ", -1);

  for (GStrv name = list; *name; name++)
    copy_property (correction, defaults, *name);
}

gboolean
correction_check (Correction *correction, GError **error)
{
  g_autoptr (Correction) trial = correction_copy (correction);
  g_autoptr (GstBus) bus = gst_bus_new ();
  g_autoptr (GstMessage) message = NULL;

  correction_reset (trial, "lens-file backend");
  gst_element_set_bus (trial, bus);
  gst_element_set_state (trial, GST_STATE_PAUSED);
  gst_element_set_state (trial, GST_STATE_NULL);
  message = gst_bus_pop_filtered (bus, GST_MESSAGE_ERROR);
  gst_bus_set_flushing (bus, TRUE);
  return !message || fail_from_message (error, message);
}

static gchar *
value_to_text (const GValue *value)
{
  gchar number[G_ASCII_DTOSTR_BUF_SIZE];

  if (G_VALUE_HOLDS_STRING (value))
    return g_value_dup_string (value);
  if (G_VALUE_HOLDS_DOUBLE (value))
    return g_strdup (g_ascii_formatd (
        number, sizeof number, "%.12g", g_value_get_double (value) + 0.0));
  if (GST_VALUE_HOLDS_ARRAY (value)) {
    GString *text = g_string_new ("<");

    for (guint i = 0; i < gst_value_array_get_size (value); i++) {
      g_autofree gchar *item =
          value_to_text (gst_value_array_get_value (value, i));

      g_string_append_printf (text, "%s%s", i ? "," : "", item);
    }
    return g_string_free (g_string_append_c (text, '>'), FALSE);
  }
  if (G_VALUE_HOLDS_ENUM (value))
    return g_strdup (g_enum_get_value (
        g_type_class_peek (G_VALUE_TYPE (value)), g_value_get_enum (value))
                         ->value_nick);
  return gst_value_serialize (value);
}

gchar *
correction_get_text (Correction *correction, const gchar *name)
{
  g_auto (GValue) value = G_VALUE_INIT;

  g_object_get_property (G_OBJECT (correction), name, &value);
  return value_to_text (&value);
}

gboolean
correction_is (Correction *correction, const gchar *name, const gchar *nick)
{
  g_autofree gchar *text = correction_get_text (correction, name);

  return g_str_equal (text, nick);
}
