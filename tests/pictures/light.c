/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Conversions of primaries and transfer: HDR and wide gamuts. */
#include <math.h>

#include "support/compare.h"
#include "support/elements.h"
#include "support/model/model.h"

#define PQ "bt2100-pq"
#define HLG "bt2100-hlg"
#define P3 "2:3:5:11"
#define ADOBE "2:3:12:8"

#define MASTERING(peak) \
  ",mastering-display-info=(string)34000:16000:13250:34500:7500:3000:15635:" \
  "16450:" #peak "0000:50"
#define MAX_CLL(peak) ",content-light-level=(string)" #peak ":50"

static const gchar *const colorimetries[] = { "bt709", PQ, HLG, "bt2020", P3,
  ADOBE };

/* RGB takes only the primaries and the transfer. */
static GstVideoInfo
labelled (GstVideoFormat format, gint width, gint height, const gchar *name)
{
  GstVideoInfo info = video_info (format, width, height);

  g_assert_true (gst_video_colorimetry_from_string (&info.colorimetry, name));
  if (GST_VIDEO_INFO_IS_RGB (&info)) {
    info.colorimetry.matrix = GST_VIDEO_COLOR_MATRIX_RGB;
    info.colorimetry.range = GST_VIDEO_COLOR_RANGE_0_255;
  }
  return info;
}

/* Every grey of ten bits, in two rows. */
static Picture *
new_ramp (const gchar *colorimetry)
{
  GstVideoInfo info =
      labelled (GST_VIDEO_FORMAT_P010_10LE, 1024, 2, colorimetry);
  Picture *ramp = picture_new (&info);

  FOR_EACH_SAMPLE (ramp)
    AT (ramp, c, x, y) = c ? 512 : x;
  return ramp;
}

/* Next to the edge of a gamut, the root magnifies the least error in a filter.
 * These colours keep away from there. */
static Picture *
new_pale_noise (const GstVideoInfo *info)
{
  Picture *picture = picture_new_noise (info, FALSE);
  gdouble grey = g_test_rand_double_range (0.3, 0.65);

  FOR_EACH_SAMPLE (picture) {
    gdouble middle = c && GST_VIDEO_INFO_IS_YUV (info) ? 0.49 : grey;

    if (c != GST_VIDEO_COMP_A)
      AT (picture, c, x, y) = round (
          middle * picture_max (picture, c) + AT (picture, c, x, y) / 40);
  }
  return picture;
}

TEST (light, random_colours_match_the_model, ON_ALL)
{
  static const gdouble peaks[] = { 0, 0, 100, 203, 650, 4000, 10000 };
  const guint n = G_N_ELEMENTS (colorimetries);

  for (guint i = 0; i < n * n; i++) {
    GstVideoInfo in = labelled (
                     GST_VIDEO_FORMAT_Y444_10LE, 64, 64, colorimetries[i / n]),
                 out = labelled (
                     GST_VIDEO_FORMAT_RGBA64_LE, 64, 64, colorimetries[i % n]);
    Recipe recipe = RECIPE (.source_peak = random_item (peaks));
    g_autoptr (Picture) input = picture_new_noise (&in, FALSE),
                        result = render (input, &recipe, &out, ""),
                        expected = oracle_warp (input, &recipe, &out);
    guint misses = 0;

    g_info ("%s to %s", colorimetries[i / n], colorimetries[i % n]);
    FOR_EACH_SAMPLE (expected)
      misses +=
          fabs (AT (result, c, x, y) - AT (expected, c, x, y)) > 257 / 2.0;
    g_assert_cmpuint (misses, <=, 64 * 64 / 1000);
    assert_pictures_near (result, expected, 3);
  }
}

/* FFmpeg 5.1's zscale gives these for R'G'B' of 16 bits, by
 *   zscale=tin=A:pin=B:t=C:p=D:npl=203:agamma=0 */
