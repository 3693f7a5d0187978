/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Lenses and perspective, against the formulas taken one step at a time. */
#include "views.h"

/* Only a fisheye sees a ray that points `behind` it. */
static CrPoint
distort (
    CrLensModel model, const gdouble *k, gdouble x, gdouble y, gboolean behind)
{
  gdouble r = hypot (x, y), a = atan (r) - behind * G_PI, gain;

  if (model == CR_LENS_FISHEYE) {
    gain = (a + k[0] * pow (a, 3) + k[1] * pow (a, 5) + k[2] * pow (a, 7) +
               k[3] * pow (a, 9)) /
        r;
    return (CrPoint){ x * gain, y * gain };
  }
  gain = (1 + k[0] * pow (r, 2) + k[1] * pow (r, 4) + k[4] * pow (r, 6)) /
      (1 + k[5] * pow (r, 2) + k[6] * pow (r, 4) + k[7] * pow (r, 6));
  return (CrPoint){ x * gain + 2 * k[2] * x * y + k[3] * (r * r + 2 * x * x),
    y * gain + k[2] * (r * r + 2 * y * y) + 2 * k[3] * x * y };
}

/* The corners' mean, weighted by where the diagonals cross. */
static CrPoint
within_corners (const CrPoint c[4], gdouble u, gdouble v)
{
  gdouble weights[4] = { (1 - u) * (1 - v), u * (1 - v), u * v, (1 - u) * v },
          total = 0;
  CrPoint sum = { 0, 0 };

  for (int i = 0; i < 4; i++) {
    CrPoint a = c[(i + 1) % 4], b = c[(i + 2) % 4], d = c[(i + 3) % 4];
    gdouble weight =
        weights[i] * ((b.x - a.x) * (d.y - a.y) - (b.y - a.y) * (d.x - a.x));

    sum = (CrPoint){ sum.x + weight * c[i].x, sum.y + weight * c[i].y };
    total += weight;
  }
  return (CrPoint){ sum.x / total, sum.y / total };
}

static CrPoint
store (guint32 orientation, CrPoint p, CrPoint sides)
{
  if (orientation & CR_TRANSPOSE)
    p = (CrPoint){ p.y, p.x };
  return (CrPoint){ orientation & CR_FLIP_X ? sides.x - p.x : p.x,
    orientation & CR_FLIP_Y ? sides.y - p.y : p.y };
}

static CrPoint
unstore (guint32 orientation, CrPoint p)
{
  p = store (orientation & ~CR_TRANSPOSE, p, (CrPoint){ 0, 0 });
  return orientation & CR_TRANSPOSE ? (CrPoint){ p.y, p.x } : p;
}

/* For a 1080p input, from fractions of the upright frame. */
static CrPoint
reference (const CrView *view, gdouble u, gdouble v)
{
  const CrLens *lens = &view->lens;
  const gdouble terms[8] = { view->lens_k1, view->lens_k2 },
                *R = lens->rectification;
  gboolean file = lens->model != CR_LENS_NONE, behind;
  gdouble half = hypot (960, 540), s = file ? 1920.0 / lens->width : 0;
  CrPoint f = { file ? lens->projection[0] * s : half,
    file ? lens->projection[4] * s : half };
  CrPoint c = { file ? (lens->projection[2] + 0.5) * s : 960,
    file ? (lens->projection[5] + 0.5) * s : 540 };
  gdouble yaw = view->yaw * G_PI / 180, pitch = view->pitch * G_PI / 180, z;
  CrPoint p = store (view->orientation, within_corners (view->corners, u, v),
      (CrPoint){ 1, 1 });

  p = unstore (view->orientation,
      (CrPoint){ (p.x * 1920 - c.x) / f.x, (p.y * 1080 - c.y) / f.y });
  z = p.y * sin (pitch) + cos (pitch);
  p.y = p.y * cos (pitch) - sin (pitch);
  behind = z * cos (yaw) < p.x * sin (yaw);
  p = (CrPoint){ (p.x * cos (yaw) + z * sin (yaw)) /
        (z * cos (yaw) - p.x * sin (yaw)),
    p.y / (z * cos (yaw) - p.x * sin (yaw)) };
  p = store (view->orientation, p, (CrPoint){ 0, 0 });

  p = distort (CR_LENS_PINHOLE, terms, (p.x * f.x + c.x - 960) / half,
      (p.y * f.y + c.y - 540) / half, FALSE);
  p = (CrPoint){ p.x * half + 960, p.y * half + 540 };
  if (!file)
    return p;

  p = (CrPoint){ (p.x - c.x) / f.x, (p.y - c.y) / f.y };
  z = R[2] * p.x + R[5] * p.y + R[8];
  p = distort (lens->model, lens->distortion,
      (R[0] * p.x + R[3] * p.y + R[6]) / z,
      (R[1] * p.x + R[4] * p.y + R[7]) / z, behind);
  return (CrPoint){ (p.x * lens->camera[0] + lens->camera[2] + 0.5) * s,
    (p.y * lens->camera[4] + lens->camera[5] + 0.5) * s };
}

