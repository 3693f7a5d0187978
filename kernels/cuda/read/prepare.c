/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Gives each pass of the point or footprint mixer its reader, and room for what
 * a tile needs of its source. */
#include "cuda/paths.h"

#include <math.h>
#include <stdlib.h>

#include "reference/edges.h"
#include "reference/point.h"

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

/* A mesh's direction changes slowly, so this many patches each way show it. */
#define MESH_PROBES 12

/* The side of a square that spans as much of one axis of the source as a tile
 * does, wherever it lies in a mesh. */
static int
find_square_side (
    const CrJob *job, const CrMesh *mesh, const CrWriter *writer, int axis)
{
  const int width = cr_mixed_side (writer, 0, 0),
            height = cr_mixed_side (writer, 0, 1),
            cells = 1 << (CR_PATCH_SHIFT - mesh->shift);
  const CrPatch *patches =
      CR_TABLE (const CrPatch, job->tables->bytes, mesh->patches);
  const CrNode *nodes =
      CR_TABLE (const CrNode, job->tables->bytes, mesh->nodes);
  float side = 0;

  for (int i = 0; width != height && i < MESH_PROBES * MESH_PROBES; i++) {
    const int column = i % MESH_PROBES * (mesh->patch_columns - 1) /
        (MESH_PROBES - 1),
              row =
                  i / MESH_PROBES * (mesh->patch_rows - 1) / (MESH_PROBES - 1);
    const CrNode *corner = nodes + (row * mesh->node_columns + column) * cells,
                 *right = corner + cells,
                 *below = corner + cells * mesh->node_columns;
    const float start = axis ? corner->y : corner->x,
                across = fabsf ((axis ? right->y : right->x) - start) + 1,
                down = fabsf ((axis ? below->y : below->x) - start) + 1;

    if (patches[row * mesh->patch_columns + column].region != CR_REGION_OUTSIDE)
      side = CR_MAX (side, (across * width + down * height) / (across + down));
  }
  return side ? (int) ceilf (side) : CR_MAX (width, height);
}

/* Of a whole tile's positions under an affine map, from its first. */
static CrRange
find_tile_range (const CrWriter *writer, const CrPass *pass, int axis)
{
  return cr_linear_range (cr_pass_position (pass, axis),
      cr_mixed_side (writer, pass->grid, 0),
      cr_mixed_side (writer, pass->grid, 1));
}

