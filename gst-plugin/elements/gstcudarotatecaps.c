/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "gstcudarotatecaps.h"

#include <math.h>

#include "gstcrformat.h"

#define ASPECT "pixel-aspect-ratio"

/* Zero has no inverse, and stands for the lower limit of a range. */
static void
invert_aspect (const GValue *aspect, GValue *inverse)
{
  g_value_init (inverse, G_VALUE_TYPE (aspect));

  if (GST_VALUE_HOLDS_FRACTION (aspect)) {
    gint numerator = gst_value_get_fraction_numerator (aspect);

    gst_value_set_fraction (inverse,
        numerator > 0 ? gst_value_get_fraction_denominator (aspect) : G_MAXINT,
        MAX (numerator, 1));
  } else if (GST_VALUE_HOLDS_FRACTION_RANGE (aspect)) {
    g_auto (GValue) min = G_VALUE_INIT, max = G_VALUE_INIT;

    invert_aspect (gst_value_get_fraction_range_max (aspect), &min);
    invert_aspect (gst_value_get_fraction_range_min (aspect), &max);
    gst_value_set_fraction_range (inverse, &min, &max);
  } else if (GST_VALUE_HOLDS_LIST (aspect)) {
    for (guint i = 0; i < gst_value_list_get_size (aspect); i++) {
      GValue item = G_VALUE_INIT;

      invert_aspect (gst_value_list_get_value (aspect, i), &item);
      gst_value_list_append_and_take_value (inverse, &item);
    }
  } else {
    g_value_copy (aspect, inverse);
  }
}

static void
copy_field (GstStructure *to, const gchar *name, const GstStructure *from,
    const gchar *from_name)
{
  const GValue *value = gst_structure_get_value (from, from_name);

  if (value)
    gst_structure_set_value (to, name, value);
  else
    gst_structure_remove_field (to, name);
}

static void
swap_axes (GstStructure *to, const GstStructure *from)
{
  const GValue *aspect = gst_structure_get_value (from, ASPECT);
  GValue inverse = G_VALUE_INIT;

  copy_field (to, "width", from, "height");
  copy_field (to, "height", from, "width");
  if (aspect) {
    invert_aspect (aspect, &inverse);
    gst_structure_take_value (to, ASPECT, &inverse);
  }
}

GstStructure *
gst_cuda_rotate_map_structure (const GstCrSettings *settings,
    GstPadDirection direction, const GstStructure *structure, gboolean any_size)
{
  GstStructure *mapped = gst_structure_copy (structure);
  CrView view = gst_cr_settings_view (settings);

  if (cr_view_swaps_axes (&view))
    swap_axes (mapped, structure);
  if (any_size || cr_view_scales (&view) || !cr_view_keeps_size (&view))
    gst_structure_remove_fields (mapped, "width", "height", NULL);
  if (any_size || cr_view_scales (&view))
    gst_structure_remove_field (mapped, ASPECT);

  /* What becomes of fields depends on the size, so it is settled later. */
  if (any_size || cr_view_scales (&view) || view.angle != 0 ||
      (view.orientation & CR_TRANSPOSE))
    gst_structure_remove_fields (mapped, "interlace-mode", "field-order", NULL);
  else if (view.orientation & CR_FLIP_Y)
    gst_structure_remove_field (mapped, "field-order");
  return mapped;
}

static gint
nearest_side (GstStructure *output, const gchar *field, gdouble wanted)
{
  gint side = 0;

  gst_structure_fixate_field_nearest_int (
      output, field, (gint) CLAMP (round (wanted), 1, CR_MAX_SIDE));
  gst_structure_get_int (output, field, &side);
  return side;
}

/* Where downstream leaves a side free, it keeps the picture's shape. The pixel
 * shape stays the input's, so that a turn does not change the caps. */
static CrSize
fixate_scaled_size (
    GstStructure *output, const GstVideoInfo *in, CrSize natural)
{
  gdouble step = gst_cr_format_is_subsampled (in->finfo) ? 2 : 1, shape;
  gint numerator = 1, denominator = 1, width, height;
  g_autoptr (GstStructure) trial = NULL;

  if (gst_structure_has_field (output, ASPECT))
    gst_structure_fixate_field_nearest_fraction (
        output, ASPECT, in->par_n, in->par_d);
  else if (in->par_n != in->par_d)
    gst_structure_set (
        output, ASPECT, GST_TYPE_FRACTION, in->par_n, in->par_d, NULL);
  gst_structure_get_fraction (output, ASPECT, &numerator, &denominator);
  shape = natural.width * natural.aspect / natural.height * denominator /
      MAX (numerator, 1);

  /* The side that downstream limits more decides. */
  trial = gst_structure_copy (output);
  width = nearest_side (trial, "width", natural.height * shape);
  height = nearest_side (output, "height", round (width / shape / step) * step);
  if (fabs (height - width / shape) >= step)
    width = (gint) MIN (round (height * shape / step) * step, CR_MAX_SIDE);
  return (CrSize){ nearest_side (output, "width", width), height,
    (gdouble) MAX (numerator, 1) / denominator };
}

