/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The parts of the model behind oracle.h. */
#pragma once

#include "../oracle.h"

#define IS(field, nick) g_str_equal (recipe->field, nick)

/* Rounding noise, in pixels. */
#define NOISE 1e-6

/* x, then y. */
typedef struct
{
  gdouble v[2];
} Pair;

/* recipe.c */
gboolean recipe_bends (const Recipe *recipe);

/* turn.c: the source of (x, y), where `right` and `bottom` are the source's far
 * ends. */
void undo_direction (GstVideoOrientationMethod direction, gdouble right,
    gdouble bottom, gdouble *x, gdouble *y);

/* map.c */
typedef struct
{
  const Recipe *recipe;
  const GstVideoInfo *in, *out;
  gboolean bent;
  /* From the output to the input; if `bent`, to the upright, uncropped frame.
   */
  Pair origin, across, down;
  Pair start, end; /* of what the crop leaves, in the same terms */
  Pair frame; /* half the sides of crop-fit's rectangle in the output */
  Pair turn_alone; /* the steps along the input's axes, were nothing scaled */
} Map;

Map map_new (
    const Recipe *recipe, const GstVideoInfo *in, const GstVideoInfo *out);
Pair map_affine (const Map *map, Pair point);
Pair map_source (const Map *map, Pair point);

/* From the upright, mirrored frame to a stored one of these sides. */
Pair undo_orientation (const Recipe *recipe, Pair sides, Pair point);

/* lens.c: from the upright, uncropped frame to the input. */
Pair unbend (const Recipe *recipe, const GstVideoInfo *in, Pair point);

/* light.c: R'G'B' runs from 0 to 1, and `peak` is 0 for the default. */
gboolean light_differs (const GstVideoInfo *from, const GstVideoInfo *to);
void convert_light (const GstVideoInfo *from, const GstVideoInfo *to,
    gdouble peak, gdouble rgb[3]);

/* color.c: codes in the order of GstVideoInfo's components. */
void convert_codes (const GstVideoInfo *from, const GstVideoInfo *to,
    gdouble peak, gdouble codes[4]);
gdouble background_code (const GstVideoInfo *info, guint32 argb, gint c);

/* filter.c: how to read one component along one of its axes, in its samples. */
typedef struct
{
  gint first, count; /* the samples that make the picture */
  gdouble stretch;
  gdouble probe; /* it takes the mean of two readings, this far to each side */
  gboolean drops_outside;
} Axis;

typedef struct
{
  const Picture *picture;
  gint c;
  gint lobes; /* 0 for nearest, to 3 for Lanczos */
  gchar border; /* the first letter of clamp, mirror or wrap */
  gboolean by_alpha;
  Axis axis[2];
} Filter;

gdouble filter_at (const Filter *filter, Pair at);

/* warp.c */
gboolean has_same_chroma (const GstVideoInfo *a, const GstVideoInfo *b);
Picture *resample (
    const Picture *in, const Recipe *recipe, const GstVideoInfo *info);
