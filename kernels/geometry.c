/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "geometry.h"

#include <math.h>

#define RADIANS_PER_DEGREE 0.017453292519943295

/* Rounding noise, in pixels; far below the 1/256 that filters resolve. */
#define NOISE 1e-9

static const uint32_t quarter_turns[4] = {
  0,
  CR_TRANSPOSE | CR_FLIP_Y,
  CR_FLIP_X | CR_FLIP_Y,
  CR_TRANSPOSE | CR_FLIP_X,
};

uint32_t
cr_orientation_then (uint32_t first, uint32_t second)
{
  bool one_flip = !(second & CR_FLIP_X) != !(second & CR_FLIP_Y);

  if ((first & CR_TRANSPOSE) && one_flip)
    second ^= CR_FLIP_X | CR_FLIP_Y;
  return first ^ second;
}

/* 0 to 3, or -1 between quarter turns. */
static int
whole_quarters (double angle)
{
  return fmod (angle, 90) == 0 ? ((int) fmod (angle, 360) / 90 + 4) % 4 : -1;
}

/* Where the canvas follows the picture, whole turns are orientations. */
static CrView
simplify (const CrView *view)
{
  CrView simple = *view;
  int quarters = whole_quarters (view->angle);

  if (quarters >= 0 &&
      (view->canvas == CR_CANVAS_EXPAND ||
          (view->canvas == CR_CANVAS_CROP && quarters % 2 == 0))) {
    simple.orientation =
        cr_orientation_then (view->orientation, quarter_turns[quarters]);
    simple.angle = 0;
    simple.canvas = CR_CANVAS_KEEP;
  }
  return simple;
}

/* The cosine as x and the sine as y, exact at quarter turns. */
static CrPoint
direction (double angle)
{
  static const CrPoint axes[4] = { { 1, 0 }, { 0, 1 }, { -1, 0 }, { 0, -1 } };
  int quarters = whole_quarters (angle);
  double radians = fmod (angle, 360) * RADIANS_PER_DEGREE;

  return quarters >= 0 ? axes[quarters]
                       : (CrPoint){ cos (radians), sin (radians) };
}

static CrSize
upright_size (uint32_t orientation, CrSize in)
{
  return orientation & CR_TRANSPOSE
      ? (CrSize){ in.height, in.width, 1 / in.aspect }
      : in;
}

/* The bounding box of a turned frame on screen, in pixel heights. */
static CrPoint
turned_bounds (CrSize size, CrPoint turn)
{
  double width = size.width * size.aspect;

  return (CrPoint){ width * fabs (turn.x) + size.height * fabs (turn.y),
    width * fabs (turn.y) + size.height * fabs (turn.x) };
}

/* The largest scale at which `inner`, turned, lies within `outer`. */
static double
scale_to_fit (CrSize inner, CrPoint turn, CrSize outer)
{
  CrPoint bounds = turned_bounds (inner, turn);

  return fmin (outer.width * outer.aspect / bounds.x, outer.height / bounds.y);
}

bool
cr_view_swaps_axes (const CrView *view)
{
  return simplify (view).orientation & CR_TRANSPOSE;
}

bool
cr_view_keeps_size (const CrView *view)
{
  CrCanvas canvas = simplify (view).canvas;

  return canvas != CR_CANVAS_EXPAND && canvas != CR_CANVAS_CROP;
}

bool
cr_view_scales (const CrView *view)
{
  return view->canvas == CR_CANVAS_FIT || view->canvas == CR_CANVAS_FILL;
}

static int
round_side_up (double side, int step)
{
  return (int) fmax (ceil (fmin (side, 1e9) / step - NOISE), 1) * step;
}

static int
round_side_down (double side, int step)
{
  return (int) fmax (floor (side / step + NOISE), 1) * step;
}

CrSize
cr_view_natural_size (const CrView *view, CrSize in, bool even)
{
  CrView simple = simplify (view);
  CrSize size = upright_size (simple.orientation, in);
  CrPoint turn = direction (simple.angle);
  int step = even ? 2 : 1;

  if (simple.canvas == CR_CANVAS_EXPAND) {
    CrPoint bounds = turned_bounds (size, turn);

    size.width = round_side_up (bounds.x / size.aspect, step);
    size.height = round_side_up (bounds.y, step);
  } else if (simple.canvas == CR_CANVAS_CROP) {
    double scale = scale_to_fit (size, turn, size);

    /* A square's quarter turn is lossless and keeps an odd size. */
    if (scale < 1) {
      size.width = round_side_down (size.width * scale, step);
      size.height = round_side_down (size.height * scale, step);
    }
  }
  return size;
}

