/* SPDX-License-Identifier: LGPL-2.1-or-later */
/**
 * SECTION:element-cudatensor
 * @title: cudatensor
 *
 * Turns, scales and normalises video into three planes of floats, in one pass.
 *
 * ## Example launch line
 * |[
 * gst-launch-1.0 videotestsrc ! cudatensor video-direction=90r width=640
 * height=640 ! fakesink
 * ]|
 */
#include "gstcudatensor.h"

#include <math.h>

#include "gstcrformat.h"
#include "gstcrtransform.h"

#define META_NAME "CudaRotateTransform"
#define DEFAULT_SCALE (1.0 / 255)

#define CUDA_FORMATS "NV12, RGBA, BGRA, RGBx, BGRx, ARGB, ABGR, RGB, BGR"
#define TENSOR_FIELDS \
  ", format = (string) static, num_tensors = (int) 1, types = (string) " \
  "float32, framerate = (fraction) [ 0, max ]"

enum
{
  PROP_WIDTH = GST_CR_SETTINGS_N_PROPERTIES,
  PROP_HEIGHT,
  PROP_SCALE,
  PROP_MEAN,
  PROP_STD,
  PROP_CHANNEL_ORDER,
};

typedef GstCrTransform GstCudaTensor;
typedef GstCrTransformClass GstCudaTensorClass;

static GstStaticPadTemplate sink_template =
    GST_STATIC_PAD_TEMPLATE ("sink", GST_PAD_SINK, GST_PAD_ALWAYS,
        GST_STATIC_CAPS (
            GST_CR_VIDEO_CAPS (CUDA_FORMATS, CUDA_FORMATS ", xRGB, xBGR")));
static GstStaticPadTemplate src_template =
    GST_STATIC_PAD_TEMPLATE ("src", GST_PAD_SRC, GST_PAD_ALWAYS,
        GST_STATIC_CAPS ("other/tensors(" GST_CR_CUDA_FEATURE ")" TENSOR_FIELDS
                         "; other/tensors" TENSOR_FIELDS));

GType gst_cuda_tensor_get_type (void);
G_DEFINE_TYPE_WITH_CODE (GstCudaTensor, gst_cuda_tensor, GST_TYPE_CR_TRANSFORM,
    G_IMPLEMENT_INTERFACE (GST_TYPE_VIDEO_DIRECTION, NULL))
GST_ELEMENT_REGISTER_DEFINE (
    cudatensor, "cudatensor", GST_RANK_NONE, gst_cuda_tensor_get_type ())

static guint
read_array (const GValue *array, gdouble *numbers)
{
  guint length = gst_value_array_get_size (array);

  for (guint i = 0; i < MIN (length, 3); i++)
    numbers[i] = g_value_get_double (gst_value_array_get_value (array, i));
  return length;
}

static void
write_array (GValue *array, const gdouble *numbers, guint length)
{
  for (guint i = 0; i < length; i++) {
    GValue number = G_VALUE_INIT;

    g_value_set_double (g_value_init (&number, G_TYPE_DOUBLE), numbers[i]);
    gst_value_array_append_and_take_value (array, &number);
  }
}

static void
gst_cuda_tensor_set_property (
    GObject *object, guint id, const GValue *value, GParamSpec *pspec)
{
  GstCrTransform *self = GST_CR_TRANSFORM (object);
  GstCrTensorSettings *tensor = &self->pending.tensor;

  if (id < PROP_WIDTH) {
    gst_cr_transform_set_property (object, id, value, pspec);
    return;
  }

  GST_OBJECT_LOCK (self);
  switch (id) {
    case PROP_WIDTH:
      tensor->width = g_value_get_int (value);
      break;
    case PROP_HEIGHT:
      tensor->height = g_value_get_int (value);
      break;
    case PROP_SCALE:
      tensor->scale = g_value_get_double (value);
      break;
    case PROP_MEAN:
      tensor->n_means = read_array (value, tensor->mean);
      break;
    case PROP_STD:
      tensor->n_stds = read_array (value, tensor->std);
      break;
    case PROP_CHANNEL_ORDER:
      tensor->order = g_value_get_enum (value);
      break;
    default:
      G_OBJECT_WARN_INVALID_PROPERTY_ID (object, id, pspec);
  }
  self->pending_changed = TRUE;
  GST_OBJECT_UNLOCK (self);
}

