/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The launches and tiles of the scale mixer for samples of whole bytes. */
#include "cuda/parts.h"

/* Larger tiles leave too few blocks on a multiprocessor to hide loads. */
#define COLUMNS_BYTES_PER_THREAD 160

/* Tiles are halved until a multiprocessor has this many threads, or twice as
 * many where a block takes its passes in turn. */
#define THREADS_PER_MULTIPROCESSOR 400

/* With more, blocks of twice the size gain up to 20%: they read fewer rows that
 * their neighbours read too. */
#define FEW_TAPS 6

static bool
can_load (const CrJob *job, const CrPass *pass)
{
  const CrSource source = cr_pass_source (pass, &job->src);

  if (pass->layer.layout != CR_LAYOUT_BYTE_AND_ALPHA)
    return cr_pass_reads_bytes (job, pass, 16);
  return cr_bytes_in_blocks (pass->layer.layout, &pass->layer, &source) ==
      source.plane.row_bytes;
}

static bool
job_suits (const CrJob *job, bool has_addresses)
{
  const CrItem *item = cr_job_model (job);

  if (job->resample.mixer != CR_MIXER_SCALE || job->resample.derives)
    return false;
  for (int i = 0; i < item->n_passes; i++) {
    const CrPass *pass = &item->pass[i];

    if (job->resample.bound[i][0].folds ||
        !(cr_layout_is_whole_bytes (pass->layer.layout) ||
            pass->layer.layout == CR_LAYOUT_BYTE_AND_ALPHA) ||
        (has_addresses && !can_load (job, pass)))
      return false;
  }
  return true;
}

/* Whether a pass's rounded bytes are the layer's own, padding apart. */
static bool
gives_layer (const CrPass *pass, const CrOutput *output, int index)
{
  const CrOutputLayer *to = &output->layer[index];

  if (to->layer.layout != pass->layer.layout || to->grid != pass->grid ||
      !cr_layout_is_whole_bytes (pass->layer.layout))
    return false;
  for (int c = 0; c < cr_layout_channels (to->layer.layout); c++) {
    const CrRounding *rounding = &pass->channel[c];
    int8_t which = to->layer.component[c];

    if (which != CR_NO_COMPONENT &&
        (output->component[which].formula != CR_FORMULA_SAME ||
            rounding->slot != CR_SLOT (to->grid, which) ||
            rounding->drop != CR_FINE_BITS || rounding->bias != CR_WHOLE / 2 ||
            rounding->limit < 255))
      return false;
  }
  return true;
}

/* Whether the planes can be made apart, with no need of the writer. */
static bool
keeps_planes (const CrJob *job)
{
  const CrOutput *output = &job->resample.output;
  const CrItem *item = cr_job_item (job, 0);

  if (job->resample.n_items > 1 || item->content != CR_CONTENT_PICTURE ||
      output->store != CR_STORE_CODES || output->packed_422 ||
      item->n_passes != output->n_layers)
    return false;
  for (int i = 0; i < item->n_passes; i++) {
    const CrOutputLayer *to = &output->layer[i];

    /* Edges would need the alpha that weighs them. */
    if (!gives_layer (&item->pass[i], output, i) || to->first_row != 0 ||
        (cr_grid_has_edges (&item->grid[to->grid]) && output->weighs &&
            !to->layer.alpha_max))
      return false;
  }
  return true;
}

/* log2 of a pass's tile along an axis of the source. Planes that are made apart
 * get tiles with as many rows and bytes as the first. */
static int
tile_shift (
    const CrItem *item, int index, int axis, CrTiling tiling, bool apart)
{
  const CrPass *pass = &item->pass[index];
  const CrGrid *grid = &item->grid[pass->grid];
  bool is_x = axis == item->transposed;
  int sub = is_x ? grid->sub_x : grid->sub_y;

  if (apart)
    sub = axis == 0 && pass->layer.layout != item->pass[0].layer.layout;
  return CR_MAX (cr_ceil_log2 (is_x ? tiling.width : tiling.height) - sub, 0);
}

