/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Crop, canvas, zoom, pan and regions, where the map is affine. */
#include <string.h>

#include "views.h"

#define EXACT 1e-7
#define CLOCKWISE (CR_TRANSPOSE | CR_FLIP_Y)

static void
assert_window (const CrMap *map, CrRect expected)
{
  g_assert_cmpmem (&map->window, sizeof (CrRect), &expected, sizeof (CrRect));
}

static void
test_crop (void)
{
  CrView view = CR_VIEW_INIT;
  CrSize out;
  CrMap map;

  view.orientation = CLOCKWISE;
  view.crop_left = 11;
  view.crop_right = 20;
  view.crop_top = 301;
  out = cr_view_natural_size (&view, HD, true);
  g_assert_cmpint (out.width, ==, 1049);
  g_assert_cmpint (out.height, ==, 1619);
  g_assert_false (cr_view_keeps_size (&view));
  map = cr_map_new (&view, HD, out);
  assert_window (&map, (CrRect){ 301, 20, 1619, 1049 });
  assert_point (to_input (&map, 0, 0), 301, 1069, EXACT);
  g_assert_true (cr_affine_is_one_to_one (&map.affine));

  /* The angle comes later, so it cuts the same pixels. */
  view.angle = 90;
  view.canvas = CR_CANVAS_EXPAND;
  map = cr_map_new (&view, HD, cr_view_natural_size (&view, HD, true));
  assert_window (&map, (CrRect){ 301, 20, 1619, 1049 });
  assert_point (to_input (&map, 0, 0), 1920, 1069, EXACT);
  g_assert_false (map.shrinks);
}

static void
test_faults (void)
{
  CrView view = CR_VIEW_INIT;
  CrReason why;

  view.crop_left = 1000;
  view.crop_right = 919;
  g_assert_cmpint (cr_view_check (&view, HD, &why), ==, CR_VIEW_GOOD);
  view.orientation = CLOCKWISE;
  g_assert_cmpint (cr_view_check (&view, HD, &why), ==, CR_VIEW_BAD_CROP);
  g_assert_true (strstr (why.text, "919") && strstr (why.text, "1080x1920"));
  view.crop_left = view.crop_right = G_MAXINT;
  g_assert_cmpint (cr_view_check (&view, HD, NULL), ==, CR_VIEW_BAD_CROP);
  g_assert_cmpint (cr_map_new (&view, HD, HD).window.width, ==, 0);

  view = (CrView) CR_VIEW_INIT;
  view.corners[2] = (CrPoint){ 0.25, 0.25 };
  g_assert_cmpint (cr_view_check (&view, HD, &why), ==, CR_VIEW_BAD_CORNERS);
  g_assert_nonnull (strstr (why.text, "(0.25, 0.25)"));
  view.corners[2] = (CrPoint){ 0.5, 0.5 };
  g_assert_false (cr_corners_check (view.corners, NULL));
  view.corners[2] = (CrPoint){ NAN, 1 };
  g_assert_false (cr_corners_check (view.corners, NULL));

  view = (CrView) CR_VIEW_INIT;
  view.lens = make_lens (LENS_BARREL);
  g_assert_cmpint (
      cr_view_check (&view, (CrSize){ 854, 480, 1 }, NULL), ==, CR_VIEW_GOOD);
  g_assert_cmpint (cr_view_check (&view, (CrSize){ 1440, 1080, 4.0 / 3 }, NULL),
      ==, CR_VIEW_GOOD);
  g_assert_cmpint (cr_view_check (&view, (CrSize){ 1920, 1088, 1 }, &why), ==,
      CR_VIEW_BAD_LENS);
  g_assert_true (
      strstr (why.text, "1280x720") && strstr (why.text, "1920x1088"));
}

static void
test_stretch (void)
{
  CrView view = CR_VIEW_INIT;
  CrMap map;

  view.canvas = CR_CANVAS_STRETCH;
  view.angle = 90;
  map = cr_map_new (&view, HD, (CrSize){ 2000, 300, 1 });
  assert_point (to_input (&map, 0, 0), 0, 1080, EXACT);
  assert_point (to_input (&map, 2000, 300), 1920, 0, EXACT);
  g_assert_true (map.shrinks);
  g_assert_false (cr_map_new (&view, HD, (CrSize){ 1080, 2000, 1 }).shrinks);
}

