/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* From the motion of many landmarks to that of the background. */
#pragma once

#include "core/tracking.h"
#include "geometry/affine.h"

/* A landmark that was found again. Lengths are in a thumbnail's pixels, from
 * the picture's centre. */
typedef struct
{
  float x, y, shift_x, shift_y;
  /* How sure the shift is, as a matrix: the identity for a sharp corner, and
   * nothing along an edge. */
  float xx, xy, yy;
  float *trust; /* from 0 to 1: whether the landmark was background lately */
} CrFlow;

/* Finds how the background moved over a picture that reaches `half` from its
 * centre, and updates the trust. Returns how many of `flows` agree on that. */
int cr_fit_motion (
    const CrFlow *flows, int count, CrPoint half, CrPose *motion);
