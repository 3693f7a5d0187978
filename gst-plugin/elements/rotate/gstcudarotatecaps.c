/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "gstcudarotatecaps.h"

#include <math.h>

#include "gstcrfields.h"
#include "gstcrformat.h"
#include "gstcrstereo.h"
#include "gstcrvideo.h"
#include "gstcudarotatecolor.h"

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

static GstStructure *
map_structure (const CrView *view, GstPadDirection direction,
    const GstStructure *structure, GstCrFreedom freedom)
{
  GstStructure *mapped = gst_structure_copy (structure);
  const gchar *views = gst_structure_get_string (structure, "multiview-mode");
  /* Each eye is turned by itself, so their frame's size is settled later. */
  gboolean any_size = (freedom & GST_CR_ANY_SIZE) || cr_view_scales (view) ||
      (views && cr_view_swaps_axes (view) &&
          gst_cr_stereo_is_packed (
              gst_video_multiview_mode_from_caps_string (views)));

  if (cr_view_swaps_axes (view))
    swap_axes (mapped, structure);
  if (any_size || !cr_view_keeps_size (view))
    gst_structure_remove_fields (mapped, "width", "height", NULL);
  if (any_size)
    gst_structure_remove_field (mapped, ASPECT);

  /* What becomes of fields depends on the size, so it is settled later. */
  if (any_size || (freedom & GST_CR_ANY_FIELDS) || view->angle != 0 ||
      (view->orientation & CR_TRANSPOSE) || cr_view_bends (view))
    gst_structure_remove_fields (mapped, "interlace-mode", "field-order", NULL);
  else if ((view->orientation & CR_FLIP_Y) || view->crop_top % 2)
    gst_structure_remove_field (mapped, "field-order");

  if (freedom & GST_CR_ANY_FORMAT)
    gst_cuda_rotate_remove_color (mapped);
  else if (direction == GST_PAD_SINK)
    gst_cuda_rotate_allow_transposed_site (mapped);
  return mapped;
}

static gboolean
is_subsampled (const GstStructure *output)
{
  return gst_cr_format_is_subsampled (
      gst_video_format_get_info (gst_video_format_from_string (
          gst_structure_get_string (output, "format"))));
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
  const GstCrStereo stereo = gst_cr_stereo_of (in);
  const gdouble step = is_subsampled (output) ? 2 : 1,
                step_x = step * stereo.across, step_y = step * stereo.down;
  gdouble shape;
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
  height =
      nearest_side (output, "height", round (width / shape / step_y) * step_y);
  if (fabs (height - width / shape) >= step_y)
    width = (gint) MIN (round (height * shape / step_x) * step_x, CR_MAX_SIDE);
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
    const GstVideoInfo *in, CrRows rows)
{
  GstVideoInterlaceMode mode = rows == CR_ROWS_MIXED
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
  if (rows == CR_ROWS_SWAPPED)
    order = order == GST_VIDEO_FIELD_ORDER_TOP_FIELD_FIRST
        ? GST_VIDEO_FIELD_ORDER_BOTTOM_FIELD_FIRST
        : GST_VIDEO_FIELD_ORDER_TOP_FIELD_FIRST;
  return settle (
      output, "field-order", gst_video_field_order_to_string (order));
}

/* As a last resort, fields that could stay are deinterlaced, and those that
 * would be are scaled apart. Returns NULL if nothing suits. */
static GstStructure *
choose_fields (
    const GstCrCapsSearch *search, const GstStructure *output, CrSize size)
{
  const CrView *view = &search->view;
  const CrRows rows = gst_cr_fields_foresee (&search->in, view, size);
  const gboolean is_level = fmod (view->angle, 180) == 0 &&
      !(view->orientation & CR_TRANSPOSE) && !cr_view_bends (view);
  const CrRows options[] = { rows,
    rows == CR_ROWS_MIXED && is_level ? CR_ROWS_KEPT : CR_ROWS_MIXED };
  const gboolean obeys = (search->freedom & GST_CR_ANY_FIELDS) &&
      gst_structure_has_field (output, "interlace-mode");

  for (gint i = 0; i < (obeys ? 2 : 1); i++) {
    g_autoptr (GstStructure) trial = gst_structure_copy (output);

    if (settle_fields (trial, gst_caps_get_structure (search->input, 0),
            &search->in, options[i]))
      return g_steal_pointer (&trial);
  }
  return NULL;
}

static GstStructure *
intersect_natural (const GstStructure *allowed, const GstVideoInfo *in,
    const CrView *view, CrSize size)
{
  g_autoptr (GstStructure) wanted = gst_structure_new ("video/x-raw", "width",
      G_TYPE_INT, size.width, "height", G_TYPE_INT, size.height, NULL);
  gint numerator, denominator;

  gst_cr_natural_aspect (view, in, &numerator, &denominator);
  /* Without scaling, `allowed` already has the aspect that the input states. */
  if ((cr_view_scales (view) ||
          gst_cr_stereo_is_packed (GST_VIDEO_INFO_MULTIVIEW_MODE (in)) ||
          !gst_structure_has_field_typed (
              allowed, ASPECT, GST_TYPE_FRACTION)) &&
      (in->par_n != in->par_d || numerator != denominator ||
          gst_structure_has_field (allowed, ASPECT)))
    gst_structure_set (
        wanted, ASPECT, GST_TYPE_FRACTION, numerator, denominator, NULL);
  return gst_structure_intersect (allowed, wanted);
}

