/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The scale mixer. It filters down the source for LANES windows, and transposes
 * the rows that this gives, so that filtering along them takes whole vectors
 * too, whatever the layout and however uneven the windows. */
#include "cpu/mix/scale.h"
#include "cpu/mix/weigh.h"

/* Windows pass over the strip's cache this many at a time. However long they
 * are, most columns are then filtered only once. */
#define GROUP 16

typedef struct
{
  Wide at[GROUP][CR_MAX_CHANNELS];
} Sums;

/* Inlined, GCC keeps its two bounds on the stack. */
static __attribute__ ((noinline)) Span
span_of (const CrWindow *windows, int count)
{
  Span span = { INT32_MAX, 0 };

  for (int i = 0; i < count; i++) {
    span.first = CR_MIN (span.first, windows[i].first);
    span.end = CR_MAX (span.end, windows[i].first + windows[i].count);
  }
  return span;
}

/* Of a channel within a sample; the lower one, if it is split. */
CR_INLINE int
column_of (const Strip *strip, int c)
{
  return strip->splits ? 2 * c + 1
      : strip->unpacks ? c
                       : strip->pass->channel[c].low;
}

/* What keeping values less SIGN takes from a window's sum. */
CR_INLINE Ints
lost_by_sign (const Strip *strip)
{
  return (Ints){ 0 } +
      (strip->unpacks && !strip->splits ? SIGN << CR_WEIGHT_BITS : 0);
}

/* Adds a piece of a window along the strip, for each of `n` channels. */
CR_INLINE void
add_piece (int n, bool splits, const Strip *strip, const CrWindow *window,
    Span piece, Wide *to)
{
  const Pass *pass = strip->pass;
  const int16_t *weights = weights_of (pass, window);
  const intptr_t step = (intptr_t) strip->step * LANES;
  const uint16_t *taps = (const uint16_t *) strip->columns +
      (window->first + piece.first - strip->cache.kept.first) * step;
  Wide sums[CR_MAX_CHANNELS];
  int columns[CR_MAX_CHANNELS];

  CR_UNROLL
  for (int c = 0; c < n; c++)
    columns[c] = column_of (strip, c);
  CR_UNROLL
  for (int c = 0; c < n; c++)
    sums[c] = piece.first
        ? to[c]
        : (Wide){ { lost_by_sign (strip), lost_by_sign (strip) } };
  for (int i = piece.first; i < piece.end; i += 2, taps += 2 * step) {
    CR_UNROLL
    for (int c = 0; c < n; c++) {
      sums[c] =
          add_taps (sums[c], taps + (splits ? 2 * c + 1 : columns[c]) * LANES,
              step, weights + i, 2);
      if (splits) {
        Wide high =
            add_taps ((Wide){ 0 }, taps + 2 * c * LANES, step, weights + i, 2);

        EACH_HALF (h)
          sums[c].half[h] = add_wrapping (
              sums[c].half[h], (Ints) ((Words) high.half[h] << SPLIT_BITS));
      }
    }
  }
  CR_UNROLL
  for (int c = 0; c < n; c++)
    to[c] = sums[c];
}

CR_INLINE void
filter_along (int n, bool splits, Strip *strip, const CrWindow *windows,
    int count, Sums *sums)
{
  Cache *cache = &strip->cache;
  Span rest = span_of (windows, count);
  int done[GROUP] = { 0 };

  while (rest.first < rest.end) {
    if (slide (
            cache, rest.first, CR_MIN (rest.end, rest.first + cache->capacity)))
      cr_fill_strip (strip);
    rest.first = rest.end;
    for (int i = 0; i < count; i++) {
      const CrWindow *window = &windows[i];
      const int held = cache->kept.end - window->first;
      const Span piece = { done[i],
        held < window->count ? held & -2 : window->count };

      if (piece.first < piece.end) {
        add_piece (n, splits, strip, window, piece, sums->at[i]);
        done[i] = skip_gap (
            weights_of (strip->pass, window), window->count, piece.end);
      }
      if (done[i] < window->count)
        rest.first = CR_MIN (rest.first, window->first + done[i]);
    }
  }
}

static void
filter_premultiplied (
    Strip *strip, const CrWindow *windows, int count, Sums *sums)
{
  if (strip->pass->n_channels == 2)
    filter_along (2, true, strip, windows, count, sums);
  else if (strip->pass->n_channels == 3)
    filter_along (3, true, strip, windows, count, sums);
  else
    filter_along (4, true, strip, windows, count, sums);
}

/* Gives each window one vector of each channel, `pitch` after the last. */
CR_INLINE void
mix_strip (int n, bool splits, Strip *strips, const CrWindow *across, int count,
    uint16_t *const *to, intptr_t pitch)
{
  const Pass *pass = strips->pass;
  const int drop = CR_WEIGHT_BITS - CR_FINE_BITS +
      cr_scale_fraction_bits (&pass->plan.layer);
  Sums plain, weighted;

  for (int first = 0; first < count; first += GROUP) {
    const int size = CR_MIN (count - first, GROUP);
    bool has_weighted = false;

    filter_along (n, splits, &strips[0], across + first, size, &plain);
    for (int i = 0; i < size; i++) {
      Wide *fine = plain.at[i];

      CR_UNROLL
      for (int c = 0; c < n; c++) {
        EACH_HALF (h)
          fine[c].half[h] >>= drop;
      }
      if (n > 1 && pass->alpha >= 0 && any_needs_weighing (pass, fine)) {
        if (!has_weighted)
          filter_premultiplied (&strips[1], across + first, size, &weighted);
        has_weighted = true;
        unpremultiply (pass, weighted.at[i], fine);
      }
      CR_UNROLL
      for (int c = 0; c < n; c++)
        store (to[c] + (first + i) * pitch,
            working_values (
                &pass->channel[c], clamp_fine (&pass->channel[c], fine[c])));
    }
  }
}

