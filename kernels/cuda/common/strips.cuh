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
  int lanes, steps; /* within the frame */
  int own; /* the number of strips, with any that lie beside the frame */
  int16_t above,
      beside; /* and of those in the margin, which are one run long */

  static CR_DEVICE Strips of (
      const Tile &tile, const CrPassOutput &output, int run)
  {
    const Rect own = tile.on (output.grid),
               all = tile.with_margin (output.grid);
    const bool transposed = tile.writer.transposed, left = all.left < own.left,
               top = all.top < own.top;
    const bool has_steps = transposed ? left : top,
               has_lane = transposed ? top : left;
    const int steps = transposed ? own.width : own.height;

    return { transposed ? own.height : own.width, steps,
      output.lanes * (((steps - 1) >> output.strip_shift) + 1),
      (int16_t) (has_steps ? output.lanes : 0),
      (int16_t) (has_lane ? CR_CEIL_DIV (steps, run) + has_steps : 0) };
  }

  /* Calls make (lane, first step, end) for each of a thread's strips. */
  template <class Make>
  CR_DEVICE void for_each (
      const CrPassOutput &output, int run, int thread, Make make) const
  {
    const int count = own + above + beside;

    CR_NO_UNROLL
    for (int i = thread; i < count; i += output.threads) {
      const int row = i * output.lanes_inverse >> CR_INVERSE_BITS;
      int lane = i - row * output.lanes, step = row << output.strip_shift,
          length = 1 << output.strip_shift;

      if (i >= own) {
        const int number = i - own - above;

        length = run;
        step = above ? -run : 0;
        if (number >= 0) {
          lane = -1;
          step += number * run;
        }
      }
      if (lane < lanes)
        make (lane, step, CR_MIN (step + length, steps));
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

  CR_DEVICE int per_lane () const
  {
    return transposed ? CR_SLOT_PITCH : 2;
  }

  /* Add a slot's offset to this. */
  CR_DEVICE uint32_t address (int lane, int step) const
  {
    return shared_address () + lane * per_lane () + step * per_step ();
  }
};

/* Where a strip's next run goes. Unless it MAY_SKIP, every sink has a slot. */
template <int CHANNELS, bool MAY_SKIP>
struct SlotCursor
{
  const SlotSteps steps;
  uint32_t to, slot[CHANNELS];

  template <class Sink>
  CR_DEVICE SlotCursor (SlotSteps steps, const Sink *sinks, int lane, int step)
      : steps (steps), to (steps.address (lane, step))
  {
    CR_UNROLL
    for (int c = 0; c < CHANNELS; c++)
      slot[c] = sinks[c].slot;
  }

  /* A run of up to 8 working values, from a step that is a multiple of that. */
  template <int RUN>
  CR_DEVICE void put (const int (&values)[CHANNELS][RUN], bool transposed)
  {
    if (RUN > 1 && transposed) {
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

/* One sample of a pass's tile, for mixers that make no strips. */
struct UnstagedSample
{
  bool exists;
  int x, y; /* on the grid */
  uint32_t to; /* as SlotSteps has it */

  CR_DEVICE UnstagedSample (const Tile &tile, int grid, int number)
  {
    const Rect own = tile.on (grid), all = tile.with_margin (grid);
    const int lanes = tile.writer.transposed ? all.height : all.width,
              step = Divisor::of (lanes).divide (number),
              lane = number - step * lanes;

    exists = number < all.width * all.height;
    x = all.left + (tile.writer.transposed ? step : lane);
    y = all.top + (tile.writer.transposed ? lane : step);
    to = shared_address () + (y - own.top) * CR_SLOT_PITCH + (x - own.left) * 2;
  }
};
