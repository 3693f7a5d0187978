/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The pixel formats, and their description for the kernels. */
#pragma once

#include <gst/video/video.h>

#include "plan/plan.h"

#if GST_CHECK_VERSION(1, 24, 0)
#define GST_CR_FORMATS_NAMED_SINCE_1_24 ", GBR_16LE"
#else
#define GST_CR_FORMATS_NAMED_SINCE_1_24
#endif

/* The formats that libgstcuda's allocator knows. GStreamer 1.22 aborts on any
 * other. */
#define GST_CR_CUDA_FORMATS_1_22 \
  "NV12, I420, YV12, NV21, RGBA, BGRA, RGBx, BGRx, ARGB, ABGR, RGB, BGR, " \
  "YUY2, UYVY, Y42B, Y444, " \
  "P010_10LE, P016_LE, I420_10LE, I422_10LE, I422_12LE, Y444_16LE, " \
  "RGB10A2_LE, BGR10A2_LE, RGBP, BGRP, GBR, GBRA"
#define GST_CR_CUDA_FORMATS_1_24 \
  GST_CR_CUDA_FORMATS_1_22 \
  ", P012_LE, I420_12LE, Y444_10LE, Y444_12LE, GBR_10LE, " \
  "GBR_12LE" GST_CR_FORMATS_NAMED_SINCE_1_24
#define GST_CR_CUDA_FORMATS_1_26 GST_CR_CUDA_FORMATS_1_24 ", VUYA"
#define GST_CR_CUDA_FORMATS_1_28 GST_CR_CUDA_FORMATS_1_26 ", ARGB64"

#if GST_CHECK_VERSION(1, 28, 0)
#define GST_CR_CUDA_FORMATS GST_CR_CUDA_FORMATS_1_28
#elif GST_CHECK_VERSION(1, 26, 0)
#define GST_CR_CUDA_FORMATS GST_CR_CUDA_FORMATS_1_26
#elif GST_CHECK_VERSION(1, 24, 0)
#define GST_CR_CUDA_FORMATS GST_CR_CUDA_FORMATS_1_24
#else
#define GST_CR_CUDA_FORMATS GST_CR_CUDA_FORMATS_1_22
#endif

#define GST_CR_FORMATS \
  GST_CR_CUDA_FORMATS_1_28 ", xRGB, xBGR, AYUV, YVYU, NV16, NV24, A420, " \
                           "RGBA64_LE, I420_10BE, I420_12BE, " \
                           "I422_10BE, I422_12BE, Y444_10BE, Y444_12BE, " \
                           "Y444_16BE, GRAY8, GRAY16_LE, GRAY16_BE"

#define GST_CR_CUDA_FEATURE "memory:CUDAMemory"
#define GST_CR_GL_FEATURE "memory:GLMemory"
#define GST_CR_OVERLAY_FEATURE \
  GST_CAPS_FEATURE_META_GST_VIDEO_OVERLAY_COMPOSITION

/* Sizes are left open, so that an oversized frame meets an error that names
 * the limit and not a bare failure to link. */
#define GST_CR_VIDEO_CAPS(cuda_formats, formats) \
  GST_VIDEO_CAPS_MAKE_WITH_FEATURES ( \
      GST_CR_CUDA_FEATURE, "{ " cuda_formats " }") \
  "; " GST_VIDEO_CAPS_MAKE ("{ " formats " }")

gboolean gst_cr_format_is_subsampled (const GstVideoFormatInfo *finfo);

/* Those that look alike are not told apart. */
CrTransfer gst_cr_format_transfer (const GstVideoColorimetry *colorimetry);
CrPrimaries gst_cr_format_primaries (const GstVideoColorimetry *colorimetry);

/* What the stream's codes mean. A missing matrix is taken to be BT.601. */
CrEncoding gst_cr_format_encoding (const GstVideoInfo *info);

/* The planes' sizes, without addresses. */
CrImage gst_cr_format_image (const GstVideoInfo *info);
