/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The point mixer: a plain filter at each sample's own position. */
#pragma once

#include "cuda/point/args.h"
#include "cuda/point/runs.cuh"
#include "cuda/read/inner.cuh"
#include "cuda/read/stage.cuh"
#include "cuda/write/writer.cuh"

/* One pass of one tile. Runs is a class of point/runs.cuh. */
template <class Runs>
CR_DEVICE void
mix_strips (const CrPointArgs &args, int index)
{
  using Reader = typename Runs::Reader;
  constexpr int CHANNELS = Reader::CHANNELS, RUN = Runs::RUN;
  const CrStagedPass &staged = args.staged.pass[index];
  const PassPlan &plan = staged_plan ().pass[index];
  const Reader reader (staged, &plan);
  const CrSink *sinks = sinks_of<Reader> (staged);
  const Strips strips = plan.strips;

  strips.for_each (staged.output, CR_POINT_RUN,
      (int) threadIdx.x - staged.first_thread,
      [&] (int lane, int step, int end) CR_INLINED {
        Runs runs (reader, args.item.pass[index], sinks,
            start_strip (plan, lane, step));
        SlotCursor<CHANNELS, Reader::MAY_SKIP_CHANNELS> slots (
            { args.staged.writer.transposed }, sinks, lane, step);

        auto make_runs = [&] (auto along_rows) CR_INLINED {
          CR_NO_UNROLL
          do {
            int values[CHANNELS][RUN];

            runs.make (values);
            CR_UNROLL
            for (int c = 0; c < CHANNELS; c++) {
              /* Only rounding to fewer bits can pass the limit. */
              CR_UNROLL
              for (int k = 0; !Reader::HAS_BYTES && k < RUN; k++)
                values[c][k] = CR_MIN (values[c][k], runs.sinks[c].limit);
            }
            slots.put (values, along_rows ());
            step += RUN;
          } while (step < end);
        };

        /* A short loop would run through both ways to its slot. */
        if (CHANNELS > 1 || RUN == 1)
          make_runs ([&] { return slots.steps.transposed; });
        else if (slots.steps.transposed)
          make_runs ([] { return true; });
        else
          make_runs ([] { return false; });
      });
}

template <CrFilter FILTER>
CR_DEVICE void
mix_layout_by_definition (CrLayout layout, const CrPointArgs &args, int index)
{
  const Tile tile (args.staged.writer);
  const CrItem &item = args.item;
  const CrPass &pass = item.pass[index];
  const CrStagedPass &staged = args.staged.pass[index];
  const CrSource source = cr_pass_source (&pass, &args.staged.src);

  CR_NO_UNROLL
  for (int number = (int) threadIdx.x - staged.first_thread;;
       number += staged.output.threads) {
    const UnstagedSample sample (tile, pass.grid, number);
    int fine[CR_MAX_CHANNELS] = {};

    if (!sample.exists)
      return;

    const CrPlace place = cr_place (&item.mesh, args.staged.tables,
        &item.grid[pass.grid], &pass, sample.x, sample.y);

    cr_point_mix (
        layout, FILTER, &pass, &source, item.border, place.x, place.y, fine);
    store_fine (layout, staged.output.sink, sample.to, fine);
  }
}

/* For a pass that is not staged. With a layout that is no constant, this is
 * small and slow. Loops of their own for planes of bytes save a third where the
 * tiles round a sphere's poles come here. */
template <CrFilter FILTER>
CR_DEVICE void
mix_by_definition (const CrPointArgs &args, int index)
{
  const CrLayout layout = args.item.pass[index].layer.layout;

  if (FILTER == CR_FILTER_BILINEAR && layout == CR_LAYOUT_BYTES_1)
    mix_layout_by_definition<FILTER> (CR_LAYOUT_BYTES_1, args, index);
  else if (FILTER == CR_FILTER_BILINEAR && layout == CR_LAYOUT_BYTES_2)
    mix_layout_by_definition<FILTER> (CR_LAYOUT_BYTES_2, args, index);
  else
    mix_layout_by_definition<FILTER> (layout, args, index);
}

/* Plans and stages any tile, and ends with a barrier. Returns whether it is due
 * in this launch. */
CR_DEVICE bool
stage_any_tile (const CrPointArgs &args, int team)
{
  const CrItem &item = args.item;
  const bool is_due = locate_tile (
      args.staged, item, CR_POINT_RUN,
      [&] (int index, int axis) {
        return cr_point_reach (&item.pass[index], axis);
      },
      [] (int) {});

  wait_for_earlier_kernel ();
  if (is_due && tile_summary ().content ().shows_picture ())
    stage_tile (args.staged, item, team);
  return is_due;
}

/* mix_staged (pass) mixes a pass with all its planes, and mix_unstaged (pass) a
 * single one. */
template <class MixStaged, class MixUnstaged>
CR_DEVICE void
make_point_tile (
    const CrPointArgs &args, MixStaged mix_staged, MixUnstaged mix_unstaged)
{
  const CrItem &item = args.item;
  const int index = (int) task_of_warp (args.staged.pass_of_warp);
  InnerTile inner = { args.staged, item, args.with.inner, index };

  if (inner.find ([] { return true; })) {
    wait_for_earlier_kernel ();
    inner.start_staging (CR_POINT_RUN);
    finish_copies ();
  } else if (!stage_any_tile (args, index)) {
    return;
  }
  if (tile_summary ().content ().shows_picture ()) {
    if (staged_plan ().pass[index].address) {
      mix_staged (index);
    } else {
      CR_NO_UNROLL
      for (int i = 0; i < args.staged.pass[index].team_passes; i++)
        mix_unstaged (index + i);
    }
    __syncthreads ();
  }
  write_planned_tile (
      args.staged.writer, { item.grid, item.mesh, args.staged.tables });
}
