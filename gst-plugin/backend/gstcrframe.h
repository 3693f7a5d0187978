/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Maps a buffer for a job, and refuses one whose planes lie outside it. */
#pragma once

#include <gst/video/video.h>

#include "plan/fields.h"

typedef struct
{
  GstBuffer *buffer;
  const GstVideoInfo *info; /* NULL for a tensor */
  CrRect picture;
  const CrField *field; /* the only rows of it to map, or NULL */
  CrImage image; /* sizes from the start, addresses once mapped */

  GstVideoFrame video;
  GstMapInfo tensor;
} GstCrFrame;

void gst_cr_frame_init_video (
    GstCrFrame *frame, GstBuffer *buffer, const GstVideoInfo *info);
void gst_cr_frame_init_tensor (
    GstCrFrame *frame, GstBuffer *buffer, CrImage image);

/* Narrows a video frame to another rectangle of its buffer. */
void gst_cr_frame_set_picture (GstCrFrame *frame, CrRect picture);

/* Points `image` at the part of the buffer that `picture` names. */
gboolean gst_cr_frame_map (
    GstCrFrame *frame, GstMapFlags flags, GError **error);
void gst_cr_frame_unmap (GstCrFrame *frame);

/* The same for a video frame whose whole planes have been put elsewhere. */
gboolean gst_cr_frame_place (
    GstCrFrame *frame, const CrImage *planes, GError **error);

/* The part of the buffer's frame that a crop meta leaves, up to the caps' size.
 * It is not checked against the buffer until gst_cr_frame_map. */
CrRect gst_cr_buffer_get_picture (GstBuffer *buffer, const GstVideoInfo *info);

/* Whether the buffer reads right without its GstVideoMeta. */
gboolean gst_cr_buffer_has_default_layout (
    GstBuffer *buffer, const GstVideoInfo *info);

/* Such a buffer marks a time without a frame. */
static inline gboolean
gst_cr_buffer_is_empty_gap (GstBuffer *buffer)
{
  return GST_BUFFER_FLAG_IS_SET (buffer, GST_BUFFER_FLAG_GAP) &&
      gst_buffer_get_size (buffer) == 0;
}
