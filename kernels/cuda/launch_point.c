/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The tiles of the point mixer, and its launch through slots. Whatever is the
 * same for all tiles is worked out here, as each instruction before a tile's
 * first pixel counts. */
#include "cuda/launch_point.h"

#include <stdlib.h>

#include "reference/point.h"

/* Where a mesh has larger boxes than this, those tiles are read unstaged. */
#define MAX_BENT_BOX_BYTES (20 * 1024)

/* One axis of the box. Returns its extent, or 0 if `start` would overflow. */
static int64_t
span_axis (
    const CrPointPass *tile, int axis, CrTileCount grid, CrTileLinear *start)
{
  const int dropped = 32 - CR_BOX_FRACTION_BITS;
  const CrPass *pass = &tile->pass;
  const CrLinear *position = cr_pass_position (pass, axis);
  CrRange range = cr_linear_range (position, tile->width, tile->height);
  CrRange whole = cr_linear_range (position, (grid.columns + 1) * tile->width,
      (grid.rows + 1) * tile->height);
  int64_t length = range.high - range.low + pass->spread[axis] +
      ((int64_t) cr_tile_lag (grid) << dropped);

  if (llabs (position->origin) + whole.high - whole.low >= (int64_t) 1
          << (30 + dropped))
    return 0;
  *start = cr_coarsen (position, range.low - tile->lead[axis] * CR_ONE,
      (CrTileSize){ tile->width, tile->height }, dropped);
  return (length >> 32) + 1 + tile->taps[axis];
}

/* Sets the room for the box of a tile that spans any patches of a mesh. */
static void
size_bent_box (const CrItem *item, const CrPointPass *tile, int64_t *width,
    int64_t *height)
{
  const CrGrid *grid = &item->grid[tile->pass.grid];
  const CrLayer *layer = &tile->pass.layer;
  /* Under an affine map the longer side would do. An eighth is for the bend. */
  int eighths = 9 *
      CR_CEIL_DIV (
          CR_MAX (tile->width << grid->sub_x, tile->height << grid->sub_y),
          1 << CR_PATCH_SHIFT);

  *width = (item->mesh.patch_width * eighths / 8 >> layer->sub_x) + 3 +
      tile->taps[0];
  *height = (item->mesh.patch_height * eighths / 8 >> layer->sub_y) + 3 +
      tile->taps[1];
  while (
      *width * *height * cr_staged_bytes (layer->layout) > MAX_BENT_BOX_BYTES) {
    if (*width > *height)
      *width -= *width / 8;
    else
      *height -= *height / 8;
  }
}

/* What spreads the taps that a warp reads at once over the banks of shared
 * memory: its width in threads, and what a staged row is an odd multiple of. */
typedef struct
{
  int lanes, pitch_unit;
} Spread;

/* A warp is 32 to 64 bytes wide. If it keeps to few rows of the source, those
 * should lie a warp's width apart; otherwise any two in different banks. */
static Spread
choose_spread (const CrItem *item, CrLayout layout, int group, bool over_bus)
{
  const bool has_words = layout == CR_LAYOUT_BYTES_4;

  /* The bus wants long runs instead. */
  return (Spread){ over_bus ? 32
        : has_words         ? 4
                            : 8,
    item->transposed || (has_words && group < CR_GROUP) ? 16 : 32 };
}

/* Shares a tile out among warps that are at most `lanes` threads wide. */
static void
share_tile (
    const CrItem *item, int group, int lanes, int threads, CrPointPass *tile)
{
  const CrPass *pass = &tile->pass;
  int across_shift = cr_ceil_log2 (tile->width / group),
      warps_shift = cr_ceil_log2 (threads) - CR_WARP_SHIFT;
  int sub_y = item->grid[pass->grid].sub_y;

  tile->lanes_shift =
      CR_CLAMP (cr_ceil_log2 (lanes), across_shift - warps_shift, across_shift);
  tile->strips_shift = across_shift - tile->lanes_shift;
  tile->strip_width = group << tile->lanes_shift;
  tile->row_step = 1 << (CR_WARP_SHIFT - tile->lanes_shift);
  tile->band_rows = CR_MAX (
      tile->height >> (warps_shift - tile->strips_shift), tile->row_step);
  tile->step_x = pass->x.per_y * tile->row_step;
  tile->step_y = pass->y.per_y * tile->row_step;
  tile->cell_rows_mask = ((1 << item->mesh.shift) - 1) >> sub_y;
  tile->half_pixels_step = 2 * tile->row_step << sub_y;
}

