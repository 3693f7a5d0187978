/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "gstcudatensorsettings.h"

#include <math.h>

#include "gstcrenums.h"
#include "gstcrvalues.h"

#define DEFAULT_SCALE (1.0 / 255)
#define MAX_REGIONS 256
#define MAX_FLOAT16 65504

enum
{
  PROP_WIDTH = GST_CR_CONTROLS_N_PROPERTIES,
  PROP_HEIGHT,
  PROP_SCALE,
  PROP_MEAN,
  PROP_STD,
  PROP_CHANNEL_ORDER,
  PROP_TYPE,
  PROP_LAYOUT,
  PROP_MAX_REGIONS,
};

const gchar *
gst_cuda_tensor_type_name (CrTensorType type)
{
  return g_enum_get_value (
      g_type_class_peek (gst_cr_tensor_type_get_type ()), type)
      ->value_nick;
}

void
gst_cuda_tensor_settings_install_properties (GObjectClass *klass)
{
  const GParamFlags flags = G_PARAM_READWRITE | G_PARAM_STATIC_STRINGS,
                    live = GST_CR_PARAM_LIVE,
                    at_start = flags | GST_PARAM_MUTABLE_READY;

  g_object_class_install_property (klass, PROP_WIDTH,
      g_param_spec_int ("width", "Width",
          "The tensor's width in pixels (0 = the upright frame's, or what "
          "downstream demands)",
          0, CR_MAX_SIDE, 0, live));
  g_object_class_install_property (klass, PROP_HEIGHT,
      g_param_spec_int ("height", "Height",
          "The tensor's height in pixels (0 = the upright frame's, or what "
          "downstream demands)",
          0, CR_MAX_SIDE, 0, live));
  g_object_class_install_property (klass, PROP_SCALE,
      g_param_spec_double ("scale", "Scale",
          "The factor for each byte, in (byte * scale - mean) / std",
          -G_MAXDOUBLE, G_MAXDOUBLE, DEFAULT_SCALE, live));
  g_object_class_install_property (klass, PROP_MEAN,
      gst_param_spec_array ("mean", "Mean",
          "Subtracted after scale: three numbers in the output's channel order "
          "(default <0,0,0>)",
          g_param_spec_double ("channel", "Channel", "One channel's mean",
              -G_MAXDOUBLE, G_MAXDOUBLE, 0, flags),
          live));
  g_object_class_install_property (klass, PROP_STD,
      gst_param_spec_array ("std", "Standard deviation",
          "The final divisor: three numbers other than 0, in the output's "
          "channel order (default <1,1,1>)",
          g_param_spec_double ("channel", "Channel", "One channel's deviation",
              -G_MAXDOUBLE, G_MAXDOUBLE, 1, flags),
          live));
  g_object_class_install_property (klass, PROP_CHANNEL_ORDER,
      g_param_spec_enum ("channel-order", "Channel order",
          "The order of the three channels", gst_cr_channel_order_get_type (),
          FALSE, live));
  g_object_class_install_property (klass, PROP_TYPE,
      g_param_spec_enum ("type", "Type", "The type of the tensor's values",
          gst_cr_tensor_type_get_type (), CR_TENSOR_FLOAT32, at_start));
  g_object_class_install_property (klass, PROP_LAYOUT,
      g_param_spec_enum ("layout", "Layout", "The order of the tensor's axes",
          gst_cr_tensor_layout_get_type (), CR_TENSOR_NCHW, at_start));
  g_object_class_install_property (klass, PROP_MAX_REGIONS,
      g_param_spec_int ("max-regions", "Maximum regions",
          "The size of a batch with one item for each region of interest or "
          "detection (0 = the whole frame)",
          0, MAX_REGIONS, 0, at_start));
}

void
gst_cuda_tensor_settings_init (GstCudaTensorSettings *settings)
{
  *settings = (GstCudaTensorSettings){
    .scale = DEFAULT_SCALE, .std = { 1, 1, 1 }, .n_means = 3, .n_stds = 3
  };
}

