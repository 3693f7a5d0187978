/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Finds a block's tile of a direct job, stages it, and picks its path. */
#pragma once

#include "cuda/shader.cuh"

template <bool HAS_LAYERS>
CR_DEVICE Block
find_block (const CrDirectArgs &args)
{
  int layer = 0;

  CR_UNROLL
  for (int i = 1; HAS_LAYERS && i < CR_MAX_PLANES; i++)
    layer += (args.first_block[i] - 1 - blockIdx.x) >> 31;

  const CrDirectLayer &plan = args.layer[layer];
  uint32_t number = blockIdx.x - (HAS_LAYERS ? args.first_block[layer] : 0);
  uint32_t turn = __umulhi (number + 1, plan.columns_inverse);

  return { layer, (int) (number - turn * plan.columns),
    from_the_outside_in (turn, plan.rows) };
}

/* Takes one thread down its Share of a tile. A Painter has:
 *
 *   GROUP                  the samples that a thread makes in a row
 *   WEIGHS                 whether it has the translucent paths
 *   MAY_GIVE_UP            whether `paint` may return false
 *   paint<PATH> (x, y)     false to leave the rest to a later path
 *   paint_background (x, y)
 *
 * and what else is called here, as a Shader has it. */
template <class Painter>
struct TileWalk
{
  const CrDirectArgs &args;
  const CrDirectLayer &layer;
  Painter &painter;
  const bool whole; /* the tile's groups are stored in one piece */
  int x, y, end;

  CR_DEVICE
  TileWalk (const CrDirectArgs &args, Block block, Painter &painter)
      : args (args), layer (args.layer[block.layer]), painter (painter),
        whole (block.column < layer.whole_columns)
  {
    const int top = block.row * layer.point.height;
    const Share share (layer.point, Painter::GROUP, top);

    x = block.column * layer.point.width + share.x;
    y = top + share.y;
    end = top + share.end;
  }

  template <Path PATH>
  CR_DEVICE void paint_rows (bool bent)
  {
    const int step = layer.point.row_step;

    CR_NO_UNROLL
    for (; y < end; y += step) {
      painter.arrive (x, y, bent);
      if (!painter.template paint<PATH> (x, y))
        break;
      painter.leave (bent);
    }
  }

  /* Most tiles are of this kind, and their set-up is a large part of a frame's
   * instructions. Returns false, having only located it, for any other. */
  template <bool BENT>
  CR_DEVICE bool paint_inner ()
  {
    if (!(painter.locate_inner (BENT) & whole))
      return false;
    if (blockIdx.x < args.early_blocks)
      painter.prefetch_inner ();
    wait_for_earlier_kernel ();
    painter.stage_inner (BENT);
    if (!BENT || y < end)
      painter.start_at (x, y, BENT);
    finish_copies ();
    if constexpr (!BENT && Painter::MAY_LACK_ALPHA) {
      if (!layer.point.pass.layer.alpha_max)
        paint_rows<INNER_SOLID> (false);
    }
    paint_rows<INNER> (BENT);
    if constexpr (!BENT && Painter::WEIGHS)
      paint_rows<INNER_TRANSLUCENT> (false);
    return true;
  }

  /* The other filters gain too little to pay for the code. */
  CR_DEVICE bool paint_bent_inner ()
  {
    if constexpr (Painter::IS_BILINEAR) {
      return paint_inner<true> ();
    } else {
      painter.locate_inner (true);
      return false;
    }
  }

  /* Returns whether the tile is one of this launch. */
  CR_DEVICE bool paint_outer (bool bent)
  {
    if (x >= layer.point.grid_width)
      end = 0;
    painter.locate_outer (bent);
    wait_for_earlier_kernel ();
    if (args.in_bands && painter.arrival () != NOW)
      return false;

    if (painter.region != CR_REGION_OUTSIDE) {
      painter.copy ();
      if (y < end) {
        painter.start_at (x, y, bent);
        if (painter.region == CR_REGION_EDGE)
          painter.narrow_region (x, y);
      }
      finish_copies ();
      if (painter.fill ())
        __syncthreads ();
    }

    if (painter.region == CR_REGION_OUTSIDE) {
      CR_NO_UNROLL
      for (; y < end; y += layer.point.row_step)
        painter.paint_background (x, y);
    } else if (painter.staged) {
      if (Painter::IS_BILINEAR && painter.region == CR_REGION_INSIDE && whole &&
          !bent)
        paint_rows<INNER> (false);
      else
        paint_rows<PLAIN> (bent);
    }
    return true;
  }

  CR_DEVICE bool paint ()
  {
    const bool bent = args.placement.mesh.shift;

    if (bent ? paint_bent_inner () : paint_inner<false> ()) {
      if (!Painter::MAY_GIVE_UP)
        return true;
    } else if (!paint_outer (bent)) {
      return false;
    }
    if constexpr (Painter::WEIGHS) {
      if (painter.staged)
        paint_rows<TRANSLUCENT> (bent);
    }
    paint_rows<GENERAL> (bent);
    return true;
  }
};

/* Returns whether the tile is one of this launch. */
template <class Painter>
CR_DEVICE bool
paint_tile (const CrDirectArgs &args, Block block, Painter painter)
{
  return TileWalk<Painter> (args, block, painter).paint ();
}
