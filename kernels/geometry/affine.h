/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Points, sizes and affine maps. Coordinates are continuous: a frame spans
 * (0, 0) to (width, height), and its first pixel's centre is (0.5, 0.5). */
#pragma once

#include <math.h>

#include "core/image.h"

/* Rounding noise, in pixels; far below the 1/256 that filters resolve. */
#define CR_NOISE 1e-9

#define CR_PI 3.141592653589793
#define CR_RADIANS_PER_DEGREE (CR_PI / 180)

typedef struct
{
  int width, height;
  double aspect; /* a pixel's width over its height */
} CrSize;

typedef struct
{
  double x, y;
} CrPoint;

typedef struct
{
  int x, y, width, height;
} CrRect;

typedef struct
{
  CrPoint start, end;
} CrBounds;

/* A shift in pixel heights, and a clockwise turn in radians. */
typedef struct
{
  double x, y, angle;
} CrPose;

/* x' = m[0] x + m[1] y + m[2]; y' = m[3] x + m[4] y + m[5] */
typedef struct
{
  double m[6];
} CrAffine;

#define CR_IDENTITY ((CrAffine){ { 1, 0, 0, 0, 1, 0 } })

/* The bounds of no points. */
#define CR_NO_BOUNDS \
  ((CrBounds){ { INFINITY, INFINITY }, { -INFINITY, -INFINITY } })

/* Most maps are parallel to the axes, and hypot is slow. */
static inline double
cr_length (double x, double y)
{
  return x == 0 || y == 0 ? fabs (x + y) : hypot (x, y);
}

static inline CrPoint
cr_point_between (CrPoint a, CrPoint b, double share)
{
  return (CrPoint){ a.x + (b.x - a.x) * share, a.y + (b.y - a.y) * share };
}

static inline CrBounds
cr_bounds_of_rect (CrRect rect)
{
  CrBounds bounds = { { (double) rect.x, (double) rect.y },
    { (double) rect.x + rect.width, (double) rect.y + rect.height } };

  return bounds;
}

/* Widens bounds to take in a point. They ignore a NaN. */
static inline void
cr_bounds_include (CrBounds *bounds, double x, double y)
{
  bounds->start.x = CR_MIN (x, bounds->start.x);
  bounds->start.y = CR_MIN (y, bounds->start.y);
  bounds->end.x = CR_MAX (x, bounds->end.x);
  bounds->end.y = CR_MAX (y, bounds->end.y);
}

/* What two rectangles share, which may be empty. */
static inline CrBounds
cr_bounds_clip (CrBounds a, CrBounds b)
{
  CrBounds bounds = { { CR_MAX (a.start.x, b.start.x),
                          CR_MAX (a.start.y, b.start.y) },
    { CR_MIN (a.end.x, b.end.x), CR_MIN (a.end.y, b.end.y) } };

  return bounds;
}

static inline bool
cr_bounds_is_empty (CrBounds bounds)
{
  return !(bounds.end.x - bounds.start.x > CR_NOISE &&
      bounds.end.y - bounds.start.y > CR_NOISE);
}

uint32_t cr_orientation_then (uint32_t first, uint32_t second);

/* From the upright frame to the frame as stored, whose sides are given. */
CrAffine cr_orientation_map (uint32_t orientation, CrPoint sides);

/* 0 to 3, or -1 between quarter turns. */
int cr_whole_quarters (double degrees);

/* The cosine as x and the sine as y, exact at quarter turns. */
CrPoint cr_direction (double degrees);

static inline CrPoint
cr_affine_apply (const CrAffine *affine, double x, double y)
{
  const double *m = affine->m;
  CrPoint point = { m[0] * x + m[1] * y + m[2], m[3] * x + m[4] * y + m[5] };

  return point;
}

CrAffine cr_affine_invert (const CrAffine *affine);
CrAffine cr_affine_then (CrAffine first, CrAffine second);

/* The bounds of a rectangle's image. */
CrBounds cr_affine_bounds (const CrAffine *affine, CrBounds bounds);

/* Whether every pixel falls exactly on one pixel, with no scaling. */
bool cr_affine_is_one_to_one (const CrAffine *affine);

/* Whether the map is one of the eight orientations of the whole frame. */
bool cr_affine_is_orientation (
    const CrAffine *affine, CrSize in, CrSize out, uint32_t *orientation);
