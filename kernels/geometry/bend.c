/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "geometry/bend.h"

#include <string.h>

/* Centred, with half the diagonal on screen as its focal length. */
static CrHomography
plain_camera (CrSize in)
{
  double focal = hypot (in.width * in.aspect, in.height) / 2;

  return cr_homography_of_affine ((CrAffine){
      { focal / in.aspect, 0, in.width / 2.0, 0, focal, in.height / 2.0 } });
}

static CrHomography
calibrated_camera (const CrLens *lens, const double matrix[9], CrSize in)
{
  double x = (double) in.width / lens->width,
         y = (double) in.height / lens->height;
  CrHomography camera;

  memcpy (camera.m, matrix, sizeof camera.m);
  return cr_homography_then (camera,
      cr_homography_of_affine ((CrAffine){ { x, 0, x / 2, 0, y, y / 2 } }));
}

/* Corners, then yaw and pitch, all of which are given for the upright picture.
 */
static CrHomography
perspective (const CrView *view, CrSize in, CrHomography camera)
{
  CrHomography axes = cr_homography_of_affine (
      cr_orientation_map (view->orientation, (CrPoint){ 0, 0 }));
  CrHomography fractions = cr_homography_of_affine (
      cr_affine_then (cr_orientation_map (view->orientation, (CrPoint){ 1, 1 }),
          (CrAffine){ { in.width, 0, 0, 0, in.height, 0 } }));

  return cr_homography_then (
      cr_homography_within (
          cr_homography_of_corners (view->corners), fractions),
      cr_homography_within (cr_homography_of_turn (view->yaw, view->pitch),
          cr_homography_then (axes, camera)));
}

CrBend
cr_bend_new (const CrView *view, CrSize in)
{
  const CrLens *lens = &view->lens;
  const double terms[8] = { view->lens_k1, view->lens_k2 };
  CrHomography plain = plain_camera (in), camera = plain, ideal = plain;
  CrHomography to_ray = cr_homography_invert (plain), rectification;
  CrBend bend = { .lens = cr_distortion_new (CR_LENS_PINHOLE, terms) };

  if (lens->model != CR_LENS_NONE) {
    CrHomography to_lens;

    camera = calibrated_camera (lens, lens->camera, in);
    ideal = calibrated_camera (lens, lens->projection, in);
    memcpy (rectification.m, lens->rectification, sizeof rectification.m);
    to_lens = cr_homography_invert (cr_homography_then (rectification, ideal));

    bend.stacked = terms[0] != 0 || terms[1] != 0;
    bend.manual = bend.lens;
    bend.between = cr_homography_then (plain, to_lens);
    bend.lens = cr_distortion_new (lens->model, lens->distortion);
    if (!bend.stacked)
      to_ray = to_lens;
  }
  bend.to_ray = cr_homography_then (perspective (view, in, ideal), to_ray);
  /* Like OpenCV's maps, this leaves out the camera's skew. */
  bend.focal = (CrPoint){ camera.m[0], camera.m[4] };
  bend.center = (CrPoint){ camera.m[2], camera.m[5] };
  return bend;
}

static bool
is_distorted (const CrBend *bend)
{
  const CrDistortion *lens = &bend->lens;
  bool distorts =
      bend->stacked || lens->fisheye || lens->p1 != 0 || lens->p2 != 0;

  for (int i = 0; i < 3; i++)
    distorts |= lens->numerator[i] != 0 || lens->denominator[i] != 0;
  return distorts;
}

bool
cr_bend_is_affine (const CrBend *bend, CrAffine *affine)
{
  const double *m = bend->to_ray.m;
  double x = bend->focal.x / m[8], y = bend->focal.y / m[8];

  *affine = (CrAffine){ { m[0] * x, m[1] * x, m[2] * x + bend->center.x,
      m[3] * y, m[4] * y, m[5] * y + bend->center.y } };
  return !is_distorted (bend) &&
      (fabs (m[6]) + fabs (m[7])) * CR_MAX_SIDE < CR_NOISE * m[8];
}

CrImagePoint
cr_bend_apply (const CrBend *bend, CrRay ray)
{
  return cr_bend_project (bend, ray, bend->lens.fisheye, bend->stacked, false);
}

bool
cr_bend_undo (const CrBend *bend, CrPoint point, CrRay *ray)
{
  bool seen = cr_distortion_undo (&bend->lens,
      (CrPoint){ (point.x - bend->center.x) / bend->focal.x,
          (point.y - bend->center.y) / bend->focal.y },
      ray);

  if (bend->stacked) {
    CrHomography back = cr_homography_invert (bend->between);
    CrRay ideal = cr_homography_apply (&back, *ray);
    double z = fmax (ideal.z, CR_NOISE);

    seen &= cr_distortion_undo (
                &bend->manual, (CrPoint){ ideal.x / z, ideal.y / z }, ray) &&
        ideal.z > 0;
  }
  return seen;
}
