/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The launch of the point mixer where its map is parallel to the axes. */
#include "cuda/paths.h"

#include <stdlib.h>

#include "reference/point.h"

#define WINDOW_BYTES 8

/* With longer steps, even the smallest tile might not be staged. */
#define MAX_STEP (8 * CR_ONE)

/* Where a pixel steps over more of the source, too much goes unread. */
#define MAX_BYTES_PER_PIXEL 32

/* From one sample of the output to the next, along an axis of the source. */
static int64_t
step_along (const CrItem *item, const CrPass *pass, int axis)
{
  const CrLinear *position = cr_pass_position (pass, axis);

  return axis == item->transposed ? position->per_x : position->per_y;
}

/* Lists the channels that have a slot, with any alpha last. Returns how many.
 */
static int
list_channels (const CrPass *pass, int *list)
{
  const int channels = cr_layout_channels (pass->layer.layout),
            first = channels == 4 && pass->layer.component[0] == CR_ALPHA;
  int count = 0;

  for (int i = 0; i < channels; i++) {
    if (pass->channel[(first + i) % channels].slot != CR_NO_SLOT)
      list[count++] = (first + i) % channels;
  }
  return count;
}

/* Returns false if no comb can make the pass. */
static bool
choose_comb (const CrItem *item, const CrPass *pass, CrComb *comb)
{
  const CrLayer *layer = &pass->layer;
  const int bytes = cr_layout_bytes (layer->layout);
  const bool has_words = layer->max[0] > UINT8_MAX;
  int list[CR_MAX_CHANNELS];
  const int count = list_channels (pass, list);

  if (bytes == 8 || layer->layout == CR_LAYOUT_BYTE_AND_ALPHA)
    return false;
  if (cr_layout_channels (layer->layout) > 2) {
    *comb = has_words ? CR_COMB_10_10_10
        : bytes == 3  ? CR_COMB_3_BYTES
                      : CR_COMB_3_OF_4_BYTES;
    *comb += count == 4;
    return count >= 3 && cr_pass_probes (pass) == 1 &&
        (count == 4 || !layer->alpha_max);
  }
  /* The first tap may be the last sample of its word. */
  if (count == 2 ||
      CR_CEIL_DIV (llabs (step_along (item, pass, 0)), CR_ONE) + 1 <=
          WINDOW_BYTES / 2 / bytes)
    *comb = has_words ? CR_COMB_2_WORDS : CR_COMB_2_BYTES;
  else
    *comb = has_words ? CR_COMB_WORDS_APART : CR_COMB_BYTES_APART;
  return true;
}

bool
cr_parallel_accepts (const CrJob *job)
{
  const CrItem *item = cr_job_model (job);
  bool is_filtered = false;
  double bytes = 0;

  if (job->resample.mixer > CR_MIXER_LATTICE || job->resample.n_items > 1 ||
      item->content != CR_CONTENT_PICTURE || item->mesh.shift ||
      item->border > CR_BORDER_CLAMP)
    return false;
  for (const CrPass *pass = item->pass; pass < item->pass + item->n_passes;
       pass++) {
    const CrGrid *grid = &item->grid[pass->grid];
    const int64_t across = llabs (step_along (item, pass, 0)),
                  down = llabs (step_along (item, pass, 1));
    CrComb comb;

    if (pass->filter == CR_FILTER_BICUBIC ||
        (item->transposed ? pass->x.per_x || pass->y.per_y
                          : pass->x.per_y || pass->y.per_x) ||
        CR_MAX (across, down) > MAX_STEP || !choose_comb (item, pass, &comb))
      return false;
    is_filtered |= pass->filter == CR_FILTER_BILINEAR;
    bytes += (double) across / CR_ONE * (double) down / CR_ONE *
        cr_layout_bytes (pass->layer.layout) /
        (1 << (grid->sub_x + grid->sub_y));
  }
  return is_filtered && bytes <= MAX_BYTES_PER_PIXEL;
}

