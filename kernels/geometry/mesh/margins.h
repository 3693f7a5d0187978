/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* How far inside the picture a mesh's nodes lie. */
#pragma once

#include "core/mesh.h"
#include "geometry/mesh/edges.h"
#include "geometry/mesh/node_rows.h"

CR_INLINE float
depth (CrLimits limits, float value)
{
  return CR_MIN (value - limits.low, limits.high - value);
}

/* Turns the distance from node `i` to an edge into output pixels, by dividing
 * by the gradient. Near the horizon the gradient grows without bound, and a far
 * node would seem to be at the edge; so it is limited to `steepest`. */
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
measure_row (const CrEdges edges, const CrNodeRows rows, bool past_lens,
    CrMargins *restrict margins)
{
  const CrNodeRow above = rows.above, here = rows.here, below = rows.below;
  float cell = (float) (1 << rows.shift), span = 2 * cell;
  CrPoint first = cr_affine_apply (&edges.to_clip, 0, rows.row * cell);
  float u = (float) first.x, u_step = (float) edges.to_clip.m[0] * cell;
  float v = (float) first.y, v_step = (float) edges.to_clip.m[3] * cell;

  for (int i = 0; i < rows.columns; i++) {
    float x = in_pixels (depth (edges.input[0], here.x[i]), above.x, here.x,
        below.x, i, span, edges.steepest[0]);
    float y = in_pixels (depth (edges.input[1], here.y[i]), above.y, here.y,
        below.y, i, span, edges.steepest[1]);
    float clip_x = depth (edges.clip[0], u + (float) i * u_step);
    float clip_y = depth (edges.clip[1], v + (float) i * v_step);

    if (past_lens) {
      float visibility = in_pixels (here.visibility[i], above.visibility,
          here.visibility, below.visibility, i, span, INFINITY);

      x = CR_MIN (x, visibility);
    }
    margins[i].inside[0] = to_margin (CR_MIN (x, clip_x));
    margins[i].inside[1] = to_margin (CR_MIN (y, clip_y));
  }
}

/* Fills in the margins of the row `here`. */
static inline void
cr_edges_measure (
    const CrEdges *edges, const CrNodeRows *rows, CrMargins *margins)
{
  if (edges->past_lens) {
    measure_row (*edges, *rows, true, margins);
  } else if (edges->any) {
    measure_row (*edges, *rows, false, margins);
  } else {
    for (int i = 0; i < rows->columns; i++)
      margins[i] = (CrMargins){ { INT16_MAX, INT16_MAX } };
  }
}
