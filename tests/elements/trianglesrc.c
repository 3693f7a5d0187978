/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* cudatrianglesrc. */
#include <gst/app/gstappsink.h>
#include <math.h>

#include "cpu/philox.h"
#include "support/rig.h"

static GPtrArray *
draw (const gchar *properties, const gchar *caps)
{
  return pipeline_collect (pipeline_new (
      "cudatrianglesrc @ %s ! %s ! appsink name=sink", properties, caps));
}

/* The first is the known answer that Random123 publishes for Philox 4x32-10.
 * With CUDA, equal frames hold every triangle's numbers to cuRAND's own. */
TEST (trianglesrc, philox_gives_the_published_numbers, ON_CPU)
{
  static const guint32 expected[] = { 0x6627e8d5, 0xe169c58d, 0xbc57ac4c,
    0x9b00dbd8 };
  guint32 numbers[4];

  cr_philox (0, 0, 0, numbers);
  g_assert_cmpmem (numbers, sizeof numbers, expected, sizeof expected);
}

/* By the manual. Pixels close to an edge become NaN. */
static void
paint_triangle (Picture *picture, guint32 seed, guint32 index, gdouble seconds)
{
  gdouble aspect = (gdouble) picture->info.par_n / picture->info.par_d;
  gdouble side = MIN (picture->info.width * aspect, picture->info.height);
  gdouble near = 0.25 * MAX (aspect, 1), unit[8];
  guint32 numbers[8];

  cr_philox (seed, index, 0, numbers);
  cr_philox (seed, index, 1, numbers + 4);
  for (gint i = 0; i < 8; i++)
    unit[i] = numbers[i] / 4294967296.0;

  gdouble radius = side * (1 + 3 * unit[2]) / 16,
          opacity = (64 + floor (128 * unit[6])) / 256;
  gdouble turns = unit[3] +
      floor ((gint32) numbers[4] / 1048576.0) * seconds * 1e6 / 4294967296.0;

  FOR_EACH_SAMPLE (picture) {
    gdouble depth = INFINITY;

    /* Each edge lies half the radius from the centre, opposite a corner. */
    for (gint k = 0; k < 3; k++) {
      gdouble angle = 2 * G_PI * (turns + k / 3.0);

      depth = MIN (depth,
          radius / 2 +
              (x + 0.5 - unit[0] * picture->info.width) * aspect * cos (angle) +
              (y + 0.5 - unit[1] * picture->info.height) * sin (angle));
    }
    if (depth > -near)
      AT (picture, c, x, y) += depth < near
          ? NAN
          : ((numbers[5] >> 8 * c & 255) - AT (picture, c, x, y)) * opacity;
  }
}

static void
assert_matches_reference (const gchar *caps)
{
  g_autoptr (GPtrArray) frames = draw ("num-buffers=3 seed=77 count=30", caps);

  for (guint i = 0; i < frames->len; i++) {
    g_autoptr (Picture) frame = sample_picture (frames->pdata[i]),
                        expected = picture_new_solid (
                            &frame->info, (gdouble[]){ 0x18, 0x20, 0x30 });

    for (guint32 index = 0; index < 30; index++)
      paint_triangle (expected, 77, index, i / 2.0);
    assert_pictures_near (frame, expected, 2);
  }
}

#define TWICE_A_SECOND "video/x-raw,format=RGB,framerate=2/1,"

TEST (trianglesrc, frames_match_a_float_reference, ON_ALL)
{
  assert_matches_reference (TWICE_A_SECOND "width=301,height=170");
}

TEST (trianglesrc, shapes_stay_true_on_oblong_pixels, ON_ALL)
{
  g_autoptr (GPtrArray) frames = draw ("num-buffers=1 count=0 marker=true",
      TWICE_A_SECOND "width=80,height=160,pixel-aspect-ratio=2/1");
  g_autoptr (Picture) frame = sample_picture (frames->pdata[0]);

  /* The shaft is 20 rows wide as shown, and 120 rows from end to tip. */
  for (gint x = 0; x < 80; x++)
    g_assert_cmpint (AT (frame, 0, x, 100) == 255, ==, x >= 35 && x < 45);
  for (gint y = 0; y < 160; y++)
    g_assert_cmpint (AT (frame, 0, 35, y) == 255, ==, y >= 21 && y < 140);

  assert_matches_reference (
      TWICE_A_SECOND "width=160,height=170,pixel-aspect-ratio=16/11");
  assert_matches_reference (
      TWICE_A_SECOND "width=301,height=170,pixel-aspect-ratio=1/3");
}

