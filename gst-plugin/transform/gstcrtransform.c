/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "gstcrtransform.h"

#include "gstcrcapskind.h"
#include "gstcrtransformmeta.h"
#include "gstcrvideo.h"

#define gst_cr_transform_parent_class parent_class
G_DEFINE_ABSTRACT_TYPE (
    GstCrTransform, gst_cr_transform, GST_TYPE_BASE_TRANSFORM)

void
gst_cr_transform_set_property (
    GObject *object, guint id, const GValue *value, GParamSpec *pspec)
{
  GstCrTransform *self = GST_CR_TRANSFORM (object);

  if (!gst_cr_engine_set_property (&self->engine, id, value))
    gst_cr_controls_set_property (&self->controls, id, value);
}

void
gst_cr_transform_get_property (
    GObject *object, guint id, GValue *value, GParamSpec *pspec)
{
  GstCrTransform *self = GST_CR_TRANSFORM (object);

  if (!gst_cr_engine_get_property (&self->engine, id, value))
    gst_cr_controls_get_property (&self->controls, id, value);
}

void
gst_cr_transform_install_properties (
    GObjectClass *klass, const CrSettings *defaults)
{
  GST_CR_TRANSFORM_CLASS (klass)->defaults = *defaults;
  gst_cr_controls_install_properties (klass, defaults);
  gst_cr_engine_install_properties (klass);
  gst_cr_pointer_install_signals (
      klass, G_STRUCT_OFFSET (GstCrTransform, pointer));
}

void
gst_cr_transform_set_up (GstCrTransform *self, const GstCrCapsRules *rules)
{
  gst_cr_controls_init (&self->controls, GST_ELEMENT (self),
      &GST_CR_TRANSFORM_GET_CLASS (self)->defaults);
  self->negotiation.rules = rules;
}

/* The next frame does not continue the last. */
static void
forget_frames (GstCrTransform *self)
{
  for (gint i = 0; i < GST_CR_MAX_EYES; i++)
    gst_cr_deinterlacer_forget (&self->deinterlacers[i]);
}

GstFlowReturn
gst_cr_transform_skip (GstCrTransform *self, GstBuffer *input)
{
  GstBaseTransform *trans = GST_BASE_TRANSFORM (self);
  GstClockTime time = GST_BUFFER_PTS (input);

  forget_frames (self);
  if (!GST_CLOCK_TIME_IS_VALID (time) &&
      trans->segment.format == GST_FORMAT_TIME)
    time = trans->segment.position;
  if (GST_CLOCK_TIME_IS_VALID (time))
    gst_pad_push_event (
        trans->srcpad, gst_event_new_gap (time, GST_BUFFER_DURATION (input)));
  gst_buffer_unref (input);
  return GST_PAD_IS_FLUSHING (trans->srcpad) ? GST_FLOW_FLUSHING : GST_FLOW_OK;
}

/* canvas=auto is keep wherever the caps are such as keep would agree to. */
static gboolean
describe_output (GstCrTransform *self, CrView *view)
{
  GstCrTransformClass *klass = GST_CR_TRANSFORM_GET_CLASS (self);
  GstCrPlanner *planner = &self->planner;
  const GstVideoInfo *in = &self->in_info;

  if (view->canvas == CR_CANVAS_AUTO) {
    CrView fitted = *view;
    CrScene scene = planner->scene;

    fitted.canvas = CR_CANVAS_FIT;
    if (!klass->describe_output (self, &fitted, &scene, &planner->job.dst))
      return FALSE;
    if (!self->states_aspect && !scene.tensor)
      scene.out.aspect = gst_cr_natural_size (view, in, FALSE).aspect;
    cr_view_settle_canvas (view, gst_cr_picture_size (in),
        gst_cr_stereo_eye_size (gst_cr_stereo_of (in), scene.out));
  }
  return klass->describe_output (
      self, view, &planner->scene, &planner->job.dst);
}

