/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* cudarotate's side of negotiation; see GstCrTransformClass. */
#pragma once

#include "gstcrtransform.h"

GstStructure *gst_cuda_rotate_map_structure (const GstCrSettings *settings,
    GstPadDirection direction, const GstStructure *structure,
    gboolean any_size);

GstStructure *gst_cuda_rotate_choose_output (const GstCrSettings *settings,
    const GstStructure *input, const GstVideoInfo *in_info,
    const GstStructure *allowed, gboolean natural);
