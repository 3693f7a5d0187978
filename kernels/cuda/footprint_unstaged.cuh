/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The footprint mixer for a pass that reads the source itself, as a deep shrink
 * does. Each sample's taps are cut into strips and slices, which threads add up
 * in shared memory. */
#pragma once

#include "cuda/footprint_plan.cuh"
#include "cuda/footprint_strips.cuh"

/* A sum of 64 bits in two parts, since 64-bit atomics are slow. */
struct SharedSum
{
  static constexpr int LOW_BITS = 14;
  uint32_t high, low;

  CR_DEVICE void add (int64_t sum)
  {
    atomicAdd (&high, (uint32_t) (sum >> LOW_BITS));
    atomicAdd (&low, (uint32_t) sum & ((1 << LOW_BITS) - 1));
  }

  /* The sum, which has 2 * CR_WEIGHT_BITS after the point, with only `bits`. */
  CR_DEVICE int value (int bits) const
  {
    return (int) (high + (low >> LOW_BITS)) >>
        (2 * CR_WEIGHT_BITS - LOW_BITS - bits);
  }
};

struct alignas (16) SampleSums
{
  CrTaps taps[2];
  SharedSum plain[CR_MAX_CHANNELS], premultiplied[CR_MAX_CHANNELS];

  template <int N>
  CR_DEVICE void add (SharedSum *to, const int64_t (&sums)[N]) const
  {
    const int scale = 1 << (2 * CR_WEIGHT_BITS -
                          cr_footprint_bits (taps[0].count, taps[1].count));

    CR_UNROLL
    for (int c = 0; c < N; c++)
      to[c].add (sums[c] * scale);
  }
};

static_assert (sizeof (SampleSums) == CR_FOOTPRINT_SUMS_BYTES);

/* As functions of their own, these two have all the registers. Their first
 * arguments are offsets in shared memory. */
template <CrLayout LAYOUT>
static CR_DEVICE_CALL void
add_strip (int plan_at, int sample_at, Strip strip, CrBorderRun run,
    const int16_t *weights)
{
  using Filter = PlainFilter<LAYOUT>;
  const PassPlan &plan = shared_at<PassPlan> (plan_at);
  SampleSums &sample = shared_at<SampleSums> (sample_at);
  const Filter filter = { plan.common.layer };
  int columns[CR_STRIP_BYTES] = {};
  int64_t parts[Filter::PARTS], sums[Filter::CHANNELS];

  filter_strip (filter, plan.source.plane, plan.border, strip, columns);
  weigh_columns<Filter::BYTES> (columns, strip.start, run, weights, parts);
  make_group<true> (sums, [&] (int c) { return filter.channel (parts, c); });
  sample.add (sample.plain, sums);
}

/* For samples that are not just bytes in a row. */
template <CrLayout LAYOUT>
static CR_DEVICE_CALL void
add_columns (int plan_at, int sample_at, const CrPass &pass, CrTaps down,
    int column, int step, bool premultiply)
{
  const PassPlan &plan = shared_at<PassPlan> (plan_at);
  SampleSums &sample = shared_at<SampleSums> (sample_at);
  const CrTaps taps[2] = { sample.taps[0], down };
  int64_t sums[cr_layout_channels (LAYOUT)] = {};

  cr_footprint_add (LAYOUT, &pass, &plan.source, plan.border, taps, column,
      step, premultiply || has_strips (LAYOUT), sums);
  sample.add (premultiply ? sample.premultiplied : sample.plain, sums);
}

struct UnstagedMixer
{
  const CrFootprintArgs &args;
  const CrItem &item;
  const int index, plan_at;
  const CrFootprintPass &common = args.pass[index];
  const PassPlan &plan = shared_at<PassPlan> (plan_at);

  CR_DEVICE int sample_offset (int number) const
  {
    return common.room + number * CR_FOOTPRINT_SUMS_BYTES;
  }

  CR_DEVICE SampleSums &sample (int number) const
  {
    return shared_at<SampleSums> (sample_offset (number));
  }

  /* Returns whether the sample's colour is to be weighted by alpha. */
  CR_DEVICE bool find_fine (const SampleSums &sums, int *fine) const
  {
    CR_UNROLL
    for (int c = 0; c < CR_MAX_CHANNELS; c++)
      fine[c] = sums.plain[c].value (CR_FINE_BITS);
    return common.layer.layout == CR_LAYOUT_BYTE_AND_ALPHA
        ? cr_needs_weighing (CR_LAYOUT_BYTE_AND_ALPHA, &common.layer, fine)
        : cr_needs_weighing (CR_LAYOUT_BYTES_4, &common.layer, fine);
  }

