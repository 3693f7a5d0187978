/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* OpenCV's lens models: from a ray to a point at a focal length of 1. */
#pragma once

#include <math.h>

#include "geometry/homography.h"
#include "geometry/view.h"

/* Both models scale a ray's radius t by a ratio of polynomials in t * t. For a
 * pinhole, t is the tangent of the ray's angle; for a fisheye, the angle. */
typedef struct
{
  bool fisheye;
  double numerator[4], denominator[3];
  double p1, p2;
  double limit; /* the greatest t: where the model folds back, or else near 90
                   degrees or as far as a fisheye is widened */
  double cone; /* the cotangent of the angle at `limit` */
} CrDistortion;

typedef struct
{
  double x, y;
  /* Positive for a ray that the lens sees. It falls smoothly through 0, and the
   * point carries on past there, so that both can be interpolated. */
  double visibility;
} CrImagePoint;

/* The coefficients are a CrLens's. */
CrDistortion cr_distortion_new (CrLensModel model, const double k[8]);

/* Lets a fisheye see past 90 degrees, for as far as its rays land within
 * `radius`. */
void cr_distortion_widen (CrDistortion *lens, double radius);

/* Takes that back. */
void cr_distortion_narrow (CrDistortion *lens);

/* Returns false if no ray lands there; `ray` is then the last one that the lens
 * sees on that side. */
bool cr_distortion_undo (const CrDistortion *lens, CrPoint point, CrRay *ray);

CR_INLINE double
cr_distortion_gain (const CrDistortion *lens, double tt, bool fisheye)
{
  const double *a = lens->numerator, *b = lens->denominator;

  if (fisheye)
    return 1 + tt * (a[0] + tt * (a[1] + tt * (a[2] + tt * a[3])));
  return (1 + tt * (a[0] + tt * (a[1] + tt * a[2]))) /
      (1 + tt * (b[0] + tt * (b[1] + tt * b[2])));
}

CR_INLINE CrPoint
cr_distortion_tangential (const CrDistortion *lens, double x, double y)
{
  double shared = 2 * (lens->p1 * y + lens->p2 * x), rr = x * x + y * y;

  return (CrPoint){ x * shared + lens->p2 * rr, y * shared + lens->p1 * rr };
}

/* atan2 (r, z) for r > 0, within 2e-8, in a form that vectorises. The series is
 * 4.4.49 of Abramowitz and Stegun. */
CR_INLINE double
cr_quick_angle (double r, double z)
{
  const double eighth = 0.7853981633974483;
  double t = (r - fabs (z)) / (r + fabs (z)), u = t * t, uu = u * u;
  double low = 1 - 0.3333314528 * u + uu * (0.1999355085 - 0.1420889944 * u);
  double high = 0.1065626393 - 0.0752896400 * u +
      uu * (0.0429096138 - 0.0161657367 * u + 0.0028662257 * uu);

  return 2 * eighth - copysign (eighth - t * (low + uu * uu * high), z);
}

/* `fisheye` is the lens's own, and lets a loop be compiled for one model. */
CR_INLINE CrImagePoint
cr_distortion_apply (
    const CrDistortion *lens, CrRay ray, bool fisheye, bool quick)
{
  double r = sqrt (ray.x * ray.x + ray.y * ray.y + 1e-60);
  double visibility = ray.z - lens->cone * r, gain, depth, x, y;
  CrPoint shift;

  if (fisheye) {
    double angle = quick ? cr_quick_angle (r, ray.z) : atan2 (r, ray.z);

    gain = angle / r * cr_distortion_gain (lens, angle * angle, true);
    return (CrImagePoint){ ray.x * gain, ray.y * gain, visibility };
  }
  depth = 1 / CR_MAX (ray.z, 1e-4 * r);
  x = ray.x * depth;
  y = ray.y * depth;
  gain = cr_distortion_gain (lens, x * x + y * y, false);
  shift = cr_distortion_tangential (lens, x, y);
  return (CrImagePoint){ x * gain + shift.x, y * gain + shift.y, visibility };
}
