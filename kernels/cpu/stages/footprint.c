/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Tabled filters at any position: the footprint mixer, and bicubic. Each value
 * of the source is stored beside the one below it, so that one load and one
 * multiplication take four columns of two rows. */
#include "free.h"
#include "weigh.h"

/* The pieces in which one large footprint is read. */
#define PIECE_SIDE 64

/* The source's box as pairs, less SIGN. Columns without weight run over. */
typedef struct
{
  _Alignas(CR_CACHE_LINE) uint32_t at[MAX_TABLED_VALUES + LANES];
} Pairs;

/* For a row of samples: their first pair, and their runs of weights. */
typedef struct
{
  uint16_t first[TILE_WIDTH], run[2][TILE_WIDTH];
} Row;

typedef struct
{
  Kernel kernels[2];
  intptr_t pitch;
  Row row;
} Filter;

/* An exact sum, as high * 65536 + low. */
typedef struct
{
  Wide high, low;
} Sums;

static void
pair_rows (const Planes *planes, int n_channels, Pairs *pairs)
{
  const intptr_t pitch = planes->pitch,
                 size = n_channels * planes->channel_pitch - pitch;
  const uint16_t *from = planes->data;

  for (intptr_t i = 0; i < size; i += LANES) {
    Halves upper = load (from + i) ^ SIGN,
           lower = load (from + i + pitch) ^ SIGN;

    EACH_HALF (h)
      store (pairs->at + i + h * LANES / 2,
          in_order (
              h, zip (2, false, upper, lower), zip (2, true, upper, lower)));
  }
}

static void
start_row (const Part *part, int y, Filter *filter)
{
  for (int x = 0; x < part->area.width; x += LANES) {
    Halves at[2];

    CR_UNROLL
    for (int i = 0; i < 2; i++) {
      const Kernel *kernel = &filter->kernels[i];

      at[i] = load (&part->places->along[i].at[y][x]);
      store (filter->row.run[i] + x,
          ((at[i] & 255) >> (8 - kernel->phase_bits)) *
              (uint16_t) kernel->run_bytes);
    }
    store (filter->row.first + x,
        (at[1] >> 8) * (uint16_t) filter->pitch + (at[0] >> 8));
  }
}

/* One sample in each block, as two parts of its low sum and two of its high
 * sum. A column's sum has 31 bits, so its halves are weighed apart. */
CR_INLINE Ints
filter_sample (
    int columns, int rows, const Filter *filter, const uint32_t *pairs, int x)
{
  static const uint8_t halves_apart[] = { 0, 1, 4, 5, 8, 9, 12, 13, 2, 3, 6, 7,
    10, 11, 14, 15 };
  const Row *row = &filter->row;
  const int other = x + LANES - 8;
  const uint32_t *taps[2] = { pairs + row->first[x],
    pairs + row->first[other] };
  const uint8_t *across = filter->kernels[0].weights,
                *down = filter->kernels[1].weights;
  Ints sums = { 0 };

  for (intptr_t i = 0; i < columns; i += 4) {
    Ints column = { 0 };

    for (intptr_t j = 0; j < rows; j += 2) {
      intptr_t at = j * filter->pitch + i;

      column += dot_pairs (load_blocks (taps[0] + at, taps[1] + at),
          repeat_in_blocks (4, down + row->run[1][x] + 2 * j,
              down + row->run[1][other] + 2 * j));
    }
    sums += dot_pairs (pick ((Halves) (column ^ SIGN),
                           (Bytes) load_blocks (halves_apart, halves_apart)),
        repeat_in_blocks (8, across + row->run[0][x] + 2 * i,
            across + row->run[0][other] + 2 * i));
  }
  return sums;
}

CR_INLINE void
filter_vector (int columns, int rows, const Filter *filter,
    const uint32_t *pairs, int x, Sums *sums)
{
  /* What the two SIGNs took away. */
  const int bias = (SIGN >> 2) * ((1 << CR_WEIGHT_BITS) + 1);

  for (int h = 0; h < 2; h++) {
    Halves parts[4];

    CR_UNROLL
    for (int i = 0; i < 4; i++)
      parts[i] =
          (Halves) filter_sample (columns, rows, filter, pairs, x + 4 * h + i);
    transpose_blocks (4, parts);
    sums->low.half[h] = (Ints) parts[0] + (Ints) parts[1];
    sums->high.half[h] = (Ints) parts[2] + (Ints) parts[3] + bias;
  }
}

