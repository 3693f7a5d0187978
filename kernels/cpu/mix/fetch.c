/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Nearest and bilinear at any angle. One plain load fetches all channels of a
 * row of a sample's taps, and a transposition then gives each channel its own
 * vector. The processor's instruction for scattered loads is slower. */
#include "cpu/mix/bilinear.h"

typedef struct
{
  const Subtile *subtile;
  Raster raster;
  Bytes pattern;
  int bytes;
} Fetcher;

/* Sorts a block of fetches into 16-bit fields: all of the first, and so on. A
 * field is one tap of a channel, or a pair if they are bytes. */
static Bytes
find_pattern (const Pass *pass, int fetch, int taps)
{
  const int samples = 16 / fetch, in_channel = pass->deep ? taps : 1;
  uint8_t pattern[16];

  memset (pattern, NO_BYTE, sizeof pattern);
  for (int field = 0; field < pass->n_channels * in_channel; field++) {
    const Channel *channel = &pass->channel[field / in_channel];
    int high =
        pass->deep || taps == 1 ? channel->high : channel->low + pass->bytes;

    for (int i = 0; i < samples; i++) {
      int start = i * fetch + field % in_channel * pass->bytes;

      pattern[2 * (field * samples + i)] = (uint8_t) (start + channel->low);
      pattern[2 * (field * samples + i) + 1] = (uint8_t) (start + high);
    }
  }
  return (Bytes) repeat (16, pattern);
}

static Fetcher
start_fetching (const Subtile *subtile, int fetch, int taps, Copy *copy)
{
  const Pass *pass = subtile->pass;
  Area extent = subtile->extent;

  extent.width += CR_CEIL_DIV (fetch, pass->bytes) - taps;
  return (Fetcher){ subtile, cr_read_extent (pass, extent, copy),
    find_pattern (pass, fetch, taps), pass->bytes };
}

/* Finds a row's offsets, and asks for its share of the next tile's source. */
CR_INLINE void
start_row (const Fetcher *fetcher, int y, Wide *offsets)
{
  const Subtile *subtile = fetcher->subtile;
  const int bytes = fetcher->bytes, stride = (int) fetcher->raster.stride;

  for (int x = 0; x < subtile->area.width; x += LANES) {
    Halves across = load (&subtile->places->along[0].at[y][x]) >> 8,
           down = load (&subtile->places->along[1].at[y][x]) >> 8;

    EACH_HALF (h)
      offsets[x / LANES].half[h] = stride == (int16_t) stride
          ? dot_pairs (zip (2, h, across, down), splat_pair (bytes, stride))
          : widen (h, down) * stride + widen (h, across) * bytes;
  }
  prefetch_share (subtile, y);
}

#define AT(i) (data + offsets[WIDE_INDEX (lane + (i))])

#if BLOCKS > 1
/* Two blocks of fetches of 4 or 8 bytes. A load that repeats them needs no
 * shuffle. */
CR_INLINE __m256i
fetch_two_blocks (
    int fetch, const uint8_t *data, const int32_t *offsets, int lane)
{
#define ONE(i) \
  (fetch == 4 ? _mm256_set1_epi32 ((int) cr_load (AT (i), 4)) \
              : _mm256_set1_epi64x ((int64_t) cr_load (AT (i), 8)))
#define BOTH(i) _mm256_blend_epi32 (ONE (i), ONE ((i) + 8), 0xf0)
  if (fetch == 8)
    return _mm256_blend_epi32 (BOTH (0), BOTH (1), 0xcc);
  return _mm256_blend_epi32 (_mm256_blend_epi32 (BOTH (0), BOTH (1), 0x22),
      _mm256_blend_epi32 (BOTH (2), BOTH (3), 0x88), 0xcc);
}
#endif

