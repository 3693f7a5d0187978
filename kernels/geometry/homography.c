/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "geometry/homography.h"

CrHomography
cr_homography_of_affine (CrAffine affine)
{
  const double *m = affine.m;

  return (CrHomography){ { m[0], m[1], m[2], m[3], m[4], m[5], 0, 0, 1 } };
}

CrHomography
cr_homography_of_corners (const CrPoint corners[4])
{
  CrPoint a = corners[0], b = corners[1], c = corners[2], d = corners[3];
  CrPoint cb = { b.x - c.x, b.y - c.y }, cd = { d.x - c.x, d.y - c.y };
  CrPoint skew = { a.x - b.x + c.x - d.x, a.y - b.y + c.y - d.y };
  double area = cb.x * cd.y - cb.y * cd.x;
  double g = (skew.x * cd.y - skew.y * cd.x) / area;
  double h = (cb.x * skew.y - cb.y * skew.x) / area;

  return (CrHomography){ { b.x * (g + 1) - a.x, d.x * (h + 1) - a.x, a.x,
      b.y * (g + 1) - a.y, d.y * (h + 1) - a.y, a.y, g, h, 1 } };
}

CrHomography
cr_homography_of_turn (double yaw, double pitch, double roll)
{
  CrPoint y = cr_direction (yaw), p = cr_direction (pitch),
          r = cr_direction (roll);

  return cr_homography_then (
      cr_homography_then (
          (CrHomography){ { r.x, -r.y, 0, r.y, r.x, 0, 0, 0, 1 } },
          (CrHomography){ { 1, 0, 0, 0, p.x, -p.y, 0, p.y, p.x } }),
      (CrHomography){ { y.x, 0, y.y, 0, 1, 0, -y.y, 0, y.x } });
}

CrHomography
cr_homography_then (CrHomography first, CrHomography second)
{
  CrHomography both = { { 0 } };

  for (int i = 0; i < 9; i++) {
    for (int k = 0; k < 3; k++)
      both.m[i] += second.m[i / 3 * 3 + k] * first.m[3 * k + i % 3];
  }
  return both;
}

CrHomography
cr_homography_invert (CrHomography homography)
{
  const double *m = homography.m;
  CrHomography inverse;
  double determinant;

  for (int i = 0; i < 9; i++) {
    int top = (i + 1) % 3 * 3, bottom = (i + 2) % 3 * 3;
    int left = (i / 3 + 1) % 3, right = (i / 3 + 2) % 3;

    inverse.m[i] =
        m[top + left] * m[bottom + right] - m[top + right] * m[bottom + left];
  }
  determinant = m[0] * inverse.m[0] + m[1] * inverse.m[3] + m[2] * inverse.m[6];
  for (int i = 0; i < 9; i++)
    inverse.m[i] /= determinant;
  return inverse;
}

CrHomography
cr_homography_within (CrHomography step, CrHomography back)
{
  return cr_homography_then (
      cr_homography_then (cr_homography_invert (back), step), back);
}
