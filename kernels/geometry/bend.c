/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "geometry/bend.h"

#include <string.h>

/* These keep the arithmetic finite: the narrowest view in degrees, and the
 * tangent of a cylinder's steepest pitch. */
#define MIN_FOV 1e-3
#define MAX_SLIDE 1e4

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

/* From the upright picture's axes to the frame's as it is stored. */
static CrHomography
stored_axes (const CrView *view)
{
  return cr_homography_of_affine (
      cr_orientation_map (view->orientation, (CrPoint){ 0, 0 }));
}

/* From fractions of the upright picture to the corrected frame. */
static CrHomography
stored_fractions (const CrView *view, CrSize frame)
{
  return cr_homography_of_affine (
      cr_affine_then (cr_orientation_map (view->orientation, (CrPoint){ 1, 1 }),
          (CrAffine){ { frame.width, 0, 0, 0, frame.height, 0 } }));
}

static CrHomography
turn_of (const CrView *view, double pitch)
{
  return cr_homography_then (
      cr_homography_of_turn (view->yaw, pitch, view->roll),
      cr_homography_of_turn (0, -view->mount_pitch, 0));
}

/* Corners, then the turn, all of which are given for the upright picture. */
static CrHomography
perspective (const CrView *view, CrSize in, CrHomography camera)
{
  return cr_homography_then (
      cr_homography_within (cr_homography_of_corners (view->corners),
          stored_fractions (view, in)),
      cr_homography_within (turn_of (view, view->pitch),
          cr_homography_then (stored_axes (view), camera)));
}

static double
fov_in_radians (double degrees)
{
  return fmax (degrees, MIN_FOV) * CR_RADIANS_PER_DEGREE;
}

/* From the corrected frame, through the corners, to a point of the output's
 * projection. */
static CrHomography
to_projection (const CrView *view, CrSize frame)
{
  const bool is_flat = view->output_projection == CR_OUTPUT_FLAT;
  const double usual = is_flat ? 90 : 360,
               fov =
                   fov_in_radians (view->output_fov ? view->output_fov : usual),
               shape = frame.width * frame.aspect / frame.height;
  const double width = is_flat ? 2 * tan (fov / 2) : fov,
               height = view->orientation & CR_TRANSPOSE ? width * shape
                                                         : width / shape;
  const CrPoint up = cr_direction (view->pitch);
  const double slide = view->output_projection == CR_OUTPUT_CYLINDER
      ? CR_CLAMP (up.y / up.x, -MAX_SLIDE, MAX_SLIDE)
      : 0;

  return cr_homography_then (
      cr_homography_then (cr_homography_invert (stored_fractions (view, frame)),
          cr_homography_of_corners (view->corners)),
      cr_homography_of_affine ((CrAffine){
          { width, 0, -width / 2, 0, height, -height / 2 - slide } }));
}

/* `to_lens` leads on from a ray along the stored frame's axes. */
static void
project (CrBend *bend, const CrView *view, CrSize frame, CrHomography to_lens)
{
  const double tilt =
      view->output_projection == CR_OUTPUT_CYLINDER ? 0 : view->pitch;

  bend->projection = view->output_projection;
  bend->to_ray = to_projection (view, frame);
  bend->turn = cr_homography_then (
      turn_of (view, tilt), cr_homography_then (stored_axes (view), to_lens));
  if (bend->projection == CR_OUTPUT_FLAT)
    bend->to_ray = cr_homography_then (bend->to_ray, bend->turn);
}

/* For an input that is not flat. */
static CrHomography
projecting_camera (const CrView *view, CrSize in)
{
  const double focal =
      fmin (in.width * in.aspect, in.height) / fov_in_radians (view->input_fov);
  const CrPoint scale = view->input_projection == CR_INPUT_FISHEYE
      ? (CrPoint){ focal / in.aspect, focal }
      : (CrPoint){ in.width / (2 * CR_PI), in.height / CR_PI };

  return cr_homography_of_affine ((CrAffine){
      { scale.x, 0, in.width / 2.0, 0, scale.y, in.height / 2.0 } });
}

/* A little past the input's farthest corner, at a focal length of 1. */
static double
corner_radius (const CrBend *bend, CrSize in)
{
  return 1.05 *
      hypot (fmax (bend->center.x, in.width - bend->center.x) / bend->focal.x,
          fmax (bend->center.y, in.height - bend->center.y) / bend->focal.y);
}

static bool
is_stacked (const CrBend *bend)
{
  return bend->optics == CR_OPTICS_STACKED_PINHOLE ||
      bend->optics == CR_OPTICS_STACKED_FISHEYE;
}

