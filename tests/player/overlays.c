/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* overlays=upright: what is offered, and where subtitles end up. */
#include "support/elements.h"

#define OVERLAY_API GST_VIDEO_OVERLAY_COMPOSITION_META_API_TYPE
#define WITH_OVERLAYS \
  "video/x-raw(memory:SystemMemory,meta:GstVideoOverlayComposition)"

static const GstVideoRectangle subtitle = { 16, 24, 32, 4 };

static GstBuffer *
add_subtitle (GstBuffer *frame, guint32 argb)
{
  g_autoptr (GstBuffer) pixels = gst_buffer_new_and_alloc (4 * 32 * 4);
  g_autoptr (GstVideoOverlayComposition) composition = NULL;
  g_autoptr (GstVideoOverlayRectangle) rectangle = NULL;

  for (gint i = 0; i < 32 * 4; i++)
    gst_buffer_fill (pixels, 4 * i, &argb, 4);
  gst_buffer_add_video_meta (pixels, GST_VIDEO_FRAME_FLAG_NONE,
      GST_VIDEO_OVERLAY_COMPOSITION_FORMAT_RGB, 32, 4);
  rectangle = gst_video_overlay_rectangle_new_raw (pixels, subtitle.x,
      subtitle.y, subtitle.w, subtitle.h, GST_VIDEO_OVERLAY_FORMAT_FLAG_NONE);
  composition = gst_video_overlay_composition_new (rectangle);
  gst_buffer_add_video_overlay_composition_meta (frame, composition);
  return frame;
}

/* In 32x64, at half its size: centred, and as near the bottom as it was. */
static const GstVideoRectangle turned = { 8, 60, 16, 2 };

TEST (overlays, only_upright_offers_composition_upstream, ON_ALL)
{
  for (gint i = 0; i < 4; i++) {
    g_autoptr (Rig) rig = rig_new ("cudarotate overlays=%s video-direction=%s",
        i % 2 ? "upright" : "picture", i / 2 ? "90r" : "identity");
    g_autoptr (GstCaps) wanted = gst_caps_from_string (
        WITH_OVERLAYS ",format=I420,width=64,height=32,framerate=30/1");
    g_autoptr (GstCaps) offered =
        gst_pad_peer_query_caps (rig->harness->srcpad, wanted);
    g_autoptr (GstQuery) query = gst_query_new_allocation (wanted, FALSE);

    gst_harness_set_sink_caps_str (rig->harness, "video/x-raw");
    g_assert_cmpint (!gst_caps_is_empty (offered), ==, i % 2);
    g_assert_cmpint (
        gst_pad_peer_query_accept_caps (rig->harness->srcpad, wanted), ==,
        i % 2);
    gst_buffer_unref (
        rig_check_caps (rig, "format=I420,width=64,height=32", "format=I420"));
    gst_pad_peer_query (rig->harness->srcpad, query);
    g_assert_cmpint (
        gst_query_find_allocation_meta (query, OVERLAY_API, NULL), ==, i % 2);
  }
}

TEST (overlays, a_sink_that_draws_them_gets_them_level, ON_ALL)
{
  g_autoptr (Rig) rig =
      rig_new ("cudarotate overlays=upright video-direction=90r angle=5");
  g_autoptr (GstBuffer) output = NULL;
  g_autoptr (GstCaps) caps = NULL;
  GstVideoOverlayCompositionMeta *meta;
  GstVideoRectangle box;

  gst_harness_set_sink_caps_str (rig->harness, WITH_OVERLAYS ";video/x-raw");
  gst_harness_add_propose_allocation_meta (rig->harness, OVERLAY_API, NULL);
  gst_harness_set_src_caps_str (
      rig->harness, WITH_OVERLAYS ",format=GRAY8,width=64,height=32");
  output = rig_process (rig,
      add_subtitle (
          gst_buffer_new_wrapped (g_malloc0 (64 * 32), 64 * 32), 0xffffffff));
  caps = gst_pad_get_current_caps (rig->harness->sinkpad);
  g_assert_true (gst_caps_features_contains (gst_caps_get_features (caps, 0),
      GST_CAPS_FEATURE_META_GST_VIDEO_OVERLAY_COMPOSITION));
  meta = gst_buffer_get_video_overlay_composition_meta (output);
  gst_video_overlay_rectangle_get_render_rectangle (
      gst_video_overlay_composition_get_rectangle (meta->overlay, 0), &box.x,
      &box.y, (guint *) &box.w, (guint *) &box.h);
  g_assert_cmpmem (&box, sizeof box, &turned, sizeof turned);
  g_assert_cmpint (
      gst_buffer_memcmp (output, 60 * 32 + 12, "\0\0\0", 4), ==, 0);
}

TEST (overlays, otherwise_they_are_blended_in_the_colours_of_the_output, ON_ALL)
{
  static const gchar *const colorimetries[] = { "bt601", "bt709", "1:4:7:1",
    "bt2100-pq", "bt2100-hlg" };

  for (gint round = 0; round < rounds (40); round++) {
    const gboolean turns = g_test_rand_bit ();
    const GstVideoRectangle box = turns ? turned : subtitle;
    const guint32 color = g_test_rand_int () | 0xff000000;
    GstVideoInfo info = video_info (random_format (FALSE), 64, 32);
    g_autoptr (Rig) rig = rig_new (
        "cudarotate overlays=upright method=%s", turns ? "clockwise" : "none");
    g_autoptr (Picture) in = NULL, expected = NULL, ink = NULL, out = NULL;
    g_autoptr (GstBuffer) output = NULL;

    if (GST_VIDEO_INFO_IS_YUV (&info))
      gst_video_colorimetry_from_string (
          &info.colorimetry, random_item (colorimetries));
    in = picture_new_noise (&info, TRUE);
    expected = rotate (in, "method=%s", turns ? "clockwise" : "none");
    ink = rotate (in, "zoom=0.1 background=%u", color);
    FOR_EACH_SAMPLE (expected) {
      const gint left = x << info.finfo->w_sub[c],
                 top = y << info.finfo->h_sub[c];

      if (left >= box.x && left < box.x + box.w && top >= box.y &&
          top < box.y + box.h)
        AT (expected, c, x, y) = AT (ink, c, 0, 0);
    }
    rig_set_input (rig, &info);
    output = rig_process (rig, add_subtitle (picture_to_buffer (in), color));
    g_assert_null (gst_buffer_get_video_overlay_composition_meta (output));
    out = picture_read (output, &expected->info);
    assert_pictures_equal (out, expected);
  }
}

TEST (overlays, a_translucent_one_leaves_a_shared_input_alone, ON_ALL)
{
  g_autoptr (Rig) rig = rig_new ("cudarotate overlays=upright");
  g_autoptr (GstBuffer) input = add_subtitle (
      rig_start (rig, "format=GRAY8,width=64,height=32"), 0x80ffffff);
  g_autoptr (Picture) out = rig_run_buffer (rig, gst_buffer_ref (input)),
                      in = picture_read (input, &out->info);

  g_assert_cmpfloat (AT (out, 0, 20, 25), ==, 128);
  g_assert_cmpfloat (AT (in, 0, 20, 25), ==, 0);
}
