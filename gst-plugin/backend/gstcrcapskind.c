/* SPDX-License-Identifier: LGPL-2.1-or-later */
#include "gstcrcapskind.h"

#include "gstcrformat.h"
#include "gstcrgpu.h"

gboolean
gst_cr_caps_are_cuda_at (const GstCaps *caps, guint index)
{
  return gst_caps_features_contains (
      gst_caps_get_features (caps, index), GST_CR_CUDA_FEATURE);
}

gboolean
gst_cr_caps_are_cuda (const GstCaps *caps)
{
  return gst_cr_caps_are_cuda_at (caps, 0);
}

gboolean
gst_cr_caps_are_video (const GstCaps *caps)
{
  return gst_structure_has_name (
      gst_caps_get_structure (caps, 0), "video/x-raw");
}

static gboolean
is_usable (GstCapsFeatures *features, GstStructure *structure, gpointer unused)
{
  return !gst_caps_features_contains (features, GST_CR_CUDA_FEATURE) ||
      !gst_cr_gpu_find_obstacle ();
}

GstCaps *
gst_cr_caps_keep_usable (GstCaps *caps)
{
  caps = gst_caps_make_writable (caps);
  gst_caps_filter_and_map_in_place (caps, is_usable, NULL);
  return caps;
}
