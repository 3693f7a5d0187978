/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Finds what a tile of the point or footprint mixer needs of the source. A few
 * threads do so, and leave their plan in shared memory. */
#pragma once

#include "cuda/common/copy.cuh"
#include "cuda/common/strips.cuh"
#include "cuda/read/blocks.cuh"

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

/* The blocks of a part of the source that can be copied as they are. */
struct alignas (16) BlockCopy
{
  SourceRows rows; /* there are none if nothing is staged */
  const uint8_t *column; /* in the source's first row; NULL if it is no such */
  uint8_t first_own; /* the first block with any of the source, */
  uint8_t own, blocks; /* how many have some, and how many there are in all */
  uint32_t to;
};

/* Where a strip starts in a mesh. Pairs go by lanes and steps. */
struct alignas (16) MeshWalk
{
  const CrNode *nodes;
  int next_node[2];
  int corner[2]; /* of the tile, in half pixels */
  uint8_t half_pixels_shift[2]; /* log2 of those in a sample */
  uint8_t gain[2]; /* by the source's axes: from a sum of nodes to 8.24 */
  int cell_bits; /* log2 of a cell's half pixels */
};

struct alignas (16) PassPlan
{
  Strips strips;
  /* Of the tile's corner; under a mesh, what is added to its positions. */
  Position origin;
  uint32_t address; /* of the first staged sample; 0 if nothing is staged */
  bool is_bent, lacks_sides;
  Position per_lane, per_step;
  BlockCopy copy;
  MeshWalk mesh;
  Rect source;
  int band, skew;
};

/* What a mesh does within a tile. Positions are in 16.16 pixels. */
struct MeshBounds
{
  int least[2], most[2], stretch[2];
  unsigned regions; /* a bit for each CrRegion of its patches */
};

/* What a pass needs that most tiles' passes do not. */
enum Need
{
  NEEDS_SIDES = 1, /* the source's first or last column, repeated */
  NEEDS_BORDER_STAGER = 2, /* it has no BlockCopy */
  NEEDS_UNSTAGED_MIXER = 4,
};

/* A byte for each pass, so that one load tells about all. */
struct alignas (8) Needs
{
  uint8_t of[8];

  CR_DEVICE bool any (int need) const
  {
    uint2 words;

    memcpy (&words, this, sizeof words);
    return (words.x | words.y) & 0x01010101 * need;
  }
};

struct StagedTilePlan
{
  TileSummary summary;
  Needs needs;
  MeshBounds mesh;
  PassPlan pass[CR_MAX_PASSES];
};

static_assert (sizeof (StagedTilePlan) == CR_STAGED_PLAN_BYTES (CR_MAX_PASSES));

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
bound_mesh (
    const Tile &tile, const CrItem &item, const uint8_t *tables, int run)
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
      /* No cursor follows an exact patch, so its tile must not be staged. */
      atomicMax (&bounds.most[axis], patch.exact ? INT32_MAX : at + 1);
      atomicMax (&bounds.stretch[axis], (int) patch.stretch[axis]);
    }
  }
  __syncthreads ();
}

CR_DEVICE CrRegion
mesh_region (const MeshBounds &bounds)
{
  return bounds.regions == 1u << CR_REGION_INSIDE ? CR_REGION_INSIDE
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

  const uint32_t left = rect.left, right = left + rect.width - 1,
                 top = rect.top, bottom = top + rect.height - 1;
  const bool falls_x = position.per_x < 0, falls_y = position.per_y < 0;
  auto at = [&] (uint32_t x, uint32_t y) {
    return position.origin + x * position.per_x + y * position.per_y;
  };

  return { at (falls_x ? right : left, falls_y ? bottom : top),
    at (falls_x ? left : right, falls_y ? top : bottom) };
}

CR_DEVICE bool
lies_within (Rect rect, int width, int height)
{
  return rect.left >= 0 && rect.top >= 0 && rect.width <= width - rect.left &&
      rect.height <= height - rect.top;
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
  const int band = cr_band_of_row (
      planes[pass.layer.plane].rows, pass.part.top + last, args.band.count);

  if (pass.layer.layout != CR_LAYOUT_BYTE_AND_ALPHA)
    return band;

  const int of_alpha = cr_band_of_row (planes[CR_ALPHA_PLANE].rows,
      pass.alpha_part.top + ((last + 1) << pass.layer.sub_y) - 1,
      args.band.count);

  return CR_MAX (band, of_alpha);
}

