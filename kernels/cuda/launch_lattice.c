/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The launch of a conversion whose pixels map one to one. */
#include "cuda/parts.h"

#include <stdlib.h>

/* A run may read this many rows beyond its box, with no weight. */
#define SPARE_ROWS 2

/* Where a pass lies in a tile, along one axis of the source. */
typedef struct
{
  const CrLatticeAxis *lattice;
  int length; /* in samples of its grid */
  int first, end; /* the taps of the first pair */
} Span;

static int
count_taps (const uint8_t *weights)
{
  return weights[2] ? 3 : weights[1] ? 2 : 1;
}

static Span
find_span (const CrItem *item, int index, int axis, CrTiling tiling)
{
  const CrLatticeAxis *lattice = &item->axis[index][axis].lattice;
  const CrGrid *grid = &item->grid[item->pass[index].grid];

  return (Span){ lattice,
    axis == item->transposed ? tiling.width >> grid->sub_x
                             : tiling.height >> grid->sub_y,
    CR_MIN (lattice->first[0], lattice->first[1]),
    CR_MAX (lattice->first[0] + count_taps (lattice->weights[0]),
        lattice->first[1] + count_taps (lattice->weights[1])) };
}

/* The box of a pass's layer, grown to hold the pass. */
static CrLatticeBox *
add_to_box (const CrJob *job, int index, CrTiling tiling, CrLatticeArgs *args)
{
  const CrItem *item = cr_job_item (job, 0);
  const CrPass *pass = &item->pass[index];
  CrLatticeBox *box = args->box;
  bool is_new;

  while (box < args->box + args->n_boxes &&
      (box->layer.plane != pass->layer.plane ||
          box->layer.layout != pass->layer.layout))
    box++;
  is_new = box == args->box + args->n_boxes;
  if (is_new)
    args->box[args->n_boxes++] = (CrLatticeBox){ .layer = pass->layer,
      .plane = cr_pass_source (pass, &job->src).plane };

  for (int axis = 0; axis < 2; axis++) {
    Span span = find_span (item, index, axis, tiling);
    int reach = (span.length / 2 - 1) * span.lattice->stride;
    int first = span.first + CR_MIN (reach, 0),
        end = span.end + CR_MAX (reach, 0);

    if (!is_new) {
      end = CR_MAX (end, box->first[axis] + box->size[axis]);
      first = CR_MIN (first, box->first[axis]);
    }
    box->first[axis] = first;
    box->size[axis] = end - first;
    box->per_tile[axis] = span.length / 2 * span.lattice->stride;
  }
  return box;
}

/* Returns false if the box does not fit. */
static bool
stage_box (CrLatticeBox *box, CrLaunch *launch)
{
  box->stage = cr_launch_stage (launch, (int32_t) launch->shared_bytes,
      box->layer.layout, box->size[0], box->size[1] + SPARE_ROWS, 16);
  if (box->per_tile[1] < 0)
    box->stage.offset += SPARE_ROWS * box->stage.pitch;
  return box->stage.pitch != 0;
}

/* What the strands of a pass's channels have in common, with weights in
 * quarters. */
static CrStrand
follow_pass (const CrLatticeBox *box, Span across, Span down)
{
  const CrSource source = { box->plane, box->plane };
  const int bytes = cr_layout_bytes (box->layer.layout);
  const bool flips = down.lattice->stride < 0;
  const int top = flips ? down.end - 1 : down.first;
  CrStrand strand = { .columns_shift = cr_ceil_log2 (across.length),
    .length = down.length,
    .sample_bytes = bytes,
    .pair_bytes = across.lattice->stride * bytes,
    .row_bytes = flips ? -box->stage.pitch : box->stage.pitch,
    .stride_down = abs (down.lattice->stride) };

  if (cr_bytes_in_blocks (box->layer.layout, &box->layer, &source)) {
    strand.skew =
        (int32_t) ((uintptr_t) box->plane.data % 16) + box->first[0] * bytes;
    strand.skew_per_tile = box->per_tile[0] * bytes;
  }
  for (int parity = 0; parity < 2; parity++) {
    const uint8_t *weights = across.lattice->weights[parity];

    strand.first[parity] = box->stage.offset +
        (top - box->first[1]) * box->stage.pitch +
        (across.lattice->first[parity] - box->first[0]) * bytes;
    strand.taps_across = CR_MAX (strand.taps_across, count_taps (weights));
    for (int i = 0; i < 3; i++)
      strand.weights_across[parity][i] = weights[i];

    weights = down.lattice->weights[parity];
    for (int i = 0; i < count_taps (weights); i++)
      strand.weights_down[parity][abs (down.lattice->first[parity] + i - top)] =
          weights[i];
  }
  strand.copies = strand.taps_across == 1 && strand.stride_down == 2 &&
      strand.weights_down[0][0] == 4 && strand.weights_down[1][1] == 4;
  return strand;
}

