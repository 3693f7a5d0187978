/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The sections that time views of a sphere and of a fisheye. */
#include "trial.h"

#define SPHERE "NV12", .width = 3840, .height = 1920
#define FISHEYE "NV12", .width = 2880, .height = 2880
#define TO_FULL_HD .to_width = 1920, .to_height = 1080

#define FLAT "input-projection=equirect output-fov=90"
#define LEVELLED \
  "input-projection=equirect output-projection=equirect pitch=4 roll=-7"
#define CEILING "input-projection=fisheye mount-pitch=-90"
#define ALIASED " antialias=false"

static const Task tasks[] = {
  { SPHERE, TO_FULL_HD, .settings = FLAT " yaw=30 pitch=-10" ALIASED },
  { SPHERE, TO_FULL_HD, .settings = FLAT " yaw=30 pitch=-10" },
  { SPHERE, TO_FULL_HD, .settings = FLAT " yaw=180 pitch=-10" },
  { SPHERE, TO_FULL_HD, .settings = FLAT " pitch=-80" ALIASED },
  { SPHERE, TO_FULL_HD, .settings = FLAT " pitch=-80" },
  { SPHERE, .settings = LEVELLED ALIASED },
  { SPHERE, .settings = LEVELLED },
  { SPHERE, TO_FULL_HD, .settings = FLAT " pitch=-10", .moving = "yaw" },
  { SPHERE, TO_FULL_HD, .settings = FLAT " pitch=-80", .moving = "yaw" },
  { FISHEYE, TO_FULL_HD, .settings = CEILING " yaw=30 pitch=-35" },
  { FISHEYE, .to_width = 3840, .to_height = 960,
      .settings = CEILING " output-projection=cylinder pitch=-40" },
};

/* For the GPU this also bounds the host's time for a moving view, since a frame
 * takes no less. */
void
bench_views (void)
{
  for (guint i = 0; i < G_N_ELEMENTS (tasks); i++) {
    Row row;

    if (!row_begin (&row, tasks[i], ""))
      continue;
    row_add (&row, element_contender ("cudarotate", tasks[i], FEED_CUDA, ""));
    row_measure (&row);
  }
}

/* v360 has no NV12, and is spared the conversion. It has no mount either. */
void
bench_cpu_views (void)
{
  for (guint i = 0; i < G_N_ELEMENTS (tasks); i++) {
    Task planar = tasks[i];
    Row row;

    if (!row_begin (&row, tasks[i], ""))
      continue;
    planar.format = "I420";
    row_add (&row,
        element_contender ("cudarotate", tasks[i], FEED_PAGEABLE, ONE_THREAD));
    if (!task_has (planar, CEILING))
      row_add (&row, ffmpeg_contender (planar));
    row_measure (&row);
  }
}