/* Beside the picture, a colour border shows only in its soft edge. */
static int32_t
count_seen_border (const CrItem *item, const CrPass *pass)
{
  int64_t step = llabs (pass->x.per_x) + llabs (pass->x.per_y);

  if (item->border != CR_BORDER_COLOR || item->mesh.shift)
    return INT32_MAX;
  return (int32_t) CR_MIN (2 * (step / CR_ONE + 1) + CR_MAX_TAPS, INT32_MAX);
}

/* Widens the box of packed 4:2:2 luma along one axis, to hold chroma's taps. */
static void
hold_chroma (const CrItem *item, int axis, CrPointPass *luma)
{
  /* Rounding lets the two drift apart by far less. */
  const int64_t doubt = CR_ONE / 1024;
  const CrPass *chroma = &item->pass[1];
  const CrLinear *own = cr_pass_position (&luma->pass, axis),
                 *other = cr_pass_position (chroma, axis);
  const int scale = axis ? 1 : 2, taps = luma->taps[axis];
  int64_t low = scale * other->origin - own->origin, high;

  if (axis == 0)
    low += (chroma->part.offset - luma->pass.part.offset) / 2 * CR_ONE;
  high = low;
  if (!item->mesh.shift) {
    CrRange ours = cr_linear_range (own, luma->width, luma->height),
            theirs = cr_linear_range (other, luma->width / 2, luma->height);

    low += scale * theirs.low - ours.low;
    high += scale * theirs.high - ours.high;
  }
  luma->lead[axis] = CR_MAX (scale - 1 - cr_whole (low - doubt), 0);
  luma->taps[axis] = luma->lead[axis] +
      CR_MAX (cr_whole (high + doubt) + 1 + scale * taps, taps);
}

void
cr_place_point_pass (const CrJob *job, const CrPass *pass, CrTileSize size,
    int group, bool over_bus, int32_t offset, CrLaunch *launch,
    CrPointPass *tile)
{
  const CrItem *item = cr_job_item (job, 0);
  const CrLayout layout = pass->layer.layout;
  const Spread spread = choose_spread (item, layout, group, over_bus);
  int64_t width, height;

  *tile = (CrPointPass){ .pass = *pass,
    .source = cr_pass_source (pass, &job->src),
    .width = size.columns,
    .height = size.rows,
    .grid_width = item->grid[pass->grid].width,
    .grid_height = item->grid[pass->grid].height,
    .probes = cr_pass_probes (pass),
    .inner_bottom = pass->src_height,
    .seen_border = count_seen_border (item, pass) };
  tile->inner_right = cr_bytes_in_blocks (layout, &pass->layer, &tile->source) /
      cr_layout_bytes (layout);
  for (int axis = 0; axis < 2; axis++) {
    tile->taps[axis] = cr_box_taps (pass->filter);
    if (pass == item->pass && job->resample.direct &&
        job->resample.output.packed_422)
      hold_chroma (item, axis, tile);
  }
  share_tile (item, group, spread.lanes, (int) launch->threads, tile);

  if (item->mesh.shift) {
    size_bent_box (item, tile, &width, &height);
  } else {
    width = span_axis (tile, 0, cr_count_tiles (tile), &tile->left);
    height = span_axis (tile, 1, cr_count_tiles (tile), &tile->top);
  }
  /* Bands need the rows of an unstaged box too. An unknown one takes all. */
  tile->box_width = (int32_t) width;
  tile->box_height = height ? (int32_t) height : pass->src_height;
  if (width && height && !cr_pass_is_sparse (pass))
    tile->stage = cr_launch_stage (
        launch, offset, layout, width, height, spread.pitch_unit);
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
  args->rows = (int32_t) launch->grid_y;

  for (int i = 0; i < item->n_passes; i++) {
    const CrGrid *grid = &item->grid[item->pass[i].grid];
    CrTileSize size = { tiling.width >> grid->sub_x,
      tiling.height >> grid->sub_y };

    cr_place_point_pass (job, &item->pass[i], size, CR_GROUP, false,
        (int32_t) launch->shared_bytes, launch, &args->pass[i]);
  }
}
