/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Short kernels over bytes at any angle, with AVX-512's byte permutes. The
 * source is copied into overlapping ribbons of 16 columns, in which a row
 * follows the one above. Two vectors then hold 16 x 8 samples, and one permute
 * of them finds four taps for each of 4 x 4 samples of the output. */
#include "cpu/mix/subtile.h"

#include <stdlib.h>

#if BLOCKS == 4

#define RIBBON_WIDTH 16
#define TABLE_ROWS (2 * VECTOR_BYTES / RIBBON_WIDTH)
#define MAX_TAPS 8

/* A vector holds 8 samples of each of this many rows, and so two squares. */
#define SIDE 4

/* The source, with each channel's ribbons `size` bytes after the last one's. */
typedef struct
{
  int step; /* the columns from one ribbon to the next: 4 or 8 */
  int column_bytes; /* of a ribbon, over that step */
  intptr_t size;
  _Alignas(CR_CACHE_LINE) uint8_t bytes[COPY_BYTES + 4 * VECTOR_BYTES];
} Ribbons;

/* One axis's weights, by tap and phase. */
typedef struct
{
  Halves at[MAX_TAPS - 1][CR_WHOLE / LANES];
} Phases;

/* What a square's samples take from the ribbons. */
typedef struct
{
  int table; /* offset of its 16 x 8 samples */
  Bytes taps; /* each sample's first four, in that table */
  Halves
      across[MAX_TAPS / 2]; /* weights of taps 0 and 2, 1 and 3, 4 and 6... */
  Ints down[MAX_TAPS];
} Square;

/* Returns false if the source is not opaque. */
CR_INLINE bool
copy_ribbons (int n, const Pass *pass, Raster raster, int count, int rows,
    Ribbons *ribbons)
{
  const __mmask64 mask =
      UINT64_MAX >> (VECTOR_BYTES - RIBBON_WIDTH * pass->bytes);
  const intptr_t step = (intptr_t) pass->bytes * ribbons->step,
                 size = ribbons->size;
  Halves least = splat (-1);
  uint8_t *to = ribbons->bytes;
  Bytes pattern;

  for (int i = 0; i < VECTOR_BYTES; i++)
    pattern[i] = (uint8_t) (i % RIBBON_WIDTH * pass->bytes +
        pass->channel[i / RIBBON_WIDTH < n ? i / RIBBON_WIDTH
                                           : pass->n_channels - 1]
            .low);
  for (int i = 0; i < count; i++, raster.data += step) {
    const uint8_t *from = raster.data;

    if (n == 1 && pass->bytes == 1) {
      int y = 0;

      for (; y + BLOCKS <= rows;
           y += BLOCKS, from += BLOCKS * raster.stride, to += VECTOR_BYTES)
        store (to, repeat_spaced (16, from, raster.stride));
      for (; y < rows; y++, from += raster.stride, to += RIBBON_WIDTH)
        store_16 (to, load_16 (from));
      continue;
    }
    for (int y = 0; y < rows; y++, from += raster.stride, to += RIBBON_WIDTH) {
      const Halves sorted = (Halves) X86 (
          permutexvar_epi8, pattern, _mm512_maskz_loadu_epi8 (mask, from));

      least &= sorted;
      CR_UNROLL
      for (int c = 0; c < n; c++)
        store_16 (to + c * size, block_of (sorted, c));
    }
  }
  return pass->alpha < 0 || _mm_test_all_ones ((__m128i) block_of (least, 3));
}

/* The last tap's weight follows from the others. */
static void
sort_weights (const Kernel *kernel, Phases *phases)
{
  const int run = kernel->run_bytes / 2, pieces = run / 2;
  const Halves starts = lane_numbers () * (uint16_t) run;

  for (int tap = 0; tap < kernel->taps - 1; tap++) {
    const uint8_t *from = kernel->weights;

    for (int i = 0; i < CR_WHOLE / LANES; i++) {
      Halves sorted = { 0 };

      for (uint16_t j = 0; j < pieces; j++, from += 2 * VECTOR_BYTES)
        sorted = choose ((Halves) (starts / (2 * LANES) == j),
            (Halves) _mm512_permutex2var_epi16 ((Native) load (from),
                (Native) (starts + (uint16_t) tap),
                (Native) load (from + VECTOR_BYTES)),
            sorted);
      phases->at[tap][i] = sorted;
    }
  }
}

/* Gives each sample's weights, and then zeros. */
CR_INLINE void
find_weights (int taps, const Phases *phases, Halves at, Halves *weights)
{
  const __mmask32 odd = X86 (test_epi16_mask, at, splat (2 * LANES)),
                  upper = X86 (test_epi16_mask, at, splat (4 * LANES));
  Halves rest = splat (1 << CR_SHORT_WEIGHT_BITS);

  CR_UNROLL
  for (int tap = 0; tap < MAX_TAPS; tap++) {
    if (tap >= CR_MIN (taps, MAX_TAPS) - 1) {
      weights[tap] = rest;
    } else {
      const Native *table = (const Native *) phases->at[tap];
#define QUARTER(i) \
  _mm512_permutex2var_epi16 (table[2 * (i)], (Native) at, table[2 * (i) + 1])
#define HALF(i) \
  _mm512_mask_mov_epi16 (QUARTER (2 * (i)), odd, QUARTER (2 * (i) + 1))
      weights[tap] = (Halves) _mm512_mask_mov_epi16 (HALF (0), upper, HALF (1));
    }
    rest -= weights[tap];
  }
}

