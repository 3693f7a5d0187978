/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "geometry/canvas.h"

/* A size that need not be whole. */
typedef struct
{
  double width, height, aspect;
} Extent;

/* Where the output's size follows the picture, an angle of whole quarter turns
 * acts as an orientation. Returns their number, or else -1. */
static int
followed_quarters (const CrView *view)
{
  int quarters = cr_whole_quarters (view->angle);

  return view->canvas == CR_CANVAS_EXPAND ||
          (view->canvas == CR_CANVAS_CROP && quarters % 2 == 0)
      ? quarters
      : -1;
}

/* The view's orientation, with any whole turns that its canvas follows. */
static uint32_t
whole_orientation (const CrView *view)
{
  static const uint32_t turns[4] = {
    0,
    CR_TRANSPOSE | CR_FLIP_Y,
    CR_FLIP_X | CR_FLIP_Y,
    CR_TRANSPOSE | CR_FLIP_X,
  };
  int quarters = followed_quarters (view);

  return cr_orientation_then (view->orientation, turns[CR_MAX (quarters, 0)]);
}

/* Whether the canvas takes its size from the turned picture. */
static bool
follows_picture (const CrView *view)
{
  return view->canvas == CR_CANVAS_EXPAND || view->canvas == CR_CANVAS_CROP;
}

/* Whether the angle alone can change the natural size. */
static bool
angle_resizes (const CrView *view)
{
  return follows_picture (view) && followed_quarters (view) < 0;
}

static CrPoint
remaining_turn (const CrView *view)
{
  return cr_direction (followed_quarters (view) < 0 ? view->angle : 0);
}

static CrPoint
sides_of (CrBounds bounds)
{
  return (
      CrPoint){ bounds.end.x - bounds.start.x, bounds.end.y - bounds.start.y };
}

static Extent
upright_extent (const CrView *view, CrBounds bounds, double aspect)
{
  CrPoint sides = sides_of (bounds);

  return whole_orientation (view) & CR_TRANSPOSE
      ? (Extent){ sides.y, sides.x, 1 / aspect }
      : (Extent){ sides.x, sides.y, aspect };
}

/* The bounding box of a turned frame on screen, in pixel heights. */
static CrPoint
turned_bounds (Extent size, CrPoint turn)
{
  double width = size.width * size.aspect;

  return (CrPoint){ width * fabs (turn.x) + size.height * fabs (turn.y),
    width * fabs (turn.y) + size.height * fabs (turn.x) };
}

/* The largest scale at which `inner`, turned, lies within `outer`. */
static double
scale_to_fit (Extent inner, CrPoint turn, Extent outer)
{
  CrPoint bounds = turned_bounds (inner, turn);

  return fmin (outer.width * outer.aspect / bounds.x, outer.height / bounds.y);
}

/* What canvas=crop leaves, before rounding. */
static Extent
level_part (Extent size, CrPoint turn)
{
  double scale = scale_to_fit (size, turn, size);

  return (Extent){ size.width * scale, size.height * scale, size.aspect };
}

static int
round_side_up (double side, int step)
{
  return (int) fmax (ceil (fmin (side, 1e9) / step - CR_NOISE), 1) * step;
}

static int
round_side_down (double side, int step)
{
  return (int) fmax (floor (side / step + CR_NOISE), 1) * step;
}

static CrSize
size_around (const CrView *view, const CrContent *content, bool even)
{
  Extent kept =
      upright_extent (view, cr_bounds_of_rect (content->kept), content->aspect);
  Extent placed = upright_extent (view, content->placed, content->aspect);
  CrSize size = { (int) kept.width, (int) kept.height, kept.aspect };
  CrPoint turn = remaining_turn (view);
  int step = even ? 2 : 1;

  /* What is lossless, such as a square's quarter turn, keeps an odd size. */
  if (view->canvas == CR_CANVAS_EXPAND &&
      (angle_resizes (view) || placed.width != kept.width ||
          placed.height != kept.height)) {
    CrPoint bounds = turned_bounds (placed, turn);

    size.width = round_side_up (bounds.x / size.aspect, step);
    size.height = round_side_up (bounds.y, step);
  } else if (view->canvas == CR_CANVAS_CROP) {
    Extent part = level_part (placed, turn);

    if (part.width < kept.width) {
      size.width = round_side_down (part.width, step);
      size.height = round_side_down (part.height, step);
    }
  }
  return size;
}

