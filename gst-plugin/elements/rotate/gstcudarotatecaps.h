/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* cudarotate's side of negotiation. */
#pragma once

#include "gstcrcaps.h"

extern const GstCrCapsRules gst_cuda_rotate_caps_rules;
