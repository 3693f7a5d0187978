/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* From latched settings to a job. The plan stands until the settings, the caps
 * or a crop meta change. All of this is the streaming thread's. */
#pragma once

#include "gstcrfields.h"
#include "gstcrmapping.h"
#include "gstcrsettings.h"
#include "plan/plan.h"

typedef struct
{
  GstCrEngine *engine; /* posts the errors */
  gboolean stale;

  CrRect picture; /* in the input buffer's frame */
  gdouble stated_peak; /* by the input's caps, or 0 */
  CrScene scene;
  GstCrMapping mapping;
  GstCrFields fields;
  CrTables tables;
  CrJob job;

  gboolean has_good_view;
  CrView good_view;
  CrReason warned_of;
} GstCrPlanner;

void gst_cr_planner_reset (GstCrPlanner *planner, GstCrEngine *engine);

/* Puts the last good lens or projection in place of one that cannot be used,
 * with a warning. Any other fault is an error. */
gboolean gst_cr_planner_check (
    GstCrPlanner *planner, CrSettings *settings, CrSize in);

void gst_cr_planner_set_picture (GstCrPlanner *planner, CrRect picture);

/* Fills the scene but for its output and its maps. */
void gst_cr_planner_describe_input (
    GstCrPlanner *planner, const CrSettings *settings, const GstVideoInfo *in);

/* Plans the described scene, for the whole picture. */
gboolean gst_cr_planner_plan (
    GstCrPlanner *planner, const CrView *view, const GstVideoInfo *in);

/* Plans it again, for the items of a batch. */
gboolean gst_cr_planner_plan_maps (
    GstCrPlanner *planner, const CrMap *maps, guint n_maps);
