/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The sections that time whole elements. */
#include "trial.h"

static const gint sizes[][2] = { { 1920, 1080 }, { 3840, 2160 } };

static void
measure_cpu (Task task)
{
  g_autofree gchar *videoflip =
      g_strdup_printf ("videoflip video-direction=%d", task.direction);
  Row row;

  if (!row_begin (&row, task, ""))
    return;
  row_add (
      &row, element_contender ("cudarotate", task, FEED_PAGEABLE, ONE_THREAD));
  row_add (&row, memcpy_contender (task));
  if (task.angle == 0)
    row_add (
        &row, chain_contender ("videoflip", task, FEED_PAGEABLE, videoflip));
  row_add (&row, libyuv_contender (task));
  row_add (&row, ffmpeg_contender (task));
  row_measure (&row);
}

void
bench_cpu (void)
{
  static const gchar *const formats[] = { "RGBA", "RGB", "I420" };
  static const GstVideoOrientationMethod directions[] = {
    GST_VIDEO_ORIENTATION_90R, GST_VIDEO_ORIENTATION_180,
    GST_VIDEO_ORIENTATION_HORIZ, GST_VIDEO_ORIENTATION_VERT
  };

  for (gint i = 0; i < 24; i++)
    measure_cpu ((Task){ formats[i % 3], sizes[i / 3 % 2][0],
        sizes[i / 3 % 2][1], .direction = directions[i / 6] });
  /* Rows that do not end on a cache line, and a webcam's format. */
  measure_cpu (
      (Task){ "I420", 1080, 1920, .direction = GST_VIDEO_ORIENTATION_180 });
  measure_cpu (
      (Task){ "YUY2", 1920, 1080, .direction = GST_VIDEO_ORIENTATION_180 });
  measure_cpu ((Task){ "RGBx", 1920, 1080, .angle = 37 });
  measure_cpu ((Task){ "I420", 1920, 1080, .angle = 37 });
}

void
bench_pipelines (void)
{
  static const gchar *const formats[] = { "RGBA", "RGB", "NV12" };

  for (gint i = 0; i < 6; i++) {
    Task task = { formats[i % 3], sizes[i / 3][0], sizes[i / 3][1],
      QUARTER_TURN };
    Row row;

    if (!row_begin (&row, task, ""))
      continue;
    row_add (&row, element_contender ("cudarotate", task, FEED_CUDA, ""));
    row_add (&row,
        chain_contender ("cudaconvertscale", task, FEED_CUDA,
            "cudaconvertscale video-direction=90r"));
    row_measure (&row);
  }
}

static void
measure_system (Task task, Feed feed)
{
  static const gchar *const variants[][2] = { { "cudarotate", "backend=cuda" },
    { "auto", "" }, { "cpu x1", ONE_THREAD },
    { "cpu x4", "backend=cpu n-threads=4" }, { "cpu", "backend=cpu" } };
  g_autofree gchar *stock = g_strdup_printf (
      "cudaupload ! cudaconvertscale video-direction=%d ! cudadownload",
      task.direction);
  Row row;

  if (!row_begin (
          &row, task, feed == FEED_PAGEABLE ? " pageable" : " offered pool"))
    return;
  for (guint i = 0; i < G_N_ELEMENTS (variants); i++)
    row_add (
        &row, element_contender (variants[i][0], task, feed, variants[i][1]));
  if (task.angle == 0 && task.width >= 1920)
    row_add (&row, chain_contender ("cudaconvertscale", task, feed, stock));
  row_measure (&row);
}

void
bench_system (void)
{
  static const Task tasks[] = {
    { "NV12", 320, 240, QUARTER_TURN },
    { "YUY2", 640, 480, QUARTER_TURN },
    { "NV12", 1920, 1080, QUARTER_TURN },
    { "RGBA", 3840, 2160, QUARTER_TURN },
    { "YUY2", 640, 480, .direction = GST_VIDEO_ORIENTATION_HORIZ },
    { "NV12", 1920, 1080, .direction = GST_VIDEO_ORIENTATION_HORIZ },
    { "RGBA", 3840, 2160, .direction = GST_VIDEO_ORIENTATION_HORIZ },
    { "NV12", 64, 48, .angle = 3 },
    { "YUY2", 640, 480, .angle = 3 },
    { "RGB", 1920, 1080, .angle = 3 },
    { "NV12", 1920, 1080, .angle = 37 },
    { "RGBA", 3840, 2160, .angle = 3 },
    { "RGBA", 3840, 2160, .angle = 37 },
  };

  for (guint i = 0; i < G_N_ELEMENTS (tasks); i++) {
    measure_system (tasks[i], FEED_OFFERED_POOL);
    measure_system (tasks[i], FEED_PAGEABLE);
  }
}
