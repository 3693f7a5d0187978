/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "gstcrsettings.h"

#include "gstcrformat.h"

#define DEFAULT_BACKGROUND 0xff000000
#define DEFAULT_CENTER 0.5

enum
{
  PROP_VIDEO_DIRECTION = GST_CR_ENGINE_N_PROPERTIES,
  PROP_METHOD,
  PROP_FLIP,
  PROP_ANGLE,
  PROP_CANVAS,
  PROP_INTERPOLATION,
  PROP_BORDER,
  PROP_BACKGROUND,
  PROP_CENTER_X,
  PROP_CENTER_Y,
  N_PROPERTIES
};

G_STATIC_ASSERT (N_PROPERTIES == GST_CR_SETTINGS_N_PROPERTIES);

void
gst_cr_settings_install_properties (
    GObjectClass *klass, CrCanvas default_canvas)
{
  const GParamFlags live = G_PARAM_READWRITE | G_PARAM_STATIC_STRINGS |
      GST_PARAM_CONTROLLABLE | GST_PARAM_MUTABLE_PLAYING;

  /* GstVideoDirection makes this a construct property. `method` must not be
   * one too, or its default would undo it. */
  g_object_class_install_property (klass, PROP_VIDEO_DIRECTION,
      g_param_spec_enum ("video-direction", "Video direction",
          "The lossless turn that makes the picture upright; auto follows the "
          "image-orientation tag, and custom is identity",
          GST_TYPE_VIDEO_ORIENTATION_METHOD, GST_VIDEO_ORIENTATION_IDENTITY,
          live | G_PARAM_CONSTRUCT));
  g_object_class_install_property (klass, PROP_METHOD,
      g_param_spec_enum ("method", "Method",
          "videoflip's older name for video-direction",
          gst_cr_method_get_type (), GST_VIDEO_ORIENTATION_IDENTITY, live));
  g_object_class_install_property (klass, PROP_FLIP,
      g_param_spec_enum ("flip", "Flip",
          "Mirror of the upright picture, before angle turns it",
          gst_cr_flip_get_type (), 0, live));
  g_object_class_install_property (klass, PROP_ANGLE,
      g_param_spec_double ("angle", "Angle",
          "Clockwise turn of the upright picture, in degrees. With canvas=keep "
          "it cuts corners: for whole quarter turns "
          "use video-direction or canvas=expand",
          -G_MAXDOUBLE, G_MAXDOUBLE, 0, live));
  g_object_class_install_property (klass, PROP_CANVAS,
      g_param_spec_enum ("canvas", "Canvas",
          "How the turned picture is sized and placed in the output",
          gst_cr_canvas_get_type (), default_canvas, live));
  g_object_class_install_property (klass, PROP_INTERPOLATION,
      g_param_spec_enum ("interpolation", "Interpolation",
          "The filter for free angles and scaling",
          gst_cr_interpolation_get_type (), CR_FILTER_BILINEAR, live));
  g_object_class_install_property (klass, PROP_BORDER,
      g_param_spec_enum ("border", "Border",
          "What lies outside the source picture", gst_cr_border_get_type (),
          CR_BORDER_COLOR, live));
  g_object_class_install_property (klass, PROP_BACKGROUND,
      g_param_spec_uint ("background", "Background",
          "The colour for border=color, as 0xAARRGGBB", 0, G_MAXUINT32,
          DEFAULT_BACKGROUND, live));
  g_object_class_install_property (klass, PROP_CENTER_X,
      g_param_spec_double ("center-x", "Center X",
          "The pivot for canvas=keep, as a fraction of the upright width from "
          "the left",
          0, 1, DEFAULT_CENTER, live));
  g_object_class_install_property (klass, PROP_CENTER_Y,
      g_param_spec_double ("center-y", "Center Y",
          "The pivot for canvas=keep, as a fraction of the upright height from "
          "the top",
          0, 1, DEFAULT_CENTER, live));
}

void
gst_cr_settings_init (GstCrSettings *settings, CrCanvas canvas)
{
  *settings = (GstCrSettings){ .canvas = canvas,
    .background = DEFAULT_BACKGROUND,
    .center_x = DEFAULT_CENTER,
    .center_y = DEFAULT_CENTER };
}

