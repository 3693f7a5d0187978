/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The plain filters, with two taps at a time taken by the GPU's integer dot
 * product. */
#pragma once

#include "device.cuh"

/* Adds taps `left` and `right`, times two 16-bit weights, to each channel. */
template <int CHANNELS, bool SIGNED>
CR_DEVICE void
add_tap_pair (int *sums, uint32_t weights, CrSample left, CrSample right)
{
  uint32_t first = __byte_perm ((uint32_t) left, (uint32_t) right, 0x5140);
  uint32_t second = __byte_perm ((uint32_t) left, (uint32_t) right, 0x7362);

  sums[0] = dot_2<SIGNED, false> (weights, first, sums[0]);
  if (CHANNELS > 1)
    sums[1] = dot_2<SIGNED, true> (weights, first, sums[1]);
  if (CHANNELS > 2)
    sums[2] = dot_2<SIGNED, false> (weights, second, sums[2]);
  if (CHANNELS > 3)
    sums[3] = dot_2<SIGNED, true> (weights, second, sums[3]);
}

template <int CHANNELS>
CR_DEVICE uint32_t
bilinear_bytes (const CrSample *taps, int fx, int fy)
{
  uint32_t across = CR_WHOLE + fx * 0xffffu, upper = across * (CR_WHOLE - fy);
  int sums[4] = { 32768, 32768, 32768, 32768 };

  /* A weight of 65536 does not fit, and 65535 rounds to the same byte. */
  add_tap_pair<CHANNELS, false> (
      sums, upper == 0x10000 ? 0xffff : upper, taps[0], taps[1]);
  add_tap_pair<CHANNELS, false> (sums, across * fy, taps[2], taps[3]);
  if (CHANNELS == 2)
    return __byte_perm (sums[0], sums[1], 0x3362);
  return __byte_perm (__byte_perm (sums[0], sums[1], 0x62),
      __byte_perm (sums[2], sums[3], 0x62), 0x5410);
}

CR_DEVICE uint32_t
rotate_right (CrSample word, int bits)
{
  return __funnelshift_r ((uint32_t) word, (uint32_t) word, bits);
}

/* Bilinear over two or four bytes with cr_weigh_bytes, and one division for all
 * channels. The reciprocal errs low, so that a quotient is short by one at
 * most. */
template <int CHANNELS>
CR_DEVICE uint32_t
weighed_bilinear_bytes (const CrSample *taps, int fx, int fy, int alpha_shift)
{
  constexpr int COLORS = CHANNELS - 1;
  const int turn = CHANNELS == 4 ? alpha_shift + 8 : 0;
  uint32_t row_alphas[2], colors[3] = {};
  int rows[2][4] = {};

  CR_UNROLL
  for (int j = 0; j < 2; j++) {
    /* With alpha last. */
    uint32_t left = rotate_right (taps[2 * j], turn),
             right = rotate_right (taps[2 * j + 1], turn);
    uint32_t first = (left >> 8 * COLORS) * (CR_WHOLE - fx),
             second = (right >> 8 * COLORS) * fx;

    add_tap_pair<COLORS, false> (rows[j], first + (second << 16), left, right);
    row_alphas[j] = first + second;
  }

  uint32_t alpha = row_alphas[0] * (CR_WHOLE - fy) + row_alphas[1] * fy;

  if (alpha == 0)
    return bilinear_bytes<CHANNELS> (taps, fx, fy);

  uint32_t reciprocal = (uint32_t) __fdividef (0x0.fffffp32f, (float) alpha);

  CR_UNROLL
  for (int c = 0; c < COLORS; c++) {
    uint32_t sum = (uint32_t) rows[0][c] * (CR_WHOLE - fy) +
        (uint32_t) rows[1][c] * fy + alpha / 2;

    colors[c] = __umulhi (sum, reciprocal);
    colors[c] += sum - colors[c] * alpha >= alpha;
  }
  if (CHANNELS == 2)
    return __byte_perm (colors[0], alpha + 32768, 0x1160);
  return rotate_right (
      __byte_perm (__byte_perm (colors[0], colors[1], 0x40),
          __byte_perm (colors[2], alpha + 32768, 0x60), 0x5410),
      24 - alpha_shift);
}

/* One byte's sum of 65536ths, plus 256 times `bias`. Both rows are taken at
 * once, in the halves of a word. */
CR_DEVICE uint32_t
bilinear_byte (const CrSample *taps, int fx, int fy, uint32_t bias)
{
  uint32_t both = (uint32_t) (taps[0] + (taps[2] << 16)) * (CR_WHOLE - fx) +
      ((uint32_t) (taps[1] + (taps[3] << 16)) * fx + 0x10001 * bias);

  return dot_halves (both, 255 + 255 * fy, both & 0xffff);
}

/* Fine values, for one or two fields of up to 16 bits. One permutation pairs
 * two taps and puts their bytes in order. The fields stay where they are, so
 * the sum is shifted once. */
