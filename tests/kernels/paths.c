/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The path that each back end takes for each kind of job. All give the same
 * bytes, so no other test would notice that a job has fallen to a slow one. */
#include "config.h"

#include "cpu/cpu.h"
#include "plan/plan.h"
#include "reference/edges.h"
#include "reference/footprint.h"
#include "support/target.h"

#ifdef HAVE_CUDA
#include "cuda/launch.h"
#endif

typedef struct
{
  const gchar *path, *behind; /* the second is taken without the first */
  const gchar *from, *to;
  guint32 orientation;
  gdouble angle, zoom, lens_k1;
  CrFilter filter;
  gboolean aliased;
  const gchar *needs; /* the narrowest variant that has the path, on x86-64 */
} Case;

static const Case cpu_cases[] = {
  { "transpose", "scalar", "NV12", "NV12", .orientation = CR_TRANSPOSE },
  { "mirror", "scalar", "RGB", "RGB", .orientation = CR_FLIP_X },
  { "packed-422-turn", "lattice", "YUY2", "NV12", .orientation = CR_TRANSPOSE,
      .needs = "sse4" },
  { "lattice", "scalar", "YUY2", "NV12", .orientation = CR_FLIP_Y },
  { "lattice", "scalar", "RGBA", "NV12", .orientation = CR_TRANSPOSE },
  { "scale", "scalar", "P010_10LE", "RGBA", .zoom = 0.5 },
  { "scale", "scalar", "I420", "I420", .zoom = 2, .filter = CR_FILTER_BICUBIC },
  { "pick", "nearest", "I420", "RGB", .zoom = 2, .filter = CR_FILTER_NEAREST,
      .needs = "sse4" },
  { "nearest", "scalar", "I420", "RGB", .angle = 3,
      .filter = CR_FILTER_NEAREST },
  { "level-straight", "level", "RGBA", "BGRx", .angle = 3, .needs = "avx512" },
  { "bilinear", "scalar", "RGBA", "BGRA", .angle = 37 },
  { "level", "bilinear", "I420", "NV12", .angle = 3, .needs = "sse4" },
  { "level", "bilinear", "NV12", "RGBA", .lens_k1 = -0.1, .aliased = TRUE,
      .needs = "sse4" },
  { "bilinear", "scalar", "NV12", "NV12", .angle = 37 },
  { "bilinear", "scalar", "P010_10LE", "NV12", .angle = 3 },
  { "permute", "short", "NV12", "NV12", .angle = 3, .zoom = 0.9,
      .needs = "avx512" },
  { "short", "convolve", "NV12", "NV12", .angle = 3, .zoom = 0.9 },
  { "short", "convolve", "RGBx", "NV12", .angle = 37,
      .filter = CR_FILTER_BICUBIC },
  { "convolve", "scalar", "P010_10LE", "NV12", .angle = 3,
      .filter = CR_FILTER_LANCZOS },
};

static CrEncoding
encoding_for (const gchar *name)
{
  const CrFormat *format = cr_format_find (name);

  return (CrEncoding){ .format = format,
    .kr = 0.2126,
    .kb = 0.0722,
    .full_range = format->model == CR_MODEL_RGB,
    .cosited_x = true };
}

static void
plan_case (const Case *kind, CrTables *tables, CrJob *job)
{
  CrView view = CR_VIEW_INIT;
  CrMap map;
  CrScene scene = { .from = encoding_for (kind->from),
    .to = encoding_for (kind->to),
    .in = { 1920, 1080, 1 },
    .maps = &map,
    .n_maps = 1,
    .filter = kind->filter,
    .antialias = !kind->aliased };

  view.orientation = kind->orientation;
  view.angle = kind->angle;
  view.zoom = kind->zoom > 0 ? kind->zoom : 1;
  view.lens_k1 = kind->lens_k1;
  scene.out = cr_view_natural_size (&view, scene.in, true);
  map = cr_map_new (&view, scene.in, scene.out);
  g_assert_true (cr_plan (&scene, tables, job));
}

static gboolean
includes (const CrCpu *cpu, const gchar *name)
{
  while (cpu && !g_str_equal (cpu->name, name))
    cpu = cpu->narrower;
  return cpu != NULL;
}

TEST (paths, each_kind_of_job_takes_its_path_on_the_cpu, ON_CPU)
{
  CrTables tables = { 0 };

  for (const Case *kind = cpu_cases;
       kind < cpu_cases + G_N_ELEMENTS (cpu_cases); kind++) {
    CrJob job = { 0 };

    g_test_message ("%s to %s, by %s", kind->from, kind->to, kind->path);
    plan_case (kind, &tables, &job);
    for (const CrCpu *cpu = cr_cpu_best ();
         includes (cpu, kind->needs ? kind->needs : "baseline");
         cpu = cpu->narrower) {
      /* There, "permute" takes all of its jobs. */
      if (g_str_equal (kind->path, "short") &&
          g_str_equal (cpu->name, "avx512"))
        continue;
      g_assert_cmpstr (cr_cpu_choose (cpu, &job, NULL).name, ==, kind->path);
      g_assert_cmpstr (
          cr_cpu_choose (cpu, &job, kind->path).name, ==, kind->behind);
    }
  }
  cr_tables_free (&tables);
}

