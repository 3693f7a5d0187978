/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The steps that are not affine: lens, yaw, pitch and corners. They lead from
 * the corrected frame to the input. The corrected frame has the input's size,
 * and lies as the input does, so the other steps treat it as the input. */
#pragma once

#include "geometry/distortion.h"

typedef struct
{
  CrHomography to_ray;

  /* If `twice`, lens-k1 and lens-k2 act on top of a calibration. */
  bool twice;
  CrDistortion manual;
  CrHomography between;

  CrDistortion lens;
  CrPoint focal, center;
} CrBend;

/* The view must have passed cr_view_check. */
CrBend cr_bend_new (const CrView *view, CrSize in);

bool cr_bend_is_affine (const CrBend *bend, CrAffine *affine);

/* The ray, as `to_ray` gives them, that lands on a point of the input. Returns
 * false if there is none; `ray` is then the last one on that side. */
bool cr_bend_undo (const CrBend *bend, CrPoint point, CrRay *ray);

/* `fisheye` and `twice` are the bend's own, as for cr_distortion_apply. */
CR_INLINE CrSighting
cr_bend_land (
    const CrBend *bend, CrRay ray, bool fisheye, bool twice, bool quick)
{
  CrSighting first = { 0 }, seen;

  if (twice) {
    first = cr_distortion_apply (&bend->manual, ray, false, quick);
    ray = cr_homography_apply (&bend->between, (CrRay){ first.x, first.y, 1 });
  }
  seen = cr_distortion_apply (&bend->lens, ray, fisheye, quick);
  /* The first step can make a ray of any length, and sight must stay smooth. */
  if (twice)
    seen.sight /= fabs (ray.z) + fabs (ray.z - seen.sight);
  return (CrSighting){ seen.x * bend->focal.x + bend->center.x,
    seen.y * bend->focal.y + bend->center.y,
    twice ? CR_MIN (first.sight, seen.sight) : seen.sight };
}

CrSighting cr_bend_apply (const CrBend *bend, CrRay ray);
