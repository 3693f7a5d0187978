/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The footprint mixer. A tile stages the boxes of all its passes at once. A box
 * too large for that is read unstaged. */
#include "footprint_staged.cuh"
#include "footprint_unstaged.cuh"
#include "write_plain.cuh"

namespace {

/* Stager::copy, with its set-up done in the plan. */
CR_DEVICE void
copy_blocks (const PassPlan &plan)
{
  const Blocks blocks = plan.blocks;
  const CrStage stage = plan.stage;
  const int column = (threadIdx.x & ((1 << stage.copiers_shift) - 1)) * 16,
            row = threadIdx.x >> stage.copiers_shift,
            step = blockDim.x >> stage.copiers_shift,
            end = column < blocks.row_bytes ? plan.box.height * stage.pitch : 0;
  const uint8_t *from = blocks.first + (int64_t) row * blocks.stride + column;

  CR_NO_UNROLL
  for (int at = row * stage.pitch; at < end; at += step * stage.pitch) {
    copy_16_to_shared (shared_memory () + stage.offset + column + at, from);
    from += (int64_t) step * blocks.stride;
  }
}

CR_DEVICE void
mix_tile (
    const CrFootprintArgs &args, const CrItem &item, const SlotTile &slots)
{
  bool has_others = false;

  CR_NO_UNROLL
  for (int i = 0; i < args.n_passes; i++) {
    if (plan_of (args, i).blocks.first)
      copy_blocks (plan_of (args, i));
    else
      has_others = true;
  }
  stage_all (has_others ? args.n_passes : 0, [&] (int i, auto use) {
    const PassPlan plan = plan_of (args, i);

    if (plan.stage.pitch && !plan.blocks.first)
      use (plan.stager (args.pass[i].layer));
  });
  CR_NO_UNROLL
  for (int i = 0; i < args.n_passes; i++) {
    if (plan_of (args, i).stage.pitch)
      mix_staged (args, slots, i);
    else
      UnstagedMixer{ args, item, i }.mix (slots);
  }
  __syncthreads ();
}

} // namespace

/* The bound leaves 80 registers; with 64, the deeper loops spill. */
CR_KERNEL (footprint, CrFootprintArgs, 3 * CR_MAX_THREADS, 1)
{
  int index = (int) blockIdx.x < args.writer.columns
      ? 0
      : (int) blockIdx.x / args.writer.columns;
  const CrItem &item = CR_TABLE (const CrItem, args.tables, args.items)[index];
  const SlotTile slots (args.writer, item.grid, index);
  const CrContent content = item.content;
  CrRegion &region = shared_at<CrRegion> (args.region);

  copy_common_parts (args);
  if ((int) threadIdx.x < CR_MAX (args.n_passes, 1)) {
    const CrRegion found = content == CR_CONTENT_PICTURE
        ? slots.region (item.mesh, args.tables)
        : CR_REGION_OUTSIDE;

    if (threadIdx.x == 0)
      region = found;
    if (found != CR_REGION_OUTSIDE)
      plan_pass (args, item, slots, threadIdx.x);
  }
  __syncthreads ();

  wait_for_earlier_kernel ();
  if (content == CR_CONTENT_ZEROS) {
    CR_NO_UNROLL
    for (int i = 0; i < args.writer.output.n_layers; i++)
      LayerWriter (slots, i).write_zeros ();
    return;
  }
  if (region != CR_REGION_OUTSIDE)
    mix_tile (args, item, slots);
  write_tile_plainly (
      slots, args.grid, args.plain, item.mesh, args.tables, region);
}
