/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The bounds of a rectangle of the input, once it is bent. */
#pragma once

#include "geometry/bend.h"

/* The bounds, in the output, of as much of `box` as lies within both `crop` of
 * the corrected frame and `shown` of the output. They may be empty. `to_frame`
 * leads from the output to the corrected frame. */
CrBounds cr_bend_bounds (const CrBend *bend, CrBounds box, CrBounds crop,
    const CrAffine *to_frame, CrBounds shown);
