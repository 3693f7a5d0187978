/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The scale mixer's first pass, down the source's columns. */
#include "cpu/mix/scale.h"

/* Unpacked samples are filtered in batches of this many columns and rows. */
#define BATCH_SAMPLES 64
#define KEPT_ROWS 64

/* A strip of up to this many rows is filtered one vector's width at a time,
 * which keeps all of it in the first-level cache. A higher one is read in
 * batches. */
#define FEW_ROWS (3 * LANES + 16)

/* Shorter windows are not searched for a gap. */
#define LONG_WINDOW 32

/* cr_scale_fraction_bits for bytes. */
#define BYTE_FRACTION_BITS 6

/* A window down a column of bytes. Offsets count from the strip's top. */
typedef struct
{
  const int16_t *weights;
  intptr_t top, last_stride; /* an odd last tap is paired with itself */
  intptr_t first_fresh; /* of the rows that the window before did not read */
  int taps, fresh;
  Span gap;
} Column;

/* The pairs of taps in a window's middle that have no weight. */
CR_INLINE Span
find_gap (const int16_t *weights, int count)
{
  const int middle = count / 4 * 2;
  Span gap = { middle, skip_gap (weights, count, middle) };

  while (gap.end > gap.first && gap.first > 2 && !weights[gap.first - 1] &&
      !weights[gap.first - 2])
    gap.first -= 2;
  return gap;
}

CR_INLINE void
add_rows (const uint8_t *upper, const uint8_t *lower, Halves pair, Ints *sums)
{
  CR_UNROLL
  for (int i = 0; i < 4; i++)
    sums[i] = add_pairs (sums[i],
        zip (1, i % 2, zip (1, i / 2, load (upper), load (lower)),
            (Halves){ 0 }),
        pair);
}

/* Filters one vector of bytes, from the window's first row on. `pairs` is how
 * many pairs of taps there are, or 0 for any number. */
CR_INLINE void
filter_vector (int pairs, const Column *column, const uint8_t *row,
    intptr_t stride, uint16_t *to)
{
  const int drop = CR_WEIGHT_BITS - BYTE_FRACTION_BITS;
  const int16_t *weights = column->weights;
  const intptr_t last = pairs ? 2 * pairs - 2 : (column->taps - 1) & -2;
  const Span gap = pairs ? (Span){ 0, 0 } : column->gap;
  const Ints half = (Ints){ 0 } + (1 << (drop - 1));
  Ints sums[4] = { half, half, half, half };
  Halves low, high;

  for (intptr_t j = 0; j < gap.first; j += 2, row += 2 * stride)
    add_rows (row, row + stride, repeat (4, weights + j), sums);
  row += (gap.end - gap.first) * stride;
  for (intptr_t j = gap.end; j < last; j += 2, row += 2 * stride)
    add_rows (row, row + stride, repeat (4, weights + j), sums);
  add_rows (row, row + column->last_stride, repeat (4, weights + last), sums);

  low = narrow_signed (sums[0] >> drop, sums[1] >> drop);
  high = narrow_signed (sums[2] >> drop, sums[3] >> drop);
  EACH_HALF (h)
    store (to + h * LANES, in_order (h, low, high));
}

/* Filters `width` bytes, at least a vector, for each window. It asks for as
 * many of the next tile's, from `ahead` on. */
CR_INLINE void
filter_columns (int pairs, const Column *columns, int n, Raster raster,
    intptr_t width, uintptr_t ahead, uint16_t *to, intptr_t pitch)
{
  for (const Column *column = columns; column < columns + n;
       column++, to += pitch) {
    for (intptr_t next = 0; next < width; next += VECTOR_BYTES) {
      const intptr_t x = CR_MIN (next, width - VECTOR_BYTES);

      for (intptr_t j = 0;
           ahead && next % CR_CACHE_LINE == 0 && j < column->fresh; j++)
        __builtin_prefetch ((const void *) (ahead + column->first_fresh +
                                j * raster.stride + next),
            0, 2);
      filter_vector (
          pairs, column, raster.data + column->top + x, raster.stride, to + x);
    }
  }
}

