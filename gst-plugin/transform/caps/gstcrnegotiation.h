/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* When a stream needs other output caps, and the errors if there are none. All
 * of this is the streaming thread's. */
#pragma once

#include "gstcrcaps.h"
#include "gstcrfields.h"

/* All that the output caps take from the settings. Other changes need no
 * renegotiation. */
typedef struct
{
  gint width, height, even_width, even_height;
  guint32 orientation;
  gboolean swaps_axes, scales, may_fit, takes_overlays;
  CrRows rows;
} GstCrCapsBasis;

typedef struct
{
  GstBaseTransform *element;
  const GstCrCapsRules *rules;
  GstCrEngine *engine; /* posts the errors */
  CrSettings *settings; /* as latched */
  GstCrCapsBasis basis;
} GstCrNegotiation;

/* The best fixed caps that downstream takes, or NULL. */
GstCaps *gst_cr_negotiation_choose (GstCrNegotiation *self, GstCaps *input);

/* Posts an error if it is downstream's caps that keep `input` from flowing. */
void gst_cr_negotiation_explain_refusal (
    GstCrNegotiation *self, GstCaps *input);

/* Caps come before tags. If downstream takes only the swapped size, this
 * latches a tag that gives it, and returns TRUE. */
gboolean gst_cr_negotiation_anticipate_tag (
    GstCrNegotiation *self, GstCaps *input);

/* Returns whether `basis` has changed. */
gboolean gst_cr_negotiation_update_basis (
    GstCrNegotiation *self, const GstVideoInfo *in);

/* Asks for a renegotiation unless the caps would stay, as they do for a fitted
 * picture before a sink of one size. */
void gst_cr_negotiation_reconsider (GstCrNegotiation *self);

/* Renegotiates now, if anyone has asked for it. */
gboolean gst_cr_negotiation_catch_up (GstCrNegotiation *self);
