/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The sections that time a whole job beside the other ways to do it: stock
 * elements, and two of ours in a row. Every way repeats one frame, so its cache
 * is warm. */
#include "draw.h"
#include "trial.h"

#ifdef HAVE_CUDA
#include "gpu.h"
#endif

#define N_DRAWN 40

/* The job as two elements, of which one resamples and the other converts. */
static gchar *
split_line (Task task, gboolean converts_first, gboolean cuda)
{
  const gchar *more = cuda ? "" : ONE_THREAD;
  g_autoptr (Trial) trial = trial_get (task);
  g_autoptr (GstCaps) caps = trial_halfway_caps (trial, converts_first, cuda);
  g_autofree gchar *halfway = gst_caps_to_string (caps), *resampler = NULL,
                   *converter = g_strjoin (" ",
                       task.tensor ? "cudatensor" : "cudarotate", more, NULL);

  if (task.tensor) {
    task.to_width = task.to_height = task.tensor_side;
    task.tensor = task.tensor_side = 0;
  }
  resampler = task_element (task, more);
  return g_strdup_printf ("%s ! capsfilter caps=\"%s\" ! %s",
      converts_first ? converter : resampler, halfway,
      converts_first ? resampler : converter);
}

/* Nothing follows a tensor, so it has one order. */
static gint
count_splits (Task task)
{
  gboolean moves =
      task.direction || task.angle != 0 || task.to_width || task.settings;

  if (task.tensor)
    return 1;
  return moves && task.to && !g_str_equal (task.to, task.format) ? 2 : 0;
}

/* Right angles and sizes are all the geometry that stock elements have. */
static gboolean
has_stock_geometry (Task task)
{
  return !task.tensor && task.angle == 0 && !task_has (task, "zoom") &&
      !task_has (task, "lens") && !task.colorimetry;
}

static void
measure_drawn (Draw draw, Task (*draw_task) (const Draw *draw),
    void (*measure) (Task task, const gchar *suffix))
{
  g_autoptr (GRand) random = g_rand_new_with_seed (bench_seed ());

  g_print ("(drawn with --seed %u; add --rows '#7$' to repeat job 7 alone)\n",
      bench_seed ());
  draw.random = random;
  for (gint i = 1; i <= N_DRAWN; i++) {
    g_autofree gchar *number = g_strdup_printf (" #%d", i);

    measure (draw_task (&draw), number);
  }
  report_summary ("stock");
  report_summary ("split");
  report_summary ("copy");
}

static gboolean
element_takes (const gchar *name, const gchar *format)
{
  g_autoptr (GstElementFactory) factory = gst_element_factory_find (name);
  g_autoptr (GstCaps) caps = gst_caps_new_simple (
      "video/x-raw", "format", G_TYPE_STRING, format, NULL);

  gst_caps_set_features (caps, 0, gst_caps_features_new_any ());
  return factory && gst_element_factory_can_sink_any_caps (factory, caps);
}

/* videoflip has few formats, so it stands on the side whose format it has. */
static Contender
cpu_stock_contender (Task task)
{
  static const gchar *const methods[] = { [CR_FILTER_NEAREST] =
                                              "nearest-neighbour",
    [CR_FILTER_BILINEAR] = "bilinear2",
    [CR_FILTER_BICUBIC] = "catrom",
    [CR_FILTER_LANCZOS] = "lanczos" };
  g_autoptr (GString) line = g_string_new (NULL);

  if (!has_stock_geometry (task))
    return (Contender){ 0 };
  g_string_printf (line, "videoconvertscale add-borders=false method=%s",
      task.filter == CR_FILTER_BILINEAR && task_has (task, "antialias=false")
          ? "bilinear"
          : methods[task.filter]);
  if (task.direction) {
    g_autofree gchar *flip =
        g_strdup_printf ("videoflip video-direction=%d", task.direction);

    if (element_takes ("videoflip", task.to))
      g_string_append (g_string_append (line, " ! "), flip);
    else if (element_takes ("videoflip", task.format))
      g_string_prepend (g_string_prepend (line, " ! "), flip);
    else
      return (Contender){ 0 };
  }
  return chain_contender ("stock", task, FEED_ONE, line->str);
}

static void
measure_on_cpu (Task task, const gchar *suffix)
{
  Row row;

  if (!row_begin (&row, task, suffix))
    return;
  row_add (&row, element_contender ("cudarotate", task, FEED_ONE, ONE_THREAD));
  row_add (&row, cpu_stock_contender (task));
  for (gint order = 0; order < count_splits (task); order++) {
    g_autofree gchar *line = split_line (task, order, FALSE);

    row_add (&row, chain_contender ("split", task, FEED_ONE, line));
  }
  row_add (&row, memcpy_contender (task));
  row_measure (&row);
}

