/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The footprint mixer: a tabled filter, stretched to what each sample covers of
 * the source, under any map. */
#include "cuda/footprint/args.h"
#include "cuda/footprint/direct.cuh"
#include "cuda/footprint/sums.cuh"
#include "cuda/read/inner.cuh"
#include "cuda/read/stage.cuh"
#include "cuda/write/writer.cuh"

namespace {

CR_DEVICE const CrItem &
item_of (const CrFootprintArgs &args)
{
  return CR_TABLE (const CrItem, args.staged.tables, args.items)[blockIdx.y];
}

/* The number of the widest kernel that a tile uses. */
CR_DEVICE int
widest_kernel (const CrItem &item, int index, int axis)
{
  return cr_kernel_number (&item.axis[index][axis].footprint,
      item.mesh.shift ? staged_plan ().mesh.stretch[axis] : 0);
}

/* Whether some samples may lie so far out that they take a narrower kernel. */
CR_DEVICE bool
may_be_far_out (const CrItem &item, int index)
{
  const CrPass &pass = item.pass[index];
  const CrAxis *axes = item.axis[index];

  return (widest_kernel (item, index, 0) > axes[0].footprint.outer ||
             widest_kernel (item, index, 1) > axes[1].footprint.outer) &&
      !lies_within (
          staged_plan ().pass[index].source, pass.src_width, pass.src_height);
}

/* What a tile's plan has besides for this mixer. */
struct FootprintPlan
{
  Kernels widest[CR_MAX_PASSES];
  DirectPlan direct;
  int kernel_start; /* as StagedKernels has it */
  bool kernels_vary; /* otherwise all samples take the widest */
};

static_assert (
    sizeof (StagedTilePlan) + sizeof (FootprintPlan) <= CR_TILE_PLAN_BYTES);

CR_DEVICE FootprintPlan &
footprint_plan ()
{
  return shared_at<FootprintPlan> (sizeof (StagedTilePlan));
}

CR_DEVICE Kernels &
widest_kernels (int index)
{
  return footprint_plan ().widest[index];
}

CR_DEVICE Kernels
find_kernels (
    const CrItem &item, const uint8_t *tables, int index, int across, int down)
{
  return { Kernel::of (item.axis[index][0].footprint, tables, across),
    Kernel::of (item.axis[index][1].footprint, tables, down) };
}

/* Under a mesh they lie in order of width, so a tile takes those up to its
 * first pass's widest. They arrive by finish_copies (). */
CR_DEVICE void
stage_kernels (const CrFootprintArgs &args, const CrItem &item,
    const int *stretch, bool vary)
{
  int start = item.axis[0][0].footprint.kernels;

  if (item.mesh.shift) {
    const Kernels widest =
        find_kernels (item, args.staged.tables, 0, stretch[0], stretch[1]);

    start = max (start,
        max (widest.across.end (), widest.down.end ()) - args.kernel_bytes);
  }
  start = min (start, args.last_kernel_start);
  copy_to_shared (
      args.kernel_room, args.staged.tables + start, args.kernel_bytes);
  if (threadIdx.x == 0) {
    footprint_plan ().kernel_start = start;
    footprint_plan ().kernels_vary = vary;
  }
}

/* Completes the plan of a pass. The staged sums take short kernels only. */
CR_DEVICE void
plan_kernels (const CrItem &item, const uint8_t *tables, int index)
{
  const int *stretch = staged_plan ().mesh.stretch;
  const bool is_bent = item.mesh.shift;
  const Kernels widest = find_kernels (
      item, tables, index, is_bent ? stretch[0] : 0, is_bent ? stretch[1] : 0);

  widest_kernels (index) = widest;
  if (widest.most_taps () > CR_SHORT_TAPS || may_be_far_out (item, index))
    staged_plan ().pass[index].address = 0;
}

CR_DEVICE bool
may_span_patches (const CrWriter &writer)
{
  const CrSlotGrid &pixels = writer.grid[0];

  return CR_MAX (pixels.tile_shift[0], pixels.tile_shift[1]) > CR_PATCH_SHIFT ||
      writer.margin[0] || writer.margin[1];
}

/* The kernels of the patch that a strip lies in. */
CR_DEVICE_CALL Kernels
find_patch_kernels (
    const CrItem &item, const uint8_t *tables, int index, int lane, int step)
{
  const MeshWalk walk = staged_plan ().pass[index].mesh;
  const int aside =
                (walk.corner[0] + lane * (1 << walk.half_pixels_shift[0])) / 2,
            ahead =
                (walk.corner[1] + step * (1 << walk.half_pixels_shift[1])) / 2;
  const CrPatch *patch = cr_patch_of (&item.mesh, tables, &item.grid[0],
      item.transposed ? ahead : aside, item.transposed ? aside : ahead);

  return find_kernels (
      item, tables, index, patch->stretch[0], patch->stretch[1]);
}

/* One sample's working values, as number `k` of a run. */
template <class Reader, int RUN>
CR_DEVICE void
finish_sample (const Reader &reader, const Taps &taps,
    const PartTotal<Reader> (&totals)[Reader::PARTS], const CrSink *sinks,
    int k, int (&values)[Reader::CHANNELS][RUN])
{
  constexpr int CHANNELS = Reader::CHANNELS;
  int fine[CHANNELS];

  find_fine (reader, totals, fine);
  if constexpr (Reader::MAY_HAVE_ALPHA) {
    if (cr_needs_weighing (Reader::LAYOUT, &reader.layer, fine))
      replace_values<CHANNELS> (
          fine, weigh_by_alpha (reader, taps, as_int4<CHANNELS> (fine)));
  }
  CR_UNROLL
  for (int c = 0; c < CHANNELS; c++)
    values[c][k] = working_value (sinks[c], fine[c]);
}

template <class Reader, class Weights, class Slots>
CR_DEVICE void
mix_strip (const Reader &reader, const Kernels &kernels, const Weights &weights,
    Cursor cursor, int count, const CrSink *sinks, Slots slots)
{
  constexpr bool FEW = std::is_same_v<Weights, FewWeights>;
  constexpr int RUN = FEW && Reader::PARTS <= 2 ? CR_FOOTPRINT_RUN : 1;

  CR_NO_UNROLL
  do {
    Taps taps[RUN];
    PartTotal<Reader> totals[RUN][Reader::PARTS] = {};
    int values[Reader::CHANNELS][RUN];

    CR_UNROLL
    for (Taps &own : taps) {
      const TapPlace place (cursor.next ());

      own = { reader.address (place), reader.pitch, weights.across (place),
        weights.down (place), kernels.across.taps, kernels.down.taps };
    }
    if constexpr (FEW)
      add_few_taps (reader, taps, totals);
    else
      add_many_taps (reader, taps[0], totals[0]);
    CR_UNROLL
    for (int k = 0; k < RUN; k++)
      finish_sample (reader, taps[k], totals[k], sinks, k, values);
    slots.put (values, slots.steps.transposed);
    count -= RUN;
  } while (count > 0);
}

/* A pass with all its planes. */
template <class Reader>
CR_DEVICE void
mix_strips (const CrFootprintArgs &args, const CrItem &item, int index)
{
  const uint8_t *tables = args.staged.tables;
  const StagedKernels staged = { footprint_plan ().kernel_start,
    args.kernel_bytes, args.kernel_room };
  const CrStagedPass &room = args.staged.pass[index];
  const PassPlan &plan = staged_plan ().pass[index];
  const Reader reader (room, &plan);
  CrSink sinks[Reader::CHANNELS];

  CR_UNROLL
  for (int c = 0; c < Reader::CHANNELS; c++)
    sinks[c] = hold_sink (sinks_of<Reader> (room)[c]);
  Strips (plan.strips)
      .for_each (room.output, CR_FOOTPRINT_RUN,
          (int) threadIdx.x - room.first_thread,
          [&] (int lane, int step, int end) CR_INLINED {
            Cursor cursor = start_strip (plan, lane, step);
            const Kernels kernels = footprint_plan ().kernels_vary
                ? find_patch_kernels (item, tables, index, lane, step)
                : widest_kernels (index);
            const SlotCursor<Reader::CHANNELS, Reader::MAY_SKIP_CHANNELS>
                slots ({ args.staged.writer.transposed }, sinks, lane, step);

            cursor.at =
                cursor.at.plus ({ kernels.across.offset, kernels.down.offset });
            if ((room.output.strip_shift > 0) &
                (kernels.most_taps () <= CR_WEIGHT_RUN) &
                staged.holds (kernels.across) & staged.holds (kernels.down))
              mix_strip (reader, kernels, FewWeights (kernels, staged), cursor,
                  end - step, sinks, slots);
            else
              mix_strip (reader, kernels, AnyWeights (kernels, staged, tables),
                  cursor, end - step, sinks, slots);
          });
}

/* What most of a tile's samples have. Far out, they take a narrower kernel. */
CR_DEVICE int
usual_taps (const CrFootprintArgs &args, int index, int axis)
{
  const CrItem &item = item_of (args);
  const CrPass &pass = item.pass[index];
  const CrFootprintAxis &own = item.axis[index][axis].footprint;
  const Rect source = staged_plan ().pass[index].source;
  const bool is_far_out = source.left >= pass.src_width ||
      source.top >= pass.src_height || source.left + source.width <= 0 ||
      source.top + source.height <= 0;
  const int widest = widest_kernel (item, index, axis);

  return cr_kernel (
      &own, args.staged.tables, is_far_out ? min (widest, own.outer) : widest)
      .taps;
}

CR_DEVICE void
plan_directly (const CrFootprintArgs &args, int index, int samples)
{
  const CrItem &item = item_of (args);
  DirectPlan &plan = footprint_plan ().direct;

  plan.source =
      DirectSource::of (item.pass[index], args.staged.src, item.border);
  plan.room = args.staged.writer.spare_room;
  plan_pieces (
      plan, samples, usual_taps (args, index, 0), usual_taps (args, index, 1));
}

CR_DEVICE void
start_directly (const CrFootprintArgs &args, int index, int x, int y)
{
  const CrItem &item = item_of (args);
  const uint8_t *tables = args.staged.tables, unstretched[2] = {};
  const CrPass &pass = item.pass[index];
  const CrGrid &grid = item.grid[pass.grid];
  const CrPlace place = cr_place (&item.mesh, tables, &grid, &pass, x, y);
  CrTaps taps[2];

  cr_footprint_taps (&pass, item.axis[index], tables,
      item.mesh.shift ? cr_patch_of (&item.mesh, tables, &grid, x, y)->stretch
                      : unstretched,
      place.x, place.y, taps);
  start_sample (shared_at<DirectSample> (args.staged.writer.spare_room +
                    threadIdx.x * CR_DIRECT_SAMPLE_BYTES),
      taps, pass.src_width);
}

/* In rounds of one sample for each thread. These take over the room of the
 * staged passes, which are mixed by now. */
CR_DEVICE void
mix_unstaged_pass (const CrFootprintArgs &args, int index)
{
  int first = 0, samples;

  CR_NO_UNROLL
  do {
    /* Or nvcc would work out what it can before the loop, and spill it. */
    const int own = (int) opaque (index + first) - first;
    const CrStagedPass &pass = args.staged.pass[own];
    const TileSummary summary = tile_summary ();
    const Tile tile (
        args.staged.writer, summary.column, summary.row, (int) blockIdx.y);
    const Rect all = tile.with_margin (pass.output.grid);
    uint32_t to = 0;
    int fine[CR_MAX_CHANNELS];

    samples = all.width * all.height;
    __syncthreads ();
    /* Full rounds share a plan. The last thread is the least likely to have a
     * sample. */
    if (threadIdx.x == blockDim.x - 1 &&
        (first == 0 || samples - first < (int) blockDim.x))
      plan_directly (args, own, min (samples - first, (int) blockDim.x));
    if (first + (int) threadIdx.x < samples) {
      const UnstagedSample sample (
          tile, pass.output.grid, first + (int) threadIdx.x);

      start_directly (args, own, sample.x, sample.y);
      to = sample.to;
    }
    mix_directly (
        sizeof (StagedTilePlan) + offsetof (FootprintPlan, direct), fine);
    if (to)
      store_fine (pass.layer.layout, pass.output.sink, to, fine);
    first += blockDim.x;
  } while (first < samples);
}

/* Plans and stages any tile, and ends with a barrier. Returns whether it is due
 * in this launch. */
CR_DEVICE bool
stage_any_tile (const CrFootprintArgs &args, const CrItem &item, int team)
{
  const uint8_t *tables = args.staged.tables;
  const bool is_due = locate_tile (
      args.staged, item, CR_FOOTPRINT_RUN,
      [&] (int index, int axis) {
        return cr_kernel_reach (cr_kernel (&item.axis[index][axis].footprint,
            tables, widest_kernel (item, index, axis)));
      },
      [&] (int index) CR_INLINED { plan_kernels (item, tables, index); });

  wait_for_earlier_kernel ();
  if (is_due && tile_summary ().content ().shows_picture ()) {
    stage_kernels (args, item, staged_plan ().mesh.stretch,
        item.mesh.shift && may_span_patches (args.staged.writer));
    stage_tile (args.staged, item, team);
  }
  return is_due;
}

/* Ends with a barrier. */
CR_DEVICE void
stage_inner_tile (const CrFootprintArgs &args, const InnerTile &inner)
{
  wait_for_earlier_kernel ();
  inner.start_staging (CR_FOOTPRINT_RUN);
  stage_kernels (args, inner.item, inner.stretch, inner.stretch_varies);
  if (inner.thread == 0)
    widest_kernels (inner.index) = find_kernels (inner.item, args.staged.tables,
        inner.index, inner.stretch[0], inner.stretch[1]);
  if (threadIdx.x == 0)
    staged_plan ().needs = {};
  finish_copies ();
}

/* Each team mixes its staged pass, and then all share any others. Ends with a
 * barrier. */
CR_DEVICE void
mix_tile (const CrFootprintArgs &args, const CrItem &item, int team)
{
  const StagedTilePlan &plan = staged_plan ();

  if (plan.pass[team].address)
    with_reader (args.staged.pass[team].reader, [&] (auto type) CR_INLINED {
      mix_strips<typename decltype (type)::type> (args, item, team);
    });
  if (plan.needs.any (NEEDS_UNSTAGED_MIXER)) {
    CR_NO_UNROLL
    for (int i = 0; i < args.staged.n_passes; i++) {
      if (!plan.pass[i].address)
        mix_unstaged_pass (args, i);
    }
  }
  __syncthreads ();
}

} // namespace

CR_KERNEL (footprint, CrFootprintArgs, CR_MAX_THREADS, 3)
{
  const CrItem &item = item_of (args);
  const int team = (int) task_of_warp (args.staged.pass_of_warp);
  InnerTile inner = { args.staged, item, args.inner, team };
  /* Towards a pole, kernels are wider than those that `inner` leaves room for.
   */
  const bool is_inner = inner.find ([&] {
    return (inner.stretch[0] <= item.mesh.patch_stretch[0]) &
        (inner.stretch[1] <= item.mesh.patch_stretch[1]);
  });

  if (is_inner)
    stage_inner_tile (args, inner);
  else if (!stage_any_tile (args, item, team))
    return;
  if (tile_summary ().content ().shows_picture ())
    mix_tile (args, item, team);
  write_planned_tile (
      args.staged.writer, { item.grid, item.mesh, args.staged.tables });
}
