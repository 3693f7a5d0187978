/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Gives each pass of the point or footprint mixer its reader, and room for what
 * a tile needs of its source. */
#include "cuda/paths.h"

#include <stdlib.h>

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
      sinks[1].slot && sinks[2].slot && !sinks[0].slot != !sinks[3].slot) {
    pass->reader = CR_READ_3_OF_4_BYTES;
    pass->first_byte = sinks[3].slot != 0;
  }
}

/* The most whole samples that a tile's positions can span along one axis. */
static int64_t
count_positions (
    const CrWriter *writer, const CrItem *item, int index, int axis)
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

/* A soft edge, and the subsampling of its pixels, reach under four samples of
 * the output beyond the picture. */
static int64_t
count_seen_border (const CrPass *pass, int taps)
{
  return taps +
      4 * (cr_whole (llabs (pass->x.per_x) + llabs (pass->x.per_y)) + 1);
}

#define BANK_TRIALS 2

/* Shared memory serves a warp's load in as many turns as it has different words
 * in one bank. This sums them over a few places in the source. */
static int
count_bank_turns (const CrPass *pass, bool transposed, int pitch)
{
  const int64_t step_x = transposed ? pass->x.per_y : pass->x.per_x,
                step_y = transposed ? pass->y.per_y : pass->y.per_x;
  const int bytes = cr_block_sample_bytes (pass->layer.layout);
  int turns = 0;

  for (int start = 1; start <= BANK_TRIALS; start++) {
    int words[32] = { 0 }, most = 0;
    int64_t last = INT64_MIN;

    for (int lane = 0; lane < 32; lane++) {
      const int64_t word =
          (cr_whole (start * CR_ONE * 9 / 7 + lane * step_x) * bytes +
              cr_whole (start * CR_ONE * 2 / 7 + lane * step_y) * pitch) >>
          2;

      words[word & 31] += word != last;
      most = CR_MAX (most, words[word & 31]);
      last = word;
    }
    turns += most;
  }
  return turns;
}

/* The least of those that spread a warp's taps best. Under a mesh, where no one
 * step holds, an odd number of blocks does well. */
static int
choose_pitch (const CrItem *model, int index, int blocks)
{
  const CrPass *pass = &model->pass[index];
  int best = 0, least = INT32_MAX;

  if (model->mesh.shift)
    return 16 * (blocks | 1);
  for (int more = 0; more < 8 && more <= blocks / 2 + 1 && least > BANK_TRIALS;
       more++) {
    const int pitch = 16 * (blocks + more),
              turns = count_bank_turns (pass, model->transposed, pitch);

    if (turns < least) {
      least = turns;
      best = pitch;
    }
  }
  return best;
}

/* Sizes the pass's room, and returns its bytes. */
static int64_t
size_room (const CrJob *job, int index, CrCountTaps count_taps,
    const CrLaunch *launch, CrStagedArgs *args)
{
  CrStagedPass *pass = &args->pass[index];
  const int bytes = cr_block_sample_bytes (pass->layer.layout);
  int64_t size[2] = { 0, 0 }, seen = 0, blocks;

  for (int n = 0; n < job->resample.n_items; n++) {
    const CrItem *item = cr_job_item (job, n);

    for (int axis = 0; item->n_passes && axis < 2; axis++) {
      const int taps = count_taps (job, item, index, axis);

      size[axis] = CR_MAX (size[axis],
          count_positions (&args->writer, item, index, axis) + taps - 1);
      seen = CR_MAX (seen, count_seen_border (&item->pass[index], taps));
    }
  }

  /* A row starts up to 15 bytes early, to be aligned. */
  blocks = CR_CEIL_DIV (size[0] * bytes + 15, 16);
  if (CR_MAX (size[0], size[1]) > CR_MAX_STAGED_SIDE ||
      blocks > CR_MIN (launch->threads, UINT8_MAX))
    return CR_MAX_SHARED_BYTES;
  pass->seen_border = CR_MIN (seen, UINT16_MAX);
  pass->blocks = blocks;
  pass->blocks_inverse = CR_INVERSE (pass->blocks);
  pass->pitch = choose_pitch (cr_job_model (job), index, pass->blocks);
  pass->steps = (uint32_t) pass->pitch << 16 | bytes;
  while (blocks > 1 << args->team_shift)
    args->team_shift++;
  pass->rows = size[1];
  return pass->pitch * size[1];
}

/* Gives every pass its room, or none if they do not all fit. */
static int64_t
reserve_rooms (const CrJob *job, CrCountTaps count_taps, CrLaunch *launch,
    CrStagedArgs *args)
{
  int64_t wanted = launch->shared_bytes;
  int slack = 0;

  for (int i = 0; i < args->n_passes; i++) {
    args->pass[i].offset = (int32_t) wanted;
    wanted += size_room (job, i, count_taps, launch, args);
    slack = CR_MAX (slack, CR_STAGE_SLACK (args->pass[i].pitch));
  }
  for (int i = 0; i < args->n_passes; i++)
    args->pass[i].row_step =
        (1 << args->team_shift) / CR_MAX (args->pass[i].blocks, 1);
  wanted += slack;
  for (int i = 0; wanted > CR_MAX_SHARED_BYTES && i < args->n_passes; i++)
    args->pass[i].rows = 0;
  if (wanted <= CR_MAX_SHARED_BYTES)
    launch->shared_bytes = wanted;
  return wanted;
}

static bool
has_same_positions (const CrPass *a, const CrPass *b)
{
  return a->grid == b->grid && a->filter == b->filter &&
      a->layer.layout == b->layer.layout && a->layer.sub_x == b->layer.sub_x;
}

/* Lets a staged plane take the next one or two along. */
static void
join_planes (const CrItem *model, int index, CrStagedArgs *args)
{
  CrStagedPass *first = &args->pass[index];
  const bool has_bytes = first->reader == CR_READ_BYTE;

  if (!first->rows || !(has_bytes || first->reader == CR_READ_WORD))
    return;
  while (first->planes < 3 && index + first->planes < args->n_passes &&
      has_same_positions (
          &model->pass[index], &model->pass[index + first->planes])) {
    first->output.sink[first->planes] = first[first->planes].output.sink[0];
    first->planes++;
    first->reader =
        (has_bytes ? CR_READ_2_BYTE_PLANES : CR_READ_2_WORD_PLANES) +
        first->planes - 2;
  }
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
  int64_t wanted;

  cr_prepare_writer (job, 1, run, launch, &args->writer);
  args->n_passes = model->n_passes;
  args->team_shift = CR_MAX (
      cr_floor_log2 (launch->tiling.threads / CR_MAX (model->n_passes, 1)), 5);
  for (int i = 0; i < model->n_passes; i++) {
    CrStagedPass *pass = &args->pass[i];

    *pass = (CrStagedPass){ .layer = model->pass[i].layer,
      .planes = 1,
      .output = cr_prepare_pass_output (
          &args->writer, &model->pass[i], run, launch->tiling.threads, 1) };
    limit_strips (job, &args->writer, &pass->output);
    choose_reader (pass);
  }
  wanted = count_taps ? reserve_rooms (job, count_taps, launch, args)
                      : launch->shared_bytes;
  for (int i = 0; i < model->n_passes; i += args->pass[i].planes)
    join_planes (model, i, args);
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
