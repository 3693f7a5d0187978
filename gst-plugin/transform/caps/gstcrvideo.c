/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "gstcrvideo.h"

#include "core/light.h"

/* A mastering display's luminance counts in these parts of a cd/m2. */
#define MASTERING_UNIT 10000.0

/* Cameras write 0 for an unknown peak, or mistake its unit. */
#define LEAST_CREDIBLE_PEAK 100

/* `info` has GstVideo's defaults, since the stated matrix is unknown. */
static void
keep_stated_colorimetry (GstVideoInfo *info, const GstVideoColorimetry *stated)
{
  if (stated->range != GST_VIDEO_COLOR_RANGE_UNKNOWN)
    info->colorimetry.range = stated->range;
  if (stated->transfer != GST_VIDEO_TRANSFER_UNKNOWN)
    info->colorimetry.transfer = stated->transfer;
  if (stated->primaries != GST_VIDEO_COLOR_PRIMARIES_UNKNOWN)
    info->colorimetry.primaries = stated->primaries;
}

gboolean
gst_cr_video_info_from_caps (GstVideoInfo *info, const GstCaps *caps)
{
  const GstStructure *structure = gst_caps_get_structure (caps, 0);
  const gchar *colorimetry =
                  gst_structure_get_string (structure, "colorimetry"),
              *site = gst_structure_get_string (structure, "chroma-site");
  GstVideoColorimetry stated = { 0 };
  gboolean premultiplied = FALSE;

  if (!gst_video_info_from_caps (info, caps))
    return FALSE;

  if (GST_VIDEO_INFO_IS_YUV (info)) {
    if (colorimetry &&
        gst_video_colorimetry_from_string (&stated, colorimetry) &&
        stated.matrix == GST_VIDEO_COLOR_MATRIX_UNKNOWN)
      keep_stated_colorimetry (info, &stated);
    if (site && gst_video_chroma_site_from_string (site))
      info->chroma_site = gst_video_chroma_site_from_string (site);
  }
  gst_structure_get_boolean (structure, "premultiplied-alpha", &premultiplied);
  if (premultiplied && GST_VIDEO_INFO_HAS_ALPHA (info))
    GST_VIDEO_INFO_FLAG_SET (info, GST_VIDEO_FLAG_PREMULTIPLIED_ALPHA);
  return TRUE;
}

gboolean
gst_cr_video_info_from_structure (
    GstVideoInfo *info, const GstStructure *structure)
{
  g_autoptr (GstCaps) caps = gst_caps_fixate (
      gst_caps_new_full (gst_structure_copy (structure), NULL));

  return gst_cr_video_info_from_caps (info, caps);
}

gdouble
gst_cr_video_stated_peak (const GstVideoInfo *info, const GstCaps *caps)
{
  GstVideoMasteringDisplayInfo display;
  GstVideoContentLightLevel content;
  gdouble stated[2] = { 0 }, least = G_MAXDOUBLE;

  if (gst_video_mastering_display_info_from_caps (&display, caps))
    stated[0] = display.max_display_mastering_luminance / MASTERING_UNIT;
  if (gst_video_content_light_level_from_caps (&content, caps))
    stated[1] = content.max_content_light_level;
  for (guint i = 0; i < G_N_ELEMENTS (stated); i++) {
    if (stated[i] >= LEAST_CREDIBLE_PEAK)
      least = MIN (least, stated[i]);
  }
  if (info->colorimetry.transfer != GST_VIDEO_TRANSFER_SMPTE2084 ||
      least > cr_transfer_nits (CR_TRANSFER_PQ))
    return 0;
  return MAX (least, cr_transfer_nits (CR_TRANSFER_SDR));
}

gboolean
gst_cr_video_is_interlaced (const GstCaps *caps)
{
  const gchar *mode = gst_structure_get_string (
      gst_caps_get_structure (caps, 0), "interlace-mode");

  return mode &&
      gst_video_interlace_mode_from_string (mode) !=
      GST_VIDEO_INTERLACE_MODE_PROGRESSIVE;
}

CrSize
gst_cr_size_of (const GstVideoInfo *info)
{
  return (CrSize){ info->width, info->height,
    info->par_n > 0 ? (gdouble) info->par_n / info->par_d : 1 };
}
