/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Frames that pack a picture for each of two eyes. */
#pragma once

#include <gst/video/video.h>

#include "geometry/view.h"

#define GST_CR_MAX_EYES 2

/* How a frame is cut into pictures that are corrected apart. */
typedef struct
{
  gint across, down; /* both are 1 for a frame that is not cut */
  gboolean is_squeezed; /* into the room of one: the half-aspect flag */
} GstCrStereo;

#define GST_CR_ONE_PICTURE ((GstCrStereo){ 1, 1, FALSE })

gboolean gst_cr_stereo_is_packed (GstVideoMultiviewMode mode);

/* Why such frames cannot be cut in two, or NULL. */
const gchar *gst_cr_stereo_find_obstacle (const GstVideoInfo *info);

/* One picture, if there is an obstacle. */
GstCrStereo gst_cr_stereo_of (const GstVideoInfo *info);

/* Whether no sample of chroma and no pair of fields would span the cut. */
gboolean gst_cr_stereo_divides (GstCrStereo stereo, CrSize frame, gint sub_x,
    gint sub_y, gboolean interlaced);

CrSize gst_cr_stereo_eye_size (GstCrStereo stereo, CrSize frame);
CrRect gst_cr_stereo_eye (GstCrStereo stereo, CrRect frame, gint index);

/* The frame's size, or that of one eye. */
CrSize gst_cr_picture_size (const GstVideoInfo *info);

/* As cr_view_natural_size, for the whole frame. */
CrSize gst_cr_natural_size (
    const CrView *view, const GstVideoInfo *in, gboolean even);

/* That size's pixel aspect ratio, exactly. */
void gst_cr_natural_aspect (const CrView *view, const GstVideoInfo *in,
    gint *numerator, gint *denominator);
