/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The lattice mixer, for a picture that covers the output. Its samples lie in a
 * fixed pattern, so a tile needs no plan and no staging. */
#include "cuda/lattice/bricks.cuh"
#include "cuda/write/writer.cuh"

namespace {

/* Where a brick lies in its tile, in bricks. A warp's are about a square, which
 * suits both its loads and its stores, however they are turned. */
CR_DEVICE int2
find_brick (const CrLatticePass &pass, int number)
{
  const int row = number >> pass.warp_shift;

  return { number - ((row - (row >> pass.rows_shift)) << pass.warp_shift),
    row & ((1 << pass.rows_shift) - 1) };
}

/* The same for a brick of the margin: first on the left, and then above. */
CR_DEVICE int2
find_in_margin (const CrLatticePass &pass, int number)
{
  if (number < pass.n_beside)
    return { -1, pass.n_beside - 1 - number - (pass.n_margin > pass.n_beside) };
  return { number - pass.n_beside, -1 };
}

/* Calls use (corner) unless the brick lies beside the frame. */
template <bool TRANSPOSED, class Brick, class Use>
CR_DEVICE void
with_corner (const Tile &tile, const CrLatticePass &pass, int2 brick, Use use)
{
  const int left = brick.x * (TRANSPOSED ? Brick::ROWS : Brick::COLUMNS),
            top = brick.y * (TRANSPOSED ? Brick::COLUMNS : Brick::ROWS),
            x = (tile.column << pass.tile_shift[0]) + left,
            y = (tile.row << pass.tile_shift[1]) + top;

  if (((unsigned) x < pass.size[0]) & ((unsigned) y < pass.size[1]))
    use (Corner{ { TRANSPOSED ? y : x, TRANSPOSED ? x : y },
        shared_address () + top * CR_SLOT_PITCH + 2 * left });
}

/* Its own, and then those of the margin up to `count`. */
template <bool TRANSPOSED, class Brick>
CR_DEVICE void
make_bricks (const Tile &tile, const CrLatticePass &pass, int count)
{
  CR_NO_UNROLL
  for (int number = (int) threadIdx.x - pass.team.first_thread; number < count;
       number += pass.team.threads)
    with_corner<TRANSPOSED, Brick> (tile, pass,
        number < pass.n_own ? find_brick (pass, number)
                            : find_in_margin (pass, number - pass.n_own),
        [&] (Corner corner) CR_INLINED { Brick::make (pass, corner); });
}

/* A margin of picked samples is one sample wide. A thread's first is loaded
 * ahead of its bricks, or the tile would wait for memory twice. */
template <bool TRANSPOSED, int BYTES>
CR_DEVICE void
pick_pass (const Tile &tile, const CrLatticePass &pass)
{
  using Single = PickedSample<BYTES>;
  const int thread = (int) threadIdx.x - pass.team.first_thread;
  auto load = [&] (int number) CR_INLINED {
    Single single;

    if (number < pass.n_margin)
      with_corner<TRANSPOSED, Single> (tile, pass,
          find_in_margin (pass, number),
          [&] (Corner corner) { single.load (pass, corner); });
    return single;
  };
  Single single = load (thread);

  make_bricks<TRANSPOSED, PickedBrick<TRANSPOSED, BYTES>> (
      tile, pass, pass.n_own);
  CR_NO_UNROLL
  for (int number = thread; number < pass.n_margin;) {
    single.put (pass);
    number += pass.team.threads;
    single = load (number);
  }
}

template <bool TRANSPOSED, int STRIDE_X>
CR_DEVICE void
filter_pass (const Tile &tile, const CrLatticePass &pass)
{
  auto filter = [&] (auto stride_y) CR_INLINED {
    make_bricks<TRANSPOSED,
        FilteredBrick<TRANSPOSED, STRIDE_X, decltype (stride_y)::value>> (
        tile, pass, pass.n_own + pass.n_margin);
  };

  if (pass.axis[1].stride == CR_STRIDE_DOUBLING)
    filter (Constant<CR_STRIDE_DOUBLING>{});
  else if (pass.axis[1].stride == CR_STRIDE_KEEPING)
    filter (Constant<CR_STRIDE_KEEPING>{});
  else
    filter (Constant<CR_STRIDE_HALVING>{});
}

template <bool TRANSPOSED>
CR_DEVICE void
mix_pass (const Tile &tile, const CrLatticePass &pass)
{
  if (pass.is_filtered) {
    if (pass.axis[0].stride == CR_STRIDE_DOUBLING)
      filter_pass<TRANSPOSED, CR_STRIDE_DOUBLING> (tile, pass);
    else if (pass.axis[0].stride == CR_STRIDE_KEEPING)
      filter_pass<TRANSPOSED, CR_STRIDE_KEEPING> (tile, pass);
    else
      filter_pass<TRANSPOSED, CR_STRIDE_HALVING> (tile, pass);
  } else if (pass.sample_bytes == 1) {
    pick_pass<TRANSPOSED, 1> (tile, pass);
  } else if (pass.sample_bytes == 2) {
    pick_pass<TRANSPOSED, 2> (tile, pass);
  } else if (pass.sample_bytes == 4) {
    pick_pass<TRANSPOSED, 4> (tile, pass);
  } else if (pass.sample_bytes == 3) {
    pick_pass<TRANSPOSED, 3> (tile, pass);
  } else {
    pick_pass<TRANSPOSED, 8> (tile, pass);
  }
}

} // namespace

CR_KERNEL (lattice, CrLatticeArgs, CR_MAX_THREADS, 4)
{
  const Tile tile = Tile::due (args.writer, args.first_tile);
  const CrLatticePass &pass = args.pass[task_of_warp (args.pass_of_warp)];
  const CrMesh no_mesh = {};

  wait_for_earlier_kernel ();
  if (args.writer.transposed)
    mix_pass<true> (tile, pass);
  else
    mix_pass<false> (tile, pass);
  __syncthreads ();
  write_tile (tile, TileContent::covered (), { NULL, no_mesh, args.tables });
}
