/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Finds a tile's windows, and what they need of the source. The windows lie in
 * the tables, or the tile derives those of its box into shared memory. */
#pragma once

#include "cuda/common/unstaged.cuh"
#include "cuda/read/blocks.cuh"
#include "cuda/scale/args.h"
#include "reference/window.h"

/* Axis 0 is the source's x, and axis 1 its y. */
struct alignas (16) ScalePlan
{
  Strips strips; /* each channel of a sample is a lane of its own */
  int first_lane, first_step; /* of the margin, if any */
  CrSource source;
  /* The offset of the first window along each axis, and how many there are. */
  int windows[2], count[2];
  /* The blocks of each row that are filtered down: the place of the first, and
   * their number. That is 0 if there is no room for them. */
  int first_place, blocks;
  Divisor by_blocks;
  int origin; /* where in a row the columns of sample 0 would lie */
  Divisor by_channels;
  bool is_aligned, is_translucent;
};

struct ScaleTilePlan
{
  TileContent content;
  ScalePlan pass[CR_MAX_PASSES];
  CrGrid box_grid;
  CrMesh no_mesh;
  SharedSums sums;
};

static_assert (sizeof (ScaleTilePlan) <= CR_TILE_PLAN_BYTES);

CR_DEVICE ScaleTilePlan &
scale_plan ()
{
  return shared_at<ScaleTilePlan> (0);
}

/* What the offsets of windows and weights count from. */
struct Windows
{
  const uint8_t *const base;

  CR_DEVICE explicit Windows (const CrScaleArgs &args)
      : base (args.derives ? shared_memory () : args.tables)
  {
  }

  CR_DEVICE CrWindow at (int first, int index) const
  {
    const uint4 words = *CR_TABLE (const uint4, base,
        (uint32_t) (first + index * (int) sizeof (CrWindow)));

    return { (int) words.x, (int) words.y, (int) words.z, 0 };
  }

  template <class Type>
  CR_DEVICE const Type *weights (const CrWindow &window) const
  {
    return CR_TABLE (const Type, base, (uint32_t) window.weights);
  }
};

struct ScaleLocator
{
  const CrScaleArgs &args;
  const Tile tile = Tile (args.writer);

  static CR_DEVICE const CrItem &item_of (const CrScaleArgs &args)
  {
    return CR_TABLE (const CrItem, args.tables, args.items)[blockIdx.y];
  }

  CR_DEVICE const CrItem &item () const
  {
    return item_of (args);
  }

  /* A pointer to either would make every load from the argument slow. */
  template <class Get>
  CR_DEVICE auto from_box (Get get) const
  {
    return tile.item < CR_MAX_HELD_BOXES
        ? get (args.held.boxes[tile.item])
        : get (CR_TABLE (
              const CrBoxItem, args.tables, args.all_boxes)[tile.item]);
  }

  CR_DEVICE CrBoxAxis box_axis (int index, int axis) const
  {
    return from_box ([&] (const CrBoxItem &box) {
      return box.axis[args.pass[index].layer.sub_x][axis];
    });
  }

  CR_DEVICE CrItemContent content () const
  {
    if (!args.derives)
      return item ().content;
    if (tile.item >= args.n_boxes)
      return CR_CONTENT_ZEROS;
    return from_box ([] (const CrBoxItem &box) { return box.edges.reach[0]; })
        ? CR_CONTENT_PICTURE
        : CR_CONTENT_BACKGROUND;
  }

  static CR_DEVICE const CrGrid *grids (const CrScaleArgs &args)
  {
    return args.derives ? &scale_plan ().box_grid : item_of (args).grid;
  }

  /* The first of the tile's windows along an axis of the source, and how many.
   */
  CR_DEVICE int2 window_range (int index, int axis) const
  {
    const Rect rect = tile.with_margin (args.pass[index].output.grid);

    return axis == args.writer.transposed ? int2{ rect.left, rect.width }
                                          : int2{ rect.top, rect.height };
  }

  CR_DEVICE void derive_windows (int index, int thread) const
  {
    const CrScalePass &pass = args.pass[index];
    const int2 across = window_range (index, 0), down = window_range (index, 1);
    const int all = across.y + down.y;

    CR_NO_UNROLL
    for (int i = thread; i < all; i += blockDim.x) {
      const int axis = i >= across.y;
      const CrBoxAxis box = box_axis (index, axis);
      const CrScaleAxis scale = cr_box_scale_axis (
          &box, args.writer.grid[0].size[axis != args.writer.transposed]);
      const CrTapRun run = cr_scale_run ((CrFilter) args.filter, &scale,
          axis ? down.x + i - across.y : across.x + i);
      const CrWindow window = cr_run_window (&scale, run);
      const int weights = pass.windows_offset + all * (int) sizeof (CrWindow) +
          i * pass.weight_bytes;

      shared_at<int4> (pass.windows_offset + i * (int) sizeof (CrWindow)) =
          int4{ window.first, window.count, weights, 0 };
      cr_window_weights ((CrFilter) args.filter, &scale, run, window,
          &shared_at<int16_t> (weights));
    }
  }

