/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The back ends below the elements, on random sizes, strides and addresses.
 * Scalar C is held to the oracle, and everything else to its bytes. */
#include "config.h"

#include <math.h>

#include "cpu/cpu.h"
#include "gstcrformat.h"
#include "gstcrsettings.h"
#include "support/rig.h"

#ifdef HAVE_CUDA
#include "cuda/gstcrdriver.h"
#include "cuda/gstcrkernels.h"
#endif

#define CANARY 0xc3
#define MARGIN 64

/* A frame's planes, scattered among canaries. */
typedef struct
{
  guint8 *data;
  gsize size;
  CrImage image;
} Arena;

static Arena
arena_new (const GstVideoInfo *info)
{
  static const gint alignments[] = { 1, 2, 4, 16, 16, 16, 256 };
  gint alignment = random_item (alignments),
       strides[GST_VIDEO_MAX_PLANES] = { 0 };
  Arena arena = { .image = gst_cr_format_image (info), .size = MARGIN };
  gsize offsets[GST_VIDEO_MAX_PLANES] = { 0 };

  for (gint i = 0; i < arena.image.n_planes; i++) {
    strides[i] = GST_ROUND_UP_N (
        arena.image.plane[i].row_bytes + random_int (0, 20), alignment);
    offsets[i] =
        GST_ROUND_UP_N (arena.size + random_int (0, 20), (gsize) alignment);
    arena.size =
        offsets[i] + (gsize) strides[i] * arena.image.plane[i].rows + MARGIN;
  }
  arena.data =
      memset (g_aligned_alloc (1, arena.size, 256), CANARY, arena.size);

  for (gint i = 0; i < arena.image.n_planes; i++) {
    arena.image.plane[i].data = arena.data + offsets[i];
    arena.image.plane[i].stride = strides[i];
  }
  return arena;
}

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

static void
assert_canaries_live (const Arena *arena)
{
  g_autofree guint8 *copy = g_memdup2 (arena->data, arena->size);

  for (gint i = 0; i < arena->image.n_planes; i++) {
    const CrPlane *plane = &arena->image.plane[i];

    for (gint y = 0; y < plane->rows; y++)
      memset (
          copy + (cr_row (plane, y) - arena->data), CANARY, plane->row_bytes);
  }
  for (gsize i = 0; i < arena->size; i++)
    g_assert_cmpuint (copy[i], ==, CANARY);
}

static void
assert_same_bytes (const gchar *who, const CrJob *job, const Arena *out,
    const guint8 *expected)
{
  for (gsize i = 0; i < out->size; i++) {
    if (out->data[i] != expected[i])
      g_error ("%s, job kind %d, layout %d, filter %d, stride %d: byte %td is "
               "%d, not %d",
          who, job->kind, job->warp.layer[0].layer.layout, job->warp.filter,
          out->image.plane[0].stride, out->data + i - out->image.plane[0].data,
          out->data[i], expected[i]);
  }
}

static void
check_cpu_variants (const CrJob *job, const Arena *out, const guint8 *expected)
{
  for (const CrCpu *const *variant = cr_cpu_variants (); *variant; variant++) {
    gint n_bands = random_int (1, 5);

    memset (out->data, CANARY, out->size);
    for (gint band = 0; band < n_bands; band++)
      cr_cpu_run (*variant, job, band, n_bands);
    assert_same_bytes ((*variant)->name, job, out, expected);
  }
}

#ifdef HAVE_CUDA
static GstCudaContext *context;
static GstCrKernels kernels;

static void
copy_arena (const Arena *arena, CUdeviceptr device, gboolean up)
{
  gint size = (gint) arena->size;
  CrPlane host = { arena->data, size, size, 1 },
          gpu = { (guint8 *) device, size, size, 1 };
  CUDA_MEMCPY2D copy = up ? gst_cr_plane_copy (&gpu, CU_MEMORYTYPE_DEVICE,
                                &host, CU_MEMORYTYPE_HOST)
                          : gst_cr_plane_copy (&host, CU_MEMORYTYPE_HOST, &gpu,
                                CU_MEMORYTYPE_DEVICE);

  g_assert_cmpint (CuMemcpy2D (&copy), ==, CUDA_SUCCESS);
}

