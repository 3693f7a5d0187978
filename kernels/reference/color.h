/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The definition of CrOutput.color, which converts primaries and transfer. It
 * comes after the mixers, and before subsampling, formulas and background.
 *
 * Signals become light, light gets the output's primaries, and its 2.4th root
 * is an SDR signal but for the tone curve's gain. Each operation on floats is
 * spelled out, and no product is followed by a sum that a compiler could fuse.
 */
#pragma once

#include <math.h>
#include <string.h>

#include "core/curves.h"

#define CR_MANTISSA_BITS 23
#define CR_BITS_OF_ONE 0x3f800000

/* Adding this rounds a float to a whole number, which its low bits then hold.
 */
#define CR_ROUNDER 0x1p23f
#define CR_BITS_OF_ROUNDER 0x4b000000

/* From 1 to 2, ((A m + B) m + C) m + D is within 0.011% of m ^ (1 / 2.4). Both
 * ends are exact, so that octaves join. */
#define CR_ROOT_A 0.024851416f
#define CR_ROOT_B (-0.17881334f)
#define CR_ROOT_C 0.69731997f
#define CR_ROOT_D 0.45664196f

/* The exponent and first bits of mantissa of CrColorCurves.last[0]. */
#define CR_LAST_FIRST ((CR_EXPONENTS - 1 - CR_LAST_OCTAVES) << CR_LAST_BITS)

/* Clamps from +0 to 1, which a GPU does within the operation before. */
CR_INLINE float
cr_saturate (float value)
{
#ifdef __CUDA_ARCH__
  return __saturatef (value);
#else
  return value > 0 ? CR_MIN (value, 1) : 0;
#endif
}

CR_INLINE float
cr_weigh_three (const float *weights, const float *values, float offset)
{
  return cr_saturate (fmaf (weights[2], values[2],
      fmaf (weights[1], values[1], fmaf (weights[0], values[0], offset))));
}

/* nvcc would take two instructions for two constants. */
CR_INLINE int32_t
cr_mask_and_set (int32_t bits, int32_t kept, int32_t set)
{
#ifdef __CUDA_ARCH__
  asm("lop3.b32 %0, %0, %1, %2, 0xea;" : "+r"(bits) : "r"(kept), "r"(set));
  return bits;
#else
  return (bits & kept) | set;
#endif
}

/* The nearest whole number to a product that is not negative. */
CR_INLINE int
cr_round_product (float a, float b)
{
  return cr_bits_of (fmaf (a, b, CR_ROUNDER)) - CR_BITS_OF_ROUNDER;
}

CR_INLINE float
cr_on_segment (CrSegment segment, float x)
{
  return fmaf (segment.slope, x, segment.intercept);
}

CR_INLINE float
cr_light (const CrColorCurves *curves, float signal)
{
  /* cr_round_product, scaled down so that the rounder's bits leave a GPU's
   * address of 32 by themselves. */
  const int index =
      cr_bits_of (fmaf (signal, (CR_LIGHT_SEGMENTS - 1) * 0x1p-86f, 0x1p-63f)) -
      0x20000000;

  return cr_on_segment (curves->light[index], signal);
}

CR_INLINE float
cr_last_curve (const CrColorCurves *curves, float root)
{
  int index = cr_bits_of (root) >> (CR_MANTISSA_BITS - CR_LAST_BITS);

  return cr_on_segment (
      curves->last[cr_clamp_to (index - CR_LAST_FIRST, CR_LAST_SEGMENTS - 1)],
      root);
}

/* From 1 to 2. */
CR_INLINE float
cr_mantissa (float value)
{
  return cr_float_of (cr_mask_and_set (
      cr_bits_of (value), (1 << CR_MANTISSA_BITS) - 1, CR_BITS_OF_ONE));
}

/* Neighbouring exponents lie in different banks of a GPU's shared memory, so
 * the lookups of these two do not collide. */
CR_INLINE float
cr_root (const CrColorCurves *curves, float light)
{
  float m = cr_mantissa (light);

  return curves->root[cr_bits_of (light) >> CR_MANTISSA_BITS] *
      fmaf (fmaf (fmaf (CR_ROOT_A, m, CR_ROOT_B), m, CR_ROOT_C), m, CR_ROOT_D);
}

/* What HLG's display does to the roots of a pixel's light, or undoes. */
CR_INLINE float
cr_boost (const CrColorConversion *conversion, const CrColorCurves *curves,
    const float *light)
{
  const float *terms = conversion->boost;
  float luminance = cr_weigh_three (conversion->luminance, light, 0),
        m = cr_mantissa (luminance);

  return curves->boost[cr_bits_of (luminance) >> CR_MANTISSA_BITS] *
      fmaf (fmaf (terms[0], m, terms[1]), m, terms[2]);
}

/* The bits of 1 + value / 65536 are those of 1, plus the value times this. */
#define CR_INPUT_GAIN (1 << (CR_MANTISSA_BITS - 16))

CR_INLINE float
cr_color_input (int value)
{
  return cr_float_of (CR_BITS_OF_ONE + value * CR_INPUT_GAIN);
}

/* From the cr_color_input of a pixel's first three working values to full-range
 * R'G'B' of 16 bits. `kind` is the conversion's, and not CR_COLOR_KEPT. The two
 * values that grey lacks may be any from 0 to 65535. */
CR_INLINE void
cr_convert_color (CrColorKind kind, const CrColorConversion *conversion,
    const CrColorCurves *curves, const float *inputs, int *values)
{
  float light[3], root[3], boost = 1, gain = 65535;

  CR_UNROLL
  for (int i = 0; i < 3; i++)
    light[i] = cr_light (curves,
        cr_weigh_three (
            conversion->to_rgb[i], inputs, conversion->to_rgb[i][3]));
  CR_UNROLL
  for (int i = 0; i < 3; i++)
    root[i] = cr_root (curves, cr_weigh_three (conversion->gamut[i], light, 0));

  if (kind != CR_COLOR_TO_SDR)
    boost = cr_boost (conversion, curves, light);
  /* One gain for all three keeps the hue. */
  if (kind != CR_COLOR_TO_HDR)
    gain = boost *
        cr_last_curve (
            curves, boost * fmaxf (fmaxf (root[0], root[1]), root[2]));

  CR_UNROLL
  for (int i = 0; i < 3; i++) {
    float signal = kind == CR_COLOR_TO_HDR
        ? cr_last_curve (curves, boost * root[i])
        : root[i];
    int value = cr_round_product (signal, gain);

    values[i] = CR_MIN (value, 65535);
  }
}
