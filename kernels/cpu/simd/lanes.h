/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The widest vectors of this instruction set, and the ways to move
 * their lanes. A vector is made of blocks of 16 bytes, and shuffles
 * stay within a block unless they say otherwise. */
#pragma once

#include "cpu/simd/vector.h"

#ifdef __aarch64__
#include <arm_neon.h>
#endif

#if defined(__AVX512VBMI__)
#define BLOCKS 4
#define IN_BLOCKS(...) __VA_ARGS__, __VA_ARGS__, __VA_ARGS__, __VA_ARGS__
#define X86_CALL(operation) _mm512_##operation
typedef __m512i Native;
#elif defined(__AVX2__)
#define BLOCKS 2
#define IN_BLOCKS(...) __VA_ARGS__, __VA_ARGS__
#define X86_CALL(operation) _mm256_##operation
typedef __m256i Native;
#else
#define BLOCKS 1
#define IN_BLOCKS(...) __VA_ARGS__
#define X86_CALL(operation) _mm_##operation
#ifdef __SSE2__
typedef __m128i Native;
#endif
#endif

#define X86(operation, a, b) X86_CALL (operation) ((Native) (a), (Native) (b))
#define PAIRS(a, b) \
  { \
    IN_BLOCKS (a, b, a, b, a, b, a, b) \
  }

#define VECTOR_BYTES (16 * BLOCKS)

/* The stages work on this many samples at once. */
#define LANES (8 * BLOCKS)
#define WHOLE_VECTORS(samples) (((samples) + LANES - 1) & -LANES)

typedef uint8_t Bytes __attribute__ ((vector_size (VECTOR_BYTES)));
typedef uint16_t Halves __attribute__ ((vector_size (VECTOR_BYTES)));
typedef int16_t Shorts __attribute__ ((vector_size (VECTOR_BYTES)));
typedef uint32_t Words __attribute__ ((vector_size (VECTOR_BYTES)));
typedef int32_t Ints __attribute__ ((vector_size (VECTOR_BYTES)));
typedef uint64_t Longs __attribute__ ((vector_size (VECTOR_BYTES)));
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

/* GCC would give each address of an unrolled square a counter of its own, on
 * the stack. */
#define KEEP_IN_REGISTER(value) __asm__("" : "+r"(value))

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

/* For memory that only lanes or taps without weight read. Results do not depend
 * on it, but a checker such as Valgrind cannot tell. */
CR_INLINE void
clear_unused (void *memory, intptr_t bytes)
{
  if (bytes > 0)
    memset (memory, 0, bytes);
}

/* Fills a vector with copies of 4, 8 or 16 bytes. */
CR_INLINE Halves
repeat (int bytes, const void *from)
{
  if (bytes == 4)
    return (Halves) ((Words){ 0 } + (uint32_t) cr_load (from, 4));
  if (bytes == 8)
    return (Halves) ((Longs){ 0 } + cr_load (from, 8));
#if BLOCKS == 4
  return (Halves) _mm512_broadcast_i32x4 ((__m128i) load_16 (from));
#elif BLOCKS == 2
  return (Halves) _mm256_broadcastsi128_si256 ((__m128i) load_16 (from));
#else
  return load (from);
#endif
}

/* Fills each block so from an address of its own. */
CR_INLINE Halves
repeat_each (int bytes, const uint8_t *const *from)
{
#if BLOCKS == 4
  Native all = (Native) repeat (bytes, from[0]);

  CR_UNROLL
  for (int i = 1; i < BLOCKS; i++)
    all = _mm512_mask_mov_epi32 (
        all, 15 << 4 * i, (Native) repeat (bytes, from[i]));
  return (Halves) all;
#elif BLOCKS == 2
  return (Halves) (bytes == 16
          ? _mm256_loadu2_m128i ((const void *) from[1], (const void *) from[0])
          : _mm256_blend_epi32 ((Native) repeat (bytes, from[0]),
                (Native) repeat (bytes, from[1]), 0xf0));
#else
  return repeat (bytes, from[0]);
#endif
}

/* The same for addresses that lie `step` apart. */
CR_INLINE Halves
repeat_spaced (int bytes, const void *first, intptr_t step)
{
  const uint8_t *from[BLOCKS];

  CR_UNROLL
  for (int i = 0; i < BLOCKS; i++)
    from[i] = (const uint8_t *) first + i * step;
  return repeat_each (bytes, from);
}

#if BLOCKS <= 2
/* In these, `last` serves the second block, if there is one. */
CR_INLINE Halves
repeat_in_blocks (int bytes, const void *first, const void *last)
{
  return repeat_each (bytes, (const uint8_t *[]){ first, last });
}

CR_INLINE Halves
load_blocks (const void *first, const void *last)
{
  return repeat_in_blocks (16, first, last);
}
#endif

