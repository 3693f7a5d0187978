/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The general convolution, for the footprint mixer and for bicubic. Each
 * channel of up to 16 bits has pairs of its own, less SIGN. */
#include "cpu/mix/convolve.h"
#include "cpu/mix/weigh.h"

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

  for (intptr_t i = 0; i < size; i += LANES)
    store_zipped (2, pairs->at + i, load (from + i) ^ SIGN,
        load (from + i + pitch) ^ SIGN);
  clear_unused (pairs->at + size, SPILLED_PAIRS * sizeof *pairs->at);
}

/* Gives each channel two parts of its low sum and two of its high sum. A
 * column's sum has 31 bits, so its halves are weighed apart. */
CR_INLINE void
filter_samples (int columns, int rows, int n, const Filter *filter,
    const Samples *samples, Halves *restrict parts)
{
  const intptr_t pitch = filter->pitch, size = filter->size;

  CR_NO_UNROLL
  for (int c = 0; c < n; c++) {
    Ints sums = { 0 };

    for (intptr_t i = 0; i < columns; i += 4) {
      Ints column = { 0 };

      for (intptr_t j = 0; j < rows; j += 2) {
        intptr_t at = c * size + j * pitch + i;

        column += dot_pairs (
            load_blocks (samples->taps[0] + at, samples->taps[1] + at),
            weights_at (samples, 1, j, 2));
      }
      sums += dot_pairs (unzip ((Halves) column ^ cr_constants.low_signs),
          weights_at (samples, 0, i, 4));
    }
    parts[8 * c] = (Halves) sums;
  }
}

CR_INLINE void
filter_vector (int columns, int rows, int n, const Filter *filter,
    const uint32_t *pairs, intptr_t x, Sums *sums)
{
  /* What the two SIGNs took away. */
  const int bias = ((1 << cr_kernel_weight_bits (filter->kernels[1].taps)) + 1)
      << (cr_kernel_weight_bits (filter->kernels[0].taps) - 1);
  Halves parts[CR_MAX_CHANNELS * 8];

  CR_NO_UNROLL
  for (intptr_t i = 0; i < 8; i++) {
    const Samples samples = samples_at (filter, pairs, x + i);

    filter_samples (columns, rows, n, filter, &samples, parts + i);
  }
  for (int c = 0; c < n; c++) {
    EACH_HALF (h) {
      Halves four[4];

      CR_UNROLL
      for (int i = 0; i < 4; i++)
        four[i] = parts[8 * c + 4 * h + i];
      transpose_blocks (4, four);
      sums[c].low.half[h] = (Ints) four[0] + (Ints) four[1];
      sums[c].high.half[h] = (Ints) four[2] + (Ints) four[3] + bias;
    }
  }
}

/* The common sizes get loops of their own. */
CR_INLINE void
filter_sized (
    int n, const Filter *filter, const uint32_t *pairs, int x, Sums *sums)
{
  const int columns = filter->kernels[0].taps,
            rows = (filter->kernels[1].taps + 1) & -2;

  if (columns <= 4 && rows == 2)
    filter_vector (4, 2, n, filter, pairs, x, sums);
  else if (columns <= 4 && rows == 4)
    filter_vector (4, 4, n, filter, pairs, x, sums);
  else if (columns <= 4 && rows == 6)
    filter_vector (4, 6, n, filter, pairs, x, sums);
  else if (columns <= 4)
    filter_vector (4, rows, n, filter, pairs, x, sums);
  else if (columns <= 8 && rows == 6)
    filter_vector (8, 6, n, filter, pairs, x, sums);
  else
    filter_vector (columns, rows, n, filter, pairs, x, sums);
}

static void
filter_channels (
    int n, const Filter *filter, const uint32_t *pairs, int x, Sums *sums)
{
  if (n == 1)
    filter_sized (1, filter, pairs, x, sums);
  else
    filter_sized (n, filter, pairs, x, sums);
}

/* The sum >> bits, for 8 to 20. */
CR_INLINE Wide
shift_sums (const Sums *sums, int bits)
{
  const int first = CR_MIN (bits, 14);
  Wide result;

  EACH_HALF (h)
    result.half[h] = ((Ints) ((Words) sums->high.half[h] << (16 - first)) +
                         (sums->low.half[h] >> first)) >>
        (bits - first);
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
    Doubles divisor =
        SUMS_TO_DOUBLES (*alpha, h) * TO_DOUBLES (seen & 1) / whole +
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

bool
cr_convolve (const Subtile *subtile, const Kernel *kernels, bool plain)
{
  const Pass *pass = subtile->pass;
  const int n = pass->n_channels,
            bits = cr_footprint_bits (kernels[0].taps, kernels[1].taps);
  _Alignas(CR_CACHE_LINE) uint16_t values[MAX_CONVOLVED_VALUES];
  Area extent = subtile->extent;
  const intptr_t pitch = WHOLE_VECTORS (extent.width),
                 size = pitch * extent.height;
  Filter filter = { .kernels = { kernels[0], kernels[1] },
    .channels = 1,
    .pitch = pitch,
    .size = size };
  const Planes planes = { values, pitch, size };
  Pairs pairs, premultiplied;
  bool weighs, has_premultiplied = false;

  extent.width = (int) pitch;
  cr_unpack (pass, extent, false, &planes);
  weighs = pass->alpha >= 0 &&
      !(plain &&
          is_all (splat (values[pass->alpha * size]),
              values + pass->alpha * size, 2 * size));
  if (weighs && plain && pass->plan.layer.layout == CR_LAYOUT_4_IN_8)
    return false;
  pair_rows (&planes, n, &pairs);

  for (int y = 0; y < subtile->area.height; y++) {
    start_row (subtile, y, &filter);
    for (int x = 0; x < subtile->area.width; x += LANES) {
      Wide fine[CR_MAX_CHANNELS], weighted[CR_MAX_CHANNELS];
      Sums sums[CR_MAX_CHANNELS];

      filter_channels (n, &filter, pairs.at, x, sums);
      for (int c = 0; c < n; c++)
        fine[c] = shift_sums (&sums[c], bits - CR_FINE_BITS);
      if (plain ? weighs : any_needs_weighing (pass, fine)) {
        if (!has_premultiplied) {
          cr_premultiply (pass, extent.width, extent.height, &planes);
          pair_rows (&planes, n, &premultiplied);
          has_premultiplied = true;
        }
        filter_channels (n, &filter, premultiplied.at, x, sums);
        for (int c = 0; c < n; c++)
          weighted[c] = shift_sums (&sums[c], bits - CR_WEIGHTED_BITS);
        if (plain)
          weigh_plainly (pass, sums, fine);
        else
          unpremultiply (pass, weighted, fine);
      }
      for (int c = 0; c < n; c++)
        emit (subtile, c, x, y, clamp_fine (&pass->channel[c], fine[c]));
    }
  }
  return true;
}
