/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The writer for three colours without alpha, as in a tensor. One thread makes
 * all channels of a group of pixels, which write.cuh's layers cannot share. */
#pragma once

#include "cuda/tensor_args.h"
#include "cuda/words.cuh"

/* How much of column or row `at` lies within a pair of edges, unclamped. */
CR_DEVICE int
within_edges (const CrBoxEdges &edges, int axis, int at)
{
  return edges.reach[axis] - abs (at * CR_WHOLE - edges.middle[axis]);
}

/* Whether `count` columns or rows from `first` on are all background. */
CR_DEVICE bool
beyond_edges (const CrBoxEdges &edges, int axis, int first, int count)
{
  return first * CR_WHOLE - edges.middle[axis] >= edges.reach[axis] ||
      edges.middle[axis] - (first + count - 1) * CR_WHOLE >= edges.reach[axis];
}

struct ColorGroup
{
  const CrColorWriter &writer;
  const int x, y;
  int codes[CR_GROUP][3];

  /* It starts as background. */
  CR_DEVICE
  ColorGroup (const CrColorWriter &writer, int x, int y)
      : writer (writer), x (x), y (y)
  {
    CR_UNROLL
    for (int i = 0; i < 3 * CR_GROUP; i++)
      codes[i / 3][i % 3] = writer.background[i % 3];
  }

  CR_DEVICE void paint (
      const CrBoxEdges &edges, const int (&inputs)[3][CR_GROUP])
  {
    const int down = within_edges (edges, 1, y);
    CrGrid grid = {};

    CR_UNROLL
    for (int i = 0; i < 3 * CR_GROUP; i++) {
      const int k = i / 3, c = i % 3;
      const CrComponent component = { CR_FORMULA_MIXED,
        { writer.matrix[c][0], writer.matrix[c][1], writer.matrix[c][2] },
        writer.offset[c], writer.shift[c], 255, 0 };

      codes[k][c] = cr_component_code (
          &component, 0, inputs[0][k], inputs[1][k], inputs[2][k]);
    }
    if (down >= CR_WHOLE && within_edges (edges, 0, x) >= CR_WHOLE &&
        within_edges (edges, 0, x + CR_GROUP - 1) >= CR_WHOLE)
      return;

    grid.hard_edges = writer.hard_edges;
    CR_UNROLL
    for (int i = 0; i < 3 * CR_GROUP; i++) {
      const int k = i / 3, c = i % 3;

      codes[k][c] = CR_ROUND_FINE (CR_LERP (writer.background[c], codes[k][c],
          cr_combine_edges (&grid, within_edges (edges, 0, x + k), down)));
    }
  }

  /* With `zeros`, that is all that it stores. */
  CR_DEVICE void store (int item, bool zeros) const
  {
    const bool interleaved = writer.interleaved, bytes = !writer.store;
    uint32_t values[3 * CR_GROUP];

    CR_UNROLL
    for (int i = 0; i < 3 * CR_GROUP; i++)
      values[i] = zeros ? 0
          : bytes       ? codes[i / 3][i % 3]
                        : __float_as_uint (cr_normalize (
                              &writer.normalization[i % 3], codes[i / 3][i % 3]));

    CR_UNROLL
    for (int part = 0; part < 3; part++) {
      const int row = item * writer.item_rows + writer.first_row[part] + y,
                first = interleaved ? 3 * x + 4 * part : x;
      CrSample four[4];
      float floats[4];

      CR_UNROLL
      for (int k = 0; k < 4; k++) {
        four[k] = interleaved ? values[4 * part + k] : values[3 * k + part];
        floats[k] = __uint_as_float ((uint32_t) four[k]);
      }
      if (bytes)
        store_words (writer.dst, row, first, pack<1> (four));
      else
        store_floats (writer.dst, first, row, writer.store, floats);
    }
  }
};
