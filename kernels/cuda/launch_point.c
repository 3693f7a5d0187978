/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The launches of the point mixer, direct or through slots. Whatever is the
 * same for all tiles is worked out here, as each instruction before a tile's
 * first pixel counts. */
#include "parts.h"

#include <stdlib.h>

/* Where a mesh has larger boxes than this, those tiles are read unstaged. */
#define MAX_BENT_BOX_BYTES (20 * 1024)

#define FILTER_KERNELS(name) \
  { \
    name "_bilinear", name "_nearest", name "_bicubic" \
  }

bool
cr_launch_is_direct (const CrJob *job)
{
  const CrOutput *output = &job->resample.output;
  const CrPass *pass = cr_job_item (job, 0)->pass;

  if (job->resample.direct || job->resample.mixer != CR_MIXER_POINT)
    return job->resample.direct;
  for (int i = 0; i < 3; i++) {
    if (output->component[i].formula != CR_FORMULA_SAME ||
        output->component[i].max != 255)
      return false;
  }
  return pass->filter == CR_FILTER_BILINEAR &&
      pass->layer.layout == CR_LAYOUT_1_IN_2 && pass->layer.max[0] == 255 &&
      output->n_layers <= 3 && output->layer[1].layer.sub_y;
}

/* The background as a sample of the pass's own layer. */
static CrSample
find_background (const CrJob *job, int index)
{
  const CrOutput *output = &job->resample.output;
  const CrLayer *layer = &cr_job_item (job, 0)->pass[index].layer;
  CrSample sample = 0;

  if (job->resample.direct)
    return output->layer[index].background;
  for (int c = 0; c < cr_layout_channels (layer->layout); c++)
    sample |= cr_pack (layer->layout, layer,
        output->component[layer->component[c]].background, c);
  return sample;
}

static const char *
direct_kernel (const CrJob *job, const CrPass *first)
{
  static const char *const by_layout[][3] = {
    [CR_LAYOUT_BYTES_1] = FILTER_KERNELS ("direct_planar"),
    [CR_LAYOUT_BYTES_3] = FILTER_KERNELS ("direct_rgb"),
    [CR_LAYOUT_BYTES_4] = FILTER_KERNELS ("direct_rgba"),
    [CR_LAYOUT_BYTE_AND_ALPHA] = FILTER_KERNELS ("direct_planar_alpha"),
    [CR_LAYOUT_1_IN_2] = FILTER_KERNELS ("direct_deep_planar"),
    [CR_LAYOUT_4_IN_4] = FILTER_KERNELS ("direct_deep_rgba"),
    [CR_LAYOUT_4_IN_8] = FILTER_KERNELS ("direct_deep_rgba"),
  };
  static const char *const packed[] = FILTER_KERNELS ("direct_packed_422");

  if (!job->resample.direct)
    return "direct_422_to_420";
  return (job->resample.output.packed_422
          ? packed
          : by_layout[first->layer.layout])[first->filter];
}

typedef struct
{
  int columns, rows;
} Grid;

/* `linear` plus `offset` at each tile's corner, with `dropped` fewer bits. It
 * rounds down, by less than lag () in all. */
static CrTileLinear
coarsen (const CrLinear *linear, int64_t offset, const CrPointPass *tile,
    int dropped)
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

static Grid
count_tiles (const CrItem *item, const CrPointPass *tile)
{
  const CrGrid *grid = &item->grid[tile->pass.grid];

  return (Grid){ CR_CEIL_DIV (grid->width, tile->width),
    CR_CEIL_DIV (grid->height, tile->height) };
}

static void
place_edges (const CrEdgePair *edges, Grid grid, CrDirectLayer *layer)
{
  const CrPointPass *tile = &layer->point;

  for (int i = 0; i < 2; i++) {
    CrRange range =
        cr_linear_range (&edges[i].offset, tile->width, tile->height);
    int spread =
        cr_edge_distance ((range.high - range.low) / 2) + 2 + lag (grid);

    layer->middle[i] = coarsen (&edges[i].offset, (range.low + range.high) / 2,
        tile, CR_FRACTION_SHIFT);
    layer->inside[i] = edges[i].reach - CR_WHOLE - spread;
    layer->outside[i] = edges[i].reach + spread;
  }
}

