/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The sections that time whole jobs on the GPU. Beside stock elements they are
 * pipelines, whose one frame stays in the cache. Beside a copy or a library
 * they are the element alone, over a ring of frames that does not. */
#include "gpu.h"

static const gchar *const source_names[] = { " | stream", " | no stream",
  " | tee", " | system memory" };

/* `stock_task` is the nearest that the stock line comes to the task. */
static void
measure_pipelines (Task task, Source source, const gchar *stock_name,
    Task stock_task, const gchar *stock)
{
  Row row;

  if (!row_begin (&row, task, source_names[source]))
    return;
  row_add (&row, pipeline_contender ("cudarotate", task, source, NULL));
  row_add (&row, pipeline_contender (stock_name, stock_task, source, stock));
  row_measure (&row);
}

static void
measure_beside_stock (Task task, Source source)
{
  Task stock = task;

  if (task.tensor)
    stock = (Task){ task.format, task.width, task.height, task.direction,
      .to = "RGBP", .to_width = task.tensor_side,
      .to_height = task.tensor_side };
  measure_pipelines (task, source, "cudaconvertscale", stock,
      task.direction ? "cudaconvertscale video-direction=90r"
                     : "cudaconvertscale");
}

/* `peer` may be NULL. */
static void
measure_element (Task task, Contender (*peer) (Task))
{
  Row row;

  if (!row_begin (&row, task, ""))
    return;
  row_add (&row, element_contender ("cudarotate", task, FEED_CUDA, ""));
  row_add (&row, copy_contender (task));
  if (peer)
    row_add (&row, peer (task));
  row_measure (&row);
}

static const gchar *const main_pairs[][2] = { { "NV12", "RGBA" },
  { "RGBA", "NV12" }, { "P010_10LE", "NV12" }, { "I420", "NV12" } };

void
bench_convert (void)
{
  Task webcam = { "YUY2", FULL_HD, QUARTER_TURN, .to = "NV12" };

  for (guint i = 0; i < 2 * G_N_ELEMENTS (main_pairs); i++) {
    Task task = { main_pairs[i / 2][0], UHD, .direction = !(i % 2),
      .to = main_pairs[i / 2][1] };

    measure_beside_stock (task, SOURCE_WITH_STREAM);
    measure_element (task, NULL);
  }
  for (guint i = 0; i < G_N_ELEMENTS (main_pairs); i++)
    measure_element (
        (Task){ main_pairs[i][0], UHD, .angle = 3, .to = main_pairs[i][1] },
        NULL);
  measure_element ((Task){ "YUY2", UHD, QUARTER_TURN, .to = "NV12" }, NULL);
  measure_element ((Task){ "YUY2", UHD, .angle = 3, .settings = "canvas=fill",
                       .to = "NV12" },
      NULL);
  measure_pipelines (webcam, SOURCE_IN_SYSTEM_MEMORY,
      "videoflip ! videoconvert", webcam,
      "videoflip video-direction=90r ! videoconvert");
}

void
bench_pairs (void)
{
  static const gchar *const formats[] = { "I420", "P010_10LE", "I420_10LE",
    "Y42B", "Y444", "Y444_16LE", "RGB", "BGRx", "GBR", "RGB10A2_LE" },
                            *const common[] = { "NV12", "RGBA" };

  for (guint i = 0; i < 4 * G_N_ELEMENTS (formats); i++) {
    const gchar *pair[] = { formats[i / 4], common[i / 2 % 2] };
    Task task = { pair[i % 2], UHD, QUARTER_TURN, .to = pair[1 - i % 2] };
    g_autofree gchar *line = g_strdup_printf (
        "cudarotate video-direction=90r ! video/x-raw(" GST_CR_CUDA_FEATURE
        "),format=%s ! cudaconvert",
        task.format);

    measure_pipelines (
        task, SOURCE_WITH_STREAM, "turn ! cudaconvert", task, line);
  }
}

