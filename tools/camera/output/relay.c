/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "output/relay.h"

#include "input/capture.h"
#include "correction/corrector.h"
#include "system/problem.h"

#define RETRY_MS 1000
/* Longer than a camera takes to start, and shorter than an app will wait. */
#define SILENCE_MS 2500

struct Lane
{
  Relay *relay;
  Output *output;
  GstCaps *caps; /* NULL while nobody watches */
  Corrector *corrector;
  GstSample *placeholder;
};

struct Relay
{
  const Source *source;
  Mode mode;
  LocateFunc locate;
  gpointer data;
  Correction *correction;
  Lane lanes[N_LANES];

  Capture *capture;
  gchar *complaint;
  guint review, retry, silence, placeholders;
};

/* Says it once, however often the same thing fails. */
static void
complain (Relay *self, const GError *reason)
{
  if (g_strcmp0 (self->complaint, reason->message) == 0)
    return;
  g_free (self->complaint);
  self->complaint = g_strdup (reason->message);
  tell (
      "%s\nApps get a placeholder until the picture is back.", reason->message);
}

static void
send_placeholder (Lane *lane)
{
  if (!lane->placeholder)
    lane->placeholder = plain_frame_new (lane->caps);
  lane->output->send (lane->output, lane->placeholder);
}

static gboolean
send_placeholders (gpointer data)
{
  Relay *self = data;

  for (Lane *lane = self->lanes; lane < self->lanes + N_LANES; lane++)
    if (lane->caps)
      send_placeholder (lane);
  return G_SOURCE_CONTINUE;
}

static gboolean
start_placeholders (gpointer data)
{
  Relay *self = data;

  g_clear_handle_id (&self->silence, g_source_remove);
  /* Above the frames' priority, slow placeholders would shut them out for good.
   */
  if (!self->placeholders)
    self->placeholders = g_timeout_add_full (CAPTURE_PRIORITY,
        CLAMP (1000.0 * self->mode.fps_d / self->mode.fps_n, 10, 1000),
        send_placeholders, self, NULL);
  return G_SOURCE_REMOVE;
}

static void
expect_frame (Relay *self)
{
  g_clear_handle_id (&self->placeholders, g_source_remove);
  g_clear_handle_id (&self->silence, g_source_remove);
  self->silence = g_timeout_add (SILENCE_MS, start_placeholders, self);
}

static gboolean
send_corrected (Lane *lane, GstSample *frame)
{
  Relay *relay = lane->relay;
  g_autoptr (GstSample) corrected = NULL;
  g_autoptr (GError) error = NULL;

  if (!lane->corrector) {
    g_autoptr (Correction) none = correction_new ();

    lane->corrector = corrector_new (
        lane == &relay->lanes[LANE_UNCORRECTED] ? none : relay->correction,
        lane->caps);
  }
  corrected = corrector_apply (lane->corrector, frame, &error);
  if (corrected) {
    lane->output->send (lane->output, corrected);
  } else {
    complain (relay, error);
    send_placeholder (lane);
  }
  return corrected != NULL;
}

static void
pass_on (GstSample *frame, gpointer data)
{
  Relay *self = data;
  gboolean is_whole = TRUE;

  for (Lane *lane = self->lanes; lane < self->lanes + N_LANES; lane++)
    if (lane->caps)
      is_whole &= send_corrected (lane, frame);
  if (is_whole && self->complaint) {
    g_clear_pointer (&self->complaint, g_free);
    tell ("The picture is back.");
  }
  expect_frame (self);
}

static gboolean open_source (gpointer data);

static void
close_source (Relay *self)
{
  /* A corrector may hold the camera's memory, which keeps it busy. */
  for (Lane *lane = self->lanes; lane < self->lanes + N_LANES; lane++)
    g_clear_pointer (&lane->corrector, corrector_free);
  g_clear_pointer (&self->capture, capture_free);
}

static void
try_again_later (const GError *reason, gpointer data)
{
  Relay *self = data;

  complain (self, reason);
  close_source (self);
  start_placeholders (self);
  self->retry = g_timeout_add (RETRY_MS, open_source, self);
}

static gboolean
open_source (gpointer data)
{
  static const CaptureEvents events = { pass_on, try_again_later };
  Relay *self = data;
  g_autoptr (GError) error = NULL;

  self->retry = 0;
  if (self->locate (self->data, &error))
    self->capture =
        capture_new (self->source, CAPTURE_DIRECTLY, &events, self, &error);
  if (!self->capture)
    try_again_later (error, self);
  return G_SOURCE_REMOVE;
}

static void
rest (Relay *self)
{
  close_source (self);
  g_clear_handle_id (&self->retry, g_source_remove);
  g_clear_handle_id (&self->silence, g_source_remove);
  g_clear_handle_id (&self->placeholders, g_source_remove);
  g_clear_pointer (&self->complaint, g_free);
}

static gboolean
review_demand (gpointer data)
{
  Relay *self = data;
  gboolean is_watched = FALSE;

  self->review = 0;
  if (self->lanes[LANE_CAMERA].output)
    node_announce (self->lanes[LANE_CAMERA].output,
        self->lanes[LANE_CAMERA].caps || self->lanes[LANE_LOOPBACK].caps);
  for (Lane *lane = self->lanes; lane < self->lanes + N_LANES; lane++)
    is_watched |= lane->caps != NULL;
  if (!is_watched) {
    rest (self);
  } else if (!self->capture && !self->retry) {
    expect_frame (self);
    open_source (self);
  }
  return G_SOURCE_REMOVE;
}

static void
set_caps (Lane *lane, GstCaps *caps)
{
  gst_caps_replace (&lane->caps, caps);
  g_clear_pointer (&lane->corrector, corrector_free);
  g_clear_pointer (&lane->placeholder, gst_sample_unref);
}

void
relay_demand (GstCaps *caps, gpointer data)
{
  Lane *lane = data;

  if (caps == lane->caps)
    return;
  set_caps (lane, caps);
  /* A camera is slow to open, and PipeWire is waiting for this call to end. */
  if (!lane->relay->review)
    lane->relay->review = g_timeout_add (1, review_demand, lane->relay);
}

void
relay_restart (Relay *self)
{
  rest (self);
  g_clear_handle_id (&self->review, g_source_remove);
  review_demand (self);
}

Lane *
relay_get_lane (Relay *self, LaneId id)
{
  return &self->lanes[id];
}

gboolean
relay_attach (Lane *lane, Output *output)
{
  relay_demand (NULL, lane);
  if (lane->output)
    lane->output->free (lane->output);
  lane->output = output;
  return output != NULL;
}

void
relay_set_correction (Relay *self, Correction *correction)
{
  gst_object_replace (
      (GstObject **) &self->correction, GST_OBJECT (correction));
  for (Lane *lane = self->lanes; lane < self->lanes + N_LANES; lane++)
    g_clear_pointer (&lane->corrector, corrector_free);
}

Relay *
relay_new (
    const Source *source, const Mode *mode, LocateFunc locate, gpointer data)
{
  Relay *self = g_new (Relay, 1);

  *self = (Relay){ .source = source,
    .mode = *mode,
    .locate = locate,
    .data = data,
    .correction = correction_new () };
  for (Lane *lane = self->lanes; lane < self->lanes + N_LANES; lane++)
    lane->relay = self;
  return self;
}

void
relay_free (Relay *self)
{
  rest (self);
  for (Lane *lane = self->lanes; lane < self->lanes + N_LANES; lane++)
    relay_attach (lane, NULL);
  g_clear_handle_id (&self->review, g_source_remove);
  correction_free (self->correction);
  g_free (self);
}
