/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Copies aligned blocks of the source into a room in shared memory. */
#pragma once

#include "cuda/common/words.cuh"

/* Rows of a plane. Its first and last stand for any beyond them. */
struct SourceRows
{
  int stride, last, top, count;
};

/* A thread of a team has one column of a room's blocks, in every few rows. */
struct BlockColumn
{
  const int row_step, pitch, first_row, column;
  const bool exists = first_row < row_step;

  CR_DEVICE BlockColumn (const CrRoom &room, int thread)
      : row_step (room.row_step), pitch (room.pitch),
        first_row (thread * room.blocks_inverse >> CR_INVERSE_BITS),
        column (thread - first_row * room.blocks)
  {
  }

  /* `from` is its block in the plane's first row, and `offset` is the room's.
   */
  CR_DEVICE void copy (const uint8_t *from, SourceRows rows, int offset) const
  {
    constexpr int AT_ONCE = 4;
    const uint32_t to = shared_address () + offset + 16 * column;
    int row = first_row;

    from = opaque (from);
    CR_NO_UNROLL
    do {
      const uint8_t *blocks[AT_ONCE];

      CR_UNROLL
      for (int k = 0; k < AT_ONCE; k++)
        blocks[k] = opaque (rows_below (from,
            cr_clamp_to (rows.top + row + k * row_step, rows.last),
            rows.stride));
      CR_UNROLL
      for (int k = 0; k < AT_ONCE; k++, row += row_step)
        copy_16_to_shared (to + row * pitch, blocks[k], row < rows.count);
    } while (row < rows.count);
  }
};