/* Each block takes 16 / `fetch` of its samples, from number `lane` on. */
CR_INLINE Halves
fetch_samples (int fetch, const uint8_t *data, const int32_t *offsets, int lane)
{
  if (fetch == 16) {
    const uint8_t *samples[BLOCKS];

    CR_UNROLL
    for (int i = 0; i < BLOCKS; i++)
      samples[i] = AT (8 * i);
    return repeat_each (16, samples);
  }
#if BLOCKS == 4
  return (Halves) _mm512_inserti64x4 (
      _mm512_castsi256_si512 (fetch_two_blocks (fetch, data, offsets, lane)),
      fetch_two_blocks (fetch, data, offsets, lane + 16), 1);
#elif BLOCKS == 2
  return (Halves) fetch_two_blocks (fetch, data, offsets, lane);
#else
  if (fetch == 8)
    return (Halves) (U64x2){ cr_load (AT (0), 8), cr_load (AT (1), 8) };
  return (Halves) (Words){ (uint32_t) cr_load (AT (0), 4),
    (uint32_t) cr_load (AT (1), 4), (uint32_t) cr_load (AT (2), 4),
    (uint32_t) cr_load (AT (3), 4) };
#endif
}

/* Gives fetch / 2 fields of the upper row, and of the lower one if asked. */
CR_INLINE void
fetch_fields (int fetch, const Fetcher *fetcher, const Wide *offsets,
    Halves *upper, Halves *lower)
{
  const Raster raster = fetcher->raster;

  CR_UNROLL
  for (int i = 0; i < fetch / 2; i++) {
    const int32_t *at = (const int32_t *) offsets;

    upper[i] = pick (fetch_samples (fetch, raster.data, at, i * 16 / fetch),
        fetcher->pattern);
    if (lower)
      lower[i] = pick (fetch_samples (fetch, raster.data + raster.stride, at,
                           i * 16 / fetch),
          fetcher->pattern);
  }
  transpose_blocks (fetch / 2, upper);
  if (lower)
    transpose_blocks (fetch / 2, lower);
}

CR_INLINE Halves
field_value (const Channel *channel, Halves field)
{
  return field >> channel->shift & (uint16_t) channel->max;
}

CR_INLINE void
mix_nearest (int fetch, const Subtile *subtile)
{
  const Pass *pass = subtile->pass;
  Copy copy;
  const Fetcher fetcher = start_fetching (subtile, fetch, 1, &copy);
  Wide offsets[TILE_WIDTH / LANES];

  for (int y = 0; y < subtile->area.height; y++) {
    start_row (&fetcher, y, offsets);
    for (int x = 0; x < subtile->area.width; x += LANES) {
      Halves fields[4];

      fetch_fields (fetch, &fetcher, &offsets[x / LANES], fields, NULL);
      CR_UNROLL
      for (int c = 0; c < fetch / 2; c++) {
        const Channel *channel = &pass->channel[c];
        Halves value;

        if (c == pass->n_channels)
          break;
        value = field_value (channel, fields[c]);
        if (channel->rounding.drop == CR_FINE_BITS && !subtile->before &&
            !subtile->after)
          store (subtile->to[c] + y * TILE_WIDTH + x, value);
        else
          emit (subtile, c, x, y,
              (Wide){ { widen (0, value) << CR_FINE_BITS,
                  widen (1, value) << CR_FINE_BITS } });
      }
    }
  }
}

void
cr_mix_nearest (const Subtile *subtile)
{
  if (subtile->pass->bytes <= 4 && subtile->pass->n_channels <= 2)
    mix_nearest (4, subtile);
  else
    mix_nearest (8, subtile);
}

/* mix_bytes and mix_deep each mix one vector. With `opaque`, they return false
 * instead if its alpha is not full. */
CR_INLINE bool
mix_bytes (int n, const Subtile *subtile, const Outlet *outlets, bool probes,
    int x, int y, const Halves *upper, const Halves *lower, bool opaque)
{
  const Weights weights = find_weights (subtile->places, x, y);

  if (n > 1 && subtile->pass->alpha >= 0) {
    Halves above = upper[n - 1], below = lower[n - 1],
           pairs[2 * CR_MAX_CHANNELS];

    if (any (opaque ? ~(above & below) : pairs_differ (above, below))) {
      CR_UNROLL
      for (int i = 0; i < 2 * n; i++)
        pairs[i] = i % 2 ? lower[i / 2] : upper[i / 2];
      if (opaque)
        return false;
      cr_weigh_pairs (subtile, x, y, pairs);
      return true;
    }
  }
  CR_UNROLL
  for (int c = 0; c < n; c++) {
    Wide sum = filter_bytes (outlets[c].bias, upper[c], lower[c], &weights);

    EACH_HALF (h)
      sum.half[h] = shift_down (sum.half[h], outlets[c].drop);
    if (probes)
      emit (subtile, c, x, y, sum);
    else
      store (subtile->to[c] + y * TILE_WIDTH + x,
          narrow (sum.half[0], sum.half[1]));
  }
  return true;
}

