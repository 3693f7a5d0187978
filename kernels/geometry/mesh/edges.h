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
  bool past_lens; /* whether the output reaches past what the lens sees */
  CrLimits input[2];
  /* The shrink, in input pixels for one of the output, that leaves the picture
   * 2 pixels wide. */
  float steepest[2];

  /* The straight edges of a crop or of crop-fit's frame. `to_clip` leads from
   * the output to their axes, scaled to output pixels.
   */
  CrLimits clip[2];
  CrAffine to_clip;
} CrEdges;

/* The edges that show in the output. An edge that does not show is left out, so
 * that it mixes in no background. */
CrEdges cr_edges_find (const CrMap *map, CrSize out, bool on_background);
