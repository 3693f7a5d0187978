/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Pixel formats and colours of FFmpeg's frames. */
#pragma once

#include "job.h"

/* Converts frames, keeping its tables while their kind stays. Starts as
 * zeros. */
typedef struct
{
  struct SwsContext *context;
  gint kind[10];
} Scaler;

/* Replaces a "yuvj" format by the plain one at full range. */
void pixels_normalise (AVFrame *frame);

gint pixels_depth (enum AVPixelFormat format);
gboolean pixels_are_rgb (enum AVPixelFormat format);
gboolean pixels_have_alpha (enum AVPixelFormat format);
/* The size from which players take an unnamed matrix to be BT.709. */
gboolean pixels_are_high_definition (const AVFrame *frame);
gboolean pixels_are_hdr (const AVFrame *frame);
/* The size in square pixels, with no side shortened. */
void pixels_make_square (gint *width, gint *height, AVRational shape);
/* Whether any pixel is less than opaque. */
gboolean pixels_are_translucent (const AVFrame *frame);

/* A frame without pixels, for scaler_convert(): `frame` in another format. */
AVFrame *pixels_describe (const AVFrame *frame, enum AVPixelFormat format);

/* `frame` with the format, size, matrix and range of `model`. With `bars` it
 * keeps its shape, and black fills the rest. */
AVFrame *scaler_convert (Scaler *scaler, const AVFrame *frame,
    const AVFrame *model, gboolean bars, GError **error);
void scaler_clear (Scaler *scaler);
