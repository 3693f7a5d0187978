/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* What the three elements share: the back-end properties, the choice between
 * GPU and CPU, the pools that follow from it, and running a job. */
#pragma once

#include "gstcrcapskind.h"
#include "gstcrchoice.h"
#include "gstcrgl.h"

/* An element numbers its own properties from here. */
#define GST_CR_ENGINE_N_PROPERTIES 5

typedef struct
{
  GstElement *element;
  GstCrGpu *gpu;
  GstCrGl *gl;

  /* Under the element's lock. */
  GstCrBackend backend, active;
  gint device_id;
  guint n_threads;
  gboolean is_started;

  /* The streaming thread's. */
  GstCrSituation situation;
  gint wanted_device;
  CrWorkers workers;
  gboolean pool_suits_gpu;
  gchar *last_error;
  const gchar *logged_choice;
  guint logged_threads;
  const CrCpuPath *logged_path;
  CrCpuChoice cpu_choice;
  guint64 cpu_choice_serial; /* of the tables of the plan that it is for */
} GstCrEngine;

void gst_cr_engine_install_properties (GObjectClass *klass);

/* These return FALSE for a property that is not the engine's. */
gboolean gst_cr_engine_set_property (
    GstCrEngine *engine, guint id, const GValue *value);
gboolean gst_cr_engine_get_property (
    GstCrEngine *engine, guint id, GValue *value);

void gst_cr_engine_init (GstCrEngine *engine, GstElement *element);
void gst_cr_engine_clear (GstCrEngine *engine);

/* Calls that fail have posted an error on the bus. */
gboolean gst_cr_engine_start (GstCrEngine *engine);
void gst_cr_engine_stop (GstCrEngine *engine);

void gst_cr_engine_set_context (GstCrEngine *engine, GstContext *context);
gboolean gst_cr_engine_answer_query (GstCrEngine *engine, GstQuery *query);

/* Call these for every query and event on a sink pad, so that upstream gets
 * back the buffers that the GPU is still reading when it needs them. A query
 * that is not admitted came while the element was starting or stopping, and
 * must fail. */
gboolean gst_cr_engine_admit_query (
    GstCrEngine *engine, GstPad *pad, GstQuery *query);
void gst_cr_engine_notice_event (GstCrEngine *engine, GstEvent *event);

/* Posts an error that names the limit, if the size is beyond it. */
gboolean gst_cr_engine_check_size (
    GstCrEngine *engine, const gchar *which, gint width, gint height);
gboolean gst_cr_engine_check_caps_size (
    GstCrEngine *engine, const gchar *which, const GstCaps *caps);

/* Picks a back end for a job, of which only the kind and the images' sizes
 * count. `memories` are those of both pads. */
gboolean gst_cr_engine_choose (
    GstCrEngine *engine, const CrJob *job, GstCrMemory memories);

/* Whether this input and job need another choice and another output pool. */
gboolean gst_cr_engine_needs_new_pool (
    GstCrEngine *engine, const CrJob *job, GstBuffer *input);

/* Offers upstream the memory that the chosen back end reads fastest. */
gboolean gst_cr_engine_propose_pool (GstCrEngine *engine, GstQuery *query);

/* Leaves a configured pool first in the query. `size` is a buffer's. */
gboolean gst_cr_engine_decide_pool (
    GstCrEngine *engine, GstQuery *query, gsize size);

/* Posts an error if `flow`, from acquiring an output buffer, was one. */
GstFlowReturn gst_cr_engine_check_allocation (
    GstCrEngine *engine, GstFlowReturn flow);

/* Leaves in `*scratch` a writable buffer of `size` bytes for frames between two
 * jobs, in the chosen back end's memory. It keeps the one there if it can. */
gboolean gst_cr_engine_fit_scratch (
    GstCrEngine *engine, GstBuffer **scratch, gsize size, gboolean *is_new);

/* `in` is NULL for a job without a source. */
GstFlowReturn gst_cr_engine_run (
    GstCrEngine *engine, CrJob *job, GstCrFrame *in, GstCrFrame *out);

/* Blocks until the GPU has finished every frame. */
GstFlowReturn gst_cr_engine_wait (GstCrEngine *engine);

/* Takes the GPU's `error`. Returns whether the CPU carries on. */
gboolean gst_cr_engine_fall_back (GstCrEngine *engine, GError *error);

/* Frees `error` and returns FALSE. GStreamer retries a failed negotiation, so
 * the same error is posted only once until a frame has gone through. */
gboolean gst_cr_engine_post_error (GstCrEngine *engine, GError *error);

#define gst_cr_engine_refuse(engine, ...) \
  gst_cr_engine_post_error (engine, \
      g_error_new (GST_STREAM_ERROR, GST_STREAM_ERROR_FORMAT, __VA_ARGS__))
