/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* pipewiresink would need frames before it could offer a format, and so an open
 * camera. A stream of our own offers formats first, and says who watches. */
#include <gst/video/video.h>
#include <pipewire/pipewire.h>
#include <spa/param/video/format-utils.h>

#include "output/output.h"
#include "system/graph.h"
#include "system/problem.h"

static const struct
{
  const gchar *name;
  enum spa_video_format id;
} formats[] = {
  { "YUY2", SPA_VIDEO_FORMAT_YUY2 },
  { "I420", SPA_VIDEO_FORMAT_I420 },
  { "NV12", SPA_VIDEO_FORMAT_NV12 },
  { "RGBA", SPA_VIDEO_FORMAT_RGBA },
  { "BGRx", SPA_VIDEO_FORMAT_BGRx },
};

typedef struct
{
  Output output;
  Mode mode;
  DemandFunc demand;
  gpointer data;
  struct pw_stream *stream;
  struct spa_hook listener;
  GstCaps *caps;
  GstVideoInfo layout;
  guint64 sequence;
} Node;

static gboolean
is_streaming (const Node *self)
{
  return self->caps &&
      pw_stream_get_state (self->stream, NULL) == PW_STREAM_STATE_STREAMING;
}

static void
report_demand (Node *self)
{
  self->demand (is_streaming (self) ? self->caps : NULL, self->data);
}

static void
follow_state (void *data, enum pw_stream_state old, enum pw_stream_state state,
    const char *error)
{
  Node *self = data;

  /* The next app must not be shown what was left over from this one. */
  if (old == PW_STREAM_STATE_STREAMING && state == PW_STREAM_STATE_PAUSED)
    pw_stream_flush (self->stream, false);
  report_demand (self);
}

static void
ask_for_buffers (Node *self)
{
  guint8 space[512];
  struct spa_pod_builder builder = SPA_POD_BUILDER_INIT (space, sizeof space);
  const struct spa_pod *params[2];

  /* Browsers expect all planes in one block. */
  params[0] = spa_pod_builder_add_object (&builder,
      SPA_TYPE_OBJECT_ParamBuffers, SPA_PARAM_Buffers,
      SPA_PARAM_BUFFERS_buffers, SPA_POD_CHOICE_RANGE_Int (8, 2, 16),
      SPA_PARAM_BUFFERS_blocks, SPA_POD_Int (1), SPA_PARAM_BUFFERS_size,
      SPA_POD_Int (self->layout.size), SPA_PARAM_BUFFERS_stride,
      SPA_POD_Int (self->layout.stride[0]), SPA_PARAM_BUFFERS_dataType,
      SPA_POD_CHOICE_FLAGS_Int (1 << SPA_DATA_MemFd));
  params[1] = spa_pod_builder_add_object (&builder, SPA_TYPE_OBJECT_ParamMeta,
      SPA_PARAM_Meta, SPA_PARAM_META_type, SPA_POD_Id (SPA_META_Header),
      SPA_PARAM_META_size, SPA_POD_Int (sizeof (struct spa_meta_header)));
  pw_stream_update_params (self->stream, params, G_N_ELEMENTS (params));
}

static void
follow_format (void *data, uint32_t id, const struct spa_pod *param)
{
  Node *self = data;
  struct spa_video_info_raw chosen = { 0 };

  if (id != SPA_PARAM_Format)
    return;
  gst_clear_caps (&self->caps);
  if (param)
    spa_format_video_raw_parse (param, &chosen);
  for (gsize i = 0; i < G_N_ELEMENTS (formats); i++)
    if (formats[i].id == chosen.format) {
      self->caps = mode_to_caps (&self->mode, formats[i].name);
      gst_video_info_from_caps (&self->layout, self->caps);
      ask_for_buffers (self);
    }
  report_demand (self);
}

static gboolean
copy_frame (Node *self, GstSample *frame, struct spa_data *block)
{
  g_autoptr (GstBuffer) target = NULL;
  GstVideoFrame from, to;
  GstVideoInfo info;

  if (!block->data || block->maxsize < self->layout.size)
    return FALSE;
  gst_video_info_from_caps (&info, gst_sample_get_caps (frame));
  if (!gst_video_frame_map (
          &from, &info, gst_sample_get_buffer (frame), GST_MAP_READ))
    return FALSE;
  target = gst_buffer_new_wrapped_full (
      0, block->data, block->maxsize, 0, self->layout.size, NULL, NULL);
  gst_video_frame_map (&to, &self->layout, target, GST_MAP_WRITE);
  gst_video_frame_copy (&to, &from);
  gst_video_frame_unmap (&to);
  gst_video_frame_unmap (&from);
  return TRUE;
}