void
gst_cuda_tensor_settings_set_property (
    GstCudaTensorSettings *settings, guint id, const GValue *value)
{
  switch (id) {
    case PROP_WIDTH:
      settings->width = g_value_get_int (value);
      break;
    case PROP_HEIGHT:
      settings->height = g_value_get_int (value);
      break;
    case PROP_SCALE:
      settings->scale = g_value_get_double (value);
      break;
    case PROP_MEAN:
      settings->n_means = gst_cr_array_read (value, settings->mean, 3);
      break;
    case PROP_STD:
      settings->n_stds = gst_cr_array_read (value, settings->std, 3);
      break;
    case PROP_CHANNEL_ORDER:
      settings->bgr = g_value_get_enum (value);
      break;
    case PROP_TYPE:
      settings->type = g_value_get_enum (value);
      break;
    case PROP_LAYOUT:
      settings->layout = g_value_get_enum (value);
      break;
    case PROP_MAX_REGIONS:
      settings->max_regions = g_value_get_int (value);
      break;
    default:
      g_assert_not_reached ();
  }
}

void
gst_cuda_tensor_settings_get_property (
    const GstCudaTensorSettings *settings, guint id, GValue *value)
{
  switch (id) {
    case PROP_WIDTH:
      g_value_set_int (value, settings->width);
      break;
    case PROP_HEIGHT:
      g_value_set_int (value, settings->height);
      break;
    case PROP_SCALE:
      g_value_set_double (value, settings->scale);
      break;
    case PROP_MEAN:
      gst_cr_array_append (value, settings->mean, MIN (settings->n_means, 3));
      break;
    case PROP_STD:
      gst_cr_array_append (value, settings->std, MIN (settings->n_stds, 3));
      break;
    case PROP_CHANNEL_ORDER:
      g_value_set_enum (value, settings->bgr);
      break;
    case PROP_TYPE:
      g_value_set_enum (value, settings->type);
      break;
    case PROP_LAYOUT:
      g_value_set_enum (value, settings->layout);
      break;
    case PROP_MAX_REGIONS:
      g_value_set_int (value, settings->max_regions);
      break;
    default:
      g_assert_not_reached ();
  }
}

gboolean
gst_cuda_tensor_settings_check (
    const GstCudaTensorSettings *settings, GstCrEngine *engine)
{
  gdouble limit =
      settings->type == CR_TENSOR_FLOAT16 ? MAX_FLOAT16 : G_MAXFLOAT;

  if (settings->type == CR_TENSOR_UINT8)
    return TRUE;
  if (settings->n_means != 3 || settings->n_stds != 3)
    return gst_cr_engine_refuse (engine,
        "mean and std need three numbers each, as in "
        "std=\"<0.229,0.224,0.225>\", but have %u and %u",
        settings->n_means, settings->n_stds);
  for (gint c = 0; c < 3; c++) {
    if (settings->std[c] == 0)
      return gst_cr_engine_refuse (engine,
          "std must not be 0, since values are divided by it, but it is for "
          "channel %d",
          c);
    if (!((fabs (255 * settings->scale) + fabs (settings->mean[c])) /
                fabs (settings->std[c]) <
            limit))
      return gst_cr_engine_refuse (engine,
          "scale, mean and std give values beyond %s in channel %d",
          gst_cuda_tensor_type_name (settings->type), c);
  }
  return TRUE;
}

CrTensorFormat
gst_cuda_tensor_settings_format (const GstCudaTensorSettings *settings)
{
  CrTensorFormat format = { .type = settings->type,
    .layout = settings->layout,
    .bgr = settings->bgr,
    .scale = 1,
    .std = { 1, 1, 1 },
    .batch = MAX (settings->max_regions, 1) };

  if (settings->type != CR_TENSOR_UINT8) {
    format.scale = settings->scale;
    memcpy (format.mean, settings->mean, sizeof format.mean);
    memcpy (format.std, settings->std, sizeof format.std);
  }
  return format;
}
