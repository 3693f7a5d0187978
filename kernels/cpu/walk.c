/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Walks a job's tiles through the stages. */
#include "cpu/mix/mix.h"
#include "cpu/paths.h"
#include "cpu/write/write.h"

#include "reference/subsample.h"

/* The pixels just before a tile, which its cosited chroma also needs. */
typedef struct
{
  /* Each row of tiles keeps the last column that it mixed. */
  uint16_t left[CR_N_COMPONENTS][CR_MAX_SIDE];
  uint16_t above[CR_N_COMPONENTS][TILE_WIDTH], corner[CR_N_COMPONENTS];
} Margins;

typedef struct
{
  const CrJob *job;
  const CrCpuPath *path;
  Writer writer;
  Tile tile[CR_MAX_GRIDS];
  int n_passes;
  Pass pass[CR_MAX_PASSES];
  Slot slots[CR_N_SLOTS + 1];
  Margins margins;
} Walk;

#define EACH_BIT(bit, bits) \
  for (int bit = 0; (bits) >> bit; bit++) \
    if ((bits) >> bit & 1)

static void
start_item (Walk *walk, int index)
{
  const CrJob *job = walk->job;
  const CrItem *item = cr_job_item (job, index);

  walk->writer.item = item;
  walk->writer.first_row = index * job->resample.output.item_rows;
  for (int i = 0; i < CR_MAX_GRIDS; i++)
    walk->tile[i] = (Tile){ .item = item,
      .grid = &item->grid[i],
      .tables = job->tables->bytes,
      .is_subsampled = i == 0 && job->resample.output.subsampled };

  walk->n_passes = 0;
  for (int i = 0; i < item->n_passes; i++) {
    Pass *pass = &walk->pass[walk->n_passes];

    cr_prepare_pass (
        job, i, &walk->tile[item->pass[i].grid], walk->slots, pass);
    pass->tries = walk->path->tries;
    if (i == 0 || !(pass->tries & CR_TRY_JOIN) ||
        !cr_join_pass (pass - 1, pass))
      walk->n_passes++;
  }
}

/* The hardware's prefetcher cannot follow tiles, so the readers are told how
 * far away the next one's source is. */
static void
look_ahead (Pass *pass)
{
  const Tile *tile = pass->tile;
  const CrGrid *grid = tile->grid;
  const Area area = tile->area;
  const CrMesh *mesh = &tile->item->mesh;
  const CrPlace places[2] = {
    cr_place (mesh, tile->tables, grid, &pass->plan, area.x, area.y),
    cr_place (mesh, tile->tables, grid, &pass->plan, tile->next_x, tile->next_y)
  };

  pass->ahead_x = cr_whole (places[1].x - places[0].x);
  pass->ahead_y = cr_whole (places[1].y - places[0].y);
}

static Shortcut
find_shortcut (const Writer *writer, Area area, CrRegion region)
{
  const CrOutputLayer *layer = &writer->output.layer[0];
  const CrLayout layout = layer->layer.layout;

  if (writer->output.store != CR_STORE_CODES || region != CR_REGION_INSIDE ||
      area.width % LANES ||
      (layout != CR_LAYOUT_BYTES_3 && layout != CR_LAYOUT_BYTES_4))
    return (Shortcut){ 0 };
  return (Shortcut){ output_address (writer, layer, area.x, area.y),
    writer->dst->plane[0].stride, cr_layout_bytes (layout),
    fourth_is_first (&layer->layer) };
}

/* Fills a grid's slots with the working values of its tile, or returns true if
 * a mixer has stored the tile through the shortcut. Margins pass here too. */
