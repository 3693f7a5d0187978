/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Restates a job's output for the writer, and lays out a tile's slots. */
#include "cuda/paths.h"

#include "reference/point.h"
#include "reference/subsample.h"

/* A longer strip would save little more of its set-up. */
#define MAX_STRIP_SHIFT 5

/* The scale mixer's threads fill several slots at once. So many bytes between
 * them lead those to different banks. */
#define SLOT_SKEW 32

/* Whether alpha is opaque everywhere, the background's too. */
static bool
is_always_opaque (const CrOutput *output)
{
  const CrComponent *alpha = &output->component[CR_ALPHA];

  return alpha->formula == CR_FORMULA_CONSTANT &&
      alpha->background == alpha->max;
}

static CrPacking
choose_packing (const CrOutput *output, const CrLayer *layer)
{
  static const CrPacking by_layout[] = {
    [CR_LAYOUT_BYTES_1] = CR_PACK_BYTE,
    [CR_LAYOUT_BYTES_2] = CR_PACK_2_BYTES,
    [CR_LAYOUT_BYTES_3] = CR_PACK_3_BYTES,
    [CR_LAYOUT_BYTES_4] = CR_PACK_4_BYTES,
    [CR_LAYOUT_1_IN_2] = CR_PACK_WORD,
    [CR_LAYOUT_2_IN_4] = CR_PACK_2_WORDS,
    [CR_LAYOUT_4_IN_4] = CR_PACK_10_10_10_2,
    [CR_LAYOUT_4_IN_8] = CR_PACK_4_WORDS,
  };
  const bool is_planar = layer->layout == CR_LAYOUT_BYTES_1;

  if (output->store == CR_STORE_FLOAT16)
    return is_planar ? CR_PACK_FLOAT16 : CR_PACK_3_FLOAT16;
  if (output->store == CR_STORE_FLOAT32)
    return is_planar ? CR_PACK_FLOAT32 : CR_PACK_3_FLOAT32;
  return output->packed_422 ? CR_PACK_422 : by_layout[layer->layout];
}

/* All but its slots, whose components it adds to its grid's. */
static void
prepare_layer (const CrOutput *output, int index, CrWriter *writer)
{
  const CrOutputLayer *plan = &output->layer[index];
  const CrLayer *layer = &plan->layer;
  const int channels = cr_layout_channels (layer->layout);
  CrStoredLayer *stored = &writer->layer[index];

  *stored = (CrStoredLayer){ .fourth_leads = channels == 4 &&
        (layer->component[0] == CR_ALPHA ||
            layer->component[0] == CR_NO_COMPONENT),
    .grid = plan->grid,
    .packing = choose_packing (output, layer),
    .shift = layer->shift[0],
    .big_endian = layer->big_endian };
  for (int c = 0; c < channels; c++) {
    const int in_memory = (c + stored->fourth_leads) % channels;
    const int8_t component = layer->component[in_memory];

    if (c == 3 && (component == CR_NO_COMPONENT || is_always_opaque (output))) {
      stored->padding = layer->max[in_memory];
    } else {
      stored->component[c] = component;
      writer->grid[plan->grid].coded |= 1 << component;
    }
  }
}

/* If any colour needs the matrix, all become rows of it, with a shift of 8 or
 * more. */
static void
unify_matrix (CrComponent *colors)
{
  if (colors[0].formula != CR_FORMULA_MIXED &&
      colors[1].formula != CR_FORMULA_MIXED &&
      colors[2].formula != CR_FORMULA_MIXED)
    return;
  for (int c = 0; c < 3; c++) {
    CrComponent *color = &colors[c];
    const bool is_same = color->formula == CR_FORMULA_SAME;
    const int32_t own = is_same ? 256 : color->weights[0];

    if (color->formula != CR_FORMULA_MIXED) {
      color->weights[0] = 0;
      color->weights[c] = own;
    }
    color->shift += is_same ? 8 : 0;
    color->formula = CR_FORMULA_MIXED;
  }
}

