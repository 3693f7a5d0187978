/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Weighing colour by alpha, as reference/weigh.h defines it. */
#pragma once

#include "cpu/mix/mix.h"

/* As wide as two vectors, so never passed by value. */
typedef double Doubles __attribute__ ((vector_size (2 * VECTOR_BYTES)));

#define TO_DOUBLES(ints) __builtin_convertvector(ints, Doubles)

/* Their whole parts, fit to be clamped from 0 to `most`. */
CR_INLINE Ints
truncate_within (const Doubles *values, int most)
{
  const Floats rough = __builtin_convertvector(*values, Floats);
  const Ints over = rough > 2.0f * (float) most, tame = (rough > 0) & ~over;

  return __builtin_convertvector(*values * TO_DOUBLES (tame & 1), Ints) |
      (over & most);
}

/* Lifts an estimated quotient above any rounding error, so that its whole part
 * is right or one too great. */
#define ESTIMATE_MARGIN 0.125f

/* Corrects such an estimate. The dividend may have wrapped round. */
CR_INLINE Ints
exact_quotient (Ints estimate, Words dividend, Ints divisor)
{
  return estimate +
      ((Ints) (dividend - (Words) estimate * (Words) divisor) < 0);
}

CR_INLINE Ints
needs_weighing (const Pass *pass, const Wide *fine, int half)
{
  Ints alpha = fine[pass->alpha].half[half];

  return (alpha > 0) &
      (alpha != pass->channel[pass->alpha].max << CR_FINE_BITS);
}

CR_INLINE bool
any_needs_weighing (const Pass *pass, const Wide *fine)
{
  return pass->alpha >= 0 &&
      any ((Halves) (needs_weighing (pass, fine, 0) |
          needs_weighing (pass, fine, 1)));
}

/* cr_unpremultiply, in the lanes that need it. */
CR_INLINE void
unpremultiply (const Pass *pass, const Wide *weighted, Wide *fine)
{
  const int whole = (pass->channel[!pass->alpha].max + 1) << CR_FINE_BITS;

  EACH_HALF (h) {
    Ints alpha = weighted[pass->alpha].half[h];
    Ints wanted = needs_weighing (pass, fine, h) & (alpha > 0);
    Doubles gain;

    alpha = SELECT (wanted, alpha, 1);
    gain = (double) whole / TO_DOUBLES (alpha);
    for (int c = 0; c < pass->n_channels; c++) {
      Ints color, estimate;

      if (c == pass->alpha)
        continue;
      color = clamp_ints (weighted[c].half[h], alpha);
      estimate = __builtin_convertvector(
          TO_DOUBLES (color) * gain + ESTIMATE_MARGIN, Ints);
      fine[c].half[h] = SELECT (wanted,
          exact_quotient (estimate, (Words) color * (uint32_t) whole, alpha),
          fine[c].half[h]);
    }
  }
}
