/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The sections on what a player needs: GL textures, and deinterlacing. */
#include "trial.h"

#include <gst/app/app.h>
#include <math.h>

#define SD .width = 720, .height = 576

#define SCENE_WIDTH 640
#define SCENE_HEIGHT 480
#define SCENE_FRAMES 10

void
bench_player (void)
{
  static const Task textures[] = { { "NV12", UHD, QUARTER_TURN, .to_gl = TRUE },
    { "RGBA", FULL_HD, QUARTER_TURN, .to_gl = TRUE },
    { "NV12", 640, 360, QUARTER_TURN, .to_gl = TRUE } };
  static const Task fields[] = { { "NV12", FULL_HD, QUARTER_TURN },
    { "NV12", SD, QUARTER_TURN }, { "UYVY", FULL_HD, .angle = 3 },
    { "P010_10LE", FULL_HD, QUARTER_TURN },
    { "NV12", FULL_HD, .settings = "flip=horizontal", .to = "RGBA" } };
  Row row;

  for (guint i = 0; i < G_N_ELEMENTS (textures); i++) {
    if (!row_begin (&row, textures[i], ""))
      continue;
    row_add (
        &row, element_contender ("cudarotate", textures[i], FEED_CUDA, ""));
    row_add (&row,
        chain_contender ("cudaconvertscale", textures[i], FEED_CUDA,
            "cudaconvertscale video-direction=90r ! cudadownload"));
    row_measure (&row);
  }
  for (guint i = 0; i < G_N_ELEMENTS (fields); i++) {
    Task task = fields[i];

    task.interlaced = TRUE;
    if (!row_begin (&row, task, ""))
      continue;
    row_add (&row, element_contender ("cudarotate", task, FEED_CUDA, ""));
    row_add (&row, element_contender ("progressive", fields[i], FEED_CUDA, ""));
    row_measure (&row);
  }
}

void
bench_cpu_fields (void)
{
  /* yadif takes only planes, so FFmpeg is spared a conversion. */
  static const Task tasks[][2] = {
    { { "NV12", FULL_HD }, { "I420", FULL_HD } },
    { { "I420", SD }, { "I420", SD } },
    { { "I420_10LE", FULL_HD }, { "I420_10LE", FULL_HD } },
  };

  for (guint i = 0; i < G_N_ELEMENTS (tasks); i++) {
    Task ours = tasks[i][0], theirs = tasks[i][1];
    Row row;

    ours.direction = theirs.direction = GST_VIDEO_ORIENTATION_90R;
    ours.interlaced = theirs.interlaced = TRUE;
    if (!row_begin (&row, ours, ""))
      continue;
    row_add (&row,
        element_contender ("cudarotate", ours, FEED_PAGEABLE, ONE_THREAD));
    row_add (&row, ffmpeg_contender (theirs));
    row_measure (&row);
  }
}

static GPtrArray *
film (const gchar *scene, const gchar *filters)
{
  g_autofree gchar *graph = g_strdup_printf ("%s,crop=%d:%d,format=gray,%s",
      scene, SCENE_WIDTH, SCENE_HEIGHT, filters);

  return ffmpeg_render (graph, SCENE_FRAMES);
}

static GPtrArray *
deinterlace (GPtrArray *woven)
{
  g_autoptr (GstElement) pipeline = gst_object_ref_sink (gst_parse_launch (
      "appsrc name=in caps=video/x-raw,format=GRAY8,framerate=25/1,"
      "width=" SPELL (SCENE_WIDTH) ",height=" SPELL (
          SCENE_HEIGHT) ","
                        "interlace-mode=interleaved,field-order=top-field-"
                        "first ! cudarotate ! "
                        "appsink name=out sync=false "
                        "caps=video/x-raw,interlace-mode=progressive",
      NULL));
  g_autoptr (GstElement) in = gst_bin_get_by_name (GST_BIN (pipeline), "in"),
                         out = gst_bin_get_by_name (GST_BIN (pipeline), "out");
  GPtrArray *frames = g_ptr_array_new_with_free_func (g_free);

  gst_element_set_state (pipeline, GST_STATE_PLAYING);
  for (guint i = 0; i < woven->len; i++) {
    g_autoptr (GstSample) sample = NULL;
    guint8 *frame = g_malloc (SCENE_WIDTH * SCENE_HEIGHT);

    gst_app_src_push_buffer (GST_APP_SRC (in),
        gst_buffer_new_memdup (woven->pdata[i], SCENE_WIDTH * SCENE_HEIGHT));
    sample = gst_app_sink_pull_sample (GST_APP_SINK (out));
    gst_buffer_extract (
        gst_sample_get_buffer (sample), 0, frame, SCENE_WIDTH * SCENE_HEIGHT);
    g_ptr_array_add (frames, frame);
  }
  gst_element_set_state (pipeline, GST_STATE_NULL);
  return frames;
}

/* From the second frame on, which is the first to have one before it. Takes
 * `frames`. */
static void
report_psnr (
    const gchar *scene, const gchar *who, GPtrArray *frames, GPtrArray *truth)
{
  g_autofree gchar *name = g_strdup_printf ("%s, %s", scene, who);
  gdouble error = 0, count = 0;

  for (guint i = 1; i < truth->len; i++) {
    const guint8 *made = frames->pdata[i], *real = truth->pdata[i];

    for (gint at = 0; at < SCENE_WIDTH * SCENE_HEIGHT; at++) {
      error += (made[at] - real[at]) * (made[at] - real[at]);
      count++;
    }
  }
  if (error > 0)
    report_figure (name, 10 * log10 (255 * 255 * count / error), "dB");
  else
    report_figure (name, 0, "samples differ");
  g_ptr_array_unref (frames);
}

void
bench_field_quality (void)
{
  static const gchar *const scenes[][2] = {
    { "moving shapes", "testsrc2=s=640x480" },
    { "a zooming fractal", "mandelbrot=s=640x480" },
    { "turning bars", "smptebars=s=900x900,rotate=0.5+n*0.02" },
    { "drifting detail",
        "mandelbrot=s=900x900,trim=end_frame=1,loop=-1:1,"
        "rotate=n*0.004,crop=800:800:n*2:n" },
    { "a still", "mandelbrot=s=640x480,trim=end_frame=1,loop=-1:1" },
  };

  for (guint i = 0; i < G_N_ELEMENTS (scenes); i++) {
    const gchar *name = scenes[i][0], *scene = scenes[i][1];
    g_autoptr (GPtrArray) truth = film (scene, "framestep=2");
    GPtrArray *woven;

    if (!truth)
      return;
    woven = film (scene, "interlace=lowpass=0");
    report_psnr (name, "cudarotate", deinterlace (woven), truth);
    report_psnr (
        name, "yadif", film (scene, "interlace=lowpass=0,yadif"), truth);
    report_psnr (name, "woven", woven, truth);
  }
}
