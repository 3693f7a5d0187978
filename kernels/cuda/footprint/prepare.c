/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The launch of the footprint mixer. */
#include "cuda/paths.h"

#include "reference/footprint.h"

/* Four kernels, and what describes them. A small tile would take longer to
 * stage them than they save. */
#define STAGED_KERNEL_BYTES 8320
#define LEAST_PIXELS_FOR_KERNELS 512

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
  int64_t wanted, bytes;

  launch->module = CR_MODULE_FOOTPRINT;
  launch->kernel = "footprint";
  launch->needs_tables = true;
  args->items = job->resample.items;
  wanted = cr_prepare_staged (
      job, CR_FOOTPRINT_RUN, count_taps, launch, &args->staged);

  /* One picture's kernels end the tables. */
  args->kernels = cr_job_model (job)->axis[0][0].footprint.kernels;
  bytes = (int64_t) job->tables->size - args->kernels;
  if (cr_job_model (job)->mesh.shift)
    bytes = CR_CLAMP (CR_MAX_SHARED_BYTES - wanted, 0,
                CR_MIN (bytes, STAGED_KERNEL_BYTES)) /
        16 * 16;
  args->kernel_bytes = job->resample.n_items == 1 &&
          bytes <= STAGED_KERNEL_BYTES &&
          wanted + bytes <= CR_MAX_SHARED_BYTES &&
          launch->tiling.width * launch->tiling.height >=
              LEAST_PIXELS_FOR_KERNELS
      ? (int32_t) bytes
      : 0;
  args->kernel_room = cr_launch_reserve (launch, args->kernel_bytes);
  return wanted + args->kernel_bytes;
}

void
cr_bind_footprint (
    const CrJob *job, const uint8_t *tables, CrBand band, CrLaunch *launch)
{
  cr_bind_staged (job, tables, band, &launch->args.footprint.staged);
}
