/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The footprint mixer. A tile stages the boxes of all its passes at
 * once. A box too large for that is read unstaged. Where a tile has fewer
 * samples than threads, they share each sample's taps. */
#include "footprint_mixer.cuh"
#include "write.cuh"

namespace {

/* As functions of their own, these each have all the registers. `plan` is an
 * offset in shared memory. */
template <CrLayout LAYOUT>
CR_DEVICE_CALL void
mix_small (int plan, const CrPass &pass)
{
  Mixer<LAYOUT>{ shared_at<PassPlan> (plan), pass.layer }.mix_small ();
}

template <CrLayout LAYOUT, int RUNS = 0>
CR_DEVICE_CALL void
mix_staged (int plan, const CrPass &pass)
{
  Mixer<LAYOUT>{ shared_at<PassPlan> (plan), pass.layer }
      .template mix_staged<RUNS> ();
}

template <CrLayout LAYOUT>
CR_DEVICE_CALL void
mix_unstaged (int plan, const CrPass &pass, const CrAxis *axes)
{
  Mixer<LAYOUT>{ shared_at<PassPlan> (plan), pass.layer }.mix_unstaged (
      pass, axes);
}

template <CrLayout LAYOUT>
CR_DEVICE void
mix_pass (int at, const CrItem &item, int index)
{
  const PassPlan &plan = shared_at<PassPlan> (at);

  if (!plan.stage.pitch)
    return mix_unstaged<LAYOUT> (at, item.pass[index], item.axis[index]);
  if constexpr (LAYOUT < CR_LAYOUT_4_IN_4) {
    if (plan.is_small)
      return mix_small<LAYOUT> (at, item.pass[index]);
  }
  if constexpr (LAYOUT <= CR_LAYOUT_BYTES_2) {
    if (plan.kernels[0].run_bytes == 2 * sizeof (uint2) &&
        plan.kernels[1].taps <= 2 * CR_WEIGHT_RUN)
      return mix_staged<LAYOUT, 2> (at, item.pass[index]);
  }
  mix_staged<LAYOUT> (at, item.pass[index]);
}

CR_DEVICE const PassPlan &
plan_of (const CrFootprintArgs &args, int index)
{
  return shared_at<PassPlan> (args.plans + index * CR_FOOTPRINT_PLAN_BYTES);
}

CR_DEVICE void
mix_tile (const CrFootprintArgs &args, const CrItem &item)
{
  const int n_passes = item.n_passes;

  stage_all (n_passes, [&] (int i, auto use) {
    const PassPlan plan = plan_of (args, i);

    if (plan.stage.pitch)
      use (plan.stager (item.pass[i]));
  });
  CR_NO_UNROLL
  for (int i = 0; i < n_passes; i++)
    with_layout (plan_of (args, i).layout, [&] (auto layout) {
      mix_pass<decltype (layout)::value> (
          args.plans + i * CR_FOOTPRINT_PLAN_BYTES, item, i);
    });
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

  if (threadIdx.x == blockDim.x - 1)
    region = content == CR_CONTENT_PICTURE
        ? slots.region (item.mesh, args.tables)
        : CR_REGION_OUTSIDE;
  if (content == CR_CONTENT_PICTURE && (int) threadIdx.x < item.n_passes)
    shared_at<PassPlan> (args.plans + threadIdx.x * CR_FOOTPRINT_PLAN_BYTES) =
        plan_pass (args, item, slots, threadIdx.x);
  __syncthreads ();

  wait_for_earlier_kernel ();
  if (content == CR_CONTENT_ZEROS) {
    CR_NO_UNROLL
    for (int i = 0; i < args.writer.output.n_layers; i++)
      LayerWriter (slots, i).write_zeros ();
    return;
  }
  if (region != CR_REGION_OUTSIDE)
    mix_tile (args, item);
  write_tile (slots, item.mesh, args.tables, region);
}
