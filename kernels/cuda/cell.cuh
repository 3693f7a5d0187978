/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The readers of the repack kernel. Each brings a cell of 4 by 4 pixels into
 * registers, as it lies in the source, with its colour filtered onto the
 * output's grid. Two channels share a word throughout. */
#pragma once

#include "cuda/repack_args.h"
#include "cuda/words.cuh"

/* One row of a cell. */
struct CellRow
{
  Words<4> pixels; /* RGB: one a word. Otherwise luma, as bytes or halves */
  uint32_t color[6][2]; /* with a neighbour on each side */
};

template <CrReader READER>
struct CellSource
{
  static constexpr bool IS_RGB = READER >= CR_READ_BYTES_4;
  static constexpr int SUB_X = !IS_RGB, SUB_Y = READER < CR_READ_PACKED_422;
  static constexpr int WORDS = IS_RGB ? 2 : 1;

  const CrRepackArgs &args;
  const int x, y;

  template <class T>
  CR_DEVICE T load (int plane, int row, int offset) const
  {
    return __ldca ((const T *) (cr_row (&args.src[plane], row) + offset));
  }

  /* Planar sources only. */
  CR_DEVICE void read_luma (int row, Words<4> &pixels) const
  {
    if (READER == CR_READ_DEEP_420) {
      uint2 halves = load<uint2> (0, row, 2 * x);

      pixels.w[0] = halves.x;
      pixels.w[1] = halves.y;
    } else {
      pixels.w[0] = load<uint32_t> (0, row, x);
    }
  }

  /* The cell's two samples of 4:2:0 chroma in one row, as they are stored. */
  CR_DEVICE uint2 read_own_chroma (int row) const
  {
    if (READER == CR_READ_DEEP_420)
      return load<uint2> (1, row, 2 * x);
    if (READER == CR_READ_SEMI_PLANAR_420)
      return { load<uint32_t> (1, row, x), 0 };
    return { __byte_perm (load<uint16_t> (1, row, x / 2),
                 load<uint16_t> (2, row, x / 2), 0x5140),
      0 };
  }

  /* Sample `column` of a row of subsampled chroma. */
  CR_DEVICE uint32_t read_chroma (int row, int column) const
  {
    if (READER == CR_READ_SEMI_PLANAR_420)
      return __byte_perm (load<uint16_t> (1, row, 2 * column), 0, 0x4140);
    if (READER == CR_READ_PLANAR_420)
      return load<uint8_t> (1, row, column) +
          ((uint32_t) load<uint8_t> (2, row, column) << 16);
    return fields (load<uint32_t> (SUB_Y, row, 4 * column));
  }

  CR_DEVICE uint32_t fields (uint32_t word) const
  {
    return word >> args.field_shift & args.field_mask;
  }

  /* Three-byte pixels come with an arbitrary fourth byte. */
  CR_DEVICE Words<4> read_pixels (int row) const
  {
    if (READER == CR_READ_BYTES_4)
      return words_of (load<uint4> (0, row, 4 * x));

    Words<3> three = { { load<uint32_t> (0, row, 3 * x),
        load<uint32_t> (0, row, 3 * x + 4),
        load<uint32_t> (0, row, 3 * x + 8) } };

    return rearrange<4> (
        three, [] (int i) { return CR_MIN (i / 4 * 3 + i % 4, 11); });
  }

  CR_DEVICE CellRow read_rgb_row (int row) const
  {
    constexpr int BYTES = READER == CR_READ_BYTES_4 ? 4 : 3;
    CellRow result = { read_pixels (row), {} };
    uint32_t six[6];

    CR_UNROLL
    for (int i = 0; i < 4; i++)
      six[1 + i] = result.pixels.w[i];
    six[0] = x > 0 ? load<uint32_t> (0, row, BYTES * x - 4) >> 8 * (4 - BYTES)
                   : six[1];
    six[5] = x + 4 < args.size[0] ? load<uint32_t> (0, row, BYTES * (x + 4))
                                  : six[4];
    CR_UNROLL
    for (int i = 0; i < 6; i++) {
      result.color[i][0] = six[i] & 0x00ff00ff;
      result.color[i][1] = __byte_perm (six[i], 0, 0x4341);
    }
    return result;
  }

  /* Row `j` of the window of colour, which starts one above the cell. */
  CR_DEVICE CellRow read_row (int j) const
  {
    int row = (y >> SUB_Y) + j - 1;
    CellRow result = {};

    row = j == 0           ? CR_MAX (row, 0)
        : j > (4 >> SUB_Y) ? CR_MIN (row, (args.size[1] >> SUB_Y) - 1)
                           : row;
    if constexpr (IS_RGB)
      return read_rgb_row (row);

    uint2 own = SUB_Y ? read_own_chroma (row) : load<uint2> (0, row, 2 * x);
    bool in_fields = READER >= CR_READ_DEEP_420;

    result.pixels.w[0] = __byte_perm (own.x, own.y, args.luma_order);
    result.color[0][0] = read_chroma (row, CR_MAX (x / 2 - 1, 0));
    result.color[1][0] =
        in_fields ? fields (own.x) : __byte_perm (own.x, 0, 0x4140);
    result.color[2][0] =
        in_fields ? fields (own.y) : __byte_perm (own.x, 0, 0x4342);
    result.color[3][0] =
        read_chroma (row, CR_MIN (x / 2 + 2, args.size[0] / 2 - 1));
    return result;
  }
};

/* Where in its window the taps of output sample k start, and how many they are.
 */
CR_CONSTANT int
first_tap (int sub, int output_sub, int k)
{
  return sub > output_sub ? k / 2 : sub < output_sub ? 2 * k : k;
}

CR_CONSTANT int
count_taps (int sub, int output_sub)
{
  return sub < output_sub ? 4 : 3;
}

/* SUB is the output's subsampling, along both axes. */
template <CrReader READER, int SUB>
struct Cell
{
  using Source = CellSource<READER>;

  static constexpr int N = 4 >> SUB;

  Words<4> pixels[4];
  uint32_t color[N][N][Source::WORDS]; /* working values, << args.drop */

  CR_DEVICE
  Cell (const CrRepackArgs &args, int x, int y)
  {
    constexpr int SUB_X = Source::SUB_X, SUB_Y = Source::SUB_Y;
    const Source source = { args, x, y };

    CR_UNROLL
    for (int i = 0; i < N * N * Source::WORDS; i++)
      color[i / N % N][i % N][i / N / N] = args.bias;
    CR_UNROLL
    for (int j = 0; SUB_Y && j < 4; j++)
      source.read_luma (y + j, pixels[j]);

    CR_UNROLL
    for (int j = 0; j < (4 >> SUB_Y) + 2; j++) {
      CellRow row = source.read_row (j);

      if (!SUB_Y && j >= 1 && j <= 4)
        pixels[j - 1] = row.pixels;
      CR_UNROLL
      for (int i = 0; i < N * Source::WORDS; i++) {
        int k = i % N, word = i / N;
        uint32_t across = 0;

        CR_UNROLL
        for (int t = 0; t < count_taps (SUB_X, SUB); t++)
          across += args.weights[0][k % 2][t] *
              row.color[first_tap (SUB_X, SUB, k) + t][word];
        CR_UNROLL
        for (int n = 0; n < N; n++) {
          int t = j - first_tap (SUB_Y, SUB, n);

          if (t >= 0 && t < count_taps (SUB_Y, SUB))
            color[n][k][word] += args.weights[1][n % 2][t] * across;
        }
      }
    }
  }
};