static CUdeviceptr
move_to_device (const Arena *arena, CrImage *image)
{
  CUdeviceptr device;

  g_assert_cmpint (CuMemAlloc (&device, arena->size), ==, CUDA_SUCCESS);
  copy_arena (arena, device, TRUE);
  for (gint i = 0; i < image->n_planes; i++)
    image->plane[i].data =
        (guint8 *) device + (arena->image.plane[i].data - arena->data);
  return device;
}

/* Rows that come after `band` are spoiled on the device. */
static void
upload_through_band (const Arena *in, CUdeviceptr device, CrBand band)
{
  g_autofree guint8 *bytes = g_memdup2 (in->data, in->size);

  for (gint i = 0; i < in->image.n_planes; i++) {
    const CrPlane *plane = &in->image.plane[i];

    for (gint y = cr_band_start (plane->rows, band.index + 1, band.count);
         y < plane->rows; y++)
      memset (bytes + (cr_row (plane, y) - in->data), CANARY, plane->row_bytes);
  }
  copy_arena (&(Arena){ .data = bytes, .size = in->size }, device, TRUE);
}

static void
check_gpu (CrJob job, const Arena *in, const Arena *out, const guint8 *expected)
{
  CrTiling tiling = { .shape = random_int (0, CR_N_SHAPES - 1),
    .over_bus = g_test_rand_bit (),
    .width = 16 << random_int (0, 3),
    .height = 4 << random_int (0, 4),
    .threads = 128 << random_int (0, 1) };
  CrBand band = { 0, job.kind == CR_JOB_TURN ? 1 : random_int (1, 4) };
  CUdeviceptr source, output;
  GError *error = NULL;
  CrLaunch launch;

  memset (out->data, CANARY, out->size);
  source = move_to_device (in, &job.src);
  output = move_to_device (out, &job.dst);
  cr_launch_prepare (&job, tiling, &launch);
  for (; band.index < band.count; band.index++) {
    if (band.count > 1) {
      upload_through_band (in, source, band);
      cr_launch_limit_warp (&job, band, &launch);
    }
    gst_cr_kernels_launch (&kernels, &launch, NULL, &error);
    g_assert_no_error (error);
  }
  copy_arena (out, output, FALSE);
  assert_same_bytes (launch.kernel, &job, out, expected);
  g_assert_cmpint (CuMemFree (source), ==, CUDA_SUCCESS);
  g_assert_cmpint (CuMemFree (output), ==, CUDA_SUCCESS);
}
#endif

/* Returns what scalar C makes, which the target's back ends must make too. */
static Picture *
run_scene (const CrScene *scene, const Picture *input, const GstVideoInfo *info)
{
  Arena in = arena_new (&input->info), out = arena_new (info);
  CrJob job = { .src = in.image, .dst = out.image };
  g_autoptr (GstBuffer) in_frame = picture_to_buffer (input),
                        out_frame = gst_buffer_new_and_alloc (info->size);
  g_autofree guint8 *bytes = NULL;

  exchange_rows (&in, in_frame, &input->info, TRUE);
  cr_plan_picture (scene, &job);
  cr_cpu_run (cr_cpu_scalar (), &job, 0, 1);
  assert_canaries_live (&out);
  exchange_rows (&out, out_frame, info, FALSE);

  bytes = g_memdup2 (out.data, out.size);
  if (target == ON_CPU)
    check_cpu_variants (&job, &out, bytes);
#ifdef HAVE_CUDA
  else
    check_gpu (job, &in, &out, bytes);
#endif
  g_aligned_free (in.data);
  g_aligned_free (out.data);
  return picture_read (out_frame, info);
}

