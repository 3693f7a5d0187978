/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Transposed blocks are collected in runs that stay in the cache, and are
 * written out in whole cache lines. */
#pragma once

#include "cpu/simd/vector.h"

/* A tile's source columns, and its output run. With 128 columns one-byte
 * samples take 60% longer; runs of 128 bytes cost RGBA a fifth. */
#define COLUMNS 64
#define RUN_BYTES 512

/* Cache lines that an output row's ends fill only partly have to be read first,
 * so they are asked for this many rows ahead. */
#define PREFETCH_OUTPUT_ROWS 16

/* A row of a buffer: what is left over from the run before, the run, and room
 * for the last three-byte block to spill. */
#define PITCH (CR_CACHE_LINE + RUN_BYTES + CR_CACHE_LINE)

/* The length of runs that share a row evenly, in whole steps. A short last run
 * would leave no time to write the one before. */
CR_INLINE int
even_run (int row_bytes, int step)
{
  const int steps = CR_CEIL_DIV (CR_MAX (row_bytes, 1), step);

  return CR_CEIL_DIV (steps, CR_CEIL_DIV (steps, RUN_BYTES / step)) * step;
}

/* A tile of a transposed plane: output bytes `start` to `end` of output rows
 * `top` to `bottom`. */
typedef struct
{
  int start, end, top, bottom;
  int unwritten; /* the first such row */
  uint8_t *bytes;
} Runs;

/* Writes one row of a tile. Its last part line goes in front of `next_run`,
 * which completes it. */
CR_INLINE void
write_run (const CrPlane *dst, const Runs *runs, int y, const uint8_t *run,
    uint8_t *next_run, bool stream)
{
  uint8_t *row = cr_row (dst, y),
          *ahead = cr_row (dst, y + PREFETCH_OUTPUT_ROWS);
  int at =
      runs->start - (int) ((uintptr_t) (row + runs->start) % CR_CACHE_LINE);

  if (runs->start == 0)
    __builtin_prefetch (ahead, 1);
  if (runs->end == dst->row_bytes)
    __builtin_prefetch (ahead + runs->end - 1, 1);

  if (at < 0) {
    at = CR_MIN (at + CR_CACHE_LINE, runs->end);
    memcpy (row, run - runs->start, at);
  }
  for (; at + CR_CACHE_LINE <= runs->end; at += CR_CACHE_LINE) {
    if (stream)
      stream_line (row + at, run + (at - runs->start));
    else
      memcpy (row + at, run + (at - runs->start), CR_CACHE_LINE);
  }
  if (runs->end == dst->row_bytes)
    memcpy (row + at, run + (at - runs->start), runs->end - at);
  else
    memcpy (next_run - CR_CACHE_LINE,
        run + (runs->end - runs->start) - CR_CACHE_LINE, CR_CACHE_LINE);
}

/* Writes what is left of the output rows from a tile's first `columns`. */
CR_INLINE void
write_rows (const CrPlane *dst, Runs *runs, int repeat, int columns,
    uint8_t *next_runs, bool stream)
{
  int end = CR_MIN (runs->top + columns * repeat, runs->bottom);

  for (; runs->unwritten < end; runs->unwritten++) {
    int y = runs->unwritten, offset = (y - runs->top) / repeat * PITCH;

    if (stream)
      write_run (dst, runs, y, runs->bytes + offset, next_runs + offset, true);
    else
      write_run (dst, runs, y, runs->bytes + offset, next_runs + offset, false);
  }
}
