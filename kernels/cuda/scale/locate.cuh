/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Finds a tile's windows, and what they need of the source. The windows lie in
 * the tables, or the tile derives those of its box into shared memory. */
#pragma once

#include "cuda/scale/unstaged.cuh"
#include "cuda/read/blocks.cuh"
#include "cuda/scale/args.h"
#include "reference/window.h"

/* What a block shares, besides its slots, windows and columns. */
struct ScaleTilePlan
{
  TileSummary summary;
  /* A bit for each pass that has found translucent samples, or had no room. */
  unsigned translucent, cramped;
  CrGrid box_grid[CR_MAX_GRIDS]; /* alike, for the threads that classify */
  CrMesh no_mesh;
  SharedSums sums;
};

static_assert (sizeof (ScaleTilePlan) <= CR_SCALE_PLAN_BYTES);

CR_DEVICE ScaleTilePlan &
scale_plan ()
{
  return shared_at<ScaleTilePlan> (0);
}

/* This thread's number in a team. It is read anew each time, or nvcc would
 * fetch it from local memory. */
CR_DEVICE int
thread_in (CrTeam team)
{
  unsigned thread = threadIdx.x;

#ifdef __CUDA_ARCH__
  asm volatile("mov.u32 %0, %%tid.x;" : "=r"(thread));
#endif
  return (int) thread - team.first_thread;
}

/* A tile's item, which is tabled or a box. */
struct ScaleItem
{
  const CrScaleArgs &args;

  CR_DEVICE const CrItem &tabled () const
  {
    return CR_TABLE (const CrItem, args.tables, args.items)[blockIdx.y];
  }

  /* A pointer to either would make every load from the argument slow. */
  template <class Get>
  CR_DEVICE auto from_box (Get get) const
  {
    return blockIdx.y < CR_MAX_HELD_BOXES
        ? get (args.held.boxes[blockIdx.y])
        : get (CR_TABLE (
              const CrBoxItem, args.tables, args.all_boxes)[blockIdx.y]);
  }

  CR_DEVICE CrBoxAxis box_axis (const CrScalePass &pass, int axis) const
  {
    return from_box ([&] (const CrBoxItem &box) {
      return box.axis[pass.layer.sub_x][axis];
    });
  }

  CR_DEVICE CrItemContent content () const
  {
    if (!args.derives)
      return tabled ().content;
    if ((int) blockIdx.y >= args.n_boxes)
      return CR_CONTENT_ZEROS;
    return from_box ([] (const CrBoxItem &box) { return box.edges.reach[0]; })
        ? CR_CONTENT_PICTURE
        : CR_CONTENT_BACKGROUND;
  }

  CR_DEVICE const CrGrid *grids () const
  {
    return args.derives ? scale_plan ().box_grid : tabled ().grid;
  }

  CR_DEVICE CrSource source (int index) const
  {
    if (!args.derives)
      return cr_pass_source (&tabled ().pass[index], &args.src);

    const CrScalePass &pass = args.pass[index];
    const CrBoxAxis axes[2] = { box_axis (pass, 0), box_axis (pass, 1) };
    const CrPart part = cr_box_part (axes, pass.layer.layout);
    const CrPlane plane =
        cr_plane_part (&args.src.plane[pass.layer.plane], &part);

    return { plane, plane };
  }

  /* One grid's part of the TileSummary. */
  CR_DEVICE void classify (const Tile &tile, int grid) const
  {
    const CrItemContent own = content ();
    CrGrid &box_grid = scale_plan ().box_grid[grid];

    if (args.derives && own == CR_CONTENT_PICTURE) {
      const CrBoxEdges edges =
          from_box ([] (const CrBoxItem &box) { return box.edges; });

      box_grid = {};
      box_grid.hard_edges = args.filter == CR_FILTER_NEAREST;
      cr_box_apply_edges (&edges, &box_grid);
    }
    if (grid == 0)
      scale_plan ().no_mesh.shift = 0;
    scale_plan ().summary.find (
        tile, own, args.derives ? &box_grid : tabled ().grid, grid);
  }
};

/* The samples that a tile mixes, along the side that matches one axis of the
 * source. Axis 0, its x, has the lanes, and axis 1 the steps. */
struct SampleRange
{
  int corner, own, margin;

  static CR_DEVICE SampleRange of (
      const Tile &tile, const CrScalePass &pass, int axis)
  {
    const CrScaleSide side = pass.side[axis];
    const int corner = tile.along_source (axis) * side.tile,
              margin = corner ? pass.margin[axis] : 0;

    return { corner, (int) opaque (min (side.size - corner, side.tile)),
      margin };
  }

  /* These two take in the margin. */
  CR_DEVICE int first () const
  {
    return corner - margin;
  }

  CR_DEVICE int count () const
  {
    return own + margin;
  }

  /* Of a sample that counts from the corner. */
  CR_DEVICE bool has (int sample) const
  {
    return (unsigned) (sample + margin) < (unsigned) count ();
  }
};

