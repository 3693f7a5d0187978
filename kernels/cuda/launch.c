/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "cuda/parts.h"

#include "core/pattern.h"

_Static_assert(sizeof ((CrLaunch *) 0)->args <= 4096,
    "every GPU takes an argument of this size");

static void
prepare_pattern (const CrJob *job, CrLaunch *launch)
{
  launch->module = CR_MODULE_PATTERN;
  launch->kernel = "pattern";
  launch->threads = CR_PATTERN_THREADS;
  launch->shared_bytes = CR_PATTERN_THREADS * sizeof (CrTriangle);
  launch->args.pattern = (CrPatternArgs){ job->pattern, job->dst };
  launch->grid_x = CR_CEIL_DIV (job->pattern.width, CR_PATTERN_TILE_WIDTH);
  launch->grid_y = CR_CEIL_DIV (job->pattern.height, CR_PATTERN_TILE_HEIGHT);
}

bool
cr_launch_needs_tables (const CrJob *job)
{
  return job->kind == CR_JOB_RESAMPLE && !cr_launch_holds_boxes (job) &&
      (job->resample.mixer > CR_MIXER_LATTICE ||
          cr_job_item (job, 0)->mesh.shift);
}

void
cr_launch_prepare (
    const CrJob *job, CrTiling tiling, const uint8_t *tables, CrLaunch *launch)
{
  launch->grid_x = launch->grid_y = launch->shared_bytes = 0;
  launch->may_start_early = true;
  if (job->kind == CR_JOB_TURN)
    cr_launch_prepare_turn (job, tiling.shape, launch);
  else if (job->kind == CR_JOB_PATTERN)
    prepare_pattern (job, launch);
  else if (cr_launch_prepare_gather (job, tiling, launch) ||
      cr_launch_prepare_tensor (job, tiling, tables, launch))
    return;
  else if (cr_launch_is_direct (job))
    cr_launch_prepare_direct (job, tiling, tables, launch);
  else if (job->resample.mixer == CR_MIXER_POINT)
    cr_launch_prepare_point (job, tiling, tables, launch);
  else if (job->resample.mixer == CR_MIXER_LATTICE)
    cr_launch_prepare_lattice (job, tiling, launch);
  else if (job->resample.mixer == CR_MIXER_FOOTPRINT)
    cr_launch_prepare_footprint (job, tiling, tables, launch);
  else if (!cr_launch_prepare_scale_bytes (job, tiling, tables, launch))
    cr_launch_prepare_tabled (job, tiling, tables, launch);
}

void
cr_launch_limit (const CrJob *job, CrBand band, CrLaunch *launch)
{
  if (launch->module == CR_MODULE_DIRECT && !cr_job_item (job, 0)->mesh.shift)
    cr_launch_limit_direct (job, band, launch);
  else if (band.index + 1 < band.count)
    launch->grid_y = 0;
}
