/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "correction/corners.h"

#include <math.h>

static gdouble
get_number (const GValue *array, gint index)
{
  g_auto (GValue) number = G_VALUE_INIT;

  g_value_transform (gst_value_array_get_value (array, index),
      g_value_init (&number, G_TYPE_DOUBLE));
  return g_value_get_double (&number);
}

void
corners_get (Correction *correction, Spot corners[N_CORNERS])
{
  g_auto (GValue) array = G_VALUE_INIT;

  g_object_get_property (G_OBJECT (correction), "corners", &array);
  for (gint i = 0; i < N_CORNERS; i++)
    corners[i] =
        (Spot){ get_number (&array, 2 * i), get_number (&array, 2 * i + 1) };
}

static void
corners_set (Correction *correction, const Spot corners[N_CORNERS])
{
  g_auto (GValue) array = G_VALUE_INIT, number = G_VALUE_INIT;

  g_value_init (&array, GST_TYPE_ARRAY);
  g_value_init (&number, G_TYPE_DOUBLE);
  for (gint i = 0; i < 2 * N_CORNERS; i++) {
    gdouble fraction = i % 2 ? corners[i / 2].y : corners[i / 2].x;

    /* Finer than a pixel, and short enough to read in the file. */
    g_value_set_double (&number, round (fraction * 1e5) / 1e5);
    gst_value_array_append_value (&array, &number);
  }
  g_object_set_property (G_OBJECT (correction), "corners", &array);
}

static gboolean
is_convex (const Spot corners[N_CORNERS])
{
  for (gint i = 0; i < N_CORNERS; i++) {
    Spot a = corners[i], b = corners[(i + 1) % N_CORNERS],
         c = corners[(i + 2) % N_CORNERS];

    if ((b.x - a.x) * (c.y - b.y) - (b.y - a.y) * (c.x - b.x) < 0.002)
      return FALSE;
  }
  return TRUE;
}

void
corners_move (Correction *correction, gint corner, Spot by)
{
  Spot corners[N_CORNERS];

  corners_get (correction, corners);
  corners[corner] = (Spot){ CLAMP (corners[corner].x + by.x, 0, 1),
    CLAMP (corners[corner].y + by.y, 0, 1) };
  if (is_convex (corners))
    corners_set (correction, corners);
}

void
corners_turn (Correction *correction)
{
  Spot before[N_CORNERS], after[N_CORNERS];

  corners_get (correction, before);
  for (gint i = 0; i < N_CORNERS; i++)
    after[(i + 1) % N_CORNERS] = (Spot){ 1 - before[i].y, before[i].x };
  corners_set (correction, after);
}

void
corners_mirror (Correction *correction, gboolean is_vertical)
{
  Spot before[N_CORNERS], after[N_CORNERS];

  corners_get (correction, before);
  for (gint i = 0; i < N_CORNERS; i++)
    after[i] = is_vertical ? (Spot){ before[i ^ 3].x, 1 - before[i ^ 3].y }
                           : (Spot){ 1 - before[i ^ 1].x, before[i ^ 1].y };
  corners_set (correction, after);
}
