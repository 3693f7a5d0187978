/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Which format, colorimetry and chroma site the output gets. */
#include "support/elements.h"

#define SD ",width=64,height=48"
#define HD ",width=16,height=720"

static Rig *
rig_before (const gchar *properties, const gchar *downstream)
{
  Rig *rig = rig_new ("cudarotate %s", properties);

  gst_harness_set_sink_caps_str (rig->harness, downstream);
  return rig;
}

static void
check (const gchar *properties, const gchar *input, const gchar *downstream,
    const gchar *expected)
{
  g_autoptr (Rig) rig = rig_before (properties, downstream);

  gst_buffer_unref (rig_check_caps (rig, input, expected));
}

TEST (colorcaps, the_format_that_loses_least_wins, ON_ALL)
{
  static const gchar *const cases[][3] = {
    { "I420", "RGBA,NV12,I420", "I420" },
    { "I420", "RGBA,Y444,P010_10LE,NV12", "NV12" },
    { "YUY2", "I420,RGB,Y42B", "Y42B" },
    { "YUY2", "I420,RGB", "RGB" },
    { "P010_10LE", "NV12,RGBA,Y444_16LE", "Y444_16LE" },
    { "Y444_12LE", "Y444,P010_10LE", "P010_10LE" },
    { "RGBA", "RGB,RGB10A2_LE,A420", "A420" },
    { "RGBA", "AYUV,RGBA64_LE,BGRA", "BGRA" },
    { "RGBA64_LE", "GRAY16_LE,I420", "I420" },
    { "GRAY8", "RGB,GRAY16_LE", "GRAY16_LE" },
  };

  for (guint i = 0; i < G_N_ELEMENTS (cases); i++) {
    g_autofree gchar *input = g_strdup_printf ("format=%s" SD, cases[i][0]),
                     *listed = g_strdup_printf (
                         "video/x-raw,format={%s}", cases[i][1]),
                     *expected = g_strdup_printf ("format=%s", cases[i][2]);
    g_autoptr (GString) apart = g_string_new (cases[i][1]);

    g_string_replace (apart, ",", ";video/x-raw,format=", 0);
    g_string_prepend (apart, "video/x-raw,format=");
    check ("", input, listed, expected);
    check ("angle=3", input, apart->str, expected);
  }
}

TEST (colorcaps, scaling_comes_before_converting, ON_ALL)
{
  check ("canvas=fit", "format=I420" SD,
      "video/x-raw,format=NV12;video/x-raw,format=I420,width=32,height=32",
      "format=I420,width=32");
}

TEST (colorcaps, branches_of_one_source_each_get_their_format, ON_ALL)
{
  assert_pipeline_ends (pipeline_new (
      "videotestsrc num-buffers=2 ! video/x-raw" SD " ! tee name=t "
      "t. ! queue ! cudarotate @ ! video/x-raw,format=NV12 ! fakesink "
      "t. ! queue ! cudarotate @ ! video/x-raw,format=RGBA ! fakesink"));
}

TEST (colorcaps, the_outputs_format_decides_on_even_sizes, ON_ALL)
{
  check ("angle=7 canvas=crop", "format=RGB" SD, "video/x-raw,format=NV12",
      "width=54,height=40");
  check ("angle=7 canvas=crop", "format=NV12" SD, "video/x-raw,format=RGB",
      "width=55,height=41");
}

TEST (colorcaps, colorimetry_is_the_inputs_or_the_default, ON_ALL)
{
  check ("", "format=I420,colorimetry=bt709" SD, "video/x-raw,format=NV12",
      "colorimetry=bt709");
  check ("", "format=I420,colorimetry=1:4:0:0" SD, "video/x-raw,format=YUY2",
      "colorimetry=1:4:0:0");
  check ("", "format=I420,colorimetry=bt709" SD, "video/x-raw,format=RGB",
      "colorimetry=sRGB");
  check ("", "format=RGB,colorimetry=sRGB" SD, "video/x-raw,format=NV12",
      "colorimetry=bt601");
  check ("", "format=RGB" HD, "video/x-raw,format=NV12", "colorimetry=bt709");
  check ("video-direction=90r", "format=RGB" HD, "video/x-raw,format=NV12",
      "colorimetry=bt601");
  check ("video-direction=90r", "format=I420" HD, "video/x-raw,format=NV12",
      "colorimetry=bt709");
  check ("", "format=I420,colorimetry=bt601" SD,
      "video/x-raw,colorimetry={bt2100-pq,sRGB,bt709}",
      "format=I420,colorimetry=bt709");
}