/* The most samples that a tile needs along one axis of a pass's source. */
static int64_t
count_staged (const CrJob *job, const CrWriter *writer, const CrItem *item,
    int index, int axis, CrTapReach reach)
{
  const CrPass *pass = &item->pass[index];
  const CrRange range = find_tile_range (writer, pass, axis);
  int64_t of_patch, side;

  if (!item->mesh.shift)
    return reach.taps +
        cr_whole (
            range.high + reach.most - range.low - reach.least + CR_ONE - 1);
  /* The widest patch stands for all, and a sixteenth is for the bend. */
  of_patch = axis ? item->mesh.patch_height : item->mesh.patch_width;
  side = find_square_side (job, &item->mesh, writer, axis);
  return (of_patch * side * 17 / 16 >>
             (CR_PATCH_SHIFT +
                 (axis ? pass->layer.sub_y : pass->layer.sub_x))) +
      reach.taps + 3;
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

/* Blocks that a room's rows may have to spare. Eight span all banks. */
#define FULL_PADDING 7
#define TIGHT_PADDING 3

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

/* The least of those that spread a warp's taps best, with at most `padding`
 * more blocks. Under a mesh, where no one step holds, an odd number does well.
 */
static int
choose_pitch (const CrItem *model, int index, int blocks, int padding)
{
  const CrPass *pass = &model->pass[index];
  int best = 0, least = INT32_MAX;

  if (model->mesh.shift)
    return 16 * (blocks | 1);
  for (int more = 0;
       more <= CR_MIN (padding, blocks / 2 + 1) && least > BANK_TRIALS;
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
size_room (const CrJob *job, int index, CrFindReach find_reach, int padding,
    CrStagedArgs *args)
{
  CrStagedPass *pass = &args->pass[index];
  const int bytes = cr_block_sample_bytes (pass->layer.layout);
  int64_t size[2] = { 0, 0 }, seen = 0, blocks;

  for (int n = 0; n < job->resample.n_items; n++) {
    const CrItem *item = cr_job_item (job, n);

    for (int axis = 0; item->n_passes && axis < 2; axis++) {
      const CrTapReach reach = find_reach (job, item, index, axis);

      size[axis] = CR_MAX (size[axis],
          count_staged (job, &args->writer, item, index, axis, reach));
      seen =
          CR_MAX (seen, count_seen_border (&item->pass[index], reach.taps + 1));
    }
  }

  /* A row starts up to 15 bytes early, to be aligned. */
  blocks = CR_CEIL_DIV (size[0] * bytes + 15, 16);
  if (CR_MAX (size[0], size[1]) > CR_MAX_STAGED_SIDE ||
      blocks > CR_MIN (pass->output.threads, UINT8_MAX))
    return CR_MAX_SHARED_BYTES;
  pass->seen_border = CR_MIN (seen, UINT16_MAX);
  pass->room.blocks = blocks;
  pass->room.pitch =
      choose_pitch (cr_job_model (job), index, (int) blocks, padding);
  pass->steps = (uint32_t) pass->room.pitch << 16 | bytes;
  pass->columns = size[0];
  pass->rows = size[1];
  return pass->room.pitch * size[1];
}

/* Returns the offset of their end. */
static int64_t
lay_out_rooms (const CrJob *job, CrFindReach find_reach, int padding,
    int64_t offset, CrStagedArgs *args)
{
  int slack = 0;

  for (int i = 0; i < args->n_passes; i++) {
    args->pass[i].room.offset = (int32_t) offset;
    offset += size_room (job, i, find_reach, padding, args);
    slack = CR_MAX (slack, CR_STAGE_SLACK (args->pass[i].room.pitch));
  }
  return offset + slack;
}

/* Gives every pass its room, or none if they do not all fit. */
static int64_t
reserve_rooms (const CrJob *job, CrFindReach find_reach, CrLaunch *launch,
    CrStagedArgs *args)
{
  int64_t wanted =
      lay_out_rooms (job, find_reach, FULL_PADDING, launch->shared_bytes, args);

  /* A smaller tile would cost more than a few more turns of the banks. */
  if (wanted > CR_MAX_SHARED_BYTES && wanted < CR_MAX_SHARED_BYTES * 4 / 3)
    wanted = lay_out_rooms (
        job, find_reach, TIGHT_PADDING, launch->shared_bytes, args);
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

/* The passes that can be mixed as one, from number `index` on. */
static int
count_planes (const CrItem *model, int index)
{
  const CrPass *pass = &model->pass[index];
  int planes = 1;

  while (cr_layout_channels (pass->layer.layout) == 1 && planes < 3 &&
      index + planes < model->n_passes &&
      has_same_positions (pass, pass + planes))
    planes++;
  return planes;
}

/* Lets a staged plane take the next one or two along. */
static void
join_planes (const CrItem *model, int index, CrStagedArgs *args)
{
  CrStagedPass *first = &args->pass[index];
  const bool has_bytes = first->reader == CR_READ_BYTE;

  while (first->rows && first->planes < count_planes (model, index)) {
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

/* A position costs about as much as a channel of four taps. */
static int
estimate_work (const CrJob *job, int index, int planes, CrFindReach find_reach)
{
  const CrItem *model = cr_job_model (job);
  const CrPass *pass = &model->pass[index];
  int fours = 1;

  for (int axis = 0; find_reach && axis < 2; axis++)
    fours *= CR_MIN (CR_CEIL_DIV (find_reach (job, model, index, axis).taps, 2),
        CR_SHORT_TAPS);
  return (1 + fours * planes * cr_layout_channels (pass->layer.layout)) *
      cr_pass_probes (pass);
}

/* Gives each pass's team the passes that could join it. */
static void
form_teams (const CrJob *job, CrFindReach find_reach, CrLaunch *launch,
    CrStagedArgs *args, CrTeam *teams)
{
  const CrItem *model = cr_job_model (job);
  int work[CR_MAX_PASSES] = { 0 };

  for (int i = 0; i < model->n_passes; i += args->pass[i].team_passes) {
    const int planes = find_reach ? count_planes (model, i) : 1;

    args->pass[i].team_passes = planes;
    work[i] = estimate_work (job, i, planes, find_reach) *
        cr_tile_samples (launch, &model->grid[model->pass[i].grid]);
  }
  args->pass_of_warp =
      cr_form_teams (job, work, model->n_passes, launch, teams);
  for (int i = 1; i < model->n_passes; i++)
    teams[i] = work[i] ? teams[i] : teams[i - 1];
}

static CrInnerAxis
prepare_inner_axis (const CrJob *job, const CrStagedArgs *args, int index,
    int axis, CrTapReach reach)
{
  const CrItem *model = cr_job_model (job);
  const CrWriter *writer = &args->writer;
  const CrPass *pass = &model->pass[index];
  const CrLinear *position = cr_pass_position (pass, axis);
  const int32_t *shift = writer->grid[pass->grid].tile_shift;
  CrInnerAxis inner = { .first.origin = position->origin + reach.least };

  if (model->mesh.shift) {
    inner.count = cr_whole (position->origin + reach.most) + 1 + reach.taps -
        cr_whole (inner.first.origin);
  } else {
    inner.first.origin += find_tile_range (writer, pass, axis).low -
        writer->margin[0] * position->per_x -
        writer->margin[1] * position->per_y;
    inner.first.per_x = position->per_x * (1 << shift[0]);
    inner.first.per_y = position->per_y * (1 << shift[1]);
    inner.count = axis ? args->pass[index].rows : args->pass[index].columns;
  }
  inner.to_origin = (uint32_t) ((position->origin - inner.first.origin) >>
      (32 - CR_POSITION_BITS));
  return inner;
}

int64_t
cr_prepare_staged (const CrJob *job, int run, CrFindReach find_reach,
    CrLaunch *launch, CrStagedArgs *args, CrInnerPass *inner)
{
  const CrItem *model = cr_job_model (job);
  const bool is_footprint = job->resample.mixer == CR_MIXER_FOOTPRINT;
  CrTeam teams[CR_MAX_PASSES];
  int64_t wanted;

  for (int i = 0; i < model->n_passes; i++) {
    args->pass[i] =
        (CrStagedPass){ .layer = model->pass[i].layer, .planes = 1 };
    teams[i] = (CrTeam){ 0, (int32_t) launch->threads };
  }
  args->pass_of_warp = 0;
  /* All of a block share each footprint that is not staged. */
  if (model->n_passes && (find_reach || !is_footprint))
    form_teams (job, find_reach, launch, args, teams);
  cr_prepare_writer (job,
      is_footprint ? CR_TILE_PLAN_BYTES
                   : CR_STAGED_PLAN_BYTES (model->n_passes),
      1, run, launch, &args->writer);
  args->n_passes = model->n_passes;
  for (int i = 0; i < model->n_passes; i++) {
    CrStagedPass *pass = &args->pass[i];

    pass->first_thread = teams[i].first_thread;
    pass->output = cr_prepare_pass_output (
        &args->writer, &model->pass[i], run, teams[i].threads, 1);
    limit_strips (job, &args->writer, &pass->output);
    choose_reader (pass);
  }
  wanted = find_reach ? reserve_rooms (job, find_reach, launch, args)
                      : launch->shared_bytes;
  for (int i = 0; i < model->n_passes; i += args->pass[i].planes)
    join_planes (model, i, args);
  for (int i = 0; i < model->n_passes; i++) {
    cr_share_out_room (&args->pass[i].room, teams[i].threads);
    for (int axis = 0; find_reach && args->pass[i].rows && axis < 2; axis++)
      inner[i].axis[axis] = prepare_inner_axis (
          job, args, i, axis, find_reach (job, model, i, axis));
  }
  return cr_finish_writer (&args->writer, wanted, launch);
}

/* Under a mesh, an InnerTile is one or two whole patches each way. */
static bool
lies_in_patches (const CrWriter *writer, int axis)
{
  const int shift = writer->grid[0].tile_shift[axis];

  return !writer->margin[axis] &&
      (shift == CR_PATCH_SHIFT || shift == CR_PATCH_SHIFT + 1);
}

void
cr_bind_staged (const CrJob *job, const uint8_t *tables, CrBand band,
    CrStagedArgs *args, CrInnerPass *inner)
{
  const CrItem *model = cr_job_model (job);

  cr_bind_writer (job, &args->writer);
  args->src = job->src;
  args->tables = tables;
  args->band = band;
  args->has_inner_tiles = band.count == 1 && job->resample.n_items == 1 &&
      model->content == CR_CONTENT_PICTURE && args->pass[0].rows &&
      (!model->mesh.shift ||
          (lies_in_patches (&args->writer, 0) &&
              lies_in_patches (&args->writer, 1)));
  for (int i = 0; i < model->n_passes; i++)
    args->has_inner_tiles &= cr_find_aligned_rows (job, i, &inner[i].rows);
}
