/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The launch of the footprint mixer. */
#include "cuda/paths.h"

#include "reference/footprint.h"

/* Four kernels, and what describes them. A small tile would take longer to
 * stage them than they save. */
#define STAGED_KERNEL_BYTES 8320
#define ONE_KERNEL_BYTES 2048
#define LEAST_PIXELS_FOR_KERNELS 512

static CrTapReach
find_reach (const CrJob *job, const CrItem *item, int pass, int axis)
{
  const CrFootprintAxis *own = &item->axis[pass][axis].footprint;

  return cr_kernel_reach (cr_kernel (own, job->tables->bytes,
      cr_kernel_number (own, item->mesh.patch_stretch[axis])));
}

/* Along either axis of a pass. */
static int
most_taps (const CrJob *job, int pass)
{
  return CR_MAX (find_reach (job, cr_job_model (job), pass, 0).taps,
      find_reach (job, cr_job_model (job), pass, 1).taps);
}

bool
cr_footprint_is_wide (const CrJob *job)
{
  if (job->resample.mixer != CR_MIXER_FOOTPRINT)
    return false;
  for (int i = 0; i < cr_job_model (job)->n_passes; i++) {
    if (most_taps (job, i) > CR_SHORT_TAPS)
      return true;
  }
  return false;
}

/* Any tile may turn out not to be staged, so there is always room for that. */
static int64_t
prepare_passes (const CrJob *job, CrFindReach find, CrLaunch *launch)
{
  CrFootprintArgs *args = &launch->args.footprint;
  const CrWriter *writer = &args->staged.writer;
  const int64_t wanted = cr_prepare_staged (
      job, CR_FOOTPRINT_RUN, find, launch, &args->staged, args->inner);
  const unsigned samples =
      cr_mixed_side (writer, 0, 0) * cr_mixed_side (writer, 0, 1);
  const unsigned end = writer->spare_room +
      CR_MIN (samples, launch->threads) * CR_DIRECT_SAMPLE_BYTES;

  launch->module = CR_MODULE_FOOTPRINT;
  launch->kernel = "footprint";
  launch->needs_tables = true;
  launch->shared_bytes = CR_MAX (launch->shared_bytes, end);
  args->items = job->resample.items;
  args->kernel_bytes = args->kernel_room = args->last_kernel_start = 0;
  return CR_MAX (wanted, end);
}

int64_t
cr_prepare_wide_footprint (const CrJob *job, CrLaunch *launch)
{
  return prepare_passes (job, NULL, launch);
}

/* Only few taps are mixed in runs. With more, a small tile gives each sample a
 * thread of its own. */
static void
shorten_strips (const CrJob *job, CrLaunch *launch)
{
  const CrItem *model = cr_job_model (job);

  for (int i = 0; i < model->n_passes; i++) {
    CrPassOutput *output = &launch->args.footprint.staged.pass[i].output;

    if (most_taps (job, i) > CR_WEIGHT_RUN &&
        cr_tile_samples (launch, &model->grid[output->grid]) <= output->threads)
      output->strip_shift = 0;
  }
}

int64_t
cr_prepare_footprint (const CrJob *job, CrLaunch *launch)
{
  CrFootprintArgs *args = &launch->args.footprint;
  const int64_t wanted = prepare_passes (job, find_reach, launch);
  /* The kernels end the tables. */
  const int32_t end = (int32_t) job->tables->size,
                start = cr_job_model (job)->axis[0][0].footprint.kernels;
  /* Under a mesh, the narrower ones are not worth a smaller tile. */
  const int64_t most = cr_job_model (job)->mesh.shift
      ? CR_CLAMP ((CR_MAX_SHARED_BYTES - wanted) / 16 * 16, ONE_KERNEL_BYTES,
            STAGED_KERNEL_BYTES)
      : STAGED_KERNEL_BYTES;
  const int32_t bytes = (int32_t) CR_MIN (end - start, most);

  shorten_strips (job, launch);
  if (launch->tiling.width * launch->tiling.height < LEAST_PIXELS_FOR_KERNELS)
    return wanted;
  if (wanted + bytes <= CR_MAX_SHARED_BYTES) {
    args->kernel_bytes = bytes;
    args->kernel_room = cr_launch_reserve (launch, bytes);
    args->last_kernel_start = end - bytes;
  }
  return wanted + bytes;
}

void
cr_bind_footprint (
    const CrJob *job, const uint8_t *tables, CrBand band, CrLaunch *launch)
{
  CrFootprintArgs *args = &launch->args.footprint;

  cr_bind_staged (job, tables, band, &args->staged, args->inner);
  args->staged.has_inner_tiles &= !cr_footprint_is_wide (job);
}
