/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The launch of a lossless turn. It depends on how the frame is aligned, and a
 * band is a job of its own, so all but the tile's shape is chosen for each. */
#include "cuda/paths.h"

/* Larger tiles give longer runs to memory, which gains up to 4% at 8K, but need
 * enough tiles to keep every multiprocessor busy: at 720p they lose up to 7%.
 * These are the KiB of frame for each multiprocessor from which a shape wins,
 * by `cudarotate-bench turn-sweep` on an H100. */
#define MEDIUM_FROM_KIB 32
#define LARGE_FROM_KIB 56
#define HUGE_FROM_KIB 512

CrShape
cr_choose_turn_shape (const CrJob *job, const CrGpuTarget *target)
{
  const int64_t kib =
      (int64_t) cr_image_bytes (&job->dst) / 1024 / target->multiprocessors;

  /* The bus wants long runs: NV12 takes a quarter longer in small tiles. */
  if (target->over_bus)
    return CR_SHAPE_HUGE;
  /* Without a transpose, rows stay long runs in any tile. */
  if (!(job->turn.orientation & CR_TRANSPOSE) || kib < MEDIUM_FROM_KIB)
    return CR_SHAPE_SMALL;
  if (kib >= HUGE_FROM_KIB)
    return CR_SHAPE_HUGE;
  /* RGB takes three times the loads, and is up to 15% slower in large tiles. */
  return kib < LARGE_FROM_KIB || job->turn.move[0] == CR_MOVE_3
      ? CR_SHAPE_MEDIUM
      : CR_SHAPE_LARGE;
}

static bool
has_aligned_rows (const CrPlane *plane)
{
  return ((uintptr_t) plane->data | (uintptr_t) plane->stride) % 16 == 0;
}

static void
start_launch (const CrJob *job, CrLaunch *launch)
{
  launch->grid_x = launch->grid_y = launch->shared_bytes = 0;
  for (int i = 0; i < CR_MAX_PLANES; i++)
    launch->args.turn.first_block_row[i] = INT32_MAX;
  for (int i = 0; i < job->src.n_planes; i++)
    launch->args.turn.plane[i] = cr_turn_plane (job, i);
}

/* Puts a plane's tiles below those of the planes before it. */
static void
stack_plane (CrLaunch *launch, int index, int across, int down)
{
  launch->args.turn.first_block_row[index] = (int32_t) launch->grid_y;
  launch->grid_x = CR_MAX (launch->grid_x, (unsigned) across);
  launch->grid_y += across ? down : 0;
}

void
cr_bind_transpose (
    const CrJob *job, const uint8_t *tables, CrBand band, CrLaunch *launch)
{
  static const char *const kernels[CR_N_SHAPES] = { "transpose_small",
    "transpose_medium", "transpose_large", "transpose_huge" };
  const CrTurnArgs *args = &launch->args.turn;
  CrShape shape = launch->tiling.shape;

  start_launch (job, launch);
  launch->module = CR_MODULE_TRANSPOSE;
  launch->kernel = kernels[shape];
  for (int i = 0; i < job->src.n_planes; i++) {
    if (!has_aligned_rows (&job->src.plane[i])) {
      launch->kernel = "transpose_unaligned";
      shape = CR_SHAPE_MEDIUM;
    }
  }
  launch->threads = cr_shape_threads (shape);

  for (int i = 0; i < job->src.n_planes; i++) {
    const CrTurnPlane *plane = &args->plane[i];
    int bytes = CR_MOVE_BYTES (plane->move);
    CrTileSize tile = cr_transpose_tile (shape, bytes);
    unsigned shared_bytes = tile.columns * cr_transpose_pitch (shape, bytes);

    stack_plane (launch, i,
        CR_CEIL_DIV (plane->dst.row_bytes, tile.rows * bytes),
        CR_CEIL_DIV (plane->src.row_bytes, tile.columns * bytes));
    launch->shared_bytes = CR_MAX (launch->shared_bytes, shared_bytes);
  }
}

void
cr_bind_mirror (
    const CrJob *job, const uint8_t *tables, CrBand band, CrLaunch *launch)
{
  static const char *const kernels[CR_N_SHAPES] = { "mirror_small",
    "mirror_medium", "mirror_large", "mirror_huge" };
  const CrShape shape = launch->tiling.shape;
  const int rows = cr_mirror_tile_rows (shape);

  start_launch (job, launch);
  launch->module = CR_MODULE_MIRROR;
  launch->kernel = kernels[shape];
  launch->threads = cr_shape_threads (shape);

  for (int i = 0; i < job->dst.n_planes; i++) {
    const CrPlane *dst = &job->dst.plane[i];

    stack_plane (launch, i, CR_CEIL_DIV (dst->row_bytes, CR_MIRROR_TILE_BYTES),
        CR_CEIL_DIV (dst->rows, rows));
    if (!has_aligned_rows (dst))
      launch->shared_bytes = rows * CR_MIRROR_TILE_BYTES;
  }
}
