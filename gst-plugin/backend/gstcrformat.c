/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "gstcrformat.h"

#include <math.h>

#include "sample.h"

typedef struct
{
  gdouble kr, kg, kb;
  gint offset[GST_VIDEO_MAX_COMPONENTS], scale[GST_VIDEO_MAX_COMPONENTS];
} ColorSpace;

static ColorSpace
color_space (const GstVideoInfo *info)
{
  ColorSpace space;

  if (!gst_video_color_matrix_get_Kr_Kb (
          info->colorimetry.matrix, &space.kr, &space.kb))
    gst_video_color_matrix_get_Kr_Kb (
        GST_VIDEO_COLOR_MATRIX_BT601, &space.kr, &space.kb);
  space.kg = 1 - space.kr - space.kb;
  gst_video_color_range_offsets (
      info->colorimetry.range, info->finfo, space.offset, space.scale);
  return space;
}

/* How much red, green and blue, from 0 to 1, add to one component. */
static gdouble
component_weight (const GstVideoInfo *info, const ColorSpace *space,
    gint component, gint color)
{
  const gdouble luma[3] = { space->kr, space->kg, space->kb };
  gint own = component == GST_VIDEO_COMP_U ? 2 : 0;

  if (GST_VIDEO_INFO_IS_RGB (info))
    return component == color ? space->scale[component] : 0;
  if (component == GST_VIDEO_COMP_Y)
    return space->scale[component] * luma[color];
  return space->scale[component] * ((color == own) - luma[color]) /
      (2 * (1 - luma[own]));
}

static guint32
encode_component (const GstVideoInfo *info, guint32 argb, gint component)
{
  ColorSpace space = color_space (info);
  gdouble max = (1 << GST_VIDEO_INFO_COMP_DEPTH (info, component)) - 1;
  gdouble value = space.offset[component];

  if (component == GST_VIDEO_COMP_A)
    return (guint32) lround ((argb >> 24) * max / 255);
  for (gint color = 0; color < 3; color++)
    value += component_weight (info, &space, component, color) *
        (argb >> (16 - 8 * color) & 0xff) / 255;
  return (guint32) lround (CLAMP (value, 0, max));
}

static gint32
to_fixed (gdouble value)
{
  return (gint32) lround (value * 65536);
}

CrColorMatrix
gst_cr_format_rgb_to_yuv (const GstVideoInfo *info)
{
  ColorSpace space = color_space (info);
  CrColorMatrix matrix;

  for (gint component = 0; component < 3; component++) {
    for (gint color = 0; color < 3; color++)
      matrix.m[component][color] =
          to_fixed (component_weight (info, &space, component, color) / 255);
    matrix.m[component][3] = to_fixed (space.offset[component] + 0.5);
  }
  return matrix;
}

CrColorMatrix
gst_cr_format_yuv_to_rgb (const GstVideoInfo *info)
{
  ColorSpace space = color_space (info);
  gdouble red = 2 * (1 - space.kr), blue = 2 * (1 - space.kb);
  const gdouble weights[3][3] = { { 1, 0, red },
    { 1, -blue * space.kb / space.kg, -red * space.kr / space.kg },
    { 1, blue, 0 } };
  CrColorMatrix matrix;

  for (gint color = 0; color < 3; color++) {
    gint32 *row = matrix.m[color];

    row[3] = to_fixed (0.5);
    for (gint component = 0; component < 3; component++) {
      row[component] =
          to_fixed (weights[color][component] * 255 / space.scale[component]);
      row[3] -= row[component] * space.offset[component];
    }
  }
  return matrix;
}

gboolean
gst_cr_format_is_subsampled (const GstVideoFormatInfo *finfo)
{
  return finfo->w_sub[1] != 0;
}

static gboolean
is_packed_422 (const GstVideoFormatInfo *finfo)
{
  return finfo->n_planes == 1 && gst_cr_format_is_subsampled (finfo);
}

/* The lowest bit of a component within its sample. */
static guint
component_shift (const GstVideoFormatInfo *finfo, guint component)
{
  /* GstVideoFormatInfo leaves these two undescribed. */
  if (finfo->format == GST_VIDEO_FORMAT_RGB10A2_LE)
    return 10 * component;
  if (finfo->format == GST_VIDEO_FORMAT_BGR10A2_LE)
    return component == GST_VIDEO_COMP_A ? 30 : 20 - 10 * component;
  /* 1.22 gives the V of P010 and its like an offset of one byte, not two. */
  if (finfo->depth[component] > 8)
    return 8 * GST_ROUND_UP_2 (finfo->poffset[component]) +
        finfo->shift[component];
  return 8 * finfo->poffset[component];
}

