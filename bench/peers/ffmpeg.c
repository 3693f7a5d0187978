/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* FFmpeg's filters as a peer, on one thread. */
#include "hostring.h"

#ifdef HAVE_FFMPEG

#include <gio/gio.h>
#include <libavfilter/buffersink.h>
#include <libavfilter/buffersrc.h>
#include <libavutil/imgutils.h>
#include <math.h>

typedef struct
{
  HostRing ring;
  AVFilterGraph *graph;
  AVFilterContext *source, *sink;
  AVFrame *input, **outputs;
} Filter;

static void
keep_memory (void *opaque, uint8_t *data)
{
}

/* v360 adds a command's angle to the turn that it has. */
static void
move_view (Filter *filter)
{
  if (avfilter_graph_send_command (filter->graph, "v360",
          filter->ring.trial->task.moving, "0.1", NULL, 0, 0) < 0)
    g_error ("FFmpeg refused to move the view");
}

static void
run_ffmpeg (gpointer data, gint frame)
{
  Filter *filter = data;
  const GstVideoInfo *info = &filter->ring.trial->in;
  Planes in = host_ring_input (&filter->ring, frame);
  AVFrame *output = filter->outputs[filter->ring.last];
  gint status;

  filter->input->format = filter->source->outputs[0]->format;
  filter->input->width = info->width;
  filter->input->height = info->height;
  filter->input->pts = frame;
  filter->input->buf[0] = av_buffer_create (
      in.data[0], info->size, keep_memory, NULL, AV_BUFFER_FLAG_READONLY);
  for (guint i = 0; i < GST_VIDEO_INFO_N_PLANES (info); i++) {
    filter->input->data[i] = in.data[i];
    filter->input->linesize[i] = in.stride[i];
  }
  av_frame_unref (output);
  if (filter->ring.trial->task.moving)
    move_view (filter);
  status = av_buffersrc_add_frame (filter->source, filter->input);
  if (status >= 0)
    status = av_buffersink_get_frame (filter->sink, output);
  /* yadif is one frame behind. */
  if (status < 0 && (status != AVERROR (EAGAIN) || frame > 0))
    g_error ("FFmpeg gave no frame");
}

static void
check_last_output (Filter *filter)
{
  const AVFrame *last = filter->outputs[filter->ring.last];
  const GstVideoInfo *info = &filter->ring.trial->out;
  g_autoptr (GstBuffer) output = gst_buffer_new_and_alloc (info->size);

  for (guint i = 0; i < GST_VIDEO_INFO_N_PLANES (info); i++) {
    for (gint y = 0; y < GST_VIDEO_INFO_COMP_HEIGHT (info, i); y++)
      gst_buffer_fill (output, info->offset[i] + y * info->stride[i],
          last->data[i] + y * last->linesize[i],
          MIN (info->stride[i], last->linesize[i]));
  }
  trial_check (filter->ring.trial, "FFmpeg", output, FALSE);
}

static void
free_filter (gpointer data)
{
  Filter *filter = data;
  const Task *task = &filter->ring.trial->task;

  /* Its tone curve is not ours, and a moving or steadied view may be anywhere.
   */
  if (!task->colorimetry && !task->moving && !task->shakes)
    check_last_output (filter);
  for (gint i = 0; i < filter->ring.length; i++)
    av_frame_free (&filter->outputs[i]);
  av_frame_free (&filter->input);
  avfilter_graph_free (&filter->graph);
  host_ring_clear (&filter->ring);
  g_free (filter->outputs);
  g_free (filter);
}

static const gchar *
pixel_format (const gchar *format)
{
  static const gchar *const names[][2] = { { "I420", "yuv420p" },
    { "I420_10LE", "yuv420p10le" }, { "NV12", "nv12" },
    { "P010_10LE", "p010le" }, { "RGB", "rgb24" }, { "RGBA", "rgba" },
    { "RGBx", "rgb0" } };

  for (guint i = 0; i < G_N_ELEMENTS (names); i++) {
    if (g_str_equal (names[i][0], format))
      return names[i][1];
  }
  g_error ("%s has no name for FFmpeg here", format);
}

/* From HDR to BT.709, through linear light in floats. */
static void
append_tone_mapping (GString *graph, Task task)
{
  g_string_append_printf (graph,
      ",setparams=range=tv:colorspace=bt2020nc:color_primaries=bt2020:"
      "color_trc=%s,zscale=t=linear:npl=100,format=gbrpf32le,zscale=p=bt709,"
      "tonemap=hable:desat=0:peak=10,zscale=t=bt709:m=bt709:r=tv,"
      "format=yuv420p,format=%s",
      strstr (task.colorimetry, "pq") ? "smpte2084" : "arib-std-b67",
      pixel_format (task.to));
}

/* `name` ends in its equals sign. */
static gdouble
number_of (Task task, const gchar *name)
{
  const gchar *found = strstr (task.settings, name);

  return found ? g_ascii_strtod (found + strlen (name), NULL) : 0;
}

static void
append_view (GString *graph, Task task)
{
  const gdouble fov = number_of (task, "output-fov=");

  g_string_append_printf (graph,
      ",v360=input=e:interp=line:yaw=%g:pitch=%g:roll=%g",
      number_of (task, "yaw="), number_of (task, "pitch="),
      number_of (task, "roll="));
  if (task_has (task, "output-projection=equirect"))
    g_string_append (graph, ":output=e");
  else
    g_string_append_printf (graph, ":output=flat:w=%d:h=%d:h_fov=%g:v_fov=%g",
        task.to_width, task.to_height, fov,
        atan (tan (fov * G_PI / 360) * task.to_height / task.to_width) * 360 /
            G_PI);
}

