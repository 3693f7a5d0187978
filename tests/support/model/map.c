/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The straight steps, from the output back: pan, zoom, canvas, angle, crop,
 * flip and direction. */
#include "model.h"

#include <math.h>

Pair
undo_orientation (const Recipe *recipe, Pair sides, Pair point)
{
  gboolean swaps = direction_swaps (recipe->direction);

  if (IS (flip, "horizontal"))
    point.v[0] = sides.v[swaps] - point.v[0];
  if (IS (flip, "vertical"))
    point.v[1] = sides.v[!swaps] - point.v[1];
  undo_direction (
      recipe->direction, sides.v[0], sides.v[1], &point.v[0], &point.v[1]);
  return point;
}

/* Lengths are as on screen, in the heights of a pixel. */
typedef struct
{
  const Recipe *recipe;
  gdouble aspect, out_aspect, cos, sin;
  Pair picture, out, scale;
} Placing;

static Pair
turned_bounds (const Placing *placing, Pair size)
{
  gdouble c = fabs (placing->cos), s = fabs (placing->sin);

  return (
      Pair){ { size.v[0] * c + size.v[1] * s, size.v[0] * s + size.v[1] * c } };
}

static gdouble
scale_to_fit (Pair inner, Pair outer)
{
  return MIN (outer.v[0] / inner.v[0], outer.v[1] / inner.v[1]);
}

/* How much of each side canvas=crop keeps. */
static gdouble
crop_share (const Placing *placing)
{
  return scale_to_fit (
      turned_bounds (placing, placing->picture), placing->picture);
}

static Pair
canvas_scale (const Placing *placing)
{
  const Recipe *recipe = placing->recipe;
  Pair bounds = turned_bounds (placing, placing->picture), out = placing->out;
  gdouble scale = 1;

  if (IS (canvas, "stretch"))
    return (Pair){ { out.v[0] / bounds.v[0], out.v[1] / bounds.v[1] } };
  if (IS (canvas, "fit"))
    scale = scale_to_fit (bounds, out);
  if (IS (canvas, "fill"))
    scale = 1 / scale_to_fit (turned_bounds (placing, out), placing->picture);
  if (IS (canvas, "crop-fit"))
    scale = scale_to_fit (placing->picture, out) / crop_share (placing);
  return (Pair){ { scale, scale } };
}

/* From the output's pixels to those of the upright, uncropped frame. */
static Pair
unplace (const Placing *placing, Pair point)
{
  const Recipe *recipe = placing->recipe;
  const gdouble pan[] = { recipe->pan_x, recipe->pan_y };
  Pair pivot = IS (canvas, "keep")
      ? (Pair){ { recipe->center_x, recipe->center_y } }
      : (Pair){ { 0.5, 0.5 } };
  Pair bounds = turned_bounds (placing, placing->picture);
  gdouble from_pivot[2];

  point.v[0] *= placing->out_aspect;
  for (gint i = 0; i < 2; i++) {
    gdouble half = placing->out.v[i] / 2,
            room = MAX (
                bounds.v[i] * placing->scale.v[i] * recipe->zoom / 2 - half, 0),
            unzoomed =
                half + (point.v[i] - half + pan[i] * room) / recipe->zoom;

    from_pivot[i] =
        (unzoomed - pivot.v[i] * placing->out.v[i]) / placing->scale.v[i];
  }
  return (Pair){ { recipe->crop[0] +
          (pivot.v[0] * placing->picture.v[0] + from_pivot[0] * placing->cos +
              from_pivot[1] * placing->sin) /
              placing->aspect,
      recipe->crop[2] + pivot.v[1] * placing->picture.v[1] +
          from_pivot[1] * placing->cos - from_pivot[0] * placing->sin } };
}

static Pair
minus (Pair a, Pair b)
{
  return (Pair){ { a.v[0] - b.v[0], a.v[1] - b.v[1] } };
}

Map
map_new (const Recipe *recipe, const GstVideoInfo *in, const GstVideoInfo *out)
{
  gboolean swaps = direction_swaps (recipe->direction);
  gdouble radians = fmod (recipe->angle, 360) * G_PI / 180,
          aspect = pow ((gdouble) in->par_n / in->par_d, swaps ? -1 : 1),
          out_aspect = (gdouble) out->par_n / out->par_d;
  Pair sides = { { in->width, in->height } };
  Pair points[5] = {
    { { 0, 0 } }, { { 1, 0 } }, { { 0, 1 } },
    { { recipe->crop[0], recipe->crop[2] } },
    { { sides.v[swaps] - recipe->crop[1], sides.v[!swaps] - recipe->crop[3] } }
  };
  Placing placing = { recipe, aspect, out_aspect, cos (radians), sin (radians),
    .picture = minus (points[4], points[3]),
    .out = { { out->width * out_aspect, out->height } } };
  Map map = { recipe, in, out, .bent = recipe_bends (recipe) };

  placing.picture.v[0] *= aspect;
  placing.scale = canvas_scale (&placing);
  for (gint i = 0; i < 3; i++)
    points[i] = unplace (&placing, points[i]);
  for (gint i = 0; i < 5 && !map.bent; i++)
    points[i] = undo_orientation (recipe, sides, points[i]);

  map.origin = points[0];
  map.across = minus (points[1], points[0]);
  map.down = minus (points[2], points[0]);
  for (gint i = 0; i < 2; i++) {
    map.start.v[i] = MIN (points[3].v[i], points[4].v[i]);
    map.end.v[i] = MAX (points[3].v[i], points[4].v[i]);
    map.frame.v[i] = placing.picture.v[i] * crop_share (&placing) *
        placing.scale.v[i] * recipe->zoom / 2 / (i ? 1 : out_aspect);
    map.turn_alone.v[i ^ swaps] =
        hypot (placing.cos, placing.sin * (i ? aspect : 1 / aspect));
  }
  return map;
}

Pair
map_affine (const Map *map, Pair point)
{
  Pair result;

  for (gint i = 0; i < 2; i++)
    result.v[i] = map->origin.v[i] + point.v[0] * map->across.v[i] +
        point.v[1] * map->down.v[i];
  return result;
}

Pair
map_source (const Map *map, Pair point)
{
  point = map_affine (map, point);
  return map->bent ? unbend (map->recipe, map->in, point) : point;
}

void
oracle_map (const Recipe *recipe, const GstVideoInfo *in,
    const GstVideoInfo *out, gdouble *x, gdouble *y)
{
  Map map = map_new (recipe, in, out);
  Pair source = map_source (&map, (Pair){ { *x, *y } });

  *x = source.v[0];
  *y = source.v[1];
}
