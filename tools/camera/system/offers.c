/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "system/offers.h"

#include <spa/debug/types.h>
#include <spa/param/format-utils.h>
#include <spa/param/video/type-info.h>
#include <spa/pod/iter.h>

/* The first value is the default. A range has its two ends after that. */
typedef struct
{
  const void *values;
  guint32 count;
  gboolean is_range;
} Choice;

static Choice
find_choice (const struct spa_pod *offer, guint32 key, guint32 type)
{
  const struct spa_pod_prop *property = spa_pod_find_prop (offer, NULL, key);
  const struct spa_pod *values = NULL;
  guint32 count, kind;

  if (property)
    values = spa_pod_get_values (&property->value, &count, &kind);
  if (!values || values->type != type)
    return (Choice){ 0 };
  return (Choice){ SPA_POD_BODY_CONST (values), count,
    (kind == SPA_CHOICE_Range || kind == SPA_CHOICE_Step) && count >= 3 };
}

static void
set_formats (GstStructure *fields, Choice choice)
{
  const guint32 *ids = choice.values;
  g_auto (GValue) list = G_VALUE_INIT, item = G_VALUE_INIT;

  g_value_init (&list, GST_TYPE_LIST);
  g_value_init (&item, G_TYPE_STRING);
  for (guint i = 0; i < choice.count; i++) {
    /* The two name their formats alike. */
    const gchar *name =
        spa_debug_type_find_short_name (spa_type_video_format, ids[i]);

    g_value_set_string (&item, name ? name : "UNKNOWN");
    gst_value_list_append_value (&list, &item);
  }
  if (choice.count)
    gst_structure_set_value (fields, "format", &list);
}

/* A range leaves the rate to the node. */
static void
set_rates (GstStructure *fields, Choice choice)
{
  const struct spa_fraction *rates = choice.values;
  g_auto (GValue) list = G_VALUE_INIT, item = G_VALUE_INIT;

  g_value_init (&list, GST_TYPE_LIST);
  g_value_init (&item, GST_TYPE_FRACTION);
  for (guint i = 0; i < choice.count; i++) {
    gst_value_set_fraction (&item, rates[i].num, MAX (rates[i].denom, 1));
    gst_value_list_append_value (&list, &item);
  }
  if (choice.count && !choice.is_range)
    gst_structure_set_value (fields, "framerate", &list);
}

static void
set_side (GstStructure *fields, const gchar *name, gint least, gint most)
{
  if (least < most)
    gst_structure_set (fields, name, GST_TYPE_INT_RANGE, least, most, NULL);
  else
    gst_structure_set (fields, name, G_TYPE_INT, least, NULL);
}

static const gchar *
name_media_type (const struct spa_pod *offer)
{
  guint32 type, subtype;

  if (spa_format_parse (offer, &type, &subtype) < 0 ||
      spa_pod_find_prop (offer, NULL, SPA_FORMAT_VIDEO_modifier))
    return NULL;
  switch (subtype) {
    case SPA_MEDIA_SUBTYPE_raw:
      return type == SPA_MEDIA_TYPE_video ? "video/x-raw" : NULL;
    case SPA_MEDIA_SUBTYPE_mjpg:
      return "image/jpeg";
    case SPA_MEDIA_SUBTYPE_h264:
      return "video/x-h264";
    default:
      return NULL;
  }
}

void
offers_append_to_caps (const struct spa_pod *offer, GstCaps *caps)
{
  const gchar *media_type = name_media_type (offer);
  Choice choice =
      find_choice (offer, SPA_FORMAT_VIDEO_size, SPA_TYPE_Rectangle);
  const struct spa_rectangle *sizes = choice.values;

  for (guint i = 0; media_type && i < (choice.is_range ? 1 : choice.count);
       i++) {
    GstStructure *fields = gst_structure_new_empty (media_type);
    struct spa_rectangle least = sizes[choice.is_range ? 1 : i],
                         most = sizes[choice.is_range ? 2 : i];

    set_formats (
        fields, find_choice (offer, SPA_FORMAT_VIDEO_format, SPA_TYPE_Id));
    set_side (fields, "width", least.width, MIN (most.width, G_MAXINT));
    set_side (fields, "height", least.height, MIN (most.height, G_MAXINT));
    set_rates (fields,
        find_choice (offer, SPA_FORMAT_VIDEO_framerate, SPA_TYPE_Fraction));
    gst_caps_append_structure (caps, fields);
  }
}