gboolean
gst_cr_settings_set_property (
    GstCrSettings *settings, guint id, const GValue *value)
{
  switch (id) {
    case PROP_VIDEO_DIRECTION:
    case PROP_METHOD:
      settings->direction = g_value_get_enum (value);
      break;
    case PROP_FLIP:
      settings->flip = g_value_get_enum (value);
      break;
    case PROP_ANGLE:
      settings->angle = g_value_get_double (value);
      break;
    case PROP_CANVAS:
      settings->canvas = g_value_get_enum (value);
      break;
    case PROP_INTERPOLATION:
      settings->filter = g_value_get_enum (value);
      break;
    case PROP_BORDER:
      settings->border = g_value_get_enum (value);
      break;
    case PROP_BACKGROUND:
      settings->background = g_value_get_uint (value);
      break;
    case PROP_CENTER_X:
      settings->center_x = g_value_get_double (value);
      break;
    case PROP_CENTER_Y:
      settings->center_y = g_value_get_double (value);
      break;
    default:
      return FALSE;
  }
  return TRUE;
}

gboolean
gst_cr_settings_get_property (
    const GstCrSettings *settings, guint id, GValue *value)
{
  switch (id) {
    case PROP_VIDEO_DIRECTION:
      g_value_set_enum (value, settings->direction);
      break;
    case PROP_METHOD:
      g_value_set_enum (value,
          settings->direction == GST_VIDEO_ORIENTATION_CUSTOM
              ? GST_VIDEO_ORIENTATION_IDENTITY
              : settings->direction);
      break;
    case PROP_FLIP:
      g_value_set_enum (value, (gint) settings->flip);
      break;
    case PROP_ANGLE:
      g_value_set_double (value, settings->angle);
      break;
    case PROP_CANVAS:
      g_value_set_enum (value, settings->canvas);
      break;
    case PROP_INTERPOLATION:
      g_value_set_enum (value, settings->filter);
      break;
    case PROP_BORDER:
      g_value_set_enum (value, settings->border);
      break;
    case PROP_BACKGROUND:
      g_value_set_uint (value, settings->background);
      break;
    case PROP_CENTER_X:
      g_value_set_double (value, settings->center_x);
      break;
    case PROP_CENTER_Y:
      g_value_set_double (value, settings->center_y);
      break;
    default:
      return FALSE;
  }
  return TRUE;
}

CrView
gst_cr_settings_view (const GstCrSettings *settings)
{
  static const guint32 orientations[GST_VIDEO_ORIENTATION_CUSTOM + 1] = {
    [GST_VIDEO_ORIENTATION_90R] = CR_TRANSPOSE | CR_FLIP_Y,
    [GST_VIDEO_ORIENTATION_180] = CR_FLIP_X | CR_FLIP_Y,
    [GST_VIDEO_ORIENTATION_90L] = CR_TRANSPOSE | CR_FLIP_X,
    [GST_VIDEO_ORIENTATION_HORIZ] = CR_FLIP_X,
    [GST_VIDEO_ORIENTATION_VERT] = CR_FLIP_Y,
    [GST_VIDEO_ORIENTATION_UL_LR] = CR_TRANSPOSE,
    [GST_VIDEO_ORIENTATION_UR_LL] = CR_TRANSPOSE | CR_FLIP_X | CR_FLIP_Y,
  };
  guint32 upright =
      orientations[settings->direction == GST_VIDEO_ORIENTATION_AUTO
              ? settings->tagged
              : settings->direction];
  CrView view = CR_VIEW_INIT;

  view.orientation = cr_orientation_then (upright, settings->flip);
  view.angle = settings->angle;
  view.canvas = settings->canvas;
  view.center_x = settings->center_x;
  view.center_y = settings->center_y;
  return view;
}

CrSize
gst_cr_size_of (const GstVideoInfo *info)
{
  return (CrSize){ info->width, info->height,
    info->par_n > 0 ? (gdouble) info->par_n / info->par_d : 1 };
}

CrSize
gst_cr_settings_natural_size (
    const GstCrSettings *settings, const GstVideoInfo *in)
{
  CrView view = gst_cr_settings_view (settings);

  return cr_view_natural_size (
      &view, gst_cr_size_of (in), gst_cr_format_is_subsampled (in->finfo));
}
