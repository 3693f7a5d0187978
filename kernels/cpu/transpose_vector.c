/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Transposes a strip of source columns, block by block, into a buffer that
 * stays in the first-level cache, and writes that out in whole cache lines. */
#include "vector.h"

#ifndef STRIP_BYTES
#define STRIP_BYTES 256
#endif
#ifndef RUN_BYTES
#define RUN_BYTES 256
#endif
#ifndef STREAM_FROM
#define STREAM_FROM 0
#endif
#ifndef AHEAD
#define AHEAD 16
#endif
#ifndef LOC
#define LOC 3
#endif

/* A row of the buffer: what is left over from the run before, the run, and
 * room for the last three-byte block to spill. */
#define PITCH (CR_CACHE_LINE + RUN_BYTES + CR_CACHE_LINE)

CR_INLINE U32x4
zip (int bytes, bool high, U32x4 a, U32x4 b)
{
  switch (bytes) {
    case 1:
      return high ? CR_SHUFFLE (U8x16, a, b, 8, 24, 9, 25, 10, 26, 11, 27, 12,
                        28, 13, 29, 14, 30, 15, 31)
                  : CR_SHUFFLE (U8x16, a, b, 0, 16, 1, 17, 2, 18, 3, 19, 4, 20,
                        5, 21, 6, 22, 7, 23);
    case 2:
      return high ? CR_SHUFFLE (U16x8, a, b, 4, 12, 5, 13, 6, 14, 7, 15)
                  : CR_SHUFFLE (U16x8, a, b, 0, 8, 1, 9, 2, 10, 3, 11);
    case 8:
      return high ? CR_SHUFFLE (U64x2, a, b, 1, 3)
                  : CR_SHUFFLE (U64x2, a, b, 0, 2);
    default:
      return high ? CR_SHUFFLE (U32x4, a, b, 2, 6, 3, 7)
                  : CR_SHUFFLE (U32x4, a, b, 0, 4, 1, 5);
  }
}

/* A square of 16 / `bytes` lanes: log2 of that many perfect shuffles. */
CR_INLINE void
transpose_lanes (int bytes, U32x4 *rows)
{
  const int n = 16 / bytes;

  CR_UNROLL
  for (int round = 0; round < __builtin_ctz (n); round++) {
    U32x4 zipped[16];

    CR_UNROLL
    for (int i = 0; i < n; i++)
      zipped[i] = zip (bytes, i % 2, rows[i / 2], rows[i / 2 + n / 2]);
    CR_UNROLL
    for (int i = 0; i < n; i++)
      rows[i] = zipped[i];
  }
}

/* Pixels along each side of a block. */
CR_INLINE int
block_side (CrMove move)
{
  return move == CR_MOVE_3 ? 4 : 16 / CR_MOVE_BYTES (move);
}

CR_INLINE void
transpose_pairs (uint32_t luma_mask, U32x4 *rows)
{
  U32x4 left[4], right[4];

  CR_UNROLL
  for (int i = 0; i < 4; i++) {
    left[i] = CR_LEFT_PAIR (rows[2 * i], rows[2 * i + 1], luma_mask);
    right[i] = CR_RIGHT_PAIR (rows[2 * i], rows[2 * i + 1], luma_mask);
  }
  transpose_lanes (4, left);
  transpose_lanes (4, right);
  CR_UNROLL
  for (int i = 0; i < 8; i++)
    rows[i] = i % 2 ? right[i / 2] : left[i / 2];
}

/* Reads 16 bytes from each row and writes 16 to each row of `to`. */
CR_INLINE void
transpose_block (CrMove move, CrCoding coding, const uint8_t *from,
    intptr_t stride, uint8_t *to)
{
  const int n = block_side (move);
  U32x4 rows[16];

  CR_UNROLL
  for (int i = 0; i < n; i++) {
    if (CR_MOVE_IS_CHROMA_422 (move)) {
      U32x4 upper = load_16 (from + 2 * i * stride),
            lower = load_16 (from + (2 * i + 1) * stride);

      rows[i] = CR_MEAN_CHROMA (coding, upper, lower);
    } else {
      rows[i] = load_16 (from + i * stride);
    }
    if (move == CR_MOVE_3)
      rows[i] = CR_SHUFFLE (U8x16, rows[i], rows[i], 0, 1, 2, 3, 3, 4, 5, 6, 6,
          7, 8, 9, 9, 10, 11, 12);
  }

  if (move == CR_MOVE_PACKED_422)
    transpose_pairs (cr_luma_mask (coding), rows);
  else
    transpose_lanes (16 / n, rows);

  CR_UNROLL
  for (int i = 0; i < n; i++) {
    if (move == CR_MOVE_3)
      rows[i] = CR_SHUFFLE (U8x16, rows[i], rows[i], 0, 1, 2, 4, 5, 6, 8, 9, 10,
          12, 13, 14, 15, 15, 15, 15);
    store_16 (to + i * PITCH, rows[i]);
  }
}

/* Copies a block that reaches beyond the plane. Repeating the last row is what
 * an odd height needs in 4:2:2. */
