/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* When cudarotate hands on the input's buffer, and who answers upstream's
 * allocation query. */
#pragma once

#include "gstcrtransform.h"

/* The ways in which a buffer may differ from what its caps imply. */
typedef enum
{
  GST_CR_DEVIATION_STRIDES = 1,
  GST_CR_DEVIATION_CROP = 2,
} GstCrDeviations;

typedef enum
{
  GST_CR_UPSTREAM_UNANSWERED,
  GST_CR_UPSTREAM_DEALS_WITH_US,
  GST_CR_UPSTREAM_DEALS_WITH_DOWNSTREAM,
} GstCrUpstream;

/* The streaming thread's; all zero at the start. */
typedef struct
{
  GstCrUpstream upstream;
  /* Upstream may use what we have offered for ever: v4l2src keeps its pool. */
  GstCrDeviations offered, downstream_reads;
  gboolean downstream_draws_overlays;
  CrJobKind last_kind;
  const gchar *logged;
} GstCrPassthrough;

/* For set_caps, and then for each frame. */
void gst_cr_passthrough_begin (GstCrPassthrough *self, GstCrTransform *element);
void gst_cr_passthrough_update (
    GstCrPassthrough *self, GstCrTransform *element, GstBuffer *input);

/* Takes note of downstream's answer to an allocation query. */
void gst_cr_passthrough_hear_downstream (
    GstCrPassthrough *self, GstQuery *query);

/* Answers upstream's allocation query. */
gboolean gst_cr_passthrough_propose_allocation (
    GstCrPassthrough *self, GstCrTransform *element, GstQuery *query);
