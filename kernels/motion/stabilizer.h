/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The host's part of stabilising: from tracks to what the smoother observes. It
 * is the same code for both back ends. */
#pragma once

#include "core/tracking.h"
#include "motion/smoother.h"
#include "plan/plan.h"

/* Starts as zeros. */
typedef struct
{
  CrSmoother smoother;
  float trust[CR_MAX_LANDMARKS];
} CrStabilizer;

/* The sizes of the tracking of a picture, without addresses. */
CrTracking cr_tracking_new (CrSize in);

/* Plans the job that makes a thumbnail, for a scene of which only the input is
 * described. Returns false if memory has run out. */
bool cr_plan_thumbnail (const CrScene *input, const CrTracking *tracking,
    CrTables *tables, CrJob *job);

/* Takes note of a frame of size `in`. `tracks` is NULL for a stream's first.
 * At most CR_MAX_LOOKAHEAD others may be waiting to be shown. Returns false if
 * a shot begins, as after a cut or where there is nothing to track. */
bool cr_stabilizer_observe (CrStabilizer *stabilizer, const CrTrack *tracks,
    CrSize in, const CrContent *content, double rate);
