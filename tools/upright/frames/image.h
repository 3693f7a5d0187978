/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Pictures between libvips and FFmpeg, without copies. */
#pragma once

#include "job.h"

#include <vips/vips.h>

/* Only later versions of libvips have a cleanup of their own. */
typedef VipsImage Image;
G_DEFINE_AUTOPTR_CLEANUP_FUNC (Image, g_object_unref)

/* Replaces `image` by the result of a libvips operation, and tells whether that
 * worked. The arguments end with NULL. It needs a local `VipsImage *next`. */
#define IMAGE_STEP(image, operation, ...) \
  (operation (image, &next, __VA_ARGS__) == 0 && image_replace (&image, next))

gboolean image_replace (VipsImage **image, VipsImage *next);

/* Starts libvips, which takes as long as copying dozens of photos. */
void image_set_up (void);
/* Reports libvips's error, and returns FALSE. */
gboolean image_fail (const gchar *what, GError **error);

/* The image has 8 or 16 bits, and is grey, RGB or either with alpha. The frame
 * is in a format that cudarotate takes. */
AVFrame *image_to_frame (VipsImage *image, GError **error);
/* The frame is in such a format, and outlives the image. */
VipsImage *image_from_frame (const AVFrame *frame);

/* Lays it onto the colour of the job's `background`. */
gboolean image_flatten (const Job *job, VipsImage **image);
