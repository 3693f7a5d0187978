/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The frames that wait in front of cudarotate while later ones are tracked, and
 * the events between them. All of this is the streaming thread's. */
#pragma once

#include "gstcrtracker.h"
#include "gstcrtransform.h"
#include "motion/stabilizer.h"

/* What is latched as a frame arrives. */
typedef struct
{
  CrSettings settings;
  CrSteadyMode mode;
  gdouble rate; /* frames a second */
} GstCrLatched;

typedef struct
{
  GstCrTransform *element;
  /* The base class's, to which frames and events go on. */
  GstPadChainFunction chain;
  gboolean (*sink_event) (GstBaseTransform *trans, GstEvent *event);

  GQueue frames; /* the oldest first */
  guint n_observed; /* of those, by the stabiliser */
  guint n_events;
  GstCrTracker tracker;
  CrStabilizer stabilizer;
} GstCrDelay;

/* Takes `buffer`, and sends on all but the last `lookahead` frames. */
GstFlowReturn gst_cr_delay_add_frame (GstCrDelay *delay, GstBuffer *buffer,
    const GstCrLatched *latched, guint lookahead);

/* Takes `event`, which goes on after the frames before it. */
gboolean gst_cr_delay_add_event (GstCrDelay *delay, GstEvent *event);

/* Sends on every frame. The shot goes on if more come. */
GstFlowReturn gst_cr_delay_drain (GstCrDelay *delay);

/* Drops every frame. Returns the sticky events that were among them. */
GList *gst_cr_delay_flush (GstCrDelay *delay);
