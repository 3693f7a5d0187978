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

static const gchar *
format_name (const GstCaps *caps)
{
  return gst_structure_get_string (gst_caps_get_structure (caps, 0), "format");
}

/* What makes a mode good, most important first. */
static void
list_merits (const GstCaps *caps, gdouble merits[N_MERITS])
{
  const gchar *format = format_name (caps);
  const GstVideoFormatInfo *raw = format
      ? gst_video_format_get_info (gst_video_format_from_string (format))
      : NULL;
  Mode mode = { 0 };
  gdouble rate;

  mode_from_caps (&mode, caps);
  rate = round ((gdouble) mode.fps_n / mode.fps_d);
  merits[0] = !raw || !GST_VIDEO_FORMAT_INFO_IS_GRAY (raw);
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

GstCaps *
mode_choose (const GstCaps *offered)
{
  g_autoptr (GstCaps) usable = gst_caps_from_string ("video/x-raw; image/jpeg");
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
  return g_strdup_printf ("%s %dx%d at %.4g fps",
      format_name (caps) ? format_name (caps) : "MJPEG", mode.width,
      mode.height, (gdouble) mode.fps_n / mode.fps_d);
}
