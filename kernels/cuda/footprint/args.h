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
  /* A few kernels are staged too, as a warp's weights lie all over them. These
   * are their offset in the tables, their bytes or 0, and their room. */
  int32_t kernels, kernel_bytes, kernel_room;
} CrFootprintArgs;
