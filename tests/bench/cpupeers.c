/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Peers on one CPU thread: memcpy, scalar C, libyuv and FFmpeg. */
#include "bench.h"

#ifdef HAVE_LIBYUV
#include <libyuv.h>
#endif
#ifdef HAVE_FFMPEG
#include <libavfilter/buffersink.h>
#include <libavfilter/buffersrc.h>
#include <libavutil/pixdesc.h>
#endif

typedef struct
{
  const Work *work;
  gint length, last;
  guint8 *inputs, *outputs;
  gboolean turns; /* it is no plain copy, so its output is checked */
  gpointer function;
} Ring;

static Ring *
ring_new (const Work *work, gboolean turns)
{
  Ring *ring = g_new0 (Ring, 1);
  gsize output_size = MAX (work->in.size, work->out.size);

  *ring = (Ring){ .work = work,
    .length = CR_CEIL_DIV (ring_length (work->in.size), 2),
    .turns = turns };
  ring->inputs = g_malloc (ring->length * work->in.size);
  ring->outputs = memset (
      g_malloc (ring->length * output_size), 1, ring->length * output_size);
  for (gint i = 0; i < ring->length; i++)
    gst_buffer_extract (
        work->input, 0, ring->inputs + i * work->in.size, work->in.size);
  return ring;
}

static CrImage
ring_image (Ring *ring, gboolean output, gint frame)
{
  const GstVideoInfo *info = output ? &ring->work->out : &ring->work->in;

  ring->last = frame;
  return image_at (info,
      (output ? ring->outputs : ring->inputs) +
          frame % ring->length * info->size);
}

static void
ring_free (gpointer data)
{
  Ring *ring = data;
  CrImage output = ring_image (ring, TRUE, ring->last);

  if (ring->turns)
    work_check (ring->work, "a CPU peer", &output, TRUE);
  g_free (ring->inputs);
  g_free (ring->outputs);
  g_free (ring);
}

static void
run_memcpy (gpointer data, gint frame)
{
  Ring *ring = data;
  gsize offset = frame % ring->length * ring->work->in.size;

  memcpy (ring->outputs + offset, ring->inputs + offset, ring->work->in.size);
}

Contender
memcpy_contender (const Work *work)
{
  return (
      Contender){ "copy", run_memcpy, NULL, ring_new (work, FALSE), ring_free };
}

static void
run_scalar (gpointer data, gint frame)
{
  CrImage in = ring_image (data, FALSE, frame),
          out = ring_image (data, TRUE, frame);

  scalar_half_turn (in.plane[0].data, out.plane[0].data, in.plane[0].stride,
      in.plane[0].rows);
}

Contender
scalar_contender (const Work *work)
{
  return (Contender){ "scalar C", run_scalar, NULL, ring_new (work, TRUE),
    ring_free };
}

#ifdef HAVE_LIBYUV
static void
run_libyuv (gpointer data, gint frame)
{
  Ring *ring = data;
  CrImage in = ring_image (ring, FALSE, frame),
          out = ring_image (ring, TRUE, frame);
  gint bytes = GST_VIDEO_INFO_COMP_PSTRIDE (&ring->work->in, 0);

  /* RotatePlane takes the same arguments. */
  for (gint i = 0; i < in.n_planes; i++)
    ((__typeof__ (&ARGBRotate)) ring->function) (in.plane[i].data,
        in.plane[i].stride, out.plane[i].data, out.plane[i].stride,
        in.plane[i].row_bytes / bytes, in.plane[i].rows,
        90 * ring->work->task.direction);
}
#endif

Contender
libyuv_contender (const Work *work)
{
#ifdef HAVE_LIBYUV
  gint bytes = GST_VIDEO_INFO_COMP_PSTRIDE (&work->in, 0);
  gpointer function = find_peer_symbol (
      "libyuv.so.0", bytes == 4 ? "ARGBRotate" : "RotatePlane");

  if (function && work->task.angle == 0 &&
      work->task.direction <= GST_VIDEO_ORIENTATION_90L &&
      (bytes == 1 || bytes == 4)) {
    Ring *ring = ring_new (work, TRUE);

    ring->function = function;
    return (Contender){ "libyuv", run_libyuv, NULL, ring, ring_free };
  }
#else
  report_note ("libyuv is left out: it was not found at build time");
#endif
  return (Contender){ 0 };
}

