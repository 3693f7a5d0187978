/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* What the files that prepare launches share. */
#pragma once

#include "reference/window.h"
#include "cuda/launch.h"

/* What every GPU gives a block without being asked. */
#define CR_MAX_SHARED_BYTES (48 * 1024)

/* Puts a plane's tiles below those of the planes before it, as find_plane
 * expects them. */
static inline void
cr_launch_stack_plane (
    CrLaunch *launch, int32_t *first_block_row, int index, int across, int down)
{
  first_block_row[index] = (int32_t) launch->grid_y;
  for (int i = index + 1; i < CR_MAX_PLANES; i++)
    first_block_row[i] = INT32_MAX;
  launch->grid_x = CR_MAX (launch->grid_x, (unsigned) across);
  launch->grid_y += across ? down : 0;
}

/* Whether every row starts at a multiple of `bytes`. */
static inline bool
cr_plane_is_aligned (const CrPlane *plane, int bytes)
{
  return ((uintptr_t) plane->data | (uintptr_t) plane->stride) % bytes == 0;
}

static inline bool
cr_image_is_aligned (const CrImage *image)
{
  for (int i = 0; i < image->n_planes; i++) {
    if (!cr_plane_is_aligned (&image->plane[i], 16))
      return false;
  }
  return true;
}

/* Returns the offset of `bytes` more of shared memory. */
static inline int32_t
cr_launch_reserve (CrLaunch *launch, int64_t bytes)
{
  int32_t offset = (int32_t) launch->shared_bytes;

  launch->shared_bytes += CR_CEIL_DIV (bytes, 16) * 16;
  return offset;
}

static inline int
cr_ceil_log2 (int64_t value)
{
  return value > 1 ? 64 - __builtin_clzll (value - 1) : 0;
}

/* Room at `offset` for a box of samples, whose pitch is an odd multiple of
 * `unit`. That is 0 if there is none. */
static inline CrStage
cr_launch_stage (CrLaunch *launch, int32_t offset, CrLayout layout,
    int64_t width, int64_t height, int unit)
{
  int blocks = cr_stage_blocks (layout, (int) CR_MIN (width, CR_MAX_SIDE));
  int pitch = unit * (CR_CEIL_DIV (16 * blocks, unit) | 1);
  int64_t end = offset + pitch * height + CR_STAGE_SLACK;

  if (end > CR_MAX_SHARED_BYTES || blocks > (int) launch->threads)
    return (CrStage){ 0 };
  launch->shared_bytes = CR_MAX (launch->shared_bytes, (unsigned) end);
  return (CrStage){ offset, pitch, cr_ceil_log2 (blocks) };
}

/* Whether a pass steps over so many bytes that staging them all would cost more
 * than reading its taps one by one. */
static inline bool
cr_pass_is_sparse (const CrPass *pass)
{
  double area = (double) pass->x.per_x * (double) pass->y.per_y -
      (double) pass->x.per_y * (double) pass->y.per_x;

  return __builtin_fabs (area) / CR_ONE / CR_ONE *
      cr_layout_bytes (pass->layer.layout) >
      30;
}

static inline CrPlacement
cr_placement_of (const CrItem *item, const uint8_t *tables)
{
  return (CrPlacement){ tables, item->border, item->mesh,
    { item->grid[0], item->grid[1] } };
}

/* An odd number of groups spreads a slot's column over the banks. */
static inline int
cr_slot_pitch (int width)
{
  return (width / CR_GROUP | 1) * CR_GROUP * 2;
}

/* Fills `writer`, sets the launch's grid, and starts its shared memory anew
 * with the slots. */
void cr_launch_prepare_writer (
    const CrJob *job, CrTiling tiling, CrLaunch *launch, CrWriter *writer);

void cr_launch_prepare_plain_writer (
    const CrJob *job, const CrWriter *writer, CrPlainWriter *plain);

/* The tiles of all of a job's items. */
static inline int64_t
cr_tiling_count (const CrJob *job, CrTiling tiling)
{
  const CrGrid *grid = cr_job_item (job, 0)->grid;

  return (int64_t) CR_CEIL_DIV (grid->width, tiling.width) *
      CR_CEIL_DIV (grid->height, tiling.height) * job->resample.n_items;
}

