/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The scale mixer. It filters down the source for LANES windows, and transposes
 * the rows that this gives, so that filtering along them takes whole vectors
 * too, whatever the layout and however uneven the windows. */
#include "weigh.h"

#include "../../mix/scale.h"

/* The filtered columns that are kept. */
#define KEPT_COLUMNS 1024

/* The columns that are filtered and transposed at once: bytes, or samples that
 * had to be unpacked. Of the latter, this many rows are kept. */
#define BATCH_BYTES 256
#define BATCH_SAMPLES 64
#define KEPT_ROWS 64

/* cr_scale_fraction_bits for bytes. */
#define BYTE_FRACTION_BITS 6

/* Values that outgrow 16 signed bits are kept as two columns. */
#define SPLIT_BITS 8

typedef struct
{
  int first, end;
} Span;

/* The part of one axis of the source that is at hand. */
typedef struct
{
  Span kept, needed;
  int capacity;
} Cache;

/* The source after LANES windows have filtered it down. */
typedef struct
{
  const Pass *pass;
  const CrWindow *down;
  int n_down;
  bool premultiplied, unpacks;
  Cache cache;
  Halves columns[KEPT_COLUMNS + VECTOR_BYTES + 8];
} Strip;

CR_INLINE const int16_t *
weights_of (const Pass *pass, const CrWindow *window)
{
  return CR_TABLE (const int16_t, pass->canvas->tables, window->weights);
}

static Span
span_of (const CrWindow *windows, int count)
{
  Span span = { INT32_MAX, 0 };

  for (int i = 0; i < count; i++) {
    span.first = CR_MIN (span.first, windows[i].first);
    span.end = CR_MAX (span.end, windows[i].first + windows[i].count);
  }
  return span;
}

/* The next taps of a window, from number `start` on, that fit a cache. A window
 * across a wrapped border has a long gap, which this leaves out. */
CR_INLINE Span
next_piece (const CrWindow *window, const int16_t *weights, int start, int most)
{
  if (window->count <= most)
    return (Span){ start, window->count };
  while (start + 2 < window->count && !weights[start] && !weights[start + 1])
    start += 2;
  return (Span){ start, CR_MIN (start + most / 2, window->count) };
}

/* Moves a cache over some samples, and on in the direction that it went.
 * Returns whether it must be filled again. */
CR_INLINE bool
slide (Cache *cache, int first, int end)
{
  if (first >= cache->kept.first && end <= cache->kept.end)
    return false;
  first = first < cache->kept.first ? end - cache->capacity : first;
  first = CR_MIN (first, cache->needed.end - cache->capacity);
  first = CR_MAX (first, cache->needed.first);
  cache->kept =
      (Span){ first, CR_MIN (first + cache->capacity, cache->needed.end) };
  return true;
}

/* Adds `count` vectors, `step` apart. It may read one more. */
CR_INLINE Wide
add_taps (Wide sum, const uint16_t *taps, intptr_t step, const int16_t *weights,
    int count)
{
  for (int i = 0; i < count; i += 2, taps += 2 * step) {
    Halves pair = repeat (4, weights + i);

    EACH_HALF (h)
      sum.half[h] = add_wrapping (sum.half[h],
          dot_pairs (zip (2, h, load (taps), load (taps + step)), pair));
  }
  return sum;
}

/* The pairs of taps in a window's middle that have no weight. */
CR_INLINE Span
find_gap (const int16_t *weights, int count)
{
  Span gap = { count / 4 * 2, count / 4 * 2 };

  while (gap.end + 2 < count && !weights[gap.end] && !weights[gap.end + 1])
    gap.end += 2;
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
    sums[i] += dot_pairs (zip (1, i % 2,
                              zip (1, i / 2, load (upper), load (lower)),
                              (Halves){ 0 }),
        pair);
}

/* Filters at least one vector of bytes. `pairs` is how many pairs of taps there
 * are, or 0 for any number. The window lies `moves` rows from the one before.
 */
