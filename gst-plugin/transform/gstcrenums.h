/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The enums of the elements' properties. Their nicks and values are public. */
#pragma once

#include <gst/gst.h>

#define GST_CR_DEFINE_ENUM(name, Name, ...) \
  GType name##_get_type (void) \
  { \
    static const GEnumValue values[] = { __VA_ARGS__, { 0, NULL, NULL } }; \
    static gsize type; \
    if (g_once_init_enter (&type)) \
      g_once_init_leave (&type, g_enum_register_static (#Name, values)); \
    return type; \
  }

GType gst_cr_method_get_type (void);
GType gst_cr_flip_get_type (void);
GType gst_cr_canvas_get_type (void);
GType gst_cr_interpolation_get_type (void);
GType gst_cr_border_get_type (void);