static guint
count_warnings (const gchar *properties, const gchar *input,
    const gchar *downstream, const gchar *words)
{
  g_autoptr (Rig) rig = rig_before (properties, downstream);

  for (gint i = 0; i < 3; i++)
    gst_buffer_unref (rig_process (rig, rig_start (rig, input)));
  return count_messages (rig->bus, GST_MESSAGE_WARNING, words);
}

TEST (colorcaps, eight_bits_get_sdr_unless_they_are_repacked, ON_ALL)
{
  static const gchar *const cases[][3] = {
    { "P010_10LE,colorimetry=bt2100-pq", "format=RGB10A2_LE", "1:1:14:7" },
    { "P010_10LE,colorimetry=bt2100-pq", "format=Y444_12LE", "bt2100-pq" },
    { "P010_10LE,colorimetry=bt2100-pq", "format=RGBA", "sRGB" },
    { "P010_10LE,colorimetry=bt2100-hlg", "format=NV12", "bt709" },
    { "P010_10LE,colorimetry=bt2020", "format=NV12", "bt709" },
    { "NV12,colorimetry=bt2100-hlg", "format=I420", "bt2100-hlg" },
    { "NV12,colorimetry=bt2100-hlg", "format=YUY2", "bt709" },
    { "RGBA,colorimetry=1:1:7:11", "format=BGR", "1:1:7:11" },
    { "RGBA,colorimetry=1:1:7:11", "format=NV12", "bt709" },
    { "P010_10LE,colorimetry=bt2100-hlg", "format=NV12,colorimetry=bt2100-hlg",
        "bt2100-hlg" },
    { "P010_10LE,colorimetry=bt2100-pq",
        "format=NV12,colorimetry={bt2100-pq,bt2020,bt601}", "bt601" },
    { "P010_10LE,colorimetry=bt2100-pq",
        "format=I420_10LE,colorimetry=bt709;video/x-raw,format=I420_10LE",
        "bt2100-pq" },
  };

  for (guint i = 0; i < G_N_ELEMENTS (cases); i++) {
    g_autofree gchar *input = g_strdup_printf ("format=%s" SD, cases[i][0]),
                     *taken = g_strconcat ("video/x-raw,", cases[i][1], NULL),
                     *expected =
                         g_strconcat ("colorimetry=", cases[i][2], NULL);

    check ("", input, taken, expected);
    g_assert_cmpuint (count_warnings ("", input, taken, ""), ==, 0);
  }
}

TEST (colorcaps, hdr_fields_stay_with_the_light_that_they_describe, ON_ALL)
{
  static const gchar *const downstreams[] = { "video/x-raw,format=I420_10LE",
    "video/x-raw,format=NV12", "video/x-raw,colorimetry=bt709",
    "video/x-raw,colorimetry=bt2100-hlg" };

  for (guint i = 0; i < G_N_ELEMENTS (downstreams); i++) {
    g_autoptr (Rig) rig = rig_before ("", downstreams[i]);
    g_autoptr (GstBuffer) output = rig_process (rig,
        rig_start (rig,
            "format=P010_10LE,colorimetry=bt2100-pq,content-light-level="
            "(string)900:200,mastering-display-info=(string)1:1:1:1:1:1:1:1:"
            "10000000:1" SD));
    g_autoptr (GstCaps) caps = gst_pad_get_current_caps (rig->harness->sinkpad);
    GstVideoMasteringDisplayInfo display;
    GstVideoContentLightLevel level;

    g_assert_cmpint (
        gst_video_mastering_display_info_from_caps (&display, caps), ==, !i);
    g_assert_cmpint (
        gst_video_content_light_level_from_caps (&level, caps), ==, !i);
  }
}