TEST (trianglesrc, the_gpu_draws_the_cpus_frames, ON_CUDA)
{
  for (gint i = 0; i < rounds (12); i++) {
    gint width = random_int (1, 300), height = random_int (1, 100),
         count = i % 4 ? 100 : 600;
    g_autofree gchar *properties =
        g_strdup_printf ("num-buffers=2 marker=true count=%d seed=%u", count,
            (guint) g_test_rand_int ());
    g_autofree gchar *fields =
        g_strdup_printf ("format=%s,width=%d,height=%d,pixel-aspect-ratio=%s",
            (const gchar *[]){ "RGBA", "RGB", "NV12" }[i % 3], width, height,
            (const gchar *[]){
                "1/1", "4/3", "1/1", "2147483647/1", "1/2147483647" }[i % 5]);
    g_autoptr (GPtrArray) expected = pipeline_collect (pipeline_new (
        "cudatrianglesrc backend=cpu %s ! video/x-raw,%s ! appsink name=sink",
        properties, fields));
    g_autofree gchar *caps =
        g_strdup_printf ("%s,%s", i % 2 ? CUDA_CAPS : "video/x-raw", fields);
    g_autoptr (GPtrArray) frames = draw (properties, caps);

    assert_same_frames (frames, expected);
  }
}

TEST (trianglesrc, all_formats_show_the_same_picture, ON_ALL)
{
  g_autoptr (GPtrArray) rgb =
      draw ("num-buffers=1", "video/x-raw,format=RGB,width=128,height=96");
  g_autoptr (GPtrArray) rgba =
      draw ("num-buffers=1", "video/x-raw,format=RGBA,width=128,height=96");
  g_autoptr (GPtrArray) nv12 = draw ("num-buffers=1",
      "video/"
      "x-raw,format=NV12,width=128,height=96,colorimetry=bt709,chroma-site="
      "jpeg");
  g_autoptr (Picture) plain = sample_picture (rgb->pdata[0]),
                      with_alpha = sample_picture (rgba->pdata[0]),
                      yuv = sample_picture (nv12->pdata[0]);

  FOR_EACH_SAMPLE (with_alpha)
    g_assert_cmpfloat (
        AT (with_alpha, c, x, y), ==, c < 3 ? AT (plain, c, x, y) : 255);
  FOR_EACH_SAMPLE (yuv) {
    static const gdouble bt709[3][4] = { { 0.1826, 0.6142, 0.0620, 16 },
      { -0.1006, -0.3386, 0.4392, 128 }, { 0.4392, -0.3989, -0.0403, 128 } };
    gdouble expected = bt709[c][3];

    for (gint k = 0; k < 12; k++)
      expected += bt709[c][k / 4] *
          (c ? AT (plain, k / 4, 2 * x + k % 2, 2 * y + k / 2 % 2)
             : AT (plain, k / 4, x, y)) /
          4;
    g_assert_cmpfloat_with_epsilon (AT (yuv, c, x, y), expected, 1.1);
  }
}

TEST (trianglesrc, the_marker_points_up_with_its_barb_on_the_right, ON_ALL)
{
  g_autoptr (GPtrArray) frames = draw ("num-buffers=1 count=0 marker=true",
      "video/x-raw,format=RGB,width=160,height=160");
  g_autoptr (Picture) frame = sample_picture (frames->pdata[0]);

  for (gint y = 40; y < 135; y++)
    g_assert_cmpfloat (AT (frame, 0, 80, y), ==, 255);
  g_assert_cmpfloat (AT (frame, 0, 105, 65), ==, 255);
  g_assert_cmpfloat (AT (frame, 0, 55, 65), ==, 0x18);
  g_assert_cmpfloat (AT (frame, 0, 105, 95), ==, 0x18);
}

TEST (trianglesrc, seeking_gives_the_frames_of_playing, ON_ALL)
{
  const gchar *caps = "video/x-raw,width=64,height=48,framerate=30000/1001";
  g_autoptr (GPtrArray) played = draw ("num-buffers=20", caps);
  g_autoptr (GstElement) pipeline =
      pipeline_new ("cudatrianglesrc @ ! %s ! appsink name=sink", caps);
  g_autoptr (GstElement) sink =
      gst_bin_get_by_name (GST_BIN (pipeline), "sink");

  gst_element_set_state (pipeline, GST_STATE_PAUSED);
  gst_element_get_state (pipeline, NULL, NULL, GST_CLOCK_TIME_NONE);
  for (gint frame = 19; frame > 0; frame -= 3) {
    GstBuffer *buffer = gst_sample_get_buffer (played->pdata[frame]);
    gint64 start = (gint64) GST_BUFFER_PTS (buffer),
           end = start + (gint64) GST_BUFFER_DURATION (buffer);
    g_autoptr (Picture) expected = sample_picture (played->pdata[frame]),
                        found = NULL;
    g_autoptr (GstSample) sample = NULL;

    g_assert_cmpuint (
        start, ==, gst_util_uint64_scale (frame, 1001 * GST_SECOND, 30000));
    g_assert_true (gst_element_seek (pipeline, frame % 2 ? 1 : -1,
        GST_FORMAT_TIME, GST_SEEK_FLAG_FLUSH, GST_SEEK_TYPE_SET,
        frame % 2 ? start : 0, GST_SEEK_TYPE_SET, end));
    sample = gst_app_sink_pull_preroll (GST_APP_SINK (sink));
    found = sample_picture (sample);
    assert_pictures_equal (found, expected);
  }
  gst_element_set_state (pipeline, GST_STATE_NULL);
}

