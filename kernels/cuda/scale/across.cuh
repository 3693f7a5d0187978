/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The second half of the scale mixer: along the filtered columns, into the
 * slots. Each channel of a sample is a lane of its own, so one loop serves
 * every layout. */
#pragma once

#include "cuda/scale/locate.cuh"
#include "reference/scale.h"

/* Where a pass's filtered columns lie. */
struct ColumnLayout
{
  uint32_t origin; /* the address that sample 0 would have in the first row */
  int sample_bytes, channel_bytes;

  CR_DEVICE ColumnLayout (const CrScalePass &pass, const ScalePlan &plan)
  {
    const CrLayer &layer = pass.layer;
    const int growth = cr_column_block_bytes ((CrColumns) pass.columns) / 16;
    const bool has_bytes = pass.columns == CR_COLUMNS_OF_BYTES;

    sample_bytes = cr_block_sample_bytes (layer.layout) * growth;
    /* Packed 4:2:2 has its channels in every other byte. */
    channel_bytes = has_bytes && cr_layout_is_bytewise (layer.layout) ? 2 : 4;
    origin = shared_address () + pass.columns_offset -
        plan.first_place * growth + (has_bytes ? layer.shift[0] / 4 : 0);
  }
};

/* Sums start from the sink's bias. They may wrap round in rows past the last.
 */
template <class Column, int RUN>
CR_DEVICE void
sum_across (uint32_t address, int pitch, int sample_bytes,
    const uint32_t *weights, int taps, uint32_t (&sums)[RUN])
{
  CR_NO_UNROLL
  do {
    const uint32_t pair = *weights++;

    CR_UNROLL
    for (int k = 0; k < RUN; k++)
      sums[k] += (int16_t) pair *
              (uint32_t) shared_ref<Column> (address + k * pitch) +
          ((int) pair >> 16) *
              (uint32_t) shared_ref<Column> (
                  address + sample_bytes + k * pitch);
    address += 2 * sample_bytes;
    taps -= 2;
  } while (taps > 0);
}

template <class Column, int RUN>
CR_DEVICE void
filter_across (const CrScaleArgs &args, int index)
{
  const CrScalePass &pass = args.pass[index];
  ScalePlan &plan = scale_plan ().pass[index];
  const Strips strips = plan.strips;
  const Windows windows (args);
  const ColumnLayout columns (pass, plan);
  const SlotSteps slots (args.writer, pass.output.grid);
  const Divisor by_channels = Divisor::of (pass.n_channels);
  const int pitch = plan.pitch, first_window = plan.windows[0];
  /* The bits of a sum that lie below its fine value. */
  const int below =
      CR_WEIGHT_BITS + cr_scale_fraction_bits (&pass.layer) - CR_FINE_BITS;

  strips.for_each (thread_for_pass (index), [&] (int lane, int step, int end) {
    const int sample = by_channels.divide (lane),
              channel = pass.first_channel + lane - sample * pass.n_channels;
    const CrSink sink = pass.output.sink[channel];
    const CrWindow window = windows.at (first_window, sample);
    const uint32_t start = sink.bias << below,
                   opaque = start +
        (pass.layer.alpha_max << (below + CR_FINE_BITS));
    uint32_t from = columns.origin + window.first * columns.sample_bytes +
        channel * columns.channel_bytes + (step - strips.first_step) * pitch;
    uint32_t to = slots.address (strips.first_lane + sample, step) + sink.slot;
    uint32_t differences = 0;

    CR_NO_UNROLL
    for (; step < end;
         step += RUN, from += RUN * pitch, to += RUN * slots.per_step ()) {
      uint32_t sums[RUN];
      int values[RUN];

      CR_UNROLL
      for (uint32_t &sum : sums)
        sum = start;
      sum_across<Column> (from, pitch, columns.sample_bytes,
          windows.weights<uint32_t> (window), window.count, sums);
      CR_UNROLL
      for (int k = 0; k < RUN; k++) {
        differences |= sums[k] ^ opaque;
        values[k] =
            cr_clamp_to ((int32_t) sums[k] >> (below + sink.drop), sink.limit);
      }
      if (sink.slot)
        slots.store (to, values);
    }
    if (pass.layer.alpha_max && differences &&
        pass.layer.component[channel] == CR_ALPHA)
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
