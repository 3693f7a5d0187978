/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Finds a picture's straight edges that are nearer upright than flat. */
#pragma once

#include <glib.h>

typedef struct
{
  const guint8 *pixels;
  gint width, height, stride;
} GreyPicture;

/* Distances are in half diagonals from the picture's centre, with y down. */
typedef struct
{
  gdouble x, y; /* its middle */
  gdouble length;
  gdouble lean; /* radians from upright; positive if its foot is to the right */
  gdouble doubt; /* the standard deviation of lean */
} Line;

/* Returns an array of Line. */
GArray *lines_find (const GreyPicture *picture);