CrSize
cr_view_natural_size (const CrView *view, CrSize in, bool even)
{
  CrView sized = *view;
  CrContent content;

  /* A batch asks for each of its items. */
  if (cr_view_keeps_size (view))
    return cr_view_swaps_axes (view)
        ? (CrSize){ in.height, in.width, 1 / in.aspect }
        : in;

  /* Neither a pan nor a canvas that scales changes the size, and both would
   * cost the tracing of a bent outline. */
  sized.pan_x = sized.pan_y = 0;
  if (!follows_picture (view))
    sized.canvas = CR_CANVAS_KEEP;
  content = cr_content_new (&sized, in, in);
  return size_around (&sized, &content, even);
}

static bool
is_natural (const CrView *view, CrSize in, CrSize out, bool even)
{
  const CrSize natural = cr_view_natural_size (view, in, even);

  return natural.width == out.width && natural.height == out.height &&
      fabs (natural.aspect - out.aspect) < CR_NOISE * out.aspect;
}

CrSize
cr_corrected_frame (const CrView *view, CrSize in, CrSize out)
{
  if (!cr_view_projects (view) || is_natural (view, in, out, false) ||
      is_natural (view, in, out, true))
    return in;
  return cr_view_swaps_axes (view)
      ? (CrSize){ out.height, out.width, 1 / out.aspect }
      : out;
}

void
cr_view_settle_canvas (CrView *view, CrSize in, CrSize out)
{
  if (view->canvas == CR_CANVAS_AUTO)
    view->canvas = cr_view_scales (view) || is_natural (view, in, out, false)
        ? CR_CANVAS_KEEP
        : CR_CANVAS_FIT;
}

bool
cr_view_swaps_axes (const CrView *view)
{
  return whole_orientation (view) & CR_TRANSPOSE;
}

bool
cr_view_keeps_size (const CrView *view)
{
  return !cr_view_crops (view) && !angle_resizes (view) &&
      !(follows_picture (view) && cr_view_bends (view) &&
          !cr_view_projects (view));
}

/* How much of the picture one output pixel height covers, in the picture's
 * pixel heights, along the output's x and y.
 */
static CrPoint
choose_shrink (CrCanvas canvas, Extent picture, CrPoint turn, Extent out)
{
  CrPoint bounds = turned_bounds (picture, turn);
  double shrink = 1;

  if (canvas == CR_CANVAS_STRETCH)
    return (
        CrPoint){ bounds.x / (out.width * out.aspect), bounds.y / out.height };
  if (canvas == CR_CANVAS_FIT)
    shrink = 1 / scale_to_fit (picture, turn, out);
  else if (canvas == CR_CANVAS_FILL)
    shrink = scale_to_fit (out, turn, picture);
  else if (canvas == CR_CANVAS_CROP_FIT)
    shrink =
        1 / scale_to_fit (level_part (picture, turn), cr_direction (0), out);
  return (CrPoint){ shrink, shrink };
}

static CrAffine
turn_and_scale (
    const CrView *view, const CrContent *content, CrPoint shrink, Extent out)
{
  Extent picture = upright_extent (view, content->placed, content->aspect);
  CrPoint turn = remaining_turn (view), pivot = { 0.5, 0.5 }, moved;
  CrAffine map = { { turn.x * shrink.x * out.aspect / picture.aspect,
      turn.y * shrink.y / picture.aspect, 0, -turn.y * shrink.x * out.aspect,
      turn.x * shrink.y, 0 } };

  if (view->canvas == CR_CANVAS_KEEP || view->canvas == CR_CANVAS_AUTO)
    pivot = (CrPoint){ view->center_x, view->center_y };
  moved = cr_affine_apply (&map, pivot.x * out.width, pivot.y * out.height);
  map.m[2] = pivot.x * picture.width - moved.x;
  map.m[5] = pivot.y * picture.height - moved.y;
  return map;
}

