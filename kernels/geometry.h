/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* From a user's settings to the output's size and the map onto the source.
 * Coordinates are continuous: a frame spans (0, 0) to (width, height), and its
 * first pixel's centre is (0.5, 0.5). */
#pragma once

#include "job.h"

typedef enum
{
  CR_CANVAS_KEEP,
  CR_CANVAS_EXPAND,
  CR_CANVAS_CROP,
  CR_CANVAS_FIT,
  CR_CANVAS_FILL,
} CrCanvas;

typedef struct
{
  uint32_t orientation;
  double angle; /* degrees, clockwise; any finite value */
  CrCanvas canvas;
  double center_x, center_y;
} CrView;

typedef struct
{
  int width, height;
  double aspect; /* a pixel's width over its height */
} CrSize;

/* x' = m[0] x + m[1] y + m[2]; y' = m[3] x + m[4] y + m[5] */
typedef struct
{
  double m[6];
} CrAffine;

typedef struct
{
  double x, y;
} CrPoint;

uint32_t cr_orientation_then (uint32_t first, uint32_t second);

/* Whether the output takes its width and pixel shape from the input's other
 * axis. */
bool cr_view_swaps_axes (const CrView *view);

/* Whether the natural size is the input's, swapped or not, for every input. */
bool cr_view_keeps_size (const CrView *view);

/* Whether the output may have any size, not only the natural one. */
bool cr_view_scales (const CrView *view);

/* `even` rounds a computed size for a subsampled format. The result can exceed
 * CR_MAX_SIDE. */
CrSize cr_view_natural_size (const CrView *view, CrSize in, bool even);

/* The map from output to input coordinates. */
CrAffine cr_view_map (const CrView *view, CrSize in, CrSize out);

CrPoint cr_affine_apply (const CrAffine *affine, double x, double y);
CrAffine cr_affine_invert (const CrAffine *affine);

/* Whether every pixel falls exactly on one pixel, with no scaling. */
bool cr_affine_is_one_to_one (const CrAffine *affine);

/* Whether the map is one of the eight orientations of the whole frame. */
bool cr_affine_is_orientation (
    const CrAffine *affine, CrSize in, CrSize out, uint32_t *orientation);
