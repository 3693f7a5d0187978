/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* How a file says that it should be turned and cropped. */
#pragma once

#include "source/source.h"

/* Fails, naming the option to give, on a mark that is no lossless turn. */
gboolean marks_find_direction (
    const Source *source, Turn *direction, GError **error);

/* Whether the mark is an SEI, which a copy of the packets would keep. */
gboolean marks_are_in_frames (const Source *source);

/* Fails if this frame is marked otherwise than the first. */
gboolean marks_check_frame (
    const Source *source, const AVFrame *frame, GError **error);

/* Looks for a crop by the container. Applying it tells if anything was cut. */
void marks_find_crop (Source *source);
gboolean marks_apply_crop (const Source *source, AVFrame *frame);

/* For a matrix that turns, and scales one axis more than the other. */
void marks_correct_shape (AVStream *video);
