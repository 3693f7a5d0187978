/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The sums of reference/footprint.h, straight from the source.
 *
 * A sample's taps are cut into pieces, each one block wide and a slice of its
 * rows high. Any thread takes a piece: it sums down the columns, weighs those,
 * and adds the result to the sample's totals in shared memory. */
#pragma once

#include "cuda/footprint/args.h"
#include "cuda/footprint/down.cuh"

/* Shared memory adds only 32 bits in one step, so a total is kept twice: modulo
 * 2 ^ 32, and without each part's low bits. It has 45 bits and a sign, and
 * under 2 ^ 17 parts. */
struct SharedTotal
{
  static constexpr int LOW_BITS = 14;

  unsigned wrapped, coarse;

  CR_DEVICE void add (int64_t part)
  {
    atomicAdd (&wrapped, (unsigned) part);
    atomicAdd (&coarse, (unsigned) (part >> LOW_BITS));
  }

  CR_DEVICE int64_t value () const
  {
    return (int64_t) (int) coarse * (1 << LOW_BITS) +
        (wrapped - (coarse << LOW_BITS));
  }
};

/* One of the samples that are under way. It is done if it has no rows. */
struct DirectSample
{
  CrTaps columns, rows;
  SharedTotal totals[CR_MAX_CHANNELS];
  int beside[2]; /* the weight of all columns left and right of the source */
};

static_assert (sizeof (DirectSample) == CR_DIRECT_SAMPLE_BYTES);

/* The samples that are under way, and how they are cut. */
struct DirectPlan
{
  DirectSource source;
  int room; /* their offset in shared memory */
  int samples, across, pieces; /* `across` counts the blocks of one slice */
  Divisor by_samples, by_across, by_slices;

  CR_DEVICE DirectSample &sample (int number) const
  {
    return shared_at<DirectSample> (room + number * CR_DIRECT_SAMPLE_BYTES);
  }
};

/* A block with some of a sample's columns. */
struct Block
{
  int place;
  int turn; /* the cr_pole_shift of the rows that it serves */
  int tap; /* the first of the run that it lies in */
  CrBorderRun run;
  bool exists, is_last; /* the last has none `step` blocks further on */
};

/* Block `number` of a sample, wherever the border has it. Rows past a pole have
 * columns of their own, which follow the others. */
CR_DEVICE Block
find_block (const DirectSource &source, const CrTaps &columns,
    const CrTaps &rows, int number, int step)
{
  const int last_turn =
      source.border == CR_BORDER_SPHERE && !source.holds (rows)
      ? source.width / 2
      : 0;
  int tap = 0, turn = 0;

  CR_NO_UNROLL
  for (;;) {
    const CrBorderRun run = cr_border_run (source.border,
        columns.first + tap + turn, columns.count - tap, source.width);
    const int last = run.first + run.step * (run.count - 1),
              left = source.skew + min (run.first, last) * source.bytes,
              right = source.skew + (max (run.first, last) + 1) * source.bytes,
              blocks = ((right + 15) >> 4) - (left >> 4);
    const bool ends_turn = tap + run.count == columns.count,
               ends = ends_turn && turn == last_turn;

    if (number < blocks || ends)
      return { (left & ~15) + 16 * number - source.skew, turn, tap, run,
        number < blocks, ends && number + step >= blocks };
    number -= blocks;
    tap = ends_turn ? 0 : tap + run.count;
    turn = ends_turn ? last_turn : turn;
  }
}

/* What a block's run gives to each of the source's columns from `x` on. */
template <int COUNT>
CR_DEVICE void
find_weights (const DirectSample &sample, const Block &block, int x,
    int (&weights)[COUNT])
{
  const CrBorderRun run = block.run;
  const int16_t *own = sample.columns.weights + block.tap;
  const int first = x - run.first;
  auto fill = [&] (int step) CR_INLINED {
    const int16_t *from = opaque (own + step * first);

    CR_UNROLL
    for (int i = 0; i < COUNT; i++)
      weights[i] = (unsigned) (step * (first + i)) < (unsigned) run.count
          ? __ldca (from + step * i)
          : 0;
  };

  if (run.step > 0) {
    fill (1);
  } else if (run.step < 0) {
    fill (-1);
  } else {
    const int repeated = run.count == 1
        ? __ldca (own)
        : sample.beside[sample.columns.first + block.tap >= 0];

    CR_UNROLL
    for (int i = 0; i < COUNT; i++)
      weights[i] = first + i ? 0 : repeated;
  }
}

/* Weighs a block's columns, and adds them to the totals. Only samples of three
 * bytes may start before their block. */
