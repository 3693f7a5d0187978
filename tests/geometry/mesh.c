/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Meshes, against the map that they stand for. */
#include "geometry/mesh/build_mesh.h"
#include "views.h"

typedef struct
{
  CrMap map;
  CrSize out;
  CrGrid grids[CR_MAX_GRIDS];
  CrTables tables;
  CrMesh mesh;
} Built;

typedef struct
{
  CrPoint position;
  gdouble margin; /* the lesser, in pixels */
} Sample;

static void
build (
    Built *built, const CrView *view, CrSize in, CrSize out, bool on_background)
{
  built->map = cr_map_new (view, in, out);
  built->out = out;
  built->grids[0] = (CrGrid){ out.width, out.height, .site_x = 1, .site_y = 1 };
  cr_tables_reset (&built->tables);
  g_assert_true (cr_map_build_mesh (
      &built->map, built->grids, on_background, &built->tables, &built->mesh));
}

static Sample
interpolate (const Built *built, CrPoint at)
{
  const CrMesh *mesh = &built->mesh;
  gdouble x = at.x / (1 << mesh->shift), y = at.y / (1 << mesh->shift),
          inside[2] = { 0, 0 };
  CrPoint sum = { 0, 0 };

  for (int i = 0; i < 4; i++) {
    int column = (int) x + i % 2, row = (int) y + i / 2,
        index = row * mesh->node_columns + column;
    gdouble weight = (1 - fabs (x - column)) * (1 - fabs (y - row));
    CrNode node = CR_TABLE (CrNode, built->tables.bytes, mesh->nodes)[index];
    CrMargins margins =
        CR_TABLE (CrMargins, built->tables.bytes, mesh->margins)[index];

    sum = (CrPoint){ sum.x + weight * node.x / 65536,
      sum.y + weight * node.y / 65536 };
    inside[0] += weight * margins.inside[0] / CR_MARGIN_ONE;
    inside[1] += weight * margins.inside[1] / CR_MARGIN_ONE;
  }
  return (Sample){ sum, MIN (inside[0], inside[1]) };
}

static CrPatch
patch_at (const Built *built, int column, int row)
{
  return CR_TABLE (CrPatch, built->tables.bytes,
      built->mesh.patches)[row * built->mesh.patch_columns + column];
}

static void
check_patch (const Built *built, int column, int row)
{
  const CrMesh *mesh = &built->mesh;
  int cells = 1 << (CR_PATCH_SHIFT - mesh->shift), least = G_MAXINT,
      most[2] = { G_MININT, G_MININT };
  int left = G_MAXINT, top = G_MAXINT, right = G_MININT, bottom = G_MININT;
  CrPatch patch = patch_at (built, column, row);

  for (int i = 0; i < (cells + 1) * (cells + 1); i++) {
    int index = (row * cells + i / (cells + 1)) * mesh->node_columns +
        column * cells + i % (cells + 1);
    CrNode node = CR_TABLE (CrNode, built->tables.bytes, mesh->nodes)[index];
    CrMargins margins =
        CR_TABLE (CrMargins, built->tables.bytes, mesh->margins)[index];

    left = MIN (left, node.x >> 16);
    right = MAX (right, node.x >> 16);
    top = MIN (top, node.y >> 16);
    bottom = MAX (bottom, node.y >> 16);
    for (int kind = 0; kind < 2; kind++) {
      least = MIN (least, margins.inside[kind]);
      most[kind] = MAX (most[kind], margins.inside[kind]);
    }
  }
  g_assert_true (patch.left == left && patch.right == right &&
      patch.top == top && patch.bottom == bottom);
  g_assert_cmpint (
      MAX (MAX (-left, right), MAX (-top, bottom)), <=, CR_MAX_NODE_PIXELS);
  g_assert_cmpint (MAX (right - left, bottom - top), <, 32768);
  g_assert_cmpint (
      patch.region == CR_REGION_INSIDE, ==, least >= CR_MARGIN_ONE);
  g_assert_cmpint (patch.region == CR_REGION_OUTSIDE, ==,
      MIN (most[0], most[1]) <= -CR_MARGIN_ONE);
  g_assert_cmpint (
      MAX (patch.stretch[0], patch.stretch[1]), <=, CR_MAX_STRETCH);
  if (patch.region != CR_REGION_OUTSIDE) {
    g_assert_true (
        right - left < mesh->patch_width && bottom - top < mesh->patch_height);
    g_assert_true (patch.stretch[0] <= mesh->stretch[0] &&
        patch.stretch[1] <= mesh->stretch[1]);
  }
}

