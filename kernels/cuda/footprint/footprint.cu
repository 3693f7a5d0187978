/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The footprint mixer: a tabled filter, stretched to what each sample covers of
 * the source, under any map. */
#include "cuda/footprint/args.h"
#include "cuda/footprint/sums.cuh"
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

/* Narrower kernels keep within the widest, but for the rounding of a phase. */
CR_DEVICE TapReach
find_reach (const CrItem &item, const uint8_t *tables, int index, int axis)
{
  const CrKernel kernel = cr_kernel (&item.axis[index][axis].footprint, tables,
      widest_kernel (item, index, axis));
  const int64_t offset = cr_kernel_offset (&kernel);

  return { offset - (0x80000000u >> kernel.phase_bits), offset, kernel.taps };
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

struct Kernels
{
  Kernel across, down;
};

/* What a tile's plan has besides for this mixer. */
struct FootprintPlan
{
  Kernels widest[CR_MAX_PASSES];
};

static_assert (
    sizeof (StagedTilePlan) + sizeof (FootprintPlan) <= CR_TILE_PLAN_BYTES);

CR_DEVICE Kernels &
widest_kernels (int index)
{
  return shared_at<FootprintPlan> (sizeof (StagedTilePlan)).widest[index];
}

/* Under a mesh they lie in order of width, so a tile takes those up to its
 * first pass's widest. */
CR_DEVICE StagedKernels
staged_kernels (const CrFootprintArgs &args)
{
  const Kernels widest = widest_kernels (0);
  const int end = max (widest.across.end (), widest.down.end ());

  return { staged_plan ().pass[0].is_bent
        ? max (end - args.kernel_bytes, args.kernels)
        : args.kernels,
    args.kernel_bytes, args.kernel_room };
}

CR_DEVICE Kernels
find_kernels (
    const CrItem &item, const uint8_t *tables, int index, int across, int down)
{
  return { Kernel::of (item.axis[index][0].footprint, tables, across),
    Kernel::of (item.axis[index][1].footprint, tables, down) };
}

/* Completes the plan of a pass. */
CR_DEVICE void
plan_kernels (const CrItem &item, const uint8_t *tables, int index)
{
  const int *stretch = staged_plan ().mesh.stretch;
  const bool is_bent = item.mesh.shift;

  widest_kernels (index) = find_kernels (
      item, tables, index, is_bent ? stretch[0] : 0, is_bent ? stretch[1] : 0);
  if (may_be_far_out (item, index))
    staged_plan ().pass[index].address = 0;
}

/* Those of the patch that a strip lies in. */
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

/* One sample's working values, with FEW taps or many. */
template <bool FEW, class Reader, int RUN>
CR_DEVICE void
mix_sample (const Reader &reader, const Taps &taps, const CrSink *sinks, int k,
    int (&values)[Reader::CHANNELS][RUN])
{
  constexpr int CHANNELS = Reader::CHANNELS;
  int fine[CHANNELS];

  if (FEW)
    sum_few_taps (reader, taps, fine);
  else
    sum_many_taps (reader, taps, fine);
  if constexpr (Reader::MAY_HAVE_ALPHA) {
    if (cr_needs_weighing (Reader::LAYOUT, &reader.layer, fine))
      replace_values<CHANNELS> (
          fine, weigh_by_alpha (reader, taps, as_int4<CHANNELS> (fine)));
  }
  CR_UNROLL
  for (int c = 0; c < CHANNELS; c++)
    values[c][k] = working_value (sinks[c], fine[c]);
}

template <class Reader, bool FEW>
CR_DEVICE void
mix_strips (const CrFootprintArgs &args, const CrItem &item, int index)
{
  constexpr int RUN = FEW && Reader::PARTS <= 2 ? CR_FOOTPRINT_RUN : 1;
  const uint8_t *tables = args.staged.tables;
  const StagedKernels staged = staged_kernels (args);
  const CrStagedPass &room = args.staged.pass[index];
  const PassPlan &plan = staged_plan ().pass[index];
  const Reader reader (room, &plan);
  CrSink sinks[Reader::CHANNELS];

  CR_UNROLL
  for (int c = 0; c < Reader::CHANNELS; c++)
    sinks[c] = hold_sink (sinks_of<Reader> (room)[c]);
  Strips (plan.strips)
      .for_each (room.output, CR_FOOTPRINT_RUN, (int) threadIdx.x, 1,
          [&] (int lane, int step, int end) CR_INLINED {
            Cursor cursor = start_strip (plan, lane, step);
            const Kernels kernels = plan.is_bent
                ? find_patch_kernels (item, tables, index, lane, step)
                : widest_kernels (index);
            const KernelRuns across (
                kernels.across, staged.find (kernels.across, tables)),
                down (kernels.down, staged.find (kernels.down, tables));
            SlotCursor<Reader::CHANNELS, Reader::MAY_SKIP_CHANNELS> slots (
                { args.staged.writer.transposed }, sinks, lane, step);

            cursor.at =
                cursor.at.plus ({ kernels.across.offset, kernels.down.offset });
            CR_NO_UNROLL
            do {
              int values[Reader::CHANNELS][RUN];

              CR_UNROLL
              for (int k = 0; k < RUN; k++) {
                const TapPlace place (cursor.next ());

                mix_sample<FEW> (reader,
                    { reader.address (place), reader.pitch,
                        across.at (place.fraction_x ()),
                        down.at (place.fraction_y ()), kernels.across.taps,
                        kernels.down.taps },
                    sinks, k, values);
              }
              slots.put (values, slots.steps.transposed);
              step += RUN;
            } while (step < end);
          });
}

CR_DEVICE void
mix_staged (const CrFootprintArgs &args, const CrItem &item, int index)
{
  const Kernels widest = widest_kernels (index);
  const bool has_few_taps =
      CR_MAX (widest.across.taps, widest.down.taps) <= CR_WEIGHT_RUN;

  with_reader (args.staged.pass[index].reader, [&] (auto type) CR_INLINED {
    using Reader = typename decltype (type)::type;

    if (has_few_taps)
      mix_strips<Reader, true> (args, item, index);
    else
      mix_strips<Reader, false> (args, item, index);
  });
}

CR_DEVICE void
mix_by_definition (const CrFootprintArgs &args, int index)
{
  const Tile tile (args.staged.writer);
  const CrItem &item = item_of (args);
  const uint8_t *tables = args.staged.tables;
  const CrPass &pass = item.pass[index];
  const CrGrid &grid = item.grid[pass.grid];
  const CrSource source = cr_pass_source (&pass, &args.staged.src);

  mix_unstaged (tile, args.staged.pass[index].output, pass.layer,
      widest_kernels (index).across.taps, staged_plan ().sums,
      [&] (int x, int y, int start, int step, bool premultiply, int64_t *sums) {
        const uint8_t unstretched[2] = {};
        const CrPlace place = cr_place (&item.mesh, tables, &grid, &pass, x, y);
        CrTaps taps[2];

        cr_footprint_taps (&pass, item.axis[index], tables,
            item.mesh.shift
                ? cr_patch_of (&item.mesh, tables, &grid, x, y)->stretch
                : unstretched,
            place.x, place.y, taps);
        with_layout (pass.layer.layout, [&] (auto constant) {
          constexpr CrLayout LAYOUT = decltype (constant)::value;

          cr_footprint_add (LAYOUT, &pass, &source, item.border, taps, start,
              step, cr_layout_may_have_alpha (LAYOUT) && premultiply, sums);
        });
        return cr_footprint_bits (taps[0].count, taps[1].count) -
            (premultiply ? CR_WEIGHTED_BITS : CR_FINE_BITS);
      });
}

} // namespace

CR_KERNEL (footprint, CrFootprintArgs, CR_MAX_THREADS, 3)
{
  const CrItem &item = item_of (args);
  const bool is_due = locate_tile (
      args.staged, item, CR_FOOTPRINT_RUN,
      [&] (int index, int axis) {
        return find_reach (item, args.staged.tables, index, axis);
      },
      [&] (int index)
          CR_INLINED { plan_kernels (item, args.staged.tables, index); });

  wait_for_earlier_kernel ();
  if (!is_due)
    return;
  if (tile_content ().shows_picture ()) {
    const StagedKernels staged = staged_kernels (args);

    copy_to_shared (
        staged.room, args.staged.tables + staged.start, staged.bytes);
    stage_tile (args.staged, item);
    mix_passes (
        args.staged,
        [&] (int index) CR_INLINED { mix_staged (args, item, index); },
        [&] (int index) CR_INLINED { mix_by_definition (args, index); });
  }
  write_tile (args.staged.writer, { item.grid, item.mesh, args.staged.tables });
}