static gboolean
update_plan (GstCrTransform *self)
{
  GstCrPlanner *planner = &self->planner;
  const CrRect *picture = &planner->picture;
  CrView view;

  if (!planner->stale)
    return TRUE;

  gst_cr_planner_describe_input (planner, &self->settings, &self->in_info);
  if (!gst_cr_planner_check (planner, &self->settings, planner->scene.in))
    return FALSE;
  view = cr_settings_view (&self->settings);
  if (!describe_output (self, &view) ||
      !gst_cr_planner_plan (planner, &view, &self->in_info))
    return FALSE;
  gst_cr_pointer_set_mapping (&self->pointer, &planner->mapping,
      picture->width != self->in_info.width ||
          picture->height != self->in_info.height);
  return TRUE;
}

static gboolean
gst_cr_transform_set_caps (GstBaseTransform *trans, GstCaps *in, GstCaps *out)
{
  GstCrTransform *self = GST_CR_TRANSFORM (trans);
  CrSize before = gst_cr_size_of (&self->in_info);

  self->negotiated = FALSE;
  self->in_memory = gst_cr_caps_memory (in);
  self->out_memory = gst_cr_caps_memory (out);
  self->states_aspect = gst_structure_has_field (
      gst_caps_get_structure (in, 0), "pixel-aspect-ratio");
  if (!gst_cr_video_info_from_caps (&self->in_info, in))
    return FALSE;
  /* New output caps may come in the course of a frame, which must keep its crop
   * meta's rectangle. */
  if (self->in_info.width != before.width ||
      self->in_info.height != before.height)
    self->planner.picture =
        (CrRect){ 0, 0, self->in_info.width, self->in_info.height };
  self->planner.stated_peak = gst_cr_video_stated_peak (&self->in_info, in);
  self->planner.keeps_fields = gst_cr_video_is_interlaced (out);
  self->planner.stale = TRUE;
  self->negotiated =
      GST_CR_TRANSFORM_GET_CLASS (self)->set_output (self, in, out) &&
      update_plan (self);
  return self->negotiated;
}

/* Queries are answered in gst_cr_transform_query, so only the streaming thread
 * gets to these two. */
static GstCaps *
gst_cr_transform_transform_caps (GstBaseTransform *trans,
    GstPadDirection direction, GstCaps *caps, GstCaps *filter)
{
  GstCrTransform *self = GST_CR_TRANSFORM (trans);

  return gst_cr_caps_map (
      trans, self->negotiation.rules, self->settings, direction, caps, filter);
}

static GstCaps *
gst_cr_transform_fixate_caps (GstBaseTransform *trans,
    GstPadDirection direction, GstCaps *input, GstCaps *allowed)
{
  GstCrTransform *self = GST_CR_TRANSFORM (trans);
  GstCaps *chosen = gst_cr_negotiation_choose (&self->negotiation, input);

  /* The base class leaves downstream out of `allowed` when our caps are fixed,
   * and us out of it when there is no downstream. */
  gst_caps_unref (allowed);
  return chosen ? chosen : gst_caps_new_empty ();
}

static gboolean
gst_cr_transform_accept_caps (
    GstBaseTransform *trans, GstPadDirection direction, GstCaps *caps)
{
  return gst_cr_caps_accept (trans,
      gst_cr_controls_peek (&GST_CR_TRANSFORM (trans)->controls), direction,
      caps);
}

static gboolean
gst_cr_transform_query (
    GstBaseTransform *trans, GstPadDirection direction, GstQuery *query)
{
  GstCrTransform *self = GST_CR_TRANSFORM (trans);

  if (GST_QUERY_TYPE (query) == GST_QUERY_CAPS) {
    gst_cr_caps_answer_query (trans, self->negotiation.rules,
        gst_cr_controls_peek (&self->controls), direction, query);
    return TRUE;
  }
  if (!gst_cr_engine_admit_query (&self->engine, trans->sinkpad, query))
    return FALSE;
  return gst_cr_engine_answer_query (&self->engine, query) ||
      GST_BASE_TRANSFORM_CLASS (parent_class)->query (trans, direction, query);
}

