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

  pass->sample_bytes = cr_block_sample_bytes (layer->layout) *
      cr_column_block_bytes (pass->columns) / 16;
  /* Packed 4:2:2 has its channels in every other byte. */
  pass->channel_bytes =
      has_bytes && cr_layout_is_bytewise (layer->layout) ? 2 : 4;
  pass->channel_offset = has_bytes ? layer->shift[0] / 4 : 0;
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
}

/* A tile that is lower than a run has few samples, with many taps each. */
static int
choose_run (int steps)
{
  return steps >= CR_SCALE_RUN ? CR_SCALE_RUN : 1;
}

/* Returns the bytes that the pass would like. */
static int64_t
reserve_windows (const CrScaleBound *bounds, int lanes, int steps,
    CrLaunch *launch, CrScalePass *pass)
{
  const int taps =
      CR_MAX (cr_scale_span (&bounds[0], 1), cr_scale_span (&bounds[1], 1));
  const int64_t bytes =
      (lanes + steps) * (int64_t) (sizeof (CrWindow) + cr_weight_bytes (taps));

  pass->weight_bytes = cr_weight_bytes (taps);
  pass->windows_offset = cr_launch_reserve (launch, bytes);
  return bytes;
}

/* The rows of columns to make room for. One that is weighed by alpha takes the
 * room of two. */
static int
count_rows (const CrScalePass *pass, int steps)
{
  return CR_MAX (steps, pass->layer.alpha_max ? 2 : 1);
}

/* Returns the bytes that the pass would like. With less room, some tiles may
 * still fit. */
static int64_t
reserve_columns (const CrScaleBound *bound, int lanes, int steps,
    CrLaunch *launch, CrScalePass *pass)
{
  const int64_t span = cr_scale_span (bound, lanes),
                blocks = CR_CEIL_DIV (
                    span * cr_block_sample_bytes (pass->layer.layout) + 15, 16),
                left = (int64_t) CR_MAX_SHARED_BYTES - CR_COLUMNS_SLACK -
      launch->shared_bytes;
  const int block_bytes = cr_column_block_bytes (pass->columns);
  const bool has_runs = cr_scale_has_runs (pass);
  const int runs = has_runs ? steps / CR_SCALE_RUN : count_rows (pass, steps),
            run_bytes = has_runs ? block_bytes / CR_TURN_BYTES * CR_ROUND_BYTES
                                 : block_bytes;
  const int64_t wanted = blocks * run_bytes * runs;

  pass->blocks = (int32_t) CR_CLAMP (left / runs / run_bytes, 0, blocks);
  pass->pitch = pass->blocks * run_bytes;
  pass->columns_bytes = pass->pitch * runs;
  pass->columns_offset = cr_launch_reserve (launch, pass->columns_bytes);
  return wanted;
}

static int
count_lanes (const CrWriter *writer, int grid)
{
  return cr_mixed_side (writer, grid, writer->transposed);
}

static int
count_steps (const CrWriter *writer, int grid)
{
  return cr_mixed_side (writer, grid, !writer->transposed);
}

static void
prepare_pass (const CrJob *job, int index, CrLaunch *launch)
{
  CrScaleArgs *args = &launch->args.scale;
  const CrWriter *writer = &args->writer;
  const CrPass *pass = &cr_job_model (job)->pass[index];
  const CrScaleBound *bounds = job->resample.bound[index];
  CrScalePass *own = &args->pass[index];

  *own = (CrScalePass){ .layer = pass->layer,
    .columns = choose_columns (&pass->layer),
    .below_fine =
        CR_WEIGHT_BITS + cr_scale_fraction_bits (&pass->layer) - CR_FINE_BITS,
    .has_short_windows =
        cr_scale_span (&bounds[1], 1) <= CR_WEIGHT_RUN && !bounds[1].folds,
    .folds = bounds[0].folds };
  lay_out_columns (own);
  choose_channels (pass, own);
  own->output = cr_prepare_pass_output (writer, pass,
      choose_run (
          1 << writer->grid[pass->grid].tile_shift[!writer->transposed]),
      launch->tiling.threads, own->n_channels);
}

int64_t
cr_prepare_scale (const CrJob *job, CrLaunch *launch)
{
  const CrResample *resample = &job->resample;
  const CrItem *model = cr_job_model (job);
  CrScaleArgs *args = &launch->args.scale;
  const CrWriter *writer = &args->writer;
  int64_t wanted;

  launch->module = CR_MODULE_SCALE;
  launch->kernel = "scale";
  launch->needs_tables =
      !resample->derives || resample->n_boxes > CR_MAX_HELD_BOXES;
  args->n_passes = model->n_passes;
  args->items = resample->items;
  args->all_boxes = resample->boxes;
  args->n_boxes = resample->n_boxes;
  args->derives = resample->derives;
  args->filter = model->pass[0].filter;
  if (resample->derives)
    memcpy (args->held.boxes, job->tables->bytes + resample->boxes,
        CR_MIN (resample->n_boxes, CR_MAX_HELD_BOXES) * sizeof (CrBoxItem));

  cr_prepare_writer (job, 1,
      choose_run (
          model->transposed ? launch->tiling.width : launch->tiling.height),
      launch, &args->writer);
  wanted = launch->shared_bytes + CR_COLUMNS_SLACK;
  for (int i = 0; i < model->n_passes; i++) {
    const int grid = model->pass[i].grid;

    prepare_pass (job, i, launch);
    if (resample->derives)
      wanted += reserve_windows (resample->bound[i], count_lanes (writer, grid),
          count_steps (writer, grid), launch, &args->pass[i]);
  }
  for (int i = 0; i < model->n_passes; i++) {
    const int grid = model->pass[i].grid;

    wanted +=
        reserve_columns (&resample->bound[i][0], count_lanes (writer, grid),
            count_steps (writer, grid), launch, &args->pass[i]);
  }
  cr_launch_reserve (launch, CR_COLUMNS_SLACK);
  return cr_finish_writer (writer, wanted, launch);
}

/* Any tile may need any row, so all wait for the last band. */
void
cr_bind_scale (
    const CrJob *job, const uint8_t *tables, CrBand band, CrLaunch *launch)
{
  CrScaleArgs *args = &launch->args.scale;

  cr_bind_writer (job, &args->writer);
  args->src = job->src;
  args->tables = tables;
  launch->grid_y = band.index + 1 == band.count ? job->resample.n_items : 0;
}
