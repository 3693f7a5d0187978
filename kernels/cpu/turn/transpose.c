/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Transposes a plane, tile by tile. The next tile's reads and the last
 * tile's writes are spread evenly between the blocks, so that memory is never
 * idle; with four times the burst, one-byte samples take a fifth longer. */
#include "cpu/turn/runs.h"
#include "cpu/paths.h"
#include "cpu/simd/lanes.h"

/* The columns that are transposed between two bursts of reads and writes. */
#define BATCH 16

/* Reads go down a column, which the hardware does not foresee. */
#define PREFETCH_ROWS 64

/* Pixels along each side of a square. A block is BLOCKS squares, one below the
 * other. */
CR_INLINE int
square_side (CrMove move)
{
  return move == CR_MOVE_3 ? 4 : 16 / CR_MOVE_BYTES (move);
}

CR_INLINE void
transpose_pairs (uint32_t luma_mask, Halves *rows)
{
  Halves left[4], right[4];

  CR_UNROLL
  for (int i = 0; i < 4; i++) {
    const Words top = (Words) rows[2 * i], bottom = (Words) rows[2 * i + 1];

    left[i] = (Halves) CR_LEFT_PAIR (top, bottom, luma_mask);
    right[i] = (Halves) CR_RIGHT_PAIR (top, bottom, luma_mask);
  }
  transpose_blocks (4, left);
  transpose_blocks (4, right);
  CR_UNROLL
  for (int i = 0; i < 8; i++)
    rows[i] = i % 2 ? right[i / 2] : left[i / 2];
}

/* These give three-byte pixels a fourth byte, and take it away. */
CR_INLINE Halves
spread_triples (Halves row)
{
#define SPREAD 0, 1, 2, 3, 3, 4, 5, 6, 6, 7, 8, 9, 9, 10, 11, 12
#if BLOCKS == 2
  return pick (row, (Bytes){ IN_BLOCKS (SPREAD) });
#else
  return (Halves) CR_SHUFFLE (U8x16, row, row, SPREAD);
#endif
}

CR_INLINE Halves
close_triples (Halves row)
{
#define CLOSE 0, 1, 2, 4, 5, 6, 8, 9, 10, 12, 13, 14, 15, 15, 15, 15
#if BLOCKS == 2
  const Words closed = (Words) pick (row, (Bytes){ IN_BLOCKS (CLOSE) });

  return (Halves) __builtin_shufflevector (
      closed, closed, 0, 1, 2, 4, 5, 6, 7, 7);
#else
  return (Halves) CR_SHUFFLE (U8x16, row, row, CLOSE);
#endif
}

/* Reads 16 bytes from each row and writes a vector to each row of `to`. */
CR_INLINE void
transpose_block (CrMove move, CrCoding coding, const uint8_t *from,
    intptr_t stride, uint8_t *to)
{
  const int n = square_side (move);
  const intptr_t step = CR_MOVE_IS_CHROMA_422 (move) ? 2 * stride : stride;
  Halves rows[16];

  CR_UNROLL
  for (int i = 0; i < n; i++, from += step) {
    KEEP_IN_REGISTER (from);
    rows[i] = repeat_spaced (16, from, n * step);
    if (CR_MOVE_IS_CHROMA_422 (move)) {
      Words upper = (Words) rows[i],
            lower = (Words) repeat_spaced (16, from + stride, n * step);

      rows[i] = (Halves) CR_MEAN_CHROMA (coding, upper, lower);
    } else if (move == CR_MOVE_3) {
      rows[i] = spread_triples (rows[i]);
    }
  }

  if (move == CR_MOVE_PACKED_422)
    transpose_pairs (cr_luma_mask (coding), rows);
  else
    transpose_blocks (n, rows);

  CR_UNROLL
  for (int i = 0; i < n; i++)
    store (
        to + i * PITCH, move == CR_MOVE_3 ? close_triples (rows[i]) : rows[i]);
}

/* Copies a block that reaches beyond the plane. Repeating the last row is what
 * an odd height needs in 4:2:2. */
