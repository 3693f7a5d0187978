/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Projective maps of the plane, which are also linear maps of rays. */
#pragma once

#include "geometry/affine.h"

/* x is right, y down and z ahead; as a point, it is (x / z, y / z). */
typedef struct
{
  double x, y, z;
} CrRay;

/* Row by row. The sign counts: a negative z is behind the camera. */
typedef struct
{
  double m[9];
} CrHomography;

CR_INLINE CrRay
cr_homography_apply (const CrHomography *homography, CrRay ray)
{
  const double *m = homography->m;

  return (CrRay){ m[0] * ray.x + m[1] * ray.y + m[2] * ray.z,
    m[3] * ray.x + m[4] * ray.y + m[5] * ray.z,
    m[6] * ray.x + m[7] * ray.y + m[8] * ray.z };
}

CrHomography cr_homography_of_affine (CrAffine affine);

/* From the unit square, clockwise from (0, 0), to a convex quadrilateral. */
CrHomography cr_homography_of_corners (const CrPoint corners[4]);

/* Ry (yaw) Rx (pitch) Rz (roll), in degrees to the right, up and clockwise. */
CrHomography cr_homography_of_turn (double yaw, double pitch, double roll);

CrHomography cr_homography_then (CrHomography first, CrHomography second);
CrHomography cr_homography_invert (CrHomography homography);

/* Does `step` in other coordinates, from which `back` leads to ours. */
CrHomography cr_homography_within (CrHomography step, CrHomography back);
