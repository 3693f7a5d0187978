/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Rays as a cylinder or an equirectangular picture lays them out. A point of
 * either is in radians from the middle. */
#pragma once

#include "geometry/distortion.h"

/* A ray of an output, and a visibility like a CrImagePoint's. */
typedef struct
{
  CrRay ray;
  double visibility;
} CrOutputRay;

/* The cosine as x and the sine as y. If `quick`, they are within 1e-9, from
 * Taylor's series for half the angle, in a form that vectorises. */
CR_INLINE CrPoint
cr_unit_circle (double radians, bool quick)
{
  double h, u, sine, cosine;

  if (!quick)
    return (CrPoint){ cos (radians), sin (radians) };
  h = radians / 2 - CR_PI * rint (radians * (0.5 / CR_PI));
  u = h * h;
  sine = 1. / 39916800 - u * (1. / 6227020800 - u * (1. / 1307674368000));
  sine = 1. / 120 - u * (1. / 5040 - u * (1. / 362880 - u * sine));
  sine = h * (1 - u * (1. / 6 - u * sine));
  cosine = 1. / 3628800 - u * (1. / 479001600 - u * (1. / 87178291200));
  cosine = 1. / 24 - u * (1. / 720 - u * (1. / 40320 - u * cosine));
  cosine = 1 - u * (1. / 2 - u * cosine);
  return (CrPoint){ 1 - 2 * sine * sine, 2 * sine * cosine };
}

/* For a projection that is not flat. An equirectangular one ends at the poles.
 */
CR_INLINE CrOutputRay
cr_curved_ray (CrOutputProjection projection, double u, double v, bool quick)
{
  const CrPoint around = cr_unit_circle (u, quick);
  CrPoint down;

  if (projection == CR_OUTPUT_CYLINDER)
    return (CrOutputRay){ { around.y, v, around.x }, INFINITY };
  down = cr_unit_circle (v, quick);
  return (CrOutputRay){ { around.y * down.x, down.y, around.x * down.x },
    CR_PI / 2 + CR_NOISE - fabs (v) };
}

/* The way back, to within half a turn of the middle. */
CR_INLINE CrPoint
cr_curved_point (CrOutputProjection projection, CrRay ray, bool quick)
{
  const double level = sqrt (ray.x * ray.x + ray.z * ray.z + 1e-60);
  const double u = quick
      ? copysign (cr_quick_angle (fabs (ray.x) + 1e-30, ray.z), ray.x)
      : atan2 (ray.x, ray.z);

  if (projection == CR_OUTPUT_CYLINDER)
    return (CrPoint){ u, ray.y / level };
  return (CrPoint){ u,
    quick ? CR_PI / 2 - cr_quick_angle (level, ray.y) : atan2 (ray.y, level) };
}
