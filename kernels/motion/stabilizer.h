/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The host's part of stabilising: from tracks to what the smoother observes. It
 * is the same code for both back ends. */
#pragma once

#include "core/tracking.h"
#include "motion/smoother.h"
#include "plan/plan.h"

/* What a back end has found in one frame. */
typedef struct
{
  bool has_tracks[CR_N_EARLIER];
  bool is_anchor; /* for the frames after it */
  CrTracks tracks;
} CrTracked;

/* Starts as zeros. */
typedef struct
{
  CrSmoother smoother;
  float trust[CR_MAX_LANDMARKS];

  bool is_anchored, wants_anchor;
  CrPose since_anchor; /* the motions of the frames after it, added up */
  double anchor_lost; /* seconds */
} CrStabilizer;

/* The sizes of the tracking of a picture, without addresses. */
CrTracking cr_tracking_new (CrSize in);

/* Plans the job that makes a thumbnail, for a scene of which only the input is
 * described. Returns false if memory has run out. */
bool cr_plan_thumbnail (const CrScene *input, const CrTracking *tracking,
    CrTables *tables, CrJob *job);

/* Takes note of a frame of size `in`. At most CR_MAX_LOOKAHEAD others may be
 * waiting to be shown. Returns false if a shot begins, as after a cut or where
 * there is nothing to track. */
bool cr_stabilizer_observe (CrStabilizer *stabilizer, const CrTracked *frame,
    CrSize in, const CrContent *content, double rate);
