/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The lattice mixer, for a picture that covers the output. Its samples lie in a
 * fixed pattern, so a tile needs no plan and no staging. */
#include "cuda/lattice/bricks.cuh"
#include "cuda/write/writer.cuh"

namespace {

template <bool TRANSPOSED, int STRIDE_X>
CR_DEVICE void
filter_brick_with (const CrLatticePass &pass, Corner corner)
{
  if (pass.axis[1].stride == CR_STRIDE_DOUBLING)
    filter_brick<TRANSPOSED, STRIDE_X, CR_STRIDE_DOUBLING> (pass, corner);
  else if (pass.axis[1].stride == CR_STRIDE_KEEPING)
    filter_brick<TRANSPOSED, STRIDE_X, CR_STRIDE_KEEPING> (pass, corner);
  else
    filter_brick<TRANSPOSED, STRIDE_X, CR_STRIDE_HALVING> (pass, corner);
}

template <bool TRANSPOSED>
CR_DEVICE void
make_brick (const CrLatticePass &pass, Corner corner)
{
  if (pass.is_filtered) {
    if (pass.axis[0].stride == CR_STRIDE_DOUBLING)
      filter_brick_with<TRANSPOSED, CR_STRIDE_DOUBLING> (pass, corner);
    else if (pass.axis[0].stride == CR_STRIDE_KEEPING)
      filter_brick_with<TRANSPOSED, CR_STRIDE_KEEPING> (pass, corner);
    else
      filter_brick_with<TRANSPOSED, CR_STRIDE_HALVING> (pass, corner);
  } else if (pass.sample_bytes == 1) {
    pick_brick<TRANSPOSED, 1> (pass, corner);
  } else if (pass.sample_bytes == 2) {
    pick_brick<TRANSPOSED, 2> (pass, corner);
  } else if (pass.sample_bytes == 4) {
    pick_brick<TRANSPOSED, 4> (pass, corner);
  } else if (pass.sample_bytes == 3) {
    pick_brick<TRANSPOSED, 3> (pass, corner);
  } else {
    pick_brick<TRANSPOSED, 8> (pass, corner);
  }
}

/* Where a brick lies in its tile, in bricks. A warp's are about a square, which
 * suits both its loads and its stores, however they are turned. After the
 * tile's own come those of the margin on the left, and then above. */
CR_DEVICE int2
find_brick (const CrWriter &writer, const CrLatticePass &pass, int number)
{
  const int rows_shift =
      writer.grid[pass.grid].tile_shift[1] - pass.side_shift[1];
  const int beyond = number - pass.n_own, rows = 1 << rows_shift,
            row = number >> pass.warp_shift;

  if (beyond < 0)
    return { number - ((row - (row >> rows_shift)) << pass.warp_shift),
      row & (rows - 1) };
  if (writer.margin[0])
    return beyond < rows ? int2{ -1, beyond } : int2{ beyond - rows - 1, -1 };
  return { beyond, -1 };
}

template <bool TRANSPOSED>
CR_DEVICE void
mix_pass (const Tile &tile, const CrLatticePass &pass)
{
  const CrSlotGrid &grid = tile.writer.grid[pass.grid];

  CR_NO_UNROLL
  for (int number =
           (int) ((threadIdx.x - pass.first_thread) & (blockDim.x - 1));
       number < pass.n_bricks; number += blockDim.x) {
    const int2 brick = find_brick (tile.writer, pass, number);
    const int left = brick.x * (1 << pass.side_shift[0]),
              top = brick.y * (1 << pass.side_shift[1]),
              x = (tile.column << grid.tile_shift[0]) + left,
              y = (tile.row << grid.tile_shift[1]) + top;

    if ((unsigned) x < (unsigned) grid.size[0] &&
        (unsigned) y < (unsigned) grid.size[1])
      make_brick<TRANSPOSED> (pass,
          { { TRANSPOSED ? y : x, TRANSPOSED ? x : y },
              shared_address () + top * CR_SLOT_PITCH + 2 * left });
  }
}

/* The band that completes all that the tile's samples have taps in. */
static CR_DEVICE_CALL int
find_band (const CrLatticeArgs &args)
{
  const Tile tile (args.writer);
  int band = 0;

  CR_NO_UNROLL
  for (int i = 0; i < args.n_passes; i++) {
    const CrBrickAxis &axis = args.pass[i].axis[1];
    const Rect rect = tile.with_margin (args.pass[i].grid);
    const int first = args.writer.transposed ? rect.left : rect.top,
              count = args.writer.transposed ? rect.width : rect.height;
    const int tap = axis.direction < 0
        ? cr_brick_first_tap (axis.stride, first)
        : cr_brick_first_tap (axis.stride, first + count - 1) +
            cr_brick_taps (axis.stride) - 1;
    const int own = band_of_row (args.plane_rows[i],
        args.part_top[i] + clamped_index (axis, tap), args.band.count);

    band = CR_MAX (band, own);
  }
  return band;
}

} // namespace

CR_KERNEL (lattice, CrLatticeArgs, CR_MAX_THREADS, 4)
{
  const Tile tile (args.writer);
  const bool is_due =
      args.band.count == 1 || find_band (args) == args.band.index;

  wait_for_earlier_kernel ();
  if (!is_due)
    return;
  CR_NO_UNROLL
  for (int i = 0; i < args.n_passes; i++) {
    if (args.writer.transposed)
      mix_pass<true> (tile, args.pass[i]);
    else
      mix_pass<false> (tile, args.pass[i]);
    __syncwarp ();
  }
  __syncthreads ();
  write_covered_tile (tile, args.tables);
}
