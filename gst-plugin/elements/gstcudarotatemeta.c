/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "gstcudarotatemeta.h"

#include <math.h>

#include "gstcrframe.h"

/* Keeps rounding noise from growing a box by a pixel. */
#define NOISE 1e-6

/* Metas count from the corner of the whole buffer, before any crop. */
static CrAffine
buffer_to_output (GstBuffer *in, const CrAffine *map)
{
  CrAffine to_buffer = *map;
  guint x, y;

  gst_cr_buffer_get_crop_origin (in, &x, &y);
  to_buffer.m[2] += x;
  to_buffer.m[5] += y;
  return cr_affine_invert (&to_buffer);
}

/* By hand, as GstVideo's own transform loses the params and far-edge boxes. */
static void
move_region (const GstVideoRegionOfInterestMeta *region, GstBuffer *out,
    const GstVideoInfo *out_info, const CrAffine *forward)
{
  CrPoint low = { INFINITY, INFINITY }, high = { -INFINITY, -INFINITY };
  GstVideoRegionOfInterestMeta *moved;

  for (gint corner = 0; corner < 4; corner++) {
    CrPoint point = cr_affine_apply (forward,
        region->x + (gdouble) region->w * (corner & 1),
        region->y + (gdouble) region->h * (corner >> 1));

    low = (CrPoint){ fmin (low.x, point.x), fmin (low.y, point.y) };
    high = (CrPoint){ fmax (high.x, point.x), fmax (high.y, point.y) };
  }
  if (high.x < NOISE || high.y < NOISE || low.x > out_info->width - NOISE ||
      low.y > out_info->height - NOISE)
    return;
  low = (CrPoint){ fmax (floor (low.x + NOISE), 0),
    fmax (floor (low.y + NOISE), 0) };
  high = (CrPoint){ fmin (ceil (high.x - NOISE), out_info->width),
    fmin (ceil (high.y - NOISE), out_info->height) };

  moved = gst_buffer_add_video_region_of_interest_meta_id (out,
      region->roi_type, (guint) low.x, (guint) low.y, (guint) (high.x - low.x),
      (guint) (high.y - low.y));
  moved->id = region->id;
  moved->parent_id = region->parent_id;
  for (GList *param = region->params; param; param = param->next)
    gst_video_region_of_interest_meta_add_param (
        moved, gst_structure_copy (param->data));
}

#if GST_CHECK_VERSION(1, 28, 0)
static void
move_by_matrix (GstMeta *meta, GstBuffer *in, const GstVideoInfo *in_info,
    GstBuffer *out, const GstVideoInfo *out_info, const CrAffine *forward)
{
  GstVideoMetaTransformMatrix transform = {
    .in_info = in_info,
    .in_rectangle = { 0, 0, in_info->width, in_info->height },
    .out_info = out_info,
    .out_rectangle = { 0, 0, out_info->width, out_info->height },
    .matrix[2][2] = 1,
  };

  for (gint i = 0; i < 6; i++)
    transform.matrix[i / 3][i % 3] = (gfloat) forward->m[i];
  if (meta->info->transform_func)
    meta->info->transform_func (out, meta, in,
        gst_video_meta_transform_matrix_get_quark (), &transform);
}
#endif

static gboolean
has_only_tags (GType api, const gchar *const *allowed)
{
  for (const gchar *const *tag = gst_meta_api_type_get_tags (api); tag && *tag;
       tag++) {
    if (!g_strv_contains (allowed, *tag))
      return FALSE;
  }
  return TRUE;
}

/* These hold pixels or coordinates of the old frame, whatever their tags say.
 */
static gboolean
belongs_to_old_frame (GType api)
{
  return api == GST_VIDEO_OVERLAY_COMPOSITION_META_API_TYPE ||
      api == GST_VIDEO_CODEC_ALPHA_META_API_TYPE ||
      api == GST_VIDEO_CROP_META_API_TYPE ||
      api == GST_VIDEO_AFFINE_TRANSFORMATION_META_API_TYPE ||
      api == GST_VIDEO_AFD_META_API_TYPE || api == GST_VIDEO_BAR_META_API_TYPE;
}

gboolean
gst_cuda_rotate_carry_meta (GstMeta *meta, GstBuffer *in,
    const GstVideoInfo *in_info, GstBuffer *out, const GstVideoInfo *out_info,
    const CrAffine *map)
{
  static const gchar *const tags[] = { GST_META_TAG_VIDEO_SIZE_STR,
    GST_META_TAG_VIDEO_ORIENTATION_STR, GST_META_TAG_VIDEO_STR,
    GST_META_TAG_VIDEO_COLORSPACE_STR, NULL };
  const gchar *const *tags_without_geometry = tags + 2;
  static const CrAffine unmoved = { { 1, 0, 0, 0, 1, 0 } };
  GType api = meta->info->api;
  CrAffine forward = buffer_to_output (in, map);
  gboolean moves =
      in_info->width != out_info->width || in_info->height != out_info->height;

  for (gint i = 0; i < 6; i++)
    moves |= forward.m[i] != unmoved.m[i];

  /* Only the memory changes, so all that passthrough keeps is kept. */
  if (!moves)
    return api != GST_VIDEO_CROP_META_API_TYPE && has_only_tags (api, tags);

  if (belongs_to_old_frame (api))
    return FALSE;
  if (api == GST_VIDEO_REGION_OF_INTEREST_META_API_TYPE) {
    move_region (
        (GstVideoRegionOfInterestMeta *) meta, out, out_info, &forward);
    return FALSE;
  }
  if (has_only_tags (api, tags_without_geometry))
    return TRUE;
#if GST_CHECK_VERSION(1, 28, 0)
  if (has_only_tags (api, tags))
    move_by_matrix (meta, in, in_info, out, out_info, &forward);
#endif
  return FALSE;
}
