/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "picture.h"

#include <math.h>

#include "target.h"

Picture *
picture_new (const GstVideoInfo *info)
{
  Picture *picture = g_new0 (Picture, 1);

  picture->info = *info;
  picture->n_components = (gint) GST_VIDEO_INFO_N_COMPONENTS (info);
  for (gint c = 0; c < picture->n_components; c++) {
    picture->width[c] = GST_VIDEO_INFO_COMP_WIDTH (info, c);
    picture->height[c] = GST_VIDEO_INFO_COMP_HEIGHT (info, c);
    picture->values[c] =
        g_new0 (gdouble, 2 * (gsize) picture->width[c] * picture->height[c]);
    picture->slack[c] = &AT (picture, c, 0, picture->height[c]);
  }
  return picture;
}

void
picture_free (Picture *picture)
{
  for (gint c = 0; c < picture->n_components; c++)
    g_free (picture->values[c]);
  g_free (picture);
}

gdouble
picture_max (const Picture *picture, gint component)
{
  return (1 << GST_VIDEO_INFO_COMP_DEPTH (&picture->info, component)) - 1;
}

/* An unpacked line holds alpha first, in bytes or at the top of 16-bit words.
 */
static gboolean
unpacks_to_words (const GstVideoFormatInfo *finfo)
{
  return gst_video_format_get_info (finfo->unpack_format)->bits > 8;
}

Picture *
picture_read (GstBuffer *buffer, const GstVideoInfo *info)
{
  const GstVideoFormatInfo *finfo = info->finfo;
  g_autofree guint16 *line = g_new (guint16, 4 * (info->width + 1));
  Picture *picture = picture_new (info);
  gboolean words = unpacks_to_words (finfo);
  GstVideoFrame frame;

  g_assert_true (gst_video_frame_map (&frame, info, buffer, GST_MAP_READ));
  for (gint y = 0; y < info->height; y++) {
    finfo->unpack_func (finfo, GST_VIDEO_PACK_FLAG_TRUNCATE_RANGE, line,
        frame.data, frame.info.stride, 0, y, info->width);
    for (gint c = 0; c < picture->n_components; c++) {
      for (gint x = 0; x < picture->width[c]; x++) {
        gint at = 4 * (x << finfo->w_sub[c]) + (c + 1) % 4;

        AT (picture, c, x, y >> finfo->h_sub[c]) =
            words ? line[at] >> (16 - finfo->depth[c]) : ((guint8 *) line)[at];
      }
    }
  }
  gst_video_frame_unmap (&frame);
  return picture;
}

void
picture_write (const Picture *picture, GstBuffer *buffer)
{
  const GstVideoInfo *info = &picture->info;
  const GstVideoFormatInfo *finfo = info->finfo;
  g_autofree guint16 *line = g_new0 (guint16, 4 * (info->width + 1));
  gboolean words = unpacks_to_words (finfo);
  GstVideoFrame frame;

  g_assert_true (gst_video_frame_map (&frame, info, buffer, GST_MAP_WRITE));
  for (gint y = 0; y < info->height; y++) {
    for (gint c = 0; c < picture->n_components; c++) {
      for (gint x = 0; x < info->width; x++) {
        guint value =
            (guint) AT (picture, c, x >> finfo->w_sub[c], y >> finfo->h_sub[c]);

        if (words)
          line[4 * x + (c + 1) % 4] = value << (16 - finfo->depth[c]);
        else
          ((guint8 *) line)[4 * x + (c + 1) % 4] = value;
      }
    }
    finfo->pack_func (finfo, GST_VIDEO_PACK_FLAG_NONE, line, 0, frame.data,
        frame.info.stride, GST_VIDEO_CHROMA_SITE_UNKNOWN, y, info->width);
  }
  gst_video_frame_unmap (&frame);
}

GstBuffer *
picture_to_buffer (const Picture *picture)
{
  GstBuffer *buffer = gst_buffer_new_and_alloc (picture->info.size);

  gst_buffer_memset (buffer, 0, 0xee, picture->info.size);
  picture_write (picture, buffer);
  return buffer;
}

