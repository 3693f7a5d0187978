/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The base of elements that take video through a map: properties, tags,
 * negotiation, and a job for each frame.
 *
 * Setters change only `controls`. The streaming thread copies them to
 * `settings` before each frame and each caps event; the frame's caps, metas and
 * pixels all come from this one copy. */
#pragma once

#include "gstcrcontrols.h"
#include "gstcrdeinterlacer.h"
#include "gstcrnegotiation.h"
#include "gstcrplanner.h"
#include "gstcrpointer.h"
#include "gstcrtags.h"
#include "gstcrwarnings.h"

#define GST_TYPE_CR_TRANSFORM (gst_cr_transform_get_type ())
#define GST_CR_TRANSFORM(object) ((GstCrTransform *) (object))
#define GST_CR_TRANSFORM_CLASS(klass) ((GstCrTransformClass *) (klass))
#define GST_CR_TRANSFORM_GET_CLASS(object) \
  GST_CR_TRANSFORM_CLASS (G_OBJECT_GET_CLASS (object))

typedef struct
{
  GstBaseTransform parent;

  GstCrEngine engine;
  GstCrControls controls;
  GstCrPointer pointer;

  /* The streaming thread's. */
  CrSettings settings;
  /* While a subclass passes on a frame that it held: what it latched for it. */
  const CrSettings *held_settings;
  GstCrTags tags;
  GstCrNegotiation negotiation;
  GstCrPlanner planner;
  GstCrDeinterlacer deinterlacers[GST_CR_MAX_EYES];
  GstCrWarnings warnings;
  GstVideoInfo in_info;
  gsize out_bytes;
  GstCrMemory in_memory, out_memory;
  gboolean negotiated;
  gboolean states_aspect; /* the input's caps have a pixel aspect ratio */
  gboolean streaming; /* this stream has had a frame */
} GstCrTransform;

typedef struct
{
  GstBaseTransformClass parent_class;

  CrSettings defaults;

  /* Optional. Latches the subclass's own properties, whose setter must call
   * gst_cr_controls_touch. Returns whether the caps may have to change. */
  gboolean (*latch) (GstCrTransform *self);

  /* Takes note of new output caps, and sets `out_bytes`. Like the next, it
   * posts an error if it fails. */
  gboolean (*set_output) (GstCrTransform *self, GstCaps *in, GstCaps *out);

  /* Completes a scene with its output, and gives the output's image. */
  gboolean (*describe_output) (
      GstCrTransform *self, const CrView *view, CrScene *scene, CrImage *image);

  /* Optional. Runs before each frame, once caps and job are up to date. */
  void (*prepare_frame) (GstCrTransform *self, GstBuffer *input);
} GstCrTransformClass;

GType gst_cr_transform_get_type (void);

/* For a subclass's class_init, as it has its own defaults. Its own
 * accessors pass on to these two what they do not know. */
void gst_cr_transform_install_properties (
    GObjectClass *klass, const CrSettings *defaults);
void gst_cr_transform_set_property (
    GObject *object, guint id, const GValue *value, GParamSpec *pspec);
void gst_cr_transform_get_property (
    GObject *object, guint id, GValue *value, GParamSpec *pspec);

/* For a subclass's init. */
void gst_cr_transform_set_up (
    GstCrTransform *self, const GstCrCapsRules *rules);

/* Makes the planned output of `input`, with its fields and its eyes apart. */
GstFlowReturn gst_cr_transform_run (
    GstCrTransform *self, GstBuffer *input, const GstCrFrame *out);

/* The same for another output of the last call's input, which is still there.
 */
GstFlowReturn gst_cr_transform_run_again (
    GstCrTransform *self, GstBuffer *input, const GstCrFrame *out);

/* Tells downstream that nothing comes of `input`, which it takes. */
GstFlowReturn gst_cr_transform_skip (GstCrTransform *self, GstBuffer *input);

/* Sets the controlled properties for the time of `input`. */
void gst_cr_transform_sync_values (GstCrTransform *self, GstBuffer *input);
