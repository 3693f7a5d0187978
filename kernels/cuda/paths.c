/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The table of the GPU's paths. A job takes the first that accepts it.
 *
 * Geometry alone picks the family. Within one, a row stays only if switching it
 * off costs a quarter, and none has a writer of its own. The tiles come from
 * `cudarotate-bench tile-sweep` on an H200. */
#include "cuda/paths.h"

#include <math.h>
#include <string.h>

_Static_assert(sizeof ((CrLaunch *) 0)->args <= 4096,
    "every GPU takes an argument of this size");

/* What the GPUs that the tiles were tuned on have. */
#define SHARED_BYTES_PER_MULTIPROCESSOR (220 * 1024)

/* Where a sample steps over more bytes of the source than this, staging them
 * all costs more than reading its taps one by one. */
#define SPARSE_BYTES 14

static bool
is_pattern (const CrJob *job)
{
  return job->kind == CR_JOB_PATTERN;
}

static bool
is_deinterlace (const CrJob *job)
{
  return job->kind == CR_JOB_DEINTERLACE;
}

static bool
is_array (const CrJob *job)
{
  return job->kind == CR_JOB_ARRAY;
}

static bool
is_mirror (const CrJob *job)
{
  return job->kind == CR_JOB_TURN && !(job->turn.orientation & CR_TRANSPOSE);
}

static bool
is_transpose (const CrJob *job)
{
  return job->kind == CR_JOB_TURN && (job->turn.orientation & CR_TRANSPOSE);
}

static bool
is_point (const CrJob *job)
{
  return job->resample.mixer <= CR_MIXER_LATTICE;
}

static bool
is_sparse_point (const CrJob *job)
{
  const CrPass *pass = cr_job_model (job)->pass;
  const double area = (double) pass->x.per_x * (double) pass->y.per_y -
      (double) pass->x.per_y * (double) pass->y.per_x;

  return is_point (job) && pass->filter != CR_FILTER_BICUBIC &&
      fabs (area) / CR_ONE / CR_ONE * cr_layout_bytes (pass->layer.layout) >
      SPARSE_BYTES;
}

static bool
is_scale (const CrJob *job)
{
  return job->resample.mixer == CR_MIXER_SCALE;
}

static bool
is_footprint (const CrJob *job)
{
  return job->resample.mixer == CR_MIXER_FOOTPRINT;
}

/* clang-format off */
static const CrGpuPath paths[] = {
  { "pattern",      is_pattern,   .bind = cr_bind_pattern },
  { "deinterlace",  is_deinterlace, .bind = cr_bind_deinterlace },
  { "array",        is_array,     .bind = cr_bind_array },
  { "transpose",    is_transpose, .bind = cr_bind_transpose },
  { "mirror",       is_mirror,    .bind = cr_bind_mirror },
  { "lattice",      cr_lattice_accepts, 768, 16, cr_prepare_lattice, cr_bind_lattice },
  { "sparse-point", is_sparse_point, 1024, 8, cr_prepare_sparse_point, cr_bind_point },
  { "point",        is_point,         512, 8, cr_prepare_point,        cr_bind_point },
  { "scale",        is_scale,         960, 2, cr_prepare_scale,        cr_bind_scale },
  { "footprint",    is_footprint,     512, 4, cr_prepare_footprint,    cr_bind_footprint },
};
/* clang-format on */

static const CrGpuPath *
find_path (const CrJob *job, const char *skipped)
{
  const CrGpuPath *found = NULL;

  for (size_t i = 0; i < sizeof paths / sizeof *paths; i++) {
    /* Only a resampling has a mixer to ask about. */
    if ((paths[i].prepare && job->kind != CR_JOB_RESAMPLE) ||
        !paths[i].accepts (job))
      continue;
    found = &paths[i];
    if (!skipped || strcmp (found->name, skipped) != 0)
      break;
  }
  return found;
}

/* Returns false if the tile is as small as it can be. It keeps its full width
 * down to 16 rows, since slots have one pitch; or, where a warp's lanes go down
 * it, to 32. The writer takes no less than a group across. */
static bool
halve (const CrJob *job, CrLaunch *launch)
{
  const int least_wide_height =
      cr_job_model (job)->transposed && is_point (job) ? 32 : 16;
  CrTiling *tiling = &launch->tiling;

  if (tiling->width > CR_SLOT_GROUP &&
      tiling->height < CR_MIN (tiling->width, 2 * least_wide_height))
    tiling->width /= 2;
  else if (tiling->height > launch->path->least_side)
    tiling->height /= 2;
  else
    return false;
  return true;
}

