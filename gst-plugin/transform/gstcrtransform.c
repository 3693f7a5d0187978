/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "gstcrtransform.h"

#include "gstcrdebug.h"
#include "gstcrformat.h"

#define gst_cr_transform_parent_class parent_class
G_DEFINE_ABSTRACT_TYPE (
    GstCrTransform, gst_cr_transform, GST_TYPE_BASE_TRANSFORM)

static const CrAffine identity_map = { { 1, 0, 0, 0, 1, 0 } };

void
gst_cr_transform_install_properties (
    GObjectClass *klass, CrCanvas default_canvas)
{
  gst_cr_settings_install_properties (klass, default_canvas);
  gst_cr_engine_install_properties (klass);
}

void
gst_cr_transform_set_property (
    GObject *object, guint id, const GValue *value, GParamSpec *pspec)
{
  GstCrTransform *self = GST_CR_TRANSFORM (object);

  if (gst_cr_engine_set_property (&self->engine, id, value))
    return;
  GST_OBJECT_LOCK (self);
  if (!gst_cr_settings_set_property (&self->pending, id, value))
    G_OBJECT_WARN_INVALID_PROPERTY_ID (object, id, pspec);
  self->pending_changed = TRUE;
  GST_OBJECT_UNLOCK (self);
}

void
gst_cr_transform_get_property (
    GObject *object, guint id, GValue *value, GParamSpec *pspec)
{
  GstCrTransform *self = GST_CR_TRANSFORM (object);

  if (gst_cr_engine_get_property (&self->engine, id, value))
    return;
  GST_OBJECT_LOCK (self);
  if (!gst_cr_settings_get_property (&self->pending, id, value))
    G_OBJECT_WARN_INVALID_PROPERTY_ID (object, id, pspec);
  GST_OBJECT_UNLOCK (self);
}

/* Returns whether anything has changed. */
static gboolean
latch (GstCrTransform *self)
{
  gboolean changed;

  GST_OBJECT_LOCK (self);
  changed = self->pending_changed;
  if (changed)
    self->settings = self->pending;
  self->pending_changed = FALSE;
  GST_OBJECT_UNLOCK (self);

  self->job_stale |= changed;
  return changed;
}

GstCrFields
gst_cr_find_fields (const CrAffine *map, const GstVideoInfo *in, CrSize out)
{
  guint32 orientation;

  if (!GST_VIDEO_INFO_IS_INTERLACED (in))
    return GST_CR_FIELDS_KEPT;
  if (!cr_affine_is_orientation (map, gst_cr_size_of (in), out, &orientation) ||
      (orientation & CR_TRANSPOSE))
    return GST_CR_FIELDS_LOST;
  return (orientation & CR_FLIP_Y) && in->height % 2 == 0
      ? GST_CR_FIELDS_SWAPPED
      : GST_CR_FIELDS_KEPT;
}

/* Returns whether the output caps may have to change. */
static gboolean
update_outline (GstCrTransform *self)
{
  CrView view = gst_cr_settings_view (&self->settings);
  CrSize size = gst_cr_settings_natural_size (&self->settings, &self->in_info);
  CrAffine map = cr_view_map (&view, gst_cr_size_of (&self->in_info), size);
  GstCrOutline before = self->outline;

  self->outline = (GstCrOutline){ size.width, size.height,
    self->settings.tensor.width, self->settings.tensor.height,
    cr_view_swaps_axes (&view), cr_view_scales (&view),
    gst_cr_find_fields (&map, &self->in_info, size) };
  return memcmp (&before, &self->outline, sizeof before) != 0;
}

