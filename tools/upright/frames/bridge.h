/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Frames and packets between FFmpeg and GStreamer, without copies. */
#pragma once

#include "frames/av.h"

#include <gst/video/video.h>

/* The format if cudarotate takes it, or else one that holds all of it. */
enum AVPixelFormat bridge_format (enum AVPixelFormat format, gboolean alpha);

GstCaps *bridge_raw_caps (const AVFrame *frame);
GstBuffer *bridge_frame_to_buffer (const AVFrame *frame);

/* The caps of a track's packets, and the names of the parser and the NVDEC
 * decoder for them. NULL for other codecs. */
GstCaps *bridge_coded_caps (const AVStream *stream, const AVFrame *first,
    const gchar **parser, const gchar **decoder);
GstBuffer *bridge_packet_to_buffer (const AVPacket *packet);

/* Gives `frame` the sample's pixels, size, pixel shape and chroma site. */
gboolean bridge_sample_to_frame (GstSample *sample, AVFrame *frame);
