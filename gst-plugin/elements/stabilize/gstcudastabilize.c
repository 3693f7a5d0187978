/* SPDX-License-Identifier: LGPL-2.1-or-later */
/**
 * SECTION:element-cudastabilize
 * @title: cudastabilize
 *
 * Takes the shake out of video. It is cudarotate behind a short delay, with a
 * correction for each frame that joins the one resampling.
 *
 * ## Example launch line
 * |[
 * gst-launch-1.0 v4l2src ! cudastabilize ! autovideosink
 * ]|
 */
#include "gstcudastabilize.h"

#include "gstcrdebug.h"
#include "gstcrdelay.h"
#include "gstcrenums.h"
#include "rotate/gstcudarotate.h"

#define DEFAULT_MARGIN 0.1
#define AUTOMATIC_LOOKAHEAD (-1)
#define RECORDED_LOOKAHEAD 15

/* For a stream that tells no frame rate. */
#define USUAL_DURATION (GST_SECOND / 30)

enum
{
  PROP_MODE = 1,
  PROP_MARGIN,
  PROP_LOOKAHEAD,
};

typedef struct
{
  GstCudaRotate parent;

  /* Under the element's lock. The margin is among the controls' settings. */
  CrSteadyMode mode;
  gint lookahead;
  gboolean is_live;
  GstClockTime duration; /* of a frame */

  /* The streaming thread's. */
  GstCrDelay delay;
  gboolean caps_are_new;
  guint proposed; /* the look-ahead that upstream's pool has room for */
} GstCudaStabilize;

typedef GstCudaRotateClass GstCudaStabilizeClass;

#define GST_CUDA_STABILIZE(object) ((GstCudaStabilize *) (object))

GType gst_cuda_stabilize_get_type (void);
#define gst_cuda_stabilize_parent_class parent_class
G_DEFINE_TYPE (GstCudaStabilize, gst_cuda_stabilize, GST_TYPE_CUDA_ROTATE)
GST_ELEMENT_REGISTER_DEFINE (cudastabilize, "cudastabilize", GST_RANK_NONE,
    gst_cuda_stabilize_get_type ())

static void
post_latency (GstCudaStabilize *self)
{
  gst_element_post_message (
      GST_ELEMENT (self), gst_message_new_latency (GST_OBJECT (self)));
}

static void
gst_cuda_stabilize_set_property (
    GObject *object, guint id, const GValue *value, GParamSpec *pspec)
{
  GstCudaStabilize *self = GST_CUDA_STABILIZE (object);
  GstCrControls *controls = &GST_CR_TRANSFORM (object)->controls;

  GST_OBJECT_LOCK (self);
  if (id == PROP_MODE)
    self->mode = g_value_get_enum (value);
  else if (id == PROP_MARGIN)
    controls->settings.view.steadying.margin = g_value_get_double (value);
  else
    self->lookahead = g_value_get_int (value);
  GST_OBJECT_UNLOCK (self);
  if (id == PROP_LOOKAHEAD)
    post_latency (self);
}

static void
gst_cuda_stabilize_get_property (
    GObject *object, guint id, GValue *value, GParamSpec *pspec)
{
  GstCudaStabilize *self = GST_CUDA_STABILIZE (object);
  GstCrControls *controls = &GST_CR_TRANSFORM (object)->controls;

  GST_OBJECT_LOCK (self);
  if (id == PROP_MODE)
    g_value_set_enum (value, self->mode);
  else if (id == PROP_MARGIN)
    g_value_set_double (value, controls->settings.view.steadying.margin);
  else
    g_value_set_int (value, self->lookahead);
  GST_OBJECT_UNLOCK (self);
}

/* `latency` may be NULL. */
static guint
frames_to_hold (GstCudaStabilize *self, GstClockTime *latency)
{
  guint frames;

  GST_OBJECT_LOCK (self);
  frames = self->lookahead != AUTOMATIC_LOOKAHEAD ? (guint) self->lookahead
      : self->is_live                             ? 0
                                                  : RECORDED_LOOKAHEAD;
  if (latency)
    *latency = frames * self->duration;
  GST_OBJECT_UNLOCK (self);
  return frames;
}

