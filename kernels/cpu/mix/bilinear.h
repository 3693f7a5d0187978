/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The bilinear filter, once a vector's taps are at hand. */
#pragma once

#include "cpu/mix/subtile.h"
#include "cpu/mix/weigh.h"

typedef struct
{
  Halves x, y; /* the fractions */
  Halves pairs[2][2]; /* (CR_WHOLE - f, f), by axis and half */
  /* For taps that are bytes, `across` holds both weights in a byte each.
   * CR_WHOLE does not fit one, so there it is halved, and `down` is doubled. */
  Halves across, down[2];
} Weights;

CR_INLINE Weights
weights_for (Halves x, Halves y)
{
  const Halves whole = cr_constants.whole;
  Weights weights = { .x = x & cr_constants.low_byte,
    .y = y & cr_constants.low_byte };
  Halves upper = whole - weights.y, lower = weights.y;

  EACH_HALF (h) {
    weights.pairs[0][h] = zip (2, h, whole - weights.x, weights.x);
    weights.pairs[1][h] = zip (2, h, upper, lower);
  }
#ifdef __SSSE3__
  Halves exact = (Halves) (weights.x == 0);

  weights.across = weights.x * cr_constants.low_byte + whole + (exact << 7);
  upper += upper & exact;
  lower += lower & exact;
#endif
  EACH_HALF (h)
    weights.down[h] = zip (2, h, upper, lower);
  return weights;
}

CR_INLINE Weights
find_weights (const Places *places, intptr_t x, intptr_t y)
{
  return weights_for (
      load (&places->along[0].at[y][x]), load (&places->along[1].at[y][x]));
}

/* Filters pairs of bytes that are less 128 each. */
CR_INLINE Halves
filter_pairs (Halves pairs, const Weights *weights)
{
#ifdef __SSSE3__
  return (Halves) X86 (maddubs_epi16, weights->across, pairs);
#else
  Halves left = (Halves) ((Shorts) (pairs << 8) >> 8),
         right = (Halves) ((Shorts) pairs >> 8);

  return CR_LERP (left, right, weights->x);
#endif
}

/* Adds the sum over two rows of pairs of bytes, less SIGN << 8. */
CR_INLINE Wide
filter_bytes (Ints start, Halves upper, Halves lower, const Weights *weights)
{
  Wide sum;

  upper = filter_pairs (upper ^ cr_constants.byte_signs, weights);
  lower = filter_pairs (lower ^ cr_constants.byte_signs, weights);
  EACH_HALF (h)
    sum.half[h] = add_pairs (start, zip (2, h, upper, lower), weights->down[h]);
  return sum;
}

/* Rounds a channel's sums to working values, or with probes to fine ones. */
typedef struct
{
  Ints bias, drop;
} Outlet;

CR_INLINE Outlet
find_outlet (const Subtile *subtile, int c)
{
  const CrRounding rounding = subtile->before || subtile->after
      ? (CrRounding){ 0 }
      : subtile->pass->channel[c].rounding;

  return (Outlet){ (Ints){ 0 } + ((SIGN + rounding.bias) << 8),
    (Ints){ 0 } + (rounding.drop + 8) };
}

/* The whole sum over four taps of 16 bits, row by row. */
CR_INLINE Words
filter_halves (int half, const Halves *taps, const Weights *weights)
{
  Words rows[2];

  CR_UNROLL
  for (int j = 0; j < 2; j++)
    rows[j] = (Words) dot_pairs (
        zip (2, half, taps[2 * j] ^ SIGN, taps[2 * j + 1] ^ SIGN),
        weights->pairs[0][half]);
  return CR_LERP (rows[0], rows[1], (Words) widen (half, weights->y)) ^
      (uint32_t) SIGN << 16;
}

/* Nonzero where two rows of pairs hold more than one value. */
CR_INLINE Halves
pairs_differ (Halves upper, Halves lower)
{
  return (upper ^ lower) | (upper ^ upper >> 8) << 8;
}

#define cr_weigh_deep CR_FOR_ISA (cr_weigh_deep)
#define cr_weigh_pairs CR_FOR_ISA (cr_weigh_pairs)

/* bilinear.c: these emit the vector at (x, y) of a subtile, with uneven alpha.
 * Each channel has four taps, or two rows of pairs of bytes. */
void cr_weigh_deep (const Subtile *subtile, int x, int y, const Halves *taps);
void cr_weigh_pairs (const Subtile *subtile, int x, int y, const Halves *pairs);