static void
check_patches (const Built *built)
{
  for (int i = 0; i < built->mesh.patch_rows * built->mesh.patch_columns; i++)
    check_patch (
        built, i % built->mesh.patch_columns, i / built->mesh.patch_columns);
}

static gdouble
worst_error (const Built *built)
{
  gdouble worst = 0;

  for (int i = 0; i < 4000; i++) {
    CrPoint at = { draw (0, built->out.width), draw (0, built->out.height) };

    if (shows_input (&built->map, at, 0)) {
      CrPoint exact = to_input (&built->map, at.x, at.y),
              found = interpolate (built, at).position;

      worst = fmax (worst, hypot (found.x - exact.x, found.y - exact.y));
    }
  }
  return worst;
}

static void
test_accuracy (void)
{
  int smallest_fails = 0, used[CR_PATCH_SHIFT + 1] = { 0 };
  Built built = { 0 };

  for (int round = 0; round < 200; round++) {
    CrView view = draw_bent_view ();
    gdouble worst;

    view.angle = draw (-10, 10);
    view.zoom = draw (1, 1.5);
    build (&built, &view, HD, cr_view_natural_size (&view, HD, false), true);
    check_patches (&built);
    worst = worst_error (&built);
    used[built.mesh.shift]++;
    if (built.mesh.shift == CR_MIN_CELL_SHIFT)
      smallest_fails += worst > 0.06;
    else
      g_assert_cmpfloat (worst, <=, 0.06);
    /* Else a larger cell would do. */
    if (built.mesh.shift < CR_PATCH_SHIFT)
      g_assert_cmpfloat (worst, >, 0.005);
  }
  g_test_message ("cells of 8, 16 and 32: %d, %d and %d; %d bend too much",
      used[3], used[4], used[5], smallest_fails);
  g_assert_true (used[3] && used[4] && used[5]);
  g_assert_cmpint (smallest_fails, <, 10);
  cr_tables_free (&built.tables);
}

/* A margin of m means that a point a little nearer than m shows the same. */
static void
test_margins (void)
{
  int near_edges = 0;
  Built built = { 0 };

  for (int round = 0; round < 60; round++) {
    CrView view = draw_bent_view ();

    view.angle = draw (-180, 180);
    view.zoom = draw (0.7, 1);
    build (&built, &view, HD, cr_view_natural_size (&view, HD, false), true);
    for (int i = 0; i < 20000; i++) {
      CrPoint at = { draw (0, built.out.width), draw (0, built.out.height) };
      gdouble margin = interpolate (&built, at).margin;
      gboolean inside = shows_input (&built.map, at, 0), crosses = FALSE;

      if (margin > 0.25)
        g_assert_true (inside);
      if (margin < -0.25 && !built.map.bend.lens.fisheye && view.lens_k1 >= 0 &&
          view.lens_k2 >= 0)
        g_assert_false (inside);
      if (margin < 0.5 || margin > 2)
        continue;
      for (int k = 0; k < 16; k++) {
        CrPoint way = { cos (k * G_PI / 8) * margin,
          sin (k * G_PI / 8) * margin };

        g_assert_true (shows_input (
            &built.map, (CrPoint){ at.x + way.x / 2, at.y + way.y / 2 }, 0));
        crosses |= !shows_input (
            &built.map, (CrPoint){ at.x + way.x * 1.5, at.y + way.y * 1.5 }, 0);
      }
      near_edges += crosses ? 1 : -20;
    }
  }
  g_assert_cmpint (near_edges, >, 1000);
  cr_tables_free (&built.tables);
}

/* Near the horizon, positions and their gradients both run away. */
static void
test_horizon (void)
{
  Built built = { 0 };

  for (int round = 0; round < 400; round++) {
    CrSize size = round % 8 < 6 ? (CrSize){ 192, 108, 1 } : HD;
    CrView view = CR_VIEW_INIT;
    int outside = 0;

    view.yaw = draw (55, 100);
    if (round % 2) {
      view.lens = make_lens (LENS_CIRCULAR);
      view.lens_k1 = view.lens_k2 = 0.05;
    }
    build (&built, &view, size, size, true);
    for (int x = 0; x < size.width; x++) {
      CrPoint at = { x, size.height / 2.0 };

      outside = shows_input (&built.map, at, 0) ? 0 : outside + 1;
      if (outside > 10)
        g_assert_cmpfloat (interpolate (&built, at).margin, <, -1);
    }
  }
  cr_tables_free (&built.tables);
}

