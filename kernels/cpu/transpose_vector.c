/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Transposes a tile, block by block, into a buffer that stays in the cache, and
 * writes that out in whole cache lines. The next tile's reads and the last
 * tile's writes are spread evenly between the blocks, so that memory is never
 * idle; with four times the burst, one-byte samples take a fifth longer. */
#include "vector.h"

/* A tile's source columns, and its output run. With 128 columns one-byte
 * samples take 60% longer; runs of 128 bytes cost RGBA a fifth. */
#define COLUMNS 64
#define RUN_BYTES 512

/* The columns that are transposed between two bursts of reads and writes. */
#define BATCH 16

/* Reads go down a column, which the hardware does not foresee. */
#define PREFETCH_ROWS 32

/* The part lines at an output row's ends are read before they are written. */
#define PREFETCH_OUTPUT_ROWS 16

/* A row of a buffer: what is left over from the run before, the run, and room
 * for the last three-byte block to spill. */
#define PITCH (CR_CACHE_LINE + RUN_BYTES + CR_CACHE_LINE)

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
      zipped[i] = zip_16 (bytes, i % 2, rows[i / 2], rows[i / 2 + n / 2]);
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
  for (int i = 0; i < rows; i++, padded += 16) {
    const uint8_t *from = cr_row (src, CR_MIN (top + i, src->rows - 1)) + start;

    if (start + 16 <= src->row_bytes)
      store_16 (padded, load_16 (from));
    else
      memcpy (memset (padded, 0, 16), from, src->row_bytes - start);
  }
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

/* Asks for `count` of a strip's cache lines, from number `first` on. A row's
 * first part line came with the strip before, but wide strips push it far out.
 */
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
  const int side = block_side (move), step = side * bytes, rows = side * repeat;
  const int run_bytes = RUN_BYTES / step * step;
  const int batches_in_tile = COLUMNS / BATCH * (run_bytes / step);
  const int lines_in_row = COLUMNS * bytes / CR_CACHE_LINE,
            lines_in_batch = rows * BATCH * bytes / CR_CACHE_LINE;
  const CrPlane src = plane->src, dst = plane->dst;
  const int padded_rows = CR_CEIL_DIV (src.rows, rows) * rows;
  const CrCoding coding = plane->coding;
  const bool stream = should_stream (&dst);
  _Alignas(CR_CACHE_LINE) uint8_t buffers[2][COLUMNS * PITCH];
  Tile tile, last = { .runs = buffers[1] + CR_CACHE_LINE };
  int n_tiles = 0;

  for (int left = 0; left * repeat < dst.rows; left += COLUMNS) {
    int first = left * bytes,
        strip_bytes = CR_MIN (COLUMNS * bytes, src.row_bytes - first);

    for (int start = 0; start < dst.row_bytes; start += run_bytes) {
      unsigned batches = 0;

      tile = (Tile){ start, CR_MIN (start + run_bytes, dst.row_bytes),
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
        uint8_t *to = tile.runs + (at - start);

        for (int x = 0, line = 0; x < strip_bytes; line += lines_in_batch) {
          prefetch_lines (
              ahead, src.stride, lines_in_row, line, lines_in_batch);
          for (int end = CR_MIN (x + BATCH * bytes, strip_bytes); x < end;
               x += step, to += side * PITCH) {
            uint8_t padded[32 * 16];

            if (x <= last_whole) {
              transpose_block (move, coding, from + x, src.stride, to);
            } else {
              pad_block (&src, first + x, top, rows, padded);
              transpose_block (move, coding, padded, 16, to);
            }
          }
          write_rows (&dst, &last, repeat,
              (int) (++batches * COLUMNS / batches_in_tile), tile.runs, stream);
        }
      }
      write_rows (&dst, &last, repeat, COLUMNS, tile.runs, stream);
      last = tile;
    }
  }
  write_rows (&dst, &last, repeat, COLUMNS, last.runs, stream);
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
