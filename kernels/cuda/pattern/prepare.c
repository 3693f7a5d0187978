/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The launch of the test pattern. */
#include "cuda/paths.h"

#include "core/pattern.h"

void
cr_bind_pattern (
    const CrJob *job, const uint8_t *tables, CrBand band, CrLaunch *launch)
{
  launch->module = CR_MODULE_PATTERN;
  launch->kernel = "pattern";
  launch->threads = CR_PATTERN_THREADS;
  launch->shared_bytes = CR_PATTERN_THREADS * sizeof (CrTriangle);
  launch->args.pattern = (CrPatternArgs){ job->pattern, job->dst };
  launch->grid_x = CR_CEIL_DIV (job->pattern.width, CR_PATTERN_TILE_WIDTH);
  launch->grid_y = CR_CEIL_DIV (job->pattern.height, CR_PATTERN_TILE_HEIGHT);
}
