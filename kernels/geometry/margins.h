/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* How far inside the picture a mesh's nodes lie. */
#pragma once

#include "core/mesh.h"
#include "geometry/edges.h"
#include "geometry/grid.h"

CR_INLINE float
depth (CrLimits limits, float value)
{
  return CR_MIN (value - limits.low, limits.high - value);
}

/* Turns a depth at node `i` into output pixels, by its gradient. That runs away
 * near the horizon, and would make a far node seem to be at the edge; so it
 * counts up to `steepest`. */
CR_INLINE float
in_pixels (float inside, const float *above, const float *here,
    const float *below, int i, float span, float steepest)
{
  float across = here[i + 1] - here[i - 1], down = below[i] - above[i];
  float rise = sqrtf (across * across + down * down + 1e-30f);

  return inside * span / CR_MIN (rise, steepest * span);
}

CR_INLINE int16_t
to_margin (float pixels)
{
  float raised = pixels * CR_MARGIN_ONE + 32768.5f;

  raised = raised > 1 ? raised : 1;
  return (int16_t) ((int32_t) (raised < 65535 ? raised : 65535) - 32768);
}

CR_INLINE void
measure_row (const CrEdges edges, const CrNodeGrid grid, bool sighted,
    CrMargins *restrict margins)
{
  const CrGridRow above = grid.above, here = grid.here, below = grid.below;
  float cell = (float) (1 << grid.shift), span = 2 * cell;
  CrPoint first = cr_affine_apply (&edges.to_box, 0, grid.row * cell);
  float u = (float) first.x, u_step = (float) edges.to_box.m[0] * cell;
  float v = (float) first.y, v_step = (float) edges.to_box.m[3] * cell;

  for (int i = 0; i < grid.columns; i++) {
    float x = in_pixels (depth (edges.input[0], here.x[i]), above.x, here.x,
        below.x, i, span, edges.steepest[0]);
    float y = in_pixels (depth (edges.input[1], here.y[i]), above.y, here.y,
        below.y, i, span, edges.steepest[1]);
    float box_x = depth (edges.box[0], u + (float) i * u_step);
    float box_y = depth (edges.box[1], v + (float) i * v_step);

    if (sighted) {
      float sight = in_pixels (here.sight[i], above.sight, here.sight,
          below.sight, i, span, INFINITY);

      x = CR_MIN (x, sight);
    }
    margins[i].inside[0] = to_margin (CR_MIN (x, box_x));
    margins[i].inside[1] = to_margin (CR_MIN (y, box_y));
  }
}

/* Fills in the grid's present row. */
static inline void
cr_edges_measure (
    const CrEdges *edges, const CrNodeGrid *grid, CrMargins *margins)
{
  if (edges->sight) {
    measure_row (*edges, *grid, true, margins);
  } else if (edges->any) {
    measure_row (*edges, *grid, false, margins);
  } else {
    for (int i = 0; i < grid->columns; i++)
      margins[i] = (CrMargins){ { INT16_MAX, INT16_MAX } };
  }
}
