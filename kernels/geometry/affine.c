/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "geometry/affine.h"

#include <math.h>

uint32_t
cr_orientation_then (uint32_t first, uint32_t second)
{
  bool one_flip = !(second & CR_FLIP_X) != !(second & CR_FLIP_Y);

  if ((first & CR_TRANSPOSE) && one_flip)
    second ^= CR_FLIP_X | CR_FLIP_Y;
  return first ^ second;
}

CrAffine
cr_orientation_map (uint32_t orientation, CrPoint sides)
{
  int swap = orientation & CR_TRANSPOSE ? 1 : 0;
  CrAffine map = { { 0 } };

  map.m[swap] = orientation & CR_FLIP_X ? -1 : 1;
  map.m[2] = orientation & CR_FLIP_X ? sides.x : 0;
  map.m[4 - swap] = orientation & CR_FLIP_Y ? -1 : 1;
  map.m[5] = orientation & CR_FLIP_Y ? sides.y : 0;
  return map;
}

int
cr_whole_quarters (double degrees)
{
  if (degrees == 0)
    return 0;
  return fmod (degrees, 90) == 0 ? ((int) fmod (degrees, 360) / 90 + 4) % 4
                                 : -1;
}

CrPoint
cr_direction (double degrees)
{
  static const CrPoint axes[4] = { { 1, 0 }, { 0, 1 }, { -1, 0 }, { 0, -1 } };
  int quarters = cr_whole_quarters (degrees);
  double radians;

  if (quarters >= 0)
    return axes[quarters];
  radians = fmod (degrees, 360) * CR_RADIANS_PER_DEGREE;
  return (CrPoint){ cos (radians), sin (radians) };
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

CrAffine
cr_affine_then (CrAffine first, CrAffine second)
{
  const double *a = first.m, *b = second.m;
  CrPoint origin = cr_affine_apply (&second, a[2], a[5]);

  return (CrAffine){ { b[0] * a[0] + b[1] * a[3], b[0] * a[1] + b[1] * a[4],
      origin.x, b[3] * a[0] + b[4] * a[3], b[3] * a[1] + b[4] * a[4],
      origin.y } };
}

CrBounds
cr_affine_bounds (const CrAffine *affine, CrBounds bounds)
{
  CrBounds image = CR_NO_BOUNDS;

  for (int i = 0; i < 4; i++) {
    CrPoint p = cr_affine_apply (affine, i & 1 ? bounds.end.x : bounds.start.x,
        i & 2 ? bounds.end.y : bounds.start.y);

    cr_bounds_include (&image, p.x, p.y);
  }
  return image;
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
