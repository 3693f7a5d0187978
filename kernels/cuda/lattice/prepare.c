/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The launch of the lattice mixer. */
#include "cuda/paths.h"

#include <stdlib.h>

#include "reference/point.h"

/* Weights are in quarters along each axis. */
#define SUM_BITS 4

/* The pixels across that a warp's bricks span. */
#define WARP_WIDTH_SHIFT 5

#define TWICE(half) (0x10001u * (half))

/* Returns false if the taps lie otherwise than a brick takes them, as where the
 * output starts in the middle of a chroma sample. */
static bool
restate_axis (const CrItem *item, int index, int axis, CrBrickAxis *to)
{
  const CrLatticeAxis *from = &item->axis[index][axis].lattice;
  const CrPass *pass = &item->pass[index];
  int places[2][3], least = INT32_MAX;

  *to = (CrBrickAxis){ .direction = from->stride < 0 ? -1 : 1,
    .last_sample = (axis ? pass->src_height : pass->src_width) - 1,
    .stride = abs (from->stride) };
  for (int i = 0; i < 6; i++) {
    const int parity = i / 3, tap = i % 3;

    places[parity][tap] = to->direction * (from->first[parity] + tap) -
        cr_brick_first_tap (to->stride, parity);
    if (from->weights[parity][tap])
      least = CR_MIN (least, places[parity][tap]);
  }
  to->first_tap = to->direction * least;
  for (int i = 0; i < 6; i++) {
    const int parity = i / 3, tap = i % 3, place = places[parity][tap] - least;

    if (!from->weights[parity][tap])
      continue;
    if (place >= cr_brick_taps (to->stride))
      return false;
    to->weights[parity][place] = from->weights[parity][tap];
  }
  return true;
}

/* Whether each of `count` samples is the next one of the source. */
static bool
only_picks (const CrBrickAxis *axis, int count)
{
  const int last = axis->first_tap + axis->direction * (count - 1);

  return axis->stride == CR_STRIDE_KEEPING && axis->weights[0][0] == 4 &&
      CR_MIN (axis->first_tap, last) >= 0 &&
      CR_MAX (axis->first_tap, last) <= axis->last_sample;
}

/* Starts a pass with the item's number `index`, and any next plane of chroma.
 * Returns false if no brick can make it. */
static bool
restate_pass (const CrItem *item, int index, CrLatticePass *to)
{
  const CrPass *pass = &item->pass[index];
  const CrLayer *layer = &pass->layer;
  const int size[2] = { item->grid[pass->grid].width,
    item->grid[pass->grid].height };

  *to = (CrLatticePass){ .sample_bytes = cr_layout_bytes (layer->layout),
    .grid = pass->grid };
  for (int axis = 0; axis < 2; axis++) {
    if (!restate_axis (item, index, axis, &to->axis[axis]))
      return false;
    to->is_filtered |=
        !only_picks (&to->axis[axis], size[axis != item->transposed]);
  }
  if (!to->is_filtered)
    return true;
  to->has_two_planes = cr_layout_channels (layer->layout) == 1;
  if (to->has_two_planes
          ? index + 1 == item->n_passes || pass[1].grid != pass->grid ||
              layer->component[0] + pass[1].layer.component[0] != 3
          : pass->channel[0].slot == CR_NO_SLOT ||
              pass->channel[1].slot == CR_NO_SLOT)
    return false;
  return (layer->component[0] == 1 || layer->component[0] == 2) &&
      cr_layout_channels (layer->layout) <= 2 &&
      layer->max[0] << SUM_BITS <= UINT16_MAX;
}

bool
cr_lattice_accepts (const CrJob *job)
{
  const CrItem *item = cr_job_model (job);
  CrLatticePass pass;

  if (job->resample.mixer != CR_MIXER_LATTICE || job->resample.n_items > 1 ||
      item->content != CR_CONTENT_PICTURE || item->border > CR_BORDER_CLAMP)
    return false;
  for (int i = 0; i < job->resample.output.n_grids; i++) {
    if (cr_grid_has_edges (&item->grid[i]))
      return false;
  }
  for (int i = 0; i < item->n_passes; i += 1 + pass.has_two_planes) {
    if (!restate_pass (item, i, &pass))
      return false;
  }
  return true;
}

/* Gives a channel its rounding, for fields that have `bits` fewer than the
 * pass's sums of fine values. */
static void
restate_rounding (const CrRounding *rounding, int bits, CrBrickChannel *to)
{
  const int drop = rounding->drop - bits, bias = rounding->bias >> bits;

  if (drop <= 0) {
    to->gain = 1u << -drop;
    return;
  }
  to->most = TWICE (CR_MIN ((rounding->limit + 1) << drop, 1 << 16) - 1 - bias);
  to->bias = TWICE (bias);
  to->drop = drop;
  to->kept = TWICE (UINT16_MAX >> drop);
}

static void
prepare_channel (const CrWriter *writer, const CrPass *pass, int index,
    CrLatticePass *own, CrBrickChannel *to)
{
  const CrLayer *layer = &pass->layer;
  const uint32_t shift = cr_channel_shift (layer->layout, layer, index) % 32,
                 max = cr_channel_max (layer->layout, layer, index),
                 field = max << shift % 8, low = shift / 8,
                 high = low + (field > UINT8_MAX);

  if (pass->channel[index].slot == CR_NO_SLOT)
    return;
  *to = (CrBrickChannel){
    .slot = writer->grid[pass->grid].slot[layer->component[index]],
    .bytes = 0x101 * (layer->big_endian ? high | low << 4 : low | high << 4),
    .mask = TWICE (own->is_filtered ? max : field),
  };
  own->field_shift = shift % 8;
  restate_rounding (&pass->channel[index],
      CR_FINE_BITS +
          (own->is_filtered ? cr_floor_log2 (cr_pass_probes (pass)) - SUM_BITS
                            : -(int) own->field_shift),
      to);
}

