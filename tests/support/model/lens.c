/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The bent steps, from the output back: corners, yaw and pitch, and the lens,
 * by the equations in OpenCV's manual. */
#include "model.h"

#include <math.h>

typedef struct
{
  gdouble x, y, z;
} Ray;

static const Pair nowhere = { { NAN, NAN } };

/* The homography from the unit square, as a blend of three corners that is
 * weighted so as to reach the fourth. */
static Pair
through_corners (const gdouble *p, Pair point)
{
  gdouble ax = p[2] - p[4], ay = p[3] - p[5], bx = p[6] - p[4],
          by = p[7] - p[5], cx = p[0] - p[4], cy = p[1] - p[5];
  gdouble right = (cx * by - cy * bx) / (ax * by - ay * bx),
          below = (ax * cy - ay * cx) / (ax * by - ay * bx);
  gdouble weights[] = { 1 - point.v[0] - point.v[1], right * point.v[0],
    below * point.v[1] },
          total = weights[0] + weights[1] + weights[2];

  for (gint i = 0; i < 2; i++)
    point.v[i] =
        (weights[0] * p[i] + weights[1] * p[2 + i] + weights[2] * p[6 + i]) /
        total;
  return total > 0 ? point : nowhere;
}

/* A camera matrix, and how much larger the frame is than its pictures. */
typedef struct
{
  const gdouble *m;
  gdouble scale;
} Camera;

static Ray
ray_of (Camera camera, Pair point)
{
  gdouble y = (point.v[1] / camera.scale - 0.5 - camera.m[5]) / camera.m[4];

  return (Ray){ (point.v[0] / camera.scale - 0.5 - camera.m[2]) / camera.m[0],
    y, 1 };
}

static Pair
point_of (Camera camera, gdouble x, gdouble y)
{
  return (Pair){ { (camera.m[0] * x + camera.m[2] + 0.5) * camera.scale,
      (camera.m[4] * y + camera.m[5] + 0.5) * camera.scale } };
}

/* Yaw and pitch are about the upright picture's axes; the ray is the sensor's.
 */
static Ray
turn_view (const Recipe *recipe, Ray ray)
{
  Pair none = { { 0, 0 } },
       right = undo_orientation (recipe, none, (Pair){ { 1, 0 } }),
       down = undo_orientation (recipe, none, (Pair){ { 0, 1 } });
  gdouble yaw = recipe->yaw * G_PI / 180, pitch = recipe->pitch * G_PI / 180;
  gdouble x = ray.x * right.v[0] + ray.y * right.v[1],
          y = ray.x * down.v[0] + ray.y * down.v[1];
  Ray pitched = { x, y * cos (pitch) - ray.z * sin (pitch),
    y * sin (pitch) + ray.z * cos (pitch) };
  gdouble across = pitched.x * cos (yaw) + pitched.z * sin (yaw);

  return (Ray){ across * right.v[0] + pitched.y * down.v[0],
    across * right.v[1] + pitched.y * down.v[1],
    pitched.z * cos (yaw) - pitched.x * sin (yaw) };
}

/* What a radius becomes; for a fisheye, an angle. */
static gdouble
distort_radius (const Lens *lens, gdouble r)
{
  const gdouble *k = lens->distortion;
  gdouble s = r * r;

  if (lens->fisheye)
    return r * (1 + s * (k[0] + s * (k[1] + s * (k[2] + s * k[3]))));
  return r * (1 + s * (k[0] + s * (k[1] + s * k[4]))) /
      (1 + s * (k[5] + s * (k[6] + s * k[7])));
}

static gboolean
has_folded (const Lens *lens, gdouble r)
{
  gdouble reached = distort_radius (lens, r);

  return distort_radius (lens, r + NOISE) < reached ||
      distort_radius (lens, 0.7 * r) > reached ||
      distort_radius (lens, 0.3 * r) > reached;
}

static Pair
photograph (const Lens *lens, gdouble scale, Ray ray)
{
  gdouble depth = lens->fisheye ? 1 : ray.z, x = ray.x / depth,
          y = ray.y / depth, r = hypot (x, y),
          argument = lens->fisheye ? atan2 (r, ray.z) : r,
          gain = r > 0 ? distort_radius (lens, argument) / r : 1;
  gdouble p1 = lens->fisheye ? 0 : lens->distortion[2],
          p2 = lens->fisheye ? 0 : lens->distortion[3];

  if (!(depth > 0) || has_folded (lens, argument))
    return nowhere;
  return point_of ((Camera){ lens->camera, scale },
      x * gain + 2 * p1 * x * y + p2 * (r * r + 2 * x * x),
      y * gain + p1 * (r * r + 2 * y * y) + 2 * p2 * x * y);
}

static Ray
unrectify (const gdouble *r, Ray ray)
{
  if (r[8] == 0)
    return ray;
  return (Ray){ r[0] * ray.x + r[3] * ray.y + r[6] * ray.z,
    r[1] * ray.x + r[4] * ray.y + r[7] * ray.z,
    r[2] * ray.x + r[5] * ray.y + r[8] * ray.z };
}

Pair
unbend (const Recipe *recipe, const GstVideoInfo *in, Pair point)
{
  gboolean swaps = direction_swaps (recipe->direction);
  gdouble focal = hypot (in->width, in->height) / 2;
  Lens by_eye = { .width = in->width,
    .camera = { focal, 0, (in->width - 1) / 2.0, 0, focal,
        (in->height - 1) / 2.0 },
    .distortion = { recipe->lens_k1, recipe->lens_k2 } };
  const Lens *lens = recipe->lens ? recipe->lens : &by_eye;
  Camera corrected = { lens->projection[8] ? lens->projection : lens->camera,
    (gdouble) in->width / lens->width };
  Pair sides = { { in->width, in->height } };
  Ray ray;

  point = through_corners (recipe->corners,
      (Pair){ { point.v[0] / sides.v[swaps], point.v[1] / sides.v[!swaps] } });
  point = undo_orientation (recipe, sides,
      (Pair){ { point.v[0] * sides.v[swaps], point.v[1] * sides.v[!swaps] } });
  ray = turn_view (recipe, ray_of (corrected, point));
  if (recipe->lens && (recipe->lens_k1 != 0 || recipe->lens_k2 != 0)) {
    if (!(ray.z > 0))
      return nowhere;
    /* The terms found by eye correct the picture that the file leaves. */
    point = point_of (corrected, ray.x / ray.z, ray.y / ray.z);
    point =
        photograph (&by_eye, 1, ray_of ((Camera){ by_eye.camera, 1 }, point));
    ray = ray_of (corrected, point);
  }
  return photograph (
      lens, corrected.scale, unrectify (lens->rectification, ray));
}
