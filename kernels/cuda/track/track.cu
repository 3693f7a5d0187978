/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Tracking. The work is small, so latency alone sets the time. */
#include "cuda/common/device.cuh"

#include "cuda/track/args.h"

/* A thread for each sample. The coarsest level takes longest, so it is first.
 */
CR_KERNEL (pyramid, CrTracking, CR_PYRAMID_THREADS, 4)
{
  const int index = blockIdx.x * CR_PYRAMID_THREADS + threadIdx.x;

  static_assert (CR_PYRAMID_LEVELS == 3, "constant levels unroll the filters");
  wait_for_earlier_kernel ();
  let_next_kernel_start ();
  if (blockIdx.y == 0)
    cr_pyramid_fill (&args, 2, index);
  else if (blockIdx.y == 1)
    cr_pyramid_fill (&args, 1, index);
  else
    cr_pyramid_fill (&args, 0, index);
}

/* Every thread calls this. Atomics on one address take turns, so a warp adds up
 * its own first where it can. */
static CR_DEVICE void
add_to (int *sum, int value)
{
#if __CUDA_ARCH__ >= 800
  value = __reduce_add_sync (~0u, value);
  if (threadIdx.x % warpSize != 0)
    return;
#endif
  atomicAdd (sum, value);
}

/* Each comparison has sums of its own in shared memory, so that one barrier is
 * enough. */
static CR_DEVICE CrTrackSums
compare (const CrComparison *pair)
{
  CrTrackSums *all = &shared_at<CrTrackSums> (0) +
      pair->level * CR_TRACK_MAX_STEPS + pair->step;
  CrTrackSums own = {};

  CR_UNROLL
  for (int i = 0; i < CR_LANDMARK_SIDE * CR_LANDMARK_SIDE;
       i += CR_TRACK_THREADS)
    cr_compare_pixel (pair, i + threadIdx.x, &own);
  add_to (&all->e, own.e);
  add_to (&all->ex, own.ex);
  add_to (&all->ey, own.ey);
  add_to (&all->ee, own.ee);
  if (pair->step == 0) {
    add_to (&all->x, own.x);
    add_to (&all->y, own.y);
    add_to (&all->xx, own.xx);
    add_to (&all->xy, own.xy);
    add_to (&all->yy, own.yy);
  }
  __syncthreads ();
  return *all;
}

/* A block for each landmark. All its threads take the same steps. */
CR_KERNEL (track, CrTracking, CR_TRACK_THREADS, 4)
{
  CrTrack track;

  if (threadIdx.x < CR_TRACK_COMPARISONS)
    (&shared_at<CrTrackSums> (0))[threadIdx.x] = {};
  __syncthreads ();
  wait_for_earlier_kernel ();
  let_next_kernel_start ();
  track = cr_track_landmark (&args, blockIdx.x, compare);
  if (threadIdx.x == 0)
    args.tracks[blockIdx.x] = track;
}
