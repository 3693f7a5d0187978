/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Where the samples of a thread's strip lie in the staged source. */
#pragma once

#include "cuda/read/locate.cuh"

/* A strip's next sample, and the way to the one after it. */
struct Cursor
{
  Position at, step;

  CR_DEVICE Position next ()
  {
    const Position position = at;

    at = at.plus (step);
    return position;
  }
};

/* Starts the strips of one pass. Under a mesh, each lies within one cell. */
struct StripStarter
{
  const Tile &tile;
  const CrItem &item;
  const uint8_t *tables;
  const int index;
  const Position origin, per_lane, per_step;

  CR_DEVICE StripStarter (
      const Tile &tile, const CrItem &item, const uint8_t *tables, int index)
      : tile (tile), item (item), tables (tables), index (index),
        origin (staged_plan ().pass[index].origin),
        per_lane (staged_plan ().pass[index].per_lane),
        per_step (staged_plan ().pass[index].per_step)
  {
  }

  /* The sample's column and row on its grid. */
  CR_DEVICE int2 sample (int lane, int step) const
  {
    const Rect own = tile.on (item.pass[index].grid);

    return tile.writer.transposed ? int2{ own.left + step, own.top + lane }
                                  : int2{ own.left + lane, own.top + step };
  }

  /* cr_mesh_place, in arithmetic that wraps round. */
  CR_DEVICE Cursor start_in_mesh (int lane, int step) const
  {
    const CrMesh &mesh = item.mesh;
    const CrPass &pass = item.pass[index];
    const CrGrid &grid = item.grid[pass.grid];
    const bool transposed = tile.writer.transposed;
    const int2 xy = sample (lane, step);
    const CrCellPlace at = cr_sample_cell (&mesh, &grid, xy.x, xy.y);
    const CrNode *cell = CR_TABLE (const CrNode, tables, mesh.nodes) + at.node;
    const int bits = mesh.shift + 1;
    const int to_side = transposed ? mesh.node_columns : 1,
              ahead = transposed ? 1 : mesh.node_columns;
    const uint32_t sideways = transposed ? at.down : at.across,
                   forwards = transposed ? at.across : at.down,
                   half_pixels = 2 << (transposed ? grid.sub_x : grid.sub_y);
    const CrNode nodes[4] = { cell[0], cell[to_side], cell[ahead],
      cell[ahead + to_side] };
    uint32_t start[2], slope[2];

    CR_UNROLL
    for (int axis = 0; axis < 2; axis++) {
      auto node = [&] (int i) {
        return (uint32_t) ((axis ? nodes[i].y : nodes[i].x) >>
            CR_NODE_SPARE_BITS);
      };
      const uint32_t rest = (1u << bits) - sideways,
                     near = node (0) * rest + node (1) * sideways,
                     far = node (2) * rest + node (3) * sideways;
      const int gain = CR_POSITION_BITS - 16 + CR_NODE_SPARE_BITS - 2 * bits -
          (axis ? pass.layer.sub_y : pass.layer.sub_x);

      start[axis] = ((near << bits) + (far - near) * forwards) << gain;
      slope[axis] = (far - near) * half_pixels << gain;
    }
    return { origin.plus ({ start[0], start[1] }), { slope[0], slope[1] } };
  }

  CR_DEVICE Cursor start (int lane, int step) const
  {
    if (item.mesh.shift)
      return start_in_mesh (lane, step);
    return { origin.plus (per_lane, lane).plus (per_step, step), per_step };
  }
};

/* A position's bytes in one word: x, y, and their 256ths. Dot products take
 * them from there, and scale them in the same step. */
struct TapPlace
{
  uint32_t bytes;

  CR_DEVICE explicit TapPlace (Position position)
      : bytes (__byte_perm (position.x, position.y, 0x6273))
  {
  }

  CR_DEVICE int fraction_x () const
  {
    return (int) __byte_perm (bytes, 0, 0x4442);
  }

  CR_DEVICE int fraction_y () const
  {
    return (int) (bytes >> 24);
  }

  /* The bilinear weights of the left and the right tap, as two halves. */
  CR_DEVICE uint32_t weights_x () const
  {
    return dot_2<false, true> (0xffff, bytes, CR_WHOLE);
  }
};