/* One row that is weighed by alpha takes the room of two. */
static int64_t
columns_bytes (const CrJob *job, CrTiling tiling, bool apart)
{
  const CrItem *item = cr_job_model (job);
  int64_t most = 0;

  for (int i = 0; i < item->n_passes; i++) {
    const CrLayer *layer = &item->pass[i].layer;
    int span = cr_scale_span (&job->resample.bound[i][0],
            1 << tile_shift (item, i, 0, tiling, apart)),
        rows = 1 << tile_shift (item, i, 1, tiling, apart);
    int64_t pitch = cr_pair_pitch (span * cr_staged_bytes (layer->layout) + 15);

    most = CR_MAX (most, pitch * CR_MAX (rows, layer->alpha_max ? 2 : 1));
  }
  return most;
}

static CrScaleMethod
choose_method (const CrJob *job, int index, CrTiling tiling, bool apart)
{
  const CrScaleBound *bounds = job->resample.bound[index];
  const int64_t step = (bounds[0].step + CR_ONE / 2) >> 32;

  return (CrScaleMethod){ .longest = cr_scale_span (&bounds[1], 1),
    .spaces = step > 1 && step % 2 &&
        tile_shift (cr_job_model (job), index, 0, tiling, apart) >= 4 };
}

/* Returns whether it fits. */
static bool
reserve_room (const CrJob *job, CrTiling tiling, bool apart, CrLaunch *launch,
    CrScaleRoom *room)
{
  int64_t bytes = columns_bytes (job, tiling, apart);
  bool weighs = job->resample.output.weighs;

  room->marks = cr_launch_reserve (
      launch, 4 + (weighs ? tiling.width * tiling.height : 0));
  if (launch->shared_bytes + bytes > CR_MAX_SHARED_BYTES)
    return false;
  room->columns_bytes = (int32_t) bytes;
  room->columns = cr_launch_reserve (launch, bytes);
  return true;
}

static void
prepare_plane (
    const CrJob *job, CrTiling tiling, int index, CrScalePlane *plane)
{
  const CrItem *item = cr_job_item (job, 0);
  const CrPass *pass = &item->pass[index];
  const CrGrid *grid = &item->grid[pass->grid];
  const CrOutput *output = &job->resample.output;
  const CrOutputLayer *to = &output->layer[index];

  *plane = (CrScalePlane){ .layer = pass->layer,
    .src = cr_pass_source (pass, &job->src).plane,
    .dst = job->dst.plane[to->layer.plane],
    .bytes = cr_layout_bytes (to->layer.layout),
    .alpha = output->weighs ? (int) to->layer.alpha_shift / 8 : -1,
    .grid = *grid };
  for (int i = 0; i < 2; i++) {
    plane->windows[i] = item->axis[index][i].scale.windows;
    plane->size[i] = i == item->transposed ? grid->width : grid->height;
    plane->shift[i] = tile_shift (item, index, i, tiling, true);
  }
  plane->lanes_shift = cr_ceil_log2 (
      CR_CEIL_DIV (plane->bytes << plane->shift[item->transposed], 16));
  plane->pitch = 16 * (1 << plane->lanes_shift | 1);
  for (int i = 0; i < 4; i++) {
    int c = i % plane->bytes;
    int8_t which = to->layer.component[c];

    if (which == CR_NO_COMPONENT) {
      plane->padding |= (uint32_t) (to->padding >> 8 * c & 0xff) << 8 * i;
    } else {
      plane->kept |= 0xffu << 8 * i;
      plane->background |= (uint32_t) output->component[which].background
          << 8 * i;
    }
  }
  plane->background |= plane->padding;
}