/* The components that have working values or codes on a grid. */
static unsigned
find_slotted (const CrItem *model, const CrWriter *writer, int grid)
{
  unsigned set = writer->grid[grid].coded | (grid ? writer->subsampled : 0);

  if (grid == 0 && writer->color.kind != CR_COLOR_KEPT)
    set |= (1u << CR_ALPHA) - 1;
  for (int i = 0; i < model->n_passes; i++) {
    const CrPass *pass = &model->pass[i];

    for (int c = 0; pass->grid == grid && c < CR_MAX_CHANNELS; c++) {
      if (pass->channel[c].slot != CR_NO_SLOT)
        set |= 1u << pass->layer.component[c];
    }
  }
  return set;
}

/* Narrow slots lie side by side, unless they have a margin on the left. */
static void
lay_out_slots (unsigned slotted, int index, CrLaunch *launch, CrWriter *writer)
{
  CrSlotGrid *grid = &writer->grid[index];
  const int width = CR_MAX (1 << grid->tile_shift[0], CR_SLOT_GROUP),
            above = index ? 0 : writer->margin[1] * CR_SLOT_PITCH,
            abreast =
                !index && writer->margin[0] ? 1 : CR_MAX_TILE_WIDTH / width;
  int32_t next = 0;

  grid->bytes = CR_SLOT_PITCH << grid->tile_shift[1];
  grid->groups_shift = cr_floor_log2 (width / CR_SLOT_GROUP);
  grid->group_step =
      (int32_t) (launch->threads >> grid->groups_shift) * CR_SLOT_PITCH;
  for (int c = 0, count = 0; c < CR_N_COMPONENTS; c++) {
    if (!(slotted >> c & 1))
      continue;
    if (count++ % abreast == 0)
      next = cr_launch_reserve (launch, above + grid->bytes + SLOT_SKEW) +
          above + 2 * CR_SLOT_GROUP;
    grid->slot[c] = next;
    next += 2 * width;
  }
  for (int c = 0; c < CR_N_COMPONENTS; c++) {
    if (!(slotted >> c & 1))
      grid->slot[c] = grid->slot[__builtin_ctz (slotted)];
  }
}

static void
prepare_grid (const CrJob *job, int index, CrLaunch *launch, CrWriter *writer)
{
  const CrItem *model = cr_job_model (job);
  const CrGrid *own = &model->grid[index];
  CrSlotGrid *grid = &writer->grid[index];

  grid->size[0] = own->width;
  grid->size[1] = own->height;
  grid->tile_shift[0] = cr_floor_log2 (launch->tiling.width) - own->sub_x;
  grid->tile_shift[1] = cr_floor_log2 (launch->tiling.height) - own->sub_y;
  if (writer->weighs)
    grid->coded |= 1 << CR_ALPHA;
  for (int c = 0; c < CR_N_COMPONENTS; c++) {
    const CrFormula formula = writer->component[c].formula;
    const uint8_t bit = grid->coded & 1 << c;

    grid->mixed |= formula == CR_FORMULA_MIXED ? bit : 0;
    grid->scaled |= formula == CR_FORMULA_SCALED ? bit : 0;
    grid->constant |= formula == CR_FORMULA_CONSTANT ? bit : 0;
  }
  grid->coded_early &= grid->mixed | grid->scaled | grid->constant;
  writer->codes_slots |= grid->coded_early;
  lay_out_slots (find_slotted (model, writer, index), index, launch, writer);
}

/* One pixel of margin would do, but a mixer may make no fewer than several. */
static void
prepare_subsampling (
    const CrGrid *chroma, int lanes, int steps, CrWriter *writer)
{
  for (int axis = 0; axis < 2; axis++) {
    for (int tap = -1; tap <= 1; tap++)
      writer->subsample_weights[axis][tap + 1] =
          cr_subsample_weight (chroma, axis, tap);
    if (cr_subsample_reaches_back (chroma, axis))
      writer->margin[axis] = axis == writer->transposed ? lanes : steps;
  }
}

static bool
has_three_channels (CrPacking packing)
{
  return packing == CR_PACK_3_BYTES || packing == CR_PACK_3_FLOAT16 ||
      packing == CR_PACK_3_FLOAT32;
}

/* Leaves the formulas of a layer's first three channels to its store, if that
 * can apply them. Both layers of packed 4:2:2 must be treated alike. */
