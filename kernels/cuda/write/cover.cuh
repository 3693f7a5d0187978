/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Lays a tile's codes over the background, in place, where it holds an edge of
 * the picture. The last such tile holds up the whole launch, so the few spans
 * of samples that the edge crosses are listed first, and then shared out. */
#pragma once

#include "cuda/write/groups.cuh"
#include "reference/write.h"

/* What fixes each sample's coverage. */
struct Outline
{
  const CrGrid *grids;
  const CrMesh &mesh;
  const uint8_t *tables;
};

/* It lies in the writer's spare room. */
struct CrossedSpans
{
  const uint32_t address;

  CR_DEVICE explicit CrossedSpans (const CrWriter &writer)
      : address (shared_address () + writer.spare_room)
  {
  }

  CR_DEVICE unsigned &count () const
  {
    return shared_ref<unsigned> (address);
  }

  /* A span's grid times 2 ^ 15, plus its y times 64, plus its x. */
  CR_DEVICE uint16_t &at (unsigned index) const
  {
    return shared_ref<uint16_t> (address + 4 + 2 * index);
  }
};

/* How far the samples of a span lie within one pair of edges: at least, and at
 * most. In a whole sample's 256ths, as coverage is. */
struct Within
{
  int least, most;
};

CR_DEVICE CrRegion
region_within (Within first, Within second)
{
  if (min (first.most, second.most) <= 0)
    return CR_REGION_OUTSIDE;
  return min (first.least, second.least) >= CR_WHOLE ? CR_REGION_INSIDE
                                                     : CR_REGION_EDGE;
}

/* A CrEdgePair within one tile, where 32 bits come near enough. */
struct NearEdges
{
  int corner, per_x, per_y, reach, doubt;

  CR_DEVICE NearEdges (const CrEdgePair &edges, Rect rect)
      : corner (cr_edge_distance (
            cr_linear_at (&edges.offset, rect.left, rect.top))),
        per_x ((int) (edges.offset.per_x >> 16)),
        per_y ((int) (edges.offset.per_y >> 16)), reach (edges.reach),
        doubt (6 + (abs (per_x) * (CR_COVER_SPAN - 1) >> 9))
  {
    /* Each span is judged at its middle. */
    corner += per_x * (CR_COVER_SPAN - 1) >> 9;
  }

  CR_DEVICE Within of_span (int x, int y) const
  {
    const int middle = reach - abs (corner + ((x * per_x + y * per_y) >> 8));

    return { middle - doubt, middle + doubt };
  }
};

/* A span lies within one cell, so its margins are straight. */
CR_DEVICE CrRegion
find_bent_region (const Outline &outline, const CrGrid &grid, int x, int y)
{
  const CrMesh &mesh = outline.mesh;
  const int region = cr_patch_of (&mesh, outline.tables, &grid, x, y)->region;

  if (region != CR_REGION_EDGE)
    return (CrRegion) region;

  const CrMarginRun run = cr_margin_run (&mesh, outline.tables, &grid, x, y);
  auto within = [&] (int margin) {
    const int first = cr_within_margin (&mesh, &grid, &run, margin, 0),
              last = cr_within_margin (
                  &mesh, &grid, &run, margin, CR_COVER_SPAN - 1);

    return Within{ CR_MIN (first, last), CR_MAX (first, last) };
  };

  return region_within (within (0), within (1));
}

/* Calls `function` with the number of each bit that is set. */
template <class Function>
CR_DEVICE void
for_each_bit (unsigned bits, Function function)
{
  CR_NO_UNROLL
  while (bits) {
    const int highest = 31 - __clz ((int) bits);

    function (highest);
    bits ^= 1u << highest;
  }
}

/* Gives bare spans the background, and lists those that an edge may cross.
 * find_region (x, y) counts from the tile's corner. */
