/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The enums of the elements' properties. Their nicks and values are public. */
#pragma once

#include <gst/gst.h>

GType gst_cr_backend_get_type (void);
GType gst_cr_method_get_type (void);
GType gst_cr_flip_get_type (void);
GType gst_cr_canvas_get_type (void);
GType gst_cr_interpolation_get_type (void);
GType gst_cr_border_get_type (void);
GType gst_cr_channel_order_get_type (void);
GType gst_cr_tensor_type_get_type (void);
GType gst_cr_tensor_layout_get_type (void);
