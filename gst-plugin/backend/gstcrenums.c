/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "gstcrenums.h"

#include <gst/video/video.h>

#include "gstcrchoice.h"

static GType
register_enum (const gchar *name, const CrEnumValue *values)
{
  GArray *copy = g_array_new (TRUE, TRUE, sizeof (GEnumValue));

  for (; values->name; values++)
    g_array_append_vals (
        copy, &(GEnumValue){ values->value, values->meaning, values->name }, 1);
  return g_enum_register_static (
      name, (GEnumValue *) (gpointer) g_array_free (copy, FALSE));
}

GType
gst_cr_enum_get_type (const CrEnum *values)
{
  static GMutex lock;
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&lock);
  g_autofree gchar *name = g_strconcat ("GstCudaRotate", values->name, NULL);
  const GType type = values == &cr_directions
      ? GST_TYPE_VIDEO_ORIENTATION_METHOD
      : g_type_from_name (name);

  return type ? type : register_enum (name, values->values);
}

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

GST_CR_DEFINE_ENUM (gst_cr_overlays, GstCudaRotateOverlays,
    { FALSE, "Drawn upstream, so they turn with the picture", "picture" },
    { TRUE, "Level, and in their place in the output", "upright" })

GST_CR_DEFINE_ENUM (gst_cr_channel_order, GstCudaTensorChannelOrder,
    { FALSE, "Red, green, blue", "rgb" }, { TRUE, "Blue, green, red", "bgr" })

GST_CR_DEFINE_ENUM (gst_cr_tensor_type, GstCudaTensorType,
    { CR_TENSOR_FLOAT32, "Normalised, in single precision", "float32" },
    { CR_TENSOR_FLOAT16, "Normalised, in half precision", "float16" },
    { CR_TENSOR_UINT8, "The bytes, without scale, mean and std", "uint8" })

GST_CR_DEFINE_ENUM (gst_cr_tensor_layout, GstCudaTensorLayout,
    { CR_TENSOR_NCHW, "A plane for each channel", "nchw" },
    { CR_TENSOR_NHWC, "The channels of each pixel together", "nhwc" })