static void
check_scene (const CrScene *scene, const Picture *input,
    const Picture *expected, gdouble tolerance)
{
  g_autoptr (Picture) result = run_scene (scene, input, &expected->info);

  assert_pictures_near (result, expected, tolerance);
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
  GstCrSettings settings = { .direction = direction };
  GstVideoInfo info = video_info (format, width, height);
  g_autoptr (Picture) input = picture_new_noise (&info, TRUE),
                      expected = oracle_turn (input, settings.direction);
  CrScene scene = { .in = gst_cr_size_of (&info),
    .out = gst_cr_size_of (&expected->info) };
  CrView view = gst_cr_settings_view (&settings);

  view.center_x = view.center_y = 0.5;
  gst_cr_format_describe (&info, 0, &scene);
  scene.map = cr_view_map (&view, scene.in, scene.out);
  check_scene (&scene, input, expected, 0);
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

static GstCrSettings
settings_for (const Recipe *recipe)
{
  return (GstCrSettings){
    .direction = recipe->direction,
    .flip = index_of (
        recipe->flip, (const gchar *[]){ "none", "horizontal", "vertical" }),
    .canvas = index_of (recipe->canvas,
        (const gchar *[]){ "keep", "expand", "crop", "fit", "fill" }),
    .filter = index_of (recipe->interpolation,
        (const gchar *[]){ "bilinear", "nearest", "bicubic" }),
    .border = index_of (recipe->border,
        (const gchar *[]){ "color", "clamp", "mirror", "wrap" }),
    .angle = recipe->angle,
    .center_x = recipe->center_x,
    .center_y = recipe->center_y,
  };
}

static void
check_random_warp (GstVideoFormat format, gint round)
{
  static const GstVideoChromaSite sites[] = { GST_VIDEO_CHROMA_SITE_JPEG,
    GST_VIDEO_CHROMA_SITE_MPEG2, GST_VIDEO_CHROMA_SITE_COSITED };
  Recipe recipe = random_recipe ();
  g_autofree gchar *properties = recipe_properties (&recipe);
  GstCrSettings settings = settings_for (&recipe);
  CrView view = gst_cr_settings_view (&settings);
  /* A sliver's crop is rounded up to one sample, and so shows its border. */
  gint least = settings.canvas == CR_CANVAS_CROP ? 40 : 4;
  gint width = random_int (least, 200), height = random_int (least, 280);
  GstVideoInfo in = video_info (format, width, height), out;
  gboolean translucent = GST_VIDEO_INFO_HAS_ALPHA (&in) && round % 2,
           swaps = direction_swaps (recipe.direction);
  g_autoptr (Picture) input = NULL, expected = NULL;
  CrScene scene = { .filter = settings.filter, .border = settings.border };

  in.par_n = random_int (0, 3) ? 1 : 2;
  in.chroma_site = random_item (sites);
  scene.in = gst_cr_size_of (&in);
  scene.out = gst_cr_settings_natural_size (&settings, &in);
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
  gst_cr_format_describe (&in, recipe.background, &scene);
  scene.map = cr_view_map (&view, scene.in, scene.out);
  input = picture_new_noise (&in, translucent);
  expected = oracle_warp (input, &recipe, &out);
  /* Dividing by an alpha of a half doubles an error; two bits of it round hard.
   */
  check_scene (&scene, input, expected,
      (settings.filter == CR_FILTER_BICUBIC ? 3 : 2) *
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
  GstCrSettings settings = {
    .angle = random_int (1, 89), .center_x = 0.5, .center_y = 0.5
  };
  CrView view = gst_cr_settings_view (&settings);
  CrScene scene = { .in = gst_cr_size_of (&info),
    .out = gst_cr_size_of (&info) };
  g_autoptr (Picture) input = NULL;

  if (!GST_VIDEO_INFO_HAS_ALPHA (&info))
    return;
  input = picture_new_noise (&info, TRUE);
  FOR_EACH_SAMPLE (input) {
    if (c == GST_VIDEO_COMP_A)
      AT (input, c, x, y) =
          rint (random_item (levels) * picture_max (input, c));
  }
  gst_cr_format_describe (&info, 0, &scene);
  scene.map = cr_view_map (&view, scene.in, scene.out);
  picture_free (run_scene (&scene, input, &info));
}

static void
for_every_format (
    void (*check) (GstVideoFormat format, gint round), gint n_rounds)
{
#ifdef HAVE_CUDA
  if (target != ON_CPU) {
    g_assert_null (gst_cr_gpu_find_obstacle ());
    context = gst_cuda_context_new (0);
    g_assert_true (gst_cuda_context_push (context));
  }
#endif
  for (const GstVideoFormat *format = template_formats (FALSE); *format;
       format++) {
    for (gint round = 0; round < n_rounds; round++)
      check (*format, round);
  }
#ifdef HAVE_CUDA
  if (target != ON_CPU) {
    gst_cr_kernels_unload (&kernels);
    gst_cuda_context_pop (NULL);
    gst_clear_object (&context);
  }
#endif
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
  expected = __builtin_cpu_supports ("avx2") ? "avx2" : expected;
#endif
  g_assert_cmpstr (cr_cpu_variants ()[0]->name, ==, expected);
  g_assert_cmpstr (cr_cpu_scalar ()->name, ==, "scalar");
}