static gboolean
update_job (GstCrTransform *self)
{
  CrView view = gst_cr_settings_view (&self->settings);
  CrScene *scene = &self->scene;
  CrSize natural;

  if (!self->job_stale)
    return TRUE;

  scene->in = gst_cr_size_of (&self->in_info);
  /* Unless the picture is scaled to another size, pixels keep their shape. */
  natural = gst_cr_settings_natural_size (&self->settings, &self->in_info);
  scene->out = self->out_size;
  if (!cr_view_scales (&view) ||
      (scene->out.aspect == 0 && scene->out.width == natural.width &&
          scene->out.height == natural.height))
    scene->out.aspect = natural.aspect;
  else if (scene->out.aspect == 0)
    scene->out.aspect = 1;
  self->map = cr_map_new (&view, scene->in, scene->out);
  scene->maps = &self->map;
  scene->n_maps = 1;
  scene->antialias = TRUE;
  scene->filter = self->settings.filter;
  scene->border = self->settings.border;
  scene->from = scene->to = gst_cr_format_encoding (&self->in_info);
  scene->background = self->settings.background;
  self->job.src = gst_cr_format_image (&self->in_info);
  self->job_stale = !GST_CR_TRANSFORM_GET_CLASS (self)->plan (self);

  GST_OBJECT_LOCK (self);
  self->pointer_map = self->map.affine;
  GST_OBJECT_UNLOCK (self);
  return !self->job_stale;
}

static gboolean
gst_cr_transform_set_caps (GstBaseTransform *trans, GstCaps *in, GstCaps *out)
{
  GstCrTransform *self = GST_CR_TRANSFORM (trans);

  self->job_stale = TRUE;
  self->cuda_in = gst_cr_caps_are_cuda (in);
  self->cuda_out = gst_cr_caps_are_cuda (out);
  self->negotiated = gst_video_info_from_caps (&self->in_info, in) &&
      GST_CR_TRANSFORM_GET_CLASS (self)->set_output (self, out) &&
      update_job (self);
  return self->negotiated;
}

/* Queries are answered in gst_cr_transform_query, so only the streaming thread
 * gets to these two. */
static GstCaps *
gst_cr_transform_transform_caps (GstBaseTransform *trans,
    GstPadDirection direction, GstCaps *caps, GstCaps *filter)
{
  GstCrTransform *self = GST_CR_TRANSFORM (trans);
  g_autoptr (GstCaps) mapped =
      gst_cr_transform_map_caps (self, &self->settings, direction, caps, FALSE);

  return filter
      ? gst_caps_intersect_full (filter, mapped, GST_CAPS_INTERSECT_FIRST)
      : g_steal_pointer (&mapped);
}

static GstCaps *
gst_cr_transform_fixate_caps (GstBaseTransform *trans,
    GstPadDirection direction, GstCaps *input, GstCaps *allowed)
{
  /* The base class leaves downstream out of `allowed` when our caps are fixed,
   * and us out of it when there is no downstream. */
  gst_caps_unref (allowed);
  return gst_cr_transform_choose_caps (GST_CR_TRANSFORM (trans), input);
}

static gboolean
gst_cr_transform_accept_caps (
    GstBaseTransform *trans, GstPadDirection direction, GstCaps *caps)
{
  GstPad *pad = direction == GST_PAD_SINK ? trans->sinkpad : trans->srcpad;
  g_autoptr (GstCaps) usable =
      gst_cr_caps_keep_usable (gst_pad_get_pad_template_caps (pad));

  return gst_caps_can_intersect (caps, usable);
}