static gchar *
describe_graph (Task task, const gchar *more)
{
  gboolean turns = task.direction == GST_VIDEO_ORIENTATION_90R;
  GString *graph = g_string_new (NULL);

  g_string_printf (graph,
      "buffer@in=video_size=%dx%d:pix_fmt=%s:time_base=1/30", task.width,
      task.height, pixel_format (task.format));
  if (task.interlaced)
    g_string_append (graph, ",yadif=parity=tff");
  if (task.colorimetry)
    append_tone_mapping (graph, task);
  if (task_has (task, "input-projection=equirect"))
    append_view (graph, task);
  else if (task.to_width)
    g_string_append_printf (graph, ",scale=%d:%d:flags=%s",
        turns ? task.to_height : task.to_width,
        turns ? task.to_width : task.to_height, task_filter (task));
  if (task.direction)
    g_string_append (graph, turns ? ",transpose=clock" : ",hflip");
  if (task.angle != 0)
    g_string_append_printf (graph, ",rotate=%g*PI/180", task.angle);
  g_string_append_printf (graph, "%s,buffersink@out", more);
  return g_string_free (graph, FALSE);
}

/* `more` is further filters, each after a comma. */
static Filter *
filter_new (Task task, const gchar *more)
{
  g_autofree gchar *description = describe_graph (task, more);
  Filter *filter = g_new0 (Filter, 1);

  *filter = (Filter){ .ring = host_ring_new (task),
    .graph = avfilter_graph_alloc (),
    .input = av_frame_alloc () };
  filter->graph->nb_threads = 1;
  if (avfilter_graph_parse_ptr (filter->graph, description, NULL, NULL, NULL) <
          0 ||
      avfilter_graph_config (filter->graph, NULL) < 0)
    g_error ("FFmpeg refused %s", description);
  filter->source = avfilter_graph_get_filter (filter->graph, "buffer@in");
  filter->sink = avfilter_graph_get_filter (filter->graph, "buffersink@out");
  filter->outputs = g_new (AVFrame *, filter->ring.length);
  for (gint i = 0; i < filter->ring.length; i++) {
    filter->outputs[i] = av_frame_alloc ();
    run_ffmpeg (filter, i);
  }
  return filter;
}

/* Both of its passes, with our margin. The second reads what an earlier run of
 * the first has found. */
static Contender
vidstab_contender (Task task)
{
  g_autoptr (GFileIOStream) stream = NULL;
  g_autoptr (GFile) file = g_file_new_tmp (NULL, &stream, NULL);
  g_autofree gchar *first = NULL, *both = NULL;
  void (*set_threads) (int);
  Filter *filter;

  av_log_set_level (AV_LOG_ERROR);
  if (!file)
    g_error ("could not make a file for vid.stab");
  set_threads = find_peer_symbol ("libgomp.so.1", "omp_set_num_threads");
  if (set_threads)
    set_threads (1);
  first =
      g_strdup_printf (",vidstabdetect=result='%s'", g_file_peek_path (file));
  both = g_strdup_printf (",vidstabdetect=result=/dev/"
                          "null,vidstabtransform=input='%s':optzoom=0:zoom=11",
      g_file_peek_path (file));
  free_filter (filter_new (task, first));
  filter = filter_new (task, both);
  g_file_delete (file, NULL, NULL);
  return (Contender){ "vid.stab", run_ffmpeg, NULL, filter, free_filter };
}

Contender
ffmpeg_contender (Task task)
{
  /* Its vertical flip only negates a stride, which moves no pixel. */
  if (task.direction == GST_VIDEO_ORIENTATION_180 ||
      task.direction == GST_VIDEO_ORIENTATION_VERT)
    return (Contender){ 0 };
  if (task.colorimetry && !avfilter_get_by_name ("zscale")) {
    report_note ("FFmpeg is left out: it was built without zscale");
    return (Contender){ 0 };
  }
  if (task.shakes && !avfilter_get_by_name ("vidstabdetect")) {
    report_note ("vid.stab is left out: FFmpeg was built without it");
    return (Contender){ 0 };
  }
  if (task.shakes)
    return vidstab_contender (task);
  return (Contender){ "FFmpeg", run_ffmpeg, NULL, filter_new (task, ""),
    free_filter };
}

GPtrArray *
ffmpeg_render (const gchar *filters, gint n_frames)
{
  g_autofree gchar *text = g_strconcat (filters, ",buffersink@out", NULL);
  GPtrArray *frames = g_ptr_array_new_with_free_func (g_free);
  AVFilterGraph *graph = avfilter_graph_alloc ();
  AVFrame *frame = av_frame_alloc ();

  if (avfilter_graph_parse_ptr (graph, text, NULL, NULL, NULL) < 0 ||
      avfilter_graph_config (graph, NULL) < 0)
    g_error ("FFmpeg refused %s", text);
  for (gint i = 0; i < n_frames; i++) {
    guint8 *bytes;

    if (av_buffersink_get_frame (
            avfilter_graph_get_filter (graph, "buffersink@out"), frame) < 0)
      g_error ("FFmpeg gave no frame");
    bytes = g_malloc_n (frame->width, frame->height);
    av_image_copy_plane (bytes, frame->width, frame->data[0],
        frame->linesize[0], frame->width, frame->height);
    g_ptr_array_add (frames, bytes);
    av_frame_unref (frame);
  }
  av_frame_free (&frame);
  avfilter_graph_free (&graph);
  return frames;
}

#else

GPtrArray *
ffmpeg_render (const gchar *filters, gint n_frames)
{
  report_note ("FFmpeg is left out: it was not found at build time");
  return NULL;
}

Contender
ffmpeg_contender (Task task)
{
  report_note ("FFmpeg is left out: it was not found at build time");
  return (Contender){ 0 };
}

#endif
