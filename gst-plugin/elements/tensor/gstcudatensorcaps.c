/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "gstcudatensorcaps.h"

#include "gstcrformat.h"
#include "gstcrstereo.h"
#include "gstcrvalues.h"
#include "gstcrvideo.h"

/* Upstream is offered these first. */
#define FIRST_CUDA_FORMATS "NV12, RGBA, BGRA, RGBx, BGRx, ARGB, ABGR, RGB, BGR"
#define FIRST_FORMATS FIRST_CUDA_FORMATS ", xRGB, xBGR"

#define TENSOR_FIELDS \
  ", format = (string) static, num_tensors = (int) 1, types = (string) { " \
  "float32, float16, uint8 }, framerate = (fraction) [ 0, max ]"

typedef struct
{
  gint width, height, batch;
} Shape;

GstCaps *
gst_cuda_tensor_new_template_caps (GstPadDirection direction)
{
  g_autoptr (GstCaps) all = NULL;
  GstCaps *caps;

  if (direction == GST_PAD_SRC)
    return gst_caps_from_string (
        "other/tensors(" GST_CR_CUDA_FEATURE ")" TENSOR_FIELDS
        "; other/tensors" TENSOR_FIELDS);

  caps = gst_caps_from_string (
      GST_CR_VIDEO_CAPS (FIRST_CUDA_FORMATS, FIRST_FORMATS));
  all = gst_caps_from_string (
      GST_CR_VIDEO_CAPS (GST_CR_CUDA_FORMATS, GST_CR_FORMATS));
  for (guint i = 0; i < gst_caps_get_size (caps); i++) {
    GstStructure *structure = gst_caps_get_structure (caps, i);
    GValue formats = G_VALUE_INIT;

    gst_value_list_merge (&formats,
        gst_structure_get_value (structure, "format"),
        gst_structure_get_value (gst_caps_get_structure (all, i), "format"));
    gst_structure_take_value (structure, "format", &formats);
  }
  return gst_cr_gl_extend_template (caps);
}

GstStructure *
gst_cuda_tensor_map_structure (const CrView *view, GstPadDirection direction,
    const GstStructure *structure, GstCrFreedom freedom)
{
  GstStructure *mapped =
      gst_structure_new_from_string (direction == GST_PAD_SINK ? "other/tensors"
              : freedom & GST_CR_ANY_FORMAT
              ? "video/x-raw"
              : "video/x-raw, format = { " FIRST_FORMATS " }");

  if (gst_structure_has_field (structure, "framerate"))
    gst_structure_set_value (
        mapped, "framerate", gst_structure_get_value (structure, "framerate"));
  return mapped;
}

/* Reads W:H:3:N or 3:W:H:N. NNStreamer may leave out or add 1s at the end. */
static gboolean
parse_shape (const gchar *dimensions, CrTensorLayout layout, Shape *shape)
{
  g_auto (GStrv) parts = g_strsplit (dimensions, ":", -1);
  gint sides[4] = { 1, 1, 1, 1 };
  gboolean planar = layout == CR_TENSOR_NCHW;

  for (guint i = 0; parts[i]; i++) {
    gint64 side;

    if (!g_ascii_string_to_signed (
            g_strstrip (parts[i]), 10, 1, i < 4 ? G_MAXINT : 1, &side, NULL))
      return FALSE;
    if (i < 4)
      sides[i] = (gint) side;
  }
  *shape = (Shape){ sides[planar ? 0 : 1], sides[planar ? 1 : 2], sides[3] };
  return sides[planar ? 2 : 0] == 3;
}

static gchar *
print_shape (Shape shape, CrTensorLayout layout)
{
  return layout == CR_TENSOR_NCHW
      ? g_strdup_printf ("%d:%d:3:%d", shape.width, shape.height, shape.batch)
      : g_strdup_printf ("3:%d:%d:%d", shape.width, shape.height, shape.batch);
}

/* A batch has no natural size, so a side that is not set stays 0. */
static Shape
own_shape (const GstCudaTensorSettings *settings, const GstCrCapsSearch *search)
{
  CrSize size = { 0 };

  if (settings->max_regions == 0)
    size = gst_cr_natural_size (&search->view, &search->in,
        gst_cr_format_is_subsampled (search->in.finfo));
  return (Shape){ settings->width ? settings->width : size.width,
    settings->height ? settings->height : size.height,
    MAX (settings->max_regions, 1) };
}

/* With `follows`, a side that is not set is what a model downstream demands. */
static gboolean
can_make (const GstCudaTensorSettings *settings, Shape ours,
    const gchar *dimensions, gboolean follows)
{
  Shape theirs;

  return parse_shape (dimensions, settings->layout, &theirs) &&
      theirs.batch == ours.batch &&
      (theirs.width == ours.width || (follows && !settings->width)) &&
      (theirs.height == ours.height || (follows && !settings->height));
}

