/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The launch of the point mixer. */
#include "cuda/paths.h"

#include "reference/edges.h"
#include "reference/point.h"

static CrTapReach
find_reach (const CrJob *job, const CrItem *item, int pass, int axis)
{
  return cr_point_reach (&item->pass[pass], axis);
}

static CrPointMethod
choose_method (const CrPass *pass)
{
  const bool is_nearest = pass->filter == CR_FILTER_NEAREST;

  if (cr_pass_probes (pass) > 1)
    return is_nearest ? CR_POINT_NEAREST_PROBES : CR_POINT_BILINEAR_PROBES;
  return is_nearest ? CR_POINT_NEAREST : CR_POINT_BILINEAR;
}

static int64_t
prepare (const CrJob *job, bool stages, CrLaunch *launch)
{
  CrPointArgs *args = &launch->args.point;
  const bool is_bicubic =
      cr_job_model (job)->pass[0].filter == CR_FILTER_BICUBIC;
  int64_t wanted;

  args->item = *cr_job_model (job);
  launch->module = is_bicubic ? CR_MODULE_BICUBIC : CR_MODULE_POINT;
  launch->kernel = is_bicubic ? "bicubic" : "point";
  launch->needs_tables = args->item.mesh.shift;
  wanted = cr_prepare_staged (job, CR_POINT_RUN, stages ? find_reach : NULL,
      launch, &args->staged, args->with.inner);
  for (int i = 0; i < args->item.n_passes; i++)
    args->staged.pass[i].method = choose_method (&args->item.pass[i]);
  return wanted;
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
  CrPointArgs *args = &launch->args.point;

  cr_bind_staged (job, tables, band, &args->staged, args->with.inner);
}