static void
test_formulas (void)
{
  int compared = 0;

  for (int round = 0; round < 500; round++) {
    CrView view = draw_bent_view ();
    CrSize out = cr_view_natural_size (&view, HD, false);
    CrMap map = cr_map_new (&view, HD, out);

    g_assert_true (map.bent);
    for (int i = 0; i < 40; i++) {
      CrPoint at = { draw (0, out.width), draw (0, out.height) };
      CrPoint expected = reference (&view, at.x / out.width, at.y / out.height),
              back = expected;

      if (!shows_input (&map, at, 0))
        continue;
      assert_point (to_input (&map, at.x, at.y), expected.x, expected.y, 1e-6);
      /* Tangential terms leave a thin ring at the fold without an inverse. */
      if (!cr_map_to_output (&map, &back))
        continue;
      assert_point (
          to_input (&map, back.x, back.y), expected.x, expected.y, 1e-4);
      compared += hypot (back.x - at.x, back.y - at.y) < 1e-3;
    }
  }
  g_assert_cmpint (compared, >, 15000);
}

static void
test_unseen (void)
{
  /* r - r^3 / 2 peaks at the root of 2 / 3. */
  gdouble fold = sqrt (2.0 / 3) * hypot (960, 540), angle = G_PI / 2 + 0.3;
  CrView view = CR_VIEW_INIT;
  CrMap map;

  view.lens_k1 = -0.5;
  map = cr_map_new (&view, HD, HD);
  g_assert_true (cr_map_to_input (&map, &(CrPoint){ 960 + fold - 0.01, 540 }));
  g_assert_false (cr_map_to_input (&map, &(CrPoint){ 960 + fold + 0.01, 540 }));
  g_assert_true (
      cr_map_to_output (&map, &(CrPoint){ 960 + fold * 2 / 3 - 0.01, 540 }));
  g_assert_false (
      cr_map_to_output (&map, &(CrPoint){ 960 + fold * 2 / 3 + 0.01, 540 }));

  view.lens_k1 = 0;
  view.lens = make_lens (LENS_CIRCULAR);
  view.yaw = 90;
  map = cr_map_new (&view, HD, HD);
  /* A fisheye sees past 90 degrees, up to the frame's corners. */
  assert_point (to_input (&map, 960.5 + 520 * tan (0.3), 540.5),
      960.5 + 520 * (angle - 0.02 * pow (angle, 3) + 0.001 * pow (angle, 5)),
      540.5, 0.01);
  g_assert_false (cr_map_to_input (&map, &(CrPoint){ 1900, 540 }));
  g_assert_false (cr_map_to_output (&map, &(CrPoint){ 900, 540 }));
}

static void
test_flat (void)
{
  CrView view = CR_VIEW_INIT;
  guint32 orientation;
  CrMap map;

  view.lens = make_lens (LENS_BARREL);
  for (int i = 0; i < 8; i++)
    view.lens.distortion[i] = 0;
  view.yaw = 360;
  map = cr_map_new (&view, HD, HD);
  g_assert_true (!map.bent &&
      cr_affine_is_orientation (&map.affine, HD, HD, &orientation));

  view.corners[0].x = view.corners[3].x = 0.25;
  map = cr_map_new (&view, HD, HD);
  g_assert_true (!map.bent && map.affine.m[1] == 0 && map.affine.m[3] == 0);
  assert_point (to_input (&map, 0, 1080), 480, 1080, 1e-7);
}

static CrPoint
on_rim (CrPoint start, CrPoint end, int step)
{
  int along = step / 4;
  gdouble u = step & 2 ? step & 1 : along / 64.0,
          v = step & 2 ? along / 64.0 : step & 1;

  return (CrPoint){ start.x + (end.x - start.x) * u,
    start.y + (end.y - start.y) * v };
}

#define RIM_STEPS (4 * 65)

static void
test_no_background (void)
{
  static const CrCanvas canvases[] = { CR_CANVAS_CROP, CR_CANVAS_FILL,
    CR_CANVAS_CROP_FIT };

  for (int round = 0; round < 600; round++) {
    CrView view = draw_bent_view ();
    CrPoint start = { 0, 0 }, end;
    CrSize out;
    CrMap map;

    /* Or a narrow crop may miss the picture. */
    view.yaw /= 2;
    draw_crop_and_angle (&view, HD);
    view.canvas = canvases[round % 3];
    view.zoom = g_test_rand_bit () ? 1 : draw (1, 3);
    view.pan_x = g_test_rand_int_range (-1, 2);
    view.pan_y = g_test_rand_int_range (-1, 2);
    out = draw_output (&view, HD);
    map = cr_map_new (&view, HD, out);
    end = (CrPoint){ out.width, out.height };
    if (map.framed) {
      start =
          (CrPoint){ MAX (map.frame_start.x, 0), MAX (map.frame_start.y, 0) };
      end = (CrPoint){ MIN (map.frame_end.x, end.x),
        MIN (map.frame_end.y, end.y) };
    }
    g_assert_true (map.covered);
    for (int i = 0; i < RIM_STEPS; i++)
      g_assert_true (shows_input (&map, on_rim (start, end, i), 0.25));
  }
}

