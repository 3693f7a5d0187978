/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The point mixer: a plain filter at each sample's own position. */
#pragma once

#include "cuda/point/args.h"
#include "cuda/point/filters.cuh"
#include "cuda/read/stage.cuh"
#include "cuda/write/writer.cuh"
#include "reference/point.h"

/* One staged pass of one tile. With PROBES, a sample may have several. */
template <class Reader, class Filter, int RUN, bool PROBES>
struct PointPass
{
  static constexpr int CHANNELS = Reader::CHANNELS;

  const CrPass &pass;
  const Reader reader;
  const CrSink *const sinks;

  CR_DEVICE PointPass (const CrPointArgs &args, int index)
      : pass (args.item.pass[index]),
        reader (args.staged.pass[index], index),
        sinks (sinks_of<Reader> (args.staged.pass[index]))
  {
  }

  /* The sums of a run's probes, with the sinks' bias. */
  CR_DEVICE void sum_run (Cursor &cursor, int (&sums)[RUN][CHANNELS]) const
  {
    const int zeros[CHANNELS] = {};
    Position positions[RUN];
    int biases[CHANNELS];

    CR_UNROLL
    for (int c = 0; c < CHANNELS; c++)
      biases[c] = sinks[c].bias;
    CR_UNROLL
    for (int k = 0; k < RUN; k++) {
      positions[k] = cursor.next ();
      if (!PROBES)
        Filter::filter (reader, TapPlace (positions[k]), biases, sums[k]);
      CR_UNROLL
      for (int c = 0; PROBES && c < CHANNELS; c++)
        sums[k][c] = biases[c];
    }

    CR_NO_UNROLL
    for (int probe = 0; PROBES && probe < cr_pass_probes (&pass); probe++) {
      const Position offset = Position::of (
          cr_probe_offset (&pass, probe, 0), cr_probe_offset (&pass, probe, 1));

      CR_UNROLL
      for (int k = 0; k < RUN; k++) {
        int own[CHANNELS];

        Filter::filter (
            reader, TapPlace (positions[k].plus (offset)), zeros, own);
        CR_UNROLL
        for (int c = 0; c < CHANNELS; c++)
          sums[k][c] += own[c] >> Filter::EXTRA_BITS;
      }
    }
  }

  CR_DEVICE void mix_strip (
      Cursor cursor, const SlotSteps &slots, uint32_t to, int samples) const
  {
    CR_NO_UNROLL
    for (; samples > 0; samples -= RUN, to += RUN * slots.per_step ()) {
      int sums[RUN][CHANNELS];

      sum_run (cursor, sums);
      CR_UNROLL
      for (int c = 0; c < CHANNELS; c++) {
        int values[RUN];

        if (CHANNELS > 1 && !sinks[c].slot)
          continue;
        CR_UNROLL
        for (int k = 0; k < RUN; k++) {
          values[k] =
              sums[k][c] >> (sinks[c].drop + (PROBES ? 0 : Filter::EXTRA_BITS));
          /* Only rounding to fewer bits can pass the limit. */
          if (!Reader::HAS_BYTES)
            values[k] = CR_MIN (values[k], sinks[c].limit);
        }
        slots.store (to + sinks[c].slot, values);
      }
    }
  }
};

template <class Reader, class Filter, int RUN, bool PROBES>
CR_DEVICE void
mix_strips (const CrPointArgs &args, const Tile &tile, int index)
{
  const PointPass<Reader, Filter, RUN, PROBES> pass (args, index);
  const StripStarter starter (tile, args.item, args.staged.tables, index);
  const SlotSteps slots (tile.writer, pass.pass.grid);
  const Strips strips = staged_plan ().pass[index].strips;

  strips.for_each ((int) threadIdx.x, [&] (int lane, int first, int end) {
    lane += strips.first_lane;
    pass.mix_strip (starter.start (lane, first), slots,
        slots.address (lane, first), end - first);
  });
}

template <template <class> class Filter, int RUN>
CR_DEVICE void
mix_staged (const CrPointArgs &args, const Tile &tile, int index)
{
  const bool has_probes = cr_pass_probes (&args.item.pass[index]) > 1;

  with_reader (args.staged.pass[index].reader, [&] (auto type) {
    using Reader = typename decltype (type)::type;
    /* Wide samples have enough under way in fewer. */
    constexpr int OWN_RUN = Reader::PARTS > 4 ? 1 : RUN;

    /* Only layers of chroma alone have probes. */
    if constexpr (Reader::CHANNELS <= 2 && !Reader::MAY_HAVE_ALPHA) {
      if (has_probes)
        return mix_strips<Reader, Filter<Reader>, OWN_RUN, true> (
            args, tile, index);
    }
    mix_strips<Reader, Filter<Reader>, OWN_RUN, false> (args, tile, index);
  });
}

/* A layout that is no constant makes this smaller, and slower. */
template <CrFilter FILTER>
CR_DEVICE void
mix_by_definition (const CrPointArgs &args, int index, CrLayout layout)
{
  const Tile tile (args.staged.writer);
  const CrItem &item = args.item;
  const CrPass &pass = item.pass[index];
  const CrSource source = cr_pass_source (&pass, &args.staged.src);

  CR_NO_UNROLL
  for (int number = (int) threadIdx.x;; number += blockDim.x) {
    const UnstagedSample sample (tile, pass.grid, number);
    int fine[CR_MAX_CHANNELS] = {};

    if (!sample.exists)
      return;

    const CrPlace place = cr_place (&item.mesh, args.staged.tables,
        &item.grid[pass.grid], &pass, sample.x, sample.y);

    cr_point_mix (
        layout, FILTER, &pass, &source, item.border, place.x, place.y, fine);
    store_fine<CR_MAX_CHANNELS> (
        args.staged.pass[index].output.sink, sample.to, fine);
  }
}

/* mix (tile, pass, is staged) fills the slots of one pass. */
template <class Mix>
CR_DEVICE void
make_point_tile (const CrPointArgs &args, Mix mix)
{
  const CrItem &item = args.item;
  const Tile tile (args.staged.writer);
  const bool is_due = locate_tile (
      args.staged, tile, item, CR_POINT_RUN, [&] (int index, int axis) {
        const CrPass &pass = item.pass[index];

        return TapReach{ 0, pass.spread[axis], CR_FILTER_TAPS (pass.filter) };
      });
  const TileContent content = staged_plan ().content;

  wait_for_earlier_kernel ();
  if (!is_due)
    return;
  if (content.shows_picture ()) {
    stage_tile (args.staged, item);
    CR_NO_UNROLL
    for (int i = 0; i < item.n_passes; i++)
      mix (tile, i, staged_plan ().pass[i].address != 0);
    __syncthreads ();
  }
  write_tile (tile, content, { item.grid, item.mesh, args.staged.tables });
}