static CrAffine
orient (CrAffine upright, uint32_t orientation, CrSize in)
{
  const double sides[2] = { in.width, in.height };
  CrAffine map;

  for (int axis = 0; axis < 2; axis++) {
    int from = orientation & CR_TRANSPOSE ? 1 - axis : axis;
    bool flip = orientation & (axis ? CR_FLIP_Y : CR_FLIP_X);

    for (int i = 0; i < 3; i++)
      map.m[3 * axis + i] = upright.m[3 * from + i] * (flip ? -1 : 1);
    map.m[3 * axis + 2] += flip ? sides[axis] : 0;
  }
  return map;
}

CrAffine
cr_view_map (const CrView *view, CrSize in, CrSize out)
{
  CrView simple = simplify (view);
  CrSize upright = upright_size (simple.orientation, in);
  CrPoint turn = direction (simple.angle), pivot = { 0.5, 0.5 }, moved;
  double shrink = 1;
  CrAffine map;

  if (view->canvas == CR_CANVAS_KEEP)
    pivot = (CrPoint){ view->center_x, view->center_y };
  else if (view->canvas == CR_CANVAS_FIT)
    shrink = 1 / scale_to_fit (upright, turn, out);
  else if (view->canvas == CR_CANVAS_FILL)
    shrink = scale_to_fit (out, turn, upright);

  map = (CrAffine){ { turn.x * shrink * out.aspect / upright.aspect,
      turn.y * shrink / upright.aspect, 0, -turn.y * shrink * out.aspect,
      turn.x * shrink, 0 } };
  moved = cr_affine_apply (&map, pivot.x * out.width, pivot.y * out.height);
  map.m[2] = pivot.x * upright.width - moved.x;
  map.m[5] = pivot.y * upright.height - moved.y;
  map = orient (map, simple.orientation, in);

  for (int i = 0; i < 6; i++) {
    double whole = round (map.m[i]);
    bool is_offset = i % 3 == 2;

    if (fabs (map.m[i] - whole) < NOISE && (is_offset || whole != 0))
      map.m[i] = whole;
  }
  return map;
}

CrPoint
cr_affine_apply (const CrAffine *affine, double x, double y)
{
  const double *m = affine->m;

  return (CrPoint){ m[0] * x + m[1] * y + m[2], m[3] * x + m[4] * y + m[5] };
}

CrAffine
cr_affine_invert (const CrAffine *affine)
{
  const double *m = affine->m;
  double det = m[0] * m[4] - m[1] * m[3];

  return (
      CrAffine){ { m[4] / det, -m[1] / det, (m[1] * m[5] - m[4] * m[2]) / det,
      -m[3] / det, m[0] / det, (m[3] * m[2] - m[0] * m[5]) / det } };
}

bool
cr_affine_is_one_to_one (const CrAffine *affine)
{
  const double *m = affine->m;

  for (int i = 0; i < 6; i++) {
    if (m[i] != round (m[i]))
      return false;
  }
  return fabs (m[0]) + fabs (m[1]) == 1 && fabs (m[3]) + fabs (m[4]) == 1;
}

bool
cr_affine_is_orientation (
    const CrAffine *affine, CrSize in, CrSize out, uint32_t *orientation)
{
  CrPoint first = cr_affine_apply (affine, 0, 0);
  CrPoint last = cr_affine_apply (affine, out.width, out.height);

  *orientation = (affine->m[0] == 0 ? CR_TRANSPOSE : 0) |
      (first.x > last.x ? CR_FLIP_X : 0) | (first.y > last.y ? CR_FLIP_Y : 0);
  return cr_affine_is_one_to_one (affine) && fmin (first.x, last.x) == 0 &&
      fmin (first.y, last.y) == 0 && fmax (first.x, last.x) == in.width &&
      fmax (first.y, last.y) == in.height;
}