static void
pad_block (const CrPlane *src, int start, int top, int rows, uint8_t *padded)
{
  for (int i = 0; i < rows; i++)
    memcpy (padded + 16 * i,
        cr_row (src, CR_MIN (top + i, src->rows - 1)) + start,
        CR_MIN (16, src->row_bytes - start));
}

/* Transposes one row of blocks, from source byte `start` to `end`. */
CR_INLINE void
transpose_blocks (CrMove move, const CrTurnPlane *plane, int start, int end,
    int top, uint8_t *to)
{
  const int side = block_side (move),
            rows = side * (CR_MOVE_IS_CHROMA_422 (move) ? 2 : 1);
  const CrPlane src = plane->src;
  const CrCoding coding = plane->coding;
  const uint8_t *first = cr_row (&src, top);
  int last_whole = top + rows <= src.rows ? src.row_bytes - 16 : -1;

  for (int i = 0; i < rows && top + AHEAD + i < src.rows; i++) {
    const uint8_t *ahead = cr_row (&src, top + AHEAD + i);

    for (int at = start; at < end; at += CR_CACHE_LINE)
      __builtin_prefetch (ahead + at, 0, LOC);
    __builtin_prefetch (ahead + end - 1, 0, LOC);
  }

  for (; start < end;
       start += side * CR_MOVE_BYTES (move), to += side * PITCH) {
    uint8_t padded[32 * 16];
    bool whole = start <= last_whole;

    if (!whole)
      pad_block (&src, start, top, rows, memset (padded, 0, 16 * rows));
    transpose_block (move, coding, whole ? first + start : padded,
        whole ? src.stride : 16, to);
  }
}

/* Writes output bytes `start` to `end` of one row. A last part line waits in
 * front of `run` until the next call completes it. */
CR_INLINE void
write_run (uint8_t *row, int row_bytes, int start, int end, const uint8_t *run,
    bool stream)
{
  int at = start - (int) ((uintptr_t) (row + start) % CR_CACHE_LINE);

  if (at < 0) {
    at = CR_MIN (at + CR_CACHE_LINE, end);
    memcpy (row, run - start, at);
  }
  for (; at + CR_CACHE_LINE <= end; at += CR_CACHE_LINE) {
    CR_UNROLL
    for (int i = at; i < at + CR_CACHE_LINE; i += 16)
      (stream ? stream_16 : store_16) (row + i, load_16 (run + (i - start)));
  }
  if (end == row_bytes)
    memcpy (row + at, run + (at - start), end - at);
}

CR_INLINE void
transpose (CrMove move, const CrTurnPlane *plane)
{
  const int bytes = CR_MOVE_BYTES (move),
            repeat = CR_MOVE_IS_CHROMA_422 (move) ? 2 : 1;
  const int columns = STRIP_BYTES / (bytes == 3 ? 4 : bytes),
            step = block_side (move) * bytes;
  const int run_bytes = RUN_BYTES / step * step;
  const CrPlane dst = plane->dst;
  const bool stream = (int64_t) dst.row_bytes * dst.rows >= STREAM_FROM;
  _Alignas(CR_CACHE_LINE) uint8_t buffer[STRIP_BYTES * PITCH];
  uint8_t *runs = buffer + CR_CACHE_LINE;

  for (int left = 0; left * repeat < dst.rows; left += columns) {
    int strip_end = CR_MIN ((left + columns) * bytes, plane->src.row_bytes);
    int bottom = CR_MIN ((left + columns) * repeat, dst.rows);

    for (int start = 0; start < dst.row_bytes; start += run_bytes) {
      int end = CR_MIN (start + run_bytes, dst.row_bytes);

      for (int at = start; at < end; at += step)
        transpose_blocks (move, plane, left * bytes, strip_end,
            at / bytes * repeat, runs + (at - start));

      for (int y = left * repeat; y < bottom; y++) {
        uint8_t *run = runs + (y / repeat - left) * PITCH;

        write_run (cr_row (&dst, y), dst.row_bytes, start, end, run, stream);
        if (y % repeat == repeat - 1)
          memcpy (run - CR_CACHE_LINE, run + run_bytes - CR_CACHE_LINE,
              CR_CACHE_LINE);
      }
    }
  }
  finish_streaming ();
}

void
CR_FOR_ISA (cr_transpose) (const CrTurnPlane *plane)
{
  switch (plane->move) {
    case CR_MOVE_1:
      transpose (CR_MOVE_1, plane);
      break;
    case CR_MOVE_2:
      transpose (CR_MOVE_2, plane);
      break;
    case CR_MOVE_3:
      transpose (CR_MOVE_3, plane);
      break;
    case CR_MOVE_4:
      transpose (CR_MOVE_4, plane);
      break;
    case CR_MOVE_8:
      transpose (CR_MOVE_8, plane);
      break;
    case CR_MOVE_PACKED_422:
      transpose (CR_MOVE_PACKED_422, plane);
      break;
    case CR_MOVE_CHROMA_422_1:
      transpose (CR_MOVE_CHROMA_422_1, plane);
      break;
    case CR_MOVE_CHROMA_422_2:
      transpose (CR_MOVE_CHROMA_422_2, plane);
      break;
  }
}