static bool
prepare_planes (
    const CrJob *job, CrTiling tiling, const uint8_t *tables, CrLaunch *launch)
{
  CrScalePlanesArgs *args = &launch->args.scale_planes;
  const CrItem *item = cr_job_item (job, 0);
  int tile_bytes = 0;

  launch->kernel = "scale_planes";
  launch->threads = tiling.threads;
  launch->grid_x = launch->grid_y = launch->shared_bytes = 0;
  args->tables = tables;
  args->transposed = item->transposed;
  for (int i = 0; i < item->n_passes; i++) {
    CrScalePlane *plane = &args->plane[i];

    prepare_plane (job, tiling, i, plane);
    plane->method = choose_method (job, i, tiling, true);
    cr_launch_stack_plane (launch, args->first_block_row, i,
        CR_CEIL_DIV (plane->size[0], 1 << plane->shift[0]),
        CR_CEIL_DIV (plane->size[1], 1 << plane->shift[1]));
    tile_bytes =
        CR_MAX (tile_bytes, plane->pitch << plane->shift[!item->transposed]);
  }
  cr_launch_reserve (launch, tile_bytes);
  return launch->grid_y <= UINT16_MAX &&
      reserve_room (job, tiling, true, launch, &args->room);
}

static bool
prepare_slots (
    const CrJob *job, CrTiling tiling, const uint8_t *tables, CrLaunch *launch)
{
  CrTabledArgs *args = &launch->args.tabled;

  launch->kernel = "scale_bytes";
  tiling.width = CR_MAX (tiling.width, 8);
  tiling.height = CR_MAX (tiling.height, 2);
  cr_launch_prepare_writer (job, tiling, launch, &args->writer);
  args->src = job->src;
  args->tables = tables;
  args->items = job->resample.items;
  for (int i = 0; i < cr_job_model (job)->n_passes; i++)
    args->method[i] = choose_method (job, i, tiling, false);
  return reserve_room (job, tiling, false, launch, &args->room);
}

bool
cr_launch_prepare_scale_bytes (
    const CrJob *job, CrTiling tiling, const uint8_t *tables, CrLaunch *launch)
{
  if (tiling.threads > CR_MAX_THREADS ||
      CR_MAX (tiling.width, tiling.height) > tiling.threads ||
      !job_suits (job, true))
    return false;
  launch->module = CR_MODULE_SCALE;
  return keeps_planes (job) ? prepare_planes (job, tiling, tables, launch)
                            : prepare_slots (job, tiling, tables, launch);
}

bool
cr_tiling_choose_scale_bytes (
    const CrJob *job, int multiprocessors, CrTiling *tiling)
{
  const CrItem *item = cr_job_model (job);
  const bool apart = keeps_planes (job);
  const int64_t samples = (int64_t) item->grid[0].width * item->grid[0].height *
      job->resample.n_items;
  int *across = item->transposed ? &tiling->height : &tiling->width,
      *down = item->transposed ? &tiling->width : &tiling->height;
  const int least_down = apart ? 1 : item->transposed ? 8 : 2;

  if (!job_suits (job, false))
    return false;
  tiling->threads =
      apart && cr_scale_span (&job->resample.bound[0][1], 1) > FEW_TAPS ? 256
                                                                        : 128;
  *across = tiling->threads / 2;
  *down = 32;
  while (columns_bytes (job, *tiling, apart) >
          (int64_t) tiling->threads * COLUMNS_BYTES_PER_THREAD ||
      samples / *across / *down * tiling->threads < (int64_t) multiprocessors *
              THREADS_PER_MULTIPROCESSOR * (apart ? 1 : 2)) {
    /* Rows share their source, so a plane's tile stays high while it can. */
    bool is_high = !apart
        ? *down > 4
        : *down > tiling->threads / 16 && *across <= 4 * *down;

    if (*down > least_down && (is_high || *across <= 16))
      *down /= 2;
    else if (*across > 8)
      *across /= 2;
    else
      break;
  }
  return columns_bytes (job, *tiling, apart) <=
      (int64_t) CR_MAX_THREADS * COLUMNS_BYTES_PER_THREAD;
}
