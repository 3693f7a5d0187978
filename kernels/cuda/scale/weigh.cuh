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

  const ScalePlan &plan;
  const CrScalePass &pass = plan.pass;
  const CrLayer &layer = pass.layer;

  /* `row` is the address of a row's first column. */
  CR_DEVICE void correct (uint32_t row, int lane, uint32_t to) const
  {
    const CrWindow window = plan.window (0, lane);
    const int bits = cr_scale_fraction_bits (&layer);
    uint32_t from = row +
        (window.first * Columns::BYTES - plan.first_place) * Columns::N / 4;
    int weighted[CHANNELS] = {}, fine[CHANNELS], alpha = 0;

    CR_NO_UNROLL
    for (int i = 0; i < window.count; i++, from += 4 * CHANNELS) {
      const int weight = plan.weights<int16_t> (window)[i];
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
    const SlotSteps slots = { plan.args.writer.transposed };
    const int pitch = plan.blocks * 4 * Columns::N,
              room = pass.blocks * pass.round_bytes * pass.growth * 16 /
        CR_TURN_BYTES,
              at_once = room / pitch, lanes = plan.range[0].count (),
              steps = plan.range[1].count ();
    const uint32_t address = shared_address () + pass.columns_offset;

    CR_NO_UNROLL
    for (int first = 0; first < steps; first += at_once) {
      const int count = CR_MIN (at_once, steps - first);

      filter_down<false> (plan,
          { first, count, address, pitch, 4 * Columns::N, CR_TURN_BYTES },
          { 0, (int) blockDim.x }, Columns{ { layer } });
      __syncthreads ();
      CR_NO_UNROLL
      for (int i = (int) threadIdx.x; i < count * lanes; i += blockDim.x) {
        const int row = Divisor::of (lanes).divide (i), lane = i - row * lanes;

        correct (address + row * pitch, lane,
            slots.address (lane - plan.range[0].margin,
                first + row - plan.range[1].margin));
      }
      __syncthreads ();
    }
  }
};

/* Ends with a barrier. */
CR_DEVICE void
weigh_pass (const ScalePlan &plan)
{
  with_layout (plan.pass.layer.layout, [&] (auto constant) CR_INLINED {
    constexpr CrLayout LAYOUT = decltype (constant)::value;

    if constexpr (cr_layout_may_have_alpha (LAYOUT)) {
      const WeighedPass<LAYOUT> pass = { plan };

      pass.mix ();
    }
  });
}