static gboolean
gst_cr_transform_decide_allocation (GstBaseTransform *trans, GstQuery *query)
{
  GstCrTransform *self = GST_CR_TRANSFORM (trans);

  return update_plan (self) &&
      gst_cr_engine_choose (&self->engine, &self->planner.job,
          self->in_memory | self->out_memory) &&
      gst_cr_engine_decide_pool (&self->engine, query, self->out_bytes);
}

static gboolean
gst_cr_transform_propose_allocation (
    GstBaseTransform *trans, GstQuery *decide_query, GstQuery *query)
{
  return gst_cr_engine_propose_pool (&GST_CR_TRANSFORM (trans)->engine, query);
}

/* Brings `settings` up to date, for frames like `in`. */
static gboolean
latch (GstCrTransform *self, const GstVideoInfo *in, gboolean *caps_may_change)
{
  GstCrTransformClass *klass = GST_CR_TRANSFORM_GET_CLASS (self);

  *caps_may_change = FALSE;
  if (self->held_settings)
    self->settings = *self->held_settings;
  else if (!gst_cr_controls_latch (&self->controls, &self->settings))
    return TRUE;
  self->planner.stale = TRUE;
  if (!gst_cr_planner_check (
          &self->planner, &self->settings, gst_cr_picture_size (in))) {
    gst_cr_controls_touch (&self->controls);
    return FALSE;
  }
  *caps_may_change = klass->latch && klass->latch (self);
  *caps_may_change |= gst_cr_negotiation_update_basis (&self->negotiation, in);
  return TRUE;
}

static gboolean
handle_caps (GstCrTransform *self, GstEvent *event)
{
  g_autoptr (GstEvent) kept = event;
  g_autoptr (GstCaps) current = NULL;
  gboolean unused;
  GstVideoInfo in;
  GstCaps *caps;

  gst_event_parse_caps (event, &caps);
  if (!gst_cr_engine_check_caps_size (&self->engine, "input", caps))
    return FALSE;
  if (!gst_cr_video_info_from_caps (&in, caps)) {
    g_autofree gchar *text = gst_caps_to_string (caps);

    return gst_cr_engine_refuse (&self->engine,
        "The input caps do not describe a video frame: %s", text);
  }

  current = gst_pad_get_current_caps (GST_BASE_TRANSFORM_SINK_PAD (self));
  if (!current || !gst_caps_is_equal (current, caps))
    forget_frames (self);
  gst_cr_controls_touch (&self->controls);
  if (!latch (self, &in, &unused))
    return FALSE;
  /* The first frame shows which tag the stream has. */
  if (!self->streaming &&
      gst_cr_negotiation_anticipate_tag (&self->negotiation, caps)) {
    gst_cr_negotiation_update_basis (&self->negotiation, &in);
    gst_cr_controls_touch (&self->controls);
  }
  if (GST_BASE_TRANSFORM_CLASS (parent_class)
          ->sink_event (GST_BASE_TRANSFORM (self), gst_event_ref (event)))
    return TRUE;
  gst_cr_negotiation_explain_refusal (&self->negotiation, caps);
  return FALSE;
}

static void
begin_stream (GstCrTransform *self)
{
  self->streaming = FALSE;
  gst_cr_warnings_reset (&self->warnings);
}

static gboolean
gst_cr_transform_sink_event (GstBaseTransform *trans, GstEvent *event)
{
  GstCrTransform *self = GST_CR_TRANSFORM (trans);
  GstEventType type = GST_EVENT_TYPE (event);

  gst_cr_engine_notice_event (&self->engine, event);
  if (type == GST_EVENT_CAPS)
    return handle_caps (self, event);

  if (type == GST_EVENT_TAG || type == GST_EVENT_STREAM_START) {
    event = gst_cr_tags_filter_event (&self->tags, event,
        gst_cr_controls_peek (&self->controls).direction ==
            GST_VIDEO_ORIENTATION_AUTO);
    gst_cr_controls_set_tagged (
        &self->controls, gst_cr_tags_direction (&self->tags));
  }
  if (type == GST_EVENT_STREAM_START)
    begin_stream (self);
  if (type == GST_EVENT_FLUSH_STOP || type == GST_EVENT_GAP ||
      type == GST_EVENT_SEGMENT || type == GST_EVENT_STREAM_START)
    forget_frames (self);
  if (type == GST_EVENT_FLUSH_STOP)
    gst_clear_buffer (&trans->queued_buf);
  return GST_BASE_TRANSFORM_CLASS (parent_class)->sink_event (trans, event);
}

