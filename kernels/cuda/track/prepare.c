/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The two launches of tracking. */
#include "cuda/launch.h"

void
cr_launch_pyramid (const CrTracking *tracking, CrLaunch *launch)
{
  *launch = (CrLaunch){
    .module = CR_MODULE_TRACK,
    .kernel = "pyramid",
    .grid_x =
        CR_CEIL_DIV (cr_pyramid_samples (tracking, 1), CR_PYRAMID_THREADS),
    .grid_y = CR_PYRAMID_LEVELS,
    .threads = CR_PYRAMID_THREADS,
    .may_start_early = true,
    .args.tracking = *tracking,
  };
}

void
cr_launch_track (const CrTracking *tracking, CrLaunch *launch)
{
  *launch = (CrLaunch){
    .module = CR_MODULE_TRACK,
    .kernel = "track",
    .grid_x = cr_landmark_count (tracking),
    .grid_y = 1,
    .threads = CR_TRACK_THREADS,
    .shared_bytes = CR_TRACK_COMPARISONS * sizeof (CrTrackSums),
    .may_start_early = true,
    .args.tracking = *tracking,
  };
}