/* Gives the plan's source its place in shared memory, if it fits. */
CR_DEVICE void
plan_staging (const CrStagedArgs &args, const CrPass &pass,
    const CrStagedPass &staged, CrBorder border, Rect source, PassPlan &plan)
{
  const BlockSource rows = { pass.layer, cr_pass_source (&pass, &args.src) };
  const int bytes = rows.sample_bytes (),
            skew = rows.skew ((source.left & 15) * bytes);
  const bool is_small =
      CR_MAX (source.width, source.height) <= CR_MAX_STAGED_SIDE;
  const int row_bytes = is_small ? source.width * bytes : 0;
  const int blocks = (skew + row_bytes + 15) >> 4;
  /* One sample within the source is enough, if the border repeats its edge. */
  const int beside = border <= CR_BORDER_CLAMP ? source.width - 1 : 0,
            beyond = border <= CR_BORDER_CLAMP ? source.height - 1 : 0;
  const bool meets_source = is_small &&
      lies_within ({ source.left + beside, source.top + beyond,
                       source.width - 2 * beside, source.height - 2 * beyond },
          pass.src_width, pass.src_height);
  BlockCopy copy = { { rows.source.plane.stride, pass.src_height - 1,
                         source.top, 0 },
    NULL, 0, 0, (uint8_t) blocks, shared_address () + staged.room.offset };

  if (meets_source && !rows.joins_alpha () && rows.aligned_bytes ()) {
    const int start = source.left * bytes - skew,
              first_own = CR_MAX (-start, 0) >> 4;

    copy.column = rows.source.plane.data + start;
    copy.first_own = (uint8_t) first_own;
    copy.own =
        (uint8_t) (min ((pass.src_width * bytes - start + 15) >> 4, blocks) -
            first_own);
  }
  /* Planes that are mixed as one must all fit, whatever their skew. */
  if (is_small && row_bytes + 15 <= 16 * staged.room.blocks &&
      source.height <= staged.rows)
    copy.rows.count = source.height;
  plan.copy = copy;
  plan.skew = skew;
  plan.address = copy.rows.count ? copy.to + skew : 0;
  plan.lacks_sides = meets_source &&
      (source.left < 0 || source.width > pass.src_width - source.left);
}

CR_DEVICE MeshWalk
plan_mesh_walk (
    const CrStagedArgs &args, const CrItem &item, const CrPass &pass, Rect own)
{
  const CrGrid &grid = item.grid[pass.grid];
  const bool transposed = args.writer.transposed;
  const int bits = item.mesh.shift + 1, columns = item.mesh.node_columns,
            gain = CR_POSITION_BITS - 16 + CR_NODE_SPARE_BITS - 2 * bits;
  const int u = (2 * own.left << grid.sub_x) + grid.site_x,
            v = (2 * own.top << grid.sub_y) + grid.site_y;

  return { CR_TABLE (const CrNode, args.tables, item.mesh.nodes),
    { transposed ? columns : 1, transposed ? 1 : columns },
    { transposed ? v : u, transposed ? u : v },
    { (uint8_t) (1 + (transposed ? grid.sub_y : grid.sub_x)),
        (uint8_t) (1 + (transposed ? grid.sub_x : grid.sub_y)) },
    { (uint8_t) (gain - pass.layer.sub_x),
        (uint8_t) (gain - pass.layer.sub_y) },
    bits };
}

/* On a sphere, a rectangle past the seam is read where it lies in the frame.
 * The stager knows no poles, so one that passes them is made too wide for it.
 */
CR_DEVICE Rect
around_sphere (const CrItem &item, const CrPass &pass, Rect source)
{
  if (item.border != CR_BORDER_SPHERE)
    return source;
  source.left = cr_border_index (CR_BORDER_WRAP, source.left, pass.src_width);
  if (source.top < 0 || source.height > pass.src_height - source.top)
    source.width = CR_MAX_STAGED_SIDE + 1;
  return source;
}

