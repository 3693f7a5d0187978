/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "config.h"

#include "backends.h"

#include "cpu/cpu.h"

#ifdef HAVE_CUDA
#include "cuda/gstcrdriver.h"
#include "cuda/driver/kernels.h"
#include "gstcrgpu.h"
#endif

#define CANARY 0xc3
#define MARGIN 64

Arena
arena_new (CrImage image)
{
  static const gint alignments[] = { 1, 2, 4, 16, 16, 16, 256 };
  gint alignment = random_item (alignments), strides[CR_MAX_PLANES] = { 0 };
  Arena arena = { .image = image, .size = MARGIN };
  gsize offsets[CR_MAX_PLANES] = { 0 };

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

void
arena_clear (Arena *arena)
{
  g_aligned_free (arena->data);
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
    const CrPlane *plane = &out->image.plane[out->image.n_planes - 1];

    if (out->data[i] == expected[i])
      continue;
    while (plane > out->image.plane && plane->data > out->data + i)
      plane--;
    g_error ("%s, making %s: plane %td, row %td, byte %td is %d, not %d", who,
        cr_job_describe (job), plane - out->image.plane,
        (out->data + i - plane->data) / plane->stride,
        (out->data + i - plane->data) % plane->stride, out->data[i],
        expected[i]);
  }
}

static void
run_scalar (const CrJob *job)
{
  const CrCpuChoice choice = cr_cpu_choose (cr_cpu_scalar (), job, NULL);

  cr_cpu_run (&choice, job, 0, 1);
}

/* Each variant takes its own path, or sometimes the one behind that. */
static void
check_cpu_variants (const CrJob *job, const Arena *out, const guint8 *expected)
{
  for (const CrCpu *cpu = cr_cpu_best (); cpu; cpu = cpu->narrower) {
    CrCpuChoice choice = cr_cpu_choose (cpu, job, NULL),
                behind = cr_cpu_choose (cpu, job, choice.name);
    gint n_bands = random_int (1, 5);
    g_autofree gchar *who = NULL;

    if (behind.cpu != cr_cpu_scalar () && random_int (0, 5) == 0)
      choice = behind;
    who = g_strdup_printf ("%s in %s", choice.name, choice.cpu->name);
    memset (out->data, CANARY, out->size);
    for (gint band = 0; band < n_bands; band++)
      cr_cpu_run (&choice, job, band, n_bands);
    assert_same_bytes (who, job, out, expected);
  }
}

#ifdef HAVE_CUDA
static GstCudaContext *context;
static CrKernels kernels;

static void
copy_arena (const Arena *arena, CUdeviceptr device, gboolean up)
{
  gint size = (gint) arena->size;
  CrPlane host = { arena->data, size, size, 1 },
          gpu = { (guint8 *) device, size, size, 1 };
  CUDA_MEMCPY2D copy = up
      ? cr_plane_copy (&gpu, CU_MEMORYTYPE_DEVICE, &host, CU_MEMORYTYPE_HOST)
      : cr_plane_copy (&host, CU_MEMORYTYPE_HOST, &gpu, CU_MEMORYTYPE_DEVICE);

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
        (guint8 *) device + (image->plane[i].data - arena->data);
  return device;
}

static void
free_on_device (CUdeviceptr device)
{
  if (device)
    g_assert_cmpint (CuMemFree (device), ==, CUDA_SUCCESS);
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

/* With the rule's choice of tile, or any tile at all. */
static void
plan_launch (const CrJob *job, CrLaunch *launch)
{
  const CrTiling tiling = { .shape = random_int (0, CR_N_SHAPES - 1),
    .width = 8 << random_int (0, 3),
    .height = 2 << random_int (0, 5),
    .threads = 128 << random_int (0, 1) };
  const CrGpuTarget gpu = { .multiprocessors = 1 << random_int (0, 7),
    .over_bus = g_test_rand_bit (),
    .tiling = g_test_rand_bit () ? &tiling : NULL };

  cr_launch_plan (job, &gpu, launch);
}

static void
check_gpu (CrJob job, const Arena *in, const Arena *out, const guint8 *expected)
{
  CrBand band = { 0,
    in && job.kind == CR_JOB_RESAMPLE ? random_int (1, 4) : 1 };
  CUdeviceptr source = 0, tables = 0, output;
  CrFailure failure;
  CrLaunch launch;

  memset (out->data, CANARY, out->size);
  if (in)
    source = move_to_device (in, &job.src);
  plan_launch (&job, &launch);
  if (launch.needs_tables)
    tables = move_to_device (
        &(Arena){ .data = job.tables->bytes, .size = job.tables->size },
        &(CrImage){ 0 });
  output = move_to_device (out, &job.dst);
  for (; band.index < band.count; band.index++) {
    if (band.count > 1)
      upload_through_band (in, source, band);
    cr_launch_bind (&job, (const guint8 *) tables, band, &launch);
    if (!cr_kernels_launch (&kernels, &launch, NULL, &failure))
      g_error ("%s", failure.text);
  }
  copy_arena (out, output, FALSE);
  assert_same_bytes (launch.kernel, &job, out, expected);
  free_on_device (source);
  free_on_device (tables);
  free_on_device (output);
}
#endif

void
backends_open (void)
{
#ifdef HAVE_CUDA
  if (target != ON_CPU) {
    g_assert_null (gst_cr_gpu_find_obstacle ());
    context = gst_cuda_context_new (0);
    g_assert_true (gst_cuda_context_push (context));
  }
#endif
}

void
backends_close (void)
{
#ifdef HAVE_CUDA
  if (target != ON_CPU) {
    g_assert_true (cr_kernels_unload (&kernels, NULL));
    gst_cuda_context_pop (NULL);
    gst_clear_object (&context);
  }
#endif
}

void
backends_run (CrJob *job, const Arena *in, const Arena *out)
{
  g_autofree guint8 *bytes = NULL;

  if (in)
    cr_job_set_source (job, &in->image);
  job->dst = out->image;
  g_assert_true (cr_plan_tables (job));
  run_scalar (job);
  assert_canaries_live (out);

  bytes = g_memdup2 (out->data, out->size);
  if (target == ON_CPU)
    check_cpu_variants (job, out, bytes);
#ifdef HAVE_CUDA
  else
    check_gpu (*job, in, out, bytes);
#endif
}

/* Boxes have a planner of their own. `out` holds what they gave. */
static void
check_as_items (CrScene scene, const Arena *in, const Arena *out)
{
  g_autofree guint8 *as_boxes = g_memdup2 (out->data, out->size);
  CrTables tables = { 0 };
  CrJob job = { .src = in->image, .dst = out->image };

  scene.once = FALSE;
  g_assert_true (cr_plan (&scene, &tables, &job));
  run_scalar (&job);
  assert_same_bytes ("a plan of items", &job, out, as_boxes);
  cr_tables_free (&tables);
}

void
backends_run_scene (const CrScene *scene, const Arena *in, const Arena *out)
{
  CrTables tables = { 0 };
  CrJob job = { 0 };

  g_assert_true (cr_plan (scene, &tables, &job));
  backends_run (&job, in, out);
  if (job.resample.n_boxes)
    check_as_items (*scene, in, out);
  cr_tables_free (&tables);
}
