/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* What video caps mean, alike on every GStreamer. */
#pragma once

#include <gst/video/video.h>

#include "geometry/affine.h"

/* Unlike GstVideo's own, these keep what the caps state beside a missing
 * matrix, and a chroma site without colorimetry. GstVideo has no caps field for
 * its flag of premultiplied alpha, so that is read from the flag's name. */
gboolean gst_cr_video_info_from_caps (GstVideoInfo *info, const GstCaps *caps);
gboolean gst_cr_video_info_from_structure (
    GstVideoInfo *info, const GstStructure *structure);

/* The brightest light of PQ video in cd/m2, as far as its caps tell and can be
 * believed. Otherwise 0. */
gdouble gst_cr_video_stated_peak (
    const GstVideoInfo *info, const GstCaps *caps);

/* False for a tensor too. */
gboolean gst_cr_video_is_interlaced (const GstCaps *caps);

CrSize gst_cr_size_of (const GstVideoInfo *info);
