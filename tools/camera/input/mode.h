/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* A mode is a size and a frame rate, in some encoding. */
#pragma once

#include <gst/gst.h>

typedef struct
{
  gint width, height;
  gint fps_n, fps_d;
} Mode;

/* The largest of the offered modes that keeps the full frame rate, as fixed
 * caps; NULL if none can be decoded. */
GstCaps *mode_choose (const GstCaps *offered);

/* FALSE if the caps leave the size open. A rate that they lack is 30. */
gboolean mode_from_caps (Mode *mode, const GstCaps *caps);

/* Raw caps of this size, with square pixels. */
GstCaps *mode_to_caps (const Mode *mode, const gchar *format);

/* "MJPEG", "H.264", "Bayer", or a raw format's name. */
const gchar *mode_get_encoding (const GstCaps *caps);

/* As in "MJPEG 1920x1080 at 30 fps". */
gchar *mode_describe (const GstCaps *caps);
