/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "frames/turner.h"

#include "frames/bridge.h"
#include "frames/pixels.h"
#include "properties.h"

#include <gst/app/app.h>

/* Leaves room for the frames that a trimmed clip hides before its start. */
#define TIME_OF_FIRST (GST_SECOND * 3600 * 1000)

struct Turner
{
  const Source *source;
  Target target;
  GstElement *pipeline, *cudarotate, *decoder;
  GstAppSrc *entry;
  GstAppSink *exit;
  gint has_failed;

  /* By their buffers' times: the frames on their way, without pixels. */
  GHashTable *pending;
  gboolean has_output;
  gint64 last_pts;
  Scaler scaler;
  gboolean deinterlaces; /* since the first frame that had fields */

  TakeFrame take;
  gpointer taker;
};

/* After an error nothing reads from appsrc, so a waiting push must be woken. */
static GstBusSyncReply
watch_bus (GstBus *bus, GstMessage *message, gpointer data)
{
  Turner *turner = data;

  if (GST_MESSAGE_TYPE (message) == GST_MESSAGE_WARNING)
    return GST_BUS_PASS;
  if (GST_MESSAGE_TYPE (message) != GST_MESSAGE_ERROR) {
    gst_message_unref (message);
    return GST_BUS_DROP;
  }
  g_atomic_int_set (&turner->has_failed, TRUE);
  gst_app_src_end_of_stream (turner->entry);
  return GST_BUS_PASS;
}

/* Lets cudarotate pass frames on with any strides. */
static GstPadProbeReturn
accept_strides (GstPad *pad, GstPadProbeInfo *info, gpointer data)
{
  if (GST_QUERY_TYPE (info->data) != GST_QUERY_ALLOCATION)
    return GST_PAD_PROBE_OK;
  gst_query_add_allocation_meta (info->data, GST_VIDEO_META_API_TYPE, NULL);
  return GST_PAD_PROBE_HANDLED;
}

/* A decoder guesses the chroma site from the frame's size. `coded` knows it. */
static GstPadProbeReturn
restore_chroma_site (GstPad *pad, GstPadProbeInfo *info, gpointer coded)
{
  const GValue *site = gst_structure_get_value (
      gst_caps_get_structure (coded, 0), "chroma-site");
  g_autoptr (GstCaps) restored = NULL;
  GstCaps *caps;

  if (!site || GST_EVENT_TYPE (info->data) != GST_EVENT_CAPS)
    return GST_PAD_PROBE_OK;
  gst_event_parse_caps (info->data, &caps);
  restored = gst_caps_copy (caps);
  gst_caps_set_value (restored, "chroma-site", site);
  gst_event_unref (info->data);
  info->data = gst_event_new_caps (restored);
  return GST_PAD_PROBE_OK;
}

/* Only the first cudarotate knows the size that the second starts from. */
static GstPadProbeReturn
choose_size (GstPad *pad, GstPadProbeInfo *info, gpointer data)
{
  Turner *turner = data;
  const Job *job = turner->source->job;
  g_autoptr (GstCaps) wanted = NULL;
  GstVideoInfo video;
  GstCaps *caps;
  gint width, height;
  gboolean is_shrunk;

  if (GST_EVENT_TYPE (info->data) != GST_EVENT_CAPS)
    return GST_PAD_PROBE_OK;
  gst_event_parse_caps (info->data, &caps);
  gst_video_info_from_caps (&video, caps);
  wanted = gst_caps_copy (caps);
  width = video.width;
  height = video.height;
  pixels_make_square (
      &width, &height, (AVRational){ video.par_n, video.par_d });
  is_shrunk = job_shrink (job, &width, &height);
  if (is_shrunk && job->type->muxer) {
    width = MAX (2, width & ~1);
    height = MAX (2, height & ~1);
  }
  if (is_shrunk || turner->target.is_square)
    gst_caps_set_simple (wanted, "width", G_TYPE_INT, width, "height",
        G_TYPE_INT, height, "pixel-aspect-ratio", GST_TYPE_FRACTION, 1, 1,
        NULL);
  gst_app_sink_set_caps (turner->exit, wanted);
  return GST_PAD_PROBE_OK;
}

