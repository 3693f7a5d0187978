/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The CPU back end alone, with no GLib, so that it can be cross-built. It holds
 * the vector code to the scalar code and prints a hash of all output, which
 * must be the same on every processor. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "cpu/cpu.h"
#include "plan/plan.h"

#define ROUNDS 600
#define MAX_SIDE 150
#define STRIDE (8 * MAX_SIDE + 5)

static uint8_t source[STRIDE * MAX_SIDE], expected[sizeof source],
    actual[sizeof source];

static uint32_t
draw (uint32_t range)
{
  static uint64_t state = 1;

  state = state * 6364136223846793005u + 1442695040888963407u;
  return (uint32_t) (state >> 33) % range;
}

static CrEncoding
draw_encoding (void)
{
  static const char *const names[] = { "GRAY8", "NV12", "I420", "YUY2", "RGB",
    "BGRx", "RGBA", "A420", "P010_10LE", "I422_10BE", "RGB10A2_LE", "ARGB64" };
  CrEncoding encoding = { .kr = 0.2126, .kb = 0.0722 };

  encoding.format = cr_format_find (names[draw (sizeof names / sizeof *names)]);
  encoding.full_range = draw (2);
  encoding.cosited_x = draw (2);
  if (draw (8) == 0) {
    encoding.transfer = draw (3);
    encoding.primaries = CR_PRIMARIES_BT2020;
  }
  return encoding;
}

static CrImage
image_in (uint8_t *memory, const CrEncoding *encoding, CrSize size)
{
  CrImage image = cr_format_image (encoding->format, size.width, size.height);

  for (int i = 0; i < image.n_planes; i++) {
    image.plane[i].data = memory + i * 2 * MAX_SIDE;
    image.plane[i].stride = STRIDE;
  }
  return image;
}

/* The job's images are `source` and `expected`. */
static CrJob
draw_job (CrTables *tables)
{
  CrScene scene = { .in.aspect = 1, .n_maps = 1, .antialias = true };
  CrView view = CR_VIEW_INIT;
  CrJob job = { 0 };
  CrImage frame;
  CrMap map;

  scene.from = draw_encoding ();
  scene.to = draw (2) ? scene.from : draw_encoding ();
  scene.in.width = 1 + (int) draw (MAX_SIDE);
  scene.in.height = 1 + (int) draw (MAX_SIDE);
  scene.filter = draw (4);
  scene.border = draw (4);
  view.orientation = draw (8);
  view.angle = draw (2) ? draw (360) : 0;
  view.canvas = draw (2) ? CR_CANVAS_FIT : CR_CANVAS_KEEP;
  view.zoom = draw (3) ? 1 : (1 + draw (15)) / 8.0;
  scene.out = cr_view_natural_size (&view, scene.in, false);
  map = cr_map_new (&view, scene.in, scene.out);
  scene.maps = &map;
  if (!cr_plan (&scene, tables, &job))
    abort ();

  frame = image_in (source, &scene.from, scene.in);
  cr_job_set_source (&job, &frame);
  job.dst = image_in (expected, &scene.to, scene.out);
  return job;
}

static void
run (const CrCpu *cpu, const CrJob *job)
{
  const CrCpuChoice choice = cr_cpu_choose (cpu, job, NULL);

  cr_cpu_run (&choice, job, 0, 1);
}

int
main (void)
{
  CrTables tables = { 0 };
  uint64_t hash = 0;

  for (size_t i = 0; i < sizeof source; i++)
    source[i] = (uint8_t) draw (256);

  for (int round = 0; round < ROUNDS; round++) {
    CrJob job = draw_job (&tables);

    run (cr_cpu_scalar (), &job);
    for (int i = 0; i < job.dst.n_planes; i++)
      job.dst.plane[i].data = actual + (job.dst.plane[i].data - expected);
    run (cr_cpu_best (), &job);
    if (memcmp (actual, expected, sizeof actual) != 0) {
      printf (
          "%s differs from scalar in round %d\n", cr_cpu_best ()->name, round);
      return EXIT_FAILURE;
    }
    for (size_t i = 0; i < sizeof actual; i++)
      hash = hash * 31 + actual[i];
  }
  cr_tables_free (&tables);
  printf ("%016llx\n", (unsigned long long) hash);
  return EXIT_SUCCESS;
}
