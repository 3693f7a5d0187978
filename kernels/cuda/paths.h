/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* What a path is, and the parts that the table in paths.c makes them of. */
#pragma once

#include "cuda/launch.h"

/* What every GPU gives a block without being asked. */
#define CR_MAX_SHARED_BYTES (48 * 1024)

/* How a resampling's tile is chosen. */
typedef struct
{
  int busy_threads; /* with fewer, a multiprocessor cannot hide its loads */
  int most_kib; /* of shared memory that a large tile is worth */
  int least_side;
  bool is_small_if_askew; /* so that the cache keeps the source's rows */
  /* Whether the next smaller tile should be narrower, and not lower. */
  bool (*is_too_wide) (const CrJob *job, CrTiling tiling);
} CrTileRule;

struct CrGpuPath
{
  const char *name;
  bool (*accepts) (const CrJob *job);
  const CrTileRule *tiles;
  /* For a resampling. `prepare` fills in all of a launch but its frame, given
   * its tiling. It returns the shared memory that it would like, and does
   * without whatever a block cannot have. */
  int64_t (*prepare) (const CrJob *job, CrLaunch *launch);
  void (*bind) (
      const CrJob *job, const uint8_t *tables, CrBand band, CrLaunch *launch);
  /* Whether it can read the frame at these addresses; NULL if it reads any. If
   * not, the next path takes over, and must need no more tables. */
  bool (*suits) (const CrJob *job);
};

#define CR_DECLARE_BIND(name) \
  void name ( \
      const CrJob *job, const uint8_t *tables, CrBand band, CrLaunch *launch)

/* tiling.c */

extern const CrTileRule cr_lattice_tiles, cr_parallel_tiles,
    cr_sparse_point_tiles, cr_point_tiles, cr_scale_tiles,
    cr_wide_footprint_tiles, cr_footprint_tiles;

/* Both prepare the launch of its path: with the rule's tiling, or with the
 * nearest to its own that the path can take. */
void cr_choose_tiling (const CrJob *job, int multiprocessors, CrLaunch *launch);
void cr_take_tiling (const CrJob *job, CrLaunch *launch);

/* turn/, pattern/, deinterlace/ and array/ */

CrShape cr_choose_turn_shape (const CrJob *job, const CrGpuTarget *target);
CR_DECLARE_BIND (cr_bind_transpose);
CR_DECLARE_BIND (cr_bind_mirror);
CR_DECLARE_BIND (cr_bind_pattern);
CR_DECLARE_BIND (cr_bind_deinterlace);
CR_DECLARE_BIND (cr_bind_array);

/* lattice/, parallel/, point/, scale/ and footprint/ */

bool cr_lattice_accepts (const CrJob *job);
bool cr_lattice_suits (const CrJob *job);
bool cr_parallel_accepts (const CrJob *job);
bool cr_parallel_suits (const CrJob *job);
bool cr_footprint_is_wide (const CrJob *job);
int64_t cr_prepare_parallel (const CrJob *job, CrLaunch *launch);
int64_t cr_prepare_lattice (const CrJob *job, CrLaunch *launch);
int64_t cr_prepare_point (const CrJob *job, CrLaunch *launch);
int64_t cr_prepare_sparse_point (const CrJob *job, CrLaunch *launch);
int64_t cr_prepare_scale (const CrJob *job, CrLaunch *launch);
int64_t cr_prepare_wide_footprint (const CrJob *job, CrLaunch *launch);
int64_t cr_prepare_footprint (const CrJob *job, CrLaunch *launch);
CR_DECLARE_BIND (cr_bind_lattice);
CR_DECLARE_BIND (cr_bind_parallel);
CR_DECLARE_BIND (cr_bind_point);
CR_DECLARE_BIND (cr_bind_scale);
CR_DECLARE_BIND (cr_bind_footprint);

/* common/ */

/* Both share out a block by the `work` of each task, fill `teams`, and return
 * the word that names each warp's task. The first uses all of the launch's
 * threads. The second makes teams of a power of two warps, and sets the
 * launch's threads; its first task must have some work. */
uint32_t cr_share_out_warps (
    const double *work, int count, const CrLaunch *launch, CrTeam *teams);
uint32_t cr_form_teams (const CrJob *job, const int *work, int count,
    CrLaunch *launch, CrTeam *teams);

/* Of the model's pass number `index`. Returns false if its blocks cannot be
 * staged as they are. */
bool cr_find_aligned_rows (const CrJob *job, int index, CrAlignedRows *rows);

/* Among the threads that copy its blocks. */
void cr_share_out_room (CrRoom *room, int threads);

/* Under a map that is parallel to the axes, gives the launch the tiles that a
 * band completes. `first` gets the column and row of the first. */
void cr_launch_due_tiles (const CrJob *job, const CrWriter *writer, CrBand band,
    CrLaunch *launch, int32_t *first);

static inline int
cr_tile_samples (const CrLaunch *launch, const CrGrid *grid)
{
  return launch->tiling.width * launch->tiling.height >>
      (grid->sub_x + grid->sub_y);
}

/* read/ */

/* Of the widest filter that any sample of a pass has along one axis. */
typedef CrTapReach (*CrFindReach) (
    const CrJob *job, const CrItem *item, int pass, int axis);

/* Fills `args` and each pass's `inner`, for strips that are made in runs of
 * `run` samples. Without `find_reach`, nothing is staged. Returns as a path's
 * `prepare` does. */
int64_t cr_prepare_staged (const CrJob *job, int run, CrFindReach find_reach,
    CrLaunch *launch, CrStagedArgs *args, CrInnerPass *inner);
void cr_bind_staged (const CrJob *job, const uint8_t *tables, CrBand band,
    CrStagedArgs *args, CrInnerPass *inner);

/* write/ */

/* Also sets the launch's grid, and starts its shared memory with the mixer's
 * plan and the slots.
 * The mixer makes no fewer than so many lanes, and steps along them, at once.
 */
void cr_prepare_writer (const CrJob *job, int plan_bytes, int lanes, int steps,
    CrLaunch *launch, CrWriter *writer);

/* Call it once the mixer has its room, which the writer then takes over.
 * `wanted` and the result are as a path's `prepare` returns. */
int64_t cr_finish_writer (
    const CrWriter *writer, int64_t wanted, CrLaunch *launch);

void cr_bind_writer (const CrJob *job, CrWriter *writer);

/* Leads a pass into the writer's slots, in strips that keep `threads` busy and
 * are no shorter than a `run`. */
CrPassOutput cr_prepare_pass_output (const CrWriter *writer, const CrPass *pass,
    int run, int threads, int threads_per_lane);

/* The most samples that a tile mixes of a grid, along the output's x or y. */
static inline int
cr_mixed_side (const CrWriter *writer, int grid, int axis)
{
  return (1 << writer->grid[grid].tile_shift[axis]) + writer->margin[axis];
}

/* Returns the offset of `bytes` more of shared memory. */
static inline int32_t
cr_launch_reserve (CrLaunch *launch, int64_t bytes)
{
  const int32_t offset = (int32_t) launch->shared_bytes;

  launch->shared_bytes += CR_CEIL_DIV (bytes, 16) * 16;
  return offset;
}

static inline int
cr_floor_log2 (int value)
{
  return 31 - __builtin_clz (CR_MAX (value, 1));
}
