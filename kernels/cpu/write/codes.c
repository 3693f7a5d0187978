/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The colour matrix and the background, as reference/write.h defines them. */
#include "cpu/write/write.h"

/* An edge misses most blocks of one vector by this many rows. */
#define BLENDED_ROWS 8

#define HALF_LINE (CR_CACHE_LINE / 2)

/* A formula on a grid's first three slots. */
typedef struct
{
  int32_t weights[3], offset;
  int shift, max;
  Slot *to;
} Row;

/* Where the codes of three rows are stored, with a constant as the fourth. */
typedef struct
{
  Shortcut shortcut;
  bool streams;
  Halves constant;
} Pixels;

void
cr_prepare_writer (const CrJob *job, Writer *writer)
{
  CrOutput *output = &writer->output;

  *writer = (Writer){ .output = job->resample.output, .dst = &job->dst };
  for (int i = 0; i < output->n_layers; i++) {
    CrLayer *layer = &output->layer[i].layer;

    for (int c = 0; c < cr_layout_channels (layer->layout); c++) {
      /* Padding takes the place of alpha, so it needs no code of its own. */
      if (layer->component[c] == CR_NO_COMPONENT) {
        layer->component[c] = CR_ALPHA;
        output->component[CR_ALPHA] =
            (CrComponent){ .formula = CR_FORMULA_CONSTANT,
              .offset = 255,
              .max = 255,
              .background = 255 };
      }
      writer->components[output->layer[i].grid] |= 1u << layer->component[c];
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

/* Writes a tile's row of half lines round the cache. One at either end must be
 * read, so this asks for that of the next tile. */
CR_INLINE void
stream_row (uint8_t *to, const uint8_t *from, intptr_t bytes)
{
  intptr_t at = (intptr_t) ((uintptr_t) to & HALF_LINE);

  if (at)
    memcpy (to, from, HALF_LINE);
  for (; at + CR_CACHE_LINE <= bytes; at += CR_CACHE_LINE)
    stream_line (to + at, from + at);
  if (at < bytes) {
    memcpy (to + at, from + at, HALF_LINE);
    __builtin_prefetch (to + at + bytes, 1);
  }
}

/* For weights that fit 16 bits. The codes go to `pixels`, if given. */
CR_INLINE void
apply_matrix (int n, const Row *rows, const Slot *from, Area area,
    Prefetch prefetch, const Pixels *pixels)
{
  Halves first[3], last[3], max[3];
  Ints offset[3], shift[3];
  Slot *to[3];
  _Alignas(CR_CACHE_LINE) uint8_t row[4 * TILE_WIDTH];
  const bool streams = pixels && pixels->streams;
  Shortcut shortcut = pixels ? pixels->shortcut : (Shortcut){ 0 };

  if (streams)
    shortcut = (Shortcut){ row, 0, 4, shortcut.fourth_first };

  CR_UNROLL
  for (int i = 0; i < n; i++) {
    const int32_t *w = rows[i].weights;

    first[i] = splat_pair (w[0], w[1]);
    last[i] = splat_pair (w[2], 0);
    offset[i] = (Ints) ((Words){ 0 } + (uint32_t) rows[i].offset +
        (uint32_t) (w[0] + w[1] + w[2]) * SIGN);
    max[i] = splat (rows[i].max);
    shift[i] = (Ints){ 0 } + rows[i].shift;
    to[i] = rows[i].to;
  }

  for (intptr_t y = 0; y < area.height; y++) {
    if (!streams)
      prefetch_output (&prefetch, 0, y, area.width);
    for (intptr_t x = 0; x < area.width; x += LANES) {
      Halves a = load (&from[0].at[y][x]) ^ SIGN,
             b = load (&from[1].at[y][x]) ^ SIGN,
             c = load (&from[2].at[y][x]) ^ SIGN, codes[4];

      CR_UNROLL
      for (int i = 0; i < n; i++) {
        Wide sum;

        EACH_HALF (h)
          sum.half[h] =
              add_pairs (add_pairs (offset[i], zip (2, h, a, b), first[i]),
                  zip (2, h, c, c), last[i]);
        codes[i] = shift_and_clamp (sum, shift[i], max[i]);
        if (!pixels)
          store (&to[i]->at[y][x], codes[i]);
      }
      if (pixels) {
        codes[3] = pixels->constant;
        take_shortcut (shortcut, x, y, codes);
      }
    }
    if (streams)
      stream_row (pixels->shortcut.corner + y * pixels->shortcut.stride, row,
          (intptr_t) area.width * 4);
  }
}

/* For any weights, on the first `inputs` slots. */
CR_INLINE void
apply_rows (int inputs, int n, const Row *rows, const Slot *from, Area area)
{
  for (int y = 0; y < area.height; y++) {
    for (int x = 0; x < area.width; x += LANES) {
      Halves values[3];

      CR_UNROLL
      for (int j = 0; j < inputs; j++)
        values[j] = load (&from[j].at[y][x]);
      for (const Row *row = rows; row < rows + n; row++) {
        Wide sum;

        EACH_HALF (h) {
          Words total = (Words){ 0 } + (uint32_t) row->offset;

          CR_UNROLL
          for (int j = 0; j < inputs; j++)
            total += (Words) widen (h, values[j]) * (uint32_t) row->weights[j];
          sum.half[h] = (Ints) total;
        }
        store (&row->to->at[y][x],
            shift_and_clamp (sum, (Ints){ 0 } + row->shift, splat (row->max)));
      }
    }
  }
}

static void
convert_to_pixels (Writer *writer, const Row *rows, const Slot *slots,
    Area area, Shortcut shortcut)
{
  const CrLayer *layer = &writer->output.layer[0].layer;
  const Pixels pixels = { shortcut,
    shortcut.bytes == 4 && should_stream (&writer->dst->plane[0]) &&
        ((uintptr_t) shortcut.corner | shortcut.stride) % HALF_LINE == 0,
    load (writer->constant[CR_ALPHA].at) };

  apply_matrix (3,
      (const Row[]){ rows[color_at (layer, 0)], rows[color_at (layer, 1)],
          rows[color_at (layer, 2)] },
      slots, area, take_prefetch (writer, 0), &pixels);
}

/* Returns whether it took the shortcut. */
static bool
apply_formulas (Writer *writer, int grid, unsigned wanted, Slot *slots,
    Area area, Shortcut shortcut)
{
  const CrOutput *output = &writer->output;
  Row rows[CR_N_COMPONENTS];
  bool mixed = false, small = true;
  int n = 0;

  for (int i = 0; i < CR_N_COMPONENTS; i++)
    mixed |=
        (wanted >> i & 1) && output->component[i].formula == CR_FORMULA_MIXED;

  for (int i = 0; i < CR_N_COMPONENTS; i++) {
    const CrComponent *component = &output->component[i];
    Row row = { { 0 }, component->offset, component->shift, component->max,
      &slots[i] };

    if (!(wanted >> i & 1) || component->formula < CR_FORMULA_SCALED)
      continue;
    memcpy (row.weights, component->weights, sizeof row.weights);
    if (component->formula == CR_FORMULA_SCALED) {
      /* The slots change in place, so a matrix must be applied at once. */
      if (!mixed || i == CR_ALPHA) {
        apply_rows (1, 1, &row, &slots[i], area);
        continue;
      }
      row.weights[0] = 0;
      row.weights[i] = component->weights[0];
    }
    for (int j = 0; j < 3; j++)
      small &= row.weights[j] == (int16_t) row.weights[j];
    rows[n++] = row;
  }

  if (small && n == 3 && shortcut.corner &&
      (!(wanted >> CR_ALPHA) ||
          output->component[CR_ALPHA].formula == CR_FORMULA_CONSTANT)) {
    convert_to_pixels (writer, rows, slots, area, shortcut);
    return true;
  }
  if (!small)
    apply_rows (3, n, rows, slots, area);
  else if (n == 1)
    apply_matrix (1, rows, slots, area, take_prefetch (writer, grid), NULL);
  else if (n == 2)
    apply_matrix (2, rows, slots, area, take_prefetch (writer, grid), NULL);
  else if (n == 3)
    apply_matrix (3, rows, slots, area, take_prefetch (writer, grid), NULL);
  return false;
}

/* The samples of a vector that are partly covered, where colour is weighed. */
static void
weigh_edge (const CrOutput *output, int index, Halves coverage,
    const uint16_t *alphas, uint16_t *codes)
{
  const uint64_t background = output->component[index].background;

  for (int i = 0; i < LANES; i++) {
    uint64_t seen = (uint64_t) coverage[i] * alphas[i],
             behind = (uint64_t) (CR_WHOLE - coverage[i]) *
        output->component[CR_ALPHA].background;

    if (coverage[i] % CR_WHOLE == 0)
      continue;
    if (seen + behind == 0) {
      seen = coverage[i];
      behind = CR_WHOLE - seen;
    }
    codes[i] = (uint16_t) ((seen * codes[i] + behind * background +
                               (seen + behind) / 2) /
        (seen + behind));
  }
}

CR_INLINE Halves
blend (Halves codes, Halves background, Halves coverage)
{
  Wide sum;

  EACH_HALF (h)
    sum.half[h] =
        CR_ROUND_FINE (dot_pairs (zip (2, h, codes ^ SIGN, background ^ SIGN),
            zip (2, h, coverage, CR_WHOLE - coverage)));
  return narrow_signed (sum.half[0], sum.half[1]) ^ SIGN;
}

/* For a column of vectors, from (x, y) of the tile down. */
static void
blend_column (const Writer *writer, const Tile *tile, int x, int y,
    unsigned wanted, Slot *slots)
{
  const CrOutput *output = &writer->output;
  const Area whole = tile->area,
             area = { whole.x + x, whole.y + y, CR_MIN (LANES, whole.width - x),
               CR_MIN (BLENDED_ROWS, whole.height - y) };
  const CrRegion region = cr_classify (tile, area);
  Halves coverage[BLENDED_ROWS];

  if (region == CR_REGION_INSIDE)
    return;
  if (region == CR_REGION_EDGE)
    cr_find_coverage (tile, area, coverage);

  /* Alpha comes last, when the colours have used it. */
  for (unsigned left = wanted; left; left &= left - 1) {
    const int i = __builtin_ctz (left);
    const Halves background = load (writer->background[i].at);
    const bool weighs = output->weighs && i != CR_ALPHA;

    for (int j = 0; j < area.height; j++) {
      uint16_t *codes = &slots[i].at[y + j][x];

      if (region == CR_REGION_OUTSIDE) {
        store (codes, background);
      } else if (!weighs) {
        store (codes, blend (load (codes), background, coverage[j]));
      } else {
        if (any (coverage[j] & (CR_WHOLE - 1)))
          weigh_edge (
              output, i, coverage[j], &slots[CR_ALPHA].at[y + j][x], codes);
        store (codes,
            choose ((Halves) (coverage[j] == 0), background, load (codes)));
      }
    }
  }
}

bool
cr_find_codes (Writer *writer, const Tile *tile, int grid, CrRegion region,
    Slot *slots, Shortcut shortcut)
{
  const CrOutput *output = &writer->output;
  const unsigned stored = writer->components[grid];
  const unsigned wanted =
      stored | (output->weighs && region == CR_REGION_EDGE) << CR_ALPHA;

  for (int i = 0; i < CR_N_COMPONENTS; i++) {
    bool constant = output->component[i].formula == CR_FORMULA_CONSTANT;

    if (stored >> i & 1)
      writer->codes[i] = region == CR_REGION_OUTSIDE
          ? (Codes){ writer->background[i].at, 0 }
          : region == CR_REGION_INSIDE && constant
          ? (Codes){ writer->constant[i].at, 0 }
          : (Codes){ slots[i].at[0], TILE_WIDTH };
  }
  if (region == CR_REGION_OUTSIDE)
    return false;
  if (apply_formulas (writer, grid, wanted, slots, tile->area, shortcut))
    return true;
  if (region == CR_REGION_INSIDE)
    return false;

  for (int i = 0; i < CR_N_COMPONENTS; i++) {
    if (!(wanted >> i & 1) ||
        output->component[i].formula != CR_FORMULA_CONSTANT)
      continue;
    for (int y = 0; y < tile->area.height; y++)
      memcpy (slots[i].at[y], writer->constant[i].at, sizeof (Constant));
  }
  for (int y = 0; y < tile->area.height; y += BLENDED_ROWS) {
    for (int x = 0; x < tile->area.width; x += LANES)
      blend_column (writer, tile, x, y, wanted, slots);
  }
  return false;
}
