/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The launch of a lossless turn. */
#include "cuda/parts.h"

static void
prepare_transpose (const CrJob *job, CrShape shape, CrLaunch *launch)
{
  static const char *const kernels[CR_N_SHAPES] = { "transpose_small",
    "transpose_medium", "transpose_large", "transpose_huge" };
  CrTurnArgs *args = &launch->args.turn;

  launch->module = CR_MODULE_TRANSPOSE;
  launch->kernel = kernels[shape];
  if (!cr_image_is_aligned (&job->src)) {
    launch->kernel = "transpose_unaligned";
    shape = CR_SHAPE_MEDIUM;
  }
  launch->threads = cr_shape_threads (shape);

  for (int i = 0; i < job->src.n_planes; i++) {
    const CrTurnPlane *plane = &args->plane[i];
    int bytes = CR_MOVE_BYTES (plane->move);
    CrTileSize tile = cr_transpose_tile (shape, bytes);
    unsigned shared_bytes = tile.columns * cr_transpose_pitch (shape, bytes);

    cr_launch_stack_plane (launch, args->first_block_row, i,
        CR_CEIL_DIV (plane->dst.row_bytes, tile.rows * bytes),
        CR_CEIL_DIV (plane->src.row_bytes, tile.columns * bytes));
    launch->shared_bytes = CR_MAX (launch->shared_bytes, shared_bytes);
  }
}

static void
prepare_mirror (const CrJob *job, CrShape shape, CrLaunch *launch)
{
  static const char *const kernels[CR_N_SHAPES] = { "mirror_small",
    "mirror_medium", "mirror_large", "mirror_huge" };
  int rows = cr_mirror_tile_rows (shape);

  launch->module = CR_MODULE_MIRROR;
  launch->kernel = kernels[shape];
  launch->threads = cr_shape_threads (shape);

  for (int i = 0; i < job->dst.n_planes; i++) {
    const CrPlane *dst = &job->dst.plane[i];

    cr_launch_stack_plane (launch, launch->args.turn.first_block_row, i,
        CR_CEIL_DIV (dst->row_bytes, CR_MIRROR_TILE_BYTES),
        CR_CEIL_DIV (dst->rows, rows));
    if (!cr_plane_is_aligned (dst, 16))
      launch->shared_bytes = rows * CR_MIRROR_TILE_BYTES;
  }
}

void
cr_launch_prepare_turn (const CrJob *job, CrShape shape, CrLaunch *launch)
{
  for (int i = 0; i < job->src.n_planes; i++)
    launch->args.turn.plane[i] = cr_turn_plane (job, i);
  if (job->turn.orientation & CR_TRANSPOSE)
    prepare_transpose (job, shape, launch);
  else
    prepare_mirror (job, shape, launch);
}
