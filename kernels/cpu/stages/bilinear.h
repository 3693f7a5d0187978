/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The bilinear filter, once a vector's taps are at hand. */
#pragma once

#include "free.h"
#include "weigh.h"

typedef struct
{
  Halves x, y; /* the fractions */
  Halves pairs[2][2]; /* (CR_WHOLE - f, f), by axis and half */
  Halves byte_pairs; /* the same for x in bytes, if its fraction is not 0 */
} Weights;

CR_INLINE Weights
weights_for (Halves x, Halves y)
{
  Weights weights = { .x = x & 255, .y = y & 255 };

  EACH_HALF (h) {
    weights.pairs[0][h] = zip (2, h, CR_WHOLE - weights.x, weights.x);
    weights.pairs[1][h] = zip (2, h, CR_WHOLE - weights.y, weights.y);
  }
  weights.byte_pairs =
      (weights.x - (Halves) (weights.x == 0)) * 255 + CR_WHOLE;
  return weights;
}

CR_INLINE Weights
find_weights (const Places *places, int x, int y)
{
  return weights_for (
      load (&places->along[0].at[y][x]), load (&places->along[1].at[y][x]));
}

/* Filters pairs of bytes, less SIGN. Where the fraction is 0, both must be the
 * left tap, since no byte can hold its weight. */
CR_INLINE Halves
filter_pairs (Halves pairs, const Weights *weights)
{
#ifdef __SSSE3__
  return (Halves) X86 (maddubs_epi16, weights->byte_pairs, pairs ^ 0x8080);
#else
  Halves left = pairs & 255, right = pairs >> 8;

  return CR_LERP (left, right, weights->x) ^ SIGN;
#endif
}

/* The sum over two rows of such pairs, less SIGN << 8. */
CR_INLINE Wide
filter_bytes (Halves upper, Halves lower, const Weights *weights)
{
  Wide sum;

  upper = filter_pairs (upper, weights);
  lower = filter_pairs (lower, weights);
  EACH_HALF (h)
    sum.half[h] = dot_pairs (zip (2, h, upper, lower), weights->pairs[1][h]);
  return sum;
}

CR_INLINE Wide
fine_of_bytes (Wide sum)
{
  EACH_HALF (h)
    sum.half[h] = (sum.half[h] >> 8) + SIGN;
  return sum;
}

/* Where a channel goes if it has one probe and needs no weighing. */
typedef struct
{
  uint16_t *to;
  int bias, drop;
} Outlet;

CR_INLINE void
find_outlets (int n, const Part *part, Outlet *outlets)
{
  CR_UNROLL
  for (int c = 0; c < n; c++) {
    const CrRounding *rounding = &part->pass->channel[c].rounding;

    outlets[c] = (Outlet){ part->to[c], (SIGN + rounding->bias) << 8,
      rounding->drop + 8 };
  }
}

CR_INLINE void
let_out (const Outlet *outlet, int x, int y, Wide sum)
{
  store (outlet->to + y * TILE_WIDTH + x,
      narrow ((sum.half[0] + outlet->bias) >> outlet->drop,
          (sum.half[1] + outlet->bias) >> outlet->drop));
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

/* bilinear.c: these emit the vector at (x, y) of a part, with uneven alpha.
 * Each channel has four taps, or two rows of pairs of bytes. */
void cr_weigh_deep (const Part *part, int x, int y, const Halves *taps);
void cr_weigh_pairs (const Part *part, int x, int y, const Halves *pairs);
