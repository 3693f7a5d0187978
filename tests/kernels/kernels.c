/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The back ends below the elements, on random sizes, strides and addresses.
 * Scalar C is held to the oracle, and everything else to its bytes. */
#include <math.h>

#include "cpu/cpu.h"
#include "gstcrformat.h"
#include "api/settings.h"
#include "gstcrvideo.h"
#include "support/backends.h"
#include "support/rig.h"

/* GstVideo's packers fault on odd addresses, so they get a plain frame. */
static void
exchange_rows (const Arena *arena, GstBuffer *frame, const GstVideoInfo *info,
    gboolean into_arena)
{
  for (gint i = 0; i < arena->image.n_planes; i++) {
    const CrPlane *plane = &arena->image.plane[i];

    for (gint y = 0; y < plane->rows; y++) {
      gsize offset = info->offset[i] + (gsize) y * info->stride[i];

      if (into_arena)
        gst_buffer_extract (frame, offset, cr_row (plane, y), plane->row_bytes);
      else
        gst_buffer_fill (frame, offset, cr_row (plane, y), plane->row_bytes);
    }
  }
}

/* Returns what scalar C makes, which the target's back ends must make too. Of
 * `scene`, only the filter, border and background count. */
static Picture *
run_view (const CrView *view, CrScene scene, const Picture *input,
    const GstVideoInfo *info)
{
  g_auto (Arena) in = arena_new (gst_cr_format_image (&input->info)),
                 out = arena_new (gst_cr_format_image (info));
  g_autoptr (GstBuffer) in_frame = picture_to_buffer (input),
                        out_frame = gst_buffer_new_and_alloc (info->size);
  CrMap map =
      cr_map_new (view, gst_cr_size_of (&input->info), gst_cr_size_of (info));

  scene.from = scene.to = gst_cr_format_encoding (&input->info);
  scene.in = gst_cr_size_of (&input->info);
  scene.out = gst_cr_size_of (info);
  scene.maps = &map;
  scene.n_maps = 1;
  exchange_rows (&in, in_frame, &input->info, TRUE);
  backends_run_scene (&scene, &in, &out);
  exchange_rows (&out, out_frame, info, FALSE);
  return picture_read (out_frame, info);
}

static void
check_view (const CrView *view, CrScene scene, const Picture *input,
    const Picture *expected, gdouble tolerance)
{
  g_autoptr (Picture) result = run_view (view, scene, input, &expected->info);

  assert_pictures_near (result, expected, tolerance);
}

static CrView
view_for (GstVideoOrientationMethod direction)
{
  return cr_settings_view (
      &(CrSettings){ .direction = direction, .view = CR_VIEW_INIT });
}

static gint
random_side (void)
{
  static const gint limits[] = { 4, 40, 150, 300 };
  gint limit = random_item (limits);

  return g_test_rand_bit () ? random_int (1, limit)
                            : 16 * random_int (1, limit / 16 + 1);
}

static void
check_turn (GstVideoFormat format, gint width, gint height, gint direction)
{
  GstVideoInfo info = video_info (format, width, height);
  g_autoptr (Picture) input = picture_new_noise (&info, TRUE),
                      expected = oracle_turn (input, direction);
  CrView view = view_for (direction);

  check_view (&view, (CrScene){ 0 }, input, expected, 0);
}

static void
check_random_turn (GstVideoFormat format, gint round)
{
  gint width = random_side (), height = random_side ();

  check_turn (format, width, height, round % 8);
}

static gint
index_of (const gchar *nick, const gchar *const *nicks)
{
  gint i = 0;

  while (!g_str_equal (nick, nicks[i]))
    i++;
  return i;
}

static CrView
view_for_recipe (const Recipe *recipe)
{
  CrView view = view_for (recipe->direction);

  view.orientation = cr_orientation_then (view.orientation,
      index_of (
          recipe->flip, (const gchar *[]){ "none", "horizontal", "vertical" }));
  view.canvas = index_of (recipe->canvas,
      (const gchar *[]){ "keep", "expand", "crop", "fit", "fill" });
  view.angle = recipe->angle;
  view.center_x = recipe->center_x;
  view.center_y = recipe->center_y;
  return view;
}

static CrScene
scene_for_recipe (const Recipe *recipe)
{
  return (CrScene){
    .filter = index_of (recipe->interpolation,
        (const gchar *[]){ "bilinear", "nearest", "bicubic" }),
    .border = index_of (recipe->border,
        (const gchar *[]){ "color", "clamp", "mirror", "wrap" }),
    .antialias = !recipe->aliased,
    .background = recipe->background,
  };
}

