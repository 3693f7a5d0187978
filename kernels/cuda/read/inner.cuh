/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Most tiles lie well within the source, and need no border. Each team then
 * finds and stages its own passes at once, where a plan for the whole tile
 * would hold up the block for over a microsecond. */
#pragma once

#include "cuda/read/locate.cuh"

struct InnerTile
{
  const CrStagedArgs &args;
  const CrItem &item;
  const CrInnerPass *const passes;
  const int index; /* of the team's first pass */
  const Tile tile = Tile (args.writer);
  const CrStagedPass &staged = args.pass[index];
  const int thread = (int) threadIdx.x - staged.first_thread;

  int first[2] = {}, size[2] = {}; /* of the taps in the source */
  uint32_t origin[2] = {}; /* as PassPlan has it */
  int stretch[2] = {}; /* as MeshBounds has it */
  bool stretch_varies = false;

  CR_DEVICE void find_affine ()
  {
    CR_UNROLL
    for (int axis = 0; axis < 2; axis++) {
      const CrInnerAxis &own = passes[index].axis[axis];
      const int64_t start = own.first.origin +
          (uint32_t) tile.column * own.first.per_x +
          (uint32_t) tile.row * own.first.per_y;

      first[axis] = cr_whole (start);
      size[axis] = own.count;
      origin[axis] = Position::of ((uint32_t) start, 0).x + own.to_origin;
    }
  }

  /* Follows find_affine. Returns whether the tile is all picture, and fits. */
  CR_DEVICE bool add_patches ()
  {
    const CrMesh &mesh = item.mesh;
    const int32_t *shift = args.writer.grid[0].tile_shift;
    const int across = shift[0] - CR_PATCH_SHIFT,
              down = shift[1] - CR_PATCH_SHIFT, left = tile.column << across,
              top = tile.row << down,
              columns[2] = { left,
                min (left + across, mesh.patch_columns - 1) },
              rows[2] = { top, min (top + down, mesh.patch_rows - 1) };
    const CrPatch *patches =
        CR_TABLE (const CrPatch, args.tables, mesh.patches);
    int least[2] = { INT32_MAX, INT32_MAX }, most[2] = { INT32_MIN, INT32_MIN },
        unusual = 0;

    static_assert (CR_REGION_INSIDE == 0);
    CR_UNROLL
    for (int i = 0; i < 4; i++) {
      const CrPatch patch =
          patches[rows[i / 2] * mesh.patch_columns + columns[i % 2]];

      least[0] = min (least[0], (int) patch.left);
      least[1] = min (least[1], (int) patch.top);
      most[0] = max (most[0], (int) patch.right);
      most[1] = max (most[1], (int) patch.bottom);
      stretch_varies |= i &&
          (patch.stretch[0] != stretch[0]) | (patch.stretch[1] != stretch[1]);
      stretch[0] = max (stretch[0], (int) patch.stretch[0]);
      stretch[1] = max (stretch[1], (int) patch.stretch[1]);
      unusual |= patch.region | patch.exact;
    }
    CR_UNROLL
    for (int axis = 0; axis < 2; axis++) {
      const int sub = axis ? staged.layer.sub_y : staged.layer.sub_x,
                low = least[axis] >> sub;

      first[axis] += low;
      size[axis] += (most[axis] >> sub) - low;
      origin[axis] -= (uint32_t) low << CR_POSITION_BITS;
    }
    return !unusual & (size[0] <= staged.columns) & (size[1] <= staged.rows);
  }

  /* Whether the tile is an inner one for every team, and also `suits` the
   * mixer. It may be a barrier. */
  template <class Suits>
  CR_DEVICE bool find (Suits suits)
  {
    const CrPass &pass = item.pass[index];

    if (!args.has_inner_tiles)
      return false;
    find_affine ();

    const bool fits = !item.mesh.shift || (add_patches () && suits ());

    return __syncthreads_and (fits &
        lies_within ({ first[0], first[1], size[0], size[1] }, pass.src_width,
            pass.src_height));
  }

  /* Returns how far into its first block each row starts. Every thread takes
   * the same turns, so that nvcc works out most of this once for a warp. */
  CR_DEVICE unsigned copy_plane (const CrAlignedRows &rows, int offset) const
  {
    constexpr int AT_ONCE = 4;
    const BlockColumn own (staged.room, thread);
    const unsigned bytes = staged.steps & 0xffff,
                   left = rows.skew + first[0] * bytes, skew = left % 16;
    const int count = own.exists & (16u * own.column < skew + size[0] * bytes)
        ? size[1] - own.first_row
        : 0;
    const uint8_t *from =
        opaque (rows_below (rows.first_block + (left - skew + 16 * own.column),
            first[1] + own.first_row, rows.stride));
    const uint32_t to = opaque (shared_address () + offset + 16 * own.column +
        own.first_row * own.pitch);
    int row = 0;

    CR_NO_UNROLL
    do {
      CR_UNROLL
      for (int k = 0; k < AT_ONCE; k++, row += own.row_step)
        copy_16_to_shared (to + row * own.pitch,
            rows_below (from, row, rows.stride), row < count);
    } while (row < size[1]);
    return skew;
  }

  /* Does all that locate_tile and stage_tile do, up to finish_copies (). */
  CR_DEVICE void start_staging (int run) const
  {
    const int grid = grid_to_classify ();
    StagedTilePlan &plan = staged_plan ();
    int i = index;

    CR_NO_UNROLL
    do {
      const int offset = args.pass[i].room.offset;
      const unsigned skew = copy_plane (passes[i].rows, offset);

      if (thread == 0)
        plan.pass[i].address = shared_address () + offset + skew;
    } while (++i < index + staged.planes);
    /* The rest is done while the source is on its way. */
    if (thread == 0) {
      plan.pass[index].origin = { origin[0], origin[1] };
      plan_strips (args, tile, item, index, run);
    }
    if (grid >= 0 && item.mesh.shift)
      plan.summary.set (tile, grid, CR_REGION_INSIDE, false);
    else if (grid >= 0)
      plan.summary.find (tile, CR_CONTENT_PICTURE, item.grid, grid);
  }
};