/* Gives all lanes of each square its least bytes, which lie at its corners. */
CR_INLINE Halves
least_in_squares (Halves values)
{
  const Halves first = lane_numbers () & SIDE;
  Halves least[2];

  EACH_HALF (h)
    least[h] = (Halves) X86 (min_epu8,
        X86 (permutexvar_epi16, first + (uint16_t) (h * (LANES - 8)), values),
        X86 (permutexvar_epi16, first + (uint16_t) (h * (LANES - 8) + SIDE - 1),
            values));
  return (Halves) X86 (min_epu8, least[0], least[1]);
}

/* For the two squares at column `x` of some rows, which lie at `offsets` in the
 * places. Returns each sample's column and row within its table. */
CR_INLINE Halves
find_squares (int columns, int rows, const Places *places,
    const intptr_t *offsets, intptr_t x, const Ribbons *ribbons,
    const Phases *phases, Square *squares)
{
  Halves at[2], weights[2][MAX_TAPS], corners, within, taps;

  EACH_HALF (axis) {
    const uint8_t *runs[SIDE];

    CR_UNROLL
    for (int j = 0; j < SIDE; j++)
      runs[j] = (const uint8_t *) (places->along[axis].at[0] + offsets[j] + x);
    at[axis] = repeat_each (16, runs);
    find_weights (
        axis ? rows : columns, phases + axis, at[axis], weights[axis]);
  }
  within = at[0] >> 8 | (at[1] & ~cr_constants.low_byte);
  corners = least_in_squares (within) & (uint16_t) -ribbons->step;
  within -= corners;
  taps = (Halves) X86 (maddubs_epi16, within, splat (RIBBON_WIDTH << 8 | 1)) *
      0x101;

  EACH_HALF (h) {
    squares[h].table = dot_pairs (zip (1, h, corners, splat (0)),
        splat_pair (ribbons->column_bytes, RIBBON_WIDTH))[0];
    squares[h].taps =
        (Bytes) (zip (2, h, taps, taps) + splat_pair (0x100, 0x302));
    CR_UNROLL
    for (int i = 0; i < MAX_TAPS; i++) {
      if (i < rows)
        squares[h].down[i] =
            (Ints) zip (2, h, weights[1][i], weights[1][i]) >> 16;
      if (i % 4 < 2 && (i & -4) < columns)
        squares[h].across[i / 4 * 2 + i % 2] =
            zip (2, h, weights[0][i], weights[0][i + 2]);
    }
  }
  return within;
}

/* Each row of taps has a table of its own, unless they all `share` the first.
 */
CR_INLINE Ints
filter_square (int columns, int rows, bool share, const uint8_t *channel,
    const Square *square, Ints sum)
{
  for (int j = 0; j < rows; j++) {
    const uint8_t *table = channel + square->table + !share * j * RIBBON_WIDTH;
    Ints row = { 0 };

    for (int i = 0; i < columns; i += 4) {
      const Halves four =
          pick_from_two (load (table), load (table + VECTOR_BYTES),
              square->taps + (uint8_t) (i + share * j * RIBBON_WIDTH));

      row = add_pairs (
          row + dot_pairs (four & cr_constants.low_byte, square->across[i / 2]),
          four >> 8, square->across[i / 2 + 1]);
    }
    sum += row * square->down[j];
  }
  return sum;
}

CR_INLINE void
filter_channel (int columns, int rows, bool share, const Subtile *subtile,
    int c, const intptr_t *offsets, const uint8_t *channel,
    const Square *square)
{
  const int to_fine = 2 * CR_SHORT_WEIGHT_BITS - CR_FINE_BITS;
  const CrRounding *rounding = &subtile->pass->channel[c].rounding;
  const Ints bias = (Ints){ 0 } + (rounding->bias << to_fine),
             drop = (Ints){ 0 } + to_fine + rounding->drop;
  const Halves most = splat (cr_working_value (rounding, 255 << CR_FINE_BITS));

  for (uint16_t *to = subtile->to[c], *end = to + subtile->area.width; to < end;
       to += 2 * SIDE) {
    Wide sum;
    Halves values;

    EACH_HALF (h)
      sum.half[h] =
          filter_square (columns, rows, share, channel, square++, bias);
    values = shift_and_clamp (sum, drop, most);
    CR_UNROLL
    for (int j = 0; j < SIDE; j++)
      store_16 ((uint8_t *) (to + offsets[j]), block_of (values, j));
  }
}

CR_INLINE bool
is_within (Halves columns_and_rows, int column, int row)
{
  return !any (
      (Halves) X86 (subs_epu8, columns_and_rows, splat (row << 8 | column)));
}

/* Returns false if a square's taps do not fit one table. As one loop, the two
 * would wait for each other's long chains of results. */
