/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The plain filters, with two taps at a time taken by the GPU's integer dot
 * product. */
#pragma once

#include <math.h>

#include "cuda/device.cuh"

/* The permutation that puts two taps' first channels side by side, and then
 * their second. */
constexpr uint32_t PAIR_BYTES = 0x5140;

/* The 256ths of a position, left in the top byte of a word. A dot product takes
 * them from there and scales them in one step. */
struct Fraction
{
  uint32_t word;

  static CR_DEVICE Fraction of (int64_t position)
  {
    return { (uint32_t) position };
  }

  static CR_DEVICE Fraction from_256ths (int value)
  {
    return { (uint32_t) value << CR_FRACTION_SHIFT };
  }

  CR_DEVICE operator int () const
  {
    return cr_fraction (word);
  }

  template <int FACTOR>
  CR_DEVICE uint32_t times (int plus) const
  {
    return dot_2<(FACTOR < 0), true> ((uint32_t) FACTOR << 16, word, plus);
  }

  /* The weights of two taps, in the halves of a word. */
  CR_DEVICE uint32_t halves () const
  {
    return times<0xffff> (CR_WHOLE);
  }

  /* The same in two bytes. 256 does not fit one, so the first is one short. */
  CR_DEVICE uint32_t bytes () const
  {
    return times<0xff> (0xff);
  }

  CR_DEVICE uint32_t rest () const
  {
    return times<-1> (CR_WHOLE);
  }
};

/* Adds taps `left` and `right`, times two 16-bit weights, to each channel. */
template <int CHANNELS, bool SIGNED>
CR_DEVICE void
add_tap_pair (int *sums, uint32_t weights, CrSample left, CrSample right,
    uint32_t pairing = PAIR_BYTES)
{
  uint32_t first = __byte_perm ((uint32_t) left, (uint32_t) right, pairing);
  uint32_t second = __byte_perm ((uint32_t) left, (uint32_t) right, 0x7362);

  sums[0] = dot_2<SIGNED, false> (weights, first, sums[0]);
  if (CHANNELS > 1)
    sums[1] = dot_2<SIGNED, true> (weights, first, sums[1]);
  if (CHANNELS > 2)
    sums[2] = dot_2<SIGNED, false> (weights, second, sums[2]);
  if (CHANNELS > 3)
    sums[3] = dot_2<SIGNED, true> (weights, second, sums[3]);
}

/* To the low half. */
CR_DEVICE uint32_t
add_one_saturating (uint32_t halves)
{
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ == 900
  return __viaddmax_u16x2 (halves, 1, halves);
#else
  return halves + ((uint16_t) halves != 0xffff);
#endif
}

template <int CHANNELS>
CR_DEVICE uint32_t
bilinear_bytes (const CrSample *taps, Fraction fx, Fraction fy,
    uint32_t pairing = PAIR_BYTES)
{
  /* A weight of 65536 does not fit. The last of it can go to any other tap, and
   * the sum still rounds to the same byte. */
  const uint32_t across = fx.halves (),
                 upper = add_one_saturating (across * fy.rest () - 1);
  int sums[4] = { 32768, 32768, 32768, 32768 };

  add_tap_pair<CHANNELS, false> (sums, upper, taps[0], taps[1], pairing);
  add_tap_pair<CHANNELS, false> (
      sums, across * CR_WHOLE - upper, taps[2], taps[3], pairing);
  if (CHANNELS == 2)
    return __byte_perm (sums[0], sums[1], 0x3362);
  return __byte_perm (__byte_perm (sums[0], sums[1], 0x62),
      __byte_perm (sums[2], sums[3], 0x62), 0x5410);
}

/* Good to about 22 bits. */
CR_DEVICE float
rough_reciprocal (uint32_t value)
{
  float inverse = 1 / (float) value;

#ifdef __CUDA_ARCH__
  asm("rcp.approx.ftz.f32 %0, %1;" : "=f"(inverse) : "f"((float) value));
#endif
  return inverse;
}

/* From `below` to `above` by `share` in 256ths, for each byte. */
template <int CHANNELS>
CR_DEVICE uint32_t
blend_bytes (uint32_t below, uint32_t above, int share)
{
  auto blend = [=] (uint32_t order) {
    uint32_t from = __byte_perm (below, 0, order);

    return from * CR_WHOLE + 0x00800080 +
        (__byte_perm (above, 0, order) - from) * share;
  };

  if (CHANNELS == 1)
    return (below * CR_WHOLE + 128 + (above - below) * share) >> 8;
  if (CHANNELS == 2)
    return __byte_perm (blend (0x4140), 0, 0x4431);
  return __byte_perm (blend (0x4240), blend (0x4341), 0x7351);
}

/* Bilinear over two or four bytes with cr_weigh_bytes, without a branch and
 * with one division for all channels. */
