/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The launch of a warp or a tensor. Whatever is the same for all tiles is
 * worked out here, as each instruction before a tile's first pixel counts. */
#include "launch.h"

#include <stdlib.h>

/* What every GPU gives a block without being asked. */
#define MAX_SHARED_BYTES (48 * 1024)

/* Three-byte samples are read as whole words, a little past the box's end. */
#define BOX_SLACK 16

#define FILTER_KERNELS(name) \
  { \
    name "_bilinear", name "_nearest", name "_bicubic" \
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

typedef struct
{
  int columns, rows;
} Grid;

/* `linear` plus `offset` at each tile's corner, with `dropped` fewer bits. It
 * rounds down, by less than lag () in all. */
static CrTileLinear
coarsen (
    const CrLinear *linear, int64_t offset, const CrWarpTile *tile, int dropped)
{
  return (CrTileLinear){ (int32_t) ((linear->origin + offset) >> dropped),
    (int32_t) (linear->per_x * tile->width >> dropped),
    (int32_t) (linear->per_y * tile->height >> dropped) };
}

static int
lag (Grid grid)
{
  return grid.columns + grid.rows;
}

static void
place_edges (const CrEdgePair *edges, Grid grid, CrWarpTile *tile)
{
  for (int i = 0; i < 2; i++) {
    CrRange range =
        cr_linear_range (&edges[i].offset, tile->width, tile->height);
    int spread =
        cr_edge_distance ((range.high - range.low) / 2) + 2 + lag (grid);

    tile->middle[i] = coarsen (&edges[i].offset, (range.low + range.high) / 2,
        tile, CR_FRACTION_SHIFT);
    tile->inside[i] = edges[i].reach - CR_WHOLE - spread;
    tile->outside[i] = edges[i].reach + spread;
  }
}

/* One axis of the box. Returns its extent, or 0 if `start` would overflow. */
static int64_t
span_axis (const CrJob *job, const CrWarpLayer *layer, bool vertical, Grid grid,
    const CrWarpTile *tile, CrTileLinear *start)
{
  const int dropped = 32 - CR_BOX_FRACTION_BITS;
  const CrLinear *position = vertical ? &layer->y : &layer->x,
                 *probe = vertical ? &layer->probe_y : &layer->probe_x;
  CrRange range = cr_linear_range (position, tile->width, tile->height);
  CrRange probes =
      cr_linear_range (probe, layer->probes_across, layer->probes_down);
  CrRange whole = cr_linear_range (position, (grid.columns + 1) * tile->width,
      (grid.rows + 1) * tile->height);
  int64_t length = range.high - range.low + probes.high - probes.low +
      ((int64_t) lag (grid) << dropped);

  if (llabs (position->origin) + whole.high - whole.low >= (int64_t) 1
          << (30 + dropped))
    return 0;
  *start =
      coarsen (position, range.low + probe->origin + probes.low, tile, dropped);
  return (length >> 32) + 1 + CR_FILTER_TAPS (job->warp.filter);
}

/* Finds room for the tile's source box, if it can be staged at all. */
static void
place_box (const CrJob *job, const CrWarpLayer *layer, Grid grid,
    CrWarpTile *tile, CrLaunch *launch)
{
  const CrPlane *src = &job->src.plane[layer->layer.plane];
  CrBox *box = &tile->box;
  int bytes = cr_layout_bytes (layer->layer.layout);
  int64_t width = span_axis (job, layer, false, grid, tile, &box->left),
          height = span_axis (job, layer, true, grid, tile, &box->top);
  /* A row starts up to 15 bytes early, on an aligned address. An odd number of
   * blocks spreads a column over the banks. */
  int64_t blocks = CR_CEIL_DIV (width * bytes + 15, 16),
          pitch = 16 * (blocks | 1);
  int64_t end = box->offset + pitch * height + BOX_SLACK;
  bool aligned = src->stride % 16 == 0 &&
      (bytes == 3 || (uintptr_t) (src->data + layer->src_offset) % bytes == 0);

  /* Bands need the rows of an unstaged box too. An unknown one takes all. */
  box->height = height ? (int32_t) height : layer->src_height;
  if (!width || !height || !aligned || end > MAX_SHARED_BYTES ||
      blocks > launch->threads ||
      layer->layer.layout == CR_LAYOUT_BYTE_AND_ALPHA)
    return;
  box->width = (int32_t) width;
  box->pitch = (int32_t) pitch;
  box->copiers_shift = ceil_log2 (blocks);
  launch->shared_bytes = CR_MAX (launch->shared_bytes, (unsigned) end);
}

static void
place_tile (const CrJob *job, int index, CrTiling tiling, CrLaunch *launch)
{
  const CrWarpLayer *layer = &job->warp.layer[index];
  CrWarpTile *tile = &launch->args.warp.tile[index];
  bool is_tensor = job->kind == CR_JOB_TENSOR;
  /* Then each block makes all layers of its tile. */
  bool joined = is_tensor || job->warp.packed_422;
  Grid grid;

  tile->width = tiling.width >> (job->warp.packed_422 && index > 0);
  tile->height = tiling.height;
  /* Chroma with two channels a sample has as much work in half the rows. */
  if (!joined && index == 1 &&
      layer->layer.layout != job->warp.layer[0].layer.layout)
    tile->height = CR_CEIL_DIV (tile->height, 2);
  tile->lanes_shift = ceil_log2 (
      tile->width / (is_tensor ? 1 : cr_group_samples (layer->layer.layout)));
  tile->row_step = tiling.threads >> tile->lanes_shift;
  tile->step_x = layer->x.per_y * tile->row_step;
  tile->step_y = layer->y.per_y * tile->row_step;

  grid = (Grid){ CR_CEIL_DIV (layer->dst_width, tile->width),
    CR_CEIL_DIV (layer->dst_height, tile->height) };
  place_edges (layer->edges, grid, tile);
  if (joined || launch->args.warp.gather_offset)
    tile->box.offset = (int32_t) launch->shared_bytes;
  place_box (job, layer, grid, tile, launch);
  if (!joined || index == 0)
    launch->args.warp.first_block_row[index] =
        cr_launch_stack_tiles (launch, grid.columns, grid.rows);
}

void
cr_launch_prepare_warp (const CrJob *job, CrTiling tiling, CrLaunch *launch)
{
  CrWarpArgs *args = &launch->args.warp;

  launch->module =
      job->kind == CR_JOB_TENSOR ? CR_MODULE_TENSOR : CR_MODULE_WARP;
  launch->kernel = warp_kernel (job);
  launch->threads = tiling.threads;
  *args = (CrWarpArgs){ .first_block_row = { INT32_MAX, INT32_MAX, INT32_MAX,
                            INT32_MAX },
    .src = job->src,
    .dst = job->dst,
    .tensor = job->tensor,
    .warp = job->warp };

  if (tiling.over_bus && job->kind == CR_JOB_WARP &&
      job->warp.layer[0].layer.layout == CR_LAYOUT_BYTES_3) {
    args->gather_offset = 16;
    launch->shared_bytes =
        args->gather_offset + 3 * tiling.width * tiling.height;
  }
  for (int i = 0; i < job->warp.n_layers; i++)
    place_tile (job, i, tiling, launch);
}

/* How many of a layer's source rows the first `index` bands bring. */
static int32_t
rows_in_bands (const CrJob *job, const CrLayer *layer, int index, int n_bands)
{
  const CrPlane *planes = job->src.plane;
  int rows = cr_band_start (planes[layer->plane].rows, index, n_bands);

  if (index == n_bands)
    return INT32_MAX;
  if (layer->layout != CR_LAYOUT_BYTE_AND_ALPHA)
    return rows;
  return CR_MIN (rows,
      cr_band_start (planes[CR_ALPHA_PLANE].rows, index, n_bands) >>
          layer->sub_y);
}

void
cr_launch_limit_warp (const CrJob *job, CrBand band, CrLaunch *launch)
{
  launch->args.warp.in_bands = true;
  for (int i = 0; i < job->warp.n_layers; i++) {
    const CrLayer *layer = &job->warp.layer[i].layer;
    CrWarpTile *tile = &launch->args.warp.tile[i];

    tile->rows_before = rows_in_bands (job, layer, band.index, band.count);
    tile->rows_now = rows_in_bands (job, layer, band.index + 1, band.count);
  }
}
