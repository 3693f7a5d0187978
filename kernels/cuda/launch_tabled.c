/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The launch of the scale mixer, which may take a batch. */
#include "parts.h"

static int64_t
scale_bytes (const CrItem *item, int index, CrTileSize tile)
{
  int across = item->transposed ? tile.rows : tile.columns,
      down = item->transposed ? tile.columns : tile.rows;
  int span = item->axis[index][0].scale.span[cr_ceil_log2 (across)];

  return (int64_t) cr_scale_pitch (item->pass[index].layer.layout, span) * down;
}

int64_t
cr_tabled_scratch_bytes (const CrJob *job, CrTiling tiling)
{
  int64_t most = 0;

  for (int n = 0; n < job->resample.n_items; n++) {
    const CrItem *item = cr_job_item (job, n);

    for (int i = 0; i < item->n_passes; i++) {
      const CrGrid *grid = &item->grid[item->pass[i].grid];
      CrTileSize tile = { tiling.width >> grid->sub_x,
        tiling.height >> grid->sub_y };
      int64_t bytes = scale_bytes (item, i, tile);

      most = CR_MAX (most, bytes);
    }
  }
  return most + CR_STAGE_SLACK;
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
  args->sums = cr_launch_reserve (launch, sum_bytes);
  args->marks = cr_launch_reserve (
      launch, 4 + (job->resample.output.weighs ? samples : 0));
  args->scratch_bytes = (int32_t) CR_MIN (
      wanted, CR_MAX_SHARED_BYTES - (int64_t) launch->shared_bytes);
  args->scratch = cr_launch_reserve (launch, CR_MAX (args->scratch_bytes, 0));
  return args->scratch_bytes == wanted;
}

static void
prepare_scale (const CrJob *job, CrTiling tiling, CrLaunch *launch)
{
  const int least = 2 * CR_SCALE_RUN;

  launch->module = CR_MODULE_SCALE;
  launch->kernel = "scale";
  /* The tile may have been chosen for rows that proved not to be aligned. */
  tiling.width = CR_MAX (tiling.width, least);
  tiling.height = CR_MAX (tiling.height, 2);
  while (cr_tabled_scratch_bytes (job, tiling) > CR_MAX_SHARED_BYTES / 2 &&
      cr_tiling_halve (&tiling, least, least))
    continue;
  if (tiling.threads <= CR_MAX_THREADS && tiling.height >= least &&
      CR_MAX (tiling.width, tiling.height) <= tiling.threads &&
      lay_out (job, tiling, 0, launch))
    return;

  launch->kernel = "scale_deep";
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
  CrTabledArgs *args = &launch->args.tabled;

  args->src = job->src;
  args->tables = tables;
  args->items = job->resample.items;
  prepare_scale (job, tiling, launch);
}
