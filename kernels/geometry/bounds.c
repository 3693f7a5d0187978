/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* A bent box may hold a pole, or come apart at a seam, so it is no polygon. But
 * its extremes lie on its own edges or on those that cut it, which are traced.
 */
#include "geometry/bounds.h"

#include <stddef.h>

#define FIRST_PIECES 4
#define CUTTING_PIECES 16

/* A piece is halved while its middle strays by more output pixels than this
 * from its chord, as it always does across a seam. */
#define MAX_SAG 0.1
#define MAX_HALVINGS 20

/* Bounds the work where a map is rough all along an edge. */
#define MAX_SAMPLES 4096

/* In pixels: a point on an edge must count as within it. */
#define SLACK 1e-6

typedef struct
{
  const CrBend *bend;
  CrBounds box, crop, shown;
  CrAffine to_output;
  /* From the traced rectangle to the corrected frame; NULL for the box. */
  const CrHomography *to_frame;
  CrBounds found;
  bool is_cut;
  int samples;
} Tracer;

typedef struct
{
  CrPoint on_edge, output;
  bool shows;
} Sample;

static bool
holds (CrBounds bounds, CrPoint point)
{
  return point.x >= bounds.start.x - SLACK && point.x <= bounds.end.x + SLACK &&
      point.y >= bounds.start.y - SLACK && point.y <= bounds.end.y + SLACK;
}

static bool
lands_in_box (const Tracer *tracer, CrImagePoint seen)
{
  return seen.visibility > -CR_NOISE &&
      holds (tracer->box, (CrPoint){ seen.x, seen.y });
}

/* Moves a point of the box's edge to the corrected frame. Where the lens sees
 * nothing, the rim of what it sees stands in for the edge. */
static bool
place_own_edge (const Tracer *tracer, CrPoint *point)
{
  const CrBend *bend = tracer->bend;
  CrRay ray;

  return (cr_bend_undo (bend, *point, &ray) ||
             lands_in_box (tracer,
                 cr_bend_photograph (bend, ray, bend->optics, false))) &&
      cr_bend_place (bend, ray, point);
}

static bool
place_cutting_edge (const Tracer *tracer, CrPoint *point)
{
  const CrRay at =
      cr_homography_apply (tracer->to_frame, (CrRay){ point->x, point->y, 1 });

  *point = (CrPoint){ at.x / at.z, at.y / at.z };
  return at.z > 0 &&
      lands_in_box (tracer, cr_bend_apply (tracer->bend, *point));
}

static Sample
take_sample (Tracer *tracer, CrPoint on_edge)
{
  CrPoint at = on_edge;
  const bool placed = tracer->to_frame ? place_cutting_edge (tracer, &at)
                                       : place_own_edge (tracer, &at);
  const CrPoint output = cr_affine_apply (&tracer->to_output, at.x, at.y);
  const bool shows =
      placed && holds (tracer->crop, at) && holds (tracer->shown, output);

  if (shows)
    cr_bounds_include (&tracer->found, output.x, output.y);
  tracer->is_cut |= !shows;
  tracer->samples++;
  return (Sample){ on_edge, output, shows };
}

static bool
is_plain (Sample from, Sample middle, Sample to)
{
  const CrPoint chord = cr_point_between (from.output, to.output, 0.5);

  if (from.shows != middle.shows || middle.shows != to.shows)
    return false;
  return !middle.shows ||
      fabs (middle.output.x - chord.x) + fabs (middle.output.y - chord.y) <
      MAX_SAG;
}

static void
trace_piece (Tracer *tracer, Sample from, Sample to, int halvings)
{
  const Sample middle =
      take_sample (tracer, cr_point_between (from.on_edge, to.on_edge, 0.5));

  if (halvings == MAX_HALVINGS || tracer->samples > MAX_SAMPLES ||
      is_plain (from, middle, to))
    return;
  trace_piece (tracer, from, middle, halvings + 1);
  trace_piece (tracer, middle, to, halvings + 1);
}

static void
trace (Tracer *tracer, CrBounds edges, const CrHomography *to_frame, int pieces)
{
  const CrPoint corners[5] = { edges.start, { edges.end.x, edges.start.y },
    edges.end, { edges.start.x, edges.end.y }, edges.start };
  Sample last;

  tracer->to_frame = to_frame;
  last = take_sample (tracer, edges.start);
  for (int side = 0; side < 4; side++) {
    tracer->samples = 0;
    for (int piece = 1; piece <= pieces; piece++) {
      const Sample next = take_sample (tracer,
          cr_point_between (
              corners[side], corners[side + 1], (double) piece / pieces));

      trace_piece (tracer, last, next, 1);
      last = next;
    }
  }
}

CrBounds
cr_bend_bounds (const CrBend *bend, CrBounds box, CrBounds crop,
    const CrAffine *to_frame, CrBounds shown)
{
  const CrHomography from_output = cr_homography_of_affine (*to_frame),
                     same = cr_homography_of_affine (CR_IDENTITY);
  Tracer tracer = { bend, box, crop, shown, cr_affine_invert (to_frame),
    .found = CR_NO_BOUNDS };
  int pieces;

  trace (&tracer, box, NULL, FIRST_PIECES);
  /* With all its edges in view, a box can still hold a pole, or all round a
   * hole. Any point of what cuts it then tells. */
  pieces = tracer.is_cut ? CUTTING_PIECES : 1;
  trace (&tracer, shown, &from_output, pieces);
  trace (&tracer, crop, &same, pieces);
  if (bend->projection == CR_OUTPUT_EQUIRECT) {
    const CrHomography from_radians = cr_homography_invert (bend->to_ray);

    trace (&tracer, (CrBounds){ { -CR_PI, -CR_PI / 2 }, { CR_PI, CR_PI / 2 } },
        &from_radians, pieces);
  }
  return cr_bounds_clip (tracer.found, shown);
}