static gboolean
answer_latency (GstCudaStabilize *self, GstQuery *query)
{
  GstClockTime min, max, ours;
  gboolean is_live;

  if (!gst_pad_peer_query (GST_BASE_TRANSFORM_SINK_PAD (self), query))
    return FALSE;
  gst_query_parse_latency (query, &is_live, &min, &max);
  GST_OBJECT_LOCK (self);
  self->is_live = is_live;
  GST_OBJECT_UNLOCK (self);
  frames_to_hold (self, &ours);
  gst_query_set_latency (query, is_live, min + ours,
      GST_CLOCK_TIME_IS_VALID (max) ? max + ours : max);
  return TRUE;
}

static void
ask_whether_live (GstCudaStabilize *self)
{
  g_autoptr (GstQuery) query = gst_query_new_latency ();

  answer_latency (self, query);
}

/* `buffer` is NULL until a frame has come with these caps. */
static void
update_duration (GstCudaStabilize *self, GstBuffer *buffer)
{
  const GstVideoInfo *info = &GST_CR_TRANSFORM (self)->in_info;
  GstClockTime duration = USUAL_DURATION, before, after;

  if (info->fps_n > 0)
    duration =
        gst_util_uint64_scale_int_ceil (GST_SECOND, info->fps_d, info->fps_n);
  else if (buffer && GST_BUFFER_DURATION_IS_VALID (buffer) &&
      GST_BUFFER_DURATION (buffer) > 0)
    duration = GST_BUFFER_DURATION (buffer);

  frames_to_hold (self, &before);
  GST_OBJECT_LOCK (self);
  self->duration = duration;
  GST_OBJECT_UNLOCK (self);
  frames_to_hold (self, &after);
  if (after != before)
    post_latency (self);
}

static GstCrLatched
latch (GstCudaStabilize *self, GstBuffer *buffer)
{
  GstCrTransform *base = GST_CR_TRANSFORM (self);
  GstCrLatched latched;

  gst_cr_transform_sync_values (base, buffer);
  GST_OBJECT_LOCK (self);
  latched = (GstCrLatched){ base->controls.settings, self->mode,
    (gdouble) GST_SECOND / (gdouble) self->duration };
  GST_OBJECT_UNLOCK (self);
  return latched;
}

static GstFlowReturn
gst_cuda_stabilize_chain (GstPad *pad, GstObject *object, GstBuffer *buffer)
{
  GstCudaStabilize *self = GST_CUDA_STABILIZE (object);
  GstCrLatched latched;
  guint lookahead;

  /* The base class answers for what is no frame. */
  if (!GST_CR_TRANSFORM (self)->in_info.finfo ||
      gst_cr_buffer_is_empty_gap (buffer)) {
    gst_cr_delay_drain (&self->delay);
    return self->delay.chain (pad, object, buffer);
  }
  if (self->caps_are_new)
    update_duration (self, buffer);
  self->caps_are_new = FALSE;

  latched = latch (self, buffer);
  lookahead = frames_to_hold (self, NULL);
  if (lookahead > self->proposed) {
    self->proposed = lookahead;
    gst_base_transform_reconfigure_sink (GST_BASE_TRANSFORM (self));
  }
  return gst_cr_delay_add_frame (&self->delay, buffer, &latched, lookahead);
}

/* Whether an event only accompanies the frames, so that they need not leave
 * ahead of their time. */
static gboolean
can_wait (GstBaseTransform *trans, GstEvent *event)
{
  g_autoptr (GstCaps) current = NULL;
  const GstSegment *segment;
  GstCaps *caps;

  switch (GST_EVENT_TYPE (event)) {
    case GST_EVENT_CAPS:
      gst_event_parse_caps (event, &caps);
      current = gst_pad_get_current_caps (trans->sinkpad);
      return current && gst_caps_is_equal (caps, current);
    case GST_EVENT_SEGMENT:
      gst_event_parse_segment (event, &segment);
      return gst_segment_is_equal (segment, &trans->segment);
    case GST_EVENT_STREAM_START:
    case GST_EVENT_STREAM_GROUP_DONE:
    case GST_EVENT_SEGMENT_DONE:
    case GST_EVENT_GAP:
    case GST_EVENT_EOS:
      return FALSE;
    default:
      return !gst_video_event_parse_still_frame (event, NULL);
  }
}

