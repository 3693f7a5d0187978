/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* From the options and two frames to jobs. A plan stands until the options, or
 * the frames' kinds or colorimetries, change. */
#pragma once

#include "api/colorimetry.h"
#include "api/values.h"
#include "api/views.h"

/* Starts as zeros. */
typedef struct
{
  /* What the plan is for. */
  bool is_planned;
  CrFrameKind in, out;
  CrColorimetry from, to;

  CrValues values;
  CrTensorFormat tensor;
  CrScene scene;
  CrMap *maps;
  int n_maps, map_room;

  CrTables tables;
  CrJob job;
  int planned_item;
} CrPlanner;

/* The frames, and the words of their colorimetries. */
typedef struct
{
  CrCheckedFrame in, out;
  const char *from, *to;
} CrFramePair;

/* Returns how many jobs make the output, or 0 for a failure. */
int cr_planner_prepare (CrPlanner *planner, CrOptions *options,
    const CrFramePair *frames, CrFailure *failure);

/* Makes `job` number `index` of those, with its images. */
bool cr_planner_bind (CrPlanner *planner, const CrFramePair *frames, int index,
    CrFailure *failure);

void cr_planner_free (CrPlanner *planner);
