/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* A JPEG's coded picture, through libjpeg-turbo. */
#pragma once

#include "frames/image.h"

/* Whether it has 8 bits and is not of the lossless kind. */
gboolean jpeg_is_readable (const Layout *jpeg);
/* Whether its chroma has half the height, as in 4:2:0. */
gboolean jpeg_halves_chroma (const Layout *jpeg);

/* Fails if any of the picture is missing or damaged. Where it lacks its end,
 * this also finds its trailer. */
gboolean jpeg_check (Layout *jpeg, GError **error);

/* The picture, turned, without its metadata. That is exact where its sides are
 * whole blocks; otherwise it is encoded again with its own subsampling and
 * quantisation. */
GBytes *jpeg_turn (Layout *jpeg, Turn turn, gboolean *is_exact, GError **error);

typedef struct
{
  gint quality;
  gboolean is_subsampled;
  gdouble dpi_x, dpi_y;
  Span profile;
} JpegSettings;

/* The image is grey or RGB, of 8 bits. */
GBytes *jpeg_encode (
    VipsImage *image, const JpegSettings *settings, GError **error);

void jpeg_add_marker (GByteArray *file, guint8 marker);
/* Adds nothing for an empty block. */
void jpeg_add_app1 (GByteArray *file, Span prefix, Span block);
