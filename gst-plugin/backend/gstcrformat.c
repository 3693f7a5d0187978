/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "gstcrformat.h"

/* Indexes the formats by GstVideoFormat, since frames are mapped too often to
 * search by name. */
static gpointer
index_formats (gpointer unused)
{
  static const CrFormat *formats[G_MAXUINT8 + 1];
  guint length;
  const GstVideoFormat *known = gst_video_formats_raw (&length);

  for (guint i = 0; i < length; i++) {
    if (known[i] < G_N_ELEMENTS (formats))
      formats[known[i]] =
          cr_format_find (gst_video_format_to_string (known[i]));
  }
  return formats;
}

static const CrFormat *
find_format (const GstVideoInfo *info)
{
  static GOnce once = G_ONCE_INIT;
  const CrFormat *const *formats = g_once (&once, index_formats, NULL);

  return formats[GST_VIDEO_INFO_FORMAT (info)];
}

gboolean
gst_cr_format_is_subsampled (const GstVideoFormatInfo *finfo)
{
  return finfo->w_sub[1] != 0;
}

CrTransfer
gst_cr_format_transfer (const GstVideoColorimetry *colorimetry)
{
  switch (colorimetry->transfer) {
    case GST_VIDEO_TRANSFER_SMPTE2084:
      return CR_TRANSFER_PQ;
    case GST_VIDEO_TRANSFER_ARIB_STD_B67:
      return CR_TRANSFER_HLG;
    default:
      return CR_TRANSFER_SDR;
  }
}

CrPrimaries
gst_cr_format_primaries (const GstVideoColorimetry *colorimetry)
{
  switch (colorimetry->primaries) {
    case GST_VIDEO_COLOR_PRIMARIES_BT2020:
      return CR_PRIMARIES_BT2020;
    /* The cinema's white is taken for a display's, so that greys stay grey. */
    case GST_VIDEO_COLOR_PRIMARIES_SMPTERP431:
    case GST_VIDEO_COLOR_PRIMARIES_SMPTEEG432:
      return CR_PRIMARIES_P3;
    case GST_VIDEO_COLOR_PRIMARIES_ADOBERGB:
      return CR_PRIMARIES_ADOBE_RGB;
    default:
      return CR_PRIMARIES_BT709;
  }
}

CrEncoding
gst_cr_format_encoding (const GstVideoInfo *info)
{
  CrEncoding encoding = {
    .format = find_format (info),
    .full_range = info->colorimetry.range != GST_VIDEO_COLOR_RANGE_16_235,
    .cosited_x = info->chroma_site & GST_VIDEO_CHROMA_SITE_H_COSITED,
    .cosited_y = info->chroma_site & GST_VIDEO_CHROMA_SITE_V_COSITED,
    .transfer = gst_cr_format_transfer (&info->colorimetry),
    .primaries = gst_cr_format_primaries (&info->colorimetry),
  };

  if (!gst_video_color_matrix_get_Kr_Kb (
          info->colorimetry.matrix, &encoding.kr, &encoding.kb))
    gst_video_color_matrix_get_Kr_Kb (
        GST_VIDEO_COLOR_MATRIX_BT601, &encoding.kr, &encoding.kb);
  return encoding;
}

CrImage
gst_cr_format_image (const GstVideoInfo *info)
{
  return cr_format_image (find_format (info), info->width, info->height);
}
