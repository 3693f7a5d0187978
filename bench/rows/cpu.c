/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The sections that time whole jobs on one CPU thread. */
#include "trial.h"

#ifdef HAVE_MALLINFO2
#include <malloc.h>
#endif

static Contender
ours (const gchar *name, Task task)
{
  return element_contender (name, task, FEED_PAGEABLE, ONE_THREAD);
}

static void
measure_beside (Task task, Contender (*peer) (Task))
{
  Contender other;
  Row row;

  if (!row_begin (&row, task, ""))
    return;
  /* The peer starts first. If it forks, any frames that exist by then cost a
   * fault for each page when they are next written. */
  other = peer (task);
  row_add (&row, ours ("cudarotate", task));
  row_add (&row, other);
  row_measure (&row);
}

void
bench_cpu_convert (void)
{
  static const gchar *const pairs[][2] = { { "YUY2", "NV12" },
    { "YUY2", "I420" }, { "NV12", "RGBA" }, { "RGBA", "NV12" } };

  for (guint i = 0; i < G_N_ELEMENTS (pairs); i++) {
    Task task = { pairs[i][0], FULL_HD, QUARTER_TURN, .to = pairs[i][1] };
    Row row;

    if (!row_begin (&row, task, ""))
      continue;
    row_add (&row, ours ("cudarotate", task));
    row_add (&row,
        chain_contender ("videoflip ! videoconvert", task, FEED_PAGEABLE,
            "videoflip video-direction=90r ! videoconvert"));
    row_add (&row, libyuv_contender (task));
    row_measure (&row);
  }
}

static Contender
turn_then_convert (Task task)
{
  g_autofree gchar *line =
      g_strdup_printf ("cudarotate video-direction=90r " ONE_THREAD
                       " ! video/x-raw,format=%s ! videoconvert",
          task.format);

  return chain_contender ("turn ! videoconvert", task, FEED_PAGEABLE, line);
}

void
bench_cpu_pairs (void)
{
  static const gchar *const formats[] = { "I420", "P010_10LE", "I420_10LE",
    "UYVY", "Y42B", "Y444", "RGB", "BGRx", "GBR", "RGB10A2_LE", "ARGB64",
    "GRAY8" },
                            *const common[] = { "NV12", "RGBA" };

  for (guint i = 0; i < 4 * G_N_ELEMENTS (formats); i++) {
    const gchar *pair[] = { formats[i / 4], common[i / 2 % 2] };

    measure_beside (
        (Task){ pair[i % 2], 1280, 720, QUARTER_TURN, .to = pair[1 - i % 2] },
        turn_then_convert);
  }
}

void
bench_cpu_scale (void)
{
  static const gint sizes[][2] = { { 1920, 1080 }, { 640, 360 } };

  for (gint i = 0; i < 24; i++) {
    gint turns = i % 2, size = i / 2 % 2, filter = i / 4 % 3;

    measure_beside (
        (Task){ i / 12 ? "RGBA" : "I420", UHD, .direction = turns,
            .filter = filter == 1 ? CR_FILTER_BICUBIC : CR_FILTER_BILINEAR,
            .settings = filter == 2 ? "interpolation=lanczos" : NULL,
            .to_width = sizes[size][turns], .to_height = sizes[size][!turns] },
        ffmpeg_contender);
  }
}

#ifdef HAVE_MALLINFO2
static gdouble
heap_megabytes (void)
{
  struct mallinfo2 heap = mallinfo2 ();

  return (gdouble) (heap.uordblks + heap.hblkhd) / 1e6;
}

static gdouble
megabytes_held (Task task)
{
  Contender element =
      element_contender ("cudarotate", task, FEED_ONE, ONE_THREAD);
  gdouble running = heap_megabytes ();

  if (element.name)
    element.free (element.data);
  return running - heap_megabytes ();
}
#endif

void
bench_cpu_lens (void)
{
  measure_beside (
      (Task){ "RGBx", FULL_HD, .settings = WITH_LENS }, opencv_contender);
  measure_beside (
      (Task){ "I420", FULL_HD, .settings = WITH_LENS }, opencv_contender);
#ifdef HAVE_MALLINFO2
  if (report_wants ("3840x2160 NV12 lens: memory beyond a turn's"))
    report_figure ("3840x2160 NV12 lens: memory beyond a turn's",
        megabytes_held ((Task){ "NV12", UHD, .settings = WITH_LENS }) -
            megabytes_held ((Task){ "NV12", UHD, .angle = 3 }),
        "MB");
#endif
}

/* blobFromImage stretches, and does not antialias. */
void
bench_cpu_models (void)
{
  static const gchar *const settings[] = { "canvas=stretch",
    "canvas=stretch antialias=false" };

  for (guint i = 0; i < G_N_ELEMENTS (settings); i++)
    measure_beside ((Task){ "I420", FULL_HD, .tensor = TRUE, .tensor_side = 640,
                        .settings = settings[i] },
        opencv_contender);
}

static Contender
in_i420 (Task task)
{
  task.format = "I420";
  return ours ("I420", task);
}

static Contender
keeping_the_canvas (Task task)
{
  task.settings = NULL;
  return ours ("canvas=keep", task);
}

void
bench_cpu_angles (void)
{
  static const gchar *const formats[] = { "RGBx", "RGB", "I420" };

  for (gint i = 0; i < 6; i++)
    measure_beside ((Task){ formats[i % 3], FULL_HD, .angle = i < 3 ? 3 : 37 },
        opencv_contender);
  measure_beside ((Task){ "YUY2", FULL_HD, .angle = 3 }, in_i420);
  measure_beside (
      (Task){ "NV12", FULL_HD, .angle = 3, .settings = "canvas=fit" },
      keeping_the_canvas);
}

void
bench_cpu_colour (void)
{
  static const Task tasks[] = { { "I420_10LE", FULL_HD, .to = "I420" },
    { "P010_10LE", FULL_HD, QUARTER_TURN, .to = "NV12" } };

  for (guint i = 0; i < 2 * G_N_ELEMENTS (tasks); i++) {
    Task task = tasks[i / 2];

    task.colorimetry = i % 2 ? "bt2100-hlg" : "bt2100-pq";
    task.to_colorimetry = "bt709";
    measure_beside (task, ffmpeg_contender);
  }
}
