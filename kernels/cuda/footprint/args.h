/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The argument of the footprint mixer. */
#pragma once

#include "cuda/read/args.h"

/* The samples that a thread has under way at once, under the smallest kernels.
 */
#define CR_FOOTPRINT_RUN 2

typedef struct
{
  CrStagedArgs staged;
  int32_t items; /* offset in the tables */
  /* A warp's weights lie all over a kernel, so a few kernels are staged too.
   * These are the first one's offset in the tables, and the bytes and offset of
   * their room. */
  int32_t kernels, kernel_bytes, kernel_room;
} CrFootprintArgs;
