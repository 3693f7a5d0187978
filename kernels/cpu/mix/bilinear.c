/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The bilinear filter where alpha is uneven, as cr_weigh_fine defines it. */
#include "cpu/mix/bilinear.h"

#define TO_FLOATS(ints) __builtin_convertvector(ints, Floats)

/* weigh_bytes and weigh_deep give fine values. `alpha` is at least 1. */
CR_INLINE Ints
weigh_bytes (int half, const Halves *colors, const Halves *alphas, Words alpha,
    const Weights *weights)
{
  Halves products[4];
  Words sum;
  Floats estimate;

  CR_UNROLL
  for (int i = 0; i < 4; i++)
    products[i] = colors[i] * alphas[i];
  sum = filter_halves (half, products, weights);
  estimate =
      (2 * TO_FLOATS ((Ints) (sum >> 1)) + TO_FLOATS ((Ints) (sum & 1))) *
      ((1 << CR_FINE_BITS) / TO_FLOATS ((Ints) alpha));
  return exact_quotient (
      __builtin_convertvector(estimate + ESTIMATE_MARGIN, Ints),
      sum << CR_FINE_BITS, (Ints) alpha);
}

/* Doubles hold these sums exactly, and divide them exactly in two steps. */
CR_INLINE Ints
weigh_deep (int half, const Halves *colors, const Halves *alphas, Words alpha,
    const Weights *weights)
{
  const Ints x = widen (half, weights->x), y = widen (half, weights->y);
  const Doubles divisor = TO_DOUBLES ((Ints) (alpha ^ 1u << 31)) + 0x1p31;
  Doubles sum = { 0 };
  Ints whole;

  CR_UNROLL
  for (int i = 0; i < 4; i++)
    sum +=
        TO_DOUBLES ((i % 2 ? x : CR_WHOLE - x) * (i / 2 ? y : CR_WHOLE - y)) *
        TO_DOUBLES (widen (half, alphas[i])) *
        TO_DOUBLES (widen (half, colors[i]));
  whole = __builtin_convertvector(sum / divisor, Ints);
  sum = (sum - TO_DOUBLES (whole) * divisor) * (1 << CR_FINE_BITS);
  return whole << CR_FINE_BITS | __builtin_convertvector(sum / divisor, Ints);
}

CR_INLINE void
weigh (bool deep, const Subtile *subtile, int x, int y, const Halves *taps)
{
  const Pass *pass = subtile->pass;
  const Halves *alphas = taps + 4 * pass->alpha;
  const Weights weights = find_weights (subtile->places, x, y);
  Words alpha[2];
  Ints unseen[2];

  EACH_HALF (h) {
    alpha[h] = filter_halves (h, alphas, &weights);
    unseen[h] = alpha[h] == 0;
    alpha[h] -= (Words) unseen[h];
  }
  for (int c = 0; c < pass->n_channels; c++, taps += 4) {
    const bool plain =
        c == pass->alpha || any ((Halves) (unseen[0] | unseen[1]));
    Wide fine = { 0 };

    EACH_HALF (h) {
      if (c != pass->alpha)
        fine.half[h] = deep ? weigh_deep (h, taps, alphas, alpha[h], &weights)
                            : weigh_bytes (h, taps, alphas, alpha[h], &weights);
      if (plain)
        fine.half[h] |= (Ints) (filter_halves (h, taps, &weights) >> 8) &
            (unseen[h] | -(c == pass->alpha));
    }
    emit (subtile, c, x, y, fine);
  }
}

void
cr_weigh_deep (const Subtile *subtile, int x, int y, const Halves *taps)
{
  weigh (true, subtile, x, y, taps);
}

void
cr_weigh_pairs (const Subtile *subtile, int x, int y, const Halves *pairs)
{
  Halves taps[4 * CR_MAX_CHANNELS];

  for (int i = 0; i < 2 * subtile->pass->n_channels; i++) {
    taps[2 * i] = pairs[i] & 255;
    taps[2 * i + 1] = pairs[i] >> 8;
  }
  weigh (false, subtile, x, y, taps);
}
