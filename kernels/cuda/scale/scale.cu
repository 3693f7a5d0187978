/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The scale mixer: any filter at any stretch, where the map is parallel to the
 * axes. It filters down the source's columns, and then along the rows. */
#include "cuda/scale/across.cuh"
#include "cuda/scale/weigh.cuh"
#include "cuda/write/writer.cuh"

namespace {

CR_DEVICE_CALL void
mix_by_definition (const CrScaleArgs &args, int index)
{
  const CrScalePass &pass = args.pass[index];
  const ScalePlan &plan = scale_plan ().pass[index];
  const Tile tile (args.writer);
  const Rect rect = tile.with_margin (pass.output.grid);
  const Windows windows (args);
  const bool transposed = args.writer.transposed;

  mix_unstaged (tile, pass.output, pass.layer, 0, scale_plan ().sums,
      [&] (int x, int y, int start, int step, bool premultiply, int64_t *sums) {
        const int column = x - rect.left, row = y - rect.top;
        const CrWindow across = windows.at (
                           plan.windows[0], transposed ? row : column),
                       down = windows.at (
                           plan.windows[1], transposed ? column : row);
        int own[CR_MAX_CHANNELS] = {};

        with_layout (pass.layer.layout, [&] (auto constant) {
          constexpr CrLayout LAYOUT = decltype (constant)::value;

          cr_scale_sums (LAYOUT, &pass.layer, &plan.source, windows.base,
              &across, &down, start, step,
              cr_layout_may_have_alpha (LAYOUT) && premultiply, own);
        });
        CR_UNROLL
        for (int c = 0; c < CR_MAX_CHANNELS; c++)
          sums[c] = own[c];
        return premultiply ? 0
                           : CR_WEIGHT_BITS +
                cr_scale_fraction_bits (&pass.layer) - CR_FINE_BITS;
      });
}

/* In a loop as plain as this, nvcc sees that all threads take the same pass. */
template <class Function>
CR_DEVICE void
for_each_pass (int n_passes, Function function)
{
  int index = 0;

  CR_NO_UNROLL
  do {
    function (index);
    __syncwarp ();
  } while (++index < n_passes);
}

/* Ends with a barrier. */
CR_DEVICE void
mix_tile (const CrScaleArgs &args)
{
  const ScalePlan *plans = scale_plan ().pass;

  bool is_all_done = true;

  for_each_pass (
      args.n_passes, [&] (int i) CR_INLINED { filter_pass_down (args, i); });
  __syncthreads ();
  for_each_pass (args.n_passes, [&] (int i) CR_INLINED {
    if (plans[i].blocks)
      filter_pass_across (args, i);
    else
      is_all_done = false;
  });
  if (!is_all_done)
    for_each_pass (args.n_passes, [&] (int i) {
      if (!plans[i].blocks)
        mix_by_definition (args, i);
    });
  __syncthreads ();
  if (args.writer.weighs)
    for_each_pass (args.n_passes, [&] (int i) {
      if (plans[i].is_translucent)
        weigh_pass (args, i);
    });
}

} // namespace

CR_KERNEL (scale, CrScaleArgs, CR_MAX_THREADS, 4)
{
  ScaleLocator::locate (args);
  wait_for_earlier_kernel ();
  if (tile_content ().shows_picture ())
    mix_tile (args);
  write_tile (args.writer,
      { ScaleLocator::grids (args), scale_plan ().no_mesh, args.tables });
}
