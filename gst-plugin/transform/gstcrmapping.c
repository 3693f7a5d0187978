/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "gstcrmapping.h"

#include <math.h>

/* Keeps rounding noise from growing a box by a pixel. */
#define NOISE 1e-6

static CrPoint
within_picture (const GstCrMapping *mapping, CrPoint point)
{
  return (CrPoint){ point.x - mapping->origin.x, point.y - mapping->origin.y };
}

/* 1 for a point of the second eye, or else 0. */
static gint
find_eye (CrPoint step, CrPoint point)
{
  return (step.x > 0 && point.x >= step.x) || (step.y > 0 && point.y >= step.y);
}

static CrPoint
shift (CrPoint point, CrPoint step, gint times)
{
  return (CrPoint){ point.x + times * step.x, point.y + times * step.y };
}

static gboolean
is_usable (const GstCrMapping *mapping, const CrPoint *point)
{
  return mapping->out.width > 0 && isfinite (point->x) && isfinite (point->y);
}

gboolean
gst_cr_mapping_to_input (const GstCrMapping *mapping, CrPoint *point)
{
  const gint eye = find_eye (mapping->out_step, *point);

  *point = shift (*point, mapping->out_step, -eye);
  if (!is_usable (mapping, point) || !cr_map_to_input (&mapping->map, point))
    return FALSE;
  *point = shift (shift (*point, mapping->in_step, eye), mapping->origin, 1);
  return TRUE;
}

gboolean
gst_cr_mapping_to_output (const GstCrMapping *mapping, CrPoint *point)
{
  const gint eye =
      find_eye (mapping->in_step, within_picture (mapping, *point));

  *point = shift (within_picture (mapping, *point), mapping->in_step, -eye);
  if (!is_usable (mapping, point) || !cr_map_to_output (&mapping->map, point))
    return FALSE;
  *point = shift (*point, mapping->out_step, eye);
  return TRUE;
}

/* A point or a line has no area that could show, so its ends are mapped
 * instead. */
static gboolean
move_ends (const GstCrMapping *mapping, CrBounds *box)
{
  CrPoint a = box->start, b = box->end;

  if (!cr_map_to_output (&mapping->map, &a) ||
      !cr_map_to_output (&mapping->map, &b))
    return FALSE;
  *box = (CrBounds){ { fmax (fmin (a.x, b.x), 0), fmax (fmin (a.y, b.y), 0) },
    { fmin (fmax (a.x, b.x), mapping->out.width),
        fmin (fmax (a.y, b.y), mapping->out.height) } };
  return box->start.x <= box->end.x && box->start.y <= box->end.y;
}

gboolean
gst_cr_mapping_move_box (
    const GstCrMapping *mapping, CrBounds box, CrRect *moved)
{
  const CrPoint start = within_picture (mapping, box.start),
                end = within_picture (mapping, box.end);
  const gint eye = find_eye (mapping->in_step,
      (CrPoint){ (start.x + end.x) / 2, (start.y + end.y) / 2 });

  box = (CrBounds){ shift (start, mapping->in_step, -eye),
    shift (end, mapping->in_step, -eye) };
  if (cr_bounds_is_empty (box)
          ? !move_ends (mapping, &box)
          : !cr_map_bounds_to_output (&mapping->map, mapping->out, &box))
    return FALSE;
  box = (CrBounds){ shift (box.start, mapping->out_step, eye),
    shift (box.end, mapping->out_step, eye) };
  moved->x = (gint) floor (box.start.x + NOISE);
  moved->y = (gint) floor (box.start.y + NOISE);
  moved->width = (gint) ceil (box.end.x - NOISE) - moved->x;
  moved->height = (gint) ceil (box.end.y - NOISE) - moved->y;
  return TRUE;
}

gboolean
gst_cr_mapping_is_affine (const GstCrMapping *mapping)
{
  return !mapping->map.bent && mapping->in_step.x == 0 &&
      mapping->in_step.y == 0;
}

CrAffine
gst_cr_map_matrix (const CrMap *map, CrPoint origin)
{
  CrAffine matrix = map->affine;

  matrix.m[2] += origin.x;
  matrix.m[5] += origin.y;
  return matrix;
}

CrAffine
gst_cr_mapping_matrix (const GstCrMapping *mapping)
{
  return gst_cr_map_matrix (&mapping->map, mapping->origin);
}

gboolean
gst_cr_mapping_is_identity (const GstCrMapping *mapping)
{
  CrAffine matrix = gst_cr_mapping_matrix (mapping);
  const gdouble *m = matrix.m;

  return !mapping->map.bent && m[0] == 1 && m[1] == 0 && m[2] == 0 &&
      m[3] == 0 && m[4] == 1 && m[5] == 0 &&
      mapping->in_step.x == mapping->out_step.x &&
      mapping->in_step.y == mapping->out_step.y;
}

gboolean
gst_cr_mapping_moves (const GstCrMapping *mapping, const GstVideoInfo *in)
{
  const CrRect *window = &mapping->map.window;
  const gint width = in->width - (gint) mapping->in_step.x,
             height = in->height - (gint) mapping->in_step.y;

  return !gst_cr_mapping_is_identity (mapping) || mapping->out.width != width ||
      mapping->out.height != height || window->width != width ||
      window->height != height;
}

CrBounds
gst_cr_box_of_region (const GstVideoRegionOfInterestMeta *region)
{
  /* Detectors store a start left of or above the frame in these unsigned
   * fields. */
  CrPoint start = { (gint) region->x, (gint) region->y };

  return (CrBounds){ start, { start.x + region->w, start.y + region->h } };
}
