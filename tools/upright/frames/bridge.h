/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Frames and packets between FFmpeg and GStreamer, without copies. */
#pragma once

#include "frames/av.h"

#include <gst/video/video.h>

/* The format if cudarotate takes it, or else one that holds all of it. */
enum AVPixelFormat bridge_format (enum AVPixelFormat format);
GstVideoFormat bridge_gst_format (enum AVPixelFormat format);

/* A frame's HDR10 data, in the units of HEVC. FALSE if it has none. */
gboolean bridge_mastering_display (
    const AVFrame *frame, GstVideoMasteringDisplayInfo *display);
gboolean bridge_light_level (
    const AVFrame *frame, GstVideoContentLightLevel *light);

/* The clip's first frame tells its primaries, transfer and HDR10 data. */
GstCaps *bridge_raw_caps (const AVFrame *frame, const AVFrame *first);
GstBuffer *bridge_frame_to_buffer (const AVFrame *frame);

/* The caps of a track's packets, and the names of the parser and the NVDEC
 * decoder for them. NULL for other codecs. */
GstCaps *bridge_coded_caps (const AVStream *stream, const AVFrame *first,
    const gchar **parser, const gchar **decoder);
GstBuffer *bridge_packet_to_buffer (const AVPacket *packet);

/* Gives `frame` the sample's pixels, size, pixel shape and chroma site. */
gboolean bridge_sample_to_frame (GstSample *sample, AVFrame *frame);
