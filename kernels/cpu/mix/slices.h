/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The bilinear filter for runs of samples whose taps all lie in one slice of
 * the source: a few rows of SLICE_BYTES. */
#pragma once

#include "cpu/mix/bilinear.h"

/* A slice is as wide as a shuffle reaches. */
#define SLICE_BYTES (BLOCKS == 4 ? VECTOR_BYTES : 16)
#define SLICES (VECTOR_BYTES / SLICE_BYTES)
#define SLICE_LANES (SLICE_BYTES / 2)

/* How a subtile's slices lie in its extent. */
typedef struct
{
  int rows; /* of each */
  intptr_t stride;
  unsigned corner_mask[2], last_corner[2]; /* by axis, in 8.8 */
  int least_lane[2]; /* of a run, under an affine map */
} Shape;

/* Where a vector's taps lie. */
typedef struct
{
  intptr_t corner[SLICES];
  Halves x, y; /* from there, in 8.8 */
} Slices;

CR_INLINE Halves
load_slices (const uint8_t *data, const intptr_t *corners)
{
#if BLOCKS == 4
  Halves slice = load (data + corners[0]);

  /* GCC would load it again for each use. */
  __asm__("" : "+v"(slice));
  return slice;
#else
  return repeat_spaced (
      16, data + corners[0], corners[SLICES - 1] - corners[0]);
#endif
}

CR_INLINE Halves
splat_slices (const unsigned *values)
{
#if BLOCKS == 2
  return (Halves) _mm256_blend_epi32 (
      (Native) splat ((int) values[0]), (Native) splat ((int) values[1]), 0xf0);
#else
  return splat ((int) values[0]);
#endif
}

/* Scalar code finds the corners, so that loads need not wait for vectors. */
CR_INLINE Slices
find_slices (
    bool bent, const Shape *shape, const Places *places, intptr_t x, intptr_t y)
{
  unsigned least[2][SLICES];
  Halves at[2];
  Slices slices;

  CR_UNROLL
  for (int i = 0; i < 2; i++) {
    const uint16_t *first = &places->along[i].at[y][x];

    CR_UNROLL
    for (int w = 0; w < SLICES; w++) {
      const uint16_t *run = first + w * SLICE_LANES;
      unsigned end = bent ? CR_MIN (run[0], run[SLICE_LANES - 1])
                          : run[shape->least_lane[i]];

      least[i][w] = CR_MIN (end & shape->corner_mask[i], shape->last_corner[i]);
    }
    at[i] = load (first) - splat_slices (least[i]);
  }
  slices.x = at[0];
  slices.y = at[1];
  CR_UNROLL
  for (int w = 0; w < SLICES; w++)
    slices.corner[w] = (least[1][w] >> 8) * shape->stride + (least[0][w] >> 8);
  return slices;
}

CR_INLINE bool
hold_all_taps (const Slices *slices, int rows)
{
  const Halves x = splat (((SLICE_BYTES - 1) << 8) - 1),
               y = splat (((rows - 1) << 8) - 1);

  return !any ((min_halves (slices->x, x) ^ slices->x) |
      (min_halves (slices->y, y) ^ slices->y));
}

#if BLOCKS == 4
/* The pairs of taps in the upper and the lower row. One shuffle takes both of
 * the first two rows that either can lie in. */
CR_INLINE void
pick_taps (int rows, const uint8_t *data, intptr_t stride, const Slices *slices,
    Bytes taps, Halves *pairs)
{
  const Halves row_numbers =
      slices->y >> 8 | (slices->y & ~cr_constants.low_byte);
  Halves row = load_slices (data + stride, slices->corner),
         next = load_slices (data + 2 * stride, slices->corner);

  taps += (Bytes) (row_numbers << 6) & VECTOR_BYTES;
  pairs[0] = pick_from_two (load_slices (data, slices->corner), row, taps);
  pairs[1] = pick_from_two (row, next, taps);
  for (int j = 2; j < rows - 1; j++) {
    const __mmask64 here =
        X86 (cmpeq_epi8_mask, row_numbers, (Bytes){ 0 } + (uint8_t) j);

    row = next;
    next = load_slices (data + (j + 1) * stride, slices->corner);
    EACH_HALF (h)
      pairs[h] = (Halves) _mm512_mask_permutexvar_epi8 (
          (Native) pairs[h], here, (Native) taps, (Native) (h ? next : row));
  }
}
#else
CR_INLINE void
pick_taps (int rows, const uint8_t *data, intptr_t stride, const Slices *slices,
    Bytes taps, Halves *pairs)
{
  Halves row, above = cr_constants.low_byte;

  pairs[0] = pick (load_slices (data, slices->corner), taps);
  pairs[1] = row = pick (load_slices (data + stride, slices->corner), taps);
  for (int j = 2; j < rows; j++, above += cr_constants.whole) {
    const Halves here = (Halves) ((Shorts) slices->y > (Shorts) above);

    pairs[0] = choose (here, row, pairs[0]);
    row = pick (load_slices (data + j * stride, slices->corner), taps);
    pairs[1] = choose (here, row, pairs[1]);
  }
}
#endif

/* The numbers of the two taps at each position, in a byte each. No byte holds
 * CR_WHOLE, so a whole position names its sample twice. */
CR_INLINE Bytes
name_taps (Halves at)
{
  return (Bytes) (at >> 8 |
      ((at + cr_constants.low_byte) & ~cr_constants.low_byte));
}

/* For filter_pairs on those taps. */
CR_INLINE Weights
weigh_named_taps (Halves at)
{
  const Halves across =
      max_halves (at & cr_constants.low_byte, cr_constants.one);

  return (Weights){ .x = across,
    .across = across * cr_constants.low_byte + cr_constants.whole };
}

/* Goes `share` 65536ths of the way between signed values, and rounds down. */
CR_INLINE Halves
move_towards (Halves from, Halves to, Halves share)
{
  /* A negative difference has wrapped round. */
  return reduce_where_greater (
      from + multiply_high (to - from, share), share, from, to);
}

/* One plane's fine values, less SIGN. Its bytes may be `signed_bytes`, less
 * 128. */
CR_INLINE Halves
filter_slices (int rows, bool signed_bytes, const uint8_t *data,
    intptr_t stride, const Slices *slices)
{
  const Weights weights = weigh_named_taps (slices->x);
  Halves sums[2];

  pick_taps (rows, data, stride, slices, name_taps (slices->x), sums);
  EACH_HALF (h)
    sums[h] = filter_pairs (
        signed_bytes ? sums[h] : sums[h] ^ cr_constants.byte_signs, &weights);
  return move_towards (sums[0], sums[1], slices->y << 8);
}
