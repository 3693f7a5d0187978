/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Chooses a resampling's tile and threads. The rules come from
 * `cudarotate-bench tile-sweep` on an H100 and an H200. */
#include "cuda/paths.h"

/* What those GPUs have. */
#define SHARED_BYTES_PER_MULTIPROCESSOR (220 * 1024)
#define SECTOR_BYTES 32

/* Below this, a tile is halved only to fit or to keep the GPU busy. */
#define SMALL_TILE_PIXELS (32 * 32)

/* Slots have one pitch, so a tile keeps its full width down to 16 rows. */
static bool
is_flat (const CrJob *job, CrTiling tiling)
{
  return tiling.height <= 16 && tiling.height < tiling.width;
}

static bool
is_oblong (const CrJob *job, CrTiling tiling)
{
  return tiling.height < tiling.width;
}

/* Under a mesh or a free angle, a square tile reads the least source. */
static bool
is_askew (const CrJob *job)
{
  const CrItem *model = cr_job_model (job);

  return model->mesh.shift ||
      (model->pass[0].x.per_x && model->pass[0].x.per_y);
}

/* Where a warp's lanes go down a tile, it needs 32 rows. */
static bool
lacks_lanes (const CrJob *job, CrTiling tiling)
{
  return cr_job_model (job)->transposed || is_askew (job)
      ? is_oblong (job, tiling)
      : is_flat (job, tiling);
}

/* A comb may take two lanes, and a warp that spans two strips reads two rows of
 * the source, which meet in the banks. So the full height stays while a row of
 * the output fills a sector, unless it has a margin on the left. */
static bool
lacks_combs (const CrJob *job, CrTiling tiling)
{
  const CrOutput *output = &job->resample.output;
  const int row_bytes =
      tiling.width * cr_output_sample_bytes (output, output->layer);

  if (cr_job_model (job)->transposed && !output->subsampled &&
      tiling.height == CR_MAX_TILE_WIDTH)
    return row_bytes > SECTOR_BYTES;
  return lacks_lanes (job, tiling);
}

/* A batch's room is for its largest box, and says little about the others. */
static bool
scales_one_picture (const CrJob *job)
{
  return job->resample.mixer == CR_MIXER_SCALE && job->resample.n_items == 1;
}

/* The scale mixer's tile stays long along the source's rows, unless a margin
 * keeps narrow slots from lying abreast. */
static bool
is_too_wide_to_scale (const CrJob *job, CrTiling tiling)
{
  const bool transposed = cr_job_model (job)->transposed;
  const int lanes = transposed ? tiling.height : tiling.width,
            steps = transposed ? tiling.width : tiling.height;

  if (!scales_one_picture (job) ||
      (transposed && job->resample.output.subsampled))
    return is_flat (job, tiling);
  return (lanes >= (steps > 8 ? 4 : 8) * steps) != transposed;
}

/* clang-format off */
const CrTileRule
  cr_lattice_tiles        = {  640, 24, 16, false, lacks_lanes },
  cr_parallel_tiles       = {  576, 32, 16, false, lacks_combs },
  cr_sparse_point_tiles   = { 1024, 48,  8, true,  lacks_lanes },
  cr_point_tiles          = {  384, 48,  8, false, lacks_lanes },
  cr_scale_tiles          = {  896, 48,  2, false, is_too_wide_to_scale },
  cr_wide_footprint_tiles = { 1536, 48,  2, false, is_oblong },
  cr_footprint_tiles      = {  640, 48,  4, false, is_oblong };
/* clang-format on */

/* The writer takes no less than a group across. */
static int
least_width (const CrTileRule *rule)
{
  return CR_MAX (rule->least_side, CR_SLOT_GROUP);
}

/* Returns false if the tile is as small as it can be. */
static bool
halve (const CrJob *job, CrLaunch *launch)
{
  const CrTileRule *rule = launch->path->tiles;
  CrTiling *tiling = &launch->tiling;

  if (tiling->width > least_width (rule) && rule->is_too_wide (job, *tiling))
    tiling->width /= 2;
  else if (tiling->height > rule->least_side)
    tiling->height /= 2;
  else
    return false;
  return true;
}

static int64_t
count_tiles (const CrJob *job, CrTiling tiling)
{
  const CrGrid *grid = cr_job_model (job)->grid;

  return (int64_t) CR_CEIL_DIV (grid->width, tiling.width) *
      CR_CEIL_DIV (grid->height, tiling.height) * job->resample.n_items;
}

