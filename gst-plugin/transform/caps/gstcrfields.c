/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "gstcrfields.h"

#include "gstcrstereo.h"

CrRows
gst_cr_fields_foresee (const GstVideoInfo *in, const CrView *view, CrSize out)
{
  const CrSize eye = gst_cr_stereo_eye_size (gst_cr_stereo_of (in), out);
  CrMap map;

  if (!GST_VIDEO_INFO_IS_INTERLACED (in))
    return CR_ROWS_KEPT;
  map = cr_map_new (view, gst_cr_picture_size (in), eye);
  return cr_map_rows (&map, eye);
}

gboolean
gst_cr_buffer_has_fields (GstBuffer *buffer, const GstVideoInfo *info)
{
  return info->interlace_mode == GST_VIDEO_INTERLACE_MODE_MIXED
      ? GST_BUFFER_FLAG_IS_SET (buffer, GST_VIDEO_BUFFER_FLAG_INTERLACED)
      : GST_VIDEO_INFO_IS_INTERLACED (info);
}

gboolean
gst_cr_buffer_is_top_first (GstBuffer *buffer, const GstVideoInfo *info)
{
  GstVideoFieldOrder order = GST_VIDEO_INFO_FIELD_ORDER (info);

  return order == GST_VIDEO_FIELD_ORDER_UNKNOWN
      ? GST_BUFFER_FLAG_IS_SET (buffer, GST_VIDEO_BUFFER_FLAG_TFF)
      : order == GST_VIDEO_FIELD_ORDER_TOP_FIELD_FIRST;
}

void
gst_cr_fields_update_flags (CrRows rows, const GstVideoInfo *in, GstBuffer *out)
{
  if (rows == CR_ROWS_MIXED)
    GST_BUFFER_FLAG_UNSET (out,
        GST_VIDEO_BUFFER_FLAG_INTERLACED | GST_VIDEO_BUFFER_FLAG_TFF |
            GST_VIDEO_BUFFER_FLAG_RFF | GST_VIDEO_BUFFER_FLAG_ONEFIELD);
  else if (rows == CR_ROWS_SWAPPED && gst_cr_buffer_is_top_first (out, in))
    GST_BUFFER_FLAG_UNSET (out, GST_VIDEO_BUFFER_FLAG_TFF);
  else if (rows == CR_ROWS_SWAPPED)
    GST_BUFFER_FLAG_SET (out, GST_VIDEO_BUFFER_FLAG_TFF);
}