/* The part of a pass's plan that does not depend on its source. */
CR_DEVICE void
plan_strips (const CrStagedArgs &args, const Tile &tile, const CrItem &item,
    int index, int run)
{
  const CrPass &pass = item.pass[index];
  const Position across = Position::of (pass.x.per_x, pass.y.per_x),
                 down = Position::of (pass.x.per_y, pass.y.per_y);
  PassPlan &plan = staged_plan ().pass[index];

  plan.is_bent = item.mesh.shift;
  if (item.mesh.shift)
    plan.mesh = plan_mesh_walk (args, item, pass, tile.on (pass.grid));
  plan.per_lane = tile.writer.transposed ? down : across;
  plan.per_step = tile.writer.transposed ? across : down;
  plan.strips = Strips::of (tile, args.pass[index].output, run);
}

template <class Reach>
CR_DEVICE void
plan_source (const CrStagedArgs &args, const Tile &tile, const CrItem &item,
    int index, int run, Reach reach)
{
  const CrPass &pass = item.pass[index];
  const Rect mixed = in_whole_runs (tile, pass.grid, run),
             own = tile.on (pass.grid);
  const Position across = Position::of (pass.x.per_x, pass.y.per_x),
                 down = Position::of (pass.x.per_y, pass.y.per_y);
  int first[2], size[2];
  PassPlan &plan = staged_plan ().pass[index];

  CR_UNROLL
  for (int axis = 0; axis < 2; axis++) {
    const CrRange range = bound_positions (item, pass, axis, mixed);
    const CrTapReach taps = reach (index, axis);

    first[axis] = cr_whole (range.low + taps.least);
    size[axis] = cr_whole (range.high + taps.most) + taps.taps - first[axis];
  }

  const Rect source =
      around_sphere (item, pass, { first[0], first[1], size[0], size[1] });
  const Position origin = Position::of (
      pass.x.origin - first[0] * CR_ONE, pass.y.origin - first[1] * CR_ONE);

  plan.source = source;
  plan.origin = item.mesh.shift
      ? origin
      : origin.plus (across, own.left).plus (down, own.top);
  plan.band = args.band.count > 1
      ? find_band (args, pass, item.border, first[1], size[1])
      : 0;
  plan_staging (args, pass, args.pass[index], item.border, source, plan);
}

/* The whole block waits for this, so three warps take a part each. */
template <class Reach, class Finish>
CR_DEVICE void
plan_tile (const CrStagedArgs &args, const CrItem &item, int run, Reach reach,
    Finish finish)
{
  const Tile tile (args.writer);
  const int index = (int) threadIdx.x % 32, grid = grid_to_classify ();
  StagedTilePlan &plan = staged_plan ();

  if (grid >= 0 && item.mesh.shift) {
    plan.summary.set (tile, grid, mesh_region (plan.mesh), false);
  } else if (grid >= 0) {
    plan.summary.find (tile, item.content, item.grid, grid);
  } else if (threadIdx.x >= 32) {
    if (index < item.n_passes)
      plan_strips (args, tile, item, index, run);
    else
      plan.needs.of[index] = 0;
  } else if (index < item.n_passes) {
    const PassPlan &own = plan.pass[index];

    plan_source (args, tile, item, index, run, reach);
    finish (index);
    plan.needs.of[index] = !own.address
        ? NEEDS_UNSTAGED_MIXER
        : (own.copy.column ? 0 : NEEDS_BORDER_STAGER) |
            (own.lacks_sides ? NEEDS_SIDES : 0);
  }
}

/* Fills the staged_plan (), and ends with a barrier. Strips are made in runs of
 * `run`, reach (pass, axis) gives a CrTapReach, and finish (pass) may add to a
 * pass's plan. Returns whether the tile is due in this launch. */
template <class Reach, class Finish>
CR_DEVICE bool
locate_tile (const CrStagedArgs &args, const CrItem &item, int run, Reach reach,
    Finish finish)
{
  int band = 0;

  if (item.mesh.shift)
    bound_mesh (Tile (args.writer), item, args.tables, run);
  if ((threadIdx.x & ~32) < sizeof (Needs) || grid_to_classify () >= 0)
    plan_tile (args, item, run, reach, finish);
  __syncthreads ();

  CR_NO_UNROLL
  for (int i = 0; args.band.count > 1 && i < item.n_passes; i++)
    band = CR_MAX (band, staged_plan ().pass[i].band);
  return band == args.band.index;
}
