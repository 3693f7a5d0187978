/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "gstcrsettings.h"

#include "gstcrenums.h"

#define FIRST_ID GST_CR_ENGINE_N_PROPERTIES
#define FLAGS (GST_CR_PARAM_LIVE | GST_PARAM_CONTROLLABLE)

G_STATIC_ASSERT ((gint) CR_DIRECTION_CUSTOM == GST_VIDEO_ORIENTATION_CUSTOM);

static GParamSpec *
new_spec (const CrSetting *s, gdouble initial, GParamFlags flags)
{
  switch (s->type) {
    case CR_SETTING_ENUM:
      return g_param_spec_enum (s->name, s->title, s->meaning,
          gst_cr_enum_get_type (s->values), (gint) initial, flags);
    case CR_SETTING_BOOLEAN:
      return g_param_spec_boolean (
          s->name, s->title, s->meaning, initial != 0, flags);
    case CR_SETTING_INT:
      return g_param_spec_int (s->name, s->title, s->meaning, (gint) s->min,
          (gint) s->max, (gint) initial, flags);
    case CR_SETTING_UINT32:
      return g_param_spec_uint (s->name, s->title, s->meaning, (guint) s->min,
          (guint) s->max, (guint) initial, flags);
    default:
      return g_param_spec_double (
          s->name, s->title, s->meaning, s->min, s->max, initial, flags);
  }
}

void
gst_cr_settings_install_properties (
    GObjectClass *klass, const CrSettings *defaults)
{
  /* GstVideoDirection makes the first a construct property. `method` must not
   * be one too, or its default would undo it. */
  for (guint i = 0; cr_setting_table[i].name; i++)
    g_object_class_install_property (klass, FIRST_ID + i,
        new_spec (&cr_setting_table[i],
            cr_setting_get (&cr_setting_table[i], defaults),
            i == 0 ? FLAGS | G_PARAM_CONSTRUCT : FLAGS));
}

static gdouble
to_number (const CrSetting *setting, const GValue *value)
{
  switch (setting->type) {
    case CR_SETTING_ENUM:
      return g_value_get_enum (value);
    case CR_SETTING_BOOLEAN:
      return g_value_get_boolean (value);
    case CR_SETTING_INT:
      return g_value_get_int (value);
    case CR_SETTING_UINT32:
      return g_value_get_uint (value);
    default:
      return g_value_get_double (value);
  }
}

void
gst_cr_settings_set_property (
    CrSettings *settings, guint id, const GValue *value)
{
  const CrSetting *setting = &cr_setting_table[id - FIRST_ID];

  cr_setting_set (setting, settings, to_number (setting, value));
}

/* `method` has no name for the custom direction, which is identity. */
static gint
named_or_first (GType type, gint number)
{
  return g_enum_get_value (g_type_class_peek (type), number) ? number : 0;
}

void
gst_cr_settings_get_property (
    const CrSettings *settings, guint id, GValue *value)
{
  const CrSetting *setting = &cr_setting_table[id - FIRST_ID];
  const gdouble number = cr_setting_get (setting, settings);

  switch (setting->type) {
    case CR_SETTING_ENUM:
      g_value_set_enum (
          value, named_or_first (G_VALUE_TYPE (value), (gint) number));
      break;
    case CR_SETTING_BOOLEAN:
      g_value_set_boolean (value, number != 0);
      break;
    case CR_SETTING_INT:
      g_value_set_int (value, (gint) number);
      break;
    case CR_SETTING_UINT32:
      g_value_set_uint (value, (guint) number);
      break;
    default:
      g_value_set_double (value, number);
  }
}
