/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "gstcrsettings.h"

#include "gstcrenums.h"

#define DEFAULT_BACKGROUND 0xff000000
#define FLAGS (GST_CR_PARAM_LIVE | GST_PARAM_CONTROLLABLE)

/* Each property is one field, of its value's C type. Its default is what
 * gst_cr_settings_init leaves there. */
typedef struct
{
  const gchar *name, *nick, *blurb;
  gsize offset;
  GType fundamental;
  gdouble min, max;
  GType (*get_enum_type) (void);
} Property;

#define FIELD(field) G_STRUCT_OFFSET (GstCrSettings, field)
#define ENUM(field, type) FIELD (field), G_TYPE_ENUM, 0, 0, type##_get_type
#define NUMBER(field, type, min, max) FIELD (field), type, min, max, NULL
#define DOUBLE(field, min, max) NUMBER (field, G_TYPE_DOUBLE, min, max)
#define PIXELS(field) NUMBER (field, G_TYPE_INT, 0, G_MAXINT)

static const Property properties[] = {
  { "video-direction", "Video direction",
      "The lossless turn that makes the picture upright; auto follows the "
      "image-orientation tag, and custom is identity",
      ENUM (direction, gst_video_orientation_method) },
  { "method", "Method", "videoflip's older name for video-direction",
      ENUM (direction, gst_cr_method) },
  { "flip", "Flip", "Mirror of the upright picture, before angle turns it",
      ENUM (flip, gst_cr_flip) },
  { "angle", "Angle",
      "Clockwise turn of the upright picture, in degrees. With canvas=keep it "
      "cuts corners: for whole quarter turns use video-direction or "
      "canvas=expand",
      DOUBLE (view.angle, -G_MAXDOUBLE, G_MAXDOUBLE) },
  { "canvas", "Canvas",
      "How the turned picture is sized and placed in the output",
      ENUM (view.canvas, gst_cr_canvas) },
  { "interpolation", "Interpolation", "The filter for free angles and scaling",
      ENUM (filter, gst_cr_interpolation) },
  { "antialias", "Antialias",
      "Stretch the filter over all that an output pixel covers when shrinking",
      NUMBER (antialias, G_TYPE_BOOLEAN, FALSE, TRUE) },
  { "border", "Border", "What lies outside the source picture",
      ENUM (border, gst_cr_border) },
  { "background", "Background",
      "The colour for border=color, as 0xAARRGGBB in sRGB",
      NUMBER (background, G_TYPE_UINT, 0, G_MAXUINT32) },
  { "center-x", "Center X",
      "The pivot for canvas=keep, as a fraction of the upright width from the "
      "left",
      DOUBLE (view.center_x, 0, 1) },
  { "center-y", "Center Y",
      "The pivot for canvas=keep, as a fraction of the upright height from the "
      "top",
      DOUBLE (view.center_y, 0, 1) },
  { "crop-left", "Crop left", "Pixels cut from the upright picture's left",
      PIXELS (view.crop_left) },
  { "crop-right", "Crop right", "Pixels cut from the upright picture's right",
      PIXELS (view.crop_right) },
  { "crop-top", "Crop top", "Pixels cut from the upright picture's top",
      PIXELS (view.crop_top) },
  { "crop-bottom", "Crop bottom",
      "Pixels cut from the upright picture's bottom",
      PIXELS (view.crop_bottom) },
  { "zoom", "Zoom", "Magnification about the output's centre",
      DOUBLE (view.zoom, 0.1, 100) },
  { "pan-x", "Pan X",
      "Where the view lies in the room that zoom or canvas=fill leaves (-1 = "
      "left, 1 = right)",
      DOUBLE (view.pan_x, -1, 1) },
  { "pan-y", "Pan Y",
      "Where the view lies in the room that zoom or canvas=fill leaves (-1 = "
      "top, 1 = bottom)",
      DOUBLE (view.pan_y, -1, 1) },
  { "lens-k1", "Lens k1",
      "The lens's first radial term, with half the diagonal as the focal "
      "length; negative straightens a barrel",
      DOUBLE (view.lens_k1, -G_MAXDOUBLE, G_MAXDOUBLE) },
  { "lens-k2", "Lens k2", "The lens's second radial term",
      DOUBLE (view.lens_k2, -G_MAXDOUBLE, G_MAXDOUBLE) },
  { "yaw", "Yaw", "Turns the view to the right, in degrees",
      DOUBLE (view.yaw, -G_MAXDOUBLE, G_MAXDOUBLE) },
  { "pitch", "Pitch", "Turns the view up, in degrees",
      DOUBLE (view.pitch, -G_MAXDOUBLE, G_MAXDOUBLE) },
  { "source-peak", "Source peak",
      "The light of HDR input, in cd/m2, that becomes SDR's white; lower is "
      "brighter (0 = what the caps state, or else 1000)",
      DOUBLE (source_peak, 0, 10000) },
};

#define FIRST_ID GST_CR_ENGINE_N_PROPERTIES

G_STATIC_ASSERT (
    FIRST_ID + G_N_ELEMENTS (properties) == GST_CR_SETTINGS_N_PROPERTIES);