static void
defer_formulas (const CrOutput *output, int index, CrWriter *writer)
{
  CrStoredLayer *layer = &writer->layer[index];
  CrSlotGrid *grid = &writer->grid[layer->grid];
  const CrFormula formula =
      writer->component[output->packed_422 ? 0 : layer->component[0]].formula;
  const int channels = cr_layout_channels (output->layer[index].layer.layout);

  if (output->store == CR_STORE_CODES || channels == 1) {
    layer->applies_matrix = formula == CR_FORMULA_MIXED;
    layer->scales = formula == CR_FORMULA_SCALED;
  }
  for (int c = 0;
       (layer->applies_matrix || layer->scales) && c < CR_MIN (channels, 3);
       c++)
    grid->coded_early &= ~(1 << layer->component[c]);
}

static int
count_row_pieces (const CrStoredLayer *layer)
{
  return (has_three_channels (layer->packing) ? 3 : 1) << layer->pieces_shift;
}

static void
cut_into_pieces (const CrOutput *output, int index, CrWriter *writer)
{
  CrStoredLayer *layer = &writer->layer[index];
  const CrSlotGrid *grid = &writer->grid[layer->grid];

  layer->tile_bytes = cr_output_sample_bytes (output, &output->layer[index])
      << grid->tile_shift[0];
  layer->tile_rows = 1 << grid->tile_shift[1];
  layer->pieces_shift = cr_floor_log2 (
      (1 << grid->tile_shift[0]) / cr_piece_samples (layer->packing));
  for (int c = 0; c < CR_MAX_CHANNELS; c++)
    layer->slot[c] = grid->slot[layer->component[c]];
}

/* Packed 4:2:2 is stored whole, as its first layer. */
static void
form_teams (const CrOutput *output, const CrLaunch *launch, CrWriter *writer)
{
  const int n_layers = output->packed_422 ? 1 : output->n_layers;
  double pieces[CR_MAX_PLANES] = { 0 };
  CrTeam teams[CR_MAX_PLANES];

  for (int i = 0; i < n_layers; i++)
    pieces[i] =
        count_row_pieces (&writer->layer[i]) * writer->layer[i].tile_rows;
  writer->layer_of_warp = cr_share_out_warps (pieces, n_layers, launch, teams);
  for (int i = 0; i < n_layers; i++) {
    CrStoredLayer *layer = &writer->layer[i];

    layer->first_thread = teams[i].first_thread;
    layer->row_step = teams[i].threads / count_row_pieces (layer);
  }
}

static bool
may_show_background (const CrJob *job)
{
  const CrItem *model = cr_job_model (job);

  return job->resample.n_items > 1 || job->resample.derives ||
      model->content != CR_CONTENT_PICTURE || model->mesh.shift ||
      cr_grid_has_edges (&model->grid[0]) ||
      cr_grid_has_edges (&model->grid[job->resample.output.n_grids - 1]);
}

/* Round a pole, the top and bottom rows are slower still than any edge. */
static void
order_tiles (const CrItem *model, CrWriter *writer)
{
  const int side = model->mesh.exact_patches ? 0 : writer->columns / 4;

  writer->side_columns = side;
  writer->side_tiles = 2 * side * writer->rows;
  writer->side_inverse = UINT32_MAX / CR_MAX (2 * side, 1);
  writer->middle_inverse = UINT32_MAX / (writer->columns - 2 * side);
}

