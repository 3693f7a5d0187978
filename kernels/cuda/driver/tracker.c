/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "cuda/driver/tracker.h"

static bool
reserve (CrGpuTracker *self, CrTracking *tracking, int turn, CrFailure *failure)
{
  const size_t samples = cr_pyramid_samples (tracking, CR_PYRAMID_LEVELS);

  if (!cr_block_reserve (
          &self->thumbnail, CR_BLOCK_DEVICE, CR_THUMBNAIL_AREA, failure) ||
      !cr_block_reserve (&self->pyramids[turn], CR_BLOCK_DEVICE,
          samples * sizeof *tracking->pyramid, failure) ||
      !cr_block_reserve (&self->tracks[turn], CR_BLOCK_PINNED,
          CR_MAX_LANDMARKS * sizeof (CrTrack), failure))
    return false;
  tracking->thumbnail = self->thumbnail.data;
  tracking->pyramid = (uint16_t *) self->pyramids[turn].data;
  /* The kernel writes them over the bus, which saves a copy. */
  tracking->tracks = (CrTrack *) self->tracks[turn].data;
  return true;
}

static bool
launch (CrGpuTracker *self, CrJob *job, const CrTracking *tracking,
    CrFailure *failure)
{
  CrKernels *kernels = &self->launcher.kernels;
  CrLaunch pyramid, track;

  job->dst.plane[0].data = self->thumbnail.data;
  job->dst.plane[0].stride = tracking->width;
  cr_launcher_plan (&self->launcher, job, self->multiprocessors, false);
  cr_launch_pyramid (tracking, &pyramid);
  cr_launch_track (tracking, &track);
  return cr_launcher_run (
             &self->launcher, job, CR_ONLY_BAND, self->stream, failure) &&
      cr_kernels_launch (kernels, &pyramid, self->stream, failure) &&
      cr_kernels_launch (kernels, &track, self->stream, failure);
}

bool
cr_gpu_tracker_start (CrGpuTracker *self, CrJob *job, CrTracking sizes,
    int turn, bool follows, CUstream stream, CrFailure *failure)
{
  CrTracking tracking = sizes;
  CrFailure later;

  if (!reserve (self, &tracking, turn, failure) ||
      (stream != self->stream && self->finished[!turn] &&
          !cr_cuda_check (
              cr_driver.cuStreamWaitEvent (stream, self->finished[!turn], 0),
              "order two CUDA streams", failure)))
    return false;
  self->stream = stream;
  tracking.previous = follows ? (uint16_t *) self->pyramids[!turn].data : NULL;
  if (launch (self, job, &tracking, failure) &&
      cr_event_record (&self->finished[turn], stream, failure))
    return true;
  /* What was queued before a failure must not outlive its frame. */
  cr_cuda_check (
      cr_driver.cuStreamSynchronize (stream), "finish tracking", &later);
  return false;
}

const CrTrack *
cr_gpu_tracker_finish (CrGpuTracker *self, int turn, CrFailure *failure)
{
  return cr_event_wait (self->finished[turn], failure)
      ? (const CrTrack *) self->tracks[turn].data
      : NULL;
}

bool
cr_gpu_tracker_clear (CrGpuTracker *self, CrFailure *failure)
{
  bool done = true;

  for (int turn = 0; turn < 2; turn++)
    done &= cr_event_wait (self->finished[turn], failure);
  for (int turn = 0; turn < 2; turn++) {
    done &= cr_event_clear (&self->finished[turn], failure);
    done &= cr_block_clear (&self->pyramids[turn], failure);
    done &= cr_block_clear (&self->tracks[turn], failure);
  }
  done &= cr_block_clear (&self->thumbnail, failure);
  return cr_launcher_clear (&self->launcher, failure) && done;
}