template <int CHANNELS>
CR_DEVICE void
bilinear_fields (
    const CrLayer &layer, const CrSample *taps, int fx, int fy, int *fine)
{
  uint32_t mask = 0x10001u * (layer.max[0] << layer.shift[0]);
  /* A weight of 256 does not fit a byte, so the left tap is added once more. */
  uint32_t across = 255 + 255 * fx;

  CR_UNROLL
  for (int c = 0; c < CHANNELS; c++) {
    uint32_t order = c ? 0x7632 : layer.big_endian ? 0x4501 : 0x5410, rows[2];

    CR_UNROLL
    for (int j = 0; j < 2; j++) {
      uint32_t pair = mask &
          __byte_perm (
              (uint32_t) taps[2 * j], (uint32_t) taps[2 * j + 1], order);

      rows[j] = dot_halves (pair, across, dot_halves (pair, 1, 0));
    }
    fine[c] = (int) ((rows[0] * (CR_WHOLE - fy) + rows[1] * fy) >>
        (8 + layer.shift[0]));
  }
}

/* cr_filter_channel for every channel. */
template <CrLayout LAYOUT, CrFilter FILTER>
CR_DEVICE void
filter_fine (
    const CrLayer &layer, const CrSample *taps, int fx, int fy, int *fine)
{
  constexpr int CHANNELS = cr_layout_channels (LAYOUT);
  constexpr bool PAIRS = CHANNELS > 1 && LAYOUT <= CR_LAYOUT_BYTE_AND_ALPHA;
  int rows[4][4] = {};

  if constexpr (FILTER == CR_FILTER_BILINEAR && LAYOUT == CR_LAYOUT_BYTES_1) {
    fine[0] = (int) (bilinear_byte (taps, fx, fy, 0) >> 8);
  } else if constexpr (FILTER == CR_FILTER_BILINEAR && PAIRS) {
    CR_UNROLL
    for (int j = 0; j < 2; j++)
      add_tap_pair<CHANNELS, false> (
          rows[j], CR_WHOLE + fx * 0xffffu, taps[2 * j], taps[2 * j + 1]);
    CR_UNROLL
    for (int c = 0; c < CHANNELS; c++)
      fine[c] = (rows[0][c] * (CR_WHOLE - fy) + rows[1][c] * fy) >> 8;
  } else if constexpr (FILTER == CR_FILTER_BILINEAR && CHANNELS <= 2) {
    bilinear_fields<CHANNELS> (layer, taps, fx, fy, fine);
  } else if constexpr (FILTER == CR_FILTER_BICUBIC && PAIRS) {
    int wx[4], wy[4];

    CR_CUBIC_WEIGHTS (wx, fx);
    CR_CUBIC_WEIGHTS (wy, fy);
    CR_UNROLL
    for (int i = 0; i < 16; i += 2)
      add_tap_pair<CHANNELS, true> (rows[i / 4],
          __byte_perm (wx[i % 4], wx[i % 4 + 1], 0x5410), taps[i], taps[i + 1]);
    CR_UNROLL
    for (int c = 0; c < CHANNELS; c++) {
      const int column[4] = { rows[0][c], rows[1][c], rows[2][c], rows[3][c] };
      int value = CR_CUBIC_8 (wy, column);

      fine[c] = CR_CLAMP (value, 0, 255 << CR_FINE_BITS);
    }
  } else {
    CR_UNROLL
    for (int c = 0; c < CHANNELS; c++)
      fine[c] = cr_filter_channel (LAYOUT, FILTER, &layer, taps, c, fx, fy);
  }
}

/* cr_filter_channels. */
template <CrLayout LAYOUT, CrFilter FILTER>
CR_DEVICE CrSample
filter_channels (const CrLayer &layer, const CrSample *taps, int fx, int fy)
{
  if constexpr (FILTER == CR_FILTER_NEAREST)
    return taps[0];
  if constexpr (FILTER == CR_FILTER_BILINEAR && LAYOUT >= CR_LAYOUT_BYTES_2 &&
      LAYOUT <= CR_LAYOUT_BYTE_AND_ALPHA)
    return bilinear_bytes<cr_layout_channels (LAYOUT)> (taps, fx, fy);

  if constexpr (FILTER == CR_FILTER_BILINEAR && LAYOUT == CR_LAYOUT_BYTES_1)
    return bilinear_byte (taps, fx, fy, 128) >> 16;

  int fine[CR_MAX_CHANNELS];
  CrSample result = 0;

  filter_fine<LAYOUT, FILTER> (layer, taps, fx, fy, fine);
  CR_UNROLL
  for (int c = 0; c < cr_layout_channels (LAYOUT); c++)
    result |= cr_pack (LAYOUT, &layer, CR_ROUND_FINE (fine[c]), c);
  return result;
}
