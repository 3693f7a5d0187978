/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "geometry/mesh/edges.h"

/* An edge that comes no farther than this into the output does not show. */
#define SLACK (1.0 / 16)

static const CrLimits unlimited = { -INFINITY, INFINITY };

static CrLimits
keep_crossed (double low, double high, double least, double greatest)
{
  return (CrLimits){ least < low ? (float) low : -INFINITY,
    greatest > high ? (float) high : INFINITY };
}

/* Whether the output looks straight away from the lens. What a wide one cannot
 * see may then be a hole that does not reach the rim. */
static bool
looks_behind (const CrMap *map, CrBounds rim)
{
  const CrAffine to_output = cr_affine_invert (&map->affine);
  CrPoint at;

  if (cr_map_reads_sphere (map) ||
      !cr_bend_place (&map->bend, (CrRay){ 0, 0, -1 }, &at))
    return false;
  at = cr_affine_apply (&to_output, at.x, at.y);
  return at.x > rim.start.x && at.x < rim.end.x && at.y > rim.start.y &&
      at.y < rim.end.y;
}

/* The input's coordinates have their extremes on the output's rim, unless the
 * lens loses sight of part of it. */
static void
find_input_edges (
    CrEdges *edges, const CrMap *map, CrBounds rim, bool on_background)
{
  const CrPoint corners[5] = { rim.start, { rim.end.x, rim.start.y }, rim.end,
    { rim.start.x, rim.end.y }, rim.start };
  CrBounds reached = CR_NO_BOUNDS;

  edges->past_lens = looks_behind (map, rim);
  for (int side = 0; side < 4 && !edges->past_lens; side++) {
    CrPoint from = corners[side],
            way = { corners[side + 1].x - from.x,
              corners[side + 1].y - from.y };
    int steps = 16 + (int) (fabs (way.x + way.y) / 32);

    for (int i = 0; i < steps; i++) {
      CrPoint p = { from.x + way.x * i / steps, from.y + way.y * i / steps };

      edges->past_lens |= !cr_map_to_input (map, &p);
      cr_bounds_include (&reached, p.x, p.y);
    }
  }
  if (edges->past_lens)
    reached = (CrBounds){ { -INFINITY, -INFINITY }, { INFINITY, INFINITY } };
  if (on_background && !cr_map_reads_sphere (map)) {
    edges->input[0] =
        keep_crossed (0, map->window.width, reached.start.x, reached.end.x);
    edges->input[1] =
        keep_crossed (0, map->window.height, reached.start.y, reached.end.y);
  }
}

static void
find_clip_edges (
    CrEdges *edges, const CrAffine *to_clip, CrBounds clip, CrBounds rim)
{
  CrBounds reached = cr_affine_bounds (to_clip, rim);
  double x = 1 / hypot (to_clip->m[0], to_clip->m[1]),
         y = 1 / hypot (to_clip->m[3], to_clip->m[4]);

  edges->to_clip =
      cr_affine_then (*to_clip, (CrAffine){ { x, 0, 0, 0, y, 0 } });
  edges->clip[0] = keep_crossed (
      clip.start.x * x, clip.end.x * x, reached.start.x * x, reached.end.x * x);
  edges->clip[1] = keep_crossed (
      clip.start.y * y, clip.end.y * y, reached.start.y * y, reached.end.y * y);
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
  CrBounds rim = { { SLACK, SLACK },
    { out.width - SLACK, out.height - SLACK } };
  CrEdges edges = { .input = { unlimited, unlimited },
    .steepest = { (float) map->window.width / 2,
        (float) map->window.height / 2 },
    .clip = { unlimited, unlimited } };

  if (map->framed && on_background)
    find_clip_edges (&edges, &CR_IDENTITY,
        (CrBounds){ map->frame_start, map->frame_end }, rim);
  else if (map->cropped)
    find_clip_edges (&edges, &map->affine, map->crop, rim);
  /* A border also shows what lies outside crop-fit's frame. */
  if (!map->covered || (map->framed && !on_background))
    find_input_edges (&edges, map, rim, on_background);
  edges.any = edges.past_lens || shows (edges.input) || shows (edges.clip);
  return edges;
}
