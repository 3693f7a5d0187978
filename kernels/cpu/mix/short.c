/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The convolution of bytes under short kernels, whose sums fit 32 bits. A
 * sample's `n` channels, padded to 1, 2 or 4, stay side by side, so that they
 * share the loads of its weights. */
#include "cpu/mix/convolve.h"

/* Returns false if the extent is not opaque. Its width fills whole vectors. */
static bool
pair_bytes (const Pass *pass, Area extent, const Filter *filter, Pairs *pairs)
{
  const intptr_t pitch = filter->pitch, n = filter->channels,
                 block_bytes = 8 / n * pass->bytes;
  Halves above[MAX_EXTENT_SIDE * CR_MAX_CHANNELS / LANES], least = splat (255);
  uint16_t order[8], alpha_lanes[8];
  uint32_t *to = pairs->at;
  Bytes pattern;
  Copy copy;
  Raster raster;

  for (int i = 0; i < 8; i++) {
    int c = CR_MIN (i & ((int) n - 1), pass->n_channels - 1);

    order[i] = (uint16_t) (NO_BYTE << 8 |
        ((i >> n / 2) * pass->bytes + pass->channel[c].low));
    alpha_lanes[i] = c == pass->alpha ? 255 : 0;
  }
  pattern = (Bytes) load_blocks (order, order);
  extent.width += (int) (15 - block_bytes) / pass->bytes + 1;
  raster = cr_read_extent (pass, extent, &copy);

  for (int y = 0; y < extent.height; y++) {
    const uint8_t *from = raster.data + y * raster.stride;

    for (intptr_t i = 0; i < pitch / LANES; i++, from += BLOCKS * block_bytes) {
      Halves values =
          pick (load_blocks (from, from + (BLOCKS - 1) * block_bytes), pattern);

      __builtin_prefetch (
          (const void *) ((uintptr_t) from + 4 * raster.stride));
      if (y > 0) {
        store_zipped (2, to, above[i], values);
        to += LANES;
      }
      above[i] = values;
      least &= values;
    }
  }
  clear_unused (to, SPILLED_PAIRS * sizeof *to);
  return !any (~least & load_blocks (alpha_lanes, alpha_lanes));
}

/* Filters `count` blocks of pairs down their columns, from pair `first` on. A
 * lone block is loaded for two samples at once, and more as whole vectors. */
CR_INLINE void
filter_down (int count, int rows, const Samples *samples, intptr_t first,
    intptr_t pitch, Ints *columns)
{
  Ints sums[BLOCKS][4] = { 0 };

  if (count == 1) {
    for (intptr_t j = 0; j < rows; j += CR_WEIGHT_RUN) {
      Halves four = weights_at (samples, 1, j, 4);

      four = zip (4, false, four, four);
      EACH_HALF (h) {
        intptr_t at = first + (j + 2 * h) * pitch;

        if (h == 0 || j + 2 < rows)
          sums[0][0] += dot_pairs (
              load_blocks (samples->taps[0] + at, samples->taps[1] + at),
              zip (8, h, four, four));
      }
    }
    columns[0] = sums[0][0];
    return;
  }

  for (intptr_t j = 0; j < rows; j += 2, first += pitch * 2) {
    CR_UNROLL
    for (int s = 0; s < BLOCKS; s++) {
      const Halves weights = repeat (4, samples->runs[1][s] + 2 * j);

      CR_UNROLL
      for (int i = 0; i < count; i += BLOCKS)
        sums[s][i] +=
            dot_pairs (load (samples->taps[s] + first + 4 * i), weights);
    }
  }
  CR_UNROLL
  for (int i = 0; i < count; i++)
    columns[i] = (Ints) in_order (i % BLOCKS, (Halves) sums[0][i & -BLOCKS],
        (Halves) sums[BLOCKS - 1][i & -BLOCKS]);
}

/* Adds up `width` columns, from a multiple of four on. */
CR_INLINE Ints
filter_strip (int n, int width, int rows, const Samples *samples,
    intptr_t column, intptr_t pitch)
{
  const int blocks = CR_CEIL_DIV (width * n, 4);
  Ints columns[4], sum = { 0 };

  filter_down (
      blocks == 3 ? 4 : blocks, rows, samples, column * n, pitch, columns);
  CR_UNROLL
  for (int i = 0; i < blocks; i++) {
    const Halves four = weights_at (samples, 0, column + i / n * 4, 4);
    Halves spread = (Halves) ((Ints) zip (2, false, four, four) >> 16);

    if (n > 1)
      spread = zip (4, i % n * 2 / n, spread, spread);
    if (n > 2)
      spread = zip (8, i % 2, spread, spread);
    sum += columns[i] * (Ints) spread;
  }
  return sum;
}

/* Each block holds one sample's sums: 4 / `n` partial ones for each channel. */
CR_INLINE Ints
filter_samples (
    int n, int columns, int rows, const Samples *samples, intptr_t pitch)
{
  Ints sum = { 0 };
  intptr_t i = 0;

  if (__builtin_constant_p (columns))
    return filter_strip (n, columns, rows, samples, 0, pitch);
  for (; n < 4 && i + 4 < columns; i += 8)
    sum += filter_strip (n, 8, rows, samples, i, pitch);
  for (; i < columns; i += 4)
    sum += filter_strip (n, 4, rows, samples, i, pitch);
  return sum;
}

