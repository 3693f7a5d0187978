/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Walks a job's tiles through the stages. */
#include "cpu/stages/write.h"

const Constants cr_constants = { PAIRS (1, 1), PAIRS (255, 255),
  PAIRS (CR_WHOLE, CR_WHOLE), PAIRS (0x8080, 0x8080), PAIRS (SIGN, 0) };

typedef struct
{
  const CrJob *job;
  bool picks;
  Writer writer;
  Canvas canvas[CR_MAX_GRIDS];
  int n_passes;
  Pass pass[CR_MAX_PASSES];
  Slot slots[CR_N_SLOTS + 1];
} Walk;

/* Nearest keeps a direct job's samples whole, with any bits between fields. */
static bool
keeps_spare_bits (const CrJob *job, const CrLayer *layer)
{
  return job->resample.direct && !job->resample.output.packed_422 &&
      cr_job_item (job, 0)->content == CR_CONTENT_PICTURE &&
      cr_job_item (job, 0)->pass[0].filter == CR_FILTER_NEAREST &&
      (layer->layout == CR_LAYOUT_1_IN_2 || layer->layout == CR_LAYOUT_2_IN_4);
}

/* Padding takes the place of alpha, so that it needs no code of its own. */
static void
adapt_layer (const CrJob *job, CrLayer *layer)
{
  for (int c = 0; c < cr_layout_channels (layer->layout); c++) {
    if (layer->component[c] == CR_NO_COMPONENT)
      layer->component[c] = CR_ALPHA;
    if (keeps_spare_bits (job, layer)) {
      layer->shift[c] = 16 * c;
      layer->max[c] = UINT16_MAX;
    }
  }
}

static void
start_writer (const CrJob *job, Writer *writer)
{
  CrOutput *output = &writer->output;

  *writer = (Writer){ .output = job->resample.output, .dst = &job->dst };
  for (int i = 0; i < output->n_layers; i++) {
    CrOutputLayer *plan = &output->layer[i];
    CrLayer *layer = &plan->layer;

    adapt_layer (job, layer);
    if (plan->padding)
      output->component[CR_ALPHA] = (CrComponent){
        .formula = CR_FORMULA_CONSTANT, .offset = 255, .max = 255
      };
    for (int c = 0; c < cr_layout_channels (layer->layout); c++) {
      CrComponent *component = &output->component[layer->component[c]];

      writer->components[plan->grid] |= 1u << layer->component[c];
      if (job->resample.direct || plan->padding)
        component->background =
            (int) cr_channel (layer->layout, layer, plan->background, c);
      if (job->resample.direct)
        component->formula = CR_FORMULA_SAME;
    }
  }

  if (output->store != CR_STORE_CODES)
    cr_prepare_floats (writer);
  for (int i = 0; i < CR_N_COMPONENTS; i++) {
    const CrComponent *component = &output->component[i];

    for (int x = 0; x < TILE_WIDTH; x += LANES) {
      store (writer->background[i].at + x, splat (component->background));
      store (writer->constant[i].at + x,
          splat (cr_component_code (component, 0, 0, 0, 0)));
    }
  }
}

/* A direct job is one whose working values are its codes. */
static void
give_slots (const CrJob *job, CrPass *pass)
{
  adapt_layer (job, &pass->layer);
  for (int c = 0; c < cr_layout_channels (pass->layer.layout); c++)
    pass->channel[c] =
        (CrRounding){ CR_SLOT (pass->grid, pass->layer.component[c]),
          1 << (CR_FINE_BITS - 1), CR_FINE_BITS, UINT16_MAX };
}

static void
start_item (Walk *walk, int index)
{
  const CrJob *job = walk->job;
  const CrItem *item = cr_job_item (job, index);

  walk->writer.item = item;
  walk->writer.first_row = index * job->resample.output.item_rows;
  for (int i = 0; i < CR_MAX_GRIDS; i++)
    walk->canvas[i] = (Canvas){
      .item = item, .grid = &item->grid[i], .tables = job->tables->bytes
    };

  walk->n_passes = item->n_passes;
  /* Planar alpha has then come with the first colour. */
  if (job->resample.direct &&
      item->pass[0].layer.layout == CR_LAYOUT_BYTE_AND_ALPHA)
    walk->n_passes--;
  for (int i = 0; i < walk->n_passes; i++) {
    Pass *pass = &walk->pass[i];

    pass->plan = item->pass[i];
    pass->axes = item->axis[i];
    pass->canvas = &walk->canvas[pass->plan.grid];
    pass->source = cr_pass_source (&pass->plan, &job->src);
    if (job->resample.direct)
      give_slots (job, &pass->plan);
    pass->looks_ahead = true;
    for (int j = i + 1; j < walk->n_passes; j++)
      pass->looks_ahead &= item->pass[j].layer.plane != pass->plan.layer.plane;
    cr_prepare_reading (pass, walk->slots);
    if (job->resample.mixer != CR_MIXER_SCALE)
      cr_prepare_places (pass);
  }
}

