/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* An array's values: their bits, the floats that they are mixed as, and the
 * filters' shapes. Every float operation is spelled out and correctly rounded,
 * so that no compiler or processor can change a bit. */
#pragma once

#include "reference/write.h"

#if defined(__F16C__) && !defined(__cplusplus)
#include <immintrin.h>
#define CR_HAVE_F16C
#endif

/* Processors differ in the NaN that they make, so each becomes a GPU's. */
#define CR_NAN_32 0x7fffffffu
#define CR_NAN_16 0x7fffu

/* nvcc would fuse a plain product with the next sum. */
CR_INLINE float
cr_times (float a, float b)
{
#ifdef __CUDA_ARCH__
  return __fmul_rn (a, b);
#else
  return a * b;
#endif
}

CR_INLINE float
cr_saturate (float value)
{
#ifdef __CUDA_ARCH__
  return __saturatef (value);
#else
  return CR_CLAMP (value, 0, 1);
#endif
}

/* Unlike a + (b - a) * share, it cannot overflow on the way. */
CR_INLINE float
cr_blend (float a, float b, float share)
{
  return fmaf (b, share, cr_times (a, 1 - share));
}

/* The top 23 bits of a 32.32 number's fraction. */
CR_INLINE float
cr_float_fraction (int64_t number)
{
  return cr_float_of ((uint32_t) number >> 9 | 0x3f800000) - 1;
}

CR_INLINE uint32_t
cr_load_bits (CrType type, const uint8_t *address)
{
#ifdef __CUDA_ARCH__
  return type == CR_UINT8  ? __ldca (address)
      : type == CR_FLOAT32 ? __ldca ((const uint32_t *) address)
                           : __ldca ((const uint16_t *) address);
#else
  uint32_t word;
  uint16_t half;

  if (type == CR_FLOAT32) {
    memcpy (&word, address, sizeof word);
    return word;
  }
  if (type == CR_UINT8)
    return *address;
  memcpy (&half, address, sizeof half);
  return half;
#endif
}

CR_INLINE void
cr_store_bits (CrType type, uint8_t *address, uint32_t bits)
{
#ifdef __CUDA_ARCH__
  if (type == CR_FLOAT32)
    *(uint32_t *) address = bits;
  else if (type == CR_UINT8)
    *address = (uint8_t) bits;
  else
    *(uint16_t *) address = (uint16_t) bits;
#else
  const uint16_t half = (uint16_t) bits;

  if (type == CR_FLOAT32)
    memcpy (address, &bits, sizeof bits);
  else if (type == CR_UINT8)
    *address = (uint8_t) bits;
  else
    memcpy (address, &half, sizeof half);
#endif
}

CR_INLINE float
cr_float_of_half (uint32_t half)
{
#ifdef __CUDA_ARCH__
  float value;

  asm("cvt.f32.f16 %0, %1;" : "=f"(value) : "h"((uint16_t) half));
  return value;
#elif defined(CR_HAVE_F16C)
  return _cvtsh_ss ((uint16_t) half);
#else
  const uint32_t bits = (half & 0x8000) << 16 | (half & 0x7fff) << 13;

  return (half & 0x7c00) == 0x7c00 ? cr_float_of (bits | 0x7f800000)
                                   : cr_float_of (bits) * 0x1p112f;
#endif
}

CR_INLINE float
cr_value_of (CrType type, uint32_t bits)
{
  return type == CR_FLOAT32 ? cr_float_of (bits)
      : type == CR_FLOAT16  ? cr_float_of_half (bits)
                            : (float) (int) bits;
}

/* An integer is the nearest within its range. */
CR_INLINE uint32_t
cr_bits_in_type (CrType type, float value)
{
  uint32_t bits;

  if (!cr_type_is_float (type))
    return (uint32_t) cr_clamp_to (
        /* NOLINTNEXTLINE: what is negative is clamped */
        (int) (value + 0.5f), type == CR_UINT8 ? 255 : 65535);
#ifndef __CUDA_ARCH__
  if (isnan (value))
    return type == CR_FLOAT32 ? CR_NAN_32 : CR_NAN_16;
#endif
  if (type == CR_FLOAT16)
#ifdef CR_HAVE_F16C
    return _cvtss_sh (value, _MM_FROUND_TO_NEAREST_INT);
#else
    return cr_half_bits (value);
#endif
  memcpy (&bits, &value, sizeof bits);
  return bits;
}

/* Three lobes, by the identity that cr_lanczos uses. */
CR_INLINE float
cr_float_lanczos (float x)
{
  const float series[] = { 2.5312174e-7f, -6.9758737e-6f, 1.4842879e-4f,
    -2.3460810e-3f, 0.026147848f, -0.19075182f, 0.81174243f, -1.6449341f, 1 };
  const float square = cr_times (cr_times (x, x), 1.0f / 9);
  float s = series[0];

  CR_UNROLL
  for (int i = 1; i < 9; i++)
    s = fmaf (s, square, series[i]);
  s = cr_times (s, s);
  return cr_times (s, fmaf (-13.159472535f, cr_times (s, square), 1));
}

/* `x` is a tap's distance over the stretch, within the filter's reach. */
CR_INLINE float
cr_float_shape (CrFilter filter, float x)
{
  if (filter == CR_FILTER_BILINEAR)
    return 1 - x;
  if (filter == CR_FILTER_LANCZOS)
    return cr_float_lanczos (x);
  return cr_times (1 - x,
      x < 1 ? fmaf (fmaf (-1.5f, x, 1), x, 1)
            : cr_times (2 - x, fmaf (-0.5f, x, 1)));
}
