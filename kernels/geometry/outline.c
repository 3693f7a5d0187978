/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "geometry/outline.h"

#define FIRST_PIECES 4
#define MAX_HALVINGS 6

/* A piece of an edge is halved while it sags by more than this share of the
 * focal length. Its halves then sag by 0.05 pixel at 1080p. */
#define MAX_SAG 2e-4

/* An inscribed rectangle leaves the centre if it would be smaller there than
 * this share of one about the outline's centroid.
 */
#define FAIR_SIZE 0.25

typedef struct
{
  CrPoint point;
  CrRay ray;
} Sample;

typedef struct
{
  CrBend bend;
  CrOutline *outline;
  bool seen;
} Tracer;

static double
dot (CrRay a, CrRay b)
{
  return a.x * b.x + a.y * b.y + a.z * b.z;
}

static void
append (CrOutline *outline, CrRay point)
{
  if (outline->count < CR_MAX_OUTLINE)
    outline->point[outline->count++] = point;
}

static Sample
take_sample (Tracer *tracer, CrPoint point)
{
  Sample sample = { .point = point };

  tracer->seen |= cr_bend_undo (&tracer->bend, point, &sample.ray);
  return sample;
}

/* Appends what lies between two samples. */
static void
trace_piece (Tracer *tracer, Sample from, Sample to, int halvings)
{
  Sample middle =
      take_sample (tracer, cr_point_between (from.point, to.point, 0.5));
  CrRay a = from.ray, b = to.ray;
  CrRay normal = { a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z,
    a.x * b.y - a.y * b.x };
  double sag = dot (normal, middle.ray);
  bool curved = halvings < MAX_HALVINGS &&
      sag * sag > MAX_SAG * MAX_SAG * dot (normal, normal) *
              dot (middle.ray, middle.ray);

  if (curved)
    trace_piece (tracer, from, middle, halvings + 1);
  append (tracer->outline, middle.ray);
  if (curved)
    trace_piece (tracer, middle, to, halvings + 1);
}

/* Sutherland and Hodgman's step: keeps the side that `normal` points to. */
static void
cut (const CrOutline *outline, CrRay normal, CrOutline *kept)
{
  kept->count = 0;
  for (int i = 0; i < outline->count; i++) {
    CrRay a = outline->point[i ? i - 1 : outline->count - 1],
          b = outline->point[i];
    double from = dot (a, normal), to = dot (b, normal);

    if ((from >= 0 && to < 0) || (from < 0 && to >= 0)) {
      double s = from / (from - to);

      append (kept,
          (CrRay){ a.x + (b.x - a.x) * s, a.y + (b.y - a.y) * s,
              a.z + (b.z - a.z) * s });
    }
    if (to >= 0)
      append (kept, b);
  }
}

/* Maps the outline, and keeps what then lies within `clip`. */
static void
move (CrOutline *outline, CrHomography map, CrBounds clip)
{
  CrOutline spare;

  for (int i = 0; i < outline->count; i++)
    outline->point[i] = cr_homography_apply (&map, outline->point[i]);

  /* Cut as rays, so that what lies behind the camera goes too. */
  cut (outline, (CrRay){ 1, 0, -clip.start.x }, &spare);
  cut (&spare, (CrRay){ -1, 0, clip.end.x }, outline);
  cut (outline, (CrRay){ 0, 1, -clip.start.y }, &spare);
  cut (&spare, (CrRay){ 0, -1, clip.end.y }, outline);

  for (int i = 0; i < outline->count; i++) {
    CrRay p = outline->point[i];

    outline->point[i] =
        (CrRay){ fmin (fmax (p.x / p.z, clip.start.x), clip.end.x),
          fmin (fmax (p.y / p.z, clip.start.y), clip.end.y), 1 };
  }
}

