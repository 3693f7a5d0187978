/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Finds what a tile of the point or footprint mixer needs of the source. One
 * thread does so for each pass, and leaves its plan in shared memory. */
#pragma once

#include "cuda/common/unstaged.cuh"
#include "cuda/read/blocks.cuh"

/* A filter's taps along one axis. The first is at the whole part of a position
 * plus something from `least` to `most`, all in 32.32. */
struct TapReach
{
  int64_t least, most;
  int taps;
};

/* A position in 8.24, from the first staged sample. It may wrap round. */
struct Position
{
  uint32_t x, y;

  static CR_DEVICE Position of (int64_t x, int64_t y)
  {
    constexpr int DROP = 32 - CR_POSITION_BITS;

    return { (uint32_t) (x >> DROP), (uint32_t) (y >> DROP) };
  }

  CR_DEVICE Position plus (Position step, int times = 1) const
  {
    return { x + step.x * times, y + step.y * times };
  }
};

struct alignas (16) PassPlan
{
  Strips strips;
  /* Of the tile's corner; under a mesh, what is added to its positions. */
  Position origin;
  uint32_t address; /* of the first staged sample; 0 if nothing is staged */
  int taps; /* the most along either axis */
  Position per_lane, per_step;
  /* The first block, if all are the source's own and lie within it. */
  const uint8_t *first_block;
  int stride, blocks;
  Rect source;
  Divisor by_blocks;
  int band;
};

/* What a mesh does within a tile. Positions are in 16.16 pixels. */
struct MeshBounds
{
  int least[2], most[2], stretch[2];
  unsigned regions; /* a bit for each CrRegion of its patches */
};

struct StagedTilePlan
{
  TileContent content;
  MeshBounds mesh;
  PassPlan pass[CR_MAX_PASSES];
  SharedSums sums;
};

static_assert (sizeof (StagedTilePlan) <= CR_TILE_PLAN_BYTES);

CR_DEVICE StagedTilePlan &
staged_plan ()
{
  return shared_at<StagedTilePlan> (0);
}

/* The samples that are mixed, when strips are made in whole runs. */
CR_DEVICE Rect
in_whole_runs (const Tile &tile, int grid, int run)
{
  Rect rect = tile.with_margin (grid);
  const Rect own = tile.on (grid);

  if (tile.writer.transposed)
    rect.width += -own.width & (run - 1);
  else
    rect.height += -own.height & (run - 1);
  return rect;
}

/* The extremes of a bilinear mesh lie on the lines between its cells, so each
 * thread tries one of their crossings. Ends with a barrier. */
CR_DEVICE void
bound_mesh (const Tile &tile, const CrItem &item, const uint8_t *tables, int run)
{
  const CrMesh &mesh = item.mesh;
  const CrGrid &last = item.grid[tile.writer.n_grids - 1];
  const Rect rect = in_whole_runs (
      tile, 0, run << (tile.writer.transposed ? last.sub_x : last.sub_y));
  /* In half pixels. Chroma may lie just past an odd last pixel. */
  const int left = 2 * rect.left, top = 2 * rect.top,
            right = (2 * (rect.left + rect.width) - 1) | 3,
            bottom = (2 * (rect.top + rect.height) - 1) | 3;
  const int bits = mesh.shift + 1,
            columns = (right >> bits) - (left >> bits) + 2,
            rows = (bottom >> bits) - (top >> bits) + 2;
  MeshBounds &bounds = staged_plan ().mesh;

  if (threadIdx.x == 0)
    bounds = { { INT32_MAX, INT32_MAX }, { INT32_MIN, INT32_MIN }, {}, 0 };
  __syncthreads ();
  CR_NO_UNROLL
  for (int i = (int) threadIdx.x; i < columns * rows; i += blockDim.x) {
    const int row = Divisor::of (columns).divide (i);
    const int u = ((left >> bits) + i - row * columns) << bits,
              v = ((top >> bits) + row) << bits;
    const int x = CR_CLAMP (u, left, right), y = CR_CLAMP (v, top, bottom);
    const CrPatch &patch =
        *cr_patch_of (&mesh, tables, &item.grid[0], x / 2, y / 2);

    atomicOr (&bounds.regions, 1u << patch.region);
    CR_UNROLL
    for (int axis = 0; axis < 2; axis++) {
      const int at = (int) (cr_mesh_position (&mesh, tables,
                                cr_cell_place (&mesh, x, y), axis) >>
          16);

      atomicMin (&bounds.least[axis], at);
      atomicMax (&bounds.most[axis], at + 1);
      atomicMax (&bounds.stretch[axis], (int) patch.stretch[axis]);
    }
  }
  __syncthreads ();
}

CR_DEVICE CrRegion
mesh_region (const MeshBounds &bounds)
{
  return bounds.regions == 1u << CR_REGION_INSIDE  ? CR_REGION_INSIDE
      : bounds.regions == 1u << CR_REGION_OUTSIDE ? CR_REGION_OUTSIDE
                                                  : CR_REGION_EDGE;
}

/* The least and the greatest position of a rectangle's samples. */
CR_DEVICE CrRange
bound_positions (const CrItem &item, const CrPass &pass, int axis, Rect rect)
{
  const CrLinear &position = *cr_pass_position (&pass, axis);

  if (item.mesh.shift) {
    const MeshBounds &bounds = staged_plan ().mesh;
    const int unit = 65536 >> (axis ? pass.layer.sub_y : pass.layer.sub_x);

    return { cr_wide_product (bounds.least[axis], unit, position.origin),
      cr_wide_product (bounds.most[axis], unit, position.origin) };
  }

  const int64_t first = cr_linear_at (&position, rect.left, rect.top);
  const CrRange range = cr_linear_range (&position, rect.width, rect.height);

  return { first + range.low, first + range.high };
}

