/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The lattice mixer for the common formats: a whole frame, turned and converted
 * to bytes at nearly the speed of a copy.
 *
 * Threads read cells, convert and transpose them in registers, and leave them
 * in shared memory as lines of the output. After the barrier those lines go
 * out, backwards where the turn asks for it. A reader and a writer meet in one
 * of two forms: a word for each pixel, or 4:2:0 in bytes. */
#include "cuda/cell.cuh"

namespace {

constexpr int CELLS = CR_REPACK_SIDE / 4;

/* Line k of every cell comes first, then line k + 1, so that neighbouring cells
 * reach different banks whether they are transposed or not. */
CR_DEVICE int
line_offset (const CrRepackArgs &args, int cell, int k, int pitch, int bytes)
{
  int across = cell % CELLS, down = cell / CELLS;

  return (k * CELLS + (args.transposed ? across : down)) * pitch +
      (args.transposed ? down : across) * bytes;
}

CR_DEVICE uint32_t
to_byte (const CrRepackArgs &args, int sum)
{
  int code = sum >> args.shift;

  return CR_CLAMP (code, 0, 255);
}

CR_DEVICE uint32_t
join_bytes (const uint32_t (&bytes)[4])
{
  return __byte_perm (__byte_perm (bytes[0], bytes[1], 0x40),
      __byte_perm (bytes[2], bytes[3], 0x40), 0x5410);
}

template <CrReader READER>
CR_DEVICE void
make_pixels (const CrRepackArgs &args, int x, int y, Words<4> (&rows)[4])
{
  if constexpr (CellSource<READER>::IS_RGB) {
    CR_UNROLL
    for (int j = 0; j < 4; j++) {
      rows[j] = CellSource<READER>{ args, x, y }.read_pixels (y + j);
      CR_UNROLL
      for (uint32_t &pixel : rows[j].w)
        pixel = __byte_perm (pixel, ~0u, args.order);
    }
  } else {
    const Cell<READER, 0> cell (args, x, y);

    CR_UNROLL
    for (int i = 0; i < 16; i++) {
      const Words<4> &lumas = cell.pixels[i / 4];
      uint32_t both = cell.color[i / 4][i % 4][0], pixel = args.fill;
      int luma = READER == CR_READ_DEEP_420
          ? (int) (lumas.w[i % 4 / 2] >> i % 2 * 16 & args.luma_mask)
          : (int) __byte_perm (lumas.w[0], 0, 0x4440 + i % 4);
      int first = (int) ((both & 0xffff) >> args.drop),
          second = (int) (both >> (16 + args.drop));

      CR_UNROLL
      for (int c = 0; c < 3; c++) {
        const int32_t *m = args.matrix[c];

        pixel += args.place[c] *
            to_byte (args,
                m[0] * luma + m[1] * first + m[2] * second + args.offset[c]);
      }
      rows[i / 4].w[i % 4] = pixel;
    }
  }
}

/* Rounds the top-aligned halves of two words to four bytes. */
CR_DEVICE uint32_t
round_halves (uint32_t left, uint32_t right)
{
  return __byte_perm (__vminu2 (left, 0xff7fff7f) + 0x00800080,
      __vminu2 (right, 0xff7fff7f) + 0x00800080, 0x7531);
}

template <CrReader READER>
CR_DEVICE void
make_420_from_rgb (
    const CrRepackArgs &args, int x, int y, Words<4> &luma, Words<2> &chroma)
{
  const Cell<READER, 1> cell (args, x, y);
  uint32_t bytes[4];

  CR_UNROLL
  for (int j = 0; j < 4; j++) {
    CR_UNROLL
    for (int i = 0; i < 4; i++)
      bytes[i] = (uint32_t) dot_2<true, true> (args.luma_weights[1],
          cell.pixels[j].w[i],
          dot_2<true, false> (
              args.luma_weights[0], cell.pixels[j].w[i], args.offset[0]));
    CR_UNROLL
    for (uint32_t &byte : bytes)
      byte = CR_MIN (byte >> (args.shift - CR_FINE_BITS), 255u);
    luma.w[j] = join_bytes (bytes);
  }

  CR_UNROLL
  for (int j = 0; j < 2; j++) {
    CR_UNROLL
    for (int i = 0; i < 4; i++) {
      const uint32_t *color = cell.color[j][i / 2];
      int sum = args.offset[1 + i % 2];

      CR_UNROLL
      for (int byte = 0; byte < 4; byte++)
        sum += args.matrix[1 + i % 2][byte] *
            (int) (color[byte % 2] >> byte / 2 * 16 & 0xffff);
      bytes[i] = to_byte (args, sum);
    }
    chroma.w[j] = join_bytes (bytes);
  }
}

/* A word for each row of luma, and for each row of interleaved chroma. */
template <CrReader READER>
CR_DEVICE void
make_420 (
    const CrRepackArgs &args, int x, int y, Words<4> &luma, Words<2> &chroma)
{
  if constexpr (CellSource<READER>::IS_RGB) {
    make_420_from_rgb<READER> (args, x, y, luma, chroma);
  } else if constexpr (READER == CR_READ_PACKED_422) {
    const Cell<READER, 1> cell (args, x, y);

    CR_UNROLL
    for (int j = 0; j < 4; j++)
      luma.w[j] = cell.pixels[j].w[0];
    CR_UNROLL
    for (int j = 0; j < 2; j++)
      chroma.w[j] = __byte_perm (cell.color[j][0][0] >> args.drop,
          cell.color[j][1][0] >> args.drop, 0x6420);
  } else {
    const CellSource<READER> source = { args, x, y };

    CR_UNROLL
    for (int j = 0; j < 4; j++) {
      Words<4> row;

      source.read_luma (y + j, row);
      luma.w[j] = READER == CR_READ_DEEP_420 ? round_halves (row.w[0], row.w[1])
                                             : row.w[0];
    }
    CR_UNROLL
    for (int j = 0; j < 2; j++) {
      uint2 own = source.read_own_chroma (y / 2 + j);

      chroma.w[j] =
          READER == CR_READ_DEEP_420 ? round_halves (own.x, own.y) : own.x;
    }
  }
}

CR_DEVICE void
leave_pixels (const CrRepackArgs &args, int cell, const Words<4> (&rows)[4])
{
  uint8_t *to =
      shared_memory () + line_offset (args, cell, 0, CR_REPACK_PIXEL_PITCH, 16);

  if (args.transposed) {
    CR_UNROLL
    for (int k = 0; k < 4; k++)
      store_aligned (to + k * CELLS * CR_REPACK_PIXEL_PITCH,
          Words<4>{
              { rows[0].w[k], rows[1].w[k], rows[2].w[k], rows[3].w[k] } });
  } else {
    CR_UNROLL
    for (int k = 0; k < 4; k++)
      store_aligned (to + k * CELLS * CR_REPACK_PIXEL_PITCH, rows[k]);
  }
}

/* Chroma's lines follow luma's, as lines 4 and 5 of each cell. */
CR_DEVICE void
leave_420 (const CrRepackArgs &args, int cell, Words<4> luma, Words<2> chroma)
{
  int to = line_offset (args, cell, 0, CR_REPACK_BYTE_PITCH, 4);

  if (args.transposed) {
    luma = rearrange<4> (luma, [] (int i) { return i % 4 * 4 + i / 4; });
    chroma = rearrange<2> (
        chroma, [] (int i) { return i / 2 % 2 * 4 + i / 4 * 2 + i % 2; });
  }
  CR_UNROLL
  for (int k = 0; k < 6; k++)
    shared_at<uint32_t> (to + k * CELLS * CR_REPACK_BYTE_PITCH) =
        k < 4 ? luma.w[k % 4] : chroma.w[k % 2];
}

template <CrReader READER>
CR_DEVICE void
read_cells (const CrRepackArgs &args)
{
  constexpr int ROUNDS = CELLS * CELLS / CR_REPACK_THREADS;
  int left = args.first[0] +
      (int) (args.transposed ? blockIdx.y : blockIdx.x) * args.per_tile[0];
  int top = args.first[1] +
      (int) (args.transposed ? blockIdx.x : blockIdx.y) * args.per_tile[1];
  /* A cell beyond the frame is never stored, so any will do in its place. */
  int x =
      CR_CLAMP (left + 4 * (int) (threadIdx.x % CELLS), 0, args.size[0] - 4);
  auto y_of = [&] (int cell) {
    return CR_CLAMP (top + cell / CELLS * 4, 0, args.size[1] - 4);
  };

  wait_for_earlier_kernel ();
  if (args.writer < CR_WRITE_SEMI_PLANAR_420) {
    CR_NO_UNROLL
    for (int cell = threadIdx.x; cell < CELLS * CELLS;
         cell += CR_REPACK_THREADS) {
      Words<4> rows[4];

      make_pixels<READER> (args, x, y_of (cell), rows);
      leave_pixels (args, cell, rows);
    }
    return;
  }

  /* Plain copies need the loads of every round in flight. */
  CR_UNROLL_BY (READER < CR_READ_PACKED_422 ? ROUNDS : 1)
  for (int round = 0; round < ROUNDS; round++) {
    int cell = (int) threadIdx.x + round * CR_REPACK_THREADS;
    Words<4> luma;
    Words<2> chroma;

    make_420<READER> (args, x, y_of (cell), luma, chroma);
    leave_420 (args, cell, luma, chroma);
  }
}

/* Calls store (x, y, words) for each of this thread's pieces of a plane of the
 * tile, which has LINES lines to a cell, from `first` on. A piece is WORDS
 * words of samples of BYTES bytes. x and y are its place in the output, in
 * samples. */
template <int BYTES, int WORDS, int LINES, class Store>
CR_DEVICE void
write_lines (const CrRepackArgs &args, int first, int pitch, Store store)
{
  constexpr int SIDE = CELLS * LINES, SAMPLES = 4 * WORDS / BYTES;
  constexpr int PIECES = SIDE / SAMPLES, STEP = CR_REPACK_THREADS / PIECES;
  int piece = threadIdx.x % PIECES, rows = args.rows * LINES / 4;
  int x = (int) blockIdx.x * SIDE + piece * SAMPLES;

  first += (args.backwards[0] ? PIECES - 1 - piece : piece) * 4 * WORDS;
  CR_UNROLL_BY (2)
  for (int slot = threadIdx.x / PIECES; slot < SIDE; slot += STEP) {
    int line = slot % CELLS * LINES + slot / CELLS;
    int y =
        (int) blockIdx.y * SIDE + (args.backwards[1] ? SIDE - 1 - line : line);
    Words<WORDS> words =
        load_shared<WORDS> (shared_memory () + first + slot * pitch);

    if (args.backwards[0])
      words = rearrange<WORDS> (words, [] (int i) {
        return 4 * WORDS - BYTES - i / BYTES * BYTES + i % BYTES;
      });
    if (y < rows)
      store (x, y, words);
  }
}

template <class Store>
CR_DEVICE void
write_pixel_lines (const CrRepackArgs &args, Store store)
{
  write_lines<4, 4, 4> (args, 0, CR_REPACK_PIXEL_PITCH, store);
}

/* Byte c of each pixel goes to plane c. */
CR_DEVICE void
write_planes (const CrRepackArgs &args)
{
  write_pixel_lines (args, [&] (int x, int y, const Words<4> &pixels) {
    CR_UNROLL
    for (int c = 0; c < 3; c++) {
      Words<1> bytes = rearrange<1> (pixels, [c] (int i) { return 4 * i + c; });
      float values[4];

      if (args.store == CR_STORE_CODES) {
        store_words (args.dst[c], y, x, bytes);
        continue;
      }
      CR_UNROLL
      for (int i = 0; i < 4; i++)
        values[i] = cr_normalize (
            &args.normalization[c], (int) (pixels.w[i] >> 8 * c & 0xff));
      store_floats (args.dst[c], x, y, args.store, values);
    }
  });
}

CR_DEVICE void
write_420 (const CrRepackArgs &args)
{
  write_lines<1, 2, 4> (
      args, 0, CR_REPACK_BYTE_PITCH, [&] (int x, int y, const Words<2> &bytes) {
        store_words (args.dst[0], y, x, bytes);
      });
  write_lines<2, 2, 2> (args, 4 * CELLS * CR_REPACK_BYTE_PITCH,
      CR_REPACK_BYTE_PITCH, [&] (int x, int y, const Words<2> &pairs) {
        if (args.writer == CR_WRITE_SEMI_PLANAR_420)
          return store_words (args.dst[1], y, 2 * x,
              Words<2>{ { __byte_perm (pairs.w[0], 0, args.order),
                  __byte_perm (pairs.w[1], 0, args.order) } });
        CR_UNROLL
        for (int c = 0; c < 2; c++)
          store_words (args.dst[1 + c], y, x,
              rearrange<1> (pairs, [c] (int i) { return 2 * i + c; }));
      });
}

} // namespace