/* Sets a field to `value`, if what `output` has there allows it. */
static gboolean
settle (GstStructure *output, const gchar *field, const gchar *value)
{
  if (gst_structure_has_field (output, field))
    gst_structure_fixate_field_string (output, field, value);
  else
    gst_structure_set (output, field, G_TYPE_STRING, value, NULL);
  return g_strcmp0 (gst_structure_get_string (output, field), value) == 0;
}

static gboolean
settle_fields (GstStructure *output, const GstStructure *input,
    const GstVideoInfo *in, GstCrFields fields)
{
  GstVideoInterlaceMode mode = fields == GST_CR_FIELDS_LOST
      ? GST_VIDEO_INTERLACE_MODE_PROGRESSIVE
      : in->interlace_mode;
  GstVideoFieldOrder order = GST_VIDEO_INFO_FIELD_ORDER (in);

  if ((gst_structure_has_field (input, "interlace-mode") ||
          gst_structure_has_field (output, "interlace-mode")) &&
      !settle (
          output, "interlace-mode", gst_video_interlace_mode_to_string (mode)))
    return FALSE;
  if (mode == GST_VIDEO_INTERLACE_MODE_PROGRESSIVE ||
      order == GST_VIDEO_FIELD_ORDER_UNKNOWN)
    return TRUE;
  if (fields == GST_CR_FIELDS_SWAPPED)
    order = order == GST_VIDEO_FIELD_ORDER_TOP_FIELD_FIRST
        ? GST_VIDEO_FIELD_ORDER_BOTTOM_FIELD_FIRST
        : GST_VIDEO_FIELD_ORDER_TOP_FIELD_FIRST;
  return settle (
      output, "field-order", gst_video_field_order_to_string (order));
}

/* Caps without colorimetry or siting get them by height, which we may change.
 */
static void
settle_color (GstStructure *output, const GstVideoInfo *in, CrSize size)
{
  g_autofree gchar *colorimetry =
      gst_video_colorimetry_to_string (&in->colorimetry);
  g_autofree gchar *site = gst_video_chroma_site_to_string (in->chroma_site);
  GstVideoInfo implied;

  gst_video_info_set_format (
      &implied, GST_VIDEO_INFO_FORMAT (in), 2, MIN (size.height, CR_MAX_SIDE));
  if (colorimetry &&
      (gst_structure_has_field (output, "colorimetry") ||
          !gst_video_colorimetry_is_equal (
              &implied.colorimetry, &in->colorimetry)))
    settle (output, "colorimetry", colorimetry);
  if (site &&
      (gst_structure_has_field (output, "chroma-site") ||
          (gst_cr_format_is_subsampled (in->finfo) &&
              implied.chroma_site != in->chroma_site)))
    settle (output, "chroma-site", site);
}

static GstStructure *
intersect_natural (const GstStructure *allowed, const GstVideoInfo *in,
    const CrView *view, CrSize size)
{
  g_autoptr (GstStructure) wanted = gst_structure_new ("video/x-raw", "width",
      G_TYPE_INT, size.width, "height", G_TYPE_INT, size.height, NULL);
  gboolean swap = cr_view_swaps_axes (view) && in->par_n > 0;

  /* Without scaling, `allowed` already has the aspect that the input states. */
  if ((cr_view_scales (view) ||
          !gst_structure_has_field_typed (
              allowed, ASPECT, GST_TYPE_FRACTION)) &&
      (in->par_n != in->par_d || gst_structure_has_field (allowed, ASPECT)))
    gst_structure_set (wanted, ASPECT, GST_TYPE_FRACTION,
        swap ? in->par_d : in->par_n, swap ? in->par_n : in->par_d, NULL);
  return gst_structure_intersect (allowed, wanted);
}

GstStructure *
gst_cuda_rotate_choose_output (const GstCrSettings *settings,
    const GstStructure *input, const GstVideoInfo *in_info,
    const GstStructure *allowed, gboolean natural)
{
  CrView view = gst_cr_settings_view (settings);
  CrSize size = gst_cr_settings_natural_size (settings, in_info);
  g_autoptr (GstStructure) output = NULL;
  CrAffine map;

  if (natural) {
    output = intersect_natural (allowed, in_info, &view, size);
  } else if (cr_view_scales (&view)) {
    output = gst_structure_copy (allowed);
    size = fixate_scaled_size (output, in_info, size);
  }

  map = cr_view_map (&view, gst_cr_size_of (in_info), size);
  if (!output ||
      !settle_fields (
          output, input, in_info, gst_cr_find_fields (&map, in_info, size)))
    return NULL;
  if (!gst_structure_has_field (output, ASPECT))
    copy_field (output, ASPECT, input, ASPECT);
  settle_color (output, in_info, size);
  gst_structure_fixate (output);
  return g_steal_pointer (&output);
}
