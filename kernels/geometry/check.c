/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* What makes a view impossible, in words for its user. */
#include <math.h>
#include <stdio.h>

#include "geometry/canvas.h"

/* In widths and heights of the frame. It keeps the homography's arithmetic
 * finite. */
#define MAX_CORNER 1000

static bool
is_convex (const CrPoint corners[4])
{
  int clockwise = 0, anticlockwise = 0;

  for (int i = 0; i < 4; i++) {
    CrPoint a = corners[i], b = corners[(i + 1) % 4], c = corners[(i + 2) % 4];
    double turn = (b.x - a.x) * (c.y - b.y) - (b.y - a.y) * (c.x - b.x);

    clockwise += turn > CR_NOISE;
    anticlockwise += turn < -CR_NOISE;
  }
  return clockwise == 4 || anticlockwise == 4;
}

bool
cr_corners_check (const CrPoint corners[4], CrReason *why)
{
  const CrPoint *c = corners;
  const char *fault = is_convex (corners)
      ? NULL
      : "make a folded or flat quadrilateral: give the top left, top right, "
        "bottom right and bottom left, in that order";

  for (int i = 0; i < 4; i++) {
    if (!(fabs (c[i].x) <= MAX_CORNER && fabs (c[i].y) <= MAX_CORNER))
      fault = "are too far out: give fractions of the frame, not pixels";
  }
  if (fault && why)
    snprintf (why->text, sizeof why->text,
        "The corners (%g, %g), (%g, %g), (%g, %g) and (%g, %g) %s", c[0].x,
        c[0].y, c[1].x, c[1].y, c[2].x, c[2].y, c[3].x, c[3].y, fault);
  return !fault;
}

bool
cr_crop_check (const CrView *view, CrSize frame, CrReason *why)
{
  bool swap = view->orientation & CR_TRANSPOSE;
  int width = swap ? frame.height : frame.width,
      height = swap ? frame.width : frame.height;

  if (view->crop_left < width - view->crop_right &&
      view->crop_top < height - view->crop_bottom)
    return true;
  if (why)
    snprintf (why->text, sizeof why->text,
        "crop-left=%d, crop-right=%d, crop-top=%d and crop-bottom=%d leave "
        "nothing of the upright %dx%d picture",
        view->crop_left, view->crop_right, view->crop_top, view->crop_bottom,
        width, height);
  return false;
}

bool
cr_is_camera_matrix (const double m[9])
{
  return m[3] == 0 && m[6] == 0 && m[7] == 0 && m[8] == 1;
}

bool
cr_has_focal_lengths (const double m[9])
{
  return fmin (m[0], m[4]) >= 1e-3 && fmax (m[0], m[4]) <= 1e9;
}

bool
cr_is_rotation (const double m[9])
{
  return fabs (m[0] * (m[4] * m[8] - m[5] * m[7]) -
             m[1] * (m[3] * m[8] - m[5] * m[6]) +
             m[2] * (m[3] * m[7] - m[4] * m[6]) - 1) < 0.1;
}

/* Allows for the rounding of the smaller size, as in 854x480. */
static bool
has_shape (const CrLens *lens, double width, double height)
{
  return fabs (width * lens->height - height * lens->width) <=
      fmax (width + height, (double) lens->width + lens->height) / 2;
}

static bool
check_lens (const CrLens *lens, CrSize in, CrReason *why)
{
  if (lens->model == CR_LENS_NONE || has_shape (lens, in.width, in.height) ||
      has_shape (lens, in.width * in.aspect, in.height) ||
      (lens->squeeze > 0 &&
          has_shape (lens, in.width / lens->squeeze, in.height)))
    return true;
  if (why)
    snprintf (why->text, sizeof why->text,
        "The lens was calibrated at %dx%d, which is another shape than the "
        "input's %dx%d",
        lens->width, lens->height, in.width, in.height);
  return false;
}

static bool
check_projections (const CrView *view, CrReason *why)
{
  const bool is_flat = view->output_projection == CR_OUTPUT_FLAT;
  CrReason unused, *reason = why ? why : &unused;

  if (view->input_projection != CR_INPUT_FLAT &&
      view->lens.model != CR_LENS_NONE)
    snprintf (reason->text, sizeof reason->text,
        "lens-file needs input-projection=flat: the file itself tells how the "
        "lens projects");
  else if (view->input_projection == CR_INPUT_FISHEYE &&
      !(view->input_fov > 0 && view->input_fov <= 360))
    snprintf (reason->text, sizeof reason->text,
        "input-fov=%g is no fisheye's: it must be over 0 and at most 360",
        view->input_fov);
  else if (view->output_fov < 0 ||
      (is_flat ? view->output_fov >= 180 : view->output_fov > 360))
    snprintf (reason->text, sizeof reason->text,
        "output-fov=%g cannot be shown: it must be %s", view->output_fov,
        is_flat ? "from 0 to under 180, or with output-projection=cylinder up "
                  "to 360"
                : "from 0 to 360");
  else
    return true;
  return false;
}

CrViewFault
cr_view_check (const CrView *view, CrSize in, CrReason *why)
{
  if (!check_projections (view, why))
    return CR_VIEW_BAD_PROJECTION;
  if (!check_lens (&view->lens, in, why))
    return CR_VIEW_BAD_LENS;
  if (cr_view_has_corners (view) && !cr_corners_check (view->corners, why))
    return CR_VIEW_BAD_CORNERS;
  return cr_crop_check (view, in, why) ? CR_VIEW_GOOD : CR_VIEW_BAD_CROP;
}

bool
cr_view_check_output (const CrView *view, CrSize in, CrSize out, CrReason *why)
{
  return cr_crop_check (view, cr_corrected_frame (view, in, out), why);
}