/* From the upright picture to the corrected frame. */
static CrAffine
orient (CrAffine upright, uint32_t orientation, CrBounds bounds)
{
  CrPoint sides = sides_of (bounds);
  CrAffine map;

  for (int axis = 0; axis < 2; axis++) {
    int from = orientation & CR_TRANSPOSE ? 1 - axis : axis;
    bool flip = orientation & (axis ? CR_FLIP_Y : CR_FLIP_X);

    for (int i = 0; i < 3; i++)
      map.m[3 * axis + i] = upright.m[3 * from + i] * (flip ? -1 : 1);
    map.m[3 * axis + 2] += (axis ? bounds.start.y : bounds.start.x) +
        (flip ? (axis ? sides.y : sides.x) : 0);
  }
  return map;
}

/* How far a view of half-size `half` about `center` can move either way, along
 * x and y at once and within `room`, without more of it leaving `bounds`. */
static CrPoint
limit_room (CrPoint room, CrPoint center, CrPoint half, const CrAffine *map,
    CrBounds bounds)
{
  CrPoint at = cr_affine_apply (map, center.x, center.y), rate[2];
  double slack[2] = { fmin (at.x - bounds.start.x, bounds.end.x - at.x),
    fmin (at.y - bounds.start.y, bounds.end.y - at.y) };
  double share = 1;

  for (int i = 0; i < 2; i++) {
    rate[i] = (CrPoint){ fabs (map->m[3 * i]), fabs (map->m[3 * i + 1]) };
    slack[i] = fmax (slack[i] - rate[i].x * half.x - rate[i].y * half.y, 0);
    if (rate[i].x > 0)
      room.x = fmin (room.x, slack[i] / rate[i].x);
    if (rate[i].y > 0)
      room.y = fmin (room.y, slack[i] / rate[i].y);
  }
  for (int i = 0; i < 2; i++) {
    double needed = rate[i].x * room.x + rate[i].y * room.y;

    if (needed > slack[i])
      share = fmin (share, slack[i] / needed);
  }
  return (CrPoint){ room.x * share, room.y * share };
}

/* From the output to the output as it would be without zoom and pan. */
static CrAffine
zoom_and_pan (const CrView *view, const CrContent *content,
    const CrCanvasMap *whole, Extent out)
{
  CrPoint center = { out.width / 2, out.height / 2 };
  CrPoint half = { center.x / view->zoom, center.y / view->zoom };
  CrPoint room = { fmax (center.x - half.x, 0), fmax (center.y - half.y, 0) };

  if (!content->solid)
    room = (CrPoint){ 0, 0 };
  else if (view->canvas == CR_CANVAS_CROP_FIT)
    room = limit_room (room, center, half, &CR_IDENTITY, whole->frame);
  else
    room = limit_room (
        view->canvas == CR_CANVAS_FILL ? (CrPoint){ INFINITY, INFINITY } : room,
        center, half, &whole->affine, content->inner);
  return (
      CrAffine){ { 1 / view->zoom, 0, center.x - half.x + view->pan_x * room.x,
      0, 1 / view->zoom, center.y - half.y + view->pan_y * room.y } };
}

static CrBounds
between_bars (Extent level, CrPoint shrink, Extent out)
{
  CrPoint bars = {
    (out.width - level.width * level.aspect / (shrink.x * out.aspect)) / 2,
    (out.height - level.height / shrink.y) / 2
  };

  return (CrBounds){ bars, { out.width - bars.x, out.height - bars.y } };
}

CrCanvasMap
cr_canvas_map (const CrView *view, const CrContent *content, CrSize size)
{
  Extent out = { size.width, size.height, size.aspect };
  Extent picture = upright_extent (view, content->placed, content->aspect);
  CrPoint turn = remaining_turn (view);
  CrPoint shrink = choose_shrink (view->canvas, picture, turn, out);
  CrCanvasMap canvas = {
    .affine = orient (turn_and_scale (view, content, shrink, out),
        whole_orientation (view), content->placed),
    .scaled_down = fmax (shrink.x * out.aspect / picture.aspect, shrink.y) >
        view->zoom * (1 + CR_NOISE),
  };

  if (view->canvas == CR_CANVAS_CROP_FIT)
    canvas.frame = between_bars (level_part (picture, turn), shrink, out);
  if (view->zoom != 1 || view->pan_x != 0 || view->pan_y != 0) {
    CrAffine unzoom = zoom_and_pan (view, content, &canvas, out);
    CrAffine zoom = cr_affine_invert (&unzoom);

    canvas.affine = cr_affine_then (unzoom, canvas.affine);
    canvas.frame = cr_affine_bounds (&zoom, canvas.frame);
  }
  return canvas;
}
