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

CrSize cr_canvas_natural_size (
    const CrView *view, const CrSubject *subject, bool even);

CrPlacement cr_canvas_place (
    const CrView *view, const CrSubject *subject, CrSize out);

/* The view's orientation, with any whole turns that its canvas follows. */
uint32_t cr_canvas_orientation (const CrView *view);

/* Whether the angle alone can change the natural size. */
bool cr_canvas_resizes (const CrView *view);