/* Returns the pairs of taps that all the windows have, or 0. */
static int
prepare_columns (const Strip *strip, intptr_t stride, Column *columns)
{
  int pairs = CR_CEIL_DIV (strip->down[0].count, 2);

  for (int i = 0; i < strip->n_down; i++) {
    const CrWindow *window = &strip->down[i];
    const int16_t *weights = weights_of (strip->pass, window);
    const int taps = window->count,
              moves = i ? window->first - window[-1].first : taps,
              fresh = CR_MIN (CR_MAX (moves, -moves), taps);
    const intptr_t top = (window->first - strip->rows.first) * stride;

    columns[i] = (Column){ weights, top, taps % 2 ? 0 : stride,
      top + (moves > 0 ? taps - fresh : 0) * stride, taps, fresh,
      taps < LONG_WINDOW ? (Span){ 0, 0 } : find_gap (weights, taps) };
    if (CR_CEIL_DIV (taps, 2) != pairs)
      pairs = 0;
  }
  return pairs;
}

/* Column i of the strip becomes byte i of the kept samples. */
static void
fill_from_bytes (Strip *strip)
{
  const Pass *pass = strip->pass;
  const CrPlane *plane = &pass->source.plane;
  const Span rows = strip->rows;
  const bool joins = pass->bytes != pass->plane_bytes;
  const int start = strip->cache.kept.first * pass->bytes,
            total = strip->cache.kept.end * pass->bytes - start,
            n = strip->n_down,
            batch = !joins && rows.end - rows.first <= FEW_ROWS ? VECTOR_BYTES
                                                                : BATCH_BYTES;
  _Alignas(CR_CACHE_LINE) uint16_t filtered[LANES * BATCH_BYTES + 8];
  Column columns[LANES];
  int pairs = 0;
  Copy copy;

  clear_unused (filtered + n * batch, 2 * ((LANES - n) * batch + 8));
  for (int done = 0; done < total; done += batch) {
    const int count = CR_MIN (total - done, batch),
              read = CR_MAX (count, VECTOR_BYTES);
    const int first =
        CR_MIN (start + done, pass->plan.src_width * pass->bytes - read);
    const Raster raster = joins
        ? cr_read_extent (pass,
              (Area){ first / 2, rows.first, read / 2, rows.end - rows.first },
              &copy)
        : (Raster){ cr_row (plane, rows.first) + first, plane->stride };
    const uintptr_t ahead = joins || !pass->looks_ahead || done % CR_CACHE_LINE
        ? 0
        : address_ahead (pass, 0, 0, rows.first) + first + CR_CACHE_LINE - 1;

    if (done == 0 || joins)
      pairs = prepare_columns (strip, raster.stride, columns);
    if (batch == VECTOR_BYTES && pairs == 2)
      filter_columns (
          2, columns, n, raster, VECTOR_BYTES, ahead, filtered, batch);
    else if (batch == VECTOR_BYTES && pairs == 4)
      filter_columns (
          4, columns, n, raster, VECTOR_BYTES, ahead, filtered, batch);
    else
      filter_columns (0, columns, n, raster, read, ahead, filtered, batch);
    cr_transpose_halves (filtered + (start + done - first), batch,
        (uint16_t *) (strip->columns + done), LANES, count, LANES);
  }
  clear_unused (strip->columns + total, pass->bytes * VECTOR_BYTES);
}

/* The next taps of a window, from number `start` on, that fit the kept rows. */
CR_INLINE Span
next_piece (const CrWindow *window, const int16_t *weights, int start)
{
  if (window->count <= KEPT_ROWS)
    return (Span){ start, window->count };
  start = skip_gap (weights, window->count, start);
  return (Span){ start, CR_MIN (start + KEPT_ROWS / 2, window->count) };
}

/* Filters one window down unpacked samples, into a row for each channel, or
 * two if it is split. */
