/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The argument of the point mixer. */
#pragma once

#include <stddef.h>

#include "cuda/read/args.h"
#include "reference/sample.h"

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

CR_INLINE CrTapReach
cr_point_reach (const CrPass *pass, int axis)
{
  CrTapReach reach = { 0, pass->spread[axis], CR_FILTER_TAPS (pass->filter) };

  return reach;
}

typedef struct
{
  CrStagedArgs staged;
  /* It holds the item, so a moving angle needs no upload. The item's axes are
   * of no use here, and give up their room. */
  union
  {
    CrItem item;
    struct
    {
      uint8_t up_to_axes[offsetof (CrItem, axis)];
      CrInnerPass inner[CR_MAX_PASSES];
    } with;
  };
} CrPointArgs;
