/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "compare.h"

#include <math.h>

GstVideoInfo
random_video_info (GstVideoFormat format, gint width, gint height)
{
  static const gchar *const colorimetries[] = { "bt601", "bt709", "bt2020" };
  static const GstVideoChromaSite sites[] = { GST_VIDEO_CHROMA_SITE_JPEG,
    GST_VIDEO_CHROMA_SITE_MPEG2, GST_VIDEO_CHROMA_SITE_COSITED,
    GST_VIDEO_CHROMA_SITE_V_COSITED };
  GstVideoInfo info = video_info (format, width, height);

  if (!GST_VIDEO_INFO_IS_RGB (&info)) {
    gst_video_colorimetry_from_string (
        &info.colorimetry, random_item (colorimetries));
    info.colorimetry.primaries = GST_VIDEO_COLOR_PRIMARIES_BT709;
    if (g_test_rand_bit ())
      info.colorimetry.range = GST_VIDEO_COLOR_RANGE_0_255;
  }
  if (info.finfo->w_sub[1])
    info.chroma_site = random_item (sites);
  return info;
}

Picture *
picture_new_gentle_noise (const GstVideoInfo *info, gboolean deep)
{
  Picture *picture = picture_new_noise (info, FALSE);
  gdouble share = deep ? 1 / 32.0 : 1 / 8.0, bases[3];

  for (gint c = 0; c < 3; c++)
    bases[c] = g_test_rand_double_range (0.3, 0.6);
  FOR_EACH_SAMPLE (picture) {
    if (c != GST_VIDEO_COMP_A)
      AT (picture, c, x, y) = round (
          bases[c] * picture_max (picture, c) + share * AT (picture, c, x, y));
  }
  return picture;
}

void
picture_make_translucent (Picture *picture)
{
  FOR_EACH_SAMPLE (picture) {
    if (c == GST_VIDEO_COMP_A)
      AT (picture, c, x, y) =
          round (picture_max (picture, c) * g_test_rand_double_range (0.7, 1));
  }
}

Picture *
picture_new_coordinates (gint width, gint height)
{
  GstVideoInfo info = video_info (GST_VIDEO_FORMAT_RGBA64_LE, width, height);
  Picture *picture = picture_new (&info);

  FOR_EACH_SAMPLE (picture)
    AT (picture, c, x, y) = c < 2 ? ((c ? y : x) + 0.5) * CODES_A_PIXEL : 65535;
  return picture;
}

gboolean
is_deep (const GstVideoInfo *info)
{
  return GST_VIDEO_INFO_COMP_DEPTH (info, 0) >= 10;
}

GstCaps *
caps_for (const Recipe *recipe, const GstVideoInfo *out)
{
  static const gchar *const unscaled[] = { "keep", "expand", "crop", NULL };
  GstCaps *caps = gst_video_info_to_caps (out);

  if (g_strv_contains (unscaled, recipe->canvas))
    gst_structure_remove_fields (gst_caps_get_structure (caps, 0), "width",
        "height", "pixel-aspect-ratio", NULL);
  return caps;
}

Picture *
render (const Picture *input, const Recipe *recipe, const GstVideoInfo *out,
    const gchar *more)
{
  g_autofree gchar *properties = recipe_properties (recipe);
  g_autoptr (Rig) rig = rig_new ("cudarotate %s %s", properties, more);

  if (recipe->lens)
    g_object_set (rig->element, "lens-file", recipe->lens->path, NULL);
  gst_harness_set_sink_caps (rig->harness, caps_for (recipe, out));
  return rig_run (rig, input);
}

static gchar *
describe (const GstVideoInfo *info)
{
  g_autofree gchar *colorimetry =
      gst_video_colorimetry_to_string (&info->colorimetry);

  return g_strdup_printf ("%s %dx%d %s site %d", GST_VIDEO_INFO_NAME (info),
      info->width, info->height, colorimetry, info->chroma_site);
}

void
assert_renders_right (const Picture *input, const Recipe *recipe,
    const GstVideoInfo *out, gdouble tolerance)
{
  g_autofree gchar *properties = recipe_properties (recipe),
                   *from = describe (&input->info), *to = describe (out);
  g_autoptr (Picture) result = NULL, expected = NULL;

  g_info ("%s to %s: %s", from, to, properties);
  result = render (input, recipe, out, "");
  expected = oracle_warp (input, recipe, &result->info);
  assert_pictures_near (result, expected, tolerance);
  if (target != ON_CPU) {
    g_autoptr (Picture) on_cpu = render (input, recipe, out, "backend=cpu");

    assert_pictures_equal (result, on_cpu);
  }
}

gdouble
picture_contrast (const Picture *picture)
{
  gint width = picture->width[0], height = picture->height[0];
  gdouble sum = 0, squares = 0, count = 0;

  for (gint y = height / 4; y < height - height / 4; y++) {
    for (gint x = width / 4; x < width - width / 4; x++) {
      sum += AT (picture, 0, x, y);
      squares += pow (AT (picture, 0, x, y), 2);
      count++;
    }
  }
  return sqrt (MAX (squares / count - pow (sum / count, 2), 0));
}
