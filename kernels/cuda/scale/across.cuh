/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The second half of the scale mixer: along the filtered columns, into the
 * slots. Each channel of a sample is a lane of its own, so one loop serves
 * every layout. */
#pragma once

#include "cuda/scale/locate.cuh"
#include "reference/scale.h"

/* Sums may wrap round in rows past the last. */
template <class Column, int RUN>
CR_DEVICE void
sum_across (uint32_t address, int pitch, int sample_bytes,
    const uint32_t *weights, int taps, uint32_t (&sums)[RUN])
{
  /* One row's loads hide nothing, so then it takes more taps at once. */
  CR_UNROLL_BY (RUN == 1 ? 4 : 1)
  for (int tap = 0; tap < taps; tap += 2) {
    const uint32_t pair = weights[tap / 2];

    CR_UNROLL
    for (int i = 0; i < 2; i++, address += sample_bytes) {
      const uint32_t weight = i ? (int) pair >> 16 : (int16_t) pair,
                     first = opaque (address);

      CR_UNROLL
      for (int k = 0; k < RUN; k++)
        sums[k] += weight * shared_ref<Column> (first + k * pitch);
    }
  }
}

template <class Column, int RUN>
CR_DEVICE void
filter_across (const CrScaleArgs &args, int index)
{
  const CrScalePass &pass = args.pass[index];
  ScalePlan &plan = scale_plan ().pass[index];
  const Strips strips = plan.strips;
  const Windows windows (args);
  const SlotSteps slots (args.writer, pass.output);
  const int pitch = pass.pitch;

  strips.for_each (thread_for_pass (index), [&] (int lane, int step, int end) {
    const int sample = plan.by_channels.divide (lane),
              channel = pass.first_channel + lane - sample * pass.n_channels;
    const CrSink sink = pass.output.sink[channel];
    const CrWindow window = windows.at (plan.windows[0], sample);
    const uint32_t start = sink.bias << pass.below_fine;
    uint32_t from = plan.origin + window.first * pass.sample_bytes +
        channel * pass.channel_bytes + (step - strips.first_step) * pitch;
    uint32_t to = slots.address (strips.first_lane + sample, step);

    CR_NO_UNROLL
    do {
      uint32_t sums[RUN];
      int values[1][RUN];

      CR_UNROLL
      for (uint32_t &sum : sums)
        sum = start;
      sum_across<Column> (from, pitch, pass.sample_bytes,
          windows.weights<uint32_t> (window), window.count, sums);
      if (pass.layer.alpha_max) {
        const uint32_t if_opaque =
            start + (pass.layer.alpha_max << (pass.below_fine + CR_FINE_BITS));
        uint32_t differences = 0;

        CR_UNROLL
        for (uint32_t sum : sums)
          differences |= sum ^ if_opaque;
        if (differences && channel == pass.alpha_channel)
          plan.is_translucent = true;
      }
      CR_UNROLL
      for (int k = 0; k < RUN; k++)
        values[0][k] = cr_clamp_to (
            (int32_t) sums[k] >> (pass.below_fine + sink.drop), sink.limit);
      slots.store_channels<true> (to, &sink, values);
      step += RUN;
      from += RUN * pitch;
      to += RUN * slots.per_step ();
    } while (step < end);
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
