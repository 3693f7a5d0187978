/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Tracking, straight from its definition. */
#include "cpu/variants.h"

#include "reference/track.h"

static CrTrackSums
compare (const CrComparison *pair)
{
  CrTrackSums sums = { 0 };

  for (int i = 0; i < CR_LANDMARK_SIDE * CR_LANDMARK_SIDE; i++)
    cr_compare_pixel (pair, i, &sums);
  return sums;
}

static void
make_pyramid (const CrTracking *tracking)
{
  for (int level = 0; level < CR_PYRAMID_LEVELS; level++) {
    const int samples = cr_pyramid_samples (tracking, level + 1) -
        cr_pyramid_samples (tracking, level);

    for (int i = 0; i < samples; i++)
      cr_pyramid_fill (tracking, level, i);
  }
}

static void
track (const CrTracking *tracking)
{
  for (int i = 0; i < cr_landmark_count (tracking); i++)
    tracking->tracks[i] = cr_track_landmark (tracking, i, compare);
}

const CrCpuTracker cr_tracker_scalar = { make_pyramid, track };