static bool
mix_grid (Walk *walk, int grid, Shortcut shortcut)
{
  const Tile *tile = &walk->tile[grid];

  if (!cr_is_needed (tile, tile->area))
    return false;
  for (Pass *pass = walk->pass; pass < walk->pass + walk->n_passes; pass++) {
    if (pass->plan.grid != grid)
      continue;
    look_ahead (pass);
    if (walk->path->mix == cr_mix_subtiles)
      pass->prefetch = take_prefetch (&walk->writer, grid);
    if (pass->tries & CR_TRY_STRAIGHT && shortcut.corner &&
        cr_mix_straight (pass, shortcut))
      return true;
    walk->path->mix (pass);
  }
  if (walk->writer.output.color.kind != CR_COLOR_KEPT)
    cr_convert_tile_color (&walk->writer.output.color, tile, walk->slots);
  return false;
}

static void
mix_pixels (Walk *walk, Area area)
{
  walk->tile[0].area = area;
  mix_grid (walk, 0, (Shortcut){ 0 });
}

/* Keeps one column of the pixels' slots as the margin of the next tile. */
static void
keep_column (Walk *walk, int x)
{
  const Area area = walk->tile[0].area;

  EACH_BIT (c, walk->writer.output.subsampled) {
    for (int y = 0; y < area.height; y++)
      walk->margins.left[c][area.y + y] = walk->slots[c].at[y][x];
  }
}

/* Mixes what no earlier tile has kept of the margins, and then the tile. */
static void
mix_with_margins (Walk *walk, bool has_left)
{
  const unsigned components = walk->writer.output.subsampled;
  const Area area = walk->tile[0].area;
  const CrGrid *chroma = walk->tile[1].grid;
  const bool left = cr_subsample_reaches_back (chroma, 0),
             above = cr_subsample_reaches_back (chroma, 1);
  const int top = CR_MAX (area.y - 1, 0), before = CR_MAX (area.x - LANES, 0),
            last = area.x ? LANES - 1 : 0;
  Margins *margins = &walk->margins;

  if (left && above) {
    mix_pixels (walk, (Area){ before, top, last + 1, 1 });
    EACH_BIT (c, components)
      margins->corner[c] = walk->slots[c].at[0][last];
  }
  if (above) {
    mix_pixels (walk, (Area){ area.x, top, area.width, 1 });
    EACH_BIT (c, components)
      memcpy (margins->above[c], walk->slots[c].at[0], sizeof *margins->above);
  }
  if (left && area.x && !has_left) {
    mix_pixels (walk, (Area){ before, area.y, LANES, area.height });
    keep_column (walk, last);
  }
  mix_pixels (walk, area);
  if (left && !area.x)
    keep_column (walk, 0);
}

/* Fills the slots of both grids from the pixels. */
static void
mix_and_subsample (Walk *walk, bool has_left)
{
  const Area area = walk->tile[0].area;
  const Tile *chroma = &walk->tile[1];
  Margins *margins = &walk->margins;

  if (!cr_is_needed (&walk->tile[0], area))
    return;
  mix_with_margins (walk, has_left);
  EACH_BIT (c, walk->writer.output.subsampled)
    cr_subsample (chroma, area, &walk->slots[c],
        (Margin){
            margins->left[c] + area.y, margins->above[c], margins->corner[c] },
        &walk->slots[CR_SLOT (1, c)]);
  if (cr_subsample_reaches_back (chroma->grid, 0))
    keep_column (walk, area.width - 1);
}

static void
clear_layer (const Writer *writer, const CrOutputLayer *layer, Area area)
{
  const size_t bytes = cr_output_sample_bytes (&writer->output, layer);

  for (int y = area.y; y < area.y + area.height; y++)
    memset (output_address (writer, layer, area.x, y), 0, area.width * bytes);
}

static Prefetch
find_prefetch (
    const Writer *writer, const CrOutputLayer *layer, const Tile *tile)
{
  const CrPlane *plane = &writer->dst->plane[layer->layer.plane];
  const intptr_t x = tile->next_x,
                 y = writer->first_row + layer->first_row + tile->next_y;
  const int bytes = writer->output.packed_422 && layer->grid
      ? 0
      : cr_output_sample_bytes (&writer->output, layer);

  return (Prefetch){ (uintptr_t) plane->data + y * plane->stride + x * bytes,
    plane->stride, bytes };
}