template <class FindRegion>
CR_DEVICE void
sort_spans (const Tile &tile, int grid_index, FindRegion find_region)
{
  const CrWriter &writer = tile.writer;
  const CrSlotGrid &grid = writer.grid[grid_index];
  const Rect rect = tile.on (grid_index);
  const CrossedSpans list (writer);
  const int shift = grid.groups_shift + 1,
            x = CR_COVER_SPAN * (threadIdx.x & ((1 << shift) - 1)),
            first = (int) (threadIdx.x >> shift),
            step = (int) (blockDim.x >> shift),
            end = x < rect.width ? rect.height : 0;
  unsigned bare = 0, crossed = 0; /* a bit for each of the thread's spans */

  CR_NO_UNROLL
  for (unsigned y = first, bit = 1; (int) y < end; y += step, bit *= 2) {
    const CrRegion region = find_region (x, (int) y);

    bare |= region == CR_REGION_OUTSIDE ? bit : 0;
    crossed |= region == CR_REGION_EDGE ? bit : 0;
  }

  for_each_bit (bare ? grid.coded : 0, [&] (int c) {
    const uint32_t both = 0x10001u * writer.component[c].background;
    uint32_t to =
        shared_address () + grid.slot[c] + 2 * x + first * CR_SLOT_PITCH;

    CR_NO_UNROLL
    for (unsigned rest = bare; rest; rest /= 2, to += step * CR_SLOT_PITCH) {
      if (rest % 2)
        store_slot (to, Words<2>{ { both, both } });
    }
  });

  unsigned index =
      crossed ? atomicAdd (&list.count (), (unsigned) __popc (crossed)) : 0;

  for_each_bit (crossed, [&] (int n) {
    list.at (index++) =
        (uint16_t) (grid_index << 15 | (first + n * step) << 6 | x);
  });
}

CR_DEVICE void
sort_grid (const Tile &tile, int index, const Outline &outline)
{
  const CrGrid &grid = outline.grids[index];
  const Rect rect = tile.on (index);

  if (outline.mesh.shift)
    return sort_spans (tile, index, [&] (int x, int y) {
      return find_bent_region (outline, grid, rect.left + x, rect.top + y);
    });

  const NearEdges first (grid.edges[0], rect), second (grid.edges[1], rect);

  sort_spans (tile, index, [&] (int x, int y) {
    return region_within (first.of_span (x, y), second.of_span (x, y));
  });
}

CR_DEVICE void
cover_sample (const CrWriter &writer, int grid_index, uint32_t at, int coverage)
{
  const CrSlotGrid &grid = writer.grid[grid_index];
  const int alpha = shared_ref<uint16_t> (at + grid.slot[CR_ALPHA]);

  for_each_bit (grid.coded, [&] (int c) {
    uint16_t &code = shared_ref<uint16_t> (at + grid.slot[c]);

    code = (uint16_t) cr_cover_code (code, writer.component[c].background,
        coverage, writer.weighs && c != CR_ALPHA, alpha,
        writer.component[CR_ALPHA].background);
  });
}

/* The list must be empty, and a barrier passed since. Ends with another. */
CR_DEVICE void
cover_tile (const Tile &tile, TileContent content, const Outline &outline)
{
  const CrossedSpans crossed (tile.writer);

  CR_NO_UNROLL
  for (int grid = 0; grid < tile.writer.n_grids; grid++) {
    if (content.region (grid) == CR_REGION_EDGE)
      sort_grid (tile, grid, outline);
  }
  __syncthreads ();

  CR_NO_UNROLL
  for (unsigned i = threadIdx.x; i < CR_COVER_SPAN * crossed.count ();
       i += blockDim.x) {
    const int span = crossed.at (i / CR_COVER_SPAN), grid = span >> 15,
              x = span % 64 + (int) (i % CR_COVER_SPAN), y = span / 64 % 512;
    const Rect rect = tile.on (grid);
    const int coverage = cr_coverage (&outline.mesh, outline.tables,
        &outline.grids[grid], rect.left + x, rect.top + y);

    if (coverage < CR_WHOLE)
      cover_sample (tile.writer, grid,
          shared_address () + y * CR_SLOT_PITCH + 2 * x, coverage);
  }
  __syncthreads ();
}