#ifdef HAVE_FFMPEG
typedef struct
{
  Ring *ring;
  AVFilterGraph *graph;
  AVFilterContext *source, *sink;
  AVFrame *input, **outputs;
} Filter;

static void
keep_memory (void *opaque, uint8_t *data)
{
}

static void
run_ffmpeg (gpointer data, gint frame)
{
  Filter *filter = data;
  const GstVideoInfo *info = &filter->ring->work->in;
  CrImage in = ring_image (filter->ring, FALSE, frame);
  AVFrame *output = filter->outputs[frame % filter->ring->length];

  filter->input->format = av_buffersink_get_format (filter->sink);
  filter->input->width = info->width;
  filter->input->height = info->height;
  filter->input->pts = frame;
  filter->input->buf[0] = av_buffer_create (
      in.plane[0].data, info->size, keep_memory, NULL, AV_BUFFER_FLAG_READONLY);
  for (gint i = 0; i < in.n_planes; i++) {
    filter->input->data[i] = in.plane[i].data;
    filter->input->linesize[i] = in.plane[i].stride;
  }
  av_frame_unref (output);
  if (av_buffersrc_add_frame (filter->source, filter->input) < 0 ||
      av_buffersink_get_frame (filter->sink, output) < 0)
    g_error ("FFmpeg gave no frame");
}

static void
free_filter (gpointer data)
{
  Filter *filter = data;
  const AVFrame *last =
      filter->outputs[filter->ring->last % filter->ring->length];
  CrImage output = { 0 };

  for (gint i = 0; i < CR_MAX_PLANES; i++)
    output.plane[i] =
        (CrPlane){ .data = last->data[i], .stride = last->linesize[i] };
  work_check (filter->ring->work, "FFmpeg", &output,
      filter->ring->work->task.angle == 0);
  for (gint i = 0; i < filter->ring->length; i++)
    av_frame_free (&filter->outputs[i]);
  av_frame_free (&filter->input);
  avfilter_graph_free (&filter->graph);
  ring_free (filter->ring);
  g_free (filter->outputs);
  g_free (filter);
}

static gchar *
describe_graph (const Task *task)
{
  const gchar *format = g_str_equal (task->format, "I420") ? "yuv420p"
      : g_str_equal (task->format, "RGB")                  ? "rgb24"
      : g_str_equal (task->format, "RGBx")                 ? "rgb0"
                                                           : "rgba";
  g_autofree gchar *filter = task->angle != 0
      ? g_strdup_printf ("rotate=%g*PI/180", task->angle)
      : g_strdup (task->direction == GST_VIDEO_ORIENTATION_90R
                ? "transpose=clock"
                : "hflip");

  return g_strdup_printf (
      "buffer@in=video_size=%dx%d:pix_fmt=%s:time_base=1/30,%s,buffersink@out",
      task->width, task->height, format, filter);
}
#endif

Contender
ffmpeg_contender (const Work *work)
{
#ifdef HAVE_FFMPEG
  g_autofree gchar *description = describe_graph (&work->task);
  Filter *filter;

  /* Its vertical flip only negates a stride, which moves no pixel. */
  if (work->task.direction == GST_VIDEO_ORIENTATION_180 ||
      work->task.direction == GST_VIDEO_ORIENTATION_VERT)
    return (Contender){ 0 };

  filter = g_new0 (Filter, 1);
  *filter = (Filter){ .ring = ring_new (work, FALSE),
    .graph = avfilter_graph_alloc (),
    .input = av_frame_alloc () };
  filter->graph->nb_threads = 1;
  if (avfilter_graph_parse_ptr (filter->graph, description, NULL, NULL, NULL) <
          0 ||
      avfilter_graph_config (filter->graph, NULL) < 0)
    g_error ("FFmpeg refused %s", description);
  filter->source = avfilter_graph_get_filter (filter->graph, "buffer@in");
  filter->sink = avfilter_graph_get_filter (filter->graph, "buffersink@out");
  filter->outputs = g_new (AVFrame *, filter->ring->length);
  for (gint i = 0; i < filter->ring->length; i++) {
    filter->outputs[i] = av_frame_alloc ();
    run_ffmpeg (filter, i);
  }
  return (Contender){ "FFmpeg", run_ffmpeg, NULL, filter, free_filter };
#else
  report_note ("FFmpeg is left out: it was not found at build time");
  return (Contender){ 0 };
#endif
}
