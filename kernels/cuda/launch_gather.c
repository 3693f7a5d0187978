/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The launches of the gather kernels. */
#include "cuda/parts.h"

#include <stdlib.h>

/* Where planes shrink less, the direct kernels are as fast or faster. */
#define LEAST_PLANE_STEP (CR_ONE * 7 / 4)

/* log2 of the threads along a row. In a turn, fewer keep the runs that a warp
 * stores, or loads, as long as a sector of memory. */
#define LANES_SHIFT 5
#define TURNED_PLANE_LANES_SHIFT 4
#define TURNED_COLOR_LANES_SHIFT 1

static bool
pass_suits (const CrJob *job, const CrItem *item, const CrPass *pass)
{
  return pass->filter == CR_FILTER_BILINEAR && !pass->spread[0] &&
      !pass->spread[1] && cr_pass_reads_bytes (job, pass, 1) &&
      (item->transposed ? !pass->x.per_x && !pass->y.per_y
                        : !pass->x.per_y && !pass->y.per_x);
}

static bool
job_suits (const CrJob *job)
{
  const CrItem *item = cr_job_item (job, 0);

  if (job->resample.mixer != CR_MIXER_POINT || item->mesh.shift ||
      item->border > CR_BORDER_CLAMP || item->n_passes > 3)
    return false;
  for (int i = 0; i < item->n_passes; i++) {
    if (!pass_suits (job, item, &item->pass[i]))
      return false;
  }
  return true;
}

/* `along` is the axis of the source that a thread's run follows. */
static CrGatherPass
place_pass (const CrJob *job, const CrPass *pass, int along)
{
  const CrPlane plane = cr_pass_source (pass, &job->src).plane;
  CrGatherPass gather = { .data = plane.data,
    .bytes = cr_layout_bytes (pass->layer.layout) };

  for (int axis = 0; axis < 2; axis++) {
    const CrLinear *position = cr_pass_position (pass, axis);
    const int i = axis == along;

    gather.pitch[i] = axis ? plane.stride : gather.bytes;
    gather.last[i] = (axis ? pass->src_height : pass->src_width) - 1;
    gather.origin[i] = position->origin;
    gather.step[i] = position->per_x + position->per_y;
  }
  return gather;
}

static bool
plane_suits (const CrJob *job, int index)
{
  const CrItem *item = cr_job_item (job, 0);
  const CrLayer *layer = &item->pass[index].layer;
  const CrPlane *dst = &job->dst.plane[index];

  return !cr_grid_has_edges (&item->grid[item->pass[index].grid]) &&
      (layer->layout == CR_LAYOUT_BYTES_4 || !layer->alpha_max) &&
      cr_plane_is_aligned (dst, cr_layout_bytes (layer->layout));
}

static bool
prepare_planes (const CrJob *job, CrLaunch *launch)
{
  const CrItem *item = cr_job_item (job, 0);
  CrGatherPlanesArgs *args = &launch->args.gather_planes;

  if (llabs (item->pass[0].y.per_x + item->pass[0].y.per_y) < LEAST_PLANE_STEP)
    return false;
  for (int i = 0; i < item->n_passes; i++) {
    if (!plane_suits (job, i))
      return false;
  }
  launch->kernel = "gather_planes";
  args->transposed = item->transposed;
  args->lanes_shift = item->transposed ? TURNED_PLANE_LANES_SHIFT : LANES_SHIFT;

  for (int i = 0; i < item->n_passes; i++) {
    const CrPass *pass = &item->pass[i];
    const CrGrid *grid = &item->grid[pass->grid];
    CrGatherPlane *plane = &args->plane[i];

    *plane = (CrGatherPlane){ place_pass (job, pass, 1), job->dst.plane[i],
      { item->transposed ? grid->height : grid->width,
          item->transposed ? grid->width : grid->height },
      pass->layer.alpha_shift, pass->layer.alpha_max };
    cr_launch_stack_plane (launch, args->first_block_row, i,
        CR_CEIL_DIV (plane->size[0], 1 << args->lanes_shift),
        CR_CEIL_DIV (plane->size[1],
            cr_gather_run (plane->pass.bytes) * CR_GATHER_THREADS >>
                args->lanes_shift));
  }
  return true;
}

static bool
prepare_colors (const CrJob *job, CrLaunch *launch)
{
  const CrItem *item = cr_job_item (job, 0);
  CrGatherColorsArgs *args = &launch->args.gather_colors;

  if (!cr_launch_makes_colors (job))
    return false;
  launch->kernel = "gather_colors";
  cr_launch_prepare_colors (job, &args->writer);
  args->edges = cr_box_edges (item->grid);
  args->lanes_shift = item->transposed ? TURNED_COLOR_LANES_SHIFT : LANES_SHIFT;
  args->skips_first = item->pass[0].channel[0].slot == CR_NO_SLOT;
  for (int i = 0; i < 3; i++)
    args->pass[i] = i < item->n_passes
        ? place_pass (job, &item->pass[i], item->transposed)
        : (CrGatherPass){ 0 };
  launch->grid_x =
      CR_CEIL_DIV (args->writer.width, CR_GROUP << args->lanes_shift);
  launch->grid_y =
      CR_CEIL_DIV (args->writer.height, CR_GATHER_THREADS >> args->lanes_shift);
  return true;
}

bool
cr_launch_prepare_gather (const CrJob *job, CrTiling tiling, CrLaunch *launch)
{
  /* Its stores are too short for the bus. */
  if (tiling.over_bus || !job_suits (job))
    return false;
  launch->module = CR_MODULE_GATHER;
  launch->threads = CR_GATHER_THREADS;
  return job->resample.direct ? prepare_planes (job, launch)
                              : prepare_colors (job, launch);
}