TEST (colorcaps, passthrough_leaves_the_caps_alone, ON_ALL)
{
  static const gchar *const inputs[] = { "format=I420" SD, "format=NV12" HD,
    "format=YUY2,colorimetry=bt709" HD, "format=I420,chroma-site=mpeg2" SD,
    "format=NV12,colorimetry=1:0:0:0" SD, "format=GRAY8" HD, "format=RGB" SD };

  for (guint i = 0; i < G_N_ELEMENTS (inputs); i++) {
    g_autoptr (Rig) rig = rig_new ("cudarotate");
    g_autofree gchar *fields = g_strconcat (inputs[i], ",framerate=30/1", NULL);
    g_autoptr (GstBuffer) input = rig_start (rig, fields),
                          output = rig_process (rig, gst_buffer_ref (input));
    g_autoptr (GstCaps) in = gst_pad_get_current_caps (rig->harness->srcpad),
                        out = gst_pad_get_current_caps (rig->harness->sinkpad);

    g_assert_true (output == input);
    g_assert_true (gst_caps_is_strictly_equal (in, out));
  }
}

static guint8
first_byte (
    const gchar *properties, const gchar *input, const gchar *downstream)
{
  g_autoptr (Rig) rig = rig_before (properties, downstream);
  GstBuffer *frame = rig_start (rig, input);
  g_autoptr (GstBuffer) output = NULL;
  gsize plane = gst_buffer_get_size (frame) / 3;
  guint8 byte;

  gst_buffer_memset (frame, 0, 16, plane);
  gst_buffer_memset (frame, plane, 128, 2 * plane);
  output = rig_process (rig, frame);
  gst_buffer_extract (output, 0, &byte, 1);
  return byte;
}

TEST (colorcaps, a_range_stands_without_a_matrix, ON_ALL)
{
  const gchar *full = "format=Y444,colorimetry=1:0:0:0" SD;

  g_assert_cmpuint (first_byte ("", full, "video/x-raw,format=RGB"), ==, 16);
  g_assert_cmpuint (first_byte ("angle=45", full, "video/x-raw"), ==, 0);
  g_assert_cmpuint (first_byte ("", "format=Y444,colorimetry=2:0:0:0" SD,
                        "video/x-raw,format=RGB"),
      ==, 0);
  g_assert_cmpuint (first_byte ("", "format=Y444,colorimetry=0:0:0:0" SD,
                        "video/x-raw,format=RGB"),
      ==, 0);
}

static Picture *
run_noise (const gchar *properties, const gchar *fields,
    const gchar *downstream, const gchar *expected, Picture **noise)
{
  g_autoptr (Rig) rig = rig_before (properties, downstream);
  g_autoptr (GstCaps) caps = NULL;
  GstVideoInfo info;

  gst_buffer_unref (rig_check_caps (rig, fields, expected));
  caps = gst_pad_get_current_caps (rig->harness->srcpad);
  gst_video_info_from_caps (&info, caps);
  g_clear_pointer (noise, picture_free);
  *noise = picture_new_seeded_noise (&info, FALSE, 1);
  return rig_run (rig, *noise);
}

TEST (colorcaps, a_site_stands_without_colorimetry, ON_ALL)
{
  g_autoptr (Picture)
      noise = NULL,
      alone = run_noise ("angle=20", "format=I420,chroma-site=mpeg2" SD,
          "video/x-raw", "chroma-site=mpeg2", &noise),
      stated = run_noise ("angle=20",
          "format=I420,chroma-site=mpeg2,colorimetry=bt601" SD, "video/x-raw",
          "chroma-site=mpeg2", &noise);

  assert_pictures_equal (alone, stated);
}

