/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The launch of the point mixer without slots. */
#include "cuda/launch_point.h"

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

/* Sets the limits of one pair of edges for a rectangle whose middle is known to
 * within `doubt`, and returns the offset of that middle from its corner. */
static int64_t
limit_edges (const CrEdgePair *edges, CrTileSize size, int doubt, int index,
    CrEdgeTest *test)
{
  CrRange range = cr_linear_range (&edges->offset, size.columns, size.rows);
  int spread = cr_edge_distance ((range.high - range.low) / 2) + 2 + doubt;

  test->inside[index] = edges->reach - CR_WHOLE - spread;
  test->outside[index] = edges->reach + spread;
  return (range.low + range.high) / 2;
}

static void
place_edges (const CrEdgePair *edges, CrTileCount grid, CrDirectLayer *layer)
{
  const CrTileSize tile = { layer->point.width, layer->point.height },
                   one = { 1, 1 };

  for (int i = 0; i < 2; i++) {
    const CrLinear *offset = &edges[i].offset;
    int64_t of_tile =
        limit_edges (&edges[i], tile, cr_tile_lag (grid), i, &layer->tiles);
    int64_t of_warp = limit_edges (&edges[i],
        (CrTileSize){ layer->point.strip_width, layer->point.band_rows },
        cr_tile_lag (grid) + tile.columns + tile.rows, i, &layer->warps);

    layer->tiles.middle[i] =
        cr_coarsen (offset, of_tile, tile, CR_FRACTION_SHIFT);
    layer->warps.middle[i] = cr_coarsen (
        offset, of_warp - of_tile - offset->origin, one, CR_FRACTION_SHIFT);
  }
}

static CrTileTest
test_box (CrTileLinear start, int spare)
{
  return (CrTileTest){ start,
    (uint32_t) CR_MAX (spare + 1, 0) << CR_BOX_FRACTION_BITS };
}

/* Restates what makes a tile an inner one, in the fewest instructions. */
static void
place_inner (CrDirectLayer *layer)
{
  const CrPointPass *tile = &layer->point;

  layer->inner[0] = test_box (
      tile->left, tile->stage.pitch ? tile->inner_right - tile->box_width : -1);
  layer->inner[1] = test_box (tile->top, tile->inner_bottom - tile->box_height);
  for (int i = 0; i < 2; i++) {
    int32_t inside = layer->tiles.inside[i];

    layer->inner[2 + i] =
        (CrTileTest){ layer->tiles.middle[i], CR_MAX (2 * inside + 1, 0) };
    layer->inner[2 + i].value.origin += inside;
  }
}

/* Makes every tile take the path that has all tests. */
static void
rule_out_inner (CrDirectLayer *layer)
{
  layer->inner[0].end = layer->point.inner_right = 0;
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
  int group = job->resample.direct
      ? cr_group_samples (pass->layer.layout, pass->filter)
      : CR_GROUP;
  CrTileCount grid;

  /* Chroma with two channels a sample has as much work in half the rows. */
  if (!joined && index == 1 && pass->layer.layout != item->pass[0].layer.layout)
    size.rows = CR_CEIL_DIV (size.rows, 2);
  cr_place_point_pass (job, pass, size, group, tiling.over_bus,
      joined || args->gather_offset ? (int32_t) launch->shared_bytes : 0,
      launch, &layer->point);
  layer->background = find_background (job, index);
  /* Luma's box serves chroma only if it has chroma's alignment. */
  if (joined && index == 1 && !layer->point.inner_right)
    rule_out_inner (&args->layer[0]);

  grid = cr_count_tiles (&layer->point);
  place_edges (item->grid[pass->grid].edges, grid, layer);
  place_inner (layer);
  layer->columns = grid.columns;
  layer->rows = grid.rows;
  layer->columns_inverse = UINT32_MAX / grid.columns;
  layer->whole_columns = cr_image_is_aligned (&job->dst)
      ? layer->point.grid_width / size.columns
      : 0;
  if (!joined || index == 0) {
    args->first_block[index] = launch->grid_x;
    launch->grid_x += grid.columns * grid.rows;
  }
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
    args->first_block[i] = INT32_MAX;
  launch->grid_y = 1;
  args->gather_offset = 0;
  args->early_blocks = tiling.early_blocks;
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

    rule_out_inner (layer);
    layer->rows_before = rows_in_bands (job, pass, band.index, band.count);
    layer->rows_now = rows_in_bands (job, pass, band.index + 1, band.count);
  }
}
