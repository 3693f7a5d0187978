/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* How every mixer shares out a pass's samples, and leaves them in the slots.
 *
 * Neighbouring threads take neighbouring lanes, which lie side by side along
 * the source's rows, so that they read different banks of shared memory. Each
 * thread makes a strip of its lane, a run of a few samples at a time. */
#pragma once

#include "cuda/common/tile.cuh"

/* Lanes and steps count from the tile's corner, so a margin's are negative. */
struct alignas (16) Strips
{
  int first_lane, lanes, first_step, end_step;
  int shift, count;
  Divisor by_lanes;

  /* A lane may be split among `threads_per_lane`. */
  static CR_DEVICE Strips of (
      const Tile &tile, const CrPassOutput &output, int threads_per_lane = 1)
  {
    const Rect own = tile.on (output.grid),
               all = tile.with_margin (output.grid);
    const int x = all.left - own.left, y = all.top - own.top;
    const bool transposed = tile.writer.transposed;
    Strips strips;

    strips.first_lane = transposed ? y : x;
    strips.lanes = (transposed ? all.height : all.width) * threads_per_lane;
    strips.first_step = transposed ? x : y;
    strips.end_step = transposed ? own.width : own.height;
    strips.shift = output.strip_shift;
    strips.count = strips.lanes *
        (((strips.end_step - 1) >> strips.shift) + 1 -
            (strips.first_step >> strips.shift));
    strips.by_lanes = Divisor::of (strips.lanes);
    return strips;
  }

  /* Calls make (lane, first step, end), with lanes counted from the first. */
  template <class Make>
  CR_DEVICE void for_each (int thread, Make make) const
  {
    CR_NO_UNROLL
    for (int i = thread; i < count; i += blockDim.x) {
      const int strip = by_lanes.divide (i),
                start = (strip + (first_step >> shift)) * (1 << shift);

      make (i - strip * lanes, CR_MAX (start, first_step),
          CR_MIN (start + (1 << shift), end_step));
    }
  }
};

/* The way from a sample to its place in each slot of a grid. */
struct SlotSteps
{
  const bool transposed;

  CR_DEVICE int per_step () const
  {
    return transposed ? 2 : CR_SLOT_PITCH;
  }

  /* Add a slot's offset to this. */
  CR_DEVICE uint32_t address (int lane, int step) const
  {
    return shared_address () + lane * (transposed ? CR_SLOT_PITCH : 2) +
        step * per_step ();
  }
};

/* Where a strip's next run goes. Unless it MAY_SKIP, every sink has a slot. */
template <int CHANNELS, bool MAY_SKIP>
struct SlotCursor
{
  const SlotSteps steps;
  uint32_t to, slot[CHANNELS];

  CR_DEVICE SlotCursor (
      SlotSteps steps, const CrSink *sinks, int lane, int step)
      : steps (steps), to (steps.address (lane, step))
  {
    CR_UNROLL
    for (int c = 0; c < CHANNELS; c++)
      slot[c] = opaque (sinks[c].slot);
  }

  /* A run of up to 8 working values, from a step that is a multiple of that. */
  template <int RUN>
  CR_DEVICE void put (const int (&values)[CHANNELS][RUN])
  {
    if (RUN > 1 && steps.transposed) {
      put_channels<true> (values);
      to += 2 * RUN;
    } else {
      put_channels<false> (values);
      to += RUN > 1 ? RUN * CR_SLOT_PITCH : steps.per_step ();
    }
  }

  template <bool ALONG_ROWS, int RUN>
  CR_DEVICE void put_channels (const int (&values)[CHANNELS][RUN]) const
  {
    CR_UNROLL
    for (int c = 0; c < CHANNELS; c++) {
      if (MAY_SKIP && !slot[c])
        continue;
      if constexpr (ALONG_ROWS && RUN > 1) {
        Words<RUN / 2> words;

        CR_UNROLL
        for (int k = 0; k < RUN; k += 2)
          words.w[k / 2] = join_halves (values[c][k], values[c][k + 1]);
        store_aligned (shared_pointer (to + slot[c]), words);
      } else {
        CR_UNROLL
        for (int k = 0; k < RUN; k++)
          shared_ref<uint16_t> (to + slot[c] + k * CR_SLOT_PITCH) =
              (uint16_t) values[c][k];
      }
    }
  }
};

/* A copy in registers, as nvcc would load the original again in every loop. */
CR_DEVICE CrSink
hold_sink (const CrSink &sink)
{
  return { sink.slot, (int) opaque (sink.bias), (int) opaque (sink.drop),
    (int) opaque (sink.limit) };
}

CR_DEVICE int
working_value (const CrSink &sink, int fine)
{
  return cr_clamp_to ((fine + sink.bias) >> sink.drop, sink.limit);
}

/* One sample's fine values, by a layout's channels. */
CR_DEVICE void
store_fine (CrLayout layout, const CrSink *sinks, uint32_t to, const int *fine)
{
  CR_UNROLL
  for (int c = 0; c < CR_MAX_CHANNELS; c++) {
    if (c < cr_layout_channels (layout) && sinks[c].slot)
      shared_ref<uint16_t> (to + sinks[c].slot) =
          (uint16_t) working_value (sinks[c], fine[c]);
  }
}

/* Small passes would all keep a block's first threads busy, and leave the rest
 * idle. This is a thread's number for one of them. */
CR_DEVICE int
thread_for_pass (int index)
{
  return (int) ((threadIdx.x + index * (blockDim.x / 2)) & (blockDim.x - 1));
}
