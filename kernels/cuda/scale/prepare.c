/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The launch of the scale mixer. */
#include "cuda/paths.h"

#include <string.h>

#include "reference/scale.h"
#include "reference/window.h"

static CrColumns
choose_columns (const CrLayer *layer)
{
  if (layer->layout == CR_LAYOUT_4_IN_4)
    return CR_COLUMNS_OF_10_10_10_2;
  return layer->max[0] == 255 ? CR_COLUMNS_OF_BYTES : CR_COLUMNS_OF_WORDS;
}

static void
lay_out_columns (CrScalePass *pass)
{
  const CrLayer *layer = &pass->layer;
  const bool has_bytes = pass->columns == CR_COLUMNS_OF_BYTES;

  pass->sample_bytes = cr_block_sample_bytes (layer->layout);
  pass->growth = cr_column_block_bytes (pass->columns) / 16;
  pass->pair_bytes = 2 * pass->sample_bytes * pass->growth;
  /* Packed 4:2:2 has its channels in every other byte. */
  pass->channel_bytes = pass->sample_bytes == 3            ? 2
      : has_bytes && cr_layout_is_bytewise (layer->layout) ? 4
                                                           : 8;
  pass->channel_offset = has_bytes ? layer->shift[0] / 2 : 0;
}

/* The channels from the first that is needed to the last. An alpha that weighs
 * the others is needed even without a slot. */
static void
choose_channels (const CrPass *pass, CrScalePass *own)
{
  int first = CR_MAX_CHANNELS, last = 0;

  for (int c = 0; c < CR_MAX_CHANNELS; c++) {
    if (pass->channel[c].slot != CR_NO_SLOT ||
        (pass->layer.alpha_max && pass->layer.component[c] == CR_ALPHA)) {
      first = CR_MIN (first, c);
      last = c;
      if (pass->layer.component[c] == CR_ALPHA)
        own->alpha_channel = c;
    }
  }
  own->first_channel = first;
  own->n_channels = last + 1 - first;
  own->channels_inverse = CR_INVERSE (own->n_channels);
}

/* A tile that is lower than a run has few samples, with many taps each. */
static int
choose_run (int steps)
{
  return steps >= CR_SCALE_RUN ? CR_SCALE_RUN : 1;
}

static int
count_mixed (const CrScalePass *pass, int axis)
{
  return pass->side[axis].tile + pass->margin[axis];
}

/* Returns the bytes that the pass would like. */
static int64_t
reserve_windows (
    const CrScaleBound *bounds, CrLaunch *launch, CrScalePass *pass)
{
  const int taps =
      CR_MAX (cr_scale_span (&bounds[0], 1), cr_scale_span (&bounds[1], 1));
  const int64_t bytes = (count_mixed (pass, 0) + count_mixed (pass, 1)) *
      (int64_t) (sizeof (CrWindow) + cr_weight_bytes (taps));

  pass->weight_bytes = cr_weight_bytes (taps);
  pass->windows_offset = cr_launch_reserve (launch, bytes);
  return bytes;
}

/* Returns the bytes that the pass would like. With less room, some tiles may
 * still fit. */
static int64_t
reserve_columns (const CrScaleBound *bound, CrLaunch *launch, CrScalePass *pass)
{
  const int64_t span = cr_scale_span (bound, count_mixed (pass, 0)),
                blocks = CR_CEIL_DIV (span * pass->sample_bytes + 15, 16),
                left = (int64_t) CR_MAX_SHARED_BYTES - launch->shared_bytes;
  /* A row that is weighed by alpha takes the room of two. */
  const int rows = CR_MAX (
      pass->part_steps + pass->margin[1], pass->layer.alpha_max ? 2 : 1);
  const int turns = rows | 1;
  const int block_bytes = turns * cr_column_block_bytes (pass->columns);

  /* A pair without weight may lie in one more block. */
  pass->blocks = CR_CLAMP (left / block_bytes - 1, 0, blocks);
  pass->round_bytes = turns * CR_TURN_BYTES;
  pass->other_turns = pass->round_bytes - CR_TURN_BYTES;
  pass->columns_offset = cr_launch_reserve (
      launch, pass->blocks ? (pass->blocks + 1) * block_bytes : 0);
  return (blocks + 1) * block_bytes;
}

/* All that does not depend on the tile. */
static void
describe_pass (const CrPass *pass, const CrScaleBound *bounds, CrScalePass *own)
{
  *own = (CrScalePass){ .layer = pass->layer,
    .columns = choose_columns (&pass->layer),
    .below_fine =
        CR_WEIGHT_BITS + cr_scale_fraction_bits (&pass->layer) - CR_FINE_BITS,
    .has_short_windows =
        cr_scale_span (&bounds[1], 1) <= CR_WEIGHT_RUN && !bounds[1].folds,
    .folds = bounds[0].folds };
  lay_out_columns (own);
  choose_channels (pass, own);
}

/* Roughly the instructions that a pass takes for each pixel. */
static double
estimate_work (const CrJob *job, int index, const CrScalePass *pass)
{
  const CrItem *model = cr_job_model (job);
  const CrGrid *grid = &model->grid[model->pass[index].grid];
  const CrScaleBound *bounds = job->resample.bound[index];
  const double bytes = (double) bounds[0].step / CR_ONE * pass->sample_bytes,
               down = bytes * (3 + cr_scale_span (&bounds[1], 1)),
               across =
                   pass->n_channels * (8 + 2 * cr_scale_span (&bounds[0], 1));

  return (down + across) / (1 << (grid->sub_x + grid->sub_y));
}