/* Sets which bits a strand reads, and scales its weights to working values. */
static void
follow_channel (const CrPass *pass, int channel, CrStrand *strand)
{
  const CrRounding *rounding = &pass->channel[channel];
  const uint32_t shift = pass->layer.shift[channel];
  /* Probes are part of the weights, so their sum has this many more bits. */
  const int probe_bits = !!pass->spread[0] + !!pass->spread[1];
  /* From sixteenths to a fine value. A copy has no weight across. */
  const uint32_t gain = (strand->copies ? 4 : 1) << (CR_FINE_BITS - 4);

  strand->first[0] += (int32_t) shift / 8;
  strand->first[1] += (int32_t) shift / 8;
  strand->order = pass->layer.big_endian ? 0x4401 : 0x4410;
  strand->mask = pass->layer.max[channel] << shift % 8;
  strand->bias = (uint32_t) rounding->bias >> probe_bits << shift % 8;
  strand->drop = rounding->drop - probe_bits + shift % 8;
  strand->limit = rounding->limit;
  for (int j = 0; j < 5; j++) {
    strand->weights_down[0][j] *= gain;
    strand->weights_down[1][j] *= gain;
    if (strand->mask == 255)
      strand->weights_down[0][j] += strand->weights_down[1][j] << 16;
  }
  if (strand->mask == 255) {
    strand->bias *= 0x10001;
    strand->limit = 0x10001 * (0xffffu >> strand->drop);
  }
}

static void
add_strands (const CrItem *item, int index, const CrLatticeBox *box,
    CrTiling tiling, CrLatticeArgs *args)
{
  const CrPass *pass = &item->pass[index];
  const int pitch = args->writer.slot_pitch[pass->grid];
  CrStrand common = follow_pass (box, find_span (item, index, 0, tiling),
      find_span (item, index, 1, tiling));

  common.slot_across = item->transposed ? pitch : 2;
  common.slot_down = item->transposed ? 2 : pitch;
  for (int c = 0; c < cr_layout_channels (pass->layer.layout); c++) {
    CrStrand *strand = &args->strand[args->n_strands];

    if (pass->channel[c].slot == CR_NO_SLOT)
      continue;
    args->n_strands++;
    *strand = common;
    strand->slot = args->writer.slot_offset[pass->channel[c].slot];
    follow_channel (pass, c, strand);
  }
}

/* Returns false if the tile does not fit. */
static bool
prepare_tile (const CrJob *job, CrTiling tiling, CrLaunch *launch)
{
  const CrItem *item = cr_job_item (job, 0);
  CrLatticeArgs *args = &launch->args.lattice;
  const int n_passes = item->n_passes;
  const CrLatticeBox *boxes[CR_MAX_PASSES];

  cr_launch_prepare_writer (job, tiling, launch, &args->writer);
  args->n_boxes = args->n_strands = 0;
  for (int i = 0; i < n_passes; i++)
    boxes[i] = add_to_box (job, i, tiling, args);
  for (int i = 0; i < args->n_boxes; i++) {
    if (!stage_box (&args->box[i], launch))
      return false;
  }
  for (int i = 0; i < n_passes; i++)
    add_strands (item, i, boxes[i], tiling, args);
  return true;
}

void
cr_launch_prepare_lattice (const CrJob *job, CrTiling tiling, CrLaunch *launch)
{
  const CrItem *item = cr_job_item (job, 0);
  const int least = 2 * CR_LATTICE_RUN;

  if (cr_launch_prepare_repack (job, launch))
    return;
  launch->module = CR_MODULE_LATTICE;
  launch->kernel = "lattice";
  launch->args.lattice.placement = cr_placement_of (item, NULL);
  launch->args.lattice.transposed = item->transposed;
  tiling.width = CR_CLAMP (tiling.width, least, tiling.threads);
  tiling.height = CR_CLAMP (tiling.height, least, tiling.threads);
  while (!prepare_tile (job, tiling, launch))
    cr_tiling_halve (&tiling, least, least);
}