static gboolean
handle_flush_stop (GstCudaStabilize *self, GstEvent *event)
{
  GstBaseTransform *trans = GST_BASE_TRANSFORM (self);
  g_autoptr (GList) sticky = gst_cr_delay_flush (&self->delay);
  const gboolean handled = self->delay.sink_event (trans, event);

  /* Upstream will not send these again. A segment does not outlast a flush. */
  for (GList *item = sticky; item; item = item->next) {
    if (GST_EVENT_TYPE (item->data) == GST_EVENT_SEGMENT)
      gst_event_unref (item->data);
    else
      self->delay.sink_event (trans, item->data);
  }
  return handled;
}

static gboolean
gst_cuda_stabilize_sink_event (GstBaseTransform *trans, GstEvent *event)
{
  GstCudaStabilize *self = GST_CUDA_STABILIZE (trans);
  const GstEventType type = GST_EVENT_TYPE (event);
  GstFlowReturn flow;

  if (!GST_EVENT_IS_SERIALIZED (event))
    return self->delay.sink_event (trans, event);
  if (type == GST_EVENT_FLUSH_STOP)
    return handle_flush_stop (self, event);
  if (can_wait (trans, event))
    return gst_cr_delay_add_event (&self->delay, event);

  /* Upstream hears of any other failure with its next frame. */
  flow = gst_cr_delay_drain (&self->delay);
  if (type == GST_EVENT_EOS &&
      (flow == GST_FLOW_NOT_LINKED || flow < GST_FLOW_EOS))
    GST_ELEMENT_FLOW_ERROR (self, flow);
  if (type != GST_EVENT_GAP && type != GST_EVENT_CUSTOM_DOWNSTREAM)
    gst_cr_tracker_break (&self->delay.tracker);
  if (type != GST_EVENT_CAPS)
    return self->delay.sink_event (trans, event);

  if (!self->delay.sink_event (trans, event))
    return FALSE;
  ask_whether_live (self);
  update_duration (self, NULL);
  self->caps_are_new = TRUE;
  /* Upstream asks about its pool next, if it ever does. */
  self->proposed = frames_to_hold (self, NULL);
  return TRUE;
}

static gboolean
gst_cuda_stabilize_query (
    GstBaseTransform *trans, GstPadDirection direction, GstQuery *query)
{
  GstCudaStabilize *self = GST_CUDA_STABILIZE (trans);

  if (GST_QUERY_TYPE (query) == GST_QUERY_LATENCY && direction == GST_PAD_SRC)
    return answer_latency (self, query);
  if (GST_QUERY_TYPE (query) == GST_QUERY_DRAIN &&
      gst_cr_engine_admit_query (
          &GST_CR_TRANSFORM (trans)->engine, trans->sinkpad, query))
    gst_cr_delay_drain (&self->delay);
  return GST_BASE_TRANSFORM_CLASS (parent_class)
      ->query (trans, direction, query);
}

/* A decoder has a fixed number of surfaces, and must count ours in. */
static gboolean
gst_cuda_stabilize_propose_allocation (
    GstBaseTransform *trans, GstQuery *decide_query, GstQuery *query)
{
  GstCudaStabilize *self = GST_CUDA_STABILIZE (trans);
  const guint held = self->proposed = frames_to_hold (self, NULL);
  gboolean answered = GST_BASE_TRANSFORM_CLASS (parent_class)
                          ->propose_allocation (trans, decide_query, query);

  if (held == 0)
    return answered;
  if (gst_query_get_n_allocation_pools (query) == 0)
    gst_query_add_allocation_pool (
        query, NULL, (guint) GST_CR_TRANSFORM (trans)->in_info.size, 0, 0);
  for (guint i = 0; i < gst_query_get_n_allocation_pools (query); i++) {
    g_autoptr (GstBufferPool) pool = NULL;
    guint size, min, max;

    gst_query_parse_nth_allocation_pool (query, i, &pool, &size, &min, &max);
    /* One more is on its way in before the oldest leaves. */
    min += held + 1;
    gst_query_set_nth_allocation_pool (
        query, i, pool, size, min, max ? MAX (max, min) : 0);
  }
  return TRUE;
}