static void
gst_cuda_tensor_get_property (
    GObject *object, guint id, GValue *value, GParamSpec *pspec)
{
  const GstCrTensorSettings *tensor =
      &GST_CR_TRANSFORM (object)->pending.tensor;

  if (id < PROP_WIDTH) {
    gst_cr_transform_get_property (object, id, value, pspec);
    return;
  }

  GST_OBJECT_LOCK (object);
  switch (id) {
    case PROP_WIDTH:
      g_value_set_int (value, tensor->width);
      break;
    case PROP_HEIGHT:
      g_value_set_int (value, tensor->height);
      break;
    case PROP_SCALE:
      g_value_set_double (value, tensor->scale);
      break;
    case PROP_MEAN:
      write_array (value, tensor->mean, MIN (tensor->n_means, 3));
      break;
    case PROP_STD:
      write_array (value, tensor->std, MIN (tensor->n_stds, 3));
      break;
    case PROP_CHANNEL_ORDER:
      g_value_set_enum (value, tensor->order);
      break;
    default:
      G_OBJECT_WARN_INVALID_PROPERTY_ID (object, id, pspec);
  }
  GST_OBJECT_UNLOCK (object);
}

static GstStructure *
gst_cuda_tensor_map_structure (const GstCrSettings *settings,
    GstPadDirection direction, const GstStructure *structure, gboolean any_size)
{
  GstStructure *mapped = gst_structure_new_empty (
      direction == GST_PAD_SINK ? "other/tensors" : "video/x-raw");

  if (gst_structure_has_field (structure, "framerate"))
    gst_structure_set_value (
        mapped, "framerate", gst_structure_get_value (structure, "framerate"));
  return mapped;
}

/* Reads W:H:3, which NNStreamer may follow with any number of 1s. */
static gboolean
parse_dimensions (const gchar *dimensions, gint *width, gint *height)
{
  gchar *rest;

  if (!g_regex_match_simple (
          "^[1-9][0-9]{0,8}:[1-9][0-9]{0,8}:3(:1)*$", dimensions, 0, 0))
    return FALSE;
  *width = (gint) g_ascii_strtoll (dimensions, &rest, 10);
  *height = (gint) g_ascii_strtoll (rest + 1, NULL, 10);
  return TRUE;
}

static GstStructure *
gst_cuda_tensor_choose_output (const GstCrSettings *settings,
    const GstStructure *input, const GstVideoInfo *in_info,
    const GstStructure *allowed, gboolean natural)
{
  const GstCrTensorSettings *tensor = &settings->tensor;
  CrView view = gst_cr_settings_view (settings);
  CrSize size = gst_cr_settings_natural_size (settings, in_info);
  gint width = tensor->width ? tensor->width : size.width,
       height = tensor->height ? tensor->height : size.height;
  g_autofree gchar *ours = g_strdup_printf ("%d:%d:3:1", width, height);
  g_autoptr (GstStructure) output = gst_structure_copy (allowed);
  gboolean follows = !natural && cr_view_scales (&view);
  const gchar *dimensions;

  if (!gst_structure_has_field (output, "dimensions"))
    gst_structure_set (output, "dimensions", G_TYPE_STRING, ours, NULL);
  gst_structure_fixate_field_string (output, "dimensions", ours);
  gst_structure_fixate (output);

  /* A side left at 0 can be scaled to what a model downstream demands. */
  dimensions = gst_structure_get_string (output, "dimensions");
  if (!dimensions ||
      !parse_dimensions (dimensions, &size.width, &size.height) ||
      (size.width != width && (tensor->width || !follows)) ||
      (size.height != height && (tensor->height || !follows)))
    return NULL;
  return g_steal_pointer (&output);
}

static gboolean
gst_cuda_tensor_set_output (GstCrTransform *self, GstCaps *caps)
{
  CrSize *out = &self->out_size;
  GstCrFrame frame;

  if (!parse_dimensions (gst_structure_get_string (
                             gst_caps_get_structure (caps, 0), "dimensions"),
          &out->width, &out->height) ||
      !gst_cr_engine_check_size (
          &self->engine, "output", out->width, out->height))
    return FALSE;
  gst_cr_frame_init_tensor (&frame, NULL, out->width, out->height);
  self->job.dst = frame.image;
  self->out_bytes = cr_image_bytes (&frame.image);
  return TRUE;
}

