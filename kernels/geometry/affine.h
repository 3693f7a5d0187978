/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Points, sizes and affine maps. Coordinates are continuous: a frame spans
 * (0, 0) to (width, height), and its first pixel's centre is (0.5, 0.5). */
#pragma once

#include "../image.h"

/* Rounding noise, in pixels; far below the 1/256 that filters resolve. */
#define CR_NOISE 1e-9

typedef struct
{
  int width, height;
  double aspect; /* a pixel's width over its height */
} CrSize;

typedef struct
{
  double x, y;
} CrPoint;

typedef struct
{
  int x, y, width, height;
} CrRect;

typedef struct
{
  CrPoint start, end;
} CrBox;

/* x' = m[0] x + m[1] y + m[2]; y' = m[3] x + m[4] y + m[5] */
typedef struct
{
  double m[6];
} CrAffine;

CrBox cr_box_of_rect (CrRect rect);

/* What two boxes share, which may be empty. */
CrBox cr_box_clip (CrBox a, CrBox b);
bool cr_box_is_empty (CrBox box);

uint32_t cr_orientation_then (uint32_t first, uint32_t second);

/* From the upright frame to the frame as stored, whose sides are given. */
CrAffine cr_orientation_map (uint32_t orientation, CrPoint sides);

/* 0 to 3, or -1 between quarter turns. */
int cr_whole_quarters (double degrees);

/* The cosine as x and the sine as y, exact at quarter turns. */
CrPoint cr_direction (double degrees);

CrPoint cr_affine_apply (const CrAffine *affine, double x, double y);
CrAffine cr_affine_invert (const CrAffine *affine);
CrAffine cr_affine_then (CrAffine first, CrAffine second);

/* The bounds of a box's image. */
CrBox cr_affine_bounds (const CrAffine *affine, CrBox box);

/* Whether every pixel falls exactly on one pixel, with no scaling. */
bool cr_affine_is_one_to_one (const CrAffine *affine);

/* Whether the map is one of the eight orientations of the whole frame. */
bool cr_affine_is_orientation (
    const CrAffine *affine, CrSize in, CrSize out, uint32_t *orientation);
