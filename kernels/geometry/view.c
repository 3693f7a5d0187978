/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "view.h"

#include <math.h>
#include <stdio.h>

static const uint32_t quarter_turns[4] = {
  0,
  CR_TRANSPOSE | CR_FLIP_Y,
  CR_FLIP_X | CR_FLIP_Y,
  CR_TRANSPOSE | CR_FLIP_X,
};

/* Where the canvas follows the picture, whole turns are orientations. */
static CrView
simplify (const CrView *view)
{
  CrView simple = *view;
  int quarters = cr_whole_quarters (view->angle);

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
  return view->canvas >= CR_CANVAS_FIT;
}

static int
round_side_up (double side, int step)
{
  return (int) fmax (ceil (fmin (side, 1e9) / step - CR_NOISE), 1) * step;
}

static int
round_side_down (double side, int step)
{
  return (int) fmax (floor (side / step + CR_NOISE), 1) * step;
}

CrSize
cr_view_natural_size (const CrView *view, CrSize in, bool even)
{
  CrView simple = simplify (view);
  CrSize size = upright_size (simple.orientation, in);
  CrPoint turn = cr_direction (simple.angle);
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
  CrPoint turn = cr_direction (simple.angle), pivot = { 0.5, 0.5 }, moved;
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

    if (fabs (map.m[i] - whole) < CR_NOISE && (is_offset || whole != 0))
      map.m[i] = whole;
  }
  return map;
}
