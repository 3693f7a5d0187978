/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Plain bilinear over float32, with taps that go straight to registers. */
#pragma once

#include "cpu/array/parts.h"

#ifdef __AVX2__
#define FLOAT_LANES 8
#else
#define FLOAT_LANES 4
#endif

/* The taps of a piece. The arrays have room to fill a last vector. */
typedef struct
{
  int count, across, down; /* the last two lead from a tap to its neighbours */
  int32_t offsets[MAX_PIXELS + FLOAT_LANES];
  uint32_t fractions[2][MAX_PIXELS + FLOAT_LANES];
} Taps;

typedef float Floats __attribute__ ((vector_size (4 * FLOAT_LANES)));
typedef uint32_t Bits __attribute__ ((vector_size (4 * FLOAT_LANES)));
typedef uint64_t Pairs __attribute__ ((vector_size (4 * FLOAT_LANES)));

CR_INLINE Floats
blend (Floats a, Floats b, Floats share)
{
  Floats sum = a * (1 - share);

#ifdef __AVX2__
  sum = _mm256_fmadd_ps (b, share, sum);
#else
  CR_UNROLL
  for (int i = 0; i < FLOAT_LANES; i++)
    sum[i] = fmaf (b[i], share[i], sum[i]);
#endif
  return sum;
}

CR_INLINE Floats
float_fractions (Bits fractions)
{
  return (Floats) (fractions >> 9 | 0x3f800000) - 1;
}

CR_INLINE Bits
bits_of (Floats values)
{
  const Bits is_number = (Bits) (values <= INFINITY);

  return ((Bits) values & is_number) | (~is_number & CR_NAN_32);
}

CR_INLINE Floats
blend_pairs (const uint8_t *row, const int32_t *offsets, Floats share)
{
#define PAIR(lane) cr_load (row + offsets[lane], 2 * sizeof (float))
#if FLOAT_LANES == 8
  const Floats a = (Floats) (Pairs){ PAIR (0), PAIR (1), PAIR (4), PAIR (5) },
               b = (Floats) (Pairs){ PAIR (2), PAIR (3), PAIR (6), PAIR (7) };

  return blend (__builtin_shufflevector (a, b, 0, 2, 8, 10, 4, 6, 12, 14),
      __builtin_shufflevector (a, b, 1, 3, 9, 11, 5, 7, 13, 15), share);
#else
  const Floats a = (Floats) (Pairs){ PAIR (0), PAIR (1) },
               b = (Floats) (Pairs){ PAIR (2), PAIR (3) };

  return blend (__builtin_shufflevector (a, b, 0, 2, 4, 6),
      __builtin_shufflevector (a, b, 1, 3, 5, 7), share);
#endif
}

/* One channel whose values lie side by side, with a pixel in each lane. */
CR_INLINE void
mix_plane (const uint8_t *from, const Taps *taps, uint32_t *restrict bits)
{
  const uint8_t *below = from + taps->down;

  for (int i = 0; i < taps->count; i += FLOAT_LANES) {
    Bits x, y, result;

    memcpy (&x, &taps->fractions[0][i], sizeof x);
    memcpy (&y, &taps->fractions[1][i], sizeof y);
    result = bits_of (
        blend (blend_pairs (from, &taps->offsets[i], float_fractions (x)),
            blend_pairs (below, &taps->offsets[i], float_fractions (x)),
            float_fractions (y)));
    memcpy (&bits[i], &result, sizeof result);
  }
}

/* Four words for each pixel of a vector. */
CR_INLINE Floats
join_pixels (U32x4 first, U32x4 second)
{
#if FLOAT_LANES == 8
  return (Floats) __builtin_shufflevector (
      first, second, 0, 1, 2, 3, 4, 5, 6, 7);
#else
  return (Floats) first;
#endif
}

/* The right one of two packed pixels, without reading past it. */
CR_INLINE U32x4
load_right (const uint8_t *left, int channels)
{
  const U32x4 last = load_16 (left + 8 * channels - 16);

  return channels == 4 ? last
                       : __builtin_shufflevector (last, last, 1, 2, 3, 3);
}

CR_INLINE Floats
blend_pixels (
    const uint8_t *row, const int32_t *offsets, int channels, Floats share)
{
  const uint8_t *a = row + offsets[0], *b = row + offsets[1];

  return blend (join_pixels (load_16 (a), load_16 (b)),
      join_pixels (load_right (a, channels), load_right (b, channels)), share);
}

CR_INLINE Floats
pixel_shares (const uint32_t *fractions)
{
  return float_fractions ((Bits) join_pixels (
      (U32x4){ 0 } + fractions[0], (U32x4){ 0 } + fractions[1]));
}

/* Packed pixels of 3 or 4 channels, with a channel in each lane. */
CR_INLINE void
mix_pixels (int channels, const uint8_t *from, const Taps *taps,
    uint32_t *restrict bits)
{
  const uint8_t *below = from + taps->down;

  for (int i = 0; i < taps->count; i += FLOAT_LANES / 4) {
    const Floats x = pixel_shares (&taps->fractions[0][i]);
    const Bits result =
        bits_of (blend (blend_pixels (from, &taps->offsets[i], channels, x),
            blend_pixels (below, &taps->offsets[i], channels, x),
            pixel_shares (&taps->fractions[1][i])));

    CR_UNROLL
    for (int j = 0; j < FLOAT_LANES / 4; j++)
      memcpy (&bits[(i + j) * channels], (const uint32_t *) &result + 4 * j,
          sizeof (U32x4));
  }
}
