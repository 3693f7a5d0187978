/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The eight lossless turns. */
#pragma once

#include <gst/video/video.h>

typedef GstVideoOrientationMethod Turn;

#define TURN_NONE GST_VIDEO_ORIENTATION_IDENTITY
/* Whatever is not one of the eight. */
#define TURN_OTHER GST_VIDEO_ORIENTATION_CUSTOM

/* EXIF's orientation, and back. A number outside 1 to 8 asks for no turn. */
Turn turn_of_orientation (guint orientation);
guint turn_to_orientation (Turn turn);
/* The turn within half a degree of a display matrix, whatever its scale. */
Turn turn_of_matrix (const gint32 matrix[9]);
/* All that a cudarotate does, whose video-direction must not be auto. */
Turn turn_of_element (GstElement *cudarotate);
/* The same, leaving out the projections and where the view looks. */
Turn turn_besides_view (GstElement *cudarotate);

gboolean turn_swaps_axes (Turn turn);
/* Moves a point, given as fractions of the width and the height. */
void turn_point (Turn turn, gdouble *x, gdouble *y);