static GstElement *
add_resizer (Turner *turner, GstElement *previous)
{
  GstElement *resizer = gst_element_factory_make ("cudarotate", NULL);
  gint backend, device, threads;

  g_object_get (turner->cudarotate, "backend", &backend, "cuda-device-id",
      &device, "n-threads", &threads, NULL);
  g_object_set (resizer, "backend", backend, "cuda-device-id", device,
      "n-threads", threads, NULL);
  gst_util_set_object_arg (G_OBJECT (resizer), "canvas", "stretch");
  if (options_give (turner->source->job->options, "interpolation")) {
    g_object_bind_property (turner->cudarotate, "interpolation", resizer,
        "interpolation", G_BINDING_SYNC_CREATE);
  } else {
    gst_util_set_object_arg (G_OBJECT (resizer), "interpolation", "bicubic");
  }
  gst_bin_add (GST_BIN (turner->pipeline), resizer);
  gst_element_link (previous, resizer);
  gst_pad_add_probe (previous->srcpads->data,
      GST_PAD_PROBE_TYPE_EVENT_DOWNSTREAM, choose_size, turner, NULL);
  return resizer;
}

static GstElement *
make_filter (const Source *source, const Target *target)
{
  g_autoptr (GstCaps) caps = gst_caps_new_empty_simple ("video/x-raw");
  /* A clip's sides must be even. */
  const gint step = source->job->type->muxer ? 2 : 1,
             half = MAX (source->first->width / 2 / step, 1) * step;

  if (source->job->draws_sphere)
    gst_caps_set_simple (caps, "width", G_TYPE_INT, 2 * half, "height",
        G_TYPE_INT, half, "pixel-aspect-ratio", GST_TYPE_FRACTION, 1, 1, NULL);
  if (target->format != AV_PIX_FMT_NONE)
    gst_caps_set_simple (caps, "format", G_TYPE_STRING,
        gst_video_format_to_string (bridge_gst_format (target->format)), NULL);
  if (!target->keeps_fields)
    gst_caps_set_simple (
        caps, "interlace-mode", G_TYPE_STRING, "progressive", NULL);
  if (target->is_sdr)
    gst_caps_set_simple (caps, "colorimetry", G_TYPE_STRING,
        pixels_are_rgb (target->format) ? "sRGB" : "bt709", NULL);
  return gst_element_factory_make_full ("capsfilter", "caps", caps, NULL);
}

/* Adds a parser and a decoder after appsrc, if there are any for the track. */
static void
add_decoder (Turner *turner)
{
  const Source *source = turner->source;
  const gchar *chosen = source->job->options->decoder, *parser_name, *nvdec;
  g_autoptr (GstCaps) caps =
      bridge_coded_caps (source->video, source->first, &parser_name, &nvdec);
  g_autofree gchar *backend = tool_get_property (turner->cudarotate, "backend");
  g_autoptr (GstElement) parser = NULL, decoder = NULL;

  if (caps && (chosen || !g_str_equal (backend, "cpu"))) {
    parser = gst_element_factory_make (parser_name, NULL);
    decoder = gst_element_factory_make (chosen ? chosen : nvdec, NULL);
  }
  if (parser && decoder) {
    gst_bin_add_many (GST_BIN (turner->pipeline), gst_object_ref_sink (parser),
        gst_object_ref_sink (decoder), NULL);
    if (gst_element_link_many (parser, decoder, turner->cudarotate, NULL)) {
      gst_element_link (GST_ELEMENT (turner->entry), parser);
      gst_app_src_set_caps (turner->entry, caps);
      gst_pad_add_probe (decoder->srcpads->data,
          GST_PAD_PROBE_TYPE_EVENT_DOWNSTREAM, restore_chroma_site,
          gst_caps_ref (caps), (GDestroyNotify) gst_caps_unref);
      turner->decoder = decoder;
      return;
    }
    gst_bin_remove_many (GST_BIN (turner->pipeline), parser, decoder, NULL);
  }
  if (chosen)
    job_note (source->job, "%s does not take it, so FFmpeg decoded it", chosen);
}

gboolean
turner_keep_frame (gpointer frames, AVFrame *frame, GError **error)
{
  g_ptr_array_add (frames, allocated (av_frame_clone (frame)));
  return TRUE;
}

