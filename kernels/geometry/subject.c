/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "geometry/subject.h"

#include "geometry/outline.h"

/* Rays near 90 degrees land ever farther out. Canvases that lose nothing stop
 * at this many times the frame's size. */
#define MAX_REACH 8.0

static CrBox
frame_of (CrSize in)
{
  return (CrBox){ { 0, 0 }, { in.width, in.height } };
}

static CrBox
reach_of (const CrView *view, CrSize in)
{
  double longest =
      hypot (in.width * in.aspect, in.height) / fmin (in.aspect, 1);
  double times = view->canvas == CR_CANVAS_EXPAND
      ? CR_CLAMP (CR_MAX_SIDE / longest, 1, MAX_REACH)
      : MAX_REACH;
  CrPoint more = { in.width * (times - 1) / 2, in.height * (times - 1) / 2 };

  return (
      CrBox){ { -more.x, -more.y }, { in.width + more.x, in.height + more.y } };
}

static CrBox
crop_of (const CrView *view, CrSize in)
{
  CrAffine stored = cr_orientation_map (view->orientation, frame_of (in).end);
  bool swap = view->orientation & CR_TRANSPOSE;

  return cr_affine_bounds (&stored,
      (CrBox){ { view->crop_left, view->crop_top },
          { (swap ? in.height : in.width) - view->crop_right,
              (swap ? in.width : in.height) - view->crop_bottom } });
}

static CrBox
find_region (const CrSubject *subject, CrSize in, CrRect region)
{
  CrBox box = cr_box_clip (cr_box_of_rect (region), frame_of (in));
  CrOutline outline;

  if (!subject->bends || cr_box_is_empty (box))
    return cr_box_clip (box, subject->limit);
  cr_outline_trace (&outline, &subject->bend, box, subject->limit);
  return cr_outline_bounds (&outline);
}

static CrRect
round_outward (CrBox box)
{
  int x = (int) floor (box.start.x + 1e-6),
      y = (int) floor (box.start.y + 1e-6);
  int right = (int) ceil (box.end.x - 1e-6),
      bottom = (int) ceil (box.end.y - 1e-6);

  return (CrRect){ x, y, CR_MAX (right - x, 1), CR_MAX (bottom - y, 1) };
}

static void
measure_bent (CrSubject *subject, const CrView *view, CrSize in)
{
  CrCanvas canvas = view->canvas;
  bool hides_background = canvas == CR_CANVAS_CROP ||
      canvas == CR_CANVAS_FILL || canvas == CR_CANVAS_CROP_FIT;
  /* Corners are there to be stretched over the output. */
  bool loses_nothing = !subject->cropped &&
      (canvas == CR_CANVAS_EXPAND || canvas == CR_CANVAS_FIT ||
          (canvas == CR_CANVAS_STRETCH && !cr_view_has_corners (view)));
  bool pans = view->pan_x != 0 || view->pan_y != 0;
  CrOutline outline;

  if (!hides_background && !loses_nothing && !pans)
    return;
  cr_outline_trace (&outline, &subject->bend, frame_of (in),
      loses_nothing ? reach_of (view, in) : subject->inner);

  if (loses_nothing && !cr_box_is_empty (cr_outline_bounds (&outline)))
    subject->placed = subject->inner = cr_outline_bounds (&outline);
  subject->solid = (hides_background || pans) &&
      cr_outline_inscribe (&outline, &subject->inner);
  if (hides_background)
    subject->placed = subject->inner;
}

CR_INLINE void
keep (CrSubject *subject, const CrView *view, CrSize in, CrBox kept)
{
  subject->empty = !subject->valid || cr_box_is_empty (kept);
  subject->bent = subject->bends && !subject->empty;
  subject->kept = subject->empty ? (CrRect){ 0, 0, in.width, in.height }
                                 : round_outward (kept);
  subject->placed = subject->inner = cr_box_of_rect (subject->kept);
  subject->solid = !subject->bent;
  if (subject->bent)
    measure_bent (subject, view, in);
}

CrSubject
cr_subject_new (const CrView *view, CrSize in)
{
  CrSubject subject = { .aspect = in.aspect,
    .valid = cr_view_check (view, in, NULL) == CR_VIEW_GOOD };

  subject.cropped = cr_view_crops (view);
  subject.limit = subject.cropped ? crop_of (view, in) : reach_of (view, in);
  subject.bends = subject.valid && cr_view_bends (view);
  if (subject.bends)
    subject.bend = cr_bend_new (view, in);
  keep (&subject, view, in, crop_of (view, in));
  return subject;
}

void
cr_subject_narrow (
    CrSubject *subject, const CrView *view, CrSize in, CrRect region)
{
  subject->cropped = true;
  keep (subject, view, in, find_region (subject, in, region));
}
