/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The four orientations that swap the axes.
 *
 * A tile is cut into cells, each just high enough that its columns are whole
 * words. A thread loads its cells with wide reads, transposes them in
 * registers, and leaves them in shared memory as pieces of output rows. After
 * the barrier those rows go out 16 bytes a thread. Tiles start on aligned
 * bytes of both planes at every frame size, since flips only reverse rows. */
#include "cuda/turn/planes.cuh"

namespace {

template <CrMove MOVE, CrShape SHAPE, bool ALIGNED>
struct Transposer
{
  static constexpr int BYTES = CR_MOVE_BYTES (MOVE);
  static constexpr int THREADS = cr_shape_threads (SHAPE);
  static constexpr int COLUMNS = cr_transpose_tile (SHAPE, BYTES).columns;
  static constexpr int ROWS = cr_transpose_tile (SHAPE, BYTES).rows;
  static constexpr int PITCH = cr_transpose_pitch (SHAPE, BYTES);
  static constexpr int REPEAT = CR_MOVE_IS_CHROMA_422 (MOVE) ? 2 : 1;

  static constexpr int IN_WORDS = BYTES == 3 ? 3
      : COLUMNS * BYTES >= 128               ? 4
                                             : 2;
  static constexpr int CELL_COLUMNS = 4 * IN_WORDS / BYTES;
  static constexpr int CELL_ROWS = BYTES % 2 ? 4 : BYTES == 2 ? 2 : 1;
  static constexpr int OUT_WORDS = CELL_ROWS * BYTES / 4;
  static constexpr int ACROSS = COLUMNS / CELL_COLUMNS;
  static constexpr int CELLS = ACROSS * (ROWS / CELL_ROWS) / THREADS;

  static_assert (ACROSS % 8 == 0 && CELLS > 0, "a warp takes 8 by 4 cells");

  using Cell = Words<CELL_ROWS * IN_WORDS>;

  const CrTurnPlane &plane;
  int left, top;

  /* Eight cells across reach eight different groups of four banks, and four
   * cells down the four banks of each. */
  static CR_DEVICE int cell_x (unsigned cell)
  {
    return cell % 8 + cell / 32 % (ACROSS / 8) * 8;
  }

  static CR_DEVICE int cell_y (unsigned cell)
  {
    return cell / 8 % 4 + cell / 32 / (ACROSS / 8) * 4;
  }

  /* Repeating the last row is what an odd height needs in 4:2:2. */
  CR_DEVICE Words<IN_WORDS> load_row (int y, int start) const
  {
    return load_words<IN_WORDS, ALIGNED> (
        cr_row (&plane.src, CR_MIN (y, plane.src.rows - 1)), start,
        plane.src.row_bytes);
  }

  CR_DEVICE Cell load_cell (unsigned index) const
  {
    int start = left * BYTES + cell_x (index) * 4 * IN_WORDS;
    Cell cell;

    CR_UNROLL
    for (int j = 0; j < CELL_ROWS; j++) {
      int y = (top + cell_y (index) * CELL_ROWS + j) * REPEAT;
      Words<IN_WORDS> row = load_row (y, start),
                      next = REPEAT == 2 ? load_row (y + 1, start) : row;

      CR_UNROLL
      for (int i = 0; i < IN_WORDS; i++)
        cell.w[j * IN_WORDS + i] = REPEAT == 2
            ? CR_MEAN_CHROMA (plane.coding, row.w[i], next.w[i])
            : row.w[i];
    }
    return cell;
  }

  CR_DEVICE Words<OUT_WORDS> column (const Cell &cell, int x) const
  {
    if constexpr (MOVE == CR_MOVE_PACKED_422) {
      uint32_t upper = cell.w[x / 2], lower = cell.w[IN_WORDS + x / 2],
               mask = cr_luma_mask (plane.coding);

      return { { x % 2 ? CR_RIGHT_PAIR (upper, lower, mask)
                       : CR_LEFT_PAIR (upper, lower, mask) } };
    } else {
      return rearrange<OUT_WORDS> (cell, [x] (int i) {
        return i / BYTES * 4 * IN_WORDS + x * BYTES + i % BYTES;
      });
    }
  }

