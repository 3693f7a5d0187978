/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The launch of the scale mixer, which may take a batch. */
#include "cuda/parts.h"

int64_t
cr_tabled_scratch_bytes (const CrJob *job, CrTiling tiling)
{
  const CrItem *item = cr_job_model (job);
  int64_t most = 0;

  for (int i = 0; i < item->n_passes; i++) {
    const CrGrid *grid = &item->grid[item->pass[i].grid];
    int width = tiling.width >> grid->sub_x,
        height = tiling.height >> grid->sub_y;
    int span = cr_scale_span (
        &job->resample.bound[i][0], item->transposed ? height : width);
    int64_t pitch = cr_scale_pitch (item->pass[i].layer.layout, span);

    most = CR_MAX (most, pitch * (item->transposed ? width : height));
  }
  return most + CR_STAGE_SLACK;
}

static int
weight_bytes (const CrJob *job)
{
  int most = 0;

  for (int i = 0; job->resample.derives && i < cr_job_model (job)->n_passes;
       i++)
    most = CR_MAX (most, cr_derived_weight_bytes (job->resample.bound[i]));
  return most;
}

static int
derived_bytes (const CrJob *job, CrTiling tiling)
{
  int each = weight_bytes (job);

  return each
      ? (tiling.width + tiling.height) * (int) (sizeof (CrWindow) + each)
      : 0;
}

/* Lays out shared memory, and returns whether the scratch is all that the tile
 * could use.  */
static bool
lay_out (const CrJob *job, CrTiling tiling, int sum_bytes, CrLaunch *launch)
{
  CrTabledArgs *args = &launch->args.tabled;
  int64_t wanted = cr_tabled_scratch_bytes (job, tiling);
  int samples = tiling.width * tiling.height;

  cr_launch_prepare_writer (job, tiling, launch, &args->writer);
  args->weight_bytes = weight_bytes (job);
  args->own_item =
      cr_launch_reserve (launch, job->resample.derives ? sizeof (CrItem) : 0);
  args->derived = cr_launch_reserve (launch, derived_bytes (job, tiling));
  args->sums = cr_launch_reserve (launch, sum_bytes);
  args->room.marks = cr_launch_reserve (
      launch, 4 + (job->resample.output.weighs ? samples : 0));
  args->room.columns_bytes = (int32_t) CR_MIN (
      wanted, CR_MAX_SHARED_BYTES - (int64_t) launch->shared_bytes);
  args->room.columns =
      cr_launch_reserve (launch, CR_MAX (args->room.columns_bytes, 0));
  return args->room.columns_bytes == wanted;
}

static void
prepare_scale (const CrJob *job, CrTiling tiling, CrLaunch *launch)
{
  const int least = 2 * CR_SCALE_RUN;

  launch->module = CR_MODULE_SCALE;
  launch->kernel = cr_job_model (job)->pass[0].layer.layout == CR_LAYOUT_4_IN_4
      ? "scale_words"
      : "scale";
  launch->args.tabled.deep = false;
  /* The tile may have been chosen for rows that proved not to be aligned. */
  tiling.width = CR_MAX (tiling.width, least);
  tiling.height = CR_MAX (tiling.height, 2);
  while (cr_tabled_scratch_bytes (job, tiling) + derived_bytes (job, tiling) >
          CR_MAX_SHARED_BYTES / 2 &&
      cr_tiling_halve (&tiling, least, least))
    continue;
  if (tiling.threads <= CR_MAX_THREADS && tiling.height >= least &&
      CR_MAX (tiling.width, tiling.height) <= tiling.threads &&
      lay_out (job, tiling, 0, launch))
    return;

  launch->args.tabled.deep = true;
  while (tiling.width * tiling.height > tiling.threads)
    cr_tiling_halve (&tiling, 8, 2);
  lay_out (job, tiling,
      tiling.width * tiling.height * CR_MAX_CHANNELS * (int) sizeof (int32_t),
      launch);
}

void
cr_launch_prepare_tabled (
    const CrJob *job, CrTiling tiling, const uint8_t *tables, CrLaunch *launch)
{
  const CrResample *resample = &job->resample;
  CrTabledArgs *args = &launch->args.tabled;

  args->src = job->src;
  args->tables = tables;
  args->items = resample->derives ? resample->model : resample->items;
  args->n_boxes = resample->derives ? resample->n_boxes : 0;
  args->boxes = resample->boxes;
  prepare_scale (job, tiling, launch);
}