  CR_DEVICE void add_share (
      int number, CrTaps down, int strip, int strips, bool premultiply) const
  {
    const int at = sample_offset (number);
    const CrLayout layout = common.layer.layout;

    if (premultiply || !has_strips (layout))
      return with_layout (layout, [&] (auto constant) {
        if constexpr (cr_layout_channels (decltype (constant)::value) == 4 ||
            !has_strips (decltype (constant)::value))
          add_columns<decltype (constant)::value> (
              plan_at, at, item.pass[index], down, strip, strips, premultiply);
      });
    visit_strips (plan.source.plane, item.pass[index].src_width,
        cr_layout_bytes (layout), plan.border, sample (number).taps[0], strip,
        strips, [&] (int start, CrBorderRun run, const int16_t *weights) {
          with_layout (layout, [&] (auto constant) {
            if constexpr (has_strips (decltype (constant)::value))
              add_strip<decltype (constant)::value> (
                  plan_at, at, { start, down }, run, weights);
          });
        });
  }

  CR_DEVICE void add_up (unsigned count, bool premultiply) const
  {
    const unsigned strips = cr_count_strips (common.layer.layout, plan.taps[0]),
                   slices = common.slices;
    const int rows = (int) CR_CEIL_DIV (plan.taps[1], slices * CR_WEIGHT_RUN) *
        CR_WEIGHT_RUN;

    CR_NO_UNROLL
    for (unsigned i = threadIdx.x; i < slices * count * strips;
         i += blockDim.x) {
      const int row = (int) (i / strips / count) * rows,
                number = (int) (i / strips % count);
      const CrTaps down = sample (number).taps[1];
      int fine[CR_MAX_CHANNELS];

      if (row < down.count &&
          (!premultiply || find_fine (sample (number), fine)))
        add_share (number,
            { down.first + row, CR_MIN (rows, down.count - row),
                down.weights + row },
            (int) (i % strips), (int) strips, premultiply);
    }
  }

  CR_DEVICE void start (SampleSums &sums, int x, int y) const
  {
    const CrPlace place = plan.placer.at (x, y);
    SampleSums fresh = {};

    cr_footprint_taps (&item.pass[index], item.axis[index], args.tables,
        plan.stretch, place.x, place.y, fresh.taps);
    sums = fresh;
  }

  CR_DEVICE void finish (const SampleSums &sums, int offset) const
  {
    int fine[CR_MAX_CHANNELS], weighted[CR_MAX_CHANNELS];

    if (find_fine (sums, fine)) {
      make_group<true> (weighted, [&] (int c) {
        return sums.premultiplied[c].value (CR_WEIGHTED_BITS);
      });
      if (common.layer.layout == CR_LAYOUT_BYTE_AND_ALPHA)
        cr_unpremultiply (
            CR_LAYOUT_BYTE_AND_ALPHA, &common.layer, weighted, fine);
      else
        cr_unpremultiply (CR_LAYOUT_BYTES_4, &common.layer, weighted, fine);
    }
    CR_UNROLL
    for (int c = 0; c < CR_MAX_CHANNELS; c++) {
      if (common.sinks[c].slot >= 0)
        store_fine (common.sinks[c], shared_address () + offset, fine[c]);
    }
  }

  /* Takes as many samples at a time as the room has sums for. Each is started
   * and finished by the same thread. */
  CR_DEVICE void mix (const SlotTile &slots) const
  {
    const int samples = plan.columns * plan.rows,
              at_once = CR_MIN (common.room_bytes / CR_FOOTPRINT_SUMS_BYTES,
                  (int) blockDim.x);

    CR_NO_UNROLL
    for (int first = 0; first < samples; first += at_once) {
      const int count = CR_MIN (at_once, samples - first);
      const bool has_sample = (int) threadIdx.x < count;
      const int x = (int) ((first + threadIdx.x) % plan.columns),
                y = (int) ((first + threadIdx.x) / plan.columns);

      if (has_sample)
        start (sample (threadIdx.x), x, y);
      __syncthreads ();
      CR_NO_UNROLL
      for (int round = 0; round <= (common.layer.alpha_max != 0); round++) {
        add_up (count, round);
        __syncthreads ();
      }
      if (has_sample)
        finish (sample (threadIdx.x), slots.offset (common.grid, x, y));
    }
  }
};