CR_KERNEL (repack, CrRepackArgs, CR_REPACK_THREADS, 8)
{
  switch (args.reader) {
    case CR_READ_SEMI_PLANAR_420:
      read_cells<CR_READ_SEMI_PLANAR_420> (args);
      break;
    case CR_READ_PLANAR_420:
      read_cells<CR_READ_PLANAR_420> (args);
      break;
    case CR_READ_DEEP_420:
      read_cells<CR_READ_DEEP_420> (args);
      break;
    case CR_READ_PACKED_422:
      read_cells<CR_READ_PACKED_422> (args);
      break;
    case CR_READ_BYTES_4:
      read_cells<CR_READ_BYTES_4> (args);
      break;
    default:
      read_cells<CR_READ_BYTES_3> (args);
  }
  __syncthreads ();

  if (args.writer == CR_WRITE_BYTES_4)
    write_pixel_lines (args, [&] (int x, int y, const Words<4> &pixels) {
      store_words (args.dst[0], y, 4 * x, pixels);
    });
  else if (args.writer == CR_WRITE_BYTES_3)
    write_pixel_lines (args, [&] (int x, int y, const Words<4> &pixels) {
      store_words (args.dst[0], y, 3 * x,
          rearrange<3> (pixels, [] (int i) { return i / 3 * 4 + i % 3; }));
    });
  else if (args.writer == CR_WRITE_PLANES)
    write_planes (args);
  else
    write_420 (args);
}
