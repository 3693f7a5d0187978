/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "views.h"

#include <string.h>

CrLens
make_lens (LensKind kind)
{
  static const CrLens lenses[N_LENSES] = {
    [LENS_BARREL] = { CR_LENS_PINHOLE, 1280, 720,
        { 900, 0, 650, 0, 905, 350, 0, 0, 1 },
        { -0.27, 0.09, 0.002, -0.001, -0.008 } },
    [LENS_RATIONAL] = { CR_LENS_PINHOLE, 1920, 1080,
        { 1000, 0, 950, 0, 1000, 545, 0, 0, 1 },
        { 0.5, 0.05, 0.0005, 0.0003, 0.001, 0.85, 0.15, 0.008 } },
    [LENS_RECTIFIED] = { CR_LENS_PINHOLE, 640, 360,
        { 600, 0, 315, 0, 600, 185, 0, 0, 1 }, { 0.12, -0.03, -0.01, 0.015 } },
    [LENS_ACTION] = { CR_LENS_FISHEYE, 3840, 2160,
        { 1750, 0, 1925, 0, 1750, 1090, 0, 0, 1 },
        { 0.04, 0.035, -0.03, 0.012 } },
    [LENS_CIRCULAR] = { CR_LENS_FISHEYE, 1920, 1080,
        { 520, 0, 960, 0, 520, 540, 0, 0, 1 }, { -0.02, 0.001 } },
  };
  CrLens lens = lenses[kind];

  memcpy (lens.projection, lens.camera, sizeof lens.camera);
  lens.rectification[0] = lens.rectification[4] = lens.rectification[8] = 1;
  if (kind == LENS_RECTIFIED) {
    lens.rectification[0] = lens.rectification[8] = cos (0.05);
    lens.rectification[2] = sin (0.05);
    lens.rectification[6] = -sin (0.05);
    lens.projection[0] = lens.projection[4] = 620;
    lens.projection[2] = 300;
  }
  return lens;
}

gdouble
draw (gdouble low, gdouble high)
{
  return g_test_rand_double_range (low, high);
}

CrView
draw_bent_view (void)
{
  CrView view = CR_VIEW_INIT;

  view.orientation = g_test_rand_int_range (0, 8);
  view.lens = make_lens (g_test_rand_int_range (0, N_LENSES));
  if (view.lens.model == CR_LENS_NONE || draw (0, 1) < 0.25) {
    view.lens_k1 = draw (-0.3, 0.3);
    view.lens_k2 = draw (-0.05, 0.05);
  }
  if (g_test_rand_bit ()) {
    view.yaw = draw (-25, 25);
    view.pitch = draw (-20, 20);
  }
  if (draw (0, 1) < 0.3) {
    for (int i = 0; i < 4; i++) {
      view.corners[i].x += draw (-0.15, 0.15);
      view.corners[i].y += draw (-0.15, 0.15);
    }
  }
  return view;
}

void
draw_crop_and_angle (CrView *view, CrSize in)
{
  int most = MIN (in.width, in.height) / 3 + 1;

  if (g_test_rand_bit ()) {
    view->crop_left = g_test_rand_int_range (0, most);
    view->crop_right = g_test_rand_int_range (0, most);
    view->crop_top = g_test_rand_int_range (0, most);
    view->crop_bottom = g_test_rand_int_range (0, most);
  }
  view->angle =
      g_test_rand_bit () ? draw (-180, 180) : 90 * g_test_rand_int_range (0, 4);
}

CrSize
draw_output (const CrView *view, CrSize in)
{
  if (cr_view_scales (view) && g_test_rand_bit ())
    return (CrSize){ g_test_rand_int_range (300, 1921),
      g_test_rand_int_range (300, 1081), 1 };
  return cr_view_natural_size (view, in, false);
}

CrPoint
to_input (const CrMap *map, gdouble x, gdouble y)
{
  CrPoint point = { x, y };

  g_assert_true (cr_map_to_input (map, &point));
  return point;
}

CrPoint
to_output (const CrMap *map, gdouble x, gdouble y)
{
  CrPoint point = { x, y };

  g_assert_true (cr_map_to_output (map, &point));
  return point;
}

gboolean
shows_input (const CrMap *map, CrPoint point, gdouble slack)
{
  CrRect window = map->window;

  return cr_map_to_input (map, &point) && point.x >= window.x - slack &&
      point.y >= window.y - slack &&
      point.x <= window.x + window.width + slack &&
      point.y <= window.y + window.height + slack;
}
