/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Converts the primaries and transfer of a tile's pixels, in place. */
#pragma once

#include "cuda/write/groups.cuh"
#include "reference/color.h"

CR_DEVICE void
stage_curves (const CrWriter &writer, const uint8_t *tables)
{
  copy_to_shared (
      writer.spare_room, tables + writer.color.curves, sizeof (CrColorCurves));
  finish_copies ();
}

/* Subsampling takes one column and one row of the margin. */
template <CrColorKind KIND>
CR_DEVICE void
convert_pixels (const Tile &tile)
{
  constexpr int N = 4;
  const CrWriter &writer = tile.writer;
  const CrSlotGrid &grid = writer.grid[0];
  const Rect own = tile.on (0), all = tile.with_margin (0);
  const int before = all.left < own.left, above = all.top < own.top,
            columns = before + CR_CEIL_DIV (own.width, N);
  const Divisor by_columns = Divisor::of (columns);
  const uint32_t first =
      shared_address () - above * CR_SLOT_PITCH - before * 2 * N;

  CR_NO_UNROLL
  for (int i = (int) threadIdx.x; i < columns * (above + own.height);
       i += blockDim.x) {
    const int row = by_columns.divide (i);
    const uint32_t at =
        first + row * CR_SLOT_PITCH + (i - row * columns) * 2 * N;
    float inputs[N][3];
    int values[N][3];

    CR_UNROLL
    for (int c = 0; c < 3; c++) {
      const Words<N / 2> group = load_slot<N> (at + grid.slot[c]);

      CR_UNROLL
      for (int k = 0; k < N; k++)
        inputs[k][c] = cr_float_of (dot_2<false, false> (group.w[k / 2],
            CR_INPUT_GAIN << k % 2 * 8, CR_BITS_OF_ONE + per_thread_zero ()));
    }
    CR_UNROLL
    for (int k = 0; k < N; k++)
      cr_convert_color (KIND, &writer.color,
          &shared_at<CrColorCurves> (writer.spare_room), inputs[k], values[k]);
    CR_UNROLL
    for (int c = 0; c < 3; c++)
      store_slot (at + grid.slot[c],
          Words<N / 2>{ { join_halves (values[0][c], values[1][c]),
              join_halves (values[2][c], values[3][c]) } });
  }
}

/* Ends with a barrier. */
CR_DEVICE void
convert_color (const Tile &tile, const uint8_t *tables)
{
  const CrColorKind kind = tile.writer.color.kind;

  stage_curves (tile.writer, tables);
  if (kind == CR_COLOR_TO_SDR)
    convert_pixels<CR_COLOR_TO_SDR> (tile);
  else if (kind == CR_COLOR_HLG_TO_SDR)
    convert_pixels<CR_COLOR_HLG_TO_SDR> (tile);
  else
    convert_pixels<CR_COLOR_TO_HDR> (tile);
  __syncthreads ();
}
