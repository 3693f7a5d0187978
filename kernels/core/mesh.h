/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* A bent map as the back ends see it: its values at the corners of square
 * cells of the output, between which they interpolate in integers. */
#pragma once

#include "core/portable.h"

/* Cells are 8, 16 or 32 output pixels wide. */
#define CR_MIN_CELL_SHIFT 3
#define CR_PATCH_SHIFT 5

/* Positions stay within this many pixels of the origin, either way. */
#define CR_MAX_NODE_PIXELS 32000

#define CR_MARGIN_ONE 64

/* A filter is stretched by 2 ^ (stretch / CR_STRETCH_STEPS). */
#define CR_STRETCH_STEPS 16
#define CR_MAX_STRETCH (7 * CR_STRETCH_STEPS)

/* Interpolation drops this many low bits of a node. Its results then fit
 * CR_POSITION_BITS exactly. */
#define CR_NODE_SPARE_BITS 5

/* Node (i, j) describes the output point (i << shift, j << shift). */
typedef struct __attribute__ ((aligned (8)))
{
  /* Continuous coordinates in the map's window, in 16.16. Neighbours differ by
   * less than 2 ^ 31. Beyond what the lens can see they carry on smoothly. */
  int32_t x, y;
} CrNode;

/* How far inside the picture a node lies, in output pixels times CR_MARGIN_ONE,
 * saturating; negative outside. A sample's coverage is the product of its two
 * interpolated margins, each plus half a sample and clamped to one sample. */
typedef struct
{
  int16_t inside[2];
} CrMargins;

typedef enum
{
  CR_REGION_INSIDE,
  CR_REGION_EDGE,
  CR_REGION_OUTSIDE,
} CrRegion;

/* A summary of the nodes in and on a square of 1 << CR_PATCH_SHIFT pixels. */
typedef struct __attribute__ ((aligned (16)))
{
  int16_t left, top, right,
      bottom; /* the least and greatest x >> 16, y >> 16 */
  /* CrRegion: INSIDE if every margin is one pixel or more, OUTSIDE if all of
   * one kind are minus one pixel or less. */
  uint8_t region;
  /* Along the source's x and y: how far its coordinate moves for one output
   * pixel, hypot (d/dx, d/dy), as a rounded stretch; 0 where it enlarges. */
  uint8_t stretch[2];
  /* Where interpolation would stray, as round a pole, a patch is exact: this is
   * then the offset of every sample's own position, and its bounds are theirs.
   * Otherwise it is 0. */
  int32_t exact;
} CrPatch;

/* The nodes cover whole patches, so a patch at the output's edge has all its
 * cells. The three arrays go row by row, at these offsets in the tables. */
typedef struct
{
  int32_t shift; /* 0 if the map is affine, and there is no mesh */
  int32_t node_columns, patch_columns, patch_rows;
  int32_t nodes, margins, patches;
  int32_t exact_patches; /* how many */
  int32_t stretch[2]; /* the greatest among the patches that are not OUTSIDE */
  /* What to make room for: the greatest again, but for exact patches and the
   * widest of those near a pole. */
  int32_t patch_width, patch_height, patch_stretch[2];
} CrMesh;
