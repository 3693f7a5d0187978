/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* Whether caps stand for CUDA or system memory, and for video or a tensor. */
#pragma once

#include <gst/gst.h>

gboolean gst_cr_caps_are_cuda_at (const GstCaps *caps, guint index);

/* These two go by the first structure. */
gboolean gst_cr_caps_are_cuda (const GstCaps *caps);
gboolean gst_cr_caps_are_video (const GstCaps *caps);

/* Takes `caps`, and removes CUDA memory from them if there is no GPU. */
GstCaps *gst_cr_caps_keep_usable (GstCaps *caps);