void
cr_prepare_writer (const CrJob *job, int plan_bytes, int lanes, int steps,
    CrLaunch *launch, CrWriter *writer)
{
  const CrOutput *output = &job->resample.output;
  const CrItem *model = cr_job_model (job);

  *writer = (CrWriter){
    .columns = CR_CEIL_DIV (model->grid[0].width, launch->tiling.width),
    .rows = CR_CEIL_DIV (model->grid[0].height, launch->tiling.height),
    .item_rows = output->item_rows,
    .transposed = model->transposed,
    .has_edges = may_show_background (job),
    .weighs = output->weighs && !is_always_opaque (output),
    .subsampled = output->subsampled,
    .n_grids = output->n_grids,
    .grid = { { .coded_early = UINT8_MAX }, { .coded_early = UINT8_MAX } },
    .color = output->color,
  };
  for (int c = 0; c < CR_N_COMPONENTS; c++)
    writer->component[c] = output->component[c];
  for (int c = 0; c < 3; c++)
    writer->normalization[c] = output->normalization[c];
  if (output->subsampled)
    prepare_subsampling (&model->grid[1], lanes, steps, writer);

  unify_matrix (writer->component);
  order_tiles (model, writer);
  launch->grid_x = writer->columns * writer->rows;
  launch->grid_y = job->resample.n_items;
  launch->shared_bytes = plan_bytes;
  for (int i = 0; i < output->n_layers; i++) {
    prepare_layer (output, i, writer);
    defer_formulas (output, i, writer);
  }
  for (int i = 0; i < output->n_grids; i++)
    prepare_grid (job, i, launch, writer);
  for (int i = 0; i < output->n_layers; i++)
    cut_into_pieces (output, i, writer);
  form_teams (output, launch, writer);
  writer->spare_room = (int32_t) launch->shared_bytes;
}

int64_t
cr_finish_writer (const CrWriter *writer, int64_t wanted, CrLaunch *launch)
{
  const bool has_curves = writer->color.kind != CR_COLOR_KEPT;
  /* Two bytes for each span of both grids, and their count, padded to keep
   * later rooms aligned. */
  const unsigned list = writer->has_edges
      ? 4 * launch->tiling.width * launch->tiling.height / CR_COVER_SPAN + 16
      : 0;
  const unsigned end = writer->spare_room +
      CR_MAX (list, has_curves ? sizeof (CrColorCurves) : 0);

  launch->needs_tables |= has_curves;
  launch->shared_bytes = CR_MAX (launch->shared_bytes, end);
  return CR_MAX (wanted, end);
}

void
cr_bind_writer (const CrJob *job, CrWriter *writer)
{
  const CrOutput *output = &job->resample.output;

  for (int i = 0; i < output->n_layers; i++) {
    const CrOutputLayer *plan = &output->layer[i];
    CrStoredLayer *layer = &writer->layer[i];
    CrPlane *plane = &layer->plane;
    const int piece_bytes = cr_output_sample_bytes (output, plan) *
        cr_piece_samples (layer->packing) /
        (has_three_channels (layer->packing) ? 3 : 1);

    *plane = job->dst.plane[plan->layer.plane];
    plane->data = cr_row (plane, plan->first_row);
    plane->rows = writer->grid[plan->grid].size[1];
    layer->whole_columns =
        ((uintptr_t) plane->data | (uintptr_t) plane->stride |
            (uintptr_t) layer->tile_bytes) %
            piece_bytes
        ? 0
        : plane->row_bytes / layer->tile_bytes +
            !(plane->row_bytes % piece_bytes);
  }
}

CrPassOutput
cr_prepare_pass_output (const CrWriter *writer, const CrPass *pass, int run,
    int threads, int threads_per_lane)
{
  const CrSlotGrid *grid = &writer->grid[pass->grid];
  const int steps_shift = grid->tile_shift[!writer->transposed],
            share = grid->tile_shift[0] + grid->tile_shift[1] -
      cr_floor_log2 (threads / threads_per_lane),
            lanes = threads_per_lane << grid->tile_shift[writer->transposed];
  CrPassOutput output = { .grid = pass->grid,
    .threads = threads,
    .lanes = lanes,
    .lanes_inverse = CR_INVERSE (lanes),
    .strip_shift =
        CR_MAX (CR_MIN (share, CR_MIN (steps_shift, MAX_STRIP_SHIFT)),
            cr_floor_log2 (run)) };

  for (int c = 0; c < CR_MAX_CHANNELS; c++) {
    const CrRounding *rounding = &pass->channel[c];
    const int most = cr_pass_probes (pass) * (int) pass->layer.max[c]
        << CR_FINE_BITS;

    if (rounding->slot != CR_NO_SLOT)
      output.sink[c] = (CrSink){ grid->slot[pass->layer.component[c]],
        rounding->bias, rounding->drop, cr_working_value (rounding, most) };
  }
  return output;
}
