/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* From latched settings to a job. The plan stands until the settings, the caps
 * or a crop meta change. All of this is the streaming thread's. */
#pragma once

#include "gstcrfields.h"
#include "gstcrmapping.h"
#include "gstcrsettings.h"
#include "gstcrstereo.h"

typedef struct
{
  GstCrEngine *engine; /* posts the errors */
  gboolean stale;

  CrRect picture; /* in the input buffer's frame */
  gdouble stated_peak; /* by the input's caps, or 0 */
  gboolean keeps_fields; /* the output's caps are interlaced */

  GstCrStereo stereo;
  CrScene scene; /* of one eye */
  GstCrMapping mapping;
  CrRows rows; /* as the caps have it; mixed ones are deinterlaced first */
  CrTables tables;
  CrJob job;
  /* For interlaced frames, these stand in for a job that would mix fields. */
  CrFieldJob field_jobs[CR_MAX_FIELD_JOBS];
  gint n_field_jobs;

  gboolean has_good_view;
  CrView good_view; /* the latest that was planned, with its canvas settled */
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

/* Plans the scene, whose output has been described as a whole frame. */
gboolean gst_cr_planner_plan (
    GstCrPlanner *planner, const CrView *view, const GstVideoInfo *in);

/* Plans it again, for the items of a batch. */
gboolean gst_cr_planner_plan_maps (
    GstCrPlanner *planner, const CrMap *maps, guint n_maps);
