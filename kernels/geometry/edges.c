/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "geometry/edges.h"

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
find_input_edges (
    CrEdges *edges, const CrMap *map, CrBox rim, bool on_background)
{
  const CrPoint corners[5] = { rim.start, { rim.end.x, rim.start.y }, rim.end,
    { rim.start.x, rim.end.y }, rim.start };
  CrBox reached = CR_NO_BOUNDS;

  for (int side = 0; side < 4 && !edges->sight; side++) {
    CrPoint from = corners[side],
            way = { corners[side + 1].x - from.x,
              corners[side + 1].y - from.y };
    int steps = 16 + (int) (fabs (way.x + way.y) / 32);

    for (int i = 0; i < steps; i++) {
      CrPoint p = { from.x + way.x * i / steps, from.y + way.y * i / steps };

      edges->sight |= !cr_map_to_input (map, &p);
      cr_box_include (&reached, p.x, p.y);
    }
  }
  if (edges->sight)
    reached = (CrBox){ { -INFINITY, -INFINITY }, { INFINITY, INFINITY } };
  if (on_background) {
    edges->input[0] =
        keep_crossed (0, map->window.width, reached.start.x, reached.end.x);
    edges->input[1] =
        keep_crossed (0, map->window.height, reached.start.y, reached.end.y);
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
cr_edges_find (const CrMap *map, CrSize out, bool on_background)
{
  CrBox rim = { { SLACK, SLACK }, { out.width - SLACK, out.height - SLACK } };
  CrEdges edges = { .input = { unlimited, unlimited },
    .steepest = { (float) map->window.width / 2,
        (float) map->window.height / 2 },
    .box = { unlimited, unlimited } };

  if (map->framed && on_background)
    find_box_edges (
        &edges, &CR_IDENTITY, (CrBox){ map->frame_start, map->frame_end }, rim);
  else if (map->cropped)
    find_box_edges (&edges, &map->affine, map->crop, rim);
  /* A border also shows what lies round a frame. */
  if (!map->covered || (map->framed && !on_background))
    find_input_edges (&edges, map, rim, on_background);
  edges.any = edges.sight || shows (edges.input) || shows (edges.box);
  return edges;
}
