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
} CrFootprintArgs;