/* All warps are used, as mix_unstaged needs a power of two. */
static void
form_teams (const CrJob *job, CrLaunch *launch)
{
  const int n_passes = cr_job_model (job)->n_passes;
  CrScaleArgs *args = &launch->args.scale;
  double work[CR_MAX_PASSES] = { 0 };
  CrTeam teams[CR_MAX_PASSES];

  if (32 * n_passes > launch->tiling.threads)
    launch->threads = CR_MAX_THREADS;
  for (int i = 0; i < n_passes; i++)
    work[i] = estimate_work (job, i, &args->pass[i]);
  args->pass_of_warp = cr_share_out_warps (work, n_passes, launch, teams);
  for (int i = 0; i < n_passes; i++)
    args->pass[i].team = teams[i];
}

static void
find_sides (const CrWriter *writer, int grid, CrScalePass *pass)
{
  for (int axis = 0; axis < 2; axis++) {
    const int side = axis != writer->transposed;

    pass->side[axis] = (CrScaleSide){ writer->grid[grid].size[side],
      1 << writer->grid[grid].tile_shift[side] };
    pass->margin[axis] = writer->margin[side];
  }
}

static void
cut_into_strips (const CrScaleArgs *args, const CrPass *pass, CrScalePass *own)
{
  const int steps = own->side[1].tile / args->n_parts,
            in_margin = count_mixed (own, 0) * (steps + own->margin[1]) -
      own->side[0].tile * steps;
  CrPassOutput *output = &own->output;

  own->part_steps = steps;
  own->run = choose_run (steps);
  *output = cr_prepare_pass_output (&args->writer, pass, own->run,
      own->team.threads * args->n_parts, own->n_channels);
  output->strip_shift = CR_MIN (output->strip_shift, cr_floor_log2 (steps));
  own->n_own = output->lanes * steps >> output->strip_shift;
  own->n_strips = own->n_own + in_margin * own->n_channels;
}

static int64_t
prepare_in_parts (const CrJob *job, int n_parts, CrLaunch *launch)
{
  const CrResample *resample = &job->resample;
  const CrItem *model = cr_job_model (job);
  CrScaleArgs *args = &launch->args.scale;
  int64_t wanted;

  launch->module = CR_MODULE_SCALE;
  launch->kernel = "scale";
  launch->needs_tables =
      !resample->derives || resample->n_boxes > CR_MAX_HELD_BOXES;
  args->items = resample->items;
  args->all_boxes = resample->boxes;
  args->n_boxes = resample->n_boxes;
  args->derives = resample->derives;
  args->is_batch = resample->derives || resample->n_items > 1;
  args->n_parts = n_parts;
  args->filter = model->pass[0].filter;
  if (resample->derives)
    memcpy (args->held.boxes, job->tables->bytes + resample->boxes,
        CR_MIN (resample->n_boxes, CR_MAX_HELD_BOXES) * sizeof (CrBoxItem));

  for (int i = 0; i < model->n_passes; i++)
    describe_pass (&model->pass[i], resample->bound[i], &args->pass[i]);
  form_teams (job, launch);
  cr_prepare_writer (job, CR_SCALE_PLAN_BYTES, 1, 1, launch, &args->writer);
  wanted = launch->shared_bytes;
  for (int i = 0; i < model->n_passes; i++) {
    find_sides (&args->writer, model->pass[i].grid, &args->pass[i]);
    cut_into_strips (args, &model->pass[i], &args->pass[i]);
    if (resample->derives)
      wanted += reserve_windows (resample->bound[i], launch, &args->pass[i]);
  }
  for (int i = 0; i < model->n_passes; i++)
    wanted += reserve_columns (&resample->bound[i][0], launch, &args->pass[i]);
  return cr_finish_writer (&args->writer, wanted, launch);
}

/* In a mild shrink, setting a warp up is nearly half of its work. A tile that
 * is mixed in two parts can be twice as large. */
static bool
gains_by_parts (const CrJob *job, const CrLaunch *launch)
{
  const CrScaleArgs *args = &launch->args.scale;

  return !args->is_batch && args->pass[0].has_short_windows &&
      job->resample.bound[0][1].step > CR_ONE &&
      args->pass[0].side[1].tile >= 4 * CR_SCALE_RUN;
}

int64_t
cr_prepare_scale (const CrJob *job, CrLaunch *launch)
{
  const int64_t wanted = prepare_in_parts (job, 1, launch);

  return wanted > CR_MAX_SHARED_BYTES && gains_by_parts (job, launch)
      ? prepare_in_parts (job, 2, launch)
      : wanted;
}

/* Any tile may need any row, so all wait for the last band. */
void
cr_bind_scale (
    const CrJob *job, const uint8_t *tables, CrBand band, CrLaunch *launch)
{
  /* The model of a box has no windows. */
  const CrItem *item = cr_job_item (job, 0);
  CrScaleArgs *args = &launch->args.scale;

  for (int i = 0; !args->is_batch && i < item->n_passes; i++)
    args->input[i] = cr_tabled_scale_input (args->pass, item, i, &job->src);
  cr_bind_writer (job, &args->writer);
  args->src = job->src;
  args->tables = tables;
  launch->grid_y = band.index + 1 == band.count ? job->resample.n_items : 0;
}
