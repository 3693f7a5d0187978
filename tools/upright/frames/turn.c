/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "frames/turn.h"

#include "properties.h"

#include <math.h>

/* Each takes (x, y) to (ax + cy, bx + dy), as a display matrix does. */
static const struct
{
  gint a, b, c, d;
  guint orientation;
} turns[] = {
  [GST_VIDEO_ORIENTATION_IDENTITY] = { 1, 0, 0, 1, 1 },
  [GST_VIDEO_ORIENTATION_90R] = { 0, 1, -1, 0, 6 },
  [GST_VIDEO_ORIENTATION_180] = { -1, 0, 0, -1, 3 },
  [GST_VIDEO_ORIENTATION_90L] = { 0, -1, 1, 0, 8 },
  [GST_VIDEO_ORIENTATION_HORIZ] = { -1, 0, 0, 1, 2 },
  [GST_VIDEO_ORIENTATION_VERT] = { 1, 0, 0, -1, 4 },
  [GST_VIDEO_ORIENTATION_UL_LR] = { 0, 1, 1, 0, 5 },
  [GST_VIDEO_ORIENTATION_UR_LL] = { 0, -1, -1, 0, 7 },
};

Turn
turn_of_orientation (guint orientation)
{
  for (Turn turn = 0; turn < G_N_ELEMENTS (turns); turn++) {
    if (turns[turn].orientation == orientation)
      return turn;
  }
  return TURN_NONE;
}

guint
turn_to_orientation (Turn turn)
{
  return turns[turn].orientation;
}

/* By where the two axes end up. */
static Turn
find_turn (gdouble a, gdouble b, gdouble c, gdouble d)
{
  /* Players ignore a matrix that shows nothing. */
  if (hypot (a, b) == 0 || hypot (c, d) == 0)
    return TURN_NONE;
  for (Turn turn = 0; turn < G_N_ELEMENTS (turns); turn++) {
    gdouble across = (a * turns[turn].a + b * turns[turn].b) / hypot (a, b);
    gdouble down = (c * turns[turn].c + d * turns[turn].d) / hypot (c, d);

    if (MIN (across, down) > cos (G_PI / 360))
      return turn;
  }
  return TURN_OTHER;
}

Turn
turn_of_matrix (const gint32 matrix[9])
{
  return find_turn (matrix[0], matrix[1], matrix[3], matrix[4]);
}

gboolean
turn_swaps_axes (Turn turn)
{
  return turn < G_N_ELEMENTS (turns) && turns[turn].a == 0;
}

void
turn_point (Turn turn, gdouble *x, gdouble *y)
{
  gdouble across = *x - 0.5, down = *y - 0.5;

  *x = 0.5 + turns[turn].a * across + turns[turn].c * down;
  *y = 0.5 + turns[turn].b * across + turns[turn].d * down;
}

static Turn
combine (Turn first, Turn second)
{
  gint a = turns[second].a, b = turns[second].b, c = turns[second].c,
       d = turns[second].d;

  return find_turn (a * turns[first].a + c * turns[first].b,
      b * turns[first].a + d * turns[first].b,
      a * turns[first].c + c * turns[first].d,
      b * turns[first].c + d * turns[first].d);
}

/* A property that is not listed counts as a change, so a new one is safe. */
static gboolean
only_turns (GstElement *cudarotate, const gchar *const *ignored)
{
  static const gchar *const harmless[] = { "name", "video-direction", "method",
    "flip", "angle", "canvas", "interpolation", "antialias", "border",
    "background", "backend", "cuda-device-id", "n-threads", "source-peak",
    "mode", "lookahead", NULL };
  g_autoptr (GstElement) plain = gst_object_ref_sink (
      gst_element_factory_create (gst_element_get_factory (cudarotate), NULL));
  guint count;
  g_autofree GParamSpec **all =
      g_object_class_list_properties (G_OBJECT_GET_CLASS (plain), &count);

  /* A cudastabilize changes the picture unless it has no margin. */
  if (g_object_class_find_property (G_OBJECT_GET_CLASS (plain), "margin"))
    g_object_set (plain, "margin", 0.0, NULL);
  for (guint i = 0; i < count; i++) {
    g_auto (GValue) given = G_VALUE_INIT;
    g_auto (GValue) usual = G_VALUE_INIT;

    if (!(all[i]->flags & G_PARAM_WRITABLE) ||
        g_strv_contains (harmless, all[i]->name) ||
        g_strv_contains (ignored, all[i]->name))
      continue;
    g_object_get_property (G_OBJECT (cudarotate), all[i]->name, &given);
    g_object_get_property (G_OBJECT (plain), all[i]->name, &usual);
    if (g_param_values_cmp (all[i], &given, &usual) != 0)
      return FALSE;
  }
  return TRUE;
}

static Turn
find_whole_turn (GstElement *cudarotate, const gchar *const *ignored)
{
  static const Turn flips[] = { TURN_NONE, GST_VIDEO_ORIENTATION_HORIZ,
    GST_VIDEO_ORIENTATION_VERT };
  g_autofree gchar *canvas = tool_get_property (cudarotate, "canvas");
  Turn direction;
  guint flip;
  gdouble angle;

  g_object_get (cudarotate, "video-direction", &direction, "flip", &flip,
      "angle", &angle, NULL);
  if (direction >= G_N_ELEMENTS (turns))
    direction = TURN_NONE;
  if (fmod (angle, g_str_equal (canvas, "expand") ? 90 : 180) != 0 ||
      !only_turns (cudarotate, ignored))
    return TURN_OTHER;
  /* The first four turns are in the order of their angles. */
  return combine (combine (direction, flips[flip]),
      (Turn) ((gint) fmod (angle, 360) / 90 & 3));
}

Turn
turn_of_element (GstElement *cudarotate)
{
  return find_whole_turn (cudarotate, (const gchar *const[]){ NULL });
}

Turn
turn_besides_view (GstElement *cudarotate)
{
  static const gchar *const view[] = { "input-projection", "input-fov",
    "lens-file", "lens-k1", "lens-k2", "mount-pitch", "yaw", "pitch", "roll",
    "output-projection", "output-fov", NULL };

  return find_whole_turn (cudarotate, view);
}