CR_INLINE void
filter_columns (int pairs, const Pass *pass, const CrWindow *window, int moves,
    int start, int count, uint16_t *to)
{
  const int drop = CR_WEIGHT_BITS - BYTE_FRACTION_BITS, taps = window->count;
  const int16_t *weights = weights_of (pass, window);
  const intptr_t stride = pass->source.plane.stride;
  const uint8_t *top = cr_row (&pass->source.plane, window->first) + start;
  const intptr_t last = pairs ? 2 * pairs - 2 : (taps - 1) & -2,
                 last_stride = taps % 2 ? 0 : stride;
  const bool rises = moves > 0;
  const int fresh = pass->looks_ahead * CR_MIN (rises ? moves : -moves, taps);
  const uintptr_t ahead = (uintptr_t) top + pass->ahead +
      (rises ? taps - fresh : 0) * stride;
  const Span gap = pairs ? (Span){ 0, 0 } : find_gap (weights, taps);
  const Ints half = (Ints){ 0 } + (1 << (drop - 1));

  for (intptr_t next = 0; next < count; next += VECTOR_BYTES) {
    const intptr_t x = CR_MIN (next, count - VECTOR_BYTES);
    const uint8_t *row = top + x;
    Ints sums[4] = { half, half, half, half };
    Halves low, high;

    for (int j = 0; next % CR_CACHE_LINE == 0 && j < fresh; j++)
      __builtin_prefetch ((const void *) (ahead + j * stride + next + 63), 0, 2);
    for (intptr_t j = 0; j < gap.first; j += 2, row += 2 * stride)
      add_rows (row, row + stride, repeat (4, weights + j), sums);
    row += (gap.end - gap.first) * stride;
    for (intptr_t j = gap.end; j < last; j += 2, row += 2 * stride)
      add_rows (row, row + stride, repeat (4, weights + j), sums);
    add_rows (row, row + last_stride, repeat (4, weights + last), sums);

    low = narrow_signed (sums[0] >> drop, sums[1] >> drop);
    high = narrow_signed (sums[2] >> drop, sums[3] >> drop);
    EACH_HALF (h)
      store (to + x + h * LANES, in_order (h, low, high));
  }
}

/* Column i of the strip becomes byte i of the kept samples. */
static void
fill_from_bytes (Strip *strip)
{
  const Pass *pass = strip->pass;
  const int start = strip->cache.kept.first * pass->bytes,
            total = strip->cache.kept.end * pass->bytes - start;
  _Alignas(CR_CACHE_LINE) uint16_t rows[LANES][BATCH_BYTES];

  for (int done = 0; done < total; done += BATCH_BYTES) {
    int count = CR_MIN (total - done, BATCH_BYTES);
    int read = CR_MAX (count, VECTOR_BYTES);
    int early = CR_MAX (start + done + read - pass->source.plane.row_bytes, 0);

    for (int i = 0; i < strip->n_down; i++) {
      const CrWindow *window = &strip->down[i];
      int moves = i ? window->first - window[-1].first : window->count;

      if (window->count == 3 || window->count == 4)
        filter_columns (2, pass, window, moves, start + done - early, read, rows[i]);
      else
        filter_columns (0, pass, window, moves, start + done - early, read, rows[i]);
    }
    cr_transpose_halves (rows[0] + early, BATCH_BYTES,
        (uint16_t *) (strip->columns + done), LANES, count, LANES);
  }
}

