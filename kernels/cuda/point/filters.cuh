/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The plain filters of reference/sample.h, over a reader. Each gives its fine
 * values, from `start` on. */
#pragma once

#include "cuda/point/weigh.cuh"
#include "cuda/read/readers.cuh"

/* cr_weigh_fine, for taps that are not all opaque. */
template <CrFilter FILTER, class Reader>
static CR_DEVICE_CALL int4
weigh_by_definition (const Reader reader, TapPlace place, int4 plain)
{
  constexpr int N = CR_FILTER_TAPS (FILTER);
  const uint32_t address = reader.address (place);
  CrSample taps[N * N];
  int fine[CR_MAX_CHANNELS] = { plain.x, plain.y, plain.z, plain.w };

  CR_UNROLL
  for (int i = 0; i < N * N; i++)
    taps[i] =
        reader.sample (address + i / N * reader.pitch + i % N * Reader::BYTES);
  cr_weigh_fine (Reader::LAYOUT, FILTER, &reader.layer, taps,
      place.fraction_x (), place.fraction_y (), fine);
  return { fine[0], fine[1], fine[2], fine[3] };
}

template <CrFilter FILTER, class Reader>
CR_DEVICE void
weigh_by_alpha (const Reader &reader, TapPlace place, int *fine)
{
  constexpr int N = Reader::CHANNELS;

  replace_values<N> (
      fine, weigh_by_definition<FILTER> (reader, place, as_int4<N> (fine)));
}

template <class Reader_>
struct Nearest
{
  using Reader = Reader_;

  static CR_DEVICE void filter (
      const Reader &reader, TapPlace place, const int *start, int *sums)
  {
    int fields[Reader::CHANNELS];

    reader.read_fields (reader.address (place), fields);
    CR_UNROLL
    for (int c = 0; c < Reader::CHANNELS; c++)
      sums[c] = start[c] + fields[c] * reader.field_gain ();
  }
};

template <class Reader_>
struct Bilinear
{
  using Reader = Reader_;
  static constexpr int CHANNELS = Reader::CHANNELS;

  /* For bytes with alpha, whatever it is. */
  static CR_DEVICE void weigh (
      const Reader &reader, TapPlace place, const int *start, int *sums)
  {
    const uint32_t address = reader.address (place);
    uint32_t taps[4];
    int fine[CHANNELS];

    CR_UNROLL
    for (int i = 0; i < 4; i++)
      taps[i] = (uint32_t) reader.sample (
          address + i / 2 * reader.pitch + i % 2 * Reader::BYTES);
    weigh_bytes (taps, CHANNELS == 4 && !reader.layer.alpha_shift,
        place.fraction_x (), place.fraction_y (), fine);
    CR_UNROLL
    for (int c = 0; c < CHANNELS; c++)
      sums[c] = start[c] + fine[c];
  }

  /* Bytes are not weighed. Returns the bits that all taps have. */
  static CR_DEVICE CrSample filter (
      const Reader &reader, TapPlace place, const int *start, int *sums)
  {
    const uint32_t address = reader.address (place);
    const Fraction down = fraction_in (place.bytes, 3);
    int rows[2][CHANNELS] = {};
    CrSample common = ~(CrSample) 0;

    CR_UNROLL
    for (int j = 0; j < 2; j++) {
      /* A word's sum has no room for `start`. */
      CR_UNROLL
      for (int c = 0; Reader::HAS_BYTES && c < CHANNELS; c++)
        rows[j][c] = start[c];
      if constexpr (Reader::HAS_WORDS)
        common &=
            reader.add_two_words (rows[j], place.byte_weights_x (), address, j);
      else
        common &= reader.add_two (rows[j], place.weights_x (), address, j);
    }
    CR_UNROLL
    for (int c = 0; c < CHANNELS; c++)
      sums[c] = advance (rows[0][c], rows[1][c], down) >> reader.shift;

    if constexpr (Reader::MAY_HAVE_ALPHA && !Reader::HAS_BYTES) {
      if (!reader.is_opaque (common))
        weigh_by_alpha<CR_FILTER_BILINEAR> (reader, place, sums);
    }
    CR_UNROLL
    for (int c = 0; !Reader::HAS_BYTES && c < CHANNELS; c++)
      sums[c] += start[c];
    return common;
  }
};

template <class Reader_>
struct Bicubic
{
  using Reader = Reader_;
  static constexpr int CHANNELS = Reader::CHANNELS;

  static CR_DEVICE void filter (
      const Reader &reader, TapPlace place, const int *start, int *sums)
  {
    const uint32_t address = reader.address (place);
    const int fx = place.fraction_x (), fy = place.fraction_y ();
    int wx[4], wy[4], rows[CHANNELS][4];
    CrSample common = ~(CrSample) 0;

    CR_CUBIC_WEIGHTS (wx, fx);
    CR_CUBIC_WEIGHTS (wy, fy);
    CR_UNROLL
    for (int j = 0; j < 4; j++) {
      int parts[Reader::PARTS] = {};

      common &= reader.add_four (parts,
          { join_halves (wx[0], wx[1]), join_halves (wx[2], wx[3]) }, address,
          j);
      CR_UNROLL
      for (int c = 0; c < CHANNELS; c++)
        rows[c][j] = reader.template channel<int> (parts, c);
    }
    CR_UNROLL
    for (int c = 0; c < CHANNELS; c++)
      sums[c] = Reader::HAS_BYTES
          ? cr_clamp_to (CR_CUBIC_8 (wy, rows[c]), 255 << CR_FINE_BITS)
          : cr_clamp_to (CR_CUBIC_16 (wy, rows[c]),
                (int) reader.layer.max[Reader::CHANNELS == 4 ? c : 0]
                    << CR_FINE_BITS);

    if constexpr (Reader::MAY_HAVE_ALPHA) {
      if (!reader.is_opaque (common))
        weigh_by_alpha<CR_FILTER_BICUBIC> (reader, place, sums);
    }
    CR_UNROLL
    for (int c = 0; c < CHANNELS; c++)
      sums[c] += start[c];
  }
};
