/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Warnings that a stream gets once. All of this is the streaming thread's. */
#pragma once

#include "gstcrplanner.h"

typedef struct
{
  GstElement *element;
  GSList *posted;
} GstCrWarnings;

/* `text` is a literal. */
void gst_cr_warnings_post (GstCrWarnings *warnings, const gchar *text);

/* Of frames that hold more than one picture, which the plan takes for one. */
void gst_cr_warnings_check_plan (GstCrWarnings *warnings,
    const GstCrPlanner *planner, const GstVideoInfo *in);

void gst_cr_warnings_reset (GstCrWarnings *warnings);