static int64_t
count_tiles (const CrJob *job, CrTiling tiling)
{
  const CrGrid *grid = cr_job_model (job)->grid;

  return (int64_t) CR_CEIL_DIV (grid->width, tiling.width) *
      CR_CEIL_DIV (grid->height, tiling.height) * job->resample.n_items;
}

/* Tiles round a pole are not staged, and the slowest holds up the whole launch.
 * So their threads get few samples each, and fewer still under wide filters. */
static void
shorten_slowest_tile (const CrJob *job, CrLaunch *launch)
{
  CrTiling *tiling = &launch->tiling;
  const CrItem *model = cr_job_model (job);
  const bool has_wide_filters = is_footprint (job) &&
      model->axis[0][0].footprint.most > 5 * CR_STRETCH_STEPS / 2;

  if (!model->mesh.exact_patches)
    return;
  tiling->threads = CR_MAX_THREADS;
  while (tiling->width * tiling->height >
          tiling->threads * (has_wide_filters ? 2 : 8) &&
      halve (job, launch))
    continue;
}

static void
fit_shared_memory (const CrJob *job, CrLaunch *launch)
{
  while (launch->path->prepare (job, launch) > CR_MAX_SHARED_BYTES &&
      halve (job, launch))
    continue;
}

/* Each warp sets itself up for each tile. So this takes the largest tile and
 * the fewest threads that keep every multiprocessor busy. */
static void
choose_tiling (const CrJob *job, int multiprocessors, CrLaunch *launch)
{
  const CrGpuPath *path = launch->path;
  const int64_t busy_threads = (int64_t) multiprocessors * path->busy_threads;
  CrTiling *tiling = &launch->tiling;
  int64_t at_once;

  tiling->width = tiling->height = CR_MAX_TILE_WIDTH;
  tiling->threads = CR_MIN_THREADS;
  while (count_tiles (job, *tiling) * CR_MAX_THREADS < busy_threads * 3 / 4 &&
      halve (job, launch))
    continue;
  shorten_slowest_tile (job, launch);
  fit_shared_memory (job, launch);

  at_once = CR_MIN (count_tiles (job, *tiling),
      (int64_t) multiprocessors *
          (SHARED_BYTES_PER_MULTIPROCESSOR / launch->shared_bytes));
  if (at_once * tiling->threads < busy_threads &&
      tiling->width * tiling->height > CR_MIN_THREADS) {
    tiling->threads = CR_MAX_THREADS;
    fit_shared_memory (job, launch);
  }
}

static void
take_tiling (const CrJob *job, CrLaunch *launch)
{
  CrTiling *tiling = &launch->tiling;

  tiling->width = CR_CLAMP (tiling->width,
      CR_MAX (launch->path->least_side, CR_SLOT_GROUP), CR_MAX_TILE_WIDTH);
  tiling->height = CR_MAX (tiling->height, launch->path->least_side);
  tiling->threads = CR_MAX (tiling->threads, CR_MIN_THREADS);
  fit_shared_memory (job, launch);
}

void
cr_launch_plan (const CrJob *job, const CrGpuTarget *target, CrLaunch *launch)
{
  launch->path = find_path (job, target->skipped_path);
  launch->tiling = target->tiling ? *target->tiling : (CrTiling){ 0 };
  launch->needs_tables = is_array (job) && job->tables->size > 0;
  launch->may_start_early = true;
  if (job->kind == CR_JOB_RESAMPLE && target->tiling)
    take_tiling (job, launch);
  else if (job->kind == CR_JOB_RESAMPLE)
    choose_tiling (job, target->multiprocessors, launch);
  else if (job->kind == CR_JOB_TURN && !target->tiling)
    launch->tiling.shape = cr_choose_turn_shape (job, target);
}

void
cr_launch_bind (
    const CrJob *job, const uint8_t *tables, CrBand band, CrLaunch *launch)
{
  launch->path->bind (job, tables, band, launch);
  /* The next path reads from any address, and needs the same tables. */
  if (launch->module == CR_MODULE_LATTICE && !cr_lattice_is_aligned (launch)) {
    launch->path = find_path (job, launch->path->name);
    fit_shared_memory (job, launch);
    launch->path->bind (job, tables, band, launch);
  }
}

const char *
cr_launch_path_name (const CrLaunch *launch)
{
  return launch->path->name;
}
