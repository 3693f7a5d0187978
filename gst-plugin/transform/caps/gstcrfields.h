/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The two fields of interlaced video, in caps and in buffers' flags. */
#pragma once

#include <gst/video/video.h>

#include "plan/fields.h"

/* What a view would do to the rows of such frames. Those of progressive video
 * count as kept. */
CrRows gst_cr_fields_foresee (
    const GstVideoInfo *in, const CrView *view, CrSize out);

/* In a mixed stream, only the flag tells. */
gboolean gst_cr_buffer_has_fields (GstBuffer *buffer, const GstVideoInfo *info);

gboolean gst_cr_buffer_is_top_first (
    GstBuffer *buffer, const GstVideoInfo *info);

/* Corrects the flags that `out` has from its input. Rows that would be mixed
 * have been deinterlaced. */
void gst_cr_fields_update_flags (
    CrRows rows, const GstVideoInfo *in, GstBuffer *out);
