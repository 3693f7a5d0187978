/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The released bytes, held by hashes. With CUDAROTATE_TEST_PRINT naming a file,
 * a test writes its table there, with today's hashes, and compares nothing. */
#include "support/elements.h"

typedef struct
{
  const gchar *element; /* with its properties */
  /* Caps fields. The input's may also be `translucent`, and `left` and `top`
   * for a crop meta. */
  const gchar *input, *output;
  const gchar *hashes; /* one for each format, in order */
} Pin;

#define HASH_LENGTH 4
#define HASHES_A_LINE 14

/* The formats that the released elements take. */
static const gchar *const video_formats[] = { "RGB", "BGR", "RGBA", "BGRA",
  "ARGB", "ABGR", "RGBx", "BGRx", "xRGB", "xBGR", "RGB10A2_LE", "BGR10A2_LE",
  "RGBA64_LE", "ARGB64", "RGBP", "BGRP", "GBR", "GBRA", "GBR_10LE", "GBR_12LE",
  "NV12", "NV21", "I420", "YV12", "A420", "P010_10LE", "P012_LE", "P016_LE",
  "I420_10LE", "I420_12LE", "YUY2", "UYVY", "YVYU", "Y42B", "NV16", "I422_10LE",
  "I422_12LE", "AYUV", "VUYA", "NV24", "Y444", "Y444_10LE", "Y444_12LE",
  "Y444_16LE", "GRAY8", "GRAY16_LE", "GRAY16_BE", "I420_10BE", "I420_12BE",
  "I422_10BE", "I422_12BE", "Y444_10BE", "Y444_12BE", "Y444_16BE", NULL };
static const gchar *const tensor_formats[] = { "RGB", "BGR", "RGBA", "BGRA",
  "ARGB", "ABGR", "RGBx", "BGRx", "xRGB", "xBGR", "NV12", NULL };

static GstStructure *
parse_fields (const gchar *fields)
{
  g_autofree gchar *text =
      g_strconcat ("video/x-raw", *fields ? "," : "", fields, NULL);

  return gst_structure_from_string (text, NULL);
}

/* Leaves nothing to defaults, which differ between versions of GStreamer. */
static GstCaps *
input_caps (const GstStructure *fields, const gchar *format)
{
  static const gchar *const optional[] = { "width", "height",
    "pixel-aspect-ratio", "interlace-mode", "colorimetry", "chroma-site" };
  gboolean yuv = GST_VIDEO_FORMAT_INFO_IS_YUV (
      gst_video_format_get_info (gst_video_format_from_string (format)));
  GstCaps *caps = gst_caps_new_simple ("video/x-raw", "format", G_TYPE_STRING,
      format, "width", G_TYPE_INT, 67, "height", G_TYPE_INT, 45, "framerate",
      GST_TYPE_FRACTION, 30, 1, "colorimetry", G_TYPE_STRING,
      yuv                                     ? "bt601"
          : g_str_has_prefix (format, "GRAY") ? "1:4:0:0"
                                              : "sRGB",
      NULL);

  if (yuv)
    gst_caps_set_simple (caps, "chroma-site", G_TYPE_STRING, "jpeg", NULL);
  for (guint i = 0; i < G_N_ELEMENTS (optional) - (yuv ? 0 : 2); i++) {
    if (gst_structure_has_field (fields, optional[i]))
      gst_caps_set_value (
          caps, optional[i], gst_structure_get_value (fields, optional[i]));
  }
  return caps;
}

static GstBuffer *
input_buffer (const GstStructure *fields, const GstCaps *caps)
{
  g_autoptr (Picture) noise = NULL;
  GstVideoInfo shown, whole;
  GstBuffer *buffer;
  gboolean padded;
  gint left = 0, top = 0;

  g_assert_true (gst_video_info_from_caps (&shown, caps));
  gst_structure_get (
      fields, "left", G_TYPE_INT, &left, "top", G_TYPE_INT, &top, NULL);
  padded = shown.finfo->n_components == 3 &&
      shown.finfo->pixel_stride[0] == 4 && shown.finfo->bits == 8 &&
      GST_VIDEO_INFO_IS_RGB (&shown);
  /* Written as RGBA, the unused byte of RGBx and its like is noise too. */
  whole = video_info (padded ? GST_VIDEO_FORMAT_RGBA : shown.finfo->format,
      shown.width + 2 * left, shown.height + 2 * top);
  noise = picture_new_seeded_noise (
      &whole, padded || gst_structure_has_field (fields, "translucent"), 1);
  buffer = picture_to_buffer (noise);
  if (left || top) {
    gst_buffer_add_video_meta (
        buffer, 0, shown.finfo->format, whole.width, whole.height);
    add_crop (
        buffer, (GstVideoRectangle){ left, top, shown.width, shown.height });
  }
  return buffer;
}