static void
test_hidden_edges (void)
{
  Built built = { 0 };

  for (int round = 0; round < 60; round++) {
    CrView view = draw_bent_view ();
    CrSize in = { 321, 181, 1 };

    draw_crop_and_angle (&view, in);
    view.canvas = round % 2 ? CR_CANVAS_FILL : CR_CANVAS_CROP;
    if (round < 10) {
      view = (CrView) CR_VIEW_INIT;
      view.lens_k1 = 1e-5;
      in = (CrSize){ 1 + 7 * round, 1 + 4 * round, 1 };
    }
    build (&built, &view, in, draw_output (&view, in), true);
    for (int i = 0; i < built.mesh.patch_rows * built.mesh.patch_columns; i++)
      g_assert_cmpint (patch_at (&built, i, 0).region, ==, CR_REGION_INSIDE);
  }
  cr_tables_free (&built.tables);
}

static void
test_frame_and_crop (void)
{
  CrView view = CR_VIEW_INIT;
  Built built = { 0 };

  view.lens_k1 = 0.2;
  view.orientation = CR_TRANSPOSE;
  view.angle = 5;
  view.canvas = CR_CANVAS_CROP_FIT;
  build (&built, &view, HD, HD, true);
  g_assert_cmpfloat_with_epsilon (
      interpolate (&built, (CrPoint){ 657.5, 0.5 }).margin, 1.25, 0.02);
  g_assert_cmpfloat_with_epsilon (
      interpolate (&built, (CrPoint){ 1264.5, 1079.5 }).margin, -0.75, 0.02);

  /* No border may show what is cropped. */
  view = (CrView) CR_VIEW_INIT;
  view.lens_k1 = -0.1;
  view.crop_left = 920;
  view.canvas = CR_CANVAS_FIT;
  build (&built, &view, HD, HD, false);
  g_assert_cmpfloat_with_epsilon (
      interpolate (&built, (CrPoint){ 450, 0.5 }).margin, -10, 0.02);
  cr_tables_free (&built.tables);
}

static void
test_stretch (void)
{
  CrView view = CR_VIEW_INIT;
  Built built = { 0 };

  view.lens_k1 = 1e-4;
  view.canvas = CR_CANVAS_STRETCH;
  build (&built, &view, HD, (CrSize){ 480, 2000, 1 }, true);
  g_assert_cmpint (
      patch_at (&built, 7, 30).stretch[0], ==, 2 * CR_STRETCH_STEPS);
  g_assert_cmpint (built.mesh.stretch[1], ==, 0);

  view.lens_k1 = 2;
  view.canvas = CR_CANVAS_KEEP;
  view.zoom = 0.2;
  build (&built, &view, UHD, UHD, true);
  g_assert_cmpint (built.mesh.shift, ==, CR_MIN_CELL_SHIFT);
  g_assert_cmpuint (built.tables.capacity, <, 2000000);
  cr_tables_free (&built.tables);
}

static void
test_instruction_sets (void)
{
  CrTables tables = { 0 };
  Built built = { 0 };

  for (int round = 0; round < 40; round++) {
    CrView view = draw_bent_view ();
    CrMesh mesh;

    build (&built, &view, HD, HD, true);
    cr_tables_reset (&tables);
    g_assert_true (
        cr_build_mesh_baseline (&built.map, built.grids, true, &tables, &mesh));
    g_assert_cmpmem (&mesh, sizeof mesh, &built.mesh, sizeof mesh);
    for (int i = 0; i < 2; i++) {
      gsize count = (gsize) mesh.node_columns *
          ((mesh.patch_rows << (CR_PATCH_SHIFT - mesh.shift)) + 1);
      gsize size = count * (i ? sizeof (CrMargins) : sizeof (CrNode)),
            offset = i ? mesh.margins : mesh.nodes;

      g_assert_cmpmem (
          tables.bytes + offset, size, built.tables.bytes + offset, size);
    }
    check_patches (&built);
  }
  cr_tables_free (&tables);
  cr_tables_free (&built.tables);
}

#define PICK(...) \
  (((const gdouble[]){ __VA_ARGS__ })[g_test_rand_int_range ( \
      0, G_N_ELEMENTS (((const gdouble[]){ __VA_ARGS__ })))])

