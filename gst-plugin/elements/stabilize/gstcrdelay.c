/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "gstcrdelay.h"

#include "geometry/canvas.h"
#include "gstcrdebug.h"
#include "gstcrstereo.h"

/* A stream that sends more events than this within the look-ahead is drained.
 */
#define MAX_EVENTS 1024

typedef struct
{
  GstBuffer *buffer;
  GstCrLatched latched;
  CrSize size;
  GQueue events; /* that came after it */
} Frame;

static CrContent
content_of (GstCrDelay *self, Frame *frame)
{
  const GstCrPlanner *planner = &self->element->planner;
  CrView view;

  /* Tags take effect as they leave. */
  frame->latched.settings.tagged =
      gst_cr_controls_peek (&self->element->controls).tagged;
  view = cr_settings_view (&frame->latched.settings);
  if (view.canvas == CR_CANVAS_AUTO)
    view.canvas = planner->good_view.canvas == CR_CANVAS_FIT ? CR_CANVAS_FIT
                                                             : CR_CANVAS_KEEP;
  return cr_content_new (&view, frame->size,
      cr_corrected_frame (&view, frame->size, planner->scene.out));
}

static gboolean
observe_next (GstCrDelay *self)
{
  Frame *frame = g_queue_peek_nth (&self->frames, self->n_observed++);
  const CrContent content = content_of (self, frame);
  const CrTracked *tracked;
  const gboolean done = gst_cr_tracker_finish (&self->tracker, &tracked);

  if (!cr_stabilizer_observe (&self->stabilizer, tracked, frame->size, &content,
          frame->latched.rate))
    GST_LOG_OBJECT (self->element, "a shot begins at %" GST_TIME_FORMAT,
        GST_TIME_ARGS (GST_BUFFER_PTS (frame->buffer)));
  return done;
}

/* The oldest frame has been observed. */
static GstFlowReturn
send_oldest (GstCrDelay *self)
{
  GstBaseTransform *trans = GST_BASE_TRANSFORM (self->element);
  g_autofree Frame *frame = g_queue_pop_head (&self->frames);
  CrSettings *settings = &frame->latched.settings;
  const CrContent content = content_of (self, frame);
  const CrLeeway leeway =
      cr_leeway_new (&content, settings->view.steadying.margin);
  GstFlowReturn flow;

  self->n_observed--;
  settings->view.steadying.correction =
      cr_smoother_show (&self->stabilizer.smoother, frame->latched.mode,
          &leeway, frame->latched.rate);
  self->element->held_settings = settings;
  flow = self->chain (trans->sinkpad, GST_OBJECT (trans), frame->buffer);
  self->element->held_settings = NULL;

  for (; frame->events.length > 0; self->n_events--)
    self->sink_event (trans, g_queue_pop_head (&frame->events));
  return flow;
}

static GstFlowReturn
send_all_but (GstCrDelay *self, guint kept)
{
  GstFlowReturn flow = GST_FLOW_OK;

  /* The newest frame's tracks are left until the next frame, so the GPU has
   * work while the host uses the others'. */
  while (self->n_observed + MIN (kept, 1) < self->frames.length) {
    if (!observe_next (self))
      flow = GST_FLOW_ERROR;
  }
  /* Frames go even after a refusal, so that no more than `kept` ever stay. */
  while (self->frames.length > kept) {
    const GstFlowReturn sent = send_oldest (self);

    flow = flow == GST_FLOW_OK ? sent : flow;
  }
  return flow;
}

/* Narrows `input` to its first eye, if it has two. Both get its correction. */
static CrSize
choose_picture (GstCrFrame *input)
{
  GstVideoInfo cropped = *input->info;

  cropped.width = input->picture.width;
  cropped.height = input->picture.height;
  gst_cr_frame_set_picture (input,
      gst_cr_stereo_eye (gst_cr_stereo_of (&cropped), input->picture, 0));
  return gst_cr_picture_size (&cropped);
}

GstFlowReturn
gst_cr_delay_add_frame (GstCrDelay *self, GstBuffer *buffer,
    const GstCrLatched *latched, guint lookahead)
{
  const GstCrAnchor anchor = latched->mode != CR_STEADY_LOCK
      ? GST_CR_ANCHOR_NONE
      : self->stabilizer.wants_anchor ? GST_CR_ANCHOR_RENEW
                                      : GST_CR_ANCHOR_KEEP;
  Frame frame = { .buffer = buffer, .latched = *latched };
  GstCrFrame input;

  if (GST_BUFFER_IS_DISCONT (buffer))
    gst_cr_tracker_break (&self->tracker);
  if (self->element->in_memory == GST_CR_MEMORY_GL)
    gst_cr_gl_await_fence (buffer);
  gst_cr_frame_init_video (&input, buffer, &self->element->in_info);
  frame.size = choose_picture (&input);
  if (!gst_cr_tracker_start (&self->tracker, &input, frame.size, anchor)) {
    gst_buffer_unref (buffer);
    return GST_FLOW_ERROR;
  }
  g_queue_push_tail (&self->frames, g_memdup2 (&frame, sizeof frame));
  return send_all_but (self, lookahead);
}

gboolean
gst_cr_delay_add_event (GstCrDelay *self, GstEvent *event)
{
  Frame *last;

  if (self->n_events >= MAX_EVENTS)
    gst_cr_delay_drain (self);
  last = g_queue_peek_tail (&self->frames);
  if (!last)
    return self->sink_event (GST_BASE_TRANSFORM (self->element), event);
  g_queue_push_tail (&last->events, event);
  self->n_events++;
  return TRUE;
}

GstFlowReturn
gst_cr_delay_drain (GstCrDelay *self)
{
  return send_all_but (self, 0);
}

GList *
gst_cr_delay_flush (GstCrDelay *self)
{
  GList *sticky = NULL;
  GstEvent *event;
  Frame *frame;

  gst_cr_tracker_forget (&self->tracker);
  while ((frame = g_queue_pop_head (&self->frames))) {
    while ((event = g_queue_pop_head (&frame->events))) {
      if (GST_EVENT_IS_STICKY (event))
        sticky = g_list_prepend (sticky, event);
      else
        gst_event_unref (event);
    }
    gst_buffer_unref (frame->buffer);
    g_free (frame);
  }
  self->n_observed = self->n_events = 0;
  self->stabilizer = (CrStabilizer){ 0 };
  return g_list_reverse (sticky);
}
