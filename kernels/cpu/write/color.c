/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* reference/color.h in vectors. Gathers are slow, so a row goes through the
 * steps together, and plain loads look up its segments between them. */
#include "cpu/write/write.h"

#include "reference/color.h"

#define FLOAT_LANES (LANES / 2)
#define ROW_VECTORS (TILE_WIDTH / FLOAT_LANES)

#define EACH_COLOR(c) \
  CR_UNROLL \
  for (int c = 0; c < 3; c++)

/* A row of arguments to a curve, and the segments that they lie on. */
typedef struct
{
  Floats x[ROW_VECTORS];
  _Alignas(VECTOR_BYTES) uint32_t index[TILE_WIDTH];
  _Alignas(VECTOR_BYTES) CrSegment segment[TILE_WIDTH];
} Lookups;

CR_INLINE Floats
all (float value)
{
  return value - (Floats){ 0 };
}

#if !defined(__FMA__) && !defined(__aarch64__)
typedef double Doubles __attribute__ ((vector_size (VECTOR_BYTES)));

CR_INLINE Doubles
to_doubles (int half, Floats value)
{
#ifdef __SSE2__
  return _mm_cvtps_pd (half ? (Floats) _mm_movehl_ps (value, value) : value);
#else
  return (Doubles){ value[2 * half], value[2 * half + 1] };
#endif
}

/* A sum that is rounded to odd can be rounded again without harm. */
CR_INLINE Doubles
add_to_odd (Doubles a, Doubles b)
{
  const Doubles sum = a + b, added = sum - a,
                error = (a - (sum - added)) + (b - added);
  const Longs inexact = (Longs) (error != 0) >> 63,
              too_far = ((Longs) error ^ (Longs) sum) >> 63 & inexact;

  return (Doubles) (((Longs) sum - too_far) | inexact);
}
#endif

/* fmaf in each lane. */
CR_INLINE Floats
fuse (Floats a, Floats b, Floats c)
{
#if defined(__FMA__)
  return X86_CALL (fmadd_ps) (a, b, c);
#elif defined(__aarch64__)
  return vfmaq_f32 (c, a, b);
#else
  /* libm is far slower than doubles, which hold the products exactly. */
  Doubles sums[2];

  EACH_HALF (h)
    sums[h] =
        add_to_odd (to_doubles (h, a) * to_doubles (h, b), to_doubles (h, c));
  return __builtin_convertvector(
      __builtin_shufflevector (sums[0], sums[1], 0, 1, 2, 3), Floats);
#endif
}

/* Floats that are not negative have the order of their bits. */
CR_INLINE Floats
larger (Floats a, Floats b)
{
#ifdef __SSE2__
  return X86_CALL (max_ps) (a, b);
#else
  return (Floats) SELECT ((Ints) a > (Ints) b, (Ints) a, (Ints) b);
#endif
}

CR_INLINE Floats
weigh_three (const float *weights, const Floats *values, float offset)
{
  Floats sum = all (offset);

  EACH_COLOR (c)
  sum = fuse (all (weights[c]), values[c], sum);
  return (Floats) clamp_ints ((Ints) sum, (Ints) all (1));
}

CR_INLINE Ints
round_product (Floats a, Floats b)
{
  return (Ints) fuse (a, b, all (CR_ROUNDER)) - CR_BITS_OF_ROUNDER;
}

CR_INLINE Floats
mantissa (Floats value)
{
  return (
      Floats) (((Ints) value & ((1 << CR_MANTISSA_BITS) - 1)) | CR_BITS_OF_ONE);
}

