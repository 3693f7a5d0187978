/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The format, colorimetry and chroma site of cudarotate's output. */
#pragma once

#include "gstcrcaps.h"

/* Fixes the format of `output` to the one that loses least of `in`, and returns
 * a measure of that loss. */
guint gst_cuda_rotate_choose_format (
    GstStructure *output, const GstVideoFormatInfo *in);

/* Removes the fields that a conversion may change. */
void gst_cuda_rotate_remove_color (GstStructure *structure);

/* For an `output` whose format and size are fixed. Returns FALSE if it demands
 * other primaries or another transfer than that format would get. */
gboolean gst_cuda_rotate_settle_color (
    GstStructure *output, const GstCrCapsSearch *search, CrSize size);

/* Exchanging the axes exchanges the sites along them: adds that site to what
 * `structure` allows. */
void gst_cuda_rotate_allow_transposed_site (GstStructure *structure);

/* Where 4:2:0 chroma lies once a lossless turn has permuted it. Unknown if that
 * is the input's site, or has no name, or if the turn is not lossless. */
GstVideoChromaSite gst_cuda_rotate_turned_site (const GstVideoInfo *in,
    const GstVideoInfo *to, const CrView *view, CrSize picture, CrSize out);

/* Whether chroma lies at the same place, whatever the two are called. */
gboolean gst_cuda_rotate_same_site (GstVideoChromaSite a, GstVideoChromaSite b);

/* Whether both are YUV, both RGB or both grey. */
gboolean gst_cuda_rotate_same_color_model (
    const GstVideoFormatInfo *a, const GstVideoFormatInfo *b);
