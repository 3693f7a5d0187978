/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* The enums of the elements' properties. Their nicks and values are public. */
#pragma once

#include <gst/gst.h>

#include "api/settings.h"

/* For an enum of the table of settings. */
GType gst_cr_enum_get_type (const CrEnum *values);

GType gst_cr_backend_get_type (void);
GType gst_cr_overlays_get_type (void);
GType gst_cr_channel_order_get_type (void);
GType gst_cr_tensor_type_get_type (void);
GType gst_cr_tensor_layout_get_type (void);