/* Filters one window down unpacked samples, into two rows for each channel. */
static void
filter_samples (const Strip *strip, const CrWindow *window, Area box,
    Cache *cache, const Planes *kept, uint16_t *to)
{
  const Pass *pass = strip->pass;
  const int16_t *weights = weights_of (pass, window);
  const int drop = CR_WEIGHT_BITS -
      (strip->premultiplied ? 0 : cr_scale_fraction_bits (&pass->plan.layer));
  const Ints start =
      (Ints){ 0 } + ((SIGN << CR_WEIGHT_BITS) + (1 << (drop - 1)));
  Wide sums[CR_MAX_CHANNELS][BATCH_SAMPLES / LANES];

  for (Span piece = { 0, 0 }; piece.end < window->count;) {
    const bool begins = piece.end == 0;

    piece = next_piece (window, weights, piece.end, KEPT_ROWS);
    if (slide (cache, window->first + piece.first, window->first + piece.end)) {
      box.y = cache->kept.first;
      box.height = cache->kept.end - box.y;
      cr_unpack (pass, box, kept);
      if (strip->premultiplied)
        cr_premultiply (pass, box.width, box.height, kept);
      for (int c = 0; c < pass->n_channels; c++) {
        uint16_t *plane = kept->data + c * kept->channel_pitch;

        for (int i = 0; i < box.height * box.width; i += LANES)
          store (plane + i, load (plane + i) ^ SIGN);
      }
    }

    for (int c = 0; c < pass->n_channels; c++) {
      const uint16_t *top = kept->data + c * kept->channel_pitch +
          (window->first + piece.first - cache->kept.first) * kept->pitch;
      uint16_t *high = to + 2 * c * LANES * BATCH_SAMPLES,
               *low = high + LANES * BATCH_SAMPLES;

      for (int x = 0; x < box.width; x += LANES) {
        Wide sum = sums[c][x / LANES] =
            add_taps (begins ? (Wide){ { start, start } } : sums[c][x / LANES],
                top + x, kept->pitch, weights + piece.first,
                piece.end - piece.first);

        EACH_HALF (h)
          sum.half[h] >>= drop;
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

/* Each sample gets a high and a low column for each channel. */
static void
fill_from_samples (Strip *strip)
{
  const Span span = strip->cache.kept;
  const int n = 2 * strip->pass->n_channels;
  _Alignas(CR_CACHE_LINE)
      uint16_t kept[CR_MAX_CHANNELS][(KEPT_ROWS + 1) * BATCH_SAMPLES],
      rows[2 * CR_MAX_CHANNELS][LANES][BATCH_SAMPLES];

  for (int x = span.first; x < span.end; x += BATCH_SAMPLES) {
    Area box = { x, 0, CR_MIN (WHOLE_VECTORS (span.end - x), BATCH_SAMPLES),
      0 };
    Cache cache = { .needed = span_of (strip->down, strip->n_down),
      .capacity = KEPT_ROWS };
    Planes planes = { kept[0], box.width, sizeof *kept / sizeof **kept };

    for (int i = 0; i < strip->n_down; i++)
      filter_samples (strip, &strip->down[i], box, &cache, &planes, rows[0][i]);
    for (int i = 0; i < n; i++)
      cr_transpose_halves (rows[i][0], BATCH_SAMPLES,
          (uint16_t *) (strip->columns + (x - span.first) * n + i), n * LANES,
          box.width, LANES);
  }
}

/* The sums of one window along the strip, for each of `n` channels. */
CR_INLINE void
filter_along (
    int n, bool unpacks, Strip *strip, const CrWindow *window, Wide *sums)
{
  const Pass *pass = strip->pass;
  const int16_t *weights = weights_of (pass, window);
  const intptr_t step = (unpacks ? 2 * n : pass->bytes) * LANES;
  Span piece = { 0, 0 };

  CR_UNROLL
  for (int c = 0; c < n; c++)
    sums[c] = (Wide){ 0 };
  do {
    const uint16_t *taps;

    piece = next_piece (window, weights, piece.end, strip->cache.capacity);
    if (slide (&strip->cache, window->first + piece.first,
            window->first + piece.end))
      (unpacks ? fill_from_samples : fill_from_bytes) (strip);
    taps = (const uint16_t *) strip->columns +
        (window->first + piece.first - strip->cache.kept.first) * step;

    for (int i = piece.first; i < piece.end; i += 2, taps += 2 * step) {
      CR_UNROLL
      for (int c = 0; c < n; c++) {
        int column = unpacks ? 2 * c + 1 : pass->channel[c].low;

        sums[c] = add_taps (sums[c], taps + column * LANES, step, weights + i, 2);
        if (unpacks) {
          Wide high = add_taps (
              (Wide){ 0 }, taps + 2 * c * LANES, step, weights + i, 2);

          EACH_HALF (h)
            sums[c].half[h] = add_wrapping (
                sums[c].half[h], (Ints) ((Words) high.half[h] << SPLIT_BITS));
        }
      }
    }
  } while (piece.end < window->count);
}

static void
weigh_by_alpha (Strip *strip, const CrWindow *window, Wide *fine)
{
  Wide weighted[CR_MAX_CHANNELS];

  if (strip->pass->n_channels == 2)
    filter_along (2, true, strip, window, weighted);
  else
    filter_along (4, true, strip, window, weighted);
  unpremultiply (strip->pass, weighted, fine);
}

/* Gives each window one vector of each channel, `pitch` after the last. */
CR_INLINE void
mix_strip (int n, bool unpacks, Strip *strips, const CrWindow *across,
    int count, uint16_t *const *to, intptr_t pitch)
{
  const Pass *pass = strips->pass;
  const int drop = CR_WEIGHT_BITS - CR_FINE_BITS +
      cr_scale_fraction_bits (&pass->plan.layer);

  for (int i = 0; i < count; i++) {
    Wide fine[CR_MAX_CHANNELS];

    filter_along (n, unpacks, &strips[0], &across[i], fine);
    CR_UNROLL
    for (int c = 0; c < n; c++) {
      EACH_HALF (h)
        fine[c].half[h] >>= drop;
    }
    if (n % 2 == 0 && pass->alpha >= 0) {
      Wide weighed[CR_MAX_CHANNELS];

      memcpy (weighed, fine, n * sizeof *fine);
      if (any_needs_weighing (pass, weighed)) {
        weigh_by_alpha (&strips[1], &across[i], weighed);
        memcpy (fine, weighed, n * sizeof *fine);
      }
    }
    CR_UNROLL
    for (int c = 0; c < n; c++)
      store (to[c] + i * pitch,
          working_values (
              &pass->channel[c], clamp_fine (&pass->channel[c], fine[c])));
  }
}

static void
start_strip (Strip *strip, const Pass *pass, bool premultiplied,
    const CrWindow *down, int n_down, Span needed)
{
  strip->pass = pass;
  strip->down = down;
  strip->n_down = CR_MIN (n_down, LANES);
  strip->premultiplied = premultiplied;
  strip->unpacks = premultiplied || pass->deep ||
      pass->plan.layer.layout == CR_LAYOUT_BYTE_AND_ALPHA ||
      pass->source.plane.row_bytes < VECTOR_BYTES;
  strip->cache = (Cache){ .needed = needed,
    .capacity = KEPT_COLUMNS /
            (strip->unpacks ? 2 * pass->n_channels : pass->bytes) &
        -LANES };
}

#define MIX_STRIP(n, ...) \
  (strips[0].unpacks ? mix_strip (n, true, __VA_ARGS__) \
                     : mix_strip (n, false, __VA_ARGS__))

void
cr_mix_scale (const Pass *pass)
{
  const Canvas *canvas = pass->canvas;
  const bool transposed = canvas->item->transposed;
  const Area tile = canvas->tile;
  const CrWindow *across =
      CR_TABLE (const CrWindow, canvas->tables, pass->axes[0].scale.windows) +
      (transposed ? tile.y : tile.x);
  const CrWindow *down =
      CR_TABLE (const CrWindow, canvas->tables, pass->axes[1].scale.windows) +
      (transposed ? tile.x : tile.y);
  const int n_across = transposed ? tile.height : tile.width,
            n_down = transposed ? tile.width : tile.height;
  const intptr_t pitch = transposed ? TILE_WIDTH : LANES;
  const Span needed = span_of (across, n_across);
  _Alignas(CR_CACHE_LINE) uint16_t turned[CR_MAX_CHANNELS][TILE_WIDTH * LANES];
  Strip strips[2];

  for (int i = 0; i < n_down; i += LANES) {
    uint16_t *to[CR_MAX_CHANNELS];

    for (int c = 0; c < CR_MAX_CHANNELS; c++)
      to[c] = transposed && c < pass->n_channels
          ? pass->channel[c].slot->at[0] + i
          : turned[c];
    start_strip (&strips[0], pass, false, down + i, n_down - i, needed);
    start_strip (&strips[1], pass, true, down + i, n_down - i, needed);

    if (pass->n_channels == 1)
      MIX_STRIP (1, strips, across, n_across, to, pitch);
    else if (pass->n_channels == 2)
      MIX_STRIP (2, strips, across, n_across, to, pitch);
    else if (pass->n_channels == 3)
      MIX_STRIP (3, strips, across, n_across, to, pitch);
    else
      MIX_STRIP (4, strips, across, n_across, to, pitch);

    for (int c = 0; !transposed && c < pass->n_channels; c++)
      cr_transpose_halves (turned[c], LANES, pass->channel[c].slot->at[i],
          TILE_WIDTH, LANES, n_across);
  }
}
