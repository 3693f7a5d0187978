/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The widest vectors of this instruction set, and the few operations on them
 * that C cannot spell. A vector is made of blocks of 16 bytes, and shuffles
 * stay within a block unless they say otherwise. */
#pragma once

#include "../vector.h"

#ifdef __aarch64__
#include <arm_neon.h>
#endif

#ifdef __AVX2__
#define BLOCKS 2
#define PAIRS(a, b) \
  { \
    a, b, a, b, a, b, a, b, a, b, a, b, a, b, a, b \
  }
#define X86(operation, a, b) _mm256_##operation ((__m256i) (a), (__m256i) (b))
#else
#define BLOCKS 1
#define PAIRS(a, b) \
  { \
    a, b, a, b, a, b, a, b \
  }
#define X86(operation, a, b) _mm_##operation ((__m128i) (a), (__m128i) (b))
#endif

#define VECTOR_BYTES (16 * BLOCKS)

/* The stages work on this many samples at once. */
#define LANES (8 * BLOCKS)
#define WHOLE_VECTORS(samples) (((samples) + LANES - 1) & -LANES)

typedef uint8_t Bytes __attribute__ ((vector_size (VECTOR_BYTES)));
typedef uint16_t Halves __attribute__ ((vector_size (VECTOR_BYTES)));
typedef int16_t Shorts __attribute__ ((vector_size (VECTOR_BYTES)));
typedef uint32_t Words __attribute__ ((vector_size (VECTOR_BYTES)));
typedef int32_t Ints __attribute__ ((vector_size (VECTOR_BYTES)));
typedef float Floats __attribute__ ((vector_size (VECTOR_BYTES)));

/* LANES numbers of 32 bits. Of each block's eight samples, half[0] has the
 * first four. */
typedef struct
{
  Ints half[2];
} Wide;

#define EACH_HALF(h) \
  CR_UNROLL \
  for (int h = 0; h < 2; h++)

/* The place of a sample in a Wide that is read as an array. */
#define WIDE_INDEX(lane) \
  ((lane) / 4 % 2 * (LANES / 2) + (lane) / 8 * 4 + (lane) % 4)

/* In a pattern for pick (), this gives zero. */
#define NO_BYTE 0x80

/* Moves an unsigned 16-bit value into the signed range, for dot_pairs (). */
#define SIGN 0x8000

#define SELECT(mask, a, b) (((mask) & (a)) | (~(mask) & (b)))

CR_INLINE Halves
load (const void *from)
{
  Halves vector;

  memcpy (&vector, from, sizeof vector);
  return vector;
}

CR_INLINE void
store (void *to, Halves vector)
{
  memcpy (to, &vector, sizeof vector);
}

CR_INLINE Halves
splat (int value)
{
  return (Halves){ 0 } + (uint16_t) value;
}

CR_INLINE Halves
splat_pair (int first, int second)
{
  return (Halves) ((Words){ 0 } + ((uint16_t) first | (uint32_t) second << 16));
}

/* In these, `last` serves the second block, if there is one. */
CR_INLINE Halves
load_blocks (const void *first, const void *last)
{
#ifdef __AVX2__
  return (Halves) _mm256_loadu2_m128i (last, first);
#else
  return load (first);
#endif
}

CR_INLINE U32x4
block_of (Halves vector, int block)
{
#ifdef __AVX2__
  return (U32x4) (block ? _mm256_extracti128_si256 ((__m256i) vector, 1)
                        : _mm256_castsi256_si128 ((__m256i) vector));
#else
  return (U32x4) vector;
#endif
}

/* Fills a vector with copies of 4 or 8 bytes. */
CR_INLINE Halves
repeat (int bytes, const void *from)
{
  typedef uint64_t Longs __attribute__ ((vector_size (VECTOR_BYTES)));
  uint64_t both;
  uint32_t word;

  if (bytes == 4) {
    memcpy (&word, from, sizeof word);
    return (Halves) ((Words){ 0 } + word);
  }
  memcpy (&both, from, sizeof both);
  return (Halves) ((Longs){ 0 } + both);
}

CR_INLINE Halves
repeat_in_blocks (int bytes, const void *first, const void *last)
{
#ifdef __AVX2__
  return (Halves) _mm256_blend_epi32 (
      (__m256i) repeat (bytes, first), (__m256i) repeat (bytes, last), 0xf0);
#else
  return repeat (bytes, first);
#endif
}

