/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Our kernels alone, below the elements. */
#include "gpu.h"
#include "api/settings.h"
#include "gstcrvideo.h"

typedef struct
{
  DeviceRing ring;
  CrTables tables;
  CUdeviceptr device_tables;
  CrJob job;
  CrLaunch launch;
} Kernel;

CrMap
task_map (const Trial *trial)
{
  static const gdouble corners[] = { CORNERS };
  Task task = trial->task;
  CrView view = cr_settings_view (
      &(CrSettings){ .direction = task.direction, .view = CR_VIEW_INIT });

  view.canvas =
      task.tensor_side || task.to_width ? CR_CANVAS_FIT : CR_CANVAS_KEEP;
  view.angle = task.angle;
  if (task_has (task, WITH_LENS)) {
    view.lens_k1 = LENS_K1;
    view.lens_k2 = LENS_K2;
  }
  if (task_has (task, WITH_CORNERS))
    memcpy (view.corners, corners, sizeof corners);
  return cr_map_new (
      &view, gst_cr_size_of (&trial->in), gst_cr_size_of (&trial->out));
}

static void
plan (Kernel *kernel, const CrTiling *tiling)
{
  const Trial *trial = kernel->ring.trial;
  const CrTensorFormat tensor = {
    .scale = 1.0 / 255, .std = { 1, 1, 1 }, .batch = 1
  };
  const CrGpuTarget target = { .multiprocessors = gpu_attribute (
                                   CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT),
    .skipped_path = g_getenv ("CUDAROTATE_SKIP_PATH"),
    .tiling = tiling };
  CrMap map = task_map (trial);
  CrScene scene = { .from = gst_cr_format_encoding (&trial->in),
    .to = gst_cr_format_encoding (&trial->out),
    .tensor = trial->task.tensor ? &tensor : NULL,
    .in = gst_cr_size_of (&trial->in),
    .out = gst_cr_size_of (&trial->out),
    .maps = &map,
    .n_maps = 1,
    .filter = task_has (trial->task, "lanczos") ? CR_FILTER_LANCZOS
                                                : trial->task.filter,
    .antialias = TRUE,
    .background = 0xff000000 };

  if (!cr_plan (&scene, &kernel->tables, &kernel->job))
    g_error ("out of memory");
  kernel->job.src = kernel->ring.in;
  kernel->job.dst = scene.tensor
      ? cr_tensor_image (&tensor, scene.out.width, scene.out.height)
      : kernel->ring.out;
  cr_launch_plan (&kernel->job, &target, &kernel->launch);
  if (kernel->launch.needs_tables)
    kernel->device_tables =
        gpu_upload (kernel->tables.bytes, kernel->tables.size);
}

static void
run_kernel (gpointer data, gint frame)
{
  static CrKernels kernels;
  Kernel *kernel = data;
  CrFailure failure;

  for (gint i = 0; i < CR_MAX_PLANES; i++) {
    kernel->job.src.plane[i].data =
        device_ring_plane (&kernel->ring, FALSE, i, frame).data;
    kernel->job.dst.plane[i].data =
        device_ring_plane (&kernel->ring, TRUE, i, frame).data;
  }
  cr_launch_bind (&kernel->job, (const guint8 *) kernel->device_tables,
      CR_ONLY_BAND, &kernel->launch);
  if (!cr_kernels_launch (&kernels, &kernel->launch, gpu_stream, &failure))
    g_error ("%s", failure.text);
}

static void
free_kernel (gpointer data)
{
  Kernel *kernel = data;

  if (kernel->device_tables)
    CHECK (CuMemFree (kernel->device_tables));
  cr_tables_free (&kernel->tables);
  device_ring_free (kernel);
}

Contender
kernel_contender (const gchar *name, Task task, const CrTiling *tiling)
{
  Kernel *kernel = g_new0 (Kernel, 1);

  kernel->ring = device_ring_new (task, 1);
  plan (kernel, tiling);
  return device_ring_check (&kernel->ring,
      (Contender){ name, run_kernel, gpu_finish, kernel, free_kernel }, TRUE);
}

Contender
late_start_contender (Task task)
{
  Contender contender = kernel_contender ("late start", task, NULL);

  ((Kernel *) contender.data)->launch.may_start_early = FALSE;
  return contender;
}