static gboolean
gst_cr_transform_query (
    GstBaseTransform *trans, GstPadDirection direction, GstQuery *query)
{
  GstCrTransform *self = GST_CR_TRANSFORM (trans);

  if (GST_QUERY_TYPE (query) == GST_QUERY_CAPS) {
    g_autoptr (GstCaps) result = NULL;
    GstCaps *filter;

    gst_query_parse_caps (query, &filter);
    result = gst_cr_transform_query_caps (self, direction, filter);
    gst_query_set_caps_result (query, result);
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

  return update_job (self) &&
      gst_cr_engine_choose (
          &self->engine, &self->job, self->cuda_in || self->cuda_out) &&
      gst_cr_engine_decide_pool (&self->engine, query, self->out_bytes);
}

static gboolean
gst_cr_transform_propose_allocation (
    GstBaseTransform *trans, GstQuery *decide_query, GstQuery *query)
{
  return gst_cr_engine_propose_pool (&GST_CR_TRANSFORM (trans)->engine, query);
}

/* Caps come before tags. If downstream takes only the swapped size, assume a
 * tag that gives it, until the first frame shows what the stream has. */
static void
anticipate_tag (GstCrTransform *self, GstCaps *caps)
{
  GstVideoOrientationMethod tagged = self->settings.tagged;

  if (self->streaming ||
      self->settings.direction != GST_VIDEO_ORIENTATION_AUTO ||
      gst_cr_transform_downstream_agrees (self, caps))
    return;
  self->settings.tagged = tagged == GST_VIDEO_ORIENTATION_IDENTITY
      ? GST_VIDEO_ORIENTATION_90R
      : GST_VIDEO_ORIENTATION_IDENTITY;
  if (!gst_cr_transform_downstream_agrees (self, caps))
    self->settings.tagged = tagged;

  GST_OBJECT_LOCK (self);
  self->pending_changed = TRUE;
  GST_OBJECT_UNLOCK (self);
}

static gboolean
handle_caps (GstCrTransform *self, GstEvent *event)
{
  g_autoptr (GstEvent) kept = event;
  GstCaps *caps;

  gst_event_parse_caps (event, &caps);
  if (!gst_cr_engine_check_caps_size (&self->engine, "input", caps))
    return FALSE;

  latch (self);
  anticipate_tag (self, caps);
  if (!GST_BASE_TRANSFORM_CLASS (parent_class)
           ->sink_event (GST_BASE_TRANSFORM (self), gst_event_ref (event))) {
    gst_cr_transform_explain_refusal (self, caps);
    return FALSE;
  }
  update_outline (self);
  return TRUE;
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
    GST_OBJECT_LOCK (self);
    event = gst_cr_tags_filter_event (&self->tags, event,
        self->pending.direction == GST_VIDEO_ORIENTATION_AUTO);
    self->pending.tagged = gst_cr_tags_direction (&self->tags);
    self->pending_changed = TRUE;
    GST_OBJECT_UNLOCK (self);
  }
  if (type == GST_EVENT_STREAM_START)
    self->streaming = self->warned_of_tag = self->warned_of_fields = FALSE;
  return GST_BASE_TRANSFORM_CLASS (parent_class)->sink_event (trans, event);
}

static gboolean
gst_cr_transform_src_event (GstBaseTransform *trans, GstEvent *event)
{
  GstCrTransform *self = GST_CR_TRANSFORM (trans);
  CrPoint point;

  if (GST_EVENT_TYPE (event) == GST_EVENT_NAVIGATION &&
      gst_navigation_event_get_coordinates (event, &point.x, &point.y)) {
    GST_OBJECT_LOCK (self);
    point = cr_affine_apply (&self->pointer_map, point.x, point.y);
    GST_OBJECT_UNLOCK (self);
    event = gst_event_make_writable (event);
    gst_navigation_event_set_coordinates (event, point.x, point.y);
  }
  return GST_BASE_TRANSFORM_CLASS (parent_class)->src_event (trans, event);
}

static gboolean
renegotiate (GstCrTransform *self)
{
  GstBaseTransform *trans = GST_BASE_TRANSFORM (self);
  g_autoptr (GstCaps) input = NULL;

  if (gst_base_transform_reconfigure (trans))
    return TRUE;
  input = gst_pad_get_current_caps (trans->sinkpad);
  if (input)
    gst_cr_transform_explain_refusal (self, input);
  return FALSE;
}

static void
follow_crop (GstCrTransform *self, GstBuffer *input)
{
  guint x, y;

  gst_cr_buffer_get_crop_origin (input, &x, &y);
  self->job_stale |= self->scene.phase_x != (gint) (x % 2) ||
      self->scene.phase_y != (gint) (y % 2);
  self->scene.phase_x = (gint) (x % 2);
  self->scene.phase_y = (gint) (y % 2);
}

