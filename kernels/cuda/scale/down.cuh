/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The first half of the scale mixer: down the source's columns, straight from
 * memory. A thread filters one block for one row of the tile, whatever samples
 * its bytes belong to, and leaves the columns in shared memory. */
#pragma once

#include "cuda/scale/columns.cuh"
#include "cuda/scale/locate.cuh"

/* Some rows of a tile, and where their columns go. */
struct ColumnRows
{
  int first, count;
  uint32_t address;
  int per_row, per_block, round;

  CR_DEVICE ColumnPlace place (int row, int block) const
  {
    return { opaque (address + row * per_row + block * per_block), round };
  }
};

/* TAPS loads are under way at once. column_from (place, y) gives what reads the
 * block there, and with each further call the one below. Rows past the tile's
 * last repeat it. */
template <int TAPS, bool IS_SHORT, class Columns, class ColumnFrom>
CR_DEVICE void
filter_down (const ScalePlan &plan, ColumnRows rows, CrTeam team,
    const Columns &columns, ColumnFrom column_from)
{
  const Divisor by_blocks = Divisor::of (plan.blocks);
  /* A tap past the last has no weight, and so may hold anything. */
  Words<4> taps[TAPS] = {};

  CR_NO_UNROLL
  for (int i = thread_in (team); i < plan.blocks * rows.count;
       i += team.threads) {
    const int row = by_blocks.divide (i), block = i - row * plan.blocks;
    const CrWindow window =
        plan.window (1, min (rows.first + row, plan.range[1].count () - 1));
    const ColumnPlace to = rows.place (row, block);
    auto read = column_from (plan.first_place + 16 * block, window.first);
    const uint32_t *weights = plan.weights<uint32_t> (window);
    int sums[Columns::SUMS], left = window.count;

    CR_UNROLL
    for (int &sum : sums)
      sum = Columns::START;
    CR_NO_UNROLL
    do {
      auto has_pair = [=] (int j) { return j == 0 || IS_SHORT || j < left; };
      Words<TAPS / 2> pairs = {};

      CR_UNROLL
      for (int j = 0; j < TAPS; j++) {
        read (taps[j], j == 0 || j < left);
        if (j % 2 == 0 && has_pair (j))
          pairs.w[j / 2] = weights[j / 2];
      }
      CR_UNROLL
      for (int j = 0; j < TAPS; j += 2) {
        if (has_pair (j))
          columns.add (sums, pairs.w[j / 2], taps[j], taps[j + 1]);
      }
      left -= TAPS;
      weights += TAPS / 2;
    } while (!IS_SHORT && left > 0);
    columns.keep (sums, to);
  }
}

/* The first round has loops for aligned blocks. All else shares one for any. */
template <bool IS_FIRST_ROUND, class Columns>
CR_DEVICE void
filter_down (
    const ScalePlan &plan, ColumnRows rows, CrTeam team, const Columns &columns)
{
  const CrLayer &layer = plan.pass.layer;
  const bool is_plain = plan.input.is_plain;
  auto aligned_column = [&] (int place, int y) {
    const int stride = plan.input.stride;

    return [from = rows_below (opaque (plan.input.data + place), y, stride),
               stride] (Words<4> &block, bool is_wanted) mutable {
      if (is_wanted)
        block = words_of (__ldca ((const uint4 *) from));
      from = opaque (from + stride);
    };
  };

  if constexpr (IS_FIRST_ROUND) {
    if (is_plain && plan.pass.has_short_windows)
      return filter_down<CR_WEIGHT_RUN, true> (
          plan, rows, team, columns, aligned_column);
    if (is_plain)
      return filter_down<6, false> (plan, rows, team, columns, aligned_column);
  }

  const BlockSource awkward = { layer, plan.source () };

  filter_down<2, false> (plan, rows, team, columns, [&] (int place, int y) {
    return [&, place, y] (Words<4> &block, bool is_wanted) mutable {
      const CrPlane &plane = awkward.source.plane;

      if (!is_wanted)
        return;
      if (Columns::MAY_JOIN_ALPHA && awkward.joins_alpha ())
        block = awkward.read_with_alpha (place, y);
      else if (!IS_FIRST_ROUND && is_plain)
        aligned_column (place, y) (block, true);
      else
        block =
            load_words<4, false> (cr_row (&plane, y), place, plane.row_bytes);
      y++;
    };
  });
}

CR_DEVICE void
filter_pass_down (const ScalePlan &plan, SampleRange part)
{
  const CrScalePass &pass = plan.pass;
  /* Runs are filled up, or their alpha would not seem opaque. */
  const int count = part.margin + ((part.own + pass.run - 1) & -pass.run);
  auto rows = [&] (CrColumns columns) {
    return ColumnRows{ plan.range[1].margin + part.first (), count,
      shared_address () + pass.columns_offset, CR_TURN_BYTES,
      cr_column_block_bytes (columns) / CR_TURN_BYTES * pass.round_bytes,
      pass.round_bytes };
  };

  if (pass.columns == CR_COLUMNS_OF_BYTES)
    filter_down<true> (plan, rows (CR_COLUMNS_OF_BYTES), pass.team,
        ByteColumns{ {}, pass.sample_bytes });
  else if (pass.columns == CR_COLUMNS_OF_WORDS)
    filter_down<true> (plan, rows (CR_COLUMNS_OF_WORDS), pass.team,
        WordColumns (pass.layer, pass.sample_bytes));
  else
    filter_down<true> (plan, rows (CR_COLUMNS_OF_10_10_10_2), pass.team,
        ChannelColumns<CR_LAYOUT_4_IN_4, false>{ { layer_10_10_10_2 () } });
}