CR_DEVICE bool
lies_within (Rect rect, int width, int height)
{
  return rect.left >= 0 && rect.top >= 0 && rect.width <= width - rect.left &&
      rect.height <= height - rect.top;
}

CR_DEVICE int
band_of_row (const CrPlane &plane, int row, int n_bands)
{
  int band = 0;

  CR_NO_UNROLL
  while (band + 1 < n_bands &&
      cr_band_start (plane.rows, band + 1, n_bands) <= row)
    band++;
  return band;
}

/* The band that completes a rectangle of a pass's source. */
static CR_DEVICE_CALL int
find_band (const CrStagedArgs &args, const CrPass &pass, CrBorder border,
    int top, int height)
{
  const CrPlane *planes = args.src.plane;
  const int last = top < 0 && border > CR_BORDER_CLAMP
      ? pass.src_height - 1
      : cr_clamp_to (top + height - 1, pass.src_height - 1);
  const int band = band_of_row (
      planes[pass.layer.plane], pass.part.top + last, args.band.count);

  if (pass.layer.layout != CR_LAYOUT_BYTE_AND_ALPHA)
    return band;

  const int of_alpha = band_of_row (planes[CR_ALPHA_PLANE],
      pass.alpha_part.top + ((last + 1) << pass.layer.sub_y) - 1,
      args.band.count);

  return CR_MAX (band, of_alpha);
}

/* Gives the plan's source its place in shared memory, if it fits. */
CR_DEVICE void
plan_staging (const CrStagedArgs &args, const CrPass &pass,
    const CrStagedPass &room, PassPlan &plan)
{
  const Rect source = plan.source;
  const BlockSource rows = { pass.layer, cr_pass_source (&pass, &args.src) };
  const int bytes = rows.sample_bytes ();

  plan.address = 0;
  plan.first_block = nullptr;
  if (source.width > CR_MAX_STAGED_SIDE || source.height > room.rows)
    return;

  const int skew = rows.skew ((source.left & 15) * bytes);

  plan.blocks = CR_CEIL_DIV (skew + source.width * bytes, 16);
  if (16 * plan.blocks > room.pitch)
    return;
  plan.by_blocks = Divisor::of (plan.blocks);
  plan.address = shared_address () + room.offset + skew;
  plan.stride = rows.source.plane.stride;
  if (!rows.joins_alpha () && rows.aligned_bytes () &&
      lies_within (source, pass.src_width, pass.src_height))
    plan.first_block =
        address_of (rows.source.plane, source.left * bytes - skew, source.top);
}

template <class Reach>
CR_DEVICE void
plan_pass (const CrStagedArgs &args, const Tile &tile, const CrItem &item,
    int index, int run, Reach reach)
{
  const CrPass &pass = item.pass[index];
  const Rect mixed = in_whole_runs (tile, pass.grid, run),
             own = item.mesh.shift ? Rect{} : tile.on (pass.grid);
  const Position across = Position::of (pass.x.per_x, pass.y.per_x),
                 down = Position::of (pass.x.per_y, pass.y.per_y);
  int first[2], size[2];
  PassPlan plan;

  plan.taps = 0;
  CR_UNROLL
  for (int axis = 0; axis < 2; axis++) {
    const CrRange range = bound_positions (item, pass, axis, mixed);
    const TapReach taps = reach (index, axis);

    first[axis] = cr_whole (range.low + taps.least);
    size[axis] = cr_whole (range.high + taps.most) + taps.taps - first[axis];
    plan.taps = CR_MAX (plan.taps, taps.taps);
  }
  plan.source = { first[0], first[1], size[0], size[1] };
  plan.origin = Position::of (pass.x.origin - first[0] * CR_ONE,
      pass.y.origin - first[1] * CR_ONE)
                    .plus (across, own.left)
                    .plus (down, own.top);
  plan.per_lane = tile.writer.transposed ? down : across;
  plan.per_step = tile.writer.transposed ? across : down;
  plan.strips = Strips::of (tile, args.pass[index].output);
  plan.band = args.band.count > 1
      ? find_band (args, pass, item.border, first[1], size[1])
      : 0;
  plan_staging (args, pass, args.pass[index], plan);
  staged_plan ().pass[index] = plan;
}

/* Fills the staged_plan (), and ends with a barrier. Strips are made in runs of
 * `run`, and reach (pass, axis) gives a TapReach. Returns whether the tile is
 * due in this launch. */
template <class Reach>
CR_DEVICE bool
locate_tile (const CrStagedArgs &args, const Tile &tile, const CrItem &item,
    int run, Reach reach)
{
  StagedTilePlan &plan = staged_plan ();
  const int grid = grid_to_classify ();
  int band = 0;

  if (item.mesh.shift)
    bound_mesh (tile, item, args.tables, run);
  if ((int) threadIdx.x < item.n_passes) {
    plan_pass (args, tile, item, (int) threadIdx.x, run, reach);
  } else if (grid >= 0 && item.mesh.shift) {
    plan.content.region[grid] = mesh_region (plan.mesh);
    if (grid == 0)
      plan.content.is_zeros = false;
  } else if (grid >= 0) {
    plan.content.find (tile, item.content, item.grid, grid);
  }
  __syncthreads ();

  CR_NO_UNROLL
  for (int i = 0; args.band.count > 1 && i < item.n_passes; i++)
    band = CR_MAX (band, plan.pass[i].band);
  return band == args.band.index;
}
