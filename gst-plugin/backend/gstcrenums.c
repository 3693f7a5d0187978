/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "gstcrenums.h"

#include <gst/video/video.h>

#include "geometry/view.h"
#include "gstcrchoice.h"
#include "plan/plan.h"

#define GST_CR_DEFINE_ENUM(name, Name, ...) \
  GType name##_get_type (void) \
  { \
    static const GEnumValue values[] = { __VA_ARGS__, { 0, NULL, NULL } }; \
    static gsize type; \
    if (g_once_init_enter (&type)) \
      g_once_init_leave (&type, g_enum_register_static (#Name, values)); \
    return type; \
  }

GST_CR_DEFINE_ENUM (gst_cr_backend, GstCudaRotateBackend,
    { GST_CR_BACKEND_AUTO,
        "The GPU for CUDA memory, the faster back end for system memory",
        "auto" },
    { GST_CR_BACKEND_CUDA, "The GPU, or an error if there is none", "cuda" },
    { GST_CR_BACKEND_CPU, "The CPU", "cpu" })

GST_CR_DEFINE_ENUM (gst_cr_method, GstCudaRotateMethod,
    { GST_VIDEO_ORIENTATION_IDENTITY, "No change", "none" },
    { GST_VIDEO_ORIENTATION_90R, "A quarter turn clockwise", "clockwise" },
    { GST_VIDEO_ORIENTATION_180, "A half turn", "rotate-180" },
    { GST_VIDEO_ORIENTATION_90L, "A quarter turn counter-clockwise",
        "counterclockwise" },
    { GST_VIDEO_ORIENTATION_HORIZ, "Exchange left and right",
        "horizontal-flip" },
    { GST_VIDEO_ORIENTATION_VERT, "Exchange top and bottom", "vertical-flip" },
    { GST_VIDEO_ORIENTATION_UL_LR, "Mirror in the diagonal from the upper left",
        "upper-left-diagonal" },
    { GST_VIDEO_ORIENTATION_UR_LL,
        "Mirror in the diagonal from the upper right", "upper-right-diagonal" },
    { GST_VIDEO_ORIENTATION_AUTO, "Follow the image-orientation tag",
        "automatic" })

GST_CR_DEFINE_ENUM (gst_cr_flip, GstCudaRotateFlip, { 0, "No mirror", "none" },
    { CR_FLIP_X, "Exchange left and right", "horizontal" },
    { CR_FLIP_Y, "Exchange top and bottom", "vertical" })

GST_CR_DEFINE_ENUM (gst_cr_canvas, GstCudaRotateCanvas,
    { CR_CANVAS_KEEP, "The upright frame's size; corners are cut", "keep" },
    { CR_CANVAS_EXPAND, "Grow so that nothing is lost", "expand" },
    { CR_CANVAS_CROP, "Shrink until no background shows, without scaling",
        "crop" },
    { CR_CANVAS_FIT, "Scale the whole picture into the output, with bars",
        "fit" },
    { CR_CANVAS_FILL, "Scale until no background shows", "fill" },
    { CR_CANVAS_STRETCH, "Scale to the output, giving up the shape",
        "stretch" },
    { CR_CANVAS_CROP_FIT, "What crop leaves, scaled into the output, with bars",
        "crop-fit" })

GST_CR_DEFINE_ENUM (gst_cr_interpolation, GstCudaRotateInterpolation,
    { CR_FILTER_BILINEAR, "Blend 2x2 pixels", "bilinear" },
    { CR_FILTER_NEAREST, "Take the nearest pixel", "nearest" },
    { CR_FILTER_BICUBIC, "Catmull-Rom over 4x4 pixels", "bicubic" },
    { CR_FILTER_LANCZOS, "Three lobes over 6x6 pixels", "lanczos" })

GST_CR_DEFINE_ENUM (gst_cr_border, GstCudaRotateBorder,
    { CR_BORDER_COLOR, "The background colour", "color" },
    { CR_BORDER_CLAMP, "The nearest edge pixel", "clamp" },
    { CR_BORDER_MIRROR, "The picture, reflected", "mirror" },
    { CR_BORDER_WRAP, "The picture, repeated", "wrap" })

GST_CR_DEFINE_ENUM (gst_cr_channel_order, GstCudaTensorChannelOrder,
    { FALSE, "Red, green, blue", "rgb" }, { TRUE, "Blue, green, red", "bgr" })

GST_CR_DEFINE_ENUM (gst_cr_tensor_type, GstCudaTensorType,
    { CR_TENSOR_FLOAT32, "Normalised, in single precision", "float32" },
    { CR_TENSOR_FLOAT16, "Normalised, in half precision", "float16" },
    { CR_TENSOR_UINT8, "The bytes, without scale, mean and std", "uint8" })

GST_CR_DEFINE_ENUM (gst_cr_tensor_layout, GstCudaTensorLayout,
    { CR_TENSOR_NCHW, "A plane for each channel", "nchw" },
    { CR_TENSOR_NHWC, "The channels of each pixel together", "nhwc" })