static CrTooth
prepare_tooth (const CrWriter *writer, const CrPass *pass, int channel)
{
  const CrLayer *layer = &pass->layer;
  const CrRounding *rounding = &pass->channel[channel];
  const uint32_t shift = cr_channel_shift (layer->layout, layer, channel);
  const bool has_words = layer->max[0] > UINT8_MAX;
  /* Two bits of alpha lie in the word before their byte ends. */
  const uint32_t low = has_words ? CR_MIN (shift / 8, 2) : shift / 8;
  const int below_fine = has_words             ? (int) (shift - 8 * low)
      : cr_layout_channels (layer->layout) > 2 ? 8
                                               : 0;
  CrTooth tooth = {
    .slot = writer->grid[pass->grid].slot[layer->component[channel]],
    .selector = !has_words  ? 0x11 * low
        : layer->big_endian ? 0x0101
                            : 0x1010 + 0x1111 * low,
    .mask = 0x10001u * (layer->max[channel] << below_fine),
    .bias = rounding->bias << below_fine,
    .drop = rounding->drop + below_fine,
  };

  tooth.most = (int32_t) CR_MIN (
      ((int64_t) (rounding->limit + 1) << tooth.drop) - 1, INT32_MAX);
  return tooth;
}

static uint32_t
in_8_24 (int64_t position)
{
  return (uint32_t) (position >> (32 - CR_POSITION_BITS));
}

/* A tile also mixes `before` samples ahead of its own. */
static CrCombAxis
prepare_axis (const CrItem *item, const CrPass *pass, const CrSlotGrid *grid,
    int axis, int before)
{
  const int along = axis != item->transposed,
            side = 1 << grid->tile_shift[along];
  const int64_t step = step_along (item, pass, axis),
                least = step * (step < 0 ? side - 1 : -before),
                span = llabs (step) * (before + side - 1) + pass->spread[axis];

  return (CrCombAxis){ .low = cr_pass_position (pass, axis)->origin + least,
    .per_tile = step * side,
    .corner = in_8_24 (-least),
    .step = in_8_24 (step),
    .spread = in_8_24 (pass->spread[axis]),
    .last = (axis ? pass->src_height : pass->src_width) - 1,
    .taps = cr_whole (span + CR_ONE - 1) + 2,
    .size = grid->size[along],
    .tile_shift = grid->tile_shift[along] };
}

/* All but what depends on its team and the frame. */
static void
prepare_pass (const CrItem *item, const CrPass *pass, const CrWriter *writer,
    CrCombPass *own)
{
  const CrSlotGrid *grid = &writer->grid[pass->grid];
  const int lanes_shift = grid->tile_shift[item->transposed],
            margin_lanes = !!writer->margin[item->transposed];
  int list[CR_MAX_CHANNELS] = { 0 };
  const int count = list_channels (pass, list);
  CrComb comb = CR_COMB_2_BYTES;

  choose_comb (item, pass, &comb);
  *own = (CrCombPass){ .comb = comb,
    .sample_bytes = cr_layout_bytes (pass->layer.layout),
    .is_nearest = pass->filter == CR_FILTER_NEAREST,
    .combs_shift = lanes_shift - (count == 1) };
  /* Teeth with a window each lie half a tile apart, so that neighbouring
   * threads read neighbouring samples, which lie in different banks. */
  if (comb == CR_COMB_BYTES_APART || comb == CR_COMB_WORDS_APART)
    own->second_lane = 1 << own->combs_shift;
  else
    own->lane_shift = own->second_lane = count == 1;
  for (int i = 0; i < CR_MAX_CHANNELS; i++)
    own->tooth[i] = i < count ? prepare_tooth (writer, pass, list[i])
                              : own->tooth[i - count];
  if (pass->layer.alpha_max)
    own->opaque = own->tooth[3].bias +
        (int32_t) (own->tooth[3].mask % 0x10000 << CR_FINE_BITS);
  own->axis[0] =
      prepare_axis (item, pass, grid, 0, margin_lanes * (1 + (count == 1)));
  own->axis[1] =
      prepare_axis (item, pass, grid, 1, !!writer->margin[!item->transposed]);
}

