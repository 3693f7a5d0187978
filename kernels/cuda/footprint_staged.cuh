/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The footprint mixer for a pass whose box is staged. A thread makes a stride
 * of samples at a time, as a CrWalk lays them out. */
#pragma once

#include "footprint_plan.cuh"
#include "footprint_taps.cuh"

template <int SIDE, CrLayout LAYOUT, class Filter>
CR_DEVICE void
make_fine (const Filter &filter, const StagedTaps<LAYOUT> &taps, int *fine)
{
  taps.template sum<SIDE> (filter, CR_FINE_BITS, fine);
  if constexpr (Filter::CHANNELS == 4 || LAYOUT == CR_LAYOUT_BYTE_AND_ALPHA) {
    if (cr_needs_weighing (LAYOUT, &filter.layer, fine)) {
      int weighted[Filter::CHANNELS];

      taps.template sum<SIDE> (
          WeighingFilter<LAYOUT>{ filter.layer }, CR_WEIGHTED_BITS, weighted);
      cr_unpremultiply (LAYOUT, &filter.layer, weighted, fine);
    }
  }
}

/* As a function of its own, this has all the registers. It copies what its loop
 * reads, since the compiler would fetch the originals again after each store.
 */
template <CrLayout LAYOUT, class Filter, int SIDE>
static CR_DEVICE_CALL void
make_stride (int plan_at, uint32_t address, CrPlace place)
{
  /* Light samples come in twos, which hide each other's loads. */
  constexpr int N = Filter::CHANNELS,
                AT_ONCE = SIDE && SIDE <= CR_WEIGHT_RUN && N <= 2 ? 2 : 1;
  const PassPlan plan = shared_at<PassPlan> (plan_at);
  const uint32_t end = address + plan.common.walk.length;

  CR_NO_UNROLL
  do {
    int fine[AT_ONCE][N];

    CR_UNROLL
    for (int k = 0; k < AT_ONCE; k++) {
      const StagedTaps<LAYOUT> taps = { plan.first_tap<LAYOUT> (place),
        (uint32_t) plan.stage.pitch, plan.kernels[0].at (place.x),
        plan.kernels[1].at (place.y), plan.taps[0], plan.taps[1] };

      make_fine<SIDE> (Filter{ plan.common.layer }, taps, fine[k]);
      place.x += place.step_x;
      place.y += place.step_y;
    }
    CR_UNROLL
    for (int k = 0; k < AT_ONCE; k++, address += plan.common.walk.step) {
      CR_UNROLL
      for (int c = 0; c < N; c++) {
        if (N == 1 || plan.common.sinks[c].slot >= 0)
          store_fine (plan.common.sinks[c], address, fine[k][c]);
      }
    }
  } while (address < end);
}

/* The common layouts have loops of their own for the smallest kernels. */
template <CrLayout LAYOUT, class Filter>
CR_DEVICE void
make_sized_stride (int side, int plan, uint32_t address, CrPlace place)
{
  if constexpr (LAYOUT < CR_LAYOUT_4_IN_4 &&
      LAYOUT != CR_LAYOUT_BYTE_AND_ALPHA) {
    if (side == 3)
      return make_stride<LAYOUT, Filter, 3> (plan, address, place);
    if (side == 4)
      return make_stride<LAYOUT, Filter, 4> (plan, address, place);
  }
  if constexpr (Filter::PARTS <= 2 && LAYOUT != CR_LAYOUT_BYTE_AND_ALPHA) {
    if (side == 8)
      return make_stride<LAYOUT, Filter, 8> (plan, address, place);
  }
  make_stride<LAYOUT, Filter, 0> (plan, address, place);
}

template <CrLayout LAYOUT>
CR_DEVICE void
make_any_stride (
    const CrLayer &layer, int side, int plan, uint32_t address, CrPlace place)
{
  if constexpr (LAYOUT == CR_LAYOUT_1_IN_2 || LAYOUT == CR_LAYOUT_2_IN_4) {
    if (layer.max[0] == 255)
      return make_sized_stride<LAYOUT, SparseFilter<LAYOUT>> (
          side, plan, address, place);
  }
  make_sized_stride<LAYOUT, PlainFilter<LAYOUT>> (side, plan, address, place);
}

CR_DEVICE void
mix_staged (const CrFootprintArgs &args, const SlotTile &slots, int index)
{
  const CrFootprintPass &common = args.pass[index];
  const CrWalk &walk = common.walk;
  const PassPlan &plan = plan_of (args, index);

  CR_NO_UNROLL
  for (int i = threadIdx.x; i < walk.strides; i += blockDim.x) {
    int start = i >> (walk.lanes_shift + walk.lines_shift) << walk.span_shift,
        along = start + (i & ((1 << walk.lanes_shift) - 1)),
        line = i >> walk.lanes_shift & ((1 << walk.lines_shift) - 1);
    int x = walk.goes_down ? line : along, y = walk.goes_down ? along : line;

    if (x >= plan.columns || y >= plan.rows)
      continue;

    CrPlace place = plan.placer.at (args, common, x, y);
    uint32_t address = shared_address () + slots.offset (common.grid, x, y);

    if (walk.goes_down) {
      place.step_x = plan.placer.x.per_y;
      place.step_y = plan.placer.y.per_y;
    }
    place.step_x =
        (int64_t) ((uint64_t) place.step_x << (walk.lanes_shift & 31));
    place.step_y =
        (int64_t) ((uint64_t) place.step_y << (walk.lanes_shift & 31));
    with_layout (common.layer.layout, [&] (auto layout) {
      make_any_stride<decltype (layout)::value> (
          common.layer, plan.side, plan_offset (args, index), address, place);
    });
  }
}
