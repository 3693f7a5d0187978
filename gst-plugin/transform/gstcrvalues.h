/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Arrays and lists, as properties, metas and caps hold them. */
#pragma once

#include <gst/gst.h>

/* Reads up to `room` numbers, and returns how many the array has. */
static inline guint
gst_cr_array_read (const GValue *array, gdouble *numbers, guint room)
{
  guint length = gst_value_array_get_size (array);

  for (guint i = 0; i < MIN (length, room); i++)
    numbers[i] = g_value_get_double (gst_value_array_get_value (array, i));
  return length;
}

static inline void
gst_cr_array_append (GValue *array, const gdouble *numbers, guint length)
{
  for (guint i = 0; i < length; i++) {
    GValue number = G_VALUE_INIT;

    g_value_set_double (g_value_init (&number, G_TYPE_DOUBLE), numbers[i]);
    gst_value_array_append_and_take_value (array, &number);
  }
}

/* One of the strings that a caps field allows, or NULL after the last. */
static inline const gchar *
gst_cr_string_option (const GValue *field, guint index)
{
  if (field && GST_VALUE_HOLDS_LIST (field))
    return index < gst_value_list_get_size (field)
        ? gst_cr_string_option (gst_value_list_get_value (field, index), 0)
        : NULL;
  return field && index == 0 && G_VALUE_HOLDS_STRING (field)
      ? g_value_get_string (field)
      : NULL;
}
