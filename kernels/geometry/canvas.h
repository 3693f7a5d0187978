/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The steps after the crop: angle, canvas, zoom and pan. */
#pragma once

#include "geometry/content.h"

typedef struct
{
  CrAffine affine; /* from the output to the corrected frame */
  bool scaled_down;
  CrBounds frame; /* where crop-fit's rectangle lies in the output */
} CrCanvasMap;

CrCanvasMap cr_canvas_map (
    const CrView *view, const CrContent *content, CrSize out);

/* The size of the corrected frame: the input's, unless the view projects and
 * another size than the natural one is demanded. */
CrSize cr_corrected_frame (const CrView *view, CrSize in, CrSize out);
