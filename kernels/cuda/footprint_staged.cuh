/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The footprint mixer for a pass whose box is staged. A thread makes a stride
 * of samples at a time, as a CrWalk lays them out. */
#pragma once

#include "cuda/footprint_plan.cuh"
#include "cuda/footprint_taps.cuh"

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

/* The plan is a copy, since the compiler would fetch the original again after
 * each store. */
template <CrLayout LAYOUT, class Filter, int SIDE>
CR_DEVICE void
make_stride (const PassPlan plan, uint32_t address, CrPlace place)
{
  /* Light samples come in twos, which hide each other's loads. */
  constexpr int N = Filter::CHANNELS,
                AT_ONCE = SIDE && SIDE <= CR_WEIGHT_RUN && N <= 2 ? 2 : 1;
  const uint32_t end = address + plan.common.walk.length;

  CR_NO_UNROLL
  do {
    int fine[AT_ONCE][N];

    CR_UNROLL
    for (int k = 0; k < AT_ONCE; k++) {
      const StagedTaps<LAYOUT> taps = { plan.first_tap<LAYOUT> (place),
        (uint32_t) plan.stage.pitch, plan.kernels[0].at<SIDE> (place.x),
        plan.kernels[1].at<SIDE> (place.y), plan.taps[0], plan.taps[1] };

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

/* As a function of its own, this has all the registers. It reads only the plan,
 * as the argument is too large for the cache of constants. */
template <CrLayout LAYOUT, class Filter, int SIDE>
static CR_DEVICE_CALL void
make_strides (int plan_at)
{
  const PassPlan &plan = shared_at<PassPlan> (plan_at);
  const CrWalk &walk = plan.common.walk;

  CR_NO_UNROLL
  for (int i = threadIdx.x; i < walk.strides; i += blockDim.x) {
    int start = i >> (walk.lanes_shift + walk.lines_shift) << walk.span_shift,
        along = start + (i & ((1 << walk.lanes_shift) - 1)),
        line = i >> walk.lanes_shift & ((1 << walk.lines_shift) - 1);
    int x = walk.goes_down ? line : along, y = walk.goes_down ? along : line;

    if (x >= plan.columns || y >= plan.rows)
      continue;

    CrPlace place = plan.placer.at (x, y);

    if (walk.goes_down) {
      place.step_x = plan.placer.x.per_y;
      place.step_y = plan.placer.y.per_y;
    }
    place.step_x =
        (int64_t) ((uint64_t) place.step_x << (walk.lanes_shift & 31));
    place.step_y =
        (int64_t) ((uint64_t) place.step_y << (walk.lanes_shift & 31));
    make_stride<LAYOUT, Filter, SIDE> (
        plan, shared_address () + y * walk.pitch + 2 * x, place);
  }
}

/* The common layouts have loops of their own for the smallest kernels. */
template <CrLayout LAYOUT, class Filter>
CR_DEVICE void
make_sized_strides (int side, int plan_at)
{
  if constexpr (LAYOUT < CR_LAYOUT_4_IN_4 &&
      LAYOUT != CR_LAYOUT_BYTE_AND_ALPHA) {
    if (side == 3)
      return make_strides<LAYOUT, Filter, 3> (plan_at);
    if (side == 4)
      return make_strides<LAYOUT, Filter, 4> (plan_at);
  }
  if constexpr (Filter::PARTS <= 2 && LAYOUT != CR_LAYOUT_BYTE_AND_ALPHA) {
    if (side == 8)
      return make_strides<LAYOUT, Filter, 8> (plan_at);
  }
  make_strides<LAYOUT, Filter, 0> (plan_at);
}

CR_DEVICE void
mix_staged (int plan_at)
{
  const PassPlan &plan = shared_at<PassPlan> (plan_at);
  const int side = plan.side;
  const bool has_bytes = plan.common.layer.max[0] == 255;

  with_layout (plan.common.layer.layout, [&] (auto constant) {
    constexpr CrLayout LAYOUT = decltype (constant)::value;

    if constexpr (LAYOUT == CR_LAYOUT_1_IN_2 || LAYOUT == CR_LAYOUT_2_IN_4) {
      if (has_bytes)
        return make_sized_strides<LAYOUT, SparseFilter<LAYOUT>> (side, plan_at);
    }
    make_sized_strides<LAYOUT, PlainFilter<LAYOUT>> (side, plan_at);
  });
}
