/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Copies or mirrors rows, 16 bytes at a time. */
#include "cpu/paths.h"

/* Rows that run backwards hide from the hardware's prefetcher, so each asks for
 * the one that is at least this far on. */
#define PREFETCH_BYTES 8192

/* Output bytes `at` to `at + 16` of a row that ends at `end`. `phase` is where
 * in a three-byte pixel they start. */
CR_INLINE U32x4
make_block (const CrTurnPlane *plane, CrMove move, bool mirror,
    const uint8_t *end, int at, int phase)
{
  uint32_t mask = cr_luma_mask (plane->coding);
  U32x4 v;

  if (!mirror)
    return load_16 (end - plane->src.row_bytes + at);

  if (move == CR_MOVE_3) {
    /* Sixteen bytes touch six pixels, which two overlapping loads cover. */
    U32x4 a = load_16 (end - at + phase - 18),
          b = load_16 (end - at + phase - 16);

    return phase == 0 ? CR_SHUFFLE (U8x16, a, b, 15, 30, 31, 12, 13, 14, 9, 10,
                            11, 6, 7, 8, 3, 4, 5, 0)
        : phase == 1  ? CR_SHUFFLE (U8x16, a, b, 30, 31, 12, 13, 14, 9, 10, 11,
                            6, 7, 8, 3, 4, 5, 0, 1)
                     : CR_SHUFFLE (U8x16, a, b, 31, 12, 13, 14, 9, 10, 11, 6, 7,
                           8, 3, 4, 5, 0, 1, 2);
  }

  v = load_16 (end - at - 16);
  switch (move) {
    case CR_MOVE_1:
      return CR_SHUFFLE (
          U8x16, v, v, 15, 14, 13, 12, 11, 10, 9, 8, 7, 6, 5, 4, 3, 2, 1, 0);
    case CR_MOVE_2:
      return CR_SHUFFLE (U16x8, v, v, 7, 6, 5, 4, 3, 2, 1, 0);
    case CR_MOVE_8:
      return CR_SHUFFLE (U64x2, v, v, 1, 0);
    case CR_MOVE_PACKED_422:
      v = plane->odd_width
          ? CR_MIRROR_ODD_PAIR (v, load_16 (end - at - 20), mask)
          : CR_MIRROR_PAIR (v, mask);
      return CR_SHUFFLE (U32x4, v, v, 3, 2, 1, 0);
    default:
      return CR_SHUFFLE (U32x4, v, v, 3, 2, 1, 0);
  }
}

/* The fewest blocks that hold whole samples. */
CR_INLINE int
blocks_in_step (CrMove move)
{
  return move == CR_MOVE_3 ? 3 : 1;
}

/* Fills a row from byte `at`, a sample's first, and returns how far it got. */
CR_INLINE int
make_blocks (const CrTurnPlane *plane, CrMove move, bool mirror, bool stream,
    int y, int ahead, int at, int limit)
{
  const int blocks = blocks_in_step (move);
  const uint8_t *end = cr_row (&plane->src, y) + plane->src.row_bytes;
  const uint8_t *next =
      cr_row (&plane->src, CR_MIN (y + ahead, plane->src.rows - 1));
  uint8_t *to = cr_row (&plane->dst, y);

  for (; at + 16 * blocks <= limit; at += 16 * blocks) {
    __builtin_prefetch (next + at);
    CR_UNROLL
    for (int i = 0; i < blocks; i++)
      (stream ? stream_16 : store_16) (to + at + 16 * i,
          make_block (plane, move, mirror, end, at + 16 * i, i));
  }
  return at;
}

/* The first byte of a row from which whole cache lines can be streamed, or
 * `limit`. It is a sample's first, and what lies before it is empty or has room
 * for a `step`. */
CR_INLINE int
find_first_line (const uint8_t *row, int sample_bytes, int step, int limit)
{
  int first = (int) (-(uintptr_t) row % CR_CACHE_LINE);

  for (int tries = 0; tries < 4; tries++, first += CR_CACHE_LINE) {
    if (first % sample_bytes == 0 && (first == 0 || first >= step))
      return CR_MIN (first, limit);
  }
  return limit;
}

/* A cache line that is both streamed and stored to costs a trip to memory, so a
 * row's ends are only stored. */
CR_INLINE void
make_rows (const CrTurnPlane *shared, CrMove move, bool mirror)
{
  /* A copy that no store can alias stays in registers. */
  const CrTurnPlane plane = *shared;
  const bool pairs = move == CR_MOVE_PACKED_422;
  const int sample_bytes = pairs ? 4 : CR_MOVE_BYTES (move),
            step = 16 * blocks_in_step (move),
            lines = CR_CACHE_LINE * blocks_in_step (move);
  /* At an odd width, a packed 4:2:2 block also reads the pair before it. */
  const int limit = plane.dst.row_bytes - (pairs && plane.odd_width ? 4 : 0);
  const int ahead = CR_CEIL_DIV (PREFETCH_BYTES, plane.dst.row_bytes);
  const bool large = should_stream (&plane.dst);

  for (int y = 0; y < plane.dst.rows; y++) {
    const uint8_t *row = cr_row (&plane.dst, y),
                  *next = cr_row (&plane.dst, y + ahead);
    int first =
        large ? find_first_line (row, sample_bytes, step, limit) : limit;
    int end = first + (limit - first) / lines * lines, done = 0;

    if (end > first) {
      if (end < plane.dst.row_bytes)
        __builtin_prefetch (next + plane.dst.row_bytes - 1, 1);
      if (make_blocks (&plane, move, mirror, false, y, ahead, 0, first) < first)
        make_blocks (
            &plane, move, mirror, false, y, ahead, first - step, first);
      done = make_blocks (&plane, move, mirror, true, y, ahead, first, end);
    }
    done = make_blocks (&plane, move, mirror, false, y, ahead, done, limit);
    if (done < plane.dst.row_bytes)
      cr_mirror_row_scalar (shared, y, done);
  }
  finish_streaming ();
}

void
cr_mirror (const CrTurnPlane *plane)
{
  if (!plane->mirror)
    make_rows (plane, CR_MOVE_1, false);
  else if (plane->move == CR_MOVE_1)
    make_rows (plane, CR_MOVE_1, true);
  else if (plane->move == CR_MOVE_2)
    make_rows (plane, CR_MOVE_2, true);
  else if (plane->move == CR_MOVE_3)
    make_rows (plane, CR_MOVE_3, true);
  else if (plane->move == CR_MOVE_4)
    make_rows (plane, CR_MOVE_4, true);
  else if (plane->move == CR_MOVE_8)
    make_rows (plane, CR_MOVE_8, true);
  else
    make_rows (plane, CR_MOVE_PACKED_422, true);
}
