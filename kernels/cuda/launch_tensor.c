/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The launch and the tiles of the tensor kernel. */
#include "cuda/parts.h"

#include <string.h>

/* Tiles are halved until a multiprocessor has this many threads, and until they
 * fit here. Those that derive their windows spread that cost over more room, or
 * else over half the threads: either gains 15%. */
#define THREADS_PER_MULTIPROCESSOR 800
#define TILE_BYTES (24 * 1024)
#define DERIVING_TILE_BYTES (40 * 1024)

#define LEAST_TILE \
  ((CrTiling){ .width = CR_GROUP, .height = 1, .threads = CR_MAX_THREADS })

static int
columns_bytes (const CrJob *job, int index, CrTiling tiling)
{
  const CrItem *item = cr_job_model (job);
  int span = cr_scale_span (&job->resample.bound[index][0],
      item->transposed ? tiling.height : tiling.width);

  return (item->transposed ? tiling.width : tiling.height) *
      cr_pair_pitch (
          span * cr_layout_bytes (item->pass[index].layer.layout) + 15);
}

static int
derived_bytes (const CrJob *job, int index, CrTiling tiling)
{
  return job->resample.derives * (tiling.width + tiling.height) *
      ((int) sizeof (CrWindow) +
          cr_derived_weight_bytes (job->resample.bound[index]));
}

/* With room for each part to be aligned. */
static int
shared_bytes (const CrJob *job, CrTiling tiling)
{
  int bytes = 3 * cr_slot_pitch (tiling.width) * tiling.height + 16;

  for (int i = 0; i < cr_job_model (job)->n_passes; i++)
    bytes +=
        columns_bytes (job, i, tiling) + derived_bytes (job, i, tiling) + 16;
  return bytes;
}

static bool
job_suits (const CrJob *job, bool has_addresses)
{
  const CrResample *resample = &job->resample;
  const CrItem *item = cr_job_model (job);

  if (resample->mixer != CR_MIXER_SCALE ||
      ((resample->n_items > 1 || resample->n_boxes) && !resample->derives) ||
      !cr_launch_makes_colors (job))
    return false;
  for (int i = 0; i < item->n_passes; i++) {
    const CrPass *pass = &item->pass[i];

    if (resample->bound[i][0].folds || resample->bound[i][1].folds ||
        !cr_layout_is_whole_bytes (pass->layer.layout) ||
        (has_addresses && !cr_pass_reads_bytes (job, pass, 16)))
      return false;
  }
  return shared_bytes (job, LEAST_TILE) <= CR_MAX_SHARED_BYTES;
}

bool
cr_launch_holds_boxes (const CrJob *job)
{
  return job->resample.derives && job->resample.n_boxes <= CR_MAX_BOXES &&
      job_suits (job, true);
}

/* The first plane gets half of the threads, and the others share the rest. */
static int
team_threads (int n_passes, int index, int threads)
{
  return n_passes == 1 ? threads : threads / 2 / (index ? n_passes - 1 : 1);
}

static CrTiling
fit_tile (const CrJob *job, CrTiling tiling)
{
  const CrItem *item = cr_job_model (job);
  int *across = item->transposed ? &tiling.height : &tiling.width;

  tiling.threads = CR_MIN (tiling.threads, CR_MAX_THREADS);
  tiling.width = CR_CLAMP (tiling.width, CR_GROUP, tiling.threads);
  *across = CR_MIN (*across, team_threads (item->n_passes, 1, tiling.threads));
  while (shared_bytes (job, tiling) > CR_MAX_SHARED_BYTES &&
      cr_tiling_halve (&tiling, CR_GROUP, 1))
    continue;
  return tiling;
}