  /* A slot is a row of shared memory. Column x of every cell comes first, then
   * column x + 1, so that neighbouring cells write neighbouring slots. */
  CR_DEVICE void fill_slots () const
  {
    Cell cells[CELLS];

    CR_UNROLL
    for (int k = 0; k < CELLS; k++)
      cells[k] = load_cell (threadIdx.x + k * THREADS);

    CR_UNROLL
    for (int k = 0; k < CELLS; k++) {
      unsigned index = threadIdx.x + k * THREADS;
      uint8_t *first = shared_memory () + cell_x (index) * PITCH +
          cell_y (index) * 4 * OUT_WORDS;

      CR_UNROLL
      for (int x = 0; x < CELL_COLUMNS; x++)
        store_aligned (first + x * ACROSS * PITCH, column (cells[k], x));
    }
  }

  /* WHOLE: the tile lies within an aligned output. */
  template <int N, bool WHOLE>
  CR_DEVICE void store_piece (unsigned piece) const
  {
    constexpr unsigned PIECES = ROWS * BYTES / (4 * N);
    unsigned nth = piece / PIECES, offset = piece % PIECES * 4 * N;
    /* Where eight threads span two slots, these must lie four apart. */
    unsigned slot =
        PIECES % 8 ? (nth & ~7u) | (nth % 2 * 4) | (nth / 2 % 4) : nth;
    int y = (left + slot % ACROSS * CELL_COLUMNS + slot / ACROSS) * REPEAT;
    Words<N> words = load_shared<N> (shared_memory () + slot * PITCH + offset);

    CR_UNROLL
    for (int j = 0; j < REPEAT; j++) {
      if (WHOLE)
        store_aligned (
            cr_row (&plane.dst, y + j) + (top * BYTES + offset), words);
      else if (y + j < plane.dst.rows)
        store_words (plane.dst, y + j, top * BYTES + offset, words);
    }
  }

  static CR_DEVICE void run (const CrTurnPlane &plane, int tile_row)
  {
    constexpr int WORDS = COLUMNS * ROWS * BYTES / 4 / THREADS;
    const Transposer tile = { plane, tile_row * COLUMNS,
      (int) blockIdx.x * ROWS };

    if (tile.top * BYTES >= plane.dst.row_bytes)
      return;

    bool whole = is_aligned (plane.dst, 16) &&
        (tile.top + ROWS) * BYTES <= plane.dst.row_bytes &&
        (tile.left + COLUMNS) * REPEAT <= plane.dst.rows;

    wait_for_earlier_kernel ();
    let_next_kernel_start ();
    tile.fill_slots ();
    __syncthreads ();

    if (whole) {
      CR_UNROLL
      for (int k = 0; k < WORDS / 4; k++)
        tile.store_piece<4, true> (threadIdx.x + k * THREADS);
    } else if (is_aligned (plane.dst, 16)) {
      CR_NO_UNROLL
      for (int k = 0; k < WORDS / 4; k++)
        tile.store_piece<4, false> (threadIdx.x + k * THREADS);
    } else {
      /* A word a thread keeps the stores contiguous. */
      CR_NO_UNROLL
      for (int k = 0; k < WORDS; k++)
        tile.store_piece<1, false> (threadIdx.x + k * THREADS);
    }
  }
};

template <CrShape SHAPE, bool ALIGNED, CrMove... MOVES>
CR_DEVICE void
transpose_one_of (const CrTurnArgs &args)
{
  int row;
  const CrTurnPlane &plane = args.plane[find_plane (args.first_block_row, row)];

  ((plane.move == MOVES ? Transposer<MOVES, SHAPE, ALIGNED>::run (plane, row)
                        : void ()),
      ...);
}

template <CrShape SHAPE, bool ALIGNED>
CR_DEVICE void
transpose (const CrTurnArgs &args)
{
  transpose_one_of<SHAPE, ALIGNED, CR_MOVE_1, CR_MOVE_2, CR_MOVE_3, CR_MOVE_4,
      CR_MOVE_8, CR_MOVE_PACKED_422, CR_MOVE_CHROMA_422_1,
      CR_MOVE_CHROMA_422_2> (args);
}

} // namespace

CR_KERNEL (transpose_small, CrTurnArgs, 128, 12)
{
  transpose<CR_SHAPE_SMALL, true> (args);
}

CR_KERNEL (transpose_medium, CrTurnArgs, 256, 4)
{
  transpose<CR_SHAPE_MEDIUM, true> (args);
}

CR_KERNEL (transpose_large, CrTurnArgs, 256, 4)
{
  transpose<CR_SHAPE_LARGE, true> (args);
}

CR_KERNEL (transpose_huge, CrTurnArgs, 512, 2)
{
  transpose<CR_SHAPE_HUGE, true> (args);
}

CR_KERNEL (transpose_unaligned, CrTurnArgs, 256, 4)
{
  transpose<CR_SHAPE_MEDIUM, false> (args);
}