static gboolean
check_normalization (GstCrTransform *self)
{
  const GstCrTensorSettings *tensor = &self->settings.tensor;

  if (tensor->n_means != 3 || tensor->n_stds != 3)
    return gst_cr_engine_refuse (&self->engine,
        "mean and std need three numbers each, as in "
        "std=\"<0.229,0.224,0.225>\", "
        "but have %u and %u",
        tensor->n_means, tensor->n_stds);
  for (gint c = 0; c < 3; c++) {
    if (tensor->std[c] == 0)
      return gst_cr_engine_refuse (&self->engine,
          "std must not be 0, since values are divided by it, but it is for "
          "channel %d",
          c);
    if (!((fabs (255 * tensor->scale) + fabs (tensor->mean[c])) /
                fabs (tensor->std[c]) <
            G_MAXFLOAT))
      return gst_cr_engine_refuse (&self->engine,
          "scale, mean and std give values beyond float32 in channel %d", c);
  }
  return TRUE;
}

static gboolean
gst_cuda_tensor_plan (GstCrTransform *self)
{
  const GstCrTensorSettings *settings = &self->settings.tensor;
  CrTensorFormat tensor = { .bgr = settings->order == GST_CR_CHANNEL_ORDER_BGR,
    .scale = settings->scale,
    .batch = 1 };

  memcpy (tensor.mean, settings->mean, sizeof tensor.mean);
  memcpy (tensor.std, settings->std, sizeof tensor.std);
  self->scene.tensor = &tensor;
  return check_normalization (self) &&
      cr_plan (&self->scene, &self->tables, &self->job);
}

static GstFlowReturn
gst_cuda_tensor_transform (
    GstBaseTransform *trans, GstBuffer *input, GstBuffer *output)
{
  GstCrTransform *self = GST_CR_TRANSFORM (trans);
  GValue matrix = G_VALUE_INIT;
  GstCrFrame in, out;

  write_array (g_value_init (&matrix, GST_TYPE_ARRAY), self->map.affine.m,
      G_N_ELEMENTS (self->map.affine.m));
  gst_structure_take_value (gst_custom_meta_get_structure (
                                gst_buffer_add_custom_meta (output, META_NAME)),
      "matrix", &matrix);

  gst_cr_frame_init_video (&in, input, &self->in_info);
  gst_cr_frame_init_tensor (
      &out, output, self->scene.out.width, self->scene.out.height);
  return gst_cr_engine_run (&self->engine, &self->job, &in, &out);
}

static void
install_properties (GObjectClass *klass)
{
  const GParamFlags flags = G_PARAM_READWRITE | G_PARAM_STATIC_STRINGS,
                    live = flags | GST_PARAM_MUTABLE_PLAYING;

  gst_cr_transform_install_properties (klass, CR_CANVAS_FIT);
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
          "The order of the three planes", gst_cr_channel_order_get_type (),
          GST_CR_CHANNEL_ORDER_RGB, live));
}

static void
gst_cuda_tensor_class_init (GstCudaTensorClass *klass)
{
  static const gchar *no_tags[] = { NULL };
  GstElementClass *element_class = GST_ELEMENT_CLASS (klass);

  G_OBJECT_CLASS (klass)->set_property = gst_cuda_tensor_set_property;
  G_OBJECT_CLASS (klass)->get_property = gst_cuda_tensor_get_property;
  install_properties (G_OBJECT_CLASS (klass));

  gst_element_class_set_static_metadata (element_class, "CUDA tensor maker",
      "Filter/Converter/Video/Hardware",
      "Turns, scales and normalises video into planar float tensors",
      "The cudarotate developers");
  gst_element_class_add_static_pad_template (element_class, &sink_template);
  gst_element_class_add_static_pad_template (element_class, &src_template);
  gst_meta_register_custom (META_NAME, no_tags, NULL, NULL, NULL);

  GST_BASE_TRANSFORM_CLASS (klass)->transform = gst_cuda_tensor_transform;
  klass->map_structure = gst_cuda_tensor_map_structure;
  klass->choose_output = gst_cuda_tensor_choose_output;
  klass->set_output = gst_cuda_tensor_set_output;
  klass->plan = gst_cuda_tensor_plan;
}

static void
gst_cuda_tensor_init (GstCudaTensor *self)
{
  gst_cr_settings_init (&self->pending, CR_CANVAS_FIT);
  self->pending.tensor = (GstCrTensorSettings){
    .scale = DEFAULT_SCALE, .std = { 1, 1, 1 }, .n_means = 3, .n_stds = 3
  };
}