static gboolean
gst_cr_transform_src_event (GstBaseTransform *trans, GstEvent *event)
{
  if (GST_EVENT_TYPE (event) == GST_EVENT_NAVIGATION)
    event =
        gst_cr_pointer_map_event (&GST_CR_TRANSFORM (trans)->pointer, event);
  return !event ||
      GST_BASE_TRANSFORM_CLASS (parent_class)->src_event (trans, event);
}

void
gst_cr_transform_sync_values (GstCrTransform *self, GstBuffer *input)
{
  const GstSegment *segment = &GST_BASE_TRANSFORM (self)->segment;

  if (segment->format == GST_FORMAT_TIME) {
    GstClockTime time = gst_segment_to_stream_time (
        segment, GST_FORMAT_TIME, GST_BUFFER_PTS (input));

    if (GST_CLOCK_TIME_IS_VALID (time))
      gst_object_sync_values (GST_OBJECT (self), time);
  }
}

/* Brings caps, job and pool in line with this frame's settings. */
static gboolean
prepare (GstCrTransform *self, GstBuffer *input)
{
  GstCrTransformClass *klass = GST_CR_TRANSFORM_GET_CLASS (self);
  GstBaseTransform *trans = GST_BASE_TRANSFORM (self);
  gboolean caps_may_change;

  if (!self->held_settings)
    gst_cr_transform_sync_values (self, input);
  if (!self->in_info.finfo || !latch (self, &self->in_info, &caps_may_change))
    return FALSE;
  if (caps_may_change)
    gst_cr_negotiation_reconsider (&self->negotiation);
  if (!gst_cr_negotiation_catch_up (&self->negotiation) || !self->negotiated)
    return FALSE;
  gst_cr_planner_set_picture (
      &self->planner, gst_cr_buffer_get_picture (input, &self->in_info));
  if (!update_plan (self))
    return FALSE;

  self->streaming = TRUE;
  gst_cr_tags_update_downstream (&self->tags, trans->srcpad,
      self->settings.direction == GST_VIDEO_ORIENTATION_AUTO);
  if (klass->prepare_frame)
    klass->prepare_frame (self, input);
  if (!gst_base_transform_is_passthrough (trans) &&
      gst_cr_engine_needs_new_pool (&self->engine, &self->planner.job, input))
    gst_base_transform_reconfigure_src (trans);
  return TRUE;
}

static GstFlowReturn
gst_cr_transform_submit_input_buffer (
    GstBaseTransform *trans, gboolean is_discont, GstBuffer *input)
{
  GstCrTransform *self = GST_CR_TRANSFORM (trans);
  GstFlowReturn flow;

  gst_clear_buffer (&trans->queued_buf);
  if (gst_cr_buffer_is_empty_gap (input))
    return gst_cr_transform_skip (self, input);
  if (!prepare (self, input)) {
    gst_buffer_unref (input);
    return GST_PAD_IS_FLUSHING (trans->srcpad) ? GST_FLOW_FLUSHING
                                               : GST_FLOW_NOT_NEGOTIATED;
  }
  if (gst_base_transform_is_passthrough (trans))
    input = gst_cr_transform_meta_remove (input);
  flow = GST_BASE_TRANSFORM_CLASS (parent_class)
             ->submit_input_buffer (trans, is_discont, input);
  if (flow != GST_FLOW_OK || gst_base_transform_is_passthrough (trans))
    forget_frames (self);
  return flow;
}

