/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Random scenes below the elements, with every feature in any company. Each
 * back end must give the bytes of scalar C, and write no others. */
#include "support/backends.h"
#include "support/picture.h"

/* More than a kernel's argument has room for. */
#define MAX_BATCH 40

/* What a test's scenes have in common; the rest is random. */
typedef enum
{
  ONE_TO_ONE,
  PARALLEL,
  STRETCHED, /* within one format */
  SPARSE, /* the same by plain bilinear, which mostly shrinks */
  COMBED, /* parallel, by plain bilinear, at a third to twice the size */
  TENSOR, /* parallel */
  TILTED,
  BENT,
  LARGE, /* one to one, and enough for the CPU to write round its cache */
  ROOMY, /* tilted or bent within one format, with tiles that touch no edge */
  LEVELLED, /* roomier still, by a few degrees and at nearly the same size */
  SHRUNK, /* tilted or bent, antialiased, at ratios from 1 to 32 */
  PROJECTED, /* mostly from a sphere, with its seam and poles */
  THUMBNAIL, /* tilted, bent or projected, antialiased, and a few pixels */
} Geometry;

static gboolean
one_in (gint chances)
{
  return random_int (1, chances) == 1;
}

static CrEncoding
random_encoding (void)
{
  static const gchar *const common[] = { "NV12", "I420", "YUY2", "RGBA", "BGRx",
    "RGB", "P010_10LE", "A420" };
  static const gdouble matrices[][2] = { { 0.299, 0.114 }, { 0.2126, 0.0722 } };
  const gdouble *matrix = matrices[one_in (4)];
  CrEncoding encoding = { .kr = matrix[0], .kb = matrix[1] };

  encoding.format = cr_format_find (one_in (2)
          ? random_item (common)
          : gst_video_format_to_string (random_format (FALSE)));
  encoding.full_range = (encoding.format->model != CR_MODEL_YUV) != one_in (6);
  encoding.cosited_x = !one_in (3);
  encoding.cosited_y = one_in (5);
  return encoding;
}

static void
choose_light (CrEncoding *encoding)
{
  encoding->transfer =
      one_in (3) ? CR_TRANSFER_SDR : random_int (0, CR_TRANSFER_HLG);
  encoding->primaries = random_int (0, CR_PRIMARIES_ADOBE_RGB);
  encoding->peak = one_in (2) ? 0 : random_int (1, one_in (4) ? 100 : 10000);
}

static CrSize
random_size (gint limit)
{
  CrSize size = { .aspect = 1 };

  size.width =
      one_in (3) ? 16 * random_int (1, limit / 16) : random_int (1, limit);
  size.height =
      one_in (3) ? 16 * random_int (1, limit / 16) : random_int (1, limit);
  return size;
}

static void
bend (CrView *view)
{
  view->lens_k1 = g_test_rand_double_range (-0.5, 0.5);
  if (one_in (2))
    view->yaw = g_test_rand_double_range (-60, 60);
  if (one_in (3))
    view->angle = random_int (0, 359);
}

/* Often a round one, which puts a seam or a pole right on a node. */
static gdouble
random_angle (void)
{
  return one_in (3) ? 90 * random_int (-2, 2)
                    : g_test_rand_double_range (-180, 180);
}

static void
project (CrView *view)
{
  view->input_projection = one_in (3) ? random_int (0, 1) : CR_INPUT_EQUIRECT;
  view->input_fov = random_int (100, 360);
  view->output_projection = random_int (0, CR_OUTPUT_EQUIRECT);
  view->output_fov =
      one_in (2) ? 90 : random_int (1, view->output_projection ? 360 : 179);
  view->yaw = random_angle ();
  view->pitch = random_angle ();
  view->roll = one_in (2) ? 0 : random_angle ();
  view->angle = one_in (6) ? random_angle () : 0;
}

