/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The sections that take samples from an appsink: the source, and quality. */
#include "bench.h"

#include <gst/app/gstappsink.h>
#include <math.h>

/* A pipeline that ends in an appsink. */
static GstElement *
play (const gchar *description)
{
  g_autoptr (GError) error = NULL;
  GstElement *pipeline = gst_parse_launch (description, &error);

  g_assert_no_error (error);
  gst_element_set_state (pipeline, GST_STATE_PLAYING);
  return gst_bin_get_by_name (GST_BIN (pipeline), "sink");
}

static void
stop (gpointer sink)
{
  g_autoptr (GstElement) pipeline = GST_ELEMENT_PARENT (sink);

  gst_element_set_state (pipeline, GST_STATE_NULL);
  gst_object_unref (sink);
}

static GstSample *
first_sample (const gchar *description)
{
  GstElement *sink = play (description);
  GstSample *sample = gst_app_sink_pull_sample (GST_APP_SINK (sink));

  stop (sink);
  if (!sample)
    g_error ("no frame came from %s", description);
  return sample;
}

#ifdef HAVE_CUDA
static void
pull (gpointer sink, gint frame)
{
  GstSample *sample = gst_app_sink_pull_sample (sink);

  g_object_set_data_full (
      sink, "last", sample, (GDestroyNotify) gst_sample_unref);
}

static void
wait_for_last (gpointer sink)
{
  gpu_wait_for (gst_sample_get_buffer (g_object_get_data (sink, "last")));
}

static void
check_source (const gchar *format)
{
  g_autofree gchar *line = g_strdup_printf (
      "cudatrianglesrc backend=cuda ! "
      "video/x-raw,format=%s,width=3840,height=2160 ! appsink name=sink",
      format);
  g_autoptr (GString) on_cpu = g_string_new (line);
  g_autoptr (GstSample) drawn = first_sample (line), expected = NULL;
  GstMapInfo map;

  g_string_replace (on_cpu, "backend=cuda", "backend=cpu", 1);
  expected = first_sample (on_cpu->str);
  g_assert_true (
      gst_buffer_map (gst_sample_get_buffer (expected), &map, GST_MAP_READ));
  g_assert_cmpint (
      gst_buffer_memcmp (gst_sample_get_buffer (drawn), 0, map.data, map.size),
      ==, 0);
  gst_buffer_unmap (gst_sample_get_buffer (expected), &map);
}

void
bench_source (void)
{
  static const gchar *const formats[] = { "RGBA", "RGB", "NV12" },
                            *const sources[] = { "cudatrianglesrc",
                              "videotestsrc pattern=ball ! cudaupload" };

  for (guint i = 0; i < G_N_ELEMENTS (formats); i++) {
    Row row = { .name = g_strdup_printf ("3840x2160 %s", formats[i]) };
    GstVideoInfo info;

    check_source (formats[i]);
    gst_video_info_set_format (
        &info, gst_video_format_from_string (formats[i]), 3840, 2160);
    row.bytes = info.size;
    for (guint k = 0; k < G_N_ELEMENTS (sources); k++) {
      /* Frames made while the other contender runs flatter each by two at most.
       */
      g_autofree gchar *line =
          g_strdup_printf ("%s ! video/x-raw(" GST_CR_CUDA_FEATURE
                           "),format=%s,width=3840,height=2160 "
                           "! appsink name=sink sync=false max-buffers=1",
              sources[k], formats[i]);

      row_add (&row,
          (Contender){ k ? "videotestsrc" : "cudatrianglesrc", pull,
              wait_for_last, play (line), stop });
    }
    row_measure (&row);
  }
}
#endif

static GstVideoFrame
photo_through (const gchar *photo, const gchar *elements)
{
  g_autofree gchar *line =
      g_strdup_printf ("filesrc location=\"%s\" ! decodebin ! videoconvert ! "
                       "video/x-raw,format=RGB ! %s ! appsink name=sink",
          photo, elements);
  g_autoptr (GstSample) sample = first_sample (line);
  GstVideoFrame frame;
  GstVideoInfo info;

  g_assert_true (
      gst_video_info_from_caps (&info, gst_sample_get_caps (sample)));
  g_assert_true (gst_video_frame_map (
      &frame, &info, gst_sample_get_buffer (sample), GST_MAP_READ));
  return frame;
}

/* PSNR after +37 and -37 degrees, in a central disc that both turns keep. */
void
bench_quality (const gchar *photo)
{
  static const gchar *const filters[] = { "nearest", "bilinear", "bicubic" };
  GstVideoFrame original = photo_through (photo, "identity");
  gint width = original.info.width, height = original.info.height;

  for (guint i = 0; i < G_N_ELEMENTS (filters); i++) {
    g_autofree gchar *turns =
        g_strdup_printf ("cudarotate angle=37 interpolation=%s ! cudarotate "
                         "angle=-37 interpolation=%s",
            filters[i], filters[i]);
    GstVideoFrame returned = photo_through (photo, turns);
    gdouble error = 0, count = 0;

    for (gint y = 0; y < height; y++) {
      const guint8 *before =
          (guint8 *) original.data[0] + (gsize) y * original.info.stride[0];
      const guint8 *after =
          (guint8 *) returned.data[0] + (gsize) y * returned.info.stride[0];

      for (gint at = 0, x = 0; at < 3 * width; x = ++at / 3) {
        gboolean inside =
            hypot (x - (width - 1) / 2.0, y - (height - 1) / 2.0) <
            0.45 * MIN (width, height);

        error += inside ? pow (before[at] - after[at], 2) : 0;
        count += inside;
      }
    }
    report_figure (filters[i], 10 * log10 (255 * 255 * count / error), "dB");
    gst_video_frame_unmap (&returned);
  }
  gst_video_frame_unmap (&original);
}
