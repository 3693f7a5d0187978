/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The argument of the footprint mixer. */
#pragma once

#include "cuda/read/args.h"
#include "reference/footprint.h"

/* The samples that a thread has under way at once, under the smallest kernels.
 */
#define CR_FOOTPRINT_RUN 2

/* The shared memory of a sample that is mixed without staging. */
#define CR_DIRECT_SAMPLE_BYTES 72

/* Narrower kernels keep within it, but for the rounding of a phase. */
CR_INLINE CrTapReach
cr_kernel_reach (CrKernel kernel)
{
  const int64_t offset = cr_kernel_offset (&kernel);
  CrTapReach reach = { offset - (0x80000000u >> kernel.phase_bits), offset,
    kernel.taps };

  return reach;
}

typedef struct
{
  CrStagedArgs staged;
  CrInnerPass inner[CR_MAX_PASSES];
  int32_t items; /* offset in the tables */
  /* A warp's weights lie all over a kernel, so a few kernels are staged too.
   * These are the bytes and offset of their room, and the last offset in the
   * tables that it can be filled from. */
  int32_t kernel_bytes, kernel_room, last_kernel_start;
} CrFootprintArgs;
