/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The compiler's vector types. Files that include this are built once for each
 * instruction set, which the build names in CR_ISA. */
#pragma once

#include "cpu/variants.h"

#include <string.h>

/* The first of these takes longer to compile than most stages. */
#if defined(__AVX2__)
#include <immintrin.h>
#elif defined(__SSE2__)
#include <smmintrin.h>
#endif

#define CR_JOIN(a, b) a##_##b
#define CR_NAME_FOR(name, isa) CR_JOIN (name, isa)
#define CR_FOR_ISA(name) CR_NAME_FOR (name, CR_ISA)

#define CR_CACHE_LINE 64

typedef uint8_t U8x16 __attribute__ ((vector_size (16)));
typedef uint16_t U16x8 __attribute__ ((vector_size (16)));
typedef uint32_t U32x4 __attribute__ ((vector_size (16)));
typedef uint64_t U64x2 __attribute__ ((vector_size (16)));

/* Shuffles `a` and `b` as lanes of `Type`. */
#define CR_SHUFFLE(Type, a, b, ...) \
  ((U32x4) __builtin_shufflevector ((Type) (a), (Type) (b), __VA_ARGS__))

CR_INLINE U32x4
zip_16 (int bytes, bool high, U32x4 a, U32x4 b)
{
  switch (bytes) {
    case 1:
      return high ? CR_SHUFFLE (U8x16, a, b, 8, 24, 9, 25, 10, 26, 11, 27, 12,
                        28, 13, 29, 14, 30, 15, 31)
                  : CR_SHUFFLE (U8x16, a, b, 0, 16, 1, 17, 2, 18, 3, 19, 4, 20,
                        5, 21, 6, 22, 7, 23);
    case 2:
      return high ? CR_SHUFFLE (U16x8, a, b, 4, 12, 5, 13, 6, 14, 7, 15)
                  : CR_SHUFFLE (U16x8, a, b, 0, 8, 1, 9, 2, 10, 3, 11);
    case 8:
      return high ? CR_SHUFFLE (U64x2, a, b, 1, 3)
                  : CR_SHUFFLE (U64x2, a, b, 0, 2);
    default:
      return high ? CR_SHUFFLE (U32x4, a, b, 2, 6, 3, 7)
                  : CR_SHUFFLE (U32x4, a, b, 0, 4, 1, 5);
  }
}

CR_INLINE U32x4
load_16 (const uint8_t *from)
{
  U32x4 vector;

  memcpy (&vector, from, sizeof vector);
  return vector;
}

CR_INLINE void
store_16 (uint8_t *to, U32x4 vector)
{
  memcpy (to, &vector, sizeof vector);
}

/* A plane that the second-level cache cannot hold gains nothing from being
 * written through it. A band of a frame counts by its own size. */
CR_INLINE bool
should_stream (const CrPlane *plane)
{
  return (int64_t) plane->row_bytes * plane->rows >= (int64_t) 384 * 1024;
}

/* Writes round the cache, which saves reading the line first. `to` is aligned
 * to 16 bytes. ARM cores notice such writes by themselves. */
CR_INLINE void
stream_16 (uint8_t *to, U32x4 vector)
{
#ifdef __SSE2__
  _mm_stream_si128 ((__m128i *) to, (__m128i) vector);
#else
  store_16 (to, vector);
#endif
}

/* The same for a copy to one whole cache line. */
CR_INLINE void
stream_line (uint8_t *to, const uint8_t *from)
{
#ifdef __AVX2__
  CR_UNROLL
  for (int i = 0; i < CR_CACHE_LINE; i += 32)
    _mm256_stream_si256 ((__m256i *) (to + i),
        _mm256_loadu_si256 ((const __m256i *) (from + i)));
#else
  CR_UNROLL
  for (int i = 0; i < CR_CACHE_LINE; i += 16)
    stream_16 (to + i, load_16 (from + i));
#endif
}

/* Streamed writes are not ordered before a later unlock without this. */
CR_INLINE void
finish_streaming (void)
{
#ifdef __SSE2__
  _mm_sfence ();
#endif
}

/* Asks for the cache lines of some bytes. They need not exist. */
CR_INLINE void
prefetch_run (uintptr_t first, intptr_t bytes)
{
  const uintptr_t end = first + bytes;
  uintptr_t at = first & -CR_CACHE_LINE;

  while (at + 3 * CR_CACHE_LINE < end) {
    CR_UNROLL
    for (int i = 0; i < 4; i++, at += CR_CACHE_LINE)
      __builtin_prefetch ((const void *) at, 0, 2);
  }
  for (; at < end; at += CR_CACHE_LINE)
    __builtin_prefetch ((const void *) at, 0, 2);
}