CrBend
cr_bend_new (const CrView *view, CrSize in, CrSize frame)
{
  const CrLens *lens = &view->lens;
  const double terms[8] = { view->lens_k1, view->lens_k2 };
  CrHomography plain = plain_camera (in), camera = plain, ideal = plain;
  CrHomography to_ray = cr_homography_invert (plain), rectification;
  CrBend bend = { .projects = cr_view_projects (view) };

  if (view->input_projection == CR_INPUT_EQUIRECT) {
    bend.optics = CR_OPTICS_SPHERE;
    camera = projecting_camera (view, in);
  } else if (view->input_projection == CR_INPUT_FISHEYE) {
    bend.optics = CR_OPTICS_FISHEYE;
    bend.lens = cr_distortion_new (CR_LENS_FISHEYE, terms);
    camera = projecting_camera (view, in);
  } else {
    bend.lens = cr_distortion_new (CR_LENS_PINHOLE, terms);
  }

  if (lens->model != CR_LENS_NONE) {
    const bool fisheye = lens->model == CR_LENS_FISHEYE;
    CrHomography to_lens;

    camera = calibrated_camera (lens, lens->camera, in);
    ideal = calibrated_camera (lens, lens->projection, in);
    memcpy (rectification.m, lens->rectification, sizeof rectification.m);
    to_lens = cr_homography_invert (cr_homography_then (rectification, ideal));

    bend.manual = bend.lens;
    bend.between = cr_homography_then (plain, to_lens);
    bend.lens = cr_distortion_new (lens->model, lens->distortion);
    if (terms[0] != 0 || terms[1] != 0) {
      bend.optics =
          fisheye ? CR_OPTICS_STACKED_FISHEYE : CR_OPTICS_STACKED_PINHOLE;
    } else {
      bend.optics = fisheye ? CR_OPTICS_FISHEYE : CR_OPTICS_PINHOLE;
      to_ray = to_lens;
    }
  }

  if (bend.projects)
    project (&bend, view, frame, cr_homography_then (ideal, to_ray));
  else
    bend.to_ray = cr_homography_then (perspective (view, in, ideal), to_ray);
  /* Like OpenCV's maps, this leaves out the camera's skew. */
  bend.focal = (CrPoint){ camera.m[0], camera.m[4] };
  bend.center = (CrPoint){ camera.m[2], camera.m[5] };
  if (bend.optics == CR_OPTICS_FISHEYE)
    cr_distortion_widen (&bend.lens, corner_radius (&bend, in));
  return bend;
}

static bool
is_distorted (const CrBend *bend)
{
  const CrDistortion *lens = &bend->lens;
  bool distorts = bend->projection != CR_OUTPUT_FLAT ||
      bend->optics != CR_OPTICS_PINHOLE || lens->p1 != 0 || lens->p2 != 0;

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
cr_bend_apply (const CrBend *bend, CrPoint point)
{
  return cr_bend_project (bend,
      cr_homography_apply (&bend->to_ray, (CrRay){ point.x, point.y, 1 }),
      bend->projection, bend->optics, false);
}

bool
cr_bend_place (const CrBend *bend, CrRay ray, CrPoint *point)
{
  const CrHomography back = cr_homography_invert (bend->to_ray);

  if (bend->projection != CR_OUTPUT_FLAT) {
    const CrHomography unturn = cr_homography_invert (bend->turn);
    const CrPoint at = cr_curved_point (
        bend->projection, cr_homography_apply (&unturn, ray), false);

    ray = (CrRay){ at.x, at.y, 1 };
  }
  ray = cr_homography_apply (&back, ray);
  *point = (CrPoint){ ray.x / ray.z, ray.y / ray.z };
  return ray.z > 0;
}

bool
cr_bend_undo (const CrBend *bend, CrPoint point, CrRay *ray)
{
  const CrPoint at = { (point.x - bend->center.x) / bend->focal.x,
    (point.y - bend->center.y) / bend->focal.y };
  bool seen;

  if (bend->optics == CR_OPTICS_SPHERE) {
    *ray = cr_curved_ray (CR_OUTPUT_EQUIRECT, at.x, at.y, false).ray;
    return true;
  }
  seen = cr_distortion_undo (&bend->lens, at, ray);
  if (is_stacked (bend)) {
    CrHomography back = cr_homography_invert (bend->between);
    CrRay ideal = cr_homography_apply (&back, *ray);
    double z = fmax (ideal.z, CR_NOISE);

    seen &= cr_distortion_undo (
                &bend->manual, (CrPoint){ ideal.x / z, ideal.y / z }, ray) &&
        ideal.z > 0;
  }
  return seen;
}
