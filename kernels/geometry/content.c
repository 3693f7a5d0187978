/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "geometry/content.h"

#include "geometry/bounds.h"
#include "geometry/outline.h"

/* Rays near 90 degrees land ever farther out. Canvases that lose nothing stop
 * at this many times the frame's size. */
#define MAX_REACH 8.0

static CrBounds
frame_of (CrSize in)
{
  return (CrBounds){ { 0, 0 }, { in.width, in.height } };
}

static CrBounds
reach_of (const CrView *view, CrSize in)
{
  double longest =
      hypot (in.width * in.aspect, in.height) / fmin (in.aspect, 1);
  double times = view->canvas == CR_CANVAS_EXPAND
      ? CR_CLAMP (CR_MAX_SIDE / longest, 1, MAX_REACH)
      : MAX_REACH;
  CrPoint more = { in.width * (times - 1) / 2, in.height * (times - 1) / 2 };

  return (CrBounds){ { -more.x, -more.y },
    { in.width + more.x, in.height + more.y } };
}

static CrBounds
crop_of (const CrView *view, CrSize in)
{
  CrAffine stored = cr_orientation_map (view->orientation, frame_of (in).end);
  bool swap = view->orientation & CR_TRANSPOSE;

  return cr_affine_bounds (&stored,
      (CrBounds){ { view->crop_left, view->crop_top },
          { (swap ? in.height : in.width) - view->crop_right,
              (swap ? in.width : in.height) - view->crop_bottom } });
}

static CrBounds
find_region (const CrContent *content, CrSize in, CrRect region)
{
  CrBounds bounds = cr_bounds_clip (cr_bounds_of_rect (region), frame_of (in));

  if (!content->bends || cr_bounds_is_empty (bounds))
    return cr_bounds_clip (bounds, content->limit);
  return cr_bend_bounds (
      &content->bend, bounds, content->limit, &CR_IDENTITY, content->limit);
}

static CrRect
round_outward (CrBounds bounds)
{
  int x = (int) floor (bounds.start.x + 1e-6),
      y = (int) floor (bounds.start.y + 1e-6);
  int right = (int) ceil (bounds.end.x - 1e-6),
      bottom = (int) ceil (bounds.end.y - 1e-6);

  return (CrRect){ x, y, CR_MAX (right - x, 1), CR_MAX (bottom - y, 1) };
}

static void
measure_bent (CrContent *content, const CrView *view, CrSize in)
{
  CrCanvas canvas = view->canvas;
  bool hides_background = canvas == CR_CANVAS_CROP ||
      canvas == CR_CANVAS_FILL || canvas == CR_CANVAS_CROP_FIT;
  /* Corners are there to be stretched over the output. */
  bool loses_nothing = !content->cropped &&
      (canvas == CR_CANVAS_EXPAND || canvas == CR_CANVAS_FIT ||
          (canvas == CR_CANVAS_STRETCH && !cr_view_has_corners (view)));
  bool pans = view->pan_x != 0 || view->pan_y != 0;
  CrOutline outline;

  if (!hides_background && !loses_nothing && !pans)
    return;
  cr_outline_trace (&outline, &content->bend, frame_of (in),
      loses_nothing ? reach_of (view, in) : content->inner);

  if (loses_nothing && !cr_bounds_is_empty (cr_outline_bounds (&outline)))
    content->placed = content->inner = cr_outline_bounds (&outline);
  content->solid = (hides_background || pans) &&
      cr_outline_inscribe (&outline, &content->inner);
  if (hides_background)
    content->placed = content->inner;
}

CR_INLINE void
keep (CrContent *content, const CrView *view, CrSize in, CrBounds kept)
{
  content->empty = !content->valid || cr_bounds_is_empty (kept);
  content->bent = content->bends && !content->empty;
  content->kept = content->empty ? (CrRect){ 0, 0, in.width, in.height }
                                 : round_outward (kept);
  content->placed = content->inner = cr_bounds_of_rect (content->kept);
  content->solid = !content->bent || content->bend.projects;
  if (!content->solid)
    measure_bent (content, view, in);
}

CrContent
cr_content_new (const CrView *view, CrSize in, CrSize frame)
{
  CrContent content = { .aspect = frame.aspect,
    .valid = cr_view_check (view, in, NULL) == CR_VIEW_GOOD &&
        cr_crop_check (view, frame, NULL) };

  content.cropped = cr_view_crops (view) || cr_view_projects (view);
  content.limit = content.cropped ? crop_of (view, frame) : reach_of (view, in);
  content.bends = content.valid && cr_view_bends (view);
  if (content.bends)
    content.bend = cr_bend_new (view, in, frame);
  keep (&content, view, in, crop_of (view, frame));
  return content;
}

void
cr_content_narrow (
    CrContent *content, const CrView *view, CrSize in, CrRect region)
{
  content->cropped = true;
  keep (content, view, in, find_region (content, in, region));
}
