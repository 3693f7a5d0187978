/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The image of a rectangle of the input in the corrected frame, as a polygon.
 */
#pragma once

#include "geometry/bend.h"

/* Tracing gives up to 1024 points, and clipping a few more. */
#define CR_MAX_OUTLINE 1088

typedef struct
{
  int count;
  CrRay point[CR_MAX_OUTLINE]; /* z is 1 once the outline is made */
} CrOutline;

/* The part of the image of `bounds` that lies within `clip`, and within 90
 * degrees of the lens's axis. The bend must not project. */
void cr_outline_trace (
    CrOutline *outline, const CrBend *bend, CrBounds bounds, CrBounds clip);

CrBounds cr_outline_bounds (const CrOutline *outline);

/* Shrinks a rectangle that holds the outline until the outline holds it. It
 * keeps its shape, and also its centre while that leaves it a fair size.
 * Returns false if there is no room. */
bool cr_outline_inscribe (const CrOutline *outline, CrBounds *bounds);
