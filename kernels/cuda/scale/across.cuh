/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The second half of the scale mixer: along the filtered columns, into the
 * slots. Each channel of a sample is a lane of its own, so one loop serves
 * every layout. */
#pragma once

#include "cuda/scale/pairs.cuh"

/* One channel of one lane, from a step to an end. All count from the corner of
 * a part, so a margin's are negative. */
struct ChannelStrip
{
  int lane, channel, step, end;

  /* After the tile's own strips come the margin's samples, one by one: its
   * lane, and then its step. */
  static CR_DEVICE ChannelStrip of (const CrScalePass &pass, int number)
  {
    const bool is_own = number < pass.n_own;
    const int row = number * pass.output.lanes_inverse >> CR_INVERSE_BITS,
              rest = number - (is_own ? row * pass.output.lanes : pass.n_own),
              sample = rest * pass.channels_inverse >> CR_INVERSE_BITS,
              channel = pass.first_channel + rest - sample * pass.n_channels;

    if (is_own)
      return { sample, channel, row << pass.output.strip_shift,
        (row + 1) << pass.output.strip_shift };

    const int beside = pass.margin[0] * pass.part_steps;

    if (sample < beside)
      return { -1, channel, sample, sample + 1 };
    return { sample - beside - pass.margin[0], channel, -1, 0 };
  }
};

/* A strip with its first taps. Loading those need not wait for the columns. */
struct StripFilter
{
  /* Most windows have no more pairs, and these serve every run. */
  static constexpr int HELD = 3;

  ChannelStrip strip;
  bool exists;
  CrSink sink;
  TapPair held[HELD];
  PairedTaps rest;

  CR_DEVICE StripFilter (const ScalePlan &plan, SampleRange part, int number)
      : strip (ChannelStrip::of (plan.pass, number))
  {
    exists = (number < plan.pass.n_strips) & plan.range[0].has (strip.lane) &
        part.has (strip.step);
    sink = plan.pass.output.sink[strip.channel];
    rest = PairedTaps::of (plan,
        plan.window (0, exists ? strip.lane + plan.range[0].margin : 0),
        strip.channel);
    CR_UNROLL
    for (int i = 0; i < HELD; i++)
      held[i] = rest.next (plan.pass, i);
  }

  /* `run` is the address of the first turn of a run's first row. */
  template <class Pair, int RUN>
  CR_DEVICE void add_run (const CrScalePass &pass, uint32_t run, int start,
      uint32_t (&totals)[RUN]) const
  {
    PairedTaps taps = rest;
    int sums[RUN][2];
    auto address_of = [&] (uint32_t byte) {
      return run + byte + byte / CR_TURN_BYTES * pass.other_turns;
    };
    auto add = [&] (TapPair pair) CR_INLINED {
      const uint32_t first = address_of (pair.at),
                     second = address_of (pair.at + pass.pair_bytes / 2);

      CR_UNROLL
      for (int k = 0; k < RUN; k++)
        Pair::add (sums[k], pair.weights, first + k * CR_TURN_BYTES,
            second + k * CR_TURN_BYTES);
    };

    CR_UNROLL
    for (int k = 0; k < RUN; k++) {
      sums[k][0] = start;
      sums[k][1] = 0;
    }
    CR_UNROLL
    for (int i = 0; i < HELD; i++) {
      if (i < 2 || i < taps.n_pairs)
        add (held[i]);
    }
    /* One row's loads hide nothing, so then it takes more taps at once. */
    CR_UNROLL_BY (RUN == 1 ? 8 : 1)
    for (int i = HELD; i < taps.n_pairs; i++)
      add (taps.next (pass, i));
    CR_UNROLL
    for (int k = 0; k < RUN; k++)
      totals[k] = sums[k][0] + 256u * sums[k][1];
  }

  template <class Pair, int RUN>
  CR_DEVICE void filter_runs (const ScalePlan &plan, SampleRange part) const
  {
    const CrScalePass &pass = plan.pass;
    const int below = pass.below_fine, drop = (int) opaque (below + sink.drop),
              offset =
                  pass.columns == CR_COLUMNS_OF_BYTES ? ByteColumns::OFFSET : 0;
    const uint32_t bias = sink.bias << below,
                   start = opaque (bias - (offset << CR_WEIGHT_BITS)),
                   whole =
                       bias + (pass.layer.alpha_max << (below + CR_FINE_BITS));
    SlotCursor<1, true> slots ({ plan.args.writer.transposed }, &sink,
        strip.lane, part.corner + strip.step);
    uint32_t run = shared_address () + pass.columns_offset +
        (part.margin + strip.step) * CR_TURN_BYTES;
    uint32_t differences = 0;
    int left = min (strip.end, part.own) - strip.step;

    CR_NO_UNROLL
    do {
      uint32_t totals[RUN];
      int values[1][RUN];

      add_run<Pair> (pass, run, (int) start, totals);
      CR_UNROLL
      for (int k = 0; k < RUN; k++)
        values[0][k] = cr_clamp_to ((int32_t) totals[k] >> drop, sink.limit);
      if (pass.layer.alpha_max) {
        CR_UNROLL
        for (int k = 0; k < RUN; k++)
          differences |= totals[k] ^ whole;
      }
      slots.put (values, slots.steps.transposed);
      run += RUN * CR_TURN_BYTES;
    } while ((left -= RUN) > 0);
    if (differences && strip.channel == pass.alpha_channel)
      atomicOr (&scale_plan ().translucent, 1 << plan.index);
  }

  template <class Pair>
  CR_DEVICE void filter_pairs (const ScalePlan &plan, SampleRange part) const
  {
    if (strip.end - strip.step >= CR_SCALE_RUN)
      filter_runs<Pair, CR_SCALE_RUN> (plan, part);
    else
      filter_runs<Pair, 1> (plan, part);
  }

  CR_DEVICE void filter (const ScalePlan &plan, SampleRange part) const
  {
    if (plan.pass.columns != CR_COLUMNS_OF_BYTES)
      filter_pairs<IntPair> (plan, part);
    else if (cr_joins_pairs (&plan.pass))
      filter_pairs<BytePair> (plan, part);
    else
      filter_pairs<SplitPair> (plan, part);
  }
};

/* On all of a block's threads, each for its team's pass. It has the barrier
 * that must follow the way down. */
CR_DEVICE void
filter_pass_across (const ScalePlan &plan, SampleRange part)
{
  const CrScalePass &pass = plan.pass;
  int number = thread_in (pass.team);
  StripFilter own (plan, part, number);

  __syncthreads ();
  if (!plan.blocks) {
    atomicOr (&scale_plan ().cramped, 1 << plan.index);
    return;
  }
  CR_NO_UNROLL
  for (;;) {
    if (own.exists)
      own.filter (plan, part);
    number += pass.team.threads;
    if (number >= pass.n_strips)
      break;
    own = StripFilter (plan, part, number);
  }
}
