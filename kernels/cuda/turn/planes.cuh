/* SPDX-License-Identifier: LGPL-2.1-or-later */
#pragma once

#include "cuda/common/words.cuh"
#include "cuda/turn/args.h"

constexpr int WARP = 32;

/* Which plane this block works on; `row` becomes its tile row in that plane. */
CR_DEVICE int
find_plane (const int32_t (&first_block_row)[CR_MAX_PLANES], int &row)
{
  int block = blockIdx.y;
  int plane = (block >= first_block_row[1]) + (block >= first_block_row[2]) +
      (block >= first_block_row[3]);

  row = block - first_block_row[plane];
  return plane;
}
