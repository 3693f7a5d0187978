/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "properties.h"

#include <math.h>

static gchar *
describe_values (GParamSpec *pspec)
{
  if (G_IS_PARAM_SPEC_ENUM (pspec)) {
    const GEnumClass *klass = G_PARAM_SPEC_ENUM (pspec)->enum_class;
    GString *nicks = g_string_new ("one of");

    for (guint i = 0; i < klass->n_values; i++)
      g_string_append_printf (
          nicks, "%s %s", i ? "," : "", klass->values[i].value_nick);
    return g_string_free (nicks, FALSE);
  }
  if (G_IS_PARAM_SPEC_DOUBLE (pspec)) {
    const GParamSpecDouble *range = G_PARAM_SPEC_DOUBLE (pspec);
    gchar low[G_ASCII_DTOSTR_BUF_SIZE], high[G_ASCII_DTOSTR_BUF_SIZE];

    if (range->maximum == G_MAXDOUBLE)
      return g_strdup ("a number, such as 1.5");
    return g_strdup_printf ("a number from %s to %s",
        g_ascii_formatd (low, sizeof low, "%g", range->minimum),
        g_ascii_formatd (high, sizeof high, "%g", range->maximum));
  }
  if (G_IS_PARAM_SPEC_INT (pspec))
    return g_strdup_printf ("a whole number from %d to %d",
        G_PARAM_SPEC_INT (pspec)->minimum, G_PARAM_SPEC_INT (pspec)->maximum);
  if (G_IS_PARAM_SPEC_UINT (pspec))
    return g_strdup_printf ("a whole number from %u to %u",
        G_PARAM_SPEC_UINT (pspec)->minimum, G_PARAM_SPEC_UINT (pspec)->maximum);
  return g_strdup (G_IS_PARAM_SPEC_BOOLEAN (pspec) ? "true or false"
                                                   : "numbers, as in <0,1>");
}

/* GStreamer reads any number as an enum, and NaN as a double. */
static gboolean
read_value (GParamSpec *pspec, const gchar *text, GValue *value)
{
  g_autofree gchar *plain = g_strstrip (g_ascii_strdown (text, -1));

  if (G_VALUE_HOLDS_STRING (value)) {
    g_value_set_string (value, *text ? text : NULL);
    return TRUE;
  }
  return *plain &&
      (gst_value_deserialize_with_pspec (value, plain, pspec) ||
          gst_value_deserialize_with_pspec (value, text, pspec)) &&
      !(G_VALUE_HOLDS_DOUBLE (value) &&
          !isfinite (g_value_get_double (value))) &&
      !g_param_value_validate (pspec, value);
}

gboolean
tool_set_property (
    GstElement *element, const gchar *name, const gchar *text, GError **error)
{
  g_autofree gchar *lower_case = g_ascii_strdown (name, -1), *expected = NULL;
  GParamSpec *pspec =
      g_object_class_find_property (G_OBJECT_GET_CLASS (element), lower_case);
  g_auto (GValue) value = G_VALUE_INIT;

  if (!pspec || !(pspec->flags & G_PARAM_WRITABLE) ||
      pspec->owner_type == GST_TYPE_OBJECT) {
    g_set_error (error, G_OPTION_ERROR, G_OPTION_ERROR_UNKNOWN_OPTION,
        "There is no property '%s' to set; gst-inspect-1.0 cudarotate lists "
        "them",
        name);
    return FALSE;
  }
  if (!read_value (pspec, text, g_value_init (&value, pspec->value_type))) {
    expected = describe_values (pspec);
    g_set_error (error, G_OPTION_ERROR, G_OPTION_ERROR_BAD_VALUE,
        "%s cannot be '%s': it takes %s", pspec->name, text, expected);
    return FALSE;
  }
  g_object_set_property (G_OBJECT (element), pspec->name, &value);
  return TRUE;
}

gboolean
tool_assign_property (
    GstElement *element, const gchar *assignment, GError **error)
{
  g_auto (GStrv) parts = g_strsplit (assignment, "=", 2);

  if (g_strv_length (parts) == 2)
    return tool_set_property (element, parts[0], parts[1], error);
  g_set_error (error, G_OPTION_ERROR, G_OPTION_ERROR_BAD_VALUE,
      "'%s' is not PROPERTY=VALUE, such as angle=-3", assignment);
  return FALSE;
}

gchar *
tool_get_property (GstElement *element, const gchar *name)
{
  g_auto (GValue) value = G_VALUE_INIT;

  g_object_get_property (G_OBJECT (element), name, &value);
  return gst_value_serialize (&value);
}
