/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Makes the pictures of a stream progressive, ahead of their job. It copies
 * what it must remember, so it holds no input buffer. All of this is the
 * streaming thread's. */
#pragma once

#include "gstcrengine.h"

/* Starts as zeros. */
typedef struct
{
  /* Three frames of `info`: the result, and two that take turns as the history.
   */
  GstBuffer *scratch;
  GstVideoInfo info;
  CrRect picture; /* of the previous input */
  gboolean has_previous, is_second_turn;
  GstCrFrame result; /* the latest, which may be the input as it came */
} GstCrDeinterlacer;

/* Sets `result`. Posts an error if it fails. */
GstFlowReturn gst_cr_deinterlacer_run (
    GstCrDeinterlacer *self, GstCrEngine *engine, GstCrFrame *in);

/* The next frame does not continue the last. */
void gst_cr_deinterlacer_forget (GstCrDeinterlacer *self);

/* For when the engine has stopped. */
void gst_cr_deinterlacer_clear (GstCrDeinterlacer *self);
