/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* cr_filter_channels, with byte channels taken two taps at a time by the GPU's
 * integer dot product. */
#pragma once

#include "device.cuh"

/* Adds taps `left` and `right`, times two 16-bit weights, to each channel. */
template <int CHANNELS, bool SIGNED>
CR_DEVICE void
add_tap_pair (int (&sums)[4], uint32_t weights, CrSample left, CrSample right)
{
  uint32_t first = __byte_perm ((uint32_t) left, (uint32_t) right, 0x5140);
  uint32_t second = __byte_perm ((uint32_t) left, (uint32_t) right, 0x7362);

  sums[0] = dot_2<SIGNED, false> (weights, first, sums[0]);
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

/* Bilinear over four bytes with cr_weigh_bytes, and one division for all
 * channels. The reciprocal errs low, so that a quotient is short by one at
 * most. */
CR_DEVICE uint32_t
weighed_bilinear_bytes (const CrSample *taps, int fx, int fy, int alpha_shift)
{
  uint32_t row_alphas[2], colors[3];
  int rows[2][4] = {};

  CR_UNROLL
  for (int j = 0; j < 2; j++) {
    /* With alpha last. */
    uint32_t left = rotate_right (taps[2 * j], alpha_shift + 8),
             right = rotate_right (taps[2 * j + 1], alpha_shift + 8);
    uint32_t first = (left >> 24) * (CR_WHOLE - fx),
             second = (right >> 24) * fx;

    add_tap_pair<3, false> (rows[j], first + (second << 16), left, right);
    row_alphas[j] = first + second;
  }

  uint32_t alpha = row_alphas[0] * (CR_WHOLE - fy) + row_alphas[1] * fy;

  if (alpha == 0)
    return bilinear_bytes<4> (taps, fx, fy);

  uint32_t reciprocal = (uint32_t) __fdividef (0x0.fffffp32f, (float) alpha);

  CR_UNROLL
  for (int c = 0; c < 3; c++) {
    uint32_t sum = (uint32_t) rows[0][c] * (CR_WHOLE - fy) +
        (uint32_t) rows[1][c] * fy + alpha / 2;

    colors[c] = __umulhi (sum, reciprocal);
    colors[c] += sum - colors[c] * alpha >= alpha;
  }
  return rotate_right (
      __byte_perm (__byte_perm (colors[0], colors[1], 0x40),
          __byte_perm (colors[2], alpha + 32768, 0x60), 0x5410),
      24 - alpha_shift);
}

template <int CHANNELS>
CR_DEVICE uint32_t
bicubic_bytes (const CrSample *taps, int fx, int fy)
{
  int wx[4], wy[4], rows[4][4] = {};
  uint32_t result = 0;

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

    result |= (uint32_t) CR_CLAMP (value, 0, 255) << 8 * c;
  }
  return result;
}

template <CrLayout LAYOUT, CrFilter FILTER>
CR_DEVICE CrSample
filter_channels (const CrLayer &layer, const CrSample *taps, int fx, int fy)
{
  if constexpr (FILTER == CR_FILTER_NEAREST)
    return taps[0];
  else if constexpr (LAYOUT < CR_LAYOUT_BYTES_2 || LAYOUT > CR_LAYOUT_BYTES_4)
    return cr_filter_channels (LAYOUT, FILTER, &layer, taps, fx, fy);
  else if constexpr (FILTER == CR_FILTER_BILINEAR)
    return bilinear_bytes<cr_layout_channels (LAYOUT)> (taps, fx, fy);
  else
    return bicubic_bytes<cr_layout_channels (LAYOUT)> (taps, fx, fy);
}
