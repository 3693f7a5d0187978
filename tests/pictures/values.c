/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The values in cudatensor's tensors. */
#include <math.h>

#include "support/compare.h"
#include "support/elements.h"

typedef struct
{
  gint width, height, batch;
  const gchar *type, *layout;
} Shape;

#define SHAPE(w, h, ...) \
  ((Shape){ .width = (w), \
      .height = (h), \
      .type = "float32", \
      .layout = "nchw", \
      __VA_ARGS__ })

static gsize
value_bytes (const Shape *shape)
{
  return g_str_equal (shape->type, "uint8")  ? 1
      : g_str_equal (shape->type, "float16") ? 2
                                             : 4;
}

static gdouble
decode_half (guint bits)
{
  gint exponent = (gint) (bits >> 10 & 31);

  return ldexp ((exponent ? 1024 : 0) + bits % 1024, MAX (exponent, 1) - 25) *
      (bits >> 15 ? -1 : 1);
}

/* One item, as an RGB picture of its values. */
static Picture *
read_item (GstBuffer *buffer, const Shape *shape, gint item)
{
  GstVideoInfo info =
      video_info (GST_VIDEO_FORMAT_RGB, shape->width, shape->height);
  gsize area = (gsize) shape->width * shape->height,
        bytes = value_bytes (shape);
  Picture *picture = picture_new (&info);
  GstMapInfo map;

  g_assert_true (gst_buffer_map (buffer, &map, GST_MAP_READ));
  g_assert_cmpuint (map.size, ==, 3 * area * bytes * MAX (shape->batch, 1));
  FOR_EACH_SAMPLE (picture) {
    gsize pixel = (gsize) y * shape->width + x,
          at = 3 * area * item +
        (g_str_equal (shape->layout, "nhwc") ? 3 * pixel + c
                                             : c * area + pixel);

    AT (picture, c, x, y) = bytes == 1 ? map.data[at]
        : bytes == 2 ? decode_half (((guint16 *) map.data)[at])
                     : ((gfloat *) map.data)[at];
  }
  gst_buffer_unmap (buffer, &map);
  return picture;
}

static Rig *
new_rig (const Picture *input, const Recipe *recipe, const Shape *shape,
    const gchar *more)
{
  g_autofree gchar *properties = recipe_properties (recipe);
  Rig *rig = rig_new ("cudatensor scale=1 width=%d height=%d max-regions=%d "
                      "type=%s layout=%s %s %s",
      shape->width, shape->height, shape->batch, shape->type, shape->layout,
      properties, more);

  g_info ("%s %dx%d to %dx%d %s %s: %s", input->info.finfo->name,
      input->info.width, input->info.height, shape->width, shape->height,
      shape->type, shape->layout, properties);
  if (target != ON_CPU && !strstr (more, "backend") && g_test_rand_bit ())
    gst_harness_set_sink_caps_str (
        rig->harness, "other/tensors(memory:CUDAMemory)");
  rig_set_input (rig, &input->info);
  return rig;
}

static Picture *
make_tensor (const Picture *input, const Recipe *recipe, const Shape *shape,
    const gchar *more)
{
  g_autoptr (Rig) rig = new_rig (input, recipe, shape, more);
  g_autoptr (GstBuffer) output = rig_process (rig, picture_to_buffer (input));

  return read_item (output, shape, 0);
}

/* Deep input is held to a quarter of a level, which is 10 bits. */
static void
assert_item_right (
    const Picture *item, const Picture *input, const Recipe *recipe)
{
  g_autoptr (Picture) expected = NULL;
  Recipe for_tensor = *recipe;

  for_tensor.tensor = TRUE;
  expected = oracle_warp (input, &for_tensor, &item->info);
  /* As released, 8-bit YUV is rounded before the matrix, and after it. */
  assert_pictures_near (item, expected,
      GST_VIDEO_INFO_IS_RGB (&input->info) || is_deep (&input->info) ? 1 : 2.2);
  FOR_EACH_SAMPLE (item) {
    if (is_deep (&input->info) && SLACK (expected, c, x, y) == 0 &&
        !isnan (AT (expected, c, x, y)))
      g_assert_cmpfloat_with_epsilon (
          AT (item, c, x, y), AT (expected, c, x, y), 0.25);
  }
}

static void
check_tensor (const Picture *input, const Recipe *recipe, const Shape *shape)
{
  g_autoptr (Picture) tensor = make_tensor (input, recipe, shape, ""),
                      on_cpu =
                          make_tensor (input, recipe, shape, "backend=cpu");

  assert_item_right (tensor, input, recipe);
  assert_pictures_equal (tensor, on_cpu);
}

