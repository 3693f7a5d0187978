/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "gstcudarotatemeta.h"

#include "gstcranalytics.h"
#include "gstcrtransformmeta.h"

/* By hand, as GstVideo's own transform loses the params and far-edge boxes. */
static void
move_region (
    const GstCrMetaMove *move, const GstVideoRegionOfInterestMeta *region)
{
  GstVideoRegionOfInterestMeta *moved;
  CrRect box;

  if (!gst_cr_mapping_move_box (
          move->mapping, gst_cr_box_of_region (region), &box))
    return;
  moved = gst_buffer_add_video_region_of_interest_meta_id (
      move->out, region->roi_type, box.x, box.y, box.width, box.height);
  moved->id = region->id;
  moved->parent_id = region->parent_id;
  for (GList *param = region->params; param; param = param->next)
    gst_video_region_of_interest_meta_add_param (
        moved, gst_structure_copy (param->data));
}

/* Before 1.28 a meta has no way to follow a turn. */
static void
move_by_matrix (const GstCrMetaMove *move, GstMeta *meta)
{
#if GST_CHECK_VERSION(1, 28, 0)
  GstVideoMetaTransformMatrix transform;

  if (!gst_cr_mapping_is_affine (move->mapping) || !meta->info->transform_func)
    return;
  transform = gst_cr_meta_move_matrix (move);
  meta->info->transform_func (move->out, meta, move->in,
      gst_video_meta_transform_matrix_get_quark (), &transform);
#endif
}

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
      api == GST_VIDEO_AFFINE_TRANSFORMATION_META_API_TYPE ||
      api == GST_VIDEO_AFD_META_API_TYPE ||
      api == GST_VIDEO_BAR_META_API_TYPE ||
      g_str_equal (g_type_name (api), "GstTensorMetaAPI");
}

gboolean
gst_cuda_rotate_carry_meta (const GstCrMetaMove *move, GstMeta *meta)
{
  static const gchar *const tags[] = { GST_META_TAG_VIDEO_SIZE_STR,
    GST_META_TAG_VIDEO_ORIENTATION_STR, GST_META_TAG_VIDEO_STR,
    GST_META_TAG_VIDEO_COLORSPACE_STR, NULL };
  const gchar *const *tags_without_geometry = tags + 2;
  GType api = meta->info->api;

  if (api == GST_VIDEO_CROP_META_API_TYPE ||
      api == gst_cr_transform_meta_api_get_type () ||
      !has_only_tags (api, tags) ||
      (move->recolored &&
          gst_meta_api_type_has_tag (api,
              g_quark_from_static_string (GST_META_TAG_VIDEO_COLORSPACE_STR))))
    return FALSE;
  if (!gst_cr_mapping_moves (move->mapping, move->in_info))
    return TRUE;

  if (belongs_to_old_frame (api))
    return FALSE;
  if (has_only_tags (api, tags_without_geometry))
    return TRUE;
  if (api == GST_VIDEO_REGION_OF_INTEREST_META_API_TYPE)
    move_region (move, (GstVideoRegionOfInterestMeta *) meta);
  else if (!gst_cr_analytics_move (move, meta))
    move_by_matrix (move, meta);
  return FALSE;
}
