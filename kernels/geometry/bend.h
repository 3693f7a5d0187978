/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The steps that are not affine: lens, yaw, pitch and corners. They lead from
 * the corrected frame to the input. The corrected frame has the input's size,
 * and lies as the input does, so the other steps treat it as the input. */
#pragma once

#include "geometry/distortion.h"

typedef struct
{
  CrHomography to_ray;

  /* If `stacked`, lens-k1 and lens-k2 act on top of a calibration: a ray goes
   * through `manual`, then `between`, and then `lens`. */
  bool stacked;
  CrDistortion manual;
  CrHomography between;

  CrDistortion lens;
  CrPoint focal, center;
} CrBend;

/* The view must have passed cr_view_check. */
CrBend cr_bend_new (const CrView *view, CrSize in);

bool cr_bend_is_affine (const CrBend *bend, CrAffine *affine);

/* The ray that the lens takes to a point of the input. Returns false if there
 * is none; `ray` is then the outermost that the lens sees on that side. */
bool cr_bend_undo (const CrBend *bend, CrPoint point, CrRay *ray);

/* `fisheye` and `stacked` are the bend's own, as for cr_distortion_apply. */
CR_INLINE CrImagePoint
cr_bend_project (
    const CrBend *bend, CrRay ray, bool fisheye, bool stacked, bool quick)
{
  CrImagePoint first = { 0 }, seen;

  if (stacked) {
    first = cr_distortion_apply (&bend->manual, ray, false, quick);
    ray = cr_homography_apply (&bend->between, (CrRay){ first.x, first.y, 1 });
  }
  seen = cr_distortion_apply (&bend->lens, ray, fisheye, quick);
  /* The first step can make a ray of any length, and visibility must stay
   * smooth. */
  if (stacked)
    seen.visibility /= fabs (ray.z) + fabs (ray.z - seen.visibility);
  return (CrImagePoint){ seen.x * bend->focal.x + bend->center.x,
    seen.y * bend->focal.y + bend->center.y,
    stacked ? CR_MIN (first.visibility, seen.visibility) : seen.visibility };
}

CrImagePoint cr_bend_apply (const CrBend *bend, CrRay ray);