/* Interleaves the low or high halves of two blocks, in pieces of `bytes`. */
CR_INLINE Halves
zip (int bytes, bool high, Halves a, Halves b)
{
#ifdef __AVX2__
#define ZIP(bits) \
  (Halves) ( \
      high ? X86 (unpackhi_epi##bits, a, b) : X86 (unpacklo_epi##bits, a, b))
  return bytes == 1 ? ZIP (8)
      : bytes == 2  ? ZIP (16)
      : bytes == 4  ? ZIP (32)
                    : ZIP (64);
#undef ZIP
#else
  return (Halves) zip_16 (bytes, high, (U32x4) a, (U32x4) b);
#endif
}

/* Puts the low and high results of a zip into memory order, across blocks. */
CR_INLINE Halves
in_order (bool second, Halves low, Halves high)
{
#ifdef __AVX2__
  return (Halves) (second
          ? _mm256_permute2x128_si256 ((__m256i) low, (__m256i) high, 0x31)
          : _mm256_permute2x128_si256 ((__m256i) low, (__m256i) high, 0x20));
#else
  return second ? high : low;
#endif
}

/* The same for the result of narrowing two whole vectors. */
CR_INLINE Halves
narrowed_in_order (Halves vector)
{
#ifdef __AVX2__
  return (Halves) _mm256_permute4x64_epi64 ((__m256i) vector, 0xd8);
#else
  return vector;
#endif
}

/* Transposes `n` vectors, whose blocks hold `n` pieces each. */
CR_INLINE void
transpose_blocks (int n, Halves *rows)
{
  CR_UNROLL
  for (int round = 0; round < __builtin_ctz (n); round++) {
    Halves zipped[8];

    CR_UNROLL
    for (int i = 0; i < n; i++)
      zipped[i] = zip (16 / n, i % 2, rows[i / 2], rows[i / 2 + n / 2]);
    CR_UNROLL
    for (int i = 0; i < n; i++)
      rows[i] = zipped[i];
  }
}

#if defined(__SSSE3__) || defined(__aarch64__)
#define FAST_PICK true
#else
#define FAST_PICK false
#endif

/* Each byte of `pattern` names a byte of its block, or is NO_BYTE. */
CR_INLINE Halves
pick (Halves vector, Bytes pattern)
{
#if defined(__SSSE3__)
  return (Halves) X86 (shuffle_epi8, vector, pattern);
#elif defined(__aarch64__)
  return (Halves) vqtbl1q_u8 ((uint8x16_t) vector, (uint8x16_t) pattern);
#else
  uint8_t from[16], to[16];

  store (from, vector);
  for (int i = 0; i < 16; i++)
    to[i] = from[pattern[i] & 15];
  return load (to) & (Halves) (pattern < NO_BYTE);
#endif
}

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

/* SELECT, for a mask of whole bytes. */
CR_INLINE Halves
choose (Halves mask, Halves a, Halves b)
{
#ifdef __AVX2__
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

/* Reads LANES bytes. */
CR_INLINE Halves
load_bytes (const uint8_t *from)
{
#ifdef __AVX2__
  return (Halves) _mm256_cvtepu8_epi16 ((__m128i) load_16 (from));
#else
  return zip (1, false, repeat (8, from), (Halves){ 0 });
#endif
}

/* A block's even lanes, and then its odd ones. */
CR_INLINE Halves
unzip (Halves vector)
{
#if FAST_PICK
  static const uint8_t order[] = { 0, 1, 4, 5, 8, 9, 12, 13, 2, 3, 6, 7, 10, 11,
    14, 15 };

  return pick (vector, (Bytes) load_blocks (order, order));
#else
  EACH_HALF (round)
    vector = zip (2, false, vector, zip (8, true, vector, vector));
  return vector;
#endif
}

CR_INLINE Halves
reverse (Halves vector)
{
#ifdef __AVX2__
  return __builtin_shufflevector (
      vector, vector, 15, 14, 13, 12, 11, 10, 9, 8, 7, 6, 5, 4, 3, 2, 1, 0);
#else
  return __builtin_shufflevector (vector, vector, 7, 6, 5, 4, 3, 2, 1, 0);
#endif
}

CR_INLINE bool
any (Halves vector)
{
#ifdef __AVX2__
  return !_mm256_testz_si256 ((__m256i) vector, (__m256i) vector);
#else
  return (((U64x2) vector)[0] | ((U64x2) vector)[1]) != 0;
#endif
}

CR_INLINE Halves
lane_numbers (void)
{
  static const uint16_t numbers[] = { 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12,
    13, 14, 15 };

  return load (numbers);
}