/* The samples, and the rows as they are stored, with their unused bits. */
static void
add_frame (GChecksum *sum, GstBuffer *buffer, const GstVideoInfo *info)
{
  g_autoptr (Picture) picture = picture_read (buffer, info);
  g_autofree gchar *shape = g_strdup_printf (
      "%s %dx%d", GST_VIDEO_INFO_NAME (info), info->width, info->height);
  GstVideoFrame frame;

  g_checksum_update (sum, (guchar *) shape, -1);
  g_assert_true (gst_video_frame_map (&frame, info, buffer, GST_MAP_READ));
  for (gint c = 0; c < picture->n_components; c++) {
    gint plane = (gint) GST_VIDEO_INFO_COMP_PLANE (info, c);

    if (c > 0 && plane == (gint) GST_VIDEO_INFO_COMP_PLANE (info, c - 1)) {
      /* An odd width leaves some of packed 4:2:2 chroma past the last luma. */
      for (gint y = 0; y < picture->height[c]; y++)
        g_checksum_update (sum,
            &(guchar){ (guint) AT (picture, c, picture->width[c] - 1, y) }, 1);
      continue;
    }
    for (gint y = 0; y < picture->height[c]; y++)
      g_checksum_update (sum,
          (guchar *) frame.data[plane] + y * frame.info.stride[plane],
          picture->width[c] * GST_VIDEO_INFO_COMP_PSTRIDE (info, c));
  }
  gst_video_frame_unmap (&frame);
}

static void
add_tensor (GChecksum *sum, GstBuffer *buffer)
{
  GstMapInfo map;

  g_assert_true (gst_buffer_map (buffer, &map, GST_MAP_READ));
  g_checksum_update (sum, map.data, (gssize) map.size);
  gst_buffer_unmap (buffer, &map);
}

static gboolean
makes_tensors (const Pin *pin)
{
  return g_str_has_prefix (pin->element, "cudatensor");
}

static gchar *
hash_output (Rig *rig, const Pin *pin, const gchar *format)
{
  g_autoptr (GstStructure) fields = parse_fields (pin->input);
  g_autoptr (GstCaps) caps = input_caps (fields, format);
  g_autoptr (GChecksum) sum = g_checksum_new (G_CHECKSUM_MD5);
  g_autoptr (GstBuffer) output = NULL;

  gst_harness_set_src_caps (rig->harness, gst_caps_ref (caps));
  output = rig_process (rig, input_buffer (fields, caps));
  if (makes_tensors (pin)) {
    add_tensor (sum, output);
  } else {
    GstVideoInfo info = rig_output_info (rig);

    add_frame (sum, output, &info);
  }
  return g_strndup (g_checksum_get_string (sum), HASH_LENGTH);
}

/* Adds the pin to `table`, and returns the formats that have changed. */
static gchar *
run_pin (const Pin *pin, GString *table)
{
  const gchar *const *formats =
      makes_tensors (pin) ? tensor_formats : video_formats;
  g_autoptr (Rig) rig = rig_new ("%s", pin->element);
  g_auto (GStrv) pinned = g_strsplit (pin->hashes, " ", -1);
  GString *changed = g_string_new (NULL);

  if (*pin->output)
    gst_harness_set_sink_caps (
        rig->harness, gst_caps_new_full (parse_fields (pin->output), NULL));
  g_string_append_printf (table, "{ \"%s\", \"%s\", \"%s\",", pin->element,
      pin->input, pin->output);
  for (guint i = 0; formats[i]; i++) {
    g_autofree gchar *hash = hash_output (rig, pin, formats[i]);

    g_string_append_printf (table, "%s%s%s", i % HASHES_A_LINE ? "" : "\n  \"",
        hash,
        !formats[i + 1]               ? "\" },\n"
            : (i + 1) % HASHES_A_LINE ? " "
                                      : " \"");
    if (i >= g_strv_length (pinned) || !g_str_equal (hash, pinned[i]))
      g_string_append_printf (changed, " %s", formats[i]);
  }
  return g_string_free (changed, FALSE);
}

static void
check_pins (const Pin *pins, gsize n_pins)
{
  const gchar *print_to = g_getenv ("CUDAROTATE_TEST_PRINT");
  g_autoptr (GString) table =
      g_string_new ("/* SPDX-License-Identifier: LGPL-2.1-or-later */\n");

  for (const Pin *pin = pins; pin < pins + n_pins; pin++) {
    g_autofree gchar *changed = run_pin (pin, table);

    if (*changed && !print_to) {
      g_test_message ("%s, from '%s' to '%s', has changed in%s", pin->element,
          pin->input, pin->output, changed);
      g_test_fail ();
    }
  }
  if (print_to) {
    g_assert_true (g_file_set_contents (print_to, table->str, -1, NULL));
    g_test_skip ("printed, not compared");
  }
}

TEST (pins, frames, ON_ALL)
{
  static const Pin pins[] = {
#include "frames.inc"
  };

  check_pins (pins, G_N_ELEMENTS (pins));
}

TEST (pins, tensors, ON_ALL)
{
  static const Pin pins[] = {
#include "tensors.inc"
  };

  check_pins (pins, G_N_ELEMENTS (pins));
}

/* Bilinear and bicubic at ratios above 1, which depend on the antialiasing. */
TEST (pins, shrinks, ON_ALL)
{
  static const Pin pins[] = {
#include "shrinks.inc"
  };

  check_pins (pins, G_N_ELEMENTS (pins));
}