static void
warn_of_fields (GstCrTransform *self)
{
  if (self->warned_of_fields ||
      gst_cr_find_fields (&self->map.affine, &self->in_info, self->scene.out) !=
          GST_CR_FIELDS_LOST)
    return;
  self->warned_of_fields = TRUE;
  GST_ELEMENT_WARNING (self, STREAM, FORMAT,
      ("This turn mixes the two fields of interlaced video; put deinterlace "
       "before this element"),
      (NULL));
}

/* Brings caps, job and pool in line with this frame's settings. */
static gboolean
prepare (GstCrTransform *self, GstBuffer *input)
{
  GstCrTransformClass *klass = GST_CR_TRANSFORM_GET_CLASS (self);
  GstBaseTransform *trans = GST_BASE_TRANSFORM (self);

  if (trans->segment.format == GST_FORMAT_TIME) {
    GstClockTime time = gst_segment_to_stream_time (
        &trans->segment, GST_FORMAT_TIME, GST_BUFFER_PTS (input));

    if (GST_CLOCK_TIME_IS_VALID (time))
      gst_object_sync_values (GST_OBJECT (self), time);
  }

  if (latch (self) && self->negotiated && update_outline (self))
    gst_base_transform_reconfigure_src (trans);
  follow_crop (self, input);
  if ((gst_pad_needs_reconfigure (trans->srcpad) && !renegotiate (self)) ||
      !self->negotiated || !update_job (self))
    return FALSE;

  self->streaming = TRUE;
  gst_cr_tags_update_downstream (&self->tags, trans->srcpad,
      self->settings.direction == GST_VIDEO_ORIENTATION_AUTO);
  warn_of_fields (self);
  if (klass->prepare_frame)
    klass->prepare_frame (self, input);
  if (!gst_base_transform_is_passthrough (trans) &&
      gst_cr_engine_needs_new_pool (&self->engine, &self->job, input))
    gst_base_transform_reconfigure_src (trans);
  return TRUE;
}

static GstFlowReturn
gst_cr_transform_submit_input_buffer (
    GstBaseTransform *trans, gboolean is_discont, GstBuffer *input)
{
  if (prepare (GST_CR_TRANSFORM (trans), input))
    return GST_BASE_TRANSFORM_CLASS (parent_class)
        ->submit_input_buffer (trans, is_discont, input);
  gst_buffer_unref (input);
  return GST_PAD_IS_FLUSHING (trans->srcpad) ? GST_FLOW_FLUSHING
                                             : GST_FLOW_NOT_NEGOTIATED;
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
  return gst_cr_engine_start (&GST_CR_TRANSFORM (trans)->engine);
}

static gboolean
gst_cr_transform_stop (GstBaseTransform *trans)
{
  GstCrTransform *self = GST_CR_TRANSFORM (trans);

  gst_cr_engine_stop (&self->engine);
  gst_cr_tags_reset (&self->tags);
  self->negotiated = self->streaming = FALSE;

  GST_OBJECT_LOCK (self);
  self->pending.tagged = GST_VIDEO_ORIENTATION_IDENTITY;
  self->pending_changed = TRUE;
  self->pointer_map = identity_map;
  GST_OBJECT_UNLOCK (self);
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
  cr_tables_free (&GST_CR_TRANSFORM (object)->tables);
  gst_cr_engine_clear (&GST_CR_TRANSFORM (object)->engine);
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

  gst_type_mark_as_plugin_api (GST_TYPE_CR_TRANSFORM, 0);
}

static void
gst_cr_transform_init (GstCrTransform *self)
{
  gst_cr_engine_init (&self->engine, GST_ELEMENT (self));
  self->pending_changed = TRUE;
  self->pointer_map = identity_map;
  gst_base_transform_set_qos_enabled (GST_BASE_TRANSFORM (self), TRUE);
}
