/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* An upright edge crosses each row once. So it is traced down the rows, as the
 * peak of the horizontal gradient, and then cut where it bends. */
#include "lines.h"

#include <math.h>

/* Larger pictures are shrunk, so that the lengths below fit every camera. */
#define LONGEST_SIDE 800
#define MARGIN 4
#define FEWEST_ROWS 14
/* In grey levels a pixel: above the steps of a smooth wall. */
#define WEAKEST_EDGE 0.4F
#define WIDEST_BEND 0.8
/* No scene is built, and no lens is ground, truer than this. */
#define LEAST_DOUBT (0.25 * G_PI / 180)

typedef struct
{
  gfloat *at;
  gint width, height;
} Plane;

static Plane
plane_new (gint width, gint height)
{
  return (Plane){ g_new0 (gfloat, (gsize) width * height), width, height };
}

static Plane
shrink (const GreyPicture *picture, gint factor)
{
  Plane plane = plane_new (picture->width / factor, picture->height / factor);

  for (gint y = 0; y < plane.height * factor; y++)
    for (gint x = 0; x < plane.width * factor; x++)
      plane.at[y / factor * plane.width + x / factor] +=
          picture->pixels[(gsize) y * picture->stride + x] /
          (gfloat) (factor * factor);
  return plane;
}

/* Blurs the rows and transposes, so that two calls blur both ways. */
static void
blur_and_transpose (Plane *plane)
{
  static const gfloat weights[] = { 1, 6, 15, 20, 15, 6, 1 };
  Plane result = plane_new (plane->height, plane->width);

  for (gint y = 0; y < plane->height; y++)
    for (gint x = 0; x < plane->width; x++)
      for (gint tap = 0; tap < 7; tap++)
        result.at[x * result.width + y] += weights[tap] / 64 *
            plane->at[y * plane->width +
                CLAMP (x + tap - 3, 0, plane->width - 1)];
  g_free (plane->at);
  *plane = result;
}

/* Holds, where an edge crosses a pixel, the crossing's exact x: negated if the
 * picture darkens there. The rest is 0. */
static Plane
find_crossings (const Plane *plane)
{
  Plane crossings = plane_new (plane->width, plane->height);

  for (gint y = MARGIN; y < plane->height - MARGIN; y++)
    for (gint x = MARGIN; x < plane->width - MARGIN; x++) {
      const gfloat *p = &plane->at[y * plane->width + x];
      gfloat sign = p[1] > p[-1] ? 1 : -1, here = sign * (p[1] - p[-1]),
             left = sign * (p[0] - p[-2]), right = sign * (p[2] - p[0]);

      if (here >= 2 * WEAKEST_EDGE && here > left && here >= right &&
          here > fabsf (p[plane->width] - p[-plane->width]))
        crossings.at[y * plane->width + x] =
            sign * (x + (right - left) / (2 * (2 * here - left - right)));
    }
  return crossings;
}

/* Moves one edge's crossings, from (x, y) down, into xs. Returns how many. */
static gint
trace (Plane *crossings, gint x, gint y, gdouble *xs)
{
  for (gint n = 1;; n++, y++) {
    gfloat *row = &crossings->at[y * crossings->width],
           *below = row + crossings->width, here = row[x];
    gint next = x;

    xs[n - 1] = fabsf (here);
    row[x] = 0;
    for (gint near = x - 1; near <= x + 1; near += 2)
      if (fabsf (below[near] - here) < fabsf (below[next] - here))
        next = near;
    if (fabsf (below[next] - here) > 1.2F)
      return n;
    x = next;
  }
}

/* Fits a line to the crossings of n rows from top, or else lines to parts. */
static void
add_lines (GArray *lines, const gdouble *xs, gint top, gint n)
{
  gdouble middle = (n - 1) / 2.0, spread = n * ((gdouble) n * n - 1) / 12;
  gdouble mean = 0, slope = 0, squares = 0, worst = 0, off_chord = 0;
  gint corner = n / 2;

  if (n < FEWEST_ROWS)
    return;
  for (gint i = 0; i < n; i++) {
    mean += xs[i] / n;
    slope += xs[i] * (i - middle) / spread;
  }
  for (gint i = 0; i < n; i++) {
    gdouble miss = fabs (xs[i] - mean - slope * (i - middle)),
            bulge = fabs (xs[i] - xs[0] - (xs[n - 1] - xs[0]) * i / (n - 1));

    squares += miss * miss;
    worst = MAX (worst, miss);
    if (bulge > off_chord) {
      off_chord = bulge;
      corner = i;
    }
  }

  if (worst > WIDEST_BEND) {
    add_lines (lines, xs, top, corner);
    add_lines (lines, xs + corner + 1, top + corner + 1, n - corner - 1);
  } else {
    /* Blur ties about this many neighbouring rows' errors together. */
    const gdouble tied_rows = 12;
    Line line = { mean, top + middle, n * hypot (1, slope), atan (slope),
      hypot (LEAST_DOUBT, sqrt ((squares / n + 0.01) * tied_rows / spread)) };

    g_array_append_val (lines, line);
  }
}

GArray *
lines_find (const GreyPicture *picture)
{
  gint factor =
      (MAX (picture->width, picture->height) + LONGEST_SIDE - 1) / LONGEST_SIDE;
  gdouble half_diagonal = hypot (picture->width, picture->height) / 2;
  GArray *lines = g_array_new (FALSE, FALSE, sizeof (Line));
  Plane plane = shrink (picture, factor), crossings;
  gdouble xs[LONGEST_SIDE];

  blur_and_transpose (&plane);
  blur_and_transpose (&plane);
  crossings = find_crossings (&plane);
  for (gint y = 0; y < plane.height; y++)
    for (gint x = 0; x < plane.width; x++)
      if (crossings.at[y * plane.width + x] != 0)
        add_lines (lines, xs, y, trace (&crossings, x, y, xs));

  for (guint i = 0; i < lines->len; i++) {
    Line *line = &g_array_index (lines, Line, i);

    line->x = ((line->x + 0.5) * factor - picture->width / 2.0) / half_diagonal;
    line->y =
        ((line->y + 0.5) * factor - picture->height / 2.0) / half_diagonal;
    line->length *= factor / half_diagonal;
  }
  g_free (plane.at);
  g_free (crossings.at);
  return lines;
}
