/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The scale mixer's second round, for a tile whose alpha has not come out
 * opaque everywhere. It filters colour times alpha, and corrects the slots. */
#pragma once

#include "cuda/scale/down.cuh"

template <CrLayout LAYOUT>
struct WeighedPass
{
  using Columns = ChannelColumns<LAYOUT, true>;
  static constexpr int CHANNELS = Columns::CHANNELS;

  const CrScaleArgs &args;
  const int index;
  const CrScalePass &pass = args.pass[index];
  const ScalePlan &plan = scale_plan ().pass[index];
  const CrLayer layer = pass.layer;
  const Windows windows = Windows (args);

  /* `row` is the address of a row's first column. */
  CR_DEVICE void correct (uint32_t row, int lane, uint32_t to) const
  {
    const CrWindow window = windows.at (plan.windows[0], lane);
    const int bits = cr_scale_fraction_bits (&layer);
    uint32_t from = row +
        (window.first * Columns::BYTES - plan.first_place) * Columns::N / 4;
    int weighted[CHANNELS] = {}, fine[CHANNELS], alpha = 0;

    CR_NO_UNROLL
    for (int i = 0; i < window.count; i++, from += 4 * CHANNELS) {
      const int weight = windows.weights<int16_t> (window)[i];
      const Words<CHANNELS> sums =
          load_shared<CHANNELS> (shared_pointer (from));
      const int of_alpha = (int) sums.w[layer.alpha_shift ? CHANNELS - 1 : 0];

      /* The first round's alpha again, as it decides whether to weigh. */
      alpha += weight *
          cr_scale_round_column (of_alpha >> cr_alpha_headroom (LAYOUT), bits);
      CR_UNROLL
      for (int c = 0; c < CHANNELS; c++)
        weighted[c] += weight * cr_scale_round_column ((int) sums.w[c], 0);
    }
    CR_UNROLL
    for (int &value : fine)
      value = cr_scale_fine (alpha, bits);
    if (cr_needs_weighing (LAYOUT, &layer, fine) &&
        weighted[layer.alpha_shift ? CHANNELS - 1 : 0] > 0) {
      cr_unpremultiply (LAYOUT, &layer, weighted, fine);
      store_fine (LAYOUT, pass.output.sink, to, fine);
    }
  }

  /* These columns may be twice as large, so it takes a few rows at a time. */
  CR_DEVICE void mix () const
  {
    const SlotSteps slots = { args.writer.transposed };
    const int pitch = plan.blocks * 4 * Columns::N,
              at_once = pass.columns_bytes / pitch, lanes = plan.count[0];
    const uint32_t address = shared_address () + pass.columns_offset;

    CR_NO_UNROLL
    for (int first = 0; first < plan.count[1]; first += at_once) {
      const int count = CR_MIN (at_once, plan.count[1] - first);

      filter_down<false> (windows, pass, plan,
          { first, count, address, pitch, 4 * Columns::N, false },
          (int) threadIdx.x, Columns{ layer });
      __syncthreads ();
      CR_NO_UNROLL
      for (int i = (int) threadIdx.x; i < count * lanes; i += blockDim.x) {
        const int row = Divisor::of (lanes).divide (i), lane = i - row * lanes;

        correct (address + row * pitch, lane,
            slots.address (
                plan.first_lane + lane, plan.first_step + first + row));
      }
      __syncthreads ();
    }
  }
};

/* Ends with a barrier. */
static CR_DEVICE_CALL void
weigh_pass (const CrScaleArgs &args, int index)
{
  with_layout (args.pass[index].layer.layout, [&] (auto constant) {
    constexpr CrLayout LAYOUT = decltype (constant)::value;

    if constexpr (cr_layout_may_have_alpha (LAYOUT))
      WeighedPass<LAYOUT>{ args, index }.mix ();
  });
}