/* With k1 = 0.2, the corners of the frame come from 0.868830 of the way out. */
static void
test_sizes (void)
{
  CrView view = CR_VIEW_INIT;
  CrSize size;

  view.lens_k1 = 0.2;
  view.canvas = CR_CANVAS_CROP;
  size = cr_view_natural_size (&view, HD, true);
  g_assert_cmpint (size.width, ==, 1668);
  g_assert_cmpint (size.height, ==, 938);
  g_assert_false (cr_view_keeps_size (&view));

  /* With -0.1, from 1.153467. */
  view.lens_k1 = -0.1;
  view.canvas = CR_CANVAS_EXPAND;
  view.angle = 90;
  size = cr_view_natural_size (&view, HD, true);
  g_assert_cmpint (size.width, ==, 1246);
  g_assert_cmpint (size.height, ==, 2216);
}

static void
test_nothing_lost (void)
{
  for (int round = 0; round < 300; round++) {
    CrView view = CR_VIEW_INIT;
    gdouble nearest = INFINITY;
    CrSize out;
    CrMap map;

    view.orientation = g_test_rand_int_range (0, 8);
    view.lens = make_lens (g_test_rand_int_range (LENS_BARREL, LENS_CIRCULAR));
    view.yaw = draw (-5, 5);
    view.angle = g_test_rand_bit () ? 0 : draw (-180, 180);
    view.canvas = round % 2 ? CR_CANVAS_FIT : CR_CANVAS_EXPAND;
    out = draw_output (&view, HD);
    map = cr_map_new (&view, HD, out);
    for (int i = 0; i < RIM_STEPS; i++) {
      CrPoint p = on_rim ((CrPoint){ 0, 0 }, (CrPoint){ 1920, 1080 }, i);

      p = to_output (&map, p.x, p.y);
      nearest = fmin (nearest,
          fmin (fmin (p.x, out.width - p.x), fmin (p.y, out.height - p.y)));
    }
    g_assert_cmpfloat (nearest, >, -0.2);
    g_assert_true (view.angle != 0 || nearest < 1);
  }
}

/* The picture's edge passes the centre on the way. */
static void
test_no_jumps (void)
{
  for (LensKind kind = 0; kind < N_LENSES; kind++) {
    CrView view = CR_VIEW_INIT;
    CrPoint last = { 0, 0 };

    view.lens = make_lens (kind);
    view.canvas = CR_CANVAS_FILL;
    view.angle = 3;
    for (int step = 0; step < 1200; step++) {
      CrPoint now;
      CrMap map;

      view.yaw = step / 20.0 - 5;
      view.zoom = 1.1 + step / 2000.0;
      view.pan_x = view.pan_y = step / 600.0 - 1;
      map = cr_map_new (&view, HD, HD);
      now = to_input (&map, 100, 100);
      g_assert_true (shows_input (&map, (CrPoint){ 1919, 1 }, 0.25));
      if (step > 0)
        assert_point (now, last.x, last.y, 8);
      last = now;
    }
  }
}

static void
test_boxes (void)
{
  CrView view = CR_VIEW_INIT;
  CrBounds box = { { 100, 100 }, { 1820, 400 } }, found = box;
  CrSize item = { 200, 100, 1 };
  CrMap map;

  /* The middle of the top edge moves least, and so lies farthest out. */
  view.lens_k1 = 0.2;
  map = cr_map_new (&view, HD, HD);
  g_assert_true (cr_map_bounds_to_output (&map, HD, &found));
  assert_point (found.start, to_output (&map, 100, 400).x,
      to_output (&map, 960, 100).y, 0.1);
  assert_point (found.end, to_output (&map, 1820, 400).x,
      to_output (&map, 100, 400).y, 0.1);

  view.canvas = CR_CANVAS_STRETCH;
  map =
      cr_map_new_for_region (&view, HD, (CrRect){ 100, 100, 1720, 300 }, item);
  found = box;
  g_assert_true (cr_map_bounds_to_output (&map, item, &found));
  assert_point (found.start, 0, 0, 0.4);
  assert_point (found.end, 200, 100, 0.4);

  view.canvas = CR_CANVAS_KEEP;
  view.yaw = 180;
  map = cr_map_new (&view, HD, HD);
  g_assert_false (cr_map_bounds_to_output (&map, HD, &box));
}

void
add_bent_tests (void)
{
  g_test_add_func ("/bent/formulas", test_formulas);
  g_test_add_func ("/bent/unseen", test_unseen);
  g_test_add_func ("/bent/flat", test_flat);
  g_test_add_func ("/bent/no-background", test_no_background);
  g_test_add_func ("/bent/sizes", test_sizes);
  g_test_add_func ("/bent/nothing-lost", test_nothing_lost);
  g_test_add_func ("/bent/no-jumps", test_no_jumps);
  g_test_add_func ("/bent/boxes", test_boxes);
}
