/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The sections that time kernels alone. */
#include "gpu.h"

static const gint sizes[][2] = { { 640, 480 }, { 1280, 720 }, { 1920, 1080 },
  { 1921, 1081 }, { 3840, 2160 }, { 7680, 4320 } };
static const gchar *const main_formats[] = { "RGBA", "RGB", "NV12", "GRAY8" };

static const Task angle_tasks[] = {
  { "RGBx", UHD, .angle = 37 },
  { "RGBA", UHD, .angle = 37 },
  { "RGBA", UHD, .angle = 37, .translucent = TRUE },
  { "RGB", UHD, .angle = 37 },
  { "GRAY8", UHD, .angle = 37 },
  { "NV12", UHD, .angle = 37 },
  { "P010_10LE", UHD, .angle = 37 },
  { "YUY2", UHD, .angle = 37 },
  { "I420", UHD, .angle = 37 },
  { "A420", UHD, .angle = 37 },
  { "RGBx", UHD, .angle = 37, .filter = CR_FILTER_BICUBIC },
  { "RGBx", UHD, .angle = 3 },
  { "NV12", UHD, .angle = 3 },
  { "RGBx", FULL_HD, .angle = 37 },
  { "NV12", FULL_HD, .angle = 37 },
  { "NV12", 640, 480, .angle = 37 },
};

static const Task tensor_tasks[] = {
  { "RGB", UHD, .tensor = TRUE },
  { "RGB", UHD, GST_VIDEO_ORIENTATION_90R, .tensor = TRUE },
  { "NV12", UHD, .tensor = TRUE },
  { "NV12", UHD, GST_VIDEO_ORIENTATION_90R, .tensor = TRUE,
      .tensor_side = 640 },
  { "NV12", FULL_HD, GST_VIDEO_ORIENTATION_90R, .tensor = TRUE,
      .tensor_side = 640 },
};

static void
measure (Task task, gboolean with_libraries)
{
  Row row;

  if (!row_begin (&row, task, ""))
    return;
  row_add (&row, kernel_contender ("cudarotate", task, NULL));
  row_add (&row, copy_contender (task));
  row_add (&row, late_start_contender (task));
  if (with_libraries && task.settings) {
    row_add (&row, npp_resample_contender (task));
  } else if (with_libraries) {
    row_add (&row, npp_turn_contender (task));
    row_add (&row, cvcuda_turn_contender (task));
  }
  if (task.width == 1024)
    row_add (&row, scalar_contender (task));
  row_measure (&row);
}

void
bench_turns (void)
{
  for (guint size = 0; size < G_N_ELEMENTS (sizes); size++) {
    for (guint format = 0; format < G_N_ELEMENTS (main_formats); format++) {
      for (gint direction = 1; direction < 8; direction++)
        measure ((Task){ main_formats[format], sizes[size][0], sizes[size][1],
                     .direction = direction },
            TRUE);
    }
  }
  measure ((Task){ "GRAY8", 1024, 768, .direction = GST_VIDEO_ORIENTATION_180 },
      TRUE);
}

void
bench_formats (void)
{
  static const gchar *const formats[] = { "I420", "P010_10LE", "YUY2", "Y42B",
    "RGBA64_LE" };

  for (guint format = 0; format < G_N_ELEMENTS (formats); format++) {
    for (gint direction = 1; direction < 8; direction++)
      measure ((Task){ formats[format], UHD, .direction = direction }, FALSE);
  }
}

void
bench_angles (void)
{
  for (guint i = 0; i < G_N_ELEMENTS (angle_tasks); i++)
    measure (angle_tasks[i],
        !GST_VIDEO_FORMAT_INFO_IS_YUV (gst_video_format_get_info (
            gst_video_format_from_string (angle_tasks[i].format))));
}

/* Grey cannot be in CUDA caps, so these rows have no element. */
void
bench_gray (void)
{
  static const gint sides[] = { 2560, 1920, 1280, 640 };

  for (gint i = 0; i < 8; i++)
    measure (
        task_shrinking ("GRAY8", i % 2, sides[i / 2], "interpolation=lanczos"),
        TRUE);
  measure ((Task){ "GRAY8", UHD, .settings = WITH_LENS }, TRUE);
  measure ((Task){ "GRAY8", UHD, .settings = WITH_CORNERS }, TRUE);
}

void
bench_tensor (void)
{
  for (guint i = 0; i < G_N_ELEMENTS (tensor_tasks); i++)
    measure (tensor_tasks[i], FALSE);
}

/* The rule's choice comes first, so a ratio below 1 shows a better tile. */
static void
sweep (Task task)
{
  static const gchar *const shapes[CR_N_SHAPES] = { "small", "medium", "large",
    "huge" };
  gboolean turns = task.angle == 0 && !task.tensor;
  Row row;

  if (!row_begin (&row, task, task.tensor ? " tensor" : ""))
    return;
  row_add (&row, kernel_contender ("rule", task, NULL));
  row_add (&row, copy_contender (task));
  for (CrShape shape = 0; turns && shape < CR_N_SHAPES; shape++)
    row_add (&row,
        kernel_contender (shapes[shape], task, &(CrTiling){ .shape = shape }));

  for (gint i = 0; !turns && i < 36; i++) {
    CrTiling tiling = {
      .width = 16 << i / 12, .height = 8 << i / 3 % 4, .threads = 64 << i % 3
    };
    g_autofree gchar *name = g_strdup_printf (
        "%dx%d/%d", tiling.width, tiling.height, tiling.threads);

    gint pixels = tiling.width * tiling.height / tiling.threads;

    if (task.tensor_side ? pixels >= 1 && pixels <= 4
                         : pixels >= 4 && pixels <= 32)
      row_add (&row, kernel_contender (g_intern_string (name), task, &tiling));
  }
  row_measure (&row);
}

void
bench_turn_sweep (void)
{
  for (guint size = 0; size < G_N_ELEMENTS (sizes); size++) {
    for (guint format = 0; format < G_N_ELEMENTS (main_formats); format++) {
      sweep ((Task){ main_formats[format], sizes[size][0], sizes[size][1],
          .direction = GST_VIDEO_ORIENTATION_90R });
      sweep ((Task){ main_formats[format], sizes[size][0], sizes[size][1],
          .direction = GST_VIDEO_ORIENTATION_180 });
    }
  }
}

void
bench_tile_sweep (void)
{
  for (guint i = 0; i < G_N_ELEMENTS (angle_tasks); i++)
    sweep (angle_tasks[i]);
  for (guint i = 0; i < G_N_ELEMENTS (tensor_tasks); i++)
    sweep (tensor_tasks[i]);
}