static gboolean
allows_type (const GstStructure *structure, CrTensorType type)
{
  const GValue *types = gst_structure_get_value (structure, "types");
  const gchar *name;

  for (guint i = 0; (name = gst_cr_string_option (types, i)); i++) {
    if (g_str_equal (name, gst_cuda_tensor_type_name (type)))
      return TRUE;
  }
  return FALSE;
}

GstStructure *
gst_cuda_tensor_choose_output (const GstCudaTensorSettings *settings,
    const GstCrCapsSearch *search, const GstStructure *allowed,
    gboolean natural)
{
  const GValue *demands = gst_structure_get_value (allowed, "dimensions");
  gboolean follows =
      !natural && (cr_view_scales (&search->view) || settings->max_regions > 0);
  Shape ours = own_shape (settings, search);
  g_autofree gchar *dimensions = NULL;
  GstStructure *output;
  const gchar *demand;

  if (!demands && ours.width > 0 && ours.height > 0)
    dimensions = print_shape (ours, settings->layout);
  for (guint i = 0; !dimensions && (demand = gst_cr_string_option (demands, i));
       i++) {
    if (can_make (settings, ours, demand, follows))
      dimensions = g_strdup (demand);
  }
  if (!dimensions || !allows_type (allowed, settings->type))
    return NULL;

  output = gst_structure_copy (allowed);
  gst_structure_set (output, "types", G_TYPE_STRING,
      gst_cuda_tensor_type_name (settings->type), "dimensions", G_TYPE_STRING,
      dimensions, NULL);
  gst_structure_fixate (output);
  return output;
}

/* Appends the properties that would give those dimensions. */
static gboolean
advise_on_shape (GString *advice, const GstCudaTensorSettings *settings,
    const GstCrCapsSearch *search, const gchar *dimensions)
{
  gboolean planar = settings->layout == CR_TENSOR_NCHW,
           follows =
               cr_view_scales (&search->view) || settings->max_regions > 0;
  Shape ours = own_shape (settings, search), theirs;

  if (!parse_shape (dimensions, settings->layout, &theirs)) {
    if (!parse_shape (
            dimensions, planar ? CR_TENSOR_NHWC : CR_TENSOR_NCHW, &theirs))
      return FALSE;
    g_string_append_printf (advice, " layout=%s", planar ? "nhwc" : "nchw");
  }
  if (theirs.batch != ours.batch)
    g_string_append_printf (advice, " max-regions=%d", theirs.batch);
  if (theirs.width != ours.width && (settings->width || !follows))
    g_string_append_printf (advice, " width=%d", theirs.width);
  if (theirs.height != ours.height && (settings->height || !follows))
    g_string_append_printf (advice, " height=%d", theirs.height);
  return TRUE;
}

gchar *
gst_cuda_tensor_explain_refusal (const GstCudaTensorSettings *settings,
    const GstCrCapsSearch *search, const GstCaps *taken)
{
  const GstStructure *first = gst_caps_get_structure (taken, 0);
  const gchar *dimensions =
      gst_cr_string_option (gst_structure_get_value (first, "dimensions"), 0);
  g_autoptr (GString) advice = g_string_new (NULL);
  Shape ours = own_shape (settings, search);

  if (!dimensions && (ours.width == 0 || ours.height == 0))
    return g_strdup ("max-regions needs the size of an item: set width and "
                     "height, since downstream demands no dimensions");
  if (!allows_type (first, settings->type))
    g_string_append_printf (advice, " type=%s",
        gst_cr_string_option (gst_structure_get_value (first, "types"), 0));
  if (dimensions && !advise_on_shape (advice, settings, search, dimensions))
    return g_strdup_printf (
        "Downstream takes the dimensions %s, but layout=nchw gives W:H:3:N and "
        "layout=nhwc gives 3:W:H:N",
        dimensions);
  if (advice->len == 0)
    return g_strdup ("Downstream takes another framerate than the input's; put "
                     "videorate before this element");
  return g_strdup_printf (
      "Downstream takes another tensor: set%s", advice->str);
}

CrSize
gst_cuda_tensor_size_from_caps (
    const GstCudaTensorSettings *settings, const GstCaps *caps)
{
  Shape shape = { 0 };

  parse_shape (
      gst_structure_get_string (gst_caps_get_structure (caps, 0), "dimensions"),
      settings->layout, &shape);
  return (CrSize){ shape.width, shape.height, 1 };
}
