/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* What the elements should give, in float64, written from the manual. It shares
 * no code with kernels/. */
#pragma once

#include "picture.h"

/* A calibration, in OpenCV's terms. Matrices go row by row. */
typedef struct
{
  const gchar *path; /* of a file that says the same */
  gboolean fisheye;
  gint width, height;
  gdouble camera[9];
  gdouble distortion[8];
  /* ROS's, or all zeros. */
  gdouble rectification[9], projection[9];
} Lens;

/* The properties, by their nicks. */
typedef struct
{
  GstVideoOrientationMethod direction;
  gboolean tensor; /* the element is cudatensor */
  const gchar *flip, *canvas, *interpolation, *border;
  gdouble angle, center_x, center_y;
  guint32 background;
  gdouble source_peak;
  gboolean aliased; /* antialias=false */
  gint crop[4]; /* left, right, top, bottom */
  gdouble zoom, pan_x, pan_y;
  const Lens *lens;
  gdouble lens_k1, lens_k2, yaw, pitch, corners[8];
} Recipe;

#define RECIPE(...) \
  ((Recipe){ .flip = "none", \
      .canvas = "keep", \
      .interpolation = "bilinear", \
      .border = "color", \
      .center_x = 0.5, \
      .center_y = 0.5, \
      .background = 0xff000000, \
      .zoom = 1, \
      .corners = { 0, 0, 1, 0, 1, 1, 0, 1 }, \
      __VA_ARGS__ })

/* A direction, flip, angle, canvas, filter, border and background. */
Recipe random_recipe (void);

/* Adds an even crop, zoom, pan, and the other canvases and filters. */
void randomize_framing (Recipe *recipe, const GstVideoInfo *in);

/* Adds some of a mild lens, yaw, pitch and corners. */
void randomize_bend (Recipe *recipe);

/* As they would stand in a launch line, but for `lens`. */
gchar *recipe_properties (const Recipe *recipe);

/* Sets every one of them. */
void recipe_apply (const Recipe *recipe, GstElement *element);

gboolean direction_swaps (GstVideoOrientationMethod direction);

Picture *oracle_turn (const Picture *in, GstVideoOrientationMethod direction);

/* Where a point of the output lies in the input, in continuous coordinates; NaN
 * if nowhere. It knows pan only at whole quarter turns, and a bent picture's
 * place only under canvas=keep. */
void oracle_map (const Recipe *recipe, const GstVideoInfo *in,
    const GstVideoInfo *out, gdouble *x, gdouble *y);

/* The output, in any format and unrounded. NaN marks what has no one right
 * value: ties of nearest, colour under nearly clear alpha, and the edge of a
 * bent or translucent picture. */
Picture *oracle_warp (
    const Picture *in, const Recipe *recipe, const GstVideoInfo *out);