static CrLayout
choose_layout (const GstVideoFormatInfo *finfo, guint component, guint channels)
{
  gint bytes = finfo->pixel_stride[component];

  if (finfo->depth[0] > 8 || is_packed_422 (finfo))
    return channels == 1 ? CR_LAYOUT_1_IN_2
        : channels == 2  ? CR_LAYOUT_2_IN_4
        : bytes == 4     ? CR_LAYOUT_4_IN_4
                         : CR_LAYOUT_4_IN_8;
  if (finfo->n_planes == 4 && component != GST_VIDEO_COMP_A)
    return CR_LAYOUT_BYTE_AND_ALPHA;
  return (CrLayout) (CR_LAYOUT_BYTES_1 + bytes - 1);
}

static gint
layer_of (const GstVideoFormatInfo *finfo, guint component)
{
  return is_packed_422 (finfo) ? component != GST_VIDEO_COMP_Y
                               : (gint) finfo->plane[component];
}

static void
describe_layer (const GstVideoInfo *info, gint index, guint32 argb,
    CrLayer *layer, CrSample *background)
{
  const GstVideoFormatInfo *finfo = info->finfo;
  guint channels = 0;

  *layer = (CrLayer){ .big_endian = finfo->depth[0] > 8 &&
        !GST_VIDEO_FORMAT_INFO_IS_LE (finfo) && finfo->pixel_stride[0] == 2 };
  /* The padding of RGBx and its like is all ones. */
  *background =
      finfo->pixel_stride[0] == 4 && finfo->depth[0] == 8 ? G_MAXUINT32 : 0;

  for (guint component = 0; component < finfo->n_components; component++) {
    guint shift = component_shift (finfo, component),
          max = (1u << finfo->depth[component]) - 1;

    if (layer_of (finfo, component) != index)
      continue;
    layer->plane = (gint32) finfo->plane[component];
    layer->sub_x = (gint32) finfo->w_sub[component];
    layer->sub_y = (gint32) finfo->h_sub[component];
    layer->shift[channels] = shift;
    layer->max[channels++] = max;
    layer->layout = choose_layout (finfo, component, channels);
    if (component == GST_VIDEO_COMP_A && finfo->n_planes == 1) {
      layer->alpha_shift = shift;
      layer->alpha_max = max;
    }
    *background = (*background & ~((CrSample) max << shift)) |
        (CrSample) encode_component (info, argb, (gint) component) << shift;
  }

  *background = cr_native_order (layer->layout, layer, *background);
  if (layer->layout == CR_LAYOUT_BYTE_AND_ALPHA) {
    layer->alpha_shift = 8;
    layer->alpha_max = 255;
    *background |= argb >> 24 << 8;
  }
}

void
gst_cr_format_describe (
    const GstVideoInfo *info, guint32 background_argb, CrScene *scene)
{
  CrFormat *format = &scene->format;

  format->packed_422 = is_packed_422 (info->finfo);
  format->n_layers =
      format->packed_422 ? 2 : (gint32) GST_VIDEO_INFO_N_PLANES (info);
  for (gint i = 0; i < format->n_layers; i++)
    describe_layer (
        info, i, background_argb, &format->layer[i], &scene->background[i]);
  scene->cosited_x = info->chroma_site & GST_VIDEO_CHROMA_SITE_H_COSITED;
  scene->cosited_y = info->chroma_site & GST_VIDEO_CHROMA_SITE_V_COSITED;
}

CrImage
gst_cr_format_image (const GstVideoInfo *info)
{
  CrImage image = { .n_planes = (gint32) GST_VIDEO_INFO_N_PLANES (info) };

  /* In packed 4:2:2 chroma comes last, and so rounds a row up to whole pairs.
   */
  for (guint component = 0; component < GST_VIDEO_INFO_N_COMPONENTS (info);
       component++) {
    CrPlane *plane = &image.plane[GST_VIDEO_INFO_COMP_PLANE (info, component)];

    plane->row_bytes = GST_VIDEO_INFO_COMP_WIDTH (info, component) *
        GST_VIDEO_INFO_COMP_PSTRIDE (info, component);
    plane->rows = GST_VIDEO_INFO_COMP_HEIGHT (info, component);
  }
  return image;
}