static void
test_crop_fit (void)
{
  CrView view = CR_VIEW_INIT;
  gdouble turn = 5 * G_PI / 180,
          kept = 1080 / (1080 * cos (turn) + 1920 * sin (turn));
  CrPoint top, bottom;
  CrMap map;

  view.orientation = CLOCKWISE;
  view.angle = 5;
  view.canvas = CR_CANVAS_CROP_FIT;
  map = cr_map_new (&view, HD, HD);
  g_assert_true (map.framed);
  assert_point (map.frame_start, 656.25, 0, EXACT);
  assert_point (map.frame_end, 1263.75, 1080, EXACT);
  top = to_input (&map, 960, 0);
  bottom = to_input (&map, 960, 1080);
  g_assert_cmpfloat_with_epsilon (
      hypot (top.x - bottom.x, top.y - bottom.y), 1920 * kept, EXACT);

  view.zoom = 2;
  view.pan_x = view.pan_y = -1;
  map = cr_map_new (&view, HD, HD);
  assert_point (map.frame_start, 352.5, 0, EXACT);
  assert_point (map.frame_end, 1567.5, 2160, EXACT);
}

static void
test_zoom_and_pan (void)
{
  CrView view = CR_VIEW_INIT;
  CrMap map;

  view.pan_x = -1;
  view.pan_y = 0.5;
  map = cr_map_new (&view, HD, HD);
  assert_point (to_input (&map, 0, 0), 0, 0, EXACT);
  view.zoom = 4;
  map = cr_map_new (&view, HD, HD);
  assert_point (to_input (&map, 0, 0), 0, 607.5, EXACT);
  assert_point (to_input (&map, 1920, 1080), 480, 877.5, EXACT);
  view.zoom = 0.5;
  map = cr_map_new (&view, HD, HD);
  assert_point (to_output (&map, 0, 0), 480, 270, EXACT);
  g_assert_true (map.shrinks);

  view.zoom = 1;
  view.pan_x = 1;
  view.canvas = CR_CANVAS_FILL;
  map = cr_map_new (&view, HD, (CrSize){ 600, 1080, 1 });
  assert_point (to_input (&map, 0, 0), 1320, 0, EXACT);
}

static void
test_pan_brings_no_background (void)
{
  for (int round = 0; round < 3000; round++) {
    CrSize in = { g_test_rand_int_range (9, 2000),
      g_test_rand_int_range (9, 2000), g_test_rand_bit () ? 1 : draw (0.5, 2) };
    CrView view = CR_VIEW_INIT;
    CrMap still, panned;
    CrSize out;

    view.orientation = g_test_rand_int_range (0, 8);
    view.canvas = g_test_rand_int_range (0, CR_CANVAS_CROP_FIT + 1);
    view.center_x = draw (0, 1);
    view.zoom = draw (0.5, 4);
    draw_crop_and_angle (&view, in);
    out = draw_output (&view, in);
    still = cr_map_new (&view, in, out);
    view.pan_x = g_test_rand_int_range (-1, 2);
    view.pan_y = g_test_rand_int_range (-1, 2);
    panned = cr_map_new (&view, in, out);

    for (int i = 0; i < 81; i++) {
      int column = i % 9, row = i / 9;
      CrPoint p = { out.width * column / 8.0, out.height * row / 8.0 };
      gboolean barred = still.framed &&
          (p.x < still.frame_start.x || p.x > still.frame_end.x ||
              p.y < still.frame_start.y || p.y > still.frame_end.y);

      if (!barred && shows_input (&still, p, 0))
        g_assert_true (shows_input (&panned, p, 1e-6));
    }
  }
}

static void
test_regions (void)
{
  CrView view = CR_VIEW_INIT;
  CrSize out = { 100, 100, 1 };
  CrMap map;

  view.orientation = CLOCKWISE;
  view.canvas = CR_CANVAS_STRETCH;
  view.crop_top = 50;
  map = cr_map_new_for_region (
      &view, HD, (CrRect){ -10, 1000, 110, G_MAXINT }, out);
  assert_window (&map, (CrRect){ 50, 1000, 50, 80 });
  assert_point (to_input (&map, 0, 0), 50, 1080, EXACT);
  assert_point (to_input (&map, 100, 100), 100, 1000, EXACT);

  map = cr_map_new_for_region (&view, HD, (CrRect){ 0, 0, 50, 50 }, out);
  assert_window (&map, (CrRect){ 0 });
  map = cr_map_new_for_region (&view, HD, (CrRect){ 500, 500, 0, 50 }, out);
  assert_window (&map, (CrRect){ 0 });
}

void
add_framing_tests (void)
{
  g_test_add_func ("/framing/crop", test_crop);
  g_test_add_func ("/framing/faults", test_faults);
  g_test_add_func ("/framing/stretch", test_stretch);
  g_test_add_func ("/framing/crop-fit", test_crop_fit);
  g_test_add_func ("/framing/zoom-and-pan", test_zoom_and_pan);
  g_test_add_func (
      "/framing/pan-brings-no-background", test_pan_brings_no_background);
  g_test_add_func ("/framing/regions", test_regions);
}
