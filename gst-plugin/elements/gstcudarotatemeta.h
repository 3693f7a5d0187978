/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* What becomes of a buffer's metas. docs/cudarotate.md gives the reasons. */
#pragma once

#include <gst/video/video.h>

#include "geometry/map.h"

/* `map` takes output to input coordinates. Returns TRUE if the meta should be
 * copied as it is; one that had to move is on `out` already. */
gboolean gst_cuda_rotate_carry_meta (GstMeta *meta, GstBuffer *in,
    const GstVideoInfo *in_info, GstBuffer *out, const GstVideoInfo *out_info,
    const CrAffine *map);
