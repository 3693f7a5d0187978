/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "margins.h"

/* An edge that comes no farther than this into the output does not show. */
#define SLACK (1.0 / 16)

static const CrLimits unlimited = { -INFINITY, INFINITY };

static CrLimits
keep_crossed (double low, double high, double least, double greatest)
{
  return (CrLimits){ least < low ? (float) low : -INFINITY,
    greatest > high ? (float) high : INFINITY };
}

/* The input's coordinates have their extremes on the output's rim, unless the
 * lens loses sight of part of it. */
static void
find_input_edges (CrEdges *edges, const CrMap *map, CrBox rim, bool outlined)
{
  const CrPoint corners[5] = { rim.start, { rim.end.x, rim.start.y }, rim.end,
    { rim.start.x, rim.end.y }, rim.start };
  CrPoint least = { INFINITY, INFINITY }, greatest = { -INFINITY, -INFINITY };

  for (int side = 0; side < 4 && !edges->sight; side++) {
    CrPoint from = corners[side],
            way = { corners[side + 1].x - from.x,
              corners[side + 1].y - from.y };
    int steps = 16 + (int) (fabs (way.x + way.y) / 32);

    for (int i = 0; i < steps; i++) {
      CrPoint p = { from.x + way.x * i / steps, from.y + way.y * i / steps };

      edges->sight |= !cr_map_to_input (map, &p);
      least = (CrPoint){ CR_MIN (least.x, p.x), CR_MIN (least.y, p.y) };
      greatest =
          (CrPoint){ CR_MAX (greatest.x, p.x), CR_MAX (greatest.y, p.y) };
    }
  }
  if (edges->sight) {
    least = (CrPoint){ -INFINITY, -INFINITY };
    greatest = (CrPoint){ INFINITY, INFINITY };
  }
  if (outlined) {
    edges->input[0] = keep_crossed (0, map->window.width, least.x, greatest.x);
    edges->input[1] = keep_crossed (0, map->window.height, least.y, greatest.y);
  }
}

static void
find_box_edges (CrEdges *edges, const CrAffine *to_box, CrBox box, CrBox rim)
{
  CrBox reached = cr_affine_bounds (to_box, rim);
  double x = 1 / hypot (to_box->m[0], to_box->m[1]),
         y = 1 / hypot (to_box->m[3], to_box->m[4]);

  edges->to_box = cr_affine_then (*to_box, (CrAffine){ { x, 0, 0, 0, y, 0 } });
  edges->box[0] = keep_crossed (
      box.start.x * x, box.end.x * x, reached.start.x * x, reached.end.x * x);
  edges->box[1] = keep_crossed (
      box.start.y * y, box.end.y * y, reached.start.y * y, reached.end.y * y);
}

static bool
shows (const CrLimits limits[2])
{
  return isfinite (limits[0].low) || isfinite (limits[0].high) ||
      isfinite (limits[1].low) || isfinite (limits[1].high);
}

CrEdges
cr_edges_find (const CrMap *map, CrSize out, bool outlined)
{
  static const CrAffine identity = { { 1, 0, 0, 0, 1, 0 } };
  CrBox rim = { { SLACK, SLACK }, { out.width - SLACK, out.height - SLACK } };
  CrEdges edges = { .input = { unlimited, unlimited },
    .box = { unlimited, unlimited } };

  if (map->framed && outlined)
    find_box_edges (
        &edges, &identity, (CrBox){ map->frame_start, map->frame_end }, rim);
  else if (map->cropped)
    find_box_edges (&edges, &map->affine, map->crop, rim);
  /* A border also shows what lies round a frame. */
  if (!map->covered || (map->framed && !outlined))
    find_input_edges (&edges, map, rim, outlined);
  edges.any = edges.sight || shows (edges.input) || shows (edges.box);
  return edges;
}

CR_INLINE float
depth (CrLimits limits, float value)
{
  return CR_MIN (value - limits.low, limits.high - value);
}

/* Turns a depth at node `i` into output pixels, by its gradient. */
CR_INLINE float
in_pixels (float inside, const float *above, const float *here,
    const float *below, int i, float span)
{
  float across = here[i + 1] - here[i - 1], down = below[i] - above[i];

  return inside * span / sqrtf (across * across + down * down + 1e-30f);
}

CR_INLINE int16_t
to_margin (float pixels)
{
  float raised = pixels * CR_MARGIN_ONE + 32768.5f;

  raised = raised > 1 ? raised : 1;
  return (int16_t) ((int32_t) (raised < 65535 ? raised : 65535) - 32768);
}

CR_INLINE void
measure_row (const CrEdges edges, const CrGrid grid, bool sighted,
    CrMargins *restrict margins)
{
  const CrGridRow above = grid.above, here = grid.here, below = grid.below;
  float cell = (float) (1 << grid.shift), span = 2 * cell;
  CrPoint first = cr_affine_apply (&edges.to_box, 0, grid.row * cell);
  float u = (float) first.x, u_step = (float) edges.to_box.m[0] * cell;
  float v = (float) first.y, v_step = (float) edges.to_box.m[3] * cell;

  for (int i = 0; i < grid.columns; i++) {
    float x = in_pixels (
        depth (edges.input[0], here.x[i]), above.x, here.x, below.x, i, span);
    float y = in_pixels (
        depth (edges.input[1], here.y[i]), above.y, here.y, below.y, i, span);
    float box_x = depth (edges.box[0], u + (float) i * u_step);
    float box_y = depth (edges.box[1], v + (float) i * v_step);

    if (sighted) {
      float sight = in_pixels (
          here.sight[i], above.sight, here.sight, below.sight, i, span);

      x = CR_MIN (x, sight);
    }
    margins[i].inside[0] = to_margin (CR_MIN (x, box_x));
    margins[i].inside[1] = to_margin (CR_MIN (y, box_y));
  }
}

void
cr_edges_measure (const CrEdges *edges, const CrGrid *grid, CrMargins *margins)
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
