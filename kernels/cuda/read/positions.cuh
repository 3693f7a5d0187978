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

/* cr_mesh_place, in arithmetic that wraps round. The strip lies within one
 * cell.
 */
CR_DEVICE Cursor
start_in_mesh (const PassPlan &plan, int lane, int step)
{
  const MeshWalk walk = plan.mesh;
  const int bits = walk.cell_bits,
            aside = walk.corner[0] + lane * (1 << walk.half_pixels_shift[0]),
            ahead = walk.corner[1] + step * (1 << walk.half_pixels_shift[1]);
  const uint32_t sideways = aside & ((1 << bits) - 1),
                 forwards = ahead & ((1 << bits) - 1);
  const CrNode *cell = walk.nodes +
      ((aside >> bits) * walk.next_node[0] +
          (ahead >> bits) * walk.next_node[1]);
  uint32_t start[2], slope[2];
  int2 nodes[4];

  CR_UNROLL
  for (int i = 0; i < 4; i++)
    nodes[i] = __ldca ((const int2 *) cell +
        (i % 2 * walk.next_node[0] + i / 2 * walk.next_node[1]));
  CR_UNROLL
  for (int axis = 0; axis < 2; axis++) {
    auto node = [&] (int i) {
      return (
          uint32_t) ((axis ? nodes[i].y : nodes[i].x) >> CR_NODE_SPARE_BITS);
    };
    const uint32_t rest = (1u << bits) - sideways,
                   near = node (0) * rest + node (1) * sideways,
                   far = node (2) * rest + node (3) * sideways;

    start[axis] = ((near << bits) + (far - near) * forwards) << walk.gain[axis];
    slope[axis] = (far - near) << (walk.half_pixels_shift[1] + walk.gain[axis]);
  }
  return { plan.origin.plus ({ start[0], start[1] }), { slope[0], slope[1] } };
}

CR_DEVICE Cursor
start_strip (const PassPlan &plan, int lane, int step)
{
  if (plan.is_bent)
    return start_in_mesh (plan, lane, step);
  return { plan.origin.plus (plan.per_lane, lane).plus (plan.per_step, step),
    plan.per_step };
}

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
    return dot_2<false, true> (
        0xffff + per_thread_zero (), bytes, CR_WHOLE + per_thread_zero ());
  }

  /* The same as two pairs of bytes to be added, since 256 fits none. */
  CR_DEVICE uint32_t byte_weights_x () const
  {
    return dot_2<false, true> (0xff, bytes, 0x100ff);
  }
};