  CR_DEVICE void find_windows_and_source (int index, ScalePlan &plan) const
  {
    const CrScalePass &pass = args.pass[index];

    CR_UNROLL
    for (int axis = 0; axis < 2; axis++) {
      const int2 range = window_range (index, axis);

      plan.count[axis] = range.y;
      plan.windows[axis] = args.derives
          ? pass.windows_offset + axis * plan.count[0] * (int) sizeof (CrWindow)
          : item ().axis[index][axis].scale.windows +
              range.x * (int) sizeof (CrWindow);
    }
    if (args.derives) {
      const CrBoxAxis axes[2] = { box_axis (index, 0), box_axis (index, 1) };
      const CrPart part = cr_box_part (axes, pass.layer.layout);

      plan.source.plane = plan.source.alpha =
          cr_plane_part (&args.src.plane[pass.layer.plane], &part);
    } else {
      plan.source = cr_pass_source (&item ().pass[index], &args.src);
    }
  }

  /* The first sample under some windows, and the end of them. */
  CR_DEVICE int2 span (int windows, int count, bool folds) const
  {
    const CrWindow last = Windows (args).at (windows, count - 1);
    int2 ends = { last.first, last.first + last.count };

    CR_NO_UNROLL
    for (int i = 0; i < (folds ? count : 1); i++) {
      const CrWindow window = Windows (args).at (windows, i);

      ends.x = CR_MIN (ends.x, window.first);
      ends.y = CR_MAX (ends.y, window.first + window.count);
    }
    return ends;
  }

  CR_DEVICE void plan_pass (int index) const
  {
    const CrScalePass &pass = args.pass[index];
    ScalePlan plan;

    find_windows_and_source (index, plan);

    const BlockSource rows = { pass.layer, plan.source };
    const int2 across = span (plan.windows[0], plan.count[0], pass.folds);
    const int start = across.x * rows.sample_bytes (),
              end = across.y * rows.sample_bytes ();

    plan.strips = Strips::of (tile, pass.output,
        cr_scale_has_runs (&pass) ? CR_SCALE_RUN : 1, pass.n_channels);
    plan.first_lane = plan.strips.beside ? -1 : 0;
    plan.first_step =
        plan.strips.above ? -args.writer.margin[!args.writer.transposed] : 0;
    plan.first_place = start - rows.skew (start);
    plan.blocks = CR_CEIL_DIV (end - plan.first_place, 16);
    plan.by_blocks = Divisor::of (plan.blocks);
    plan.origin = pass.channel_offset -
        plan.first_place *
            (cr_column_block_bytes ((CrColumns) pass.columns) / 16);
    plan.by_channels = Divisor::of (pass.n_channels);
    plan.is_aligned = end <= rows.aligned_bytes ();
    plan.is_translucent = false;
    if (plan.blocks > pass.blocks || (!plan.is_aligned && rows.joins_alpha ()))
      plan.blocks = 0;
    scale_plan ().pass[index] = plan;
  }

  CR_DEVICE void classify (CrItemContent content, int grid) const
  {
    CrGrid box_grid = {};

    if (args.derives && content == CR_CONTENT_PICTURE) {
      const CrBoxEdges edges =
          from_box ([] (const CrBoxItem &box) { return box.edges; });

      box_grid.hard_edges = args.filter == CR_FILTER_NEAREST;
      cr_box_apply_edges (&edges, &box_grid);
    }
    if (grid == 0) {
      scale_plan ().box_grid = box_grid;
      scale_plan ().no_mesh.shift = 0;
    }
    scale_plan ().content.find (
        tile, content, args.derives ? &box_grid : item ().grid, grid);
  }

  CR_DEVICE int count_passes () const
  {
    return content () == CR_CONTENT_PICTURE ? args.n_passes : 0;
  }

  /* Fills the scale_plan (), and ends with a barrier. */
  static CR_DEVICE void locate (const CrScaleArgs &args)
  {
    if (args.derives) {
      const ScaleLocator locator = { args };

      CR_NO_UNROLL
      for (int i = 0; i < locator.count_passes (); i++)
        locator.derive_windows (i, thread_for_pass (i));
      __syncthreads ();
    }
    if (threadIdx.x < CR_MAX_PASSES || grid_to_classify () >= 0) {
      const ScaleLocator locator = { args };

      if (grid_to_classify () >= 0)
        locator.classify (locator.content (), grid_to_classify ());
      else if ((int) threadIdx.x < locator.count_passes ())
        locator.plan_pass ((int) threadIdx.x);
    }
    __syncthreads ();
  }
};
