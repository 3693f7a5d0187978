/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* A scene's verticals all aim at one vanishing point. This finds the point that
 * most lines aim at, and trusts it only if they leave no real alternative. */
#include "verticals.h"

#include <math.h>

#define DEGREE (G_PI / 180)

/* The search covers 25 degrees of tilt, and about 30 of looking up or down. */
#define LEAN_STEP (0.25 * DEGREE)
#define LEAN_STEPS 100
#define CONVERGENCE_STEP 0.01
#define CONVERGENCE_STEPS 60

/* A line that misses by this many standard deviations is no vertical. */
#define REACH 3.5

/* An answer needs support, and a lead over every other; a clean line as tall as
 * the picture is worth about 3. The most lean is inside the search's, so that
 * an answer has met rivals on both sides. */
#define LEAST_SUPPORT 2.5
#define RIVAL_DISTANCE (2 * DEGREE)
#define LEAST_LEAD 0.6
#define MOST_DOUBT (0.45 * DEGREE)
#define MOST_LEAN (22 * DEGREE)

/* A second family of lines may have this share of the support. None of its
 * lines counts for more than this length, since one long rail is no family. */
#define MOST_SECOND_SHARE 0.27
#define LONGEST_MEMBER 0.2

typedef struct
{
  gdouble lean; /* of a vertical through the centre */
  gdouble convergence; /* 1 over the point's distance below the centre */
} Point;

/* How far a line turns away from the point, as a fraction of its reach. */
static gdouble
miss (const Line *line, Point point)
{
  gdouble lean = atan2 (sin (point.lean) - point.convergence * line->x,
      cos (point.lean) - point.convergence * line->y);

  return (line->lean - lean) / (REACH * line->doubt);
}

/* Tukey's biweight. */
static gdouble
agreement (gdouble miss)
{
  return fabs (miss) < 1 ? (1 - miss * miss) * (1 - miss * miss) : 0;
}

/* Agreeing is worth more the less likely it is by chance. */
static gdouble
worth (const Line *line)
{
  return line->length * MAX (0, log (20 * DEGREE / (REACH * line->doubt)));
}

/* The best support for this lean, and the convergence that gives it. */
static gdouble
best_support (const GArray *lines, Point *point)
{
  gdouble votes[2 * CONVERGENCE_STEPS + 1] = { 0 };
  gint best = CONVERGENCE_STEPS;

  for (guint i = 0; i < lines->len; i++) {
    const Line *line = &g_array_index (lines, Line, i);
    gdouble weight = worth (line), across = sin (point->lean),
            down = cos (point->lean), s = sin (line->lean),
            c = cos (line->lean), reach = REACH * line->doubt;

    for (gint step = 0; step < (gint) G_N_ELEMENTS (votes); step++) {
      gdouble convergence = (step - CONVERGENCE_STEPS) * CONVERGENCE_STEP,
              dx = across - convergence * line->x,
              dy = down - convergence * line->y;

      /* The tangent of a small miss stands in for it, to save time. */
      votes[step] +=
          weight * agreement ((s * dy - c * dx) / ((s * dx + c * dy) * reach));
    }
  }
  for (gint step = 0; step < (gint) G_N_ELEMENTS (votes); step++)
    if (votes[step] > votes[best])
      best = step;
  point->convergence = (best - CONVERGENCE_STEPS) * CONVERGENCE_STEP;
  return votes[best];
}

/* One step of reweighted least squares. Returns the doubt left in the lean. */
static gdouble
refine (const GArray *lines, Point *point)
{
  /* A camera looks about level: that keeps lines in one column solvable. */
  const gdouble prior = 1 / (0.25 * 0.25), nudge = 1e-6;
  gdouble ll = 1e-9, lc = 0, cc = prior, l = 0, c = -prior * point->convergence;
  gdouble determinant;

  for (guint i = 0; i < lines->len; i++) {
    const Line *line = &g_array_index (lines, Line, i);
    Point leaning = { point->lean + nudge, point->convergence },
          converging = { point->lean, point->convergence + nudge };
    gdouble off = miss (line, *point), weight = agreement (off) * REACH * REACH,
            by_lean = (off - miss (line, leaning)) / nudge,
            by_convergence = (off - miss (line, converging)) / nudge;

    ll += weight * by_lean * by_lean;
    lc += weight * by_lean * by_convergence;
    cc += weight * by_convergence * by_convergence;
    l += weight * by_lean * off;
    c += weight * by_convergence * off;
  }
  determinant = ll * cc - lc * lc;
  point->lean += (cc * l - lc * c) / determinant;
  point->convergence += (ll * c - lc * l) / determinant;
  return sqrt (cc / determinant);
}

/* Gives each lean's support, and returns the best. */
static gdouble
search (const GArray *lines, gdouble *supports, Point *best)
{
  gdouble support = 0;

  *best = (Point){ 0, 0 };
  for (gint step = -LEAN_STEPS; step <= LEAN_STEPS; step++) {
    Point point = { step * LEAN_STEP, 0 };

    supports[step + LEAN_STEPS] = best_support (lines, &point);
    if (supports[step + LEAN_STEPS] > support) {
      support = supports[step + LEAN_STEPS];
      *best = point;
    }
  }
  return support;
}

/* Struts and slanting walls are parallel too, and may outweigh the verticals.
 * Then the lines that miss the point agree on another among themselves. */
static gboolean
has_second_family (const GArray *lines, Point point, gdouble support)
{
  g_autoptr (GArray) rest = g_array_new (FALSE, FALSE, sizeof (Line));
  gdouble supports[2 * LEAN_STEPS + 1];
  Point second;

  for (guint i = 0; i < lines->len; i++) {
    Line line = g_array_index (lines, Line, i);

    line.length = MIN (line.length, LONGEST_MEMBER);
    if (agreement (miss (&line, point)) == 0)
      g_array_append_val (rest, line);
  }
  return search (rest, supports, &second) > MOST_SECOND_SHARE * support;
}

gboolean
verticals_find_angle (const GreyPicture *picture, gdouble *degrees)
{
  g_autoptr (GArray) lines = lines_find (picture);
  gdouble supports[2 * LEAN_STEPS + 1], rival = 0, doubt = 0;
  Point best;
  gdouble support = search (lines, supports, &best);

  for (gint round = 0; round < 10; round++)
    doubt = refine (lines, &best);

  for (gint step = -LEAN_STEPS; step <= LEAN_STEPS; step++)
    if (fabs (step * LEAN_STEP - best.lean) > RIVAL_DISTANCE)
      rival = MAX (rival, supports[step + LEAN_STEPS]);

  *degrees = best.lean / DEGREE;
  return support > LEAST_SUPPORT && support - rival > LEAST_LEAD &&
      doubt < MOST_DOUBT && fabs (best.lean) < MOST_LEAN &&
      !has_second_family (lines, best, support);
}
