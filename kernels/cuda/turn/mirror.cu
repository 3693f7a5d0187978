/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The four orientations that keep the axes. Rows stay rows, so reads and
 * writes coalesce as they are: each thread makes 16 aligned output bytes in
 * several rows, reversing them in registers. */
#include "cuda/turn/planes.cuh"

namespace {

using Block = Words<4>;

template <bool ALIGNED>
struct Copy
{
  static CR_DEVICE Block make (
      const CrTurnPlane &plane, const uint8_t *row, int start)
  {
    return load_words<4, ALIGNED> (row, start, plane.src.row_bytes);
  }
};

template <int BYTES, bool ALIGNED>
struct Mirror
{
  static CR_DEVICE Block make (
      const CrTurnPlane &plane, const uint8_t *row, int start)
  {
    int end = plane.src.row_bytes;

    return rearrange<4> (load_words<4, ALIGNED> (row, end - start - 16, end),
        [] (int i) { return 16 - BYTES - i / BYTES * BYTES + i % BYTES; });
  }
};

/* Sixteen bytes touch six pixels, wherever they start. */
struct MirrorRgb
{
  static CR_DEVICE Block make (
      const CrTurnPlane &plane, const uint8_t *row, int start)
  {
    int end = plane.src.row_bytes, phase = (unsigned) start % 3;
    Words<5> pixels =
        load_words<5, false> (row, end - (start - phase) - 18, end);

    return skip_bytes (
        rearrange<5> (
            pixels, [] (int i) { return i < 18 ? 15 - i / 3 * 3 + i % 3 : 0; }),
        phase);
  }
};

template <bool ALIGNED>
struct MirrorPairs
{
  static CR_DEVICE Block make (
      const CrTurnPlane &plane, const uint8_t *row, int start)
  {
    Block block = Mirror<4, ALIGNED>::make (plane, row, start);

    CR_UNROLL
    for (uint32_t &pair : block.w)
      pair = CR_MIRROR_PAIR (pair, cr_luma_mask (plane.coding));
    return block;
  }
};

struct MirrorOddPairs
{
  static CR_DEVICE Block make (
      const CrTurnPlane &plane, const uint8_t *row, int start)
  {
    int end = plane.src.row_bytes;
    Words<5> pairs = load_words<5, false> (row, end - start - 20, end);
    Block block;

    CR_UNROLL
    for (int i = 0; i < 4; i++) {
      uint32_t pair = pairs.w[4 - i];
      uint32_t before = start + 4 * i + 4 < end ? pairs.w[3 - i] : pair << 16;

      block.w[i] =
          CR_MIRROR_ODD_PAIR (pair, before, cr_luma_mask (plane.coding));
    }
    return block;
  }
};

template <CrShape SHAPE>
struct Tile
{
  static constexpr int WARPS = cr_shape_threads (SHAPE) / WARP;
  static constexpr int ROWS = cr_mirror_tile_rows (SHAPE) / WARPS;

  const CrTurnPlane &plane;
  int start, top;
  Block blocks[ROWS];

  template <class Maker>
  CR_DEVICE void load_with ()
  {
    CR_UNROLL
    for (int k = 0; k < ROWS; k++)
      blocks[k] = Maker::make (plane,
          cr_row (&plane.src, CR_MIN (top + k * WARPS, plane.src.rows - 1)),
          start);
  }

  template <bool ALIGNED>
  CR_DEVICE void load ()
  {
    if (!plane.mirror)
      load_with<Copy<ALIGNED>> ();
    else if (plane.move == CR_MOVE_1)
      load_with<Mirror<1, ALIGNED>> ();
    else if (plane.move == CR_MOVE_2)
      load_with<Mirror<2, ALIGNED>> ();
    else if (plane.move == CR_MOVE_4)
      load_with<Mirror<4, ALIGNED>> ();
    else if (plane.move == CR_MOVE_3)
      load_with<MirrorRgb> ();
    else if (plane.move == CR_MOVE_8)
      load_with<Mirror<8, ALIGNED>> ();
    else if (plane.odd_width)
      load_with<MirrorOddPairs> ();
    else
      load_with<MirrorPairs<ALIGNED>> ();
  }

  /* Deals each row out again a word a thread, to keep the stores contiguous. */
  CR_DEVICE void store_unaligned () const
  {
    int lane = threadIdx.x % WARP;
    uint8_t *rows =
        shared_memory () + threadIdx.x / WARP * ROWS * CR_MIRROR_TILE_BYTES;

    CR_UNROLL
    for (int k = 0; k < ROWS; k++)
      store_aligned (rows + k * CR_MIRROR_TILE_BYTES + 16 * lane, blocks[k]);
    __syncthreads ();

    CR_NO_UNROLL
    for (unsigned at = 4 * lane; at < ROWS * CR_MIRROR_TILE_BYTES; at += 128) {
      int y = top + at / CR_MIRROR_TILE_BYTES * WARPS;

      if (y < plane.dst.rows)
        store_words (plane.dst, y,
            start - 16 * lane + at % CR_MIRROR_TILE_BYTES,
            load_shared<1> (rows + at));
    }
  }

  static CR_DEVICE void run (const CrTurnArgs &args)
  {
    int row;
    const CrTurnPlane &plane =
        args.plane[find_plane (args.first_block_row, row)];
    Tile tile = { plane,
      (int) (blockIdx.x * CR_MIRROR_TILE_BYTES + threadIdx.x % WARP * 16),
      (int) (row * WARPS * ROWS + threadIdx.x / WARP), {} };

    wait_for_earlier_kernel ();
    let_next_kernel_start ();
    if (tile.start < plane.dst.row_bytes) {
      if (is_aligned (plane.src, 16) &&
          (!plane.mirror || plane.src.row_bytes % 16 == 0))
        tile.load<true> ();
      else
        tile.load<false> ();
    }

    if (!is_aligned (plane.dst, 16))
      return tile.store_unaligned ();

    CR_UNROLL
    for (int k = 0; k < ROWS; k++) {
      if (tile.top + k * WARPS < plane.dst.rows)
        store_words (
            plane.dst, tile.top + k * WARPS, tile.start, tile.blocks[k]);
    }
  }
};

} // namespace

CR_KERNEL (mirror_small, CrTurnArgs, 128, 16)
{
  Tile<CR_SHAPE_SMALL>::run (args);
}

CR_KERNEL (mirror_medium, CrTurnArgs, 256, 8)
{
  Tile<CR_SHAPE_MEDIUM>::run (args);
}

CR_KERNEL (mirror_large, CrTurnArgs, 256, 4)
{
  Tile<CR_SHAPE_LARGE>::run (args);
}

CR_KERNEL (mirror_huge, CrTurnArgs, 512, 2)
{
  Tile<CR_SHAPE_HUGE>::run (args);
}