CR_INLINE Floats
by_exponent (const float *table, Floats value)
{
  const Ints exponent = (Ints) value >> CR_MANTISSA_BITS;
#if BLOCKS == 4
  const __m512i index =
      X86 (max_epi32, exponent, (Ints){ 0 } + CR_LEAST_EXPONENT);
  Floats pairs[2];

  EACH_HALF (h)
    pairs[h] = _mm512_permutex2var_ps (
        (Floats) load (table + CR_LEAST_EXPONENT + 32 * h), index,
        (Floats) load (table + CR_LEAST_EXPONENT + 32 * h + 16));
  return _mm512_mask_mov_ps (
      pairs[0], X86 (test_epi32_mask, index, (Ints){ 0 } + 32), pairs[1]);
#elif BLOCKS == 2
  const __m256i index =
      X86 (max_epi32, exponent, (Ints){ 0 } + CR_LEAST_EXPONENT);
  Floats coarse = { 0 };

  CR_UNROLL
  for (int i = 0; i < 8; i++)
    coarse[i] = table[CR_LEAST_EXPONENT + 8 * i + 7];
  return _mm256_permutevar8x32_ps (coarse, _mm256_srli_epi32 (index, 3)) *
      _mm256_permutevar8x32_ps (
          (Floats) load (table + CR_EXPONENTS - 8), index);
#else
  Floats found = { 0 };

  CR_UNROLL
  for (int i = 0; i < FLOAT_LANES; i++)
    found[i] = table[exponent[i]];
  return found;
#endif
}

CR_INLINE Floats
root_of (const CrColorCurves *curves, Floats light)
{
  const Floats m = mantissa (light);

  return by_exponent (curves->root, light) *
      fuse (
          fuse (fuse (all (CR_ROOT_A), m, all (CR_ROOT_B)), m, all (CR_ROOT_C)),
          m, all (CR_ROOT_D));
}

CR_INLINE Floats
boost_of (const CrColorConversion *conversion, const CrColorCurves *curves,
    const Floats *light)
{
  const float *terms = conversion->boost;
  const Floats luminance = weigh_three (conversion->luminance, light, 0),
               m = mantissa (luminance);

  return by_exponent (curves->boost, luminance) *
      fuse (fuse (all (terms[0]), m, all (terms[1])), m, all (terms[2]));
}

CR_INLINE void
ask (Lookups *lookups, int vector, Floats x, Ints index)
{
  lookups->x[vector] = x;
  store (lookups->index + vector * FLOAT_LANES, (Halves) index);
}

CR_INLINE void
ask_last_curve (Lookups *lookups, int vector, Floats root)
{
  const Ints index = (Ints) root >> (CR_MANTISSA_BITS - CR_LAST_BITS);

  ask (lookups, vector, root,
      clamp_ints (index - CR_LAST_FIRST, (Ints){ 0 } + CR_LAST_SEGMENTS - 1));
}

/* The analyser does not see that `ask` has filled whole vectors of indices.
 * NOLINTBEGIN(clang-analyzer-core.uninitialized.ArraySubscript) */
CR_INLINE void
look_up (Lookups *lookups, int n_vectors, const CrSegment *curve)
{
  for (intptr_t first = 0; first < n_vectors * FLOAT_LANES; first += LANES) {
    CR_UNROLL
    for (int i = 0; i < LANES; i++)
      lookups->segment[first + i] = curve[lookups->index[first + i]];
  }
}
/* NOLINTEND(clang-analyzer-core.uninitialized.ArraySubscript) */

CR_INLINE Floats
answer (const Lookups *lookups, int vector)
{
#define FOUR(i) (i), (i) + 2, (i) + 4, (i) + 6
#if BLOCKS == 4
#define EVERY_OTHER(i) \
  FOUR (i), FOUR ((i) + 8), FOUR ((i) + 16), FOUR ((i) + 24)
#elif BLOCKS == 2
#define EVERY_OTHER(i) FOUR (i), FOUR ((i) + 8)
#else
#define EVERY_OTHER(i) FOUR (i)
#endif
  const CrSegment *segments = lookups->segment + vector * FLOAT_LANES;
  const Floats a = (Floats) load (segments),
               b = (Floats) load (segments + FLOAT_LANES / 2);

  return fuse (__builtin_shufflevector (a, b, EVERY_OTHER (0)),
      lookups->x[vector], __builtin_shufflevector (a, b, EVERY_OTHER (1)));
}