static void
start_tile (Walk *walk, int g, Area own, Area next)
{
  const CrOutput *output = &walk->writer.output;
  Tile *tile = &walk->tile[g];
  const CrGrid *grid = tile->grid;
  const int x = own.x >> grid->sub_x, y = own.y >> grid->sub_y;

  tile->area = (Area){ x, y, CR_MIN (own.width >> grid->sub_x, grid->width - x),
    CR_MIN (own.height >> grid->sub_y, grid->height - y) };
  tile->next_x = next.x >> grid->sub_x;
  tile->next_y = next.y >> grid->sub_y;
  for (int i = 0; i < output->n_layers; i++) {
    if (output->layer[i].grid == g)
      walk->writer.prefetches[i] =
          find_prefetch (&walk->writer, &output->layer[i], tile);
  }
}

/* `has_left` tells whether this band has made the tile to the left. */
static void
make_tile (Walk *walk, Area own, Area next, bool has_left)
{
  Writer *writer = &walk->writer;
  const CrOutput *output = &writer->output;

  for (int g = 0; g < output->n_grids; g++)
    start_tile (walk, g, own, next);
  if (output->subsampled)
    mix_and_subsample (walk, has_left);

  /* Chroma goes first, since packed 4:2:2 is stored with its luma. */
  for (int g = output->n_grids - 1; g >= 0; g--) {
    const Tile *tile = &walk->tile[g];
    const CrRegion region = cr_classify (tile, tile->area);
    const Shortcut shortcut = find_shortcut (writer, tile->area, region);

    if (!output->subsampled && mix_grid (walk, g, shortcut))
      return;
    if (cr_find_codes (
            writer, tile, g, region, &walk->slots[CR_SLOT (g, 0)], shortcut))
      return;

    for (int i = 0; i < output->n_layers; i++) {
      const CrOutputLayer *layer = &output->layer[i];

      if (layer->grid != g || (output->packed_422 && g))
        continue;
      if (tile->item->content == CR_CONTENT_ZEROS)
        clear_layer (writer, layer, tile->area);
      else
        cr_store_layer (writer, layer, tile);
    }
  }
}

/* How an item is cut into tiles. */
typedef struct
{
  int tile_rows, across, down;
  bool by_columns;
} Tiling;

/* High tiles of a transposed picture go along the source's rows, which keeps to
 * fewer pages. */
static Tiling
choose_tiling (const CrCpuPath *path, const CrJob *job)
{
  const CrItem *item = cr_job_model (job);
  int rows = path->tile_rows[item->transposed];

  /* The widest samples would outgrow a Copy. */
  if (job->resample.mixer == CR_MIXER_LATTICE &&
      item->pass[0].layer.layout == CR_LAYOUT_4_IN_8)
    rows = TILE_ROWS;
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
cr_walk_tiles (const CrCpuPath *path, const CrJob *job, int band, int n_bands)
{
  const Tiling tiling = choose_tiling (path, job);
  const int in_item = tiling.across * tiling.down;
  const int64_t total = (int64_t) in_item * job->resample.n_items,
                first = total * band / n_bands;
  Walk walk;

  walk.job = job;
  walk.path = path;
  cr_prepare_writer (job, &walk.writer);
  /* Mixers skip what is background, and the writer gives it no weight. */
  for (int i = 0; i < job->resample.output.n_grids * CR_N_COMPONENTS; i++)
    clear_unused (&walk.slots[i],
        CR_MIN (tiling.tile_rows, cr_job_model (job)->grid[0].height) *
            sizeof *walk.slots->at);
  start_item (&walk, (int) (first / in_item));
  for (int64_t i = first; i < total * (band + 1) / n_bands; i++) {
    int number = (int) (i % in_item);

    if (i > first && number == 0)
      start_item (&walk, (int) (i / in_item));
    make_tile (&walk, find_tile (&tiling, number),
        find_tile (&tiling, (number + 1) % in_item),
        i - (tiling.by_columns ? tiling.down : 1) >= first);
  }
  finish_streaming ();
}
