/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* What the elements should give, in float64, written from the manual. It shares
 * no code with kernels/. */
#pragma once

#include "picture.h"

/* The properties, by their nicks. */
typedef struct
{
  GstVideoOrientationMethod direction;
  const gchar *flip, *canvas, *interpolation, *border;
  gdouble angle, center_x, center_y;
  guint32 background;
} Recipe;

#define RECIPE(...) \
  ((Recipe){ .flip = "none", \
      .canvas = "keep", \
      .interpolation = "bilinear", \
      .border = "color", \
      .center_x = 0.5, \
      .center_y = 0.5, \
      .background = 0xff000000, \
      __VA_ARGS__ })

Recipe random_recipe (void);

/* As they would stand in a launch line. */
gchar *recipe_properties (const Recipe *recipe);

gboolean direction_swaps (GstVideoOrientationMethod direction);

Picture *oracle_turn (const Picture *in, GstVideoOrientationMethod direction);

/* Where a point of the output lies in the input, in continuous coordinates. */
void oracle_map (const Recipe *recipe, const GstVideoInfo *in,
    const GstVideoInfo *out, gdouble *x, gdouble *y);

/* NaN marks what has no one right value: samples on the picture's soft edge,
 * ties of nearest, and colour under nearly clear alpha. The output may have
 * other subsampling than the input. */
Picture *oracle_warp (
    const Picture *in, const Recipe *recipe, const GstVideoInfo *out);
