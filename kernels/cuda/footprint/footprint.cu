/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The footprint mixer: a tabled filter, stretched to what each sample covers of
 * the source, under any map. */
#include "cuda/footprint/args.h"
#include "cuda/footprint/sums.cuh"
#include "cuda/read/stage.cuh"
#include "cuda/write/writer.cuh"

namespace {

CR_DEVICE const CrItem &
item_of (const CrFootprintArgs &args, const Tile &tile)
{
  return CR_TABLE (const CrItem, args.staged.tables, args.items)[tile.item];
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

/* One strip, whose samples share their two kernels. */
template <class Reader>
struct FootprintStrip
{
  static constexpr int CHANNELS = Reader::CHANNELS;

  const Reader &reader;
  const CrSink *const sinks;
  const Kernel across, down;
  Cursor cursor;

  template <bool FEW>
  CR_DEVICE void mix_sample (int *fine)
  {
    const TapPlace place (cursor.next ());
    const Taps taps = { reader.address (place), reader.pitch,
      across.weights (place.fraction_x ()), down.weights (place.fraction_y ()),
      across.taps, down.taps };

    if (FEW)
      sum_few_taps (reader, taps, fine);
    else
      sum_many_taps (reader, taps, fine);

    if constexpr (Reader::MAY_HAVE_ALPHA) {
      if (cr_needs_weighing (Reader::LAYOUT, &reader.layer, fine))
        replace_values<CHANNELS> (fine,
            weigh_by_alpha<Reader> (
                reader.layer, taps, as_int4<CHANNELS> (fine)));
    }
  }

  template <bool FEW, int RUN>
  CR_DEVICE void mix (const SlotSteps &slots, uint32_t to, int samples)
  {
    CR_NO_UNROLL
    for (; samples > 0; samples -= RUN) {
      int fine[RUN][CHANNELS];

      CR_UNROLL
      for (int k = 0; k < RUN; k++)
        mix_sample<FEW> (fine[k]);
      CR_UNROLL
      for (int k = 0; k < RUN; k++, to += slots.per_step ())
        store_fine<CHANNELS> (sinks, to, fine[k]);
    }
  }
};

/* Calls mix (across, down, cursor, slot address, samples) for each strip. */
template <class Mix>
CR_DEVICE void
for_each_strip (const CrFootprintArgs &args, const Tile &tile,
    const CrItem &item, int index, Mix mix)
{
  const uint8_t *tables = args.staged.tables;
  const int grid = args.staged.pass[index].output.grid;
  const StripStarter starter (tile, item, tables, index);
  const Strips strips = staged_plan ().pass[index].strips;

  strips.for_each ((int) threadIdx.x, [&] (int lane, int first, int end) {
    int stretch[2] = {};

    lane += strips.first_lane;
    if (item.mesh.shift) {
      const int2 at = starter.sample (lane, first);
      const CrPatch *patch =
          cr_patch_of (&item.mesh, tables, &item.grid[grid], at.x, at.y);

      stretch[0] = patch->stretch[0];
      stretch[1] = patch->stretch[1];
    }

    const Kernel across (item.axis[index][0].footprint, tables, stretch[0]),
        down (item.axis[index][1].footprint, tables, stretch[1]);
    Cursor cursor = starter.start (lane, first);

    cursor.at = cursor.at.plus (Position::of (across.offset, down.offset));
    mix (across, down, cursor,
        SlotSteps (tile.writer, grid).address (lane, first), end - first);
  });
}

CR_DEVICE void
mix_staged (const CrFootprintArgs &args, const Tile &tile, const CrItem &item,
    int index)
{
  const CrStagedPass &room = args.staged.pass[index];
  const SlotSteps slots (tile.writer, room.output.grid);
  const bool has_few_taps = staged_plan ().pass[index].taps <= CR_WEIGHT_RUN;

  for_each_strip (args, tile, item, index,
      [&] (Kernel across, Kernel down, Cursor cursor, uint32_t to, int count) {
        with_reader (room.reader, [&] (auto type) {
          using Reader = typename decltype (type)::type;
          const Reader reader (room, index);
          FootprintStrip<Reader> strip = { reader, sinks_of<Reader> (room),
            across, down, cursor };

          if (has_few_taps)
            strip.template mix<true, Reader::PARTS <= 2 ? CR_FOOTPRINT_RUN : 1> (
                slots, to, count);
          else
            strip.template mix<false, 1> (slots, to, count);
        });
      });
}

CR_DEVICE_CALL void
mix_by_definition (const CrFootprintArgs &args, int index)
{
  const Tile tile (args.staged.writer);
  const CrItem &item = item_of (args, tile);
  const uint8_t *tables = args.staged.tables;
  const CrPass &pass = item.pass[index];
  const CrGrid &grid = item.grid[pass.grid];
  const CrSource source = cr_pass_source (&pass, &args.staged.src);

  mix_unstaged (tile, args.staged.pass[index].output, pass.layer,
      staged_plan ().sums,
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
  const Tile tile (args.staged.writer);
  const CrItem &item = item_of (args, tile);
  const bool is_due = locate_tile (
      args.staged, tile, item, CR_FOOTPRINT_RUN, [&] (int index, int axis) {
        return find_reach (item, args.staged.tables, index, axis);
      });
  const TileContent content = staged_plan ().content;

  wait_for_earlier_kernel ();
  if (!is_due)
    return;
  if (content.shows_picture ()) {
    stage_tile (args.staged, item);
    CR_NO_UNROLL
    for (int i = 0; i < args.staged.n_passes; i++) {
      if (staged_plan ().pass[i].address && !may_be_far_out (item, i))
        mix_staged (args, tile, item, i);
      else
        mix_by_definition (args, i);
    }
    __syncthreads ();
  }
  write_tile (tile, content, { item.grid, item.mesh, args.staged.tables });
}
