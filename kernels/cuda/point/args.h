/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The argument of the point mixer. */
#pragma once

#include "cuda/read/args.h"

/* The samples that a thread has under way at once. */
#define CR_POINT_RUN 4

/* How a pass's strips are made; point/runs.cuh has each. Bicubic has its own
 * kernel. */
typedef enum
{
  CR_POINT_BILINEAR,
  CR_POINT_NEAREST,
  /* These are only for chroma on its own. */
  CR_POINT_BILINEAR_PROBES,
  CR_POINT_NEAREST_PROBES,
} CrPointMethod;

/* It holds the item, so a moving angle needs no upload. */
typedef struct
{
  CrStagedArgs staged;
  CrItem item;
} CrPointArgs;