/* Tiles round a pole or under wide footprints are not staged, and the slowest
 * holds up the whole launch. So their threads get few samples each, and fewer
 * still under wide filters. */
static void
shorten_slowest_tile (const CrJob *job, CrLaunch *launch)
{
  CrTiling *tiling = &launch->tiling;
  const CrItem *model = cr_job_model (job);
  const bool is_direct = cr_footprint_is_wide (job);
  const bool has_wide_filters = is_direct ||
      (job->resample.mixer == CR_MIXER_FOOTPRINT &&
          model->axis[0][0].footprint.most > 5 * CR_STRETCH_STEPS / 2);

  if (!model->mesh.exact_patches && !is_direct)
    return;
  tiling->threads = CR_MAX_THREADS;
  while (tiling->width * tiling->height >
          tiling->threads * (has_wide_filters ? 2 : 8) &&
      halve (job, launch))
    continue;
}

static int64_t
prepare (const CrJob *job, CrLaunch *launch)
{
  launch->threads = launch->tiling.threads;
  return launch->path->prepare (job, launch);
}

static void
fit_shared_memory (const CrJob *job, CrLaunch *launch)
{
  while (prepare (job, launch) > CR_MAX_SHARED_BYTES && halve (job, launch))
    continue;
}

/* Whether a smaller tile would be faster, though all the GPU is busy, or this
 * one does not fit. It prepares the launch. */
static bool
is_too_large (const CrJob *job, CrLaunch *launch)
{
  const CrTileRule *rule = launch->path->tiles;
  const CrOutput *output = &job->resample.output;
  const int pixels = launch->tiling.width * launch->tiling.height;
  const int64_t wanted = prepare (job, launch);

  if (wanted > CR_MAX_SHARED_BYTES)
    return true;
  /* Each block stages any colour curves, so there the largest tile pays. */
  if (pixels <= SMALL_TILE_PIXELS || output->color.kind != CR_COLOR_KEPT)
    return false;
  if (rule->is_small_if_askew && is_askew (job))
    return true;
  /* Subsampled chroma has a margin, which is much of a small tile. */
  return (pixels == CR_MAX_TILE_WIDTH * CR_MAX_TILE_WIDTH ||
             !output->subsampled) &&
      wanted > 1024 * rule->most_kib;
}

/* A footprint's strips take long to set up, and longer under a mesh. */
static int
most_pixels_for_few_threads (const CrJob *job, const CrLaunch *launch)
{
  if (job->resample.mixer != CR_MIXER_FOOTPRINT)
    return CR_MIN_THREADS;
  return (cr_job_model (job)->mesh.shift ? 8 : 2) * (int) launch->threads;
}

/* Each warp sets itself up for each tile. So this takes the largest tile and
 * the fewest threads that keep every multiprocessor busy. */
void
cr_choose_tiling (const CrJob *job, int multiprocessors, CrLaunch *launch)
{
  const CrGpuPath *path = launch->path;
  const int64_t busy_threads =
      (int64_t) multiprocessors * path->tiles->busy_threads;
  CrTiling *tiling = &launch->tiling;
  int64_t at_once;

  tiling->width = tiling->height = CR_MAX_TILE_WIDTH;
  tiling->threads = CR_MIN_THREADS;
  while (count_tiles (job, *tiling) * CR_MAX_THREADS < busy_threads * 3 / 4 &&
      halve (job, launch))
    continue;
  shorten_slowest_tile (job, launch);
  while (is_too_large (job, launch) && halve (job, launch))
    continue;

  at_once = CR_MIN (count_tiles (job, *tiling),
      (int64_t) multiprocessors *
          (SHARED_BYTES_PER_MULTIPROCESSOR / launch->shared_bytes));
  /* A strong shrink has source enough for all threads, whatever its tile. */
  if ((scales_one_picture (job) &&
          job->resample.bound[0][0].step > CR_ONE * 5 / 4) ||
      (at_once * launch->threads < busy_threads &&
          tiling->width * tiling->height >
              most_pixels_for_few_threads (job, launch))) {
    tiling->threads = CR_MAX_THREADS;
    fit_shared_memory (job, launch);
  }
}

void
cr_take_tiling (const CrJob *job, CrLaunch *launch)
{
  CrTiling *tiling = &launch->tiling;

  tiling->width = CR_CLAMP (
      tiling->width, least_width (launch->path->tiles), CR_MAX_TILE_WIDTH);
  tiling->height = CR_MAX (tiling->height, launch->path->tiles->least_side);
  tiling->threads = CR_MAX (tiling->threads, CR_MIN_THREADS);
  fit_shared_memory (job, launch);
}