void
bench_cpu_drawn (void)
{
  g_auto (GStrv) formats = g_strsplit (GST_CR_FORMATS, ", ", -1);

  measure_drawn ((Draw){ .formats = (const gchar *const *) formats },
      draw_resampling_task, measure_on_cpu);
}

#ifdef HAVE_CUDA

/* cudaconvertscale has one filter, and does not antialias. */
static Contender
gpu_stock_contender (Task task)
{
  gboolean shrinks = task.to_width &&
      task.to_width * task.to_height < task.width * task.height;
  g_autofree gchar *line = g_strdup_printf (
      "cudaconvertscale add-borders=false video-direction=%d", task.direction);

  if (!has_stock_geometry (task) || task.filter != CR_FILTER_BILINEAR ||
      (shrinks && !task_has (task, "antialias=false")) ||
      !element_takes ("cudaconvertscale", task.format) ||
      !element_takes ("cudaconvertscale", task.to))
    return (Contender){ 0 };
  return pipeline_contender ("stock", task, SOURCE_WITHOUT_STREAM, line);
}

static void
measure_on_gpu (Task task, const gchar *suffix)
{
  Row row;

  if (!row_begin (&row, task, suffix))
    return;
  row.brief = TRUE;
  row_add (&row,
      pipeline_contender ("cudarotate", task, SOURCE_WITHOUT_STREAM, NULL));
  row_add (&row, gpu_stock_contender (task));
  for (gint order = 0; order < count_splits (task); order++) {
    g_autofree gchar *line = split_line (task, order, TRUE);

    row_add (
        &row, pipeline_contender ("split", task, SOURCE_WITHOUT_STREAM, line));
  }
  row_add (&row, copy_contender (task));
  row_measure (&row);
}

/* From those of our formats that the stock `element` has too. */
static void
measure_drawn_on_gpu (const gchar *element, Task (*draw_task) (const Draw *))
{
  g_auto (GStrv) ours = g_strsplit (GST_CR_CUDA_FORMATS, ", ", -1);
  g_autofree const gchar **shared =
      g_new0 (const gchar *, g_strv_length (ours) + 1);
  gint count = 0;

  for (gchar **format = ours; *format; format++) {
    if (element_takes (element, *format))
      shared[count++] = *format;
  }
  if (count == 0)
    report_failure ("this section needs %s, from the plugin nvcodec", element);
  else
    measure_drawn (
        (Draw){ .formats = shared, .large = TRUE }, draw_task, measure_on_gpu);
}

void
bench_drawn_stock (void)
{
  measure_drawn_on_gpu ("cudaconvertscale", draw_stock_task);
}

void
bench_drawn (void)
{
  measure_drawn_on_gpu ("cudaupload", draw_resampling_task);
}

#define TO_FULL_HD .to_width = 1920, .to_height = 1080

void
bench_whole_jobs (void)
{
  static const Task tasks[] = {
    { "NV12", UHD, .angle = 3, .to = "RGBA" },
    { "RGBA", UHD, .angle = 3, .to = "NV12" },
    { "P010_10LE", UHD, .angle = 3, .to = "NV12" },
    { "I420", UHD, .angle = 3, .to = "NV12" },
    { "RGBA", UHD, .to = "NV12", TO_FULL_HD },
    { "P010_10LE", UHD, .to = "NV12", TO_FULL_HD },
    { "P010_10LE", UHD, .to = "P010_10LE", TO_FULL_HD },
    { "NV12", UHD, .to = "RGBA", TO_FULL_HD },
    { "NV12", FULL_HD, .to = "RGBA", .to_width = 3840, .to_height = 2160 },
    { "NV12", UHD, .angle = 3, .settings = "canvas=fit" },
    { "P010_10LE", UHD, .tensor = TRUE, .tensor_side = 640 },
    { "NV12", UHD, .settings = WITH_LENS, .tensor = TRUE, .tensor_side = 640 },
  };

  for (guint i = 0; i < G_N_ELEMENTS (tasks); i++)
    measure_on_gpu (tasks[i], "");
}

void
bench_colour (void)
{
  static const Task shapes[] = {
    { "P010_10LE", UHD, QUARTER_TURN },
    { "P010_10LE", UHD, QUARTER_TURN, .to_width = 1080, .to_height = 1920 },
    { "P010_10LE", UHD, .angle = 3 },
  };

  for (guint i = 0; i < 4 * G_N_ELEMENTS (shapes); i++) {
    Task task = shapes[i / 4];

    task.colorimetry = i / 2 % 2 ? "bt2100-hlg" : "bt2100-pq";
    task.to = i % 2 ? "RGBA" : "NV12";
    task.to_colorimetry = i % 2 ? "sRGB" : "bt709";
    measure_on_gpu (task, "");
  }
}

#endif
