/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The sections that time cudastabilize, and the clip that they use. */
#include "trial.h"

#include <math.h>

/* Squares of three sizes, with random shades. */
static guint8
scenery (guint32 x, guint32 y)
{
  guint32 sum = 40;

  for (gint shift = 3; shift < 9; shift += 2)
    sum += ((x >> shift) * 0x9e3779b1u ^ (y >> shift) * 0x85ebca6bu) *
            0x2c1b3c6du >>
        26;
  return (guint8) sum;
}

void
trial_shake (const Trial *trial, gint frame, guint8 *luma, gint stride)
{
  const gint width = trial->in.width, height = trial->in.height;
  /* Whole waves make the ring a loop. */
  const gdouble phase = 2 * G_PI * frame / trial_ring_length (trial),
                waves = ceil (trial_ring_length (trial) / 10.0);
  const gdouble left = height * (1 + 0.01 * sin (waves * phase)),
                top = height * (1 + 0.01 * sin (2 * waves * phase)),
                roll = 0.008 * cos (waves * phase), scale = 1080.0 / height;

  for (gint y = 0; y < height; y++) {
    for (gint x = 0; x < width; x++)
      luma[y * stride + x] =
          scenery ((guint32) (scale * (left + x - roll * (y - height / 2.0))),
              (guint32) (scale * (top + y + roll * (x - width / 2.0))));
  }
}

/* `cudarotate` shows what the resampling alone would take. */
static void
measure (Task task, Feed feed, const gchar *more)
{
  Task still = { task.format, task.width, task.height, .angle = 0.3,
    .settings = "zoom=1.11" };
  Row row;

  task.shakes = TRUE;
  if (!row_begin (&row, task, ""))
    return;
  row_add (&row, element_contender ("cudastabilize", task, feed, more));
  if (feed != FEED_CUDA && g_str_equal (task.format, "I420") &&
      task.width <= 1920)
    row_add (&row, ffmpeg_contender (task));
  row_add (&row, element_contender ("cudarotate", still, feed, more));
  row_measure (&row);
}

void
bench_stabilize (void)
{
  static const Task tasks[] = {
    { "NV12", UHD, .settings = "lookahead=15" },
    { "NV12", UHD, .settings = "lookahead=0" },
    { "I420", 2704, 1520, .settings = "lookahead=15" },
    { "NV12", FULL_HD, .settings = "lookahead=15" },
    { "NV12", UHD, .settings = "lookahead=15 " WITH_LENS },
    { "NV12", UHD, .angle = 2, .settings = "lookahead=15" },
  };

  for (guint i = 0; i < G_N_ELEMENTS (tasks); i++)
    measure (tasks[i], FEED_CUDA, "");
}

void
bench_cpu_stabilize (void)
{
  static const Task tasks[] = {
    { "I420", FULL_HD, .settings = "lookahead=15" },
    { "I420", 1280, 720, .settings = "lookahead=15" },
    { "NV12", UHD, .settings = "lookahead=15" },
  };

  for (guint i = 0; i < G_N_ELEMENTS (tasks); i++)
    measure (tasks[i], FEED_PAGEABLE, ONE_THREAD);
}