/* Each vector of working values gives two of floats. */
CR_INLINE void
ask_for_light (const CrColorConversion *conversion, uint16_t *const *rows,
    int n_vectors, Lookups *lookups)
{
  for (int v = 0; v < n_vectors; v += 2) {
    EACH_HALF (h) {
      Floats codes[3];

      EACH_COLOR (c)
      codes[c] = (Floats) (widen (h, load (rows[c] + v * FLOAT_LANES))
              << (CR_MANTISSA_BITS - 16) |
          CR_BITS_OF_ONE);
      EACH_COLOR (c)
      {
        const float *weights = conversion->to_rgb[c];
        const Floats signal = weigh_three (weights, codes, weights[3]);

        ask (&lookups[c], v + h, signal,
            round_product (signal, all (CR_LIGHT_SEGMENTS - 1)));
      }
    }
  }
}

CR_INLINE void
convert_row (CrColorKind kind, const CrColorConversion *conversion,
    const CrColorCurves *curves, uint16_t *const *rows, int n_vectors)
{
  Floats root[ROW_VECTORS][3], boost[ROW_VECTORS];
  Lookups lookups[3];

  ask_for_light (conversion, rows, n_vectors, lookups);
  for (int c = 0; c < 3; c++)
    look_up (&lookups[c], n_vectors, curves->light);

  for (int v = 0; v < n_vectors; v++) {
    Floats light[3];

    EACH_COLOR (c)
    light[c] = answer (&lookups[c], v);
    boost[v] = kind == CR_COLOR_TO_SDR ? all (1)
                                       : boost_of (conversion, curves, light);
    EACH_COLOR (c)
    {
      root[v][c] =
          root_of (curves, weigh_three (conversion->gamut[c], light, 0));
      if (kind == CR_COLOR_TO_HDR)
        ask_last_curve (&lookups[c], v, boost[v] * root[v][c]);
    }
    if (kind != CR_COLOR_TO_HDR)
      ask_last_curve (lookups, v,
          boost[v] * larger (larger (root[v][0], root[v][1]), root[v][2]));
  }
  for (int c = 0; c < (kind == CR_COLOR_TO_HDR ? 3 : 1); c++)
    look_up (&lookups[c], n_vectors, curves->last);

  for (int v = 0; v < n_vectors; v += 2) {
    Wide values[3];

    EACH_HALF (h) {
      const Floats gain = kind == CR_COLOR_TO_HDR
          ? all (65535)
          : boost[v + h] * answer (lookups, v + h);

      EACH_COLOR (c)
      values[c].half[h] =
          round_product (kind == CR_COLOR_TO_HDR ? answer (&lookups[c], v + h)
                                                 : root[v + h][c],
              gain);
    }
    EACH_COLOR (c)
    store (rows[c] + v * FLOAT_LANES,
        narrow (values[c].half[0], values[c].half[1]));
  }
}

void
cr_convert_tile_color (
    const CrColorConversion *conversion, const Tile *tile, Slot *slots)
{
  const CrColorCurves *curves =
      CR_TABLE (const CrColorCurves, tile->tables, conversion->curves);
  const int n_vectors = WHOLE_VECTORS (tile->area.width) / FLOAT_LANES;

  for (int y = 0; y < tile->area.height; y++) {
    uint16_t *const rows[] = { slots[0].at[y], slots[1].at[y], slots[2].at[y] };

    if (conversion->kind == CR_COLOR_TO_SDR)
      convert_row (CR_COLOR_TO_SDR, conversion, curves, rows, n_vectors);
    else if (conversion->kind == CR_COLOR_HLG_TO_SDR)
      convert_row (CR_COLOR_HLG_TO_SDR, conversion, curves, rows, n_vectors);
    else
      convert_row (CR_COLOR_TO_HDR, conversion, curves, rows, n_vectors);
  }
}
