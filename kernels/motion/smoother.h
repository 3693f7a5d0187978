/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* From each frame's motion to its correction. Frames are observed some time
 * before they are shown, and a shot ends at a cut. */
#pragma once

#include "motion/leeway.h"

#define CR_MAX_LOOKAHEAD 60

typedef enum
{
  CR_STEADY_SMOOTH,
  CR_STEADY_LOCK,
} CrSteadyMode;

/* Where the camera is meant to be, less where it is; and how fast that moves.
 */
typedef struct
{
  CrPose offset, speed;
} CrCourse;

typedef struct
{
  bool begins_shot;
  CrPose motion; /* of the background, since the frame before */
  CrCourse guess; /* from this frame and the earlier ones of its shot */
} CrObservation;

/* Starts as zeros. */
typedef struct
{
  CrObservation waiting[CR_MAX_LOOKAHEAD + 1]; /* the oldest first */
  int n_waiting;

  /* The Kalman filter that makes the guesses. */
  CrCourse guess;
  double offset_variance, covariance, speed_variance;

  CrCourse shown; /* by the last frame */

  /* In a lock: the view to hold, the seconds for which the margin has not
   * allowed that, and those left in which to follow the camera to a new one. */
  CrPose held;
  double strained, following;
} CrSmoother;

static inline CrPose
cr_pose_add (CrPose a, double factor, CrPose b)
{
  return (CrPose){ a.x + factor * b.x, a.y + factor * b.y,
    a.angle + factor * b.angle };
}

/* Where a view of the frame before lies in this one. */
static inline CrPose
cr_pose_carry (CrPose view, CrPose motion)
{
  return (CrPose){ view.x + motion.x - motion.angle * view.y,
    view.y + motion.y + motion.angle * view.x, view.angle + motion.angle };
}

/* `motion` is NULL where a shot begins. `rate` is in frames a second. */
void cr_smoother_observe (
    CrSmoother *smoother, const CrPose *motion, double rate);

/* Takes the oldest frame that waits, and returns its correction. */
CrPose cr_smoother_show (CrSmoother *smoother, CrSteadyMode mode,
    const CrLeeway *leeway, double rate);
