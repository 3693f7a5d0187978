/* SPDX-License-Identifier: LGPL-2.1-or-later */
#pragma once

#include "gstcudarotateoverlays.h"
#include "gstcudarotatepassthrough.h"

#define GST_TYPE_CUDA_ROTATE (gst_cuda_rotate_get_type ())

typedef struct
{
  GstCrTransform parent;

  GstVideoInfo out_info;
  gboolean recolored; /* the samples come to mean other colours */
  GstCrPassthrough passthrough;
  GstCrOverlays overlays;
} GstCudaRotate;

typedef GstCrTransformClass GstCudaRotateClass;

GType gst_cuda_rotate_get_type (void);

GST_ELEMENT_REGISTER_DECLARE (cudarotate);
