/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Turns or mirrors the corrected picture as it is seen, so that it shows the
 * same part of the scene. */
#pragma once

#include "correction/correction.h"

/* Clockwise, by 1 to 3 quarters. */
void reorient_turn (Correction *correction, gint quarters);

/* Exchanges left and right, or takes away the mirror that there is. */
void reorient_mirror (Correction *correction);
