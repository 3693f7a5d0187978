/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Where each point of the output lies in the input: all of a view's steps in
 * one value. */
#pragma once

#include "geometry/content.h"

typedef struct
{
  /* From the output to the whole input frame, unless `bent`. Values that are
   * whole but for rounding noise are exactly whole. */
  CrAffine affine;

  /* The input pixels that make the picture: what a crop or a region leaves, or
   * the whole frame if `bent`. Nothing else is read, and the border starts at
   * its edges. If it is empty, the output is all background. */
  CrRect window;

  /* Whether the picture gets fewer pixels along either of its axes than a turn
   * alone would give it. Always true if `bent`: the mesh tells where it does.
   */
  bool shrinks;

  /* If `framed`, the background starts at this rectangle of the output, not at
   * the window's edges. */
  bool framed;
  CrPoint frame_start, frame_end;

  /* If `steadied`, the window's edges show where `unsteadied` puts them, so
   * they stand still as the picture moves within them. Never for a bent map. */
  bool steadied;
  CrAffine unsteadied;

  /* If `bent`, `affine` leads to the corrected frame, and `bend` from there. */
  bool bent;
  CrBend bend;

  /* These are for a bent map. If `cropped`, the picture is only `crop` of the
   * corrected frame. If `covered`, it fills the output, or its frame. */
  bool cropped, covered;
  CrBounds crop;
} CrMap;

CrMap cr_map_new (const CrView *view, CrSize in, CrSize out);

/* The same, given the view's content. Fields that only a bent or a framed map
 * uses are left unset in the others. */
void cr_map_fill (CrMap *map, const CrView *view, const CrContent *content,
    CrSize in, CrSize out);

/* For one region of a batch, given in input pixels and clipped here. */
CrMap cr_map_new_for_region (
    const CrView *view, CrSize in, CrRect region, CrSize out);

/* The same for `count` regions, in a fraction of the time. Fields that only a
 * bent or a framed map uses are left unset in the others. */
void cr_map_regions (const CrView *view, CrSize in, const CrRect *regions,
    int count, CrSize out, CrMap *maps);

/* Whether the input is a sphere, which has no edges. */
static inline bool
cr_map_reads_sphere (const CrMap *map)
{
  return map->bent && map->bend.optics == CR_OPTICS_SPHERE;
}

/* These return false, for a point that has no image. */
bool cr_map_to_input (const CrMap *map, CrPoint *point);
bool cr_map_to_output (const CrMap *map, CrPoint *point);

/* Replaces a rectangle of the input by the bounds of its image, clipped to the
 * output, or returns false if nothing is left. */
bool cr_map_bounds_to_output (const CrMap *map, CrSize out, CrBounds *bounds);
