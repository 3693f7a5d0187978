/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The lattice mixer and the writer in one, for a quarter turn from packed 4:2:2
 * to 4:2:0 in bytes. That is too little work to hide slots behind, so chunks
 * of the source are made planar as they lie, and then turned like any plane. */
#include "cpu/read/read.h"
#include "cpu/paths.h"

#include "cpu/turn/runs.h"

/* A chunk has COLUMNS pixels of this many source rows. */
#define CHUNK_ROWS VECTOR_BYTES

/* How many rows ahead the source is asked for. */
#define PREFETCH_ROWS 128

typedef struct
{
  _Alignas(CR_CACHE_LINE) uint8_t at[CHUNK_ROWS * COLUMNS];
} Chunk;

/* One plane of the output. */
typedef struct
{
  _Alignas(CR_CACHE_LINE) uint8_t buffers[2][COLUMNS * PITCH];
  const CrPlane *dst;
  int sub, bytes;
  int run; /* a tile's width in pixels */
  Runs tile, last;
} Target;

/* What is read for `count` output samples from `first` on, along one axis. */
static void
find_span (const CrLatticeAxis *axis, int first, int count, int taps,
    int *start, int *length)
{
  const int step = axis->stride / 2;

  *start = axis->first[0] + step * (step < 0 ? first + count - 1 : first);
  *length = (count - 1) * CR_MAX (step, -step) + taps;
}

/* The source of the chunk at (x, y) of the output, with `taps` along its x and
 * y. Rows start at the first output sample's. */
CR_INLINE Raster
read_chunk (const Pass *pass, int x, int y, const int *taps, Copy *copy)
{
  const int sub = pass->plan.grid;
  Area extent;
  Raster raster;

  find_span (&pass->axes[0].lattice, y >> sub, COLUMNS >> sub, taps[0],
      &extent.x, &extent.width);
  find_span (&pass->axes[1].lattice, x >> sub, CHUNK_ROWS >> sub, taps[1],
      &extent.y, &extent.height);
  raster = cr_read_extent (pass, extent, copy);
  if (pass->axes[1].lattice.stride < 0)
    return (Raster){ raster.data + (extent.height - 1) * raster.stride,
      -raster.stride };
  return raster;
}

static void
read_luma (const Pass *pass, int x, int y, Chunk *to)
{
  const Bytes pattern = (Bytes) repeat (16, pass->channel[0].unpack);
  Copy copy;
  Raster raster = read_chunk (pass, x, y, (const int[]){ 1, 1 }, &copy);

  for (intptr_t j = 0; j < CHUNK_ROWS; j++, raster.data += raster.stride) {
    CR_UNROLL
    for (intptr_t i = 0; i < COLUMNS; i += VECTOR_BYTES)
      store (to->at + j * COLUMNS + i,
          to_bytes (pick (load (raster.data + 2 * i), pattern),
              pick (load (raster.data + 2 * i + VECTOR_BYTES), pattern)));
  }
}

CR_INLINE Halves
filter_row (const uint8_t *from, Bytes pattern, const Halves *weights)
{
  return pick (load (from), pattern) * weights[0] +
      pick (load (from + 4), pattern) * weights[1];
}

/* Gives pairs whose first is channel `first`. Meanwhile it asks for the rows of
 * a later chunk. */