void
bench_scale (void)
{
  static const gint sides[] = { 2560, 1920, 1280, 640, 320, 64 };
  static const gchar *const formats[] = { "NV12", "RGBA" };

  for (gint i = 0; i < 12; i++)
    measure_element (task_shrinking ("NV12", i % 2, sides[i / 2], NULL), NULL);
  for (gint i = 0; i < 12; i++)
    measure_element (task_shrinking ("RGBA", i % 2, sides[i / 2], NULL),
        npp_resample_contender);
  for (gint i = 0; i < 8; i++)
    measure_element (
        task_shrinking ("RGBA", i % 2, sides[i / 2], "interpolation=lanczos"),
        npp_resample_contender);
  for (gint i = 0; i < 16; i++)
    measure_beside_stock (task_shrinking (formats[i / 8], i % 2,
                              sides[i / 2 % 4], "antialias=false"),
        SOURCE_WITH_STREAM);
  for (gint i = 0; i < 4; i++)
    measure_element ((Task){ formats[i / 2], UHD, .direction = i % 2,
                         .settings = "crop-left=202 crop-top=102",
                         .crops = TRUE, .to_width = (i % 2 ? 2160 : 3840) - 202,
                         .to_height = (i % 2 ? 3840 : 2160) - 102 },
        NULL);
  for (gint turns = 0; turns < 2; turns++) {
    Task task = task_shrinking ("NV12", turns, 1280, "canvas=fill");

    task.angle = 3;
    measure_element (task, NULL);
  }
}

static Contender
without_settings (Task task)
{
  task.settings = task.moving = NULL;
  return element_contender ("plain", task, FEED_CUDA, "");
}

static Contender
standing_still (Task task)
{
  task.moving = NULL;
  return element_contender ("still", task, FEED_CUDA, "");
}

void
bench_lens (void)
{
  measure_element (
      (Task){ "RGBx", UHD, .settings = WITH_LENS }, npp_resample_contender);
  measure_element (
      (Task){ "RGBx", UHD, .settings = WITH_CORNERS }, npp_resample_contender);
  measure_element ((Task){ "NV12", UHD, .angle = 3, .settings = WITH_LENS },
      without_settings);
  measure_element ((Task){ "NV12", UHD, .angle = 37, .settings = WITH_LENS },
      without_settings);
  /* What the host spends on a new map is at most the whole frame's time. */
  measure_element (
      (Task){ "NV12", UHD, .settings = WITH_LENS " yaw=5", .moving = "yaw" },
      standing_still);
}

void
bench_models (void)
{
  static const gint sides[] = { 640, 224 };

  for (gint i = 0; i < 4; i++) {
    Task task = { "NV12", UHD, .direction = i % 2, .tensor = TRUE,
      .tensor_side = sides[i / 2] };

    measure_element (task, NULL);
    task.settings = "antialias=false";
    measure_beside_stock (task, SOURCE_WITH_STREAM);
  }
  for (gint i = 0; i < 2; i++)
    measure_element (
        (Task){ "NV12", FULL_HD, .tensor = TRUE, .tensor_side = 224,
            .regions = 32, .settings = i ? "antialias=false" : NULL },
        cvcuda_boxes_contender);
}

void
bench_neighbours (void)
{
  static const Task tasks[] = {
    { "RGBA", UHD, QUARTER_TURN },
    { "RGB", UHD, QUARTER_TURN },
    { "NV12", UHD, QUARTER_TURN },
    { "RGBA", FULL_HD, QUARTER_TURN },
    { "RGB", FULL_HD, QUARTER_TURN },
    { "NV12", FULL_HD, QUARTER_TURN },
    { "NV12", UHD, QUARTER_TURN, .to = "RGBA" },
    { "NV12", UHD, QUARTER_TURN, .to_width = 720, .to_height = 1280 },
    { "NV12", UHD, QUARTER_TURN, .tensor = TRUE, .tensor_side = 640 },
  };

  for (guint i = 0; i < 3 * G_N_ELEMENTS (tasks); i++)
    measure_beside_stock (tasks[i / 3], i % 3);
}

void
bench_video_angles (void)
{
  static const gchar *const formats[] = { "NV12", "YUY2", "P010_10LE", "I420" },
                            *const borders[] = { "border=mirror",
                              "border=wrap" };

  for (gint i = 0; i < 8; i++)
    measure_element (
        (Task){ formats[i / 2], UHD, .angle = i % 2 ? 37 : 3 }, NULL);
  measure_element (
      (Task){ "RGBx", UHD, .angle = 37, .filter = CR_FILTER_BICUBIC }, NULL);
  for (gint i = 0; i < 2; i++)
    measure_element ((Task){ "NV12", UHD, .angle = 37, .settings = borders[i] },
        without_settings);
}
