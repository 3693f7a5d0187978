/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The bilinear filter where alpha is uneven, as cr_filter_fine defines it. */
#include "bilinear.h"

#define TO_FLOATS(ints) __builtin_convertvector (ints, Floats)

CR_INLINE Ints
weigh_bytes (int half, const Halves *colors, const Halves *alphas, Ints alpha,
    const Weights *weights)
{
  Halves products[4];
  Words sum;

  CR_UNROLL
  for (int i = 0; i < 4; i++)
    products[i] = colors[i] * alphas[i];
  sum = filter_halves (half, products, weights) + (Words) (alpha >> 1);
  return exact_quotient (
      __builtin_convertvector (
          TO_FLOATS ((Ints) (sum >> 1)) * (2 / TO_FLOATS (alpha)) +
              TO_FLOATS ((Ints) (sum & 1)) * (1 / TO_FLOATS (alpha)) +
              (float) ESTIMATE_MARGIN,
          Ints),
      sum, alpha);
}

/* Doubles hold these sums exactly. */
CR_INLINE Ints
weigh_deep (int half, const Halves *colors, const Halves *alphas, Ints unseen,
    const Weights *weights)
{
  const Ints x = widen (half, weights->x), y = widen (half, weights->y);
  Doubles sum = { 0 }, alpha = TO_DOUBLES (unseen & 1);

  CR_UNROLL
  for (int i = 0; i < 4; i++) {
    Doubles weight =
        TO_DOUBLES ((i % 2 ? x : CR_WHOLE - x) * (i / 2 ? y : CR_WHOLE - y)) *
        TO_DOUBLES (widen (half, alphas[i]));

    alpha += weight;
    sum += weight * TO_DOUBLES (widen (half, colors[i]));
  }
  return __builtin_convertvector (sum / alpha + 0.5, Ints);
}

CR_INLINE void
weigh (bool deep, const Part *part, int x, int y, const Halves *taps)
{
  const Pass *pass = part->pass;
  const Halves *alphas = taps + 4 * pass->alpha;
  const Halves even = (Halves) (((alphas[0] ^ alphas[1]) |
                                    (alphas[0] ^ alphas[2]) |
                                    (alphas[0] ^ alphas[3])) == 0);
  const Weights weights = find_weights (load (&part->places->along[0].at[y][x]),
      load (&part->places->along[1].at[y][x]));
  Words alpha[2];
  Ints unseen[2];

  EACH_HALF (h) {
    alpha[h] = filter_halves (h, alphas, &weights);
    unseen[h] = alpha[h] == 0;
  }
  for (int c = 0; c < pass->n_channels; c++, taps += 4) {
    Wide fine;

    EACH_HALF (h) {
      Ints plain = (Ints) (filter_halves (h, taps, &weights) >> 8), weighed;

      fine.half[h] = plain;
      if (c == pass->alpha)
        continue;
      weighed = deep ? weigh_deep (h, taps, alphas, unseen[h], &weights)
                     : weigh_bytes (h, taps, alphas,
                           (Ints) alpha[h] - unseen[h], &weights);
      weighed = SELECT (unseen[h], CR_ROUND_FINE (plain), weighed);
      fine.half[h] = SELECT (
          (Ints) zip (2, h, even, even), plain, weighed << CR_FINE_BITS);
    }
    emit (part, c, x, y, fine);
  }
}

void
cr_weigh_taps (const Part *part, int x, int y, const Halves *taps)
{
  weigh (true, part, x, y, taps);
}

void
cr_weigh_pairs (const Part *part, int x, int y, const Halves *pairs)
{
  Halves taps[4 * CR_MAX_CHANNELS];

  for (int i = 0; i < 2 * part->pass->n_channels; i++) {
    taps[2 * i] = pairs[i] & 255;
    taps[2 * i + 1] = pairs[i] >> 8;
  }
  weigh (false, part, x, y, taps);
}