static void
filter_samples (const Strip *strip, const CrWindow *window, Area extent,
    Cache *cache, const Planes *kept, uint16_t *to)
{
  const Pass *pass = strip->pass;
  const int16_t *weights = weights_of (pass, window);
  const int drop = CR_WEIGHT_BITS -
      (strip->premultiplied ? 0 : cr_scale_fraction_bits (&pass->plan.layer));
  /* Shallower values fit 16 signed bits as they are. */
  const bool signs = strip->premultiplied || pass->channel[0].max >= SIGN;
  const Ints start =
      (Ints){ 0 } + (signs * (SIGN << CR_WEIGHT_BITS) + (1 << (drop - 1)));
  Wide sums[CR_MAX_CHANNELS][BATCH_SAMPLES / LANES];

  for (Span piece = { 0, 0 }; piece.end < window->count;) {
    const bool begins = piece.end == 0;

    piece = next_piece (window, weights, piece.end);
    if (slide (cache, window->first + piece.first, window->first + piece.end)) {
      extent.y = cache->kept.first;
      extent.height = cache->kept.end - extent.y;
      cr_unpack (pass, extent, !strip->premultiplied, kept);
      if (strip->premultiplied)
        cr_premultiply (pass, extent.width, extent.height, kept);
      for (int c = 0; c < pass->n_channels; c++) {
        uint16_t *plane = kept->data + c * kept->channel_pitch;

        for (int i = 0; signs && i < extent.height * extent.width; i += LANES)
          store (plane + i, load (plane + i) ^ SIGN);
        clear_unused (plane + extent.height * extent.width, 2 * extent.width);
      }
    }

    for (int c = 0; c < pass->n_channels; c++) {
      const uint16_t *top = kept->data + c * kept->channel_pitch +
          (window->first + piece.first - cache->kept.first) * kept->pitch;
      uint16_t *high = to + (c << strip->splits) * LANES * BATCH_SAMPLES,
               *low = high + LANES * BATCH_SAMPLES;

      for (int x = 0; x < extent.width; x += LANES) {
        Wide sum = sums[c][x / LANES] = add_taps (
            begins ? (Wide){ { start, start } } : sums[c][x / LANES], top + x,
            kept->pitch, weights + piece.first, piece.end - piece.first);

        EACH_HALF (h)
          sum.half[h] >>= drop;
        if (!strip->splits) {
          store (high + x, narrow (sum.half[0], sum.half[1]) ^ SIGN);
          continue;
        }
        store (high + x,
            narrow_signed (
                sum.half[0] >> SPLIT_BITS, sum.half[1] >> SPLIT_BITS));
        store (low + x,
            narrow_signed (sum.half[0] & ((1 << SPLIT_BITS) - 1),
                sum.half[1] & ((1 << SPLIT_BITS) - 1)));
      }
    }
  }
}

static void
fill_from_samples (Strip *strip)
{
  const Span span = strip->cache.kept;
  const int n = strip->step;
  _Alignas(CR_CACHE_LINE)
      uint16_t kept[CR_MAX_CHANNELS][(KEPT_ROWS + 1) * BATCH_SAMPLES],
      rows[2 * CR_MAX_CHANNELS][LANES][BATCH_SAMPLES];

  for (int i = 0; i < n; i++)
    clear_unused (rows[i][0] + strip->n_down * BATCH_SAMPLES,
        (LANES - strip->n_down) * 2 * BATCH_SAMPLES);
  for (int x = span.first; x < span.end; x += BATCH_SAMPLES) {
    Area extent = { x, 0, CR_MIN (WHOLE_VECTORS (span.end - x), BATCH_SAMPLES),
      0 };
    Cache cache = { .needed = strip->rows, .capacity = KEPT_ROWS };
    Planes planes = { kept[0], extent.width, sizeof *kept / sizeof **kept };

    for (int i = 0; i < strip->n_down; i++)
      filter_samples (
          strip, &strip->down[i], extent, &cache, &planes, rows[0][i]);
    for (int i = 0; i < n; i++)
      cr_transpose_halves (rows[i][0], BATCH_SAMPLES,
          (uint16_t *) (strip->columns + (x - span.first) * n + i), n * LANES,
          extent.width, LANES);
  }
  clear_unused (strip->columns + (span.end - span.first) * n, n * VECTOR_BYTES);
}

void
cr_fill_strip (Strip *strip)
{
  (strip->unpacks ? fill_from_samples : fill_from_bytes) (strip);
}
