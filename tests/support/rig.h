/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* An element in a GstHarness, and whole pipelines, on the target's back end. */
#pragma once

#include <gst/check/gstharness.h>

#include "oracle.h"
#include "target.h"

#define CUDA_CAPS "video/x-raw(memory:CUDAMemory)"

typedef struct
{
  GstHarness *harness;
  GstElement *element;
  GstBus *bus;
} Rig;

/* `element` is a factory's name and any properties, as in a launch line. */
Rig *rig_new (const gchar *element, ...) G_GNUC_PRINTF (1, 2);

/* A chain of elements, taken as it is. `element` is the one named "it". */
Rig *rig_new_chain (const gchar *chain, ...) G_GNUC_PRINTF (1, 2);

void rig_free (Rig *rig);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (Rig, rig_free)

void rig_set (Rig *rig, const gchar *property, const gchar *value);
void rig_set_input (Rig *rig, const GstVideoInfo *info);
GstVideoInfo rig_output_info (Rig *rig);

/* These assert that a frame comes out. rig_run sets the caps if there are none.
 */
GstBuffer *rig_process (Rig *rig, GstBuffer *input);
Picture *rig_run_buffer (Rig *rig, GstBuffer *input);
Picture *rig_run (Rig *rig, const Picture *input);

/* One picture through a new cudarotate. */
Picture *rotate (const Picture *input, const gchar *properties, ...)
    G_GNUC_PRINTF (2, 3);

/* Frame R is GRAY8, 3x2, with rows 123/456. Returns the output in that form. */
const gchar *rig_run_r (Rig *rig);
void rig_set_input_r (Rig *rig);

/* Takes such messages off the bus, and counts those from the plugin's elements
 * whose text contains `words`. */
guint count_messages (GstBus *bus, GstMessageType type, const gchar *words);

/* Takes downstream's events, and counts those of one type. */
guint rig_count_events (Rig *rig, GstEventType type);

/* In a pipeline, @ stands for the target's backend property. */
GstElement *pipeline_new (const gchar *description, ...) G_GNUC_PRINTF (1, 2);

/* Plays to the end or the first error, then stops. Returns that error's text.
 */
gchar *pipeline_run (GstElement *pipeline);

/* These take the pipeline. */
void assert_pipeline_ends (GstElement *pipeline);
void assert_pipeline_fails (GstElement *pipeline, const gchar *pattern);

/* Plays a pipeline that ends in an appsink named "sink", and keeps its samples.
 */
GPtrArray *pipeline_collect (GstElement *pipeline);
GPtrArray *pipeline_collect_from (GstElement *pipeline, GstElement *sink);
Picture *sample_picture (GstSample *sample);
void assert_same_frames (GPtrArray *actual, GPtrArray *expected);
