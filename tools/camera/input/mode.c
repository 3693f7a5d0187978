/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "input/mode.h"

#include <gst/video/video.h>
#include <math.h>

/* Calls run at 30 frames a second; more is not worth a smaller picture. */
#define FULL_RATE 30
#define N_MERITS 5

gboolean
mode_from_caps (Mode *mode, const GstCaps *caps)
{
  const GstStructure *fields = gst_caps_get_structure (caps, 0);

  if (!gst_structure_get_fraction (
          fields, "framerate", &mode->fps_n, &mode->fps_d) ||
      mode->fps_n == 0) {
    mode->fps_n = FULL_RATE;
    mode->fps_d = 1;
  }
  return gst_structure_get (fields, "width", G_TYPE_INT, &mode->width, "height",
      G_TYPE_INT, &mode->height, NULL);
}

GstCaps *
mode_to_caps (const Mode *mode, const gchar *format)
{
  return gst_caps_new_simple ("video/x-raw", "format", G_TYPE_STRING, format,
      "width", G_TYPE_INT, mode->width, "height", G_TYPE_INT, mode->height,
      "pixel-aspect-ratio", GST_TYPE_FRACTION, 1, 1, NULL);
}

const gchar *
mode_get_encoding (const GstCaps *caps)
{
  const GstStructure *fields = gst_caps_get_structure (caps, 0);

  if (gst_structure_has_name (fields, "image/jpeg"))
    return "MJPEG";
  if (gst_structure_has_name (fields, "video/x-h264"))
    return "H.264";
  if (gst_structure_has_name (fields, "video/x-bayer"))
    return "Bayer";
  return gst_structure_get_string (fields, "format");
}

/* H.264 adds delay, and Bayer has had no white balance, but both have colour.
 */
static gint
grade_encoding (const gchar *encoding, const GstVideoFormatInfo *raw)
{
  if (raw && GST_VIDEO_FORMAT_INFO_IS_GRAY (raw))
    return 0;
  if (g_str_equal (encoding, "Bayer"))
    return 1;
  return g_str_equal (encoding, "H.264") ? 2 : 3;
}

/* What makes a mode good, most important first. */
static void
list_merits (const GstCaps *caps, gdouble merits[N_MERITS])
{
  const gchar *encoding = mode_get_encoding (caps);
  GstVideoFormat format = gst_video_format_from_string (encoding);
  const GstVideoFormatInfo *raw =
      format ? gst_video_format_get_info (format) : NULL;
  Mode mode = { 0 };
  gdouble rate;

  mode_from_caps (&mode, caps);
  rate = round ((gdouble) mode.fps_n / mode.fps_d);
  merits[0] = grade_encoding (encoding, raw);
  merits[1] = MIN (rate, FULL_RATE);
  merits[2] = (gdouble) mode.width * mode.height;
  merits[3] = -rate;
  /* Raw needs no decoding, and YUV no other matrix. */
  merits[4] = raw ? 1 + GST_VIDEO_FORMAT_INFO_IS_YUV (raw) : 0;
}

static gboolean
is_better (const GstCaps *caps, const GstCaps *than)
{
  gdouble ours[N_MERITS], theirs[N_MERITS];

  list_merits (caps, ours);
  list_merits (than, theirs);
  for (gint i = 0; i < N_MERITS; i++)
    if (ours[i] != theirs[i])
      return ours[i] > theirs[i];
  return FALSE;
}

static GstCaps *
list_usable (void)
{
  g_autoptr (GstElement) bayer = gst_element_factory_make ("bayer2rgb", NULL);
  GstCaps *usable = gst_caps_from_string (
      "video/x-raw,format=" GST_VIDEO_FORMATS_ALL "; image/jpeg; video/x-h264");

  if (!bayer)
    return usable;
  gst_object_ref_sink (bayer);
  return gst_caps_merge (
      usable, gst_pad_get_pad_template_caps (bayer->sinkpads->data));
}

GstCaps *
mode_choose (const GstCaps *offered)
{
  g_autoptr (GstCaps) usable = list_usable ();
  g_autoptr (GstCaps) modes = gst_caps_normalize (gst_caps_intersect_full (
      (GstCaps *) offered, usable, GST_CAPS_INTERSECT_FIRST));
  GstCaps *best = NULL;

  for (guint i = 0; i < gst_caps_get_size (modes); i++) {
    g_autoptr (GstCaps) mode = gst_caps_copy_nth (modes, i);
    GstStructure *fields = gst_caps_get_structure (mode, 0);

    /* Only a range is moved: its top is a scaler's limit, not the sensor's. */
    gst_structure_fixate_field_nearest_int (fields, "width", 1920);
    gst_structure_fixate_field_nearest_int (fields, "height", 1080);
    gst_structure_fixate_field_nearest_fraction (
        fields, "framerate", FULL_RATE, 1);
    /* The driver knows these once the mode is set. */
    gst_structure_remove_fields (fields, "colorimetry", "interlace-mode", NULL);
    mode = gst_caps_fixate (mode);
    if (!best || is_better (mode, best))
      gst_caps_replace (&best, mode);
  }
  return best;
}

gchar *
mode_describe (const GstCaps *caps)
{
  Mode mode = { 0 };

  mode_from_caps (&mode, caps);
  return g_strdup_printf ("%s %dx%d at %.4g fps", mode_get_encoding (caps),
      mode.width, mode.height, (gdouble) mode.fps_n / mode.fps_d);
}
