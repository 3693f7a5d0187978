/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Tracks frames in one CUDA context. Make every call with that context current.
 */
#pragma once

#include "cuda/driver/launcher.h"

/* Starts as zeros. Frames take turns at what there are two of. */
typedef struct
{
  CrLauncher launcher;
  CrBlock thumbnail, pyramids[CR_N_PYRAMIDS], tracks[2];
  CUevent finished[2];
  CUstream stream; /* the last frame's, only ever compared */
  int multiprocessors; /* for the owner to set */
} CrGpuTracker;

/* Queues the `job` that makes a thumbnail, and then its tracking. */
bool cr_gpu_tracker_start (CrGpuTracker *tracker, CrJob *job,
    const CrPyramidRoles *roles, int turn, CUstream stream, CrFailure *failure);

/* Waits until the frame has been read, and copies out its tracks. */
bool cr_gpu_tracker_finish (
    CrGpuTracker *tracker, int turn, CrTracks tracks, CrFailure *failure);

/* Waits too. It frees all that it can. */
bool cr_gpu_tracker_clear (CrGpuTracker *tracker, CrFailure *failure);