/* From the sums of four samples to those of each channel. */
CR_INLINE void
collect (int n, Halves *four)
{
  if (n == 4) {
    transpose_blocks (4, four);
    return;
  }
  EACH_HALF (h)
    four[2 * h] =
        (Halves) ((Ints) zip (4, false, four[2 * h], four[2 * h + 1]) +
            (Ints) zip (4, true, four[2 * h], four[2 * h + 1]));
  four[1] = zip (8, true, four[0], four[2]);
  four[0] = zip (8, false, four[0], four[2]);
  if (n == 1)
    four[0] = (Halves) ((Ints) four[0] + (Ints) four[1]);
}

/* Gives the fine values of a row, by channel. */
CR_INLINE void
filter_row (int n, int columns, int rows, const Filter *restrict filter,
    const uint32_t *pairs, intptr_t width,
    Wide (*restrict fine)[CR_MAX_CHANNELS])
{
  CR_NO_UNROLL
  for (size_t k = 0; k < (size_t) width / (LANES / 2); k++) {
    const intptr_t x = (intptr_t) (k / 2 * LANES + k % 2 * 4);
    Halves four[4];

    CR_UNROLL
    for (int i = 0; i < 4; i++) {
      const Samples samples = samples_at (filter, pairs, x + i);

      four[i] =
          (Halves) filter_samples (n, columns, rows, &samples, filter->pitch);
    }
    collect (n, four);
    CR_UNROLL
    for (int c = 0; c < n; c++)
      fine[k / 2][c].half[k % 2] =
          (Ints) four[c] >> (2 * CR_SHORT_WEIGHT_BITS - CR_FINE_BITS);
  }
}

/* The common sizes get loops of their own. */
CR_INLINE void
filter_sized (int n, const Filter *filter, const uint32_t *pairs, int width,
    Wide (*fine)[CR_MAX_CHANNELS])
{
  const int columns = filter->kernels[0].taps, rows = filter->kernels[1].taps;

  if (n == 2 && columns == 2)
    filter_row (n, 2, rows, filter, pairs, width, fine);
  else if (n == 4 && columns == 3 && rows == 3)
    filter_row (n, 3, 4, filter, pairs, width, fine);
  else if (columns <= 4 && (rows == 3 || rows == 4))
    filter_row (n, 4, 4, filter, pairs, width, fine);
  else if (n < 4 && columns > 4 && columns <= 8 && (rows == 5 || rows == 6))
    filter_row (n, 8, 6, filter, pairs, width, fine);
  else
    filter_row (n, columns, rows, filter, pairs, width, fine);
}

static __attribute__ ((noinline)) void
filter_channels (const Filter *filter, const uint32_t *pairs, int width,
    Wide (*fine)[CR_MAX_CHANNELS])
{
  if (filter->channels == 1)
    filter_sized (1, filter, pairs, width, fine);
  else if (filter->channels == 2)
    filter_sized (2, filter, pairs, width, fine);
  else
    filter_sized (4, filter, pairs, width, fine);
}

CR_INLINE void
emit_row (const Subtile *subtile, int c, int y, Wide (*fine)[CR_MAX_CHANNELS])
{
  const Channel *channel = &subtile->pass->channel[c];
  const int width = subtile->area.width;
  const Ints bias = (Ints){ 0 } + channel->rounding.bias,
             drop = (Ints){ 0 } + channel->rounding.drop;
  const Halves top = splat (
      cr_working_value (&channel->rounding, channel->max << CR_FINE_BITS));
  uint16_t *to = subtile->to[c] + y * TILE_WIDTH;

  if (subtile->before || subtile->after) {
    for (int x = 0; x < width; x += LANES)
      emit (subtile, c, x, y, clamp_fine (channel, (*fine++)[c]));
    return;
  }
  for (int x = 0; x < width; x += LANES, fine++)
    store (to + x,
        shift_and_clamp (
            (Wide){ { (*fine)[c].half[0] + bias, (*fine)[c].half[1] + bias } },
            drop, top));
}

bool
cr_convolve_short (const Subtile *subtile, const Kernel *kernels)
{
  const Pass *pass = subtile->pass;
  const int n = padded_channels (pass);
  Area extent = subtile->extent;
  Filter filter = { .kernels = { kernels[0], kernels[1] },
    .channels = n,
    .pitch = WHOLE_VECTORS (extent.width * n) };
  Wide fine[TILE_WIDTH / LANES][CR_MAX_CHANNELS];
  Pairs pairs;

  extent.width = (int) filter.pitch / n;
  if (pass->deep || CR_MAX (kernels[0].taps, kernels[1].taps) > CR_SHORT_TAPS ||
      !pair_bytes (pass, extent, &filter, &pairs))
    return false;

  for (int y = 0; y < subtile->area.height; y++) {
    start_row (subtile, y, &filter);
    filter_channels (&filter, pairs.at, subtile->area.width, fine);
    for (int c = 0; c < pass->n_channels; c++)
      emit_row (subtile, c, y, fine);
  }
  return true;
}
