/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* What a path is, and the parts that the table in paths.c makes them of. */
#pragma once

#include "cuda/launch.h"

/* What every GPU gives a block without being asked. */
#define CR_MAX_SHARED_BYTES (48 * 1024)

struct CrGpuPath
{
  const char *name;
  bool (*accepts) (const CrJob *job);
  /* For a resampling. `prepare` fills in all of a launch but its frame, given
   * its tiling. It returns the shared memory that it would like, and does
   * without whatever a block cannot have. */
  int busy_threads; /* with fewer, a multiprocessor cannot hide its loads */
  int least_side; /* of a tile */
  int64_t (*prepare) (const CrJob *job, CrLaunch *launch);
  void (*bind) (
      const CrJob *job, const uint8_t *tables, CrBand band, CrLaunch *launch);
};

#define CR_DECLARE_BIND(name) \
  void name ( \
      const CrJob *job, const uint8_t *tables, CrBand band, CrLaunch *launch)

/* turn/, pattern/, deinterlace/ and array/ */

CrShape cr_choose_turn_shape (const CrJob *job, const CrGpuTarget *target);
CR_DECLARE_BIND (cr_bind_transpose);
CR_DECLARE_BIND (cr_bind_mirror);
CR_DECLARE_BIND (cr_bind_pattern);
CR_DECLARE_BIND (cr_bind_deinterlace);
CR_DECLARE_BIND (cr_bind_array);

/* lattice/, point/, scale/ and footprint/ */

bool cr_lattice_accepts (const CrJob *job);
bool cr_lattice_is_aligned (const CrLaunch *launch); /* once it is bound */
int64_t cr_prepare_lattice (const CrJob *job, CrLaunch *launch);
int64_t cr_prepare_point (const CrJob *job, CrLaunch *launch);
int64_t cr_prepare_sparse_point (const CrJob *job, CrLaunch *launch);
int64_t cr_prepare_scale (const CrJob *job, CrLaunch *launch);
int64_t cr_prepare_footprint (const CrJob *job, CrLaunch *launch);
CR_DECLARE_BIND (cr_bind_lattice);
CR_DECLARE_BIND (cr_bind_point);
CR_DECLARE_BIND (cr_bind_scale);
CR_DECLARE_BIND (cr_bind_footprint);

/* read/ */

/* The most taps that any sample of a pass has along one axis. */
typedef int (*CrCountTaps) (
    const CrJob *job, const CrItem *item, int pass, int axis);

/* Fills `args`, for strips that are made in runs of `run` samples. Without
 * `count_taps`, nothing is staged. Returns as a path's `prepare` does. */
int64_t cr_prepare_staged (const CrJob *job, int run, CrCountTaps count_taps,
    CrLaunch *launch, CrStagedArgs *args);
void cr_bind_staged (
    const CrJob *job, const uint8_t *tables, CrBand band, CrStagedArgs *args);

/* write/ */

/* Also sets the launch's grid, and starts its shared memory with the slots.
 * The mixer makes no fewer than so many lanes, and steps along them, at once.
 */
void cr_prepare_writer (
    const CrJob *job, int lanes, int steps, CrLaunch *launch, CrWriter *writer);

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
