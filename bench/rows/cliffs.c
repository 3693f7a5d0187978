/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Looks for slow paths: varies one thing at a time, and names the settings that
 * are slowest for their bytes, and those far slower than their neighbours. */
#include "trial.h"

#include <stdlib.h>

#define CLIFF 3
#define N_SLOWEST 10

typedef struct
{
  gchar *name;
  gdouble cost; /* microseconds for each megabyte read and written */
  gdouble over_neighbours;
} Setting;

typedef struct
{
  Feed feed;
  gint width, height;
  GArray *settings;
  guint first_neighbour;
} Sweep;

static void
try_task (Sweep *sweep, Task task)
{
  Setting setting = { 0 };
  Contender element;

  task.width = sweep->width;
  task.height = sweep->height;
  setting.name = task_name (task);
  element = report_wants (setting.name)
      ? element_contender ("cudarotate", task, sweep->feed,
            sweep->feed == FEED_ONE ? ONE_THREAD : "")
      : (Contender){ 0 };
  if (element.name) {
    setting.cost = contender_time (element) * 1e6 / (gdouble) task_bytes (task);
    g_array_append_val (sweep->settings, setting);
    return;
  }
  if (report_wants (setting.name))
    report_failure ("%s did not run", setting.name);
  g_free (setting.name);
}

static gint
slowest_first (gconstpointer a, gconstpointer b)
{
  gdouble first = ((const Setting *) a)->cost,
          second = ((const Setting *) b)->cost;

  return (first < second) - (first > second);
}

/* The settings tried since the last call are each other's neighbours. */
static void
end_neighbours (Sweep *sweep)
{
  Setting *group =
      &g_array_index (sweep->settings, Setting, sweep->first_neighbour);
  guint n = sweep->settings->len - sweep->first_neighbour;

  if (n > 0)
    qsort (group, n, sizeof *group, slowest_first);
  for (guint i = 0; i < n; i++)
    group[i].over_neighbours = group[i].cost / group[n / 2].cost;
  sweep->first_neighbour += n;
}

static void
vary_formats (Sweep *sweep, const gchar *list)
{
  static const Task jobs[] = { { .direction = GST_VIDEO_ORIENTATION_90R },
    { .angle = 3 }, { .settings = "zoom=0.5 border=clamp" },
    { .direction = GST_VIDEO_ORIENTATION_90R, .to = "NV12" },
    { .angle = 3, .to = "RGBA" }, { .tensor = TRUE, .tensor_side = 640 },
    { "NV12", .direction = GST_VIDEO_ORIENTATION_90R },
    { "RGBA", .angle = 3 } };
  g_auto (GStrv) formats = g_strsplit (list, ", ", -1);

  for (guint job = 0; job < G_N_ELEMENTS (jobs); job++) {
    for (gchar **format = formats; *format; format++) {
      Task task = jobs[job];

      *(task.format ? &task.to : &task.format) = g_intern_string (*format);
      try_task (sweep, task);
    }
    end_neighbours (sweep);
  }
}

static void
vary_geometry (Sweep *sweep, const gchar *format, const gchar *filter)
{
  static const gchar *const others[] = { "border=clamp", "border=mirror",
    "border=wrap", "canvas=fit", "canvas=fill", "zoom=4", WITH_LENS,
    WITH_CORNERS, "yaw=40" };
  static const gdouble angles[] = { 0.1, 3, 37, 45, 89, 135 },
                       ratios[] = { 1.05, 1.5, 2, 2.5, 4, 8, 20, 60 };

  for (guint i = 0; i < G_N_ELEMENTS (angles); i++)
    try_task (sweep, (Task){ format, .angle = angles[i], .settings = filter });
  for (guint i = 0; i < G_N_ELEMENTS (others); i++) {
    g_autofree gchar *settings = g_strjoin (" ", filter, others[i], NULL);

    try_task (sweep,
        (Task){ format, .angle = 20, .settings = g_intern_string (settings) });
  }
  end_neighbours (sweep);

  for (gint angle = 0; angle <= 3; angle += 3) {
    for (guint i = 0; i < G_N_ELEMENTS (ratios); i++)
      try_task (sweep,
          (Task){ format, .angle = angle, .settings = filter,
              .to_width = (gint) (sweep->width / ratios[i]) & ~1,
              .to_height = (gint) (sweep->height / ratios[i]) & ~1 });
    end_neighbours (sweep);
  }
}

static void
run_sweep (Sweep sweep, const gchar *formats)
{
  static const gchar *const shaped[] = { "NV12", "YUY2", "RGBA" },
                            *const filters[] = { "interpolation=nearest",
                              "interpolation=bilinear", "interpolation=bicubic",
                              "interpolation=lanczos" };

  sweep.settings = g_array_sized_new (FALSE, FALSE, sizeof (Setting), 1);
  vary_formats (&sweep, formats);
  for (guint i = 0; i < 4 * G_N_ELEMENTS (shaped); i++)
    vary_geometry (&sweep, shaped[i / 4], filters[i % 4]);

  g_array_sort (sweep.settings, slowest_first);
  report_note ("the %d slowest of %u settings, and any over %d times its "
               "neighbours' median",
      N_SLOWEST, sweep.settings->len, CLIFF);
  for (guint i = 0; i < sweep.settings->len; i++) {
    Setting *setting = &g_array_index (sweep.settings, Setting, i);

    if (i < N_SLOWEST)
      report_figure (setting->name, setting->cost, "us/MB");
    if (setting->over_neighbours > CLIFF)
      report_figure (
          setting->name, setting->over_neighbours, "times its neighbours");
    g_free (setting->name);
  }
  g_array_unref (sweep.settings);
}

void
bench_cliffs (void)
{
  run_sweep ((Sweep){ FEED_ONE_IN_CUDA, UHD }, GST_CR_CUDA_FORMATS);
}

void
bench_cpu_cliffs (void)
{
  run_sweep ((Sweep){ FEED_ONE, .width = 640, .height = 360 }, GST_CR_FORMATS);
}