Turner *
turner_new (const Source *source, GstElement *cudarotate, const Target *target,
    TakeFrame take, gpointer taker)
{
  Turner *turner = g_new0 (Turner, 1);
  GstElement *last = make_filter (source, target);
  AVRational shape = source->first->sample_aspect_ratio;

  turner->source = source;
  turner->target = *target;
  turner->take = take;
  turner->taker = taker;
  turner->pending =
      g_hash_table_new_full (g_int64_hash, g_int64_equal, g_free, frame_free);

  turner->pipeline = gst_object_ref_sink (gst_pipeline_new (NULL));
  turner->cudarotate = cudarotate;
  turner->entry = g_object_new (GST_TYPE_APP_SRC, "format", GST_FORMAT_TIME,
      "block", TRUE, "max-buffers", (guint64) 1, NULL);
  turner->exit = g_object_new (GST_TYPE_APP_SINK, "sync", FALSE, "async", FALSE,
      "enable-last-sample", FALSE, "wait-on-eos", FALSE, NULL);
  gst_pad_add_probe (GST_BASE_SINK_PAD (turner->exit),
      GST_PAD_PROBE_TYPE_QUERY_DOWNSTREAM, accept_strides, NULL, NULL);
  gst_bin_add_many (GST_BIN (turner->pipeline), GST_ELEMENT (turner->entry),
      cudarotate, last, GST_ELEMENT (turner->exit), NULL);
  gst_element_link (cudarotate, last);
  if (source->job->options->width > 0 ||
      (target->is_square && shape.num > 0 && shape.num != shape.den))
    last = add_resizer (turner, last);
  gst_element_link (last, GST_ELEMENT (turner->exit));
  if (target->may_decode)
    add_decoder (turner);
  if (!turner->decoder)
    gst_element_link (GST_ELEMENT (turner->entry), cudarotate);

  gst_bus_set_sync_handler (
      GST_ELEMENT_BUS (turner->pipeline), watch_bus, turner, NULL);
  if (gst_element_set_state (turner->pipeline, GST_STATE_PLAYING) ==
      GST_STATE_CHANGE_FAILURE)
    g_atomic_int_set (&turner->has_failed, TRUE);
  return turner;
}

gboolean
turner_decodes (const Turner *turner)
{
  return turner->decoder != NULL;
}

static gboolean
fail (Turner *turner, const gchar *reason, GError **error)
{
  if (turner->decoder)
    g_set_error (error, UPRIGHT_ERROR, UPRIGHT_ERROR_DECODER, "%s: %s",
        GST_OBJECT_NAME (gst_element_get_factory (turner->decoder)), reason);
  else
    (void) FAIL (error, "%s", reason);
  return FALSE;
}

static gboolean
read_bus (Turner *turner, GError **error)
{
  gboolean has_failed = g_atomic_int_get (&turner->has_failed);

  for (;;) {
    /* The flag is set just before its message is queued. */
    g_autoptr (GstMessage) message = gst_bus_timed_pop (
        GST_ELEMENT_BUS (turner->pipeline), has_failed ? GST_SECOND : 0);
    g_autoptr (GError) cause = NULL;

    if (!message)
      return !has_failed || fail (turner, "the pipeline does not start", error);
    if (GST_MESSAGE_TYPE (message) == GST_MESSAGE_ERROR) {
      gst_message_parse_error (message, &cause, NULL);
      return fail (turner, cause->message, error);
    }
    gst_message_parse_warning (message, &cause, NULL);
    if (GST_MESSAGE_SRC (message) != GST_OBJECT (turner->cudarotate))
      return fail (turner, cause->message, error);
    job_note (turner->source->job, "%s", cause->message);
  }
}

static void
describe (Turner *turner)
{
  g_autoptr (GstCaps) caps =
      gst_pad_get_current_caps (turner->cudarotate->sinkpads->data);
  g_autofree gchar *input = gst_caps_to_string (caps),
                   *backend =
                       tool_get_property (turner->cudarotate, "active-backend");

  g_printerr ("decoder: %s\nback end: %s, from %s\n",
      turner->decoder
          ? GST_OBJECT_NAME (gst_element_get_factory (turner->decoder))
          : "FFmpeg",
      backend, input);
}

