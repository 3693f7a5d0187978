/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The steps after the crop: angle, canvas, zoom and pan. */
#pragma once

#include "geometry/subject.h"

typedef struct
{
  CrAffine affine; /* from the output to the corrected frame */
  bool scaled_down;
  CrBox frame; /* where crop-fit's rectangle lies in the output */
} CrPlacement;

CrPlacement cr_canvas_place (
    const CrView *view, const CrSubject *subject, CrSize out);
