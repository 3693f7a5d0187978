/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The CPU back end alone, with no GLib, so that it can be cross-built. It holds
 * the vector code to the scalar code and prints a hash of all output, which
 * must be the same on every processor. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "cpu/cpu.h"
#include "plan.h"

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

static CrLayer
draw_layer (void)
{
  static const CrLayer layers[] = {
    { .layout = CR_LAYOUT_BYTES_1 },
    { .layout = CR_LAYOUT_BYTES_2 },
    { .layout = CR_LAYOUT_BYTES_3 },
    { .layout = CR_LAYOUT_BYTES_4 },
    { .layout = CR_LAYOUT_BYTES_4, .alpha_shift = 24, .alpha_max = 255 },
    { .layout = CR_LAYOUT_1_IN_2, .big_endian = true, .max = { 65535 } },
    { .layout = CR_LAYOUT_2_IN_4, .shift = { 6, 22 }, .max = { 1023, 1023 } },
    { .layout = CR_LAYOUT_4_IN_8,
        .shift = { 0, 16, 32, 48 },
        .max = { 65535, 65535, 65535, 65535 } },
  };

  return layers[draw (sizeof layers / sizeof *layers)];
}

static CrJob
draw_job (void)
{
  CrScene scene = { .format.n_layers = 1, .in.aspect = 1 };
  CrView view = CR_VIEW_INIT;
  CrJob job = { 0 };
  int bytes;

  scene.format.layer[0] = draw_layer ();
  scene.in.width = 1 + (int) draw (MAX_SIDE);
  scene.in.height = 1 + (int) draw (MAX_SIDE);
  scene.filter = draw (3);
  scene.border = draw (4);
  view.orientation = draw (8);
  view.angle = draw (2) ? draw (360) : 0;
  view.canvas = draw (2) ? CR_CANVAS_FIT : CR_CANVAS_KEEP;
  scene.out = cr_view_natural_size (&view, scene.in, false);
  scene.map = cr_view_map (&view, scene.in, scene.out);
  cr_plan_picture (&scene, &job);

  bytes = cr_layout_bytes (scene.format.layer[0].layout);
  job.src = (CrImage){
    { { source, STRIDE, scene.in.width * bytes, scene.in.height } }, 1
  };
  job.dst = (CrImage){
    { { expected, STRIDE, scene.out.width * bytes, scene.out.height } }, 1
  };
  return job;
}

int
main (void)
{
  uint64_t hash = 0;

  for (size_t i = 0; i < sizeof source; i++)
    source[i] = (uint8_t) draw (256);

  for (int round = 0; round < ROUNDS; round++) {
    CrJob job = draw_job ();

    cr_cpu_run (cr_cpu_scalar (), &job, 0, 1);
    job.dst.plane[0].data = actual;
    cr_cpu_run (cr_cpu_variants ()[0], &job, 0, 1);
    if (memcmp (actual, expected, sizeof actual) != 0) {
      printf ("%s differs from scalar in round %d\n",
          cr_cpu_variants ()[0]->name, round);
      return EXIT_FAILURE;
    }
    for (size_t i = 0; i < sizeof actual; i++)
      hash = hash * 31 + actual[i];
  }
  printf ("%016llx\n", (unsigned long long) hash);
  return EXIT_SUCCESS;
}
