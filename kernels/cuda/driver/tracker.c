/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "cuda/driver/tracker.h"

#include <string.h>

static bool
launch_all (CrGpuTracker *self, CrJob *job, const CrPyramidRoles *roles,
    int turn, CrFailure *failure)
{
  CrKernels *kernels = &self->launcher.kernels;
  CrPlane *thumbnail = &job->dst.plane[0];
  CrTracking tracking = { .width = thumbnail->row_bytes,
    .height = thumbnail->rows };
  CrLaunch launch;
  bool done;

  /* The kernel writes tracks over the bus, which saves a copy. */
  if (!cr_block_reserve (
          &self->thumbnail, CR_BLOCK_DEVICE, CR_THUMBNAIL_AREA, failure) ||
      !cr_block_reserve (&self->pyramids[roles->own], CR_BLOCK_DEVICE,
          cr_pyramid_samples (&tracking, CR_PYRAMID_LEVELS) * sizeof (uint16_t),
          failure) ||
      !cr_block_reserve (
          &self->tracks[turn], CR_BLOCK_PINNED, sizeof (CrTracks), failure))
    return false;
  tracking.thumbnail = thumbnail->data = self->thumbnail.data;
  thumbnail->stride = tracking.width;
  tracking.pyramid = (uint16_t *) self->pyramids[roles->own].data;

  cr_launcher_plan (&self->launcher, job, self->multiprocessors, false);
  cr_launch_pyramid (&tracking, &launch);
  done = cr_launcher_run (
             &self->launcher, job, CR_ONLY_BAND, self->stream, failure) &&
      cr_kernels_launch (kernels, &launch, self->stream, failure);
  for (int i = 0; done && i < CR_N_EARLIER; i++) {
    if (roles->earlier[i] == CR_NO_PYRAMID)
      continue;
    tracking.previous = (uint16_t *) self->pyramids[roles->earlier[i]].data;
    tracking.tracks = (*(CrTracks *) self->tracks[turn].data)[i];
    cr_launch_track (&tracking, &launch);
    done = cr_kernels_launch (kernels, &launch, self->stream, failure);
  }
  return done;
}

bool
cr_gpu_tracker_start (CrGpuTracker *self, CrJob *job,
    const CrPyramidRoles *roles, int turn, CUstream stream, CrFailure *failure)
{
  CrFailure later;

  if (stream != self->stream && self->finished[!turn] &&
      !cr_cuda_check (
          cr_driver.cuStreamWaitEvent (stream, self->finished[!turn], 0),
          "order two CUDA streams", failure))
    return false;
  self->stream = stream;
  if (launch_all (self, job, roles, turn, failure) &&
      cr_event_record (&self->finished[turn], stream, failure))
    return true;
  /* What was queued before a failure must not outlive its frame. */
  cr_cuda_check (
      cr_driver.cuStreamSynchronize (stream), "finish tracking", &later);
  return false;
}

bool
cr_gpu_tracker_finish (
    CrGpuTracker *self, int turn, CrTracks tracks, CrFailure *failure)
{
  if (!cr_event_wait (self->finished[turn], failure))
    return false;
  memcpy (tracks, self->tracks[turn].data, sizeof (CrTracks));
  return true;
}

bool
cr_gpu_tracker_clear (CrGpuTracker *self, CrFailure *failure)
{
  bool done = true;

  for (int turn = 0; turn < 2; turn++)
    done &= cr_event_wait (self->finished[turn], failure);
  for (int turn = 0; turn < 2; turn++) {
    done &= cr_event_clear (&self->finished[turn], failure);
    done &= cr_block_clear (&self->tracks[turn], failure);
  }
  for (int i = 0; i < CR_N_PYRAMIDS; i++)
    done &= cr_block_clear (&self->pyramids[i], failure);
  done &= cr_block_clear (&self->thumbnail, failure);
  return cr_launcher_clear (&self->launcher, failure) && done;
}