static void
test_extremes (void)
{
  Built built = { 0 };

  for (int round = 0; round < 1500; round++) {
    CrView view = draw_bent_view ();
    gdouble scale = PICK (1, 2, 1024);
    CrSize in = { (int) (16 * scale), (int) (9 * scale),
      PICK (1, 1, G_MAXINT, 1.0 / G_MAXINT) },
           out;

    if (view.lens.model == CR_LENS_NONE)
      in = (CrSize){ (int) PICK (1, 2, 16384), (int) PICK (1, 3, 16384),
        in.aspect };
    view.lens_k1 = PICK (0, 0.1, 1e300, -1e300, -100);
    view.lens_k2 = PICK (0, 0, 1e300, -1e300);
    view.yaw = PICK (1, 90, 180, -89.999, 1e300);
    view.pitch = PICK (0, 0, 90, -180);
    view.zoom = PICK (0.1, 1, 100);
    view.pan_x = PICK (0, 1);
    view.canvas = g_test_rand_int_range (0, CR_CANVAS_CROP_FIT + 1);
    draw_crop_and_angle (&view, in);
    out = cr_view_natural_size (&view, in, g_test_rand_bit ());
    g_assert_true (out.width > 0 && out.height > 0);
    out = (CrSize){ MIN (out.width, 100), MIN (out.height, 70),
      PICK (out.aspect, 1) };

    built.map = cr_map_new (&view, in, out);
    for (int i = 0; i < 6; i++)
      g_assert_true (isfinite (built.map.affine.m[i]));
    if (built.map.bent) {
      build (&built, &view, in, out, g_test_rand_bit ());
      check_patches (&built);
    }
  }
  cr_tables_free (&built.tables);
}

/* No position may overflow, and no tables outgrow the output. */
static void
test_extreme_views (void)
{
  Built built = { 0 };

  for (int round = 0; round < 600; round++) {
    CrView view = CR_VIEW_INIT;
    const CrSize in = { (int) PICK (1, 2, 641, 16384),
      (int) PICK (1, 3, 320, 16384), PICK (1, 1, G_MAXINT, 1.0 / G_MAXINT) },
                 out = { (int) PICK (1, 33, 300), (int) PICK (1, 70),
                   PICK (1, 1, 1e9) };
    CrBounds box = { { 0, 0 }, { in.width * 0.7, in.height * 0.3 } };

    view.orientation = g_test_rand_int_range (0, 8);
    view.input_projection = (CrInputProjection) PICK (0, 1, 2, 2);
    view.output_projection = (CrOutputProjection) PICK (0, 1, 2);
    view.input_fov = PICK (1e-300, 180, 360);
    view.output_fov =
        PICK (1e-300, 90, view.output_projection ? 360 : 179.9999999);
    view.lens_k1 = PICK (0, 0, 1e300, -100);
    view.yaw = PICK (0, 90, 180, 1e300);
    view.pitch = PICK (0, 90, -89.999, 20);
    view.zoom = PICK (0.1, 1, 1, 100);
    view.angle = PICK (0, 0, 30);
    view.corners[0].x = PICK (0, 0, 0.99);
    build (&built, &view, in, out, g_test_rand_bit ());
    g_assert_cmpuint (built.tables.size, <=,
        9 * 1024 * built.mesh.patch_columns * built.mesh.patch_rows);
    if (cr_map_bounds_to_output (&built.map, out, &box))
      g_assert_true (box.start.x >= 0 && box.start.y >= 0 &&
          box.end.x <= out.width && box.end.y <= out.height);
  }
  cr_tables_free (&built.tables);
}

/* Exact patches are slow, so an everyday view must do without them. */
static void
test_seam (void)
{
  const CrSize sphere = { 3840, 1920, 1 };
  CrView view = CR_VIEW_INIT;
  Built built = { 0 };

  view.input_projection = CR_INPUT_EQUIRECT;
  for (int yaw = 120; yaw <= 240; yaw += 30) {
    view.yaw = yaw;
    view.pitch = draw (-40, 40);
    build (&built, &view, sphere, HD, true);
    g_assert_cmpint (built.mesh.exact_patches, ==, 0);
    check_patches (&built);
  }
  view.pitch = 90;
  build (&built, &view, sphere, HD, true);
  g_assert_true (
      built.mesh.exact_patches > 0 && built.mesh.exact_patches < 100);
  cr_tables_free (&built.tables);
}

void
add_mesh_tests (void)
{
  g_test_add_func ("/mesh/accuracy", test_accuracy);
  g_test_add_func ("/mesh/margins", test_margins);
  g_test_add_func ("/mesh/horizon", test_horizon);
  g_test_add_func ("/mesh/hidden-edges", test_hidden_edges);
  g_test_add_func ("/mesh/frame-and-crop", test_frame_and_crop);
  g_test_add_func ("/mesh/stretch", test_stretch);
  g_test_add_func ("/mesh/instruction-sets", test_instruction_sets);
  g_test_add_func ("/mesh/extremes", test_extremes);
  g_test_add_func ("/mesh/extreme-views", test_extreme_views);
  g_test_add_func ("/mesh/seam", test_seam);
}
