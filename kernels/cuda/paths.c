/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The table of the GPU's paths. A job takes the first that accepts it.
 *
 * Geometry alone picks the family. Within one, a row stays only if switching it
 * off costs a quarter, and none has a writer of its own. */
#include "cuda/paths.h"

#include <math.h>
#include <string.h>

_Static_assert(sizeof ((CrLaunch *) 0)->args <= 4096,
    "every GPU takes an argument of this size");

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
  { "pattern",     is_pattern,     .bind = cr_bind_pattern },
  { "deinterlace", is_deinterlace, .bind = cr_bind_deinterlace },
  { "array",       is_array,       .bind = cr_bind_array },
  { "transpose",   is_transpose,   .bind = cr_bind_transpose },
  { "mirror",      is_mirror,      .bind = cr_bind_mirror },
  { "lattice",        cr_lattice_accepts,   &cr_lattice_tiles,        cr_prepare_lattice,        cr_bind_lattice,   cr_lattice_suits },
  { "parallel",       cr_parallel_accepts,  &cr_parallel_tiles,       cr_prepare_parallel,       cr_bind_parallel,  cr_parallel_suits },
  { "sparse-point",   is_sparse_point,      &cr_sparse_point_tiles,   cr_prepare_sparse_point,   cr_bind_point,     NULL },
  { "point",          is_point,             &cr_point_tiles,          cr_prepare_point,          cr_bind_point,     NULL },
  { "scale",          is_scale,             &cr_scale_tiles,          cr_prepare_scale,          cr_bind_scale,     NULL },
  { "wide-footprint", cr_footprint_is_wide, &cr_wide_footprint_tiles, cr_prepare_wide_footprint, cr_bind_footprint, NULL },
  { "footprint",      is_footprint,         &cr_footprint_tiles,      cr_prepare_footprint,      cr_bind_footprint, NULL },
};
/* clang-format on */

static const CrGpuPath *
find_path (const CrJob *job, size_t first, const char *skipped)
{
  const CrGpuPath *found = NULL;

  for (size_t i = first; i < sizeof paths / sizeof *paths; i++) {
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

void
cr_launch_plan (const CrJob *job, const CrGpuTarget *target, CrLaunch *launch)
{
  launch->path = find_path (job, 0, target->skipped_path);
  launch->tiling = target->tiling ? *target->tiling : (CrTiling){ 0 };
  launch->needs_tables = is_array (job) && job->tables->size > 0;
  launch->may_start_early = true;
  if (job->kind == CR_JOB_RESAMPLE && target->tiling)
    cr_take_tiling (job, launch);
  else if (job->kind == CR_JOB_RESAMPLE)
    cr_choose_tiling (job, target->multiprocessors, launch);
  else if (job->kind == CR_JOB_TURN && !target->tiling)
    launch->tiling.shape = cr_choose_turn_shape (job, target);
}

void
cr_launch_bind (
    const CrJob *job, const uint8_t *tables, CrBand band, CrLaunch *launch)
{
  while (launch->path->suits && !launch->path->suits (job)) {
    launch->path = find_path (job, launch->path - paths + 1, NULL);
    cr_take_tiling (job, launch);
  }
  launch->path->bind (job, tables, band, launch);
}

const char *
cr_launch_path_name (const CrLaunch *launch)
{
  return launch->path->name;
}
