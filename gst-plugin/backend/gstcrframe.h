/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Maps a buffer for a job, and refuses one whose planes lie outside it. */
#pragma once

#include <gst/video/video.h>

#include "job.h"

typedef struct
{
  GstBuffer *buffer;
  const GstVideoInfo *info; /* NULL for a tensor */
  CrImage image; /* sizes from the start, addresses once mapped */

  GstVideoFrame video;
  GstMapInfo tensor;
} GstCrFrame;

void gst_cr_frame_init_video (
    GstCrFrame *frame, GstBuffer *buffer, const GstVideoInfo *info);
void gst_cr_frame_init_tensor (
    GstCrFrame *frame, GstBuffer *buffer, gint width, gint height);

/* The image starts at the buffer's crop origin. */
gboolean gst_cr_frame_map (
    GstCrFrame *frame, GstMapFlags flags, GError **error);
void gst_cr_frame_unmap (GstCrFrame *frame);

/* Where the picture starts within the buffer's frame. */
void gst_cr_buffer_get_crop_origin (GstBuffer *buffer, guint *x, guint *y);

/* Whether the buffer reads right without its GstVideoMeta. */
gboolean gst_cr_buffer_has_default_layout (
    GstBuffer *buffer, const GstVideoInfo *info);