TEST (light, the_model_agrees_with_zscale, ON_CPU)
{
  static const struct
  {
    const gchar *from, *to;
    gdouble given[3], expected[3];
  } cases[] = {
    { "bt709", PQ, { 65535, 65535, 65535 }, { 38055, 38055, 38055 } },
    { "bt709", PQ, { 50000, 20000, 3000 }, { 31018, 22848, 13815 } },
    { "bt2020", "bt709", { 40000, 35000, 20000 }, { 43458, 34397, 16581 } },
    { P3, "bt709", { 25000, 30000, 50000 }, { 23664, 30186, 51459 } },
    { HLG, PQ, { 10000, 10000, 10000 }, { 13891, 13891, 13891 } },
    { HLG, PQ, { 49151, 49151, 49151 }, { 38060, 38060, 38060 } },
    { PQ, HLG, { 20000, 20000, 20000 }, { 17148, 17148, 17148 } },
    { PQ, HLG, { 45000, 45000, 45000 }, { 59490, 59490, 59490 } },
  };

  for (guint i = 0; i < G_N_ELEMENTS (cases); i++) {
    GstVideoInfo from =
                     labelled (GST_VIDEO_FORMAT_RGBA64_LE, 1, 1, cases[i].from),
                 to = labelled (GST_VIDEO_FORMAT_RGBA64_LE, 1, 1, cases[i].to);
    gdouble codes[4] = { 0 };

    memcpy (codes, cases[i].given, sizeof cases[i].given);
    convert_codes (&from, &to, 0, codes);
    for (gint c = 0; c < 3; c++)
      g_assert_cmpfloat_with_epsilon (codes[c], cases[i].expected[c], 3);
  }
}

TEST (light, greys_stay_grey_and_a_ramp_never_falls, ON_ALL)
{
  const guint n = G_N_ELEMENTS (colorimetries);

  for (guint i = 0; i < n * n; i++) {
    GstVideoInfo out =
        labelled (GST_VIDEO_FORMAT_Y444_12LE, 1024, 2, colorimetries[i % n]);
    Recipe recipe = RECIPE (.source_peak = i % 4 ? 0 : random_int (1, 10000));
    g_autoptr (Picture) ramp = new_ramp (colorimetries[i / n]),
                        result = render (ramp, &recipe, &out, ""),
                        expected = oracle_warp (ramp, &recipe, &out);

    g_info ("%s to %s", colorimetries[i / n], colorimetries[i % n]);
    assert_pictures_near (result, expected, 0.5);
    g_assert_cmpfloat (AT (result, 0, 64, 0), ==, 256);
    FOR_EACH_SAMPLE (result) {
      if (c)
        g_assert_cmpfloat (AT (result, c, x, y), ==, 2048);
      else if (x)
        g_assert_cmpfloat (AT (result, c, x, y), >=, AT (result, c, x - 1, y));
    }
  }
}

/* So grey and alpha formats get HDR labels too. */
TEST (light, every_reader_and_writer_converts_under_any_geometry, ON_ALL)
{
  for (const GstVideoFormat *format = template_formats (FALSE); *format;
       format++) {
    for (gint i = 0; i < rounds (2); i++) {
      gint from = random_int (1, 5), to = g_test_rand_bit () ? 0 : from % 5 + 1,
           width = random_int (24, 60), height = random_int (24, 60);
      GstVideoInfo in = labelled (i % 2 ? *format : random_format (FALSE),
                       width, height, colorimetries[from]),
                   out = labelled (i % 2 ? random_format (FALSE) : *format,
                       height, width, colorimetries[to]);
      g_autoptr (Picture) input = new_pale_noise (&in);
      Recipe recipe = random_int (0, 2)
          ? random_recipe ()
          : RECIPE (.direction = random_int (0, 7));

      assert_renders_right (input, &recipe, &out, 1);
    }
  }
}