static void
pad_block (const CrPlane *src, int start, int top, int rows, uint8_t *padded)
{
  for (int i = 0; i < rows; i++, padded += 16) {
    const uint8_t *from = cr_row (src, CR_MIN (top + i, src->rows - 1)) + start;

    if (start + 16 <= src->row_bytes)
      store_16 (padded, load_16 (from));
    else
      memcpy (memset (padded, 0, 16), from, src->row_bytes - start);
  }
}

/* Asks for `count` of a strip's cache lines, from number `first` on. A row's
 * first line came with the strip before, but may have left the cache since. */
CR_INLINE void
prefetch_lines (const uint8_t *strip, intptr_t stride, unsigned lines_in_row,
    unsigned first, unsigned count)
{
  CR_UNROLL
  for (unsigned i = 0; i < count; i++) {
    const uint8_t *row =
        strip + (intptr_t) ((first + i) / lines_in_row) * stride;
    size_t line = (first + i) % lines_in_row;

    if (line == 0 && lines_in_row > 1)
      __builtin_prefetch (row, 0, 2);
    __builtin_prefetch (row + (line + 1) * CR_CACHE_LINE - 1, 0, 2);
  }
}

CR_INLINE void
transpose (CrMove move, const CrTurnPlane *plane)
{
  const int bytes = CR_MOVE_BYTES (move),
            repeat = CR_MOVE_IS_CHROMA_422 (move) ? 2 : 1;
  const int side = square_side (move), step = BLOCKS * side * bytes,
            rows = BLOCKS * side * repeat;
  const int run_bytes = even_run (plane->dst.row_bytes, step);
  const int share = 256 * BATCH * step / run_bytes; /* of columns, in 256ths */
  const int lines_in_row = COLUMNS * bytes / CR_CACHE_LINE,
            lines_in_batch = rows * BATCH * bytes / CR_CACHE_LINE;
  const CrPlane src = plane->src, dst = plane->dst;
  const int padded_rows = CR_CEIL_DIV (src.rows, rows) * rows;
  const CrCoding coding = plane->coding;
  const bool stream = should_stream (&dst);
  _Alignas(CR_CACHE_LINE) uint8_t buffers[2][COLUMNS * PITCH];
  Runs tile, last = { .bytes = buffers[1] + CR_CACHE_LINE };
  int n_tiles = 0;

  for (int left = 0; left * repeat < dst.rows; left += COLUMNS) {
    int first = left * bytes,
        strip_bytes = CR_MIN (COLUMNS * bytes, src.row_bytes - first);

    for (int start = 0; start < dst.row_bytes; start += run_bytes) {
      int batches = 0;

      tile = (Runs){ start, CR_MIN (start + run_bytes, dst.row_bytes),
        left * repeat, CR_MIN ((left + COLUMNS) * repeat, dst.rows),
        left * repeat, buffers[n_tiles++ % 2] + CR_CACHE_LINE };

      for (int at = start; at < tile.end; at += step) {
        int top = at / bytes * repeat;
        int last_whole =
            top + rows <= src.rows ? src.row_bytes - first - 16 : -1;
        int wraps = top + PREFETCH_ROWS >= src.rows;
        const uint8_t *from = cr_row (&src, top) + first;
        const uint8_t *ahead =
            cr_row (&src, top + PREFETCH_ROWS - wraps * padded_rows) + first +
            wraps * COLUMNS * bytes;
        uint8_t *to = tile.bytes + (at - start);

        for (int x = 0, line = 0; x < strip_bytes; line += lines_in_batch) {
          prefetch_lines (
              ahead, src.stride, lines_in_row, line, lines_in_batch);
          for (int end = CR_MIN (x + BATCH * bytes, strip_bytes); x < end;
               x += side * bytes, to += side * PITCH) {
            uint8_t padded[BLOCKS * 32 * 16];

            if (x <= last_whole) {
              transpose_block (move, coding, from + x, src.stride, to);
            } else {
              pad_block (&src, first + x, top, rows, padded);
              transpose_block (move, coding, padded, 16, to);
            }
          }
          write_rows (
              &dst, &last, repeat, ++batches * share >> 8, tile.bytes, stream);
        }
      }
      write_rows (&dst, &last, repeat, COLUMNS, tile.bytes, stream);
      last = tile;
    }
  }
  write_rows (&dst, &last, repeat, COLUMNS, last.bytes, stream);
  finish_streaming ();
}

void
cr_transpose (const CrTurnPlane *plane)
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
