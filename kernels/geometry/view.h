/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* A user's geometric settings, and the output's size that follows from them. */
#pragma once

#include "geometry/affine.h"

typedef enum
{
  CR_CANVAS_KEEP,
  CR_CANVAS_EXPAND,
  CR_CANVAS_CROP,
  CR_CANVAS_FIT,
  CR_CANVAS_FILL,
  CR_CANVAS_STRETCH,
  CR_CANVAS_CROP_FIT,
  CR_CANVAS_AUTO, /* as keep, until cr_view_settle_canvas */
} CrCanvas;

typedef enum
{
  CR_LENS_NONE,
  CR_LENS_PINHOLE,
  CR_LENS_FISHEYE,
} CrLensModel;

typedef enum
{
  CR_INPUT_FLAT,
  CR_INPUT_FISHEYE,
  CR_INPUT_EQUIRECT,
} CrInputProjection;

typedef enum
{
  CR_OUTPUT_FLAT,
  CR_OUTPUT_CYLINDER,
  CR_OUTPUT_EQUIRECT,
} CrOutputProjection;

/* A calibration in OpenCV's terms, so here the first pixel's centre is (0, 0).
 * Matrices go row by row. All zeros is no lens. */
typedef struct
{
  CrLensModel model;
  int width, height;
  double camera[9];
  /* Pinhole: k1, k2, p1, p2, k3, k4, k5, k6. Fisheye: k1 to k4. */
  double distortion[8];
  double rectification[9];
  double projection[9]; /* the corrected picture's camera matrix */
  /* If not 0, it also fits frames that are stretched to this many times its own
   * width, for their height. */
  double squeeze;
} CrLens;

/* What a calibration's matrices must be. */
bool cr_is_camera_matrix (const double m[9]);
bool cr_has_focal_lengths (const double m[9]);
bool cr_is_rotation (const double m[9]);

/* A stabiliser gives up a share of the width and the height, and shows the rest
 * from another place in the picture as it is stored. All zeros is none. */
typedef struct
{
  double margin;
  CrPose correction;
} CrSteadying;

/* The steps, in their order. Numbers are finite; angles are in degrees. */
typedef struct
{
  CrInputProjection input_projection;
  double input_fov;
  CrLens lens;
  double lens_k1, lens_k2;
  uint32_t orientation;
  double mount_pitch, yaw, pitch, roll;
  CrOutputProjection output_projection;
  double output_fov; /* 0 for the usual one */
  CrPoint corners[4]; /* clockwise from the top left, as fractions */
  int crop_left, crop_right, crop_top, crop_bottom; /* 0 or more */
  CrSteadying steadying;
  double angle; /* clockwise */
  CrCanvas canvas;
  double center_x, center_y;
  double zoom;
  double pan_x, pan_y;
} CrView;

/* The view that changes nothing. */
#define CR_VIEW_INIT \
  { \
    .input_fov = 180, .corners = { { 0, 0 }, { 1, 0 }, { 1, 1 }, { 0, 1 } }, \
    .center_x = 0.5, .center_y = 0.5, .zoom = 1 \
  }

typedef enum
{
  CR_VIEW_GOOD,
  CR_VIEW_BAD_PROJECTION,
  CR_VIEW_BAD_LENS,
  CR_VIEW_BAD_CORNERS,
  CR_VIEW_BAD_CROP,
} CrViewFault;

/* A sentence for the user, with the numbers. */
typedef struct
{
  char text[320];
} CrReason;

/* Finds the first fault; `why` may be NULL. A bad view is still safe to use:
 * it has some size, and its map is all background. */
CrViewFault cr_view_check (const CrView *view, CrSize in, CrReason *why);

/* The part of that check which needs no size. */
bool cr_corners_check (const CrPoint corners[4], CrReason *why);

/* The part that needs only the size of the frame that is cropped. */
bool cr_crop_check (const CrView *view, CrSize frame, CrReason *why);

/* What can only be checked once the output's size is known. */
bool cr_view_check_output (
    const CrView *view, CrSize in, CrSize out, CrReason *why);

/* Whether any step before the crop, other than the orientation, does anything.
 */
bool cr_view_bends (const CrView *view);
bool cr_view_has_corners (const CrView *view);
bool cr_view_crops (const CrView *view);

/* Whether a projection or output-fov makes a new picture, of any size. */
bool cr_view_projects (const CrView *view);

/* Whether the output takes its width and pixel shape from the input's other
 * axis. */
bool cr_view_swaps_axes (const CrView *view);

/* Whether the natural size is the input's, swapped or not, for every input. */
bool cr_view_keeps_size (const CrView *view);

/* Whether the output may have any size, not only the natural one. */
bool cr_view_scales (const CrView *view);

/* Makes canvas=auto keep if the output has the natural size, and else fit. */
void cr_view_settle_canvas (CrView *view, CrSize in, CrSize out);

/* `even` rounds a computed size for a subsampled format. The result can exceed
 * CR_MAX_SIDE. */
CrSize cr_view_natural_size (const CrView *view, CrSize in, bool even);
