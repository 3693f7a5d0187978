/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Interleaves vectors of channels, and stores them as samples. */
#pragma once

#include "cpu/simd/lanes.h"

/* Stores pieces of `bytes` from two vectors in turn. */
CR_INLINE void
store_zipped (int bytes, void *to, Halves a, Halves b)
{
#if BLOCKS == 4
  const Halves lanes = lane_numbers ();
  const uint16_t piece = (uint16_t) bytes / 2;

  EACH_HALF (h)
    store ((uint8_t *) to + h * VECTOR_BYTES,
        (Halves) _mm512_permutex2var_epi16 ((Native) a,
            (Native) (lanes / piece % 2 * LANES + lanes / piece / 2 * piece +
                lanes % piece + (uint16_t) (h * LANES / 2)),
            (Native) b));
#else
  EACH_HALF (h)
    store ((uint8_t *) to + h * VECTOR_BYTES, interleave (bytes, h, a, b));
#endif
}

/* Stores two bytes of one vector and the low byte of another in turn. */
CR_INLINE void
store_triples (uint8_t *to, Halves first_two, Halves third)
{
#if BLOCKS == 4
#define TRIPLE(i) 2 * (i), 2 * (i) + 1, VECTOR_BYTES + 2 * (i)
#define TRIPLES(i) \
  TRIPLE (i), TRIPLE ((i) + 1), TRIPLE ((i) + 2), TRIPLE ((i) + 3)
  static const uint8_t pattern[2 * VECTOR_BYTES] = { TRIPLES (0), TRIPLES (4),
    TRIPLES (8), TRIPLES (12), TRIPLES (16), TRIPLES (20), TRIPLES (24),
    TRIPLES (28) };

  store (to, pick_from_two (first_two, third, (Bytes) load (pattern)));
  store_half (to + VECTOR_BYTES, false,
      pick_from_two (first_two, third, (Bytes) load (pattern + VECTOR_BYTES)));
#else
  static const uint8_t pattern[16] = { 0, 1, 2, 4, 5, 6, 8, 9, 10, 12, 13, 14 };

  CR_UNROLL
  for (int i = 0; i < 2 * BLOCKS; i++) {
    U32x4 block = block_of (
        pick (zip (2, i % 2, first_two, third), (Bytes) repeat (16, pattern)),
        i / 2);

    /* The next block covers the spare bytes. */
    memcpy (to + 12 * i, &block, i + 1 < 2 * BLOCKS ? 16 : 12);
  }
#endif
}

/* Stores samples of 2 or 4 channels, which are bytes unless they are `deep`. */
CR_INLINE void
store_samples (int n, bool deep, uint8_t *to, const Halves *values)
{
  if (n == 2 && !deep) {
    store (to, values[0] | values[1] << 8);
  } else if (n == 2) {
    store_zipped (2, to, values[0], values[1]);
  } else if (!deep) {
    store_zipped (
        2, to, values[0] | values[1] << 8, values[2] | values[3] << 8);
  } else {
    EACH_HALF (h)
      store_zipped (4, to + 2 * h * VECTOR_BYTES,
          interleave (2, h, values[0], values[1]),
          interleave (2, h, values[2], values[3]));
  }
}

/* Where a tile's pixels of 3 or 4 bytes go, if the stage that makes their codes
 * may store them too. */
typedef struct
{
  uint8_t *corner; /* or NULL */
  intptr_t stride;
  int bytes;
  bool fourth_first; /* alpha or padding comes before the colours */
} Shortcut;

/* Stores the vector at (x, y), given its colours in order, and then any alpha
 * or padding. */
CR_INLINE void
take_shortcut (Shortcut shortcut, intptr_t x, intptr_t y, const Halves *codes)
{
  uint8_t *row = shortcut.corner + y * shortcut.stride;

  if (shortcut.bytes == 3)
    store_triples (row + 3 * x, codes[0] | codes[1] << 8, codes[2]);
  else if (shortcut.fourth_first)
    store_samples (4, false, row + 4 * x,
        (const Halves[]){ codes[3], codes[0], codes[1], codes[2] });
  else
    store_samples (4, false, row + 4 * x, codes);
}