template <int CHANNELS>
CR_DEVICE uint32_t
weighed_bilinear_bytes (
    const CrSample *taps, Fraction fx, Fraction fy, int alpha_shift)
{
  /* Pairs of taps are put in order with alpha last. */
  const bool turns = CHANNELS == 4 && alpha_shift == 0;
  const uint32_t across = fx.halves (),
                 heights[2] = { fy.rest (), (uint32_t) fy };
  uint32_t first[2], last[2], alpha = 0;

  CR_UNROLL
  for (int j = 0; j < 2; j++) {
    uint32_t left = (uint32_t) taps[2 * j], right = (uint32_t) taps[2 * j + 1];

    first[j] = __byte_perm (left, right, turns ? 0x6251 : PAIR_BYTES);
    last[j] = CHANNELS == 2
        ? first[j]
        : __byte_perm (left, right, turns ? 0x4073 : 0x7362);
    alpha += heights[j] * dot_2<false, true> (across, last[j], 0);
  }

  /* Where nothing is visible, every tap counts with an alpha of 1. */
  const uint32_t unseen = alpha ? 0 : 0x01010000,
                 total = alpha ? alpha : CR_WHOLE * CR_WHOLE;
  const float reciprocal = rough_reciprocal (total);
  const uint32_t minus = opaque (-total);
  uint32_t colors[3] = { total / 2, total / 2, total / 2 };

  CR_UNROLL
  for (int j = 0; j < 2; j++) {
    uint32_t alphas = last[j] | unseen;
    uint32_t weights = __byte_perm (alphas, 0, 0x4442) * (CR_WHOLE - fx) +
        __byte_perm (alphas, 0, 0x4344) * fx;

    colors[0] += heights[j] * dot_2<false, false> (weights, first[j], 0);
    colors[1] += heights[j] * dot_2<false, true> (weights, first[j], 0);
    colors[2] += heights[j] * dot_2<false, false> (weights, last[j], 0);
  }
  CR_UNROLL
  for (uint32_t &color : colors) {
    /* The quotient, or one more. Floats spare the busy integer multiplier. */
    uint32_t at_most = (uint32_t) rintf ((float) color * reciprocal);

    color = at_most + ((int32_t) (color + at_most * minus) >> 31);
  }
  if (CHANNELS == 2)
    return __byte_perm (colors[0], alpha + 32768, 0x1160);
  return __byte_perm (__byte_perm (colors[0], colors[1], 0x40),
      __byte_perm (colors[2], alpha + 32768, 0x60), turns ? 0x4105 : 0x5410);
}

/* The first byte's sum of 65536ths, plus 256 times `bias`. Both rows are taken
 * at once, in the halves of a word. */
CR_DEVICE uint32_t
bilinear_byte (const CrSample *taps, Fraction fx, Fraction fy, uint32_t bias)
{
  uint32_t left = __byte_perm ((uint32_t) taps[0], (uint32_t) taps[2], 0x6420),
           right = __byte_perm ((uint32_t) taps[1], (uint32_t) taps[3], 0x6420);
  uint32_t both = left * (CR_WHOLE - fx) + (right * fx + 0x10001 * bias);

  return dot_halves (both, fy.bytes (), both & 0xffff);
}

CR_DEVICE uint32_t
field_mask (const CrLayer &layer)
{
  return 0x10001u * (layer.max[0] << layer.shift[0]);
}

/* Sums of 65536ths plus `bias`, for one or two fields of up to 16 bits, which
 * stay where they are. One permutation pairs two taps and puts their bytes in
 * order. */
template <int CHANNELS>
CR_DEVICE void
bilinear_fields (const CrLayer &layer, const CrSample *taps, Fraction fx,
    Fraction fy, uint32_t bias, uint32_t *sums)
{
  uint32_t across = fx.bytes ();

  CR_UNROLL
  for (int c = 0; c < CHANNELS; c++) {
    uint32_t order = c ? 0x7632 : layer.big_endian ? 0x4501 : 0x5410, rows[2];

    CR_UNROLL
    for (int j = 0; j < 2; j++) {
      uint32_t pair = field_mask (layer) &
          __byte_perm (
              (uint32_t) taps[2 * j], (uint32_t) taps[2 * j + 1], order);

      rows[j] = dot_halves (pair, across, pair & 0xffff);
    }
    sums[c] = rows[0] * (CR_WHOLE - fy) + bias + rows[1] * fy;
  }
}

/* Each byte's sum plus `bias`, with 2 * CR_CUBIC_BITS of fraction. */
template <int CHANNELS>
CR_DEVICE void
bicubic_bytes (const CrSample *taps, Fraction fx, Fraction fy, uint32_t pairing,
    int bias, int *sums)
{
  int rows[4][4] = {}, wx[4], wy[4];

  CR_CUBIC_WEIGHTS (wx, fx);
  CR_CUBIC_WEIGHTS (wy, fy);
  CR_UNROLL
  for (int i = 0; i < 16; i += 2)
    add_tap_pair<CHANNELS, true> (rows[i / 4],
        __byte_perm (wx[i % 4], wx[i % 4 + 1], 0x5410), taps[i], taps[i + 1],
        pairing);
  CR_UNROLL
  for (int c = 0; c < CHANNELS; c++)
    sums[c] =
        bias + CR_DOT (wy, rows[0][c], rows[1][c], rows[2][c], rows[3][c]);
}

