/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Lets one header serve as host C and as device code. */
#pragma once

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

#ifdef __CUDACC__
#define CR_INLINE static __host__ __device__ __forceinline__
#elif defined(__cplusplus)
#define CR_INLINE static inline
#else
#define CR_INLINE static inline __attribute__ ((always_inline))
#endif

/* Device code can use such a function in a template argument. */
#ifdef __cplusplus
#define CR_CONSTANT CR_INLINE constexpr
#else
#define CR_CONSTANT CR_INLINE
#endif

/* Initialises any struct. */
#ifdef __cplusplus
#define CR_ZEROS \
  { \
  }
#else
#define CR_ZEROS \
  { \
    0 \
  }
#endif

#if defined(__CUDACC__) || defined(__clang__)
#define CR_UNROLL _Pragma ("unroll")
#define CR_NO_UNROLL _Pragma ("unroll 1")
#elif defined(__cplusplus)
/* Device code that runs on the host, for tests, should compile quickly. */
#define CR_UNROLL
#define CR_NO_UNROLL
#else
#define CR_UNROLL _Pragma ("GCC unroll 16")
#define CR_NO_UNROLL _Pragma ("GCC unroll 1")
#endif

/* Only nvcc takes a template's constant there. */
#ifdef __CUDACC__
#define CR_PRAGMA(words) _Pragma (#words)
#define CR_UNROLL_BY(count) CR_PRAGMA (unroll (count))
#else
#define CR_UNROLL_BY(count)
#endif

#define CR_MIN(a, b) ((a) < (b) ? (a) : (b))
#define CR_MAX(a, b) ((a) > (b) ? (a) : (b))
#define CR_CLAMP(value, low, high) CR_MIN (CR_MAX (value, low), high)
#define CR_CEIL_DIV(a, b) (((a) + (b) -1) / (b))

CR_INLINE int32_t
cr_bits_of (float value)
{
  int32_t bits;

  memcpy (&bits, &value, sizeof bits);
  return bits;
}

CR_INLINE float
cr_float_of (uint32_t bits)
{
  float value;

  memcpy (&value, &bits, sizeof value);
  return value;
}

/* a * b + c. Left to itself, nvcc widens a factor before a loop, and then
 * multiplies in 64 bits within it. */
CR_INLINE int64_t
cr_wide_product (int32_t a, int32_t b, int64_t c)
{
#ifdef __CUDA_ARCH__
  asm("mad.wide.s32 %0, %1, %2, %0;" : "+l"(c) : "r"(a), "r"(b));
  return c;
#else
  return (int64_t) a * b + c;
#endif
}

/* CR_CLAMP from 0 to `high`, which is one instruction on Hopper. */
CR_INLINE int
cr_clamp_to (int value, int high)
{
#ifdef __CUDA_ARCH__
  return __vimin_s32_relu (value, high);
#else
  return CR_CLAMP (value, 0, high);
#endif
}

/* For a quotient below 2 ^ 25 and a dividend below 2 ^ 63. A GPU has no integer
 * division, and two steps in floats are several times quicker than nvcc's. */
CR_INLINE int
cr_quotient (uint64_t dividend, uint64_t divisor)
{
#ifdef __CUDA_ARCH__
  const float inverse = __fdividef (1, (float) divisor);
  int quotient = (int) ((float) dividend * inverse);

  quotient += __float2int_rn (
      (float) (int64_t) (dividend - quotient * divisor) * inverse);
  return quotient - ((int64_t) (dividend - quotient * divisor) < 0);
#else
  return (int) (dividend / divisor);
#endif
}