CR_INLINE bool
mix_deep (int n, const Subtile *subtile, int x, int y, const Halves *upper,
    const Halves *lower, bool opaque)
{
  const Pass *pass = subtile->pass;
  const Weights weights = find_weights (subtile->places, x, y);
  Halves taps[4 * CR_MAX_CHANNELS];

  CR_UNROLL
  for (int i = 0; i < 4 * n; i++)
    taps[i] = field_value (
        &pass->channel[i / 4], (i & 2 ? lower : upper)[i / 4 * 2 + i % 2]);
  if (n == 4 && pass->alpha >= 0) {
    const Halves *alphas = taps + 4 * pass->alpha;
    Halves first = opaque ? splat (pass->channel[pass->alpha].max) : alphas[0];

    if (any ((alphas[0] ^ first) | (alphas[1] ^ first) | (alphas[2] ^ first) |
            (alphas[3] ^ first))) {
      if (!opaque)
        cr_weigh_deep (subtile, x, y, taps);
      return !opaque;
    }
  }
  CR_UNROLL
  for (int c = 0; c < n; c++) {
    if (n == 4 && c == pass->n_channels)
      break;
    emit (subtile, c, x, y,
        (Wide){ { (Ints) (filter_halves (0, taps + 4 * c, &weights) >> 8),
            (Ints) (filter_halves (1, taps + 4 * c, &weights) >> 8) } });
  }
  return true;
}

CR_INLINE int
mix_bilinear (int fetch, int n, bool deep, const Subtile *shared, int first_row,
    bool opaque)
{
  const Subtile subtile = *shared;
  Copy copy;
  const Fetcher fetcher = start_fetching (shared, fetch, 2, &copy);
  const bool probes = subtile.before || subtile.after;
  Wide offsets[TILE_WIDTH / LANES];
  Outlet outlets[CR_MAX_CHANNELS];

  CR_UNROLL
  for (int c = 0; !deep && c < n; c++)
    outlets[c] = find_outlet (&subtile, c);
  for (int y = first_row; y < subtile.area.height; y++) {
    start_row (&fetcher, y, offsets);
    for (int x = 0; x < subtile.area.width; x += LANES) {
      Halves upper[8], lower[8];
      bool mixed;

      fetch_fields (
          fetch, &fetcher, &offsets[(unsigned) x / LANES], upper, lower);
      mixed = deep
          ? mix_deep (n, shared, x, y, upper, lower, opaque)
          : mix_bytes (n, shared, outlets, probes, x, y, upper, lower, opaque);
      if (!mixed)
        return y;
    }
  }
  return subtile.area.height;
}

int
cr_mix_bilinear (const Subtile *subtile, int first_row, bool opaque)
{
  const Pass *pass = subtile->pass;
  const int n = pass->n_channels, bytes = pass->bytes;

  if (pass->deep)
    return bytes == 2 ? mix_bilinear (4, 1, true, subtile, first_row, opaque)
        : bytes == 4 && n == 2 && pass->alpha < 0
        ? mix_bilinear (8, 2, true, subtile, first_row, opaque)
        : mix_bilinear (16, 4, true, subtile, first_row, opaque);
  if (bytes <= 2)
    return n == 1 ? mix_bilinear (4, 1, false, subtile, first_row, opaque)
                  : mix_bilinear (4, 2, false, subtile, first_row, opaque);
  return n == 1 ? mix_bilinear (8, 1, false, subtile, first_row, opaque)
      : n == 2  ? mix_bilinear (8, 2, false, subtile, first_row, opaque)
      : n == 3  ? mix_bilinear (8, 3, false, subtile, first_row, opaque)
                : mix_bilinear (8, 4, false, subtile, first_row, opaque);
}
