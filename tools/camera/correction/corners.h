/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* A correction's corners, clockwise from the top left. */
#pragma once

#include "correction/correction.h"

#define N_CORNERS 4

typedef struct
{
  gdouble x, y;
} Spot;

void corners_get (Correction *correction, Spot corners[N_CORNERS]);

/* Keeps the corner in the frame, and refuses a move that would fold the shape.
 */
void corners_move (Correction *correction, gint corner, Spot by);

/* Keeps them on the same things while the picture makes a quarter turn
 * clockwise, or is mirrored. */
void corners_turn (Correction *correction);
void corners_mirror (Correction *correction, gboolean is_vertical);
