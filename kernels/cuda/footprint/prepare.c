/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The launch of the footprint mixer. */
#include "cuda/paths.h"

#include "reference/footprint.h"

/* Those of the widest kernel, and one for the rounding of its phase. */
static int
count_taps (const CrJob *job, const CrItem *item, int pass, int axis)
{
  const CrFootprintAxis *own = &item->axis[pass][axis].footprint;

  return cr_kernel (own, job->tables->bytes,
             cr_kernel_number (own, item->mesh.patch_stretch[axis]))
             .taps +
      1;
}

int64_t
cr_prepare_footprint (const CrJob *job, CrLaunch *launch)
{
  CrFootprintArgs *args = &launch->args.footprint;

  launch->module = CR_MODULE_FOOTPRINT;
  launch->kernel = "footprint";
  launch->needs_tables = true;
  args->items = job->resample.items;
  return cr_prepare_staged (
      job, CR_FOOTPRINT_RUN, count_taps, launch, &args->staged);
}

void
cr_bind_footprint (
    const CrJob *job, const uint8_t *tables, CrBand band, CrLaunch *launch)
{
  cr_bind_staged (job, tables, band, &launch->args.footprint.staged);
}