static void
filter_any (const Filter *filter, const uint32_t *pairs, int x, Sums *sums)
{
  const int columns = filter->kernels[0].taps, rows = filter->kernels[1].taps;

  if (columns > 4)
    filter_vector (columns, rows, filter, pairs, x, sums);
  else if (rows == 2)
    filter_vector (4, 2, filter, pairs, x, sums);
  else if (rows == 4)
    filter_vector (4, 4, filter, pairs, x, sums);
  else
    filter_vector (4, rows, filter, pairs, x, sums);
}

/* The sum >> bits, for 14 to 20. */
CR_INLINE Wide
shift_sums (const Sums *sums, int bits)
{
  Wide result;

  EACH_HALF (h)
    result.half[h] =
        (sums->high.half[h] * 4 + (sums->low.half[h] >> 14)) >> (bits - 14);
  return result;
}

#define SUMS_TO_DOUBLES(sums, h) \
  (TO_DOUBLES ((sums).high.half[h]) * 65536 + TO_DOUBLES ((sums).low.half[h]))

/* cr_weigh_fine, where premultiplying has lost no bits. */
static void
weigh_plainly (const Pass *pass, const Sums *weighted, Wide *fine)
{
  const Sums *alpha = &weighted[pass->alpha];
  const int whole = (pass->channel[!pass->alpha].max + 1) << CR_FINE_BITS;

  EACH_HALF (h) {
    Ints high = alpha->high.half[h] + (alpha->low.half[h] >> 16);
    Ints seen = (high >= 0) & ((high | (alpha->low.half[h] & 0xffff)) != 0);
    Doubles divisor = SUMS_TO_DOUBLES (*alpha, h) * TO_DOUBLES (seen & 1) / whole +
        TO_DOUBLES (~seen & 1);

    for (int c = 0; c < pass->n_channels; c++) {
      Doubles quotient;

      if (c == pass->alpha)
        continue;
      quotient = SUMS_TO_DOUBLES (weighted[c], h) / divisor;
      fine[c].half[h] =
          SELECT (seen, truncate_within (&quotient, whole), fine[c].half[h]);
    }
  }
}

static bool
is_uniform (const uint16_t *values, intptr_t count)
{
  Halves differences = { 0 };

  for (intptr_t i = 0; i < count; i += LANES)
    differences |= load (values + i) ^ values[0];
  return !any (differences);
}

bool
cr_mix_tabled (const Part *part, const Kernel *kernels, bool plain)
{
  const Pass *pass = part->pass;
  const int n = pass->n_channels;
  _Alignas(CR_CACHE_LINE) uint16_t values[MAX_TABLED_VALUES];
  Area box = part->box;
  Filter filter = { { kernels[0], kernels[1] }, WHOLE_VECTORS (box.width),
    { { 0 }, { { 0 } } } };
  const intptr_t size = filter.pitch * box.height;
  const Planes planes = { values, filter.pitch, size };
  Pairs pairs, premultiplied;
  bool weighs, has_premultiplied = false;

  box.width = (int) filter.pitch;
  cr_unpack (pass, box, &planes);
  weighs = pass->alpha >= 0 &&
      !(plain && is_uniform (values + pass->alpha * size, size));
  if (weighs && plain && pass->plan.layer.layout == CR_LAYOUT_4_IN_8)
    return false;
  pair_rows (&planes, n, &pairs);

  for (int y = 0; y < part->area.height; y++) {
    start_row (part, y, &filter);
    prefetch_share (part, y, false);
    for (int x = 0; x < part->area.width; x += LANES) {
      Wide fine[CR_MAX_CHANNELS], weighted[CR_MAX_CHANNELS];
      Sums sums[CR_MAX_CHANNELS];

      for (int c = 0; c < n; c++) {
        filter_any (&filter, pairs.at + c * size, x, &sums[c]);
        fine[c] = shift_sums (&sums[c], CR_FOOTPRINT_FINE_SHIFT);
      }
      if (plain ? weighs : any_needs_weighing (pass, fine)) {
        if (!has_premultiplied) {
          cr_premultiply (pass, box.width, box.height, &planes);
          pair_rows (&planes, n, &premultiplied);
          has_premultiplied = true;
        }
        for (int c = 0; c < n; c++) {
          filter_any (&filter, premultiplied.at + c * size, x, &sums[c]);
          weighted[c] = shift_sums (&sums[c], CR_WEIGHT_BITS);
        }
        if (plain)
          weigh_plainly (pass, sums, fine);
        else
          unpremultiply (pass, weighted, fine);
      }
      for (int c = 0; c < n; c++)
        emit (part, c, x, y, clamp_fine (&pass->channel[c], fine[c]));
    }
  }
  return true;
}