static void
cut_into_strips (const CrWriter *writer, CrCombPass *pass)
{
  const int steps_shift = pass->axis[1].tile_shift,
            share = pass->combs_shift + steps_shift -
      cr_floor_log2 (pass->team.threads);

  pass->strip_shift = CR_MAX (CR_MIN (share, steps_shift),
      cr_floor_log2 (cr_comb_run (
          pass->comb, pass->axis[0].spread || pass->axis[1].spread)));
  pass->n_strips = 1 << (pass->combs_shift + steps_shift - pass->strip_shift);
  pass->n_above =
      writer->margin[!writer->transposed] ? 1 << pass->combs_shift : 0;
  pass->n_margin = pass->n_above +
      (writer->margin[writer->transposed] ? (1 << steps_shift) + !!pass->n_above
                                          : 0);
}

/* Returns the bytes that it would like. */
static int64_t
reserve_room (CrLaunch *launch, CrCombPass *pass)
{
  /* A row starts up to 15 bytes early, to be aligned. */
  const int blocks =
      CR_CEIL_DIV (pass->axis[0].taps * pass->sample_bytes + 15, 16);
  /* Or a column, such as a margin's, would lie in one or two banks. */
  const int pitch = 16 * (blocks + (blocks % 4 == 0));
  const int64_t bytes = (int64_t) pitch * pass->axis[1].taps;

  if (CR_MAX (pass->axis[0].taps, pass->axis[1].taps) > CR_MAX_STAGED_SIDE ||
      blocks > pass->team.threads)
    return CR_MAX_SHARED_BYTES;
  pass->room = (CrRoom){ .pitch = pitch, .blocks = blocks };
  cr_share_out_room (&pass->room, pass->team.threads);
  pass->room.offset = cr_launch_reserve (launch, bytes);
  return bytes;
}

int64_t
cr_prepare_parallel (const CrJob *job, CrLaunch *launch)
{
  CrParallelArgs *args = &launch->args.parallel;
  const CrItem *item = cr_job_model (job);
  CrTeam teams[CR_MAX_PASSES];
  int work[CR_MAX_PASSES] = { 0 }, list[CR_MAX_CHANNELS];
  int64_t wanted;

  launch->module = CR_MODULE_PARALLEL;
  launch->kernel = "parallel";
  args->n_passes = item->n_passes;
  args->no_mesh = item->mesh;
  memcpy (args->grid, item->grid, sizeof args->grid);
  for (int i = 0; i < item->n_passes; i++)
    work[i] = list_channels (&item->pass[i], list) *
        cr_pass_probes (&item->pass[i]) *
        cr_tile_samples (launch, &item->grid[item->pass[i].grid]);
  args->pass_of_warp = cr_form_teams (job, work, item->n_passes, launch, teams);

  cr_prepare_writer (job, CR_TILE_CONTENT_BYTES, 2, 1, launch, &args->writer);
  wanted = launch->shared_bytes + WINDOW_BYTES * 2;
  for (int i = 0; i < item->n_passes; i++) {
    CrCombPass *own = &args->pass[i];

    prepare_pass (item, &item->pass[i], &args->writer, own);
    own->team = teams[i];
    cut_into_strips (&args->writer, own);
    wanted += reserve_room (launch, own);
  }
  /* A window may reach past the last row. */
  cr_launch_reserve (launch, WINDOW_BYTES);
  return cr_finish_writer (&args->writer, wanted, launch);
}

bool
cr_parallel_suits (const CrJob *job)
{
  const CrItem *item = cr_job_model (job);
  CrAlignedRows rows;

  for (int i = 0; i < item->n_passes; i++) {
    if (!cr_find_aligned_rows (job, i, &rows))
      return false;
  }
  return true;
}

void
cr_bind_parallel (
    const CrJob *job, const uint8_t *tables, CrBand band, CrLaunch *launch)
{
  CrParallelArgs *args = &launch->args.parallel;

  cr_bind_writer (job, &args->writer);
  args->tables = tables;
  cr_launch_due_tiles (job, &args->writer, band, launch, args->first_tile);
  for (int i = 0; i < args->n_passes; i++)
    cr_find_aligned_rows (job, i, &args->pass[i].rows);
}