static gboolean
gst_cuda_stabilize_stop (GstBaseTransform *trans)
{
  GstCudaStabilize *self = GST_CUDA_STABILIZE (trans);

  g_list_free_full (
      gst_cr_delay_flush (&self->delay), (GDestroyNotify) gst_event_unref);
  gst_cr_tracker_clear (&self->delay.tracker);
  return GST_BASE_TRANSFORM_CLASS (parent_class)->stop (trans);
}

static void
gst_cuda_stabilize_class_init (GstCudaStabilizeClass *klass)
{
  static const CrEnumValue values[] = {
    { CR_STEADY_SMOOTH, "smooth", "Follow the camera's deliberate movement" },
    { CR_STEADY_LOCK, "lock",
        "Hold the first view for as long as the margin allows" },
    { 0 },
  };
  static const CrEnum modes = { "StabilizeMode", values };
  GstBaseTransformClass *trans_class = GST_BASE_TRANSFORM_CLASS (klass);
  GObjectClass *object_class = G_OBJECT_CLASS (klass);

  object_class->set_property = gst_cuda_stabilize_set_property;
  object_class->get_property = gst_cuda_stabilize_get_property;
  g_object_class_install_property (object_class, PROP_MODE,
      g_param_spec_enum ("mode", "Mode", "What the picture does",
          gst_cr_enum_get_type (&modes), CR_STEADY_SMOOTH,
          GST_CR_PARAM_LIVE | GST_PARAM_CONTROLLABLE));
  g_object_class_install_property (object_class, PROP_MARGIN,
      g_param_spec_double ("margin", "Margin",
          "The share of the width and height given up, so that no border shows",
          0, 0.5, DEFAULT_MARGIN, GST_CR_PARAM_LIVE | GST_PARAM_CONTROLLABLE));
  g_object_class_install_property (object_class, PROP_LOOKAHEAD,
      g_param_spec_int ("lookahead", "Look-ahead",
          "Frames held to see where the camera goes (-1 = 0 for a live source, "
          "and otherwise " G_STRINGIFY (RECORDED_LOOKAHEAD) ")",
          AUTOMATIC_LOOKAHEAD, CR_MAX_LOOKAHEAD, AUTOMATIC_LOOKAHEAD,
          GST_CR_PARAM_LIVE));

  gst_element_class_set_static_metadata (GST_ELEMENT_CLASS (klass),
      "CUDA video stabiliser", "Filter/Effect/Video/Hardware",
      "Takes the shake out of video, in the same pass as cudarotate's work",
      "The cudarotate developers");

  trans_class->stop = gst_cuda_stabilize_stop;
  trans_class->sink_event = gst_cuda_stabilize_sink_event;
  trans_class->query = gst_cuda_stabilize_query;
  trans_class->propose_allocation = gst_cuda_stabilize_propose_allocation;
}

static void
gst_cuda_stabilize_init (GstCudaStabilize *self)
{
  GstCrTransform *base = GST_CR_TRANSFORM (self);
  GstPad *pad = GST_BASE_TRANSFORM_SINK_PAD (self);

  base->controls.settings.view.steadying.margin = DEFAULT_MARGIN;
  self->lookahead = AUTOMATIC_LOOKAHEAD;
  self->duration = USUAL_DURATION;
  self->delay = (GstCrDelay){ .element = base,
    .chain = GST_PAD_CHAINFUNC (pad),
    .sink_event = GST_BASE_TRANSFORM_CLASS (parent_class)->sink_event,
    .tracker.engine = &base->engine };
  /* The delay stands before the base class, which so keeps its QoS, its flags
   * and its negotiation for the frames that are drained too. */
  gst_pad_set_chain_function (pad, gst_cuda_stabilize_chain);
}