static void
send_frame (Output *output, GstSample *frame)
{
  Node *self = (Node *) output;
  struct pw_buffer *buffer = pw_stream_dequeue_buffer (self->stream);

  /* With none free an app is behind, and only a cycle can bring one back. */
  if (buffer) {
    struct spa_data *block = buffer->buffer->datas;
    struct spa_meta_header *header = spa_buffer_find_meta_data (
        buffer->buffer, SPA_META_Header, sizeof *header);

    *block->chunk = copy_frame (self, frame, block)
        ? (struct spa_chunk){ .size = self->layout.size,
            .stride = self->layout.stride[0] }
        : (struct spa_chunk){ .flags = SPA_CHUNK_FLAG_CORRUPTED };
    if (header)
      *header = (struct spa_meta_header){ .seq = self->sequence++,
        .pts = g_get_monotonic_time () * GST_USECOND };
    pw_stream_queue_buffer (self->stream, buffer);
  }
  pw_stream_trigger_process (self->stream);
}

static void
free_node (Output *output)
{
  Node *self = (Node *) output;

  if (self->stream) {
    spa_hook_remove (&self->listener);
    pw_stream_destroy (self->stream);
  }
  gst_clear_caps (&self->caps);
  g_free (self);
}

/* Browsers skip an offer that lists several formats, and ask for whole rates.
 */
static const struct spa_pod *
offer (struct spa_pod_builder *builder, const Mode *mode, guint32 format)
{
  struct spa_rectangle size = { mode->width, mode->height };
  struct spa_fraction exact = { mode->fps_n, mode->fps_d },
                      whole = { (exact.num - 1) / exact.denom + 1, 1 };

  return spa_pod_builder_add_object (builder, SPA_TYPE_OBJECT_Format,
      SPA_PARAM_EnumFormat, SPA_FORMAT_mediaType,
      SPA_POD_Id (SPA_MEDIA_TYPE_video), SPA_FORMAT_mediaSubtype,
      SPA_POD_Id (SPA_MEDIA_SUBTYPE_raw), SPA_FORMAT_VIDEO_format,
      SPA_POD_Id (format), SPA_FORMAT_VIDEO_size, SPA_POD_Rectangle (&size),
      SPA_FORMAT_VIDEO_framerate,
      SPA_POD_CHOICE_ENUM_Fraction (3, &exact, &exact, &whole));
}

static struct pw_properties *
describe (NodeKind kind, const gchar *name)
{
  struct pw_properties *properties =
      pw_properties_new (PW_KEY_NODE_NAME, name, PW_KEY_NODE_DESCRIPTION, name,
          PW_KEY_MEDIA_TYPE, "Video", PW_KEY_MEDIA_CLASS,
          kind == NODE_CAMERA ? "Video/Source" : "Stream/Output/Video", NULL);

  if (kind == NODE_CAMERA) {
    pw_properties_set (properties, PW_KEY_MEDIA_ROLE, "Camera");
    pw_properties_set (properties, OUTPUT_STATE_KEY, "idle");
  }
  return properties;
}

void
node_announce (Output *output, gboolean is_watched)
{
  struct spa_dict_item state = { OUTPUT_STATE_KEY,
    is_watched ? "watched" : "idle" };

  pw_stream_update_properties (
      ((Node *) output)->stream, &SPA_DICT_INIT (&state, 1));
}

Output *
node_new (PipeWire *pipewire, NodeKind kind, const gchar *name,
    const Mode *mode, DemandFunc demand, gpointer data, GError **error)
{
  static const struct pw_stream_events events = { PW_VERSION_STREAM_EVENTS,
    .state_changed = follow_state, .param_changed = follow_format };
  guint8 space[2048];
  struct spa_pod_builder builder = SPA_POD_BUILDER_INIT (space, sizeof space);
  const struct spa_pod *offers[G_N_ELEMENTS (formats)];
  Node *self = g_new (Node, 1);

  *self = (Node){ .output = { send_frame, free_node },
    .mode = *mode,
    .demand = demand,
    .data = data };
  for (gsize i = 0; i < G_N_ELEMENTS (formats); i++)
    offers[i] = offer (&builder, mode, formats[i].id);
  self->stream =
      pw_stream_new (pipewire_get_core (pipewire), name, describe (kind, name));
  if (self->stream) {
    pw_stream_add_listener (self->stream, &self->listener, &events, self);
    if (pw_stream_connect (self->stream, PW_DIRECTION_OUTPUT, PW_ID_ANY,
            PW_STREAM_FLAG_DRIVER | PW_STREAM_FLAG_MAP_BUFFERS, offers,
            G_N_ELEMENTS (offers)) == 0)
      return &self->output;
  }
  fail (error, PROBLEM_LASTING, "PipeWire refuses the camera: %s.",
      g_strerror (errno));
  free_node (&self->output);
  return NULL;
}
