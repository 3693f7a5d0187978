/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* What the scale mixer's two passes share. */
#pragma once

#include "cpu/mix/mix.h"

#include "reference/scale.h"

/* The filtered columns that are kept. */
#define KEPT_COLUMNS 1024

/* The columns of bytes that are filtered and transposed at once. */
#define BATCH_BYTES 256

/* A split value is kept as two columns: its upper bits, and this many. */
#define SPLIT_BITS 8

typedef struct
{
  int first, end;
} Span;

/* The part of one axis of the source that is at hand. */
typedef struct
{
  Span kept, needed;
  int capacity;
} Cache;

/* The source after LANES windows have filtered it down. */
typedef struct
{
  const Pass *pass;
  const CrWindow *down;
  int n_down;
  Span rows;
  bool premultiplied;
  /* Bytes are filtered where they lie. Other values are unpacked, and kept less
   * SIGN, or split if the filter can overshoot their 16 bits. */
  bool unpacks, splits;
  int step; /* the columns that one sample takes */
  Cache cache;
  Halves columns[KEPT_COLUMNS + VECTOR_BYTES + 8];
} Strip;

CR_INLINE const int16_t *
weights_of (const Pass *pass, const CrWindow *window)
{
  return CR_TABLE (const int16_t, pass->tile->tables, window->weights);
}

/* A window across a wrapped border has a long run of taps with no weight.
 * Returns the first tap from `start` on that is not among them. */
CR_INLINE int
skip_gap (const int16_t *weights, int count, int start)
{
  while (start + 2 < count && !weights[start] && !weights[start + 1])
    start += 2;
  return start;
}

/* Moves a cache over some samples, and on in the direction that it went.
 * Returns whether it must be filled again. */
CR_INLINE bool
slide (Cache *cache, int first, int end)
{
  if (first >= cache->kept.first && end <= cache->kept.end)
    return false;
  first = first < cache->kept.first ? end - cache->capacity : first;
  first = CR_MIN (first, cache->needed.end - cache->capacity);
  first = CR_MAX (first, cache->needed.first);
  cache->kept =
      (Span){ first, CR_MIN (first + cache->capacity, cache->needed.end) };
  return true;
}

/* Adds `count` vectors, `step` apart. It may read one more. */
CR_INLINE Wide
add_taps (Wide sum, const uint16_t *taps, intptr_t step, const int16_t *weights,
    int count)
{
  for (int i = 0; i < count; i += 2, taps += 2 * step) {
    Halves pair = repeat (4, weights + i);

    EACH_HALF (h)
      sum.half[h] = add_pairs (
          sum.half[h], zip (2, h, load (taps), load (taps + step)), pair);
  }
  return sum;
}

#define cr_fill_strip CR_FOR_ISA (cr_fill_strip)

/* strip.c: filters the columns that the strip's cache has moved over. */
void cr_fill_strip (Strip *strip);