static void
check_random_warp (GstVideoFormat format, gint round)
{
  static const GstVideoChromaSite sites[] = { GST_VIDEO_CHROMA_SITE_JPEG,
    GST_VIDEO_CHROMA_SITE_MPEG2, GST_VIDEO_CHROMA_SITE_COSITED };
  Recipe recipe = random_recipe ();
  g_autofree gchar *properties = recipe_properties (&recipe);
  CrView view = view_for_recipe (&recipe);
  /* A sliver's crop is rounded up to one sample, and so shows its border. */
  gint least = view.canvas == CR_CANVAS_CROP ? 40 : 4;
  gint width = random_int (least, 200), height = random_int (least, 280);
  GstVideoInfo in = video_info (format, width, height), out;
  gboolean translucent = GST_VIDEO_INFO_HAS_ALPHA (&in) && round % 2,
           swaps = direction_swaps (recipe.direction);
  g_autoptr (Picture) input = NULL, expected = NULL;
  CrScene scene = scene_for_recipe (&recipe);

  in.par_n = random_int (0, 3) ? 1 : 2;
  in.chroma_site = random_item (sites);
  scene.out = cr_view_natural_size (
      &view, gst_cr_size_of (&in), gst_cr_format_is_subsampled (in.finfo));
  if (cr_view_scales (&view)) {
    scene.out.width = random_int (1, 150);
    scene.out.height = random_int (1, 150);
  }
  out = video_info (format, scene.out.width, scene.out.height);
  out.par_n = swaps ? 1 : in.par_n;
  out.par_d = swaps ? in.par_n : 1;
  out.chroma_site = in.chroma_site;
  out.colorimetry = in.colorimetry;

  g_info ("%dx%d, pixel aspect %d: %s", width, height, in.par_n, properties);
  input = picture_new_noise (&in, translucent);
  expected = oracle_warp (input, &recipe, &out);
  /* Dividing by an alpha of a half doubles an error; two bits of it round hard.
   */
  check_view (&view, scene, input, expected,
      (scene.filter == CR_FILTER_BICUBIC ? 3 : 2) *
          (!translucent                                     ? 1
                  : GST_VIDEO_INFO_COMP_DEPTH (&in, 3) == 2 ? 16
                                                            : 2));
}

/* Where alpha is nearly nothing, the oracle's exact positions give other
 * colours than ours in 256ths, so this holds the back ends to scalar C alone.
 */
static void
check_extreme_alphas (GstVideoFormat format, gint round)
{
  static const gdouble levels[] = { 0, 0, 0, 1.0 / 255, 254.0 / 255, 1, 1 };
  GstVideoInfo info = video_info (format, 256, 192);
  CrView view = CR_VIEW_INIT;
  g_autoptr (Picture) input = NULL;

  if (!GST_VIDEO_INFO_HAS_ALPHA (&info))
    return;
  input = picture_new_noise (&info, TRUE);
  FOR_EACH_SAMPLE (input) {
    if (c == GST_VIDEO_COMP_A)
      AT (input, c, x, y) =
          rint (random_item (levels) * picture_max (input, c));
  }
  view.angle = random_int (1, 89);
  picture_free (run_view (&view, (CrScene){ 0 }, input, &info));
}

static void
for_every_format (
    void (*check) (GstVideoFormat format, gint round), gint n_rounds)
{
  backends_open ();
  for (const GstVideoFormat *format = template_formats (FALSE); *format;
       format++) {
    for (gint round = 0; round < n_rounds; round++)
      check (*format, round);
  }
  backends_close ();
}

TEST (kernels, turns_match_the_oracle, ON_ALL)
{
  for_every_format (check_random_turn, 8 * rounds (5));
}

/* Large planes are written round the cache, in lines that rows rarely align to.
 */
TEST (kernels, streamed_turns_match_the_oracle, ON_CPU)
{
  static const GstVideoFormat formats[] = { GST_VIDEO_FORMAT_GRAY8,
    GST_VIDEO_FORMAT_GRAY16_LE, GST_VIDEO_FORMAT_RGB, GST_VIDEO_FORMAT_RGBA,
    GST_VIDEO_FORMAT_RGBA64_LE, GST_VIDEO_FORMAT_YUY2 };
  const gint plane_bytes = 1200000;

  for (guint i = 0; i < G_N_ELEMENTS (formats); i++) {
    gint bytes = gst_video_format_get_info (formats[i])->pixel_stride[0];

    for (gint round = 0; round < 8 * rounds (1); round++) {
      gint width = random_int (80, 600) / bytes;

      check_turn (formats[i], width, plane_bytes / bytes / width, round % 8);
    }
  }
}

TEST (kernels, warps_match_the_oracle, ON_ALL)
{
  for_every_format (check_random_warp, rounds (16));
}

TEST (kernels, extreme_alphas_give_the_same_bytes, ON_ALL)
{
  for_every_format (check_extreme_alphas, rounds (3));
}

TEST (kernels, fastest_variant_is_chosen, ON_CPU)
{
  const gchar *expected = "baseline";

#ifdef __x86_64__
  if (__builtin_cpu_supports ("sse4.1"))
    expected = "sse4";
  if (__builtin_cpu_supports ("avx2") && __builtin_cpu_supports ("fma"))
    expected = "avx2";
  if (__builtin_cpu_supports ("avx512vbmi") &&
      __builtin_cpu_supports ("avx512vnni"))
    expected = "avx512";
#endif
  g_assert_cmpstr (cr_cpu_best ()->name, ==, expected);
  g_assert_cmpstr (cr_cpu_scalar ()->name, ==, "scalar");
}
