/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The pipeline around cudarotate. It takes decoded frames or, where a GStreamer
 * decoder is to keep them in CUDA memory, packets:
 *
 *   appsrc [ ! h264parse ! nvh264dec ] ! cudarotate ! capsfilter
 *     [ ! cudarotate, to resize ] ! appsink
 *
 * Every frame comes out once, at its own time, or there is an error. */
#pragma once

#include "source/source.h"

typedef struct Turner Turner;

typedef struct
{
  enum AVPixelFormat format; /* NONE for the input's */
  gboolean is_sdr; /* with BT.709's primaries */
  gboolean is_square; /* its pixels */
  gboolean keeps_fields; /* or else interlaced frames are deinterlaced */
  gboolean may_decode;
} Target;

/* Called from within a push or the finish. */
typedef gboolean (*TakeFrame) (gpointer taker, AVFrame *frame, GError **error);

/* A TakeFrame that adds to a GPtrArray. */
gboolean turner_keep_frame (gpointer frames, AVFrame *frame, GError **error);

Turner *turner_new (const Source *source, GstElement *cudarotate,
    const Target *target, TakeFrame take, gpointer taker);
void turner_free (Turner *turner);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (Turner, turner_free)

gboolean turner_decodes (const Turner *turner);
gboolean turner_push_frame (
    Turner *turner, const AVFrame *frame, GError **error);
gboolean turner_push_packet (
    Turner *turner, const AVPacket *packet, GError **error);
gboolean turner_finish (Turner *turner, GError **error);

/* Moves a point, given as fractions of the width and the height, as the latest
 * frame was. FALSE if the output has no such point. */
gboolean turner_map_point (Turner *turner, gdouble *x, gdouble *y);
