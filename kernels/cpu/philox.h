/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Philox 4x32-10 (Salmon, Moraes, Dror and Shaw, 2011), counted as cuRAND
 * counts it, so that the CPU draws the numbers that the GPU does. */
#pragma once

#include "core/portable.h"

/* The `block`th four numbers after curand_init (seed, subsequence, 0). */
CR_INLINE void
cr_philox (
    uint32_t seed, uint32_t subsequence, uint32_t block, uint32_t *numbers)
{
  uint32_t a = block, b = 0, c = subsequence, d = 0;

  for (uint32_t round = 0; round < 10; round++) {
    uint64_t first = (uint64_t) 0xd2511f53 * a,
             second = (uint64_t) 0xcd9e8d57 * c;

    a = (uint32_t) (second >> 32) ^ b ^ (seed + round * 0x9e3779b9);
    b = (uint32_t) second;
    c = (uint32_t) (first >> 32) ^ d ^ (round * 0xbb67ae85);
    d = (uint32_t) first;
  }
  numbers[0] = a;
  numbers[1] = b;
  numbers[2] = c;
  numbers[3] = d;
}