/* The same for one channel that is neither split nor weighed, once the strip
 * holds all of its columns. Both roundings and the clamp then fold into one. */
static __attribute__ ((noinline)) void
mix_channel (const Strip *strip, int c, const CrWindow *across, int count,
    uint16_t *to, intptr_t pitch)
{
  const Pass *pass = strip->pass;
  const Channel *channel = &pass->channel[c];
  const uint8_t *tables = pass->tile->tables;
  const int to_fine = CR_WEIGHT_BITS - CR_FINE_BITS +
      cr_scale_fraction_bits (&pass->plan.layer);
  const Ints bias = lost_by_sign (strip) + (channel->rounding.bias << to_fine),
             drop = (Ints){ 0 } + to_fine + channel->rounding.drop;
  const Wide start = { { bias, bias } };
  const Halves most = splat (
      cr_working_value (&channel->rounding, channel->max << CR_FINE_BITS));
  const intptr_t step = (intptr_t) strip->step * LANES,
                 first = strip->cache.kept.first;
  const uint16_t *columns =
      (const uint16_t *) (strip->columns + column_of (strip, c));

  for (const CrWindow *window = across; window < across + count;
       window++, to += pitch) {
    const uint16_t *taps = columns + (window->first - first) * step;
    const int16_t *weights = CR_TABLE (const int16_t, tables, window->weights);
    const int pairs = (window->count + 1) >> 1;
    /* Halving is the commonest job, and its short loops repay unrolling. */
    const Wide sum = pairs == 2 ? add_taps (start, taps, step, weights, 4)
        : pairs == 4            ? add_taps (start, taps, step, weights, 8)
                     : add_taps (start, taps, step, weights, window->count);

    store (to, shift_and_clamp (sum, drop, most));
  }
}

static void
start_strip (Strip *strip, const Pass *pass, bool premultiplied,
    const CrWindow *down, int n_down, Span needed)
{
  strip->pass = pass;
  strip->down = down;
  strip->n_down = CR_MIN (n_down, LANES);
  strip->rows = span_of (down, strip->n_down);
  strip->premultiplied = premultiplied;
  strip->unpacks = premultiplied || pass->deep ||
      (pass->bytes != pass->plane_bytes &&
          strip->rows.end - strip->rows.first > COPY_BYTES / BATCH_BYTES) ||
      pass->source.plane.row_bytes < VECTOR_BYTES;
  strip->splits = strip->unpacks &&
      (premultiplied || pass->plan.filter >= CR_FILTER_BICUBIC);
  strip->step =
      strip->unpacks ? pass->n_channels << strip->splits : pass->bytes;
  strip->cache = (Cache){ .needed = needed,
    .capacity = KEPT_COLUMNS / strip->step & -LANES };
}

#define MIX_STRIP(n, ...) \
  (strips[0].splits ? mix_strip (n, true, __VA_ARGS__) \
                    : mix_strip (n, false, __VA_ARGS__))

void
cr_mix_scale (const Pass *pass)
{
  const Tile *tile = pass->tile;
  const bool transposed = tile->item->transposed;
  const Area area = tile->area;
  const CrWindow *across =
      CR_TABLE (const CrWindow, tile->tables, pass->axes[0].scale.windows) +
      (transposed ? area.y : area.x);
  const CrWindow *down =
      CR_TABLE (const CrWindow, tile->tables, pass->axes[1].scale.windows) +
      (transposed ? area.x : area.y);
  const int n_across = transposed ? area.height : area.width,
            n_down = transposed ? area.width : area.height;
  const intptr_t pitch = transposed ? TILE_WIDTH : LANES;
  const Span needed = span_of (across, n_across);
  _Alignas(CR_CACHE_LINE) uint16_t turned[CR_MAX_CHANNELS][TILE_WIDTH * LANES];
  Strip strips[2];

  for (int c = 0; !transposed && c < pass->n_channels; c++)
    clear_unused (
        turned[c] + n_across * LANES, (-n_across & (LANES - 1)) * VECTOR_BYTES);
  for (int i = 0; i < n_down; i += LANES) {
    uint16_t *to[CR_MAX_CHANNELS];

    for (int c = 0; c < CR_MAX_CHANNELS; c++)
      to[c] = transposed && c < pass->n_channels
          ? pass->channel[c].slot->at[0] + i
          : turned[c];
    start_strip (&strips[0], pass, false, down + i, n_down - i, needed);
    if (pass->alpha >= 0)
      start_strip (&strips[1], pass, true, down + i, n_down - i, needed);

    if (pass->alpha < 0 && !strips->splits &&
        needed.end - needed.first <= strips->cache.capacity) {
      strips->cache.kept = needed;
      cr_fill_strip (strips);
      for (int c = 0; c < pass->n_channels; c++)
        mix_channel (strips, c, across, n_across, to[c], pitch);
    } else if (pass->n_channels == 1) {
      MIX_STRIP (1, strips, across, n_across, to, pitch);
    } else if (pass->n_channels == 2) {
      MIX_STRIP (2, strips, across, n_across, to, pitch);
    } else if (pass->n_channels == 3) {
      MIX_STRIP (3, strips, across, n_across, to, pitch);
    } else {
      MIX_STRIP (4, strips, across, n_across, to, pitch);
    }

    for (int c = 0; !transposed && c < pass->n_channels; c++)
      cr_transpose_halves (turned[c], LANES, pass->channel[c].slot->at[i],
          TILE_WIDTH, LANES, n_across);
  }
}