TEST (values, every_format_gives_its_colours_at_its_precision, ON_ALL)
{
  for (const GstVideoFormat *format = template_formats (FALSE); *format;
       format++) {
    gint width = random_int (1, 80), height = random_int (1, 80),
         direction = random_int (0, 7);
    GstVideoInfo info = random_video_info (*format, width, height);
    g_autoptr (Picture) input = picture_new_noise (&info, TRUE);

    check_tensor (input, &RECIPE (.direction = direction, .canvas = "fit"),
        direction_swaps (direction) ? &SHAPE (height, width)
                                    : &SHAPE (width, height));
  }
}

static Recipe
random_tensor_recipe (const GstVideoInfo *in)
{
  Recipe recipe = random_recipe ();

  randomize_framing (&recipe, in);
  if (g_test_rand_bit ())
    recipe.angle = 0;
  recipe.border =
      g_str_equal (recipe.canvas, "crop-fit") ? "color" : recipe.border;
  recipe.pan_x = recipe.pan_y = 0;
  return recipe;
}

TEST (values, every_format_takes_any_framing, ON_ALL)
{
  for (const GstVideoFormat *format = template_formats (FALSE); *format;
       format++) {
    for (gint i = 0; i < rounds (2); i++) {
      gint width = 2 * random_int (10, 70), height = 2 * random_int (10, 70);
      GstVideoInfo info = random_video_info (*format, width, height);
      g_autoptr (Picture) input =
          picture_new_gentle_noise (&info, is_deep (&info));
      Recipe recipe = random_tensor_recipe (&info);

      width = random_int (4, 60);
      height = random_int (4, 60);
      check_tensor (input, &recipe, &SHAPE (width, height));
    }
  }
}

TEST (values, a_lens_acts_as_on_frames, ON_ALL)
{
  for (gint i = 0; i < rounds (12); i++) {
    GstVideoInfo in = random_video_info (random_format (FALSE), 100, 76),
                 out = video_info (GST_VIDEO_FORMAT_RGB, 41, 40);
    g_autoptr (Picture) input = picture_new_noise (&in, FALSE), tensor = NULL,
                        frame = NULL;
    Recipe recipe = random_recipe ();

    randomize_bend (&recipe);
    recipe.canvas = i % 2 ? "fit" : "fill";
    tensor = make_tensor (input, &recipe, &SHAPE (41, 40), "");
    frame = render (input, &recipe, &out, "");
    assert_pictures_near (tensor, frame, 2);
  }
}

#define NORMALISED \
  "channel-order=bgr scale=0.004 mean=<0.485,0.456,0.406> " \
  "std=<0.229,0.224,-0.225>"

TEST (values, every_type_and_layout_holds_the_same_picture, ON_ALL)
{
  static const gchar *const types[] = { "float32", "float16", "uint8" };
  static const gdouble mean[4] = { 0.485, 0.456, 0.406 },
                       std[4] = { 0.229, 0.224, -0.225 };

  for (gint i = 0; i < 6 * rounds (6); i++) {
    GstVideoInfo info = random_video_info (random_format (FALSE), 70, 50);
    g_autoptr (Picture) input = picture_new_noise (&info, FALSE), levels = NULL,
                        tensor = NULL, on_cpu = NULL;
    Recipe recipe =
        i < 12 ? RECIPE (.canvas = "fit") : random_tensor_recipe (&info);
    Shape shape = SHAPE (i < 12 ? 70 : random_int (1, 70), 50);

    levels = make_tensor (input, &recipe, &shape, "channel-order=bgr");
    shape.type = types[i % 3];
    shape.layout = i % 2 ? "nhwc" : "nchw";
    tensor = make_tensor (input, &recipe, &shape, NORMALISED);
    on_cpu = make_tensor (input, &recipe, &shape, NORMALISED " backend=cpu");
    assert_pictures_equal (tensor, on_cpu);
    FOR_EACH_SAMPLE (tensor) {
      gdouble level = AT (levels, c, x, y),
              value = (level * 0.004 - mean[c]) / std[c];

      if (i % 3 == 2)
        g_assert_cmpfloat_with_epsilon (AT (tensor, c, x, y), level, 1);
      else
        /* Rounding to float16 costs half of its tenth bit. */
        g_assert_cmpfloat_with_epsilon (AT (tensor, c, x, y), value,
            1e-6 + (i % 3 ? ldexp (1, ilogb (fabs (value) + 1e-4) - 11) : 0));
    }
  }
}