static CrView
random_view (Geometry geometry, CrSize in)
{
  CrView view = CR_VIEW_INIT;

  view.orientation = random_int (0, 7);
  if (one_in (4)) {
    view.crop_left = random_int (0, (MIN (in.width, in.height) - 1) / 2);
    view.crop_bottom = random_int (0, (MIN (in.width, in.height) - 1) / 2);
  }
  if (geometry == ONE_TO_ONE) {
    view.angle = one_in (5) ? 90 : 0;
    return view;
  }

  if (geometry == STRETCHED || geometry == SPARSE) {
    view.canvas = CR_CANVAS_STRETCH;
    return view;
  }

  if (geometry == THUMBNAIL)
    return random_view (one_in (3) ? PROJECTED : SHRUNK, in);

  if (geometry == PROJECTED) {
    project (&view);
    return view;
  }

  if (geometry == LEVELLED) {
    view.orientation = 0;
    view.angle = one_in (4) ? g_test_rand_double_range (-0.2, 0.2)
                            : g_test_rand_double_range (-10, 10);
    view.zoom = one_in (2) ? 1 : g_test_rand_double_range (0.85, 1.2);
    return view;
  }

  view.canvas = random_int (CR_CANVAS_KEEP, CR_CANVAS_CROP_FIT);
  if (one_in (3)) {
    view.zoom = g_test_rand_double_range (0.3, 3);
    view.pan_x = g_test_rand_double_range (-1, 1);
  }
  if (geometry == PARALLEL || geometry == COMBED || geometry == TENSOR)
    view.canvas = random_int (CR_CANVAS_FIT, CR_CANVAS_STRETCH);
  else if (geometry == TILTED ||
      ((geometry == ROOMY || geometry == SHRUNK) && !one_in (4)))
    view.angle = one_in (2) ? random_int (-4, 4) : random_int (0, 359);
  else
    bend (&view);
  return view;
}

static CrTensorFormat
random_tensor (void)
{
  CrTensorFormat tensor = { .scale = 1.0 / 255,
    .mean = { 0.485, 0.456, 0.406 },
    .std = { 0.229, 0.224, 0.225 } };

  tensor.type = random_int (CR_TENSOR_FLOAT32, CR_TENSOR_UINT8);
  tensor.layout = random_int (CR_TENSOR_NCHW, CR_TENSOR_NHWC);
  tensor.bgr = one_in (2);
  tensor.batch = one_in (2) ? 1 : one_in (12) ? MAX_BATCH : random_int (2, 4);
  return tensor;
}

static CrRect
random_region (CrSize in)
{
  CrRect region;

  region.x = random_int (-4, in.width);
  region.y = random_int (-4, in.height);
  region.width = random_int (0, in.width);
  region.height = random_int (0, in.height);
  return region;
}

/* Noise, in which alpha is opaque everywhere, in some rows, or nowhere. */
static void
fill_source (const Arena *arena, const CrFormat *format)
{
  const CrLayer *layer = &format->layer[format->n_layers - 1];
  const CrPlane *plane = &arena->image.plane[layer->plane];
  gint bytes = cr_layout_bytes (layer->layout),
       opaque_rows = one_in (2) ? plane->rows : random_int (0, plane->rows);
  CrSample opaque = format->n_layers > 1
      ? 255
      : (CrSample) layer->alpha_max << layer->alpha_shift;
  guint32 state = g_test_rand_int ();

  for (gsize i = 0; i < arena->size; i++) {
    state = state * 1664525 + 1013904223;
    arena->data[i] = state >> 24;
  }
  for (gint y = 0; format->alpha_depth && y < opaque_rows; y++) {
    for (gint i = 0; i < plane->row_bytes; i++)
      cr_row (plane, y)[i] |= (guint8) (opaque >> 8 * (i % bytes));
  }
}

