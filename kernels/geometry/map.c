/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "geometry/map.h"

#include "geometry/bounds.h"
#include "geometry/canvas.h"

static double
snap (double value)
{
  double whole = rint (value);

  return fabs (value - whole) < CR_NOISE ? whole : value;
}

static void
snap_affine (CrAffine *affine)
{
  CR_UNROLL
  for (int i = 0; i < 6; i++) {
    bool is_offset = i % 3 == 2;

    if (is_offset || fabs (affine->m[i]) >= 0.5)
      affine->m[i] = snap (affine->m[i]);
  }
}

static CrBounds
shown_part (const CrMap *map, CrSize out)
{
  CrBounds all = { { 0, 0 }, { out.width, out.height } };

  return map->framed
      ? cr_bounds_clip (all, (CrBounds){ map->frame_start, map->frame_end })
      : all;
}

static bool
holds (CrBounds outer, CrBounds inner)
{
  return fmax (fmax (outer.start.x - inner.start.x, inner.end.x - outer.end.x),
             fmax (outer.start.y - inner.start.y, inner.end.y - outer.end.y)) <
      1e-6;
}

static void
add_bend (CrMap *map, const CrContent *content, CrSize in, CrSize out)
{
  CrAffine flat;

  map->window = (CrRect){ 0, 0, in.width, in.height };
  map->shrinks = true;

  /* A bend can be affine, as with corners that make a parallelogram. Its crop
   * is no rectangle of the input, so a cropped one stays bent.
   */
  if (!content->cropped && cr_bend_is_affine (&content->bend, &flat)) {
    for (int i = 0; i < 6; i++)
      flat.m[i] = fabs (flat.m[i]) < 1e-13 ? 0 : flat.m[i];
    map->affine = cr_affine_then (map->affine, flat);
    return;
  }
  map->bent = true;
  map->bend = content->bend;
  map->cropped = content->cropped;
  map->crop = cr_bounds_of_rect (content->kept);
  map->covered = content->solid && !content->bend.projects &&
      holds (content->inner,
          cr_affine_bounds (&map->affine, shown_part (map, out)));
}

/* From the steadied content to the corrected frame. */
static CrAffine
steadying_map (const CrSteadying *steadying, const CrContent *content)
{
  const CrPose *pose = &steadying->correction;
  const CrBounds *placed = &content->placed;
  const CrPoint center = { (placed->start.x + placed->end.x) / 2,
    (placed->start.y + placed->end.y) / 2 };
  const double along = (1 - steadying->margin) * cos (pose->angle),
               across = (1 - steadying->margin) * sin (pose->angle);
  CrAffine map = { { along, -across / content->aspect, 0,
      across * content->aspect, along, 0 } };
  const CrPoint moved = cr_affine_apply (&map, center.x, center.y);

  map.m[2] = center.x + pose->x / content->aspect - moved.x;
  map.m[5] = center.y + pose->y - moved.y;
  return map;
}

static void
add_steadying (CrMap *map, const CrSteadying *steadying, CrContent *content)
{
  const CrAffine step = steadying_map (steadying, content);

  if (content->bent) {
    content->bend.to_ray = cr_homography_then (
        cr_homography_of_affine (step), content->bend.to_ray);
    content->solid &= holds (content->inner, content->placed);
  } else {
    map->steadied = true;
    map->unsteadied = map->affine;
    snap_affine (&map->unsteadied);
    map->affine = cr_affine_then (map->affine, step);
  }
}