TEST (
    trianglesrc, a_live_source_has_no_preroll_and_one_frame_of_latency, ON_ALL)
{
  g_autoptr (GstElement) pipeline = pipeline_new (
      "cudatrianglesrc @ is-live=true count=1 ! "
      "video/x-raw,width=16,height=16,framerate=50/1 ! appsink name=sink");
  g_autoptr (GstElement) sink =
      gst_bin_get_by_name (GST_BIN (pipeline), "sink");
  g_autoptr (GstQuery) query = gst_query_new_latency ();
  GstClockTime latency;
  gboolean live;

  g_assert_cmpint (gst_element_set_state (pipeline, GST_STATE_PAUSED), ==,
      GST_STATE_CHANGE_NO_PREROLL);
  gst_element_set_state (pipeline, GST_STATE_PLAYING);
  gst_sample_unref (gst_app_sink_pull_sample (GST_APP_SINK (sink)));
  g_assert_true (gst_pad_peer_query (sink->sinkpads->data, query));
  gst_query_parse_latency (query, &live, &latency, NULL);
  g_assert_true (live);
  g_assert_cmpuint (latency, ==, 20 * GST_MSECOND);
  gst_element_set_state (pipeline, GST_STATE_NULL);
}

TEST (trianglesrc, a_rate_of_zero_gives_one_picture, ON_ALL)
{
  g_autoptr (GPtrArray) frames =
      draw ("", "video/x-raw,width=16,height=16,framerate=0/1");

  g_assert_cmpuint (frames->len, ==, 1);
  assert_pipeline_fails (
      pipeline_new ("cudatrianglesrc @ ! video/x-raw,width=20000 ! fakesink"),
      "*16384*");
}

static void
assert_stops_soon (const gchar *properties, const gchar *caps)
{
  g_autoptr (GstElement) pipeline = pipeline_new (
      "cudatrianglesrc @ count=100000 %s ! %s ! fakesink", properties, caps);
  gint64 start;

  gst_element_set_state (pipeline, GST_STATE_PLAYING);
  g_usleep (G_USEC_PER_SEC / 2);
  start = g_get_monotonic_time ();
  gst_element_set_state (pipeline, GST_STATE_NULL);
  /* Wide enough for a loaded machine: the work in hand would take minutes. */
  g_assert_cmpint (g_get_monotonic_time () - start, <, 5 * G_TIME_SPAN_SECOND);
}

TEST (trianglesrc, stopping_abandons_a_slow_frame, ON_CPU)
{
  assert_stops_soon (
      "n-threads=1", "video/x-raw,format=NV12,width=8192,height=8192");
  assert_stops_soon (
      "n-threads=3", "video/x-raw,format=NV12,width=8192,height=8192");
}

TEST (trianglesrc, slow_frames_do_not_pile_up_on_the_gpu, ON_GPU)
{
  assert_stops_soon ("", CUDA_CAPS ",width=1920,height=1080");
}

TEST (trianglesrc, a_seek_in_mid_frame_gives_a_whole_one, ON_CPU)
{
  const gchar *caps = "video/x-raw,width=640,height=480";
  g_autoptr (GPtrArray) played = draw ("num-buffers=1 count=5", caps);
  g_autoptr (GstElement) pipeline = pipeline_new (
      "cudatrianglesrc @ name=it count=100000 ! %s ! appsink name=sink", caps);
  g_autoptr (GstElement)
      source = gst_bin_get_by_name (GST_BIN (pipeline), "it"),
      sink = gst_bin_get_by_name (GST_BIN (pipeline), "sink");
  g_autoptr (Picture) expected = sample_picture (played->pdata[0]),
                      found = NULL;
  g_autoptr (GstSample) sample = NULL;

  gst_element_set_state (pipeline, GST_STATE_PAUSED);
  g_usleep (G_USEC_PER_SEC / 20);
  g_object_set (source, "count", 5, NULL);
  g_assert_true (gst_element_seek_simple (
      source, GST_FORMAT_TIME, GST_SEEK_FLAG_FLUSH, 0));
  sample = gst_app_sink_pull_preroll (GST_APP_SINK (sink));
  found = sample_picture (sample);
  assert_pictures_equal (found, expected);
  gst_element_set_state (pipeline, GST_STATE_NULL);
}