template <int CHANNELS, class Kind>
CR_DEVICE void
sum_across (DirectSample &sample, const Block &block, const Kind &kind,
    const int (&sums)[Kind::SUMS])
{
  constexpr int BYTES = 16 / Kind::N * CHANNELS;
  const int x = (int) ((unsigned) (block.place + 16 * BYTES) / BYTES) - 16,
            lead = CHANNELS == 3 ? block.place - 3 * x : 0;
  int weights[CR_CEIL_DIV (Kind::N, CHANNELS)];

  find_weights (sample, block, x, weights);
  CR_UNROLL
  for (int c = 0; c < CHANNELS; c++) {
    const bool is_next = lead + c >= CHANNELS;
    int64_t total = 0;

    CR_UNROLL
    for (int i = c; i < Kind::N; i += CHANNELS)
      total = cr_wide_product (kind.value (sums, i),
          CHANNELS == 3 && c && is_next ? weights[i / CHANNELS + 1]
                                        : weights[i / CHANNELS],
          total);
    sample.totals[lead + c - is_next * CHANNELS].add (total);
  }
}

/* Calls `function` with a number of channels as a Constant. It is one of those
 * that are listed. */
template <int FIRST, int... REST, class Function>
CR_DEVICE void
with_channels (int channels, Function function)
{
  if constexpr (sizeof...(REST) > 0) {
    if (channels != FIRST)
      return with_channels<REST...> (channels, function);
  }
  function (Constant<FIRST>{});
}

/* Neighbouring threads take neighbouring blocks, and then the same slice of the
 * next sample's rows, which the cache may still hold. */
template <int... CHANNELS, class Kind>
CR_DEVICE void
sum_pieces_as (const DirectPlan &plan, const Kind &kind)
{
  constexpr int SLICE_UNIT = 2 * CR_WEIGHT_RUN;
  const DirectSource &source = plan.source;
  int piece = (int) threadIdx.x, skipped = 0;

  CR_NO_UNROLL
  while (piece < plan.pieces) {
    const int line = plan.by_across.divide (piece),
              slice = plan.by_samples.divide (line);
    DirectSample &sample = plan.sample (line - slice * plan.samples);
    const CrTaps all = sample.rows;
    const int length = SLICE_UNIT *
        (plan.by_slices.divide (max (all.count - 1, 0) / SLICE_UNIT) + 1),
              top = slice * length;
    const CrTaps rows = { all.first + top, min (length, all.count - top),
      all.weights + top };
    const Block block = rows.count > 0
        ? find_block (source, sample.columns, rows,
              skipped + piece - line * plan.across, plan.across)
        : Block{ 0, 0, 0, {}, false, true };

    /* A border may give a sample more blocks than were planned. */
    skipped = block.is_last ? 0 : skipped + plan.across;
    piece += block.is_last ? blockDim.x : 0;
    if (block.exists) {
      int sums[Kind::SUMS] = {};

      sum_down (source, kind, block.place, rows, block.turn, sums);
      with_channels<CHANNELS...> (
          source.channels, [&] (auto channels) CR_INLINED {
            sum_across<decltype (channels)::value> (sample, block, kind, sums);
          });
    }
  }
}

/* Out of line, since it needs all of a thread's registers. With an offset, nvcc
 * still knows that the plan lies in shared memory. */
static CR_DEVICE_CALL void
sum_pieces (int plan_offset, bool premultiply)
{
  const DirectPlan &plan = shared_at<DirectPlan> (plan_offset);
  const CrLayer &layer = plan.source.layer;

  if (premultiply) {
    with_layout (layer.layout, [&] (auto constant) CR_INLINED {
      constexpr CrLayout LAYOUT = decltype (constant)::value;

      if constexpr (cr_layout_may_have_alpha (LAYOUT))
        sum_pieces_as<cr_layout_channels (LAYOUT)> (
            plan, ChannelSums<LAYOUT, true>{ layer });
    });
  } else if (cr_layout_is_bytewise (layer.layout)) {
    sum_pieces_as<1, 2, 3, 4> (plan, ByteSums{});
  } else if (layer.layout == CR_LAYOUT_4_IN_4) {
    sum_pieces_as<4> (plan, ChannelSums<CR_LAYOUT_4_IN_4, false>{ layer });
  } else if (layer.max[0] == 255) {
    sum_pieces_as<1, 2> (plan, AlternateByteSums{ (int) layer.shift[0] / 8 });
  } else {
    sum_pieces_as<1, 2, 4> (plan, WordSums (layer));
  }
}