CR_INLINE U32x4
block_of (Halves vector, int block)
{
#define BLOCK(i) \
  __builtin_shufflevector ((Words) vector, (Words) vector, (i) % BLOCKS * 4, \
      (i) % BLOCKS * 4 + 1, (i) % BLOCKS * 4 + 2, (i) % BLOCKS * 4 + 3)
  return block == 0 ? BLOCK (0)
      : block == 1  ? BLOCK (1)
      : block == 2  ? BLOCK (2)
                    : BLOCK (3);
#undef BLOCK
}

CR_INLINE void
store_half (void *to, bool second, Halves vector)
{
#if BLOCKS == 4
  _mm256_storeu_si256 (to,
      second ? _mm512_extracti64x4_epi64 ((Native) vector, 1)
             : _mm512_castsi512_si256 ((Native) vector));
#elif BLOCKS == 2
  store_16 (to, block_of (vector, second));
#else
  const uint64_t half = ((Longs) vector)[second];

  memcpy (to, &half, sizeof half);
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
#if BLOCKS == 4
  return (Halves) (second ? __builtin_shufflevector ((Longs) low, (Longs) high,
                                4, 5, 12, 13, 6, 7, 14, 15)
                          : __builtin_shufflevector ((Longs) low, (Longs) high,
                                0, 1, 8, 9, 2, 3, 10, 11));
#elif BLOCKS == 2
  return (Halves) (second
          ? _mm256_permute2x128_si256 ((__m256i) low, (__m256i) high, 0x31)
          : _mm256_permute2x128_si256 ((__m256i) low, (__m256i) high, 0x20));
#else
  return second ? high : low;
#endif
}

/* The first or second vector of pieces of `bytes` from `a` and `b` in turn. */
CR_INLINE Halves
interleave (int bytes, bool second, Halves a, Halves b)
{
  return in_order (second, zip (bytes, false, a, b), zip (bytes, true, a, b));
}

/* Puts the result of narrowing two whole vectors into memory order. */
CR_INLINE Halves
narrowed_in_order (Halves vector)
{
#if BLOCKS == 4
  return (Halves) __builtin_shufflevector (
      (Longs) vector, (Longs) vector, 0, 2, 4, 6, 1, 3, 5, 7);
#elif BLOCKS == 2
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
    Halves zipped[16];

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

/* Each byte of `pattern` names a byte of its block, or is NO_BYTE. Inlining the
 * slow form would gain little, and double the time to compile. */
#if FAST_PICK
CR_INLINE Halves
#else
static __attribute__ ((noinline, unused)) Halves
#endif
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

#if BLOCKS == 4
/* Each byte of `pattern` names any byte of the two vectors. */
CR_INLINE Halves
pick_from_two (Halves first, Halves second, Bytes pattern)
{
  return (Halves) _mm512_permutex2var_epi8 (
      (Native) first, (Native) pattern, (Native) second);
}

#endif

/* Reads LANES bytes. */
CR_INLINE Halves
load_bytes (const uint8_t *from)
{
#if BLOCKS == 4
  return (Halves) _mm512_cvtepu8_epi16 (
      _mm256_loadu_si256 ((const void *) from));
#elif BLOCKS == 2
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

  return pick (vector, (Bytes) repeat (16, order));
#else
  EACH_HALF (round)
    vector = zip (2, false, vector, zip (8, true, vector, vector));
  return vector;
#endif
}

CR_INLINE Halves
lane_numbers (void)
{
  static const uint16_t numbers[] = { 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12,
    13, 14, 15, 16, 17, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27, 28, 29, 30,
    31 };

  return load (numbers);
}

CR_INLINE Halves
reverse (Halves vector)
{
#if BLOCKS == 4
  return (Halves) X86 (permutexvar_epi16, LANES - 1 - lane_numbers (), vector);
#elif BLOCKS == 2
  return __builtin_shufflevector (
      vector, vector, 15, 14, 13, 12, 11, 10, 9, 8, 7, 6, 5, 4, 3, 2, 1, 0);
#else
  return __builtin_shufflevector (vector, vector, 7, 6, 5, 4, 3, 2, 1, 0);
#endif
}

/* Moves each lane one on, across blocks, and puts `value` in the first. */
CR_INLINE Halves
shift_in (uint16_t value, Halves vector)
{
#define EIGHT(i) \
  (i), (i) + 1, (i) + 2, (i) + 3, (i) + 4, (i) + 5, (i) + 6, (i) + 7
  return __builtin_shufflevector (splat (value), vector, EIGHT (LANES - 1)
#if BLOCKS > 1
                                                             ,
      EIGHT (LANES + 7)
#endif
#if BLOCKS > 2
          ,
      EIGHT (LANES + 15), EIGHT (LANES + 23)
#endif
  );
#undef EIGHT
}
