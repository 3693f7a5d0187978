/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The second half of the scale mixer: along the filtered columns, into the
 * slots. Each channel of a sample is a lane of its own, so one loop serves
 * every layout. */
#pragma once

#include "cuda/scale/locate.cuh"
#include "reference/scale.h"

/* Two taps of one window, in every row of a run. */
template <class Column, int RUN>
struct TapPair
{
  uint32_t offsets[2], weights[2];

  /* From byte `at` of the rows on. */
  CR_DEVICE TapPair (uint32_t at, int sample_bytes, uint32_t pair)
  {
    CR_UNROLL
    for (int i = 0; i < 2; i++, at += sample_bytes) {
      offsets[i] = opaque (at +
          (RUN > 1 ? at / CR_TURN_BYTES * (CR_ROUND_BYTES - CR_TURN_BYTES)
                   : 0));
      weights[i] = opaque (i ? (int) pair >> 16 : (int16_t) pair);
    }
  }

  /* Sums may wrap round in rows past the last. */
  CR_DEVICE void add (uint32_t run, uint32_t (&sums)[RUN]) const
  {
    CR_UNROLL
    for (int i = 0; i < 2 * RUN; i++)
      sums[i % RUN] += weights[i / RUN] *
          shared_ref<Column> (run + offsets[i / RUN] + i % RUN * CR_TURN_BYTES);
  }
};

template <class Column, int RUN>
CR_DEVICE void
filter_across (const CrScaleArgs &args, int index)
{
  const CrScalePass &pass = args.pass[index];
  ScalePlan &plan = scale_plan ().pass[index];
  const Strips strips = plan.strips;
  const Windows windows (args);
  const int pitch = (int) opaque (pass.pitch),
            sample_bytes = (int) opaque (pass.sample_bytes);

  strips.for_each (pass.output, RUN, thread_for_pass (index), pass.n_channels,
      [&] (int lane, int step, int end) CR_INLINED {
        lane -= plan.first_lane * pass.n_channels;

        const int sample = plan.by_channels.divide (lane),
                  channel =
                      pass.first_channel + lane - sample * pass.n_channels;
        const CrSink sink = pass.output.sink[channel];
        const CrWindow window = windows.at (plan.windows[0], sample);
        const int below = pass.below_fine,
                  drop = (int) opaque (below + sink.drop);
        const uint32_t start = sink.bias << below,
                       at = plan.origin + window.first * sample_bytes +
            channel * pass.channel_bytes;
        /* Or 0, where the layer has no alpha that weighs. */
        const uint32_t whole =
            opaque (pass.layer.alpha_max << (below + CR_FINE_BITS));
        uint32_t run = shared_address () + pass.columns_offset +
            (unsigned) (step - plan.first_step) / RUN * pitch;
        SlotCursor<1, true> slots (
            { args.writer.transposed }, &sink, plan.first_lane + sample, step);
        const uint32_t *weights = windows.weights<uint32_t> (window);
        auto pair = [&] (int tap) CR_INLINED {
          return TapPair<Column, RUN> (
              at + tap * sample_bytes, sample_bytes, weights[tap / 2u]);
        };
        /* Most windows have no more, and these serve every run. */
        const TapPair<Column, RUN> first = pair (0), second = pair (2);
        uint32_t differences = 0;

        CR_NO_UNROLL
        do {
          uint32_t sums[RUN];
          int values[1][RUN];

          CR_UNROLL
          for (uint32_t &sum : sums)
            sum = start;
          first.add (run, sums);
          if (window.count > 2)
            second.add (run, sums);
          /* One row's loads hide nothing, so then it takes more taps at once.
           */
          CR_UNROLL_BY (RUN == 1 ? 4 : 1)
          for (int tap = 4; tap < window.count; tap += 2)
            pair (tap).add (run, sums);
          CR_UNROLL
          for (int k = 0; k < RUN; k++) {
            differences |= sums[k] ^ (start + whole);
            values[0][k] = cr_clamp_to ((int32_t) sums[k] >> drop, sink.limit);
          }
          slots.put (values, slots.steps.transposed);
          step += RUN;
          run += pitch;
        } while (step < end);
        if (whole && differences && channel == pass.alpha_channel)
          plan.is_translucent = true;
      });
}

CR_DEVICE void
filter_pass_across (const CrScaleArgs &args, int index)
{
  const CrScalePass &pass = args.pass[index];
  const bool has_runs = cr_scale_has_runs (&pass);

  if (pass.columns == CR_COLUMNS_OF_BYTES && has_runs)
    filter_across<int16_t, CR_SCALE_RUN> (args, index);
  else if (pass.columns == CR_COLUMNS_OF_BYTES)
    filter_across<int16_t, 1> (args, index);
  else if (has_runs)
    filter_across<int32_t, CR_SCALE_RUN> (args, index);
  else
    filter_across<int32_t, 1> (args, index);
}