static GstBuffer *
with_boxes (const Picture *input, const GstVideoRectangle *boxes, gint n)
{
  GstBuffer *buffer = picture_to_buffer (input);

  for (gint i = 0; i < n; i++)
    add_region (buffer, i, boxes[i]);
  return buffer;
}

/* An item shows what the box alone would give as a frame. */
static void
check_region (const Picture *item, const Picture *input, const Recipe *recipe,
    GstVideoRectangle box)
{
  const gint crop[] = { box.x, MAX (input->info.width - box.x - box.w, 0),
    box.y, MAX (input->info.height - box.y - box.h, 0) };
  g_autoptr (Picture) region = picture_cut (input, crop);

  g_info ("a box of %dx%d at %d,%d", box.w, box.h, box.x, box.y);
  assert_item_right (item, region, recipe);
}

static void
check_batches (const Picture *input, const Recipe *recipe, const Shape *shape,
    const GstVideoRectangle *boxes, gint n)
{
  g_autoptr (Rig) rig = new_rig (input, recipe, shape, ""),
                  cpu = new_rig (input, recipe, shape, "backend=cpu");

  g_assert_cmpint (
      gst_harness_push (rig->harness, with_boxes (input, boxes, n)), ==,
      GST_FLOW_OK);
  g_assert_cmpint (
      gst_harness_push (cpu->harness, with_boxes (input, boxes, n)), ==,
      GST_FLOW_OK);
  g_assert_cmpint (gst_harness_buffers_in_queue (rig->harness), ==,
      (n - 1) / shape->batch + 1);

  for (gint first = 0; first < n; first += shape->batch) {
    g_autoptr (GstBuffer) batch = gst_harness_pull (rig->harness),
                          cpu_batch = gst_harness_pull (cpu->harness);

    for (gint i = 0; i < shape->batch; i++) {
      g_autoptr (Picture) item = read_item (batch, shape, i),
                          on_cpu = read_item (cpu_batch, shape, i),
                          zeros = picture_new (&item->info);

      assert_pictures_equal (item, on_cpu);
      if (first + i < n)
        check_region (item, input, recipe, boxes[first + i]);
      else
        assert_pictures_equal (item, zeros);
    }
  }
}

TEST (values, each_region_is_cut_out_and_framed_alone, ON_ALL)
{
  for (gint i = 0; i < rounds (30); i++) {
    GstVideoInfo info = random_video_info (random_format (FALSE), 120, 90);
    g_autoptr (Picture) input =
        picture_new_gentle_noise (&info, is_deep (&info));
    Recipe recipe = random_tensor_recipe (&info);
    Shape shape = SHAPE (23, 20, .layout = i % 2 ? "nhwc" : "nchw");
    gint n = random_int (1, 7), grid = info.finfo->w_sub[1] ? 2 : 1;
    GstVideoRectangle boxes[7];

    /* Whether it repeats an enlarged box's edge depends on the other boxes. */
    if (g_str_equal (recipe.interpolation, "bicubic"))
      recipe.interpolation = "bilinear";
    shape.batch = random_int (1, 5);
    memset (recipe.crop, 0, sizeof recipe.crop);
    /* Some reach past the frame, and the first is one pixel wide. */
    for (gint k = 0; k < n; k++) {
      boxes[k].x = random_int (0, 110) / grid * grid;
      boxes[k].y = random_int (0, 80) / grid * grid;
      boxes[k].w = k ? random_int (2, 80) : 1;
      boxes[k].h = random_int (2, 80);
    }
    check_batches (input, &recipe, &shape, boxes, n);
  }
}

TEST (values, a_box_without_pixels_is_all_background, ON_ALL)
{
  static const GstVideoRectangle boxes[] = { { 10, 10, 0, 0 }, { 10, 10, 5, 0 },
    { 64, 0, 9, 9 }, { 5000, 5000, 9, 9 } };
  GstVideoInfo info = video_info (GST_VIDEO_FORMAT_NV12, 64, 48);
  Shape shape = SHAPE (9, 7, .batch = G_N_ELEMENTS (boxes), .type = "uint8");
  g_autoptr (Picture) input = picture_new_noise (&info, FALSE);
  g_autoptr (Rig) rig = new_rig (
      input, &RECIPE (.canvas = "fit", .background = 0xff102030), &shape, "");
  g_autoptr (GstBuffer) batch =
      rig_process (rig, with_boxes (input, boxes, shape.batch));

  for (gint i = 0; i < shape.batch; i++) {
    g_autoptr (Picture) item = read_item (batch, &shape, i),
                        background = picture_new_solid (
                            &item->info, (gdouble[]){ 0x10, 0x20, 0x30 });

    assert_pictures_equal (item, background);
  }
}