/* A narrow load leaves a word's last byte 0, which then serves for a mask. */
static void
join_fields (CrLatticePass *pass)
{
  pass->has_spare_bits =
      pass->sample_bytes == 4 || pass->channel[0].mask != TWICE (UINT8_MAX);
  pass->both_fields = (pass->channel[0].bytes & 0xff) |
      ((pass->channel[1].bytes & 0xff) + 0x44) << 8 |
      (pass->has_spare_bits ? 0 : 0x3030);
}

static void
cut_into_bricks (const CrWriter *writer, CrLatticePass *pass)
{
  const CrSlotGrid *grid = &writer->grid[pass->grid];
  int count[2], side_shift[2];

  for (int axis = 0; axis < 2; axis++) {
    const int along = axis != writer->transposed;

    side_shift[along] = cr_floor_log2 (pass->is_filtered
            ? cr_filtered_brick_side (
                  pass->axis[axis].stride, axis, writer->transposed)
            : cr_picked_brick_side (pass->sample_bytes, axis));
    pass->size[along] = grid->size[along];
    pass->tile_shift[along] = grid->tile_shift[along];
    count[along] = 1 << (grid->tile_shift[along] - side_shift[along]);
  }
  /* Filtered bricks take many loads, each of which is slower the more rows of
   * the source a warp spans. */
  pass->warp_shift = CR_MIN (cr_floor_log2 (count[0]),
      !pass->is_filtered       ? WARP_WIDTH_SHIFT - side_shift[0]
          : writer->transposed ? 1
                               : 5);
  pass->n_own = count[0] * count[1];
  pass->rows_shift = cr_floor_log2 (count[1]);
  for (int along = 0; !pass->is_filtered && along < 2; along++)
    count[along] <<= side_shift[along];
  pass->n_beside = writer->margin[0] ? count[1] + !!writer->margin[1] : 0;
  pass->n_margin = pass->n_beside + (writer->margin[1] ? count[0] : 0);
}

/* Roughly the instructions that a tile's samples take. */
static int
estimate_work (
    const CrItem *item, int index, const CrLatticePass *own, CrLaunch *launch)
{
  const CrPass *pass = &item->pass[index];

  return cr_tile_samples (launch, &item->grid[pass->grid]) *
      (own->is_filtered ? 4 * cr_pass_probes (pass)
                        : cr_layout_channels (pass->layer.layout));
}

int64_t
cr_prepare_lattice (const CrJob *job, CrLaunch *launch)
{
  CrLatticeArgs *args = &launch->args.lattice;
  const CrItem *item = cr_job_model (job);
  const CrPass *pass = item->pass;
  CrTeam teams[CR_MAX_PASSES];
  int work[CR_MAX_PASSES] = { 0 }, count = 0;

  launch->module = CR_MODULE_LATTICE;
  launch->kernel = "lattice";
  for (int i = 0; i < item->n_passes;
       i += 1 + args->pass[count++].has_two_planes) {
    restate_pass (item, i, &args->pass[count]);
    work[count] = estimate_work (item, i, &args->pass[count], launch);
  }
  args->n_passes = count;
  args->pass_of_warp = cr_form_teams (job, work, count, launch, teams);
  cr_prepare_writer (
      job, 0, CR_MAX_BRICK_SIDE, CR_MAX_BRICK_SIDE, launch, &args->writer);
  for (int i = 0; i < count; i++, pass++) {
    CrLatticePass *own = &args->pass[i];

    for (int c = 0; c < CR_MAX_CHANNELS; c++)
      prepare_channel (&args->writer, pass, c, own, &own->channel[c]);
    if (own->has_two_planes)
      prepare_channel (&args->writer, ++pass, 0, own, &own->channel[1]);
    if (own->is_filtered)
      join_fields (own);
    own->team = teams[i];
    cut_into_bricks (&args->writer, own);
  }
  return cr_finish_writer (&args->writer, launch->shared_bytes, launch);
}

/* Chroma that is filtered is loaded a sample at a time. */
bool
cr_lattice_suits (const CrJob *job)
{
  const CrItem *item = cr_job_model (job);

  for (int i = 0; i < item->n_passes; i++) {
    const CrLayer *layer = &item->pass[i].layer;
    const CrPlane plane = cr_pass_source (&item->pass[i], &job->src).plane;

    if (cr_layout_channels (layer->layout) <= 2 &&
        ((uintptr_t) plane.data | plane.stride) %
            cr_layout_bytes (layer->layout))
      return false;
  }
  return true;
}

void
cr_bind_lattice (
    const CrJob *job, const uint8_t *tables, CrBand band, CrLaunch *launch)
{
  CrLatticeArgs *args = &launch->args.lattice;
  const CrPass *pass = cr_job_model (job)->pass;

  cr_bind_writer (job, &args->writer);
  args->tables = tables;
  cr_launch_due_tiles (job, &args->writer, band, launch, args->first_tile);
  for (int i = 0; i < args->n_passes; i++, pass++) {
    CrLatticePass *own = &args->pass[i];

    own->plane[0] = cr_pass_source (pass, &job->src).plane;
    pass += own->has_two_planes;
    own->plane[1] = cr_pass_source (pass, &job->src).plane;
  }
}
