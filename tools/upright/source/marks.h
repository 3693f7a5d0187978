/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* How a file says that it should be turned. */
#pragma once

#include "source/source.h"

/* Fails, naming the option to give, on a mark that is no lossless turn. */
gboolean marks_find_direction (
    const Source *source, GstVideoOrientationMethod *direction, GError **error);

/* Fails if this frame is marked otherwise than the first. */
gboolean marks_check_frame (
    const Source *source, const AVFrame *frame, GError **error);
