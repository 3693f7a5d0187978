/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "draw.h"

#include <math.h>

#include "trial.h"

#define PICK(draw, array) \
  ((array)[g_rand_int_range ((draw)->random, 0, G_N_ELEMENTS (array))])

/* Video, photos and screen recordings of cameras and phones. */
static const gint large_sizes[][2] = { { 2704, 1520 }, { 2778, 1284 },
  { 2796, 1290 }, { 3264, 2448 }, { 3840, 2160 }, { 4000, 2250 },
  { 4032, 3024 }, { 4056, 2282 }, { 4096, 2160 } };
static const gint small_sizes[][2] = { { 854, 480 }, { 1280, 720 },
  { 1366, 768 }, { 1440, 1080 }, { 1640, 922 }, { 1920, 1080 }, { 2532, 1170 },
  { 2560, 1440 } };

static gboolean
one_in (const Draw *draw, gint n)
{
  return g_rand_int_range (draw->random, 0, n) == 0;
}

static const gchar *
draw_format (const Draw *draw)
{
  gint count = (gint) g_strv_length ((gchar **) draw->formats);

  return g_intern_string (
      draw->formats[g_rand_int_range (draw->random, 0, count)]);
}

static Task
draw_source (const Draw *draw)
{
  const gint *size =
      draw->large ? PICK (draw, large_sizes) : PICK (draw, small_sizes);
  gboolean portrait = one_in (draw, 4);
  Task task = { draw_format (draw), .width = size[portrait],
    .height = size[!portrait] };

  if (!one_in (draw, 4))
    task.direction = g_rand_int_range (draw->random, GST_VIDEO_ORIENTATION_90R,
        GST_VIDEO_ORIENTATION_UR_LL + 1);
  return task;
}

/* Even sides, as encoders want them, so that 4 divides only half. */
static void
draw_output_size (const Draw *draw, Task *task, gdouble least_ratio)
{
  gdouble ratio =
      exp (g_rand_double_range (draw->random, log (least_ratio), log (1.3)));
  gboolean swaps = task_swaps_axes (*task);

  task->to_width =
      2 * lround ((swaps ? task->height : task->width) * ratio / 2);
  task->to_height =
      2 * lround ((swaps ? task->width : task->height) * ratio / 2);
}

Task
draw_stock_task (const Draw *draw)
{
  Task task = draw_source (draw);

  task.to = draw_format (draw);
  if (!one_in (draw, 3) || (!task.direction && task.to == task.format)) {
    draw_output_size (draw, &task, 0.5);
    task.settings = "canvas=stretch antialias=false";
  }
  return task;
}

/* Half of them level a picture, and the rest are anywhere. */
static gdouble
draw_angle (const Draw *draw)
{
  gint most_tenths = one_in (draw, 2) ? 100 : 899;
  gint tenths = g_rand_int_range (draw->random, 1, most_tenths + 1);

  return (one_in (draw, 2) ? tenths : -tenths) / 10.0;
}

static void
draw_geometry (const Draw *draw, Task *task, GString *settings)
{
  static const gchar *const canvases[] = { "fit", "fill" };
  enum
  {
    SCALE,
    ANGLE,
    ZOOM,
    LENS
  };
  static const gint kinds[] = { SCALE, SCALE, SCALE, ANGLE, ANGLE, ANGLE, ZOOM,
    LENS };
  gint kind = PICK (draw, kinds);

  if (kind == ANGLE || (kind == LENS && one_in (draw, 2)))
    task->angle = draw_angle (draw);
  if (kind == ZOOM)
    g_string_append_printf (
        settings, " zoom=%.2f", g_rand_double_range (draw->random, 1.05, 3));
  if (kind == LENS)
    g_string_append_printf (settings, " lens-k1=%.2f",
        g_rand_double_range (draw->random, -0.25, -0.05));
  if (task->tensor)
    return;

  if (kind == SCALE || one_in (draw, 3))
    draw_output_size (draw, task, 0.25);
  if (task->angle != 0 && (task->to_width || one_in (draw, 2)))
    g_string_append_printf (settings, " canvas=%s", PICK (draw, canvases));
  else if (task->to_width)
    g_string_append (settings, " canvas=stretch");
}

Task
draw_resampling_task (const Draw *draw)
{
  static const CrFilter filters[] = { CR_FILTER_BILINEAR, CR_FILTER_BILINEAR,
    CR_FILTER_BILINEAR, CR_FILTER_BILINEAR, CR_FILTER_BICUBIC,
    CR_FILTER_BICUBIC, CR_FILTER_LANCZOS, CR_FILTER_NEAREST };
  static const gint tensor_sides[] = { 224, 384, 416, 640 };
  g_autoptr (GString) settings = g_string_new (NULL);
  Task task = draw_source (draw);

  task.tensor = one_in (draw, 8);
  if (task.tensor)
    task.tensor_side = PICK (draw, tensor_sides);
  while (!task.tensor && (!task.to || task.to == task.format))
    task.to = draw_format (draw);
  task.filter = PICK (draw, filters);
  draw_geometry (draw, &task, settings);
  if (one_in (draw, 4))
    g_string_append (settings, " antialias=false");
  if (settings->len > 0)
    task.settings = g_intern_string (g_strchug (settings->str));
  return task;
}