CR_CONSTANT bool
has_byte_pairs (CrLayout layout)
{
  return layout >= CR_LAYOUT_BYTES_2 && layout <= CR_LAYOUT_BYTE_AND_ALPHA;
}

/* cr_filter_channel for every channel. */
template <CrLayout LAYOUT, CrFilter FILTER>
CR_DEVICE void
filter_fine (const CrLayer &layer, const CrSample *taps, Fraction fx,
    Fraction fy, int *fine, uint32_t pairing = PAIR_BYTES)
{
  constexpr int CHANNELS = cr_layout_channels (LAYOUT);
  constexpr bool PAIRS = has_byte_pairs (LAYOUT);

  if constexpr (FILTER == CR_FILTER_BILINEAR && LAYOUT == CR_LAYOUT_BYTES_1) {
    fine[0] = (int) (bilinear_byte (taps, fx, fy, 0) >> 8);
  } else if constexpr (FILTER == CR_FILTER_BILINEAR && PAIRS) {
    int rows[2][4] = {};

    CR_UNROLL
    for (int j = 0; j < 2; j++)
      add_tap_pair<CHANNELS, false> (
          rows[j], fx.halves (), taps[2 * j], taps[2 * j + 1], pairing);
    CR_UNROLL
    for (int c = 0; c < CHANNELS; c++)
      fine[c] = (rows[0][c] * (CR_WHOLE - fy) + rows[1][c] * fy) >> 8;
  } else if constexpr (FILTER == CR_FILTER_BILINEAR && CHANNELS <= 2) {
    uint32_t sums[CHANNELS];

    bilinear_fields<CHANNELS> (layer, taps, fx, fy, 0, sums);
    CR_UNROLL
    for (int c = 0; c < CHANNELS; c++)
      fine[c] = (int) (sums[c] >> (8 + layer.shift[0]));
  } else if constexpr (FILTER == CR_FILTER_BICUBIC && PAIRS) {
    bicubic_bytes<CHANNELS> (taps, fx, fy, pairing, 0, fine);
    CR_UNROLL
    for (int c = 0; c < CHANNELS; c++)
      fine[c] = CR_CLAMP (fine[c] >> (2 * CR_CUBIC_BITS - CR_FINE_BITS), 0,
          255 << CR_FINE_BITS);
  } else {
    CR_UNROLL
    for (int c = 0; c < CHANNELS; c++)
      fine[c] = cr_filter_channel (LAYOUT, FILTER, &layer, taps, c, fx, fy);
  }
}

/* cr_filter_channels. */
template <CrLayout LAYOUT, CrFilter FILTER>
CR_DEVICE CrSample
filter_channels (const CrLayer &layer, const CrSample *taps, Fraction fx,
    Fraction fy, uint32_t pairing = PAIR_BYTES)
{
  constexpr int CHANNELS = cr_layout_channels (LAYOUT);

  if constexpr (FILTER == CR_FILTER_NEAREST) {
    return taps[0];
  } else if constexpr (FILTER == CR_FILTER_BILINEAR &&
      has_byte_pairs (LAYOUT)) {
    return bilinear_bytes<CHANNELS> (taps, fx, fy, pairing);
  } else if constexpr (FILTER == CR_FILTER_BILINEAR &&
      LAYOUT == CR_LAYOUT_BYTES_1) {
    return bilinear_byte (taps, fx, fy, 128) >> 16;
  } else if constexpr (FILTER == CR_FILTER_BILINEAR && CHANNELS <= 2) {
    uint32_t sums[2] = {}, mask = field_mask (layer) & 0xffff0000;

    bilinear_fields<CHANNELS> (
        layer, taps, fx, fy, 32768u << layer.shift[0], sums);
    return CHANNELS == 2
        ? __byte_perm (sums[0], sums[1], 0x7632) & field_mask (layer)
        : __byte_perm (sums[0] & mask, 0, layer.big_endian ? 0x4423 : 0x4432);
  } else if constexpr (has_byte_pairs (LAYOUT)) {
    int sums[4] = {};

    bicubic_bytes<CHANNELS> (
        taps, fx, fy, pairing, 1 << (2 * CR_CUBIC_BITS - 1), sums);
    CR_UNROLL
    for (int &sum : sums)
      sum >>= 2 * CR_CUBIC_BITS;
    return saturate_bytes (sums);
  } else {
    return cr_filter_channels (LAYOUT, FILTER, &layer, taps, fx, fy);
  }
}