/* The formats are random too if `from` is NULL. */
static void
check_random_scene (Geometry geometry, const gchar *from, const gchar *to)
{
  CrTensorFormat tensor = random_tensor ();
  CrMap maps[MAX_BATCH];
  CrScene scene = { .maps = maps, .n_maps = 1 };
  g_auto (Arena) in = { 0 }, out = { 0 };
  CrView view;

  scene.from = random_encoding ();
  scene.to = geometry == STRETCHED || geometry == SPARSE || geometry == ROOMY ||
          geometry == LEVELLED || one_in (3) ||
          (geometry == SHRUNK && one_in (2))
      ? scene.from
      : random_encoding ();
  scene.tensor = one_in (5) || geometry == TENSOR ? &tensor : NULL;
  if (from) {
    scene.from.format = cr_format_find (from);
    scene.to.format = cr_format_find (to);
  }
  if (one_in (5)) {
    choose_light (&scene.from);
    if (one_in (2))
      choose_light (&scene.to);
  }
  scene.filter = one_in (2) ? CR_FILTER_BILINEAR : random_int (0, 3);
  scene.antialias = !one_in (3);
  if (geometry == SPARSE || geometry == COMBED || geometry == LEVELLED) {
    scene.filter = CR_FILTER_BILINEAR;
    scene.antialias = FALSE;
  }
  scene.once = one_in (2);
  scene.border = one_in (2) ? CR_BORDER_COLOR : random_int (0, 3);
  scene.background = g_test_rand_int ();
  scene.premultiplied = one_in (10);
  scene.in = random_size (one_in (8) ? 700 : one_in (4) ? 16 : 200);
  if (geometry == LARGE) {
    scene.in.width = random_int (400, 800);
    scene.in.height = random_int (400, 800);
    geometry = ONE_TO_ONE;
  }
  /* Mirrored at an odd size, chroma does not suit the GPU's lattice. */
  if (geometry == ONE_TO_ONE && one_in (2)) {
    scene.in.width = GST_ROUND_UP_4 (scene.in.width);
    scene.in.height = GST_ROUND_UP_4 (scene.in.height);
  }
  view = random_view (geometry, scene.in);
  scene.out =
      cr_view_natural_size (&view, scene.in, scene.to.format->sub_x != 0);
  if (geometry != ONE_TO_ONE &&
      (scene.in.width > 200 || scene.in.height > 200 ||
          MAX (scene.out.width, scene.out.height) > 300 ||
          (cr_view_scales (&view) && !one_in (4))))
    scene.out = random_size (one_in (4) ? 16 : 150);

  if (geometry == COMBED && MAX (scene.in.width, scene.in.height) <= 200) {
    const gboolean swaps = view.orientation & CR_TRANSPOSE;

    scene.out.width = 1 +
        (swaps ? scene.in.height : scene.in.width) * random_int (30, 200) / 100;
    scene.out.height = 1 +
        (swaps ? scene.in.width : scene.in.height) * random_int (30, 200) / 100;
  }

  if (geometry == ROOMY) {
    scene.tensor = NULL;
    scene.antialias = FALSE;
    scene.filter %= CR_FILTER_LANCZOS;
    scene.in.width = 16 * random_int (8, 16) - one_in (4);
    scene.in.height = random_int (100, 200);
    scene.out = scene.in;
    view.crop_left %= 20;
    view.crop_bottom %= 20;
  }

  if (geometry == LEVELLED) {
    scene.tensor = NULL;
    scene.in.width = random_int (256, 420);
    scene.in.height = random_int (70, 140);
    scene.out = scene.in;
    view.crop_left %= 20;
    view.crop_bottom %= 20;
  }

  if (geometry == SHRUNK) {
    gint ratio = one_in (2) ? 1 : random_int (2, one_in (2) ? 8 : 32);

    scene.antialias = TRUE;
    scene.in.width = 16 * random_int (6, 14) - one_in (4);
    scene.in.height = random_int (60, 160);
    scene.out.width = GST_ROUND_UP_8 (scene.in.width / ratio) - one_in (6);
    scene.out.height = scene.in.height / ratio;
    view.canvas = CR_CANVAS_FIT;
    view.crop_left %= 20;
    view.crop_bottom %= 20;
  }

  if (geometry == THUMBNAIL) {
    scene.antialias = TRUE;
    scene.out.width = random_int (1, 12);
    scene.out.height = random_int (1, 8);
    view.canvas = one_in (2) ? CR_CANVAS_FIT : CR_CANVAS_STRETCH;
  }

  /* Only a larger output has cells beside its exact patches. */
  if (geometry == PROJECTED && one_in (6)) {
    scene.out.width = random_int (200, 400);
    scene.out.height = random_int (100, 200);
  }

  maps[0] = cr_map_new (&view, scene.in, scene.out);
  if (scene.tensor && tensor.batch > 1) {
    scene.out = random_size (tensor.batch == MAX_BATCH ? 20 : 70);
    scene.n_maps = tensor.batch - random_int (0, MIN (tensor.batch - 1, 10));
    scene.once = !one_in (8);
    for (gint i = 0; i < scene.n_maps; i++)
      maps[i] = cr_map_new_for_region (
          &view, scene.in, random_region (scene.in), scene.out);
  }
  g_test_message ("%s %dx%d to %s %dx%d, orientation %u, angle %g, canvas %d, "
                  "filter %d, antialias %d, border %d, %d maps",
      scene.from.format->name, scene.in.width, scene.in.height,
      scene.tensor ? "a tensor" : scene.to.format->name, scene.out.width,
      scene.out.height, view.orientation, view.angle, view.canvas, scene.filter,
      scene.antialias, scene.border, scene.n_maps);

  in = arena_new (
      cr_format_image (scene.from.format, scene.in.width, scene.in.height));
  out = arena_new (scene.tensor
          ? cr_tensor_image (&tensor, scene.out.width, scene.out.height)
          : cr_format_image (
                scene.to.format, scene.out.width, scene.out.height));
  fill_source (&in, scene.from.format);
  backends_run_scene (&scene, &in, &out);
}