/* One axis of the box. Returns its extent, or 0 if `start` would overflow. */
static int64_t
span_axis (const CrPointPass *tile, int axis, Grid grid, CrTileLinear *start)
{
  const int dropped = 32 - CR_BOX_FRACTION_BITS;
  const CrPass *pass = &tile->pass;
  const CrLinear *position = axis ? &pass->y : &pass->x;
  CrRange range = cr_linear_range (position, tile->width, tile->height);
  CrRange whole = cr_linear_range (position, (grid.columns + 1) * tile->width,
      (grid.rows + 1) * tile->height);
  int64_t length = range.high - range.low + pass->spread[axis] +
      ((int64_t) lag (grid) << dropped);

  if (llabs (position->origin) + whole.high - whole.low >= (int64_t) 1
          << (30 + dropped))
    return 0;
  *start = coarsen (position, range.low, tile, dropped);
  return (length >> 32) + 1 + cr_box_taps (pass->filter);
}

/* Sets the room for the box of a tile that spans any patches of a mesh. */
static void
size_bent_box (const CrItem *item, const CrPointPass *tile, int64_t *width,
    int64_t *height)
{
  const CrGrid *grid = &item->grid[tile->pass.grid];
  const CrLayer *layer = &tile->pass.layer;
  int patches = CR_CEIL_DIV (tile->width << grid->sub_x, 1 << CR_PATCH_SHIFT) *
      CR_CEIL_DIV (tile->height << grid->sub_y, 1 << CR_PATCH_SHIFT);
  int margin = 3 + cr_box_taps (tile->pass.filter);

  *width = (item->mesh.patch_width * patches >> layer->sub_x) + margin;
  *height = (item->mesh.patch_height * patches >> layer->sub_y) + margin;
  while (
      *width * *height * cr_staged_bytes (layer->layout) > MAX_BENT_BOX_BYTES) {
    if (*width > *height)
      *width -= *width / 8;
    else
      *height -= *height / 8;
  }
}

/* Cuts a pass into tiles whose threads make `group` samples side by side, and
 * finds room at `offset` for their boxes, if they can be staged at all. */
static void
place_pass (const CrJob *job, const CrPass *pass, CrTileSize size, int group,
    int32_t offset, CrLaunch *launch, CrPointPass *tile)
{
  const CrItem *item = cr_job_item (job, 0);
  int64_t width, height;

  *tile = (CrPointPass){ .pass = *pass,
    .source = cr_pass_source (pass, &job->src),
    .width = size.columns,
    .height = size.rows,
    .lanes_shift = cr_ceil_log2 (size.columns / group) };
  tile->row_step = (int32_t) launch->threads >> tile->lanes_shift;
  tile->step_x = pass->x.per_y * tile->row_step;
  tile->step_y = pass->y.per_y * tile->row_step;

  if (item->mesh.shift) {
    size_bent_box (item, tile, &width, &height);
  } else {
    width = span_axis (tile, 0, count_tiles (item, tile), &tile->left);
    height = span_axis (tile, 1, count_tiles (item, tile), &tile->top);
  }
  /* Bands need the rows of an unstaged box too. An unknown one takes all. */
  tile->box_width = (int32_t) width;
  tile->box_height = height ? (int32_t) height : pass->src_height;
  if (width && height && !cr_pass_is_sparse (pass))
    tile->stage =
        cr_launch_stage (launch, offset, pass->layer.layout, width, height);
}

