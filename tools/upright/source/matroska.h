/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* What a Matroska file says of its first video track, and libavformat reports
 * only in later versions. */
#pragma once

#include "layout/layout.h"

#include <gst/video/video.h>

/* Gives a flat track's roll and mirror as a display matrix, if it has any. */
gboolean matroska_read_pose (const Layout *layout, gint32 matrix[9]);
/* What is left of the frame; zeros if it is not cropped. */
GstVideoRectangle matroska_read_crop (const Layout *layout);
