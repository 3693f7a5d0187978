/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "gstcrfields.h"

#include <math.h>

#include "gstcrvideo.h"

static gboolean
lies_in (const CrRect *window, CrPoint point)
{
  return point.x >= window->x && point.x <= window->x + window->width &&
      point.y >= window->y && point.y <= window->y + window->height;
}

GstCrFields
gst_cr_fields_find (const GstVideoInfo *in, const CrMap *map, CrSize out)
{
  const CrAffine *affine = &map->affine;

  if (!GST_VIDEO_INFO_IS_INTERLACED (in))
    return GST_CR_FIELDS_KEPT;
  /* Each output row must be a part of one input row. */
  if (map->bent || !cr_affine_is_one_to_one (affine) || affine->m[0] == 0 ||
      !lies_in (&map->window, cr_affine_apply (affine, 0, 0)) ||
      !lies_in (&map->window, cr_affine_apply (affine, out.width, out.height)))
    return GST_CR_FIELDS_LOST;
  return (gint) floor (cr_affine_apply (affine, 0, 0.5).y) % 2
      ? GST_CR_FIELDS_SWAPPED
      : GST_CR_FIELDS_KEPT;
}

GstCrFields
gst_cr_fields_foresee (const GstVideoInfo *in, const CrView *view, CrSize out)
{
  CrMap map;

  if (!GST_VIDEO_INFO_IS_INTERLACED (in))
    return GST_CR_FIELDS_KEPT;
  map = cr_map_new (view, gst_cr_size_of (in), out);
  return gst_cr_fields_find (in, &map, out);
}

void
gst_cr_fields_update_flags (
    GstCrFields fields, const GstVideoInfo *in, GstBuffer *out)
{
  GstVideoFieldOrder order = GST_VIDEO_INFO_FIELD_ORDER (in);
  gboolean top_first = order == GST_VIDEO_FIELD_ORDER_UNKNOWN
      ? GST_BUFFER_FLAG_IS_SET (out, GST_VIDEO_BUFFER_FLAG_TFF)
      : order == GST_VIDEO_FIELD_ORDER_TOP_FIELD_FIRST;

  if (fields == GST_CR_FIELDS_LOST)
    GST_BUFFER_FLAG_UNSET (out,
        GST_VIDEO_BUFFER_FLAG_INTERLACED | GST_VIDEO_BUFFER_FLAG_TFF |
            GST_VIDEO_BUFFER_FLAG_RFF | GST_VIDEO_BUFFER_FLAG_ONEFIELD);
  else if (fields == GST_CR_FIELDS_SWAPPED && top_first)
    GST_BUFFER_FLAG_UNSET (out, GST_VIDEO_BUFFER_FLAG_TFF);
  else if (fields == GST_CR_FIELDS_SWAPPED)
    GST_BUFFER_FLAG_SET (out, GST_VIDEO_BUFFER_FLAG_TFF);
}
