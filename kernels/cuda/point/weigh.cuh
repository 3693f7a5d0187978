/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* cr_weigh_fine for bilinear bytes, where 32 bits are enough. */
#pragma once

#include <math.h>

#include "cuda/common/words.cuh"
#include "reference/sample.h"

/* Within 1 ulp, and without a division's care for denormals. */
CR_DEVICE float
reciprocal (float value)
{
#ifdef __CUDA_ARCH__
  asm("rcp.approx.ftz.f32 %0, %0;" : "+f"(value));
  return value;
#else
  return 1 / value;
#endif
}

/* Gives every channel's fine value. `taps` go row by row, and alpha is their
 * last byte unless it leads. */
template <int CHANNELS>
CR_DEVICE void
weigh_bytes (const uint32_t (&taps)[4], bool alpha_leads, uint32_t fx,
    uint32_t fy, int (&fine)[CHANNELS])
{
  constexpr int COLORS = CHANNELS - 1;
  /* Added to a quotient, this rounds it to 256ths in a float's low bits. */
  constexpr float ROUNDER = 0x1p15f;
  const int alpha_byte = alpha_leads ? 0 : COLORS;
  const uint32_t heights[2] = { CR_WHOLE - fy, fy };
  uint32_t weights[2], alpha = 0, colors[COLORS] = {};
  int weighed[COLORS];

  CR_UNROLL
  for (int j = 0; j < 2; j++) {
    weights[j] =
        __byte_perm (taps[2 * j], 0, 0x4440 + alpha_byte) * (CR_WHOLE - fx) +
        __byte_perm (taps[2 * j + 1], 0, 0x4044 + 256 * alpha_byte) * fx;
    alpha += heights[j] * dot_2<false, false> (weights[j], 0x0101, 0);
  }

  /* Taps that are all clear count alike. */
  const uint32_t total = alpha ? alpha : CR_WHOLE * CR_WHOLE;
  const float inverse = reciprocal ((float) total);

  CR_UNROLL
  for (int j = 0; j < 2; j++) {
    const uint32_t own = alpha ? weights[j] : CR_WHOLE + 0xffff * fx;

    CR_UNROLL
    for (int c = 0; c < COLORS; c += 2) {
      const uint32_t pairs = __byte_perm (taps[2 * j], taps[2 * j + 1],
          pairing (c + alpha_leads, CR_MIN (c + 1, COLORS - 1) + alpha_leads));

      colors[c] += heights[j] * dot_2<false, false> (own, pairs, 0);
      if (c + 1 < COLORS)
        colors[c + 1] += heights[j] * dot_2<false, true> (own, pairs, 0);
    }
  }
  CR_UNROLL
  for (int c = 0; c < COLORS; c++) {
    /* The quotient, or one more. */
    const uint32_t at_most =
        cr_bits_of (fmaf ((float) colors[c], inverse, ROUNDER)) & 0xffff;

    weighed[c] = (int) at_most +
        ((int32_t) ((colors[c] << CR_FINE_BITS) - at_most * total) >> 31);
  }
  CR_UNROLL
  for (int c = 0; c < CHANNELS; c++) {
    const int own = (int) (alpha >> CR_FINE_BITS);

    fine[c] = alpha_leads ? (c ? weighed[CR_MAX (c - 1, 0)] : own)
                          : (c < COLORS ? weighed[c % COLORS] : own);
  }
}