/* Brings a frame's labels up to date with its pixels. */
static void
relabel (const Turner *turner, AVFrame *frame)
{
  const Job *job = turner->source->job;
  gdouble x = 0, y = 0;

  if (turner->target.is_sdr) {
    gboolean is_rgb = pixels_are_rgb (frame->format);

    frame->colorspace = is_rgb ? AVCOL_SPC_RGB : AVCOL_SPC_BT709;
    frame->color_range = is_rgb ? AVCOL_RANGE_JPEG : AVCOL_RANGE_MPEG;
    frame->color_primaries = AVCOL_PRI_BT709;
    frame->color_trc = AVCOL_TRC_BT709;
  }
  /* All of it describes the HDR picture, but for captions. */
  for (gint i = frame->nb_side_data - 1;
       source_is_tone_mapped (turner->source) && i >= 0; i--) {
    if (i < frame->nb_side_data &&
        frame->side_data[i]->type != AV_FRAME_DATA_A53_CC)
      av_frame_remove_side_data (frame, frame->side_data[i]->type);
  }
  if (!turner->target.keeps_fields || !frame_fields (frame))
    return;
  /* Upside down, the top field is the bottom one. */
  turn_point (job->turn, &x, &y);
  if (y > 0 && frame->height % 2 == 0)
    frame_set_fields (
        frame, frame_fields (frame) == AV_FIELD_TT ? AV_FIELD_BB : AV_FIELD_TT);
}

static gboolean
deliver (Turner *turner, GstSample *sample, GError **error)
{
  GstClockTime time = GST_BUFFER_PTS (gst_sample_get_buffer (sample));
  g_autofree gpointer key = NULL;
  g_autoptr (AVFrame) frame = NULL;

  if (!g_hash_table_steal_extended (
          turner->pending, &time, &key, (gpointer *) &frame))
    return fail (turner, "a frame came out at another time", error);
  if (frame->flags & AV_FRAME_FLAG_DISCARD)
    return TRUE;
  if (turner->has_output && frame->pts <= turner->last_pts)
    return fail (turner, "frames came out in another order", error);
  if (!bridge_sample_to_frame (sample, frame))
    return fail (turner, "a frame came out that cannot be read", error);
  relabel (turner, frame);
  if (!turner->has_output && turner->source->job->options->verbose)
    describe (turner);
  turner->has_output = TRUE;
  turner->last_pts = frame->pts;
  return turner->take (turner->taker, frame, error);
}

/* Since this follows every push, appsink needs no limit to stay short. */
static gboolean
deliver_ready (Turner *turner, GstClockTime patience, GError **error)
{
  for (;;) {
    g_autoptr (GstSample) sample =
        gst_app_sink_try_pull_sample (turner->exit, patience);

    if (!sample)
      return read_bus (turner, error);
    if (!deliver (turner, sample, error))
      return FALSE;
  }
}

/* Takes the buffer and its description. */
static gboolean
push (Turner *turner, GstBuffer *buffer, AVFrame *description, GError **error)
{
  const Source *source = turner->source;
  GstClockTime time = TIME_OF_FIRST +
      av_rescale_q (description->pts - source->first->pts,
          source->video->time_base, (AVRational){ 1, GST_SECOND });

  GST_BUFFER_PTS (buffer) = time;
  /* The caps have no frame rate. */
  if (source->job->options->stabilize)
    GST_BUFFER_DURATION (buffer) = av_rescale_q (1,
        av_inv_q (source_frame_rate (source)), (AVRational){ 1, GST_SECOND });
  gst_app_src_push_buffer (turner->entry, buffer);
  if (!g_hash_table_insert (
          turner->pending, g_memdup2 (&time, sizeof time), description))
    return fail (turner, "two frames have the same time", error);
  return deliver_ready (turner, 0, error);
}

/* Moves the mark of interlacing from a frame's description to its buffer, so
 * that cudarotate deinterlaces it. */
