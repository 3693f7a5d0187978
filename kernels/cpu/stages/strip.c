/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The scale mixer's first pass, down the source's columns. */
#include "scale.h"

/* Unpacked samples are filtered in batches of this many columns and rows. */
#define BATCH_SAMPLES 64
#define KEPT_ROWS 64

/* cr_scale_fraction_bits for bytes. */
#define BYTE_FRACTION_BITS 6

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
    sums[i] +=
        dot_pairs (zip (1, i % 2, zip (1, i / 2, load (upper), load (lower)),
                       (Halves){ 0 }),
            pair);
}

/* Filters at least one vector of bytes, from the window's first row on. `pairs`
 * is how many pairs of taps there are, or 0 for any number. The window lies
 * `moves` rows from the one before.
 */
CR_INLINE void
filter_columns (int pairs, const Pass *pass, const CrWindow *window, int moves,
    View view, int count, uint16_t *to)
{
  const int drop = CR_WEIGHT_BITS - BYTE_FRACTION_BITS, taps = window->count;
  const int16_t *weights = weights_of (pass, window);
  const intptr_t stride = view.stride;
  const uint8_t *top = view.data;
  const intptr_t last = pairs ? 2 * pairs - 2 : (taps - 1) & -2,
                 last_stride = taps % 2 ? 0 : stride;
  const bool rises = moves > 0;
  const int fresh = CR_MIN (rises ? moves : -moves, taps);
  const uintptr_t ahead =
      (uintptr_t) top + pass->ahead + (rises ? taps - fresh : 0) * stride;
  const Span gap = pairs ? (Span){ 0, 0 } : find_gap (weights, taps);
  const Ints half = (Ints){ 0 } + (1 << (drop - 1));

  for (intptr_t next = 0; next < count; next += VECTOR_BYTES) {
    const intptr_t x = CR_MIN (next, count - VECTOR_BYTES);
    const uint8_t *row = top + x;
    Ints sums[4] = { half, half, half, half };
    Halves low, high;

    for (int j = 0; next % CR_CACHE_LINE == 0 && j < fresh; j++)
      __builtin_prefetch (
          (const void *) (ahead + j * stride + next + 63), 0, 2);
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
  const CrPlane *plane = &pass->source.plane;
  const bool joins = pass->bytes != pass->plane_bytes;
  const int start = strip->cache.kept.first * pass->bytes,
            total = strip->cache.kept.end * pass->bytes - start;
  const Span rows = strip->rows;
  _Alignas(CR_CACHE_LINE) uint16_t filtered[LANES][BATCH_BYTES];
  Copy copy;

  for (int done = 0; done < total; done += BATCH_BYTES) {
    const int count = CR_MIN (total - done, BATCH_BYTES),
              read = CR_MAX (count, VECTOR_BYTES);
    const int first =
        CR_MIN (start + done, pass->plan.src_width * pass->bytes - read);
    const View view = joins
        ? cr_view (pass,
              (Area){ first / 2, rows.first, read / 2, rows.end - rows.first },
              &copy)
        : (View){ cr_row (plane, rows.first) + first, plane->stride };

    for (int i = 0; i < strip->n_down; i++) {
      const CrWindow *window = &strip->down[i];
      const View own = { view.data + (window->first - rows.first) * view.stride,
        view.stride };
      const int moves = joins || !pass->looks_ahead ? 0
          : i ? window->first - window[-1].first
              : window->count;

      if (window->count == 3 || window->count == 4)
        filter_columns (2, pass, window, moves, own, read, filtered[i]);
      else
        filter_columns (0, pass, window, moves, own, read, filtered[i]);
    }
    cr_transpose_halves (filtered[0] + (start + done - first), BATCH_BYTES,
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
      cr_unpack (pass, box, !strip->premultiplied, kept);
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
        Wide sum = sums[c][x / LANES] = add_taps (
            begins ? (Wide){ { start, start } } : sums[c][x / LANES], top + x,
            kept->pitch, weights + piece.first, piece.end - piece.first);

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
    Cache cache = { .needed = strip->rows, .capacity = KEPT_ROWS };
    Planes planes = { kept[0], box.width, sizeof *kept / sizeof **kept };

    for (int i = 0; i < strip->n_down; i++)
      filter_samples (strip, &strip->down[i], box, &cache, &planes, rows[0][i]);
    for (int i = 0; i < n; i++)
      cr_transpose_halves (rows[i][0], BATCH_SAMPLES,
          (uint16_t *) (strip->columns + (x - span.first) * n + i), n * LANES,
          box.width, LANES);
  }
}

void
cr_fill_strip (Strip *strip)
{
  (strip->unpacks ? fill_from_samples : fill_from_bytes) (strip);
}