/* The hardware's prefetcher cannot follow tiles, so the readers are told how
 * far away the next one's source is. */
static void
look_ahead (Pass *pass)
{
  const Canvas *canvas = pass->canvas;
  const CrGrid *grid = canvas->grid;
  const Area tile = canvas->tile;
  const CrMesh *mesh = &canvas->item->mesh;
  const CrPlace places[2] = { cr_place (mesh, canvas->tables, grid, &pass->plan,
                                  tile.x, tile.y),
    cr_place (mesh, canvas->tables, grid, &pass->plan, canvas->next_x,
        canvas->next_y) };

  pass->ahead = (intptr_t) cr_whole (places[1].y - places[0].y) *
          pass->source.plane.stride +
      (intptr_t) cr_whole (places[1].x - places[0].x) * pass->plane_bytes;
}

static Shortcut
shortcut_to (const Writer *writer, const CrOutputLayer *layer, Area tile)
{
  return (Shortcut){ output_address (writer, layer, tile.x, tile.y),
    writer->dst->plane[layer->layer.plane].stride };
}

static Shortcut
find_shortcut (const Writer *writer, Area tile, CrRegion region)
{
  const CrLayout layout = writer->output.layer[0].layer.layout;

  if (writer->output.store != CR_STORE_CODES || region != CR_REGION_INSIDE ||
      tile.width % LANES ||
      (layout != CR_LAYOUT_BYTES_3 && layout != CR_LAYOUT_BYTES_4))
    return (Shortcut){ 0 };
  return shortcut_to (writer, &writer->output.layer[0], tile);
}

/* Picked samples of any layout may be those of the output's layer. */
static Shortcut
find_picking_shortcut (const Walk *walk, int index, CrRegion region)
{
  const Writer *writer = &walk->writer;
  const Pass *pass = &walk->pass[index];
  const Area tile = pass->canvas->tile;

  if (!walk->job->resample.direct || writer->output.packed_422 ||
      pass->bytes != pass->plane_bytes || writer->item->transposed ||
      region != CR_REGION_INSIDE || tile.width * pass->bytes < VECTOR_BYTES)
    return (Shortcut){ 0 };
  return shortcut_to (writer, &writer->output.layer[index], tile);
}

/* Returns whether it took a shortcut, and so stored layer `index`. */
static bool
mix (Walk *walk, int index, CrRegion region, Shortcut shortcut)
{
  const CrResample *resample = &walk->job->resample;
  Pass *pass = &walk->pass[index];

  look_ahead (pass);
  if (walk->picks) {
    const Shortcut to = find_picking_shortcut (walk, index, region);

    pass->wish = to.corner ? walk->writer.wishes[index] : (Wish){ 0 };
    if (cr_mix_parallel (pass, to))
      return to.corner;
  }
  if (resample->mixer == CR_MIXER_SCALE) {
    cr_mix_scale (pass);
  } else if (resample->mixer == CR_MIXER_LATTICE) {
    cr_mix_lattice (pass);
  } else {
    pass->wish = take_wish (&walk->writer, pass->plan.grid);
    return cr_mix_freely (
        pass, resample->mixer, resample->direct ? shortcut : (Shortcut){ 0 });
  }
  return false;
}

static void
clear_layer (const Writer *writer, const CrOutputLayer *layer, Area tile)
{
  const size_t bytes = cr_output_sample_bytes (&writer->output, layer);

  for (int y = tile.y; y < tile.y + tile.height; y++)
    memset (output_address (writer, layer, tile.x, y), 0, tile.width * bytes);
}

static Wish
wish_for (
    const Writer *writer, const CrOutputLayer *layer, const Canvas *canvas)
{
  const CrPlane *plane = &writer->dst->plane[layer->layer.plane];
  const intptr_t x = canvas->next_x,
                 y = writer->first_row + layer->first_row + canvas->next_y;
  const int bytes = writer->output.packed_422 && layer->grid
      ? 0
      : cr_output_sample_bytes (&writer->output, layer);

  return (Wish){ (uintptr_t) plane->data + y * plane->stride + x * bytes,
    plane->stride, bytes };
}