static GstFlowReturn
gst_cr_transform_prepare_output_buffer (
    GstBaseTransform *trans, GstBuffer *input, GstBuffer **output)
{
  return gst_cr_engine_check_allocation (&GST_CR_TRANSFORM (trans)->engine,
      GST_BASE_TRANSFORM_CLASS (parent_class)
          ->prepare_output_buffer (trans, input, output));
}

static gboolean
gst_cr_transform_start (GstBaseTransform *trans)
{
  GstCrTransform *self = GST_CR_TRANSFORM (trans);
  GError *error = NULL;

  if (!gst_cr_engine_start (&self->engine))
    return FALSE;
  if (gst_cr_controls_start (&self->controls, &error))
    return TRUE;
  gst_cr_engine_stop (&self->engine);
  return gst_cr_engine_post_error (&self->engine, error);
}

static gboolean
gst_cr_transform_stop (GstBaseTransform *trans)
{
  GstCrTransform *self = GST_CR_TRANSFORM (trans);

  gst_cr_engine_stop (&self->engine);
  for (gint i = 0; i < GST_CR_MAX_EYES; i++)
    gst_cr_deinterlacer_clear (&self->deinterlacers[i]);
  gst_cr_controls_stop (&self->controls);
  gst_cr_pointer_set_mapping (&self->pointer, NULL, FALSE);
  gst_cr_planner_reset (&self->planner, &self->engine);
  gst_cr_tags_reset (&self->tags);
  gst_clear_buffer (&trans->queued_buf);
  begin_stream (self);
  self->in_info = (GstVideoInfo){ 0 };
  self->negotiated = FALSE;
  return TRUE;
}

static void
gst_cr_transform_set_context (GstElement *element, GstContext *context)
{
  gst_cr_engine_set_context (&GST_CR_TRANSFORM (element)->engine, context);
  GST_ELEMENT_CLASS (parent_class)->set_context (element, context);
}

static void
gst_cr_transform_finalize (GObject *object)
{
  gst_cr_engine_clear (&GST_CR_TRANSFORM (object)->engine);
  gst_cr_controls_clear (&GST_CR_TRANSFORM (object)->controls);
  G_OBJECT_CLASS (parent_class)->finalize (object);
}

static void
gst_cr_transform_class_init (GstCrTransformClass *klass)
{
  GstBaseTransformClass *trans_class = GST_BASE_TRANSFORM_CLASS (klass);

  G_OBJECT_CLASS (klass)->finalize = gst_cr_transform_finalize;
  GST_ELEMENT_CLASS (klass)->set_context = gst_cr_transform_set_context;

  trans_class->start = gst_cr_transform_start;
  trans_class->stop = gst_cr_transform_stop;
  trans_class->query = gst_cr_transform_query;
  trans_class->accept_caps = gst_cr_transform_accept_caps;
  trans_class->transform_caps = gst_cr_transform_transform_caps;
  trans_class->fixate_caps = gst_cr_transform_fixate_caps;
  trans_class->set_caps = gst_cr_transform_set_caps;
  trans_class->decide_allocation = gst_cr_transform_decide_allocation;
  trans_class->propose_allocation = gst_cr_transform_propose_allocation;
  trans_class->sink_event = gst_cr_transform_sink_event;
  trans_class->src_event = gst_cr_transform_src_event;
  trans_class->submit_input_buffer = gst_cr_transform_submit_input_buffer;
  trans_class->prepare_output_buffer = gst_cr_transform_prepare_output_buffer;

  g_type_ensure (gst_cr_transform_meta_api_get_type ());
  gst_type_mark_as_plugin_api (GST_TYPE_CR_TRANSFORM, 0);
}

static void
gst_cr_transform_init (GstCrTransform *self)
{
  gst_cr_engine_init (&self->engine, GST_ELEMENT (self));
  gst_cr_planner_reset (&self->planner, &self->engine);
  self->pointer.element = self->warnings.element = GST_ELEMENT (self);
  self->negotiation = (GstCrNegotiation){ .element = GST_BASE_TRANSFORM (self),
    .engine = &self->engine,
    .settings = &self->settings };
  gst_base_transform_set_qos_enabled (GST_BASE_TRANSFORM (self), TRUE);
}
