/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* When cudarotate hands on the input's buffer, and with whom upstream deals
 * over memory. */
#pragma once

#include "gstcrtransform.h"

/* The ways in which a buffer may differ from what its caps imply. */
typedef enum
{
  GST_CR_LAYOUT_STRIDES = 1,
  GST_CR_LAYOUT_CROP = 2,
} GstCrLayouts;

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
  GstCrLayouts offered, downstream_reads;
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

/* Answers upstream's. */
gboolean gst_cr_passthrough_propose_allocation (
    GstCrPassthrough *self, GstCrTransform *element, GstQuery *query);
