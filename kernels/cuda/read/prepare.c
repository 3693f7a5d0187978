/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Gives each pass of the point or footprint mixer its reader, and room for what
 * a tile needs of its source. */
#include "cuda/paths.h"

#include "reference/edges.h"

static void
choose_reader (CrStagedPass *pass)
{
  static const CrReader by_layout[] = {
    [CR_LAYOUT_BYTES_1] = CR_READ_BYTE,
    [CR_LAYOUT_BYTES_2] = CR_READ_2_BYTES,
    [CR_LAYOUT_BYTES_3] = CR_READ_3_BYTES,
    [CR_LAYOUT_BYTES_4] = CR_READ_4_BYTES,
    [CR_LAYOUT_BYTE_AND_ALPHA] = CR_READ_BYTE_AND_ALPHA,
    [CR_LAYOUT_1_IN_2] = CR_READ_WORD,
    [CR_LAYOUT_2_IN_4] = CR_READ_2_WORDS,
    [CR_LAYOUT_4_IN_4] = CR_READ_10_10_10_2,
    [CR_LAYOUT_4_IN_8] = CR_READ_4_WORDS,
  };
  const CrLayer *layer = &pass->layer;
  const CrSink *sinks = pass->output.sink;

  pass->reader = by_layout[layer->layout];
  pass->first_byte = layer->big_endian;
  if (!cr_layout_is_bytewise (layer->layout) && layer->max[0] == 255) {
    pass->reader =
        pass->reader == CR_READ_WORD ? CR_READ_422_LUMA : CR_READ_422_CHROMA;
    pass->first_byte = (int32_t) layer->shift[0] / 8;
  } else if (pass->reader == CR_READ_4_BYTES && !layer->alpha_max &&
      !(sinks[0].slot && sinks[3].slot)) {
    pass->reader = CR_READ_3_OF_4_BYTES;
    pass->first_byte = sinks[3].slot != 0;
  }
}

/* The most whole samples that a tile's positions can span along one axis. */
static int64_t
count_positions (const CrWriter *writer, const CrItem *item, int index, int axis)
{
  const CrPass *pass = &item->pass[index];
  const CrRange range = cr_linear_range (cr_pass_position (pass, axis),
      cr_mixed_side (writer, pass->grid, 0),
      cr_mixed_side (writer, pass->grid, 1));
  int64_t of_patch, side;

  if (!item->mesh.shift)
    return cr_whole (range.high - range.low + pass->spread[axis] + CR_ONE - 1) +
        1;
  /* The widest patch stands for all, and a sixteenth is for the bend. */
  of_patch = axis ? item->mesh.patch_height : item->mesh.patch_width;
  side = CR_MAX (cr_mixed_side (writer, 0, 0), cr_mixed_side (writer, 0, 1));
  return (of_patch * side * 17 / 16 >>
             (CR_PATCH_SHIFT +
                 (axis ? pass->layer.sub_y : pass->layer.sub_x))) +
      3;
}

/* Returns the bytes that the pass would like. */
static int64_t
reserve_room (const CrJob *job, int index, CrCountTaps count_taps,
    CrLaunch *launch, CrStagedArgs *args)
{
  CrStagedPass *pass = &args->pass[index];
  const int bytes = cr_block_sample_bytes (pass->layer.layout);
  int64_t size[2] = { 0, 0 }, blocks, wanted;

  for (int n = 0; n < job->resample.n_items; n++) {
    const CrItem *item = cr_job_item (job, n);

    for (int axis = 0; item->n_passes && axis < 2; axis++)
      size[axis] = CR_MAX (size[axis],
          count_positions (&args->writer, item, index, axis) +
              count_taps (job, item, index, axis) - 1);
  }

  /* A row starts up to 15 bytes early, to be aligned. An odd number of blocks
   * spreads a column over the banks. */
  blocks = CR_CEIL_DIV (size[0] * bytes + 15, 16);
  blocks = (launch->tiling.experiment & 1) && bytes >= 4 ? (blocks + 7) & ~7 : blocks | 1;
  if (CR_MAX (size[0], size[1]) > CR_MAX_STAGED_SIDE || blocks > launch->threads)
    return CR_MAX_SHARED_BYTES;
  wanted = 16 * blocks * size[1];
  if (launch->shared_bytes + wanted + CR_STAGE_SLACK (16 * blocks) <=
      CR_MAX_SHARED_BYTES) {
    pass->pitch = (int32_t) (16 * blocks);
    pass->rows = (int32_t) size[1];
    pass->offset = cr_launch_reserve (launch, wanted);
  }
  return wanted;
}

/* A strip keeps within one cell of every item's mesh. */
static void
limit_strips (const CrJob *job, const CrWriter *writer, CrPassOutput *output)
{
  for (int n = 0; n < job->resample.n_items; n++) {
    const CrItem *item = cr_job_item (job, n);
    const CrGrid *grid = &item->grid[output->grid];

    if (item->mesh.shift)
      output->strip_shift = CR_MIN (output->strip_shift,
          item->mesh.shift - (writer->transposed ? grid->sub_x : grid->sub_y));
  }
}

int64_t
cr_prepare_staged (const CrJob *job, int run, CrCountTaps count_taps,
    CrLaunch *launch, CrStagedArgs *args)
{
  const CrItem *model = cr_job_model (job);
  unsigned end;
  int64_t wanted;

  cr_prepare_writer (job, run, launch, &args->writer);
  wanted = end = launch->shared_bytes;
  args->n_passes = model->n_passes;
  for (int i = 0; i < model->n_passes; i++) {
    CrStagedPass *pass = &args->pass[i];

    *pass = (CrStagedPass){ .layer = model->pass[i].layer,
      .output = cr_prepare_pass_output (
          &args->writer, &model->pass[i], run, launch->tiling.threads) };
    limit_strips (job, &args->writer, &pass->output);
    choose_reader (pass);
    if (count_taps)
      wanted += reserve_room (job, i, count_taps, launch, args);
    if (pass->rows)
      end = CR_MAX (end, launch->shared_bytes + CR_STAGE_SLACK (pass->pitch));
  }
  launch->shared_bytes = end;
  return cr_finish_writer (&args->writer, wanted, launch);
}

void
cr_bind_staged (
    const CrJob *job, const uint8_t *tables, CrBand band, CrStagedArgs *args)
{
  cr_bind_writer (job, &args->writer);
  args->src = job->src;
  args->tables = tables;
  args->band = band;
}