#ifdef HAVE_CUDA
/* A path with nothing behind it cannot be passed over. */
static const Case gpu_cases[] = {
  { "transpose", "transpose", "NV12", "NV12", .orientation = CR_TRANSPOSE },
  { "mirror", "mirror", "RGB", "RGB", .orientation = CR_FLIP_X },
  { "lattice", "point", "RGBA", "NV12", .orientation = CR_TRANSPOSE },
  { "lattice", "parallel", "NV12", "RGBA", .orientation = CR_FLIP_X },
  { "lattice", "parallel", "YUY2", "NV12", .orientation = CR_TRANSPOSE },
  { "lattice", "parallel", "Y444_12LE", "I420", .orientation = CR_FLIP_Y },
  { "parallel", "point", "P016_LE", "RGBA", .orientation = CR_TRANSPOSE },
  { "parallel", "point", "NV12", "BGRx", .zoom = 1.5 },
  { "parallel", "sparse-point", "RGBA", "RGBA", .zoom = 0.4, .aliased = TRUE },
  { "sparse-point", "point", "RGBA", "RGBA", .zoom = 0.2, .aliased = TRUE },
  { "point", "point", "RGBA64_LE", "RGBA", .zoom = 1.5 },
  { "sparse-point", "point", "RGBA", "RGBA", .zoom = 0.2, .angle = 3,
      .aliased = TRUE },
  { "point", "point", "NV12", "RGBA", .angle = 3 },
  { "point", "point", "RGBx", "NV12", .angle = 37,
      .filter = CR_FILTER_BICUBIC },
  { "scale", "scale", "P010_10LE", "RGBA", .zoom = 0.5 },
  { "footprint", "footprint", "NV12", "NV12", .angle = 3, .zoom = 0.5 },
  { "wide-footprint", "footprint", "NV12", "NV12", .angle = 3, .zoom = 0.05 },
};

/* Planning a launch needs no GPU. */
TEST (paths, each_kind_of_job_takes_its_path_on_the_gpu, ON_CPU)
{
  CrLaunch launch;
  CrTables tables = { 0 };

  for (gsize i = 0; i < G_N_ELEMENTS (gpu_cases); i++) {
    const Case *kind = &gpu_cases[i];
    CrGpuTarget target = { .multiprocessors = 132 };
    CrJob job = { 0 };

    g_test_message ("%s to %s, by %s", kind->from, kind->to, kind->path);
    plan_case (kind, &tables, &job);
    cr_launch_plan (&job, &target, &launch);
    g_assert_cmpstr (cr_launch_path_name (&launch), ==, kind->path);
    target.skipped_path = kind->path;
    cr_launch_plan (&job, &target, &launch);
    g_assert_cmpstr (cr_launch_path_name (&launch), ==, kind->behind);
  }
  cr_tables_free (&tables);
}
#endif

/* Lanczos takes 36 taps for each pixel under a footprint. */
static void
assert_taps_follow_pixels (const CrView *view, CrScene scene)
{
  const CrMap map = cr_map_new (view, scene.in, scene.out);
  const gdouble pixels =
      scene.in.width * scene.in.height + scene.out.width * scene.out.height;
  CrTables tables = { 0 };
  CrJob job = { 0 };
  const CrItem *item;
  gdouble total = 0;

  scene.from = scene.to = encoding_for ("RGBA");
  scene.maps = &map;
  scene.n_maps = 1;
  scene.filter = CR_FILTER_LANCZOS;
  scene.antialias = true;
  g_assert_true (cr_plan (&scene, &tables, &job));
  g_assert_cmpint (job.resample.mixer, ==, CR_MIXER_FOOTPRINT);
  item = cr_job_model (&job);
  for (gint i = 0; i < scene.out.width * scene.out.height; i++) {
    const gint x = i % scene.out.width, y = i / scene.out.width;
    const CrPlace place =
        cr_place (&item->mesh, tables.bytes, item->grid, item->pass, x, y);
    CrTaps taps[2];

    if (!cr_coverage (&item->mesh, tables.bytes, item->grid, x, y))
      continue;
    cr_footprint_taps (item->pass, item->axis[0], tables.bytes,
        cr_patch_of (&item->mesh, tables.bytes, item->grid, x, y)->stretch,
        place.x, place.y, taps);
    total += taps[0].count * taps[1].count;
  }
  g_assert_cmpfloat (total, >, 0);
  g_assert_cmpfloat (total, <, 36 * 20 * pixels);
  cr_tables_free (&tables);
}

TEST (paths, steep_views_cost_what_their_pixels_do, ON_CPU)
{
  static const gdouble corners[] = { 0.49, 0, 0.51, 0, 1, 1, 0, 1 };
  CrView wedge = CR_VIEW_INIT, horizon = CR_VIEW_INIT;

  G_STATIC_ASSERT (sizeof wedge.corners == sizeof corners);
  memcpy (wedge.corners, corners, sizeof corners);
  wedge.canvas = CR_CANVAS_EXPAND;
  assert_taps_follow_pixels (
      &wedge, (CrScene){ .in = { 320, 180, 1 }, .out = { 2560, 180, 1 } });

  horizon.pitch = 89.9;
  horizon.canvas = CR_CANVAS_FILL;
  assert_taps_follow_pixels (&horizon,
      (CrScene){ .in = { 1, 1, 1 },
          .out = { 640, 360, 1 },
          .border = CR_BORDER_MIRROR });
}
