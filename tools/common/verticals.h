/* SPDX-License-Identifier: LGPL-2.1-or-later */
#pragma once

#include "lines.h"

/* Finds the clockwise turn, in degrees, that makes the scene's verticals
 * vertical at the picture's centre. FALSE where the scene does not tell. */
gboolean verticals_find_angle (const GreyPicture *picture, gdouble *degrees);
