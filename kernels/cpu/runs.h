/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Transposed blocks gather in a tile that stays in the cache, and are written
 * out in whole cache lines. */
#pragma once

#include "cpu/vector.h"

/* A tile's source columns, and its output run. With 128 columns one-byte
 * samples take 60% longer; runs of 128 bytes cost RGBA a fifth. */
#define COLUMNS 64
#define RUN_BYTES 512

/* The part lines at an output row's ends are read before they are written. */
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

/* Output bytes `start` to `end` of output rows `top` to `bottom`. */
typedef struct
{
  int start, end, top, bottom;
  int unwritten; /* the first such row */
  uint8_t *runs;
} Tile;

/* Writes one row of a tile. Its last part line goes in front of `next_run`,
 * which completes it. */
CR_INLINE void
write_run (const CrPlane *dst, const Tile *tile, int y, const uint8_t *run,
    uint8_t *next_run, bool stream)
{
  uint8_t *row = cr_row (dst, y),
          *ahead = cr_row (dst, y + PREFETCH_OUTPUT_ROWS);
  int at =
      tile->start - (int) ((uintptr_t) (row + tile->start) % CR_CACHE_LINE);

  if (tile->start == 0)
    __builtin_prefetch (ahead, 1);
  if (tile->end == dst->row_bytes)
    __builtin_prefetch (ahead + tile->end - 1, 1);

  if (at < 0) {
    at = CR_MIN (at + CR_CACHE_LINE, tile->end);
    memcpy (row, run - tile->start, at);
  }
  for (; at + CR_CACHE_LINE <= tile->end; at += CR_CACHE_LINE) {
    if (stream)
      stream_line (row + at, run + (at - tile->start));
    else
      memcpy (row + at, run + (at - tile->start), CR_CACHE_LINE);
  }
  if (tile->end == dst->row_bytes)
    memcpy (row + at, run + (at - tile->start), tile->end - at);
  else
    memcpy (next_run - CR_CACHE_LINE,
        run + (tile->end - tile->start) - CR_CACHE_LINE, CR_CACHE_LINE);
}

/* Writes what is left of the output rows from a tile's first `columns`. */
CR_INLINE void
write_rows (const CrPlane *dst, Tile *tile, int repeat, int columns,
    uint8_t *next_runs, bool stream)
{
  int end = CR_MIN (tile->top + columns * repeat, tile->bottom);

  for (; tile->unwritten < end; tile->unwritten++) {
    int y = tile->unwritten, offset = (y - tile->top) / repeat * PITCH;

    if (stream)
      write_run (dst, tile, y, tile->runs + offset, next_runs + offset, true);
    else
      write_run (dst, tile, y, tile->runs + offset, next_runs + offset, false);
  }
}
