/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Tracks frames in one CUDA context. Make every call with that context current.
 */
#pragma once

#include "cuda/driver/launcher.h"

/* Starts as zeros. Frames take turns at the two of each. */
typedef struct
{
  CrLauncher launcher;
  CrBlock thumbnail, pyramids[2], tracks[2];
  CUevent finished[2];
  CUstream stream; /* the last frame's, only ever compared */
  int multiprocessors; /* for the owner to set */
} CrGpuTracker;

/* Queues the `job` that makes a thumbnail, and then its tracking. `sizes` has
 * no addresses. If it `follows` the frame of the other turn, there are tracks.
 */
bool cr_gpu_tracker_start (CrGpuTracker *tracker, CrJob *job, CrTracking sizes,
    int turn, bool follows, CUstream stream, CrFailure *failure);

/* Waits until the frame has been read, and returns its tracks; NULL on failure.
 */
const CrTrack *cr_gpu_tracker_finish (
    CrGpuTracker *tracker, int turn, CrFailure *failure);

/* Waits too. It frees all that it can. */
bool cr_gpu_tracker_clear (CrGpuTracker *tracker, CrFailure *failure);