static void
place_direct_layer (
    const CrJob *job, int index, CrTiling tiling, CrLaunch *launch)
{
  const CrItem *item = cr_job_item (job, 0);
  const CrPass *pass = &item->pass[index];
  CrDirectArgs *args = &launch->args.direct;
  CrDirectLayer *layer = &args->layer[index];
  /* Then each block makes both layers of its tile. */
  bool joined = job->resample.output.packed_422;
  CrTileSize size = { tiling.width >> (joined && index > 0), tiling.height };
  Grid grid;

  /* Chroma with two channels a sample has as much work in half the rows. */
  if (!joined && index == 1 && pass->layer.layout != item->pass[0].layer.layout)
    size.rows = CR_CEIL_DIV (size.rows, 2);
  place_pass (job, pass, size,
      job->resample.direct ? cr_group_samples (pass->layer.layout) : CR_GROUP,
      joined || args->gather_offset ? (int32_t) launch->shared_bytes : 0,
      launch, &layer->point);
  layer->background = find_background (job, index);

  grid = count_tiles (item, &layer->point);
  place_edges (item->grid[pass->grid].edges, grid, layer);
  if (!joined || index == 0)
    args->first_block_row[index] =
        cr_launch_stack_tiles (launch, grid.columns, grid.rows);
}

void
cr_launch_prepare_direct (
    const CrJob *job, CrTiling tiling, const uint8_t *tables, CrLaunch *launch)
{
  const CrItem *item = cr_job_item (job, 0);
  CrDirectArgs *args = &launch->args.direct;

  launch->module = CR_MODULE_DIRECT;
  launch->kernel = direct_kernel (job, item->pass);
  launch->threads = tiling.threads;
  for (int i = 0; i < CR_MAX_PLANES; i++)
    args->first_block_row[i] = INT32_MAX;
  args->gather_offset = 0;
  args->in_bands = false;
  args->swaps_chroma = item->pass[1].layer.component[0] !=
      job->resample.output.layer[1].layer.component[0];
  args->dst = job->dst;
  args->placement = cr_placement_of (item, tables);

  if (tiling.over_bus && item->pass[0].layer.layout == CR_LAYOUT_BYTES_3) {
    args->gather_offset = 16;
    launch->shared_bytes =
        args->gather_offset + 3 * tiling.width * tiling.height;
  }
  for (int i = 0; i < item->n_passes; i++)
    place_direct_layer (job, i, tiling, launch);
}

/* How many of a pass's source rows the first `index` bands bring. */
static int32_t
rows_in_bands (const CrJob *job, const CrPass *pass, int index, int n_bands)
{
  const CrPlane *planes = job->src.plane;
  int rows = cr_band_start (planes[pass->layer.plane].rows, index, n_bands) -
      pass->part.top;

  if (index == n_bands)
    return INT32_MAX;
  if (pass->layer.layout != CR_LAYOUT_BYTE_AND_ALPHA)
    return rows;
  return CR_MIN (rows,
      (cr_band_start (planes[CR_ALPHA_PLANE].rows, index, n_bands) -
          pass->alpha_part.top) >>
          pass->layer.sub_y);
}

void
cr_launch_limit_direct (const CrJob *job, CrBand band, CrLaunch *launch)
{
  launch->args.direct.in_bands = true;
  for (int i = 0; i < cr_job_item (job, 0)->n_passes; i++) {
    CrDirectLayer *layer = &launch->args.direct.layer[i];
    const CrPass *pass = &layer->point.pass;

    layer->rows_before = rows_in_bands (job, pass, band.index, band.count);
    layer->rows_now = rows_in_bands (job, pass, band.index + 1, band.count);
  }
}

void
cr_launch_prepare_point (
    const CrJob *job, CrTiling tiling, const uint8_t *tables, CrLaunch *launch)
{
  const CrItem *item = cr_job_item (job, 0);
  CrPointArgs *args = &launch->args.point;

  launch->module = CR_MODULE_POINT;
  launch->kernel = "point";
  do
    cr_launch_prepare_writer (job, tiling, launch, &args->writer);
  while (launch->shared_bytes > CR_MAX_SHARED_BYTES / 2 &&
      cr_tiling_halve (&tiling, 8, 2));
  args->placement = cr_placement_of (item, tables);
  args->n_passes = item->n_passes;

  for (int i = 0; i < item->n_passes; i++) {
    const CrGrid *grid = &item->grid[item->pass[i].grid];
    CrTileSize size = { tiling.width >> grid->sub_x,
      tiling.height >> grid->sub_y };

    place_pass (job, &item->pass[i], size, CR_GROUP,
        (int32_t) launch->shared_bytes, launch, &args->pass[i]);
  }
}
