/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "rays.h"

#include <math.h>

#include "../target.h"

#define RADIANS(degrees) ((degrees) *G_PI / 180)

Look
random_look (const gchar *input)
{
  static const gchar *const outputs[] = { "flat", "cylinder", "equirect" };
  Look look = LOOK (.input = input, .output = random_item (outputs));

  look.input_fov = g_test_rand_double_range (100, 240);
  if (g_test_rand_bit ())
    look.output_fov = g_test_rand_double_range (
        20, g_str_equal (look.output, "flat") ? 140 : 360);
  look.mount_pitch =
      g_test_rand_bit () ? 0 : g_test_rand_double_range (-90, 90);
  look.yaw = g_test_rand_double_range (-180, 180);
  look.pitch = g_test_rand_double_range (-60, 60);
  look.roll = g_test_rand_double_range (-180, 180);
  return look;
}

gchar *
look_properties (const Look *look)
{
  return g_strdup_printf (
      "input-projection=%s input-fov=%.17g output-projection=%s "
      "output-fov=%.17g mount-pitch=%.17g yaw=%.17g pitch=%.17g roll=%.17g",
      look->input, look->input_fov, look->output, look->output_fov,
      look->mount_pitch, look->yaw, look->pitch, look->roll);
}

/* Turns axis `from` towards axis `to`. */
static void
turn (gdouble *from, gdouble *to, gdouble degrees)
{
  const gdouble c = cos (RADIANS (degrees)), s = sin (RADIANS (degrees)),
                a = *from, b = *to;

  *from = a * c - b * s;
  *to = a * s + b * c;
}

gboolean
look_direction (const Look *look, gdouble x, gdouble y, Direction *direction)
{
  const gboolean flat = g_str_equal (look->output, "flat"),
                 cylinder = g_str_equal (look->output, "cylinder");
  const gdouble fov = RADIANS (look->output_fov ? look->output_fov
                        : flat                  ? 90
                                                : 360),
                step = (flat ? 2 * tan (fov / 2) : fov) / look->width,
                u = (x - look->width / 2.0) * step,
                v = (y - look->height / 2.0) * step;
  Direction d = { u, v, 1 };
  gdouble length;

  if (cylinder)
    d = (Direction){ sin (u), v - tan (RADIANS (look->pitch)), cos (u) };
  else if (!flat)
    d = (Direction){ sin (u) * cos (v), sin (v), cos (u) * cos (v) };
  turn (&d.x, &d.y, look->roll);
  turn (&d.y, &d.z, cylinder ? 0 : look->pitch);
  turn (&d.z, &d.x, look->yaw);
  turn (&d.y, &d.z, -look->mount_pitch);
  length = sqrt (d.x * d.x + d.y * d.y + d.z * d.z);
  *direction = (Direction){ d.x / length, d.y / length, d.z / length };
  return flat || cylinder || fabs (v) <= G_PI / 2;
}

static gdouble
fisheye_focal (const Look *look, const GstVideoInfo *in)
{
  return MIN (in->width, in->height) / RADIANS (look->input_fov);
}

void
look_locate (const Look *look, const GstVideoInfo *in, Direction d, gdouble *x,
    gdouble *y)
{
  const gdouble aside = hypot (d.x, d.y);
  const gdouble gain = g_str_equal (look->input, "fisheye")
      ? fisheye_focal (look, in) * atan2 (aside, d.z) / aside
      : d.z > 0 ? hypot (in->width, in->height) / 2 / d.z
                : NAN;

  if (g_str_equal (look->input, "equirect")) {
    *x = (atan2 (d.x, d.z) / (2 * G_PI) + 0.5) * in->width;
    *y = (asin (CLAMP (d.y, -1, 1)) / G_PI + 0.5) * in->height;
  } else {
    *x = in->width / 2.0 + d.x * gain;
    *y = in->height / 2.0 + d.y * gain;
  }
}

Direction
look_source (const Look *look, const GstVideoInfo *in, gdouble x, gdouble y)
{
  const gdouble u = x - in->width / 2.0, v = y - in->height / 2.0,
                longitude = 2 * G_PI * u / in->width,
                latitude = G_PI * v / in->height, radius = hypot (u, v),
                angle = radius / fisheye_focal (look, in);

  if (g_str_equal (look->input, "fisheye"))
    return (Direction){ u / radius * sin (angle), v / radius * sin (angle),
      cos (angle) };
  return (Direction){ sin (longitude) * cos (latitude), sin (latitude),
    cos (longitude) * cos (latitude) };
}