static void
hand_over_fields (
    Turner *turner, AVFrame *description, GstCaps *caps, GstBuffer *buffer)
{
  const enum AVFieldOrder order = frame_fields (description);

  if (order) {
    job_note (turner->source->job, "it is deinterlaced");
    GST_BUFFER_FLAG_SET (buffer,
        GST_VIDEO_BUFFER_FLAG_INTERLACED |
            (order == AV_FIELD_TT ? GST_VIDEO_BUFFER_FLAG_TFF : 0));
    frame_set_fields (description, 0);
    turner->deinterlaces = TRUE;
  }
  if (turner->deinterlaces)
    gst_caps_set_simple (caps, "interlace-mode", G_TYPE_STRING, "mixed", NULL);
}

gboolean
turner_push_frame (Turner *turner, const AVFrame *frame, GError **error)
{
  g_autoptr (AVFrame) model =
      pixels_describe (frame, bridge_format (frame->format));
  g_autoptr (AVFrame) usable =
      scaler_convert (&turner->scaler, frame, model, FALSE, error);
  g_autoptr (GstCaps) caps =
      usable ? bridge_raw_caps (usable, turner->source->first) : NULL;
  GstBuffer *buffer;

  if (!usable)
    return FALSE;
  /* Some decoders store rows bottom up, which GStreamer cannot describe. */
  if (usable->linesize[0] < 0) {
    g_autoptr (AVFrame) stored = g_steal_pointer (&usable);

    usable = pixels_describe (stored, stored->format);
    if (av_frame_get_buffer (usable, 0) < 0)
      return FAIL (error, "there is no memory for a frame");
    av_frame_copy (usable, stored);
  }
  buffer = bridge_frame_to_buffer (usable);
  if (!turner->target.keeps_fields)
    hand_over_fields (turner, model, caps, buffer);
  gst_app_src_set_caps (turner->entry, caps);
  return push (turner, buffer, g_steal_pointer (&model), error);
}

gboolean
turner_push_packet (Turner *turner, const AVPacket *packet, GError **error)
{
  const AVFrame *first = turner->source->first;
  AVFrame *description;

  if (packet->pts == AV_NOPTS_VALUE)
    return fail (turner, "a frame has no time", error);
  if (av_packet_get_side_data (packet, AV_PKT_DATA_NEW_EXTRADATA, NULL))
    return fail (turner, "the track's parameters change", error);
  description = pixels_describe (first, first->format);
  description->pts = packet->pts;
  if (packet->duration > 0)
    FRAME_DURATION (description) = packet->duration;
  if ((packet->flags & AV_PKT_FLAG_DISCARD) || packet->pts < first->pts)
    description->flags |= AV_FRAME_FLAG_DISCARD;
  return push (turner, bridge_packet_to_buffer (packet), description, error);
}

static gboolean
is_shown (gpointer time, gpointer frame, gpointer data)
{
  return !(((AVFrame *) frame)->flags & AV_FRAME_FLAG_DISCARD);
}

gboolean
turner_finish (Turner *turner, GError **error)
{
  gst_app_src_end_of_stream (turner->entry);
  do {
    if (!deliver_ready (turner, 100 * GST_MSECOND, error))
      return FALSE;
  } while (!gst_app_sink_is_eos (turner->exit));
  return !g_hash_table_find (turner->pending, is_shown, NULL) ||
      fail (turner, "frames were lost", error);
}

gboolean
turner_map_point (Turner *turner, gdouble *x, gdouble *y)
{
  const AVFrame *first = turner->source->first;
  g_autoptr (GstCaps) caps =
      gst_pad_get_current_caps (turner->cudarotate->srcpads->data);
  GValueArray *point = NULL;
  GstVideoInfo output;
  gboolean is_mapped;

  g_signal_emit_by_name (turner->cudarotate, "map-to-output", *x * first->width,
      *y * first->height, &point);
  is_mapped = point->n_values == 2 && gst_video_info_from_caps (&output, caps);
  if (is_mapped) {
    *x = g_value_get_double (&point->values[0]) / output.width;
    *y = g_value_get_double (&point->values[1]) / output.height;
  }
  g_boxed_free (g_type_from_name ("GValueArray"), point);
  return is_mapped;
}

void
turner_free (Turner *turner)
{
  gst_element_set_state (turner->pipeline, GST_STATE_NULL);
  gst_object_unref (turner->pipeline);
  g_hash_table_unref (turner->pending);
  scaler_clear (&turner->scaler);
  g_free (turner);
}