/* Adds `columns` by `rows` taps of one channel. */
static int64_t
sum_piece (const uint16_t *values, intptr_t pitch, const int16_t *across,
    int columns, const int16_t *down, int rows)
{
  int64_t sum = 0;

  for (int x = 0; x < columns; x += LANES) {
    Wide column = { 0 };
    int32_t sums[LANES];
    int total = 0;

    for (int y = 0; y < rows; y += 2) {
      const uint16_t *at = values + y * pitch + x;

      total += down[y] + down[y + 1];
      EACH_HALF (h)
        column.half[h] +=
            dot_pairs (zip (2, h, load (at) ^ SIGN, load (at + pitch) ^ SIGN),
                repeat (4, down + y));
    }
    EACH_HALF (h)
      store (sums + h * LANES / 2,
          in_order (h, (Halves) (column.half[0] + total * SIGN),
              (Halves) (column.half[1] + total * SIGN)));
    for (int i = 0; i < CR_MIN (LANES, columns - x); i++)
      sum += (int64_t) across[x + i] * sums[i];
  }
  return sum;
}

/* The sums go by the channels' numbers in the layer. */
static void
sum_footprint (
    const Pass *pass, const CrTaps *taps, bool premultiply, int bits, int *to)
{
  _Alignas(CR_CACHE_LINE)
      uint16_t values[CR_MAX_CHANNELS][PIECE_SIDE * PIECE_SIDE];
  int64_t sums[CR_MAX_CHANNELS] = { 0 };

  for (int y = 0; y < taps[1].count; y += PIECE_SIDE) {
    for (int x = 0; x < taps[0].count; x += PIECE_SIDE) {
      int columns = CR_MIN (taps[0].count - x, PIECE_SIDE);
      Area box = { taps[0].first + x, taps[1].first + y,
        WHOLE_VECTORS (columns), CR_MIN (taps[1].count - y, PIECE_SIDE) };
      Planes planes = { values[0], box.width, PIECE_SIDE * PIECE_SIDE };

      cr_unpack (pass, box, &planes);
      if (premultiply)
        cr_premultiply (pass, box.width, box.height, &planes);
      for (int c = 0; c < pass->n_channels; c++)
        sums[pass->channel[c].index] += sum_piece (values[c], box.width,
            taps[0].weights + x, columns, taps[1].weights + y, box.height);
    }
  }
  for (int c = 0; c < CR_MAX_CHANNELS; c++)
    to[c] = (int) (sums[c] >> bits);
}

void
cr_mix_one_footprint (const Pass *pass, const CrTaps *taps, int *fine)
{
  const CrLayer *layer = &pass->plan.layer;
  int weighted[CR_MAX_CHANNELS];

  sum_footprint (pass, taps, false, CR_FOOTPRINT_FINE_SHIFT, fine);
  if (cr_needs_weighing (layer->layout, layer, fine)) {
    sum_footprint (pass, taps, true, CR_WEIGHT_BITS, weighted);
    cr_unpremultiply (layer->layout, layer, weighted, fine);
  }
  for (int c = 0; c < cr_layout_channels (layer->layout); c++)
    fine[c] = cr_clamp_fine (layer->layout, layer, c, fine[c]);
}
