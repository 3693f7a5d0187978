/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The steps that are not affine: lens, projections, turn and corners. They lead
 * from the corrected frame to the input. The corrected frame lies as the input
 * does, so the other steps treat it as the input. It also has the input's size,
 * unless the view projects. */
#pragma once

#include "geometry/projection.h"

/* How rays land in the input. */
typedef enum
{
  CR_OPTICS_PINHOLE,
  CR_OPTICS_FISHEYE,
  /* lens-k1 and lens-k2 act on top of a calibration: a ray goes through
   * `manual`, then `between`, and then `lens`. */
  CR_OPTICS_STACKED_PINHOLE,
  CR_OPTICS_STACKED_FISHEYE,
  CR_OPTICS_SPHERE,
} CrOptics;

typedef struct
{
  bool projects; /* as cr_view_projects */

  /* Under a flat projection, `to_ray` does all up to the lens. Under another it
   * leads to a point of the projection, whose ray then takes the `turn`. */
  CrOutputProjection projection;
  CrHomography to_ray, turn;

  CrOptics optics;
  CrDistortion manual;
  CrHomography between;
  CrDistortion lens;
  CrPoint focal, center;
} CrBend;

/* The view must have passed cr_view_check. `frame` is the corrected frame. */
CrBend cr_bend_new (const CrView *view, CrSize in, CrSize frame);

bool cr_bend_is_affine (const CrBend *bend, CrAffine *affine);

/* The ray that the lens takes to a point of the input. Returns false if there
 * is none; `ray` is then the outermost that the lens sees on that side. */
bool cr_bend_undo (const CrBend *bend, CrPoint point, CrRay *ray);

/* Where such a ray lies in the corrected frame. Returns false if nowhere. */
bool cr_bend_place (const CrBend *bend, CrRay ray, CrPoint *point);

/* From a ray to the input. `optics` is the bend's own, and lets a loop be
 * compiled for one kind. */
CR_INLINE CrImagePoint
cr_bend_photograph (const CrBend *bend, CrRay ray, CrOptics optics, bool quick)
{
  const bool stacked = optics == CR_OPTICS_STACKED_PINHOLE ||
      optics == CR_OPTICS_STACKED_FISHEYE;
  CrImagePoint first = { 0 }, seen;

  if (stacked) {
    first = cr_distortion_apply (&bend->manual, ray, false, quick);
    ray = cr_homography_apply (&bend->between, (CrRay){ first.x, first.y, 1 });
  }
  if (optics == CR_OPTICS_SPHERE) {
    const CrPoint at = cr_curved_point (CR_OUTPUT_EQUIRECT, ray, quick);

    seen = (CrImagePoint){ at.x, at.y, 1 };
  } else {
    seen = cr_distortion_apply (&bend->lens, ray,
        optics == CR_OPTICS_FISHEYE || optics == CR_OPTICS_STACKED_FISHEYE,
        quick);
  }
  /* The first step can make a ray of any length, and visibility must stay
   * smooth. */
  if (stacked)
    seen.visibility /= fabs (ray.z) + fabs (ray.z - seen.visibility);
  return (CrImagePoint){ seen.x * bend->focal.x + bend->center.x,
    seen.y * bend->focal.y + bend->center.y,
    stacked ? CR_MIN (first.visibility, seen.visibility) : seen.visibility };
}

/* From what `to_ray` gives to the input. `projection` is the bend's own too. */
CR_INLINE CrImagePoint
cr_bend_project (const CrBend *bend, CrRay ray, CrOutputProjection projection,
    CrOptics optics, bool quick)
{
  CrOutputRay output;
  CrImagePoint seen;
  double depth;

  if (projection == CR_OUTPUT_FLAT)
    return cr_bend_photograph (bend, ray, optics, quick);
  depth = 1 / CR_MAX (ray.z, CR_NOISE);
  output = cr_curved_ray (projection, ray.x * depth, ray.y * depth, quick);
  seen = cr_bend_photograph (
      bend, cr_homography_apply (&bend->turn, output.ray), optics, quick);
  seen.visibility = CR_MIN (seen.visibility, output.visibility);
  return seen;
}

/* From a point of the corrected frame to the input. */
CrImagePoint cr_bend_apply (const CrBend *bend, CrPoint point);
