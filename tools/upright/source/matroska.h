/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* A Matroska track's roll and mirror, which libavformat reports from 6.1 on,
 * and GStreamer 1.22 not at all. */
#pragma once

#include "frames/av.h"

/* Gives the first flat video track's pose as a display matrix, if it has one.
 * The demuxer's place in the file stays. */
gboolean matroska_read_pose (AVFormatContext *format, gint32 matrix[9]);