TEST (light, the_background_keeps_its_colour, ON_ALL)
{
  GstVideoInfo srgb = video_info (GST_VIDEO_FORMAT_RGB, 1, 1);

  for (guint i = 0; i < G_N_ELEMENTS (colorimetries); i++) {
    GstVideoInfo info =
        labelled (GST_VIDEO_FORMAT_Y444_10LE, 16, 16, colorimetries[i]);
    g_autoptr (Picture) input = picture_new_noise (&info, FALSE),
                        result =
                            rotate (input, "angle=45 background=0xffe02080");
    gdouble codes[4] = { 0xe0, 0x20, 0x80 };

    convert_codes (&srgb, &info, 0, codes);
    for (gint c = 0; c < 3; c++)
      g_assert_cmpfloat_with_epsilon (AT (result, c, 0, 0), codes[c], 0.51);
  }
}

/* Runs a ramp whose caps have `fields` too. */
static void
check_peak (
    Rig *rig, const gchar *colorimetry, const gchar *fields, gdouble peak)
{
  g_autoptr (Picture) ramp = new_ramp (colorimetry), result = NULL,
                      expected = NULL;
  g_autofree gchar *caps = g_strconcat (
      "video/x-raw,format=P010_10LE,width=1024,height=2,colorimetry=",
      colorimetry, fields, NULL);

  g_info ("%s", caps);
  gst_harness_set_src_caps_str (rig->harness, caps);
  result = rig_run_buffer (rig, picture_to_buffer (ramp));
  expected = oracle_warp (ramp, &RECIPE (.source_peak = peak), &result->info);
  assert_pictures_near (result, expected, 1);
}

/* One element takes them all, so the caps also change in mid-stream. */
TEST (light, the_peak_is_the_least_that_can_be_true, ON_ALL)
{
  g_autoptr (Rig) rig = rig_new ("cudarotate");

  gst_harness_set_sink_caps_str (rig->harness, "video/x-raw,format=RGB");
  check_peak (rig, PQ, "", 1000);
  check_peak (rig, PQ, MASTERING (4000), 4000);
  check_peak (rig, PQ, MASTERING (4000) MAX_CLL (600), 600);
  check_peak (rig, "bt709", MASTERING (4000), 0);
  check_peak (rig, PQ, MASTERING (500) MAX_CLL (2000), 500);
  check_peak (rig, PQ, MASTERING (1) MAX_CLL (2000), 2000);
  check_peak (rig, PQ, MASTERING (4000) MAX_CLL (0), 4000);
  check_peak (rig, PQ, MASTERING (20000) MAX_CLL (65535), 1000);
  check_peak (rig, PQ, MAX_CLL (120), 203);
  check_peak (rig, PQ, ",content-light-level=7,mastering-display-info=x", 1000);
  check_peak (rig, HLG, MASTERING (4000), 1000);

  rig_set (rig, "source-peak", "300");
  check_peak (rig, HLG, MASTERING (4000), 300);
  check_peak (rig, PQ, MASTERING (4000), 300);
  rig_set (rig, "source-peak", "0");
  check_peak (rig, PQ, MASTERING (4000), 4000);
}

TEST (light, a_tensor_is_sdr, ON_ALL)
{
  for (guint i = 0; i < G_N_ELEMENTS (colorimetries); i++) {
    GstVideoInfo in = labelled (
                     GST_VIDEO_FORMAT_P010_10LE, 40, 30, colorimetries[i]),
                 rgb = video_info (GST_VIDEO_FORMAT_RGB, 20, 15);
    g_autoptr (Rig) rig = rig_new (
        "cudatensor scale=1 width=20 height=15 canvas=stretch source-peak=600");
    g_autoptr (Picture)
        input = new_pale_noise (&in),
        expected = oracle_warp (input,
            &RECIPE (.tensor = TRUE, .canvas = "stretch", .source_peak = 600),
            &rgb);
    g_autoptr (GstBuffer) output = NULL;
    gfloat values[3][15][20];

    rig_set_input (rig, &in);
    output = rig_process (rig, picture_to_buffer (input));
    gst_buffer_extract (output, 0, values, sizeof values);
    FOR_EACH_SAMPLE (expected)
      g_assert_cmpfloat_with_epsilon (
          values[c][y][x], AT (expected, c, x, y), 0.5);
  }
}
