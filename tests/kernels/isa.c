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
#define TRACKING_ROUNDS 12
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

/* Tracks a shifted copy of a thumbnail that is blurred, or has hard edges. */
static bool
tracks_alike (int round, uint64_t *hash)
{
  static uint8_t thumbnails[2][CR_THUMBNAIL_AREA];
  static uint16_t pyramids[2][2 * 2 * CR_THUMBNAIL_AREA];
  static CrTrack tracks[2][CR_MAX_LANDMARKS];
  const int width = 16 * (4 + (int) draw (53)), grain = (int) draw (4);
  const int shift = (int) draw (12) * width + (int) draw (30);
  CrTracking tracking = { .width = width,
    .height = CR_THUMBNAIL_AREA / width / 4 * 4 };
  int variant = 0;

  for (int i = 0; i < 2 * CR_THUMBNAIL_AREA; i++) {
    const int at = i / 2 + i % 2 * shift;
    const uint8_t value =
        source[(at / width >> grain) * 131 + (at % width >> grain)];

    thumbnails[i % 2][i / 2] = round % 2 ? value : value / 128 * 255;
  }
  for (const CrCpu *cpu = cr_cpu_best (); cpu; cpu = cpu->narrower) {
    for (int frame = 0; frame < 2; frame++) {
      tracking.thumbnail = thumbnails[frame];
      tracking.pyramid = pyramids[frame];
      cpu->tracker->make_pyramid (&tracking);
    }
    tracking.previous = pyramids[0];
    tracking.tracks = tracks[variant];
    cpu->tracker->track (&tracking);
    if (variant &&
        memcmp (tracks[0], tracks[1],
            cr_landmark_count (&tracking) * sizeof (CrTrack)) != 0)
      return false;
    variant = 1;
  }
  for (int i = 0; i < cr_landmark_count (&tracking); i++)
    *hash =
        *hash * 31 + (uint32_t) (tracks[0][i].shift_x ^ tracks[0][i].misfit);
  return true;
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
  for (int round = 0; round < TRACKING_ROUNDS; round++) {
    if (!tracks_alike (round, &hash)) {
      printf ("tracks differ in round %d\n", round);
      return EXIT_FAILURE;
    }
  }
  cr_tables_free (&tables);
  printf ("%016llx\n", (unsigned long long) hash);
  return EXIT_SUCCESS;
}
