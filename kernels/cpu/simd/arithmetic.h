/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The arithmetic on vectors that C cannot spell, or that compilers miss. */
#pragma once

#include "cpu/simd/lanes.h"

/* The sums of neighbouring products, of signed numbers. */
CR_INLINE Ints
dot_pairs (Halves a, Halves b)
{
#if defined(__SSE2__)
  return (Ints) X86 (madd_epi16, a, b);
#elif defined(__aarch64__)
  int16x8_t p = (int16x8_t) a, q = (int16x8_t) b;

  return (Ints) vpaddq_s32 (
      vmull_s16 (vget_low_s16 (p), vget_low_s16 (q)), vmull_high_s16 (p, q));
#else
  return ((Ints) ((Words) a << 16) >> 16) * ((Ints) ((Words) b << 16) >> 16) +
      ((Ints) a >> 16) * ((Ints) b >> 16);
#endif
}

CR_INLINE Ints
add_wrapping (Ints a, Ints b)
{
  return (Ints) ((Words) a + (Words) b);
}

CR_INLINE Ints
add_pairs (Ints sum, Halves a, Halves b)
{
#if BLOCKS == 4
  return (Ints) _mm512_dpwssd_epi32 ((Native) sum, (Native) a, (Native) b);
#else
  return add_wrapping (sum, dot_pairs (a, b));
#endif
}

/* The high halves of the products. */
CR_INLINE Halves
multiply_high (Halves a, Halves b)
{
#if defined(__SSE2__)
  return (Halves) X86 (mulhi_epu16, a, b);
#elif defined(__aarch64__)
  uint16x8_t p = (uint16x8_t) a, q = (uint16x8_t) b;

  return (Halves) vuzp2q_u16 (
      (uint16x8_t) vmull_u16 (vget_low_u16 (p), vget_low_u16 (q)),
      (uint16x8_t) vmull_high_u16 (p, q));
#else
  return (Halves) ((((Words) a & 0xffff) * ((Words) b & 0xffff)) >> 16 |
      (((Words) a >> 16) * ((Words) b >> 16) & 0xffff0000));
#endif
}

/* Takes `amount` from `value` where a > b, as signed numbers. */
CR_INLINE Halves
reduce_where_greater (Halves value, Halves amount, Halves a, Halves b)
{
#if BLOCKS == 4
  return (Halves) _mm512_mask_sub_epi16 ((Native) value,
      X86 (cmpgt_epi16_mask, a, b), (Native) value, (Native) amount);
#else
  return value - (amount & (Halves) ((Shorts) a > (Shorts) b));
#endif
}

/* SELECT, for a mask of whole bytes. */
CR_INLINE Halves
choose (Halves mask, Halves a, Halves b)
{
#if BLOCKS == 2
  return (Halves) _mm256_blendv_epi8 ((__m256i) b, (__m256i) a, (__m256i) mask);
#else
  return SELECT (mask, a, b);
#endif
}

CR_INLINE Halves
min_halves (Halves a, Halves b)
{
#ifdef __SSE4_1__
  return (Halves) X86 (min_epu16, a, b);
#else
  return SELECT ((Halves) (a < b), a, b);
#endif
}

CR_INLINE Halves
max_halves (Halves a, Halves b)
{
#ifdef __SSE4_1__
  return (Halves) X86 (max_epu16, a, b);
#else
  return SELECT ((Halves) (a > b), a, b);
#endif
}

CR_INLINE Shorts
min_shorts (Shorts a, Shorts b)
{
#ifdef __SSE2__
  return (Shorts) X86 (min_epi16, a, b);
#else
  return SELECT (a < b, a, b);
#endif
}

CR_INLINE Shorts
max_shorts (Shorts a, Shorts b)
{
#ifdef __SSE2__
  return (Shorts) X86 (max_epi16, a, b);
#else
  return SELECT (a > b, a, b);
#endif
}

/* These two take numbers from 0 to 16383. */
CR_INLINE Shorts
distance_shorts (Shorts a, Shorts b)
{
#ifdef __SSE4_1__
  return (Shorts) X86_CALL (abs_epi16) ((Native) (a - b));
#else
  return max_shorts (a - b, b - a);
#endif
}

/* Rounded up. */
CR_INLINE Shorts
mean_shorts (Shorts a, Shorts b)
{
#ifdef __SSE2__
  return (Shorts) X86 (avg_epu16, a, b);
#else
  return (a + b + 1) >> 1;
#endif
}

/* All the counts are the same. */
CR_INLINE Ints
shift_down (Ints value, Ints counts)
{
#ifdef __AVX2__
  return (Ints) X86 (srav_epi32, value, counts);
#else
  return value >> counts[0];
#endif
}

CR_INLINE Ints
clamp_ints (Ints value, Ints max)
{
#ifdef __SSE4_1__
  return (Ints) X86 (max_epi32, X86 (min_epi32, value, max), (Ints){ 0 });
#else
  value = SELECT (value < max, value, max);
  return value & (value > 0);
#endif
}

CR_INLINE Ints
widen (int half, Halves vector)
{
  return (Ints) zip (2, half, vector, (Halves){ 0 });
}

/* The numbers must fit 16 signed bits. */
CR_INLINE Halves
narrow_signed (Ints low, Ints high)
{
#ifdef __SSE2__
  return (Halves) X86 (packs_epi32, low, high);
#else
  return (Halves) CR_SHUFFLE (U16x8, low, high, 0, 2, 4, 6, 8, 10, 12, 14);
#endif
}

/* Clamps to 16 unsigned bits. */
CR_INLINE Halves
narrow (Ints low, Ints high)
{
#if defined(__SSE4_1__)
  return (Halves) X86 (packus_epi32, low, high);
#elif defined(__SSE2__)
  return narrow_signed (low - SIGN, high - SIGN) ^ SIGN;
#elif defined(__aarch64__)
  return (Halves) vqmovun_high_s32 (
      vqmovun_s32 ((int32x4_t) low), (int32x4_t) high);
#else
  const Ints max = (Ints){ 0 } + UINT16_MAX;

  return narrow_signed (clamp_ints (low, max), clamp_ints (high, max));
#endif
}

/* sum >> shift, from 0 to `most`. */
CR_INLINE Halves
shift_and_clamp (Wide sum, Ints shift, Halves most)
{
  return min_halves (
      narrow (shift_down (sum.half[0], shift), shift_down (sum.half[1], shift)),
      most);
}

/* Two vectors of numbers below 256 as one of bytes, in memory order. */
CR_INLINE Halves
to_bytes (Halves first, Halves second)
{
#ifdef __SSE2__
  return narrowed_in_order ((Halves) X86 (packus_epi16, first, second));
#else
  return (Halves) CR_SHUFFLE (U8x16, first, second, 0, 2, 4, 6, 8, 10, 12, 14,
      16, 18, 20, 22, 24, 26, 28, 30);
#endif
}

CR_INLINE bool
any (Halves vector)
{
#if BLOCKS == 4
  return X86 (test_epi32_mask, vector, vector) != 0;
#elif BLOCKS == 2
  return !_mm256_testz_si256 ((__m256i) vector, (__m256i) vector);
#else
  return (((U64x2) vector)[0] | ((U64x2) vector)[1]) != 0;
#endif
}