Picture *
picture_new_noise (const GstVideoInfo *info, gboolean translucent)
{
  return picture_new_seeded_noise (info, translucent, g_test_rand_int ());
}

Picture *
picture_new_seeded_noise (
    const GstVideoInfo *info, gboolean translucent, guint32 seed)
{
  Picture *picture = picture_new (info);
  guint64 state = seed;

  FOR_EACH_SAMPLE (picture) {
    guint max = (guint) picture_max (picture, c);

    state = state * 6364136223846793005u + 1442695040888963407u;
    AT (picture, c, x, y) = c == GST_VIDEO_COMP_A && !translucent
        ? max
        : (guint) (state >> 40) & max;
  }
  return picture;
}

Picture *
picture_new_solid (const GstVideoInfo *info, const gdouble *components)
{
  Picture *picture = picture_new (info);

  FOR_EACH_SAMPLE (picture)
    AT (picture, c, x, y) = components[c];
  return picture;
}

Picture *
picture_cut (const Picture *picture, const gint crop[4])
{
  GstVideoInfo info = video_info (picture->info.finfo->format,
      picture->info.width - crop[0] - crop[1],
      picture->info.height - crop[2] - crop[3]);
  Picture *rest;

  info.colorimetry = picture->info.colorimetry;
  info.chroma_site = picture->info.chroma_site;
  rest = picture_new (&info);
  FOR_EACH_SAMPLE (rest)
    AT (rest, c, x, y) = AT (picture, c, x + (crop[0] >> info.finfo->w_sub[c]),
        y + (crop[2] >> info.finfo->h_sub[c]));
  return rest;
}

void
assert_pictures_near (
    const Picture *actual, const Picture *expected, gdouble tolerance)
{
  gsize samples = 0, unknown = 0;

  g_assert_cmpint (actual->info.width, ==, expected->info.width);
  g_assert_cmpint (actual->info.height, ==, expected->info.height);

  FOR_EACH_SAMPLE (expected) {
    /* Rounding alone is more than the tolerance in two bits of alpha. */
    gdouble allowed =
        tolerance ? MAX (tolerance * picture_max (expected, c) / 255, 1) : 0;

    samples++;
    if (isnan (AT (expected, c, x, y)))
      unknown++;
    else if (!(fabs (AT (actual, c, x, y) - AT (expected, c, x, y)) <=
                 allowed + SLACK (expected, c, x, y)))
      g_error ("%s %dx%d: component %d at %d,%d is %g, not %g",
          GST_VIDEO_INFO_NAME (&actual->info), actual->info.width,
          actual->info.height, c, x, y, AT (actual, c, x, y),
          AT (expected, c, x, y));
  }
  /* Exact comparisons are mostly of two known pictures. */
  if (tolerance > 0 || unknown > 0)
    count_comparison ((gdouble) unknown / (gdouble) samples);
}

GstVideoInfo
video_info (GstVideoFormat format, gint width, gint height)
{
  GstVideoInfo info;

  g_assert_true (gst_video_info_set_format (&info, format, width, height));
  info.fps_n = 30;
  return info;
}

const GstVideoFormat *
template_formats (gboolean cuda_memory)
{
  static GstVideoFormat formats[2][128];
  g_autoptr (GstElementFactory) factory =
      gst_element_factory_find ("cudarotate");
  GstStaticPadTemplate *template =
      gst_element_factory_get_static_pad_templates (factory)->data;
  g_autoptr (GstCaps) caps = gst_static_pad_template_get_caps (template);
  const GValue *list = gst_structure_get_value (
      gst_caps_get_structure (caps, !cuda_memory), "format");

  for (guint i = 0; i < gst_value_list_get_size (list); i++) {
    formats[cuda_memory][i] = gst_video_format_from_string (
        g_value_get_string (gst_value_list_get_value (list, i)));
    g_assert_cmpint (formats[cuda_memory][i], !=, GST_VIDEO_FORMAT_UNKNOWN);
  }
  return formats[cuda_memory];
}

GstVideoFormat
random_format (gboolean cuda_memory)
{
  const GstVideoFormat *formats = template_formats (cuda_memory);
  gint n = 0;

  while (formats[n])
    n++;
  return formats[random_int (0, n - 1)];
}
