/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The scale mixer: any filter at any stretch, where the map is parallel to the
 * axes. It filters down the source's columns, and then along the rows. Each
 * pass has its own team of warps. */
#include "cuda/scale/across.cuh"
#include "cuda/scale/weigh.cuh"
#include "cuda/write/writer.cuh"

namespace {

CR_DEVICE void
mix_by_definition (const Tile &tile, const ScalePlan &plan)
{
  const CrScalePass &pass = plan.pass;
  const CrSource source = plan.source ();
  const bool transposed = tile.writer.transposed;

  mix_unstaged (tile, pass.output, pass.layer, scale_plan ().sums,
      [&] (int x, int y, int start, int step, bool premultiply, int64_t *sums)
          CR_INLINED {
            const CrWindow across = plan.window (0,
                               (transposed ? y : x) - plan.range[0].first ()),
                           down = plan.window (1,
                               (transposed ? x : y) - plan.range[1].first ());
            int own[CR_MAX_CHANNELS] = {};

            with_layout (pass.layer.layout, [&] (auto constant) CR_INLINED {
              constexpr CrLayout LAYOUT = decltype (constant)::value;

              cr_scale_sums (LAYOUT, &pass.layer, &source, plan.base, &across,
                  &down, start, step,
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

/* What few tiles need, on all of a block's threads. Ends with a barrier. */
CR_DEVICE void
complete_passes (const CrScaleArgs &args, const Tile &tile)
{
  const unsigned unfinished = scale_plan ().cramped |
      (args.writer.weighs ? scale_plan ().translucent : 0);
  int index = 0;

  /* In a loop as plain as this, nvcc sees that all threads take the same pass.
   */
  CR_NO_UNROLL
  do {
    if (unfinished >> index & 1) {
      const ScalePlan plan (args, tile, index);

      if (plan.blocks)
        weigh_pass (plan);
      else
        mix_by_definition (tile, plan);
    }
    __syncwarp ();
  } while (++index < CR_MAX_PASSES);
  __syncthreads ();
}

/* Ends with a barrier. */
CR_DEVICE void
mix_tile (const CrScaleArgs &args, const Tile &tile, int index)
{
  const ScalePlan plan (args, tile, index);
  ScaleTilePlan &shared = scale_plan ();
  int part = 0;

  if (thread_in ({}) == 0)
    shared.translucent = shared.cramped = 0;
  wait_for_earlier_kernel ();
  CR_NO_UNROLL
  do {
    filter_pass_down (plan, plan.part (part));
    filter_pass_across (plan, plan.part (part));
    __syncthreads ();
  } while (++part < args.n_parts);
  if (shared.translucent | shared.cramped)
    complete_passes (args, tile);
}

} // namespace

CR_KERNEL (scale, CrScaleArgs, CR_MAX_THREADS, 4)
{
  const Tile tile (args.writer);
  const ScaleItem item = { args };
  const int index = (int) task_of_warp (args.pass_of_warp);
  TileContent content = TileContent::covered ();

  if (args.writer.has_edges) {
    if (args.derives && item.content () == CR_CONTENT_PICTURE)
      derive_windows (args, tile, index);
    if (grid_to_classify () >= 0)
      item.classify (tile, grid_to_classify ());
    __syncthreads ();
    content = tile_summary ().content ();
  }
  if (content.shows_picture ())
    mix_tile (args, tile, index);
  else
    wait_for_earlier_kernel ();
  write_tile (
      tile, content, { item.grids (), scale_plan ().no_mesh, args.tables });
}