TEST (colorcaps, a_lossless_turn_permutes_and_names_the_new_site, ON_ALL)
{
  static const struct
  {
    GstVideoOrientationMethod direction;
    const gchar *input, *downstream, *site;
  } cases[] = {
    { GST_VIDEO_ORIENTATION_90R, "chroma-site=mpeg2" SD, "video/x-raw",
        "v-cosited" },
    { GST_VIDEO_ORIENTATION_90R, "chroma-site=mpeg2" SD,
        "video/x-raw,format=NV12", "v-cosited" },
    { GST_VIDEO_ORIENTATION_90R, "chroma-site=mpeg2" SD,
        "video/x-raw,chroma-site=mpeg2", "mpeg2" },
    { GST_VIDEO_ORIENTATION_UL_LR, "chroma-site=mpeg2" SD, "video/x-raw",
        "v-cosited" },
    { GST_VIDEO_ORIENTATION_90L, "chroma-site=v-cosited" SD, "video/x-raw",
        "mpeg2" },
    { GST_VIDEO_ORIENTATION_90L, "chroma-site=mpeg2" SD, "video/x-raw",
        "mpeg2" },
    { GST_VIDEO_ORIENTATION_90L, "chroma-site=mpeg2,width=63,height=48",
        "video/x-raw", "v-cosited" },
    { GST_VIDEO_ORIENTATION_VERT, "chroma-site=mpeg2" SD, "video/x-raw",
        "mpeg2" },
    { GST_VIDEO_ORIENTATION_90R, "chroma-site=jpeg" SD, "video/x-raw", "jpeg" },
    { GST_VIDEO_ORIENTATION_90R, "colorimetry=1:0:0:0,chroma-site=jpeg" HD,
        "video/x-raw", "jpeg" },
  };

  for (guint i = 0; i < G_N_ELEMENTS (cases); i++) {
    g_autofree gchar *properties = g_strdup_printf (
                         "video-direction=%d", cases[i].direction),
                     *input =
                         g_strconcat ("format=I420,", cases[i].input, NULL),
                     *site = g_strconcat ("chroma-site=", cases[i].site, NULL);
    g_autoptr (Picture) noise = NULL,
                        result = run_noise (properties, input,
                            cases[i].downstream, site, &noise),
                        expected = oracle_turn (noise, cases[i].direction);

    FOR_EACH_SAMPLE (expected)
      g_assert_cmpfloat (AT (result, c, x, y), ==, AT (expected, c, x, y));
  }
  check ("video-direction=90r angle=3", "format=I420,chroma-site=mpeg2" SD,
      "video/x-raw", "chroma-site=mpeg2");
}

TEST (colorcaps, premultiplied_colour_is_not_weighted_again, ON_ALL)
{
  g_autoptr (Rig) rig =
      rig_before ("canvas=stretch", "video/x-raw,width=1,height=1");
  GstBuffer *frame =
      rig_start (rig, "format=RGBA,width=2,height=1,premultiplied-alpha=true");
  g_autoptr (Picture) result = NULL;

  gst_buffer_fill (frame, 0, (guint8[]){ 200, 100, 0, 200, 0, 0, 0, 0 }, 8);
  result = rig_run_buffer (rig, frame);
  g_assert_cmpfloat (AT (result, 0, 0, 0), ==, 100);
  g_assert_cmpfloat (AT (result, 3, 0, 0), ==, 100);
}

TEST (colorcaps, premultiplied_colour_is_not_tone_mapped, ON_ALL)
{
  static const gchar description[] =
      "videotestsrc num-buffers=1 ! video/x-raw,format=RGBA ! capssetter "
      "caps=video/x-raw,premultiplied-alpha=true,colorimetry=1:1:14:7 ! "
      "cudarotate @ ! video/x-raw,format=%s,colorimetry=sRGB ! fakesink";

  assert_pipeline_fails (pipeline_new (description, "RGBA"), "*Premultiplied*");
  assert_pipeline_ends (pipeline_new (description, "RGBx"));
}