static GstStructure *
choose_output (const GstCrCapsSearch *search, const GstStructure *allowed,
    gboolean natural, guint *loss)
{
  const GstStructure *input = gst_caps_get_structure (search->input, 0);
  const GstVideoInfo *in = &search->in;
  const CrView *view = &search->view;
  g_autoptr (GstStructure) in_format = gst_structure_copy (allowed),
                           sized = NULL;
  GstStructure *output;
  CrSize size;

  *loss = gst_cuda_rotate_choose_format (in_format, in->finfo);
  size = gst_cr_natural_size (view, in, is_subsampled (in_format));
  if (natural) {
    sized = intersect_natural (in_format, in, view, size);
  } else if (cr_view_scales (view)) {
    sized = g_steal_pointer (&in_format);
    size = fixate_scaled_size (sized, in, size);
  }

  output = sized ? choose_fields (search, sized, size) : NULL;
  if (!output)
    return NULL;
  if (!gst_structure_has_field (output, ASPECT))
    copy_field (output, ASPECT, input, ASPECT);
  /* Of equal formats, one that can keep the input's light comes first. */
  *loss = 2 * *loss + !gst_cuda_rotate_settle_color (output, search, size);
  gst_structure_fixate (output);
  return output;
}

static gchar *
describe_field (const GstStructure *structure, const gchar *field)
{
  const GValue *value = gst_structure_get_value (structure, field);
  gboolean open = !value ||
      (GST_VALUE_HOLDS_INT_RANGE (value) &&
          gst_value_get_int_range_min (value) <= 1 &&
          gst_value_get_int_range_max (value) == G_MAXINT);

  return open ? g_strdup ("(any)") : gst_value_serialize (value);
}

/* What we would make for a downstream that takes anything, with the fields
 * spelled out that caps may leave to their defaults. */
static GstStructure *
ideal_output (const GstCrCapsSearch *search)
{
  g_autoptr (GstStructure) possible = map_structure (&search->view,
      GST_PAD_SINK, gst_caps_get_structure (search->input, 0), 0);
  guint loss;
  GstStructure *ideal = choose_output (search, possible, TRUE, &loss);

  if (!ideal)
    ideal = g_steal_pointer (&possible);
  if (!gst_structure_has_field (ideal, "interlace-mode"))
    gst_structure_set (
        ideal, "interlace-mode", G_TYPE_STRING, "progressive", NULL);
  gst_cuda_rotate_remove_color (ideal);
  return ideal;
}

/* Counts the fields that `taken` refuses, and names one: the size, if it is
 * among them. */
static guint
find_refused (const GstStructure *ideal, const GstStructure *taken,
    gboolean scales, const gchar **field)
{
  guint count = 0;

  for (gint i = 0; i < gst_structure_n_fields (ideal); i++) {
    const gchar *name = gst_structure_nth_field_name (ideal, i);
    const GValue *allowed = gst_structure_get_value (taken, name);
    gboolean is_size =
        g_str_equal (name, "width") || g_str_equal (name, "height");

    if (!allowed || (scales && (is_size || g_str_equal (name, ASPECT))) ||
        gst_value_intersect (
            NULL, gst_structure_get_value (ideal, name), allowed))
      continue;
    if (count++ == 0 || is_size)
      *field = is_size ? "width" : name;
  }
  return count;
}

static gchar *
explain_size (const GstVideoInfo *in, const GstStructure *ideal,
    const GstStructure *taken)
{
  g_autofree gchar *width = describe_field (ideal, "width"),
                   *height = describe_field (ideal, "height"),
                   *taken_width = describe_field (taken, "width"),
                   *taken_height = describe_field (taken, "height");

  return g_strdup_printf (
      "The %dx%d input becomes %sx%s, but downstream takes "
      "%sx%s. Set canvas=fit or canvas=fill to scale to that",
      in->width, in->height, width, height, taken_width, taken_height);
}

static gchar *
explain_field (
    const gchar *field, const GstStructure *ideal, const GstStructure *taken)
{
  g_autofree gchar *ours = describe_field (ideal, field),
                   *theirs = describe_field (taken, field);
  const gchar *advice = "";

  if (g_str_equal (field, ASPECT))
    advice = ". Set canvas=fit or canvas=fill to scale to that";
  else if (g_str_equal (field, "interlace-mode") ||
      g_str_equal (field, "field-order"))
    advice = ". Put interlace after this element";
  return g_strdup_printf ("The output has %s=%s, but downstream takes %s%s",
      field, ours, theirs, advice);
}

static gchar *
explain_refusal (const GstCrCapsSearch *search, const GstCaps *taken)
{
  g_autoptr (GstStructure) ideal = ideal_output (search);
  const GstStructure *nearest = NULL;
  const gchar *refused = NULL;
  guint fewest = G_MAXUINT;

  for (guint i = 0; i < gst_caps_get_size (taken); i++) {
    const GstStructure *option = gst_caps_get_structure (taken, i);
    const gchar *field = NULL;
    guint count =
        find_refused (ideal, option, cr_view_scales (&search->view), &field);

    if (count > 0 && count < fewest) {
      fewest = count;
      nearest = option;
      refused = field;
    }
  }
  /* Only scaling would have given downstream's size. */
  if (!refused)
    return g_strdup (GST_VIDEO_INFO_IS_INTERLACED (&search->in)
            ? "Downstream refuses the interlace-mode or field-order that its "
              "size leads to. Put interlace after this element"
            : "Downstream refuses the output");
  return g_str_equal (refused, "width")
      ? explain_size (&search->in, ideal, nearest)
      : explain_field (refused, ideal, nearest);
}

const GstCrCapsRules gst_cuda_rotate_caps_rules = { map_structure,
  choose_output, explain_refusal };