static void
read_chroma (
    const Pass *pass, int first, int x, int y, Prefetch ahead, Chunk *to)
{
  const uint8_t *wx = pass->axes[0].lattice.weights[0],
                *wy = pass->axes[1].lattice.weights[0];
  const CrRounding *rounding = &pass->channel[0].rounding;
  const bool flips = pass->axes[1].lattice.stride < 0;
  const Halves across[2] = { splat (wx[0]), splat (wx[1]) },
               down[3] = { splat (wy[flips ? 2 : 0]), splat (wy[1]),
                 splat (wy[flips ? 0 : 2]) },
               bias = splat (rounding->bias >> (rounding->drop - 4));
  const Bytes pattern = (Bytes) ((lane_numbers () & 6) * 2 +
      splat_pair (pass->channel[first].low, pass->channel[!first].low) +
      (NO_BYTE << 8));
  Halves above[COLUMNS / LANES];
  Copy copy;
  Raster raster = read_chunk (pass, x, y, (const int[]){ 2, 3 }, &copy);

  CR_UNROLL
  for (intptr_t i = 0; i < COLUMNS / LANES; i++)
    above[i] = filter_row (raster.data + i * VECTOR_BYTES, pattern, across);
  for (intptr_t j = 0; j < CHUNK_ROWS / 2;
       j++, raster.data += 2 * raster.stride) {
    Halves means[2];

    EACH_HALF (h) {
      CR_UNROLL
      for (int i = 0; i <= 2 * COLUMNS; i += CR_CACHE_LINE)
        __builtin_prefetch (
            (const void *) (ahead.corner + (2 * j + h) * ahead.stride + i), 0,
            2);
    }
    CR_UNROLL
    for (intptr_t i = 0; i < COLUMNS / LANES; i++) {
      const uint8_t *middle = raster.data + raster.stride + i * VECTOR_BYTES;
      const Halves below = filter_row (middle + raster.stride, pattern, across);

      means[i % 2] =
          (above[i] * down[0] + filter_row (middle, pattern, across) * down[1] +
              below * down[2] + bias) >>
          4;
      above[i] = below;
      if (i % 2)
        store (to->at + j * COLUMNS + i / 2 * VECTOR_BYTES,
            to_bytes (means[0], means[1]));
    }
  }
}

/* Turns the chunk at column `x` of the output into the tiles of `n` planes, and
 * between the blocks writes as great a share of the tiles before. */
CR_INLINE void
turn_chunk (int sub, int n, const Chunk *chunk, Target *targets, int x,
    bool flips, bool stream)
{
  const int side = 16 >> sub, columns = COLUMNS >> sub, run = targets->run,
            done = x % run;
  const intptr_t pitch = flips ? -PITCH : PITCH;
  intptr_t at = (flips ? columns - 1 : 0) * PITCH + done / n;

  for (int i = 0; i < columns; i += side) {
    uint8_t *const runs[2] = { targets[0].tile.bytes,
      targets[n - 1].tile.bytes };
    Halves rows[16];

    CR_UNROLL
    for (intptr_t j = 0; j < side; j++)
      rows[j] = repeat_spaced (
          16, chunk->at + j * COLUMNS + (i << sub), (intptr_t) side * COLUMNS);
    transpose_blocks (side, rows);
    CR_UNROLL
    for (int j = 0; j < side; j++, at += pitch) {
      KEEP_IN_REGISTER (at);
      if (n == 1)
        store (runs[0] + at, rows[j]);
      for (int k = 0; n == 2 && k < n; k++)
        store_half (runs[k] + at, k, to_bytes (rows[j] & 255, rows[j] >> 8));
    }
    for (Target *target = targets; target < targets + n; target++)
      write_rows (target->dst, &target->last, 1,
          (done * columns + (i + side) * CHUNK_ROWS) / run, target->tile.bytes,
          stream);
  }
}

/* Finishes the tile before the last, and starts one at (x, y) of the output. */
static void
next_tile (Target *target, int x, int y, bool stream)
{
  const int start = (x >> target->sub) * target->bytes, top = y >> target->sub;
  uint8_t *runs = target->last.bytes;

  write_rows (
      target->dst, &target->last, 1, COLUMNS, target->tile.bytes, stream);
  target->last = target->tile;
  target->tile = (Runs){ start,
    CR_MIN (start + (target->run >> target->sub) * target->bytes,
        target->dst->row_bytes),
    top, CR_MIN (top + (COLUMNS >> target->sub), target->dst->rows), top,
    runs };
}

/* The source of a later chunk: further along the output's rows, or at the start
 * of the next ones. */
static Prefetch
look_ahead (const Pass *luma, int x, int y)
{
  const CrLatticeAxis *down = &luma->axes[1].lattice;
  const CrPlane *plane = &luma->source.plane;
  const int width = luma->tile->grid->width;
  const intptr_t stride = down->stride / 2 * (intptr_t) plane->stride;
  int left, length;

  x += PREFETCH_ROWS;
  find_span (&luma->axes[0].lattice, x < width ? y : y + COLUMNS, COLUMNS, 1,
      &left, &length);
  return (Prefetch){ (uintptr_t) plane->data + (intptr_t) left * 2 +
        (intptr_t) down->first[0] * plane->stride +
        (x < width ? x : (x - width) & -CHUNK_ROWS) * stride,
    stride, 2 };
}