static void
check_scenes (Geometry geometry)
{
  backends_open ();
  for (gint round = 0; round < rounds (geometry == ONE_TO_ONE ? 1200 : 300);
       round++)
    check_random_scene (geometry, NULL, NULL);
  backends_close ();
}

TEST (scenes, one_to_one, ON_ALL)
{
  check_scenes (ONE_TO_ONE);
}

TEST (scenes, scaled, ON_ALL)
{
  check_scenes (PARALLEL);
}

TEST (scenes, stretched, ON_ALL)
{
  check_scenes (STRETCHED);
}

TEST (scenes, sparse, ON_ALL)
{
  check_scenes (SPARSE);
}

TEST (scenes, combed, ON_ALL)
{
  check_scenes (COMBED);
}

TEST (scenes, tensors, ON_ALL)
{
  static const gchar *const formats[] = { "NV12", "NV21", "I420", "YV12",
    "Y444", "GBR", "GRAY8", "RGBA", "xBGR", "AYUV" };

  backends_open ();
  for (gint round = 0; round < rounds (200); round++)
    check_random_scene (
        one_in (3) ? SPARSE : TENSOR, random_item (formats), "RGB");
  backends_close ();
}

TEST (scenes, tilted, ON_ALL)
{
  check_scenes (TILTED);
}

TEST (scenes, bent, ON_ALL)
{
  check_scenes (BENT);
}

TEST (scenes, projected, ON_ALL)
{
  backends_open ();
  for (gint round = 0; round < rounds (150); round++)
    check_random_scene (PROJECTED, NULL, NULL);
  backends_close ();
}

TEST (scenes, roomy, ON_ALL)
{
  check_scenes (ROOMY);
}

