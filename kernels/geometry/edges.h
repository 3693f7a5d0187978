/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The edges of a bent picture. */
#pragma once

#include "geometry/map.h"

/* A pair of opposite edges: the picture lies between these values. One that
 * does not show is infinitely far. */
typedef struct
{
  float low, high;
} CrLimits;

typedef struct
{
  bool any;
  bool sight; /* whether the output reaches past what the lens sees */
  CrLimits input[2];
  float steepest[2]; /* input pixels for one of the output, that make the
                        picture 2 wide */

  /* A crop or a frame, along the rows of `to_box`, which are in output pixels.
   */
  CrLimits box[2];
  CrAffine to_box;
} CrEdges;

/* The edges that show in the output. The rest must mix in no background. */
CrEdges cr_edges_find (const CrMap *map, CrSize out, bool on_background);