/* Whether each output sample has the same taps, `step` after the last. */
static bool
is_even (const CrLatticeAxis *axis, int step, int taps)
{
  return CR_MAX (axis->stride, -axis->stride) == 2 * step &&
      axis->first[1] - axis->first[0] == axis->stride / 2 &&
      memcmp (axis->weights[0], axis->weights[1], 3) == 0 &&
      (taps > 1 || !axis->weights[0][1]) && (taps > 2 || !axis->weights[0][2]);
}

bool
cr_is_packed_422_turn (const CrJob *job)
{
  const CrOutput *output = &job->resample.output;
  const CrItem *item;
  bool fits;

  if (!FAST_PICK || job->kind != CR_JOB_RESAMPLE ||
      job->resample.mixer != CR_MIXER_LATTICE)
    return false;
  item = cr_job_model (job);
  fits = item->n_passes == 2 && item->transposed && item->grid[1].sub_y &&
      output->n_layers <= 3 && output->color.kind == CR_COLOR_KEPT;
  for (int i = 0; fits && i < 2; i++) {
    const CrLayer *layer = &item->pass[i].layer;

    fits = item->pass[i].grid == i && !is_deep (layer) && layer->plane == 0 &&
        layer->layout == (i ? CR_LAYOUT_2_IN_4 : CR_LAYOUT_1_IN_2) &&
        is_even (&item->axis[i][0].lattice, 1, 1 + i) &&
        is_even (&item->axis[i][1].lattice, 1 + i, 1 + 2 * i) &&
        !cr_grid_has_edges (&item->grid[i]);
  }
  for (int i = 0; fits && i < 3; i++)
    fits = output->component[i].formula == CR_FORMULA_SAME &&
        output->component[i].max == 255;
  return fits;
}

void
cr_turn_packed_422 (
    const CrCpuPath *path, const CrJob *job, int band, int n_bands)
{
  const CrOutput *output = &job->resample.output;
  const CrItem *item = cr_job_model (job);
  const CrGrid *size = &item->grid[0];
  const Tile tile = { .item = item, .grid = size };
  const int strips = CR_CEIL_DIV (size->height, COLUMNS),
            run = even_run (size->width, CHUNK_ROWS);
  const bool flips = item->axis[0][0].lattice.stride < 0,
             planar = output->n_layers == 3,
             stream = should_stream (&job->dst.plane[0]);
  Chunk chunk;
  Target targets[3];
  Pass passes[2];
  int first;

  for (int i = 0; i < 2; i++)
    cr_prepare_pass (job, i, &tile, NULL, &passes[i]);
  first = passes[1].channel[0].rounding.slot !=
      CR_SLOT (1, output->layer[1].layer.component[0]);
  for (int i = 0; i < output->n_layers; i++) {
    Target *target = &targets[i];

    target->dst = &job->dst.plane[output->layer[i].layer.plane];
    target->run = run;
    target->sub = i > 0;
    target->bytes = i && !planar ? 2 : 1;
    target->tile = (Runs){ .bytes = target->buffers[0] + CR_CACHE_LINE };
    target->last = (Runs){ .bytes = target->buffers[1] + CR_CACHE_LINE };
  }

  for (int y = strips * band / n_bands * COLUMNS;
       y < strips * (band + 1) / n_bands * COLUMNS; y += COLUMNS) {
    for (int x = 0; x < size->width; x += CHUNK_ROWS) {
      for (int i = 0; x % run == 0 && i < output->n_layers; i++)
        next_tile (&targets[i], x, y, stream);
      read_luma (&passes[0], x, y, &chunk);
      turn_chunk (0, 1, &chunk, targets, x, flips, stream);
      read_chroma (&passes[1], first, x, y, look_ahead (passes, x, y), &chunk);
      if (planar)
        turn_chunk (1, 2, &chunk, targets + 1, x, flips, stream);
      else
        turn_chunk (1, 1, &chunk, targets + 1, x, flips, stream);
    }
  }

  /* Two more tiles push out the last ones. */
  for (int i = 0; i < 2 * output->n_layers; i++)
    next_tile (&targets[i / 2], 0, 0, stream);
  finish_streaming ();
}