static void
make_tile (Walk *walk, Area own, Area next)
{
  const CrOutput *output = &walk->writer.output;

  /* Chroma goes first, since packed 4:2:2 is stored with its luma. */
  for (int g = output->n_grids - 1; g >= 0; g--) {
    Canvas *canvas = &walk->canvas[g];
    const CrGrid *grid = canvas->grid;
    int x = own.x >> grid->sub_x, y = own.y >> grid->sub_y;
    CrRegion region;
    Shortcut shortcut;
    unsigned stored = 0; /* a bit for each layer */

    canvas->tile =
        (Area){ x, y, CR_MIN (own.width >> grid->sub_x, grid->width - x),
          CR_MIN (own.height >> grid->sub_y, grid->height - y) };
    canvas->next_x = next.x >> grid->sub_x;
    canvas->next_y = next.y >> grid->sub_y;
    region = cr_classify (canvas, canvas->tile);
    shortcut = find_shortcut (&walk->writer, canvas->tile, region);
    for (int i = 0; i < output->n_layers; i++) {
      if (output->layer[i].grid == g)
        walk->writer.wishes[i] =
            wish_for (&walk->writer, &output->layer[i], canvas);
    }
    for (int i = 0; region != CR_REGION_OUTSIDE && i < walk->n_passes; i++) {
      if (walk->pass[i].plan.grid == g)
        stored |= (unsigned) mix (walk, i, region, shortcut) << i;
    }
    if (cr_find_codes (&walk->writer, canvas, g, region,
            &walk->slots[CR_SLOT (g, 0)], shortcut))
      return;

    for (int i = 0; i < output->n_layers; i++) {
      const CrOutputLayer *layer = &output->layer[i];

      if (layer->grid != g || (stored >> i & 1) || (output->packed_422 && g))
        continue;
      if (canvas->item->content == CR_CONTENT_ZEROS)
        clear_layer (&walk->writer, layer, canvas->tile);
      else
        cr_store_layer (&walk->writer, layer, canvas);
    }
  }
}

/* Whether cr_mix_parallel is to be tried first. */
static bool
picks (const CrJob *job)
{
  const CrItem *item = cr_job_item (job, 0);

  return job->resample.mixer == CR_MIXER_POINT && item->n_passes > 0 &&
      can_pick (item, &item->pass[0]);
}

/* How an item is cut into tiles. */
typedef struct
{
  int tile_rows, across, down;
  bool by_columns;
} Tiling;

/* Higher tiles waste less on their taps and on part vectors, above all where
 * their height follows the source's rows. They then go along those rows too,
 * which keeps to fewer pages. */
static Tiling
choose_tiling (const CrJob *job)
{
  const CrMixer mixer = job->resample.mixer;
  const CrItem *item = cr_job_item (job, 0);
  int rows = TILE_ROWS;

  if (mixer == CR_MIXER_SCALE || picks (job))
    rows = item->transposed ? MAX_TILE_ROWS : 2 * TILE_ROWS;
  /* The widest samples would outgrow a Copy. */
  if (mixer == CR_MIXER_LATTICE && item->transposed && item->n_passes > 0 &&
      item->pass[0].layer.layout != CR_LAYOUT_4_IN_8)
    rows = 2 * TILE_ROWS;
  return (Tiling){ rows, CR_CEIL_DIV (item->grid[0].width, TILE_WIDTH),
    CR_CEIL_DIV (item->grid[0].height, rows),
    item->transposed && rows > TILE_ROWS };
}

static Area
find_tile (const Tiling *tiling, int number)
{
  const int x = tiling->by_columns ? number / tiling->down
                                   : number % tiling->across,
            y = tiling->by_columns ? number % tiling->down
                                   : number / tiling->across;

  return (Area){ x * TILE_WIDTH, y * tiling->tile_rows, TILE_WIDTH,
    tiling->tile_rows };
}

/* A band is a run of tiles, which shares out a batch or a low picture too. */
void
CR_FOR_ISA (cr_resample) (const CrJob *job, int band, int n_bands)
{
  const Tiling tiling = choose_tiling (job);
  const int in_item = tiling.across * tiling.down;
  const int64_t total = (int64_t) in_item * job->resample.n_items,
                first = total * band / n_bands;
  Walk walk;

  walk.job = job;
  walk.picks = picks (job);
  start_writer (job, &walk.writer);
  start_item (&walk, (int) (first / in_item));
  if (job->resample.mixer == CR_MIXER_LATTICE && job->resample.n_items == 1 &&
      cr_turn_webcam (&walk.writer, walk.pass, band, n_bands))
    return;
  for (int64_t i = first; i < total * (band + 1) / n_bands; i++) {
    int tile = (int) (i % in_item);

    if (i > first && tile == 0)
      start_item (&walk, (int) (i / in_item));
    make_tile (&walk, find_tile (&tiling, tile),
        find_tile (&tiling, (tile + 1) % in_item));
  }
  finish_streaming ();
}