/* On the pass's team. A barrier must follow. */
CR_DEVICE void
derive_windows (const CrScaleArgs &args, const Tile &tile, int index)
{
  const CrScalePass &pass = args.pass[index];
  const SampleRange across = SampleRange::of (tile, pass, 0),
                    down = SampleRange::of (tile, pass, 1);
  const int all = across.count () + down.count ();

  CR_NO_UNROLL
  for (int i = thread_in (pass.team); i < all; i += pass.team.threads) {
    const int axis = i >= across.count ();
    const CrBoxAxis box = ScaleItem{ args }.box_axis (pass, axis);
    const CrScaleAxis scale = cr_box_scale_axis (
        &box, args.writer.grid[0].size[axis != args.writer.transposed]);
    const CrTapRun run = cr_scale_run ((CrFilter) args.filter, &scale,
        axis ? down.first () + i - across.count () : across.first () + i);
    const CrWindow window = cr_run_window (&scale, run);
    const int weights = pass.windows_offset + all * (int) sizeof (CrWindow) +
        i * pass.weight_bytes;

    shared_at<int4> (pass.windows_offset + i * (int) sizeof (CrWindow)) =
        int4{ window.first, window.count, weights, 0 };
    cr_window_weights ((CrFilter) args.filter, &scale, run, window,
        &shared_at<int16_t> (weights));
  }
}

/* One pass of one tile. Each warp works it out for itself, which is quicker
 * than waiting for one that does. */
struct ScalePlan
{
  const CrScaleArgs &args;
  const int index;
  const CrScalePass &pass = args.pass[index];
  const SampleRange range[2];
  /* What the offsets of windows and weights count from. */
  const uint8_t *base = args.tables;
  CrScaleInput input;
  /* The blocks of each row that are filtered down: the place of the first, and
   * their number. That is 0 if there is no room for them. */
  int first_place, blocks;

  CR_DEVICE ScalePlan (const CrScaleArgs &args, const Tile &tile, int index)
      : args (args), index (index), range{ SampleRange::of (tile, pass, 0),
          SampleRange::of (tile, pass, 1) }
  {
    find_input ();
    find_blocks ();
  }

  CR_DEVICE CrSource source () const
  {
    return ScaleItem{ args }.source (index);
  }

  CR_DEVICE void find_input ()
  {
    constexpr int BYTES = sizeof (CrWindow);

    if (!args.is_batch) {
      input = args.input[index];
    } else if (!args.derives) {
      input = cr_tabled_scale_input (
          args.pass, &ScaleItem{ args }.tabled (), index, &args.src);
    } else {
      base = shared_memory ();
      input = cr_scale_input (&pass, source ().plane,
          pass.windows_offset - range[0].first () * BYTES,
          pass.windows_offset +
              (range[0].count () - range[1].first ()) * BYTES);
    }
    CR_UNROLL
    for (int axis = 0; axis < 2; axis++)
      input.windows[axis] += range[axis].first () * BYTES;
  }

  /* The steps of one part, from the tile's corner. Only the first has a margin.
   */
  CR_DEVICE SampleRange part (int number) const
  {
    const int first = number * pass.part_steps;

    return { first, cr_clamp_to (range[1].own - first, pass.part_steps),
      number ? 0 : range[1].margin };
  }

  /* Their numbers count from the margin on. */
  CR_DEVICE CrWindow window (int axis, int number) const
  {
    const uint4 words =
        CR_TABLE (const uint4, base, (uint32_t) input.windows[axis])[number];

    return { (int) words.x, (int) words.y, (int) words.z, 0 };
  }

  template <class Type>
  CR_DEVICE const Type *weights (const CrWindow &window) const
  {
    return CR_TABLE (const Type, base, (uint32_t) window.weights);
  }

  /* The first sample under the windows across, and the end of them. */
  CR_DEVICE int2 span () const
  {
    int2 ends = { INT32_MAX, 0 };
    auto include = [&] (int number) {
      const CrWindow own = window (0, number);

      ends = { min (ends.x, own.first), max (ends.y, own.first + own.count) };
    };

    include (0);
    include (range[0].count () - 1);
    CR_NO_UNROLL
    for (int i = 1; pass.folds && i < range[0].count (); i++)
      include (i);
    return ends;
  }

  CR_DEVICE void find_blocks ()
  {
    const int2 samples = span ();
    const int start = samples.x * pass.sample_bytes,
              end = samples.y * pass.sample_bytes;
    int room = pass.blocks;

    first_place = start - ((uint32_t) (uintptr_t) input.data + start) % 16;
    if (!opaque (input.is_plain)) {
      const BlockSource rows = { pass.layer, source () };

      first_place = start - rows.skew (start);
      if (rows.joins_alpha () && end > rows.aligned_bytes ())
        room = 0;
    }
    blocks = (int) ((unsigned) (end - first_place + 15) / 16);
    blocks = blocks > room ? 0 : blocks;
  }
};
