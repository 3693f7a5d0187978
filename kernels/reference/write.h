/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The definition of the writer: from a sample's working values, through the
 * colour matrix and over the background, to codes, samples and floats. */
#pragma once

#include <math.h>
#include <string.h>

#include "reference/sample.h"

/* `own` is the component's own working value, and a, b and c the grid's first
 * three. Those that its formula does not read may hold anything. */
CR_INLINE int
cr_component_code (const CrComponent *component, int own, int a, int b, int c)
{
  const int32_t *w = component->weights;
  /* Unsigned, since a tile at an edge also converts values that it drops. */
  uint32_t sum = (uint32_t) component->offset;

  if (component->formula == CR_FORMULA_SAME)
    return own;
  sum += component->formula == CR_FORMULA_MIXED
      ? (uint32_t) w[0] * a + (uint32_t) w[1] * b + (uint32_t) w[2] * c
      : (uint32_t) w[0] * own;
  return cr_clamp_to ((int32_t) sum >> component->shift, component->max);
}

/* A code over its background. If it `weighs`, each counts by its alpha. */
CR_INLINE int
cr_cover_code (int code, int background, int coverage, bool weighs, int alpha,
    int background_alpha)
{
  uint32_t above = coverage, below = CR_WHOLE - coverage;
  uint64_t seen = above * (uint64_t) alpha,
           behind = below * (uint64_t) background_alpha;

  if (coverage == 0 || coverage == CR_WHOLE)
    return coverage ? code : background;
  if (weighs && alpha != background_alpha)
    return cr_quotient (
        seen * code + behind * background + (seen + behind) / 2, seen + behind);
  return (int) CR_ROUND_FINE (above * code + below * background);
}

/* The code of component `index`, from the four working values of a grid. */
CR_INLINE int
cr_output_code (
    const CrOutput *output, int index, const int *values, int coverage)
{
  const CrComponent *component = &output->component[index],
                    *alpha = &output->component[CR_ALPHA];
  int own = index < 2 ? (index ? values[1] : values[0])
                      : (index == 2 ? values[2] : values[3]);

  return cr_cover_code (
      cr_component_code (component, own, values[0], values[1], values[2]),
      component->background, coverage, output->weighs && index != CR_ALPHA,
      cr_component_code (alpha, values[CR_ALPHA], 0, 0, 0), alpha->background);
}

/* Spelled out as fused operations, which leave a compiler no choice that could
 * change a bit. */
CR_INLINE float
cr_normalize (const CrNormalization *normalization, int code)
{
  float value = (float) code;

  return fmaf (value, normalization->gain,
      fmaf (value, normalization->gain_rest, normalization->bias));
}

/* The bits of the nearest float16, with ties to even. */
CR_INLINE uint32_t
cr_half_bits (float value)
{
#ifdef __CUDA_ARCH__
  uint16_t half;

  asm("cvt.rn.f16.f32 %0, %1;" : "=h"(half) : "f"(value));
  return half;
#else
  float size = fabsf (value);
  uint32_t bits, sign = signbit (value) ? 0x8000 : 0;

  if (size >= 65520)
    return sign | 0x7c00;
  if (size < 0x1p-14f)
    return sign | (uint32_t) lrintf (size * 0x1p24f);
  memcpy (&bits, &size, sizeof bits);
  return sign | (bits - (112u << 23) + 0xfff + (bits >> 13 & 1)) >> 13;
#endif
}

/* What is stored for one code of a tensor of floats. */
CR_INLINE uint32_t
cr_float_bits (const CrOutput *output, int component, int code)
{
  float value = cr_normalize (&output->normalization[component], code);
  uint32_t bits;

  if (output->store == CR_STORE_FLOAT16)
    return cr_half_bits (value);
  memcpy (&bits, &value, sizeof bits);
  return bits;
}