static GParamSpec *
new_spec (const Property *p, const GstCrSettings *defaults, GParamFlags flags)
{
  gconstpointer field = G_STRUCT_MEMBER_P (defaults, p->offset);

  switch (p->fundamental) {
    case G_TYPE_ENUM:
      return g_param_spec_enum (p->name, p->nick, p->blurb, p->get_enum_type (),
          *(const gint *) field, flags);
    case G_TYPE_BOOLEAN:
      return g_param_spec_boolean (
          p->name, p->nick, p->blurb, *(const gboolean *) field, flags);
    case G_TYPE_INT:
      return g_param_spec_int (p->name, p->nick, p->blurb, (gint) p->min,
          (gint) p->max, *(const gint *) field, flags);
    case G_TYPE_UINT:
      return g_param_spec_uint (p->name, p->nick, p->blurb, (guint) p->min,
          (guint) p->max, *(const guint *) field, flags);
    default:
      return g_param_spec_double (p->name, p->nick, p->blurb, p->min, p->max,
          *(const gdouble *) field, flags);
  }
}

void
gst_cr_settings_install_properties (
    GObjectClass *klass, CrCanvas default_canvas)
{
  GstCrSettings defaults;

  gst_cr_settings_init (&defaults, default_canvas);
  /* GstVideoDirection makes the first a construct property. `method` must not
   * be one too, or its default would undo it. */
  for (guint i = 0; i < G_N_ELEMENTS (properties); i++)
    g_object_class_install_property (klass, FIRST_ID + i,
        new_spec (&properties[i], &defaults,
            i == 0 ? FLAGS | G_PARAM_CONSTRUCT : FLAGS));
}

void
gst_cr_settings_init (GstCrSettings *settings, CrCanvas canvas)
{
  *settings = (GstCrSettings){
    .view = CR_VIEW_INIT, .antialias = TRUE, .background = DEFAULT_BACKGROUND
  };
  settings->view.canvas = canvas;
}

void
gst_cr_settings_set_property (
    GstCrSettings *settings, guint id, const GValue *value)
{
  const Property *property = &properties[id - FIRST_ID];
  gpointer field = G_STRUCT_MEMBER_P (settings, property->offset);

  switch (property->fundamental) {
    case G_TYPE_ENUM:
      *(gint *) field = g_value_get_enum (value);
      break;
    case G_TYPE_BOOLEAN:
      *(gboolean *) field = g_value_get_boolean (value);
      break;
    case G_TYPE_INT:
      *(gint *) field = g_value_get_int (value);
      break;
    case G_TYPE_UINT:
      *(guint *) field = g_value_get_uint (value);
      break;
    default:
      *(gdouble *) field = g_value_get_double (value);
  }
}

/* `method` has no name for the custom direction, which is identity. */
static gint
named_or_first (GType type, gint number)
{
  return g_enum_get_value (g_type_class_peek (type), number) ? number : 0;
}

void
gst_cr_settings_get_property (
    const GstCrSettings *settings, guint id, GValue *value)
{
  const Property *property = &properties[id - FIRST_ID];
  gconstpointer field = G_STRUCT_MEMBER_P (settings, property->offset);

  switch (property->fundamental) {
    case G_TYPE_ENUM:
      g_value_set_enum (
          value, named_or_first (G_VALUE_TYPE (value), *(const gint *) field));
      break;
    case G_TYPE_BOOLEAN:
      g_value_set_boolean (value, *(const gboolean *) field);
      break;
    case G_TYPE_INT:
      g_value_set_int (value, *(const gint *) field);
      break;
    case G_TYPE_UINT:
      g_value_set_uint (value, *(const guint *) field);
      break;
    default:
      g_value_set_double (value, *(const gdouble *) field);
  }
}

GstVideoOrientationMethod
gst_cr_settings_active_direction (const GstCrSettings *settings)
{
  if (settings->direction == GST_VIDEO_ORIENTATION_CUSTOM)
    return GST_VIDEO_ORIENTATION_IDENTITY;
  return settings->direction == GST_VIDEO_ORIENTATION_AUTO
      ? settings->tagged
      : settings->direction;
}

CrView
gst_cr_settings_view (const GstCrSettings *settings)
{
  static const guint32 orientations[] = {
    [GST_VIDEO_ORIENTATION_90R] = CR_TRANSPOSE | CR_FLIP_Y,
    [GST_VIDEO_ORIENTATION_180] = CR_FLIP_X | CR_FLIP_Y,
    [GST_VIDEO_ORIENTATION_90L] = CR_TRANSPOSE | CR_FLIP_X,
    [GST_VIDEO_ORIENTATION_HORIZ] = CR_FLIP_X,
    [GST_VIDEO_ORIENTATION_VERT] = CR_FLIP_Y,
    [GST_VIDEO_ORIENTATION_UL_LR] = CR_TRANSPOSE,
    [GST_VIDEO_ORIENTATION_UR_LL] = CR_TRANSPOSE | CR_FLIP_X | CR_FLIP_Y,
  };
  CrView view = settings->view;

  view.orientation = cr_orientation_then (
      orientations[gst_cr_settings_active_direction (settings)],
      settings->flip);
  return view;
}

CrView
gst_cr_settings_view_for_caps (const GstCrSettings *settings)
{
  CrView view = gst_cr_settings_view (settings);

  view.zoom = 1;
  view.pan_x = view.pan_y = 0;
  return view;
}
