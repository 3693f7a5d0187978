/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The definition of CrOutput.subsampled: chroma from pixels that are already
 * mixed. It is the mean of the two pixels that it lies between, or 1:2:1 about
 * the pixel that it lies on. */
#pragma once

#include "core/pass.h"

/* The weights along both axes multiply to a total of this many bits. */
#define CR_SUBSAMPLE_BITS 4

/* Whether a chroma sample needs the pixel before those that it serves. */
CR_INLINE bool
cr_subsample_reaches_back (const CrGrid *chroma, int axis)
{
  return axis ? chroma->sub_y && chroma->site_y == 1
              : chroma->sub_x && chroma->site_x == 1;
}

/* In quarters. Tap 0 is the first pixel that the sample serves, and taps go
 * from -1 to 1. The frame's edge is repeated. */
CR_INLINE int
cr_subsample_weight (const CrGrid *chroma, int axis, int tap)
{
  if (!(axis ? chroma->sub_y : chroma->sub_x))
    return tap ? 0 : 4;
  if (cr_subsample_reaches_back (chroma, axis))
    return tap ? 1 : 2;
  return tap < 0 ? 0 : 2;
}

CR_INLINE int
cr_subsample_round (int sum)
{
  return (sum + (1 << (CR_SUBSAMPLE_BITS - 1))) >> CR_SUBSAMPLE_BITS;
}
