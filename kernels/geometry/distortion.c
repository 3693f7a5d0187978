/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "geometry/distortion.h"

/* The tangent of the widest ray, 89.94 degrees. */
#define WIDEST 1000.0

/* A widened fisheye stops as far short of straight behind. */
#define WIDEST_ANGLE (CR_PI - 1 / WIDEST)

/* Far beyond any lens; it keeps the polynomials finite. */
#define MAX_COEFFICIENT 1e12

#define FOLD_SEARCH_STEPS 512
#define MAX_ITERATIONS 100
#define CONVERGED 1e-12

static double
distorted_radius (const CrDistortion *lens, double t)
{
  return t * cr_distortion_gain (lens, t * t, lens->fisheye);
}

/* The derivative of distorted_radius, or 0 past a pole. */
static double
slope (const CrDistortion *lens, double t)
{
  const double *a = lens->numerator, *b = lens->denominator, u = t * t;
  double numerator = 1 + u * (a[0] + u * (a[1] + u * (a[2] + u * a[3])));
  double denominator = 1 + u * (b[0] + u * (b[1] + u * b[2]));
  double d_numerator = a[0] + u * (2 * a[1] + u * (3 * a[2] + u * 4 * a[3]));
  double d_denominator = b[0] + u * (2 * b[1] + u * 3 * b[2]);

  if (denominator <= 0)
    return 0;
  return (numerator * denominator +
             2 * u * (d_numerator * denominator - numerator * d_denominator)) /
      (denominator * denominator);
}

static double
find_fold (const CrDistortion *lens, double widest)
{
  double good = 0, bad = 0;

  /* The steps grow with the radius, much as the tangent's do. */
  for (int i = 1; i <= FOLD_SEARCH_STEPS && bad == good; i++) {
    bad = i / (FOLD_SEARCH_STEPS - i + FOLD_SEARCH_STEPS / widest);
    if (slope (lens, bad) > 0)
      good = bad;
  }
  while (bad - good > CONVERGED * bad) {
    double middle = (good + bad) / 2;

    *(slope (lens, middle) > 0 ? &good : &bad) = middle;
  }
  return good;
}

static void
limit_fisheye (CrDistortion *lens, double angle)
{
  lens->limit = angle;
  lens->cone = 1 / tan (angle);
}

CrDistortion
cr_distortion_new (CrLensModel model, const double k[8])
{
  CrDistortion lens;
  double c[8];

  for (int i = 0; i < 8; i++)
    c[i] = CR_CLAMP (k[i], -MAX_COEFFICIENT, MAX_COEFFICIENT);
  if (model == CR_LENS_FISHEYE) {
    lens = (CrDistortion){ .fisheye = true,
      .numerator = { c[0], c[1], c[2], c[3] } };
    limit_fisheye (&lens, find_fold (&lens, atan (WIDEST)));
  } else {
    lens = (CrDistortion){ .numerator = { c[0], c[1], c[4] },
      .denominator = { c[5], c[6], c[7] },
      .p1 = c[2],
      .p2 = c[3] };
    lens.limit = find_fold (&lens, WIDEST);
    lens.cone = 1 / lens.limit;
  }
  return lens;
}

/* Newton's method from `t`, held within a bracket. */
static double
undo_radius (const CrDistortion *lens, double radius, double t)
{
  double low = 0, high = lens->limit;

  if (!(radius < distorted_radius (lens, high)))
    return high;
  for (int i = 0; i < MAX_ITERATIONS; i++) {
    double excess;

    if (!(t >= low && t <= high && t < lens->limit))
      t = (low + high) / 2;
    excess = distorted_radius (lens, t) - radius;
    if (fabs (excess) <= CONVERGED * radius)
      break;
    *(excess > 0 ? &high : &low) = t;
    t -= excess / slope (lens, t);
  }
  return t;
}

void
cr_distortion_widen (CrDistortion *lens, double radius)
{
  if (!lens->fisheye || lens->limit < atan (WIDEST) - CR_NOISE ||
      distorted_radius (lens, lens->limit) >= radius)
    return;
  lens->limit = find_fold (lens, WIDEST_ANGLE);
  limit_fisheye (lens, undo_radius (lens, radius, CR_PI / 2));
}

void
cr_distortion_narrow (CrDistortion *lens)
{
  if (lens->fisheye)
    limit_fisheye (lens, fmin (lens->limit, atan (WIDEST)));
}

bool
cr_distortion_undo (const CrDistortion *lens, CrPoint point, CrRay *ray)
{
  CrPoint shift = { 0, 0 };
  double t = sqrt (point.x * point.x + point.y * point.y);

  /* The tangential terms are small, so each guess at them improves the next. */
  for (int i = 0; i < MAX_ITERATIONS; i++) {
    CrPoint radial = { point.x - shift.x, point.y - shift.y }, last = shift;
    double radius = sqrt (radial.x * radial.x + radial.y * radial.y), scale;

    t = undo_radius (lens, radius, t);
    scale = radius > 0 ? (lens->fisheye ? sin (t) : t) / radius : 0;
    *ray = (CrRay){ radial.x * scale, radial.y * scale,
      lens->fisheye ? cos (t) : 1 };
    shift = cr_distortion_tangential (lens, ray->x, ray->y);
    if (fabs (shift.x - last.x) + fabs (shift.y - last.y) < 100 * CONVERGED)
      return t < lens->limit;
  }
  return false;
}
