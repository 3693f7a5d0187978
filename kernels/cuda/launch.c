/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "launch.h"

#include "../pattern.h"

/* What every GPU gives a block without being asked. */
#define MAX_SHARED_BYTES (48 * 1024)

/* Three-byte samples are read as whole words, a little past the box's end. */
#define BOX_SLACK 16

#define FILTER_KERNELS(name) \
  { \
    name "_bilinear", name "_nearest", name "_bicubic" \
  }

/* Puts a plane's tiles below those of the planes before it. */
static int32_t
stack_tiles (CrLaunch *launch, int across, int down)
{
  int32_t first_row = (int32_t) launch->grid_y;

  launch->grid_x = CR_MAX (launch->grid_x, (unsigned) across);
  launch->grid_y += across ? down : 0;
  return first_row;
}

static bool
is_aligned (const CrPlane *plane)
{
  return (uintptr_t) plane->data % 16 == 0 && plane->stride % 16 == 0;
}

static void
prepare_transpose (const CrJob *job, CrShape shape, CrLaunch *launch)
{
  static const char *const kernels[CR_N_SHAPES] = { "transpose_small",
    "transpose_medium", "transpose_large", "transpose_huge" };
  CrTurnArgs *args = &launch->args.turn;

  launch->module = CR_MODULE_TRANSPOSE;
  launch->kernel = kernels[shape];
  for (int i = 0; i < job->src.n_planes; i++) {
    if (!is_aligned (&job->src.plane[i])) {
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

    args->first_block_row[i] = stack_tiles (launch,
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

    launch->args.turn.first_block_row[i] =
        stack_tiles (launch, CR_CEIL_DIV (dst->row_bytes, CR_MIRROR_TILE_BYTES),
            CR_CEIL_DIV (dst->rows, rows));
    if (!is_aligned (dst))
      launch->shared_bytes = rows * CR_MIRROR_TILE_BYTES;
  }
}

static void
prepare_turn (const CrJob *job, CrShape shape, CrLaunch *launch)
{
  for (int i = 0; i < CR_MAX_PLANES; i++) {
    launch->args.turn.first_block_row[i] = INT32_MAX;
    if (i < job->src.n_planes)
      launch->args.turn.plane[i] = cr_turn_plane (job, i);
  }
  if (job->turn.orientation & CR_TRANSPOSE)
    prepare_transpose (job, shape, launch);
  else
    prepare_mirror (job, shape, launch);
}

static const char *
warp_kernel (const CrJob *job)
{
  static const char *const by_layout[][3] = {
    [CR_LAYOUT_BYTES_1] = FILTER_KERNELS ("warp_planar"),
    [CR_LAYOUT_BYTES_3] = FILTER_KERNELS ("warp_rgb"),
    [CR_LAYOUT_BYTES_4] = FILTER_KERNELS ("warp_rgba"),
    [CR_LAYOUT_BYTE_AND_ALPHA] = FILTER_KERNELS ("warp_planar_alpha"),
    [CR_LAYOUT_1_IN_2] = FILTER_KERNELS ("warp_deep_planar"),
    [CR_LAYOUT_4_IN_4] = FILTER_KERNELS ("warp_deep_rgba"),
    [CR_LAYOUT_4_IN_8] = FILTER_KERNELS ("warp_deep_rgba"),
  };
  static const char *const tensors[][3] = {
    [CR_LAYOUT_BYTES_1] = FILTER_KERNELS ("tensor_nv12"),
    [CR_LAYOUT_BYTES_3] = FILTER_KERNELS ("tensor_rgb"),
    [CR_LAYOUT_BYTES_4] = FILTER_KERNELS ("tensor_rgbx"),
  };
  static const char *const packed[] = FILTER_KERNELS ("warp_packed_422");
  CrLayout first = job->warp.layer[0].layer.layout;

  if (job->kind == CR_JOB_TENSOR)
    return tensors[first][job->warp.filter];
  return (job->warp.packed_422 ? packed : by_layout[first])[job->warp.filter];
}

static int
ceil_log2 (int64_t value)
{
  return value > 1 ? 64 - __builtin_clzll (value - 1) : 0;
}

/* The most source samples that a range of positions can touch. */
static int64_t
span (CrRange range, CrFilter filter)
{
  return ((range.high - range.low) >> 32) + 1 + CR_FILTER_TAPS (filter);
}

/* Finds room for the tile's source box, if it can be staged at all. */
static void
place_box (const CrJob *job, int index, CrLaunch *launch, CrTiling tiling)
{
  const CrWarpLayer *layer = &job->warp.layer[index];
  const CrPlane *src = &job->src.plane[layer->layer.plane];
  CrWarpTile *tile = &launch->args.warp.tile[index];
  int bytes = cr_layout_bytes (layer->layer.layout);
  /* The box starts up to 15 bytes early, on an aligned address. */
  int64_t blocks =
      CR_CEIL_DIV (span (tile->x, job->warp.filter) * bytes + 15, 16);
  int64_t pitch = 16 * (tiling.pad ? blocks + tiling.pad - 1 : blocks | 1);
  int64_t end =
      tile->box_offset + pitch * span (tile->y, job->warp.filter) + BOX_SLACK;
  bool samples_aligned =
      bytes == 3 || (uintptr_t) (src->data + layer->src_offset) % bytes == 0;

  if (end > MAX_SHARED_BYTES || blocks > launch->threads || src->stride % 16 ||
      !samples_aligned || cr_warp_layer_probes (layer) > 1 ||
      layer->layer.layout == CR_LAYOUT_BYTE_AND_ALPHA)
    return;
  tile->pitch = (int32_t) pitch;
  tile->copiers_shift = ceil_log2 (blocks);
  launch->shared_bytes = CR_MAX (launch->shared_bytes, (unsigned) end);
}

static void
prepare_warp (const CrJob *job, CrTiling tiling, CrLaunch *launch)
{
  CrWarpArgs *args = &launch->args.warp;
  bool is_tensor = job->kind == CR_JOB_TENSOR;
  /* Then each block makes all layers of its tile. */
  bool joined = is_tensor || job->warp.packed_422;

  launch->module = is_tensor ? CR_MODULE_TENSOR : CR_MODULE_WARP;
  launch->kernel = warp_kernel (job);
  launch->threads = tiling.threads;
  *args = (CrWarpArgs){ .first_block_row = { INT32_MAX, INT32_MAX, INT32_MAX,
                            INT32_MAX },
    .src = job->src,
    .dst = job->dst,
    .tensor = job->tensor,
    .warp = job->warp };

  for (int i = 0; i < job->warp.n_layers; i++) {
    const CrWarpLayer *layer = &job->warp.layer[i];
    CrWarpTile *tile = &args->tile[i];

    tile->width = tiling.width >> (job->warp.packed_422 && i > 0);
    tile->height = tiling.height;
    /* Chroma with two channels a sample has as much work in half the rows. */
    if (!joined && layer->layer.layout != job->warp.layer[0].layer.layout &&
        i == 1)
      tile->height = CR_CEIL_DIV (tile->height, 2);
    tile->lanes_shift = ceil_log2 (
        tile->width / (is_tensor ? 1 : cr_group_samples (layer->layer.layout)));
    tile->x = cr_linear_range (&layer->x, tile->width, tile->height);
    tile->y = cr_linear_range (&layer->y, tile->width, tile->height);
    for (int k = 0; k < 2; k++)
      tile->edges[k] = cr_linear_range (&job->warp.edges[k].offset,
          tile->width << layer->layer.sub_x,
          tile->height << layer->layer.sub_y);
    tile->box_offset = joined ? (int32_t) launch->shared_bytes : 0;
    place_box (job, i, launch, tiling);

    if (!joined || i == 0)
      args->first_block_row[i] =
          stack_tiles (launch, CR_CEIL_DIV (layer->dst_width, tile->width),
              CR_CEIL_DIV (layer->dst_height, tile->height));
  }
}

static void
prepare_pattern (const CrJob *job, CrLaunch *launch)
{
  launch->module = CR_MODULE_PATTERN;
  launch->kernel = "pattern";
  launch->threads = CR_PATTERN_THREADS;
  launch->shared_bytes = CR_PATTERN_THREADS * sizeof (CrTriangle);
  launch->args.pattern = (CrPatternArgs){ job->pattern, job->dst };
  stack_tiles (launch, CR_CEIL_DIV (job->pattern.width, CR_PATTERN_TILE_WIDTH),
      CR_CEIL_DIV (job->pattern.height, CR_PATTERN_TILE_HEIGHT));
}

void
cr_launch_prepare (const CrJob *job, CrTiling tiling, CrLaunch *launch)
{
  launch->grid_x = launch->grid_y = launch->shared_bytes = 0;
  if (job->kind == CR_JOB_TURN)
    prepare_turn (job, tiling.shape, launch);
  else if (job->kind == CR_JOB_PATTERN)
    prepare_pattern (job, launch);
  else
    prepare_warp (job, tiling, launch);
}
