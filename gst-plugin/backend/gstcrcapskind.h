/* SPDX-License-Identifier: LGPL-2.1-or-later */
/* What caps stand for: which kind of memory, with overlays or without, and
 * video or a tensor. */
#pragma once

#include <gst/gst.h>

/* As bits, so that a set of them has the same type. */
typedef enum
{
  GST_CR_MEMORY_SYSTEM = 1,
  GST_CR_MEMORY_CUDA = 2,
  GST_CR_MEMORY_GL = 4,
} GstCrMemory;

GstCrMemory gst_cr_caps_memory_at (const GstCaps *caps, guint index);

/* These go by the first structure. */
GstCrMemory gst_cr_caps_memory (const GstCaps *caps);
gboolean gst_cr_caps_are_cuda (const GstCaps *caps);
gboolean gst_cr_caps_are_video (const GstCaps *caps);

/* NULL for system memory. */
GstCapsFeatures *gst_cr_memory_new_features (GstCrMemory memory);

/* Whether any structure has the feature by name, and not as one of ANY. */
gboolean gst_cr_caps_name_feature (const GstCaps *caps, const gchar *feature);

/* The rest take `caps`. This removes CUDA memory if there is no GPU. */
GstCaps *gst_cr_caps_keep_usable (GstCaps *caps);

/* These add or remove the feature of overlay composition in each structure. */
GstCaps *gst_cr_caps_with_overlays (GstCaps *caps);
GstCaps *gst_cr_caps_without_overlays (GstCaps *caps);

/* Each structure as it is, and then each with overlays. */
GstCaps *gst_cr_caps_allow_overlays (GstCaps *caps);