static void
prepare_teams (const CrJob *job, CrTiling tiling, CrLaunch *launch)
{
  const CrItem *item = cr_job_model (job);
  CrTeam *teams = launch->args.tensor.team;
  int first_thread = 0, inputs = 0;

  teams[1] = teams[2] = (CrTeam){ .first_thread = CR_MAX_THREADS };
  for (int i = 0; i < item->n_passes; i++) {
    const CrPass *pass = &item->pass[i];
    const CrPlane plane = job->resample.derives
        ? job->src.plane[pass->layer.plane]
        : cr_pass_source (pass, &job->src).plane;
    CrTeam *team = &teams[i];

    *team = (CrTeam){ .data = plane.data,
      .stride = plane.stride,
      .bytes = (int8_t) cr_layout_bytes (pass->layer.layout),
      .sub = (int8_t) pass->layer.sub_x,
      .first_thread = (int16_t) first_thread,
      .threads = (int16_t) team_threads (item->n_passes, i, tiling.threads),
      .longest = cr_scale_span (&job->resample.bound[i][1], 1),
      .weight_bytes = cr_derived_weight_bytes (job->resample.bound[i]),
      .windows = {
          item->axis[i][0].scale.windows, item->axis[i][1].scale.windows } };
    team->derived = cr_launch_reserve (launch, derived_bytes (job, i, tiling));
    team->columns = cr_launch_reserve (launch, columns_bytes (job, i, tiling));
    for (int c = 0; c < CR_MAX_CHANNELS; c++)
      team->input[c] =
          (int8_t) (pass->channel[c].slot == CR_NO_SLOT ? -1 : inputs++);
    first_thread += team->threads;
  }
}

/* A tabled picture needs only its edges. */
static void
pack_boxes (const CrJob *job, CrTensorArgs *args)
{
  const CrResample *resample = &job->resample;

  args->all_boxes = resample->boxes;
  args->n_boxes = resample->derives ? resample->n_boxes : 1;
  if (resample->derives)
    memcpy (args->boxes, job->tables->bytes + resample->boxes,
        CR_MIN (args->n_boxes, CR_MAX_BOXES) * sizeof (CrBoxItem));
  else
    args->boxes[0] =
        (CrBoxItem){ .edges = cr_box_edges (cr_job_model (job)->grid) };
}

bool
cr_launch_prepare_tensor (
    const CrJob *job, CrTiling tiling, const uint8_t *tables, CrLaunch *launch)
{
  const CrItem *item = cr_job_model (job);
  CrTensorArgs *args = &launch->args.tensor;

  if (!job_suits (job, true))
    return false;
  tiling = fit_tile (job, tiling);
  cr_launch_prepare_colors (job, &args->writer);
  args->tables = tables;
  args->derives = job->resample.derives;
  args->transposed = item->transposed;
  args->filter = item->pass[0].filter;
  args->shift[0] = cr_ceil_log2 (tiling.width);
  args->shift[1] = cr_ceil_log2 (tiling.height);
  args->columns = CR_CEIL_DIV (args->writer.width, tiling.width);
  args->slot_pitch = cr_slot_pitch (tiling.width);
  args->slot_bytes = args->slot_pitch * tiling.height;

  launch->module = CR_MODULE_TENSOR;
  launch->kernel = "tensor";
  launch->threads = tiling.threads;
  launch->grid_x = args->columns * job->resample.n_items;
  launch->grid_y = CR_CEIL_DIV (args->writer.height, tiling.height);
  cr_launch_reserve (launch, 3 * args->slot_bytes);
  prepare_teams (job, tiling, launch);
  pack_boxes (job, args);
  return true;
}

bool
cr_tiling_choose_tensor (
    const CrJob *job, int multiprocessors, CrTiling *tiling)
{
  const CrItem *item = cr_job_model (job);
  const int64_t samples = (int64_t) item->grid[0].width * item->grid[0].height *
      job->resample.n_items;
  const bool derives = job->resample.derives;
  int *across = item->transposed ? &tiling->height : &tiling->width,
      *down = item->transposed ? &tiling->width : &tiling->height;

  if (!job_suits (job, false))
    return false;
  tiling->threads = CR_MAX_THREADS;
  *across = *down = 32;
  while (shared_bytes (job, *tiling) >
          (derives ? DERIVING_TILE_BYTES : TILE_BYTES) ||
      samples / *across / *down * tiling->threads <
          (int64_t) multiprocessors * THREADS_PER_MULTIPROCESSOR) {
    /* Long rows of the source load best. */
    if (*down > CR_GROUP)
      *down /= 2;
    else if (*across > 16)
      *across /= 2;
    else if (!cr_tiling_halve (tiling, CR_GROUP, 1))
      break;
  }
  if (derives && *down == 32 && shared_bytes (job, *tiling) <= TILE_BYTES)
    tiling->threads /= 2;
  return true;
}