TEST (scenes, levelled, ON_ALL)
{
  static const gchar *const formats[] = { "RGBx", "xBGR", "RGBA", "AYUV" };

  backends_open ();
  for (gint round = 0; round < rounds (100); round++) {
    const gchar *format = random_item (formats);

    check_random_scene (LEVELLED, format, format);
  }
  backends_close ();
}

TEST (scenes, shrunk, ON_ALL)
{
  check_scenes (SHRUNK);
}

TEST (scenes, thumbnails, ON_ALL)
{
  check_scenes (THUMBNAIL);
}

/* Chroma is then mixed with alpha but without luma, in three channels. */
TEST (scenes, packed_alpha_to_subsampled_alpha, ON_ALL)
{
  static const gchar *const formats[] = { "AYUV", "VUYA" };

  backends_open ();
  for (gint round = 0; round < rounds (150); round++)
    check_random_scene (
        random_int (ONE_TO_ONE, BENT), random_item (formats), "A420");
  backends_close ();
}

TEST (scenes, packed_422_to_420, ON_CPU)
{
  static const gchar *const packed[] = { "YUY2", "UYVY", "YVYU" },
                            *const planar[] = { "NV12", "NV21", "I420",
                              "YV12" };

  backends_open ();
  for (gint round = 0; round < rounds (200); round++)
    check_random_scene (round % 16 ? ONE_TO_ONE : LARGE, random_item (packed),
        random_item (planar));
  backends_close ();
}

TEST (scenes, large_frames_to_rgb, ON_CPU)
{
  static const gchar *const formats[] = { "RGBA", "xBGR", "RGB" };

  backends_open ();
  for (gint round = 0; round < rounds (30); round++)
    check_random_scene (LARGE, "NV12", random_item (formats));
  backends_close ();
}

/* Making them takes a hundred times as long as the rest of a plan. */
TEST (scenes, colour_curves_outlast_a_moving_angle, ON_CPU)
{
  const CrSize size = { 64, 48, 1 };
  CrView view = CR_VIEW_INIT;
  CrMap map;
  CrScene scene = { .from = random_encoding (),
    .to = random_encoding (),
    .in = size,
    .out = size,
    .maps = &map,
    .n_maps = 1 };
  CrTables tables = { 0 };
  CrJob job;

  scene.from.transfer = CR_TRANSFER_PQ;
  for (gint frame = 0; frame < 4; frame++) {
    CrColorCurves *curves;

    view.angle = frame;
    map = cr_map_new (&view, size, size);
    scene.from.peak = frame < 2 ? 1000 : 600;
    g_assert_true (cr_plan (&scene, &tables, &job));
    curves = CR_TABLE (
        CrColorCurves, tables.bytes, job.resample.output.color.curves);
    /* The mark stays until the peak changes. */
    g_assert_cmpint (curves->root[0] == -1, ==, frame % 2);
    curves->root[0] = -1;
  }
  cr_tables_free (&tables);
}

TEST (scenes, patterns, ON_ALL)
{
  static const gchar *const names[] = { [CR_PATTERN_RGBA] = "RGBA",
    [CR_PATTERN_RGB] = "RGB",
    [CR_PATTERN_NV12] = "NV12" };

  backends_open ();
  for (gint round = 0; round < rounds (12); round++) {
    CrSize size = random_size (200);
    CrEncoding encoding = {
      .format = cr_format_find (names[round % 3]), .kr = 0.299, .kb = 0.114
    };
    CrJob job = { .kind = CR_JOB_PATTERN,
      .pattern = { .seed = round,
          .count = 20,
          .width = size.width,
          .height = size.height,
          .format = round % 3,
          .to_yuv = cr_color_matrix_from_rgb (&encoding) } };
    g_auto (Arena) out =
        arena_new (cr_format_image (encoding.format, size.width, size.height));

    backends_run (&job, NULL, &out);
  }
  backends_close ();
}