CR_INLINE bool
filter_rows (int columns, int rows, const Subtile *subtile, int n,
    const Ribbons *ribbons, const Phases *phases)
{

  const Area area = subtile->area;
  const Places *places = subtile->places;

  for (int y = 0; y < area.height; y += SIDE) {
    Square squares[TILE_WIDTH / SIDE];
    intptr_t offsets[SIDE]; /* the last row stands in for any below it */
    Halves reached = { 0 };
    bool share;

    CR_UNROLL
    for (int j = 0; j < SIDE; j++)
      offsets[j] = CR_MIN (y + j, area.height - 1) * TILE_WIDTH;
    for (intptr_t i = 0; i < area.width / SIDE; i += 2)
      reached = (Halves) X86 (max_epu8, reached,
          find_squares (columns, rows, places, offsets, i * SIDE, ribbons,
              phases, squares + i));
    if (!is_within (reached, RIBBON_WIDTH - columns, TABLE_ROWS - 1))
      return false;
    share = rows <= 4 && is_within (reached, RIBBON_WIDTH, TABLE_ROWS - rows);
    for (int j = y; j < CR_MIN (y + SIDE, area.height); j++)
      prefetch_share (subtile, j);
    for (int c = 0; c < n; c++) {
      const uint8_t *channel = ribbons->bytes + c * ribbons->size;

      if (share)
        filter_channel (
            columns, rows, true, subtile, c, offsets, channel, squares);
      else
        filter_channel (
            columns, rows, false, subtile, c, offsets, channel, squares);
    }
  }
  return true;
}

/* How far the first square's first taps lie apart along one axis, at most. */
static int
find_spread (const Subtile *subtile, int axis)
{
  const uint16_t *top = subtile->places->along[axis].at[0],
                 *bottom = subtile->places->along[axis]
                               .at[CR_MIN (subtile->area.height, SIDE) - 1];

  return (abs (top[SIDE - 1] - top[0]) + abs (bottom[0] - top[0]) + CR_WHOLE +
             8) >>
      8;
}

static bool
read_ribbons (const Subtile *subtile, int n, int columns, Ribbons *ribbons)
{
  const Pass *pass = subtile->pass;
  const int room = RIBBON_WIDTH + 1 - columns - find_spread (subtile, 0),
            step = room < 8 ? 4 : 8;
  Area extent = subtile->extent;
  Raster raster;
  Copy copy;
  int count;

  if (room < 4 || find_spread (subtile, 1) >= TABLE_ROWS)
    return false;
  ribbons->step = step;
  count = (extent.width - columns) / step + 1;
  extent.width = (count - 1) * step + RIBBON_WIDTH;
  ribbons->column_bytes = extent.height * RIBBON_WIDTH / step;
  ribbons->size = (intptr_t) count * extent.height * RIBBON_WIDTH;
  if (ribbons->size * n > COPY_BYTES ||
      extent.width * extent.height * pass->bytes > COPY_BYTES)
    return false;

  raster = cr_read_extent (pass, extent, &copy);
  return n == 1 ? copy_ribbons (1, pass, raster, count, extent.height, ribbons)
      : n == 2  ? copy_ribbons (2, pass, raster, count, extent.height, ribbons)
      : n == 3  ? copy_ribbons (3, pass, raster, count, extent.height, ribbons)
                : copy_ribbons (4, pass, raster, count, extent.height, ribbons);
}

static void
fill_opaque (const Subtile *subtile)
{
  const int alpha = subtile->pass->alpha;
  const Halves opaque = splat (cr_working_value (
      &subtile->pass->channel[alpha].rounding, 255 << CR_FINE_BITS));

  for (int y = 0; y < subtile->area.height; y++) {
    for (int x = 0; x < subtile->area.width; x += LANES / 2)
      store_half (subtile->to[alpha] + y * TILE_WIDTH + x, false, opaque);
  }
}

bool
cr_convolve_by_permuting (const Subtile *subtile, const Kernel *kernels)
{
  const Pass *pass = subtile->pass;
  const int columns = kernels[0].taps, rows = kernels[1].taps,
            n = pass->n_channels - (pass->alpha >= 0);
  Ribbons ribbons;
  Phases phases[2];

  for (int i = 0; i < 2; i++) {
    if (kernels[i].taps > MAX_TAPS || kernels[i].phase_bits != 8)
      return false;
  }
  if (pass->deep || subtile->before || subtile->after ||
      !read_ribbons (subtile, n, columns, &ribbons))
    return false;
  if (pass->alpha >= 0)
    fill_opaque (subtile);
  for (int i = 0; i < 2; i++)
    sort_weights (&kernels[i], &phases[i]);
  /* The common sizes get loops of their own. */
  if (columns == 3 && rows == 3)
    return filter_rows (3, 3, subtile, n, &ribbons, phases);
  if (columns == 4 && rows == 4)
    return filter_rows (4, 4, subtile, n, &ribbons, phases);
  if (columns == 6 && rows == 6)
    return filter_rows (6, 6, subtile, n, &ribbons, phases);
  return filter_rows (columns, rows, subtile, n, &ribbons, phases);
}

#endif