void
cr_map_fill (CrMap *map, const CrView *view, const CrContent *content,
    CrSize in, CrSize out)
{
  CrCanvasMap canvas = cr_canvas_map (view, content, out);
  const CrBounds *frame = &canvas.frame;
  const double *m = map->affine.m;
  CrContent steadied;

  map->affine = canvas.affine;
  map->window = content->empty ? (CrRect){ 0 } : content->kept;
  map->shrinks = canvas.scaled_down;
  map->bent = map->steadied = false;
  /* A level picture's own edges are already straight bars. */
  map->framed = view->canvas == CR_CANVAS_CROP_FIT &&
      (content->bent || fmod (view->angle, 180) != 0);
  if (map->framed) {
    map->frame_start =
        (CrPoint){ snap (frame->start.x), snap (frame->start.y) };
    map->frame_end = (CrPoint){ snap (frame->end.x), snap (frame->end.y) };
  }
  if (view->steadying.margin > 0 && !content->empty) {
    steadied = *content;
    add_steadying (map, &view->steadying, &steadied);
    content = &steadied;
  }
  if (content->bent)
    add_bend (map, content, in, out);
  snap_affine (&map->affine);
  if (!map->bent && map->shrinks)
    map->shrinks = cr_length (m[0], m[1]) > 1 + CR_NOISE ||
        cr_length (m[3], m[4]) > 1 + CR_NOISE;
}

CrMap
cr_map_new (const CrView *view, CrSize in, CrSize out)
{
  CrContent content =
      cr_content_new (view, in, cr_corrected_frame (view, in, out));
  CrMap map = { 0 };

  cr_map_fill (&map, view, &content, in, out);
  return map;
}

void
cr_map_regions (const CrView *view, CrSize in, const CrRect *regions, int count,
    CrSize out, CrMap *maps)
{
  CrContent content = cr_content_new (view, in, in);

  for (int i = 0; i < count; i++) {
    cr_content_narrow (&content, view, in, regions[i]);
    cr_map_fill (&maps[i], view, &content, in, out);
  }
}

CrMap
cr_map_new_for_region (const CrView *view, CrSize in, CrRect region, CrSize out)
{
  CrMap map = { 0 };

  cr_map_regions (view, in, &region, 1, out, &map);
  return map;
}

static bool
deliver (CrPoint found, CrPoint *point)
{
  if (!isfinite (found.x) || !isfinite (found.y))
    return false;
  *point = found;
  return true;
}

bool
cr_map_to_input (const CrMap *map, CrPoint *point)
{
  CrPoint at = cr_affine_apply (&map->affine, point->x, point->y);

  if (map->bent) {
    CrImagePoint seen = cr_bend_apply (&map->bend, at);

    if (seen.visibility <= 0)
      return false;
    at = (CrPoint){ seen.x, seen.y };
  }
  return deliver (at, point);
}

bool
cr_map_to_output (const CrMap *map, CrPoint *point)
{
  CrAffine inverse = cr_affine_invert (&map->affine);
  CrPoint at = *point;
  CrRay ray;

  if (map->bent &&
      !(cr_bend_undo (&map->bend, at, &ray) &&
          cr_bend_place (&map->bend, ray, &at)))
    return false;
  return deliver (cr_affine_apply (&inverse, at.x, at.y), point);
}

bool
cr_map_bounds_to_output (const CrMap *map, CrSize out, CrBounds *bounds)
{
  CrAffine inverse = cr_affine_invert (&map->affine);
  CrBounds part = cr_bounds_clip (*bounds, cr_bounds_of_rect (map->window));
  CrBounds shown = shown_part (map, out);

  if (map->steadied) {
    const CrAffine back = cr_affine_invert (&map->unsteadied);

    shown = cr_bounds_clip (
        shown, cr_affine_bounds (&back, cr_bounds_of_rect (map->window)));
  }
  if (cr_bounds_is_empty (part))
    return false;
  if (map->bent)
    part = cr_bend_bounds (&map->bend, part,
        map->cropped ? map->crop : cr_affine_bounds (&map->affine, shown),
        &map->affine, shown);
  else
    part = cr_bounds_clip (cr_affine_bounds (&inverse, part), shown);
  if (cr_bounds_is_empty (part))
    return false;
  *bounds = part;
  return true;
}