/* Halves a tile's longer side, unless it would then be under `least`. */
bool cr_tiling_halve (CrTiling *tiling, int least_width, int least_height);

/* One, two or four, which one load takes. */
static inline bool
cr_layout_is_whole_bytes (CrLayout layout)
{
  return layout <= CR_LAYOUT_BYTES_2 || layout == CR_LAYOUT_BYTES_4;
}

/* Whether a pass reads such samples, and a kernel can count its plane's bytes
 * in 32 bits and load rows in blocks of `alignment`. */
static inline bool
cr_pass_reads_bytes (const CrJob *job, const CrPass *pass, int alignment)
{
  const CrPlane *plane = &job->src.plane[pass->layer.plane];
  const int bytes = cr_layout_bytes (pass->layer.layout);

  return cr_layout_is_whole_bytes (pass->layer.layout) && plane->stride > 0 &&
      (int64_t) plane->stride * plane->rows < INT32_MAX &&
      (plane->stride & (alignment - 1)) == 0 &&
      (((uintptr_t) plane->data | plane->stride) & (bytes - 1)) == 0;
}

/* The room for the weights of any one of a pass's derived windows. */
static inline int
cr_derived_weight_bytes (const CrScaleBound *bounds)
{
  return cr_weight_bytes (
      CR_MAX (cr_scale_span (&bounds[0], 1), cr_scale_span (&bounds[1], 1)));
}

/* Whether the job makes three colours, and nothing else, from three or one that
 * are rounded alike. */
bool cr_launch_makes_colors (const CrJob *job);
void cr_launch_prepare_colors (const CrJob *job, CrColorWriter *writer);

/* These three return false for a job that their kernels do not take. */
bool cr_launch_prepare_gather (
    const CrJob *job, CrTiling tiling, CrLaunch *launch);
bool cr_tiling_choose_tensor (
    const CrJob *job, int multiprocessors, CrTiling *tiling);
bool cr_launch_prepare_tensor (
    const CrJob *job, CrTiling tiling, const uint8_t *tables, CrLaunch *launch);

/* Whether the tensor kernel takes the job, and finds all of it in its argument.
 */
bool cr_launch_holds_boxes (const CrJob *job);

/* These two return false for a job that needs the general scale kernels. */
bool cr_tiling_choose_scale_bytes (
    const CrJob *job, int multiprocessors, CrTiling *tiling);
bool cr_launch_prepare_scale_bytes (
    const CrJob *job, CrTiling tiling, const uint8_t *tables, CrLaunch *launch);

void cr_launch_prepare_turn (const CrJob *job, CrShape shape, CrLaunch *launch);
void cr_launch_prepare_direct (
    const CrJob *job, CrTiling tiling, const uint8_t *tables, CrLaunch *launch);
/* Whether a direct kernel takes the job. */
bool cr_launch_is_direct (const CrJob *job);
void cr_launch_limit_direct (const CrJob *job, CrBand band, CrLaunch *launch);
void cr_launch_prepare_point (
    const CrJob *job, CrTiling tiling, const uint8_t *tables, CrLaunch *launch);
/* Returns false for a job that the repack kernel does not take. */
bool cr_launch_prepare_repack (const CrJob *job, CrLaunch *launch);
void cr_launch_prepare_footprint (
    const CrJob *job, CrTiling tiling, const uint8_t *tables, CrLaunch *launch);
CrTiling cr_tiling_choose_footprint (
    const CrJob *job, int multiprocessors, bool over_bus);
void cr_launch_prepare_lattice (
    const CrJob *job, CrTiling tiling, CrLaunch *launch);
void cr_launch_prepare_tabled (
    const CrJob *job, CrTiling tiling, const uint8_t *tables, CrLaunch *launch);

/* The scratch memory with which a tile of a tabled mixer takes its fast path.
 */
int64_t cr_tabled_scratch_bytes (const CrJob *job, CrTiling tiling);
