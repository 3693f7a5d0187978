/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Takes channels out of runs of eight samples, in any layout. */
#pragma once

#include "cpu/read/read.h"

/* Eight samples fill this many blocks. The last of them ends with the samples.
 */
CR_INLINE int
blocks_of_eight (int bytes)
{
  return CR_CEIL_DIV (bytes, 2);
}

CR_INLINE int
block_start (int bytes, int block)
{
  return bytes == 3 ? 8 * block : 16 * block;
}

/* Each block takes a run, `step` bytes from the one before. */
CR_INLINE void
load_runs (int bytes, const uint8_t *first, intptr_t step, Halves *blocks)
{
  CR_UNROLL
  for (int i = 0; i < blocks_of_eight (bytes); i++)
    blocks[i] = repeat_spaced (
        bytes == 1 ? 8 : 16, first + block_start (bytes, i), step);
}

CR_INLINE void
load_samples (int bytes, const uint8_t *from, Halves *blocks)
{
  if (bytes == 2)
    blocks[0] = load (from);
  else
    load_runs (bytes, from, 8 * bytes, blocks);
}

CR_INLINE Halves
pick_field (int bytes, const Halves *blocks, const U8x16 *patterns)
{
  Halves values = { 0 };

  if (bytes == 1)
    return zip (1, false, blocks[0], values);
  CR_UNROLL
  for (int i = 0; i < blocks_of_eight (bytes); i++)
    values |= pick (blocks[i], (Bytes) repeat (16, &patterns[i]));
  return values;
}

/* Calls `function (bytes, deep, ...)` with constants. */
#define WITH_SAMPLES(pass, function, ...) \
  ((pass)->deep \
          ? ((pass)->bytes == 2          ? function (2, true, __VA_ARGS__) \
                    : (pass)->bytes == 4 ? function (4, true, __VA_ARGS__) \
                                         : function (8, true, __VA_ARGS__)) \
          : (pass)->bytes == 1 ? function (1, false, __VA_ARGS__) \
          : (pass)->bytes == 2 ? function (2, false, __VA_ARGS__) \
          : (pass)->bytes == 3 ? function (3, false, __VA_ARGS__) \
                               : function (4, false, __VA_ARGS__))