void
cr_outline_trace (
    CrOutline *outline, const CrBend *bend, CrBounds bounds, CrBounds clip)
{
  const CrPoint corners[5] = { bounds.start, { bounds.end.x, bounds.start.y },
    bounds.end, { bounds.start.x, bounds.end.y }, bounds.start };
  CrPoint center = bend->center;
  /* A rectangle may hold all that the lens sees, with none of it on its edges.
   */
  Tracer tracer = { *bend, outline,
    center.x >= bounds.start.x && center.x <= bounds.end.x &&
        center.y >= bounds.start.y && center.y <= bounds.end.y };
  Sample last;

  /* A polygon of rays can only be cut while it fits a hemisphere. */
  cr_distortion_narrow (&tracer.bend.lens);
  last = take_sample (&tracer, bounds.start);
  outline->count = 0;
  for (int side = 0; side < 4; side++) {
    for (int piece = 1; piece <= FIRST_PIECES; piece++) {
      Sample next = take_sample (&tracer,
          cr_point_between (
              corners[side], corners[side + 1], (double) piece / FIRST_PIECES));

      trace_piece (&tracer, last, next, 1);
      append (outline, next.ray);
      last = next;
    }
  }
  if (!tracer.seen)
    outline->count = 0;
  move (outline, cr_homography_invert (bend->to_ray), clip);
}

CrBounds
cr_outline_bounds (const CrOutline *outline)
{
  CrBounds bounds = CR_NO_BOUNDS;

  for (int i = 0; i < outline->count; i++)
    cr_bounds_include (&bounds, outline->point[i].x, outline->point[i].y);
  return bounds;
}

/* The scale at which a rectangle about `center` first touches the outline; 0 if
 * it starts outside. */
static double
largest_scale (const CrOutline *outline, CrPoint center, CrPoint half)
{
  CrPoint unit = { 1 / half.x, 1 / half.y }, a = { 0, 0 };
  double scale = 1;
  bool inside = false;

  for (int i = -1; i < outline->count; i++) {
    CrRay p = outline->point[i < 0 ? outline->count - 1 : i];
    CrPoint b = { (p.x - center.x) * unit.x, (p.y - center.y) * unit.y };
    double area = a.x * b.y - a.y * b.x,
           length = fabs (b.x - a.x) + fabs (b.y - a.y);

    if (i >= 0 && length > 0) {
      /* A square clears a segment along x, along y or along its normal. */
      double x = CR_MAX (CR_MIN (a.x, b.x), -CR_MAX (a.x, b.x));
      double y = CR_MAX (CR_MIN (a.y, b.y), -CR_MAX (a.y, b.y));
      double clear = CR_MAX (x, y);

      if (clear < scale && fabs (area) < scale * length)
        scale = CR_MAX (clear, fabs (area) / length);
      inside ^= (a.y > 0) != (b.y > 0) && (area > 0) == (b.y > 0);
    }
    a = b;
  }
  return inside ? scale : 0;
}

static CrPoint
centroid (const CrOutline *outline)
{
  CrRay sum = { 0, 0, 0 };

  for (int i = 0; i < outline->count; i++) {
    CrRay a = outline->point[i ? i - 1 : outline->count - 1],
          b = outline->point[i];
    double area = a.x * b.y - a.y * b.x;

    sum = (CrRay){ sum.x + (a.x + b.x) * area, sum.y + (a.y + b.y) * area,
      sum.z + 3 * area };
  }
  return (CrPoint){ sum.x / sum.z, sum.y / sum.z };
}

bool
cr_outline_inscribe (const CrOutline *outline, CrBounds *bounds)
{
  CrPoint center = cr_point_between (bounds->start, bounds->end, 0.5);
  CrPoint half = { center.x - bounds->start.x, center.y - bounds->start.y };
  double scale;

  if (cr_bounds_is_empty (cr_outline_bounds (outline)))
    return false;
  scale = largest_scale (outline, center, half);
  if (scale > 1 - CR_NOISE)
    return true;

  /* Move towards the centroid, only as far as it takes to reach a fair size. */
  if (scale < FAIR_SIZE) {
    CrPoint outer = center, inner = centroid (outline);
    double fair = FAIR_SIZE * largest_scale (outline, inner, half);

    if (scale < fair) {
      for (int i = 0; i < 24; i++) {
        center = cr_point_between (outer, inner, 0.5);
        *(largest_scale (outline, center, half) < fair ? &outer : &inner) =
            center;
      }
      center = inner;
      scale = fair;
    }
  }
  if (scale < 1e-6)
    return false;
  *bounds =
      (CrBounds){ { center.x - half.x * scale, center.y - half.y * scale },
        { center.x + half.x * scale, center.y + half.y * scale } };
  return true;
}
