/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The launch of a conversion whose pixels map one to one. */
#include "parts.h"

#include <stdlib.h>

static int
count_taps (const uint8_t *weights)
{
  return weights[2] ? 3 : weights[1] ? 2 : 1;
}

/* Sets one axis of the box for tiles of `length` samples along it. */
static void
span_axis (
    const CrLatticeAxis *lattice, int axis, int length, CrLatticePass *to)
{
  int reach = (length / 2 - 1) * lattice->stride;
  int end = CR_MAX (lattice->first[0] + count_taps (lattice->weights[0]),
      lattice->first[1] + count_taps (lattice->weights[1]));

  to->first[axis] =
      CR_MIN (lattice->first[0], lattice->first[1]) + CR_MIN (reach, 0);
  to->per_tile[axis] = length / 2 * lattice->stride;
  to->size[axis] = end + CR_MAX (reach, 0) - to->first[axis];
}

static void
prepare_down (const CrLatticeAxis *lattice, CrLatticePass *to)
{
  int first = CR_MIN (lattice->first[0], lattice->first[1]);

  to->stride_down = abs (lattice->stride);
  to->flips_down = lattice->stride < 0;
  for (int parity = 0; parity < 2; parity++) {
    for (int i = 0; i < count_taps (lattice->weights[parity]); i++)
      to->weights_down[parity != to->flips_down][lattice->first[parity] -
          first + i] = lattice->weights[parity][i];
  }
}

/* Returns false if its box does not fit. */
static bool
prepare_pass (const CrJob *job, int index, CrTiling tiling, CrLaunch *launch)
{
  const CrItem *item = cr_job_item (job, 0);
  const CrPass *pass = &item->pass[index];
  const CrGrid *grid = &item->grid[pass->grid];
  const CrLatticeAxis *across = &item->axis[index][0].lattice,
                      *down = &item->axis[index][1].lattice;
  const int lengths[2] = { tiling.width >> grid->sub_x,
    tiling.height >> grid->sub_y };
  CrLatticePass *to = &launch->args.lattice.pass[index];

  *to = (CrLatticePass){ .layer = pass->layer,
    .plane = cr_pass_source (pass, &job->src).plane,
    .grid = pass->grid,
    .probes = (pass->spread[0] ? 2 : 1) * (pass->spread[1] ? 2 : 1),
    .across = *across,
    .taps_across = CR_MAX (
        count_taps (across->weights[0]), count_taps (across->weights[1])) };
  for (int c = 0; c < CR_MAX_CHANNELS; c++)
    to->channel[c] = pass->channel[c];
  span_axis (across, 0, lengths[item->transposed], to);
  span_axis (down, 1, lengths[!item->transposed], to);
  to->across.first[0] -= to->first[0];
  to->across.first[1] -= to->first[0];
  prepare_down (down, to);
  to->copies = to->taps_across == 1 && to->stride_down == 2 &&
      to->weights_down[0][0] == 4 && to->weights_down[1][1] == 4;

  /* Up to two more rows are read, with no weight. */
  to->stage = cr_launch_stage (launch, (int32_t) launch->shared_bytes,
      pass->layer.layout, to->size[0], to->size[1] + (to->copies ? 0 : 2));
  return to->stage.pitch != 0;
}

static bool
prepare_passes (const CrJob *job, CrTiling tiling, CrLaunch *launch)
{
  cr_launch_prepare_writer (job, tiling, launch, &launch->args.lattice.writer);
  for (int i = 0; i < launch->args.lattice.n_passes; i++) {
    if (!prepare_pass (job, i, tiling, launch))
      return false;
  }
  return true;
}

void
cr_launch_prepare_lattice (const CrJob *job, CrTiling tiling, CrLaunch *launch)
{
  const CrItem *item = cr_job_item (job, 0);
  const int least = 2 * CR_LATTICE_RUN;
  CrLatticeArgs *args = &launch->args.lattice;

  if (cr_launch_prepare_repack (job, launch))
    return;
  launch->module = CR_MODULE_LATTICE;
  launch->kernel = "lattice";
  args->placement = cr_placement_of (item, NULL);
  args->transposed = item->transposed;
  args->n_passes = item->n_passes;
  tiling.width = CR_CLAMP (tiling.width, least, tiling.threads);
  tiling.height = CR_CLAMP (tiling.height, least, tiling.threads);
  while (!prepare_passes (job, tiling, launch))
    cr_tiling_halve (&tiling, least, least);
}
