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

/* Warns where the plan treats two fields or two stereo views as one picture. */
void gst_cr_warnings_check_plan (GstCrWarnings *warnings,
    const GstCrPlanner *planner, const GstVideoInfo *in);

void gst_cr_warnings_reset (GstCrWarnings *warnings);
