/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The launch of the point mixer. */
#include "cuda/paths.h"

#include "reference/sample.h"

static int
count_taps (const CrJob *job, const CrItem *item, int pass, int axis)
{
  return CR_FILTER_TAPS (item->pass[pass].filter);
}

static int64_t
prepare (const CrJob *job, bool stages, CrLaunch *launch)
{
  CrPointArgs *args = &launch->args.point;
  const bool is_bicubic =
      cr_job_model (job)->pass[0].filter == CR_FILTER_BICUBIC;

  args->item = *cr_job_model (job);
  launch->module = is_bicubic ? CR_MODULE_BICUBIC : CR_MODULE_POINT;
  launch->kernel = is_bicubic ? "bicubic" : "point";
  launch->needs_tables = args->item.mesh.shift;
  return cr_prepare_staged (
      job, CR_POINT_RUN, stages ? count_taps : NULL, launch, &args->staged);
}

int64_t
cr_prepare_point (const CrJob *job, CrLaunch *launch)
{
  return prepare (job, true, launch);
}

int64_t
cr_prepare_sparse_point (const CrJob *job, CrLaunch *launch)
{
  return prepare (job, false, launch);
}

void
cr_bind_point (
    const CrJob *job, const uint8_t *tables, CrBand band, CrLaunch *launch)
{
  cr_bind_staged (job, tables, band, &launch->args.point.staged);
}
