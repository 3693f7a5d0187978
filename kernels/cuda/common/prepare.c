/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* What the launches of several mixers share. */
#include "cuda/paths.h"

#include "reference/read.h"

static uint32_t
assign_warps (const int *warps, int count, CrTeam *teams)
{
  uint32_t task_of_warp = 0;

  for (int i = 0, warp = 0; i < count; i++) {
    teams[i] = (CrTeam){ 32 * warp, 32 * warps[i] };
    for (int n = 0; n < warps[i]; n++)
      task_of_warp |= (uint32_t) i << 4 * warp++;
  }
  return task_of_warp;
}

/* Each task gets a warp, and then the one with the most work for each gets
 * another. */
uint32_t
cr_share_out_warps (
    const double *work, int count, const CrLaunch *launch, CrTeam *teams)
{
  int warps[CR_MAX_PASSES];

  for (int i = 0; i < CR_MAX_PASSES; i++)
    warps[i] = 1;
  for (int spare = (int) launch->threads / 32 - count; spare > 0; spare--) {
    int busiest = 0;

    for (int i = 1; i < count; i++) {
      if (work[i] * warps[busiest] > work[busiest] * warps[i])
        busiest = i;
    }
    warps[busiest]++;
  }
  return assign_warps (warps, count, teams);
}

/* The busiest teams are doubled, for as long as all of them can be. Doubling
 * only some would end the tile no sooner. */
uint32_t
cr_form_teams (const CrJob *job, const int *work, int count, CrLaunch *launch,
    CrTeam *teams)
{
  int warps[CR_MAX_PASSES] = { 0 }, total = 0;

  for (int i = 0; i < count; i++) {
    warps[i] = work[i] > 0;
    total += warps[i];
  }
  for (;;) {
    int busiest = 0, more = 0;

    for (int i = 1; i < count; i++) {
      if (work[i] * warps[busiest] > work[busiest] * warps[i])
        busiest = i;
    }
    for (int i = 0; i < count; i++)
      more +=
          work[i] * warps[busiest] == work[busiest] * warps[i] ? warps[i] : 0;
    if (32 * (total + more) > launch->tiling.threads &&
        total >= job->resample.output.n_layers)
      break;
    total += warps[busiest];
    warps[busiest] *= 2;
  }
  launch->threads = 32 * total;
  return assign_warps (warps, count, teams);
}

void
cr_share_out_room (CrRoom *room, int threads)
{
  const int blocks = CR_MAX (room->blocks, 1);

  room->blocks_inverse = CR_INVERSE (blocks);
  room->row_step = threads / blocks;
}

bool
cr_find_aligned_rows (const CrJob *job, int index, CrAlignedRows *rows)
{
  const CrPass *pass = &cr_job_model (job)->pass[index];
  const CrPlane plane = cr_pass_source (pass, &job->src).plane;
  const int bytes = cr_layout_bytes (pass->layer.layout),
            skew = (int) ((uintptr_t) plane.data % 16);

  *rows = (CrAlignedRows){ plane.data - skew, skew, plane.stride };
  return plane.stride % 16 == 0 && (bytes == 3 || skew % bytes == 0) &&
      pass->layer.layout != CR_LAYOUT_BYTE_AND_ALPHA;
}

/* The band that completes the source of the tiles with this number along the
 * source's y. */
static int
find_band (const CrJob *job, const CrWriter *writer, int number, int n_bands)
{
  const CrItem *item = cr_job_model (job);
  const int along = !item->transposed;
  int band = 0;

  for (const CrPass *pass = item->pass; pass < item->pass + item->n_passes;
       pass++) {
    const int side = 1 << writer->grid[pass->grid].tile_shift[along];
    const int64_t step = along ? pass->y.per_y : pass->y.per_x,
                  lowest = pass->y.origin + pass->spread[1] +
        step * (number * side + (step < 0 ? -1 : side - 1));
    const int own = cr_band_of_row (job->src.plane[pass->layer.plane].rows,
        pass->part.top +
            cr_clamp_to (cr_whole (lowest) + 1, pass->src_height - 1),
        n_bands);

    band = CR_MAX (band, own);
  }
  return band;
}

void
cr_launch_due_tiles (const CrJob *job, const CrWriter *writer, CrBand band,
    CrLaunch *launch, int32_t *first)
{
  const int along = !writer->transposed;
  int counts[2] = { writer->columns, writer->rows }, due = 0;

  first[0] = first[1] = 0;
  for (int i = 0; band.count > 1 && i < counts[along]; i++) {
    if (find_band (job, writer, i, band.count) == band.index && !due++)
      first[along] = i;
  }
  if (band.count > 1)
    counts[along] = due;
  launch->grid_x = counts[0];
  launch->grid_y = counts[0] ? counts[1] : 0;
}
